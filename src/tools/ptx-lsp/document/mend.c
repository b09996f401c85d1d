#include "tools/ptx-lsp/document/mend.h"

#include <string.h>

#include "tools/ptx-lsp/document/tokens.h"

#define SPACES ".reg .param .local .shared .global .const .tex"

enum {
    ROUNDS = 2 /* code that the first puts back into its function may have errors of its own */
};

/* A broken statement is blanked, and the tokens to keep are copied back. The punctuation that they
 * need goes into the blank after each. */
typedef struct mender {
    const token_list *tokens;
    char *out;
    uint32_t written; /* nothing before this may change, but for the separator */
    char *separator;  /* the last one of this statement, or NULL */
    uint32_t opened;  /* where the latest '{' that was saved from an error stands */
} mender;

static void blank(char *text, ptx_span span)
{
    memset(text + span.start, ' ', span.end - span.start);
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* The tokens from `first` to `last`, with `separator` after them unless that is 0. Where there is
 * no room, they are left out. */
static bool keep(mender *it, size_t first, size_t last, char separator)
{
    const token *code = it->tokens->code;
    const uint32_t end = code[last].span.end;

    if (code[first].span.start < it->written || (separator && !is_blank(it->out[end])))
        return false;
    for (size_t index = first; index <= last; index++) {
        const ptx_span span = code[index].span;

        memcpy(it->out + span.start, it->tokens->text + span.start, span.end - span.start);
    }
    it->written = end + (separator != 0);
    if (separator) {
        it->separator = it->out + end;
        *it->separator = separator;
    }
    return true;
}

/* Changes the last separator. */
static void finish(mender *it, char ending)
{
    if (it->separator)
        *it->separator = ending;
    it->separator = NULL;
}

static bool is_name(const mender *it, size_t index)
{
    return token_has_kind(it->tokens, index, PTX_TOKEN_NAME);
}

static size_t next_name(const mender *it, size_t index, size_t end)
{
    while (index < end && !is_name(it, index))
        index++;
    return index;
}

static void mend_instruction(mender *it, size_t first, size_t end)
{
    size_t opcode = next_name(it, first, end);

    if (opcode < end && token_is(it->tokens, first, "@") && next_name(it, opcode + 1, end) < end) {
        keep(it, first, first, 0);
        keep(it, opcode, opcode, 0);
        opcode = next_name(it, opcode + 1, end);
    }
    if (opcode == end || !keep(it, opcode, opcode, ' '))
        return;
    for (size_t index = opcode; (index = next_name(it, index + 1, end)) < end;)
        keep(it, index, index, ',');
    finish(it, ';');
}

static size_t after_qualifiers(const mender *it, size_t index, size_t end)
{
    while (index < end && (token_has_kind(it->tokens, index, PTX_TOKEN_DOT_WORD) ||
                           token_has_kind(it->tokens, index, PTX_TOKEN_INTEGER)))
        index++;
    return index;
}

/* The last token of `name<4>` or `name[4][4]`. */
static size_t end_of_variable(const mender *it, size_t last, size_t end)
{
    while (last + 3 < end && token_is(it->tokens, last + 1, "< [") &&
           token_has_kind(it->tokens, last + 2, PTX_TOKEN_INTEGER) &&
           token_is(it->tokens, last + 3, "> ]"))
        last += 3;
    return last;
}

static void mend_declaration(mender *it, size_t first, size_t end)
{
    const size_t name = after_qualifiers(it, first, end);
    bool has_space = false;

    for (size_t index = first; index < name; index++)
        has_space |= token_is(it->tokens, index, SPACES);
    if (!has_space || name == end || !is_name(it, name) ||
        !keep(it, first, end_of_variable(it, name, end), ','))
        return;
    for (size_t index = name + 1; index < end && !token_is(it->tokens, index, "="); index++) {
        if (is_name(it, index))
            keep(it, index, end_of_variable(it, index, end), ',');
    }
    finish(it, ';');
}

/* Keeps those that follow a '(' just written, and ends their list. Returns the index of the first
 * name that is no parameter, or `end`. */
static size_t mend_parameters(mender *it, size_t index, size_t end)
{
    bool has_any = false;

    for (; index < end && !is_name(it, index); index++) {
        if (!token_is(it->tokens, index, ".param .reg"))
            continue;

        const size_t name = after_qualifiers(it, index, end);
        const bool is_named = name < end && is_name(it, name);

        has_any |= is_named && keep(it, index, end_of_variable(it, name, end), ',');
        index = is_named ? name : name - 1;
    }
    finish(it, has_any ? ')' : ' ');
    return index;
}

static void mend_head(mender *it, size_t keyword, size_t end, bool has_body)
{
    if (!keep(it, keyword, keyword, '('))
        return;

    const size_t name = mend_parameters(it, keyword + 1, end);

    if (name == end || !keep(it, name, name, '('))
        return;
    mend_parameters(it, name + 1, end);
    if (!has_body && is_blank(it->out[it->written]))
        it->out[it->written++] = ';';
}

/* After an unfinished line, the parser takes the '{' of a block for that of a vector. */
static bool opens_block(const mender *it, size_t index)
{
    return token_is(it->tokens, index, "{") &&
           (token_has_kind(it->tokens, index + 1, PTX_TOKEN_DOT_WORD) ||
            token_is(it->tokens, index + 1, "@") || token_is_opcode(it->tokens, index + 1));
}

static bool starts_piece(const mender *it, size_t index)
{
    return token_starts_statement(it->tokens, index) || opens_block(it, index) ||
           opens_block(it, index - 1);
}

/* One error may have run on over several statements. */
static void mend_statements(mender *it, size_t first, size_t end, bool is_in_body)
{
    for (size_t next; first < end; first = next) {
        for (next = first + 1; next < end && !starts_piece(it, next);)
            next++;
        if (token_has_kind(it->tokens, first, PTX_TOKEN_DOT_WORD))
            mend_declaration(it, first, next);
        else if (!is_in_body)
            continue;
        else if (opens_block(it, first) && keep(it, first, first, 0))
            it->opened = it->tokens->code[first].span.start;
        else if (is_name(it, first) && first + 1 < next && token_is(it->tokens, first + 1, ":"))
            keep(it, first, first + 1, 0);
        else
            mend_instruction(it, first, next);
    }
}

/* Code after a function that ends in a '}' of its own belongs to that function, which lacks a '{'
 * or has a '}' too many. False for any other error of the module's scope. */
static bool rejoin_function(mender *it, const ptx_module *module, ptx_node error)
{
    ptx_node function = ptx_node_previous_sibling(module, error);

    if (it->out[ptx_node_span(module, error).end - 1] != '}')
        return false;
    while (ptx_node_kind_of(module, function) == PTX_NODE_DECLARATION ||
           ptx_node_kind_of(module, function) == PTX_NODE_PRAGMA)
        function = ptx_node_previous_sibling(module, function);
    if (ptx_node_kind_of(module, function) != PTX_NODE_FUNCTION)
        return false;

    const ptx_span span = ptx_node_span(module, function);
    char *last = it->out + span.end - 1;

    if (*last == '}' && it->opened <= span.start)
        *last = ' ';
    else if (*last == ';')
        *last = '{';
    else if (*last != '}' && is_blank(last[1]))
        last[1] = '{';
    return true;
}

static void mend_error(mender *it, const ptx_module *module, ptx_node error)
{
    const token_list *tokens = it->tokens;
    const ptx_node body = ptx_node_first_child(module, error);
    const ptx_node_kind holder = ptx_node_kind_of(module, ptx_node_parent(module, error));
    const ptx_span whole = ptx_node_span(module, error);
    const ptx_span span = {whole.start, body.id ? ptx_node_span(module, body).start : whole.end};
    const size_t first = tokens_before(tokens->code, tokens->code_count, span.start);
    const size_t end = tokens_before(tokens->code, tokens->code_count, span.end);
    size_t keyword = first;

    while (keyword < end && !token_is(tokens, keyword, ".entry .func"))
        keyword++;
    if (keyword == end && holder == PTX_NODE_MODULE && rejoin_function(it, module, error))
        return;
    blank(it->out, span);
    it->separator = NULL;
    if (keyword < end)
        mend_head(it, keyword, end, body.id != 0);
    else if (holder != PTX_NODE_SECTION)
        mend_statements(it, first, end, holder == PTX_NODE_BLOCK);
}

/* An open block reaches to the next function or to the end of the text, so the room for its '}' is
 * before or after that point. A '}' that it seems to have may be that of an inner block. */
static void close_block(char *out, const ptx_module *module, ptx_node block)
{
    const uint32_t end = ptx_node_span(module, block).end;
    const ptx_node last = ptx_node_last_child(module, block);

    if (ptx_module_text(module, NULL)[end - 1] == '}' && ptx_node_span(module, last).end != end)
        return;

    char *room = out + end + strspn(out + end, ";}");

    while (!is_blank(*room) && room[-1] == '}')
        room--;
    room -= !is_blank(*room);
    if (is_blank(*room))
        *room = '}';
}

/* Changes `out`, which is a copy of the module's text. */
static void mend_errors(char *out, const ptx_module *module)
{
    const ptx_node root = ptx_module_root(module);
    token_list tokens = tokens_of(module);
    mender it = {.tokens = &tokens, .out = out};

    for (size_t index = 0; index < tokens.comment_count; index++)
        blank(out, tokens.comments[index].span);
    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
        if (ptx_node_kind_of(module, node) == PTX_NODE_ERROR)
            mend_error(&it, module, node);
    }
    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
        if (ptx_node_kind_of(module, node) == PTX_NODE_BLOCK)
            close_block(out, module, node);
    }
    tokens_free(&tokens);
}

static void drop_errors(char *out, const ptx_module *module)
{
    const ptx_node root = ptx_module_root(module);

    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
        if (ptx_node_kind_of(module, node) == PTX_NODE_ERROR)
            blank(out, ptx_node_span(module, node));
    }
}

/* The module's text, with room after it for a ';' and each '}'. */
static input roomy_copy(const ptx_module *module)
{
    size_t length;
    const char *text = ptx_module_text(module, &length);
    input copy = {.length = length + PTX_MAX_BLOCK_DEPTH + 2};

    copy.text = cli_allocated(calloc(copy.length + 1, 1));
    memset(copy.text, ' ', copy.length);
    memcpy(copy.text, text, length - (length > 0 && text[length - 1] == '\0'));
    return copy;
}

input mend(const ptx_module *broken)
{
    input mended = {0};

    for (int round = 0; round <= ROUNDS && has_syntax_errors(broken); round++) {
        input next = roomy_copy(broken);

        if (round < ROUNDS)
            mend_errors(next.text, broken);
        else
            drop_errors(next.text, broken);
        parse_or_exit(&next);
        input_close(&mended);
        mended = next;
        broken = mended.module;
    }
    return mended;
}
