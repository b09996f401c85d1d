#include "dwarf/write/file_table.h"

#include "dwarf/bytes.h"
#include "support/atoms.h"

/* An empty name would end the table. */
static const char no_name[] = "<unknown>";

file_table file_table_encode(arena *memory, const file_entry *entries, size_t count)
{
    file_table table = {{.memory = memory}, ARENA_ARRAY(memory, const char *, count + 1)};
    buffer *out = &table.encoded;
    arena *scratch = arena_child(memory);
    buffer files = {.memory = scratch};
    atom_table directories;

    atoms_init(&directories, scratch);
    for (size_t number = 1; number <= count; number++) {
        const file_entry *entry = &entries[number];
        const char *path = entry->path && *entry->path ? entry->path : no_name;
        const char *slash = strrchr(path, '/');
        const bool splits = slash && slash > path && slash[1] != '\0';
        table.paths[number] = path;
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
    return table;
}
