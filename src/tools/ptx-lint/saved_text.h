/* Reading a file that people keep and edit: a `.ptx-lint` or a baseline. */
#ifndef PTX_LINT_SAVED_TEXT_H
#define PTX_LINT_SAVED_TEXT_H

#include "tools/common/input.h"

/* The text, past a byte-order mark. It lasts until input_close(). Exits with EXIT_TROUBLE if the
 * file cannot be read, is too large, or is not text. */
char *saved_text_read(input *file, const char *path, unsigned most_mebibytes);

#endif
