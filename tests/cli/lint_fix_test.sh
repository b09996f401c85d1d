#!/usr/bin/env bash
# Codes, fixes, and errors beside syntax errors.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# kernel STATEMENTS [TOP]: writes a.ptx.
kernel() {
    printf '%s%s\n.entry k() {\n.reg .b32 a, b; .reg .b64 d; .reg .pred p;\n%s\n}\n' \
        "$HEADER" "${2:-}" "$1" >a.ptx
}

# codes CODE...: a.ptx must give just these errors.
codes() {
    run 1 ptx-lint --disable=all --format=json a.ptx
    same <(printf '%s\n' "$@") <(jq -r '.files[0].findings[].code' out)
}

test_each_kind_of_error_has_its_code() {
    kernel $'mov.u32 a, c; addd.u32 a, a, a; add.u32.f16 a, a, a;\nadd.u32 a, a; add.u32 a, a, d;' \
        '.global .u32 g; .global .u32 g; .extern .func f(); .frob 1;'
    codes redefinition unknown-directive undeclared-name unknown-instruction bad-modifiers \
        operand-count bad-operand
    kernel 'elect.sync a|p, -1;'
    sed -i s/sm_90a/sm_80/ a.ptx
    codes unavailable
}

test_the_manual_lists_every_code() {
    local code
    while read -r code; do has "$ROOT/docs/checker.md" "\`$code\`"; done < <(
        grep -oP '^X\(\w+, "\K[^"]+' "$ROOT/src/support/codes.def"
    )
}

test_a_syntax_error_hides_no_other_error() {
    kernel $'mov.u32 a, c;\nadd.u32 c, ;\nadd.u32 a, a, d;' $'.func f() {\n.reg .b32 c[;\nmov.u32 c, e;\n}'
    codes syntax undeclared-name undeclared-name syntax bad-operand
}

test_a_broken_statement_causes_no_second_error() {
    local top
    for top in '.global .u32 g[;' '.global .u32 g' 'global .u32 g;' '.global .u32 g.x;'; do
        kernel 'ld.global.u32 a, [g];' "$top"
        run 1 ptx-lint a.ptx
        [[ $(grep -c error: out) == 1 ]] || fail "$top: $(cat out)"
    done
    kernel 'call f;' $'.func f();\n.func f(,) { ret; }'
    codes syntax
    kernel $'reg .b32 %r<4>;\nmov.u32 %r1, 0;'
    codes syntax
    kernel $'bra done;\n}\nmov.u32 a, 0;\ndone: ret;'
    codes syntax
    kernel 'ret;'
    sed -i 's/() {/()/' a.ptx
    codes syntax
    kernel $'bra next;\nbra done,\nnext: done: ret;'
    codes syntax
    kernel 'cvta.local.u64 d, d;'
    sed -i 's/sm_90a/sm_80;/; s/size 64/size, 64/' a.ptx
    run 1 ptx-lint a.ptx
    [[ $(grep -c error: out) -le 2 ]]
}

test_control_flow_of_c_is_one_error_each() {
    kernel $'if (a == (0)) {\nmov.u32 a, 1;\n} else if (b) {\nmov.u32 a, c;\n}\nfor (a = 0; a < 2; a++)\nret;'
    codes syntax undeclared-name syntax
    has out "PTX has no 'if'"
}

test_a_dot_in_a_name_is_named() {
    local name
    for name in geo..Point main.k str.1 a.b.c; do
        kernel 'ret;' ".func $name() { ret; }"
        codes "$([[ $name == *..* ]] && echo bad-character || echo syntax)"
        has out 'a name cannot hold a dot'
    done
}

# one_dot_error BODY [TOP]
one_dot_error() {
    kernel "$@"
    run 1 ptx-lint a.ptx
    [[ $(grep -c ': error: ' out) == 1 ]] || fail "$(cat out)"
    has out 'a name cannot hold a dot'
}

test_a_dotted_name_gives_one_error_wherever_it_stands() {
    local n
    for n in .str .str.1 .L1 x.addr a..b; do
        one_dot_error "mov.u64 d, $n;"$'\n'"ld.global.u32 a, [$n+4];" \
            ".global .b8 ${n}[8];"$'\n'".global .u64 q = generic($n);"
        one_dot_error "ld.global.u32 a, [$n];" ".global .u32 $n;"
        one_dot_error "bra $n;"$'\n'"$n:"$'\n'"bra.uni $n;"
        one_dot_error ".reg .pred %$n;"$'\n'"@%$n ret;"$'\n'"@!%$n ret;"
        one_dot_error "call $n;" ".func $n();"$'\n'".func $n() { ret; }"
        one_dot_error 'ret;' ".entry j(.param .u32 $n) {"$'\n'"ld.param.u32 r, [$n]; }"
    done
    kernel $'mov.u64 d, .str;\nmov.u64 d, absent;' $'.global .b8 .str[2];\n.global .b8 .str.1[2];'
    codes syntax syntax undeclared-name
    kernel '.reg .b32 [4];'
    run 1 ptx-lint a.ptx
    has out 'expected a name'
}

