#include "elf/lookup/lookup.h"

#include "elf/cubin/relocate.h"

static const char text_section[] = ".nv_debug_ptx_txt";

enum {
    /* ptxas adds a number to that name. */
    MAX_TEXT_NAME = 64
};

typedef struct lookup_job {
    const void *image;
    size_t size;
    ptx_diagnostics *diagnostics;
    ptx_lookup *lookup;
} lookup_job;

static void open_image(ptx_lookup *lookup, reporter *faults, const lookup_job *job)
{
    static const ptx_image_options defaults = {0};
    reporter lasting = {.memory = lookup->memory, .list = faults->list};
    uint8_t *bytes = cubin_copy(faults, lookup->memory, job->image, job->size);

    lookup->file = cubin_open(&lasting, bytes, job->size);
    lookup->was_relocated = cubin_is_relocated(&lookup->file);
    if (lookup->was_relocated)
        return;
    uint8_t *relocated = cubin_copy(faults, lookup->memory, bytes, job->size);
    relocate(faults, &lookup->file, &defaults, RELOCATE_DEBUG_DATA, relocated);
    lookup->file = cubin_open(&lasting, relocated, job->size);
    arena_release(bytes);
}

/* Of a function and its aliases, the first in the table counts. */
static void index_symbols(ptx_lookup *lookup)
{
    const cubin *file = &lookup->file;

    for (size_t number = file->symbol_count; number > 0; number--) {
        const cubin_symbol *symbol = &file->symbols[number - 1];
        if (is_loaded_function(file, symbol))
            intervals_add(
                lookup->memory, &lookup->symbol_numbers,
                (interval){symbol->value, symbol->value + symbol->size, (uint32_t)number});
    }
    intervals_finish(lookup->memory, &lookup->symbol_numbers);
}

static void name_outermost_frames(ptx_lookup *lookup)
{
    table_row *rows = lookup->source_lines.rows.items;

    for (size_t index = 0; index < lookup->source_lines.rows.count; index++) {
        const cubin_symbol *symbol =
            rows[index].call == 0 ? lookup_symbol_at(lookup, rows[index].address) : NULL;
        if (symbol)
            rows[index].frame.function = function_name_of(symbol);
    }
}

static line_table read_lines(ptx_lookup *lookup, reporter *faults, dwarf_input *input,
                             const char *name)
{
    const line_table table =
        line_table_read(input, lookup->memory, name, cubin_contents(&lookup->file, name));

    if (input->faults.count > 0) {
        const dwarf_fault *fault = &input->faults.items[0];
        report(faults, PTX_ERROR, NO_NODE, "%s", fault->message);
        arena_fail(faults->memory, fault->kind == FAULT_LIMIT ? PTX_ERROR_LIMIT : PTX_ERROR_INPUT);
    }
    return table;
}

static void read_dwarf(ptx_lookup *lookup, reporter *faults)
{
    dwarf_input input = cubin_dwarf(&lookup->file, arena_child(faults->memory));

    lookup->source_lines = read_lines(lookup, faults, &input, ".debug_line");
    lookup->ptx_lines = read_lines(lookup, faults, &input, ".nv_debug_line_sass");
    name_outermost_frames(lookup);
    lookup->scopes = scopes_read(faults, lookup->memory, &input, &lookup->source_lines);
    arena_free(input.memory);
}

static void index_texts(ptx_lookup *lookup, reporter *faults)
{
    uint64_t total = 0;

    atoms_init(&lookup->text_names, lookup->memory);
    for (uint32_t index = 1; index < lookup->file.section_count; index++) {
        const cubin_section *section = &lookup->file.sections[index];
        const size_t length = strnlen(section->name, MAX_TEXT_NAME);
        text_lines lines = {0};
        if (!starts_with(section->name, text_section) ||
            atom_intern(&lookup->text_names, section->name, length) <= lookup->texts.count)
            continue;
        total += section->contents.end;
        if (total > lookup->file.size)
            refuse(faults, "damaged: %s overlaps another section", section->name);
        for (cursor in = section->contents; cursor_has_more(&in);) {
            const char *line = read_string(&in);
            VECTOR_PUSH(lookup->memory, &lines, line);
        }
        VECTOR_PUSH(lookup->memory, &lookup->texts, lines);
    }
}

static void make_lookup(arena *memory, void *context)
{
    lookup_job *job = context;
    ptx_lookup *lookup = ARENA_NEW(memory, ptx_lookup);
    reporter faults = {.memory = arena_child(memory), .list = job->diagnostics};

    lookup->memory = memory;
    open_image(lookup, &faults, job);
    index_symbols(lookup);
    read_dwarf(lookup, &faults);
    index_texts(lookup, &faults);
    arena_free(faults.memory);
    job->lookup = lookup;
}

ptx_status ptx_lookup_new(const void *image, size_t size, const ptx_allocator *allocator,
                          ptx_diagnostics *diagnostics, ptx_lookup **out)
{
    lookup_job job = {image, size, diagnostics, NULL};
    const ptx_status status = arena_build(allocator, make_lookup, &job);

    *out = job.lookup;
    return status;
}

void ptx_lookup_free(ptx_lookup *lookup)
{
    if (lookup)
        arena_free(lookup->memory);
}

const cubin_symbol *lookup_symbol_at(const ptx_lookup *lookup, uint64_t address)
{
    const uint32_t number = intervals_find(&lookup->symbol_numbers, address);

    return number != 0 ? &lookup->file.symbols[number - 1] : NULL;
}

/* ptxas names its copy of a function inside a kernel's code `$KERNEL$FUNCTION`. */
const char *function_name_of(const cubin_symbol *symbol)
{
    const char *second = symbol->name[0] == '$' ? strchr(symbol->name + 1, '$') : NULL;

    return second && second[1] != '\0' ? second + 1 : symbol->name;
}

const char *lookup_ptx_text(const ptx_lookup *lookup, const table_row *row)
{
    const char *name = row->frame.file ? row->frame.file : text_section;
    const atom number = atom_find(&lookup->text_names, name, strnlen(name, MAX_TEXT_NAME));
    const text_lines *lines = number != 0 ? &lookup->texts.items[number - 1] : NULL;
    const size_t index = (size_t)row->frame.position.line - 1;

    return lines && index < lines->count ? lines->items[index] : NULL;
}
