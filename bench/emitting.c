/* Shows that the cost of emitting debug information grows as the number of variables does. */
#include <err.h>
#include <ptx/ptx.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    FEWEST = 25000,
    MOST = 100000
};

/* Each variable has a line, a register and an instruction, and every fourth one moves. */
static void emit_function(ptx_builder *out, ptx_debug *debug, ptx_debug_type type, unsigned count)
{
    const char *function = ptx_build_name(out, "kernel");

    ptx_build_open(out, ".entry %s() {", function);
    ptx_debug_open_function(debug,
                            ptx_debug_declare_function(debug, function, (ptx_debug_type){0}));
    for (unsigned index = 0; index < count; index++) {
        const char *place = ptx_build_register(out, ".s32");
        char name[16];
        snprintf(name, sizeof name, "v%u", index);
        ptx_debug_at(debug, NULL, index + 1, 0);
        const ptx_debug_variable variable = ptx_debug_add_variable(debug, name, type, "%s", place);
        ptx_build(out, "mov.s32 %s, %u;", place, index);
        if (index % 4 == 0)
            ptx_debug_move(debug, variable, "%u", index);
    }
    ptx_build(out, "ret;");
    ptx_debug_close(debug);
    ptx_build_close(out);
}

static double milliseconds_for(unsigned functions, unsigned variables_in_each)
{
    const clock_t start = clock();
    ptx_module *module;
    ptx_builder *out;

    if (ptx_module_new(NULL, &module) != PTX_OK || ptx_builder_new(module, &out) != PTX_OK)
        errx(EXIT_FAILURE, "out of memory");
    ptx_build(out, ".version 8.0\n.target sm_80\n.address_size 64");

    ptx_debug *debug = ptx_debug_new(out);
    ptx_debug_unit(debug, "many.src", NULL, "bench", PTX_DEBUG_C);
    const ptx_debug_type type = ptx_debug_base_type(debug, "int", PTX_DEBUG_SIGNED, 4);
    for (unsigned index = 0; index < functions; index++)
        emit_function(out, debug, type, variables_in_each);
    ptx_debug_finish(debug);
    if (ptx_builder_status(out) != PTX_OK)
        errx(EXIT_FAILURE, "emitting failed: %s", ptx_status_message(ptx_builder_status(out)));
    ptx_builder_free(out);
    ptx_module_free(module);
    return 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(void)
{
    double first[2] = {0};

    printf("\nEmitting variables: CPU ms, and the rise from the first row\n%12s%20s%20s\n",
           "variables", "in one function", "10 a function");
    for (unsigned count = FEWEST; count <= MOST; count *= 2) {
        const double times[] = {milliseconds_for(1, count), milliseconds_for(count / 10, 10)};
        printf("%12u", count);
        for (size_t shape = 0; shape < 2; shape++) {
            first[shape] = count == FEWEST ? times[shape] : first[shape];
            printf("%14.0f %4.1fx", times[shape], times[shape] / first[shape]);
        }
        putchar('\n');
    }
    return EXIT_SUCCESS;
}
