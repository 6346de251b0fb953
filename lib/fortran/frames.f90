  ! ---- Frames ----
  ! Without ierr, the C call is the last thing done, so an optimising compiler jumps to it. That is
  ! cheaper, and C then records the program's line as the frame's start, not this module's.

  subroutine tbk_start(ierr)
    integer, intent(out), optional :: ierr
    integer(c_int) :: unwanted
    if (present(ierr)) then
      ierr = c_start()
    else
      unwanted = c_start()
    end if
  end subroutine

  subroutine tbk_start_as(account, ierr)
    integer, intent(in) :: account
    integer, intent(out), optional :: ierr
    integer(c_int) :: unwanted
    if (present(ierr)) then
      ierr = c_start_as(int(account, c_int))
    else
      unwanted = c_start_as(int(account, c_int))
    end if
  end subroutine

  subroutine tbk_stop(account, ierr)
    integer, intent(in) :: account
    integer, intent(out), optional :: ierr
    integer(c_int) :: unwanted
    if (present(ierr)) then
      ierr = c_stop(int(account, c_int))
    else
      unwanted = c_stop(int(account, c_int))
    end if
  end subroutine

  subroutine tbk_lap(account, ierr)
    integer, intent(in) :: account
    integer, intent(out), optional :: ierr
    integer(c_int) :: unwanted
    if (present(ierr)) then
      ierr = c_lap(int(account, c_int))
    else
      unwanted = c_lap(int(account, c_int))
    end if
  end subroutine
