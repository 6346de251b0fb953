/* Access to words that one thread writes while another may copy them. */
#ifndef TBK_SHARED_H
#define TBK_SHARED_H

#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define NEVER_INLINE static __attribute__((noinline))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Relaxed atomics compile to plain moves. A word's only writer may read it plainly. */
#define SHARED_GET(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define SHARED_SET(word, value) __atomic_store_n(&(word), (value), __ATOMIC_RELAXED)

/* For 64-bit words. The hot path is bound by its count of instructions, and compilers spend three
 * on this where x86 has one. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define SHARED_ADD(word, amount) \
    __asm__ volatile("addq %1, %0" : "+m"(word) : "er"((uint64_t)(amount)) : "cc")
#else
#define SHARED_ADD(word, amount) SHARED_SET(word, (word) + (amount))
#endif

/* memcpy for such words. Both ends and the size are multiples of 8. */
static inline void shared_copy(void *to, const void *from, size_t bytes)
{
    typedef uint64_t __attribute__((may_alias)) word;
    for (size_t i = 0; i < bytes / sizeof(word); i++)
        ((word *)to)[i] = SHARED_GET(((const word *)from)[i]);
}

#endif
