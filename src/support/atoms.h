/* Interned strings. An atom is a small dense number, so tables can be indexed by it. */
#ifndef PTX_SUPPORT_ATOMS_H
#define PTX_SUPPORT_ATOMS_H

#include <endian.h>
#include <string.h>

#include "support/map.h"
#include "support/vector.h"

/* Atom 0 is the empty string. */
typedef uint32_t atom;

enum {
    SHORT_ATOM = 16, /* a shorter text lies in its entry, so this many bytes of any may be read */
    LONG_ATOM = UINT8_MAX,
    ATOMS_IN_PAGE = 256,
    ATOM_NEIGHBOURS = 16, /* slots in a cache line */
    /* Past a run of neighbours, and odd, so that it reaches every slot. */
    ATOM_PROBE_STEP = ATOM_NEIGHBOURS + 1
};

/* A short text is followed by zeroes, and the last byte counts the room that it leaves: when there
 * is none, that is the NUL. For a long text the last byte is LONG_ATOM. */
typedef union atom_entry {
    char bytes[SHORT_ATOM];
    uint64_t words[2];
    struct {
        const char *text;
        uint32_t length;
        uint8_t unused[SHORT_ATOM - sizeof(const char *) - sizeof(uint32_t)];
    } far;
} atom_entry;

typedef struct atom_table {
    arena *memory;
    VECTOR(atom_entry *) pages; /* so that a text never moves */
    size_t count;
    /* There are fewer atoms than slots, so a slot has room for the upper bits of a hash above its
     * atom. They spare most looks at an entry. */
    uint32_t *slots;
    uint32_t mask; /* one less than their number */
} atom_table;

void atoms_init(atom_table *table, arena *memory);

atom atom_intern(atom_table *table, const char *text, size_t length);

/* 0 if the text was never interned. */
atom atom_find(const atom_table *table, const char *text, size_t length);

static inline const atom_entry *atom_entry_of(const atom_table *table, atom name)
{
    return &table->pages.items[name / ATOMS_IN_PAGE][name % ATOMS_IN_PAGE];
}

static inline bool atom_entry_is_long(const atom_entry *entry)
{
    return (uint8_t)entry->bytes[SHORT_ATOM - 1] == LONG_ATOM;
}

/* NUL-terminated. */
static inline const char *atom_text(const atom_table *table, atom name)
{
    const atom_entry *entry = atom_entry_of(table, name);

    return RARELY(atom_entry_is_long(entry)) ? entry->far.text : entry->bytes;
}

static inline size_t atom_length(const atom_table *table, atom name)
{
    const atom_entry *entry = atom_entry_of(table, name);

    return RARELY(atom_entry_is_long(entry))
               ? entry->far.length
               : SHORT_ATOM - 1U - (uint8_t)entry->bytes[SHORT_ATOM - 1];
}

/* One more than the greatest atom. */
static inline size_t atom_limit(const atom_table *table)
{
    return table->count;
}

/* The parser interns every word, so the way for short texts is inline. Each of these takes a text
 * of 1 to SHORT_ATOM - 1 bytes, of which SHORT_ATOM may be read. */

static inline uint64_t load_word(const void *bytes)
{
    uint64_t word;

    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The first `length` bytes of `text`, and zeroes. `mask` ends with the one for the last of them. */
static inline atom_entry atom_masked(const char *text, size_t length, const uint8_t *mask)
{
    const uint8_t *const bits = mask + SHORT_ATOM - length;

    return (atom_entry){
        .words = {load_word(text) & load_word(bits), load_word(text + 8) & load_word(bits + 8)}};
}

#define ATOM_MASK(last)                                                                            \
    {                                                                                              \
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, last            \
    }

typedef struct atom_key {
    atom_entry entry;
    uint32_t hash;
} atom_key;

/* Compilers number their names in order, so those that differ only in the last digit get
 * neighbouring slots. The best bits of a product are its highest, so those are turned lowest. */
static inline atom_key atom_short_key(const char *text, size_t length)
{
    static const uint8_t masks[][2 * SHORT_ATOM] = {ATOM_MASK(255),
                                                    ATOM_MASK(256 - ATOM_NEIGHBOURS)};
    const atom_entry stem = atom_masked(text, length, masks[1]);
    const uint64_t sum =
        stem.words[0] * UINT64_C(0x9e3779b97f4a7c15) + stem.words[1] * UINT64_C(0xd6e8feb86659fd93);
    atom_key key = {atom_masked(text, length, masks[0]),
                    (uint32_t)__builtin_bswap64(sum) + (uint8_t)text[length - 1] % ATOM_NEIGHBOURS};

    key.entry.words[1] |= htole64((uint64_t)(SHORT_ATOM - 1 - length) << 56);
    return key;
}

static inline bool atom_entries_equal(const atom_entry *a, atom_entry b)
{
    return ((a->words[0] ^ b.words[0]) | (a->words[1] ^ b.words[1])) == 0;
}

/* For a text that is not in the first slot tried. */
atom atom_intern_further(atom_table *table, atom_entry entry, uint32_t hash);

static inline atom atom_intern_short(atom_table *table, const char *text, size_t length)
{
    const atom_key key = atom_short_key(text, length);
    const atom first = table->slots[key.hash & table->mask] & table->mask;

    return RARELY(!atom_entries_equal(atom_entry_of(table, first), key.entry))
               ? atom_intern_further(table, key.entry, key.hash)
               : first;
}

#endif
