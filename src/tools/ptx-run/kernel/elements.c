#include "tools/ptx-run/kernel/elements.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const element_type types[] = {
    {"u8", 'u', 1},  {"u16", 'u', 2}, {"u32", 'u', 4}, {"u64", 'u', 8}, {"s8", 'i', 1},
    {"s16", 'i', 2}, {"s32", 'i', 4}, {"s64", 'i', 8}, {"f16", 'f', 2}, {"f32", 'f', 4},
    {"f64", 'f', 8}, {"b8", 'b', 1},  {"b16", 'b', 2}, {"b32", 'b', 4}, {"b64", 'b', 8},
};

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_FRACTION_BITS = 10,
    HALF_LEAST_EXPONENT = -14
};

const element_type *element_type_named(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strlen(types[i].name) == length && memcmp(types[i].name, name, length) == 0)
            return &types[i];
    }
    return NULL;
}

static uint16_t half_from(double value)
{
    const double size = fmin(fabs(value), 0x1p16);
    const int exponent = size < 0x1p-14 ? HALF_LEAST_EXPONENT : ilogb(size);
    const long bits = lrint(ldexp(size, HALF_FRACTION_BITS - exponent)) +
                      ((long)(exponent - HALF_LEAST_EXPONENT) << HALF_FRACTION_BITS);

    return (uint16_t)((isnan(value) ? HALF_SIGN - 1 : bits) | (signbit(value) ? HALF_SIGN : 0));
}

static double half_value(uint64_t bits)
{
    const int size = (int)(bits % HALF_SIGN), steps = size >> HALF_FRACTION_BITS;
    const int scale = steps > 0 ? steps - 1 : 0;
    const double value = size > HALF_INFINITY ? NAN
                         : size == HALF_INFINITY
                             ? INFINITY
                             : ldexp(size - (scale << HALF_FRACTION_BITS),
                                     scale + HALF_LEAST_EXPONENT - HALF_FRACTION_BITS);

    return bits & HALF_SIGN ? -value : value;
}

static void store_float(size_t size, double value, void *out)
{
    if (size == sizeof(double))
        memcpy(out, &value, size);
    else if (size == sizeof(float))
        memcpy(out, &(float){(float)value}, size);
    else
        memcpy(out, &(uint16_t){half_from(value)}, size);
}

static bool parse_float(size_t size, const char *text, void *out)
{
    char *end;
    const double value = size == sizeof(float) ? strtof(text, &end) : strtod(text, &end);

    if (size == 1 || end == text || *end)
        return false;
    store_float(size, value, out);
    return true;
}

/* Compilers declare signed parameters as unsigned too, so any integer type takes both ranges. */
bool element_parse(const element_type *type, const char *text, void *out)
{
    const bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size);
    char *end;

    if (type->kind == 'f')
        return parse_float(type->size, text, out);
    errno = 0;

    const uint64_t size = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);

    if (*end || *digits < '0' || *digits > '9')
        return type->kind == 'b' && parse_float(type->size, text, out);
    if (errno == ERANGE || size > (is_negative ? most / 2 + 1 : most))
        return false;
    memcpy(out, &(uint64_t){is_negative ? -size : size}, type->size);
    return true;
}

void element_from_index(const element_type *type, size_t index, void *out)
{
    if (type->kind == 'f')
        store_float(type->size, (double)index, out);
    else
        memcpy(out, &index, type->size);
}

static void print_float(size_t size, uint64_t bits, FILE *out)
{
    const union {
        uint64_t bits;
        float single;
        double whole;
    } as = {bits};
    const double value = size == sizeof(double)  ? as.whole
                         : size == sizeof(float) ? as.single
                                                 : half_value(bits);
    char text[32];
    uint64_t again = 0;

    for (int digits = size > 2 ? 6 : 4; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (parse_float(size, text, &again) && again == bits)
            break;
    }
    fputs(text, out);
}

void element_print(const element_type *type, const void *element, FILE *out)
{
    const uint64_t sign = (uint64_t)1 << (8 * type->size - 1);
    uint64_t bits = 0;

    memcpy(&bits, element, type->size);
    if (type->kind == 'f')
        print_float(type->size, bits, out);
    else if (type->kind == 'i')
        fprintf(out, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        fprintf(out, type->kind == 'b' ? "0x%" PRIx64 : "%" PRIu64, bits);
}
