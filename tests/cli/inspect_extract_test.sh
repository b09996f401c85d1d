#!/usr/bin/env bash
# ptx-inspect on binaries, and its command extract.
# shellcheck disable=SC2016
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"
# shellcheck source=containers.sh
. "$(dirname "$0")/containers.sh"

two_modules() {
    printf '%s.entry a() { ret; }\n' "$HEADER" >a.ptx
    printf '%s.entry b() { ret; }\n' "$HEADER" >b.ptx
}

test_one_module_comes_out_as_it_went_in() {
    two_modules
    object_of a.o a.ptx
    run 0 ptx-inspect extract a.o
    same a.ptx out
}

test_several_modules_come_out_as_a_listing() {
    two_modules
    object_of ab.o a.ptx b.ptx
    ptx-inspect extract ab.o >listing
    run 0 ptx-inspect diff ab.o listing
}

test_each_module_gets_a_file_with_a_safe_name_of_its_own() {
    two_modules
    object_of ab.o a.ptx b.ptx
    object_of '$(x) é.o' a.ptx
    ar rc -- '-lib.a' '$(x) é.o'
    run 0 ptx-inspect extract -o made/ -- ab.o -lib.a
    lacks out //
    printf 'made/%s.ptx\n' ab.o.sm_90 ab.o.sm_90+2 _lib.a.__x____.o.sm_90 | same - out
    same a.ptx made/ab.o.sm_90.ptx
    same b.ptx made/ab.o.sm_90+2.ptx
}

test_a_failed_write_leaves_no_file() {
    object_of k.o "$CORPUS/nvcc-particles-debug.ptx"
    (ulimit -f 1 && run 2 ptx-inspect extract -o made k.o)
    [[ -z $(ls -A made) ]]
}

test_a_binary_without_ptx_is_an_error() {
    host_object main.o
    run 1 ptx-inspect extract -o made main.o
    has err 'holds no PTX'
    [[ ! -e made ]]
}

test_a_module_that_several_binaries_hold_counts_once() {
    two_modules
    mkdir build
    object_of build/a.o a.ptx
    object_of build/program a.ptx b.ptx
    run 0 ptx-inspect stats --format=json build
    holds '.functions | map([.name, .file]) == [["a", "build/a.o"], ["b", "build/program"]]'
    run 0 ptx-inspect diff build build/program
}

test_the_other_commands_take_each_module_in_turn() {
    two_modules
    object_of ab.o a.ptx b.ptx
    run 0 ptx-inspect requires ab.o
    has out '// ab.o:sm_90#2'
    run 0 ptx-inspect json ab.o
    holds --slurp 'map(.path) == ["ab.o:sm_90", "ab.o:sm_90#2"]'
}

run_tests
