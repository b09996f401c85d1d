#!/usr/bin/env bash
# ptx-inspect diff.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

old_and_new() {
    cat >old.ptx <<'END'
.version 8.0
.target sm_80
.entry _Z4copyPf(.param .u64 p)
{
    .reg .b32 %r<4>;
    .reg .b64 %rd<2>;
    ld.param.u64 %rd1, [p];
    ld.global.v2.b32 {%r1, %r2}, [%rd1];
    add.f32 %r3, %r1, %r2;
    st.global.b32 [%rd1], %r3;
    ret;
}
.func gone() { ret; }
.func also_gone() { exit; }
END
    cat >new.ptx <<'END'
.version 8.0
.target sm_90
// Renumbered, and no longer vectorised.
.entry _Z4copyPf(.param .u64 p)
{
    .reg .b32 %r<4>;
    .reg .b64 %rd<2>;
    ld.param.u64 %rd0, [p];
    ld.global.b32 %r2, [%rd0];
    ld.global.b32 %r3, [%rd0+4];
    add.f32 %r1, %r2, %r3;
    st.global.b32 [%rd0], %r1;
    ret;
}
.func fresh() { trap; }
END
}

test_each_part_has_its_counters_and_its_hunks() {
    old_and_new
    run 1 ptx-inspect diff old.ptx new.ptx
    golden inspect/diff.txt out
    empty err
}

test_json_has_the_changed_lines() {
    old_and_new
    run 1 ptx-inspect diff --format=json old.ptx new.ptx
    holds '[.format, .version, .old, .new] == ["ptx-diff", 1, "old.ptx", "new.ptx"]'
    holds '.parts | map([.old.name, .new.name]) == [[null, null], ["_Z4copyPf", "_Z4copyPf"],
        [null, "fresh"], ["gone", null], ["also_gone", null]]'
    holds '.parts[0].changes == [{change: "removed", line: 2, text: ".target sm_80"},
        {change: "added", line: 2, text: ".target sm_90"}]'
    holds '.parts[1] | [.old, .new] | map(.counters["loads.global.64"]) == [1, 0]'
    run 0 ptx-inspect diff --format=json old.ptx old.ptx
    holds '.parts == []'
}

# hunks CONTEXT: the heads of the hunks, on one line.
hunks() {
    run 1 ptx-inspect diff "--unified=$1" old.ptx new.ptx
    grep '^@@' out | tr -d '\n'
}

test_hunks_join_when_their_context_meets() {
    printf '.global .b8 %s;\n' a b c d e f g h >old.ptx
    printf '.global .b8 %s;\n' a c d e f X g h >new.ptx
    [[ $(hunks 0) == '@@ -2,1 +1,0 @@@@ -6,0 +6,1 @@' ]]
    [[ $(hunks 1) == '@@ -1,3 +1,2 @@@@ -6,2 +5,3 @@' ]]
    [[ $(hunks 2) == '@@ -1,8 +1,8 @@' ]]
}

test_formatting_and_stripping_make_no_difference() {
    local file
    for file in "$CORPUS"/*.ptx "$CORPUS"/legacy/*.ptx; do
        ptxfmt --strip-debug --strip-comments "$file" >stripped.ptx
        run 0 ptx-inspect diff "$file" - <stripped.ptx
        empty out
    done
}

# module TARGET NAME INSTRUCTION
module() {
    printf '.version 8.0\n.target %s\n.entry %s() { %s; }\n' "$@"
}

test_the_modules_of_two_builds_are_paired() {
    mkdir old new
    module sm_80 a ret >old/1.ptx
    module sm_90 a ret >old/2.ptx
    module sm_80 b ret >old/3.ptx
    module sm_80 b ret >new/x.ptx
    module sm_90 a ret >new/y.ptx
    module sm_80 a ret >new/z.ptx
    run 0 ptx-inspect diff old new
    module sm_90 a exit >new/y.ptx
    module sm_90 c ret >new/more.ptx
    run 1 ptx-inspect diff --format=json old new
    holds '.parts | map([.old_module, .new_module, .new.name]) == [["/dev/null", "new/more.ptx", null],
        ["/dev/null", "new/more.ptx", "c"], ["old/2.ptx", "new/y.ptx", "a"]]'
    run 1 ptx-inspect diff new old
    has out 'kernel c: removed'
}

test_a_build_in_another_folder_makes_no_difference() {
    module sm_80 _ZN32_GLOBAL__N__9a76563c_4_k_cu_main1kEv ret >old.ptx
    module sm_80 _ZN32_GLOBAL__N__f638e00d_4_k_cu_main1kEv ret >new.ptx
    run 0 ptx-inspect diff old.ptx new.ptx
}

test_a_terminal_gets_colour() {
    need script
    old_and_new
    TERM=xterm script -qc 'ptx-inspect diff old.ptx new.ptx' /dev/null >out || true
    has out $'\e[32m+.target sm_90\e[m'
    NO_COLOR=1 TERM=xterm script -qc 'ptx-inspect diff old.ptx new.ptx' /dev/null >out || true
    has out '+.target sm_90'
    lacks out $'\e['
}

run_tests
