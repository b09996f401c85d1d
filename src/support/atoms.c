#include "support/atoms.h"

enum {
    FIRST_SLOT_COUNT = 512,
    LARGE_SLOT_COUNT = 1 << 16, /* past this, memory counts for more than the time of growing */
    MAX_ATOMS = 1 << 30
};

/* Like atom_short_key(), it leaves the last digit for the end. */
static uint32_t long_hash(const char *text, size_t length)
{
    const size_t stem = length - 1;
    const uint8_t last = (uint8_t)text[stem];
    uint64_t hash = length * ATOM_NEIGHBOURS + last / ATOM_NEIGHBOURS;

    for (size_t at = 0; at + sizeof hash < stem; at += sizeof hash) {
        hash = (hash ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15);
        hash += load_word(text + at);
    }
    return (uint32_t)hash_mix(hash_mix(0, hash), load_word(text + stem - sizeof hash)) +
           last % ATOM_NEIGHBOURS;
}

static inline atom find_short(const atom_table *table, atom_entry wanted, uint32_t hash)
{
    for (uint32_t index = hash;; index += ATOM_PROBE_STEP) {
        const uint32_t slot = table->slots[index & table->mask];
        const atom name = slot & table->mask;

        if (slot == 0 || ((slot ^ hash) <= table->mask &&
                          atom_entries_equal(atom_entry_of(table, name), wanted)))
            return name;
    }
}

static atom find_long(const atom_table *table, const char *text, size_t length, uint32_t hash)
{
    for (uint32_t index = hash;; index += ATOM_PROBE_STEP) {
        const uint32_t slot = table->slots[index & table->mask];
        const atom name = slot & table->mask;

        if (slot == 0 || ((slot ^ hash) <= table->mask && atom_length(table, name) == length &&
                          memcmp(atom_text(table, name), text, length) == 0))
            return name;
    }
}

static void place(atom_table *table, atom name, uint32_t hash)
{
    uint32_t index = hash & table->mask;

    while (table->slots[index] != 0)
        index = (index + ATOM_PROBE_STEP) & table->mask;
    table->slots[index] = (hash & ~table->mask) | name;
}

static void rehash(atom_table *table, size_t slot_count)
{
    table->slots = arena_resize(table->memory, table->slots, slot_count, sizeof *table->slots);
    table->mask = (uint32_t)(slot_count - 1);
    memset(table->slots, 0, slot_count * sizeof *table->slots);
    for (atom name = 1; name < table->count; name++) {
        const char *const text = atom_text(table, name);
        const size_t length = atom_length(table, name);

        place(table, name,
              length < SHORT_ATOM ? atom_short_key(text, length).hash : long_hash(text, length));
    }
}

static atom add_entry(atom_table *table, atom_entry entry)
{
    if (table->count == MAX_ATOMS)
        arena_fail(table->memory, PTX_ERROR_LIMIT);
    if (table->count % ATOMS_IN_PAGE == 0) {
        atom_entry *page = arena_resize(table->memory, NULL, ATOMS_IN_PAGE, sizeof entry);

        VECTOR_PUSH(table->memory, &table->pages, page);
    }
    VECTOR_LAST(&table->pages)[table->count % ATOMS_IN_PAGE] = entry;
    return (atom)table->count++;
}

void atoms_init(atom_table *table, arena *memory)
{
    *table = (atom_table){.memory = memory};
    add_entry(table, (atom_entry){.bytes[SHORT_ATOM - 1] = SHORT_ATOM - 1});
    rehash(table, FIRST_SLOT_COUNT);
}

static inline atom atom_add(atom_table *table, atom_entry entry, uint32_t hash)
{
    if (table->count > table->mask / 2 + 1)
        rehash(table, ((size_t)table->mask + 1) * (table->mask < LARGE_SLOT_COUNT ? 4 : 2));
    const atom name = add_entry(table, entry);

    place(table, name, hash);
    return name;
}

NOT_INLINED atom atom_intern_further(atom_table *table, atom_entry entry, uint32_t hash)
{
    const atom found = find_short(table, entry, hash);

    return found ? found : atom_add(table, entry, hash);
}

static atom intern_long(atom_table *table, const char *text, size_t length)
{
    const uint32_t hash = long_hash(text, length);
    const atom found = find_long(table, text, length, hash);

    if (found)
        return found;
    if (length > UINT32_MAX)
        arena_fail(table->memory, PTX_ERROR_LIMIT);
    atom_entry entry = {
        .far = {.text = arena_string(table->memory, text, length), .length = (uint32_t)length}};

    entry.bytes[SHORT_ATOM - 1] = (char)LONG_ATOM;
    return atom_add(table, entry, hash);
}

atom atom_intern(atom_table *table, const char *text, size_t length)
{
    char padded[SHORT_ATOM] = {0};

    if (length >= SHORT_ATOM)
        return intern_long(table, text, length);
    return length ? atom_intern_short(table, memcpy(padded, text, length), length) : 0;
}

atom atom_find(const atom_table *table, const char *text, size_t length)
{
    char padded[SHORT_ATOM] = {0};

    if (length >= SHORT_ATOM)
        return find_long(table, text, length, long_hash(text, length));
    if (length == 0)
        return 0;
    const atom_key key = atom_short_key(memcpy(padded, text, length), length);

    return find_short(table, key.entry, key.hash);
}
