#include "dice.h"

#include <string.h>

#include "support/map.h"

dice dice_of_seed(uint64_t seed, uint8_t *throws, size_t count)
{
    for (size_t i = 0; i < count; i++)
        throws[i] = (uint8_t)(hash_mix(hash_mix(seed, 1), i) >> 24);
    return (dice){throws, count};
}

uint32_t dice_roll(dice *it, size_t limit)
{
    if (it->count == 0)
        return 0;
    it->count--;
    return (uint32_t)(*it->throws++ % limit);
}

static void write_choice(dice *it, FILE *out, const char *words)
{
    size_t count = 1;

    for (const char *at = words; *at; at++)
        count += *at == ' ';
    for (uint32_t skipped = dice_roll(it, count); skipped > 0; skipped--)
        words += strcspn(words, " ") + 1;
    fwrite(words, 1, strcspn(words, " "), out);
}

void dice_write(dice *it, FILE *out, const char *pattern, const char *const choices[128])
{
    for (const char *at = pattern; *at; at++) {
        if (*at == '$')
            write_choice(it, out, choices[(unsigned char)*++at]);
        else
            fputc(*at, out);
    }
    fputc('\n', out);
}
