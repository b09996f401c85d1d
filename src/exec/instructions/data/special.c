/* PTX ISA, "Special Registers". */
#include "exec/instructions/data/special.h"

#include "exec/instructions/lanewise.h"
#include "exec/machine/strands.h"
#include "support/prefix.h"

/* X(name, value): those that are the same in all lanes. `axis` picks the component. */
#define UNIFORM_REGISTERS(X)                                                                       \
    X(ntid, along(launch->block, axis))                                                            \
    X(ctaid, along(block->index, axis))                                                            \
    X(nctaid, along(launch->grid, axis))                                                           \
    X(warpid, warp->index)                                                                         \
    X(nwarpid, launch->device->limits.threads_per_multiprocessor / EXEC_LANES)                     \
    X(smid, block->number % launch->device->limits.multiprocessors)                                \
    X(nsmid, launch->device->limits.multiprocessors)                                               \
    X(gridid, launch->id)                                                                          \
    X(is_explicit_cluster, launch->has_clusters)                                                   \
    X(clusterid, along(block->cluster->index, axis))                                               \
    X(nclusterid, along(launch->cluster_grid, axis))                                               \
    X(cluster_ctaid, along(exec_position(block->rank, launch->cluster), axis))                     \
    X(cluster_nctaid, along(launch->cluster, axis))                                                \
    X(cluster_ctarank, block->rank)                                                                \
    X(cluster_nctarank, launch->cluster_size)                                                      \
    X(clock, read_clock(warp))                                                                     \
    X(clock_hi, read_clock(warp) >> 32)                                                            \
    X(clock64, read_clock(warp))                                                                   \
    X(globaltimer, read_clock(warp))                                                               \
    X(globaltimer_lo, read_clock(warp))                                                            \
    X(globaltimer_hi, read_clock(warp) >> 32)                                                      \
    X(envreg1, launch->grid_workspace >> 32)                                                       \
    X(envreg2, launch->grid_workspace)                                                             \
    X(reserved_smem_offset_begin, EXEC_RESERVED_SHARED_START)                                      \
    X(reserved_smem_offset_end, EXEC_SHARED_START)                                                 \
    X(reserved_smem_offset_cap, EXEC_SHARED_START - EXEC_RESERVED_SHARED_START)                    \
    X(reserved_smem_offset_0, EXEC_RESERVED_SHARED_START)                                          \
    X(reserved_smem_offset_1, EXEC_RESERVED_SHARED_START)                                          \
    X(total_smem_size, total_shared(launch))                                                       \
    X(aggr_smem_size, total_shared(launch) + launch->device->limits.reserved_shared_per_block)     \
    X(dynamic_smem_size, launch->dynamic_shared)                                                   \
    X(current_graph_exec, 0)

/* X(name, value): those that depend on `lane` alone. */
#define LANE_REGISTERS(X)                                                                          \
    X(laneid, lane)                                                                                \
    X(lanemask_eq, exec_lane_bits[lane])                                                           \
    X(lanemask_lt, exec_lane_bits[lane] - 1)                                                       \
    X(lanemask_le, 2 * exec_lane_bits[lane] - 1)                                                   \
    X(lanemask_ge, ~(exec_lane_bits[lane] - 1))                                                    \
    X(lanemask_gt, ~(2 * exec_lane_bits[lane] - 1))

enum {
    AXIS_BITS = 2, /* of an op's `mode`; the rest is the register */
    SHARED_UNIT = 128
};

typedef enum uniform_register {
    REGISTER_ZERO,
#define X(name, value) REGISTER_##name,
    UNIFORM_REGISTERS(X)
#undef X
} uniform_register;

static uint32_t along(ptx_run_dim3 size, unsigned axis)
{
    const uint32_t sides[] = {size.x, size.y, size.z, 0};

    return sides[axis];
}

/* Time is simulated, so that a run repeats: a cycle takes a nanosecond. */
static uint64_t read_clock(exec_warp *warp)
{
    exec_dally(warp);
    return warp->launch->start_time + warp->worker->time_skipped + warp->clock++;
}

static uint64_t total_shared(const exec_launch *launch)
{
    return exec_align(launch->kernel->info.shared_bytes + launch->dynamic_shared, SHARED_UNIT);
}

static uint64_t uniform_value(exec_warp *warp, uint32_t mode)
{
    const exec_launch *launch = warp->launch;
    const exec_block *block = warp->block;
    const unsigned axis = mode % (1 << AXIS_BITS);

    switch ((uniform_register)(mode >> AXIS_BITS)) {
#define X(name, value)                                                                             \
    case REGISTER_##name:                                                                          \
        return value;
        UNIFORM_REGISTERS(X) /* NOLINT(bugprone-branch-clone) */
#undef X
    default:
        return 0;
    }
}

#define EACH_WORD(value)                                                                           \
    exec_word *out = exec_open(warp, op->slots[0], lanes);                                         \
    FOR_ALL_LANES(lane)                                                                            \
        out[lane] = (uint32_t)(value);                                                             \
    exec_close(warp, op->slots[0], lanes, EXEC_WORD)

VECTOR_ROUTINE(read_uniform_word)
{
    const uint64_t value = uniform_value(warp, op->mode);

    EACH_WORD(value);
}

ROUTINE(read_uniform)
{
    const uint64_t value = uniform_value(warp, op->mode);

    FOR_EACH_LANE(lane, lanes)
        exec_set(warp, op->operands, 0, lane, value);
}

VECTOR_ROUTINE(read_tid)
{
    const uint32_t *ids = warp->launch->thread_ids[warp->index].along[op->mode];

    EACH_WORD(ids[lane]);
}

#define X(name, value)                                                                             \
    ROUTINE(read_##name)                                                                           \
    {                                                                                              \
        EACH_WORD(value);                                                                          \
    }
LANE_REGISTERS(X)
#undef X

static const struct {
    const char *name;
    const exec_routine *routine; /* NULL for a uniform one */
    uniform_register which;
} registers[] = {
#define X(name, value) {"%" #name, NULL, REGISTER_##name},
    UNIFORM_REGISTERS(X)
#undef X
#define X(name, value) {"%" #name, &read_##name, REGISTER_ZERO},
        LANE_REGISTERS(X)
#undef X
};

exec_binding exec_bind_special(const isa_special *special, unsigned component)
{
    const bool is_word = exec_cell_for(isa_type_bits(special->type)) == EXEC_WORD;
    const exec_routine *uniform = is_word ? &read_uniform_word : &read_uniform;

    if (strcmp(special->name, "%tid") == 0 && component < 3)
        return (exec_binding){.routine = &read_tid, .mode = component};
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        if (strcmp(special->name, registers[i].name) == 0)
            return (exec_binding){.routine = registers[i].routine ? registers[i].routine : uniform,
                                  .mode = registers[i].which << AXIS_BITS | component};
    }
    if (starts_with(special->name, "%pm") || starts_with(special->name, "%envreg") ||
        strcmp(special->name, "%tid") == 0)
        return (exec_binding){.routine = uniform, .mode = REGISTER_ZERO};
    return (exec_binding){0};
}
