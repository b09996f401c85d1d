/* Text that is made from patterns by the throws of dice. The throws are bytes, so that a fuzzer can
 * load them as well as a seed can. */
#ifndef TESTS_RUN_DICE_H
#define TESTS_RUN_DICE_H

#include <stdint.h>
#include <stdio.h>

typedef struct dice {
    const uint8_t *throws;
    size_t count; /* after the last, all are 0 */
} dice;

/* Fills `throws`, and returns dice with them. */
dice dice_of_seed(uint64_t seed, uint8_t *throws, size_t count);

/* A number below `limit`, which is at most 256. */
uint32_t dice_roll(dice *it, size_t limit);

#define DICE_PICK(it, table) (table)[dice_roll(it, sizeof(table) / sizeof((table)[0]))]

/* Writes a line in which `$` and a character stand for one of the words that `choices` has for it.
 */
void dice_write(dice *it, FILE *out, const char *pattern, const char *const choices[128]);

#endif
