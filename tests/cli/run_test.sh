#!/usr/bin/env bash
# ptx-run: one kernel, findings, and the status of a program.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

SEEDS=$ROOT/tests/fuzz/seeds/npy

squares() {
    [[ -e k.ptx ]] || cp "$ROOT/examples/squares.ptx" k.ptx
    ptx-run k.ptx squares "$@"
}

# with_lines: the load in k.ptx comes from line 2 of k.cu.
with_lines() {
    sed 's/^ *ld.f32/.loc 1 2 5\n&/; $a .file 1 "k.cu"' "$ROOT/examples/squares.ptx" >k.ptx
    printf '\n    y[i] = x[i];%s\n' "${1:-}" >k.cu
}

test_a_kernel_takes_buffers_and_numbers() {
    run 0 squares iota:f32:6 out:f32:2x3:- -0.5 --grid=2 --block=3
    printf '%s\n' '-0 -0.5 -2' '-4.5 -8 -12.5' | same - out
    empty err
}

test_buffers_come_from_and_go_to_npy_files() {
    run 0 squares --block=4 "$SEEDS/matrix.npy" out:f32:2x2:y.npy 1
    has y.npy "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }"
    [[ $(wc -c <y.npy) == $((128 + 16)) ]]
    run 0 squares --block=2 y.npy inout:y.npy 2
    run 0 squares --block=4 y.npy out:f32:4:- 1
    echo '4 1024 81 256' | same - out
}

test_a_struct_is_a_list_of_fields() {
    printf '%s' "$HEADER" >k.ptx
    cat >>k.ptx <<'END'
.entry k(.param .align 4 .b8 s[8], .param .u64 half, .param .u64 whole)
{
    .reg .b16 h; .reg .b32 w; .reg .b64 p;
    ld.param.b16 h, [s+2]; ld.param.u64 p, [half]; st.b16 [p], h;
    ld.param.b32 w, [s+4]; ld.param.u64 p, [whole]; st.b32 [p], w;
}
END
    run 0 ptx-run k.ptx k u8:1,f16:-0.1,s32:-7 out:f16:1:- out:s32:1:-
    printf '%s\n' -0.09998 -7 | same - out
    run 2 ptx-run k.ptx k u8:1,f16:2 0 0
    has err 'too few bytes'
    run 2 ptx-run k.ptx k u8:256,u32:0 0 0
    has err 'neither a number of that type'
}

test_a_npy_file_that_would_be_misread_is_refused() {
    head -c -1 "$SEEDS/matrix.npy" >short.npy
    : >empty.npy
    run 1 squares short.npy empty.npy 1
    has err 'short.npy: it has less data'
    has err 'empty.npy: it is not a .npy file'
    run 1 squares "$SEEDS/big-endian.npy" "$SEEDS/transposed.npy" 1
    has err 'big-endian, which'
    has err 'not in C order'
}

test_a_buffer_has_up_to_64_dimensions() {
    local shape
    shape=1$(printf 'x1%.0s' {2..64})
    run 0 squares "zeros:f32:$shape" "out:f32:$shape" 1
    run 2 squares "zeros:f32:${shape}x1" out:f32:1 1
    has err 'up to 64 dimensions'
}

test_mistakes_show_the_choices() {
    run 2 squares 1
    has err 'takes 3 arguments, not 1'
    has err 'squares(.u64 x, .u64 y, .f32 scale)'
    run 2 ptx-run k.ptx cubes
    has err "no kernel 'cubes'"
    run 2 squares --block=2000 0 0 1
    has err 'the launch is refused'
    run 2 ptx-run --check=races true
    run 2 ptx-run --arch=sm_3 true
    run 2 ptx-run --grid=2 true
    run 1 squares --arch=sm_75 0 0 1
    has err 'k.ptx:3:'
}

test_a_fault_is_shown_at_its_source_line_and_writes_no_file() {
    with_lines ' // ptx-lint: disable=all'
    run 1 squares --block=5 zeros:f32:4 out:f32:5:y.npy 1
    grep -qE '^k.cu:2:5: error: .* \[out-of-bounds\]$' err
    has err 'in thread (4,0,0) of block (0,0,0)'
    [[ ! -e y.npy ]]
}

