// Rank 1 has four times the work of the others, in one function. It makes no call of timebook's.
#include <cstdlib>
#include <mpi.h>

namespace ocean
{
class Model
{
    volatile double sum = 0;

  public:
    __attribute__((noinline)) void push(int particles);
    __attribute__((noinline)) void step(int rank);
};

void Model::push(int particles)
{
    for (int i = 0; i < particles; i++)
        sum = sum / 2 + i;
}

void Model::step(int rank)
{
    push(rank == 1 ? 8000000 : 2000000);
    MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    sum = rank;
}
} // namespace ocean

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    ocean::Model model;
    for (long step = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 60; step > 0; step--)
        model.step(rank);
    return MPI_Finalize();
}
