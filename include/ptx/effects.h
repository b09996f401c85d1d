/* What each instruction reads, writes and does besides: a side table, from the same description of
 * the instruction set that the checker uses.
 *
 * Any module will do. The answers are those of one instruction alone: nothing is known of a callee,
 * nor of where an address points. The table describes the module as it was when the table was made,
 * and may be read while the module is edited. Only ptx_effects_new() allocates. The other functions
 * take constant time, and give 0 or an empty list for a node that they do not apply to. */
#ifndef PTX_EFFECTS_H
#define PTX_EFFECTS_H

#include <ptx/symbols.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_effects ptx_effects;

/* Takes time and memory linear in the size of the tree. Fails with PTX_ERROR_MEMORY, or with
 * PTX_ERROR_ARGUMENT if the module was edited after `symbols` was made. The table needs neither
 * `symbols` nor the module afterwards. Release it with ptx_effects_free(). */
PTX_API ptx_status ptx_effects_new(const ptx_symbols *symbols, ptx_effects **out);

PTX_API void ptx_effects_free(ptx_effects *effects);

/* Instructions */

typedef enum ptx_effect {
    /* This release does not know the instruction, or not with these operands. It then counts as
     * reading and writing every register that it names, and has all the effects below but those
     * on control. */
    PTX_EFFECT_UNKNOWN = 1 << 0,
    PTX_EFFECT_READS_MEMORY = 1 << 1,
    PTX_EFFECT_WRITES_MEMORY = 1 << 2,
    PTX_EFFECT_READS_CARRY = 1 << 3,
    PTX_EFFECT_WRITES_CARRY = 1 << 4,
    PTX_EFFECT_FENCE = 1 << 5,      /* orders memory accesses */
    PTX_EFFECT_BARRIER = 1 << 6,    /* arrives or waits at a barrier of the CTA or the cluster */
    PTX_EFFECT_COLLECTIVE = 1 << 7, /* needs other threads to take part */
    PTX_EFFECT_ALIGNED = 1 << 8,    /* all threads of the warp must execute this very instruction */
    PTX_EFFECT_ASYNC = 1 << 9,      /* completes after it is issued */
    PTX_EFFECT_STATEFUL = 1 << 10,  /* uses other state, so it cannot be dropped or moved */

    /* Control */
    PTX_EFFECT_BRANCHES = 1 << 11,
    PTX_EFFECT_CALLS = 1 << 12,
    PTX_EFFECT_RETURNS = 1 << 13,
    PTX_EFFECT_EXITS = 1 << 14 /* ends the thread */
} ptx_effect;

/* A set of ptx_effect. Under a guard they, and the writes below, may not happen. */
PTX_API uint32_t ptx_instruction_effects(const ptx_effects *effects, ptx_node instruction);

/* The PTX_NODE_NAMEs of the registers and special registers that it reads, with those of its guard
 * and its addresses, and of those that it writes; ptx_symbol_of() tells which register each is.
 * They are in the order of the text, and an accumulator is in both lists. `%v.x` counts as `%v`.
 * For a `call` they include the `.param` variables that it passes and receives. The table owns the
 * arrays. */
PTX_API const ptx_node *ptx_instruction_reads(const ptx_effects *effects, ptx_node instruction,
                                              size_t *count);
PTX_API const ptx_node *ptx_instruction_writes(const ptx_effects *effects, ptx_node instruction,
                                               size_t *count);

/* The operands at which it reads or writes memory. A prefetch has none, and neither has an access
 * that no operand is the address of, as through a matrix descriptor or in a callee. */
PTX_API const ptx_node *ptx_instruction_addresses(const ptx_effects *effects, ptx_node instruction,
                                                  size_t *count);

/* The nodes in those lists */

typedef enum ptx_access {
    PTX_ACCESS_NONE = 0,
    PTX_ACCESS_READ = 1,
    PTX_ACCESS_WRITE = 2,
    PTX_ACCESS_UPDATE = 3 /* both */
} ptx_access;

/* What happens to the register at a name, as one of ptx_symbol_uses(), or to the memory at an
 * address. */
PTX_API ptx_access ptx_operand_access(const ptx_effects *effects, ptx_node operand);

/* The state space of an address: PTX_SPACE_NONE if it is generic, and PTX_SPACE_TEX for a texture
 * or a surface. */
PTX_API ptx_space ptx_address_space(const ptx_effects *effects, ptx_node address);

/* The bytes that one thread touches at an address of `ld`, `ldu`, `st`, `atom`, `red`, `multimem`
 * or `mbarrier`, or of a copy whose size is a constant. 0 for any other. */
PTX_API uint32_t ptx_address_bytes(const ptx_effects *effects, ptx_node address);

PTX_END_DECLARATIONS

#endif
