/* One frame of a thread that stands still. It takes no lock, allocates nothing and calls nothing
 * of Python's, so with a reader that cannot fault it is safe in a signal handler. */
#ifndef TBK_CPYTHON_FRAME_H
#define TBK_CPYTHON_FRAME_H

#include "bindings/cpython/functions.h"
#include "bindings/cpython/interpreter.h"
#include "bindings/cpython/line_table.h"

enum { TEXT_ROOM = 1024 }; /* the rest of a longer name or path is left out */

enum { RECENT_TEXTS = 4 };

/* Room for copies, while one stack is read. */
struct python_reading {
    memory_reader *read;
    struct recent_text {
        uintptr_t address;
        uint64_t hash;
    } recent[RECENT_TEXTS]; /* neighbouring frames share their file, and in recursion their names */
    unsigned oldest;
    uint64_t frame[MOST_FRAME_BYTES / 8], code[MOST_CODE_BYTES / 8];
    uint64_t file[TEXT_ROOM / 8], name[TEXT_ROOM / 8];
    struct line_table table;
};

/* A reader of NULL reads in place. Only a thread that Python has called may do that, and no signal
 * handler. */
static inline void python_reading_begin(struct python_reading *reading, memory_reader *read)
{
    reading->read = read;
    reading->oldest = 0;
    for (size_t i = 0; i < RECENT_TEXTS; i++)
        reading->recent[i].address = UINTPTR_MAX;
}

struct python_frame {
    uintptr_t previous;
    python_place place; /* 0 for a frame that the interpreter has made for itself */
    bool marks_entry;   /* from 3.12 on; it lies in the C frame that runs the frames within it */
};

/* 0 where nothing can be read. */
uintptr_t tbk_python_word(memory_reader *read, uintptr_t address);

/* The innermost frame of a thread state, or 0. */
uintptr_t tbk_python_top_frame(memory_reader *read, uintptr_t thread);

/* False if what lies there is no frame, or is being changed. */
bool tbk_python_read_frame(struct python_reading *reading, uintptr_t address,
                           struct python_frame *frame);

/* A hash of where the innermost frames of a thread state stand, at a few loads' cost. It reads in
 * place. */
uint64_t tbk_python_glance(uintptr_t thread, size_t most);

#endif
