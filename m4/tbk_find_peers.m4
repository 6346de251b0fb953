# TBK_FIND_PEERS
# The libraries that `make bench` measures beside timebook, wherever pkg-config finds them.
AC_DEFUN([TBK_FIND_PEERS], [
tbk_peers=
_TBK_PEER([GPTL], [gptl])
_TBK_PEER([CALIPER], [caliper])
_TBK_PEER([PETSC], [PETSc])
_TBK_PEER([GPERFTOOLS], [libprofiler])
])

AC_DEFUN([_TBK_PEER], [
PKG_CHECK_MODULES([$1], [$2], [tbk_found=yes tbk_peers="${tbk_peers:+$tbk_peers }$2"], [tbk_found=no])
AM_CONDITIONAL([HAVE_$1], [test $tbk_found = yes])
])
