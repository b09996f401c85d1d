/* The state that the steps of an image's making share. build.c runs the steps. */
#ifndef PTX_ELF_IMAGE_BUILDER_H
#define PTX_ELF_IMAGE_BUILDER_H

#include <ptx/elf.h>
#include <ptx/symbols.h>

#include "dwarf/write/unit.h"
#include "elf/image/listing.h"
#include "elf/layout.h"
#include "elf/object/object.h"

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
    const function_layout *given; /* what a back end said of it */
    section *text;
    uint32_t elf_symbol;
    uint32_t size, prologue_size;
    uint64_t frame_size;
    uint32_t register_limit; /* the default layout has taken those from FIRST_REGISTER up to this */
    area locals, shared, parameters;
    slice sites, locs, rows;                  /* its part of the builder's vectors of these names */
    ptx_symbol first_register, last_register; /* a list through `next_register` */
} function;

/* Where a symbol of the module lies. */
typedef struct place {
    uint64_t offset;
    section *home;     /* NULL if it is in no section */
    uint32_t function; /* the number, from 1, of the function that it is or is in; or 0 */
    uint32_t elf_symbol;
    ptx_symbol next_register; /* of the same function */
    bool is_named_by_dies;    /* a register that a debugger will ask for */
} place;

/* The code of one instruction. */
typedef struct site {
    uint32_t offset, ptx_line;
    uint32_t loc; /* the `.loc` in force, from 1 in its function; 0 before the first */
} site;

/* An operand in a section that has a name in it. */
typedef struct reference {
    ptx_node operand, name; /* the first name in it */
    ptx_symbol symbol;      /* of that name */
    uint32_t offset, width;
} reference;

/* A section whose bytes the module gives. */
typedef struct supplied_section {
    section *output;
    ptx_node node;
    VECTOR(reference) references;
} supplied_section;

typedef struct builder {
    arena *memory;
    reporter *faults;
    const ptx_image_options *options;
    const ptx_module *module;
    const unit_extras
        *extras; /* for the unit of a module whose DIEs have no variables; may be NULL */
    ptx_symbols *symbols;
    unsigned sm;
    bool is_accelerated; /* the target has the suffix of sm_90a */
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

/* Reports a function, or a label in a section, whose name another one has. */
bool claim_name(builder *build, ptx_node node);

/* The function that a symbol is, or is declared in; or NULL. */
static inline function *function_of(const builder *build, ptx_symbol symbol)
{
    const uint32_t number = build->places[symbol.id].function;

    return number != 0 ? &build->functions.items[number - 1] : NULL;
}

#endif
