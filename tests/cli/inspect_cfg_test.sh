#!/usr/bin/env bash
# ptx-inspect cfg
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

write_loop() {
    cat >loop.ptx <<END
$HEADER.file 1 "/src/a\"&b.cu"
.func other() { ret; }
.entry _Z4spini(.param .u32 n) {
    .reg .b32 r; .reg .pred p;
    .loc 1 3 1
    ld.param.u32 r, [n];
again:
    .loc 1 4 1
    sub.u32 r, r, 1;
    setp.ne.u32 p, r,
        0;
    @p bra again;
    ret;
    trap;
}
END
    sed -i 's/a\\"&b/a\\042\&b/' loop.ptx
}

test_a_graph_shows_blocks_edges_and_source_lines() {
    write_loop
    run 0 ptx-inspect cfg --only=spin loop.ptx
    golden inspect/cfg.dot out
}

test_graphviz_shows_names_as_they_are() {
    need dot
    write_loop
    ptx-inspect cfg --only=spin loop.ptx | dot -Tsvg >out
    has out '// a&quot;&amp;b.cu:4'
    ptx-inspect cfg "$CORPUS/nvcc-particles-debug.ptx" | dot -Tcanon >out 2>err
    empty err
}

test_each_function_gets_a_graph() {
    write_loop
    run 0 ptx-inspect cfg loop.ptx
    [[ $(grep -c '^digraph' out) == 2 ]]
}

test_nothing_to_draw_is_an_error() {
    write_loop
    run 2 ptx-inspect cfg --only=missing loop.ptx
    has err "no function with a body matches 'missing'"
    printf '%s' "$HEADER" >empty.ptx
    run 2 ptx-inspect cfg empty.ptx
}

run_tests
