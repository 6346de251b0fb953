/* The process's meters. They are only ever added to, so they are read without a lock. */
#ifndef TBK_RECORD_METERS_H
#define TBK_RECORD_METERS_H

#include "profile/profile.h"
#include "record/details.h"

enum { METER_TEXT_SIZE = 64 };

struct meter {
    char heading[METER_TEXT_SIZE], unit[METER_TEXT_SIZE];
    double counts_per_unit;
    enum { FROM_PROGRAM, FROM_STATM, FROM_RUSAGE } source;
    uint32_t width; /* how many meters one read fills, from this one on */
    int64_t (*programs_read)(void *context);
    void *context;
};

extern struct meters {
    uint32_t count, memory;    /* its number, or NO_METER */
    uint64_t read_nanoseconds; /* what reading the built-in ones costs */
    struct meter all[TBK_MAX_METERS];
} tbk_meters;

static inline uint32_t meters_count(void)
{
    return __atomic_load_n(&tbk_meters.count, __ATOMIC_ACQUIRE);
}

static inline double meter_in_unit(uint32_t meter, uint64_t count)
{
    return (double)(int64_t)count / tbk_meters.all[meter].counts_per_unit;
}

/* Switches on those of TIMEBOOK_METERS, the first time. */
void tbk_meters_follow_environment(void);

/* Adds the peak of memory if any meter is on, and the names that are no meters. */
void tbk_meters_snapshot(struct profile *profile);

#endif
