/* The PTX that binaries hold, to standard output or to a file for each module. */
#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

#include "tools/common/replace.h"
#include "tools/ptx-inspect/inputs.h"
#include "tools/ptx-inspect/report.h"

enum {
    MAX_STEM_LENGTH = 200 /* a file name has 255 bytes, and the temporary one is longer */
};

typedef struct extraction {
    const char *folder;
    hash_table uses; /* from a stem to how many modules have had it */

    /* For standard output. The first module waits until it is known whether it is alone. */
    size_t count;
    char *first_text, *first_heading;
    size_t first_length;
} extraction;

/* Several modules make no valid PTX. Headed as by cuobjdump, they can at least be read again. */
static char *heading_of(const input_module *module)
{
    const char *target = target_of(module->file.module);

    return cli_format("\nFatbin ptx code:\n================\narch = %s\n\n",
                      target ? target : "unknown");
}

static void print_first(extraction *job)
{
    if (job->count > 1)
        fputs(job->first_heading, stdout);
    fwrite(job->first_text, 1, job->first_length, stdout);
}

static exit_status print_module(void *context, const input_module *module)
{
    extraction *job = context;
    const input *file = &module->file;

    if (++job->count == 1) {
        job->first_heading = heading_of(module);
        job->first_text = memcpy(cli_allocated(malloc(file->length + 1)), file->text, file->length);
        job->first_length = file->length;
        return EXIT_CLEAN;
    }
    if (job->count == 2)
        print_first(job);
    char *heading = heading_of(module);
    fputs(heading, stdout);
    fwrite(file->text, 1, file->length, stdout);
    free(heading);
    return EXIT_CLEAN;
}

/* `libk.a.k.o.sm_80`. The names of members come from the binary, so only what is harmless in a file
 * name and a shell is kept. To free(). */
static char *stem_of(const input_module *module)
{
    const char *slash = strrchr(module->path, '/');
    char *stem =
        cli_format("%s%s%s%s%s", slash ? slash + 1 : module->path, module->member ? "." : "",
                   module->member ? module->member : "", module->architecture ? "." : "",
                   module->architecture ? module->architecture : "");

    stem[strnlen(stem, MAX_STEM_LENGTH)] = '\0';
    for (char *at = stem; *at; at++) {
        if (!isalnum((unsigned char)*at) && (at == stem || !strchr(".-", *at)))
            *at = '_';
    }
    return stem;
}

/* No stem has a `+`, so a number after one makes a name that no other module has. To free(). */
static char *path_for(extraction *job, const input_module *module)
{
    char *stem = stem_of(module);
    const size_t use = ++*hash_table_slot(&job->uses, hash_text(0, stem));
    const char *last_slash = strrchr(job->folder, '/');
    const char *slash = last_slash && !last_slash[1] ? "" : "/";
    char *path = use == 1 ? cli_format("%s%s%s.ptx", job->folder, slash, stem)
                          : cli_format("%s%s%s+%zu.ptx", job->folder, slash, stem, use);

    free(stem);
    return path;
}

static exit_status save_module(void *context, const input_module *module)
{
    extraction *job = context;

    if (mkdir(job->folder, 0777) != 0 && errno != EEXIST) {
        cli_error(stderr, "cannot make %s: %s", job->folder, strerror(errno));
        return EXIT_TROUBLE;
    }
    char *path = path_for(job, module);
    const new_file file = {.path = path, .bytes = module->file.text, .length = module->file.length};
    const exit_status status = replace_files(&file, 1, stderr);

    if (status == EXIT_CLEAN) {
        cli_write_escaped(stdout, path);
        putchar('\n');
    }
    free(path);
    return status;
}

exit_status run_extract(const request *asked)
{
    extraction job = {.folder = asked->output_folder};
    const module_visitor visitor = {job.folder ? save_module : print_module, &job,
                                    .takes_syntax_errors = true, .takes_copies = true};
    const exit_status status = visit_modules(asked, asked->paths, asked->path_count, &visitor);

    if (job.count == 1)
        print_first(&job);
    free(job.first_text);
    free(job.first_heading);
    hash_table_free(&job.uses);
    return status;
}
