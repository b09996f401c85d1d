#include "support/atoms.h"

#include "support/map.h"

#define MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

enum {
    FIRST_SLOT_COUNT = 512,
    LARGE_SLOT_COUNT = 1 << 16, /* past this, memory counts for more than the time of growing */
    MAX_ATOMS = 1 << 30,
    WORD_SIZE = 8,
    NEIGHBOURS = 16,            /* slots in a cache line */
    PROBE_STEP = NEIGHBOURS + 1 /* past a run of them, and odd, so that it reaches every slot */
};

static inline uint64_t fold_short(const char *text, size_t length)
{
    const short_text words = load_short(text, length);

    return words.head ^ words.tail * MULTIPLIER;
}

static uint64_t fold_long(const char *text, size_t length)
{
    uint64_t hash = 0;

    for (size_t at = 0; at + WORD_SIZE < length; at += WORD_SIZE) {
        hash = (hash ^ load_text_word(text + at)) * MULTIPLIER;
        hash ^= hash >> 29;
    }
    return hash_mix(hash, load_text_word(text + length - WORD_SIZE));
}

/* Here and in find(), a short text must have SHORT_ATOM readable bytes.
 *
 * Compilers number their names in order, so those that differ only in the last digit get
 * neighbouring slots. */
static inline uint32_t hash_text(const char *text, size_t length)
{
    const size_t stem = length - 1;
    const unsigned last = (unsigned char)text[stem];
    const uint64_t word = length > SHORT_ATOM ? fold_long(text, stem) : fold_short(text, stem);

    return (uint32_t)hash_mix((uint64_t)(length * NEIGHBOURS + last / NEIGHBOURS) << 48, word) +
           last % NEIGHBOURS;
}

static inline bool is_same(const atom_entry *entry, const char *text, size_t length)
{
    if (entry->length != length)
        return false;
    if (length > SHORT_ATOM)
        return memcmp(entry->text, text, length) == 0;
    const short_text words = load_short(text, length);

    return ((load_text_word(entry->text) ^ words.head) |
            (load_text_word(entry->text + WORD_SIZE) ^ words.tail)) == 0;
}

static inline atom find(const atom_table *table, const char *text, size_t length, uint32_t hash)
{
    for (uint32_t index = hash;; index += PROBE_STEP) {
        const uint32_t slot = table->slots[index & table->mask];
        const atom name = slot & table->mask;

        if (slot == 0 ||
            ((slot ^ hash) <= table->mask && is_same(&table->entries.items[name], text, length)))
            return name;
    }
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
    static const char empty[SHORT_ATOM];

    *table = (atom_table){.memory = memory};
    VECTOR_PUSH(memory, &table->entries, (atom_entry){empty, 0, 0});
    rehash(table, FIRST_SLOT_COUNT);
}

/* The text itself if it is long, and else a copy in `room`, which is zeroed. */
static const char *padded(const char *text, size_t length, char room[SHORT_ATOM])
{
    return length < SHORT_ATOM ? memcpy(room, text, length) : text;
}

NOT_INLINED static atom add(atom_table *table, const char *text, size_t length, uint32_t hash)
{
    const atom name = (atom)table->entries.count;
    char room[SHORT_ATOM] = {0};

    if (length > UINT32_MAX || name == MAX_ATOMS)
        arena_fail(table->memory, PTX_ERROR_LIMIT);
    if (name > table->mask / 2 + 1)
        rehash(table, ((size_t)table->mask + 1) * (table->mask < LARGE_SLOT_COUNT ? 4 : 2));
    const char *copy = arena_string(table->memory, padded(text, length, room),
                                    length < SHORT_ATOM ? SHORT_ATOM - 1 : length);

    VECTOR_PUSH(table->memory, &table->entries, (atom_entry){copy, (uint32_t)length, hash});
    place(table, name);
    return name;
}

static inline atom find_or_add(atom_table *table, const char *text, size_t length)
{
    const uint32_t hash = hash_text(text, length);
    const atom found = find(table, text, length, hash);

    return found ? found : add(table, text, length, hash);
}

NOT_INLINED atom atom_intern(atom_table *table, const char *text, size_t length)
{
    char room[SHORT_ATOM] = {0};

    return length ? find_or_add(table, padded(text, length, room), length) : 0;
}

atom atom_intern_within(atom_table *table, const char *text, size_t length, size_t readable)
{
    if (length == 0 || length > SHORT_ATOM || readable < SHORT_ATOM)
        return atom_intern(table, text, length);
    return find_or_add(table, text, length);
}

atom atom_find(const atom_table *table, const char *text, size_t length)
{
    char room[SHORT_ATOM] = {0};

    if (length == 0)
        return 0;
    text = padded(text, length, room);
    return find(table, text, length, hash_text(text, length));
}
