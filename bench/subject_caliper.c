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

void subject_pairs(int count, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < count; i++) {
            cali_begin_region(regions[i]);
            cali_end_region(regions[i]);
        }
    }
}

void subject_report(void)
{
    cali_ConfigManager_flush(&manager);
}
