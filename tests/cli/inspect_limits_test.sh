#!/usr/bin/env bash
# The limits of ptx-inspect stats: where they hold, what they cannot check, and their reports.
# shellcheck disable=SC2016
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

LOAD='ld.global.b32 %r, [%r];'
SPILL='.local .b8 spill[8];'

# define KIND NAME BODY
define() {
    printf '.%s %s()\n{\n.reg .b32 %%r; .reg .b64 %%rd;\n%s\n}\n' "$@"
}

# broken_in NAMES OPTION...: the functions of k.ptx that exceed a limit are just those.
broken_in() {
    run 1 ptx-inspect stats --format=json "${@:2}" k.ptx
    holds --arg names "$1" '(.exceeded | map(.function) | join(" ")) == $names and .unchecked == []'
}

# unchecked REASON OPTION...
unchecked() {
    run 1 ptx-inspect stats --format=json "${@:2}" k.ptx
    holds '.exceeded == [] and (.unchecked | length) == 1'
    has err "$1"
}

passes() {
    run 0 ptx-inspect stats "$@" k.ptx
    empty err
}

three_kernels() {
    define entry _Z4gemmILi1EEvPf "$LOAD"
    define entry _Z4gemmILi2EEvPf "$LOAD $LOAD"
    define entry copy "$LOAD $LOAD"
}

test_json_lists_each_broken_limit() {
    three_kernels >k.ptx
    run 1 ptx-inspect stats --format=json --limit copy:loads.global.32=1 k.ptx
    holds '.exceeded ==
        [{function: "copy", module: "k.ptx", counter: "loads.global.32", value: 2, limit: 1}]'
}

test_a_bad_limit_is_bad_usage() {
    local limit
    for limit in loads loads= loads=-1 loads=1.5 loads=5% loads=+% loads=+1.234% loads=+1%x loads=any; do
        run 2 ptx-inspect stats --limit "$limit" k.ptx
        has err "--limit=$limit: expected [PATTERN:]COUNTER=N"
    done
    run 2 ptx-inspect stats --limit memory.locl=0 k.ptx
    has err "did you mean 'memory.local'?"
    run 2 ptx-inspect stats --limit occupancy=0 k.ptx
    has err "'ptx-inspect counters' lists them"
    run 2 ptx-inspect stats --limit loads=+1% k.ptx
    has err '--limit=loads=+1% needs --baseline'
}

test_a_pattern_is_a_name_as_written_or_demangled() {
    three_kernels >k.ptx
    broken_in _Z4gemmILi2EEvPf --limit=gemm:loads=1
    broken_in _Z4gemmILi1EEvPf '--limit=void gemm<1>(float*):loads=0'
    broken_in _Z4gemmILi1EEvPf --limit=_Z4gemmILi1EEvPf:loads=0
    broken_in copy '--limit=c*:loads=0'
    define entry __nv_static_21__9a76563c_4_k_cu_main__ZN32_GLOBAL__N__9a76563c_4_k_cu_main2ns1kEv "$LOAD" >k.ptx
    run 1 ptx-inspect stats --limit=ns::k:loads=0 k.ptx
    has err 'in kernel (anonymous namespace)::ns::k()'
}

test_a_pattern_that_matches_nothing_is_an_error() {
    three_kernels >k.ptx
    run 2 ptx-inspect stats --limit=loads=9 --limit=gem:loads=9 k.ptx
    has err "--limit=gem:loads=9: no kernel or function matches 'gem'"
    run 2 ptx-inspect stats '--limit=*:loads=any' k.ptx
}

test_a_limit_that_names_a_kernel_replaces_the_general_one() {
    three_kernels >k.ptx
    broken_in copy --limit=gemm:loads=2 --limit=loads=1
    broken_in copy --limit=loads=0 --limit=gemm:loads=any
    broken_in _Z4gemmILi2EEvPf '--limit=gemm<2>:loads=1' --limit=gemm:loads=2
    broken_in '_Z4gemmILi2EEvPf copy' --limit=loads=1 --limit=gemm:stores=any
}

test_limits_can_be_in_a_file_however_it_was_saved() {
    local ending
    three_kernels >k.ptx
    for ending in '\n' '\r\n' '\r'; do
        printf '%b' '\xef\xbb\xbf# Café' "$ending" "$ending" ' gemm<2> : loads = 2  # for now' \
            "$ending" 'loads=1\0' >limits
        run 1 ptx-inspect stats --limits=limits k.ptx
        same - err <<<"k.ptx:11:1: error: loads is 2, and 'loads=1' at limits:4 allows 1, in kernel copy"
    done
}

test_a_file_of_limits_that_cannot_be_used_never_passes() {
    three_kernels >k.ptx
    run 2 ptx-inspect stats --limits=limits k.ptx
    has err 'cannot read limits'
    echo '# loads=0' >limits
    run 2 ptx-inspect stats --limits=limits k.ptx
    has err 'limits holds no limit'
    printf 'loads=9\nstores<1\n' >limits
    run 2 ptx-inspect stats --limits=limits k.ptx
    has err "'stores<1' at limits:2: expected"
    echo 'loads=9' | iconv -t UTF-16 >limits
    run 2 ptx-inspect stats --limits=limits k.ptx
    has err 'UTF-16'
}

