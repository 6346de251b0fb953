if WITH_FORTRAN
bench_programs += bench/fortran.bench
endif
bench_fortran_bench_SOURCES = bench/fortran.c bench/fortran_loops.f90 $(bench_measure)
bench_fortran_bench_CFLAGS = $(SOURCE_CFLAGS)
bench_fortran_bench_LDADD = libtimebook-fortran.la libtimebook.la -lm
$(bench_fortran_bench_OBJECTS): timebook.mod
