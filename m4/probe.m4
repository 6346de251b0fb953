# TBK_FIND_UNWINDER
# What unwinds stacks in libtimebook-probe's signal handler. libgcc can do so only with glibc's
# _dl_find_object. Where both are built in, the library prefers libgcc if the program's is safe.
AC_DEFUN([TBK_FIND_UNWINDER], [
AC_REQUIRE([AC_CANONICAL_HOST])
AC_ARG_WITH([unwinder],
  [AS_HELP_STRING([--with-unwinder=libgcc|libunwind],
    [sample stacks with this unwinder alone; libunwind then works as it does before glibc 2.35
     @<:@default: each that is found@:>@])],
  [], [with_unwinder=auto])
AS_CASE([$with_unwinder], [auto|libgcc|libunwind], [],
  [AC_MSG_ERROR([--with-unwinder takes libgcc or libunwind])])

tbk_find_object=no tbk_libunwind=no
AS_IF([test "$enable_probe" = yes && test "$with_unwinder" != libunwind], [
  AC_CACHE_CHECK([for _dl_find_object], [tbk_cv_find_object],
    [AC_LINK_IFELSE([AC_LANG_PROGRAM([[#define _GNU_SOURCE
#include <dlfcn.h>]], [[struct dl_find_object object; return _dl_find_object(&object, &object);]])],
      [tbk_cv_find_object=yes], [tbk_cv_find_object=no])])
  tbk_find_object=$tbk_cv_find_object])
# Only its headers are used here: linked, it would take over the program's exceptions.
AS_IF([test "$enable_probe" = yes && test "$with_unwinder" != libgcc && test "$host_cpu" = x86_64],
  [PKG_CHECK_MODULES([LIBUNWIND], [libunwind-generic >= 1.3], [tbk_libunwind=yes], [:])])

AS_CASE([$enable_probe-$with_unwinder-$tbk_find_object-$tbk_libunwind],
  [yes-libgcc-no-*], [AC_MSG_ERROR([--with-unwinder=libgcc needs glibc 2.35 or later])],
  [yes-libunwind-*-no], [AC_MSG_ERROR([--with-unwinder=libunwind needs x86-64 and libunwind 1.3 or later])],
  [*-yes-yes], [tbk_unwinder_summary="libgcc, or else libunwind"],
  [*-yes-no], [tbk_unwinder_summary=libgcc],
  [*-no-yes], [tbk_unwinder_summary=libunwind],
  [yes-*], [tbk_unwinder_summary="none, so only leaves (stacks need glibc 2.35, or libunwind on x86-64)"],
  [tbk_unwinder_summary=none])
AM_CONDITIONAL([HAVE_FIND_OBJECT], [test "$tbk_find_object" = yes])
AM_CONDITIONAL([WITH_LIBUNWIND], [test "$tbk_libunwind" = yes])
])
