#!/usr/bin/env bash
# ptx-run --profile: its formats, and its baselines and limits.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

# Each thread loads a word `stride` bytes after its neighbour's, in a function that the first eight
# call twice. It then stores to shared memory, in code that is inlined from tile.h.
write_kernel() {
    printf '%s' "$HEADER" >k.ptx
    cat >>k.ptx <<'END'
.func fetch(.reg .u64 at)
{
    .reg .b32 v;
    .loc 1 1 1
    ld.global.u32 v, [at];
    ret;
}
.entry _Z4copyPij(.param .u64 x, .param .u32 stride)
{
    .shared .align 4 .b32 tile[1024];
    .reg .b32 lane, step, at; .reg .b64 p; .reg .pred rest;
    .loc 1 2 1
    ld.param.u64 p, [x]; ld.param.u32 step, [stride]; mov.u32 lane, %tid.x;
    mad.wide.u32 p, lane, step, p;
    .loc 1 3 1
    call fetch, (p);
    .loc 1 4 1
    setp.ge.u32 rest, lane, 8;
    @rest bra store;
    call fetch, (p);
store:
    .loc 1 5 1
    .loc 2 7 1, function_name put, inlined_at 1 5 1
    mov.u32 at, tile; mad.lo.u32 at, lane, step, at;
    st.shared.u32 [at], lane;
    ret;
}
.file 1 "k.cu"
.file 2 "tile.h"
.section .debug_str { put: .b8 112, 117, 116, 0 }
END
    printf '%s\r\n' 'int fetch(int *p) { return *p; }' 'void copy(int *x, unsigned stride) {' \
        $'\tfetch(p);' '    if (lane < 8)   fetch(p);' '    put(tile);' >k.cu
}

# copy STRIDE [OPTION]...
copy() {
    [[ -e k.ptx ]] || write_kernel
    ptx-run --block=32 "${@:2}" k.ptx copy iota:u32:1024 "$1"
}

test_json_has_every_counter_of_each_launch() {
    run 0 copy 32 --profile=-
    empty err
    holds '.version == 1 and (.launches | length) == 1 and .launches[0].block == [32, 1, 1]'
    holds '.launches[0] | .kernel == "_Z4copyPij" and (.counters | .["loads.global"] == 40 and
        .sectors == 40 and .bank_conflicts == 7 and .divergent_branches == 1 and .atomics == 0)'
    holds '.functions[0].counters == .launches[0].counters'
    jq -r '.launches[0].counters | keys_unsorted[]' out >names
    run 0 ptx-run --list-counters
    cut -d' ' -f1 out | same names -
}

test_tables_go_to_standard_error_with_the_source() {
    run 0 copy 32 --profile
    empty out
    golden run-profile.txt err
}

test_lines_are_inner_or_outer_and_add_up() {
    run 0 copy 32 --profile=- --by-line
    holds '[.functions[0].lines[] | select(.counters.bytes) | [.file, .line]] == [["k.cu", 1], ["tile.h", 7]]'
    holds '.functions[0] | ([.lines[].counters.instructions] | add) == .counters.instructions'
    run 0 copy 32 --profile=- --by-line=outer
    holds '[.functions[0].lines[] | [.line, .counters.sectors]] == [[2, null], [3, 32], [4, 8], [5, null]]'
}

test_ptx_without_sources_shows_its_heaviest_lines() {
    printf '%s.entry k() { .reg .b32 n; .shared .b32 s;\n' "$HEADER" >k.ptx
    for line in {1..12}; do echo "mov.b32 n, $line;"; done >>k.ptx
    echo 'st.shared.b32 [s], n; }' >>k.ptx
    run 0 ptx-run --profile k.ptx k
    has err 'k.ptx:17  st.shared.b32 [s], n;'
    has err 'shows 2 more lines'
    run 0 ptx-run --by-line k.ptx k
    has err 'k.ptx:16  mov.b32 n, 12;'
}

