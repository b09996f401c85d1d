#include "isa/special.h"

#include <string.h>

/* clang-format off */
#define SPECIAL(name, type, vector_length, legacy_bits, uniformity, version, sm) \
    {name, ISA_TYPE_##type, vector_length, legacy_bits, ISA_##uniformity, ISA_GATE(version, sm)}
#define COUNTER(n, version, sm) SPECIAL("%pm" #n, u32, 0, 0, VOLATILE, version, sm)
#define WIDE_COUNTER(n) SPECIAL("%pm" #n "_64", u64, 0, 0, VOLATILE, 40, 50)
#define ENVIRONMENT(n) SPECIAL("%envreg" #n, b32, 0, 0, SAME_IN_GRID, 0, 0)

static const isa_special specials[] = {
    SPECIAL("%tid", u32, 4, 16, SAME_IN_THREAD, 0, 0),
    SPECIAL("%ntid", u32, 4, 16, SAME_IN_GRID, 0, 0),
    SPECIAL("%ctaid", u32, 4, 16, SAME_IN_CTA, 0, 0),
    SPECIAL("%nctaid", u32, 4, 16, SAME_IN_GRID, 0, 0),
    SPECIAL("%laneid", u32, 0, 0, SAME_IN_THREAD, 13, 0),
    SPECIAL("%warpid", u32, 0, 0, SAME_IN_WARP, 13, 0),
    SPECIAL("%nwarpid", u32, 0, 0, SAME_IN_GRID, 20, 20),
    SPECIAL("%smid", u32, 0, 0, SAME_IN_CTA, 13, 0),
    SPECIAL("%nsmid", u32, 0, 0, SAME_IN_GRID, 20, 20),
    SPECIAL("%gridid", u64, 0, 16, SAME_IN_GRID, 0, 0),
    SPECIAL("%is_explicit_cluster", pred, 0, 0, SAME_IN_GRID, 78, 90),
    SPECIAL("%clusterid", u32, 4, 0, SAME_IN_CTA, 78, 90),
    SPECIAL("%nclusterid", u32, 4, 0, SAME_IN_GRID, 78, 90),
    SPECIAL("%cluster_ctaid", u32, 4, 0, SAME_IN_CTA, 78, 90),
    SPECIAL("%cluster_nctaid", u32, 4, 0, SAME_IN_GRID, 78, 90),
    SPECIAL("%cluster_ctarank", u32, 0, 0, SAME_IN_CTA, 78, 90),
    SPECIAL("%cluster_nctarank", u32, 0, 0, SAME_IN_GRID, 78, 90),
    SPECIAL("%lanemask_eq", u32, 0, 0, SAME_IN_THREAD, 20, 20),
    SPECIAL("%lanemask_le", u32, 0, 0, SAME_IN_THREAD, 20, 20),
    SPECIAL("%lanemask_lt", u32, 0, 0, SAME_IN_THREAD, 20, 20),
    SPECIAL("%lanemask_ge", u32, 0, 0, SAME_IN_THREAD, 20, 20),
    SPECIAL("%lanemask_gt", u32, 0, 0, SAME_IN_THREAD, 20, 20),
    SPECIAL("%clock", u32, 0, 0, VOLATILE, 0, 0),
    SPECIAL("%clock_hi", u32, 0, 0, VOLATILE, 50, 20),
    SPECIAL("%clock64", u64, 0, 0, VOLATILE, 20, 20),
    SPECIAL("%globaltimer", u64, 0, 0, VOLATILE, 31, 30),
    SPECIAL("%globaltimer_lo", u32, 0, 0, VOLATILE, 31, 30),
    SPECIAL("%globaltimer_hi", u32, 0, 0, VOLATILE, 31, 30),
    SPECIAL("%reserved_smem_offset_begin", b32, 0, 0, SAME_IN_GRID, 76, 80),
    SPECIAL("%reserved_smem_offset_end", b32, 0, 0, SAME_IN_GRID, 76, 80),
    SPECIAL("%reserved_smem_offset_cap", b32, 0, 0, SAME_IN_GRID, 76, 80),
    SPECIAL("%reserved_smem_offset_0", b32, 0, 0, SAME_IN_GRID, 76, 80),
    SPECIAL("%reserved_smem_offset_1", b32, 0, 0, SAME_IN_GRID, 76, 80),
    SPECIAL("%total_smem_size", u32, 0, 0, SAME_IN_GRID, 41, 20),
    SPECIAL("%aggr_smem_size", u32, 0, 0, SAME_IN_GRID, 81, 90),
    SPECIAL("%dynamic_smem_size", u32, 0, 0, SAME_IN_GRID, 41, 20),
    SPECIAL("%current_graph_exec", u64, 0, 0, SAME_IN_GRID, 80, 50),
    SPECIAL("%perctamemoryoffset", u64, 0, 0, SAME_IN_CTA, 94, 80),
    SPECIAL("%perctamemorysize", u32, 0, 0, SAME_IN_GRID, 94, 80),
    COUNTER(0, 13, 0), COUNTER(1, 13, 0), COUNTER(2, 13, 0), COUNTER(3, 13, 0),
    COUNTER(4, 30, 20), COUNTER(5, 30, 20), COUNTER(6, 30, 20), COUNTER(7, 30, 20),
    WIDE_COUNTER(0), WIDE_COUNTER(1), WIDE_COUNTER(2), WIDE_COUNTER(3),
    WIDE_COUNTER(4), WIDE_COUNTER(5), WIDE_COUNTER(6), WIDE_COUNTER(7),
    ENVIRONMENT(0), ENVIRONMENT(1), ENVIRONMENT(2), ENVIRONMENT(3),
    ENVIRONMENT(4), ENVIRONMENT(5), ENVIRONMENT(6), ENVIRONMENT(7),
    ENVIRONMENT(8), ENVIRONMENT(9), ENVIRONMENT(10), ENVIRONMENT(11),
    ENVIRONMENT(12), ENVIRONMENT(13), ENVIRONMENT(14), ENVIRONMENT(15),
    ENVIRONMENT(16), ENVIRONMENT(17), ENVIRONMENT(18), ENVIRONMENT(19),
    ENVIRONMENT(20), ENVIRONMENT(21), ENVIRONMENT(22), ENVIRONMENT(23),
    ENVIRONMENT(24), ENVIRONMENT(25), ENVIRONMENT(26), ENVIRONMENT(27),
    ENVIRONMENT(28), ENVIRONMENT(29), ENVIRONMENT(30), ENVIRONMENT(31),
};
/* clang-format on */

const isa_special *isa_special_find(const char *text, size_t length)
{
    if (length >= sizeof specials->name)
        return NULL;
    for (size_t i = 0; i < isa_special_count(); i++)
        if (specials[i].name[length] == '\0' && memcmp(specials[i].name, text, length) == 0)
            return &specials[i];
    return NULL;
}

size_t isa_special_count(void)
{
    return sizeof specials / sizeof *specials;
}

const isa_special *isa_special_at(size_t index)
{
    return &specials[index];
}
