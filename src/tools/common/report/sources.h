/* The source files that the `.file` directives of one input name. */
#ifndef TOOLS_SOURCES_H
#define TOOLS_SOURCES_H

#include "tools/common/cli.h"
#include "tools/common/hash.h"

typedef struct source_file source_file;

/* Start one as `source_set sources = {.holder = path_of_the_input}`. */
typedef struct source_set {
    const char *holder;
    hash_table by_name; /* to 1 + an index in `files` */
    source_file **files;
    size_t count;
} source_set;

/* The set owns the result. It is read when its lines are first asked about, and one that cannot be
 * read has no lines: PTX is often checked far from its sources. */
source_file *source_named(source_set *sources, const char *name);

/* As source_path() gives it. */
const char *source_file_path(const source_file *file);

/* Whether a `ptx-lint:` comment lists `word` for that line. */
bool source_file_suppresses(source_file *file, const char *word, uint32_t line);

/* The text of that line, or "". A report shows it, so only files in the project have one. */
const char *source_file_line(source_file *file, uint32_t line);

/* hash_line() of the same, or 0. */
uint32_t source_file_line_hash(source_file *file, uint32_t line);

void source_set_free(source_set *sources);

#endif
