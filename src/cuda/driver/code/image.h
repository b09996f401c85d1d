/* From what a program hands over as device code to the PTX in it. */
#ifndef CUDA_DRIVER_IMAGE_H
#define CUDA_DRIVER_IMAGE_H

#include "cuda/driver/code/jit.h"

/* Modules that make one program. Start with a zeroed list. */
typedef struct ptx_texts {
    struct ptx_text {
        char *text, *path;
        size_t length;
    } * items;
    size_t count;
} ptx_texts;

/* Adds the PTX that suits the device best, from text, a cubin, a fat binary or nvcc's wrapper of
 * one; or from each source file of an object or archive. `size` is 0 where the image says it
 * itself, and `path` may be NULL. */
cuda_status texts_add_image(ptx_texts *texts, const void *image, size_t size, const char *path,
                            const jit_options *options);
cuda_status texts_add_file(ptx_texts *texts, const char *path, const jit_options *options);

/* Adds a copy. Unless `arch` is NULL, it joins the path. */
cuda_status texts_add(ptx_texts *texts, const char *text, size_t length, const char *path,
                      const char *arch);

void texts_free(ptx_texts *texts);

#endif
