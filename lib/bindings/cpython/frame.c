#include "bindings/cpython/frame.h"

#include "core/base/shared.h"

#define AT(field) tbk_python.layout.at[field]

enum { CACHE_BITS = 13, PLACE_BITS = PYTHON_FUNCTION_BITS + PYTHON_LINE_BITS, PAGE = 4096 };

/* The places of instructions. Each word has a place, and above it more bits of the hash. */
static uint64_t cache[1 << CACHE_BITS];

/* NULL where nothing can be read. */
ALWAYS_INLINE const unsigned char *view(memory_reader *read, uintptr_t address, size_t size,
                                        void *room)
{
    if (address % sizeof address != 0)
        return NULL;
    if (!read)
        return (const unsigned char *)address; // NOLINT(performance-no-int-to-ptr)
    return read(address, room, size) ? room : NULL;
}

ALWAYS_INLINE uintptr_t word_in(const unsigned char *object, enum python_field field)
{
    typedef uintptr_t __attribute__((may_alias)) word;
    return *(const word *)(object + AT(field));
}

ALWAYS_INLINE int32_t int_in(const unsigned char *object, enum python_field field)
{
    typedef int32_t __attribute__((may_alias)) number;
    return *(const number *)(object + AT(field));
}

ALWAYS_INLINE uintptr_t word_at(memory_reader *read, uintptr_t address)
{
    uintptr_t room;
    const void *word = address >= PAGE ? view(read, address, sizeof room, &room) : NULL;
    return word ? *(const uintptr_t *)word : 0;
}

uintptr_t tbk_python_word(memory_reader *read, uintptr_t address)
{
    return word_at(read, address);
}

ALWAYS_INLINE uintptr_t top_frame(memory_reader *read, uintptr_t thread)
{
    uintptr_t frame = word_at(read, thread + AT(THREAD_FRAME));
    return AT(C_FRAME_PREVIOUS) ? word_at(read, frame + AT(C_FRAME_FRAME)) : frame;
}

uintptr_t tbk_python_top_frame(memory_reader *read, uintptr_t thread)
{
    return top_frame(read, thread);
}

/* One copy is mostly enough, since all up to the end of a page can be read. */
static bool read_text(memory_reader *read, uintptr_t address, uint64_t *room,
                      struct python_text *text)
{
    size_t copied = PAGE - address % PAGE;
    copied = copied > TEXT_ROOM ? TEXT_ROOM : copied;
    copied = copied < AT(TEXT_ASCII_DATA) ? AT(TEXT_ASCII_DATA) : copied;
    const unsigned char *object = view(read, address, copied, room);
    if (!object || word_in(object, OBJECT_TYPE) != tbk_python.text_type)
        return false;
    uint32_t state = (uint32_t)int_in(object, TEXT_STATE) >> AT(TEXT_KIND_BIT), width = state & 7;
    bool is_compact = state & 8, is_ascii = state & 16;
    if (!is_compact || (width != 1 && width != 2 && width != 4))
        return false;
    size_t start = is_ascii ? AT(TEXT_ASCII_DATA) : AT(TEXT_OTHER_DATA),
           length = word_in(object, TEXT_LENGTH), most = (TEXT_ROOM - start) >> width / 2;
    *text = (struct python_text){object + start, (uint32_t)(length < most ? length : most), width};
    size_t size = start + (size_t)text->length * width;
    return size <= copied || view(read, address, size, room);
}

/* 0 if it cannot be read. */
static uint64_t hash_of_text(struct python_reading *reading, uintptr_t address)
{
    for (size_t i = 0; i < RECENT_TEXTS; i++)
        if (reading->recent[i].address == address)
            return reading->recent[i].hash;
    struct python_text text;
    if (!read_text(reading->read, address, reading->name, &text))
        return 0;
    struct recent_text *recent = &reading->recent[reading->oldest++ % RECENT_TEXTS];
    *recent = (struct recent_text){address, tbk_python_mix_text(0, text)};
    return recent->hash;
}

/* An instruction that has no line is booked to the function's first. */
NEVER_INLINE python_place work_out_place(struct python_reading *reading, const unsigned char *code,
                                         uint64_t offset)
{
    struct python_text file, name;
    uintptr_t table = word_in(code, CODE_LINE_TABLE);
    if (!read_text(reading->read, word_in(code, CODE_FILE), reading->file, &file) ||
        !read_text(reading->read, word_in(code, CODE_NAME), reading->name, &name) ||
        tbk_python_word(reading->read, table + AT(OBJECT_TYPE)) != tbk_python.bytes_type)
        return 0;
    reading->table.read = reading->read ? reading->read : tbk_read_directly;
    reading->table.address = table + AT(BYTES_DATA);
    reading->table.size = tbk_python_word(reading->read, table + AT(OBJECT_SIZE));
    uint32_t first_line = (uint32_t)int_in(code, CODE_FIRST_LINE),
             line = tbk_python_line(&reading->table, tbk_python.layout.minor, first_line, offset),
             function = tbk_python_function(file, name, first_line);
    return python_place_of(function, function < FIRST_PYTHON_FUNCTION ? 0
                                     : line > 0                       ? line
                                                                      : first_line);
}

