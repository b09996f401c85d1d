/* An optimisation pass. Usage: dead_code FILE
 *
 * It prints the module without the instructions whose results nothing needs. Those that matter by
 * themselves are marked first, and then whatever a marked one reads. So a counter that only feeds
 * itself goes too.
 *
 *     cc dead_code.c $(pkg-config --cflags --libs ptx) -o dead_code
 */
#include <ptx/ptx.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct marker {
    const ptx_symbols *symbols;
    ptx_code *code;
    ptx_definitions *definitions;
    bool *is_kept;     /* by instruction */
    bool *is_needed;   /* by definition */
    uint32_t *pending; /* needed definitions that are yet to be followed */
    size_t pending_count;
} marker;

static void require(ptx_status status)
{
    if (status != PTX_OK) {
        fprintf(stderr, "dead_code: %s\n", ptx_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static void *zeroed(size_t count, size_t size)
{
    void *items = calloc(count + 1, size);

    require(items ? PTX_OK : PTX_ERROR_MEMORY);
    return items;
}

static void need(marker *job, uint32_t definition)
{
    if (definition != PTX_NO_INDEX && !job->is_needed[definition]) {
        job->is_needed[definition] = true;
        job->pending[job->pending_count++] = definition;
    }
}

static void keep(marker *job, uint32_t instruction)
{
    job->is_kept[instruction] = true;
    PTX_FOR_EACH_REGISTER(operand, job->code, instruction)
        need(job, ptx_definition_read_by(job->definitions, operand));
}

/* Other functions can read a result, and a register of the module. */
static bool is_seen_outside(const marker *job, ptx_operand operand)
{
    const ptx_symbol symbol = ptx_operand_symbol(job->code, operand);

    return symbol.id != 0 && (ptx_symbol_kind_of(job->symbols, symbol) == PTX_SYMBOL_RESULT ||
                              ptx_symbol_function(job->symbols, symbol).id == 0);
}

static bool matters_by_itself(const marker *job, uint32_t instruction)
{
    /* A volatile load, or one with an ordering, has another effect besides. */
    const uint32_t harmless =
        PTX_EFFECT_READS_MEMORY | PTX_EFFECT_READS_CARRY | PTX_EFFECT_WRITES_CARRY;
    bool writes = false;

    PTX_FOR_EACH_REGISTER(operand, job->code, instruction) {
        if (!(ptx_operand_flags(job->code, operand) & PTX_OPERAND_WRITTEN))
            continue;
        if (is_seen_outside(job, operand))
            return true;
        writes = true;
    }
    return !writes || (ptx_code_effects(job->code, instruction) & ~harmless);
}

static void mark(marker *job)
{
    for (uint32_t at = 0; at < ptx_code_instruction_count(job->code); at++) {
        if (matters_by_itself(job, at))
            keep(job, at);
    }
    while (job->pending_count > 0) {
        const uint32_t definition = job->pending[--job->pending_count];
        size_t count;
        const uint32_t *inputs = ptx_definition_inputs(job->definitions, definition, &count);

        if (ptx_definition_kind_of(job->definitions, definition) == PTX_DEFINITION_WRITE)
            keep(job, ptx_definition_instruction(job->definitions, definition));
        for (size_t index = 0; index < count; index++)
            need(job, inputs[index]);
    }
}

/* Adds the function's dead instructions to `dead`, and returns the new end of that. */
static ptx_node *find_dead(const ptx_symbols *symbols, ptx_program *program, ptx_node function,
                           ptx_node *dead)
{
    marker job = {.symbols = symbols};

    require(ptx_code_new(program, function, &job.code));
    require(ptx_definitions_new(job.code, &job.definitions));
    job.is_kept = zeroed(ptx_code_instruction_count(job.code), sizeof(bool));
    job.is_needed = zeroed(ptx_definitions_count(job.definitions), sizeof(bool));
    job.pending = zeroed(ptx_definitions_count(job.definitions), sizeof(uint32_t));
    mark(&job);
    for (uint32_t at = 0; at < ptx_code_instruction_count(job.code); at++) {
        if (!job.is_kept[at])
            *dead++ = ptx_code_node(job.code, at);
    }
    free(job.pending);
    free(job.is_needed);
    free(job.is_kept);
    ptx_definitions_free(job.definitions);
    ptx_code_free(job.code);
    return dead;
}

/* An edit outdates the program, so all functions are read before any is changed. */
static void remove_dead_code(ptx_module *module)
{
    ptx_node *const dead = zeroed(ptx_module_node_limit(module), sizeof(ptx_node)), *end = dead;
    ptx_symbols *symbols;
    ptx_program *program;

    require(ptx_symbols_new(module, &symbols));
    require(ptx_program_new(symbols, &program));
    PTX_FOR_EACH(statement, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
        if (ptx_node_child(module, statement, PTX_FIELD_BODY).id != 0)
            end = find_dead(symbols, program, statement, end);
    }
    ptx_program_free(program);
    ptx_symbols_free(symbols);
    for (const ptx_node *node = dead; node < end; node++)
        require(ptx_remove(module, *node));
    free(dead);
}

static ptx_module *parse_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    const long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    ptx_module *module;

    if (!text || fread(text, 1, (size_t)length, file) != (size_t)length) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    require(ptx_parse(text, (size_t)length, NULL, &module));
    free(text);
    fclose(file);
    return module;
}

static bool write_to(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

int main(int argc, char **argv)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};

    if (argc != 2) {
        fputs("Usage: dead_code FILE\n", stderr);
        return EXIT_FAILURE;
    }
    ptx_module *module = parse_file(argv[1]);

    remove_dead_code(module);
    require(ptx_print(module, ptx_module_root(module), &exact, write_to, stdout));
    ptx_module_free(module);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
