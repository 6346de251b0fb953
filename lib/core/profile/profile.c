#include "core/profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/buffer.h"

struct profile *tbk_profile_create(void)
{
    return calloc(1, sizeof(struct profile));
}

void tbk_sheet_release(struct sheet *sheet)
{
    free(sheet->keys);
    free(sheet->values);
    tbk_index_release(&sheet->index);
}

static void destroy_sheet(struct sheet *sheet)
{
    tbk_sheet_release(sheet);
    free(sheet);
}

void tbk_profile_drop_sheet(struct profile *profile, const char *name)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < profile->sheet_count; i++)
        if (strcmp(profile->sheets[i]->schema.name, name) == 0)
            destroy_sheet(profile->sheets[i]);
        else
            profile->sheets[kept++] = profile->sheets[i];
    profile->sheet_count = kept;
}

void tbk_profile_drop_unplanned(struct profile *profile)
{
    if (profile->unplanned)
        profile->unplanned->release(profile->unplanned);
    profile->unplanned = NULL;
}

void tbk_profile_destroy(struct profile *profile)
{
    if (!profile)
        return;
    for (uint32_t i = 0; i < profile->sheet_count; i++)
        destroy_sheet(profile->sheets[i]);
    tbk_profile_drop_unplanned(profile);
    tbk_names_release(&profile->names);
    tbk_buffer_release(&profile->command);
    free(profile);
}

void tbk_profile_release(struct profile *profile)
{
    if (profile && __atomic_fetch_sub(&profile->users, 1, __ATOMIC_ACQ_REL) == 0)
        tbk_profile_destroy(profile);
}

struct profile *tbk_profile_finish(struct profile *profile)
{
    if (profile->failed) {
        tbk_profile_destroy(profile);
        return NULL;
    }
    if (profile->hosts.kept > 0)
        profile->run.hosts = tbk_hosts_count(&profile->hosts);
    return profile;
}

/* The number of sheets, if there is none of this name. */
static uint32_t place_of_sheet(const struct profile *profile, const char *name)
{
    uint32_t place = 0;
    while (place < profile->sheet_count && (profile->sheets[place]->schema.name[0] != name[0] ||
                                            strcmp(profile->sheets[place]->schema.name, name) != 0))
        place++;
    return place;
}

struct sheet *tbk_profile_find_sheet(const struct profile *profile, const char *name)
{
    uint32_t place = place_of_sheet(profile, name);
    return place < profile->sheet_count ? profile->sheets[place] : NULL;
}

struct sheet *tbk_profile_sheet(struct profile *profile, const struct schema *schema)
{
    uint8_t *place = &profile->sheet_hints[scatter((uintptr_t)schema) >> 56];
    if (*place >= profile->sheet_count ||
        memcmp(profile->sheets[*place]->schema.name, schema->name, FIELD_SIZE) != 0)
        *place = (uint8_t)place_of_sheet(profile, schema->name);
    if (*place < profile->sheet_count)
        return profile->sheets[*place];
    struct sheet *sheet = profile->sheet_count < MAX_SHEETS ? calloc(1, sizeof *sheet) : NULL;
    if (!sheet) {
        profile->failed = true;
        return NULL;
    }
    sheet->schema = *schema;
    sheet->schema.rank_groups = rank_groups_of(profile->run.world_size);
    sheet->words = 1;
    for (uint32_t column = 0; column < schema->column_count; column++) {
        sheet->offsets[column] = sheet->words;
        sheet->words += tbk_column_words(&sheet->schema, schema->columns[column].kind);
    }
    profile->sheets[profile->sheet_count++] = sheet;
    return sheet;
}

/* Odd factors, so that the products need not wait for each other. Rows mostly come in the order of
 * their names, so a few names in a row share a cache line. */
static uint32_t hash_of(const struct row_key *key)
{
    enum { TOGETHER = 4 };
    uint64_t sum = key->parent * 0xC2B2AE3D27D4EB4FU +
                   key->names[0] / TOGETHER * 0x165667B19E3779F9U +
                   key->names[1] * 0xD6E8FEB86659FD93U + key->names[2] * 0xFF51AFD7ED558CCDU +
                   scatter(key->names[3]);
    return (uint32_t)(scatter(sum ^ sum >> 32) >> 32) ^ key->names[0] % TOGETHER;
}

static uint32_t find(const struct sheet *sheet, const struct row_key *key, uint32_t hash)
{
    uint32_t probe = 0, row;
    do
        row = index_next(&sheet->index, hash, &probe);
    while (row != NO_ROW && memcmp(&sheet->keys[row], key, sizeof *key) != 0);
    return row;
}

uint32_t tbk_profile_find_row(const struct profile *profile, const struct sheet *sheet,
                              uint32_t parent, const char *const *keys)
{
    if (!sheet || sheet->count == 0)
        return NO_ROW;
    struct row_key key = {.parent = parent};
    for (uint32_t i = 0; i < sheet->schema.key_count && i < MAX_KEYS; i++)
        key.names[i] = tbk_names_find(&profile->names, keys[i]);
    return find(sheet, &key, hash_of(&key));
}

