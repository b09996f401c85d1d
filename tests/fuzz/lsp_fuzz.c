/* The language server must survive any session, and say nothing but whole messages. An input that
 * starts with 'C' is the stream itself; one that starts with '{' has a message on each line; any
 * other is a document, about which everything is asked at its first '^' or in its middle. */
#include "support/fuzz.h"
#include "tools/ptx-lsp/protocol/message.h"
#include "tools/ptx-lsp/server.h"

#define URI "untitled:fuzz"

const char tool_name[] = "lsp_fuzz";

static void write_lines(FILE *session, const char *text, size_t size)
{
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && text[end] != '\n')
            end++;
        frame_write(session, text + start, end - start);
    }
}

static json_t *position_at(const char *text, size_t offset)
{
    int line = 0, character = 0;

    for (size_t at = 0; at < offset; at++) {
        line += text[at] == '\n';
        character = text[at] == '\n' ? 0 : character + 1;
    }
    return PACK("{si si}", "line", line, "character", character);
}

static void ask_everything(FILE *session, const char *text, size_t size)
{
    static const char *const methods[] = {
        "codeAction",   "completion",          "definition",      "documentHighlight",
        "documentLink", "documentSymbol",      "foldingRange",    "formatting",
        "hover",        "prepareRename",       "rangeFormatting", "references",
        "rename",       "semanticTokens/range"};
    const char *mark = memchr(text, '^', size);
    json_t *position = position_at(text, mark ? (size_t)(mark - text) : size / 2);
    json_t *params =
        PACK("{s{ss} sO s{so so} ss}", "textDocument", "uri", URI, "position", position, "range",
             "start", position_at(text, size / 4), "end", position, "newName", "%new");

    send_request(session, "initialize",
                 PACK("{s{s{s{s{}}}}}", "capabilities", "textDocument", "codeAction",
                      "codeActionLiteralSupport"));
    send_notification(
        session, "textDocument/didOpen",
        PACK("{s{ss so}}", "textDocument", "uri", URI, "text", json_from_bytes(text, size)));
    for (size_t index = 0; index < sizeof methods / sizeof *methods; index++) {
        char *method = cli_format("textDocument/%s", methods[index]);

        send_request(session, method, json_incref(params));
        free(method);
    }
    json_decref(params);
}

static void require_whole_messages(const char *bytes, size_t length)
{
    frame_reader reader = {0};

    frame_reader_add(&reader, bytes, length);
    for (frame next; frame_reader_next(&reader, &next);) {
        REQUIRE(!next.problem);

        json_t *message = json_loadb(next.body, next.length, JSON_ALLOW_NUL, NULL);

        REQUIRE(member(message, "method") ||
                !member(message, "result") != !member(message, "error"));
        json_decref(message);
    }
    REQUIRE(reader.used == length);
    frame_reader_free(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = size > 0 ? (const char *)data : "";
    FILE *session = tmpfile();
    text_stream said;

    REQUIRE(session);
    if (*text == 'C')
        fwrite(text, 1, size, session);
    else if (*text == '{')
        write_lines(session, text, size);
    else
        ask_everything(session, text, size);
    rewind(session);
    serve(fileno(session), text_stream_open(&said));
    text_stream_close(&said);
    require_whole_messages(said.bytes, said.length);
    free(said.bytes);
    fclose(session);
    return 0;
}
