/* The grammar of PTX 1.0 to 9.4.
 *
 * It takes more than ptxas does: any opcode, qualifiers in any order, any expression as an
 * operand. So a file from a later ISA still parses, and src/check says what is wrong in better
 * words than a parser could.
 *
 * A rule's value is its node. Lists are left-recursive, and add to the node that owns them. The
 * time goes into reductions, so the common statements are spelled out in as few rules as can be. */

%require "3.6"
%expect 0
%locations
%param {parser *p}
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {GRAMMAR_}
%define api.token.raw
%define api.value.type {ptx_node}
%define api.location.type {ptx_span}
%define parse.error custom

%code top {
#include "parser/actions.h"
#include "parser/errors.h"
#include "parser/recovery.h"
#include "parser/shortcut.h"

#define YYMAXDEPTH MAX_PARSER_DEPTH
#define YYMALLOC(size) arena_resize(p->scratch, NULL, size, 1)
#define YYFREE arena_release
#define YYLLOC_DEFAULT(span, parts, count)                                                         \
    ((span) = (ptx_span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end,              \
                         YYRHSLOC(parts, count).end})

#define NODE(kind, span) make_node(p, PTX_NODE_##kind, span)
#define WORD(kind, span) make_word(p, PTX_NODE_##kind, span)
#define ADD(parent, field, child) node_append(p->module, parent, PTX_FIELD_##field, child)
#define SPAN(node, span) with_span(p, node, span)
/* Bison's `yychar` is negative while it holds no lookahead. */
#define SHORTCUT(list) (yychar < 0 ? take_plain_statements(p, list) : (list))
#define FROM(first, last) ((ptx_span){(first).start, (last).end})
}

%code {
static int grammar_lex(ptx_node *value, ptx_span *span, parser *p);
static void grammar_error(const ptx_span *span, parser *p, const char *message);
}

%token END 0
%token NAME DOTTED_NAME FUNCTION_NAME INLINED_AT INTEGER FLOAT STRING
%token DOT_WORD DATA_WORD BYTE_LIST LINKAGE SPACE REG FUNCTION ALIGN ATTRIBUTE
%token VERSION TARGET ADDRESS_SIZE PRAGMA ALIAS CALL_PROTOTYPE CALL_TARGETS BRANCH_TARGETS
%token FILE LOC SECTION
%token COMMA "," SEMICOLON ";" COLON ":" OPEN_PAREN "(" CLOSE_PAREN ")"
%token OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}"
%token AT "@" DWARF "@@DWARF" SINK "_" ASSIGN "=" NOT "!" COMPLEMENT "~"
%token PLUS "+" MINUS "-" LESS "<" GREATER ">" PRODUCT SHIFT ORDER EQUALITY
%token BIT_AND "&" BIT_XOR "^" BIT_OR "|" AND "&&" OR "||" QUESTION "?"
%token COMMENT BAD_CHARACTER BAD_NUMBER BAD_HASH OPEN_STRING OPEN_COMMENT SOURCE_TEXT OPEN_SOURCE
/* The first token names the goal. They stand in the order of fragment_kind. */
%token WANT_MODULE WANT_BODY WANT_SECTION WANT_OPERANDS WANT_QUALIFIERS WANT_VARIABLES
%token WANT_PARAMETERS WANT_DIRECTIVES WANT_TARGETS WANT_PART

/* A prototype may lack its ";". A directive that follows still belongs to it. */
%precedence NO_SEMICOLON
%precedence DOT_WORD PRAGMA

%right "?" ":"
%left "||"
%left "&&"
%left "|"
%left "^"
%left "&"
%left EQUALITY
%left "<" ">" ORDER
%left SHIFT
%left "+" "-"
%left PRODUCT
%precedence UNARY

%%

goal
    : module | body_fragment | section_fragment | operand_fragment | qualifier_fragment
    | variable_fragment | parameter_fragment | directive_fragment | target_fragment | part_fragment
    ;

/* Statements */

module
    : WANT_MODULE                        { $$ = p->holder; }
    | module module_statement            { $$ = ADD($1, STATEMENT, SPAN($2, @2)); }
    | module broken                      { $$ = ADD($1, STATEMENT, $2); }
    | module broken block                { $$ = ADD($1, STATEMENT, adopt_body(p, $2, $3)); }
    ;

