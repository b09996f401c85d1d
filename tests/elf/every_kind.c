/* Prints a module whose debug information has every kind of type and of place, for tests that ask
 * the debuggers about it. Each statement of `kinds` is on a line of its own, from 10. */
#include <ptx/ptx.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct types {
    ptx_debug_type integer, real, wide, node, flags, pair, color, either;
} types;

static types describe_types(ptx_debug *debug)
{
    const ptx_debug_type letter = ptx_debug_base_type(debug, "char", PTX_DEBUG_SIGNED_CHAR, 1);
    types made = {.integer = ptx_debug_base_type(debug, "int", PTX_DEBUG_SIGNED, 4)};

    made.real = ptx_debug_base_type(debug, "float", PTX_DEBUG_FLOAT, 4);
    made.wide = ptx_debug_base_type(debug, "long", PTX_DEBUG_SIGNED, 8);
    made.node = ptx_debug_struct_type(debug, "Node", 16);
    ptx_debug_add_member(debug, made.node, "next",
                         ptx_debug_pointer_type(debug, made.node, PTX_SPACE_NONE, 0), 0);
    ptx_debug_add_member(debug, made.node, "value", made.integer, 8);
    made.flags = ptx_debug_struct_type(debug, "Flags", 8);
    ptx_debug_add_bit_field(debug, made.flags, "low", made.integer, 0, 4);
    ptx_debug_add_bit_field(debug, made.flags, "across", made.integer, 28, 8);
    made.pair = ptx_debug_struct_type(debug, "Pair", 8);
    ptx_debug_add_member(debug, made.pair, "tag", letter, 0);
    ptx_debug_add_member(debug, made.pair, "weight", made.real, 4);
    made.color = ptx_debug_enum_type(debug, "Color", made.integer);
    ptx_debug_add_enumerator(debug, made.color, "RED", -1);
    ptx_debug_add_enumerator(debug, made.color, "BLUE", 2);
    made.either = ptx_debug_union_type(debug, "Either", 4);
    ptx_debug_add_member(debug, made.either, "bits", made.integer, 0);
    ptx_debug_add_member(debug, made.either, "real", made.real, 0);
    return made;
}

static void describe_locals(ptx_debug *debug, const types *type)
{
    const ptx_debug_type fixed = ptx_debug_qualified_type(debug, type->integer, PTX_DEBUG_CONST);
    const ptx_debug_type callback = ptx_debug_function_type(debug, type->real, &type->integer, 1);

    ptx_debug_add_parameter(debug, "count", ptx_debug_typedef(debug, "Count", fixed), "[count]");
    ptx_debug_add_variable(debug, "color", type->color, "%%r0");
    ptx_debug_add_variable(debug, "truth", ptx_debug_base_type(debug, "bool", PTX_DEBUG_BOOLEAN, 1),
                           "%%p");
    ptx_debug_add_variable(debug, "halves", type->wide, "{%%r1, %%r2}");
    ptx_debug_add_variable(debug, "pair", type->pair, "{%%r3, %%f0}");
    ptx_debug_add_variable(debug, "lanes", ptx_debug_vector_type(debug, type->real, 2),
                           "{%%f0, _}");
    ptx_debug_add_variable(debug, "node", type->node, "[frame]");
    ptx_debug_add_variable(debug, "flags", type->flags, "[frame+16]");
    ptx_debug_add_variable(debug, "either", type->either, "[frame+24]");
    ptx_debug_add_variable(
        debug, "grid",
        ptx_debug_array_type(debug, ptx_debug_array_type(debug, type->integer, 2), 2), "[tile]");
    ptx_debug_add_variable(
        debug, "cell", ptx_debug_pointer_type(debug, type->integer, PTX_SPACE_SHARED, 4), "%%r4");
    ptx_debug_add_variable(
        debug, "alias", ptx_debug_reference_type(debug, type->integer, PTX_SPACE_NONE, 0), "%%rd0");
    ptx_debug_add_variable(debug, "callback",
                           ptx_debug_pointer_type(debug, callback, PTX_SPACE_NONE, 0), "%%rd1");
    ptx_debug_add_variable(debug, "behind", type->integer, "[%%rd2+4]");
    ptx_debug_add_variable(debug, "beside", type->integer, ".shared [%%r4+4]");
    ptx_debug_add_variable(debug, "answer", fixed, "-42");
    ptx_debug_add_variable(debug, "half", type->real, "0.5");
    ptx_debug_add_variable(debug, "gone", type->integer, "_");
}

