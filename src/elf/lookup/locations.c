/* The questions that a ptx_lookup answers, and their answers. */
#include "elf/lookup/lookup.h"
#include "support/file_name.h"

struct ptx_location {
    uint64_t address;
    const char *symbol;
    uint64_t offset;
    uint32_t ptx_line;
    const char *ptx_text;
    ptx_frame frame;
};

struct ptx_locations {
    arena *memory;
    VECTOR(ptx_location) found;
};

typedef struct question {
    const ptx_lookup *lookup;
    const char *name; /* of a symbol or a file */
    uint64_t number;  /* an address, an offset or a line */
    void (*search)(struct question *asked);
    ptx_same_file_fn *is_same_file; /* may be NULL */
    void *context;
    arena *memory;
    VECTOR(uint64_t) addresses; /* as the lookup has them */
    ptx_locations *answer;
} question;

/* The line table tells of inlining if ptxas or the compiler did it for -lineinfo, and DIEs if the
 * compiler did it for -G. */
static ptx_frame frame_at(const ptx_lookup *lookup, uint64_t address, const cubin_symbol *symbol)
{
    const table_row *row = line_table_row(&lookup->source_lines, address);
    const scope *inside = scope_at(&lookup->scopes, address);
    ptx_frame frame = row ? row->frame : (ptx_frame){0};

    if (frame.caller)
        return frame;
    if (inside && inside->parent != 0) {
        frame.function = inside->function;
        frame.caller = &inside->call;
    } else {
        frame.function = function_name_of(symbol);
    }
    return frame;
}

static void describe(const question *asked, ptx_locations *answer, uint64_t address)
{
    const ptx_lookup *lookup = asked->lookup;
    const cubin_symbol *symbol = lookup_symbol_at(lookup, address);
    const table_row *ptx = line_table_row(&lookup->ptx_lines, address);

    if (!symbol)
        return;
    const uint64_t base =
        lookup->was_relocated ? 0 : lookup->file.sections[symbol->section].header.sh_addr;
    VECTOR_PUSH(asked->memory, &answer->found,
                (ptx_location){.address = address - base,
                               .symbol = symbol->name,
                               .offset = address - symbol->value,
                               .ptx_line = ptx ? ptx->frame.position.line : 0,
                               .ptx_text = ptx ? lookup_ptx_text(lookup, ptx) : NULL,
                               .frame = frame_at(lookup, address, symbol)});
}

