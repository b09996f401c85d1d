/* Reading a file that people keep and edit: a `.ptx-lint`, or limits. */
#ifndef TOOLS_SAVED_TEXT_H
#define TOOLS_SAVED_TEXT_H

#include "tools/common/input.h"

/* The text, past a byte-order mark. It lasts until input_close(). NULL, with a message to
 * `errors`, if the file cannot be read, is too large, or is not text. */
char *saved_text_read(input *file, const char *path, const char *stdin_name, FILE *errors);

/* Cuts the next line off `*rest`, which is NULL after the last. LF, CRLF and CR all end one. */
char *saved_text_next_line(char **rest);

#endif
