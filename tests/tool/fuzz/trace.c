/* A libFuzzer target; see `make fuzz`. Its input is the head of a trace, a zero byte and the
 * events. Checksums are put right, or no changed record would ever be read. */
#include <math.h>
#include <stdlib.h>

#include "read/read.h"
#include "trace/reader.h"

static void check_event(struct event_visitor *visitor, const struct event *event)
{
    (void)visitor;
    if (!(event->start >= 0 && event->start <= event->end && isfinite(event->end)) ||
        strlen(event->name) + strlen(event->source) > 1 << 24)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t head_size = strnlen((const char *)data, size), events_size = size - head_size;
    struct problem problem;
    struct profile *head =
        events_size > 1 ? read_profile_text((const char *)data, head_size, &problem) : NULL;
    struct trace_block *blocks = calloc(size / BLOCK_BYTES + 1, BLOCK_BYTES);
    if (head && !fault_of_head(head)) {
        memcpy(blocks, data + head_size + 1, --events_size);
        for (size_t i = 0; i <= events_size / BLOCK_BYTES; i++)
            if (blocks[i].head.used <= RECORD_BYTES)
                blocks[i].head.checksum = block_checksum(&blocks[i]);
        FILE *events = fmemopen(blocks, events_size, "rb");
        struct buffer damage = {0};
        visit_events_of(&(struct trace){.clock_error = 0}, head, events,
                        &(struct event_visitor){check_event}, &damage);
        tbk_buffer_release(&damage);
        fclose(events);
    }
    free(blocks);
    tbk_profile_destroy(head);
    return 0;
}
