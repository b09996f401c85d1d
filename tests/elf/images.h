/* What the Check programs for images share. Any trouble fails the test. */
#ifndef TESTS_ELF_IMAGES_H
#define TESTS_ELF_IMAGES_H

#include <ptx/elf.h>

#include "../unit/support/harness.h"
#include "elf/cubin/cubin.h"

#define PARTICLES "tests/ptx-corpus/nvcc-particles-debug.ptx"
#define REDUCE "tests/ptx-corpus/nvcc-reduce-lineinfo.ptx"
#define PARTICLES_CUBIN "tests/fuzz/seeds/cubin/particles.cubin"
#define INLINING_CUBIN "tests/fuzz/seeds/cubin/inlining.cubin"

#define IMAGE_OPTIONS(...) (&(ptx_image_options){.size = sizeof(ptx_image_options), __VA_ARGS__})

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "no \"%s\" in: %.1000s", part, text)

/* All of these results last until the test ends. */

typedef struct pair {
    ptx_images *images;
    cubin plain, loaded;
} pair;

ptx_module *module_of(const char *text);
const char *text_of(const char *path, size_t *length);

/* `text` with the first `old` replaced. */
const char *replaced(const char *text, const char *old, const char *replacement);

/* Also checks that a ptx_image_writer gives the same bytes and warnings. */
pair pair_of_module(const ptx_module *module, const ptx_image_options *options);
pair pair_of_text(const char *text);
pair pair_of_cubin(const char *path, const ptx_image_options *options);

ptx_diagnostics *new_list(void);

/* Each diagnostic as "LINE: message\n", with "warning: " before the message of a warning. */
const char *messages_in(const ptx_diagnostics *list);

/* What ptx_images_build() reports, with that status. */
const char *build_messages(const ptx_module *module, const ptx_image_options *options,
                           ptx_status expected);

const cubin_section *section_in(const cubin *file, const char *name);
const cubin_symbol *symbol_in(const cubin *file, const char *name);
uint64_t value_in(const cubin *file, const char *section_name, size_t offset, size_t width);

ptx_lookup *lookup_of(const cubin *file);

/* The frames at an offset in a function: "callee a.cu:1:2 < caller a.cu:3:4". */
const char *frames_at(const ptx_lookup *lookup, const char *function, uint64_t offset);

#endif
