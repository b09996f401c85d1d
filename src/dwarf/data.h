/* A module's debug sections as bytes for the readers, and the way back from a byte to the PTX.
 *
 * Nothing is laid out. A name in code gets a made-up address that keeps its order and its function,
 * and that of a variable is 0. */
#ifndef PTX_DWARF_DATA_H
#define PTX_DWARF_DATA_H

#include "dwarf/cuda.h"
#include "dwarf/read/input.h"
#include "resolve/symbols.h"

/* An operand with a name in it: `name`, `name+N` or `name-name`. */
typedef struct data_reference {
    uint32_t offset;
    ptx_node operand;
    uint32_t symbol; /* if it is only a name, and that is declared, its id; else 0 */
    uint8_t size;
    bool is_place_in_code; /* that is a function or a label in one, as most are */
} data_reference;

/* The parts of such an operand. `minus` may be none. */
typedef struct reference_parts {
    ptx_node name, minus;
    uint64_t addend;
} reference_parts;

typedef struct data_function {
    uint32_t symbol;
    uint64_t start, end;
} data_function;

typedef VECTOR(data_reference) reference_list;

typedef struct dwarf_data {
    const ptx_module *module;
    const ptx_symbols *symbols;
    dwarf_input input;
    reference_list references[DEBUG_SECTION_COUNT];
    reference_list origins[DEBUG_SECTION_COUNT]; /* of all bytes; made when first needed */
    VECTOR(data_function) functions;             /* by rising address */
    map offsets;                                 /* of the labels in sections, by symbol id */
    bool has_locs;
    bool has_dwarf_lines; /* it is written in `@@DWARF` lines */
} dwarf_data;

/* NULL if the module has none of the sections. */
dwarf_data *dwarf_data_new(arena *memory, const ptx_symbols *symbols);

/* The first operand with a name that starts at or after the byte; NULL if there is none. */
const data_reference *dwarf_reference_from(const dwarf_data *data, byte_place place);

/* The operand with a name that starts at the byte, or none. */
ptx_node dwarf_reference_at(const dwarf_data *data, byte_place place);

reference_parts dwarf_reference_parts(const dwarf_data *data, ptx_node operand);

/* The symbol of its first name, or NULL. */
const symbol_entry *dwarf_referenced_symbol(const dwarf_data *data,
                                            const data_reference *reference);

/* The section that a name stands for, or is a label in; NULL for any other name. */
const char *dwarf_section_of(const dwarf_data *data, ptx_node name);

/* The statement or operand that holds the byte. */
ptx_node dwarf_origin_of(dwarf_data *data, byte_place place);

/* The function whose code has the address, or ends at it; NULL if there is none. */
const data_function *dwarf_function_at(const dwarf_data *data, uint64_t address);

/* The class of addresses in a state space; ADDRESS_NONE if it has none. */
address_class dwarf_class_of_space(isa_space space);

/* The same for a variable in memory. Textures, samplers and surfaces have none here. */
address_class dwarf_class_of(const symbol_entry *variable);

#endif
