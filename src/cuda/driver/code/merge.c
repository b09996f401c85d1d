#include "cuda/driver/code/merge.h"

#include <ptx/link.h>
#include <ptx/print.h>
#include <stdio.h>
#include <stdlib.h>

static bool write_to(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

static cuda_status replace_with(ptx_texts *texts, const ptx_module *linked)
{
    ptx_texts whole = {0};
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);

    REQUIRE_OR(stream, OUT_OF_MEMORY);

    const ptx_status printed = ptx_print(linked, ptx_module_root(linked), NULL, write_to, stream);
    const cuda_status status = fclose(stream) == 0 && printed == PTX_OK
                                   ? texts_add(&whole, text, length, texts->items->path, "linked")
                                   : STATUS_OUT_OF_MEMORY;

    free(text);
    texts_free(texts);
    *texts = whole;
    return status;
}

static cuda_status link_parsed(ptx_texts *texts, const ptx_link_input *inputs,
                               const jit_options *options)
{
    ptx_module *linked;
    ptx_diagnostics *errors;
    const ptx_status outcome = ptx_link(inputs, texts->count, NULL, &linked, &errors);
    const ptx_diagnostic *first = errors ? ptx_diagnostics_at(errors, 0) : NULL;
    const cuda_status status = outcome == PTX_OK ? replace_with(texts, linked) : STATUS_INVALID_PTX;

    if (outcome != PTX_OK)
        jit_complain(options, driver.host->refuse, "cannot link %s: %s", inputs->name,
                     first ? ptx_diagnostic_message(first) : ptx_status_message(outcome));
    ptx_diagnostics_free(errors);
    ptx_module_free(linked);
    return status;
}

cuda_status texts_link(ptx_texts *texts, const jit_options *options)
{
    const size_t count = texts->count;

    if (count <= 1)
        return count == 1 ? STATUS_OK : STATUS_INVALID_VALUE;

    ptx_module **trees = calloc(count, sizeof(ptx_module *));
    ptx_link_input *inputs = calloc(count, sizeof *inputs);
    cuda_status status = trees && inputs ? STATUS_OK : STATUS_OUT_OF_MEMORY;

    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        const struct ptx_text *each = &texts->items[i];

        status = status_from(ptx_parse(each->text, each->length, NULL, &trees[i]));
        inputs[i] = (ptx_link_input){trees[i], each->path};
    }
    if (status == STATUS_OK)
        status = link_parsed(texts, inputs, options);
    for (size_t i = 0; trees && i < count; i++)
        ptx_module_free(trees[i]);
    free(trees);
    free(inputs);
    return status;
}
