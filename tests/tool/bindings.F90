! The same calls through each of MPI's three Fortran bindings.
program bindings
#if defined(F08)
    use mpi_f08
#elif defined(MODULE)
    use mpi
#endif
    implicit none
#if defined(F08)
    type(MPI_Request) :: request
#else
    integer :: request
#endif
#if !defined(F08) && !defined(MODULE)
    include 'mpif.h'
#endif
    integer :: error, rank, turn, values(3)
    logical :: done

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    values = rank + 1
    do turn = 1, 5
        call MPI_Allreduce(MPI_IN_PLACE, values, 3, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, error)
    end do
    call MPI_Ibarrier(MPI_COMM_WORLD, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    call MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, done, MPI_STATUS_IGNORE, error)
    if (rank == 0) print '(i0, 1x, l1)', values(3), done
    call MPI_Finalize(error)
end program
