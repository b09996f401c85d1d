/* What the images of a module hold, with the default layout. */
#include "dwarf/constants.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../elf/images.h"
#include "../elf/register_map.h"
#include "dwarf/read/line_table.h"

const char test_suite_name[] = "elf_build";

#define SM_80 ".version 8.0\n.target sm_80\n.address_size 64\n"
#define KERNEL(body) ".visible .entry k()\n{\n" body "}\n"

enum {
    CODE = PTX_DEFAULT_CODE_BASE,
    SLOT = 16
};

static bool same_bytes(const cubin *a, const cubin *b)
{
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

START_TEST(both_shapes_of_the_debugger_api_get_the_same_images)
{
    const pair made = pair_of_text(text_of(PARTICLES, NULL));
    const void *relocated, *nonrelocated;
    uint32_t size;
    char too_small[8];

    ptx_images_get(made.images, &relocated, &nonrelocated, &size);
    ck_assert_uint_eq(size, made.plain.size);
    ck_assert_mem_eq(nonrelocated, made.plain.bytes, size);
    ck_assert_mem_eq(relocated, made.loaded.bytes, size);
    ck_assert(!cubin_is_relocated(&made.plain) && cubin_is_relocated(&made.loaded));
    ck_assert_int_eq(ptx_images_copy(made.images, PTX_IMAGE_RELOCATED, too_small, sizeof too_small),
                     PTX_ERROR_ARGUMENT);
    ck_assert_int_eq(ptx_images_copy(made.images, (ptx_image_kind)2, too_small, size),
                     PTX_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_writer_outlasts_its_module_and_says_why_it_cannot_write)
{
    ptx_module *module = parse_text(text_of(PARTICLES, NULL));
    const int read_only = open(PARTICLES, O_RDONLY);
    FILE *file = tmpfile();
    ptx_image_writer *writer;

    ck_assert_int_eq(ptx_image_writer_new(module, IMAGE_OPTIONS(.sm = 256), NULL, &writer),
                     PTX_ERROR_ARGUMENT);
    ck_assert_ptr_null(writer);
    assert_ok(ptx_image_writer_new(module, NULL, NULL, &writer));
    ptx_module_free(module);
    ck_assert_int_eq(ptx_image_writer_write(writer, 2, fileno(file)), PTX_ERROR_ARGUMENT);

    const ptx_status status = ptx_image_writer_write(writer, PTX_IMAGE_RELOCATED, read_only);
    const int error = errno;
    ck_assert_int_eq(status, PTX_ERROR_WRITE);
    ck_assert(error == EBADF || error == EINVAL);
    assert_ok(ptx_image_writer_write(writer, PTX_IMAGE_RELOCATED, fileno(file)));
    ck_assert_int_eq(lseek(fileno(file), 0, SEEK_END),
                     pair_of_text(text_of(PARTICLES, NULL)).loaded.size);
    ptx_image_writer_free(writer);
    fclose(file);
    close(read_only);
}
END_TEST

START_TEST(the_way_a_file_is_saved_changes_no_byte)
{
    const char *text = text_of(PARTICLES, NULL);
    const pair clean = pair_of_text(text);
    buffer saved = {.memory = test_memory()};
    ptx_module *module;

    buffer_string(&saved, "\xef\xbb\xbf");
    for (; *text; text++)
        buffer_append(&saved, *text == '\n' ? "\r\n" : text, *text == '\n' ? 2 : 1);
    buffer_char(&saved, '\0');
    assert_ok(ptx_parse(saved.bytes, saved.length, NULL, &module));
    const pair other = pair_of_module(module, NULL);
    ptx_module_free(module);
    ck_assert(same_bytes(&clean.plain, &other.plain) && same_bytes(&clean.loaded, &other.loaded));
}
END_TEST

START_TEST(an_edited_module_gives_the_images_of_its_printed_text)
{
    ptx_module *module = module_of(text_of(PARTICLES, NULL));
    const ptx_node first = find_node(module, PTX_NODE_INSTRUCTION, 0);

    assert_ok(ptx_insert_text(module, ptx_place_before(module, first), ".loc 1 18 2\ntrap;", NULL));
    assert_ok(ptx_remove(module, find_node(module, PTX_NODE_INSTRUCTION, 3)));
    char *printed = print_node(module, ptx_module_root(module), PTX_PRINT_EXACT);
    const pair edited = pair_of_module(module, NULL), reread = pair_of_text(printed);
    free(printed);

    ck_assert(same_bytes(&edited.loaded, &reread.loaded));
    ck_assert_str_eq(frames_at(lookup_of(&edited.loaded), "_Z6bounceP8Particle", SLOT),
                     "_Z6bounceP8Particle particles.cu:18:2");
}
END_TEST

START_TEST(the_header_names_the_device_and_its_note)
{
    const ptx_module *module = module_of(TEST_HEADER KERNEL("ret;\n"));
    const cubin own = pair_of_module(module, NULL).plain;
    const cubin other = pair_of_module(module, IMAGE_OPTIONS(.sm = 120)).plain;
    const uint64_t flags = LOAD_MEMBER(own.bytes, Elf64_Ehdr, e_flags);

    ck_assert_uint_eq(flags & 0xffff, 90 << 8 | 4);
    ck_assert_str_eq(own.sections[flags >> 24].name, ".note.nv.cuinfo");
    ck_assert_uint_eq(value_in(&own, ".nv.compat", 0, 4), 0x010902);
    ck_assert_uint_eq(LOAD_MEMBER(other.bytes, Elf64_Ehdr, e_flags) & 0xffff, 120 << 8 | 2);
    ck_assert_uint_eq(value_in(&other, ".nv.compat", 0, 4), 0x000902);
    build_messages(module, IMAGE_OPTIONS(.sm = PTX_MAX_SM + 1), PTX_ERROR_ARGUMENT);
}
END_TEST

START_TEST(functions_get_a_slot_for_the_prologue_and_for_each_instruction)
{
    const cubin image =
        pair_of_text(SM_80
                     ".extern .func far();\n.func f() { ret; }\n.func g();\n.alias g, f;\n" KERNEL(
                         "call f;\n{ call far; }\nret;\n"))
            .loaded;

    ck_assert_uint_eq(symbol_in(&image, "f")->value, CODE);
    ck_assert_uint_eq(symbol_in(&image, "f")->size, 2 * SLOT);
    ck_assert_uint_eq(symbol_in(&image, "g")->value, CODE);
    ck_assert_uint_eq(symbol_in(&image, "k")->value, CODE + 128);
    ck_assert_uint_eq(symbol_in(&image, "k")->size, 4 * SLOT);
    ck_assert_uint_eq(symbol_in(&image, "far")->section, 0);
}
END_TEST

static const char spaces[] = SM_80 ".global .u32 zeroed[3];\n"
                                   ".const .u16 first = 1, second = 2;\n"
                                   ".visible .entry k(.param .u32 a, .param .u64 b)\n{\n"
                                   ".shared .align 8 .b8 small[3], large[64];\n"
                                   ".local .align 8 .b8 pad[8], depot[16];\n"
                                   "start: ret;\nend:\n}\n";

static cubin with_section(const char *name, const char *data)
{
    return pair_of_text(arena_format(test_memory(), "%s.section %s {\n%s\n}\n", spaces, name, data))
        .loaded;
}

START_TEST(names_in_a_section_are_resolved_by_their_state_space)
{
    const cubin image = with_section(
        ".debug_info",
        ".b64 k\n.b64 start\n.b64 end+4\n.b64 zeroed\n.b64 second\n.b64 large\n.b64 b\n.b32 k");
    const uint64_t expected[] = {CODE,
                                 CODE,
                                 CODE + 2 * SLOT + 4,
                                 symbol_in(&image, "zeroed")->value,
                                 section_in(&image, ".nv.constant3")->header.sh_addr + 2,
                                 8,
                                 0x168};

    for (size_t index = 0; index < COUNT_OF(expected); index++)
        ck_assert_uint_eq(value_in(&image, ".debug_info", 8 * index, 8), expected[index]);
    ck_assert_uint_eq(value_in(&image, ".debug_info", sizeof expected, 4), CODE);
}
END_TEST

START_TEST(outside_the_dies_a_constant_is_its_offset_in_the_bank)
{
    const cubin image = with_section(".debug_loc", ".b64 second");

    ck_assert_uint_eq(value_in(&image, ".debug_loc", 0, 8), 2);
}
END_TEST

START_TEST(the_address_of_a_local_becomes_a_place_in_the_frame)
{
    static const uint8_t expected[] = {DW_OP_fbreg, 0x74 /* -12 */, DW_OP_nop, DW_OP_nop, DW_OP_nop,
                                       DW_OP_nop,   DW_OP_nop,      DW_OP_nop, DW_OP_nop, 7};
    const cubin image = with_section(".debug_loc", ".b8 3\n.b64 depot+4\n.b8 7");

    ck_assert_mem_eq(section_in(&image, ".debug_loc")->contents.bytes, expected, sizeof expected);
    ck_assert_uint_eq(value_in(&image, ".nv.info", 8, 4), 24);
}
END_TEST

START_TEST(data_labels_give_offsets_and_differences)
{
    static const uint8_t expected[] = {0xff, 0xfe, 0xff, 1, 0, 0, 0, 3, 0, 0,
                                       0,    18,   0,    0, 0, 5, 0, 0, 0};
    const cubin image = with_section(
        ".mine",
        ".b8 -1\nhere:\n.b16 -2\n.b32 here\n.b32 here+2\n.b32 there-here\n.b32 .mine+5\nthere:");

    ck_assert_uint_eq(section_in(&image, ".mine")->contents.end, sizeof expected);
    ck_assert_mem_eq(section_in(&image, ".mine")->contents.bytes, expected, sizeof expected);
}
END_TEST

START_TEST(the_plain_image_holds_each_addend_in_place)
{
    const cubin image =
        pair_of_text(SM_80 KERNEL("ret;\nend:\n") ".section .mine { .b64 end }").plain;
    const cubin with_sum =
        pair_of_text(SM_80 KERNEL("ret;\nend:\n") ".section .mine { .b64 end+0 }").plain;

    ck_assert_uint_eq(value_in(&image, ".mine", 0, 8), 2 * SLOT);
    ck_assert_uint_eq(value_in(&image, ".rela.mine", 16, 8), 2 * SLOT);
    ck_assert(same_bytes(&image, &with_sum));
}
END_TEST

START_TEST(initialisers_get_their_bytes_and_addresses)
{
    const char *text =
        SM_80 ".global .u32 table[4] = {1, 2};\n.const .u32 one = 1, two = 2;\n.func f() { ret; }\n"
              ".global .u64 pointers[4] = {generic(table) + 4, f, two, generic(two)};\n"
              ".global .u8 parts[2] = {0xFF(generic(table) + 3), 0xFF00000000(generic(table))};\n";
    const cubin image =
        pair_of_module(module_of(text), IMAGE_OPTIONS(.data_base = 0x7f00000000)).loaded;
    const uint64_t expected[] = {0x200000001, 0, 0x7f00000004,
                                 CODE,        4, symbol_in(&image, "two")->value};

    for (size_t index = 0; index < COUNT_OF(expected); index++)
        ck_assert_uint_eq(value_in(&image, ".nv.global.init", 8 * index, 8), expected[index]);
    ck_assert_uint_eq(value_in(&image, ".nv.global.init", sizeof expected, 2), 0x7f03);
}
END_TEST

START_TEST(parameters_and_shared_variables_start_where_the_device_has_them)
{
    static const struct {
        uint64_t sm, parameter, shared;
    } devices[] = {{75, 0x160, 0}, {90, 0x210, 0x400}, {100, 0x380, 0x400}};
    const ptx_module *module =
        module_of(arena_format(test_memory(), "%s.section .mine {\n.b32 a\n.b32 small\n}", spaces));
    const cubin image = pair_of_module(module, IMAGE_OPTIONS(.sm = devices[_i].sm)).loaded;

    ck_assert_uint_eq(value_in(&image, ".mine", 0, 4), devices[_i].parameter);
    ck_assert_uint_eq(value_in(&image, ".mine", 4, 4), devices[_i].shared);
}
END_TEST

static const struct {
    const char *text;
    ptx_status status;
    const char *messages;
} faulty[] = {
    {".section .a {\n.b8 1\n.b64 nowhere\n}", PTX_ERROR_INPUT, "6: 'nowhere' is not defined\n"},
    {".section .a {\n.b8 256\n}", PTX_ERROR_INPUT, "5: 256 does not fit in .b8\n"},
    {".section .a {\nx:\nx:\n}", PTX_ERROR_INPUT, "6: 'x' is already defined\n"},
    {".global .u32 g;\n.section .a {\n.b16 g\n}", PTX_ERROR_INPUT,
     "6: an address does not fit in 16 bits\n"},
    {".section .a {\nx:\n}\n.section .b {\ny:\n.b32 y-x\n}", PTX_ERROR_INPUT,
     "9: the two names are not in one section or function, so their distance is not known\n"},
    {".section .symtab {\n}", PTX_ERROR_INPUT,
     "4: the image needs the name '.symtab' for itself\n"},
    {"@@DWARF .byte 1\n", PTX_ERROR_INPUT, "4: data before the first '@@DWARF .section'\n"},
    {".func f() { ret; }\n.func f() { ret; }", PTX_ERROR_INPUT, "5: 'f' is already defined\n"},
    {".func (.global .b32 r) f(\n.const .b32 x) { ret; }", PTX_ERROR_INPUT,
     "4: the parameter 'r' is in neither '.param' nor '.reg'\n"
     "5: the parameter 'x' is in neither '.param' nor '.reg'\n"},
    {".global .u32 g = nothing;", PTX_ERROR_INPUT,
     "4: the initialiser of 'g' is invalid; ptx-lint says why\n"},
    {".file 1 \"a\"\n.func f() {\n.loc 1 1 0\n.loc 1 2 0, function_name f, inlined_at 1 1 "
     "0\nret;\n}",
     PTX_ERROR_INPUT, "7: a function's name must lie in .debug_str\n"},
    {".global .b8 g[2000000000] = {1};", PTX_ERROR_LIMIT,
     "4: this takes the image past its limit of 1024 MiB\n"},
    {".global .b8 a[0x100000000000000], b[1];", PTX_ERROR_INPUT,
     "4: 'b' does not fit in any device's memory\n"},
    {".global .b8 g[2000000000];", PTX_OK, ""},
    {".func f() { add.nonsense %undeclared; }", PTX_OK, ""},
    {".section .a {\n.b32 .missing\n}", PTX_OK,
     "5: warning: the module has no section '.missing'; using 0\n"},
    {".global .b8 _$_str[2];\n.section .a {\n.b64 .str\n}", PTX_OK,
     "6: warning: the module has no section '.str'; using the address of _$_str\n"},
};

START_TEST(only_what_cannot_be_laid_out_is_an_error)
{
    const ptx_module *module = module_of(arena_format(test_memory(), SM_80 "%s", faulty[_i].text));

    ck_assert_str_eq(build_messages(module, NULL, faulty[_i].status), faulty[_i].messages);
}
END_TEST

START_TEST(a_syntax_error_gives_no_images)
{
    ptx_module *module;

    assert_ok(ptx_parse(".entry {", 8, NULL, &module));
    build_messages(module, NULL, PTX_ERROR_SYNTAX);
    ptx_module_free(module);
}
END_TEST

/* "OFFSET FILE:LINE:COLUMN" for each row of the first unit. */
static const char *rows_of(const cubin *image)
{
    dwarf_input input = cubin_dwarf(image, test_memory());
    const line_table table = line_table_read(&input, test_memory(), "", input.sections[DEBUG_LINE]);
    buffer text = {.memory = test_memory()};

    for (size_t index = 0; index < table.rows.count; index++) {
        const table_row *row = &table.rows.items[index];
        buffer_format(&text, "%u %s:%u:%u\n", (unsigned)(row->address - CODE), row->frame.file,
                      row->frame.position.line, row->frame.position.column);
    }
    return buffer_text(&text);
}

START_TEST(the_line_table_has_the_lines_and_columns)
{
    const cubin image =
        pair_of_text(SM_80 ".file 1 \"/src/a.cu\"\n.file 7 \"/src\" \"b.h\"\n" KERNEL(
                         ".loc 1 10 3\nnop;\n.loc 1 10 3\nnop;\n.loc 1 10 9\nnop;\n.loc 1 0 "
                         "0\nnop;\n.loc 7 5000 1\nnop;\n"
                         ".loc 1 99 0\n.loc 1 2 1\nret;\n"))
            .loaded;

    ck_assert_str_eq(rows_of(&image), "0 /src/a.cu:10:3\n48 /src/a.cu:10:9\n80 /src/b.h:5000:1\n"
                                      "96 /src/a.cu:2:1\n112 /src/a.cu:2:1\n");
}
END_TEST

START_TEST(a_module_without_loc_is_its_own_source)
{
    const cubin image = pair_of_module(module_of(SM_80 KERNEL("nop;\n\nret;\n")),
                                       IMAGE_OPTIONS(.ptx_name = "/k.ptx"))
                            .loaded;

    ck_assert_str_eq(rows_of(&image),
                     "0 /k.ptx:4:0\n16 /k.ptx:6:0\n32 /k.ptx:8:0\n48 /k.ptx:8:0\n");
}
END_TEST

START_TEST(a_vast_file_index_costs_nothing)
{
    const cubin image = pair_of_text(SM_80 KERNEL(".loc 2000000000 4 0\nret;\n.loc 4000000000 5 "
                                                  "0\nret;\n") ".file 2000000000 \"a.cu\"\n.file "
                                                               "4000000000 \"b.cu\"\n")
                            .loaded;

    ck_assert_uint_lt(image.size, 8192);
    ck_assert_str_eq(frames_at(lookup_of(&image), "k", SLOT), "k a.cu:4:0");
    ck_assert_str_eq(frames_at(lookup_of(&image), "k", 2 * SLOT), "k b.cu:5:0");
}
END_TEST

START_TEST(the_ptx_text_keeps_its_lines_and_loses_comments_and_debug_data)
{
    static const char expected[] =
        ".version 8.0\0.target sm_80\0\0\0.file 1 \"a//b\"\0.entry k() {\0\0ret;\0}\0\0\0";
    const cubin image =
        pair_of_text(".version 8.0 // a\n.target sm_80\n/* b\n*/\n.file 1 \"a//b\"\n.entry k() {\n"
                     "  .loc 1 1 1\n  ret;  \n}\n.section .a {\n.b8 1\n}\n")
            .plain;
    const cursor text = section_in(&image, ".nv_debug_ptx_txt")->contents;

    ck_assert_uint_eq(text.end, sizeof expected);
    ck_assert_mem_eq(text.bytes, expected, sizeof expected);
}
END_TEST

/* The text is searched in pieces, but bytewise at its end, and is kept in blocks. */
START_TEST(the_ptx_text_and_its_lines_are_right_wherever_a_line_falls)
{
    const int count = _i < 70 ? 3 : 9000;
    buffer text = {.memory = test_memory()}, expected = text;

    buffer_string(&text, ".version 8.0\n.target sm_80\n.entry k() {\n");
    buffer_format(&expected, ".version 8.0%c.target sm_80%c.entry k() {%c", 0, 0, 0);
    for (int index = 0; index < count; index++) {
        const int gap = (_i + index) % 300;

        buffer_format(&text, "%*s.pragma \"/*//\";%*s/* \" */ // \"%*s\r\n", gap % 7, "", gap, "",
                      gap, "");
        buffer_format(&text, "\tmov.b32 %*sx, 4/2; /*%*s\n\n*/\n", gap, "", gap, "");
        buffer_format(&expected, ".pragma \"/*//\";%cmov.b32 %*sx, 4/2;%c%c%c", 0, gap, "", 0, 0,
                      0);
    }
    buffer_string(&text, "}");
    put_string(&expected, "}");
    const cubin image = pair_of_text(buffer_text(&text)).loaded;
    const cursor kept = section_in(&image, ".nv_debug_ptx_txt")->contents;
    const ptx_lookup *lookup = lookup_of(&image);

    ck_assert_uint_eq(kept.end, expected.length);
    ck_assert(memcmp(kept.bytes, expected.bytes, expected.length) == 0);
    for (int index = 0; index < count; index += 1 + index / 50)
        ck_assert_str_eq(frames_at(lookup, "k", (uint64_t)(index + 1) * SLOT),
                         arena_format(test_memory(), "k module.ptx:%d:0", 5 + 4 * index));
}
END_TEST

START_TEST(registers_of_one_name_share_a_place_in_each_of_many_functions)
{
    enum {
        FUNCTIONS = 3000 /* enough for several blocks */
    };
    buffer text = {.memory = test_memory()};

    buffer_string(&text, SM_80);
    for (int index = 0; index < FUNCTIONS; index++)
        buffer_format(&text,
                      ".func f%d() {\n.reg .b32 %%r<20>, a_register_1, b_register_1;\n"
                      "add.u32 %%r1, %%r2, %%r11;\n"
                      "{ .reg .b64 %%r2, a_register_1; }\n{ .reg .v4 .b64 last; }\n}\n",
                      index);
    const cubin image = pair_of_text(buffer_text(&text)).plain;

    for (int index = 0; index < FUNCTIONS; index += FUNCTIONS - 1) {
        const char *name = arena_format(test_memory(), "f%d", index);

        ck_assert_uint_eq(register_place(&image, name, "a_register_1", 0), 0x05000002);
        ck_assert_uint_eq(register_place(&image, name, "b_register_1", 0), 0x05000003);
        ck_assert_uint_eq(register_place(&image, name, "%r2", 0), 0x05000005);
        ck_assert_uint_eq(register_place(&image, name, "%r2", 1), 0);
        ck_assert_uint_eq(register_place(&image, name, "last", 0), 0x05000007);
    }
}
END_TEST

START_TEST(registers_fill_the_machine_then_the_frame_and_those_in_dies_come_first)
{
    buffer text = {.memory = test_memory()};

    buffer_string(&text,
                  SM_80 ".entry k() {\n.local .b8 depot[20];\n.reg .pred %p;\n.reg .b64 %d;\n"
                        ".reg .b32 %r<20000>;\nsetp.eq.u64 %p, %d, 0;\n");
    for (int index = 0; index < 20000; index++)
        buffer_format(&text, "mov.u32 %%r%d, 0;\n", index);
    buffer_format(&text, "}\n.section .debug_info {\n.b64 k\n.b8 %d", DW_OP_regx);
    buffer name = {.memory = test_memory()};
    put_uleb(&name, UINT64_C(0x25723139393939)); /* %r19999 */
    for (size_t at = 0; at < name.length; at++)
        buffer_format(&text, ",%u", (uint8_t)name.bytes[at]);
    buffer_string(&text, "\n}\n");
    const cubin image = pair_of_text(buffer_text(&text)).plain;

    ck_assert_uint_eq(register_place(&image, "k", "%r19999", 0), 0x05000002);
    ck_assert_uint_eq(register_place(&image, "k", "%p", 0), 0x02000000);
    ck_assert_uint_eq(register_place(&image, "k", "%d", 1), 0x05000004);
    ck_assert_uint_eq(register_place(&image, "k", "%r249", 0), 0x050000fe);
    ck_assert_uint_eq(register_place(&image, "k", "%r250", 0), 0x07010018);
    ck_assert_uint_eq(register_place(&image, "k", "%r16627", 0), 0x0701fffc);
    ck_assert_uint_eq(register_place(&image, "k", "%r16628", 0), 0);
}
END_TEST

START_TEST(a_function_leaves_its_callers_registers_unknown)
{
    static const uint8_t rules[] = {DW_CFA_undefined, 0x82, 0x80, 0x80, 0x28,
                                    DW_CFA_undefined, 0x83, 0x80, 0x80, 0x28};
    const cubin image = pair_of_text(SM_80 ".func f() {\n.reg .b64 %d;\nmov.u64 %d, 0;\n}\n").plain;
    const size_t entry = 12 + value_in(&image, ".debug_frame", 4, 8);

    /* After the entry's header, and the rule for the frame's address. */
    ck_assert_mem_eq(section_in(&image, ".debug_frame")->contents.bytes + entry + 36 + 11, rules,
                     sizeof rules);
}
END_TEST

START_TEST(there_can_be_more_sections_than_a_header_can_count)
{
    buffer text = {.memory = test_memory()};

    buffer_string(&text, SM_80);
    for (int index = 0; index < 66000; index++)
        buffer_format(&text, ".func f%d() { ret; }\n", index);
    const cubin image = pair_of_text(buffer_text(&text)).loaded;

    ck_assert_str_eq(image.sections[symbol_in(&image, "f65999")->section].name, ".text.f65999");
    ck_assert_uint_eq(symbol_in(&image, "f65999")->value, CODE + 65999 * 128);
    ck_assert_str_eq(frames_at(lookup_of(&image), "f65999", SLOT), "f65999 module.ptx:66003:0");
}
END_TEST

static ptx_status build_with(const ptx_allocator *allocator, void *path)
{
    size_t length;
    char *text = read_file(path, &length);
    ptx_module *module;
    ptx_images *images = NULL;
    ptx_status status = ptx_parse(
        text, length,
        &(ptx_module_options){.size = sizeof(ptx_module_options), .allocator = allocator}, &module);

    if (status == PTX_OK)
        status = ptx_images_build(module, NULL, NULL, &images);
    ptx_images_free(images);
    ptx_module_free(module);
    free(text);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    static char paths[][64] = {REDUCE, "tests/ptx-corpus/nvcc-calls-debug.ptx"};

    fail_each_allocation(build_with, paths[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, both_shapes_of_the_debugger_api_get_the_same_images);
    tcase_add_test(tests, a_writer_outlasts_its_module_and_says_why_it_cannot_write);
    tcase_add_test(tests, the_way_a_file_is_saved_changes_no_byte);
    tcase_add_test(tests, an_edited_module_gives_the_images_of_its_printed_text);
    tcase_add_test(tests, the_header_names_the_device_and_its_note);
    tcase_add_test(tests, functions_get_a_slot_for_the_prologue_and_for_each_instruction);
    tcase_add_test(tests, names_in_a_section_are_resolved_by_their_state_space);
    tcase_add_test(tests, outside_the_dies_a_constant_is_its_offset_in_the_bank);
    tcase_add_test(tests, the_address_of_a_local_becomes_a_place_in_the_frame);
    tcase_add_test(tests, data_labels_give_offsets_and_differences);
    tcase_add_test(tests, the_plain_image_holds_each_addend_in_place);
    tcase_add_test(tests, initialisers_get_their_bytes_and_addresses);
    tcase_add_loop_test(tests, parameters_and_shared_variables_start_where_the_device_has_them, 0,
                        3);
    tcase_add_loop_test(tests, only_what_cannot_be_laid_out_is_an_error, 0, COUNT_OF(faulty));
    tcase_add_test(tests, a_syntax_error_gives_no_images);
    tcase_add_test(tests, the_line_table_has_the_lines_and_columns);
    tcase_add_test(tests, a_module_without_loc_is_its_own_source);
    tcase_add_test(tests, a_vast_file_index_costs_nothing);
    tcase_add_test(tests, the_ptx_text_keeps_its_lines_and_loses_comments_and_debug_data);
    tcase_add_loop_test(tests, the_ptx_text_and_its_lines_are_right_wherever_a_line_falls, 0, 71);
    tcase_add_test(tests, registers_of_one_name_share_a_place_in_each_of_many_functions);
    tcase_add_test(tests, registers_fill_the_machine_then_the_frame_and_those_in_dies_come_first);
    tcase_add_test(tests, a_function_leaves_its_callers_registers_unknown);
    tcase_add_test(tests, there_can_be_more_sections_than_a_header_can_count);
    tcase_add_loop_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing, 0, 2);
}