module_statement
    : common_statement
    | VERSION float                      { $$ = ADD(NODE(VERSION, @$), VALUE, $2); }
    | ADDRESS_SIZE integer               { $$ = ADD(NODE(ADDRESS_SIZE, @$), VALUE, $2); }
    | function block                     { $$ = ADD($1, BODY, $2); }
    | function %prec NO_SEMICOLON        { $$ = without_semicolon(p, $1); }
    | section "}"                        { close_brace(p); $$ = $1; }
    ;

block
    : statements "}"                     { close_brace(p); $$ = SPAN($1, @$); }
    ;

statements
    : "{"                                { if (!open_brace(p, @1)) YYABORT; $$ = SHORTCUT(NODE(BLOCK, @1)); }
    | statements operands ";"            { $$ = SHORTCUT(ADD($1, STATEMENT, SPAN($2, FROM(@2, @3)))); }
    | statements statement               { $$ = SHORTCUT(ADD($1, STATEMENT, SPAN($2, @2))); }
    | statements broken                  { $$ = ADD($1, STATEMENT, $2); }
    ;

statement
    : operation ";"
    | common_statement
    | block
    | label
    | loc
    | call_prototype ";"
    | targets ";"
    ;

common_statement
    : qualifiers ";"
    | declaration ";"
    | function ";"
    | target
    | pragma ";"
    | ALIAS name "," name ";"            { $$ = ADD(ADD(NODE(ALIAS, @$), NAME, $2), VALUE, $4); }
    | file
    | "@@DWARF" dwarf                    { $$ = ADD(NODE(DWARF, @$), VALUE, SPAN($2, @2)); }
    | DOT_WORD                           { $$ = make_unknown(p, @1);
                                           if (!$$.id) YYERROR;
                                           @$ = node_span(p->module, $$); }
    ;

/* Bison unwinds to the list of statements. recover() reports the error and moves the lexer on. */
broken
    : error                              { if (!p->recovers) { report_unexpected(p); YYABORT; }
                                           $$ = recover(p, &@$);
                                           yyclearin; yyerrok; }
    ;

target
    : TARGET name                        { $$ = ADD(NODE(TARGET, @$), OPERAND, $2); }
    | target "," name                    { $$ = ADD($1, OPERAND, $3); }
    ;

pragma
    : PRAGMA string                      { $$ = ADD(NODE(PRAGMA, @$), OPERAND, $2); }
    | pragma "," string                  { $$ = ADD($1, OPERAND, $3); }
    ;

label
    : NAME ":"                           { $$ = WORD(LABEL, @1); }
    ;

/* Declarations */

declaration
    : qualifiers variable                { $$ = ADD($1, VARIABLE, $2); }
    | declaration "," variable           { $$ = ADD($1, VARIABLE, $3); }
    ;

qualifiers
    : first_qualifier                    { $$ = ADD(NODE(DECLARATION, @1), QUALIFIER, $1); }
    | qualifiers qualifier               { $$ = ADD($1, QUALIFIER, $2); }
    ;

first_qualifier
    : LINKAGE                            { $$ = WORD(QUALIFIER, @1); }
    | SPACE                              { $$ = WORD(QUALIFIER, @1); }
    | REG                                { $$ = WORD(QUALIFIER, @1); }
    | SPACE "[" integer "]"              { $$ = SPAN(ADD(WORD(QUALIFIER, @1), OPERAND, $3), @$); }
    | ALIGN integer                      { $$ = SPAN(ADD(WORD(QUALIFIER, @1), OPERAND, $2), @$); }
    | attributes ")"                     { $$ = SPAN($1, @$); }
    ;

qualifier
    : first_qualifier
    | DOT_WORD                           { $$ = WORD(QUALIFIER, @1); }
    | DATA_WORD                          { $$ = WORD(QUALIFIER, @1); }
    ;

attributes
    : ATTRIBUTE "(" attribute            { $$ = ADD(WORD(QUALIFIER, @1), OPERAND, $3); }
    | attributes "," attribute           { $$ = ADD($1, OPERAND, $3); }
    ;

attribute
    : DOT_WORD                           { $$ = WORD(QUALIFIER, @1); }
    | attribute_arguments ")"            { $$ = SPAN($1, @$); }
    ;

