# TBK_FIND_CXX
# Sets OPENMP_CXXFLAGS and the conditional WITH_CXX. It comes between AC_PROG_CXX and LT_INIT. Only
# the example and the tests need them: C++ programs use the C headers.
AC_DEFUN([TBK_FIND_CXX], [
AC_ARG_ENABLE([cxx],
  [AS_HELP_STRING([--disable-cxx],
    [build without the C++ example and tests @<:@default: build them if a compiler is found@:>@])],
  [], [enable_cxx=auto])

AC_LANG_PUSH([C++])
AC_MSG_CHECKING([whether $CXX builds C++11])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <vector>]], [[auto some = std::vector<int>{1, 2};]])],
  [tbk_cxx=yes], [tbk_cxx=no CXX=no])
AC_MSG_RESULT([$tbk_cxx])
AS_IF([test $tbk_cxx = yes], [AC_OPENMP])
AC_LANG_POP([C++])
AS_CASE([$enable_cxx-$tbk_cxx],
  [yes-no], [AC_MSG_ERROR([the C++ example and tests need a C++11 compiler: name one with CXX=...])],
  [auto-no], [enable_cxx="no (a C++11 compiler is missing)"],
  [auto-yes], [enable_cxx=yes])
AC_SUBST([enable_cxx])
AM_CONDITIONAL([WITH_CXX], [test "$enable_cxx" = yes])
])
