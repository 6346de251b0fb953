test_programs += tests/adapters/gptl/threads.t tests/adapters/gptl/timers.t
test_scripts += tests/adapters/gptl/relink.sh
EXTRA_DIST += tests/adapters/gptl/client.c tests/adapters/gptl/client.F90 \
  tests/adapters/gptl/fixed_form.f

tests_adapters_gptl_threads_t_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_adapters_gptl_threads_t_LDADD = libtimebook-gptl.la $(LDADD)
tests_adapters_gptl_timers_t_LDADD = libtimebook-gptl.la $(LDADD)
