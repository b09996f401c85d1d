/* Any bytes are relocated and looked into, or refused with a message. */
#include <ptx/elf.h>
#include <string.h>

#include "support/fuzz.h"

/* Reads every string in the answer, and frees it. */
static void read_answer(ptx_status status, ptx_locations *const *found)
{
    const ptx_location *location;
    volatile size_t length = 0;

    REQUIRE(status == (*found ? PTX_OK : PTX_ERROR_NOT_FOUND));
    for (size_t index = 0; *found && (location = ptx_locations_at(*found, index)); index++) {
        const char *text;
        ptx_location_ptx_line(location, &text);
        length += strlen(ptx_location_symbol(location, NULL)) + (text ? strlen(text) : 0);
        for (const ptx_frame *frame = ptx_location_frame(location); frame;
             frame = ptx_frame_caller(frame)) {
            length += ptx_frame_function(frame) ? strlen(ptx_frame_function(frame)) : 0;
            length += ptx_frame_file(frame) ? strlen(ptx_frame_file(frame)) : 0;
        }
    }
    (void)length;
    ptx_locations_free(*found);
}

static void require_explained(ptx_status status, ptx_diagnostics *list)
{
    REQUIRE(status == PTX_OK || status == PTX_ERROR_INPUT || status == PTX_ERROR_LIMIT);
    REQUIRE(ptx_diagnostics_error_count(list) == (status != PTX_OK));
    fuzz_render(list);
    ptx_diagnostics_free(list);
}

static void look_into(const void *image, size_t size, uint64_t base)
{
    ptx_diagnostics *list;
    ptx_lookup *lookup;
    ptx_locations *found;

    REQUIRE(ptx_diagnostics_new(NULL, &list) == PTX_OK);
    require_explained(ptx_lookup_new(image, size, NULL, list, &lookup), list);
    if (!lookup)
        return;
    for (uint64_t offset = 0; offset < 0x1000; offset += 0x50)
        read_answer(ptx_lookup_address(lookup, base + offset, &found), &found);
    read_answer(ptx_lookup_symbol(lookup, "step", 16, &found), &found);
    read_answer(ptx_lookup_line(lookup, "particles.cu", 13, &found), &found);
    read_answer(ptx_lookup_line(lookup, "a.ptx", 10, &found), &found);
    ptx_lookup_free(lookup);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ptx_diagnostics *list;
    ptx_images *images;
    const void *relocated, *nonrelocated;

    look_into(data, size, 0);
    REQUIRE(ptx_diagnostics_new(NULL, &list) == PTX_OK);
    require_explained(ptx_images_relocate(data, size, NULL, list, &images), list);
    if (!images)
        return 0;
    ptx_images_get(images, &relocated, &nonrelocated, NULL);
    REQUIRE(ptx_images_size(images) == size && memcmp(nonrelocated, data, size) == 0);
    look_into(relocated, size, PTX_DEFAULT_CODE_BASE);
    ptx_images_free(images);
    return 0;
}
