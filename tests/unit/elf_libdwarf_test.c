/* We write the DIEs of an image and we read them, so a second reader has to judge both. */
#include <libdwarf/libdwarf.h>
#include <stdio.h>

#include "../elf/images.h"
#include "dwarf/read/dies.h"

const char test_suite_name[] = "elf_libdwarf";

#define assert_read(call) ck_assert_int_eq(call, DW_DLV_OK)

typedef struct comparison {
    Dwarf_Debug theirs;
    die_reader ours;
    size_t die_count;
} comparison;

static void compare_value(Dwarf_Attribute theirs, const attribute *ours)
{
    Dwarf_Error error;
    Dwarf_Half name;
    Dwarf_Unsigned number;
    char *text;

    assert_read(dwarf_whatattr(theirs, &name, &error));
    ck_assert_uint_eq(ours->name, name);
    if (ours->class == VALUE_STRING) {
        assert_read(dwarf_formstring(theirs, &text, &error));
        ck_assert_str_eq((const char *)ours->bytes.bytes + ours->bytes.at, text);
    } else if (ours->class == VALUE_ADDRESS || ours->class == VALUE_REFERENCE) {
        assert_read(ours->class == VALUE_ADDRESS ? dwarf_formaddr(theirs, &number, &error)
                                                 : dwarf_global_formref(theirs, &number, &error));
        ck_assert_uint_eq(ours->number.value, number);
    }
}

static void compare_die(comparison *both, Dwarf_Die die)
{
    Dwarf_Error error;
    Dwarf_Off offset;
    Dwarf_Half tag;
    Dwarf_Attribute *attributes = NULL;
    Dwarf_Signed count = 0;

    do
        ck_assert(dies_next(&both->ours));
    while (both->ours.die.tag == 0);
    assert_read(dwarf_dieoffset(die, &offset, &error));
    assert_read(dwarf_tag(die, &tag, &error));
    ck_assert_int_ne(dwarf_attrlist(die, &attributes, &count, &error), DW_DLV_ERROR);
    ck_assert_uint_eq(both->ours.die.offset, offset);
    ck_assert_uint_eq(both->ours.die.tag, tag);
    ck_assert_uint_eq(both->ours.attributes.count, count);
    for (Dwarf_Signed index = 0; index < count; index++)
        compare_value(attributes[index], &both->ours.attributes.items[index]);
    both->die_count++;
}

/* NOLINTNEXTLINE(misc-no-recursion): the corpus nests its DIEs only a few deep. */
static void compare_siblings(comparison *both, Dwarf_Die die)
{
    Dwarf_Error error;
    Dwarf_Die child;

    do {
        compare_die(both, die);
        if (dwarf_child(die, &child, &error) == DW_DLV_OK)
            compare_siblings(both, child);
    } while (dwarf_siblingof_b(both->theirs, die, true, &die, &error) == DW_DLV_OK);
}

static size_t compare_image(const cubin *image)
{
    dwarf_input input = cubin_dwarf(image, test_memory());
    comparison both = {.ours = dies_open(&input)};
    FILE *file = tmpfile();
    Dwarf_Error error;
    Dwarf_Die root;

    ck_assert(file && fwrite(image->bytes, 1, image->size, file) == image->size);
    rewind(file);
    /* The image is relocated already, and libdwarf knows none of CUDA's types. */
    dwarf_set_reloc_application(false);
    assert_read(dwarf_init_b(fileno(file), DW_DLC_READ, DW_GROUPNUMBER_ANY, NULL, NULL,
                             &both.theirs, &error));
    while (dwarf_next_cu_header_d(both.theirs, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                                  NULL, NULL, &error) == DW_DLV_OK) {
        assert_read(dwarf_siblingof_b(both.theirs, NULL, true, &root, &error));
        compare_siblings(&both, root);
    }
    while (dies_next(&both.ours))
        ck_assert_uint_eq(both.ours.die.tag, 0);
    assert_read(dwarf_finish(both.theirs, &error));
    fclose(file);
    return both.die_count;
}

START_TEST(libdwarf_finds_the_dies_that_we_do)
{
    static const char *const paths[] = {PARTICLES, REDUCE};
    const pair images = pair_of_text(text_of(paths[_i], NULL));

    ck_assert_uint_gt(compare_image(&images.loaded), 2);
}
END_TEST

START_TEST(libdwarf_finds_them_in_a_cubin_that_we_relocate)
{
    const pair images = pair_of_cubin(PARTICLES_CUBIN, NULL);

    ck_assert_uint_gt(compare_image(&images.loaded), 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, libdwarf_finds_the_dies_that_we_do, 0, 2);
    tcase_add_test(tests, libdwarf_finds_them_in_a_cubin_that_we_relocate);
}
