#include "tools/common/report/sources.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/common/array.h"
#include "tools/common/input.h"
#include "tools/common/source_path.h"

enum {
    MAX_SOURCE_SIZE = 64 << 20
};

struct source_file {
    char *path;
    bool was_tried;
    ptx_suppressions *suppressions; /* NULL if it was not read */
    char *text;                     /* with a NUL for each newline */
    const char **lines;
    size_t line_count;
};

source_file *source_named(source_set *sources, const char *name)
{
    size_t *number = hash_table_slot(&sources->by_name, hash_text(0, name));

    if (*number == 0) {
        source_file *file = cli_allocated(calloc(1, sizeof *file));

        file->path = source_path(name, sources->holder);
        ARRAY_PUSH(sources->files, sources->count, file);
        *number = sources->count;
    }
    return sources->files[*number - 1];
}

const char *source_file_path(const source_file *file)
{
    return file->path;
}

/* As compilers read it: a CR alone ends a line, and a NUL is a blank. So is a no-break space, which
 * comes with a comment that was pasted from a web page. */
static void tidy(char *text, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '\r' && text[at + 1] != '\n')
            text[at] = '\n';
        else if (text[at] == '\0')
            text[at] = ' ';
        else if (text[at] == '\xc2' && text[at + 1] == '\xa0')
            text[at] = text[at + 1] = ' ';
    }
}

static void take_text(source_file *file, input *read)
{
    tidy(read->text, read->length);
    (void)ptx_suppressions_read(read->text, read->length, NULL, &file->suppressions);
    (void)cli_allocated(file->suppressions);
    if (!is_in_project(file->path))
        return;
    file->text = read->text;
    read->text = NULL;
    for (char *rest = file->text; rest && *rest;)
        ARRAY_PUSH(file->lines, file->line_count, strsep(&rest, "\n"));
}

/* The PTX chooses the path, so it may be of a pipe, a device or something in /proc, which can
 * block. None of those has a size. */
static void read_once(source_file *file)
{
    struct stat status;
    input read = {0};

    if (file->was_tried)
        return;
    file->was_tried = true;
    if (is_standard_input(file->path) || stat(file->path, &status) != 0 ||
        !S_ISREG(status.st_mode) || status.st_size == 0)
        return;

    const int error = input_load(&read, file->path, MAX_SOURCE_SIZE);

    if (error == ENOMEM)
        cli_out_of_memory();
    if (error == 0)
        take_text(file, &read);
    input_close(&read);
}

bool source_file_suppresses(source_file *file, const char *word, uint32_t line)
{
    read_once(file);
    return file->suppressions && ptx_suppressions_cover(file->suppressions, word, line);
}

const char *source_file_line(source_file *file, uint32_t line)
{
    read_once(file);
    return line > 0 && line <= file->line_count ? file->lines[line - 1] : "";
}

uint32_t source_file_line_hash(source_file *file, uint32_t line)
{
    const char *text = source_file_line(file, line);

    return line > 0 && line <= file->line_count ? hash_line(text, strlen(text)) : 0;
}

void source_set_free(source_set *sources)
{
    for (size_t index = 0; index < sources->count; index++) {
        source_file *file = sources->files[index];

        ptx_suppressions_free(file->suppressions);
        free(file->lines);
        free(file->text);
        free(file->path);
        free(file);
    }
    free(sources->files);
    hash_table_free(&sources->by_name);
}
