#!/usr/bin/env bash
# ptx-inspect stats and counters.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# kernel NAME LOADS: a kernel with that many instructions, all loads.
kernel() {
    local index
    printf '.entry %s()\n{\n.reg .b32 %%r;\n' "$1"
    for ((index = 0; index < $2; index++)); do echo 'ld.global.b32 %r, [%r];'; done
    echo '}'
}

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
    run 0 ptx-inspect stats /dev/null
    has out 'no function has a body'
    run 0 ptx-inspect stats --format=json /dev/null
    holds '.functions == []'
}

old_and_new() {
    { kernel same 1; kernel grows 40; kernel _Z4gonev 1; } | ptx-inspect stats --format=json - >old.json
    { kernel same 1; kernel grows 41; kernel fresh 9; } >new.ptx
}

test_a_baseline_shows_what_moved() {
    old_and_new
    run 0 ptx-inspect stats --baseline old.json new.ptx
    golden inspect/baseline.txt out
    run 0 ptx-inspect stats --baseline old.json --format=json new.ptx
    holds '.removed == ["_Z4gonev"] and (.functions | map(.baseline.loads)) == [1, 40, null]'
}

test_limits_allow_exactly_their_amount() {
    local limit
    old_and_new
    for limit in loads=41 loads=+1 loads=+2.5% loads=+3% stores=+0% loads=99999999999999999999999; do
        run 0 ptx-inspect stats --baseline old.json --limit "$limit" new.ptx
        empty err
    done
    for limit in loads=40 loads=+0 loads=+2.49% loads=+2%; do
        run 1 ptx-inspect stats --baseline old.json --limit stores=0 --limit "$limit" new.ptx
        same - err <<<"new.ptx:6:1: error: loads is 41, and --limit=$limit allows 40, in kernel grows"
    done
}

test_any_growth_from_zero_breaks_a_percentage() {
    kernel k 0 | ptx-inspect stats --format=json - >old.json
    kernel k 1 >new.ptx
    run 1 ptx-inspect stats --baseline old.json --limit loads=+900% new.ptx
}

test_json_lists_each_broken_limit() {
    old_and_new
    run 1 ptx-inspect stats --format=json --limit loads.global.32=8 new.ptx
    holds '.exceeded == [{function: "grows", counter: "loads.global.32", value: 41, limit: 8},
        {function: "fresh", counter: "loads.global.32", value: 9, limit: 8}]'
}

test_a_bad_limit_is_bad_usage() {
    local limit
    for limit in loads loads= loads=-1 loads=1.5 loads=5% loads=+% loads=+1.234% loads=+1%x; do
        run 2 ptx-inspect stats --limit "$limit" /dev/null
        has err "--limit takes COUNTER=N, COUNTER=+N or COUNTER=+P%, not '$limit'"
    done
    run 2 ptx-inspect stats --limit memory.locl=0 /dev/null
    has err "did you mean 'memory.local'?"
    run 2 ptx-inspect stats --limit occupancy=0 /dev/null
    has err "'ptx-inspect counters' lists them"
    run 2 ptx-inspect stats --limit loads=+1% /dev/null
    has err '--limit=loads=+1% needs --baseline'
}

test_a_stored_baseline_of_version_1_still_works() {
    kernel k 3 >k.ptx
    printf '\xef\xbb\xbf{"format": "ptx-stats", "version": 1, "functions":\r\n%s}\r\n\0' \
        '[{"name": "k", "counters": {"loads": 2, "from.the.future": 7}}]' >old.json
    run 1 ptx-inspect stats --baseline old.json --limit loads=+0 k.ptx
    [[ $(wc -l <out) == 2 ]]
    has out '2 -> 3'
}

# unusable MESSAGE BASELINE
unusable() {
    printf '%b' "$2" >old.json
    run 2 ptx-inspect stats --baseline old.json --limit loads=+0 /dev/null
    has err "$1"
    empty out
}

test_a_baseline_that_cannot_be_used_never_passes() {
    local head='"format": "ptx-stats", "version": 1'
    unusable 'old.json:1:0: the baseline is not JSON' ''
    unusable 'old.json:2:1: the baseline is not JSON' '{\n]'
    unusable 'UTF-16' '\xff\xfe{\0}\0'
    unusable 'not the output of' '{"format": "ptx-tree", "version": 1, "functions": []}'
    unusable 'not the output of' "{$head}"
    unusable 'has version 2' '{"format": "ptx-stats", "version": 2, "functions": []}'
    unusable 'function 1 lacks' "{$head, \"functions\": [{\"name\": \"k\"}]}"
    unusable "'loads' of 'k' is not a count" \
        "{$head, \"functions\": [{\"name\": \"k\", \"counters\": {\"loads\": -1}}]}"
    unusable "'k' has no 'loads'" "{$head, \"functions\": [{\"name\": \"k\", \"counters\": {}}]}"
    run 2 ptx-inspect stats --baseline missing.json /dev/null
    has err 'cannot read missing.json'
}

run_tests
