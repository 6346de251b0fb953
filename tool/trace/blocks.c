#include "trace/blocks.h"

#include <stdlib.h>

#include "support/failure.h"

enum reading { SOUND, DAMAGED, PAST_THE_END };

/* A block that the writer has not reached yet is a hole of zeros, and counts as damaged. */
static enum reading read_block(struct trace_block *block, FILE *file, uint32_t index)
{
    size_t size = fseeko(file, (off_t)index * BLOCK_BYTES, SEEK_SET) == 0
                      ? fread(block, 1, sizeof *block, file)
                      : 0;
    if (size == 0)
        return PAST_THE_END;
    return size >= sizeof block->head &&
                   memcmp(block->head.magic, BLOCK_MAGIC, sizeof block->head.magic) == 0 &&
                   block->head.used <= size - sizeof block->head &&
                   block->head.checksum == block_checksum(block)
               ? SOUND
               : DAMAGED;
}

static int by_track_and_sequence(const void *left, const void *right)
{
    const struct listed_block *a = left, *b = right;
    return a->track != b->track ? (a->track > b->track) - (a->track < b->track)
                                : (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

struct block_list blocks_in(FILE *file, uint32_t token)
{
    static struct trace_block block;
    struct block_list list = {0};
    struct buffer listed = {0};
    tbk_buffer_reserve(&listed, 1);
    for (enum reading reading; (reading = read_block(&block, file, list.in_file)) != PAST_THE_END;
         list.in_file++) {
        list.damaged += reading == DAMAGED;
        if (reading == SOUND && block.head.token == token)
            buffer_add(&listed,
                       &(struct listed_block){block.head.track, block.head.sequence, list.in_file},
                       sizeof *list.all);
    }
    list.all = must(listed.failed ? NULL : listed.data);
    list.count = (uint32_t)(listed.size / sizeof *list.all);
    qsort(list.all, list.count, sizeof *list.all, by_track_and_sequence);
    return list;
}

static bool take_number(const uint8_t **at, const uint8_t *end, uint64_t *number)
{
    *number = 0;
    for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
        *number |= (uint64_t)(**at & 0x7f) << shift;
        if (*(*at)++ < 0x80)
            return true;
    }
    return false;
}

static bool take_record(const uint8_t **at, const uint8_t *end, uint64_t earlier_ticks,
                        struct record *record)
{
    uint64_t first, change;
    if (!take_number(at, end, &first) || first % (1U << TYPE_BITS) >= RECORD_TYPES ||
        !take_number(at, end, &change))
        return false;
    *record = (struct record){(enum record_type)(first % (1U << TYPE_BITS)),
                              first >> TYPE_BITS,
                              earlier_ticks + (change >> 1 ^ (0 - (change & 1))),
                              {0}};
    for (unsigned field = 0; field < fields_of(record->type); field++)
        if (!take_number(at, end, &record->fields[field]))
            return false;
    return true;
}

bool read_records(struct records *records, FILE *file, struct listed_block listed)
{
    static struct trace_block block;
    if (read_block(&block, file, listed.index) != SOUND || block.head.track != listed.track ||
        block.head.sequence != listed.sequence)
        return false;
    records->first_ticks = records->last_ticks = block.head.ticks;
    records->count = 0;
    for (const uint8_t *at = block.records, *end = at + block.head.used; at < end;) {
        if (!take_record(&at, end, records->last_ticks, &records->all[records->count]))
            return false;
        records->last_ticks = records->all[records->count++].ticks;
    }
    return true;
}