test_alloca_is_local_memory_of_any_size() {
    define entry k 'alloca.u64 %rd, %rd;' >k.ptx
    unchecked "'alloca.u64' on line 4 takes local memory at run time" --limit=memory.local=0
    unchecked 'alloca' --limit=memory.local=4096
    passes --limit=loads=0
}

test_dynamic_shared_memory_breaks_only_a_ban() {
    { echo '.extern .shared .b8 tile[];'; define entry k 'mov.b64 %rd, tile;'; } >k.ptx
    unchecked "'tile' on line 1 is dynamic shared memory" --limit=memory.shared=0
    passes --limit=memory.shared=1024
}

test_what_is_not_known_passes_only_the_limits_that_it_cannot_touch() {
    define entry k 'fetch.global.b32 %r, [%r];' >k.ptx
    unchecked "'fetch.global.b32' on line 4 is not known" --limit=loads=5
    passes --limit=instructions=1
    define entry k '.locl .b8 spill[8];' >k.ptx
    unchecked "'.locl' on line 4 is not known" --limit=memory.local=0
}

diamond() {
    echo '.shared .b8 tile[16];'
    echo ".func leaf(.param .b64 p) { .reg .b32 %r; $SPILL $LOAD mov.b32 %r, tile; }"
    echo '.func twin(.param .b64 p);' '.alias twin, leaf;'
    define func left 'call leaf; mov.b32 %r, tile;'
    define func right 'call.uni twin;'
    define func idle "$SPILL"
    define entry k 'call left; call right; call left;'
}

test_callees_add_each_function_and_variable_once() {
    diamond >k.ptx
    run 0 ptx-inspect stats --callees --format=json k.ptx
    holds '.functions[-1].counters |
        [.instructions, .loads, ."memory.local", ."memory.shared", ."memory.param"] == [8, 1, 8, 16, 0]'
    broken_in k --callees --limit=k:instructions=7
    passes --callees --limit=k:instructions=8
}

test_a_limit_for_a_kernel_holds_for_what_it_calls() {
    diamond >k.ptx
    broken_in leaf --limit=k:memory.local=0
    passes --limit=k:memory.local=0 --limit=leaf:memory.local=8
}

test_recursion_has_no_bound_on_local_memory() {
    { echo '.func g();'; define func f 'call g;'; define func g 'call f;'; define entry k 'call f;'; } >k.ptx
    unchecked 'is called recursively' --callees --limit=k:memory.local=64
    passes --callees --limit=k:instructions=3
}

test_a_call_that_cannot_be_followed_does_not_pass() {
    { define func f "$LOAD"; define entry k 'p: .callprototype _ (); call %rd, p;'; } >k.ptx
    unchecked "'call' on line 9 is indirect" --callees --limit=k:loads=9
    broken_in f --limit=k:loads=0
    { define func f "$LOAD"; define entry k 't: .calltargets f; call %rd, t;'; } >k.ptx
    broken_in k --callees --limit=k:loads=0
    { echo '.extern .func far();'; define entry k 'call far;'; } >k.ptx
    unchecked "'far' on line 5 has no body in this module" --callees --limit=loads=9
    { echo '.extern .func vprintf();'; define entry k 'call vprintf;'; } >k.ptx
    passes --callees --limit=loads=0
}

test_a_long_chain_of_calls_needs_no_stack() {
    { echo '.func f0() { ret; }'
        seq 20000 | awk '{ print ".func f" $1 "() { call f" $1 - 1 "; }" }'
        echo '.entry k() { call f20000; }'; } >k.ptx
    ulimit -s 512
    run 1 ptx-inspect stats --callees --format=github --limit=k:calls=0 k.ptx
    has out 'calls is 20001'
}

# A kernel of src/k.cu for two architectures, and one without line information.
build_folder() {
    local target
    mkdir build src
    touch src/k.cu
    for target in sm_80 sm_90; do
        { echo ".target $target"; echo '.file 1 "../src/k.cu"'; define entry _Z1kv ".loc 1 7 0 $SPILL"; } \
            >"build/$target.ptx"
    done
    define entry bare 'alloca.u64 %rd, 8;' >'build/z, 100%.ptx'
}

test_a_finding_is_reported_once_and_at_its_source_line() {
    build_folder
    run 1 ptx-inspect stats --limit=memory.local=0 build
    golden inspect/findings.txt err
    run 1 ptx-inspect stats --limit=memory.local=0 --format=github build
    golden inspect/findings-github.txt out
    run 1 ptx-inspect stats --limit=memory.local=0 --format=sarif build
    holds '.runs[0].results | map([.ruleId, (.locations[0].physicalLocation |
        .artifactLocation.uri, .region.startLine)]) ==
        [["limit-exceeded", "src/k.cu", 7], ["limit-unchecked", "build/z%2C%20100%25.ptx", 1]]'
    holds '.runs[0].invocations[0].executionSuccessful'
}

test_sarif_says_when_the_limits_were_not_checked() {
    echo '.entry k( {' >k.ptx
    run 1 ptx-inspect stats --limit=loads=0 --format=sarif k.ptx
    holds '.runs[0].invocations[0].executionSuccessful == false'
}

run_tests