test_the_launches_of_all_processes_add_up() {
    write_kernel
    need python3
    run 0 ptx-run --profile=- python3 -c '
import ctypes, os
def launch(threads):
    cuda = ctypes.CDLL("libcuda.so.1")
    context, module, kernel = (ctypes.c_void_p() for _ in range(3))
    assert not (cuda.cuInit(0) or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
        or cuda.cuCtxSetCurrent(context)
        or cuda.cuModuleLoadData(ctypes.byref(module), os.environb[b"HEADER"] + b".entry k() { ret; }")
        or cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"k")
        or cuda.cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, None, None, None))
if os.fork() == 0:
    launch(3)
    os._exit(0)
os.wait()
launch(4)'
    holds '[.launches[].counters.threads] == [3, 4] and [.functions[].counters.instructions] == [7]'
}

test_a_baseline_shows_what_moved_and_limits_its_growth() {
    local format
    for format in json baseline; do
        run 0 copy 4 --profile=old.json --profile-format=$format
        run 0 copy 4 --baseline=old.json --limit=sectors=+0
        has err '1 function is unchanged'
        run 1 copy 8 --baseline=old.json --limit=sectors=+50%
        has err '(+100.0%)'
        has err 'error: sectors is 10, and --limit=sectors=+50% allows 7, in kernel copy(int*, unsigned int)'
        has err 'k.cu:2: note: the kernel is defined here'
    done
}

test_limits_take_patterns_files_and_formats() {
    printf '%s\n' 'bank_conflicts=0' 'copy:bank_conflicts=7 # known' >limits
    run 0 copy 32 --limits=limits
    run 1 copy 64 --limits=limits --profile=-
    holds '.exceeded | length == 1 and .[0].value == 15 and .[0].limit == 7'
    run 1 copy 64 --limits=limits --profile=- --profile-format=github
    has out '::error file=k.cu,line=2'
    run 1 copy 64 --limits=limits --profile=- --profile-format=sarif
    holds '.runs[0].results[0].ruleId == "limit-exceeded"'
}

test_what_was_not_measured_does_not_pass() {
    run 1 copy 4096 --limit=sectors=1000 --profile=-
    holds '.launches[0].stopped and .unchecked[0].reason == "a launch was stopped"'
    run 2 copy 4 --limit=other:sectors=1
    has err "no kernel or function matches 'other'"
    run 2 ptx-run --limit=sectors=1 true
    has err 'no kernel was launched'
}

test_mistakes_are_found_before_the_program_runs() {
    local mistake
    write_kernel
    ptx-inspect stats --format=baseline k.ptx >static.json
    for mistake in --limit=sektors=1 --limit=registers.live=1 --limit=sectors=+1 --limit=100 \
        --baseline=static.json --profile=absent/p.json --profile=. --profile= \
        --profile-format=sarif; do
        run 2 ptx-run "$mistake" touch ran
    done
    [[ ! -e ran ]]
    run 2 ptx-run --limit=sektors=1 true
    has err "did you mean 'sectors'?"
    run 0 copy 4 --profile=run.json
    run 2 ptx-inspect stats --baseline=run.json k.ptx
}

test_a_profile_joins_the_output_that_it_names() {
    run 0 ptx-run --profile=out echo kept
    has out kept
    has out '"launches"'
}

test_callgrind_has_lines_and_calls() {
    run 0 copy 32 --profile=callgrind.out --profile-format=callgrind
    golden run-profile.callgrind callgrind.out
}

test_valgrind_reads_the_callgrind_format() {
    need callgrind_annotate
    run 0 copy 32 --profile=callgrind.out --profile-format=callgrind
    run 0 callgrind_annotate --show=Sectors --inclusive=yes --auto=yes callgrind.out
    empty err
    grep -qE '^40 \(100.0%\) +k.cu:copy\(int\*, unsigned int\)' out
    grep -qE '^ 8 \(20.00%\) +=> k.cu:fetch \(8x\)' out
}

test_a_hostile_name_stays_text() {
    write_kernel
    sed '/\.loc/d' k.ptx >"$HOSTILE_NAME"
    local format
    for format in text json callgrind; do
        run 0 ptx-run --profile=- --profile-format=$format "$HOSTILE_NAME" copy iota:u32:1 4
        is_plain out
        if grep -q '^::' out; then fail "a command in $format"; fi
    done
}

run_tests
