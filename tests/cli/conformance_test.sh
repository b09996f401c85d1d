#!/usr/bin/env bash
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

test_the_checker_gives_the_recorded_verdicts_of_ptxas() {
    local file
    for file in drawn edges newer; do
        run 0 "$BUILD/tests/conformance" --replay="$ROOT/tests/conformance/$file.tsv"
        has out "; 0 false alarms, 0 missed errors"
    done
}

test_a_replay_fails_on_a_verdict_that_differs() {
    printf '9.2\tsm_90\tunified\t%s\tvalid\t%s\n' reject 'ret;' accept 'ret.u32;' >wrong.tsv
    run 1 "$BUILD/tests/conformance" --replay=wrong.tsv
    has out "0 of 2 verdicts agree; 1 false alarms, 1 missed errors"
}

# verdict STATUS VERSION STATEMENTS: the statuses are those of ptxas 13.4.
verdict() {
    printf '.version %s\n.target sm_90\n.address_size 64\n%b\n' "$2" "$3" >a.ptx
    run "$1" ptx-lint --disable=all a.ptx
}

test_a_function_can_name_its_languages() {
    verdict 0 9.2 '.entry k() .language "CUDA C++", 7 {}'
    verdict 0 9.2 '.func f() .language 3 {}'
    verdict 1 9.1 '.entry k() .language 3 {}'
    verdict 1 9.2 '.entry k() .language 11 {}'
    verdict 1 9.2 '.entry k() .language "cuda" {}'
    verdict 1 9.2 '.extern .func f() .language 3;'
    verdict 1 9.2 '.entry k() .maxnreg "ptx" {}'
}

test_a_kernel_must_ask_for_the_per_cta_memory_that_it_reads() {
    local body='{ .reg .b64 a; mov.u64 a, %perctamemoryoffset; }'
    verdict 0 9.4 ".entry k() .minperctamemory 16 $body"
    verdict 0 9.4 ".entry k();\n.entry k() .minperctamemory 16 $body"
    verdict 0 9.4 ".func f() $body"
    verdict 1 9.3 '.entry k() .minperctamemory 16 {}'
    verdict 1 9.4 ".entry j() .minperctamemory 16 $body .entry k() $body"
    has out "only in a kernel that has '.minperctamemory'"
}

test_an_intermediate_location_is_three_numbers_in_a_body() {
    verdict 0 9.4 '.entry k() {\n.loc_intermediate 2 7 1\nret; }'
    verdict 1 9.3 '.entry k() {\n.loc_intermediate 2 7 1\nret; }'
    verdict 1 9.4 '.entry k() {\n.loc_intermediate 2 7\nret; }'
    verdict 1 9.4 '.loc_intermediate 2 7 1'
}

test_an_intermediate_location_is_debug_information() {
    verdict 0 9.4 '.entry k() {\nret; }'
    mv a.ptx plain.ptx
    verdict 0 9.4 '.entry k() {\n.loc_intermediate 2 7 1\nret; }'
    run 0 ptxfmt --strip-debug a.ptx
    lacks out .loc
    run 0 ptx-inspect diff plain.ptx a.ptx
    run 0 ptx-inspect stats a.ptx
    empty err
}

test_the_throughput_pragma_came_with_9_3() {
    verdict 0 9.3 '.entry k() { .pragma "mma_throughput"; }'
    verdict 1 9.2 '.entry k() { .pragma "mma_throughput"; }'
}

test_fresh_samples_agree_with_ptxas() {
    need ptxas
    run 0 "$BUILD/tests/conformance" --count=1000 --newest=9.2
}

run_tests
