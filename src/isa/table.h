/* The constant tables that src/isa/generator makes from the description. Rows refer to each other
 * by index, so that loading the library relocates almost nothing. */
#ifndef PTX_ISA_TABLE_H
#define PTX_ISA_TABLE_H

#include "isa/gate.h"
#include "isa/property.h"
#include "isa/schema.h"
#include "isa/type.h"
#include "isa/words.h" /* generated: isa_opcode, isa_modifier, isa_hook, ISA_NAME_COUNT */

typedef uint16_t isa_string; /* in isa_strings; 0 is "" */
typedef uint16_t isa_expr;   /* in isa_exprs; 0 is the number 0 */

typedef struct {
    uint16_t first;
    uint16_t count;
} isa_run;

typedef struct {
    char text[ISA_MAX_WORD];
    uint8_t type;  /* isa_type */
    uint8_t space; /* isa_space */
    uint8_t order; /* modifiers that share a value other than 0 keep their relative order */
    uint8_t flags; /* isa_modifier_flag */
    uint32_t numbers[ISA_MODIFIER_NUMBERS];
} isa_modifier_row;

typedef struct {
    uint8_t op; /* isa_operator */
    int32_t a;
    uint16_t b;
    uint16_t c;
} isa_expr_row;

typedef struct {
    isa_run members;
    isa_string name;
    bool optional;
} isa_slot_row;

typedef struct {
    isa_expr low;
    isa_expr high;
} isa_bounds_row;

typedef struct {
    isa_string name;
    uint8_t shape;       /* isa_shape */
    uint8_t role;        /* isa_role */
    uint32_t attributes; /* isa_attribute */
    isa_expr condition;
    isa_expr types[ISA_MAX_OPERAND_TYPES];
    isa_expr length;
    isa_expr space;
    isa_expr multiple;
    isa_run bounds;
    isa_string selectors;
    isa_run parts; /* operands */
} isa_operand_row;

typedef struct {
    uint8_t kind;     /* isa_rule_kind */
    uint8_t property; /* isa_property, for the two kinds that set one */
    bool per_use;     /* it asks about operands or the module, not only the spelling */
    isa_expr when;
    uint32_t what;   /* an index of isa_gates for `needs`, flags for `effects`, else an isa_expr */
    isa_string text; /* the message or the feature; for ISA_RULE_OPERAND_HAS, the operand's name */
} isa_rule_row;

typedef struct {
    isa_run slots;
    isa_run operands;
    isa_run rules;
    uint32_t effects;   /* isa_effect */
    uint8_t work_class; /* isa_class */
    uint8_t hook;       /* isa_hook */
} isa_form_row;

typedef struct {
    char text[ISA_MAX_WORD];
    uint16_t opcode; /* isa_opcode */
    isa_run forms;
} isa_name_row;

extern const isa_name_row isa_names[ISA_NAME_COUNT];        /* sorted by text */
extern const isa_modifier_row isa_modifiers[ISA_MOD_COUNT]; /* sorted by text */
extern const isa_form_row isa_forms[];
extern const isa_slot_row isa_slots[];
extern const uint16_t isa_members[]; /* isa_modifier */
extern const isa_operand_row isa_operands[];
extern const isa_bounds_row isa_bounds[];
extern const isa_rule_row isa_rules[];
extern const isa_expr_row isa_exprs[];
extern const isa_gate isa_gates[];
extern const char *const isa_strings[];

static inline bool isa_members_include(isa_run members, isa_modifier modifier)
{
    for (size_t i = 0; i < members.count; i++)
        if (isa_members[members.first + i] == modifier)
            return true;
    return false;
}

#endif
