#!/usr/bin/env bash
# The wording and the place of syntax errors, and how the parser goes on after one.
# shellcheck source=harness.sh
# shellcheck disable=SC2016 # `$` is a letter in PTX
. "$(dirname "$0")/harness.sh"

# errors COUNT: standard input must give that many errors. They are added to the file `messages`.
errors() {
    run 1 ptxfmt --stdin-filename=a.ptx
    empty out
    [[ $(grep -ac ': error: ' err) == "$1" ]] || fail "not $1 errors:"$'\n'"$(cat err)"
    cat err >>messages
}

# Each takes lines with one mistake in them, and puts sound code after it.
at_top() {
    printf '%s\n' '.version 9.2' '.target sm_90' "$@" '.visible .entry next()' '{' 'ret;' '}' |
        errors 1
}

in_body() {
    at_top '.entry k()' '{' "$@" 'add.s32 %r1, %r2, 1;' '}'
}

in_section() {
    at_top '.section .debug_info' '{' "$@" '.b8 1, 2' '}'
}

test_bad_tokens() {
    in_body 'mov.u32 %r1, 1 ` 2;'
    in_body 'mov.u32 %r1, 09;'
    in_body 'mov.u32 %r1, 12abc;'
    in_body 'mov.u32 %r1, 0x;'
    in_body 'mov.f32 %f1, 0f3F80;'
    in_body 'mov.u32 %r1, −1;'
    in_body $'mov.u32\xc2\xa0%r1, 1;'
    in_body $'mov.u32 %r1, \e[31m;'
    in_body '.pragma "nounroll;'
    at_top '#include "kernel.h"'
    at_top '#define N 4'
    at_top '/* never closed'
    golden syntax/tokens.txt messages
}

test_lines_that_end_in_a_bare_return() {
    printf '// a\r.version 9.2\r.target sm_90\r' | errors 1
    has messages 'a.ptx:1:5: error: lines end in CR alone'
}

test_missing_semicolons() {
    in_body 'mov.u32 %r1, 1'
    in_body 'mov.u32 %r1, 1 // a comment'
    in_body 'ret'
    in_body 'ret' 'done:'
    in_body '.reg .b32 %r<4>'
    in_body 'bra done' '@%p1 exit;'
    in_body '{ mov.u32 %r1, 1 }'
    in_body '.pragma "nounroll"'
    at_top '.global .u32 counter'
    at_top '.global .u32 table[2] = {1, 2}'
    golden syntax/semicolons.txt messages
}

test_broken_instructions() {
    in_body 'mov.u32 %r1 1;'
    in_body 'mov.u32 %r1, ;'
    in_body 'mov.u32 , %r1;'
    in_body 'add.s32 %r1, %r2, 1 +;'
    in_body 'ld.global.u32 %r1, [%rd1;'
    in_body 'ld.global.u32 %r1, %rd1];'
    in_body 'ld.global.u32 %r1, [];'
    in_body 'ld.global.v2.u32 {%r1, %r2, [%rd1];'
    in_body 'ld.global.v2.u32 %r1, %r2}, [%rd1];'
    in_body 'call (%r1, f, (%r2);'
    in_body 'call.uni (r),' 'f,' '(' 'a' 'b' ');'
    in_body '@ bra.uni done;'
    in_body '@%p1;'
    in_body 'mov.u32 %r1, 1 ? 2;'
    in_body 'mov.u32 %r1, "one";'
    in_body 'mov.u32 %r1, function_name;'
    in_body '42;'
    golden syntax/instructions.txt messages
}

test_broken_declarations() {
    at_top '.global .u32 4;'
    at_top '.global .u32 a b;'
    at_top '.global .u32 a[2 + 2];'
    at_top '.global .align .b8 a[4];'
    at_top '.global .u32 a = ;'
    at_top '.global .u32 a[2] = {1, 2,};'
    at_top '.global .u32 a[4] = {1, 2,' '3 4,' '5};'
    at_top '.global .attribute(managed) .u32 a;'
    at_top '.alias a;'
    in_body '.reg .b32 %r<>;'
    in_body '.reg .b32 %r<4;'
    in_body '.b32 %r1;'
    golden syntax/declarations.txt messages
}