attribute_arguments
    : DOT_WORD "(" integer               { $$ = ADD(WORD(QUALIFIER, @1), OPERAND, $3); }
    | attribute_arguments "," integer    { $$ = ADD($1, OPERAND, $3); }
    ;

variable
    : declarator                         { $$ = SPAN($1, @$); }
    | declarator "=" expression          { $$ = SPAN(ADD($1, INITIALIZER, $3), @$); }
    ;

declarator
    : NAME                               { $$ = WORD(VARIABLE, @1); }
    | "_"                                { $$ = WORD(VARIABLE, @1); }
    | NAME "<" integer ">"               { $$ = ADD(WORD(VARIABLE, @1), COUNT, $3); }
    | declarator dimension               { $$ = ADD($1, DIMENSION, $2); }
    ;

dimension
    : "[" "]"                            { $$ = NODE(DIMENSION, @$); }
    | "[" integer "]"                    { $$ = ADD(NODE(DIMENSION, @$), VALUE, $2); }
    ;

/* Functions */

function
    : function_name
    | function_name parameters           { $$ = ADD($1, PARAMETERS, $2); }
    | function function_directive        { $$ = ADD($1, DIRECTIVE, $2); }
    ;

function_name
    : function_qualifiers name           { $$ = ADD($1, NAME, $2); }
    | function_qualifiers parameters name { $$ = ADD(ADD($1, RESULTS, $2), NAME, $3); }
    ;

function_qualifiers
    : function_keyword                   { $$ = ADD(NODE(FUNCTION, @1), QUALIFIER, $1); }
    | qualifiers function_keyword        { $$ = ADD(with_kind(p, $1, PTX_NODE_FUNCTION), QUALIFIER, $2); }
    | function_qualifiers attributes ")" { $$ = ADD($1, QUALIFIER, SPAN($2, FROM(@2, @3))); }
    ;

function_keyword
    : FUNCTION                           { $$ = WORD(QUALIFIER, @1); }
    ;

function_directive
    : directive
    | pragma ";"                         { $$ = SPAN($1, @$); }
    ;

directive
    : DOT_WORD                           { $$ = WORD(DIRECTIVE, @1); }
    | directive_operands                 { $$ = SPAN($1, @1); }
    ;

directive_operands
    : DOT_WORD directive_operand         { $$ = ADD(WORD(DIRECTIVE, @1), OPERAND, $2); }
    | directive_operands "," directive_operand { $$ = ADD($1, OPERAND, $3); }
    ;

directive_operand: integer | string;

parameters
    : "(" ")"                            { $$ = NODE(PARAMETERS, @$); }
    | parameter_list ")"                 { $$ = SPAN($1, @$); }
    ;

parameter_list
    : "(" parameter                      { $$ = ADD(NODE(PARAMETERS, @$), ELEMENT, $2); }
    | parameter_list "," parameter       { $$ = ADD($1, ELEMENT, $3); }
    ;

parameter
    : qualifiers declarator              { $$ = ADD(with_kind(p, $1, PTX_NODE_PARAMETER), VARIABLE, SPAN($2, @2));
                                           SPAN($$, @$); }
    ;

call_prototype
    : prototype_results "_"
    | prototype_results "_" parameters   { $$ = ADD($1, PARAMETERS, $3); }
    | call_prototype directive           { $$ = ADD($1, DIRECTIVE, $2); }
    ;

prototype_results
    : label CALL_PROTOTYPE               { $$ = with_kind(p, $1, PTX_NODE_CALL_PROTOTYPE); }
    | label CALL_PROTOTYPE parameters    { $$ = ADD(with_kind(p, $1, PTX_NODE_CALL_PROTOTYPE), RESULTS, $3); }
    ;

targets
    : label CALL_TARGETS target_name     { $$ = ADD(with_kind(p, $1, PTX_NODE_CALL_TARGETS), OPERAND, $3); }
    | label BRANCH_TARGETS target_name   { $$ = ADD(with_kind(p, $1, PTX_NODE_BRANCH_TARGETS), OPERAND, $3); }
    | targets "," target_name            { $$ = ADD($1, OPERAND, $3); }
    ;

target_name
    : name
    | NAME "<" integer ">"               { $$ = SPAN(ADD(WORD(NAME_RANGE, @1), COUNT, $3), @$); }
    ;

/* Instructions */

operands
    : operation expression               { $$ = ADD($1, OPERAND, $2); }
    | operands "," expression            { $$ = ADD($1, OPERAND, $3); }
    ;