/* Another code object may come to lie at the same address, and so may its names. From 3.12 on, its
 * version tells it apart. Before, the names have to be read. */
static python_place place_in(struct python_reading *reading, const unsigned char *code,
                             uint64_t offset)
{
    uint32_t version = AT(CODE_VERSION) ? (uint32_t)int_in(code, CODE_VERSION) : 0;
    uint64_t hash = python_mix(word_in(code, CODE_LINE_TABLE), offset << 32);
    hash = python_mix(hash, (uint64_t)version << 32 | (uint32_t)int_in(code, CODE_FIRST_LINE));
    if (version == 0) {
        hash = python_mix(hash, hash_of_text(reading, word_in(code, CODE_FILE)));
        hash = python_mix(hash, hash_of_text(reading, word_in(code, CODE_NAME)));
    }
    uint64_t *entry = &cache[hash % (1 << CACHE_BITS)], held = SHARED_GET(*entry);
    if (LIKELY(held >> PLACE_BITS == hash >> PLACE_BITS))
        return held % (UINT64_C(1) << PLACE_BITS);
    python_place place = work_out_place(reading, code, offset);
    if (place != 0)
        SHARED_SET(*entry, hash >> PLACE_BITS << PLACE_BITS | place);
    return place;
}

/* In bytes. A frame that has not begun is just before its bytecode. */
static bool find_offset(memory_reader *read, const unsigned char *frame, uintptr_t code_address,
                        const unsigned char *code, uint64_t *offset)
{
    if (!AT(CODE_BYTECODE)) {
        int32_t index = int_in(frame, FRAME_INSTRUCTION);
        *offset = index < 0 ? 0 : (uint64_t)index << (tbk_python.layout.minor >= 10);
        return index >= -1;
    }
    uintptr_t start = code_address + AT(CODE_BYTECODE), at = word_in(frame, FRAME_INSTRUCTION);
    uint32_t copy = AT(FRAME_COPY) ? (uint32_t)int_in(frame, FRAME_COPY) : 0;
    if (copy > 0) /* the array of copies begins with its size */
        start = tbk_python_word(read, word_in(code, CODE_COPIES) + sizeof start * (copy + 1));
    *offset = at == start - 2 ? 0 : at - start;
    return *offset / 2 < word_in(code, OBJECT_SIZE);
}

ALWAYS_INLINE bool marks_entry(const unsigned char *frame)
{
    return AT(FRAME_OWNER) && frame[AT(FRAME_OWNER)] >= OWNED_BY_INTERPRETER;
}

bool tbk_python_read_frame(struct python_reading *reading, uintptr_t address,
                           struct python_frame *out)
{
    enum { TAG_BITS = 3 };
    const unsigned char *frame =
        view(reading->read, address, tbk_python.layout.frame_bytes, reading->frame);
    if (!frame)
        return false;
    out->previous = word_in(frame, FRAME_PREVIOUS);
    out->place = 0;
    out->marks_entry = marks_entry(frame);
    if (out->marks_entry)
        return true;
    uintptr_t code_address = word_in(frame, FRAME_CODE) & ~(uintptr_t)TAG_BITS;
    const unsigned char *code =
        view(reading->read, code_address, tbk_python.layout.code_bytes, reading->code);
    if (!code || word_in(code, OBJECT_TYPE) != tbk_python.code_type)
        return false;
    if (int_in(code, CODE_FIRST_LINE) <= 0) /* such as the code that follows an __init__ */
        return true;
    uint64_t offset;
    if (find_offset(reading->read, frame, code_address, code, &offset))
        out->place = place_in(reading, code, offset);
    return out->place != 0;
}

/* Each frame's word tells its instruction from all others of the code that exists now. */
uint64_t tbk_python_glance(uintptr_t thread, size_t most)
{
    uint64_t hash = 0;
    // NOLINTBEGIN(performance-no-int-to-ptr)
    for (const unsigned char *frame = (const void *)top_frame(NULL, thread); frame && most-- > 0;
         frame = (const void *)word_in(frame, FRAME_PREVIOUS)) {
        if (marks_entry(frame))
            continue;
        uint64_t word = AT(CODE_BYTECODE) ? word_in(frame, FRAME_INSTRUCTION)
                                          : word_in(frame, FRAME_CODE) ^
                                                (uint64_t)int_in(frame, FRAME_INSTRUCTION) << 47;
        hash = python_mix(hash, word);
    }
    // NOLINTEND(performance-no-int-to-ptr)
    return hash;
}