test_broken_functions() {
    at_top '.entry (.param .u32 a)' '{' 'ret;' '}'
    at_top '.entry k(.param .u32 a,)' '{' 'ret;' '}'
    at_top '.entry k(' '.param .u32 a' '.param .u32 b' ')' '{' 'ret;' '}'
    at_top '.entry k(.param .u32 a' '{' 'ret;' '}'
    at_top '.entry k(.u32 a)' '{' 'ret;' '}'
    at_top '.entry k(.param .u32)' '{' 'ret;' '}'
    at_top '.entry k() .maxntid 32,' '{' 'ret;' '}'
    at_top '.extern .func (.param .b32 r f();'
    in_body 'p: .callprototype (.param .b32 _) f;'
    in_body 't: .branchtargets;'
    golden syntax/functions.txt messages
}

test_braces_and_misplaced_statements() {
    at_top '.entry k()' '{' 'ret;'
    at_top '.entry k()' '{' '{' 'ret;' '}'
    at_top '.entry k()' '{' 'ret;' '}' '}'
    at_top '.entry k()' '{' 'ret;' '}' 'mov.u32 %r1, 1;' 'ret;' '}'
    at_top '.entry k()' '{' 'ret;' '};'
    at_top '.loc 1 2 3'
    at_top '.address_size 64;'
    at_top '.section .debug_info' '{' '.b8 1'
    in_body '.version 8.0'
    in_body '.callprototype _ ();'
    printf '.entry k()\n{\nret;\n' | errors 1
    printf '.entry k()\n{\nadd.s32 %%r1,' | errors 1
    golden syntax/structure.txt messages
}

test_broken_header_and_debug_directives() {
    at_top '.version 9'
    at_top '.target 90'
    at_top '.address_size'
    at_top '.file "a.cu"'
    at_top '.file 1 a.cu'
    at_top '.section debug_info' '{' '.b8 1' '}'
    at_top '@@DWARF .byte'
    at_top '@@DWARF 1, 2'
    in_body '.loc 1 2'
    in_body '.loc 1, 2, 3'
    in_body '.loc 1 2 3;'
    in_body '.loc 1 2 3, function_name $L__info_string0'
    in_body '.loc 1 2 3, inlined_at 1 4 5'
    in_section '.b8 1 2'
    in_section '.b8 1;'
    in_section '.b8 1,'
    in_section '.b32 1.5'
    in_section '.u8 1'
    golden syntax/directives.txt messages
}

test_files_of_other_kinds_get_one_short_message() {
    local start
    for start in '\x7fELF\x02' '\x50\xed\x55\xba' 'BC\xc0\xde' '\x1f\x8b' '\xff\xfe.' \
        '\xfe\xff' '.version 9.2\n'; do
        printf '%b' "$start"'\x00v\x00e\x00' | errors 1
    done
    golden syntax/binary.txt messages
}

test_one_run_finds_every_mistake() {
    errors 8 <<'END'
.version 9.2
.target sm_90
.global .u32 first[;
.entry one(.param .u32 a .param .u32 b)
{
    mov.u32 %r1 1;
    mov.u32 %r2, 2
    { ld.u32 %r3, [%rd1; }
    ret;
.entry two()
{
    bra ];
}
.section .debug_info
{
.b8 1 2
.b8 3
}
END
    golden syntax/recovery.txt messages
}

test_the_caret_stands_under_its_place() {
    in_body $'\tmov.u32 \t%r1\t1;'
    in_body '/* naïve */ mov.u32 %r1 1;'
    in_body $'/* \e\xff */ mov.u32 %r1 1;'
    in_body $'mov.u32 %r1 1;\r'
    in_body "mov.b32 {$(seq -s , 100) wrong, $(seq -s , 100)};"
    in_body "mov.u32 %r1 $(printf 'long%.0s' {1..20});"
    printf '\xef\xbb\xbf.version 9\n' | errors 1
    golden syntax/carets.txt messages
}

run_tests
