! The loops that fortran.c times.
module fortran_loops
  use, intrinsic :: iso_c_binding
  use timebook
  implicit none
contains

  subroutine fortran_flat(pairs) bind(C)
    integer(c_int), value, intent(in) :: pairs
    integer :: i
    do i = 1, pairs
      call tbk_start()
      call tbk_stop(TBK_INTEGRATION)
    end do
  end subroutine

  subroutine fortran_checked(pairs) bind(C)
    integer(c_int), value, intent(in) :: pairs
    integer :: i, ierr
    do i = 1, pairs
      call tbk_start_as(TBK_INTEGRATION, ierr)
      call tbk_stop(TBK_INTEGRATION, ierr)
    end do
  end subroutine

  subroutine fortran_nested(pairs) bind(C)
    integer(c_int), value, intent(in) :: pairs
    integer :: i, depth
    do i = 1, pairs, 10
      do depth = 1, 10
        call tbk_start()
      end do
      do depth = 1, 10
        call tbk_stop(TBK_MISC + depth)
      end do
    end do
  end subroutine

end module
