#include "features/sampling/sheets.h"

#define LEAF                                                                                  \
    [PROBE_COUNT] = {"probes", "", .kind = COLUMN_SPREAD}, [PROBE_SECONDS] = {"seconds", "s", \
                                                                              .kind =         \
                                                                                  COLUMN_SPREAD}

const struct schema tbk_sampling_schema = {
    .name = "sampling",
    .count_name = "ranks",
    .keys = {"timer", "stacks"},
    .key_count = 2,
    .columns = {[SAMPLING_ELAPSED] = {"elapsed", "s", .kind = COLUMN_SPREAD},
                [SAMPLING_PROBES] = {"probes", "", .kind = COLUMN_SUM},
                [SAMPLING_LOST] = {"lost", "", .kind = COLUMN_SUM},
                [SAMPLING_INTERVAL] = {"interval", "s", .kind = COLUMN_MAX},
                [SAMPLING_USER] = {"user", "s", .kind = COLUMN_SUM}},
    .column_count = SAMPLING_COLUMNS,
};

const struct schema tbk_probes_schema = {
    .name = "probes",
    .count_name = "ranks",
    .keys = {"function"},
    .key_count = 1,
    .is_tree = true,
    .columns = {LEAF, [PROBE_TOTAL_COUNT] = {"total_probes", "", .kind = COLUMN_SPREAD},
                [PROBE_TOTAL_SECONDS] = {"total_seconds", "s", .kind = COLUMN_SPREAD}},
    .column_count = PROBE_COLUMNS,
};

const struct schema tbk_leaves_schema = {
    .name = "leaves",
    .count_name = "ranks",
    .keys = {"account", "function"},
    .key_count = 2,
    .columns = {LEAF},
    .column_count = LEAF_COLUMNS,
};

const struct schema tbk_functions_schema = {
    .name = "functions",
    .count_name = "ranks",
    .keys = {"function", "source"},
    .key_count = 2,
    .columns = {LEAF},
    .column_count = LEAF_COLUMNS,
};

const struct schema tbk_charged_leaves_schema = {
    .name = "charged leaves",
    .key_count = 2,
    .columns = {{.kind = COLUMN_SUM}, {.kind = COLUMN_SUM}},
    .column_count = LEAF_COLUMNS,
};