static int compare_addresses(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static int compare_locations(const void *a, const void *b)
{
    return COMPARE(((const ptx_location *)a)->address, ((const ptx_location *)b)->address);
}

static void answer_question(arena *memory, void *context)
{
    question *asked = context;
    ptx_locations *answer = ARENA_NEW(memory, ptx_locations);

    answer->memory = asked->memory = memory;
    asked->search(asked);

    const uint64_t *addresses = asked->addresses.items;
    sort_items(memory, asked->addresses.items, asked->addresses.count, sizeof *addresses,
               compare_addresses);
    for (size_t index = 0; index < asked->addresses.count; index++) {
        if (index == 0 || addresses[index] != addresses[index - 1])
            describe(asked, answer, addresses[index]);
    }
    if (answer->found.count == 0)
        arena_fail(memory, PTX_ERROR_NOT_FOUND);
    sort_items(memory, answer->found.items, answer->found.count, sizeof(ptx_location),
               compare_locations);
    asked->answer = answer;
}

static ptx_status ask(question asked, ptx_locations **out)
{
    const ptx_status status =
        arena_build(arena_allocator(asked.lookup->memory), answer_question, &asked);

    *out = asked.answer;
    return status;
}

static void search_address(question *asked)
{
    const cubin *file = &asked->lookup->file;

    if (asked->lookup->was_relocated) {
        VECTOR_PUSH(asked->memory, &asked->addresses, asked->number);
        return;
    }
    for (uint32_t index = 1; index < file->section_count; index++) {
        const Elf64_Shdr *header = &file->sections[index].header;
        if ((header->sh_flags & SHF_EXECINSTR) && header->sh_addr != 0 &&
            asked->number < header->sh_size)
            VECTOR_PUSH(asked->memory, &asked->addresses, header->sh_addr + asked->number);
    }
}

static void search_symbol(question *asked)
{
    const cubin *file = &asked->lookup->file;

    for (size_t index = 0; index < file->symbol_count; index++) {
        const cubin_symbol *symbol = &file->symbols[index];
        if (is_loaded_function(file, symbol) && asked->number < symbol->size &&
            strcmp(symbol->name, asked->name) == 0)
            VECTOR_PUSH(asked->memory, &asked->addresses, symbol->value + asked->number);
    }
}

/* With NULL for `paths`, any file will do. */
static void search_rows(question *asked, const line_table *table, const map *paths)
{
    bool is_in_run = false;

    for (size_t index = 0; index < table->rows.count; index++) {
        const table_row *row = &table->rows.items[index];
        /* A row without code counts only as the call of what is inlined there. */
        if (!row->ends_sequence && row[1].address == row->address && row[1].call == 0)
            continue;
        const bool matches = !row->ends_sequence && row->frame.position.line == asked->number &&
                             (!paths || map_get(paths, (uintptr_t)row->frame.file));
        if (matches && !is_in_run)
            VECTOR_PUSH(asked->memory, &asked->addresses, row->address);
        is_in_run = matches;
    }
}

static void search_line(question *asked)
{
    const line_table *source = &asked->lookup->source_lines;
    const char *name = file_name_decode(asked->memory, asked->name);
    const char *suffix = strrchr(name, '.');
    map paths = {0};

    if (asked->number == 0)
        return;
    for (size_t index = 0; index < source->paths.count; index++) {
        const char *path = source->paths.items[index];
        if (file_names_agree(asked->memory, path, name) ||
            (asked->is_same_file && asked->is_same_file(asked->context, path, name)))
            *map_slot(asked->memory, &paths, (uintptr_t)path) = true;
    }
    if (paths.count > 0)
        search_rows(asked, source, &paths);
    else if (suffix && strcmp(suffix, ".ptx") == 0)
        search_rows(asked, &asked->lookup->ptx_lines, NULL);
}

ptx_status ptx_lookup_address(const ptx_lookup *lookup, uint64_t address, ptx_locations **out)
{
    return ask((question){lookup, NULL, address, .search = search_address}, out);
}

ptx_status ptx_lookup_symbol(const ptx_lookup *lookup, const char *name, uint64_t offset,
                             ptx_locations **out)
{
    return ask((question){lookup, name, offset, .search = search_symbol}, out);
}

ptx_status ptx_lookup_line(const ptx_lookup *lookup, const char *file, uint32_t line,
                           ptx_locations **out)
{
    return ptx_lookup_line_matching(lookup, file, line, NULL, NULL, out);
}

ptx_status ptx_lookup_line_matching(const ptx_lookup *lookup, const char *file, uint32_t line,
                                    ptx_same_file_fn *is_same_file, void *context,
                                    ptx_locations **out)
{
    return ask((question){lookup, file, line, search_line, is_same_file, .context = context}, out);
}

void ptx_locations_free(ptx_locations *locations)
{
    if (locations)
        arena_free(locations->memory);
}

size_t ptx_locations_count(const ptx_locations *locations)
{
    return locations->found.count;
}

const ptx_location *ptx_locations_at(const ptx_locations *locations, size_t index)
{
    return index < locations->found.count ? &locations->found.items[index] : NULL;
}

uint64_t ptx_location_address(const ptx_location *location)
{
    return location->address;
}

const char *ptx_location_symbol(const ptx_location *location, uint64_t *offset)
{
    if (offset)
        *offset = location->offset;
    return location->symbol;
}

uint32_t ptx_location_ptx_line(const ptx_location *location, const char **text)
{
    if (text)
        *text = location->ptx_text;
    return location->ptx_line;
}

const ptx_frame *ptx_location_frame(const ptx_location *location)
{
    return &location->frame;
}

const ptx_frame *ptx_frame_caller(const ptx_frame *frame)
{
    return frame->caller;
}

const char *ptx_frame_function(const ptx_frame *frame)
{
    return frame->function;
}

const char *ptx_frame_file(const ptx_frame *frame)
{
    return frame->file;
}

ptx_position ptx_frame_position(const ptx_frame *frame)
{
    return frame->position;
}
