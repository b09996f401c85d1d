/* Shows that the cost of linking grows as the number of modules does. Each has debug information,
 * private names that all the others have too, a weak function, and a call into the next. */
#include <err.h>
#include <ptx/ptx.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    FEWEST = 1000,
    MOST = 4000
};

static ptx_module *make_unit(unsigned number)
{
    ptx_module *module;
    ptx_builder *out;
    char name[32];

    if (ptx_module_new(NULL, &module) != PTX_OK || ptx_builder_new(module, &out) != PTX_OK)
        errx(EXIT_FAILURE, "out of memory");
    snprintf(name, sizeof name, "unit%u.src", number);
    ptx_build(out, ".version 8.0\n.target sm_80\n.address_size 64\n.global .u32 state;");
    ptx_build(out, ".extern .func f%u();\n.weak .func shared() { ret; }", number + 1);

    ptx_debug *debug = ptx_debug_new(out);

    ptx_debug_unit(debug, name, NULL, "bench", PTX_DEBUG_C);
    ptx_build_open(out, ".visible .func f%u() {", number);
    ptx_debug_open_function(debug, ptx_debug_declare_function(debug, "f", (ptx_debug_type){0}));

    const char *value = ptx_build_register(out, ".s32");

    ptx_debug_at(debug, NULL, 1, 0);
    ptx_debug_add_variable(debug, "value", ptx_debug_base_type(debug, "int", PTX_DEBUG_SIGNED, 4),
                           "%s", value);
    ptx_build(out, "ld.global.s32 %s, [state]; call shared; call f%u; ret;", value, number + 1);
    ptx_debug_close(debug);
    ptx_build_close(out);
    ptx_debug_finish(debug);
    if (ptx_builder_status(out) != PTX_OK)
        errx(EXIT_FAILURE, "building failed: %s", ptx_status_message(ptx_builder_status(out)));
    ptx_builder_free(out);
    return module;
}

int main(void)
{
    static ptx_link_input inputs[MOST];
    double first = 0;

    for (unsigned index = 0; index < MOST; index++)
        inputs[index] = (ptx_link_input){make_unit(index), "unit"};
    printf("\nLinking: CPU ms, and the rise from the first row\n%12s\n", "modules");
    for (unsigned count = FEWEST; count <= MOST; count *= 2) {
        const clock_t start = clock();
        ptx_module *linked;
        const ptx_status status = ptx_link(inputs, count, NULL, &linked, NULL);
        const double time = 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;

        if (status != PTX_OK)
            errx(EXIT_FAILURE, "linking failed: %s", ptx_status_message(status));
        first = count == FEWEST ? time : first;
        printf("%12u%14.0f %4.1fx\n", count, time, time / first);
        ptx_module_free(linked);
    }
    return EXIT_SUCCESS;
}
