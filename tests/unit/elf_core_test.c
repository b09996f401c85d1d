/* Filling and writing core dumps. tests/cli/debug_info_test.sh has cuda-gdb read them. */
#include <ptx/elf_core.h>

#include "../elf/images.h"

const char test_suite_name[] = "elf_core";

static const char text[] = TEST_HEADER ".const .u32 limit = 0x11223344;\n"
                                       ".entry k() {\n.reg .b64 %x;\n.local .u32 slot[4];\n"
                                       ".shared .u32 tile;\nmov.u64 %x, 0;\n}\n";
static const uint64_t address = PTX_DEFAULT_CODE_BASE + 16, value = 0x0123456789abcdef;

static ptx_status open_core(const ptx_allocator *allocator, const char *kernel, ptx_core **core)
{
    const ptx_core_launch launch = {
        .size = sizeof launch, .allocator = allocator, .kernel = kernel, .block = {32, 32}};
    ptx_images *images;

    assert_ok(ptx_images_build(module_of(text), NULL, NULL, &images));
    const ptx_status status = ptx_core_new(images, &launch, core);
    ptx_images_free(images);
    return status;
}

static bool append(void *out, const char *bytes, size_t length)
{
    buffer_append(out, bytes, length);
    return true;
}

static size_t occurrences(const buffer *file, const void *bytes, size_t size)
{
    size_t count = 0;

    for (size_t at = 0; at + size <= file->length; at += 4)
        count += memcmp(file->bytes + at, bytes, size) == 0;
    return count;
}

START_TEST(every_thread_of_a_full_block_has_its_registers_and_its_stack)
{
    buffer file = {.memory = test_memory()};
    ptx_core *core;
    uint64_t locals;

    assert_ok(open_core(NULL, "k", &core));
    for (uint32_t thread = 0; thread < 1024; thread++) {
        assert_ok(ptx_core_add_thread(core, thread % 32, thread / 32, 0, PTX_CORE_RUNNING));
        assert_ok(ptx_core_add_frame(core, address, &locals));
        assert_ok(ptx_core_set_register(core, "%x", &value, sizeof value));
        assert_ok(ptx_core_set_memory(core, PTX_SPACE_LOCAL, locals + 8, &value, sizeof value));
    }
    assert_ok(ptx_core_write(core, append, &file));
    ck_assert_uint_eq(occurrences(&file, &value, sizeof value), 2048);
    ptx_core_free(core);
}
END_TEST

START_TEST(variables_are_found_in_their_spaces)
{
    ptx_core *core;
    ptx_space space;
    uint64_t found;

    assert_ok(open_core(NULL, "k", &core));
    assert_ok(ptx_core_find(core, "tile", &space, &found));
    ck_assert_int_eq(space, PTX_SPACE_SHARED);
    ck_assert_uint_eq(found, 0x400);
    assert_ok(ptx_core_find(core, "limit", &space, &found));
    ck_assert_int_eq(space, PTX_SPACE_CONST);
    ck_assert_int_eq(ptx_core_set_memory(core, space, found, &value, sizeof value),
                     PTX_ERROR_ARGUMENT);
    ck_assert_int_eq(ptx_core_find(core, "k", &space, &found), PTX_ERROR_NOT_FOUND);
    ptx_core_free(core);
}
END_TEST

START_TEST(misuse_is_an_error)
{
    ptx_core *core;
    uint64_t locals;

    ck_assert_int_eq(open_core(NULL, "other", &core), PTX_ERROR_NOT_FOUND);
    assert_ok(open_core(NULL, "k", &core));
    ck_assert_int_eq(ptx_core_add_frame(core, address, NULL), PTX_ERROR_ARGUMENT);
    ck_assert_int_eq(ptx_core_add_thread(core, 0, 0, 1, PTX_CORE_RUNNING), PTX_ERROR_ARGUMENT);
    assert_ok(ptx_core_add_thread(core, 0, 0, 0, PTX_CORE_RUNNING));
    ck_assert_int_eq(ptx_core_add_thread(core, 0, 0, 0, PTX_CORE_RUNNING), PTX_ERROR_CONFLICT);
    ck_assert_int_eq(ptx_core_write(core, append, NULL), PTX_ERROR_ARGUMENT);
    ck_assert_int_eq(ptx_core_add_frame(core, 1, NULL), PTX_ERROR_NOT_FOUND);
    assert_ok(ptx_core_add_frame(core, address, &locals));
    ck_assert_int_eq(ptx_core_set_register(core, "%y", &value, 4), PTX_ERROR_NOT_FOUND);
    ck_assert_int_eq(ptx_core_set_memory(core, PTX_SPACE_LOCAL, locals + 12, &value, 8),
                     PTX_ERROR_ARGUMENT);
    ptx_core_free(core);
}
END_TEST

static ptx_status dump_with(const ptx_allocator *allocator, void *context)
{
    ptx_core *core;
    ptx_status status = open_core(allocator, "k", &core);

    if (status == PTX_OK)
        status = ptx_core_add_thread(core, 0, 0, 0, PTX_CORE_ASSERTION);
    if (status == PTX_OK)
        status = ptx_core_add_frame(core, address, NULL);
    if (status == PTX_OK)
        status = ptx_core_write(core, append, context);
    ptx_core_free(core);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    fail_each_allocation(dump_with, &(buffer){.memory = test_memory()});
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_thread_of_a_full_block_has_its_registers_and_its_stack);
    tcase_add_test(tests, variables_are_found_in_their_spaces);
    tcase_add_test(tests, misuse_is_an_error);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing);
}
