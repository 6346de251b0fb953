/* From the ledgers' charges to the sheets of a run with libtimebook-pmpi. LOCK_BOOK is held. */
#ifndef TBK_RECORD_MPI_SNAPSHOT_H
#define TBK_RECORD_MPI_SNAPSHOT_H

#include "profile/profile.h"
#include "record/settled.h"

/* Adds a thread's charges to a sheet of totals in ticks, which is no part of any report. */
void tbk_mpi_add_thread(struct profile *totals, const struct settled *settled, bool is_timing);

/* Adds the sheets, once `totals` has all threads and the profile its accounts. */
void tbk_mpi_snapshot(struct profile *profile, const struct profile *totals,
                      const struct settled *timing, bool is_unasked, double ticks_per_second);

/* Completes them, without the lock. */
void tbk_mpi_add_time_without_core(struct profile *profile);

#endif
