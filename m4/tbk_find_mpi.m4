# TBK_FIND_MPI
# Sets MPI_CFLAGS, MPI_LIBS, MPIEXEC and the conditional WITH_MPI. CC stays the plain compiler,
# so that what needs no MPI links none.
AC_DEFUN([TBK_FIND_MPI], [
AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--without-mpi], [build without the collective calls])], [], [with_mpi=yes])
AC_ARG_VAR([MPICC], [the MPI compiler wrapper, which is asked for its flags])
AC_ARG_VAR([MPIEXEC], [the MPI launcher, for the tests])
AC_ARG_VAR([MPI_CFLAGS], [compiler flags for MPI, in place of those of MPICC])
AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, in place of those of MPICC])

tbk_mpi_summary=no
AS_IF([test "$with_mpi" != no], [
  AC_CHECK_PROGS([MPICC], [mpicc mpiicx mpiicc])
  AS_IF([test -z "$MPIEXEC" && test -n "$MPICC"], [
    # A wrapper such as /opt/mpich/bin/mpicc or mpicc.mpich has its own launcher beside it.
    tbk_launcher=`echo "$MPICC" | sed -n 's,mpicc\([[^/]]*\)$,mpiexec\1,p'`
    command -v "$tbk_launcher" >/dev/null && MPIEXEC=$tbk_launcher])
  AC_CHECK_PROGS([MPIEXEC], [mpiexec mpirun srun])

  AC_MSG_CHECKING([for MPI])
  tbk_mpi_summary="$MPI_CFLAGS $MPI_LIBS"
  AS_IF([test -z "$MPI_CFLAGS$MPI_LIBS"], [
    _TBK_LINK_MPI([tbk_mpi_summary="through $CC"], [
      tbk_mpi_summary=$MPICC
      for tbk_flag in `${MPICC:-false} -show 2>/dev/null`; do
        AS_CASE([$tbk_flag],
          [-I*|-D*], [MPI_CFLAGS="$MPI_CFLAGS $tbk_flag"],
          [-Wl,-z,*|-Wl,-Bsymbolic*], [],
          [-L*|-l*|-Wl,*|*.so|*.a], [MPI_LIBS="$MPI_LIBS $tbk_flag"])
      done])])
  _TBK_LINK_MPI([AC_MSG_RESULT([$tbk_mpi_summary])], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([cannot build an MPI program. Load your MPI, name its wrapper with MPICC=...,
set MPI_CFLAGS and MPI_LIBS, or configure --without-mpi.])])
])
AC_SUBST([with_mpi])
AM_CONDITIONAL([WITH_MPI], [test "$with_mpi" != no])
])

AC_DEFUN([_TBK_LINK_MPI], [
tbk_saved_CPPFLAGS=$CPPFLAGS tbk_saved_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $MPI_CFLAGS" LIBS="$MPI_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[return MPI_Init(0, 0);]])],
  [tbk_linked=yes], [tbk_linked=no])
CPPFLAGS=$tbk_saved_CPPFLAGS LIBS=$tbk_saved_LIBS
AS_IF([test $tbk_linked = yes], [$1], [$2])
])
