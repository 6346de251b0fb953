! What the docs' fragments of Fortran may take for granted.
module prelude
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env
  use mpi_f08
  use timebook
  implicit none
  integer :: ierr, rank, solver, unit
end module
