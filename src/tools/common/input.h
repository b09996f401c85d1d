/* Reading and parsing one input. The path "-" is standard input. */
#ifndef TOOLS_INPUT_H
#define TOOLS_INPUT_H

#include "tools/common/cli.h"

typedef struct input {
    const char *name; /* for messages */
    char *text;       /* followed by a NUL */
    size_t length;
    size_t first_line;         /* of the text, if that is part of a file; else 0 */
    size_t kept_syntax_errors; /* as in ptx_module_options */
    ptx_module *module;
} input;

bool is_standard_input(const char *path);

/* What messages call it. `stdin_name` may be NULL. */
const char *input_name(const char *path, const char *stdin_name);

/* Reads the bytes into a zeroed `file`, and reports nothing. Returns an errno value: EFBIG if there
 * are more than `most`. Call input_close() whatever it is. */
int input_load(input *file, const char *path, size_t most);

/* Each of these reports its own trouble to `errors`. `stdin_name` is the name to show for
 * standard input, and may be NULL. Call input_close() whatever they return. */

/* Reads the bytes, up to PTX_MAX_TEXT_LENGTH of them. */
exit_status input_read(input *file, const char *path, const char *stdin_name, FILE *errors);

/* The same with another limit, of whole MiB. */
exit_status input_read_up_to(size_t most, input *file, const char *path, const char *stdin_name,
                             FILE *errors);

/* Parses the text that `file` has. Syntax errors are left in the module. */
exit_status input_parse_text(input *file, FILE *errors);

/* Reads and parses. Syntax errors are left in the module. */
exit_status input_parse(input *file, const char *path, const char *stdin_name, FILE *errors);

/* The same, but syntax errors are shown and give EXIT_FAULT. */
exit_status input_parse_cleanly(input *file, const char *path, const char *stdin_name,
                                FILE *errors);

/* EXIT_FAULT if the parsed file has nothing but comments. The message calls it `name`. */
exit_status input_require_ptx(const input *file, const char *name, FILE *errors);

void input_close(input *file);

#endif
