#!/usr/bin/env bash
# ptx-inspect stats and counters.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# Line 9 of k.cu calls a function on line 5, which calls one in util.h.
inlining_module() {
    printf '%s' "$HEADER"
    cat <<'END'
.file 1 "k.cu"
.file 2 "util.h"
.entry _Z5scalePfi(.param .u64 p, .param .u32 n)
{
    .reg .b32 %r<5>;
    .reg .b64 %rd;
    .local .b8 spill[8];
    ld.param.u64 %rd, [p];
    .loc 1 8 1
    ld.global.v4.b32 {%r1, %r2, %r3, %r4}, [%rd];
    .loc 1 9 1
    .loc 1 5 1, function_name name, inlined_at 1 9 1
    add.f32 %r1, %r1, %r2;
    .loc 2 3 1, function_name name, inlined_at 1 5 1
    add.f32 %r1, %r1, %r3;
    add.f32 %r1, %r1, %r4;
    mul.f32 %r1, %r1, %r1;
    st.local.b32 [spill], %r1;
    .loc 1 8 7
    ret;
}
.func helper() { ret; }
.extern .func elsewhere();
END
}

test_the_tables() {
    inlining_module >k.ptx
    run 0 ptx-inspect stats k.ptx
    golden inspect/stats.txt out
    run 0 ptx-inspect stats --by-line k.ptx
    golden inspect/by-line.txt out
}

test_json_has_every_counter_of_every_function() {
    inlining_module >k.ptx
    ptx-inspect counters --format=json >counters.json
    run 0 ptx-inspect stats --format=json k.ptx
    holds '[.format, .version, .path] == ["ptx-stats", 1, "k.ptx"]'
    holds '.functions | map([.kind, .name, .demangled, .line, .counters.instructions]) ==
        [["kernel", "_Z5scalePfi", "scale(float*, int)", 6, 8],
         ["function", "helper", "helper", 25, 1]]'
    # shellcheck disable=SC2016
    holds --slurpfile all counters.json \
        '.functions | all(.counters | keys_unsorted == ($all[0].counters | map(.name)))'
}

# Baselines and CI jobs name counters, so this list may only grow.
test_the_list_of_counters() {
    run 0 ptx-inspect counters
    golden inspect/counters.txt out
}

test_inlined_code_goes_to_its_own_line_or_to_the_outermost_call() {
    local lines='.functions[0].lines | map([.file, .line, .counters.instructions])'
    inlining_module >k.ptx
    run 0 ptx-inspect stats --format=json --by-line k.ptx
    holds "$lines"' == [["k.cu", 5, 1], ["k.cu", 8, 2], ["util.h", 3, 4], [null, null, 1]]'
    run 0 ptx-inspect stats --format=json --by-line=outer k.ptx
    holds "$lines"' == [["k.cu", 8, 2], ["k.cu", 9, 5], [null, null, 1]]'
}

test_the_lines_of_compiler_output_add_up() {
    run 0 ptx-inspect stats --format=json --by-line "$CORPUS/nvcc-calls-debug.ptx"
    holds '.functions | length > 1 and
        all(.counters.instructions == (.lines | map(.counters.instructions) | add))'
}

test_a_module_without_functions_says_so() {
    printf '%s' "$HEADER" >k.ptx
    run 0 ptx-inspect stats k.ptx
    has out 'no function has a body'
    run 0 ptx-inspect stats --format=json k.ptx
    holds '.functions == []'
    run 2 ptx-inspect stats --limit=instructions=9 k.ptx
    has err 'no kernel or function for the limits to check'
}

test_only_keeps_a_kernel_and_what_it_calls() {
    printf '%s\n' '.func f() { ret; }' '.func g() { ret; }' '.entry _Z1kPi() { call f; }' \
        '.entry other() { call g; }' >k.ptx
    run 0 ptx-inspect stats --format=json --only='k(int *)' k.ptx
    holds '.functions | map(.name) == ["f", "_Z1kPi"]'
    run 2 ptx-inspect stats --only=K k.ptx
    has err "no kernel or function matches 'K'"
}

test_several_paths_make_one_report() {
    mkdir -p build/vendor
    inlining_module >build/a.ptx
    echo '.entry b() { ret; }' | tee b.ptx >build/vendor/b.ptx
    run 0 ptx-inspect stats --exclude=vendor build b.ptx
    grep '^[a-z]' out | same - <(printf '%s\n' 'kernel scale(float*, int) in build/a.ptx' \
        'function helper in build/a.ptx' 'kernel b in b.ptx')
    run 0 ptx-inspect stats --format=json build
    holds '.functions | map([.file, .target]) ==
        [["build/a.ptx", "sm_90a"], ["build/a.ptx", "sm_90a"], ["build/vendor/b.ptx", null]]'
}

test_reading_nothing_is_never_a_success() {
    local command
    mkdir folder
    touch empty.ptx
    inlining_module >k.ptx
    for command in stats extract requires tree 'diff k.ptx'; do
        # shellcheck disable=SC2086
        {
            run 2 ptx-inspect $command folder
            run 1 ptx-inspect $command empty.ptx
            empty out
            run 2 ptx-inspect $command --exclude=k.ptx k.ptx
        }
    done
}

run_tests
