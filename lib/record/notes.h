/* A stack's notes on earlier mistakes. They are kept in order of depth. */
#ifndef TBK_RECORD_NOTES_H
#define TBK_RECORD_NOTES_H

#include "record/stack.h"

/* Adds a note at the present depth, or counts it again. */
void tbk_notes_add(struct stack *stack, enum note_kind kind, tbk_account account);

/* Uses up one count of such a note at the present depth, if there is one. */
bool tbk_notes_take(struct stack *stack, enum note_kind kind, tbk_account account);

/* The account was started again, so no stop of it is late any more. */
void tbk_notes_forget_closed_early(struct stack *stack, tbk_account account);

/* Drops the notes whose frames have closed. */
void tbk_notes_expire(struct stack *stack);

#endif