test_a_stray_character_in_a_name_leaves_its_uses_alone() {
    kernel $'mov.u64 d, table; bra last;\nla\001st: ret;' $'.global .u32 ta\xe2\x80\x8bble;'
    codes bad-character bad-character
}

test_the_right_shape_is_named() {
    local four='{a, a, a, a}' mma=mma.sync.aligned wgmma=wgmma.mma_async.sync.aligned each
    for each in "$mma.m16n8k12.row.col.f32.tf32.tf32.f32 a|expected '.m16n8k4' or '.m16n8k8'" \
        "$mma.m16n8k8.row.col.f32.f16.f16.f32 $four, $four, {a, a}, $four|shape '.m16n8k16'" \
        "$wgmma.m128n64k16.f32.f16.f16 a|expected '.m64n64k16'" \
        "$wgmma.m64n8k8.f32.f16.f16 a|the other modifiers fit '.m64n8k16'" \
        "$wgmma.m64n40k32.s32.s8.s8 a|the other modifiers fit '.m64n32k32' or '.m64n48k32'" \
        "$wgmma.m64n16k16.f32.f16.f16 $four, d, d, 0, 1, 1, 0, 0|shape '.m64n8k16'"; do
        kernel "${each%|*};"
        run 1 ptx-lint a.ptx
        has out "${each#*|}"
    done
}

test_an_invisible_character_is_named() {
    kernel $'mov.u32\xc2\xa0a, 1;\nmov.u32 a,\xe2\x80\x8b 1;\nmov.u32 a, \xe2\x88\x921;\nmov.u32 a, \xe9;'
    run 1 ptx-lint a.ptx
    has out 'U+00A0 (no-break space)'
    has out 'U+200B (zero-width space)'
    has out 'U+2212 (minus sign)'
    has out 'byte 0xE9'
}

test_fix_mends_what_has_one_cure() {
    kernel $' mov.u32 a, 1;\r\nld.u32 b, [d+-4]; // note\n.loc 1 1 1 ret;' $'.file 1 "a"\n.global .f32 f = -2.0;'
    mv a.ptx right.ptx
    kernel $'\xc2\xa0\xc2\xa0mov.u32\xc2\xa0a, 1\r\nld.u32 b, [d-4] // note\n.loc 1 1 1;ret;' $'.file 1 "a";\n.global .f32 f = -2;'
    { printf '\xef\xbb\xbf' && cat a.ptx && printf '\0'; } >b.ptx
    run 0 ptx-lint --fix --disable=all a.ptx b.ptx
    has err 'a.ptx: fixed 8 errors'
    same right.ptx a.ptx
    same right.ptx b.ptx
}

test_a_guess_is_offered_and_not_applied() {
    kernel 'mov.u32 a, %laneidd; ld.globl.u32 a, [d];' '.global .f32 f = 0x3f800000;'
    cp a.ptx before
    run 1 ptx-lint --fix --format=json a.ptx
    same before a.ptx
    empty err
    # shellcheck disable=SC2016 # variables of jq
    holds '[.files[0].findings[].fix | select(.) | [$text[.span[0]:.span[1]], .text, .safe]] ==
        [["%laneidd", "%laneid", false], [".globl", ".global", false]]' --rawfile text a.ptx
}

test_fix_refuses_what_it_cannot_rewrite() {
    kernel 'ret'
    run 2 ptx-lint --fix - <a.ptx
    ln a.ptx link.ptx
    run 2 ptx-lint --fix a.ptx
    has err 'hard link'
    has out "missing ';'"
}

test_an_else_and_the_uses_of_a_dotted_name_add_no_error() {
    local body
    for body in 'if (p) { ret; } else { ret; }' '.global .u32 a.b; ld.global.u32 r, [a.b];' \
        $'bra for.body;\nfor.body:\nret;'; do
        run 1 ptx-lint <<<"$HEADER.entry k() { .reg .pred p; .reg .b32 r; $body }"
        [[ $(grep -c ': error: ' out) == 1 ]] || fail "$(cat out)"
    done
    has out 'a name cannot hold a dot'
}

run_tests
