#!/usr/bin/env bash
# ptx-link
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# unit NAME STATEMENTS
unit() {
    printf '%s%s\n' "$HEADER" "$2" >"$1.ptx"
}

# links: a.ptx and b.ptx give `out`, with each run of blanks as one. ptxas is asked if it is there.
links() {
    run 0 ptx-link "$@" a.ptx b.ptx -o whole.ptx
    tr -s ' ' <whole.ptx >out
    if has_ptxas; then ptxas -c -arch=sm_90a whole.ptx; fi
}

# refuses A B MESSAGE: both places are named, and nothing is written.
refuses() {
    unit a "$1"
    unit b "$2"
    run 1 ptx-link a.ptx b.ptx -o whole.ptx
    has err "$3"
    has err 'a.ptx:'
    has err 'b.ptx:'
    [[ ! -e whole.ptx ]]
}

test_an_extern_becomes_the_definition_which_comes_first() {
    unit a '.extern .func (.param .u32 r) f(); .extern .global .b8 g[]; .extern .func missing();
        .visible .entry k() { .reg .b32 v; .param .b32 r; call (r), f; ld.u32 v, [g]; call missing; }'
    unit b '.visible .global .u32 g[2] = {1, 2}; .visible .func (.param .b32 r) f() { ret; }'
    links
    golden linked.ptx whole.ptx
}

test_the_strongest_definition_prevails() {
    unit a '.weak .global .u32 w = 1; .weak .global .u32 v = 1; .common .global .b8 c[4];
        .common .global .u32 d; .weak .func f() { trap; } .weak .func g() { ret; }'
    unit b '.visible .global .u32 w = 2; .weak .global .u32 v = 2; .common .global .b8 c[16];
        .common .global .u32 d = 7; .visible .func f() { ret; } .weak .func g() { trap; }'
    links
    has out '.visible .global .u32 w = 2;'
    has out 'v = 1;'
    has out 'c[16]'
    has out 'd = 7'
    lacks out trap
    [[ $(grep -c '\.global' out) == 4 ]]
}

test_a_variable_gets_the_greatest_alignment() {
    unit a '.extern .shared .align 4 .b8 s[]; .visible .global .u32 g;'
    unit b '.extern .shared .align 16 .b8 s[]; .extern .global .align 8 .u32 g;'
    links
    has out '.extern .shared .align 16 .b8 s[];'
    has out '.visible .global .align 8 .u32 g;'
}

test_private_names_stay_apart_and_are_not_captured() {
    unit a '.global .u32 n = 1; .global .u32 r<2>; .func f() { ret; } .global .u32 e;'
    unit b '.global .u32 n = 2; .global .u32 r<2>; .func f() { ret; } .visible .global .u32 e = 3;
        .visible .entry k() { .reg .b32 n_1, f_<4>; ld.u32 n_1, [n]; ld.u32 f_1, [r1]; call f; }'
    links
    has out 'n_2 = 2'
    has out 'ld.u32 n_1, [n_2]'
    has out '[r_1_1]'
    has out 'call f__1'
    has out '.global .u32 e_1;'
}

test_initialisers_may_name_each_other() {
    unit a '.extern .global .u64 y; .extern .func f(); .visible .global .u64 x[2] = {generic(y), f};'
    unit b '.extern .global .u64 x[2]; .visible .global .u64 y = generic(x); .visible .func f() { ret; }
        .visible .func g(); .alias g, f;'
    links
    has out '.alias g, f;'
}

test_a_clash_or_a_mismatch_names_both_places() {
    refuses '.visible .func f() { ret; }' '.visible .func f() { ret; }' "'f' is defined twice"
    refuses '.entry k() { ret; }' '.entry k() { ret; }' "'k' is defined twice"
    refuses '.common .global .u32 c = 1;' '.common .global .u32 c = 1;' 'defined twice'
    refuses '.visible .global .u32 f;' '.extern .func f();' 'is a function here'
    refuses '.visible .global .u32 g;' '.extern .const .u32 g;' 'is a .const .u32'
    refuses '.visible .global .u32 g;' '.extern .global .u64 g;' 'of 8 bytes here'
    refuses '.visible .global .u32 g;' '.common .global .u64 g;' 'of 8 bytes here'
    refuses '.weak .func f() { ret; }' '.extern .func f(.param .b32 a);' 'has 1 parameter here, and 0'
    refuses '.weak .func f(.param .f32 a) { ret; }' '.extern .func f(.param .u32 a);' 'parameter 1'
    refuses '.visible .global .b8 g[8];' \
        '.extern .global .u32 g[]; .func f() { .reg .b32 v; ld.global.u32 v, g[1]; }' 'is indexed as'
}

