#include "resolve/literal.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ast/literal.h"

enum {
    /* Later digits can only break a tie when a decimal is rounded to a double. */
    SIGNIFICANT_DIGITS = 780,
    EXPONENT_ROOM = 24
};

static unsigned digit_value(char digit)
{
    return (unsigned)(is_digit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10);
}

/* ptxas notices an overflow only when a digit follows a value whose top bit is set. Other long
 * literals wrap around. */
static bool ptxas_sees_overflow(const char *digit)
{
    const int prefix = digit[1] | 0x20;
    const unsigned base = digit[0] != '0' ? 10 : prefix == 'x' ? 16 : prefix == 'b' ? 2 : 8;
    uint64_t value = 0;

    for (digit += base == 16 || base == 2 ? 2 : 0; *digit != '\0' && *digit != 'U'; digit++) {
        if (value > INT64_MAX)
            return true;
        value = value * base + digit_value(*digit);
    }
    return false;
}

static constant_value read_integer(const ptx_module *module, ptx_node node)
{
    const integer_literal literal = node_integer(module, node);
    const bool is_unsigned = literal.has_suffix || literal.value > INT64_MAX;
    const bool overflows = literal.overflows && ptxas_sees_overflow(node_text(module, node));

    return (constant_value){.kind = is_unsigned ? PTX_CONSTANT_U64 : PTX_CONSTANT_S64,
                            .bits = literal.value,
                            .fault = overflows ? CONSTANT_LITERAL_OVERFLOW : CONSTANT_VALID};
}

static constant_value read_exact(ptx_constant_kind kind, const char *digit)
{
    constant_value value = {.kind = kind};

    for (; *digit != '\0'; digit++)
        value.bits = value.bits << 4 | digit_value(*digit);
    return value;
}

/* Saturates far past any exponent that the digits could make up for. */
static long long read_exponent(const char *text)
{
    const bool negative = *text == '-';
    long long exponent = 0;

    for (text += !is_digit(*text); is_digit(*text) && exponent < INT64_MAX / 100; text++)
        exponent = exponent * 10 + (*text - '0');
    return negative ? -exponent : exponent;
}

/* Only the decimal point depends on the locale, so strtod() gets the number without one. */
static constant_value read_decimal(const char *text)
{
    char plain[SIGNIFICANT_DIGITS + EXPONENT_ROOM];
    size_t length = 0;
    long long exponent = 0;
    bool in_fraction = false;
    constant_value value = {.kind = PTX_CONSTANT_F64};

    for (; is_digit(*text) || *text == '.'; text++) {
        if (*text == '.') {
            in_fraction = true;
            continue;
        }
        exponent -= in_fraction;
        if (length == SIGNIFICANT_DIGITS) {
            exponent++;
            if (*text != '0')
                plain[length - 1] = '1';
        } else if (length > 0 || *text != '0') {
            plain[length++] = *text;
        }
    }
    if (length == 0)
        return value;
    if (*text != '\0')
        exponent += read_exponent(text + 1);
    (void)snprintf(plain + length, EXPONENT_ROOM, "e%lld", exponent);

    const double number = strtod(plain, NULL);

    memcpy(&value.bits, &number, sizeof number);
    if (number > DBL_MAX || number < DBL_MIN)
        value.fault = CONSTANT_LITERAL_OVERFLOW;
    return value;
}

constant_value literal_value(const ptx_module *module, ptx_node node)
{
    const char *text = node_text(module, node);
    const int prefix = text[0] == '0' ? text[1] | 0x20 : 0;
    constant_value value = node_kind(module, node) == PTX_NODE_INTEGER ? read_integer(module, node)
                           : prefix == 'f' ? read_exact(PTX_CONSTANT_F32, text + 2)
                           : prefix == 'd' ? read_exact(PTX_CONSTANT_F64, text + 2)
                                           : read_decimal(text);

    value.culprit = node;
    return value;
}

uint64_t literal_integer(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_INTEGER ? node_integer(module, node).value : 0;
}
