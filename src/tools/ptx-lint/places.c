#include "tools/ptx-lint/places.h"

#include <stdlib.h>
#include <string.h>

/* Counting from the start of the line would be quadratic on a long line with many findings. */
enum {
    BLOCK_SIZE = 256
};

static uint32_t count_characters(const char *text, size_t length)
{
    uint32_t count = 0;

    for (size_t at = 0; at < length; at++)
        count += ((unsigned char)text[at] & 0xc0) != 0x80;
    return count;
}

static uint32_t *index_characters(const input *file)
{
    const size_t blocks = file->length / BLOCK_SIZE;
    uint32_t *before = cli_allocated(calloc(blocks + 1, sizeof *before));

    for (size_t block = 0; block < blocks; block++)
        before[block + 1] =
            before[block] + count_characters(file->text + block * BLOCK_SIZE, BLOCK_SIZE);
    return before;
}

static uint32_t characters_before(place_finder *finder, uint32_t offset)
{
    const uint32_t rest = offset % BLOCK_SIZE;

    if (!finder->characters_before)
        finder->characters_before = index_characters(finder->file);
    return finder->characters_before[offset / BLOCK_SIZE] +
           count_characters(finder->file->text + (offset - rest), rest);
}

static ptx_position position_in_characters(place_finder *finder, uint32_t offset)
{
    const ptx_position position = ptx_module_position(finder->file->module, offset);
    const uint32_t line_start = offset - (position.column - 1);

    return (ptx_position){position.line, 1 + characters_before(finder, offset) -
                                             characters_before(finder, line_start)};
}

const char *project_path(const place_finder *finder, const char *path)
{
    const size_t length = finder->directory ? strlen(finder->directory) : 0;

    if (length > 0 && strncmp(path, finder->directory, length) == 0 && path[length] == '/')
        path += length + strspn(path + length, "/");
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    return path;
}

place place_of(place_finder *finder, const ptx_diagnostic *diagnostic)
{
    const char *const source_file = ptx_diagnostic_source_file(diagnostic);
    const ptx_span span = ptx_diagnostic_span(diagnostic);
    place found = {.path = project_path(finder, source_file ? source_file : finder->file->name),
                   .start = ptx_diagnostic_position(diagnostic)};

    if (!source_file && found.start.line != 0) {
        found.start = position_in_characters(finder, span.start);
        found.end = position_in_characters(finder, span.end);
    }
    return found;
}

static bool is_in_project(const place_finder *finder, const char *path)
{
    path = project_path(finder, path);
    return path[0] != '/' && strncmp(path, "../", 3) != 0;
}

/* The notes run from the innermost inlined function outward. The first ones are often in a
 * toolkit's headers, which no pull request holds. */
const ptx_diagnostic *anchor_of(const place_finder *finder, const ptx_diagnostic *finding)
{
    const ptx_diagnostic *anchor = finding;

    for (const ptx_diagnostic *note = finding;
         finder->prefer_source && (note = ptx_diagnostic_next_note(note));) {
        const char *const path = ptx_diagnostic_source_file(note);
        if (!path || ptx_diagnostic_position(note).line == 0)
            continue;
        anchor = note;
        if (is_in_project(finder, path))
            break;
    }
    return anchor;
}

void place_finder_free(place_finder *finder)
{
    free(finder->characters_before);
}
