#include "elf/binary/fatbin.h"

#include <inttypes.h>

#include "dwarf/bytes.h"
#include "elf/binary/cubin_text.h"
#include "elf/binary/sections.h"
#include "support/atoms.h"
#include "support/prefix.h"

enum {
    HEADER_SIZE = 16,
    ENTRY_HEADER_SIZE = 64,
    KNOWN_VERSION = 1,

    KIND_PTX = 1,
    KIND_CUBIN = 2,

    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
    FLAG_ARCHITECTURE_SPECIFIC = 0x100000,
    FLAG_FAMILY_SPECIFIC = 0x200000
};

static const char code_prefix[] = ".text.";

typedef struct fatbin_entry {
    uint64_t kind;
    const char *architecture;
    payload contents;
    bool is_readable; /* false for a kind of compression that we do not know */
} fatbin_entry;

typedef struct fatbin {
    catalog *found;
    arena *memory;
    atom_table targets; /* those for which it has given PTX */
    bool is_linked;
    bool has_ir;
    const char *function; /* the first in its cubins, or NULL */
} fatbin;

/* Reads the entry at `*offset`, and moves that past it. */
static fatbin_entry read_entry(const fatbin *file, const region *entries, uint64_t *offset)
{
    reporter *const faults = &file->found->faults;
    const region place =
        region_part(faults, entries, *offset, ENTRY_HEADER_SIZE, "an entry header");
    uint8_t header[ENTRY_HEADER_SIZE];

    region_read(faults, &place, header);
    const uint64_t header_size = load_integer(header + 4, 4),
                   padded_size = load_integer(header + 8, 8),
                   compressed_size = load_integer(header + 16, 4),
                   number = load_integer(header + 28, 4), flags = load_integer(header + 40, 8),
                   unpacked_size = load_integer(header + 56, 8);
    if (header_size < ENTRY_HEADER_SIZE)
        region_damaged(faults, &place, "an entry header says it has %" PRIu64 " bytes",
                       header_size);
    const region padded =
        region_part(faults, entries, *offset + header_size, padded_size, "an entry");
    *offset += header_size + padded_size;

    const char *suffix = flags & FLAG_ARCHITECTURE_SPECIFIC ? "a"
                         : flags & FLAG_FAMILY_SPECIFIC     ? "f"
                                                            : "";
    fatbin_entry entry = {load_integer(header, 2),
                          arena_format(file->memory, "sm_%" PRIu64 "%s", number, suffix),
                          {padded, COMPRESSION_NONE, padded_size},
                          compressed_size == 0};
    if (flags & (FLAG_LZ4 | FLAG_ZSTD)) {
        entry.contents =
            (payload){region_part(faults, &padded, 0, compressed_size, "compressed data"),
                      flags & FLAG_LZ4 ? COMPRESSION_LZ4 : COMPRESSION_ZSTD, unpacked_size};
        entry.is_readable = true;
    }
    return entry;
}

static void admit(const fatbin *file, const fatbin_entry *entry)
{
    if (!entry->is_readable)
        region_fail(&file->found->faults, &entry->contents.stored, PTX_ERROR_INPUT,
                    "the entry is compressed with neither LZ4 nor Zstandard");
    catalog_charge(file->found, &entry->contents);
}

static bool has_ptx_for(const fatbin *file, const char *target)
{
    return atom_find(&file->targets, target, strlen(target)) != 0;
}

static void note_targets(fatbin *file, size_t first_entry)
{
    for (size_t index = first_entry; index < file->found->entries.count; index++) {
        const char *target = file->found->entries.items[index].module.architecture;
        atom_intern(&file->targets, target, strlen(target));
    }
}

static bool is_code_or_its_text(const char *section_name)
{
    return starts_with(section_name, code_prefix) || is_cubin_text(section_name);
}

