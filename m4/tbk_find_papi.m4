# TBK_FIND_PAPI
# Only the module links PAPI. libtimebook loads it when an event is asked for.
AC_DEFUN([TBK_FIND_PAPI], [
AC_ARG_ENABLE([papi],
  [AS_HELP_STRING([--disable-papi],
    [build without the module for hardware counters, which needs PAPI @<:@default: build it if found@:>@])],
  [], [enable_papi=auto])
tbk_papi=no
AS_IF([test "$enable_papi" != no && test "$enable_shared" != no],
  [PKG_CHECK_MODULES([PAPI], [papi], [tbk_papi=yes], [:])])
AS_CASE([$enable_papi-$tbk_papi-$enable_shared],
  [yes-no-*], [AC_MSG_ERROR([hardware counters need PAPI and shared libraries])],
  [auto-no-no], [enable_papi=no],
  [auto-no-*], [enable_papi="no (PAPI is missing)"],
  [auto-yes-*], [enable_papi=yes])
AC_SUBST([enable_papi])
AM_CONDITIONAL([WITH_PAPI], [test "$enable_papi" = yes])
])
