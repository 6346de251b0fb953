#include <stddef.h>

#include "profile/viewer.h"

#define RECORDER(name)
#define VIEWER(name) extern const struct viewer tbk_##name##_viewer;
#include "lib/features/list.inc"
#undef VIEWER

#define VIEWER(name) &tbk_##name##_viewer,
const struct viewer *const tbk_viewers[] = {
#include "lib/features/list.inc"
    NULL};
