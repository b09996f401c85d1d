/* The settings of each input: those of its `.ptx-lint`, then those of the command line. */
#ifndef PTX_LINT_CONFIG_H
#define PTX_LINT_CONFIG_H

#include "tools/ptx-lint/options.h"

/* Start one as `config_cache configs = {.options = options}`. */
typedef struct config_cache {
    const lint_options *options;
    struct config *known;
    char *latest_directory;
    const settings *latest;
} config_cache;

/* What the nearest `.ptx-lint` at or above the input's directory says, and then the command line.
 * The cache owns the result. Exits with EXIT_TROUBLE if that file is unreadable or has a mistake,
 * or if a directory on the way to it cannot be searched. */
const settings *config_for(config_cache *configs, const char *input_path);

/* What the command line says by itself. */
const settings *config_of_command_line(config_cache *configs);

void config_cache_free(config_cache *configs);

#endif
