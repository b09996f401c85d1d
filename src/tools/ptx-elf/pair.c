#include "tools/ptx-elf/pair.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/memory.h"
#include "tools/common/replace.h"
#include "tools/ptx-elf/findings.h"

static char *joined(const char *prefix, const char *suffix)
{
    char *path = cli_allocated(malloc(strlen(prefix) + strlen(suffix) + 1));

    stpcpy(stpcpy(path, prefix), suffix);
    return path;
}

/* `files` has the contents of the non-relocated image and of the relocated one. */
static exit_status write_pair(contents_writer *writer, new_file files[2], const char *prefix)
{
    char *nonrelocated = joined(prefix, ".nonrelocated.elf");
    char *relocated = joined(prefix, ".relocated.elf");

    files[0].path = nonrelocated;
    files[1].path = relocated;

    const exit_status status = replace_files_by(writer, files, 2, stderr);
    free(nonrelocated);
    free(relocated);
    return status;
}

typedef struct unwritten_image {
    ptx_image_writer *writer;
    ptx_image_kind kind;
} unwritten_image;

static int write_image(const void *contents, size_t length, int descriptor)
{
    const unwritten_image *image = contents;

    (void)length;
    return ptx_image_writer_write(image->writer, image->kind, descriptor) == PTX_OK ? 0 : errno;
}

exit_status run_build(const request *asked)
{
    input file;
    ptx_image_writer *writer = NULL;

    return_freed_memory();
    exit_status status = input_parse_cleanly(&file, asked->operands[0], asked->stdin_name, stderr);

    if (status == EXIT_CLEAN)
        status = input_require_ptx(&file, file.name, stderr);
    if (status == EXIT_CLEAN) {
        ptx_diagnostics *findings = findings_new();
        ptx_image_options options = asked->image;

        options.ptx_name = file.name;
        status = findings_finish(findings, file.name,
                                 ptx_image_writer_new(file.module, &options, findings, &writer));
    }
    /* First, so that the page cache can have its memory. */
    input_close(&file);
    if (writer) {
        const unwritten_image images[] = {{writer, PTX_IMAGE_NONRELOCATED},
                                          {writer, PTX_IMAGE_RELOCATED}};
        status = write_pair(write_image, (new_file[]){{.bytes = &images[0]}, {.bytes = &images[1]}},
                            asked->output);
    }
    ptx_image_writer_free(writer);
    return status;
}

exit_status run_relocate(const request *asked)
{
    input file;
    ptx_images *images = NULL;
    exit_status status = input_read(&file, asked->operands[0], asked->stdin_name, stderr);

    if (status == EXIT_CLEAN) {
        ptx_diagnostics *findings = findings_new();

        status = findings_finish(
            findings, file.name,
            ptx_images_relocate(file.text, file.length, &asked->image, findings, &images));
    }
    input_close(&file);
    if (images) {
        new_file files[] = {{.length = ptx_images_size(images)},
                            {.length = ptx_images_size(images)}};

        ptx_images_get(images, &files[1].bytes, &files[0].bytes, NULL);
        status = write_pair(write_bytes, files, asked->output);
    }
    ptx_images_free(images);
    return status;
}
