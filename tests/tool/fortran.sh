#!/bin/sh
# shellcheck source=tests/tool/common.sh
. "$(dirname "$0")/common.sh"
needs_preloading

fortran=$(echo "$MPICC" | sed 's,mpicc\([^/]*\)$,mpif90\1,')
source=$source_dir/tests/tool/bindings.F90
"$fortran" -DMODULE -fsyntax-only "$source" 2>/dev/null || skip_all "no working $fortran"

counts_once() {
    "$fortran" "$@" "$source" -o program && ranks_run 2 timebook run -o run.json -- ./program && [ "$(cat out)" = '2 F' ] &&
        jq -e '.mpi | map([.function, .calls.avg, .bytes.avg]) ==
            [["MPI_Init", 1, 0], ["MPI_Allreduce", 5, 60], ["MPI_Ibarrier", 1, 0], ["MPI_Wait", 1, 0], ["MPI_Iprobe", 1, 0]]' run.json
}

stays_linked() {
    "$fortran" -DF08 "$source" -Wl,--as-needed -L"$build/.libs" -Wl,-rpath,"$build/.libs" -ltimebook-pmpi -o linked &&
        readelf -d linked | grep libtimebook-pmpi
}

# A binding of the test's own, which reaches MPI behind the loader's back.
uncovered() {
    cat >binding.c <<'END'
#include <dlfcn.h>
void mpi_init_(int *error) { *error = ((int (*)(void *, void *))dlsym(RTLD_NEXT, "PMPI_Init"))(0, 0); }
END
    printf 'void mpi_init_(int *); int MPI_Finalize(void);\nint main(void) { int error; mpi_init_(&error); return MPI_Finalize(); }\n' >main.c
    # shellcheck disable=SC2086 # flags are lists
    $CC -D_GNU_SOURCE -shared -fPIC binding.c -o libbinding.so && $CC main.c "$scratch/libbinding.so" $MPI_LIBS -o hidden &&
        ranks_run 2 timebook run -- ./hidden && grep '^MPI time is not known on 2 of the ranks' err && ! grep efficiency err
}

check 'mpif.h: each call is counted once' counts_once
check 'use mpi' counts_once -DMODULE
check 'use mpi_f08' counts_once -DF08
check 'the linker keeps the library for a Fortran program' stays_linked
check 'a binding that is not covered is reported, not shown as zero' uncovered
done_testing
