#include "support/atoms.h"

#include <string.h>

#include "support/map.h"

enum {
    FIRST_SLOT_COUNT = 256,
    WORD_SIZE = 8
};

/* Most names fit in a word, which is then their key: finding one touches nothing but its slot. The
 * key of a longer text is its hash. */
struct atom_slot {
    uint64_t key;
    uint32_t length;
    atom name; /* 0 in a free slot */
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

/* A whole word under a mask costs no branch on the length, which would be mispredicted. */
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

static inline size_t home_of(const atom_table *table, uint64_t key)
{
    return hash_mix(0, key) & (table->slot_count - 1);
}

static inline struct atom_slot *find_slot(const atom_table *table, const char *text, size_t length,
                                          uint64_t key)
{
    for (size_t index = home_of(table, key);; index = (index + 1) & (table->slot_count - 1)) {
        struct atom_slot *slot = &table->slots[index];
        if (slot->key == key && slot->length == length &&
            (length <= WORD_SIZE || memcmp(atom_text(table, slot->name), text, length) == 0))
            return slot;
        if (slot->name == 0)
            return slot;
    }
}

static void rehash(atom_table *table, size_t slot_count)
{
    const atom_table old = *table;

    table->slots = arena_resize(table->memory, NULL, slot_count, sizeof *table->slots);
    table->slot_count = slot_count;
    memset(table->slots, 0, slot_count * sizeof *table->slots);
    for (size_t from = 0; from < old.slot_count; from++) {
        if (old.slots[from].name == 0)
            continue;
        size_t index = home_of(table, old.slots[from].key);
        while (table->slots[index].name != 0)
            index = (index + 1) & (slot_count - 1);
        table->slots[index] = old.slots[from];
    }
    arena_release(old.slots);
}

void atoms_init(atom_table *table, arena *memory)
{
    *table = (atom_table){.memory = memory};
    VECTOR_PUSH(memory, &table->entries, (atom_entry){"", 0});
    rehash(table, FIRST_SLOT_COUNT);
}

static atom add(atom_table *table, const char *text, size_t length, uint64_t key)
{
    if (length > UINT32_MAX || table->entries.count == UINT32_MAX)
        arena_fail(table->memory, PTX_ERROR_LIMIT);
    if (table->entries.count * 4 > table->slot_count * 3)
        rehash(table, table->slot_count * 2);
    const atom name = (atom)table->entries.count;
    const atom_entry entry = {arena_string(table->memory, text, length), (uint32_t)length};

    VECTOR_PUSH(table->memory, &table->entries, entry);
    *find_slot(table, text, length, key) = (struct atom_slot){key, (uint32_t)length, name};
    return name;
}

atom atom_intern_within(atom_table *table, const char *text, size_t length, size_t readable)
{
    if (length == 0)
        return 0;
    const uint64_t key = key_of(text, length, readable);
    const atom found = find_slot(table, text, length, key)->name;

    return found ? found : add(table, text, length, key);
}

atom atom_find(const atom_table *table, const char *text, size_t length)
{
    return length ? find_slot(table, text, length, key_of(text, length, length))->name : 0;
}
