/* Interned strings. An atom is a small dense number, so tables can be indexed by it. */
#ifndef PTX_SUPPORT_ATOMS_H
#define PTX_SUPPORT_ATOMS_H

#include <string.h>

#include "support/vector.h"

/* Atom 0 is the empty string. */
typedef uint32_t atom;

enum {
    /* A shorter text is stored with zeroes up to this size, so it can be read in one piece. */
    SHORT_ATOM = 16
};

static inline uint64_t load_text_word(const char *text)
{
    uint64_t word;

    memcpy(&word, text, sizeof(uint64_t));
    return word;
}

typedef struct short_text {
    uint64_t head, tail;
} short_text;

/* Reads SHORT_ATOM bytes. Masking them costs no branch on the length, which would be mispredicted.
 */
static inline short_text load_short(const char *text, size_t length)
{
    static const uint64_t masks[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    const char *const mask = (const char *)masks + SHORT_ATOM - length;

    return (short_text){load_text_word(text) & load_text_word(mask),
                        load_text_word(text + sizeof(uint64_t)) &
                            load_text_word(mask + sizeof(uint64_t))};
}

typedef struct atom_entry {
    const char *text; /* NUL-terminated, and never moved */
    uint32_t length;
    uint32_t hash;
} atom_entry;

typedef struct atom_table {
    arena *memory;
    VECTOR(atom_entry) entries;
    uint32_t *slots;
    uint32_t mask; /* one less than their number */
} atom_table;

void atoms_init(atom_table *table, arena *memory);

atom atom_intern(atom_table *table, const char *text, size_t length);

/* The same, but faster as it may read past the text: `readable` bytes from its start, in all. */
atom atom_intern_within(atom_table *table, const char *text, size_t length, size_t readable);

/* 0 if the text was never interned. */
atom atom_find(const atom_table *table, const char *text, size_t length);

static inline const char *atom_text(const atom_table *table, atom name)
{
    return table->entries.items[name].text;
}

static inline size_t atom_length(const atom_table *table, atom name)
{
    return table->entries.items[name].length;
}

/* One more than the greatest atom. */
static inline size_t atom_limit(const atom_table *table)
{
    return table->entries.count;
}

#endif
