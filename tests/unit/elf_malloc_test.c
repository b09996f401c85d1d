/* libelf takes its memory from malloc(), not from the caller's allocator. So this
 * program puts its own malloc() before the C library's, and fails each call of it in turn. */
#include <ptx/binary.h>
#include <ptx/elf_gdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../elf/images.h"
#include "failing_malloc.h"

const char test_suite_name[] = "elf_malloc";

#ifdef CAN_FAIL_MALLOC

/* Each has inlined code at that place: by its own DIEs, and by the unit that we add. */
static const struct sample {
    const char *path, *function;
    uint64_t offset;
} samples[] = {{PARTICLES, "step", 0x210}, {REDUCE, "_Z3dotPK6float4S1_Pfi", 0x1e0}};

typedef struct inputs {
    const struct sample *sample;
    const ptx_module *module;
    pair expected;
    int descriptor; /* of a file to write to */
} inputs;

/* Each of these gives PTX_OK only with the right result. */
typedef ptx_status work_fn(const inputs *given, ptx_diagnostics *list);

static ptx_status compare_images(const inputs *given, ptx_status status, ptx_images *images)
{
    const cubin *expected = &given->expected.loaded;
    const void *bytes;
    uint32_t size;

    if (status != PTX_OK)
        return status;
    ptx_images_get(images, &bytes, NULL, &size);
    const bool is_same = size == expected->size && memcmp(bytes, expected->bytes, size) == 0;
    ptx_images_free(images);
    return is_same ? PTX_OK : PTX_ERROR_INPUT;
}

static ptx_status build(const inputs *given, ptx_diagnostics *list)
{
    ptx_images *images;
    const ptx_status status = ptx_images_build(given->module, NULL, list, &images);

    return compare_images(given, status, images);
}

static ptx_status write_image(const inputs *given, ptx_diagnostics *list)
{
    ptx_image_writer *writer;
    ptx_status status = ptx_image_writer_new(given->module, NULL, list, &writer);

    if (status == PTX_OK && ftruncate(given->descriptor, 0) == 0)
        status = ptx_image_writer_write(writer, PTX_IMAGE_RELOCATED, given->descriptor);
    if (status == PTX_OK &&
        lseek(given->descriptor, 0, SEEK_END) != (off_t)given->expected.loaded.size)
        status = PTX_ERROR_INPUT;
    ptx_image_writer_free(writer);
    return status;
}

static ptx_status relocate(const inputs *given, ptx_diagnostics *list)
{
    const cubin *plain = &given->expected.plain;
    ptx_images *images;
    const ptx_status status = ptx_images_relocate(plain->bytes, plain->size, NULL, list, &images);

    return compare_images(given, status, images);
}

static ptx_status look_up(const inputs *given, ptx_diagnostics *list)
{
    const cubin *plain = &given->expected.plain;
    ptx_lookup *lookup;
    ptx_locations *found = NULL;
    ptx_status status = ptx_lookup_new(plain->bytes, plain->size, NULL, list, &lookup);

    if (status == PTX_OK)
        status = ptx_lookup_symbol(lookup, given->sample->function, given->sample->offset, &found);
    if (found && !ptx_frame_caller(ptx_location_frame(ptx_locations_at(found, 0))))
        status = PTX_ERROR_NOT_FOUND;
    ptx_locations_free(found);
    ptx_lookup_free(lookup);
    return status;
}

static ptx_status check(const inputs *given, ptx_diagnostics *list)
{
    return ptx_check_dwarf(given->module, list);
}

static ptx_status find_ptx(const inputs *given, ptx_diagnostics *list)
{
    const cubin *plain = &given->expected.plain;
    ptx_binary *binary;
    ptx_status status = ptx_binary_open_memory(plain->bytes, plain->size, NULL, list, &binary);

    if (status == PTX_OK && ptx_binary_module_count(binary) != 1)
        status = PTX_ERROR_NOT_FOUND;
    ptx_binary_free(binary);
    return status;
}

static ptx_status describe_to_gdb(const inputs *given, ptx_diagnostics *list)
{
    ptx_images *images;
    ptx_gdb_image *image = NULL;
    ptx_status status = ptx_images_build(given->module, NULL, list, &images);

    if (status == PTX_OK)
        status = ptx_gdb_image_new(given->module, images, NULL, &image);
    ptx_gdb_image_free(image);
    ptx_images_free(images);
    return status;
}

static work_fn *const works[] = {build, write_image, relocate,       look_up,
                                 check, find_ptx,    describe_to_gdb};

/* Each work is tried with one failure, and with no memory from that call on. */
START_TEST(a_failed_malloc_is_a_lack_of_memory_and_nothing_else)
{
    const struct sample *sample = &samples[_i / 2 / COUNT_OF(works)];
    const ptx_module *module = module_of(text_of(sample->path, NULL));
    FILE *file = tmpfile();
    const inputs given = {sample, module, pair_of_module(module, NULL), fileno(file)};
    ptx_diagnostics *list = new_list();
    size_t refusals = 0;

    keeps_failing = _i % 2;
    for (size_t call = 1, unused = 0; unused == 0; call++) {
        calls_left = call;
        const ptx_status status = works[_i / 2 % COUNT_OF(works)](&given, list);
        unused = calls_left;
        calls_left = 0;
        is_exhausted = false;
        refusals += status == PTX_ERROR_MEMORY;
        ck_assert_msg((status == PTX_OK || (status == PTX_ERROR_MEMORY && unused == 0)) &&
                          ptx_diagnostics_count(list) == 0,
                      "call %zu: %s: %.500s", call, ptx_status_message(status), messages_in(list));
    }
    ck_assert_uint_gt(refusals, 0);
    fclose(file);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failed_malloc_is_a_lack_of_memory_and_nothing_else, 0,
                        2 * COUNT_OF(works) * COUNT_OF(samples));
}

#endif
