#include "elf/binary/cubin_text.h"

#include "support/buffer.h"

static const char section_prefix[] = ".nv_debug_ptx_txt";

enum {
    MAX_TARGET_LENGTH = 16
};

bool is_cubin_text(const char *section_name)
{
    return strncmp(section_name, section_prefix, strlen(section_prefix)) == 0;
}

bool is_linkable_cubin_text(const char *section_name)
{
    return is_cubin_text(section_name) && section_name[strlen(section_prefix)] != '\0';
}

void cubin_text_end_lines(char *text, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '\0')
            text[at] = '\n';
    }
}

const char *cubin_text_target(reporter *faults, arena *memory, const region *text)
{
    char *lines = region_load(faults, memory, text);

    cubin_text_end_lines(lines, text->size);
    const char *directive = strstr(lines, ".target");
    const char *number = directive ? strchr(directive, '_') : NULL;
    const size_t length = number ? strspn(number, "_0123456789af") : 0;
    if (length <= 1 || length > MAX_TARGET_LENGTH)
        region_damaged(faults, text, "the cubin's PTX names no target");
    const char *target = arena_format(memory, "sm%.*s", (int)length, number);
    arena_release(lines);
    return target;
}
