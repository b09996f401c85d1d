/* After "NPY format", in NumPy's manual under numpy.lib.format. */
#include "tools/ptx-run/kernel/npy.h"

#include <stdint.h>
#include <string.h>

#define MAGIC "\x93NUMPY"

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    LENGTH_OFFSET = MAGIC_SIZE + 2,
    ALIGNMENT = 64
};

/* In the header, which is a Python dictionary. */
typedef struct cursor {
    const char *at, *end;
} cursor;

bool npy_data_size(const npy_shape *shape, size_t element_size, size_t *size)
{
    *size = element_size;
    for (size_t i = 0; i < shape->rank; i++) {
        if (__builtin_mul_overflow(*size, shape->sides[i], size))
            return false;
    }
    return true;
}

/* Takes the next character, after spaces, if it is among these. Gives it, or else 0. */
static char take(cursor *text, const char *choices)
{
    while (text->at < text->end && *text->at == ' ')
        text->at++;
    return text->at < text->end && *text->at && strchr(choices, *text->at) ? *text->at++ : '\0';
}

static bool take_number(cursor *text, size_t *number)
{
    bool has_digit = false;

    *number = 0;
    for (char digit; (digit = take(text, "0123456789")); has_digit = true) {
        if (*number > (SIZE_MAX - 9) / 10)
            return false;
        *number = *number * 10 + (size_t)(digit - '0');
    }
    return has_digit;
}

/* A cursor at the value of that key; or at the end. */
static cursor value_of(cursor header, const char *key)
{
    const char *found = memmem(header.at, (size_t)(header.end - header.at), key, strlen(key));

    header.at = found ? found + strlen(key) : header.end;
    return take(&header, "'\"") && take(&header, ":") ? header : (cursor){header.end, header.end};
}

static const char *read_element_size(cursor text, size_t *size)
{
    if (take(&text, "["))
        return "it holds records; save a view of their bytes";
    if (!take(&text, "'\""))
        return "its header names no type";

    const char order = take(&text, "<>|=");

    if (!take(&text, "biufcV") || !take_number(&text, size) || !take(&text, "'\""))
        return "its elements are not numbers";
    return order == '>' && *size > 1 ? "it is big-endian, which a GPU is not" : NULL;
}

static bool read_shape(cursor text, npy_shape *shape)
{
    if (!take(&text, "("))
        return false;
    for (shape->rank = 0; !take(&text, ")"); take(&text, ",")) {
        if (shape->rank == NPY_MAX_RANK || !take_number(&text, &shape->sides[shape->rank++]))
            return false;
        take(&text, "L"); /* from Python 2 */
    }
    return true;
}

const char *npy_find_data(const char *bytes, size_t length, size_t *data_offset)
{
    if (length < LENGTH_OFFSET || memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
        return length >= 2 && memcmp(bytes, "PK", 2) == 0
                   ? "it is an archive, as numpy.savez() writes; use numpy.save()"
                   : "it is not a .npy file";
    if (bytes[MAGIC_SIZE] < 1 || bytes[MAGIC_SIZE] > 3)
        return "its version of the .npy format is unknown";

    const size_t start = LENGTH_OFFSET + (bytes[MAGIC_SIZE] == 1 ? 2 : 4);
    size_t header_size = 0, element_size, data_size;
    npy_shape shape;

    if (length >= start)
        memcpy(&header_size, bytes + LENGTH_OFFSET, start - LENGTH_OFFSET);
    if (length < start || header_size > length - start)
        return "it ends within its header";

    const cursor header = {bytes + start, bytes + start + header_size};
    const char *problem = read_element_size(value_of(header, "descr"), &element_size);
    cursor order = value_of(header, "fortran_order");

    if (problem)
        return problem;
    if (!read_shape(value_of(header, "shape"), &shape) ||
        !npy_data_size(&shape, element_size, &data_size))
        return "its header has no valid shape of up to 64 dimensions";
    /* NumPy saves a transposed array so, and the kernel would silently see the original. */
    if (!take(&order, "F"))
        return "it is not in C order; save numpy.ascontiguousarray() of it";
    *data_offset = start + header_size;
    if (data_size != length - *data_offset)
        return data_size > length - *data_offset ? "it has less data than its shape needs"
                                                 : "it has more data than its shape needs";
    return NULL;
}

void npy_write_header(const element_type *type, const npy_shape *shape, FILE *out)
{
    char text[ALIGNMENT + NPY_MAX_RANK * sizeof "18446744073709551615, "];
    int length =
        sprintf(text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                type->size == 1 ? '|' : '<', type->kind == 'b' ? 'u' : type->kind, type->size);

    for (size_t i = 0; i < shape->rank; i++)
        length += sprintf(text + length, i > 0 ? ", %zu" : "%zu", shape->sides[i]);
    length += sprintf(text + length, "%s), }", shape->rank == 1 ? "," : "");

    const int start = LENGTH_OFFSET + 2;
    const int padded = (start + length + ALIGNMENT) / ALIGNMENT * ALIGNMENT - start;

    fprintf(out, MAGIC "%c%c%c%c%-*s\n", 1, 0, padded & 0xff, padded >> 8, padded - 1, text);
}
