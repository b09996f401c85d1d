/* The state that the steps of an image's making share. build.c runs them in the order below. */
#ifndef PTX_DWARF_BUILDER_H
#define PTX_DWARF_BUILDER_H

#include <ptx/elf.h>
#include <ptx/symbols.h>

#include "dwarf/layout.h"
#include "dwarf/line_program.h"
#include "dwarf/listing.h"

/* A run of items in one of the builder's vectors. */
typedef struct slice {
    uint32_t first, count;
} slice;

/* Memory that is handed out to variables. */
typedef struct area {
    section *home; /* NULL until it is needed, and for a frame */
    uint64_t end;
} area;

typedef struct function {
    ptx_node node;
    ptx_symbol symbol;
    const char *name;
    bool is_kernel;
    const function_layout *given;
    section *text;
    uint32_t elf_symbol;
    uint32_t size, prologue_size;
    uint64_t frame_size;
    uint32_t register_limit; /* the default layout has taken those from FIRST_REGISTER up to this */
    area locals, shared, parameters;
    slice sites, locs, rows;
    ptx_symbol first_register, last_register;
} function;

/* Where a symbol of the module lies. */
typedef struct place {
    uint64_t offset;
    section *home;     /* NULL if it is in no section */
    uint32_t function; /* the number, from 1, of the function that it is or is in; or 0 */
    uint32_t elf_symbol;
    ptx_symbol next_register;
    bool is_named_by_dies;
} place;

/* The code of one instruction. */
typedef struct site {
    uint32_t offset, ptx_line;
    uint32_t loc; /* counts from 1 in its function; 0 before the first */
} site;

/* An operand in a section that has a name in it. */
typedef struct reference {
    ptx_node operand, name; /* the first name in it */
    ptx_symbol symbol;      /* of that name */
    uint32_t offset, width;
} reference;

/* The statement or operand whose bytes start at `offset`. */
typedef struct origin {
    uint32_t offset;
    ptx_node node;
} origin;

/* A section whose bytes the module gives. */
typedef struct supplied_section {
    section *output;
    ptx_node node;
    VECTOR(reference) references;
    VECTOR(origin) origins; /* only if the builder keeps them */
} supplied_section;

typedef struct builder {
    arena *memory;
    reporter *faults;
    const ptx_image_options *options;
    const ptx_module *module;
    ptx_symbols *symbols;
    bool keeps_origins;
    unsigned sm;
    bool is_accelerated;              /* as sm_90a is */
    bool has_own_dies, has_own_lines; /* the image has those of the module's sections */
    listing text;
    object output;

    place *places; /* by symbol id */
    VECTOR(function) functions;
    VECTOR(site) sites;
    VECTOR(ptx_node) locs, files, aliases, section_statements;
    VECTOR(supplied_section) supplied;
    map supplied_numbers; /* the address of a name -> index + 1 */
    map claimed_names;    /* the address of a name -> a bit each for a function and a data label */
    VECTOR(line_row) rows;
} builder;

/* Returns the non-relocated image in a block of `memory`. */
uint8_t *build_image(reporter *faults, const ptx_image_options *options, arena *memory,
                     size_t *size);

/* Runs every step but the writing. The builder starts zeroed, but for `keeps_origins`. */
void build_object(builder *build, reporter *faults, const ptx_image_options *options);

/* Reports a function, or a label in a section, whose name another one has. */
bool claim_name(builder *build, ptx_node node);

/* notes.c */
void add_notes(builder *build);

/* code.c: finds the functions and the statements that later steps need, and places the code. */
void lay_out_code(builder *build);

/* variables.c */
void lay_out_variables(builder *build);

/* elf_symbols.c */
void add_elf_symbols(builder *build);

/* The ELF symbol and the offset from it that give the address of `target`. False if it has none. */
bool address_of_symbol(const builder *build, ptx_symbol target, uint32_t *elf_symbol,
                       uint64_t *offset);

/* code.c and initializers.c: fill the loaded sections. */
void add_code(builder *build);
void add_initializers(builder *build);

/* sections.c: gathers the bytes of `.section` and `@@DWARF`, with zeros for the references. */
void assemble_sections(builder *build);

/* NULL if the module has no such section. */
supplied_section *find_supplied(const builder *build, const char *name);

/* The module's section of that name, for appending to, or else a new one. */
section *debug_section(builder *build, const char *name);

/* registers.c: also settles the size of each frame. */
void add_register_maps(builder *build);

/* references.c */
void resolve_references(builder *build);

/* Has no offset or width yet, and no name unless the operand starts with one. */
reference reference_in(const builder *build, ptx_node operand);

/* The offset in .debug_str that the `function_name` of a `.loc` gives. */
uint32_t resolve_function_name(builder *build, ptx_node operand);

/* frames.c and lines.c */
void add_frames(builder *build);
void add_lines(builder *build);

static inline function *function_of(const builder *build, ptx_symbol symbol)
{
    const uint32_t number = build->places[symbol.id].function;

    return number != 0 ? &build->functions.items[number - 1] : NULL;
}

#endif
