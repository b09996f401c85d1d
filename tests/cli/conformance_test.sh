#!/usr/bin/env bash
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

test_the_checker_gives_the_recorded_verdicts_of_ptxas() {
    local file
    for file in drawn edges; do
        run 0 "$BUILD/tests/conformance" --replay="$ROOT/tests/conformance/$file.tsv"
        has out "; 0 false alarms, 0 missed errors"
    done
}

test_a_replay_fails_on_a_verdict_that_differs() {
    printf '9.2\tsm_90\tunified\t%s\tvalid\t%s\n' reject 'ret;' accept 'ret.u32;' >wrong.tsv
    run 1 "$BUILD/tests/conformance" --replay=wrong.tsv
    has out "0 of 2 verdicts agree; 1 false alarms, 1 missed errors"
}

test_fresh_samples_agree_with_ptxas() {
    need ptxas
    run 0 "$BUILD/tests/conformance" --count=1000
}

run_tests
