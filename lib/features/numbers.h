/* The features' numbers, such as FEATURE_series. */
#ifndef TBK_FEATURES_NUMBERS_H
#define TBK_FEATURES_NUMBERS_H

#include "base/features.h"

#define VIEWER(name)
#define RECORDER(name) FEATURE_##name,
enum {
#include "lib/features/list.inc"
    FEATURE_COUNT
};
#undef RECORDER
#undef VIEWER

_Static_assert((int)FEATURE_COUNT <= (int)MAX_FEATURES, "the core has room for all");

#endif
