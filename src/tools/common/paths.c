#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for FNM_LEADING_DIR */
#include "tools/common/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/common/array.h"
#include "tools/common/input.h"

static void add(path_list *list, const char *path)
{
    ARRAY_PUSH(list->paths, list->count, cli_allocated(strdup(path)));
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The path from the root, without `.`, `..` or repeated slashes. It need not exist. To free(). */
static char *from_root(const char *path)
{
    char *directory = path[0] == '/' ? NULL : cli_real_path(".");
    char *joined = cli_format("%s/%s", directory ? directory : "", path);
    char *end = joined;

    for (const char *part = joined; *(part += strspn(part, "/"));) {
        const size_t length = strcspn(part, "/");
        if (length == 2 && starts_with(part, "..")) {
            while (end > joined && *--end != '/')
                continue;
        } else if (length > 1 || *part != '.') {
            *end++ = '/';
            end = (char *)memmove(end, part, length) + length;
        }
        part += length;
    }
    *end = '\0';
    free(directory);
    return joined;
}

/* The part of a path from the root that it does not share with the working directory. */
static const char *beyond_working_directory(const char *path)
{
    char *directory = from_root(".");
    const char *rest = path;

    for (size_t at = 0; path[at] && (at == 0 || directory[at - 1] == path[at - 1]); at++) {
        if (path[at] == '/' && (directory[at] == '/' || directory[at] == '\0'))
            rest = path + at;
    }
    free(directory);
    return rest;
}

bool path_matches(const char *pattern, const char *path)
{
    const bool is_anchored =
        pattern[0] == '/' || starts_with(pattern, "./") || starts_with(pattern, "../");
    char *glob = is_anchored ? from_root(pattern) : cli_format("*/%s", pattern);
    char *whole = from_root(path);
    const char *subject = is_anchored ? whole : beyond_working_directory(whole);

    for (size_t length = strlen(glob); length > 0 && glob[length - 1] == '/';)
        glob[--length] = '\0';
    const bool matches = pattern[0] && fnmatch(glob, subject, FNM_LEADING_DIR) == 0;
    free(glob);
    free(whole);
    return matches;
}

static bool is_excluded(const path_search *search, const char *path)
{
    for (size_t index = 0; index < search->excluded_count; index++) {
        if (path_matches(search->excluded[index], path))
            return true;
    }
    return false;
}

/* Something in a folder. */
typedef struct entry {
    const char *folder, *name, *path;
    mode_t mode; /* of a link itself */
} entry;

/* CMake identifies a compiler in CMakeFiles/VERSION, and runs try_compile() in the other two. */
static bool is_cmake_probe(const entry *inner)
{
    const char *name = inner->name;
    const bool is_version =
        fnmatch("[0-9]*.[0-9]*.[0-9]*", name, 0) == 0 && fnmatch("*.dir", name, 0) != 0;

    return (is_version || strcmp(name, "CMakeScratch") == 0 || strcmp(name, "CMakeTmp") == 0) &&
           fnmatch("*CMakeFiles/", inner->folder, 0) == 0;
}

/* As libk.so and libk.so.1 are for libk.so.1.0, which the walk meets by itself. */
static bool is_link_to_neighbour(const entry *file)
{
    char target[PATH_MAX];
    const ssize_t length = S_ISLNK(file->mode) ? readlink(file->path, target, sizeof target) : 0;

    return length > 0 && target[0] != '.' && !memchr(target, '/', (size_t)length);
}

/* A broken link named *.ptx counts, so that it is reported. A pipe or a device would block. */
static bool is_input(const path_search *search, const entry *file)
{
    const bool is_named_ptx = fnmatch("*.ptx", file->name, 0) == 0;
    struct stat target;

    if (!is_named_ptx && (!search->is_wanted || is_link_to_neighbour(file)))
        return false;
    if (stat(file->path, &target) != 0)
        return is_named_ptx;
    return S_ISREG(target.st_mode) && (is_named_ptx || search->is_wanted(file->path));
}

static int is_visible(const struct dirent *listed)
{
    return listed->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static exit_status unreadable(const char *path, int error)
{
    cli_error(stderr, "cannot read %s: %s", path, strerror(error));
    return EXIT_TROUBLE;
}

static exit_status walk(path_list *list, const char *directory, const path_search *search);

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds the depth */
static exit_status visit(path_list *list, entry found, const path_search *search)
{
    struct stat file;

    if (is_excluded(search, found.path))
        return EXIT_CLEAN;
    if (lstat(found.path, &file) != 0)
        return unreadable(found.path, errno);
    found.mode = file.st_mode;
    if (S_ISDIR(found.mode))
        return is_cmake_probe(&found) ? EXIT_CLEAN : walk(list, found.path, search);
    if (is_input(search, &found))
        add(list, found.path);
    return EXIT_CLEAN;
}

/* fts and nftw take a failure to list a folder for the end of it; scandir() does not.
 * NOLINTNEXTLINE(misc-no-recursion) */
static exit_status walk(path_list *list, const char *directory, const path_search *search)
{
    struct dirent **listed;
    const int count = scandir(directory, &listed, is_visible, compare_names);

    if (count < 0)
        return unreadable(directory, errno);

    char *folder =
        cli_format("%s%s", directory, directory[strlen(directory) - 1] == '/' ? "" : "/");
    exit_status status = EXIT_CLEAN;

    for (int index = 0; index < count; index++) {
        char *path = cli_format("%s%s", folder, listed[index]->d_name);

        status =
            worse(status, visit(list, (entry){folder, listed[index]->d_name, path, 0}, search));
        free(path);
        free(listed[index]);
    }
    free(folder);
    free(listed);
    return status;
}

static exit_status add_directory(path_list *list, const char *directory, const path_search *search)
{
    const size_t earlier = list->count;
    const exit_status status = walk(list, directory, search);

    if (status != EXIT_CLEAN || list->count > earlier)
        return status;
    cli_error(stderr, "%s: found no *.ptx files%s%s", directory,
              search->is_wanted ? " and no binaries that hold PTX" : "",
              search->excluded_count > 0 ? ", other than what is excluded" : "");
    return EXIT_TROUBLE;
}

exit_status paths_search(path_list *list, char *const *arguments, size_t count,
                         const path_search *search)
{
    exit_status status = EXIT_CLEAN;

    *list = (path_list){0};
    for (size_t index = 0; index < count; index++) {
        char *const path = arguments[index];
        struct stat file;
        if (!is_standard_input(path) && stat(path, &file) == 0 && S_ISDIR(file.st_mode))
            status = worse(status, add_directory(list, path, search));
        else if (is_standard_input(path) || !is_excluded(search, path))
            add(list, path);
    }
    return status;
}

exit_status paths_collect(path_list *list, char *const *arguments, size_t count)
{
    return paths_search(list, arguments, count, &(path_search){0});
}

void paths_free(path_list *list)
{
    for (size_t index = 0; index < list->count; index++)
        free(list->paths[index]);
    free(list->paths);
}
