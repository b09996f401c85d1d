/* Relocating cubins of ptxas, sound and damaged. */
#include "../elf/images.h"

const char test_suite_name[] = "elf_cubin";

START_TEST(the_pair_is_the_cubin_and_a_copy_with_addresses)
{
    const pair made = pair_of_cubin(
        PARTICLES_CUBIN, IMAGE_OPTIONS(.code_base = 0x7f1000000000, .data_base = 0x7f2000000000));
    size_t size;
    const char *cubin_bytes = text_of(PARTICLES_CUBIN, &size);

    ck_assert_uint_eq(made.plain.size, size);
    ck_assert_mem_eq(made.plain.bytes, cubin_bytes, size);
    ck_assert_uint_eq(symbol_in(&made.loaded, "_Z6bounceP8Particle")->value, 0x7f1000000000);
    ck_assert_uint_eq(symbol_in(&made.loaded, "gravity")->value, 0x7f2000000000);
    ck_assert_uint_eq(section_in(&made.loaded, ".nv.shared.step")->header.sh_addr, 0);
    ck_assert_uint_eq(section_in(&made.loaded, ".nv.constant0.step")->header.sh_addr, 0);
    ck_assert_str_eq(frames_at(lookup_of(&made.loaded), "step", 0), "step particles.cu:24:0");
}
END_TEST

/* From `ptxas -g -arch=sm_75` 12.9, which mixes REL and RELA. */
START_TEST(a_cubin_of_the_older_abi_is_relocated)
{
    const cubin image = pair_of_cubin("tests/fuzz/seeds/cubin/particles-abi7.cubin", NULL).loaded;

    ck_assert_uint_eq(image.bytes[EI_ABIVERSION], 7);
    ck_assert_uint_eq(section_in(&image, ".rel.debug_line")->header.sh_type, SHT_REL);
    ck_assert_str_eq(frames_at(lookup_of(&image), "step", 0), "step particles.cu:24:0");
    ck_assert_str_eq(frames_at(lookup_of(&image), "_Z6bounceP8Particle", 0),
                     "_Z6bounceP8Particle particles.cu:17:0");
}
END_TEST

static uint64_t drivers_section(void *image, const char *name, ptx_section_kind kind, uint64_t size,
                                uint64_t alignment)
{
    const Elf64_Shdr *header = &section_in(image, name)->header;

    ck_assert_int_eq(kind == PTX_SECTION_CODE, (header->sh_flags & SHF_EXECINSTR) != 0);
    ck_assert_uint_eq(size, header->sh_size);
    ck_assert_uint_eq(alignment, header->sh_addralign);
    return header->sh_addr;
}

static uint64_t drivers_variable(void *image, const char *name, ptx_section_kind kind,
                                 uint64_t size, uint64_t alignment)
{
    const cubin *file = image;

    ck_assert_uint_eq(alignment,
                      file->sections[symbol_in(file, name)->section].header.sh_addralign);
    ck_assert_int_eq(kind,
                     strcmp(name, "gravity") == 0 ? PTX_SECTION_CONSTANT : PTX_SECTION_GLOBAL);
    ck_assert_uint_eq(size, symbol_in(image, name)->size);
    return symbol_in(image, name)->value;
}

static const char *const driver_pairs[][2] = {
    {"tests/elf/driver/particles.cubin", "tests/elf/driver/particles.relocated.elf"},
    {"tests/elf/driver/calls.cubin", "tests/elf/driver/calls.relocated.elf"},
    {"tests/elf/driver/calls.cubin", "tests/elf/driver/calls-lazy.relocated.elf"},
};

static bool is_in_code(const cubin *image, size_t offset)
{
    for (uint32_t index = 1; index < image->section_count; index++) {
        const Elf64_Shdr *header = &image->sections[index].header;
        if (header->sh_flags & SHF_EXECINSTR && offset - header->sh_offset < header->sh_size)
            return true;
    }
    return false;
}

START_TEST(at_its_addresses_all_but_code_is_as_the_driver_has_it)
{
    reporter faults = {.memory = test_memory()};
    size_t size;
    const char *bytes = text_of(driver_pairs[_i][1], &size);
    cubin real = cubin_open(&faults, cubin_copy(&faults, faults.memory, bytes, size), size);
    const cubin ours =
        pair_of_cubin(driver_pairs[_i][0],
                      IMAGE_OPTIONS(.section_address = drivers_section,
                                    .variable_address = drivers_variable, .context = &real))
            .loaded;

    ck_assert_uint_eq(ours.size, size);
    for (size_t at = 0; at < size; at++) {
        if (ours.bytes[at] != real.bytes[at] && !is_in_code(&real, at))
            ck_abort_msg("the images differ at 0x%zx", at);
    }
}
END_TEST

