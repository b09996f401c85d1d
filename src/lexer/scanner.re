/* The tokens of PTX, for re2c. */
#include <string.h>

#include "lexer/scanner.h"

#define FOUND(name) do { kind = TOKEN_##name; goto found; } while (0)

/*!re2c
    re2c:api:style = free-form;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:define:YYCTXMARKER = context;
    re2c:yyfill:enable = 0;

    end       = "\x00";
    space     = [ \t\r\n\f\x1a];
    blank     = [ \t];
    digit     = [0-9];
    hex       = [0-9a-fA-F];
    follower  = [a-zA-Z0-9_$];

    name      = [a-zA-Z] follower* | [_$%] follower+;
    dot_word  = "." follower+ ("::" follower+ | "::" digit+ ":" digit+)*;

    integer   = ([1-9] digit* | "0" [0-7]* | '0x' hex+ | '0b' [01]+) "U"?;
    exponent  = 'e' [+-]? digit+;
    decimal   = (digit+ "." digit* | "." digit+) exponent? | digit+ exponent;
    float     = decimal | '0f' hex{8} | '0d' hex{16};
    byte      = digit | [1-9] digit | "1" digit{2} | "2" [0-4] digit | "25" [0-5];

    in_line   = [^\n\x00];
    in_string = [^"\n\x00];
    in_block  = [^*\x00] | "*"+ [^*/\x00];
    marker    = "#" blank* ("line" blank*)? digit+ blank+ ["] in_string* ["] (blank+ digit)*;
*/

/* Whether a list of numbers surely ends here. A comment might hide a comma. */
static bool ends_list(const char *text)
{
    if (!is_space(*text))
        return false;
    while (is_space(*text))
        text++;
    return *text != ',' && *text != '/' && *text != '#';
}

/* After the first `.source_end` that starts one of these lines; NULL if none does. */
static const char *end_of_source(const char *line)
{
    static const char word[] = ".source_end";

    for (; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\r\n");
        if (strncmp(line, word, strlen(word)) == 0 && !is_name_character(line[strlen(word)]))
            return line + strlen(word);
    }
    return NULL;
}

token_head lexer_scan(lexer *input)
{
    const unsigned char *const text = (const unsigned char *)input->text;
    const unsigned char *cursor = text + (input->offset - input->base), *start, *marker, *context;
    token_kind kind;

again:
    start = cursor;
    /*!re2c
        space+                       { goto again; }
        end                          { cursor = start; FOUND(END); }

        "//" in_line*                { FOUND(COMMENT); }
        "/*" in_block* "*"+ "/"      { FOUND(COMMENT); }
        "/*" in_block* "*"*          { FOUND(OPEN_COMMENT); }
        marker [ \t\r]* / "\n"       { FOUND(COMMENT); }
        "#"                          { FOUND(BAD_HASH); }

        // A string has no escapes and may span lines. But when its closing quote runs into a
        // word, that quote more likely opens the next string, and this one was left open.
        ["] in_string* ["]           { FOUND(STRING); }
        ["] [^"\x00]* ["] / (space | [,;] | end) {
            FOUND(STRING);
        }
        ["] in_string*               { FOUND(OPEN_STRING); }

        // Lines of a compiler's intermediate code, which may hold anything.
        ".source_begin" [ \t\r]* "\n" {
            const char *last = end_of_source((const char *)cursor);

            cursor += last ? (size_t)(last - (const char *)cursor) : strlen((const char *)cursor);
            kind = last ? TOKEN_SOURCE_TEXT : TOKEN_OPEN_SOURCE;
            goto found;
        }

        integer | "WARP_SZ"          { FOUND(INTEGER); }
        float                        { FOUND(FLOAT); }
        digit+ ("." digit*)? follower* { FOUND(BAD_NUMBER); }

        "function_name"              { FOUND(FUNCTION_NAME); }
        "inlined_at"                 { FOUND(INLINED_AT); }
        name                         { FOUND(NAME); }
        name dot_word+               { FOUND(DOTTED_NAME); }

        ".b8" blank+ byte (blank* "," blank* byte)* {
            if (input->packs_bytes && ends_list((const char *)cursor))
                FOUND(BYTE_LIST);
            cursor = start + strlen(".b8");
            FOUND(DATA_WORD);
        }
        ".b" ("8" | "16" | "32" | "64") | ".byte" | ".4byte" | ".quad" { FOUND(DATA_WORD); }
        ".visible" | ".extern" | ".weak" | ".common"                   { FOUND(LINKAGE); }
        ".global" | ".const" | ".shared" | ".local" | ".param" | ".tex" { FOUND(SPACE); }
        ".reg"                       { FOUND(REG); }
        ".entry" | ".func"           { FOUND(FUNCTION); }
        ".align"                     { FOUND(ALIGN); }
        ".attribute"                 { FOUND(ATTRIBUTE); }
        ".version"                   { FOUND(VERSION); }
        ".version" / digit+ "."      { FOUND(VERSION); }
        ".target"                    { FOUND(TARGET); }
        ".address_size"              { FOUND(ADDRESS_SIZE); }
        ".pragma"                    { FOUND(PRAGMA); }
        ".alias"                     { FOUND(ALIAS); }
        ".callprototype"             { FOUND(CALL_PROTOTYPE); }
        ".calltargets"               { FOUND(CALL_TARGETS); }
        ".branchtargets"             { FOUND(BRANCH_TARGETS); }
        ".file"                      { FOUND(FILE); }
        ".loc"                       { FOUND(LOC); }
        ".section"                   { FOUND(SECTION); }
        dot_word                     { FOUND(DOT_WORD); }

        ","                          { FOUND(COMMA); }
        ";"                          { FOUND(SEMICOLON); }
        ":"                          { FOUND(COLON); }
        "("                          { FOUND(OPEN_PAREN); }
        ")"                          { FOUND(CLOSE_PAREN); }
        "["                          { FOUND(OPEN_BRACKET); }
        "]"                          { FOUND(CLOSE_BRACKET); }
        "{"                          { FOUND(OPEN_BRACE); }
        "}"                          { FOUND(CLOSE_BRACE); }
        "@"                          { FOUND(AT); }
        "@@DWARF"                    { FOUND(DWARF); }
        "_"                          { FOUND(SINK); }
        "="                          { FOUND(ASSIGN); }
        "!"                          { FOUND(NOT); }
        "~"                          { FOUND(COMPLEMENT); }
        "+"                          { FOUND(PLUS); }
        "-"                          { FOUND(MINUS); }
        "<"                          { FOUND(LESS); }
        ">"                          { FOUND(GREATER); }
        [*/%]                        { FOUND(PRODUCT); }
        "<<" | ">>"                  { FOUND(SHIFT); }
        "<=" | ">="                  { FOUND(ORDER); }
        "==" | "!="                  { FOUND(EQUALITY); }
        "&"                          { FOUND(BIT_AND); }
        "^"                          { FOUND(BIT_XOR); }
        "|"                          { FOUND(BIT_OR); }
        "&&"                         { FOUND(AND); }
        "||"                         { FOUND(OR); }
        "?"                          { FOUND(QUESTION); }

        [\xc0-\xff] [\x80-\xbf]{1,3} { FOUND(BAD_CHARACTER); }
        *                            { FOUND(BAD_CHARACTER); }
    */
found:
    input->offset = input->base + (uint32_t)(cursor - text);
    return (token_head){kind, input->base + (uint32_t)(start - text)};
}