# The wrapper has no lines, as nvcc's `__assert_fail` under -G, or those of a toolkit's header.
test_a_fault_in_a_wrapper_is_shown_at_its_call() {
    local loc
    for loc in '' '.loc 2 9 1'; do
        printf '%s' "$HEADER" >k.ptx
        cat >>k.ptx <<END
.func _Z4failv() { $loc
    trap; }
.entry k() { .loc 1 2 5
    call _Z4failv; }
.file 1 "k.cu"
.file 2 "/toolkit/assert.h"
END
        : >k.cu
        run 1 ptx-run k.ptx k
        head -n 1 err | has - 'k.cu:2:5: error: '
        tail -n +2 err | same - <(printf '%s\n' \
            "k.ptx:5:5: note: in thread (0,0,0) of block (0,0,0) of 'k'" \
            "k.cu:2:5: note: 'fail' is called here")
    done
}

test_inlined_functions_have_names() {
    printf '%s' "$HEADER" >k.ptx
    cat >>k.ptx <<'END'
.entry k() { .loc 1 9 1
    .loc 1 5 1, function_name .debug_str+2, inlined_at 1 9 1
    .loc 1 3 1, function_name second+1, inlined_at 1 5 1
    .loc 1 2 1, function_name third, inlined_at 1 3 1
    trap; }
.file 1 "k.cu"
.section .debug_str {
.b8 97,0,98
.b8 99,0
second: .b8 100, 0x65, 0
third:
.b8 95,90,49,102
.b8 118,0
}
END
    run 1 ptx-run k.ptx k
    has err "'f' is inlined at k.cu:3:1"
    has err "'e' is inlined at k.cu:5:1"
    has err "'bc' is inlined at k.cu:9:1"
}

test_findings_have_the_formats_of_ptx_lint() {
    with_lines
    run 1 squares --format=json --output=found 0 0 1
    has err 'found has 1 finding'
    mv found out
    holds '.files[0].findings[0] | .rule == "out-of-bounds" and .function == "squares"'
    run 1 squares --format=sarif 0 0 1
    mv err out
    holds '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri == "k.cu"'
    run 1 squares --format=github 0 0 1
    has err '::error file=k.cu,line=2'
}

# racy [PTX_COMMENT [SOURCE_COMMENT]]: two threads store their own numbers in one place.
racy() {
    printf '%s' "$HEADER" >k.ptx
    cat >>k.ptx <<END
.entry k(.param .u64 x)
{
    .reg .b32 t; .reg .b64 p;
    ld.param.u64 p, [x]; mov.u32 t, %tid.x;
    .loc 1 1 1
    st.global.u32 [p], t; ${1:-}
}
.file 1 "k.cu"
END
    echo "*x = threadIdx.x; ${2:-}" >k.cu
    RACY=(k.ptx k --block=2 out:u32:1)
}

test_a_finding_that_lets_the_kernel_go_on_can_be_suppressed() {
    racy
    run 1 ptx-run "${RACY[@]}"
    has err 'k.cu:1:1: error:'
    run 0 ptx-run --check=sync,uninitialized "${RACY[@]}"
    racy '' '// ptx-lint: disable=sync'
    run 1 ptx-run --check=race "${RACY[@]}"
    racy '' '// ptx-lint: disable=race'
    run 0 ptx-run "${RACY[@]}"
    racy '// ptx-lint: disable=race'
    run 0 ptx-run "${RACY[@]}"
    empty err
    ptx-lint k.ptx >out || true
    lacks out 'no rule or group'
}

test_the_report_of_a_kernel_that_did_not_run_is_not_clean() {
    racy
    run 2 ptx-run --format=json -o out.json k.ptx absent
    mv out.json out
    holds '.exit_status == 2'
}

test_a_limit_stops_a_kernel() {
    printf '%s' "$HEADER" >k.ptx
    echo '.entry k() { .reg .b64 n; .reg .pred p; mov.b64 n, 0;
        again: add.u64 n, n, 1; setp.ne.u64 p, n, 0; @p bra again; }' >>k.ptx
    run 1 ptx-run --work-limit=1000 k.ptx k
    has err '[work-limit]'
}

test_a_program_keeps_its_options_streams_and_status() {
    echo in | run 3 ptx-run sh -c 'cat; echo "$@"; exit 3' sh --help
    printf 'in\n--help\n' | same - out
    run 143 ptx-run sh -c 'kill $$'
    has err 'ended by a signal'
    run 127 ptx-run ./absent
}

run_tests
