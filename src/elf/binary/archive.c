#include "elf/binary/archive.h"

#include <limits.h>

#include "elf/binary/object.h"
#include "elf/binary/sections.h"
#include "support/atoms.h"
#include "support/buffer.h"

typedef struct member_header {
    region place;
    uint64_t size; /* as stated: libelf would shorten it to fit a file that is cut off */
    bool is_table; /* of symbols or of long names, which are called `/`, `/SYM64/` and `//` */
    bool is_name_table;
    uint64_t name_offset;   /* in that table, for a name of the form `/OFFSET` */
    uint64_t bsd_name_size; /* for a name of the form `#1/SIZE`, which precedes the contents */
} member_header;

static uint64_t decimal_field(const char *field, size_t width)
{
    uint64_t value = 0;

    for (size_t at = 0; at < width && field[at] >= '0' && field[at] <= '9'; at++)
        value = value * 10 + (uint64_t)(field[at] - '0');
    return value;
}

static member_header read_header(reporter *faults, const region *archive, uint64_t offset)
{
    struct ar_hdr raw;
    const region place = region_part(faults, archive, offset, sizeof raw, "a member's header");

    region_read(faults, &place, &raw);
    if (memcmp(raw.ar_fmag, ARFMAG, sizeof raw.ar_fmag) != 0)
        region_damaged(faults, &place, "expected the header of a member");
    const char *name = raw.ar_name;
    return (member_header){
        .place = place,
        .size = decimal_field(raw.ar_size, sizeof raw.ar_size),
        .is_table = name[0] == '/' && (name[1] < '0' || name[1] > '9'),
        .is_name_table = name[0] == '/' && name[1] == '/',
        .name_offset =
            name[0] == '/' ? decimal_field(name + 1, sizeof raw.ar_name - 1) : UINT64_MAX,
        .bsd_name_size =
            memcmp(name, "#1/", 3) == 0 ? decimal_field(name + 3, sizeof raw.ar_name - 3) : 0};
}

/* Takes the contents at `*offset`, and moves that to the next header, which is at an even one. */
static region take_contents(reporter *faults, const region *archive, uint64_t *offset,
                            uint64_t size)
{
    const region contents = region_part(faults, archive, *offset, size, "a member");

    *offset += size + size % 2;
    return contents;
}

static void refuse_archive(reporter *faults, const region *member, const char *magic)
{
    if (region_starts_with(faults, member, magic))
        region_fail(faults, member, PTX_ERROR_INPUT,
                    "an archive inside an archive is not read; name it by itself");
}

/* libelf would take such a member for no object, and its kernels would go unseen. */
static void refuse_bsd_object(reporter *faults, const region *member, uint64_t name_size)
{
    if (name_size == 0 || name_size > member->size)
        return;
    const region object =
        region_part(faults, member, name_size, member->size - name_size, "a member");
    if (region_starts_with(faults, &object, ELFMAG))
        region_fail(faults, &object, PTX_ERROR_INPUT,
                    "BSD archives are not read; make it with GNU ar, or name its objects");
}

static void catalog_member(catalog *found, Elf *archive, const region *header, region contents)
{
    reporter *const faults = &found->faults;
    arena *scratch = arena_child(faults->memory);

    if (elf_rand(archive, header->start) != header->start)
        region_damaged(faults, header, "libelf says: %s", elf_errmsg(-1));
    Elf *elf = libelf_open(faults, scratch, header, archive);
    const Elf_Arhdr *named = elf_getarhdr(elf);
    if (!named)
        region_damaged(faults, header, "a member has no name");
    contents.owner = found->member = arena_format(faults->memory, "%s", named->ar_name);
    contents.owner_start = contents.start;
    refuse_archive(faults, &contents, ARMAG);
    catalog_object(found, scratch, elf, &contents);
    arena_free(scratch);
}

static void catalog_archive(catalog *found, Elf *elf, const region *archive)
{
    for (uint64_t offset = SARMAG; offset < archive->size;) {
        const member_header header = read_header(&found->faults, archive, offset);
        offset += header.place.size;
        const region contents = take_contents(&found->faults, archive, &offset, header.size);
        refuse_bsd_object(&found->faults, &contents, header.bsd_name_size);
        if (!header.is_table)
            catalog_member(found, elf, &header.place, contents);
    }
}

void catalog_file(catalog *found, const region *file)
{
    arena *scratch = arena_child(found->faults.memory);
    Elf *elf = libelf_open(&found->faults, scratch, file, NULL);

    catalog_allow_for(found, file->size);
    if (region_starts_with(&found->faults, file, ARMAG))
        catalog_archive(found, elf, file);
    else
        catalog_object(found, scratch, elf, file);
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

void catalog_thin_archive(catalog *found, const region *archive, const char *path)
{
    reporter *const faults = &found->faults;
    thin_archive thin = {.found = found, .memory = arena_child(faults->memory), .path = path};

    atoms_init(&thin.seen, thin.memory);
    for (uint64_t offset = SARMAG; offset < archive->size;) {
        const member_header header = read_header(faults, archive, offset);
        offset += header.place.size;
        if (!header.is_table) {
            catalog_thin_member(&thin, &header.place, header.name_offset);
            continue;
        }
        const region table = take_contents(faults, archive, &offset, header.size);
        if (header.is_name_table) {
            thin.names = region_load(faults, thin.memory, &table);
            thin.names_size = table.size;
        }
    }
    arena_free(thin.memory);
}
