#include "tools/ptx-lint/config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/common/config/config_file.h"

typedef struct config {
    struct config *next;
    char *path; /* "" for the command line alone */
    input file; /* which the settings point into */
    settings chosen;
} config;

static const settings *settings_from(config_cache *configs, const char *path)
{
    const lint_options *options = configs->options;
    complaint why;

    for (const config *known = configs->known; known; known = known->next) {
        if (strcmp(known->path, path) == 0)
            return &known->chosen;
    }

    config *made = cli_allocated(malloc(sizeof *made));

    *made = (config){configs->known, cli_allocated(strdup(path)), .chosen = settings_new()};
    configs->known = made;
    if (*path && !config_file_read(&made->file, made->path, &made->chosen, stderr))
        exit(EXIT_TROUBLE);
    for (size_t index = 0; index < options->change_count; index++)
        (void)settings_apply(&made->chosen, options->changes[index], &why);
    return &made->chosen;
}

const settings *config_for(config_cache *configs, const char *input_path)
{
    const lint_options *options = configs->options;
    struct stat status;

    if (options->config_path)
        return settings_from(configs, options->config_path);
    if (is_standard_input(input_path))
        input_path = options->stdin_name;
    else if (stat(input_path, &status) != 0 && errno == EACCES)
        return config_of_command_line(configs); /* it will be reported, and not checked */

    char *directory = directory_of(input_path);

    if (!configs->latest || strcmp(directory, configs->latest_directory) != 0) {
        char *path;

        if (!config_file_find(directory, &path, stderr))
            exit(EXIT_TROUBLE);
        configs->latest = settings_from(configs, path ? path : "");
        free(path);
    }
    free(configs->latest_directory);
    configs->latest_directory = directory;
    return configs->latest;
}

const settings *config_of_command_line(config_cache *configs)
{
    return settings_from(configs, "");
}

void config_cache_free(config_cache *configs)
{
    while (configs->known) {
        config *known = configs->known;

        configs->known = known->next;
        settings_free(&known->chosen);
        input_close(&known->file);
        free(known->path);
        free(known);
    }
    free(configs->latest_directory);
}
