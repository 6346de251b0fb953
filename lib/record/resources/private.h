/* For libtimebook-probe. Like all names with tbk_private_, it is no part of the interface. */
#ifndef TBK_RESOURCES_PRIVATE_H
#define TBK_RESOURCES_PRIVATE_H

#include <timebook.h>

/* From any thread: the timing thread's nanoseconds in the kernel that readings have left to MPI. */
TBK_API int64_t tbk_private_kernel_time_of_mpi(void);

#endif
