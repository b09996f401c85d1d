/* The names of source files. PTX strings have no escapes, but compilers that build on LLVM write a
 * name as C would, with `\303\251` for an accent and `\\` for a backslash. Others write the name as
 * it is, so a backslash may also just separate the parts of a Windows path. */
#ifndef PTX_SUPPORT_FILE_NAME_H
#define PTX_SUPPORT_FILE_NAME_H

#include "support/arena.h"

/* The name that the text stands for: the text itself, unless LLVM could have written every
 * backslash in it. */
const char *file_name_decode(arena *memory, const char *text);

/* Text for a PTX string that decodes to `name`: the name itself, if that will do. */
const char *file_name_encode(arena *memory, const char *name);

/* Puts the directory, which may be empty, before a name that is not absolute. */
const char *file_name_join(arena *memory, const char *directory, const char *name);

/* ptxas copies the text of a `.file` into a line table, split at its last slash or backslash, even
 * one that starts an escape. This gives the name from the two parts. */
const char *file_name_from_table(arena *memory, const char *directory, const char *base);

/* Whether the names may mean one file, as far as their text tells: without `.` and `..`, they are
 * equal, or one is relative and is the last components of the other. */
bool file_names_agree(arena *memory, const char *first, const char *second);

#endif
