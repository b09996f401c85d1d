#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem() */

#include "elf/binary/offloading.h"

#include <string.h>

#include "dwarf/bytes.h"

static const char image_section[] = ".llvm.offloading";
static const char entry_section[] = "llvm_offload_entries";
static const char image_magic[] = "\x10\xff\x10\xad";
static const char device_triple[] = "nvptx";

enum {
    SIZE_OFFSET = 8,
    HEADER_SIZE = 32,
    DESCRIPTION_SIZE = 512 /* holds the header, and the strings that name the target */
};

bool is_offloading_section(const char *name)
{
    return strcmp(name, image_section) == 0 || strcmp(name, entry_section) == 0;
}

bool offloads_kernels(reporter *faults, const section_list *list)
{
    const named_section *images = section_named(list, image_section);
    const named_section *entries = section_named(list, entry_section);

    if (!images || !entries || entries->contents.size == 0)
        return false;
    for (uint64_t offset = 0; offset < images->contents.size;) {
        const region header =
            region_part(faults, &images->contents, offset, HEADER_SIZE, "an offloaded image");
        uint8_t bytes[DESCRIPTION_SIZE];

        region_read(faults, &header, bytes);
        const uint64_t size = load_integer(bytes + SIZE_OFFSET, 8);

        if (memcmp(bytes, image_magic, strlen(image_magic)) != 0 || size < HEADER_SIZE)
            region_damaged(faults, &header, "expected the header of an offloaded image");
        region image = region_part(faults, &images->contents, offset, size, "an offloaded image");

        image.size = size < sizeof bytes ? size : sizeof bytes;
        region_read(faults, &image, bytes);
        if (memmem(bytes, (size_t)image.size, device_triple, strlen(device_triple)))
            return true;
        offset += size;
    }
    return false;
}
