/* The numbers of DWARF, under the names that the standard gives them. */
#ifndef PTX_DWARF_CONSTANTS_H
#define PTX_DWARF_CONSTANTS_H

#include <stdbool.h>
#include <stdint.h>

enum {
#define TAG(name, number) DW_TAG_##name = (number),
#define ATTRIBUTE(name, number) DW_AT_##name = (number),
#define FORM(name, number) DW_FORM_##name = (number),
#define OPERATION(name, number, first, second) DW_OP_##name = (number),
#include "dwarf/constants.def"
    DW_TAG_hi_user = 0xffff,
    DW_AT_lo_user = 0x2000,
    DW_AT_hi_user = 0x3fff,
    DW_OP_lo_user = 0xe0
};

/* clang-format off */
enum { DW_CHILDREN_no, DW_CHILDREN_yes };
enum { DW_UT_compile = 1, DW_UT_type, DW_UT_partial, DW_UT_skeleton, DW_UT_split_compile,
       DW_UT_split_type };
enum { DW_LLE_end_of_list, DW_LLE_base_addressx, DW_LLE_startx_endx, DW_LLE_startx_length,
       DW_LLE_offset_pair, DW_LLE_default_location, DW_LLE_base_address, DW_LLE_start_end,
       DW_LLE_start_length };
enum { DW_RLE_base_address = 5, DW_RLE_start_end, DW_RLE_start_length };
enum { DW_LNS_copy = 1, DW_LNS_advance_pc, DW_LNS_advance_line, DW_LNS_set_file, DW_LNS_set_column,
       DW_LNS_const_add_pc = 8, DW_LNS_fixed_advance_pc };
enum { DW_LNE_end_sequence = 1, DW_LNE_set_address, DW_LNE_define_file };
enum { DW_LNCT_path = 1, DW_LNCT_directory_index };
enum { DW_CFA_nop, DW_CFA_advance_loc4 = 4, DW_CFA_undefined = 7, DW_CFA_def_cfa = 12 };
enum { DW_INL_inlined = 1 };
enum { DW_LANG_C_plus_plus = 4 };
/* clang-format on */

typedef enum operand_kind {
    OPERAND_NONE,
    OPERAND_U1,
    OPERAND_U2,
    OPERAND_U4,
    OPERAND_U8,
    OPERAND_S1,
    OPERAND_S2,
    OPERAND_S4,
    OPERAND_S8,
    OPERAND_ULEB,
    OPERAND_SLEB,
    OPERAND_ADDRESS,
    OPERAND_INDEX,    /* into .debug_addr */
    OPERAND_REGISTER, /* a ULEB128 number, which for PTX spells a name */
    OPERAND_JUMP,     /* two signed bytes, from the end of the operation */
    OPERAND_NESTED,   /* the ULEB128 length of the operations that follow */
    OPERAND_BLOCK,    /* bytes after their ULEB128 length */
    OPERAND_BLOCK1,   /* bytes after their length in one byte */
    OPERAND_DIE,      /* an offset in .debug_info */
    /* These are offsets in the unit: */
    OPERAND_DIE2,
    OPERAND_DIE4,
    OPERAND_TYPE /* a ULEB128 number; 0 for no type */
} operand_kind;

typedef struct operation_shape {
    const char *name;
    operand_kind operands[2];
} operation_shape;

/* NULL for an operation that we don't know. The 32 of a run share the shape of the first. */
const operation_shape *operation_shape_of(unsigned opcode);

/* In bytes; 0 unless the kind alone decides it. */
unsigned operand_width(operand_kind kind);

/* Such as "DW_TAG_member"; NULL for a number that we don't know. */
const char *known_tag_name(uint64_t tag);
const char *known_attribute_name(uint64_t name);
const char *known_form_name(uint64_t form);

/* The same for messages: never NULL. */
const char *tag_name(uint64_t tag);
const char *attribute_name(uint64_t name);

static inline bool is_type_unit(unsigned unit_type)
{
    return unit_type == DW_UT_type || unit_type == DW_UT_split_type;
}

/* Whether the header of the unit has a signature, or the id of a split unit. */
static inline bool has_signature(unsigned unit_type)
{
    return unit_type != DW_UT_compile && unit_type != DW_UT_partial;
}

#endif
