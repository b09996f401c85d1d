#include "tools/ptx-run/kernel/argument.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/common/array.h"
#include "tools/common/replace.h"

typedef struct reading {
    argument *made;
    const char *text;
    const ptx_run_parameter *parameter;
    ptx_run_device *device;
    unsigned char *value;
} reading;

static exit_status refuse(const reading *job, const char *why)
{
    const ptx_run_parameter *parameter = job->parameter;

    cli_error(stderr, "'%s', for the parameter '%s' (%s, %u bytes): %s", job->text, parameter->name,
              parameter->type, parameter->size, why);
    return EXIT_TROUBLE;
}

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool is_npy(const char *text)
{
    const char *dot = strrchr(text, '.');

    return dot && strcasecmp(dot, ".npy") == 0;
}

/* `contents` may be NULL. */
static exit_status make_buffer(const reading *job, const char *name, const void *contents)
{
    argument *made = job->made;

    if (job->parameter->size != sizeof made->address || job->parameter->type[1] == 'f')
        return refuse(job, "a buffer needs a parameter that can hold its address");
    if (ptx_run_allocate(job->device, PTX_RUN_MEMORY_DEVICE, made->size, name, &made->address))
        return refuse(job, "the device has not that much memory");
    if (contents)
        ptx_run_write(job->device, made->address, contents, made->size);
    memcpy(job->value, &made->address, sizeof made->address);
    return EXIT_CLEAN;
}

static exit_status use_file(const reading *job, const char *path, const char *bytes, size_t length)
{
    size_t offset;
    const char *problem = npy_find_data(bytes, length, &offset);

    if (problem) {
        cli_error(stderr, "%s: %s", path, problem);
        return EXIT_FAULT;
    }
    job->made->size = length - offset;
    if (job->made->output)
        fwrite(bytes, 1, offset, text_stream_open(&job->made->file));
    return make_buffer(job, path, bytes + offset);
}

static exit_status read_file(const reading *job, const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat about;
    const bool is_open = file >= 0 && fstat(file, &about) == 0;
    const size_t length = is_open && S_ISREG(about.st_mode) ? (size_t)about.st_size : 0;
    void *bytes = length > 0 ? mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    exit_status status = EXIT_TROUBLE;

    if (!is_open || bytes == MAP_FAILED)
        cli_error(stderr, "%s: %s", path, strerror(errno));
    else if (!S_ISREG(about.st_mode))
        cli_error(stderr, "%s: not a regular file", path);
    else
        status = use_file(job, path, bytes, length);
    if (bytes && bytes != MAP_FAILED)
        munmap(bytes, length);
    if (file >= 0)
        close(file);
    return status;
}

/* Reads `TYPE:SIDExSIDE...[:OUTPUT]`. */
static bool read_description(argument *made, const char *text)
{
    const size_t length = strcspn(text, ":");

    made->type = element_type_named(text, length);
    for (text += length; made->shape.rank == 0 ? *text == ':' : *text == 'x';) {
        char *end;

        if (made->shape.rank == NPY_MAX_RANK || text[1] < '0' || text[1] > '9')
            return false;
        made->shape.sides[made->shape.rank++] = strtoull(text + 1, &end, 10);
        text = end;
    }
    made->output = *text == ':' ? text + 1 : NULL;
    return made->type && made->shape.rank > 0 && (made->output ? *made->output : !*text) &&
           npy_data_size(&made->shape, made->type->size, &made->size);
}

