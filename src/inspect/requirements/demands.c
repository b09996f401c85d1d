#include "inspect/requirements/demands.h"

#include "check/check.h"
#include "support/buffer.h"

enum {
    MAX_ERRORS = 20,
    UNPUBLISHED_VERSION = ISA_VERSION(5, 1) /* ptxas takes it, but no manual describes it */
};

char *version_text(arena *memory, isa_version version)
{
    return arena_format(memory, "%u.%u", ISA_VERSION_MAJOR(version), ISA_VERSION_MINOR(version));
}

isa_version version_before(isa_version version)
{
    isa_version before = 0;

    for (size_t i = 0; isa_version_at(i) != version; i++) {
        if (isa_version_at(i) != UNPUBLISHED_VERSION)
            before = isa_version_at(i);
    }
    return before;
}

static uint64_t hash_range(uint64_t hash, const isa_range *range)
{
    hash = hash_mix(hash, range->since + UINT64_C(1));
    for (size_t i = 0; i < ISA_RANGE_TARGETS && range->targets[i].number; i++)
        hash = hash_mix(hash, map_pair(range->targets[i].number, range->targets[i].kind));
    return hash;
}

static void observe_gate(void *context, ptx_node node, const isa_gate *gate, const char *feature)
{
    demands *all = context;
    uint64_t hash = hash_range(0, &gate->removed);

    for (size_t i = 0; i < ISA_GATE_RANGES; i++)
        hash = hash_range(hash, &gate->ranges[i]);
    if (map_get(&all->seen, hash))
        return;
    *map_slot(all->memory, &all->seen, hash) = 1;
    VECTOR_PUSH(all->memory, &all->list,
                (demand){*gate, node, arena_string(all->memory, feature, strlen(feature))});
}

void demands_observe(demands *all, isa_header header, bool optix, ptx_diagnostics *errors)
{
    const isa_target_name target = isa_target_spell(header.target);
    check_context checker = {.memory = arena_child(all->memory),
                             .program = all->program,
                             .diagnostics = errors,
                             .options = {.size = sizeof checker.options,
                                         .target = target.text,
                                         .ptx_version = version_text(all->memory, header.version),
                                         .optix = optix,
                                         .max_errors = MAX_ERRORS},
                             .observe_gate = observe_gate,
                             .observer = all};

    check_run(&checker);
    arena_free(checker.memory);
}

const demand *demand_against(const demands *all, isa_header header)
{
    for (size_t i = 0; i < all->list.count; i++) {
        if (!isa_gate_allows(&all->list.items[i].gate, header))
            return &all->list.items[i];
    }
    return NULL;
}

isa_version lowest_version_for(const demands *all, isa_target target)
{
    for (size_t i = 0; i < isa_version_count() && isa_target_is_documented(target); i++) {
        const isa_header header = {isa_version_at(i), target};

        if (header.version >= all->oldest && header.version >= isa_target_since(target) &&
            header.version != UNPUBLISHED_VERSION && !demand_against(all, header))
            return header.version;
    }
    return 0;
}

isa_header lowest_header(const demands *all)
{
    isa_header lowest = {0};

    for (size_t i = 0; i < isa_target_count(); i++) {
        const isa_version version = lowest_version_for(all, isa_target_at(i));

        if (version && (!lowest.version || version < lowest.version))
            lowest = (isa_header){version, isa_target_at(i)};
    }
    return lowest;
}
