/* Takes so many steps, and reports: stepping STEPS [fork]. Each step is a frame with two inside. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <timebook.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
enum { CHILDREN = 0 }; /* its allocator does not survive a fork beside a thread */
#else
enum { CHILDREN = 20 };
#endif

/* A signal for the process must stay pending for the program, and a child must end quietly. */
static int check_signals_and_children(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    kill(getpid(), SIGTERM);
    usleep(50000);
    int number = 0, status = 1;
    sigwait(&signals, &number);
    for (int i = 0; i < CHILDREN; i++) {
        pid_t child = fork();
        if (child == 0)
            exit(tbk_start() || tbk_stop(TBK_EXAMINE1) || tbk_start_timing() ||
                 tbk_read(TBK_EXAMINE1, TBK_CALLS) != 1);
        if (waitpid(child, &status, 0) != child || status != 0)
            return 1;
    }
    return number != SIGTERM;
}

int main(int argc, char **argv)
{
    alarm(600);
    tbk_start_timing();
    if (chdir("/") != 0)
        return 1;
    for (long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 0; steps > 0; steps--) {
        tbk_start_as(TBK_INTEGRATION);
        for (int i = 0; i < 2; i++) {
            tbk_start();
            tbk_stop(TBK_ASSEMBLE);
        }
        tbk_stop(TBK_INTEGRATION);
    }
    return (argc > 2 && check_signals_and_children()) || tbk_print(stdout) != 0;
}