static uint64_t move_only_b(void *context, const char *name, ptx_section_kind kind, uint64_t size,
                            uint64_t alignment)
{
    (void)context, (void)kind, (void)size, (void)alignment;
    return strcmp(name, "b") == 0 ? 0x5000 : 0;
}

START_TEST(a_variable_can_lie_apart_from_its_section)
{
    const cubin image =
        pair_of_module(module_of(TEST_HEADER ".global .u32 a, b, c;\n.section .mine { .b64 b+2 }"),
                       IMAGE_OPTIONS(.data_base = 0x9000, .variable_address = move_only_b))
            .loaded;

    ck_assert_uint_eq(symbol_in(&image, "b")->value, 0x5000);
    ck_assert_uint_eq(symbol_in(&image, "c")->value, 0x9008);
    ck_assert_uint_eq(value_in(&image, ".mine", 0, 8), 0x5002);
}
END_TEST

/* An image whose one relocation, of `.mine`, has the addend 32. */
static cubin small_image(void)
{
    return pair_of_text(TEST_HEADER ".entry k() { ret; end: }\n.section .mine { .b64 end }").plain;
}

static uint8_t *writable(const cubin *image, size_t offset)
{
    return (uint8_t *)(uintptr_t)image->bytes + offset; /* NOLINT(performance-no-int-to-ptr) */
}

static uint8_t *header_of(const cubin *image, const char *name)
{
    return writable(image,
                    image->section_table +
                        (size_t)(section_in(image, name) - image->sections) * sizeof(Elf64_Shdr));
}

static uint8_t *contents_of(const cubin *image, const char *name)
{
    return writable(image, section_in(image, name)->header.sh_offset);
}

static uint64_t relocated_word(const cubin *image)
{
    ptx_images *images;
    const void *bytes;

    assert_ok(ptx_images_relocate(image->bytes, image->size, NULL, NULL, &images));
    ptx_images_get(images, &bytes, NULL, NULL);
    const uint64_t word =
        load_integer((const uint8_t *)bytes + section_in(image, ".mine")->header.sh_offset, 8);
    ptx_images_free(images);
    return word;
}

START_TEST(rela_takes_its_addend_from_the_entry_and_rel_from_the_bytes)
{
    const cubin image = small_image();

    store_integer(contents_of(&image, ".mine"), 5, 8);
    ck_assert_uint_eq(relocated_word(&image), PTX_DEFAULT_CODE_BASE + 32);
    STORE_MEMBER(header_of(&image, ".rela.mine"), Elf64_Shdr, sh_type, SHT_REL);
    STORE_MEMBER(header_of(&image, ".rela.mine"), Elf64_Shdr, sh_size, sizeof(Elf64_Rel));
    ck_assert_uint_eq(relocated_word(&image), PTX_DEFAULT_CODE_BASE + 5);
}
END_TEST

static const char *refusal(const void *bytes, size_t size)
{
    ptx_diagnostics *list = new_list();
    ptx_images *images;

    ck_assert_int_eq(ptx_images_relocate(bytes, size, NULL, list, &images), PTX_ERROR_INPUT);
    ck_assert_ptr_null(images);
    ck_assert_uint_eq(ptx_diagnostics_count(list), 1);
    return ptx_diagnostic_message(ptx_diagnostics_at(list, 0));
}

#define MEMBER(type, member) offsetof(type, member), sizeof(((type *)0)->member)

