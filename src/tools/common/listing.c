#include "tools/common/listing.h"

#include <ctype.h>
#include <string.h>

/* A listing is a series of these. Other headings than that of PTX name `elf` or `nvvm`.
 *
 *     member /build/libk.a:k.o:
 *
 *     Fatbin ptx code:
 *     ================
 *     arch = sm_80
 *     more about the entry
 *
 *     the module
 */

/* Removes `prefix` from the line, if it starts so. */
static bool take_prefix(text_slice *line, const char *prefix)
{
    const size_t length = strlen(prefix);

    if (line->length < length || memcmp(line->start, prefix, length) != 0)
        return false;
    *line = (text_slice){line->start + length, line->length - length};
    return true;
}

static bool starts_with(text_slice line, const char *prefix)
{
    return take_prefix(&line, prefix);
}

static bool is_heading(text_slice line)
{
    return (starts_with(line, "Fatbin ") || starts_with(line, "member ")) &&
           line.start[line.length - 1] == ':';
}

/* The next line, without the white space at its end. */
static text_slice read_line(listing *reader)
{
    const char *const start = reader->at;
    const char *end = memchr(start, reader->line_end, (size_t)(reader->end - start));

    reader->at = end ? end + 1 : reader->end;
    reader->lines_read++;
    for (end = reader->at; end > start && isspace((unsigned char)end[-1]);)
        end--;
    return (text_slice){start, (size_t)(end - start)};
}

listing listing_start(const char *text, size_t length)
{
    text_slice all = {text, length};

    take_prefix(&all, "\xef\xbb\xbf");
    return (listing){.at = all.start,
                     .end = text + length,
                     .line_end = memchr(text, '\n', length) ? '\n' : '\r'};
}

bool is_listing(const char *text, size_t length)
{
    listing reader = listing_start(text, length);
    text_slice line = {0};

    while (line.length == 0 && reader.at < reader.end)
        line = read_line(&reader);
    return is_heading(line);
}

/* From "ARCHIVE:MEMBER:". */
static text_slice member_name(text_slice rest)
{
    const char *const end = rest.start + rest.length - 1, *start = end;

    while (start > rest.start && start[-1] != ':')
        start--;
    return (text_slice){start, (size_t)(end - start)};
}

static void read_properties(listing *reader)
{
    reader->architecture = (text_slice){0};
    for (text_slice line; (line = read_line(reader)).length > 0;) {
        if (take_prefix(&line, "arch = "))
            reader->architecture = line;
    }
}

static void read_module(listing *reader)
{
    const char *const start = reader->at;

    reader->first_line = reader->lines_read + 1;
    for (listing ahead = *reader; ahead.at < ahead.end && !is_heading(read_line(&ahead));)
        *reader = ahead;
    reader->text = (text_slice){start, (size_t)(reader->at - start)};
}

bool listing_next(listing *reader)
{
    while (reader->at < reader->end) {
        text_slice line = read_line(reader);
        if (is_heading(line) && take_prefix(&line, "member ")) {
            reader->member = member_name(line);
        } else if (starts_with(line, "Fatbin ptx code:")) {
            read_properties(reader);
            read_module(reader);
            return true;
        }
    }
    return false;
}
