#!/usr/bin/env bash
# What the description says that instructions do, which no verdict of ptxas can check.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

test_every_form_means_what_the_table_says() {
    local file
    run 0 "$BUILD/tests/isa-table"
    for file in *.txt; do
        golden "isa/$file" "$file"
    done
}

run_tests
