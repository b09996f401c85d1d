/* The instruction set as a reference, for help, hover and completion. It needs no module, and comes
 * from the description that the checker uses. Sentences are for people, and may change. */
#ifndef PTX_ISA_H
#define PTX_ISA_H

#include <ptx/requirements.h>

PTX_BEGIN_DECLARATIONS

/* The names of the instructions, sorted, as static strings; NULL when `index` is past the end. A
 * name is the part of a spelling whose order is fixed: "ld", "mul.lo", "cp.async.bulk". */
PTX_API const char *ptx_isa_name_at(size_t index);

/* The special registers in the same way, each with its type, such as ".u32", and its vector length,
 * which is 1 for a scalar. */
PTX_API const char *ptx_isa_special_register_at(size_t index, const char **type,
                                                unsigned *vector_length);

/* What an instruction does, given its name and any modifiers, or what a special register holds: a
 * static sentence or two. NULL for other text. */
PTX_API const char *ptx_isa_summary(const char *text, size_t length);

/* Entries */

typedef struct ptx_isa_entry ptx_isa_entry;
typedef struct ptx_isa_form ptx_isa_form;

/* Looks up a whole spelling, such as "ld.global.f32", or its first words, such as "ld.global" or
 * "cp". Any other text gives an entry without forms. `allocator` may be NULL. Fails with
 * PTX_ERROR_MEMORY. The entry owns its forms and strings; release it with ptx_isa_entry_free(). */
PTX_API ptx_status ptx_isa_look_up(const char *text, size_t length, const ptx_allocator *allocator,
                                   ptx_isa_entry **out);

PTX_API void ptx_isa_entry_free(ptx_isa_entry *entry);

/* Why the text is not a whole spelling, or NULL if it is one. */
PTX_API const char *ptx_isa_entry_problem(const ptx_isa_entry *entry);

/* The modifiers that can come next, each with its dot; NULL past the end. Every one that leads to
 * a whole spelling is there. So are a few that only several rules together exclude. */
PTX_API const char *ptx_isa_entry_modifier_at(const ptx_isa_entry *entry, size_t index);

/* The forms that the text is the start of; NULL past the end. For a whole spelling that is more
 * than a name, they are just those that it has. */
PTX_API const ptx_isa_form *ptx_isa_entry_form_at(const ptx_isa_entry *entry, size_t index);

/* Forms */

/* "add{.rnd}{.ftz}{.sat}.f32 d, a, b", where what is in braces may be left out. */
PTX_API const char *ptx_isa_form_syntax(const ptx_isa_form *form);

typedef enum ptx_isa_list {
    PTX_ISA_CHOICES = 0, /* what the words of the syntax stand for: ".rnd = .rn .rz .rm .rp" */
    PTX_ISA_GATES = 1,   /* "with .rm|.rp: needs sm_20 or higher", after those that always hold */

    /* These four have an item for each operand, and are empty unless the spelling is whole. */
    PTX_ISA_OPERAND_NAMES = 2, /* "d", or "d|p" for a pair */
    PTX_ISA_OPERAND_TYPES = 3, /* ".f32", also for a vector of them; "" for an address or a label */
    PTX_ISA_OPERAND_MEANINGS = 4, /* "a .f32 register, written" */
    /* The names that fit it or a part of it, as words with a space after each: a type for the
     * registers and opaque variables of that type; a state space for its variables; "special" if
     * special registers of those types do too; "label"; "function"; and "address" if they stand in
     * brackets. It is "any " if the other operands decide, as in a call. */
    PTX_ISA_OPERAND_FITS = 5
} ptx_isa_list;

/* NULL when `index` is past the end. */
PTX_API const char *ptx_isa_form_item_at(const ptx_isa_form *form, ptx_isa_list list, size_t index);

/* The lowest version, such as "7.8", or the lowest target under that version, such as "sm_90a",
 * that the modifiers so far allow. Operands may need more. NULL if no header allows them all. */
PTX_API const char *ptx_isa_form_lowest(const ptx_isa_form *form, ptx_requirement which);

PTX_END_DECLARATIONS

#endif