test_headers_are_reconciled_or_refused() {
    printf '.version 7.0\n.target sm_80\n' >a.ptx
    unit b ''
    links
    same <(printf '%s' "$HEADER") whole.ptx
    printf '.version 9.0\n.target sm_100a\n' >a.ptx
    run 1 ptx-link a.ptx b.ptx
    has err 'code for sm_90a cannot be linked with code for sm_100a'
    printf '.version 7.0\n.target sm_80, texmode_independent\n.address_size 32\n' >a.ptx
    run 1 ptx-link a.ptx b.ptx
    has err 'different address sizes'
    has err "only one of the modules has 'texmode_independent'"
    empty out
}

test_a_fault_in_an_input_or_in_the_whole_writes_nothing() {
    unit a '.const .b8 a[40000];'
    unit b '.const .b8 b[40000];'
    echo old >whole.ptx
    run 1 ptx-link a.ptx b.ptx -o whole.ptx
    has err 'the limit is 65536'
    unit b '.func f() { call g; }'
    run 1 ptx-link a.ptx b.ptx -o whole.ptx
    has err "b.ptx:4:18: error: 'g' is not declared"
    run 2 ptx-link a.ptx absent.ptx -o whole.ptx
    same <(echo old) whole.ptx
}

test_output_to_a_standard_stream_loses_nothing_else_there() {
    unit a ''
    { echo before && ptx-link a.ptx -o /dev/stdout && echo after; } >log
    same <(printf 'before\n%safter\n' "$HEADER") log
}

test_only_keeps_what_the_chosen_kernels_need() {
    unit a '.extern .func f(); .entry _Z3onev() { call f; } .entry two() { ret; } .entry three() { ret; }'
    unit b '.visible .func f() { ret; } .visible .func unused() { ret; }'
    links --only=one --only='tw*'
    [[ $(grep -c '^{' out) == 3 ]]
    lacks out three
    lacks out unused
    run 1 ptx-link --only=thre a.ptx b.ptx
    has err "did you mean 'three'?"
    run 1 ptx-link --only=on a.ptx b.ptx
    has err "did you mean 'one()'?"
}

test_lines_keep_their_files_and_inlined_names() {
    local body='.loc 1 1 1
        .loc 2 5 1, function_name .debug_str+2, inlined_at 1 1 1
        ret; }'
    unit a ".visible .entry ka() { $body .file 1 \"a.cu\" .file 2 \"h.h\"
        .section .debug_str { .b8 120, 0, 97, 0 }"
    unit b ".visible .entry kb() { $body .file 1 \"h.h\" .file 2 \"b.cu\"
        .section .debug_str { .b8 120, 0, 98, 0 }"
    links
    [[ $(grep -c '\.file' out) == 3 ]]
    ptx-elf build whole.ptx -o image
    run 0 ptx-elf lookup --format=json image.relocated.elf b.cu:5
    has out '"b"'
    has out '"kb"'
}

test_each_debug_unit_stays_as_it_was() {
    cp "$CORPUS/nvcc-particles-debug.ptx" a.ptx
    sed -E 's/^\.visible //; s/\bstep\b/other_step/; s/particles\.cu/other.cu/' a.ptx >b.ptx
    run 0 ptx-link a.ptx b.ptx -o whole.ptx
    run 0 ptx-lint --deny=debug-info whole.ptx
    ptx-inspect dwarf a.ptx | grep -oP '^ *<\d+> \K\w+' >tags
    ptx-inspect dwarf whole.ptx | grep -oP '^ *<\d+> \K\w+' | same <(cat tags tags) -
}

test_a_weak_function_that_loses_takes_its_debug_information_along() {
    sed 's/^\.visible /.weak /' "$CORPUS/nvcc-particles-debug.ptx" >a.ptx
    run 0 ptx-link a.ptx a.ptx -o whole.ptx
    run 0 ptx-lint --deny=debug-info whole.ptx
    run 0 ptx-elf build whole.ptx -o image
    [[ $(grep -c '\.entry' whole.ptx) == $(grep -c '\.entry' a.ptx) ]]
}

test_objects_of_nvcc_link_for_one_architecture() {
    need nvcc ptxas
    echo '__device__ int f(int); __global__ void k(int *p) { *p = f(*p); }' >a.cu
    echo '__device__ int f(int x) { return x + 1; }' >b.cu
    nvcc -G -dc -arch=compute_80 a.cu
    nvcc -G -dc -arch=sm_80 -gencode arch=compute_90,code=compute_90 b.cu
    run 2 ptx-link a.o b.o
    has err 'choose with --arch'
    ar rc lib.a b.o
    run 0 ptx-link --arch=sm_80 a.o b.o lib.a -o whole.ptx
    run 0 ptxas -g -arch=sm_80 whole.ptx
}

run_tests
