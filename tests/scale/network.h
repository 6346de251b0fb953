/* The collect on the network at hand: simulated.c measures it, and real.c only makes the call. */
#ifndef TESTS_SCALE_NETWORK_H
#define TESTS_SCALE_NETWORK_H

/* Both are collective. */
void network_prepare(void);
int network_collect(const char *workload_name);

#endif
