/* Finding and reading a `.ptx-lint` file. These report their own trouble to `errors`. */
#ifndef TOOLS_CONFIG_FILE_H
#define TOOLS_CONFIG_FILE_H

#include "tools/common/config/settings.h"
#include "tools/common/input.h"

#define CONFIG_NAME ".ptx-lint"

/* To free(). */
char *directory_of(const char *path);

/* Sets `*path` to the nearest one at or above `directory`, to free(), or to NULL. The directory
 * need not exist. False if one on the way cannot be searched, or what is found is no file. */
bool config_file_find(const char *directory, char **path, FILE *errors);

/* Applies its lines to `chosen`, which then points into `file`. False if it is unreadable or has a
 * mistake. Call input_close() in either case. */
bool config_file_read(input *file, const char *path, settings *chosen, FILE *errors);

#endif
