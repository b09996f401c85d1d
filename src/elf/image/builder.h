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
    slice ptx_rows, locs, runs, rows;         /* its part of the builder's vectors of these names */
    ptx_symbol first_register, last_register; /* a list through their rows */
} function;

/* Where a symbol of the module lies. Most symbols share one: the registers of a range, and the
 * labels of a function. */
typedef struct place {
    uint64_t offset;
    section *home;     /* NULL if it is in no section */
    uint32_t function; /* the number, from 1, of the function that it is or is in; or 0 */
    unsigned is_code_label : 1;
    unsigned elf_symbol : 31;
} place;

typedef struct symbol_row {
    uint32_t place; /* its number */
    union {
        uint32_t label_offset;
        ptx_symbol next_register; /* of its function */
    };
} symbol_row;

/* The numbers of a `.loc` or its `inlined_at`, read while the node is in the cache. */
typedef struct written_position {
    ptx_node node;
    uint32_t line, column; /* 0 if too large */
    unsigned file : 31;    /* VAST_FILE_INDEX if only the node has room for it */
    unsigned has_more_fields : 1;
} written_position;

enum {
    VAST_FILE_INDEX = INT32_MAX
};

/* The start of the code that one `.loc` is in force for. */
typedef struct loc_run {
    uint32_t offset;
    uint32_t loc; /* from 1 in its function */
} loc_run;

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
    arena *memory; /* of all but `text` and `output`, which outlast it */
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

    VECTOR(place) places;      /* the first is for the symbols that have none */
    symbol_row *symbol_rows;   /* by symbol id */
    VECTOR(ptx_symbol) stored; /* the functions, and the variables but for their registers */
    VECTOR(function) functions;
    buffer ptx_rows; /* the PTX line of each instruction, encoded */
    VECTOR(loc_run) runs;
    VECTOR(written_position) locs;
    VECTOR(ptx_node) files, aliases, section_statements;
    VECTOR(supplied_section) supplied;
    map supplied_numbers;  /* the address of a name -> index + 1 */
    map data_widths;       /* the address of a directive such as ".b32" -> its bytes */
    map claimed_names;     /* the address of a name -> a bit each for a function and a data label */
    VECTOR(line_row) rows; /* from `.loc` */
} builder;

written_position read_position(const ptx_module *module, ptx_node node);

/* Reports a function, or a label in a section, whose name another one has. */
bool claim_name(builder *build, ptx_node node);

/* Both results last until another symbol gets a place. */

static inline const place *place_of(const builder *build, ptx_symbol symbol)
{
    return &build->places.items[build->symbol_rows[symbol.id].place];
}

/* Gives the symbol a place, if it has none. */
place *own_place(builder *build, ptx_symbol symbol);

static inline uint64_t offset_of(const builder *build, ptx_symbol symbol)
{
    const place *where = place_of(build, symbol);

    return where->is_code_label ? build->symbol_rows[symbol.id].label_offset : where->offset;
}

/* The function that a symbol is, or is declared in; or NULL. */
static inline function *function_of(const builder *build, ptx_symbol symbol)
{
    const uint32_t number = place_of(build, symbol)->function;

    return number != 0 ? &build->functions.items[number - 1] : NULL;
}

#endif
