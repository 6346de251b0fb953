# TBK_FIND_FORTRAN
# Sets GFORTRAN_FLAGS and the conditional WITH_FORTRAN. It comes between AC_PROG_FC and LT_INIT.
AC_DEFUN([TBK_FIND_FORTRAN], [
AC_ARG_ENABLE([fortran],
  [AS_HELP_STRING([--disable-fortran],
    [build without the Fortran module, which needs a Fortran 2008 compiler
     @<:@default: build it if found@:>@])],
  [], [enable_fortran=auto])

tbk_fortran=no
AS_IF([test "${FC:-no}" != no], [
  AC_LANG_PUSH([Fortran])
  AC_MSG_CHECKING([whether $FC builds Fortran 2008])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([], [[
      use, intrinsic :: iso_c_binding
      integer(c_int), pointer, contiguous :: a(:)
      write (*, '(*(i0))') c_sizeof(0_c_int)]])], [tbk_fortran=yes])
  AC_MSG_RESULT([$tbk_fortran])
  AC_OPENMP
  AC_LANG_POP([Fortran])])
AS_CASE([$enable_fortran-$tbk_fortran],
  [yes-no], [AC_MSG_ERROR([the Fortran module needs a Fortran 2008 compiler: name one with FC=...])],
  [auto-no], [enable_fortran="no (a Fortran 2008 compiler is missing)" FC=no],
  [auto-yes], [enable_fortran=yes])

# -frecursive keeps local variables off static storage, for threads.
AS_IF([test "$GFC" = yes], [GFORTRAN_FLAGS='-std=f2008 -Wall -Wextra -frecursive -fno-plt'])
AC_SUBST([GFORTRAN_FLAGS])
AC_SUBST([enable_fortran])
AM_CONDITIONAL([WITH_FORTRAN], [test "$enable_fortran" = yes])
])

# TBK_FIND_MPI_FORTRAN
# Sets MPI_FCFLAGS, MPI_FCLIBS and the conditional HAVE_MPI_F08. Only the example and the tests need
# them: the module uses none of MPI's.
AC_DEFUN([TBK_FIND_MPI_FORTRAN], [
AC_ARG_VAR([MPIFC], [the MPI Fortran wrapper, for the example and the tests])
have_mpi_f08=no
AS_IF([test "$enable_fortran" = yes && test "$with_mpi" != no], [
  : "${MPIFC:=`echo "$MPICC" | sed -n 's,mpicc\([[^/]]*\)$,mpif90\1,p'`}"
  AC_LANG_PUSH([Fortran])
  AC_MSG_CHECKING([for mpi_f08])
  _TBK_LINK_MPI_F08
  AS_IF([test $have_mpi_f08 = no], [
    for tbk_flag in `${MPIFC:-false} -show 2>/dev/null`; do
      AS_CASE([$tbk_flag],
        [-I*], [MPI_FCFLAGS="$MPI_FCFLAGS $tbk_flag"],
        [-Wl,-z,*|-Wl,-Bsymbolic*], [],
        [-L*|-l*|-Wl,*|*.so|*.a], [MPI_FCLIBS="$MPI_FCLIBS $tbk_flag"])
    done
    _TBK_LINK_MPI_F08])
  AC_MSG_RESULT([$have_mpi_f08])
  AC_LANG_POP([Fortran])])
AC_SUBST([MPI_FCFLAGS])
AC_SUBST([MPI_FCLIBS])
AC_SUBST([have_mpi_f08])
AM_CONDITIONAL([HAVE_MPI_F08], [test $have_mpi_f08 = yes])
])

AC_DEFUN([_TBK_LINK_MPI_F08], [
tbk_saved_FCFLAGS=$FCFLAGS tbk_saved_LIBS=$LIBS
FCFLAGS="$FCFLAGS $MPI_FCFLAGS" LIBS="$MPI_FCLIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([], [[
      use mpi_f08
      call MPI_Init()]])], [have_mpi_f08=yes])
FCFLAGS=$tbk_saved_FCFLAGS LIBS=$tbk_saved_LIBS
])
