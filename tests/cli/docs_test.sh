#!/usr/bin/env bash
# The docs show real code and real output, and the examples do what they say.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# blocks LANGUAGE FILE: the contents of the fenced blocks in that language.
blocks() {
    awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' "$ROOT/$2"
}

test_the_embedding_guide_prints_what_it_says() {
    blocks c docs/embedding.md >guide.c
    compile guide.c
    run 0 ./program
    blocks text docs/embedding.md | same - out
}

test_the_guide_to_debug_information_prints_what_it_says() {
    blocks c docs/debug-info.md >guide.c
    compile guide.c
    run 0 ./program
    blocks text docs/debug-info.md | same - out
}

test_the_readme_shows_real_output() {
    local line
    need gdb
    blocks console README.md >shown
    cp "$CORPUS/nvcc-particles-debug.ptx" particles.ptx
    cp "$ROOT"/examples/*.ptx "$CORPUS/src/particles.cu" .
    grep '^\$ ' shown | while read -r line; do
        printf '%s\n' "$line"
        eval "${line#$ }" 2>&1 </dev/null || true
    done >made
    has made '$ ptxfmt'
    same shown made
}

test_links_lead_somewhere() {
    local page target
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        while read -r target; do
            [[ -e ${page%/*}/$target ]] || fail "$page: no $target"
        done < <(grep -oE '\]\([a-zA-Z./_-]+[#)]' "$page" | sed 's/^..//; s/.$//')
    done
    for page in "$ROOT"/docs/*.md; do has "$ROOT/README.md" "(docs/${page##*/})"; done
}

test_the_expression_compiler_keeps_precedence_and_places() {
    compile "$ROOT/examples/expression.c"
    run 0 ./program '1 - x * 2'
    grep -B1 '\.rn\.' out | same - <(cat <<'END'
    .loc 1 1 7
    mul.rn.f32          %f32_1, %f32_0, 0f40000000;
    .loc 1 1 3
    sub.rn.f32          %f32_2, 0f3F800000, %f32_1;
END
    )
    run 0 ptx-elf lookup expression.relocated.elf expression.txt:1
    has out evaluate
    run 1 ./program '(x + 1'
    has err "expected ')'"
}

test_the_executor_example_runs_its_kernel() {
    compile "$ROOT/examples/run_kernel.c"
    run 0 ./program
    has out '0 1 4 9'
}

test_the_profile_example_counts_sectors() {
    compile "$ROOT/examples/profile.c"
    run 0 ./program
    printf 'stride %2d: %2d sectors\n' 4 4 8 8 16 16 32 32 | same - out
}

test_counting_loads_only_adds_lines() {
    compile "$ROOT/examples/count_loads.c"
    sed 's/$/\r/' "$CORPUS/triton-vector-add.ptx" >in.ptx
    ./program in.ptx >counted.ptx
    grep -v global_loads counted.ptx | same in.ptx -
    [[ $(grep -c $'@%p. red.global.*\r$' counted.ptx) == $(grep -c ld.global in.ptx) ]]
    run 0 ptx-lint counted.ptx
}

test_removing_dead_code_keeps_what_matters() {
    compile "$ROOT/examples/dead_code.c"
    cat >in.ptx <<END
$HEADER.func (.reg .b32 r) f(.reg .b64 d, .reg .pred p) {
    .reg .b32 a, b, c, n;
    ld.volatile.u32 a, [d];
    ld.u32 b, [d]; // dead
    mov.u32 n, 0; // dead
    mov.u32 c, 1;
    @p mov.u32 c, 2;
again:
    add.u32 n, n, b; // dead
    @p bra again;
    add.cc.u32 a, c, 1;
    addc.u32 r, 0, 0;
    ret;
}
END
    ./program in.ptx | same <(grep -v dead in.ptx) -
}

test_real_modules_still_assemble_without_their_dead_code() {
    local name
    compile "$ROOT/examples/dead_code.c"
    for name in nvcc-calls-debug triton-vector-add; do
        ./program "$CORPUS/$name.ptx" >"$name.ptx"
        run 0 ptx-lint --deny=correctness "$name.ptx"
    done
    (($(wc -l <nvcc-calls-debug.ptx) < $(wc -l <"$CORPUS/nvcc-calls-debug.ptx")))
    need ptxas
    for name in *.ptx; do run 0 ptxas -arch="$(grep -om1 'sm_[0-9a]*' "$name")" "$name"; done
}

run_tests
