#!/usr/bin/env bash
# Whichever allocation fails, a tool says so or does its whole job.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"
# shellcheck source=containers.sh
. "$(dirname "$0")/containers.sh"

survives() {
    need python3
    if grep -qa '__[at]san_init' "$BUILD/bin/ptxfmt"; then skip "a sanitizer has its own malloc()"; fi
    if [[ ! -e ../failing_malloc.so ]]; then
        ${CC:-cc} -O2 -shared -fPIC -o ../failing_malloc.so "$ROOT/tests/memory/failing_malloc.c"
    fi
    python3 -B "$ROOT/tests/memory/fail_each.py" "$PWD/../failing_malloc.so" "$@"
}

# A fault with a source line, another that its source line suppresses, and a binary that holds both.
faulty_build() {
    mkdir build
    printf '%s\n' "$HEADER"'.file 1 "k.cu"
.visible .entry _Z1kPi(.param .u64 p) { .shared .align 4 .b8 tile[128];
.loc 1 1 1
st.shared.u32 [tile+128], 0;
.loc 1 2 1
st.shared.u32 [tile+132], 0;
ret; }' >build/k.ptx
    printf '%s\n' 'tile[32] = 0;' 'tile[33] = 0; // ptx-lint: disable=out-of-bounds' >k.cu
    object_of k.o build/k.ptx
    ar rc build/libk.a k.o
    printf '%s\n' --deny=correctness --exclude=vendor >.ptx-lint
}

test_ptxfmt() {
    cp "$CORPUS"/{nvcc-calls-debug,hand-comments}.ptx .
    survives ptxfmt -j2 nvcc-calls-debug.ptx hand-comments.ptx
    survives ptxfmt -i --strip-debug nvcc-calls-debug.ptx
    survives ptxfmt --diff "$PWD/hand-comments.ptx"
}

test_ptx_lint_reports() {
    faulty_build
    for format in text json sarif github; do
        survives ptx-lint -j1 --format="$format" build
    done
}

test_ptx_lint_with_a_baseline() {
    faulty_build
    ptx-lint --format=json build >known.json || true
    survives ptx-lint --baseline=known.json build/k.ptx
}

test_ptx_lint_fixes_and_explains() {
    printf '%s\n' "$HEADER.entry k() { .reg .b32 a; ld.globl.u32 a, [0]; ret }" >k.ptx
    survives ptx-lint --fix k.ptx
    survives ptx-lint --explain=ld.global.f32
}

test_ptx_inspect_gates() {
    faulty_build
    ptx-inspect stats --format=baseline build >old.json
    echo 'k*:stores=1' >limits
    survives ptx-inspect stats --baseline=old.json --limits=limits --format=sarif build
    survives ptx-inspect stats --callees --by-line --format=json build/k.ptx
}

test_ptx_inspect_shows() {
    cp "$CORPUS"/nvcc-particles{,-debug}.ptx "$ROOT/tests/fuzz/seeds/binary/compressed.fatbin" .
    survives ptx-inspect diff nvcc-particles.ptx nvcc-particles-debug.ptx
    survives ptx-inspect extract -o . compressed.fatbin
    for command in requires cfg dwarf; do
        survives ptx-inspect "$command" nvcc-particles-debug.ptx
    done
}

test_ptx_link() {
    survives ptx-link -o whole.ptx --only='*' "$CORPUS"/nvcc-{calls,particles}-debug.ptx
}

test_ptx_elf() {
    survives ptx-elf build -o k "$CORPUS/nvcc-particles-debug.ptx"
    ptx-elf build -o k "$CORPUS/nvcc-particles-debug.ptx"
    survives ptx-elf lookup --format=json k.relocated.elf particles.cu:19
}

test_ptx_lsp() {
    local message
    jq -nc --rawfile text "$ROOT/examples/stage.ptx" '
        def at(word): ($text | split(word)[0] | split("\n")) as $lines
            | {line: ($lines | length - 1), character: ($lines[-1] | length)};
        def ask(method; word): {id: 1, method: "textDocument/\(method)", params: {
            textDocument: {uri: "untitled:k"}, position: at(word), newName: "other",
            range: {start: {line: 0, character: 0}, end: at("ret")}}};
        {id: 1, method: "initialize"},
        {method: "textDocument/didOpen", params: {textDocument: {uri: "untitled:k", $text}}},
        ask("hover"; "stage(", "ld.f32", "32]"),
        ask("completion", "documentHighlight", "rename"; "%f,"),
        ask("documentSymbol", "formatting", "semanticTokens/full"; "ret"),
        {id: 1, method: "shutdown"} | .jsonrpc = "2.0"' | while read -r message; do
        printf 'Content-Length: %d\r\n\r\n%s' "${#message}" "$message"
    done >input
    survives ptx-lsp
}

test_ptx_run() {
    cp "$ROOT/examples/squares.ptx" .
    survives ptx-run -j1 --block=4 --profile=- squares.ptx squares iota:f32:4 out:f32:4:y.npy 2
    survives ptx-run -j1 --block=5 --format=json --core=core squares.ptx squares \
        iota:f32:4 out:f32:4 2
}

run_tests
