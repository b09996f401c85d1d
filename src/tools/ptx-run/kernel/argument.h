/* One argument of a kernel, from the command line. docs/ptx-run.md lists the spellings. */
#ifndef PTX_RUN_ARGUMENT_H
#define PTX_RUN_ARGUMENT_H

#include <ptx/run.h>

#include "tools/common/text_stream.h"
#include "tools/ptx-run/kernel/npy.h"

/* It stays zeroed unless it is a buffer. */
typedef struct argument {
    ptx_run_address address;
    size_t size;
    const char *output;       /* a path, "-" to print it, or NULL */
    text_stream file;         /* what goes to that path: its header, and later its data */
    const element_type *type; /* these two only if it is not from a file */
    npy_shape shape;
} argument;

/* Writes the parameter's value at `value`. Reports its own trouble. `out` must not move, and needs
 * argument_free() whatever this returns. */
exit_status argument_read(argument *out, const char *text, const ptx_run_parameter *parameter,
                          ptx_run_device *device, void *value);

/* Prints and saves those that have an output: all of the files, or none. */
exit_status arguments_write(argument *arguments, size_t count, ptx_run_device *device);

void argument_free(argument *done);

#endif
