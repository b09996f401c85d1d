/* cuLink*(). What it calls a cubin is the linked PTX, which the program then hands back. */
#include "cuda/driver/code/merge.h"

enum {
    INPUT_NVVM = 5
};

struct cuda_linker {
    object base;
    jit_options options; /* the program keeps them valid */
    ptx_texts texts;
};

static void release(void *self)
{
    texts_free(&((cuda_linker *)self)->texts);
}

cuda_status cuLinkCreate_v2(unsigned count, const unsigned *names, void **values, cuda_linker **out)
{
    ENTER(NEEDS_SOUND_CONTEXT);

    const jit_options options = {count, names, values};

    REQUIRE(out);
    TRY(jit_begin(&options));
    *out = object_new(OBJECT_LINKER, sizeof **out, NULL, release);
    REQUIRE_OR(*out, OUT_OF_MEMORY);
    (*out)->options = options;
    return STATUS_OK;
}

static cuda_status check_input(const cuda_linker *linker, unsigned type, jit_options options)
{
    REQUIRE_HANDLE(linker, LINKER);
    REQUIRE(type <= INPUT_NVVM);
    return type == INPUT_NVVM ? ptx_cuda_unsupported("linking NVVM IR") : jit_begin(&options);
}

cuda_status cuLinkAddData_v2(cuda_linker *linker, unsigned type, const void *data, size_t size,
                             const char *name, unsigned count, const unsigned *names, void **values)
{
    ENTER(NEEDS_INIT);
    TRY(check_input(linker, type, (jit_options){count, names, values}));
    return texts_add_image(&linker->texts, data, size, name, &linker->options);
}

cuda_status cuLinkAddFile_v2(cuda_linker *linker, unsigned type, const char *path, unsigned count,
                             const unsigned *names, void **values)
{
    ENTER(NEEDS_INIT);
    TRY(check_input(linker, type, (jit_options){count, names, values}));
    return texts_add_file(&linker->texts, path, &linker->options);
}

cuda_status cuLinkComplete(cuda_linker *linker, void **image, size_t *size)
{
    ENTER(NEEDS_INIT);
    REQUIRE_HANDLE(linker, LINKER);
    TRY(texts_link(&linker->texts, &linker->options));
    GIVE(image, linker->texts.items->text);
    GIVE(size, linker->texts.items->length + 1);
    return STATUS_OK;
}

cuda_status cuLinkDestroy(cuda_linker *linker)
{
    ENTER(NEEDS_INIT);
    return object_destroy(linker, OBJECT_LINKER);
}
