/* A small compile unit for a module without DIEs. Debuggers reach lines only through one. */
#ifndef PTX_DWARF_WRITE_UNIT_H
#define PTX_DWARF_WRITE_UNIT_H

#include "dwarf/write/line_program.h"

typedef struct unit_function {
    const char *name;
    bool is_external;
    line_sequence code;
} unit_function;

/* A function that is inlined somewhere in the unit. */
typedef struct inlined_function {
    uint32_t linkage_name;    /* an offset in .debug_str */
    const char *const *names; /* its scopes, outermost first, and then its own name */
    size_t name_count;
} inlined_function;

enum {
    FIRST_EXTRA_ABBREVIATION = 10
};

/* More DIEs, of another writer's: the first children of the unit, and of each function. */
typedef struct unit_extras {
    const uint8_t *abbreviations;
    size_t abbreviations_size;
    void (*add_to_unit)(void *context, buffer *out);
    void (*add_to_function)(void *context, buffer *out, size_t function_index);
    void *context;
} unit_extras;

typedef struct compile_unit {
    dwarf_output info, ranges;
    buffer *abbreviations;
    const char *producer, *name;
    size_t lines; /* the offset of its program in .debug_line */
    const unit_function *functions;
    size_t function_count;
    const inlined_function *inlined;
    size_t inlined_count;
    const unit_extras *extras; /* may be NULL */
    /* Called after each function's DIEs, so that the caller can stop a unit that grows too large.
     */
    void (*on_progress)(void *context, size_t function_index, size_t unit_size);
    void *context;
} compile_unit;

/* Describes the functions, and the inlined calls in their rows. */
void put_compile_unit(arena *memory, const compile_unit *unit);

#endif