bool tbk_sheet_reserve(struct sheet *sheet, uint32_t capacity)
{
    if (!sheet || capacity <= sheet->capacity)
        return sheet != NULL;
    struct row_key *keys = realloc(sheet->keys, capacity * sizeof *keys);
    if (!keys)
        return false;
    sheet->keys = keys;
    double *values = realloc(sheet->values, capacity * sheet->words * sizeof *values);
    if (!values)
        return false;
    sheet->values = values;
    sheet->capacity = capacity;
    if (sheet->count == 0)
        tbk_prefault(values, capacity * sheet->words * sizeof *values);
    return tbk_index_reserve(&sheet->index, capacity);
}

static uint32_t add(struct profile *profile, struct sheet *sheet, const struct row_key *key,
                    uint32_t hash)
{
    if (sheet->count == MAX_ROWS) {
        *(sheet->schema.is_tree ? &profile->cut : &profile->incomplete) = true;
        return NO_ROW;
    }
    if ((sheet->count == sheet->capacity && !tbk_sheet_reserve(sheet, 2 * sheet->count + 16)) ||
        !tbk_index_add(&sheet->index, hash, sheet->count)) {
        profile->failed = true;
        return NO_ROW;
    }
    sheet->keys[sheet->count] = *key;
    memset(sheet_values(sheet, sheet->count), 0, sheet->words * sizeof *sheet->values);
    return sheet->count++;
}

struct row tbk_profile_keyed_row(struct profile *profile, struct sheet *sheet,
                                 const struct row_key *key)
{
    uint32_t hash = hash_of(key), row = find(sheet, key, hash);
    row = row != NO_ROW ? row : add(profile, sheet, key, hash);
    return (struct row){profile, sheet, row == NO_ROW ? NULL : sheet_values(sheet, row), row};
}

struct row tbk_profile_row(struct profile *profile, struct sheet *sheet, uint32_t parent,
                           const char *const *keys)
{
    struct row_key key = {.parent = parent};
    bool has_names = sheet != NULL;
    for (uint32_t i = 0; has_names && i < sheet->schema.key_count && i < MAX_KEYS; i++)
        has_names = (key.names[i] = tbk_names_add(&profile->names, keys[i])) != NO_NAME;
    profile->failed |= sheet && !has_names;
    return has_names ? tbk_profile_keyed_row(profile, sheet, &key)
                     : (struct row){profile, sheet, NULL, NO_ROW};
}

struct row tbk_profile_own_row(struct profile *profile, struct sheet *sheet, uint32_t parent,
                               const char *const *keys)
{
    struct row row = tbk_profile_row(profile, sheet, parent, keys);
    if (row.values)
        row.values[0] = 1;
    return row;
}

struct row tbk_own_row(struct profile *profile, const struct schema *schema,
                       const char *const *keys)
{
    return tbk_profile_own_row(profile, tbk_profile_sheet(profile, schema), NO_ROW, keys);
}

void tbk_set_own_row(struct profile *profile, const struct schema *schema, const char *const *keys,
                     const double *values)
{
    struct row row = tbk_own_row(profile, schema, keys);
    for (int column = 0; column < (int)schema->column_count; column++)
        tbk_row_set(row, column, values[column]);
}

void tbk_merge_own_row(struct profile *profile, const struct schema *schema,
                       const char *const *keys, const double *values)
{
    struct row row = tbk_profile_row(profile, tbk_profile_sheet(profile, schema), NO_ROW, keys);
    if (row.values) {
        tbk_values_merge(schema, row.values, values);
        row.values[0] = 1;
    }
}

void tbk_cell_set(void *cell, enum column_kind kind, const struct run *run, double value)
{
    struct peak *peak = cell;
    if (kind == COLUMN_BY_RANK) {
        ((double *)cell)[rank_group_of(run->rank, run->world_size)] = value;
        return;
    }
    peak->value = value;
    peak->rank = run->rank;
    memcpy(peak->host, run->host, HOST_SIZE);
}

struct row tbk_profile_adopt_row(struct profile *profile, struct sheet *sheet, uint32_t parent,
                                 const uint32_t *targets, const char *const *keys)
{
    if (parent != NO_ROW && targets[parent] == NO_ROW)
        return (struct row){profile, sheet, NULL, NO_ROW};
    return tbk_profile_row(profile, sheet, parent == NO_ROW ? NO_ROW : targets[parent], keys);
}

struct sheet tbk_sheet_pool(const struct profile *profile, const struct sheet *sheet,
                            const char *const keys[MAX_KEYS], double values[MAX_ROW_WORDS])
{
    memset(values, 0, sheet->words * sizeof *values);
    for (uint32_t row = 0; row < sheet->count; row++) {
        bool matches = true;
        for (uint32_t key = 0; keys && key < sheet->schema.key_count; key++)
            matches &= !keys[key] || strcmp(profile_key(profile, sheet, row, key), keys[key]) == 0;
        if (matches)
            tbk_values_merge(&sheet->schema, values, sheet_values(sheet, row));
    }
    struct sheet pooled = *sheet;
    pooled.values = values;
    return pooled;
}

