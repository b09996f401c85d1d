#include "tools/common/config/config_file.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/common/saved_text.h"
#include "tools/common/source_path.h"

#define BLANKS " \t"

/* SETTING_LIMIT if none has the name. */
static setting_kind setting_named(const char *name)
{
    static const struct {
        const char *name;
        setting_kind kind;
    } known[] = {{"enable", SETTING_ENABLE},  {"disable", SETTING_DISABLE},
                 {"deny", SETTING_DENY},      {"fail-on", SETTING_FAIL_ON},
                 {"target", SETTING_TARGET},  {"arch", SETTING_ARCH},
                 {"optix", SETTING_OPTIX},    {"ptx-version", SETTING_PTX_VERSION},
                 {"exclude", SETTING_EXCLUDE}};

    for (size_t index = 0; index < sizeof known / sizeof *known; index++) {
        if (strcmp(name, known[index].name) == 0)
            return known[index].kind;
    }
    return SETTING_LIMIT;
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
static bool apply_line(settings *chosen, char *line, const char *folder, complaint *why)
{
    char *name = strncmp(line, "--", 2) == 0 ? line + 2 : line;
    char *name_end = name + strcspn(name, "=" BLANKS);
    const char *value = name_end + strspn(name_end, "=" BLANKS);

    *name_end = '\0';

    const setting_kind kind = setting_named(name);

    if (kind == SETTING_LIMIT)
        snprintf(why->text, sizeof why->text,
                 "expected --enable, --disable, --deny, --fail-on, --exclude, --arch, "
                 "--target, --ptx-version or --optix, not '%.64s'",
                 line);
    else if ((kind != SETTING_OPTIX) != (*value != '\0'))
        snprintf(why->text, sizeof why->text, "option '--%s' %s", name,
                 *value ? "takes no value" : "needs a value");
    else
        return settings_apply(chosen, (setting){kind, value, folder}, why);
    return false;
}

char *directory_of(const char *path)
{
    char *copy = cli_allocated(strdup(path));
    char *directory = cli_allocated(strdup(dirname(copy)));

    free(copy);
    return directory;
}

bool config_file_read(input *file, const char *path, settings *chosen, FILE *errors)
{
    char *rest = saved_text_read(file, path, NULL, errors);
    char *directory = directory_of(path), *folder = absolute_path(directory);
    bool is_sound = rest != NULL;
    complaint why;

    for (size_t number = 1; rest && is_sound; number++) {
        char *line = trim(saved_text_next_line(&rest));

        is_sound = !*line || apply_line(chosen, line, folder, &why);
        if (!is_sound)
            cli_error(errors, "%s:%zu: %s", path, number, why.text);
    }
    free(folder);
    free(directory);
    return is_sound;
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

typedef enum presence {
    ABSENT,
    PRESENT,
    UNUSABLE
} presence;

/* A link that leads nowhere is a mistake, and is not passed over. Nor is a folder that may hold the
 * file for all we can tell. */
static presence presence_of(const char *path, FILE *errors)
{
    struct stat status;

    if (lstat(path, &status) != 0) {
        if (errno == ENOENT || errno == ENOTDIR)
            return ABSENT;
        cli_error(errors, "cannot look for %s: %s; use --config=FILE or --no-config", path,
                  strerror(errno));
        return UNUSABLE;
    }
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        cli_error(errors, "%s: not a regular file", path);
        return UNUSABLE;
    }
    return PRESENT;
}

bool config_file_find(const char *directory, char **path, FILE *errors)
{
    char *folder = project_path(directory);
    presence found = ABSENT;

    for (*path = NULL; folder && found == ABSENT; folder = parent_of(folder)) {
        char *candidate = cli_format("%s/" CONFIG_NAME, folder);

        found = presence_of(candidate, errors);
        if (found == PRESENT)
            *path = candidate;
        else
            free(candidate);
    }
    free(folder);
    return found != UNUSABLE;
}
