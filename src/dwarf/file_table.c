#include "dwarf/file_table.h"

#include "support/atoms.h"

enum {
    MAX_GAP = 65536
};

typedef struct file_entry {
    const char *path; /* NULL in a gap */
    uint64_t timestamp, size;
} file_entry;

/* An empty name would end the table. */
static const char no_name[] = "<unknown>";

/* `entries` counts from 1. */
static void encode(file_table *table, const file_entry *entries, size_t count)
{
    buffer *out = &table->encoded;
    arena *scratch = arena_child(out->memory);
    buffer files = {.memory = scratch};
    atom_table directories;

    atoms_init(&directories, scratch);
    table->paths = ARENA_ARRAY(out->memory, const char *, count + 1);
    for (size_t number = 1; number <= count; number++) {
        const file_entry *entry = &entries[number];
        const char *path = entry->path && *entry->path ? entry->path : no_name;
        const char *slash = strrchr(path, '/');
        const bool splits = slash && slash > path && slash[1] != '\0';
        table->paths[number] = path;
        put_string(&files, splits ? slash + 1 : path);
        put_uleb(&files, splits ? atom_intern(&directories, path, (size_t)(slash - path)) : 0);
        put_uleb(&files, entry->timestamp);
        put_uleb(&files, entry->size);
    }
    for (atom directory = 1; directory < atom_limit(&directories); directory++)
        put_string(out, atom_text(&directories, directory));
    put_byte(out, 0);
    buffer_append(out, files.bytes, files.length);
    put_byte(out, 0);
    arena_free(scratch);
}

static uint64_t integer_in(const builder *build, ptx_node file, ptx_field field)
{
    return ptx_node_integer(build->module, ptx_node_child(build->module, file, field));
}

static file_entry entry_of(const builder *build, ptx_node file)
{
    const ptx_module *module = build->module;
    const char *directory =
        ptx_node_text(module, ptx_node_child(module, file, PTX_FIELD_DIRECTORY));
    const char *path = ptx_node_text(module, ptx_node_child(module, file, PTX_FIELD_PATH));

    if (*directory && *path != '/')
        path = arena_format(build->memory, "%s/%s", directory, path);
    return (file_entry){path, integer_in(build, file, PTX_FIELD_TIMESTAMP),
                        integer_in(build, file, PTX_FIELD_SIZE)};
}

file_table source_file_table(const builder *build)
{
    const size_t limit = build->files.count + MAX_GAP;
    file_table table = {.encoded = {.memory = build->memory}};
    size_t count = 0;

    for (size_t at = 0; at < build->files.count; at++) {
        const uint64_t index = integer_in(build, build->files.items[at], PTX_FIELD_INDEX);
        if (index <= limit && index > count)
            count = (size_t)index;
    }
    file_entry *entries = ARENA_ARRAY(build->memory, file_entry, count + build->files.count + 1);
    for (size_t at = 0; at < build->files.count; at++) {
        const uint64_t index = integer_in(build, build->files.items[at], PTX_FIELD_INDEX);
        uint32_t *number = map_slot(build->memory, &table.numbers, index);
        if (*number != 0)
            continue;
        *number = (uint32_t)(index > 0 && index <= limit ? index : ++count);
        entries[*number] = entry_of(build, build->files.items[at]);
    }
    encode(&table, entries, count);
    return table;
}

file_table single_file_table(arena *memory, const char *path)
{
    const file_entry entries[] = {{0}, {.path = path}};
    file_table table = {.encoded = {.memory = memory}};

    encode(&table, entries, 1);
    return table;
}