static const struct {
    enum {
        FILE_HEADER,
        SECTION_HEADER,
        CONTENTS
    } part;
    const char *section;
    size_t offset, width;
    uint64_t value;
    const char *message;
} damages[] = {
    {FILE_HEADER, NULL, 0, 4, 0xba55ed50,
     "this is a fatbin; extract its cubins with 'cuobjdump -xelf all'"},
    {FILE_HEADER, NULL, 0, 1, 0, "not an ELF file"},
    {FILE_HEADER, NULL, EI_CLASS, 1, ELFCLASS32,
     "not a 64-bit little-endian ELF file of version 1"},
    {FILE_HEADER, NULL, MEMBER(Elf64_Ehdr, e_machine), EM_X86_64,
     "not a CUDA ELF file: its machine is 62, not 190"},
    {FILE_HEADER, NULL, MEMBER(Elf64_Ehdr, e_type), ET_CORE,
     "not a cubin: its ELF type is 4, a core dump"},
    {FILE_HEADER, NULL, MEMBER(Elf64_Ehdr, e_shnum), 999,
     "truncated or damaged: the section table is not within the file"},
    {FILE_HEADER, NULL, MEMBER(Elf64_Ehdr, e_shstrndx), 3,
     "damaged: section 3 is not a string table for the section names"},
    {SECTION_HEADER, ".mine", MEMBER(Elf64_Shdr, sh_offset), UINT64_MAX,
     "truncated or damaged: section .mine is not within the file"},
    {SECTION_HEADER, ".text.k", MEMBER(Elf64_Shdr, sh_addralign), 3,
     "damaged: the alignment of section .text.k is not a power of two"},
    {SECTION_HEADER, ".text.k", MEMBER(Elf64_Shdr, sh_addr), 128,
     "already relocated: its code has an address"},
    {SECTION_HEADER, ".rela.mine", MEMBER(Elf64_Shdr, sh_size), 23,
     "damaged: .rela.mine does not hold whole relocations"},
    {SECTION_HEADER, ".rela.mine", MEMBER(Elf64_Shdr, sh_info), 999,
     "damaged: .rela.mine applies to a section that does not exist"},
    {CONTENTS, ".rela.mine", 8, 4, 200,
     "unknown relocation type 200 (0xc8) in .rela.mine, at offset 0x0"},
    {CONTENTS, ".rela.mine", 12, 4, 99,
     "damaged: a relocation in .rela.mine names symbol 99, which does not exist"},
    {CONTENTS, ".rela.mine", 0, 8, 1,
     "damaged: a relocation in .rela.mine is at 0x1, past the end of .mine"},
    {CONTENTS, ".symtab", sizeof(Elf64_Sym) + MEMBER(Elf64_Sym, st_shndx), 999,
     "damaged: symbol 1 lies in a section that does not exist"},
};

/* What ptxas writes for the address of a kernel, in data and in code, whole and in parts. */
static const uint32_t descriptor_types[] = {34, 35, 62, 63, 92, 99};

START_TEST(the_descriptor_of_a_kernel_is_left_to_the_driver)
{
    const cubin image = small_image();
    ptx_images *images;
    const void *relocated;

    store_integer(contents_of(&image, ".rela.mine") + offsetof(Elf64_Rela, r_info),
                  descriptor_types[_i], 4);
    assert_ok(ptx_images_relocate(image.bytes, image.size, NULL, NULL, &images));
    ptx_images_get(images, &relocated, NULL, NULL);
    const size_t place = section_in(&image, ".mine")->header.sh_offset;
    ck_assert_mem_eq((const uint8_t *)relocated + place, image.bytes + place, 8);
    ptx_images_free(images);
}
END_TEST

START_TEST(damage_is_named)
{
    const cubin image = small_image();
    uint8_t *part = damages[_i].part == FILE_HEADER      ? writable(&image, 0)
                    : damages[_i].part == SECTION_HEADER ? header_of(&image, damages[_i].section)
                                                         : contents_of(&image, damages[_i].section);

    store_integer(part + damages[_i].offset, damages[_i].value, damages[_i].width);
    ck_assert_str_eq(refusal(image.bytes, image.size), damages[_i].message);
}
END_TEST

START_TEST(a_cubin_that_is_cut_anywhere_is_refused)
{
    size_t size;
    const char *bytes = text_of(PARTICLES_CUBIN, &size);

    for (size_t kept = SELFMAG; kept < size; kept += 37)
        assert_contains(refusal(bytes, kept), "truncated");
    assert_contains(refusal(bytes, size - 1), "truncated");
    ck_assert_str_eq(refusal(bytes, 0), "not an ELF file");
}
END_TEST

static ptx_status relocate_with(const ptx_allocator *allocator, void *context)
{
    const cubin *image = context;
    ptx_images *images;
    const ptx_status status = ptx_images_relocate(
        image->bytes, image->size, IMAGE_OPTIONS(.allocator = allocator), NULL, &images);

    ptx_images_free(images);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    cubin image = pair_of_cubin(PARTICLES_CUBIN, NULL).plain;

    fail_each_allocation(relocate_with, &image);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_pair_is_the_cubin_and_a_copy_with_addresses);
    tcase_add_test(tests, a_cubin_of_the_older_abi_is_relocated);
    tcase_add_loop_test(tests, at_its_addresses_all_but_code_is_as_the_driver_has_it, 0,
                        COUNT_OF(driver_pairs));
    tcase_add_test(tests, a_variable_can_lie_apart_from_its_section);
    tcase_add_test(tests, rela_takes_its_addend_from_the_entry_and_rel_from_the_bytes);
    tcase_add_loop_test(tests, the_descriptor_of_a_kernel_is_left_to_the_driver, 0,
                        COUNT_OF(descriptor_types));
    tcase_add_loop_test(tests, damage_is_named, 0, COUNT_OF(damages));
    tcase_add_test(tests, a_cubin_that_is_cut_anywhere_is_refused);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing);
}
