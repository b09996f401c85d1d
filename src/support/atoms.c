#include "support/atoms.h"

#include <string.h>

#include "support/map.h"

enum {
    FIRST_SLOT_COUNT = 512
};

/* Up to eight bytes as one word, by overlapping loads: most names are that short. */
static inline uint64_t load_short(const char *text, size_t length)
{
    if (length >= 4) {
        uint32_t head, tail;
        memcpy(&head, text, 4);
        memcpy(&tail, text + length - 4, 4);
        return (uint64_t)head << 32 | tail;
    }
    const unsigned char *bytes = (const unsigned char *)text;
    return (uint64_t)bytes[0] << 16 | (uint64_t)bytes[length / 2] << 8 | bytes[length - 1];
}

static inline uint32_t hash_text(const char *text, size_t length)
{
    uint64_t hash = (uint64_t)length << 56;

    for (; length > 8; text += 8, length -= 8)
        hash = hash_mix(hash, load_short(text, 8));
    return (uint32_t)hash_mix(hash, load_short(text, length));
}

static inline bool same_text(const char *a, const char *b, size_t length)
{
    return length <= 8 ? load_short(a, length) == load_short(b, length) : memcmp(a, b, length) == 0;
}

static inline atom *find_slot(const atom_table *table, const char *text, size_t length,
                              uint32_t hash)
{
    const size_t mask = table->slot_count - 1;

    for (size_t index = hash & mask;; index = (index + 1) & mask) {
        atom *slot = &table->slots[index];
        const atom_entry *entry = &table->entries.items[*slot];
        if (*slot == 0 || (entry->hash == hash && entry->length == length &&
                           same_text(entry->text, text, length)))
            return slot;
    }
}

static void rehash(atom_table *table, size_t slot_count)
{
    atom *slots = arena_resize(table->memory, NULL, slot_count, sizeof *slots);

    memset(slots, 0, slot_count * sizeof *slots);
    for (atom name = 1; name < table->entries.count; name++) {
        size_t index = table->entries.items[name].hash & (slot_count - 1);
        while (slots[index] != 0)
            index = (index + 1) & (slot_count - 1);
        slots[index] = name;
    }
    arena_release(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
}

void atoms_init(atom_table *table, arena *memory)
{
    *table = (atom_table){.memory = memory};
    VECTOR_PUSH(memory, &table->entries, (atom_entry){"", 0, 0});
    rehash(table, FIRST_SLOT_COUNT);
}

static atom add(atom_table *table, const char *text, size_t length, uint32_t hash)
{
    if (length > UINT32_MAX || table->entries.count == UINT32_MAX)
        arena_fail(table->memory, PTX_ERROR_LIMIT);
    if (table->entries.count * 2 > table->slot_count)
        rehash(table, table->slot_count * 4);
    const atom name = (atom)table->entries.count;
    const atom_entry entry = {arena_string(table->memory, text, length), (uint32_t)length, hash};
    VECTOR_PUSH(table->memory, &table->entries, entry);
    *find_slot(table, text, length, hash) = name;
    return name;
}

atom atom_intern(atom_table *table, const char *text, size_t length)
{
    if (length == 0)
        return 0;
    const uint32_t hash = hash_text(text, length);
    const atom found = *find_slot(table, text, length, hash);
    return found ? found : add(table, text, length, hash);
}

atom atom_find(const atom_table *table, const char *text, size_t length)
{
    return length ? *find_slot(table, text, length, hash_text(text, length)) : 0;
}
