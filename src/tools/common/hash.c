#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for tdestroy() */
#include "tools/common/hash.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/cli.h"

hash hash_number(hash so_far, uint64_t number)
{
    const hash mixed = (so_far + 1) * UINT64_C(0x9e3779b97f4a7c15) ^ number;

    return (mixed ^ mixed >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
}

hash hash_bytes(hash so_far, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;

        memcpy(&word, bytes + at, length - at < sizeof word ? length - at : sizeof word);
        /* Twice, since one round carries a change in the highest bits to too few others. */
        so_far = hash_number(hash_number(so_far, word), 0);
    }
    return hash_number(so_far, length);
}

hash hash_text(hash so_far, const char *text)
{
    return hash_bytes(so_far, text, text ? strlen(text) : 0);
}

uint32_t hash_line(const char *line, size_t length)
{
    hash so_far = 0;

    for (size_t at = 0; at < length; at++) {
        const unsigned char byte = (unsigned char)line[at];

        if (byte > ' ' && !isdigit(byte))
            so_far = hash_number(so_far, byte);
    }
    return (uint32_t)(so_far >> 32);
}

typedef struct hash_entry {
    hash key;
    size_t number;
} hash_entry;

static int compare_entries(const void *left, const void *right)
{
    const hash_entry *a = left, *b = right;

    return (a->key > b->key) - (a->key < b->key);
}

size_t *hash_table_slot(hash_table *table, hash key)
{
    hash_entry wanted = {key, 0};
    hash_entry **found = cli_allocated(tsearch(&wanted, &table->root, compare_entries));

    if (*found == &wanted) {
        hash_entry *kept = cli_allocated(malloc(sizeof *kept));

        *kept = wanted;
        *found = kept;
    }
    return &(*found)->number;
}

void hash_table_free(hash_table *table)
{
    tdestroy(table->root, free);
    table->root = NULL;
}
