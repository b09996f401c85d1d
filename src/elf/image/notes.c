#include "elf/image/notes.h"

enum {
    NOTE_ALIGNMENT = 4,
    NOTE_VERSION = 2,
    NOTE_CUINFO = 1000,
    NOTE_TKINFO = 2000,
    TOOLKIT = 132, /* 13.2, whose format this is */

    FLAGS_BEFORE_SM_100 = 4,
    FLAGS_FROM_SM_100 = 2
};

static section *add_note(builder *build, const char *name, uint32_t type, uint64_t flags,
                         const buffer *description)
{
    static const char owner[] = "NVIDIA Corp";
    section *note = object_add_section(&build->output, name, SHT_NOTE, flags);
    const size_t size = (size_t)align_up(description->length, NOTE_ALIGNMENT);

    note->alignment = NOTE_ALIGNMENT;
    put_integer(&note->data, sizeof owner, 4);
    put_integer(&note->data, size, 4);
    put_integer(&note->data, type, 4);
    put_string(&note->data, owner);
    buffer_append(&note->data, description->bytes, description->length);
    buffer_repeat(&note->data, 0, size - description->length);
    return note;
}

static section *add_tool_note(builder *build)
{
    /* The object, the tool, its version, its build and its arguments. */
    static const char *const strings[] = {"", "libptx-elf", PTX_LIBRARY_VERSION, "", ""};
    buffer description = {.memory = build->memory};
    size_t offset = 0;

    put_integer(&description, NOTE_VERSION, 4);
    for (size_t index = 0; index < COUNT_OF(strings); index++) {
        put_integer(&description, offset, 4);
        offset += strlen(strings[index]) + 1;
    }
    for (size_t index = 0; index < COUNT_OF(strings); index++)
        put_string(&description, strings[index]);
    return add_note(build, ".note.nv.tkinfo", NOTE_TKINFO, SHF_CUDA_TKINFO, &description);
}

static section *add_device_note(builder *build)
{
    buffer description = {.memory = build->memory};

    put_integer(&description, NOTE_VERSION, 2);
    put_integer(&description, build->sm, 2);
    put_integer(&description, TOOLKIT, 4);
    return add_note(build, ".note.nv.cuinfo", NOTE_CUINFO, SHF_CUDA_CUINFO, &description);
}

static section *add_compatibility(builder *build)
{
    section *compat = object_add_section(&build->output, ".nv.compat", SHT_CUDA_COMPAT, 0);

    compat->alignment = NOTE_ALIGNMENT;
    put_byte(&compat->data, FORMAT_BYTE);
    put_byte(&compat->data, ATTRIBUTE_ACCELERATED);
    put_integer(&compat->data, build->is_accelerated, 2);
    return compat;
}

void add_notes(builder *build)
{
    const section *tool = add_tool_note(build);
    section *device = add_device_note(build);

    device->link = tool->index;
    if (build->sm >= 90) {
        device->info = add_compatibility(build)->index;
        device->flags |= SHF_INFO_LINK;
    }
    /* The top byte of e_flags is the index of the device note, so notes are added first. */
    build->output.flags = device->index << 24 | build->sm << 8 |
                          (build->sm >= 100 ? FLAGS_FROM_SM_100 : FLAGS_BEFORE_SM_100);
}