static void copy_cells(struct row to, const struct sheet *from, uint32_t row)
{
    to.values[0] = sheet_count(from, row);
    for (int column = 0; column < (int)from->schema.column_count; column++) {
        enum column_kind kind = from->schema.columns[column].kind;
        const double *cell = sheet_cell(from, row, column);
        size_t words = tbk_column_words(&from->schema, kind);
        double largest = 0;
        for (size_t word = 0; kind == COLUMN_BY_RANK && word < words; word++)
            largest = fmax(largest, cell[word]);
        if (kind == COLUMN_BY_RANK)
            tbk_row_set(to, column, largest);
        else
            memcpy(sheet_cell(to.sheet, to.index, column), cell, words * sizeof *cell);
    }
}

struct profile *tbk_profile_in_run_of(struct profile *profile, int world_size)
{
    struct profile *copy = tbk_profile_create();
    if (!copy)
        return NULL;
    copy->run = profile->run;
    copy->run.world_size = world_size;
    copy->ranks = profile->ranks;
    copy->cut = profile->cut;
    copy->incomplete = profile->incomplete;
    copy->partly_read = profile->partly_read;
    for (uint32_t i = 0; i < profile->sheet_count; i++) {
        const struct sheet *from = profile->sheets[i];
        struct sheet *sheet = tbk_profile_sheet(copy, &from->schema);
        for (uint32_t row = 0; row < from->count && !copy->failed; row++) {
            const char **keys = KEYS_AT(profile, from, row);
            struct row to = tbk_profile_row(copy, sheet, from->keys[row].parent, keys);
            if (to.values)
                copy_cells(to, from, row);
        }
    }
    buffer_add(&copy->command, profile->command.data, profile->command.size);
    copy->unplanned = profile->unplanned;
    profile->unplanned = NULL;
    tbk_profile_destroy(profile);
    return tbk_profile_finish(copy);
}

bool tbk_sheets_match(const struct sheet *a, const struct sheet *b)
{
    if (a->words == b->words && memcmp(&a->schema, &b->schema, sizeof a->schema) == 0)
        return true;
    struct schema other = b->schema;
    other.rank_groups = a->schema.rank_groups; /* where it matters, the words tell */
    for (uint32_t column = 0; column < MAX_COLUMNS; column++)
        if (other.columns[column].kind ==
            COLUMN_SPREAD) /* there it only tells how a zero is written */
            other.columns[column].sparse = a->schema.columns[column].sparse;
    return a->words == b->words && memcmp(&a->schema, &other, sizeof other) == 0;
}

/* `numbers` has, for each text of `from` that has been looked up in `into`, its number there + 1.
 */
static void merge_sheet(struct profile *into, const struct profile *from,
                        const struct sheet *source, uint32_t *numbers)
{
    struct sheet *sheet = tbk_profile_sheet(into, &source->schema);
    uint32_t *targets = malloc((source->count + 1) * sizeof *targets);
    into->failed |= !numbers || !targets || !sheet || !tbk_sheets_match(sheet, source);
    for (uint32_t row = 0; row < source->count && !into->failed; row++) {
        uint32_t parent = source->keys[row].parent;
        struct row_key key = {.parent = parent == NO_ROW ? NO_ROW : targets[parent]};
        for (uint32_t i = 0; i < source->schema.key_count && i < MAX_KEYS; i++) {
            uint32_t text = source->keys[row].names[i];
            if (numbers[text] == 0)
                numbers[text] = tbk_names_add(&into->names, from->names.texts[text]) + 1;
            key.names[i] = numbers[text] - 1;
            into->failed |= key.names[i] == NO_NAME;
        }
        struct row target = into->failed || (parent != NO_ROW && key.parent == NO_ROW)
                                ? (struct row){.index = NO_ROW}
                                : tbk_profile_keyed_row(into, sheet, &key);
        targets[row] = target.index;
        if (target.values)
            tbk_values_merge(&sheet->schema, target.values, sheet_values(source, row));
    }
    free(targets);
}

void tbk_profile_merge_sheet(struct profile *into, const struct profile *from,
                             const struct sheet *source)
{
    uint32_t *numbers = calloc(from->names.count + 1, sizeof *numbers);
    merge_sheet(into, from, source, numbers);
    free(numbers);
}

void tbk_profile_merge(struct profile *into, const struct profile *from)
{
    into->ranks += from->ranks;
    into->cut |= from->cut;
    into->incomplete |= from->incomplete;
    tbk_hosts_merge(&into->hosts, &from->hosts);
    uint32_t *numbers = calloc(from->names.count + 1, sizeof *numbers);
    for (uint32_t i = 0; i < from->sheet_count; i++)
        merge_sheet(into, from, from->sheets[i], numbers);
    free(numbers);
}
