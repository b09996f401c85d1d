#include "support/atoms.h"

#include <string.h>

#include "support/map.h"

enum {
    FIRST_SLOT_COUNT = 512,
    WORD_SIZE = 8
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

/* Most names fit in a word, which is then their key; that of a longer text is its hash. A whole
 * word under a mask costs no branch on the length, which would be mispredicted. */
static inline uint64_t key_of(const char *text, size_t length, size_t readable)
{
    static const char masks[2 * WORD_SIZE] = "\xff\xff\xff\xff\xff\xff\xff\xff";
    uint64_t word = 0;

    if (length > WORD_SIZE)
        return hash_long(text, length);
    if (readable >= WORD_SIZE)
        return load_word(text) & load_word(masks + WORD_SIZE - length);
    memcpy(&word, text, length);
    return word;
}

/* A short text is stored with zeroes up to a whole word. */
static inline bool is_same(const atom_entry *entry, const char *text, size_t length, uint64_t key)
{
    return entry->length == length &&
           (length <= WORD_SIZE ? load_word(entry->text) == key
                                : memcmp(entry->text, text, length) == 0);
}

static inline uint32_t hash_of(uint64_t key)
{
    return (uint32_t)hash_mix(0, key);
}

static inline atom *find_slot(const atom_table *table, const char *text, size_t length,
                              uint64_t key)
{
    const size_t mask = table->slot_count - 1;
    const uint32_t hash = hash_of(key);

    for (size_t index = hash & mask;; index = (index + 1) & mask) {
        atom *slot = &table->slots[index];
        const atom_entry *entry = &table->entries.items[*slot];
        if (*slot == 0 || (entry->hash == hash && is_same(entry, text, length, key)))
            return slot;
    }
}

static void rehash(atom_table *table, size_t slot_count)
{
    atom *slots = arena_resize(table->memory, table->slots, slot_count, sizeof *slots);

    memset(slots, 0, slot_count * sizeof *slots);
    for (atom name = 1; name < table->entries.count; name++) {
        size_t index = table->entries.items[name].hash & (slot_count - 1);
        while (slots[index] != 0)
            index = (index + 1) & (slot_count - 1);
        slots[index] = name;
    }
    table->slots = slots;
    table->slot_count = slot_count;
}

void atoms_init(atom_table *table, arena *memory)
{
    *table = (atom_table){.memory = memory};
    VECTOR_PUSH(memory, &table->entries, (atom_entry){"", 0, 0});
    rehash(table, FIRST_SLOT_COUNT);
}

static atom add(atom_table *table, const char *text, size_t length, uint64_t key)
{
    if (length > UINT32_MAX || table->entries.count == UINT32_MAX)
        arena_fail(table->memory, PTX_ERROR_LIMIT);
    if (table->entries.count * 2 > table->slot_count)
        rehash(table, table->slot_count * 4);
    const atom name = (atom)table->entries.count;
    const char *copy = length <= WORD_SIZE
                           ? arena_string(table->memory, (const char *)&key, WORD_SIZE)
                           : arena_string(table->memory, text, length);

    VECTOR_PUSH(table->memory, &table->entries, (atom_entry){copy, (uint32_t)length, hash_of(key)});
    *find_slot(table, text, length, key) = name;
    return name;
}

atom atom_intern_within(atom_table *table, const char *text, size_t length, size_t readable)
{
    if (length == 0)
        return 0;
    const uint64_t key = key_of(text, length, readable);
    const atom found = *find_slot(table, text, length, key);

    return found ? found : add(table, text, length, key);
}

atom atom_find(const atom_table *table, const char *text, size_t length)
{
    return length ? *find_slot(table, text, length, key_of(text, length, length)) : 0;
}
