/* What the programs in this folder share. Each defines program_run(). */
#ifndef TESTS_ELF_PROGRAM_H
#define TESTS_ELF_PROGRAM_H

#include "elf/cubin/cubin.h"

/* `arguments` ends with NULL, and has at least `program_least_arguments` before that. An error
 * that is reported makes the program fail. */
void program_run(reporter *faults, char **arguments);
extern const char program_usage[];
extern const int program_least_arguments;

buffer program_read(reporter *faults, const char *path);
cubin program_read_image(reporter *faults, const char *path);

/* Refuses a name that the image does not define. */
const cubin_symbol *program_symbol(reporter *faults, const cubin *file, const char *name);

#endif
