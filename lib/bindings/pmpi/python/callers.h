/* The lines of Python that an MPI call comes from. Python has called this thread's code and waits
 * for it, so its frames keep still, and are read in place. All calls keep errno. */
#ifndef TBK_PMPI_PYTHON_CALLERS_H
#define TBK_PMPI_PYTHON_CALLERS_H

#include "bindings/cpython/interpreter.h"
#include "core/base/image.h"

/* For a call from a place in mpi4py: the place of the line that called mpi4py. It is the place in
 * mpi4py itself if this Python cannot be read. */
uint32_t tbk_python_site(uint32_t in_mpi4py);

enum { MOST_PYTHON_CALLERS = 150 };

/* The numbers of their places, the innermost first; 0 for one that is not known. Returns how many
 * there are, which is 0 on a thread that runs no Python. */
size_t tbk_python_callers(uint32_t places[MOST_PYTHON_CALLERS]);

/* A quick hash of the same callers. */
uint64_t tbk_python_hash_callers(void);

#endif
