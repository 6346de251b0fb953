! The main job, from Fortran.
program job
#ifndef WITHOUT_MPI
  use mpi_f08
#endif
  use timebook
  implicit none
  integer :: step

#ifndef WITHOUT_MPI
  call MPI_Init()
#endif
  call tbk_start_timing()
  do step = 1, 5
    call tbk_start()
    call tbk_stop(tbk_account_named('step'))
  end do
#ifndef WITHOUT_MPI
  call tbk_collect(MPI_COMM_WORLD)
  call MPI_Finalize()
#endif
  call tbk_print()
end program
