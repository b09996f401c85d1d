#include "elf/binary/archive.h"

#include <limits.h>

#include "elf/binary/object.h"
#include "elf/binary/sections.h"
#include "support/atoms.h"
#include "support/buffer.h"

/* Members start at even offsets. */
static uint64_t padded(uint64_t offset)
{
    return offset + offset % 2;
}

/* The tables of symbols and of long names are called `/`, `/SYM64/` and `//`. */
static bool names_a_member(const char *field)
{
    return field[0] != '/' || (field[1] >= '0' && field[1] <= '9');
}

static void refuse_archive(reporter *faults, const region *member, const char *magic)
{
    if (region_starts_with(faults, member, magic))
        region_fail(faults, member, PTX_ERROR_INPUT,
                    "an archive inside an archive is not read; name it by itself");
}

/* Returns the offset of the next member's header. */
static uint64_t catalog_member(catalog *found, Elf *archive, const region *file, uint64_t offset)
{
    reporter *const faults = &found->faults;
    arena *scratch = arena_child(faults->memory);
    const region place =
        region_part(faults, file, offset, sizeof(struct ar_hdr), "a member's header");

    if (elf_rand(archive, offset) != offset)
        region_damaged(faults, &place, "expected the header of a member");
    Elf *elf = libelf_open(faults, scratch, &place, archive);
    const Elf_Arhdr *header = elf_getarhdr(elf);
    if (!header)
        region_damaged(faults, &place, "expected the header of a member");
    offset += place.size;
    region member = region_part(faults, file, offset, (uint64_t)header->ar_size, "a member");
    if (names_a_member(header->ar_rawname)) {
        member.owner = found->member = arena_format(faults->memory, "%s", header->ar_name);
        member.owner_start = member.start;
        refuse_archive(faults, &member, ARMAG);
        catalog_object(found, scratch, elf, &member);
    }
    arena_free(scratch);
    return padded(offset + member.size);
}

void catalog_file(catalog *found, const region *file)
{
    arena *scratch = arena_child(found->faults.memory);
    Elf *elf = libelf_open(&found->faults, scratch, file, NULL);

    catalog_allow_for(found, file->size);
    if (region_starts_with(&found->faults, file, ARMAG)) {
        for (uint64_t offset = SARMAG; offset < file->size;)
            offset = catalog_member(found, elf, file, offset);
    } else {
        catalog_object(found, scratch, elf, file);
    }
    arena_free(scratch);
}

/* libelf does not know thin archives. Only their tables have contents, and each member's name is
 * `/OFFSET` into the table of names, in which "/\n" ends a path. */
typedef struct thin_archive {
    catalog *found;
    arena *memory;
    const char *path;
    const char *names;
    size_t names_size;
    atom_table seen; /* an ordinary archive is named once for each of its members */
} thin_archive;

static void catalog_thin_member(thin_archive *thin, const region *place, uint64_t name_offset)
{
    catalog *const found = thin->found;
    const char *name = name_offset < thin->names_size ? thin->names + name_offset : "";
    const size_t length = strnlen(name, PATH_MAX), known = atom_limit(&thin->seen);
    const char *end = memchr(name, '\n', length);

    if (!end || end - name < 2)
        region_damaged(&found->faults, place, "a member has no name");
    const size_t name_length = (size_t)(end - 1 - name);
    if (atom_intern(&thin->seen, name, name_length) < known)
        return;

    const char *last_slash = name[0] == '/' ? NULL : strrchr(thin->path, '/');
    found->member = arena_string(found->faults.memory, name, name_length);
    found->path = arena_format(found->faults.memory, "%.*s%s",
                               last_slash ? (int)(last_slash + 1 - thin->path) : 0, thin->path,
                               found->member);
    arena *scratch = arena_child(thin->memory);
    const region file = region_open(&found->faults, scratch, found->path, found->member);
    refuse_archive(&found->faults, &file, THIN_ARCHIVE_MAGIC);
    catalog_file(found, &file);
    arena_free(scratch);
}

static uint64_t decimal_field(const char *field, size_t width)
{
    uint64_t value = 0;

    for (size_t at = 0; at < width && field[at] >= '0' && field[at] <= '9'; at++)
        value = value * 10 + (uint64_t)(field[at] - '0');
    return value;
}

void catalog_thin_archive(catalog *found, const region *archive, const char *path)
{
    reporter *const faults = &found->faults;
    thin_archive thin = {.found = found, .memory = arena_child(faults->memory), .path = path};
    struct ar_hdr header;

    atoms_init(&thin.seen, thin.memory);
    for (uint64_t offset = SARMAG; offset < archive->size;) {
        const region place =
            region_part(faults, archive, offset, sizeof header, "a member's header");
        region_read(faults, &place, &header);
        if (header.ar_name[0] != '/' || memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) != 0)
            region_damaged(faults, &place, "expected the header of a member");
        offset += sizeof header;
        if (names_a_member(header.ar_name)) {
            catalog_thin_member(&thin, &place,
                                decimal_field(header.ar_name + 1, sizeof header.ar_name - 1));
            continue;
        }
        const region table =
            region_part(faults, archive, offset,
                        decimal_field(header.ar_size, sizeof header.ar_size), "a table");
        if (header.ar_name[1] == '/') {
            thin.names = region_load(faults, thin.memory, &table);
            thin.names_size = table.size;
        }
        offset = padded(offset + table.size);
    }
    arena_free(thin.memory);
}
