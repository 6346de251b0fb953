/* Fails one of the library's allocations. A test that uses it links the library statically, with
 * the allocator wrapped, so that MPI and libc keep their memory. */
#ifndef TESTS_FAILING_MEMORY_H
#define TESTS_FAILING_MEMORY_H

#include <stdbool.h>

/* Counted from 1; 0 for none. */
void fail_allocation(long which);

/* Stops failing, and tells whether that allocation was reached. */
bool allocation_failed(void);

#endif