operation
    : NAME                               { $$ = WORD(INSTRUCTION, @1); }
    | DOTTED_NAME                        { $$ = WORD(INSTRUCTION, @1); }
    | spaced_opcode                      { $$ = make_joined(p, PTX_NODE_INSTRUCTION, @1); }
    | "@" guard opcode                   { $$ = ADD($3, GUARD, $2); }
    ;

guard
    : name
    | "!" name                           { $$ = SPAN(ADD(WORD(UNARY, @1), VALUE, $2), @$); }
    ;

opcode
    : NAME                               { $$ = WORD(INSTRUCTION, @1); }
    | DOTTED_NAME                        { $$ = WORD(INSTRUCTION, @1); }
    | spaced_opcode                      { $$ = make_joined(p, PTX_NODE_INSTRUCTION, @1); }
    ;

spaced_opcode: NAME modifier | DOTTED_NAME modifier | spaced_opcode modifier;

modifier: DOT_WORD | DATA_WORD | SPACE | ALIAS;

/* Expressions */

expression
    : NAME                               { $$ = WORD(NAME, @1); }
    | INTEGER                            { $$ = WORD(INTEGER, @1); }
    | FLOAT                              { $$ = WORD(FLOAT, @1); }
    | "_"                                { $$ = NODE(SINK, @1); }
    | DOTTED_NAME                        { $$ = make_member(p, @1); }
    | name DOT_WORD                      { $$ = SPAN(ADD(WORD(MEMBER, @2), BASE, $1), @$); }
    | address "]"                        { $$ = SPAN($1, @$); }
    | address "]" DOT_WORD               { SPAN($1, FROM(@1, @2));
                                           $$ = SPAN(ADD(WORD(MEMBER, @3), BASE, $1), @$); }
    | name "[" expression "]"            { $$ = ADD(ADD(NODE(SUBSCRIPT, @$), BASE, $1), INDEX, $3); }
    | name "(" expression ")"            { $$ = ADD(ADD(NODE(APPLY, @$), BASE, $1), VALUE, $3); }
    | integer "(" expression ")"         { $$ = ADD(ADD(NODE(APPLY, @$), BASE, $1), VALUE, $3); }
    | "(" ")"                            { $$ = NODE(LIST, @$); }
    | list ")"                           { $$ = SPAN($1, @$); }
    | "{" "}"                            { $$ = NODE(VECTOR, @$); }
    | vector "}"                         { $$ = SPAN($1, @$); }
    | "(" DOT_WORD ")" expression %prec UNARY { $$ = SPAN(ADD(WORD(CAST, @2), VALUE, $4), @$); }
    | prefix expression %prec UNARY      { $$ = SPAN(ADD(WORD(UNARY, @1), VALUE, $2), @$); }
    | expression PRODUCT expression      { $$ = make_binary(p, $1, @2, $3); }
    | expression "+" expression          { $$ = make_binary(p, $1, @2, $3); }
    | expression "-" expression          { $$ = make_binary(p, $1, @2, $3); }
    | expression SHIFT expression        { $$ = make_binary(p, $1, @2, $3); }
    | expression "<" expression          { $$ = make_binary(p, $1, @2, $3); }
    | expression ">" expression          { $$ = make_binary(p, $1, @2, $3); }
    | expression ORDER expression        { $$ = make_binary(p, $1, @2, $3); }
    | expression EQUALITY expression     { $$ = make_binary(p, $1, @2, $3); }
    | expression "&" expression          { $$ = make_binary(p, $1, @2, $3); }
    | expression "^" expression          { $$ = make_binary(p, $1, @2, $3); }
    | expression "|" expression          { $$ = make_binary(p, $1, @2, $3); }
    | expression "&&" expression         { $$ = make_binary(p, $1, @2, $3); }
    | expression "||" expression         { $$ = make_binary(p, $1, @2, $3); }
    | expression "?" expression ":" expression
        { $$ = ADD(ADD(ADD(NODE(CONDITIONAL, @$), CONDITION, $1), LEFT, $3), RIGHT, $5); }
    ;

prefix: "+" | "-" | "!" | "~";

address
    : "[" expression                     { $$ = ADD(NODE(ADDRESS, @$), ELEMENT, $2); }
    | address "," expression             { $$ = ADD($1, ELEMENT, $3); }
    ;

