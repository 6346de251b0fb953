#include "record/notes.h"

#include <stdlib.h>
#include <string.h>

/* All frames past the limit share one depth. */
static uint32_t present_depth(const struct stack *stack)
{
    return stack->too_deep > 0 ? TBK_MAX_DEPTH + 1 : (uint32_t)stack->ledger.journal.depth;
}

static struct note *find(struct stack *stack, enum note_kind kind, tbk_account account)
{
    for (uint32_t i = stack->note_count; i-- > 0 && stack->notes[i].depth == present_depth(stack);)
        if (stack->notes[i].kind == kind && stack->notes[i].account == account)
            return &stack->notes[i];
    return NULL;
}

static void drop(struct stack *stack, struct note *note)
{
    if (note->kind == NOTE_CLOSED_EARLY)
        stack->slots[note->account] = abs(stack->slots[note->account]);
    size_t later = (size_t)(&stack->notes[--stack->note_count] - note);
    memmove(note, note + 1, later * sizeof *note);
}

void tbk_notes_add(struct stack *stack, enum note_kind kind, tbk_account account)
{
    struct note *note = find(stack, kind, account);
    if (note) {
        note->count++;
        return;
    }
    if (stack->note_count == MAX_NOTES)
        drop(stack, &stack->notes[0]);
    stack->notes[stack->note_count++] = (struct note){kind, account, present_depth(stack), 1};
    if (kind == NOTE_CLOSED_EARLY)
        stack->slots[account] = -abs(stack->slots[account]);
}

bool tbk_notes_take(struct stack *stack, enum note_kind kind, tbk_account account)
{
    struct note *note = find(stack, kind, account);
    if (note && --note->count == 0)
        drop(stack, note);
    return note != NULL;
}

void tbk_notes_forget_closed_early(struct stack *stack, tbk_account account)
{
    for (uint32_t i = stack->note_count; stack->slots[account] < 0 && i-- > 0;)
        if (stack->notes[i].kind == NOTE_CLOSED_EARLY && stack->notes[i].account == account)
            drop(stack, &stack->notes[i]);
}

void tbk_notes_expire(struct stack *stack)
{
    while (stack->note_count > 0 &&
           stack->notes[stack->note_count - 1].depth > present_depth(stack))
        drop(stack, &stack->notes[stack->note_count - 1]);
}
