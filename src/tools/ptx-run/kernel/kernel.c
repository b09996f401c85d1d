#include "tools/ptx-run/kernel/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/demangle.h"
#include "tools/common/input.h"
#include "tools/ptx-run/kernel/argument.h"
#include "tools/ptx-run/session/session.h"

enum {
    MAX_LISTED_KERNELS = 20
};

static exit_status load(ptx_run_device *device, const char *path, ptx_run_module **module)
{
    input file;
    ptx_diagnostics *errors = NULL;
    exit_status status = input_read(&file, path, NULL, stderr);
    const ptx_status loaded =
        status == EXIT_CLEAN ? session_load(file.text, file.length, path, module, &errors) : PTX_OK;

    if (loaded != PTX_OK) {
        if (errors && ptx_diagnostics_error_count(errors) > 0)
            cli_show_diagnostics(stderr, path, errors);
        else
            cli_error(stderr, "%s", ptx_run_device_error(device));
        status = loaded == PTX_ERROR_MEMORY ? EXIT_TROUBLE : EXIT_FAULT;
    }
    ptx_diagnostics_free(errors);
    input_close(&file);
    return status;
}

static void show_signature(const ptx_run_kernel *kernel)
{
    const ptx_run_kernel_info *info = ptx_run_kernel_describe(kernel);
    char *name = demangled(info->name);

    fputs("  ", stderr);
    cli_write_escaped(stderr, name);
    for (uint32_t i = 0; !strchr(name, '(') && i < info->parameter_count; i++) {
        fprintf(stderr, "%s%s ", i > 0 ? ", " : "(", info->parameters[i].type);
        cli_write_escaped(stderr, info->parameters[i].name);
        fputs(i + 1 == info->parameter_count ? ")" : "", stderr);
    }
    fputc('\n', stderr);
    free(name);
}

static bool matches(const char *pattern, const ptx_run_kernel *kernel)
{
    return function_name_matches(pattern, ptx_run_kernel_describe(kernel)->name);
}

/* NULL after listing the choices. `name` may be NULL. */
static ptx_run_kernel *choose(const ptx_run_module *module, const char *path, const char *name)
{
    ptx_run_kernel *chosen = name ? ptx_run_kernel_find(module, name) : NULL, *each;
    size_t count = 0, listed = 0;

    if (chosen)
        return chosen;
    for (size_t i = 0; name && (each = ptx_run_kernel_at(module, i)); i++) {
        if (matches(name, each) && count++ == 0)
            chosen = each;
    }
    if (count == 1)
        return chosen;
    if (ptx_run_kernel_count(module) == 0)
        cli_error(stderr, "%s has no kernel", path);
    else if (!name)
        cli_error(stderr, "name one of the kernels of %s:", path);
    else
        cli_error(stderr, "%s has %s '%s'; it has:", path, count ? "more than one" : "no kernel",
                  name);
    for (size_t i = 0; listed < MAX_LISTED_KERNELS && (each = ptx_run_kernel_at(module, i)); i++) {
        if (count == 0 || matches(name, each)) {
            show_signature(each);
            listed++;
        }
    }
    return NULL;
}

static exit_status launch(ptx_run_device *device, ptx_run_kernel *kernel,
                          ptx_run_launch_options options, const void *values)
{
    const ptx_run_kernel_info *info = ptx_run_kernel_describe(kernel);

    options.packed_arguments = values;
    options.packed_size = info->parameter_bytes;
    if (options.block.x == 0)
        options.block = info->required_block.x ? info->required_block : (ptx_run_dim3){1, 1, 1};

    const ptx_status status = session_launch(kernel, &options, NULL, PTX_RUN_RETRY, NULL);

    if (status == PTX_OK || status == PTX_ERROR_FAULT)
        return status == PTX_OK ? EXIT_CLEAN : EXIT_FAULT;
    cli_error(stderr, "the launch is %s: %s", status == PTX_ERROR_ARGUMENT ? "refused" : "stopped",
              ptx_run_device_error(device));
    return EXIT_TROUBLE;
}

static exit_status call(ptx_run_device *device, ptx_run_kernel *kernel,
                        const kernel_request *request)
{
    const ptx_run_kernel_info *info = ptx_run_kernel_describe(kernel);
    const size_t count = request->operand_count - 2;

    if (count != info->parameter_count) {
        cli_error(stderr, "the kernel takes %u %s, not %zu:", info->parameter_count,
                  info->parameter_count == 1 ? "argument" : "arguments", count);
        show_signature(kernel);
        return EXIT_TROUBLE;
    }

    argument *arguments = cli_allocated(calloc(count + 1, sizeof *arguments));
    char *values = cli_allocated(calloc(info->parameter_bytes + 1, 1));
    exit_status status = EXIT_CLEAN;

    for (size_t i = 0; i < count; i++)
        status = worse(status,
                       argument_read(&arguments[i], request->operands[2 + i], &info->parameters[i],
                                     device, values + info->parameters[i].offset));
    if (status == EXIT_CLEAN)
        status = launch(device, kernel, request->launch, values);
    if (status == EXIT_CLEAN)
        status = arguments_write(arguments, count, device);
    for (size_t i = 0; i < count; i++)
        argument_free(&arguments[i]);
    free(arguments);
    free(values);
    return status;
}

exit_status run_kernel(const kernel_request *request)
{
    const char *path = request->operands[0];
    ptx_run_device *device = session_open();
    ptx_run_module *module = NULL;
    const exit_status status = device ? load(device, path, &module) : EXIT_TROUBLE;

    if (status != EXIT_CLEAN)
        return status;

    ptx_run_kernel *kernel =
        choose(module, path, request->operand_count > 1 ? request->operands[1] : NULL);

    return kernel ? call(device, kernel, request) : EXIT_TROUBLE;
}
