# TBK_FIND_OPENMP
# libtimebook-openmp needs no OpenMP to build, only a loader.
AC_DEFUN([TBK_FIND_OPENMP], [
AC_ARG_ENABLE([openmp-adapter],
  [AS_HELP_STRING([--disable-openmp-adapter],
    [build without libtimebook-openmp, which needs shared libraries @<:@default: build it with those@:>@])],
  [], [enable_openmp_adapter=auto])
AS_CASE([$enable_openmp_adapter-$enable_shared],
  [yes-no], [AC_MSG_ERROR([libtimebook-openmp needs shared libraries])],
  [auto-no], [enable_openmp_adapter=no],
  [auto-*], [enable_openmp_adapter=yes])
AC_SUBST([enable_openmp_adapter])
AM_CONDITIONAL([WITH_OPENMP], [test "$enable_openmp_adapter" = yes])
])
