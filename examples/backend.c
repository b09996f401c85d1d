/* A back end that supplies its own layout and code.
 *
 * Its machine is a toy. Each instruction becomes one 32-bit word, but `mov` is taken to cost
 * nothing, and each register lives in the stack frame. The images describe that code, and a
 * look-up of its last word leads back to the source.
 *
 *     cc backend.c $(pkg-config --cflags --libs ptx-elf) -o backend && ./backend
 */
#include <ptx/elf.h>
#include <ptx/ptx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char text[] = ".version 8.0\n"
                           ".target sm_80\n"
                           ".address_size 64\n"
                           ".file 1 \"twice.cu\"\n"
                           ".visible .entry twice(.param .u64 out)\n"
                           "{\n"
                           "    .reg .b32 %value;\n"
                           "    .reg .b64 %pointer;\n"
                           "    .loc 1 2 5\n"
                           "    ld.param.u64 %pointer, [out];\n"
                           "    mov.u32 %value, %tid.x;\n"
                           "    .loc 1 3 12\n"
                           "    add.u32 %value, %value, %value;\n"
                           "    st.global.u32 [%pointer], %value;\n"
                           "    .loc 1 4 1\n"
                           "    ret;\n"
                           "}\n";

enum {
    WORD = 4,
    MAX_WORDS = 64,
    LOAD_ADDRESS = 0x40000
};

static void require(ptx_status status)
{
    if (status != PTX_OK) {
        fprintf(stderr, "backend: %s\n", ptx_status_message(status));
        exit(EXIT_FAILURE);
    }
}

/* Gives each 32-bit piece of each register a slot in the frame, for the whole of the code. */
static uint32_t place_registers(ptx_layout *layout, const ptx_symbols *symbols, ptx_node function,
                                uint32_t code_size)
{
    const ptx_symbol owner = ptx_symbol_of(symbols, function);
    uint32_t frame_size = 0;

    for (ptx_symbol symbol = {1}; symbol.id <= ptx_symbols_count(symbols); symbol.id++) {
        if (ptx_symbol_function(symbols, symbol).id != owner.id ||
            ptx_symbol_kind_of(symbols, symbol) != PTX_SYMBOL_VARIABLE ||
            ptx_symbol_space(symbols, symbol) != PTX_SPACE_REG)
            continue;
        for (uint32_t piece = 0; piece * WORD < ptx_symbol_size(symbols, symbol); piece++) {
            require(ptx_layout_add_register(layout, function, ptx_symbol_name(symbols, symbol),
                                            piece, PTX_STORAGE_FRAME, frame_size, 0, code_size));
            frame_size += WORD;
        }
    }
    return frame_size;
}

/* Returns the size of the code. */
static uint32_t compile(ptx_layout *layout, const ptx_module *module, const ptx_symbols *symbols,
                        ptx_node function)
{
    char code[MAX_WORDS * WORD] = "push"; /* the prologue */
    uint32_t size = WORD;

    for (ptx_node node = function; node.id != 0; node = ptx_walk_next(module, function, node)) {
        const char *opcode = ptx_node_text(module, node);
        if (ptx_node_kind_of(module, node) != PTX_NODE_INSTRUCTION ||
            strncmp(opcode, "mov.", 4) == 0)
            continue;
        require(size < sizeof code ? PTX_OK : PTX_ERROR_LIMIT);
        require(ptx_layout_set_offset(layout, node, size));
        for (size_t at = 0; at < WORD && opcode[at] != '\0'; at++)
            code[size + at] = opcode[at];
        size += WORD;
    }
    const uint32_t frame_size = place_registers(layout, symbols, function, size);
    require(ptx_layout_set_frame(layout, function, frame_size, WORD));
    require(ptx_layout_set_code(layout, function, code, size));
    return size;
}

/* Does what a debugger would do with the relocated image. */
static void describe(const ptx_images *images, uint64_t address)
{
    const void *relocated;
    uint32_t size;
    ptx_lookup *lookup;
    ptx_locations *found;
    const char *instruction;

    ptx_images_get(images, &relocated, NULL, &size);
    require(ptx_lookup_new(relocated, size, NULL, NULL, &lookup));
    require(ptx_lookup_address(lookup, address, &found));

    const ptx_location *location = ptx_locations_at(found, 0);
    const ptx_frame *frame = ptx_location_frame(location);
    ptx_location_ptx_line(location, &instruction);
    printf("%#llx is `%s` in %s at %s:%u\n", (unsigned long long)address, instruction,
           ptx_frame_function(frame), ptx_frame_file(frame),
           (unsigned)ptx_frame_position(frame).line);
    ptx_locations_free(found);
    ptx_lookup_free(lookup);
}

int main(void)
{
    ptx_module *module;
    ptx_symbols *symbols;
    ptx_layout *layout;
    ptx_images *images;

    require(ptx_parse(text, strlen(text), NULL, &module));
    require(ptx_symbols_new(module, &symbols));
    require(ptx_layout_new(module, &layout));

    const ptx_symbol kernel = ptx_symbols_find(symbols, (ptx_symbol){0}, "twice");
    const uint32_t size = compile(layout, module, symbols, ptx_symbol_definition(symbols, kernel));
    const ptx_image_options options = {
        .size = sizeof options, .layout = layout, .code_base = LOAD_ADDRESS};
    require(ptx_images_build(module, &options, NULL, &images));
    describe(images, LOAD_ADDRESS + size - WORD);

    ptx_images_free(images);
    ptx_layout_free(layout);
    ptx_symbols_free(symbols);
    ptx_module_free(module);
    return EXIT_SUCCESS;
}
