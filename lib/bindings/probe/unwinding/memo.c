#include "bindings/probe/unwinding/memo.h"

#include "core/base/index.h"

enum { MEMO_BITS = 8 };

static struct {
    struct memo {
        bool is_taken;
        struct memo_key key;
        struct known_stack stack;
    } all[1 << MEMO_BITS];
    struct trail trails[1 << MEMO_BITS]; /* apart, so that clearing touches few pages */
} memos;

/* NULL if another thread has it. */
static struct memo *take(const struct memo_key *key)
{
    uint64_t hash = scatter(key->stack_pointer + key->leaf.address + key->python);
    struct memo *memo = &memos.all[hash >> (64 - MEMO_BITS)];
    return __atomic_exchange_n(&memo->is_taken, true, __ATOMIC_ACQUIRE) ? NULL : memo;
}

static bool is_still_there(const struct trail *trail, struct call_frame *frame)
{
    for (size_t i = 0; i < trail->count; i++)
        if (tbk_frame_word(frame, trail->returns[i].place) != trail->returns[i].word)
            return false;
    return true;
}

struct known_stack tbk_memo_find(const struct memo_key *key, struct call_frame *frame)
{
    struct known_stack stack = {NO_NODE, key->leaf};
    struct memo *memo = take(key);
    if (!memo)
        return stack;
    if (is_same_function(memo->key.leaf, key->leaf) &&
        memo->key.stack_pointer == key->stack_pointer && memo->key.python == key->python &&
        is_still_there(&memos.trails[memo - memos.all], frame)) {
        stack.caller = memo->stack.caller;
        stack.leaf = is_same_function(memo->stack.leaf, key->leaf) ? key->leaf : memo->stack.leaf;
    }
    __atomic_store_n(&memo->is_taken, false, __ATOMIC_RELEASE);
    return stack;
}

void tbk_memo_keep(const struct memo_key *key, const struct trail *trail, struct known_stack stack)
{
    struct memo *memo = trail->is_whole ? take(key) : NULL;
    if (!memo)
        return;
    struct trail *kept = &memos.trails[memo - memos.all];
    for (kept->count = 0; kept->count < trail->count; kept->count++)
        kept->returns[kept->count] = trail->returns[kept->count];
    memo->key = *key;
    memo->stack = stack;
    __atomic_store_n(&memo->is_taken, false, __ATOMIC_RELEASE);
}

void tbk_memo_clear(void)
{
    for (size_t i = 0; i < 1 << MEMO_BITS; i++)
        memos.all[i] = (struct memo){0};
}
