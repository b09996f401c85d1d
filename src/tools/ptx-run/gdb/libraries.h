/* The images that gdb reads: the launcher as its program, and each module as a shared library. */
#ifndef PTX_RUN_GDB_LIBRARIES_H
#define PTX_RUN_GDB_LIBRARIES_H

#include "tools/ptx-run/gdb/state.h"

void add_launcher(gdb_stub *stub);

/* For the module of the present event. */
void add_library(gdb_stub *stub);
void remove_library(gdb_stub *stub);

/* NULL if it has none. */
const library *library_of(const gdb_stub *stub, const ptx_run_module *module);

void write_library_name(const library *file, FILE *out);
void write_library_list(gdb_stub *stub, FILE *out);

/* Answers what follows `vFile:`. There are no other files. */
void answer_file_request(gdb_stub *stub, const char *request, FILE *reply);

#endif
