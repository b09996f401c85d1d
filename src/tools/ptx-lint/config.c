#include "tools/ptx-lint/config.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/common/input.h"

#define CONFIG_NAME "/.ptx-lint"
#define BLANKS " \t\r"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    MAX_CONFIG_SIZE = 1 << 20
};

typedef struct config {
    struct config *next;
    char *path; /* "" for the command line alone */
    input file; /* which the settings point into */
    settings chosen;
} config;

static _Noreturn void refuse(const char *path, const char *why)
{
    cli_error(stderr, "%s: %s", path, why);
    exit(EXIT_TROUBLE);
}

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
static bool apply_line(settings *chosen, char *line, complaint *why)
{
    static const struct option options[] = {SETTING_OPTIONS, {0}};
    char *name = strncmp(line, "--", 2) == 0 ? line + 2 : line;
    char *name_end = name + strcspn(name, "=" BLANKS);
    const char *value = name_end + strspn(name_end, "=" BLANKS);
    const struct option *option = options;

    *name_end = '\0';
    while (option->name && strcmp(option->name, name) != 0)
        option++;
    if (!option->name)
        snprintf(why->text, sizeof why->text,
                 "expected --enable, --disable, --deny, --target, --ptx-version or --optix, "
                 "not '%.64s'",
                 line);
    else if ((option->has_arg == required_argument) != (*value != '\0'))
        snprintf(why->text, sizeof why->text, "option '--%s' %s", option->name,
                 *value ? "takes no value" : "needs a value");
    else
        return settings_apply(chosen, (setting){(setting_kind)option->val, value}, why);
    return false;
}

static void read_config(config *into)
{
    input *file = &into->file;
    struct stat status;
    complaint why;

    if (stat(into->path, &status) == 0 && status.st_size > MAX_CONFIG_SIZE)
        refuse(into->path, "larger than the limit of 1 MiB");
    if (input_read(file, into->path, NULL, stderr) != EXIT_CLEAN)
        exit(EXIT_TROUBLE);
    if (strlen(file->text) + 1 < file->length)
        refuse(into->path, "holds a NUL byte; save it as UTF-8, not UTF-16");

    char *rest = file->text;

    if (strncmp(rest, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        rest += strlen(BYTE_ORDER_MARK);
    for (size_t number = 1; rest; number++) {
        char *line = trim(strsep(&rest, "\n"));

        if (*line && !apply_line(&into->chosen, line, &why)) {
            cli_error(stderr, "%s:%zu: %s", into->path, number, why.text);
            exit(EXIT_TROUBLE);
        }
    }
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
    made->chosen.check.max_errors = options->max_errors;
    return &made->chosen;
}

static char *directory_of(const char *path)
{
    char *copy = cli_allocated(strdup(path));
    char *directory = cli_allocated(strdup(dirname(copy)));

    free(copy);
    return directory;
}

/* The absolute path of the directory or, as --stdin-filename may name one that does not exist, of
 * the nearest above it. NULL if there is none. */
static char *resolve(const char *directory)
{
    char *path = cli_allocated(strdup(directory)), *resolved;

    while (!(resolved = realpath(path, NULL)) && strcmp(path, ".") != 0 && strcmp(path, "/") != 0) {
        char *parent = directory_of(path);

        free(path);
        path = parent;
    }
    free(path);
    return resolved;
}

/* The path to free(), or NULL. A link that leads nowhere is a mistake, and is not passed over. */
static char *find_upward(const char *directory)
{
    char *path = resolve(directory);
    struct stat status;

    if (!path)
        return NULL;
    path = cli_allocated(realloc(path, strlen(path) + sizeof CONFIG_NAME));
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        memcpy(end, CONFIG_NAME, sizeof CONFIG_NAME);
        if (lstat(path, &status) == 0) {
            if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
                refuse(path, "not a regular file");
            return path;
        }
        *end = '\0';
    }
    free(path);
    return NULL;
}

const settings *config_for(config_cache *configs, const char *input_path)
{
    const lint_options *options = configs->options;

    if (options->config_path)
        return settings_from(configs, options->config_path);
    if (is_standard_input(input_path) && options->stdin_name)
        input_path = options->stdin_name;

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
