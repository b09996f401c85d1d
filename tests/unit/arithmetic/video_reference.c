#include <string.h>

#include "reference.h"

static unsigned selected_width(const char *selector)
{
    return selector[0] == 'b' ? 8 : selector[0] == 'h' ? 16 : 32;
}

static unsigned selected_start(const char *selector)
{
    return selector[0] ? (unsigned)(selector[1] - '0') * selected_width(selector) : 0;
}

static wide selected(const trial *it, const question *given, size_t input)
{
    return extended(given->in[input] >> selected_start(it->selectors[input]),
                    selected_width(it->selectors[input]), is_signed_type(it->input_types[input]));
}

static bool is(const trial *it, const char *stem)
{
    return strncmp(it->spelling->text, stem, strlen(stem)) == 0;
}

static wide primary(const trial *it, wide a, wide b)
{
    int shift = (int)(HAS(clamp) ? smaller(b, 32) : b & 31);

    if (is(it, "vadd") || is(it, "vsub"))
        return is(it, "vadd") ? a + b : a - b;
    if (is(it, "vmin") || is(it, "vmax"))
        return is(it, "vmin") ? smaller(a, b) : larger(a, b);
    if (is(it, "vshl") || is(it, "vshr"))
        return is(it, "vshl") ? a * ((wide)1 << shift) : a >> shift;
    if (is(it, "vavrg"))
        return (a + b + (a + b >= 0)) >> 1;
    if (is(it, "vset"))
        return order_holds(it, (a > b) - (a < b));
    return larger(a - b, b - a);
}

static uint64_t merged(uint64_t into, wide value, unsigned start, unsigned width)
{
    return into ^ (field(into, start, width) ^ field(value, 0, width)) << start;
}

static wide multiply_add(const trial *it, const question *given)
{
    bool negates_product = it->is_negated[0] != it->is_negated[1];
    bool is_signed = is_signed_type(it->input_types[0]) || is_signed_type(it->input_types[1]) ||
                     negates_product || it->is_negated[2];
    wide product = selected(it, given, 0) * selected(it, given, 1);
    wide c = extended(given->in[2], 32, is_signed);
    wide total = (negates_product ? -product : product) + (it->is_negated[2] ? -c : c) + HAS(po);

    total >>= HAS(shr7) ? 7 : HAS(shr15) ? 15 : 0;
    return HAS(sat) ? clamped(total, 32, is_signed) : total;
}

static wide scalar(const trial *it, const question *given, bool is_signed)
{
    const char *place = it->result_selector;
    wide value = primary(it, selected(it, given, 0), selected(it, given, 1));
    wide c = extended(given->in[2], 32, is_signed);

    if (HAS(sat))
        value = clamped(value, selected_width(place), is_signed);
    if (HAS(add) || HAS(min) || HAS(max))
        return HAS(add) ? value + c : HAS(min) ? smaller(value, c) : larger(value, c);
    return merged(given->in[2], value, selected_start(place), selected_width(place));
}

static wide simd(const trial *it, const question *given, bool is_signed, unsigned count)
{
    unsigned width = 32 / count;
    uint64_t both = given->in[1] << 32 | given->in[0], result = given->in[2];

    for (unsigned i = 0; i < count; i++) {
        wide parts[2];

        if (it->result_selector[0] && !strchr(it->result_selector, (int)('0' + i)))
            continue;
        for (unsigned k = 0; k < 2; k++) {
            unsigned index =
                it->selectors[k][0] ? (unsigned)it->selectors[k][count - i] - '0' : k * count + i;

            parts[k] = extended(both >> index * width, width, is_signed_type(it->input_types[k]));
        }

        wide value = primary(it, parts[0], parts[1]);

        if (HAS(sat))
            value = clamped(value, width, is_signed);
        result = HAS(add) ? result + value : merged(result, value, i * width, width);
    }
    return result;
}

answer video_reference(const trial *it, const question *given)
{
    const char *text = it->spelling->text;
    char last = text[strcspn(text, ".") - 1];
    bool is_signed = is_signed_type(it->signature->operands[0].types[0]);

    if (last == '2' || last == '4')
        return (answer){.d = simd(it, given, is_signed, last - '0')};
    return (answer){.d = is(it, "vmad") ? multiply_add(it, given) : scalar(it, given, is_signed)};
}
