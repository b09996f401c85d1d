#include "elf/image/frames.h"

#include "dwarf/write/frames.h"
#include "elf/image/sections.h"

static void add_frame_sizes(builder *build)
{
    section *info = object_add_section(&build->output, ".nv.info", SHT_CUDA_INFO, 0);

    info->alignment = sizeof(Elf64_Word);
    info->link = build->output.symbol_table->index;
    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        if (each->frame_size > UINT32_MAX)
            continue;
        put_byte(&info->data, FORMAT_SIZED);
        put_byte(&info->data, ATTRIBUTE_FRAME_SIZE);
        const size_t length = begin_length(&info->data, 2);
        put_integer(&info->data, each->elf_symbol, 4);
        put_integer(&info->data, each->frame_size, 4);
        end_length(&info->data, length, 2);
    }
}

void add_frames(builder *build)
{
    const dwarf_output frames = section_output(debug_section(build, ".debug_frame"));
    const size_t common_entry = frames.bytes->length;

    put_common_frame_entry(frames.bytes);
    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        /* In the default layout all functions take the same registers, and save none. */
        const frame_description frame = {each->elf_symbol, each->size, each->prologue_size,
                                         each->frame_size,
                                         each->is_kernel ? 0 : each->register_limit};
        put_frame_description(&frames, common_entry, &frame);
    }
    add_frame_sizes(build);
}