list
    : "(" expression                     { $$ = ADD(NODE(LIST, @$), ELEMENT, $2); }
    | list "," expression                { $$ = ADD($1, ELEMENT, $3); }
    ;

vector
    : "{" element                        { $$ = ADD(NODE(VECTOR, @$), ELEMENT, $2); }
    | vector "," element                 { $$ = ADD($1, ELEMENT, $3); }
    ;

element
    : expression
    | name "=" expression                { $$ = make_binary(p, $1, @2, $3); }
    ;

name:    NAME                            { $$ = WORD(NAME, @1); };
integer: INTEGER                         { $$ = WORD(INTEGER, @1); };
float:   FLOAT                           { $$ = WORD(FLOAT, @1); };
string:  STRING                          { $$ = make_string(p, @1); };

/* Debug directives */

file
    : file_path
    | file_path "," integer              { $$ = ADD($1, TIMESTAMP, $3); }
    | file_path "," integer "," integer  { $$ = ADD(ADD($1, TIMESTAMP, $3), SIZE, $5); }
    ;

file_path
    : file_index string                  { $$ = ADD($1, PATH, $2); }
    | file_index string string           { $$ = ADD(ADD($1, DIRECTORY, $2), PATH, $3); }
    ;

file_index
    : FILE integer                       { $$ = ADD(NODE(FILE, @$), INDEX, $2); }
    ;

loc
    : LOC position                       { $$ = $2; }
    | LOC position "," FUNCTION_NAME reference "," inlined_at
        { $$ = ADD(ADD($2, FUNCTION_NAME, $5), INLINED_AT, $7); }
    ;

inlined_at
    : INLINED_AT position                { $$ = SPAN(with_kind(p, $2, PTX_NODE_INLINED_AT), @$); }
    ;

position
    : INTEGER INTEGER INTEGER            { $$ = ADD(NODE(LOC, @$), FILE, WORD(INTEGER, @1));
                                           ADD($$, LINE, WORD(INTEGER, @2));
                                           ADD($$, COLUMN, WORD(INTEGER, @3)); }
    ;

section
    : SECTION section_name "{"           { open_brace(p, @3);
                                           p->input.packs_bytes = true;
                                           $$ = ADD(NODE(SECTION, @$), NAME, $2); }
    | section BYTE_LIST                  { $$ = take_plain_data(p, ADD($1, STATEMENT, make_bytes(p, @2))); }
    | section data                       { $$ = ADD($1, STATEMENT, SPAN(pack_data(p, $2), @2)); }
    | section label                      { $$ = ADD($1, STATEMENT, SPAN($2, @2)); }
    | section broken                     { $$ = ADD($1, STATEMENT, $2); }
    ;

section_name
    : DOT_WORD                           { $$ = WORD(NAME, @1); }
    ;

data
    : DATA_WORD datum                    { $$ = ADD(WORD(DATA, @1), OPERAND, $2); }
    | data "," datum                     { $$ = ADD($1, OPERAND, $3); }
    ;

datum
    : INTEGER                            { $$ = WORD(INTEGER, @1); }
    | "-" integer                        { $$ = SPAN(ADD(WORD(UNARY, @1), VALUE, $2), @$); }
    | NAME                               { $$ = WORD(NAME, @1); }
    | section_name
    | symbol "+" integer                 { $$ = make_binary(p, $1, @2, $3); }
    | symbol "-" symbol                  { $$ = make_binary(p, $1, @2, $3); }
    ;

reference
    : symbol
    | symbol "+" integer                 { $$ = make_binary(p, $1, @2, $3); }
    ;

symbol: name | section_name;

dwarf
    : data
    | dwarf_section
    ;

dwarf_section
    : SECTION section_name               { $$ = ADD(WORD(DIRECTIVE, @1), OPERAND, $2); }
    | dwarf_section "," string           { $$ = ADD($1, OPERAND, $3); }
    | dwarf_section "," section_type     { $$ = ADD($1, OPERAND, $3); }
    ;

section_type
    : "@" NAME                           { $$ = make_joined(p, PTX_NODE_NAME, @$); }
    ;

/* Fragments. The holder's children get their real fields when they are put in place. */

