#include <stddef.h>

#include "record/recorder.h"

#define VIEWER(name)
#define RECORDER(name) extern const struct recorder tbk_##name##_recorder;
#include "lib/features/list.inc"
#undef RECORDER

#define RECORDER(name) &tbk_##name##_recorder,
const struct recorder *const tbk_recorders[] = {
#include "lib/features/list.inc"
    NULL};
