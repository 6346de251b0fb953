#include <caliper/cali-manager.h>
#include <caliper/cali.h>

#include "subject.h"

const char *const subject_name = "Caliper";

static const char *const *regions;
static cali_ConfigManager manager;

void subject_begin(const char *const *names, int count)
{
    (void)count;
    regions = names;
    cali_ConfigManager_new(&manager);
    cali_ConfigManager_add(&manager, "runtime-report,output=" REPORT_PATH);
    cali_ConfigManager_start(&manager);
}

void subject_pairs(int first, int end, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        for (int i = first; i < end; i++) {
            cali_begin_region(regions[i]);
            cali_end_region(regions[i]);
        }
    }
}

bool subject_pairs_by_name(const char *const *names, int count, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < count; i++) {
            cali_begin_region(names[i]);
            cali_end_region(names[i]);
        }
    }
    return true;
}

void subject_report(void)
{
    cali_ConfigManager_flush(&manager);
}