body_fragment
    : WANT_BODY                          { $$ = p->holder; }
    | body_fragment operands ";"         { $$ = ADD($1, STATEMENT, SPAN($2, FROM(@2, @3))); }
    | body_fragment statement            { $$ = ADD($1, STATEMENT, SPAN($2, @2)); }
    ;

section_fragment
    : WANT_SECTION                       { $$ = p->holder; }
    | section_fragment BYTE_LIST         { $$ = ADD($1, STATEMENT, make_bytes(p, @2)); }
    | section_fragment data              { $$ = ADD($1, STATEMENT, SPAN(pack_data(p, $2), @2)); }
    | section_fragment label             { $$ = ADD($1, STATEMENT, SPAN($2, @2)); }
    ;

operand_fragment
    : WANT_OPERANDS any_operand          { $$ = ADD(p->holder, ELEMENT, $2); }
    | operand_fragment "," any_operand   { $$ = ADD($1, ELEMENT, $3); }
    ;

any_operand: element | string | section_name;

qualifier_fragment
    : WANT_QUALIFIERS                    { $$ = p->holder; }
    | qualifier_fragment qualifier       { $$ = ADD($1, ELEMENT, $2); }
    | qualifier_fragment function_keyword { $$ = ADD($1, ELEMENT, $2); }
    ;

variable_fragment
    : WANT_VARIABLES variable            { $$ = ADD(p->holder, ELEMENT, $2); }
    | variable_fragment "," variable     { $$ = ADD($1, ELEMENT, $3); }
    ;

parameter_fragment
    : WANT_PARAMETERS parameter          { $$ = ADD(p->holder, ELEMENT, $2); }
    | parameter_fragment "," parameter   { $$ = ADD($1, ELEMENT, $3); }
    ;

directive_fragment
    : WANT_DIRECTIVES                    { $$ = p->holder; }
    | directive_fragment function_directive { $$ = ADD($1, ELEMENT, $2); }
    ;

target_fragment
    : WANT_TARGETS target_name           { $$ = ADD(p->holder, ELEMENT, $2); }
    | target_fragment "," target_name    { $$ = ADD($1, ELEMENT, $3); }
    ;

part_fragment
    : WANT_PART                          { $$ = p->holder; }
    | part_fragment part                 { $$ = ADD($1, ELEMENT, SPAN($2, @2)); }
    ;

part: parameters | dimension | inlined_at | dwarf;

%%

/* With raw tokens, these are also the numbers of Bison's symbols. */
static const uint8_t grammar_tokens[] = {
#define TOKEN(name, class, description) GRAMMAR_##name,
#include "lexer/tokens.def"
#undef TOKEN
};

static int grammar_lex(ptx_node *value, ptx_span *span, parser *p)
{
    *value = NO_NODE;
    p->previous_end = p->lookahead.span.end;
    if (!p->goal_announced) {
        p->goal_announced = true;
        *span = p->lookahead.span;
        return GRAMMAR_WANT_MODULE + (int)p->goal;
    }
    if (p->braces_to_close > 0) {
        p->braces_to_close--;
        p->lookahead = (token){TOKEN_CLOSE_BRACE, {p->previous_end, p->previous_end}};
    } else {
        p->lookahead = parser_scan(p);
    }
    *span = p->lookahead.span;
    return grammar_tokens[p->lookahead.kind];
}

/* The message waits until we know where the broken statement starts. */
static int yyreport_syntax_error(const yypcontext_t *context, parser *p)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    const int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    bool is_expected[YYNTOKENS] = {false};

    for (int index = 0; index < count; index++)
        is_expected[symbols[index]] = true;
    p->expected = 0;
    for (unsigned kind = 0; kind < TOKEN_COMMENT; kind++)
        p->expected |= (token_set)is_expected[grammar_tokens[kind]] << kind;
    return 0;
}

/* With custom syntax errors, Bison calls this only when its stack is full. */
static void grammar_error(const ptx_span *span, parser *p, const char *message)
{
    (void)message;
    syntax_error(p, CODE_RESOURCE_LIMIT, *span,
                 "the expression nests deeper than the limit of %d open brackets and "
                           "operators", MAX_PARSER_DEPTH);
}

bool parser_run(parser *p)
{
    const size_t earlier_errors = p->errors->entries.count;
    const bool finished = grammar_parse(p) == 0;

    if (!finished && p->errors->entries.count == earlier_errors)
        report_unexpected(p);
    return finished;
}