static exit_status make_new_buffer(const reading *job, const char *description)
{
    argument *made = job->made;

    if (!read_description(made, description))
        return refuse(job, "give a type, a shape of up to 64 dimensions and perhaps a file, as in "
                           "out:f32:16x16:y.npy");
    if (made->output && strcmp(made->output, "-") != 0)
        npy_write_header(made->type, &made->shape, text_stream_open(&made->file));

    const exit_status status =
        make_buffer(job, made->file.file ? made->output : job->parameter->name, NULL);
    const size_t size = made->type->size;
    uint64_t element = 0;

    if (status == EXIT_CLEAN && after(job->text, "zeros:"))
        ptx_run_fill(job->device, made->address, &element, 1, made->size);
    for (size_t i = 0; status == EXIT_CLEAN && after(job->text, "iota:") && i < made->size / size;
         i++) {
        element_from_index(made->type, i, &element);
        ptx_run_write(job->device, made->address + i * size, &element, size);
    }
    return status;
}

/* Lays `[TYPE:]NUMBER,...` out as C would lay out a struct of them. Gives what is wrong, or NULL.
 */
static const char *read_scalars(const reading *job, char *list)
{
    const char *declared = job->parameter->type + 1;
    size_t size = 0, alignment = 1;

    for (char *item; (item = strsep(&list, ","));) {
        const char *colon = strchr(item, ':');
        const element_type *type = colon ? element_type_named(item, (size_t)(colon - item))
                                         : element_type_named(declared, strlen(declared));

        if (!type)
            return "start it with a type such as u32: or f32:, or with out:, zeros: or iota:";
        size = (size + type->size - 1) / type->size * type->size;
        if (size + type->size > job->parameter->size)
            return "that is too many bytes";
        if (!element_parse(type, colon ? colon + 1 : item, job->value + size))
            return "it is neither a number of that type nor a .npy file";
        size += type->size;
        alignment = type->size > alignment ? type->size : alignment;
    }
    size = (size + alignment - 1) / alignment * alignment;
    return size < job->parameter->size ? "that is too few bytes; list fields as in f32:1.5,u8:2"
                                       : NULL;
}

exit_status argument_read(argument *out, const char *text, const ptx_run_parameter *parameter,
                          ptx_run_device *device, void *value)
{
    const reading job = {out, text, parameter, device, value};
    const char *rest;

    *out = (argument){0};
    if ((rest = after(text, "out:")) || (rest = after(text, "zeros:")) ||
        (rest = after(text, "iota:")))
        return make_new_buffer(&job, rest);
    if ((rest = after(text, "inout:")))
        return read_file(&job, out->output = rest);
    if ((rest = after(text, "in:")) || is_npy(text))
        return read_file(&job, rest ? rest : text);

    char *list = cli_format("%s", text);
    const char *problem = read_scalars(&job, list);

    free(list);
    return problem ? refuse(&job, problem) : EXIT_CLEAN;
}

/* A line for each row of the last dimension. */
static void print_buffer(const argument *buffer, const char *bytes)
{
    const size_t size = buffer->type->size, row = buffer->shape.sides[buffer->shape.rank - 1];

    for (size_t i = 0; i < buffer->size / size; i++) {
        element_print(buffer->type, bytes + i * size, stdout);
        putchar((i + 1) % row == 0 ? '\n' : ' ');
    }
}

exit_status arguments_write(argument *arguments, size_t count, ptx_run_device *device)
{
    new_file *files = NULL;
    size_t file_count = 0;

    for (argument *each = arguments; each < arguments + count; each++) {
        ptx_run_allocation buffer = {.bytes = each};

        if (!each->output)
            continue;
        ptx_run_find_allocation(device, each->address, &buffer);
        if (!each->file.file) {
            print_buffer(each, buffer.bytes);
            continue;
        }
        fwrite(buffer.bytes, 1, each->size, each->file.file);
        text_stream_close(&each->file);
        each->file.file = NULL;
        ARRAY_PUSH(files, file_count,
                   (new_file){each->output, each->file.bytes, each->file.length});
    }

    const exit_status status = files ? replace_files(files, file_count, stderr) : EXIT_CLEAN;

    free(files);
    return status;
}

void argument_free(argument *done)
{
    if (done->file.file)
        fclose(done->file.file);
    free(done->file.bytes);
}
