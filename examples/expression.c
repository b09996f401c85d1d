/* A compiler for one arithmetic expression in x.
 *
 * It builds a kernel in which each thread replaces one float of an array by the expression's value.
 * Then it verifies the module, prints it, and writes its two debugger images into the working
 * directory. Each operator has a `.loc` with its place in the expression.
 *
 *     cc expression.c $(pkg-config --cflags --libs ptx-elf) -o expression
 *     ./expression '(x - 1) * 0.5'
 */
#include <ptx/elf.h>
#include <ptx/ptx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LENGTH = 1000 /* which also bounds the recursion */
};

typedef struct compiler {
    ptx_builder *out;
    const char *source, *next;
    const char *x; /* the register that holds it */
} compiler;

static void require(ptx_status status)
{
    if (status != PTX_OK) {
        fprintf(stderr, "expression: %s\n", ptx_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static char peek(compiler *unit)
{
    unit->next += strspn(unit->next, " ");
    return *unit->next;
}

static void expect(compiler *unit, bool found, const char *wanted)
{
    if (!found) {
        fprintf(stderr, "expression: expected %s at '%s'\n", wanted, unit->next);
        exit(EXIT_FAILURE);
    }
}

/* These return a register or a literal. */
static const char *compile_operations(compiler *unit, bool products_only);

/* NOLINTBEGIN(misc-no-recursion) */
static const char *compile_atom(compiler *unit)
{
    const char first = peek(unit), *value = unit->x;
    char *end;

    if (first == '(') {
        unit->next++;
        value = compile_operations(unit, false);
        expect(unit, peek(unit) == ')', "')'");
    } else if (first != 'x') {
        value = ptx_build_f32(unit->out, strtof(unit->next, &end));
        expect(unit, end != unit->next, "a number, x or '('");
        unit->next = end - 1;
    }
    unit->next++;
    return value;
}

static const char *compile_operations(compiler *unit, bool products_only)
{
    static const char symbols[] = "+-*/", *const opcodes[] = {"add", "sub", "mul", "div"};
    const char *left = products_only ? compile_atom(unit) : compile_operations(unit, true);

    while (peek(unit) != '\0' && strchr(products_only ? "*/" : "+-", *unit->next)) {
        const char *symbol = unit->next++;
        const char *right = products_only ? compile_atom(unit) : compile_operations(unit, true);
        const char *result = ptx_build_register(unit->out, ".f32");

        ptx_build_loc(unit->out, "expression.txt", 1, (uint32_t)(symbol - unit->source + 1));
        ptx_build(unit->out, "%s.rn.f32 %s, %s, %s;", opcodes[strchr(symbols, *symbol) - symbols],
                  result, left, right);
        left = result;
    }
    return left;
}
/* NOLINTEND(misc-no-recursion) */

static void compile_kernel(ptx_builder *out, const char *source)
{
    ptx_build(out, ".version 7.0\n.target sm_75\n.address_size 64");
    ptx_build_open(out, ".visible .entry evaluate() {");

    const char *values = ptx_build_parameter(out, ".param .u64 values");
    const char *address = ptx_build_register(out, ".u64"),
               *thread = ptx_build_register(out, ".u32");
    compiler unit = {out, source, source, ptx_build_register(out, ".f32")};

    ptx_build(out, "\n// x = values[threadIdx.x]");
    ptx_build_loc(out, "expression.txt", 1, 1);
    ptx_build(out, "ld.param.u64 %s, [%s];", address, values);
    ptx_build(out, "mov.u32 %s, %%tid.x;", thread);
    ptx_build(out, "mad.wide.u32 %s, %s, 4, %s;", address, thread, address);
    ptx_build(out, "ld.f32 %s, [%s];", unit.x, address);
    ptx_build(out, "st.f32 [%s], %s;", address, compile_operations(&unit, false));
    expect(&unit, peek(&unit) == '\0', "an operator");
    ptx_build(out, "ret;");
    ptx_build_close(out);
}

static bool write_to(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

static void verify(const ptx_module *module)
{
    ptx_diagnostics *found;

    require(ptx_check(module, NULL, &found, NULL));
    for (size_t index = 0; index < ptx_diagnostics_count(found); index++)
        require(ptx_diagnostic_render(ptx_diagnostics_at(found, index), NULL, write_to, stderr));
    require(ptx_diagnostics_error_count(found) == 0 ? PTX_OK : PTX_ERROR_INPUT);
    ptx_diagnostics_free(found);
}

static void save(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");

    require(file && write_to(file, bytes, size) && fclose(file) == 0 ? PTX_OK : PTX_ERROR_WRITE);
}

int main(int argc, char **argv)
{
    const char *source = argc > 1 ? argv[1] : "(x + 1) * x / 2";
    const void *relocated, *nonrelocated;
    uint32_t size;
    ptx_module *module;
    ptx_builder *builder;
    ptx_images *images;

    require(strlen(source) <= MAX_LENGTH ? PTX_OK : PTX_ERROR_LIMIT);
    require(ptx_module_new(NULL, &module));
    require(ptx_builder_new(module, &builder));
    compile_kernel(builder, source);
    require(ptx_builder_status(builder));
    ptx_builder_free(builder);

    verify(module);
    require(ptx_print(module, ptx_module_root(module), NULL, write_to, stdout));

    require(ptx_images_build(module, NULL, NULL, &images));
    ptx_images_get(images, &relocated, &nonrelocated, &size);
    save("expression.relocated.elf", relocated, size);
    save("expression.nonrelocated.elf", nonrelocated, size);
    ptx_images_free(images);
    ptx_module_free(module);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
