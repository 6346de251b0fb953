! Fortran: heat spreads along a rod that is cut into one piece per rank.
program diffusion
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use timebook
  implicit none
  integer, parameter :: cells = 100000, steps = 200
  integer, parameter :: HALO = TBK_FIRST_USER
  real(real64), allocatable :: heat(:)
  real(real64) :: total
  integer :: rank, ranks, step

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call tbk_declare(HALO, 'halo exchange')
  call tbk_set_unit(TBK_INTEGRATION, 'cells')
  call tbk_start_timing()

  call tbk_start()
  allocate (heat(0:cells + 1), source=0.0_real64)
  heat(cells) = 1
  call tbk_stop(TBK_INITIALIZATION)

  do step = 1, steps
    call tbk_start()
    call exchange_ends()
    call tbk_lap(HALO)
    heat(1:cells) = (heat(0:cells - 1) + 2 * heat(1:cells) + heat(2:cells + 1)) / 4
    call tbk_stop_items(TBK_INTEGRATION, cells)
  end do

  call MPI_Reduce(sum(heat(1:cells)), total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, 0, MPI_COMM_WORLD)
  if (rank == 0) print '(a, f0.6)', 'heat per rank: ', total / ranks
  call tbk_collect(MPI_COMM_WORLD) ! on every rank
  call tbk_print()                 ! only rank 0 writes
  deallocate (heat)
  call MPI_Finalize()

contains

  ! The rod is a ring, so no heat is lost.
  subroutine exchange_ends()
    integer :: left, right
    left = modulo(rank - 1, ranks)
    right = modulo(rank + 1, ranks)
    call MPI_Sendrecv(heat(cells), 1, MPI_DOUBLE_PRECISION, right, 0, &
      heat(0), 1, MPI_DOUBLE_PRECISION, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Sendrecv(heat(1), 1, MPI_DOUBLE_PRECISION, left, 1, &
      heat(cells + 1), 1, MPI_DOUBLE_PRECISION, right, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  end subroutine

end program
