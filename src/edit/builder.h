/* The inside of a builder. */
#ifndef PTX_EDIT_BUILDER_H
#define PTX_EDIT_BUILDER_H

#include <ptx/build.h>

#include "edit/editor.h"
#include "support/buffer.h"

struct ptx_builder {
    arena *memory; /* a child of the module's */
    ptx_module *module;
    ptx_status status;
    ptx_place place;
    buffer comments; /* for the next statement */

    map prefixes;        /* the atom of a type to that of its registers' prefix */
    map ranges;          /* a body and a type to the COUNT node of their latest declaration */
    map latest_prefixes; /* the same to the prefix in it */
    map successors;      /* the atom of a prefix to that of the one after it, for longer runs */
    uint32_t next_name, next_prefix;

    bool knows_files; /* the module's `.file`s are looked for only when one is first needed */
    map files;        /* the atom of a path to its FILE node */
    uint32_t next_file;
};

/* One call of a builder: its arguments and its results. */
typedef struct build_step {
    ptx_builder *builder;
    const char *text;
    va_list *arguments; /* if `text` is a format */
    const void *bytes;
    uint64_t numbers[2];
    ptx_node node;
    const char *name;
} build_step;

/* Runs `work`, whose context is the step, as one edit, unless the builder has failed. Returns the
 * step, with empty results after a failure. */
build_step builder_run(edit_work *work, build_step step);

/* Adds statements at the builder's place, and returns the first. */
ptx_node builder_add(editor *edit, ptx_builder *builder, const char *text);

/* The function around the builder's place. */
ptx_node builder_function(editor *edit, const ptx_builder *builder);

/* As ptx_build_file() and ptx_build_name(), inside an edit. */
uint32_t builder_file(editor *edit, ptx_builder *builder, const char *path);
const char *builder_fresh_name(editor *edit, ptx_builder *builder, const char *stem);

/* A prefix for registers that the module has never held, such as "%A_". It lasts as the module. */
const char *builder_short_prefix(editor *edit, ptx_builder *builder);

/* The number that a `.file` declares. */
uint64_t builder_file_index(const ptx_module *module, ptx_node file);

/* Enters the node in `files`, if it is a `.file` and `knows_files` is set. */
void builder_note_file(ptx_builder *builder, ptx_node file);

#endif
