/* Most changes of bytes give a syntax error, after which nothing is checked or formatted. So most
 * of the time these move whole words and lines instead. libFuzzer finds them by name. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed);

/* What ends a line, an opcode or operand, and a modifier. */
static const char *const delimiters[] = {"\n", " \t\n,;()[]{}<>+", " \t\n,;()[]{}<>+."};

typedef struct piece {
    size_t start, length;
} piece;

static size_t random_below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

/* A line comes with its line feed. */
static piece random_piece(const uint8_t *text, size_t size, const char *ends, unsigned *seed)
{
    size_t start = random_below(seed, size), end = start;

    while (start > 0 && !strchr(ends, text[start - 1]))
        start--;
    while (end < size && !strchr(ends, text[end]))
        end++;
    return (piece){start, end - start + (ends == delimiters[0] && end < size)};
}

/* Puts a piece of `other` in the place of one of `data`, or a line before a line. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed)
{
    if (size == 0 || other_size == 0)
        return 0;
    const char *const ends = delimiters[random_below(&seed, 3)];
    piece old = random_piece(data, size, ends, &seed);
    piece new = random_piece(other, other_size, ends, &seed);

    /* Words that start alike, as two registers do, are likely to fit the same place. */
    for (int tries = 0; tries < 8 && other[new.start] != data[old.start]; tries++)
        new = random_piece(other, other_size, ends, &seed);
    if (ends == delimiters[0] && random_below(&seed, 4) > 0)
        *(random_below(&seed, 3) > 0 ? &old.length : &new.length) = 0;
    if (size - old.length + new.length > max_size)
        return 0;
    memcpy(out, data, old.start);
    memcpy(out + old.start, other + new.start, new.length);
    memcpy(out + old.start + new.length, data + old.start + old.length,
           size - old.start - old.length);
    return size - old.length + new.length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    uint8_t *const copy = size > 0 && random_below(&seed, 4) > 0 ? malloc(size) : NULL;
    size_t new_size = 0;

    if (copy) {
        memcpy(copy, data, size);
        new_size = LLVMFuzzerCustomCrossOver(copy, size, copy, size, data, max_size, seed);
        free(copy);
    }
    return new_size > 0 ? new_size : LLVMFuzzerMutate(data, size, max_size);
}
