#include "tools/ptx-elf/lookup.h"

#include <errno.h>
#include <inttypes.h>

#include "tools/common/demangle.h"
#include "tools/common/json.h"
#include "tools/ptx-elf/findings.h"
#include "tools/ptx-elf/sources.h"

enum {
    JSON_FORMAT_VERSION = 1
};

/* Decimal, or hexadecimal after `0x`. */
static bool read_number(const char *text, uint64_t *value)
{
    const bool hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    char *end;

    errno = 0;
    *value = strtoull(text, &end, hexadecimal ? 16 : 10);
    return text[0] >= '0' && text[0] <= '9' && *end == '\0' && errno == 0;
}

static char *image_path(const request *asked)
{
    return asked->operands[0];
}

static bool is_file_asked_for(void *image, const char *path, const char *file)
{
    return is_same_source(image, path, file);
}

/* A query is ADDRESS, FILE:LINE, or SYMBOL with or without +OFFSET. */
static ptx_status ask(const request *asked, const ptx_lookup *lookup, const char *query,
                      ptx_locations **found, const char **excuse)
{
    char *name = cli_allocated(strdup(query));
    char *colon = strrchr(name, ':'), *plus = strrchr(name, '+');
    uint64_t number;
    ptx_status status;

    if (read_number(query, &number)) {
        *excuse = "no function has code at";
        status = ptx_lookup_address(lookup, number, found);
    } else if (colon && read_number(colon + 1, &number) && number <= UINT32_MAX) {
        *colon = '\0';
        *excuse = "no code comes from";
        status = ptx_lookup_line_matching(lookup, name, (uint32_t)number, is_file_asked_for,
                                          image_path(asked), found);
    } else {
        const bool has_offset = plus && read_number(plus + 1, &number);
        if (has_offset)
            *plus = '\0';
        *excuse = has_offset ? "no function has code at"
                             : "expected ADDRESS, FILE:LINE or a function's symbol, not";
        status = ptx_lookup_symbol(lookup, name, has_offset ? number : 0, found);
    }
    free(name);
    return status;
}

/* A string to free(), or NULL if the function has no name. */
static char *shown_name(const request *asked, const ptx_frame *frame)
{
    const char *name = ptx_frame_function(frame);

    return !name ? NULL : asked->mangled ? cli_allocated(strdup(name)) : demangled(name);
}

/* A string to free(), or NULL if the file is not known. */
static char *shown_file(const request *asked, const ptx_frame *frame)
{
    const char *path = ptx_frame_file(frame);

    return path ? real_source(image_path(asked), path) : NULL;
}

static void print_frame(const request *asked, const ptx_frame *frame, bool is_caller)
{
    const ptx_position position = ptx_frame_position(frame);
    char *name = shown_name(asked, frame), *file = shown_file(asked, frame);

    fputs(is_caller ? "  inlined in " : "  ", stdout);
    cli_write_escaped(stdout, name ? name : "??");
    if (position.line != 0) {
        fputs(" at ", stdout);
        cli_write_escaped(stdout, file ? file : "??");
        printf(":%" PRIu32, position.line);
    }
    if (position.line != 0 && position.column != 0)
        printf(":%" PRIu32, position.column);
    putchar('\n');
    free(name);
    free(file);
}

static void print_location(const request *asked, const ptx_location *location)
{
    const ptx_frame *innermost = ptx_location_frame(location);
    const char *text;
    const uint32_t ptx_line = ptx_location_ptx_line(location, &text);
    uint64_t offset;

    printf("0x%" PRIx64 " ", ptx_location_address(location));
    cli_write_escaped(stdout, ptx_location_symbol(location, &offset));
    printf("+0x%" PRIx64 "\n", offset);
    for (const ptx_frame *frame = innermost; frame; frame = ptx_frame_caller(frame))
        print_frame(asked, frame, frame != innermost);
    if (ptx_line == 0)
        return;
    printf("  PTX line %" PRIu32 "%s", ptx_line, text && *text ? ": " : "");
    cli_write_escaped(stdout, text ? text : "");
    putchar('\n');
}

