#!/usr/bin/env bash
# The rules about protocols, on what nvcc makes of tests/lint/protocols.cu.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

SOURCE=$ROOT/tests/lint/protocols.cu

# lint_build NVCC_OPTION...: compiles the source, and lints that into `out`.
lint_build() {
    need nvcc
    nvcc --list-gpu-arch | grep -q compute_100 || skip "this nvcc is too old"
    run 0 nvcc -ptx -arch=sm_100a "$@" -o built.ptx "$SOURCE"
    run 0 ptx-lint --no-config built.ptx
}

# finds_each_mistake_once NVCC_OPTION...
finds_each_mistake_once() {
    local line
    lint_build -DFAULTY "$@"
    sed -nE 's|.*// expect: ||p' "$SOURCE" | sort >marked
    sed -nE 's/^[^ ]+: warning: .* \[([a-z0-9-]+)\]$/\1/p' out | sort >found
    same marked found
    while read -r line; do
        has out "protocols.cu:$line:"
    done < <(sed -n '\|// expect: |=' "$SOURCE")
}

test_an_optimised_build_gets_each_finding() {
    finds_each_mistake_once -O3 -lineinfo
}

test_a_debug_build_gets_the_same() {
    finds_each_mistake_once -G
}

test_the_corrected_kernels_get_none() {
    lint_build -O3
    empty out
    lint_build -G
    empty out
}

run_tests
