/* Saves its own books without ever starting MPI, so that the launcher's variables place it. */
#include "books.h"

int main(int argc, char **argv)
{
    use_test_clock();
    tbk_start_timing();
    pass_time(5);
    return tbk_save_local(argv[argc - 1]) != 0;
}
