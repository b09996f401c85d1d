/* Writing and reading the little-endian integers, LEB128 numbers and strings of DWARF. */
#ifndef PTX_DWARF_BYTES_H
#define PTX_DWARF_BYTES_H

#include <endian.h>

#include "support/buffer.h"
#include "support/prefix.h"

/* In place of a 32-bit length, says that a 64-bit one follows. */
#define DWARF64_MARK UINT32_MAX

enum {
    LEB_BITS = 7,
    LEB_MASK = 0x7f,
    LEB_SIGN = 0x40,
    LEB_MORE = 0x80
};

/* With a constant size, the usual widths take no call. */
static inline void copy_integer(void *to, const void *from, size_t width)
{
    if (width == 1)
        memcpy(to, from, 1);
    else if (width == 4)
        memcpy(to, from, 4);
    else if (width == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, width);
}

/* Here and below, `width` is at most 8. */
static inline void store_integer(void *place, uint64_t value, size_t width)
{
    const uint64_t little_endian = htole64(value);

    copy_integer(place, &little_endian, width);
}

static inline uint64_t load_integer(const void *place, size_t width)
{
    uint64_t value = 0;

    copy_integer(&value, place, width);
    return le64toh(value);
}

static inline bool fits_signed_or_unsigned(uint64_t value, size_t width)
{
    return width >= sizeof value || value >> 8 * width == 0 || ~value >> (8 * width - 1) == 0;
}

/* `alignment` is a power of two. The result wraps to 0 at the top of the range. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline void put_integer(buffer *out, uint64_t value, size_t width)
{
    store_integer(buffer_extend(out, width), value, width);
}

static inline void put_byte(buffer *out, unsigned value)
{
    put_integer(out, value, 1);
}

/* With its NUL. */
static inline void put_string(buffer *out, const char *text)
{
    buffer_append(out, text, strlen(text) + 1);
}

void put_uleb(buffer *out, uint64_t value);
void put_sleb(buffer *out, int64_t value);

/* Fills exactly `width` bytes. */
void store_padded_uleb(char *place, uint64_t value, size_t width);

/* Leaves room for a field that will hold the number of bytes that follow it. */
size_t begin_length(buffer *out, size_t width);
void end_length(buffer *out, size_t field, size_t width);

/* Reads untrusted bytes. Past `end`, reads give zero or "", stay where they were, and set
 * `overrun`. Offsets count from `bytes`, also in a part taken with cursor_take(). */
typedef struct cursor {
    const uint8_t *bytes;
    size_t at, end;
    bool overrun;
} cursor;

static inline bool cursor_has_more(const cursor *in)
{
    return !in->overrun && in->at < in->end;
}

/* A cursor on the same bytes, at another offset. */
static inline cursor cursor_at(cursor in, uint64_t offset)
{
    in.overrun = offset > in.end;
    in.at = in.overrun ? in.end : (size_t)offset;
    return in;
}

/* Passes over `length` bytes, and returns a cursor on just those. */
static inline cursor cursor_take(cursor *in, uint64_t length)
{
    const size_t start = in->at;

    if (in->overrun || length > in->end - in->at)
        in->overrun = true;
    else
        in->at += (size_t)length;
    return (cursor){in->bytes, start, in->at, in->overrun};
}

/* The same for the bytes after a DWARF unit's length, which also gives the size of its offsets. */
cursor cursor_take_unit(cursor *in, size_t *offset_size);

static inline uint64_t read_integer(cursor *in, size_t width)
{
    const cursor field = cursor_take(in, width);

    return field.overrun || width == 0 ? 0 : load_integer(field.bytes + field.at, width);
}

/* Bits past the 64th are dropped. */
uint64_t read_leb(cursor *in, bool is_signed);

static inline uint64_t read_uleb(cursor *in)
{
    return cursor_has_more(in) && in->bytes[in->at] < LEB_MORE ? in->bytes[in->at++]
                                                               : read_leb(in, false);
}

static inline int64_t read_sleb(cursor *in)
{
    return (int64_t)read_leb(in, true);
}

const char *read_string(cursor *in);

#endif
