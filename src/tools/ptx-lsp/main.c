/* ptx-lsp: protocol/ carries messages, document/ knows a text, and features/ answer about one. */
#include <signal.h>
#include <unistd.h>

#include "tools/common/memory.h"
#include "tools/common/options.h"
#include "tools/ptx-lsp/server.h"

static const cli_option options[] = {
    CLI_OPTION(CLI_FIRST_OPTION, "stdio", NULL, "changes nothing; some editors always pass it"),
    {0}};

const char tool_name[] = "ptx-lsp";
const cli_usage tool_usage = {
    .before = "Usage: ptx-lsp [OPTION]...\n"
              "Serve an editor by the Language Server Protocol, on standard input and output:\n"
              "findings, fixes, navigation, hover, completion and formatting for PTX.\n",
    .options = options,
    .after = "The nearest .ptx-lint decides what is reported, as it does for ptx-lint.\n"
             "\n"
             "Exit status: 0 if the editor asked for a shutdown; 1 if it left without; 2 on\n"
             "bad usage or an I/O error.\n"};

int main(int argc, char **argv)
{
    while (cli_next_option(argc, argv) != -1)
        continue;
    if (optind < argc)
        cli_usage_error("the editor sends the files, so '%s' cannot be given here", argv[optind]);
    if (isatty(STDIN_FILENO))
        cli_error(stderr, "waiting for an editor; see 'man ptx-lsp' for how to set one up");
    signal(SIGPIPE, SIG_IGN);
    keep_freed_memory();
    return cli_finish(serve(STDIN_FILENO, stdout));
}