/* A cubin for sm_86 may have been made from PTX for sm_80, so only its text tells what is new. */
static void catalog_cubin(fatbin *file, const fatbin_entry *entry)
{
    reporter *const faults = &file->found->faults;
    arena *scratch = arena_child(file->memory);
    const size_t first_entry = file->found->entries.count;

    admit(file, entry);
    const region cubin = {.bytes =
                              (const uint8_t *)payload_unpack(faults, scratch, &entry->contents),
                          .size = entry->contents.size,
                          .owner = arena_format(scratch, "%s, in the cubin there",
                                                region_place(scratch, &entry->contents.stored))};
    const section_list list = find_sections(
        faults, scratch, libelf_open(faults, scratch, &cubin, NULL), &cubin, is_code_or_its_text);
    for (size_t index = 0; index < list.sections.count; index++) {
        const named_section *text = &list.sections.items[index];
        if (!is_cubin_text(text->name)) {
            if (!file->function)
                file->function = arena_format(file->memory, "%s", text->name + strlen(code_prefix));
            continue;
        }
        if (file->is_linked && is_linkable_cubin_text(text->name))
            continue;
        const char *target = cubin_text_target(faults, scratch, &text->contents);
        if (!has_ptx_for(file, target))
            catalog_add(file->found,
                        (catalog_entry){.module = {.architecture = target, .is_from_cubin = true},
                                        .holder = entry->contents,
                                        .offset = text->contents.start,
                                        .length = text->contents.size});
    }
    note_targets(file, first_entry);
    arena_free(scratch);
}

static void add_to_gap(const fatbin *file, ptx_binary_gap *gap)
{
    gap->source_count++;
    if (!gap->function && file->function)
        gap->function = arena_format(file->found->faults.memory, "%s", file->function);
}

/* PTX entries come first: they have the `.loc`s that a cubin's copy lacks. */
static void catalog_entries(catalog *found, const region *entries, bool is_linked,
                            ptx_binary_gap *gap)
{
    fatbin file = {found, arena_child(found->faults.memory), .is_linked = is_linked};
    const size_t first_entry = found->entries.count;
    VECTOR(fatbin_entry) cubins = {0};

    for (uint64_t offset = 0; offset < entries->size;) {
        const fatbin_entry entry = read_entry(&file, entries, &offset);
        found->has_device_code = true;
        if (entry.kind == KIND_CUBIN) {
            VECTOR_PUSH(file.memory, &cubins, entry);
        } else if (entry.kind == KIND_PTX) {
            admit(&file, &entry);
            catalog_add(found, (catalog_entry){.module.architecture = entry.architecture,
                                               .holder = entry.contents,
                                               .length = entry.contents.size});
        } else {
            file.has_ir = true;
        }
    }
    atoms_init(&file.targets, file.memory);
    note_targets(&file, first_entry);
    for (size_t index = 0; index < cubins.count; index++) {
        if (!has_ptx_for(&file, cubins.items[index].architecture))
            catalog_cubin(&file, &cubins.items[index]);
    }
    if (!is_linked && (file.function || file.has_ir) && found->entries.count == first_entry)
        add_to_gap(&file, gap);
    arena_free(file.memory);
}

/* The offset of the first byte from `offset` on that is not a linker's padding. */
static uint64_t skip_padding(reporter *faults, const region *all, uint64_t offset)
{
    uint8_t bytes[512];

    while (offset < all->size) {
        const uint64_t left = all->size - offset;
        const region piece =
            region_part(faults, all, offset, left < sizeof bytes ? left : sizeof bytes, "padding");
        region_read(faults, &piece, bytes);
        for (size_t at = 0; at < piece.size; at++, offset++) {
            if (bytes[at] != 0)
                return offset;
        }
    }
    return offset;
}

void catalog_fatbins(catalog *found, const region *all, const map *linked, ptx_binary_gap *gap)
{
    reporter *const faults = &found->faults;

    for (uint64_t offset = 0; (offset = skip_padding(faults, all, offset)) < all->size;) {
        const region place = region_part(faults, all, offset, HEADER_SIZE, "a fat binary's header");
        uint8_t header[HEADER_SIZE];
        region_read(faults, &place, header);
        const uint64_t version = load_integer(header + 4, 2),
                       header_size = load_integer(header + 6, 2),
                       size = load_integer(header + 8, 8);
        if (memcmp(header, FATBIN_MAGIC, strlen(FATBIN_MAGIC)) != 0 || header_size < HEADER_SIZE)
            region_damaged(faults, &place, "expected the header of a fat binary");
        if (version != KNOWN_VERSION)
            region_fail(faults, &place, PTX_ERROR_INPUT,
                        "fat binaries of version %" PRIu64 " are not known", version);
        const region entries = region_part(faults, all, offset + header_size, size, "a fat binary");
        catalog_entries(found, &entries, map_get(linked, offset), gap);
        offset += header_size + size;
    }
}
