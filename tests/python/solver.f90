! A library with a frame of its own, which calls back into Python.
subroutine solve(address) bind(c)
  use, intrinsic :: iso_c_binding
  use timebook
  implicit none
  type(c_funptr), value :: address
  abstract interface
    subroutine action() bind(c)
    end subroutine
  end interface
  procedure(action), pointer :: callback

  call c_f_procpointer(address, callback)
  call tbk_start()
  call callback()
  call tbk_stop(tbk_account_named('compiled'))
end subroutine
