#include "tools/ptx-elf/pair.h"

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

static exit_status write_pair(const ptx_images *images, const char *prefix)
{
    char *nonrelocated = joined(prefix, ".nonrelocated.elf");
    char *relocated = joined(prefix, ".relocated.elf");
    const size_t size = ptx_images_size(images);
    new_file files[] = {{nonrelocated, NULL, size}, {relocated, NULL, size}};

    ptx_images_get(images, &files[1].bytes, &files[0].bytes, NULL);
    const exit_status status = replace_files(files, 2, stderr);
    free(nonrelocated);
    free(relocated);
    return status;
}

/* Makes the images of the module or, if the file was not parsed, of its bytes. Closes the file
 * before it writes them, so that the page cache can have its memory. */
static exit_status make_pair(const request *asked, input *file)
{
    ptx_diagnostics *findings = findings_new();
    ptx_image_options options = asked->image;
    ptx_images *images;

    options.ptx_name = file->name;
    const ptx_status made =
        file->module ? ptx_images_build(file->module, &options, findings, &images)
                     : ptx_images_relocate(file->text, file->length, &options, findings, &images);
    exit_status status = findings_finish(findings, file->name, made);
    input_close(file);
    if (images)
        status = write_pair(images, asked->output);
    ptx_images_free(images);
    return status;
}

exit_status run_build(const request *asked)
{
    input file;
    exit_status status = input_parse_cleanly(&file, asked->operands[0], asked->stdin_name, stderr);

    if (status == EXIT_CLEAN)
        status = input_require_ptx(&file, file.name, stderr);
    if (status == EXIT_CLEAN) {
        keep_freed_memory(4 * file.length);
        status = make_pair(asked, &file);
    }
    input_close(&file);
    return status;
}

exit_status run_relocate(const request *asked)
{
    input file;
    exit_status status = input_read(&file, asked->operands[0], asked->stdin_name, stderr);

    if (status == EXIT_CLEAN)
        status = make_pair(asked, &file);
    input_close(&file);
    return status;
}