static void build_kernel(ptx_builder *out, ptx_debug *debug, const types *type)
{
    ptx_debug_at(debug, "helper.h", 3, 0);
    const ptx_debug_function helper = ptx_debug_declare_function(debug, "helper", type->integer);

    ptx_debug_at(debug, "kinds.src", 9, 0);
    ptx_build_open(out, ".visible .entry kinds(.param .u32 count) {");
    ptx_debug_open_function(debug, ptx_debug_declare_function(debug, "kinds", (ptx_debug_type){0}));
    ptx_build(out, ".reg .b32 %%r<8>; .reg .b64 %%rd<3>; .reg .f32 %%f<1>; .reg .pred %%p;\n"
                   ".local .align 8 .b8 frame[32]; .shared .align 4 .b8 tile[16];");
    describe_locals(debug, type);
    const ptx_debug_variable moving = ptx_debug_add_variable(debug, "moving", type->integer, "7");

    ptx_debug_at(debug, NULL, 10, 0);
    for (int index = 0; index < 8; index++)
        ptx_build(out, "ld.param.u32 %%r%d, [count];", index);
    for (int index = 0; index < 3; index++)
        ptx_build(out, "mov.u64 %%rd%d, 0;", index);
    ptx_build(out, "mov.f32 %%f0, 0.0;\nsetp.eq.u32 %%p, %%r0, 0;");
    ptx_debug_move(debug, moving, "%%r5");
    ptx_debug_at(debug, NULL, 11, 0);
    ptx_build(out, "st.local.u32 [frame+28], %%r5;");
    ptx_debug_move(debug, moving, "[frame+28]");
    ptx_debug_at(debug, NULL, 12, 0);
    ptx_build(out, "st.shared.u32 [tile], %%r5;");
    ptx_debug_open_block(debug);
    ptx_debug_add_variable(debug, "color", type->integer, "%%r6");
    ptx_debug_at(debug, NULL, 13, 0);
    ptx_debug_open_inlined(debug, helper);
    ptx_debug_add_parameter(debug, "input", type->integer, "%%r7");
    ptx_debug_at(debug, NULL, 4, 0);
    ptx_build(out, "ld.const.u32 %%r7, [limit];\nst.global.u32 [total], %%r7;");
    ptx_debug_close(debug);
    ptx_debug_close(debug);
    ptx_debug_at(debug, NULL, 14, 0);
    ptx_build(out, "ret;");
    ptx_debug_close(debug);
    ptx_build_close(out);
}

static bool write_to_stream(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

int main(void)
{
    ptx_module *module;
    ptx_builder *out;

    if (ptx_module_new(NULL, &module) != PTX_OK || ptx_builder_new(module, &out) != PTX_OK)
        return EXIT_FAILURE;
    ptx_build(out, ".version 8.0\n.target sm_80\n.address_size 64\n"
                   ".global .u32 total = 5;\n.const .u32 limit = 6;");
    ptx_debug *debug = ptx_debug_new(out);
    ptx_debug_unit(debug, "kinds.src", NULL, "every_kind", PTX_DEBUG_C_PLUS_PLUS);
    const types type = describe_types(debug);
    ptx_debug_open_namespace(debug, "world");
    ptx_debug_add_variable(debug, "total", type.integer, "[total]");
    ptx_debug_close(debug);
    /* The types are then in another unit than their users. */
    ptx_debug_unit(debug, "kinds.src", NULL, "every_kind", PTX_DEBUG_C_PLUS_PLUS);
    ptx_debug_add_variable(debug, "limit", type.integer, "[limit]");
    build_kernel(out, debug, &type);
    ptx_debug_finish(debug);

    ptx_status status = ptx_builder_status(out);
    if (status == PTX_OK)
        status = ptx_print(module, ptx_module_root(module), NULL, write_to_stream, stdout);
    if (ptx_diagnostics_count(ptx_edit_errors(module)) > 0)
        fprintf(stderr, "%s\n",
                ptx_diagnostic_message(ptx_diagnostics_at(ptx_edit_errors(module), 0)));
    ptx_builder_free(out);
    ptx_module_free(module);
    return status == PTX_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
