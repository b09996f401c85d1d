/* The bytes are searched for DW_OP_regx, not parsed, and belong to the function whose address came
 * last. A false match is harmless: that register only gets its place sooner. */
#include "elf/image/named_registers.h"

#include "dwarf/constants.h"
#include "dwarf/registers.h"
#include "elf/image/sections.h"

enum {
    LONGEST_ULEB = 10,
    /* Names that differ only in their last digit share an entry of the map, which so stays in the
     * cache. It has a bit for each that is asked for, and above those one for each that is taken.
     */
    GROUP = 16
};

static void divide_section(const builder *build, arena *memory, const described_part **lists,
                           const char *name)
{
    const supplied_section *supplied = find_supplied(build, name);
    const function *owner = NULL;
    described_part *last = NULL;

    for (size_t index = 0; supplied && index < supplied->references.count; index++) {
        const reference *use = &supplied->references.items[index];
        const function *named = function_of(build, use->symbol);
        if (!named || named == owner)
            continue;
        const uint8_t *bytes = (const uint8_t *)supplied->output->data.bytes;
        const described_part **list = &lists[named - build->functions.items];

        if (last)
            last->end = bytes + use->offset;
        last = ARENA_NEW(memory, described_part);
        *last = (described_part){bytes + use->offset, bytes + supplied->output->data.length, *list};
        *list = last;
        owner = named;
    }
}

const described_part *const *find_described_parts(const builder *build, arena *memory)
{
    const described_part **lists =
        ARENA_ARRAY(memory, const described_part *, build->functions.count);

    divide_section(build, memory, lists, ".debug_info");
    divide_section(build, memory, lists, ".debug_loc");
    divide_section(build, memory, lists, ".debug_loclists");
    return lists;
}

void mark_named_registers(name_marks *marks, arena *memory, const described_part *parts)
{
    static const uint8_t opcodes[] = {DW_OP_regx, DW_OP_bregx};

    const size_t earlier_count = marks->groups.count;

    map_clear(&marks->groups);
    map_reserve(memory, &marks->groups, 2 * earlier_count);
    for (const described_part *part = parts; part; part = part->next) {
        for (size_t index = 0; index < COUNT_OF(opcodes); index++) {
            for (const uint8_t *at = part->start;
                 (at = memchr(at, opcodes[index], (size_t)(part->end - at)));) {
                const size_t left = (size_t)(part->end - ++at);
                const uint64_t operand =
                    read_uleb(&(cursor){at, .end = left < LONGEST_ULEB ? left : LONGEST_ULEB});

                /* One letter is as likely to be a machine's register. */
                if (operand > UINT8_MAX)
                    *map_slot(memory, &marks->groups, operand / GROUP) |= 1U << operand % GROUP;
            }
        }
    }
}

/* The operand that spells the name. A debugger cannot ask for a longer name than that holds, so
 * such a name goes by its address, and a bit that ASCII lacks. */
static uint64_t key_of(const char *name, size_t length)
{
    uint32_t first, last;
    uint64_t operand = 0;

    if (length > DEBUGGER_NAME_LENGTH)
        return (uintptr_t)name | UINT64_C(1) << 63;
    if (length < sizeof first) {
        while (*name)
            operand = operand << 8 | (uint8_t)*name++;
        return operand;
    }
    /* The two may overlap. */
    memcpy(&first, name, sizeof first);
    memcpy(&last, name + length - sizeof last, sizeof last);
    return (uint64_t)be32toh(first) << 8 * (length - sizeof first) | be32toh(last);
}

name_standing take_register_name(name_marks *marks, arena *memory, const char *name, size_t length)
{
    const uint64_t key = key_of(name, length);
    uint32_t *group = map_slot(memory, &marks->groups, key / GROUP);
    const uint32_t before = *group, asked_for = 1U << key % GROUP, taken = asked_for << GROUP;

    *group |= taken;
    return before & taken ? NAME_TAKEN : before & asked_for ? NAME_ASKED_FOR : NAME_ORDINARY;
}