static json_t *text_or_null(const char *text)
{
    return text ? json_from_text(text) : json_null();
}

static json_t *line_or_null(uint32_t number)
{
    return number != 0 ? json_integer(number) : json_null();
}

static json_t *frame_as_json(const request *asked, const ptx_frame *frame)
{
    const ptx_position position = ptx_frame_position(frame);
    char *name = shown_name(asked, frame), *file = shown_file(asked, frame);
    json_t *object =
        json_pack("{so so so so}", "function", text_or_null(name), "file", text_or_null(file),
                  "line", line_or_null(position.line), "column", line_or_null(position.column));

    free(name);
    free(file);
    return object;
}

/* An address is a string, as many readers of JSON keep only 53 bits of a number. */
static json_t *location_as_json(const request *asked, const ptx_location *location)
{
    json_t *frames = json_array();
    const char *text;
    const uint32_t ptx_line = ptx_location_ptx_line(location, &text);
    uint64_t offset;
    const char *symbol = ptx_location_symbol(location, &offset);

    for (const ptx_frame *frame = ptx_location_frame(location); frame;
         frame = ptx_frame_caller(frame))
        json_push(frames, frame_as_json(asked, frame));
    return json_pack("{so so sI so so so}", "address",
                     json_sprintf("0x%" PRIx64, ptx_location_address(location)), "symbol",
                     json_from_text(symbol), "offset", (json_int_t)offset, "frames", frames,
                     "ptx_line", line_or_null(ptx_line), "ptx_text", text_or_null(text));
}

/* Adds to `answers` or, if that is NULL, prints text. */
static exit_status answer(const request *asked, const ptx_lookup *lookup, const char *image_name,
                          const char *query, json_t *answers)
{
    json_t *locations = answers ? json_array() : NULL;
    ptx_locations *found;
    const char *excuse;
    const ptx_status status = ask(asked, lookup, query, &found, &excuse);

    for (size_t index = 0; found && index < ptx_locations_count(found); index++) {
        if (answers)
            json_push(locations, location_as_json(asked, ptx_locations_at(found, index)));
        else
            print_location(asked, ptx_locations_at(found, index));
    }
    ptx_locations_free(found);
    if (answers)
        json_push(answers,
                  json_pack("{so so}", "query", json_from_text(query), "locations", locations));
    if (status != PTX_ERROR_NOT_FOUND)
        return cli_status(stderr, image_name, status);
    fflush(stdout);
    cli_error(stderr, "%s: %s '%s'", image_name, excuse, query);
    return EXIT_FAULT;
}

static exit_status answer_all(const request *asked, const ptx_lookup *lookup,
                              const char *image_name)
{
    json_t *answers = asked->json ? json_array() : NULL;
    exit_status status = EXIT_CLEAN;

    for (size_t index = 1; index < asked->operand_count; index++)
        status = worse(status, answer(asked, lookup, image_name, asked->operands[index], answers));
    if (answers) {
        json_write(stdout, json_pack("{si so}", "version", JSON_FORMAT_VERSION, "answers", answers),
                   JSON_INDENT(2));
        putchar('\n');
    }
    return status;
}

exit_status run_lookup(const request *asked)
{
    ptx_lookup *lookup = NULL;
    input file;
    exit_status status = input_read(&file, asked->operands[0], asked->stdin_name, stderr);

    if (status == EXIT_CLEAN) {
        ptx_diagnostics *findings = findings_new();
        status = findings_finish(findings, file.name,
                                 ptx_lookup_new(file.text, file.length, NULL, findings, &lookup));
    }
    if (lookup)
        status = answer_all(asked, lookup, file.name);
    ptx_lookup_free(lookup);
    input_close(&file);
    return status;
}
