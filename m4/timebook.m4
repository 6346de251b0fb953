# timebook.m4: finds timebook, for programs that are built with Autoconf.
#serial 1
#
# TIMEBOOK_CHECK([MINIMUM-VERSION], [PARTS], [IF-FOUND], [IF-NOT-FOUND])
#
# Sets and substitutes TIMEBOOK_CFLAGS and TIMEBOOK_LIBS, for libtimebook and the PARTS: any of
# fortran, gptl, openmp, pmpi and probe. Defines HAVE_TIMEBOOK, and adds --with-timebook[=PREFIX] and
# --without-timebook. If timebook is missing, configure stops, unless IF-NOT-FOUND is given and the
# user has not asked for timebook. It needs pkg-config and its pkg.m4.
AC_DEFUN([TIMEBOOK_CHECK], [
AC_REQUIRE([PKG_PROG_PKG_CONFIG])
AC_ARG_WITH([timebook],
  [AS_HELP_STRING([--with-timebook@<:@=PREFIX@:>@], [use timebook, as installed in PREFIX])],
  [], [with_timebook=auto])

timebook_found=no
timebook_problem='--without-timebook was given'
AS_IF([test "$with_timebook" != no], [
  timebook_saved_PKG_CONFIG=$PKG_CONFIG
  AS_CASE([$with_timebook], [yes|auto], [], [
    # That prefix alone, so that a mistyped one cannot find another copy.
    timebook_path=$with_timebook/lib/pkgconfig:$with_timebook/lib64/pkgconfig
    for timebook_folder in "$with_timebook"/lib/*/pkgconfig; do
      timebook_path=$timebook_path:$timebook_folder
    done
    PKG_CONFIG=${PKG_CONFIG:+env PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR=$timebook_path $PKG_CONFIG}])
  PKG_CHECK_MODULES([TIMEBOOK],
    [m4_foreach_w([part], [$2], [timebook-part ])timebook m4_ifnblank([$1], [>= $1])],
    [timebook_found=yes], [timebook_problem=${TIMEBOOK_PKG_ERRORS:-pkg-config is missing}])
  PKG_CONFIG=$timebook_saved_PKG_CONFIG])

AS_IF([test $timebook_found = yes], [
  AC_DEFINE([HAVE_TIMEBOOK], [1], [Define to 1 if timebook is used.])
  $3], [
  AS_CASE([m4_ifblank([$4], [required], [$with_timebook])], [auto|no], [$4],
    [AC_MSG_ERROR([cannot use timebook: $timebook_problem])])])
])
