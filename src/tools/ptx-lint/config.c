#include "tools/ptx-lint/config.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/common/source_path.h"
#include "tools/ptx-lint/saved_text.h"

#define CONFIG_NAME ".ptx-lint"
#define BLANKS " \t"

enum {
    MAX_CONFIG_MIB = 1
};

typedef struct config {
    struct config *next;
    char *path; /* "" for the command line alone */
    input file; /* which the settings point into */
    settings chosen;
} config;

/* Cuts off a comment, and the blanks at both ends. */
static char *trim(char *line)
{
    size_t length = strcspn(line, "#");

    while (length > 0 && strchr(BLANKS, line[length - 1]))
        length--;
    line[length] = '\0';
    return line + strspn(line, BLANKS);
}

/* A line is `--name=value`, where the dashes may be left out and blanks may stand for the `=`. */
static bool apply_line(settings *chosen, char *line, const char *folder, complaint *why)
{
    char *name = strncmp(line, "--", 2) == 0 ? line + 2 : line;
    char *name_end = name + strcspn(name, "=" BLANKS);
    const char *value = name_end + strspn(name_end, "=" BLANKS);

    *name_end = '\0';

    const cli_option *option = cli_option_named(name);

    if (!option || option->id < SETTING_ENABLE || option->id >= SETTING_LIMIT)
        snprintf(why->text, sizeof why->text,
                 "expected --enable, --disable, --deny, --fail-on, --exclude, --arch, "
                 "--target, --ptx-version or --optix, not '%.64s'",
                 line);
    else if ((option->value != NULL) != (*value != '\0'))
        snprintf(why->text, sizeof why->text, "option '--%s' %s", option->name,
                 *value ? "takes no value" : "needs a value");
    else
        return settings_apply(chosen, (setting){(setting_kind)option->id, value, folder}, why);
    return false;
}

static char *directory_of(const char *path)
{
    char *copy = cli_allocated(strdup(path));
    char *directory = cli_allocated(strdup(dirname(copy)));

    free(copy);
    return directory;
}

/* Cuts the next line off `*rest`, which is NULL after the last. LF, CRLF and CR all end one. */
static char *next_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");

    *rest = *end ? end + (strncmp(end, "\r\n", 2) == 0 ? 2 : 1) : NULL;
    *end = '\0';
    return line;
}

static void read_config(config *into)
{
    char *rest = saved_text_read(&into->file, into->path, MAX_CONFIG_MIB);
    char *directory = directory_of(into->path), *folder = absolute_path(directory);
    complaint why;

    for (size_t number = 1; rest; number++) {
        char *line = trim(next_line(&rest));

        if (*line && !apply_line(&into->chosen, line, folder, &why)) {
            cli_error(stderr, "%s:%zu: %s", into->path, number, why.text);
            exit(EXIT_TROUBLE);
        }
    }
    free(folder);
    free(directory);
}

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
    if (*path)
        read_config(made);
    for (size_t index = 0; index < options->change_count; index++)
        (void)settings_apply(&made->chosen, options->changes[index], &why);
    return &made->chosen;
}

/* Takes `folder`, which is as project_path() gives it or climbs from there by `..`. NULL above the
 * root. A relative path is kept so, since it works where a folder further up cannot be searched. */
static char *parent_of(char *folder)
{
    char *absolute = absolute_path(folder), *parent = NULL;

    if (strcmp(folder, ".") == 0 && strcmp(absolute, "/") != 0)
        parent = cli_format("..");
    else if (strcmp(absolute, "/") != 0)
        parent = strcmp(folder, "..") == 0 || strncmp(folder, "../", 3) == 0
                     ? cli_format("../%s", folder)
                     : directory_of(folder);
    free(absolute);
    free(folder);
    return parent;
}

/* A link that leads nowhere is a mistake, and is not passed over. Nor is a folder that may hold the
 * file for all we can tell. */
static bool is_there(const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0) {
        if (errno == ENOENT || errno == ENOTDIR)
            return false;
        cli_error(stderr, "cannot look for %s: %s; use --config=FILE or --no-config", path,
                  strerror(errno));
        exit(EXIT_TROUBLE);
    }
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        cli_error(stderr, "%s: not a regular file", path);
        exit(EXIT_TROUBLE);
    }
    return true;
}

/* The path to free(), or NULL. The directory need not exist: --stdin-filename may name it. */
static char *find_upward(const char *directory)
{
    for (char *folder = project_path(directory); folder; folder = parent_of(folder)) {
        char *path = cli_format("%s/" CONFIG_NAME, folder);

        if (is_there(path)) {
            free(folder);
            return path;
        }
        free(path);
    }
    return NULL;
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
        char *path = find_upward(directory);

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
