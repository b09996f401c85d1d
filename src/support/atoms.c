#include "support/atoms.h"

#include <string.h>

#include "support/map.h"

enum {
    FIRST_SLOT_COUNT = 512,
    MAX_ATOMS = 1 << 30,
    WORD_SIZE = 8,
    NEIGHBOURS = 16,            /* slots in a cache line */
    PROBE_STEP = NEIGHBOURS + 1 /* past a run of them, and odd, so that it reaches every slot */
};

static inline uint64_t load_word(const char *text)
{
    uint64_t word;

    memcpy(&word, text, WORD_SIZE);
    return word;
}

static uint64_t hash_long(const char *text, size_t length)
{
    uint64_t hash = 0;

    for (size_t at = 0; at + WORD_SIZE < length; at += WORD_SIZE) {
        hash = (hash ^ load_word(text + at)) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return hash_mix(hash, load_word(text + length - WORD_SIZE));
}

/* Up to a word of text. A whole word under a mask costs no branch on the length, which would be
 * mispredicted. */
static inline uint64_t load_short(const char *text, size_t length, size_t readable)
{
    static const char masks[2 * WORD_SIZE] = "\xff\xff\xff\xff\xff\xff\xff\xff";
    uint64_t word = 0;

    if (readable >= WORD_SIZE)
        return load_word(text) & load_word(masks + WORD_SIZE - length);
    memcpy(&word, text, length);
    return word;
}

/* Compilers number their names in order, so those that differ only in the last digit get
 * neighbouring slots. */
static inline uint32_t hash_text(const char *text, size_t length, size_t readable)
{
    const size_t stem = length - 1;
    const unsigned last = (unsigned char)text[stem];
    const uint64_t word =
        stem > WORD_SIZE ? hash_long(text, stem) : load_short(text, stem, readable);

    return (uint32_t)hash_mix((uint64_t)(length * NEIGHBOURS + last / NEIGHBOURS) << 48, word) +
           last % NEIGHBOURS;
}

/* A short text is stored with zeroes up to a whole word. */
static inline bool is_same(const atom_entry *entry, const char *text, size_t length,
                           size_t readable)
{
    if (entry->length != length)
        return false;
    return length <= WORD_SIZE ? load_word(entry->text) == load_short(text, length, readable)
                               : memcmp(entry->text, text, length) == 0;
}

/* There are fewer atoms than slots, so a slot has room for the upper bits of a hash. They spare
 * most looks at an entry. */
static void place(atom_table *table, atom name)
{
    const uint32_t hash = table->entries.items[name].hash;
    uint32_t index = hash & table->mask;

    while (table->slots[index] != 0)
        index = (index + PROBE_STEP) & table->mask;
    table->slots[index] = (hash & ~table->mask) | name;
}

static inline atom find(const atom_table *table, const char *text, size_t length, size_t readable,
                        uint32_t hash)
{
    for (uint32_t index = hash;; index += PROBE_STEP) {
        const uint32_t slot = table->slots[index & table->mask];
        const atom name = slot & table->mask;

        if (slot == 0 || ((slot ^ hash) <= table->mask &&
                          is_same(&table->entries.items[name], text, length, readable)))
            return name;
    }
}

static void rehash(atom_table *table, size_t slot_count)
{
    table->slots = arena_resize(table->memory, table->slots, slot_count, sizeof *table->slots);
    table->mask = (uint32_t)(slot_count - 1);
    memset(table->slots, 0, slot_count * sizeof *table->slots);
    for (atom name = 1; name < table->entries.count; name++)
        place(table, name);
}

void atoms_init(atom_table *table, arena *memory)
{
    *table = (atom_table){.memory = memory};
    VECTOR_PUSH(memory, &table->entries, (atom_entry){"", 0, 0});
    rehash(table, FIRST_SLOT_COUNT);
}

NOT_INLINED static atom add(atom_table *table, const char *text, size_t length, uint32_t hash)
{
    const atom name = (atom)table->entries.count;
    char padded[WORD_SIZE] = {0};

    if (length > UINT32_MAX || name == MAX_ATOMS)
        arena_fail(table->memory, PTX_ERROR_LIMIT);
    if (name > table->mask / 2 + 1)
        rehash(table, ((size_t)table->mask + 1) * 4);
    const char *copy = length < WORD_SIZE
                           ? arena_string(table->memory, memcpy(padded, text, length), WORD_SIZE)
                           : arena_string(table->memory, text, length);

    VECTOR_PUSH(table->memory, &table->entries, (atom_entry){copy, (uint32_t)length, hash});
    place(table, name);
    return name;
}

atom atom_intern_within(atom_table *table, const char *text, size_t length, size_t readable)
{
    if (length == 0)
        return 0;
    const uint32_t hash = hash_text(text, length, readable);
    const atom found = find(table, text, length, readable, hash);

    return found ? found : add(table, text, length, hash);
}

atom atom_find(const atom_table *table, const char *text, size_t length)
{
    return length ? find(table, text, length, length, hash_text(text, length, length)) : 0;
}
