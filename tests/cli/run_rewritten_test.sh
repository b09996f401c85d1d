#!/usr/bin/env bash
# A kernel gives the same results after each of the tools that rewrite its module.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

# survives_rewriting MODULE KERNEL ARGUMENT...: what the kernel prints is left in `expected`.
survives_rewriting() {
    local module=$CORPUS/$1.ptx kernel=$2 rewritten
    shift 2
    compile "$ROOT/examples/dead_code.c"
    ./program "$module" >alive.ptx
    ptxfmt --only="$kernel" "$module" >only.ptx
    ptxfmt --strip-debug "$module" >stripped.ptx
    ptx-link "$CORPUS/nvcc-reduce-lineinfo.ptx" "$module" -o linked.ptx
    run 0 ptx-run "$module" "$kernel" "$@"
    mv out expected
    for rewritten in alive only stripped linked; do
        run 0 ptx-run "$rewritten.ptx" "$kernel" "$@"
        same expected out
    done
}

test_calls_and_initialisers() {
    local module
    for module in nvcc-calls nvcc-calls-debug; do
        survives_rewriting $module _Z5applyPii5Range iota:s32:8:- 0 f64:1,f64:200,s16:3,s16:0,s32:0
        has expected 'range 4 is too wide: 200.250000'
        has expected '34 1 2 3 4 5 6 7'
    done
}

test_a_debug_build_with_structs() {
    survives_rewriting nvcc-particles-debug step iota:f32:3:- 1 0.125
    echo '0.028281257 0.113125026 2.0000002' | same - expected
}

test_shared_memory_and_a_barrier() {
    local module
    for module in clang-stencil clang-stencil-debug; do
        survives_rewriting $module smooth --block=4 iota:f32:4:- 4 1
        echo '1 1 2 2' | same - expected
    done
}

run_tests
