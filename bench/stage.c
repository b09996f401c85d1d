/* Does the first stages of the tools' work and stops, so that the benchmark can time them. */
#include <string.h>

#include "lexer/lexer.h"
#include "tools/common/input.h"

const char tool_name[] = "ptx-stage";

/* Every token by itself: only the parser knows where `.b8` lists may be packed. */
static exit_status lex(input *file, const char *path)
{
    const exit_status status = input_read(file, path, NULL, stderr);
    size_t count = 0;

    if (status != EXIT_CLEAN)
        return status;
    for (lexer scanner = {.text = file->text}; lexer_next(&scanner).kind != TOKEN_END;)
        count++;
    printf("%zu tokens\n", count);
    return EXIT_CLEAN;
}

int main(int argc, char **argv)
{
    input file;

    if (argc != 3) {
        fputs("Usage: ptx-stage lex|parse FILE\n", stderr);
        return EXIT_TROUBLE;
    }
    const exit_status status = strcmp(argv[1], "lex") == 0
                                   ? lex(&file, argv[2])
                                   : input_parse_cleanly(&file, argv[2], NULL, stderr);
    input_close(&file);
    return cli_finish(status);
}
