#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for tdestroy() */
#include "tools/common/modules.h"

#include <fcntl.h>
#include <ptx/binary.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/common/demangle.h"
#include "tools/common/listing.h"
#include "tools/common/memory.h"

enum {
    PEEKED_SIZE = 4096
};

typedef enum input_kind {
    INPUT_NOTHING, /* it could not be read, or all of it has been */
    INPUT_PTX,
    INPUT_LISTING,
    INPUT_BINARY
} input_kind;

typedef struct held_module {
    input_module module;
    char *label, *member, *architecture;
    bool is_kept;
    struct held_module *earlier;
} held_module;

typedef struct label_use {
    char *label;
    size_t count;
} label_use;

struct module_reader {
    input_kind kind;
    input whole; /* has only a name if the library reads the file */
    listing listing;
    ptx_binary *binary;
    size_t next_index; /* in the binary */
    held_module *newest;
    void *label_uses; /* a tree of tsearch() */
    FILE *errors;
    exit_status status;
};

static input_kind kind_of(const char *start, size_t size)
{
    return ptx_is_binary(start, size) ? INPUT_BINARY
           : is_listing(start, size)  ? INPUT_LISTING
                                      : INPUT_PTX;
}

/* What a regular file is, by its first bytes. Of anything else, reading would use them up. */
static input_kind peek_kind(const char *path)
{
    char start[PEEKED_SIZE];
    struct stat status;

    if (is_standard_input(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return INPUT_NOTHING;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return INPUT_NOTHING;
    const ssize_t size = read(descriptor, start, sizeof start);
    close(descriptor);
    return size < 0 ? INPUT_NOTHING : kind_of(start, (size_t)size);
}

static void note_status(module_reader *reader, exit_status status)
{
    reader->status = worse(reader->status, status);
}

static void report_no_ptx(module_reader *reader, const char *why)
{
    cli_error(reader->errors, "%s: holds no PTX: %s", reader->whole.name, why);
    note_status(reader, EXIT_FAULT);
}

static ptx_diagnostics *new_problems(void)
{
    ptx_diagnostics *problems;

    ptx_diagnostics_new(NULL, &problems);
    return cli_allocated(problems);
}

/* Reports how a call of <ptx/binary.h> ended, and frees the list. */
static bool succeeded(module_reader *reader, ptx_status status, ptx_diagnostics *problems)
{
    const ptx_diagnostic *problem = ptx_diagnostics_at(problems, 0);

    if (problem)
        cli_error(reader->errors, "%s: %s", reader->whole.name, ptx_diagnostic_message(problem));
    note_status(reader,
                problem ? EXIT_FAULT : cli_status(reader->errors, reader->whole.name, status));
    ptx_diagnostics_free(problems);
    return status == PTX_OK;
}

#define HOW_TO_GET_PTX "build it with -lineinfo, or with -gencode=arch=compute_NN,code=compute_NN"

static void report_gap(module_reader *reader, const ptx_binary_gap *gap)
{
    const char *const path = reader->whole.name;
    char *name = gap->member ? cli_format("%s(%s)", path, gap->member) : cli_format("%s", path);
    char *function = gap->function ? demangled_briefly(gap->function) : NULL;
    char *which = function ? cli_format(", among them that of '%s'", function) : NULL;

    cli_error(reader->errors,
              "%s: holds no PTX for %zu of its sources%s: " HOW_TO_GET_PTX
              "; if it is not yours, name only your own objects",
              name, gap->source_count, which ? which : "");
    note_status(reader, EXIT_FAULT);
    free(which);
    free(function);
    free(name);
}

static void report_missing_ptx(module_reader *reader)
{
    const ptx_binary *binary = reader->binary;
    const ptx_binary_gap *gap;

    if (ptx_binary_module_count(binary) == 0) {
        report_no_ptx(reader, ptx_binary_has_device_code(binary)
                                  ? "its device code is already compiled; " HOW_TO_GET_PTX
                                  : "it has no device code; name a file that a CUDA compiler made");
        return;
    }
    for (size_t index = 0; (gap = ptx_binary_gap_at(binary, index)); index++)
        report_gap(reader, gap);
}

static void open_binary(module_reader *reader)
{
    const input *whole = &reader->whole;
    ptx_diagnostics *problems = new_problems();
    const ptx_status status =
        whole->text
            ? ptx_binary_open_memory(whole->text, whole->length, NULL, problems, &reader->binary)
            : ptx_binary_open(whole->name, NULL, problems, &reader->binary);

    if (succeeded(reader, status, problems))
        report_missing_ptx(reader);
    else
        reader->kind = INPUT_NOTHING;
}

static bool has_module(listing unread)
{
    return listing_next(&unread);
}

module_reader *modules_open(const char *path, const char *stdin_name, FILE *errors)
{
    module_reader *reader = cli_allocated(malloc(sizeof *reader));
    input *const whole = &reader->whole;

    *reader = (module_reader){.kind = peek_kind(path), .whole.name = path, .errors = errors};
    if (reader->kind != INPUT_BINARY) {
        reader->status = input_read(whole, path, stdin_name, errors);
        reader->kind =
            reader->status == EXIT_CLEAN ? kind_of(whole->text, whole->length) : INPUT_NOTHING;
    }
    if (reader->kind == INPUT_BINARY) {
        open_binary(reader);
    } else if (reader->kind == INPUT_LISTING) {
        reader->listing = listing_start(whole->text, whole->length);
        if (!has_module(reader->listing))
            report_no_ptx(reader,
                          "the listing has none; build with "
                          "-gencode=arch=compute_NN,code=compute_NN, and run 'cuobjdump -ptx'");
    }
    return reader;
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(((const label_use *)a)->label, ((const label_use *)b)->label);
}

static void free_label_use(void *use)
{
    free(((label_use *)use)->label);
    free(use);
}

static char *unique_label(module_reader *reader, const char *member, const char *architecture)
{
    label_use *fresh = cli_allocated(calloc(1, sizeof *fresh));

    fresh->label = cli_format("%s%s%s%s:%s", reader->whole.name, member ? "(" : "",
                              member ? member : "", member ? ")" : "", architecture);
    label_use *use =
        *(label_use **)cli_allocated(tsearch(fresh, &reader->label_uses, compare_labels));
    if (use != fresh)
        free_label_use(fresh);
    return ++use->count == 1 ? cli_format("%s", use->label)
                             : cli_format("%s#%zu", use->label, use->count);
}

static held_module *hold(module_reader *reader)
{
    held_module *held = cli_allocated(malloc(sizeof *held));
    const char *const path = reader->whole.name;

    *held = (held_module){.module = {.file.name = path, .label = path, .path = path},
                          .earlier = reader->newest};
    return reader->newest = held;
}

static void release_newest(module_reader *reader)
{
    held_module *held = reader->newest;

    reader->newest = held->earlier;
    input_close(&held->module.file);
    free(held->label);
    free(held->member);
    free(held->architecture);
    free(held);
}

static char *copy_of(text_slice text)
{
    char *copy = cli_allocated(reallocate_large(NULL, text.length + 1));

    copy[text.length] = '\0';
    return memcpy(copy, text.start, text.length);
}

static text_slice slice_of(const char *text)
{
    return (text_slice){text, text ? strlen(text) : 0};
}

/* A module that is one of several in the input. */
static input_module *hold_part(module_reader *reader, text_slice member, text_slice architecture)
{
    held_module *held = hold(reader);

    held->module.member = held->member = member.start ? copy_of(member) : NULL;
    held->module.architecture = held->architecture =
        copy_of(architecture.start ? architecture : slice_of("unknown"));
    held->module.label = held->label = unique_label(reader, held->member, held->architecture);
    return &held->module;
}

static void set_text(input_module *module, text_slice text)
{
    module->file.text = copy_of(text);
    module->file.length = text.length;
}

/* Each of these three returns NULL after the last module, and one without text for damage. */

static input_module *read_from_binary(module_reader *reader)
{
    const size_t index = reader->next_index++;
    const ptx_binary_module *found = ptx_binary_module_at(reader->binary, index);
    text_slice text;

    if (!found)
        return NULL;
    input_module *module =
        hold_part(reader, slice_of(found->member), slice_of(found->architecture));
    module->is_embedded = true;
    module->file.name = module->label;
    ptx_diagnostics *problems = new_problems();
    if (succeeded(
            reader,
            ptx_binary_module_text(reader->binary, index, problems, &text.start, &text.length),
            problems))
        set_text(module, text);
    return module;
}

static input_module *read_from_listing(module_reader *reader)
{
    listing *const found = &reader->listing;

    if (!listing_next(found))
        return NULL;
    input_module *module = hold_part(reader, found->member, found->architecture);
    set_text(module, found->text);
    module->file.first_line = found->first_line;
    return module;
}

static input_module *read_plain(module_reader *reader)
{
    input_module *module = &hold(reader)->module;

    module->file = reader->whole;
    reader->whole.text = NULL;
    reader->kind = INPUT_NOTHING;
    return module;
}

static input_module *read_next(module_reader *reader)
{
    if (reader->newest && !reader->newest->is_kept)
        release_newest(reader);
    switch (reader->kind) {
    case INPUT_PTX:
        return read_plain(reader);
    case INPUT_LISTING:
        return read_from_listing(reader);
    case INPUT_BINARY:
        return read_from_binary(reader);
    default:
        return NULL;
    }
}

static bool parse(module_reader *reader, input_module *module)
{
    input *const file = &module->file;
    exit_status status = input_parse_text(file, reader->errors);

    if (status == EXIT_CLEAN)
        status = input_require_ptx(file, module->label, reader->errors);
    note_status(reader, status);
    return status == EXIT_CLEAN;
}

const input_module *modules_next(module_reader *reader)
{
    for (input_module *module; (module = read_next(reader));) {
        if (module->file.text && parse(reader, module))
            return module;
    }
    return NULL;
}

void modules_keep(module_reader *reader)
{
    reader->newest->is_kept = true;
}

exit_status modules_status(const module_reader *reader)
{
    return reader->status;
}

exit_status modules_close(module_reader *reader)
{
    const exit_status status = reader->status;

    while (reader->newest)
        release_newest(reader);
    tdestroy(reader->label_uses, free_label_use);
    ptx_binary_free(reader->binary);
    input_close(&reader->whole);
    free(reader);
    return status;
}

bool module_is_copy(hash_table *seen, const input_module *module)
{
    return module->is_embedded &&
           (*hash_table_slot(seen, hash_bytes(0, module->file.text, module->file.length)))++ > 0;
}

bool is_plain_ptx_file(const char *path)
{
    return peek_kind(path) == INPUT_PTX;
}

static bool binary_has_modules(const char *path)
{
    ptx_binary *binary;
    const bool has = ptx_binary_open(path, NULL, NULL, &binary) != PTX_OK ||
                     ptx_binary_module_count(binary) > 0 || ptx_binary_gap_at(binary, 0);

    ptx_binary_free(binary);
    return has;
}

static bool listing_has_modules(const char *path)
{
    input file;
    const bool has = input_read(&file, path, NULL, stderr) != EXIT_CLEAN ||
                     has_module(listing_start(file.text, file.length));

    input_close(&file);
    return has;
}

bool modules_are_in(const char *path)
{
    switch (peek_kind(path)) {
    case INPUT_BINARY:
        return binary_has_modules(path);
    case INPUT_LISTING:
        return listing_has_modules(path);
    case INPUT_PTX:
        return false;
    default:
        return true; /* It cannot be read, so it may hold anything. */
    }
}
