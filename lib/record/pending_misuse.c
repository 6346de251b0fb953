#include "record/pending_misuse.h"

#include <string.h>

static struct misuse_note *find(struct pending_misuse *pending, uint32_t depth,
                                enum pending_kind kind, tbk_account account)
{
    for (uint32_t i = pending->count; i-- > 0 && pending->notes[i].depth == depth;)
        if (pending->notes[i].kind == kind && pending->notes[i].account == account)
            return &pending->notes[i];
    return NULL;
}

static void drop(struct pending_misuse *pending, struct misuse_note *note)
{
    if (note->kind == PENDING_CLOSED_EARLY)
        slot_set_hot(pending->slots, note->account, true);
    size_t later = (size_t)(&pending->notes[--pending->count] - note);
    memmove(note, note + 1, later * sizeof *note);
}

void tbk_pending_add(struct pending_misuse *pending, uint32_t depth, enum pending_kind kind,
                     tbk_account account)
{
    struct misuse_note *note = find(pending, depth, kind, account);
    if (note) {
        note->count++;
        return;
    }
    if (pending->count == MAX_PENDING)
        drop(pending, &pending->notes[0]);
    pending->notes[pending->count++] = (struct misuse_note){kind, account, depth, 1};
    if (kind == PENDING_CLOSED_EARLY)
        slot_set_hot(pending->slots, account, false);
}

bool tbk_pending_take(struct pending_misuse *pending, uint32_t depth, enum pending_kind kind,
                      tbk_account account)
{
    struct misuse_note *note = find(pending, depth, kind, account);
    if (note && --note->count == 0)
        drop(pending, note);
    return note != NULL;
}

void tbk_pending_forget_closed_early(struct pending_misuse *pending, tbk_account account)
{
    for (uint32_t i = pending->count; pending->slots[account].hot_account != account && i-- > 0;)
        if (pending->notes[i].kind == PENDING_CLOSED_EARLY && pending->notes[i].account == account)
            drop(pending, &pending->notes[i]);
}

void tbk_pending_expire(struct pending_misuse *pending, uint32_t depth)
{
    while (pending->count > 0 && pending->notes[pending->count - 1].depth > depth)
        drop(pending, &pending->notes[pending->count - 1]);
}
