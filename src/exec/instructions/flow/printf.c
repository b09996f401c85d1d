/* CUDA C++ Programming Guide, "Formatted Output". As on a GPU, the host's C library does each
 * conversion. */
#include "exec/instructions/flow/printf.h"

#include <stdio.h>

#include "exec/machine/access.h"
#include "resolve/literal.h"

enum {
    MAX_WIDTH = 1 << 16 /* and precision */
};

typedef struct formatter {
    exec_warp *warp;
    unsigned lane;
    const char *format; /* what is left of it */
    uint64_t arguments; /* the address of the next */
    unsigned count;
    buffer *text;
} formatter;

typedef struct conversion {
    char flags[6];
    int width, precision; /* the precision is negative if there is none */
    unsigned bytes;       /* of an integer */
    char letter;
} conversion;

void exec_read_string(exec_warp *warp, unsigned lane, uint64_t address, uint64_t limit,
                      buffer *text)
{
    for (uint64_t i = 0; i < limit; i++) {
        const char byte = (char)*exec_bytes_at(warp, lane, address + i, 1, EXEC_READ);

        if (!byte)
            break;
        buffer_char(text, byte);
    }
}

static uint64_t take_argument(formatter *it, unsigned size)
{
    const uint64_t address = exec_align(it->arguments, size);
    uint64_t value = 0;

    memcpy(&value, exec_bytes_at(it->warp, it->lane, address, size, EXEC_READ), size);
    it->arguments = address + size;
    it->count++;
    return value;
}

static bool skip(formatter *it, char expected)
{
    const bool is_there = *it->format == expected;

    it->format += is_there;
    return is_there;
}

static int take_number(formatter *it)
{
    int number = 0;

    if (skip(it, '*'))
        number = (int32_t)take_argument(it, sizeof(int32_t));
    else
        for (; is_digit(*it->format); it->format++)
            number = number > MAX_WIDTH ? number : 10 * number + *it->format - '0';
    if (number < -MAX_WIDTH)
        return -MAX_WIDTH;
    return number > MAX_WIDTH ? MAX_WIDTH : number;
}

static conversion take_conversion(formatter *it)
{
    conversion read = {.bytes = sizeof(int32_t)};

    for (; *it->format && strchr("-+ #0", *it->format); it->format++) {
        if (!strchr(read.flags, *it->format))
            read.flags[strlen(read.flags)] = *it->format;
    }
    read.width = take_number(it);
    read.precision = skip(it, '.') ? take_number(it) : -1;
    if (skip(it, 'h'))
        read.bytes = skip(it, 'h') ? 1 : 2;
    for (; *it->format && strchr("lLzjt", *it->format); it->format++)
        read.bytes = sizeof(int64_t);
    read.letter = *it->format;
    it->format += read.letter != '\0';
    return read;
}

/* The one format that is not a literal is made here, of parts that take_conversion() has vetted. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#define CONVERT(it, how, length, value)                                                            \
    do {                                                                                           \
        char format[16];                                                                           \
                                                                                                   \
        snprintf(format, sizeof format, "%%%s*.*%s%c", (how).flags, length, (how).letter);         \
        buffer_format((it)->text, format, (how).width, (how).precision, value);                    \
    } while (0)

static void convert_integer(formatter *it, conversion how)
{
    const unsigned rest = 64 - 8 * how.bytes;
    const uint64_t top = take_argument(it, (unsigned)exec_max(how.bytes, sizeof(int32_t))) << rest;

    if (how.letter == 'd' || how.letter == 'i')
        CONVERT(it, how, "ll", (long long)((int64_t)top >> rest));
    else
        CONVERT(it, how, "ll", (unsigned long long)(top >> rest));
}

static void convert_float(formatter *it, conversion how)
{
    const uint64_t bits = take_argument(it, sizeof bits);
    double value;

    memcpy(&value, &bits, sizeof value);
    CONVERT(it, how, "", value);
}

static void convert_text(formatter *it, conversion how)
{
    const uint64_t value = take_argument(it, how.letter == 'c' ? sizeof(int32_t) : sizeof value);
    const size_t width = (size_t)(how.width < 0 ? -how.width : how.width);
    const bool is_left = how.width < 0 || strchr(how.flags, '-');
    buffer piece = {.memory = it->text->memory};

    if (how.letter == 'c')
        buffer_char(&piece, (char)value);
    else if (!value)
        buffer_string(&piece, how.letter == 's' ? "(null)" : "(nil)");
    else if (how.letter == 'p')
        buffer_format(&piece, "0x%llx", (unsigned long long)value);
    else
        exec_read_string(it->warp, it->lane, value, (uint64_t)(int64_t)how.precision, &piece);

    const size_t padding = width - exec_min(width, piece.length);

    buffer_repeat(it->text, ' ', is_left ? 0 : padding);
    buffer_append(it->text, piece.bytes, piece.length);
    buffer_repeat(it->text, ' ', is_left ? padding : 0);
}

unsigned exec_format(exec_warp *warp, unsigned lane, const char *format, uint64_t arguments,
                     buffer *text)
{
    formatter it = {warp, lane, format, arguments, 0, text};

    while (*it.format) {
        const char *start = it.format;

        if (!skip(&it, '%') || *it.format == '%') {
            buffer_char(text, *it.format++);
            continue;
        }

        const conversion how = take_conversion(&it);

        if (!how.letter || !strchr("diouxXeEfFgGaAcsp", how.letter))
            buffer_append(text, start, (size_t)(it.format - start));
        else if (strchr("diouxX", how.letter))
            convert_integer(&it, how);
        else if (strchr("csp", how.letter))
            convert_text(&it, how);
        else
            convert_float(&it, how);
    }
    return it.count;
}
