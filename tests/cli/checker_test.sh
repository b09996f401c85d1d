#!/usr/bin/env bash
# The wording and the place of the checker's errors, other than those in single instructions.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

check() {
    ptx-lint --disable=all "$@"
}

# each_fails NAME [HEADER]: every line of standard input is a module, in which `\n` breaks lines.
# It must give exactly one error, so these are also the tests against cascades.
each_fails() {
    local line
    while IFS= read -r line; do
        printf '%s%b\n' "${2-$HEADER}" "$line" >a.ptx
        run 1 check a.ptx
        [[ $(grep -ac ': error: ' out) == 1 ]] || fail "not one error for: $line"$'\n'"$(cat out)"
        cat out >>all
    done
    golden "checker/$1.txt" all
}

# each_fails_in_body NAME DECLARATIONS: the same for statements of a kernel, after DECLARATIONS.
each_fails_in_body() {
    sed 's/$/\\n}/' | each_fails "$1" "$HEADER$2"$'\n.entry k(.param .b32 input) {\n'"${3-}"
}

test_header() {
    each_fails header '' <<'END'
.entry k() { ret; }
.target sm_90
.version 8.0\n.entry k() { ret; }
.verison 8.0\n.target sm_90
.version 8.0\n.traget sm_90\n.address_size 64
.target sm_90\n.version 8.0
.version 8.0\n.target sm_90\n.version 8.0
.version\n8.0\n.target sm_90
.version 8.\n.target sm_90
.version 7.9\n.target sm_90
.version 7.0\n.target sm_90\n.entry k() .explicitcluster { ret; }
.version 8.0\n.target sm_74
.version 8.0\n.target SM_90
.version 8.0\n.target sm_90, debgu
.version 8.0\n.target texmode_unified, sm_90
.version 8.0\n.target sm_90, texmode_unified, texmode_independent
.version 8.0\n.target sm_90, debug
.version 8.0\n.target sm_90, map_f64_to_f32
.version 8.0\n.file 1 "a.cu"\n.target sm_90
.version 8.0\n.target sm_90\n.address_size 64\n.target sm_90
.version 8.0\n.target sm_90\n.address_size 48
.version 8.0\n.target sm_90\n.address_size 32
.version 8.0\n.target sm_90\n.address_size 64\n.address_size 64
.version 8.0\n.target sm_90\n.global .u32 a;\n.address_size 64
.version 2.2\n.target sm_20\n.address_size 64
END
}

test_text() {
    each_fails text '' <<'END'
\xef\xbb\xbf.version 8.0\n.target sm_90
.version 8.0\n.target sm_90\n.file 1 "caf\xc3\xa9.cu"
.version 8.0\n.target sm_90\n# 1 "caf\xc3\xa9.cu"
.version 8.0\n.target sm_90\n.entry k() { .reg .b32 a; mul .lo.s32 a, a, a; }
END
    printf '%s\0' "$HEADER" >a.ptx
    run 1 check a.ptx
    has out 'a.ptx:4:1: error: the file ends in a NUL byte'
}

test_names() {
    each_fails_in_body names '.global .u32 counter;' <<'END'
.reg .b32 %r<4>;\nadd.s32 %r4, %r4, 1;\nmov.b32 %r4, 0;
.reg .b32 %r<0>;\nmov.b32 %r0, 0;
{ .reg .b32 %r<4>; }\nmov.b32 %r1, 0;
.reg .b64 a;\nmov.u64 a, conuter;
.reg .b32 a;\nmov.u32 a, %lanied;
bra done;\n{ done: ret; }
mov.b32 a, 0;\n.reg .b32 a;
.reg .b32 a;\n.reg .f64 a;\nmov.b32 a, 0;
.reg .b32 %r<4>;\n.reg .b32 %r<8>;
.reg .b32 %r<4>;\n.reg .b32 %r2;
.reg .b32 %r2;\n.reg .b32 %r<4>;
again:\nagain:\nbra again;
input: ret;
.regg .b32 %r<4>;\nadd.s32 %r1, %r2, %r3;
call _optix_get_launch_index_x, ();
END
}

test_constants() {
    each_fails constants <<'END'
.global .u64 a = 123456789012345678901234567890;
.global .f64 a = 1e999;
.global .u64 a = 0 ? 1 / 0 : 1;
.global .s64 a = (.s64)0x8000000000000000 / -1;
.global .f64 a = 2 * 1.0;
.global .f64 a = 3.0 % 2.0;
.global .f64 a = 1 ? 1.0 : 2.0;
.global .f32 a = -0f3F800000;
.global .u32 a = (.u32)1;
.global .u64 a = (.u64)1.0;
.global .u32 g; .global .u64 a = 4 + g;
.global .u32 g; .global .u64 a = g - 4;
.global .u32 g; .global .u64 a = g + 1.0;
.global .u32 a = (1, 2);
.global .align 4294967296 .u32 a;
END
}

test_declarations() {
    each_fails declarations <<'END'
.global .u23 a;
.global .bf16 a;
.global .v8 .b32 a;
.global .v4 .f64 a;
.global a;
.visible .u32 a;
.u32 a;
.sreg .u32 a;
.shared::cta .u32 a;
.global .shared .u32 a;
.global .u32 .f32 a;
.global .u32 .align 8 a;
.global .visible .u32 a;
.global .align 3 .u32 a;
.global .u64 .ptr a;
.global .attribute(.pinned) .u32 a;
.global .attribute(.unified(1)) .u32 a;
.const .attribute(.managed) .u32 a;
.common .shared .u32 a;
.global .pred a;
.reg .u32 a;
.param .u32 a;
.tex .u64 a;
.const[0] .u32 a;
.const .texref a;
.global .v2 .texref a;
.global .samplerref a;
.global .u32 _;
.global .u32 a[];
.extern .global .u32 a[4][];
.global .u32 a<2>[4];
.global .u32 %tid;
.const .b8 a[40000], b[40000], c[4];
.extern .global .u32 a[2];\n.visible .global .u32 a[3];
.extern .global .u32 a;\n.global .u32 a;
.extern .global .u32 a;\n.visible .global .u32 a;\n.visible .global .u32 a;
.entry k() { .extern .shared .b8 a[]; }
.entry k() { .reg .b32 a[2]; mov.b32 a, 0; }
.entry k() { .param .v2 .b32 a; }
.entry k() { .param .align 256 .b8 a[4]; }
END
}

test_initialisers() {
    each_fails initialisers <<'END'
.shared .u32 a = 1;
.extern .global .u32 a = 1;
.global .f16 a = 1.0;
.global .u32 a[] = {};
.global .u32 a[2] = 1;
.global .u32 a = {1};
.global .u32 a[2] = {1, 2, 3};
.global .v4 .u32 a = {1, 2};
.global .f32 a[3] = {1, 2, 3};
.global .u32 a = 1.5;
.global .u32 g; .global .b64 a = g;
.global .u8 a = 0xFF(1.0);
.global .u32 g; .global .u8 a = 0xF(g);
.global .u32 g[2]; .global .u64 a = g[1];
.shared .u32 s; .global .u64 a = s;
.global .u64 a = g; .global .u32 g;
.func f() { ret; } .global .u64 a = f + 4;
.global .texref t = {4, 8};
.global .texref t = {widht = 4};
.global .texref t = {filter_mode = neerest};
END
}

test_functions() {
    each_fails functions <<'END'
.func f();
.extern .func f() { ret; }
.extern .entry k()
.common .func f() { ret; }
.func .attribute(.managed) f() { ret; }
.func f() { .extern .entry k(); }
.func f() { ret; }\n.func f() { ret; }
.func f() { ret; }\n.func f();
.func f();\n.entry f() { ret; }
.func f();\n.visible .func f() { ret; }
.func f(.param .b32 a);\n.func f() { ret; }
.func f(.param .b32 a);\n.func f(.param .u64 a) { ret; }
.func f(.param .b8 a[8]);\n.func f(.param .align 8 .b8 a[8]) { ret; }
.func f() .noreturn;\n.func f() { trap; }
.func f() .abi_preserve 4;\n.func f() .abi_preserve 8 { ret; }
.entry (.param .b32 r) k() { ret; }
.entry k(.reg .b32 a) { ret; }
.entry k(.param .b8 a[]) { ret; }
.entry k(.param .b8 a[2][2]) { ret; }
.entry k(.param .ptr .u64 a) { ret; }
.entry k(.param .u64 .ptr .param a) { ret; }
.entry k(.param .u8 a, .param .align 8 .b8 b[32760]) { ret; }
.func f(.local .b32 a) { ret; }
.func f(.param .b32 _) { ret; }
.func f(.param .u16 a) { ret; }
.func f(.param .b8 a[], .param .b32 b) { ret; }
.func (.param .b8 r[]) f() { ret; }
.func (.param .b32 a, .param .b32 b) f() { ret; }
.func f() { ret; } .global .u32 g; .alias g, f;
.func f() { ret; } .func g() { ret; } .alias g, f;
.func g(); .alias g, g;
.weak .func f() { ret; } .func g(); .alias g, f;
.func f() { ret; } .func g(); .func h(); .alias g, f; .alias h, g;
.func f() { ret; } .func g(.reg .b32 a); .alias g, f;
END
}

test_directives() {
    each_fails directives <<'END'
.entry k() .maxntdi 32 { ret; }
.entry k() { .maxntid 32 }
.entry k() .maxntid 1, 2, 3, 4 { ret; }
.entry k() .maxnreg { ret; }
.entry k() .explicitcluster 1 { ret; }
.entry k() .reqntid 32, 0 { ret; }
.entry k() .reqntid 32 .maxntid 32 { ret; }
.entry k() .blocksareclusters { ret; }
.entry k() .maxnctapersm 2 { ret; }
.entry k() .noreturn { trap; }
.extern .entry k() .maxntid 32;
.func f() .maxntid 32 { ret; }
.func f() .noreturn .noreturn { trap; }
.func f() .abi_preserve 4 .noreturn { trap; }
.func (.reg .b32 r) f() .noreturn { trap; }
.func f() .abi_preserve_control 12 { ret; }
.func f() .pragma "nounroll"; { ret; }
.pragma "nounrol";
.pragma "frequency 4";
.entry k() { .pragma "frequency 0"; }
.entry k() { .pragma "used_bytes_mask"; }
END
}

test_operands() {
    each_fails_in_body operands '.global .u32 g[4];' $'.reg .b32 r; .reg .b64 d; .reg .pred p; .reg .v2 .b32 v;\n' <<'END'
@r ret;
ld.global.u32 r, [d-4];
ld.global.u32 r, [d+r];
ld.global.u32 r, [[d]];
ld.global.u32 r, [v.x];
ld.global.u32 r, [g[1]];
ld.global.u32 r, [_];
add.s32 r, (r), 1;
add.s32 r, v.x+1, 1;
mov.u64 d, generic(g);
mov.b64 d, {};
mov.b64 d, {r+1, r};
mov.b64 d, {{r}, r};
setp.eq.s32 p|1, r, r;
setp.eq.s32 _|_, r, r;
tex.1d.v4.s32.s32 {r, r, r, r}, [d+4, {r}];
END
}

test_calls() {
    each_fails_in_body calls '.extern .func (.param .b32 sum) add(.param .u32 a, .param .align 4 .b8 b[8]);
.extern .func none();
.extern .func small(.reg .u16 a);' $'.reg .b32 r; .reg .b64 d; .reg .f32 f; .param .align 4 .b8 s[8];\n' <<'END'
call;
call none, (), ();
call add, (r, s);
call (r), add, (r);
call (d), add, (r, s);
call (1), add, (r, s);
call (r), add, (f, s);
call (r), add, (1.5, s);
call (r), add, (_, s);
call (r), add, (r, r);
call (r), add, (r+1, s);
call (r), add, (input, s);
call (r), add, (%clock, s);
.param .align 8 .b8 t[8];\ncall (r), add, (r, t);
call small, (1);
cal none, (r);
call k;
call d;
call d, (), r;
P: .callprototype _;\ncall none, (), P;
P: .callprototype _ (.param .b64 _);\ncall d, (r), P;
call d, (), P;\nP: .callprototype _;
T: .calltargets none, add;\ncall d, (), T;
T: .calltargets none, r;
T: .branchtargets L, none;\nL: ret;
T: .branchtargets L<2>;\nL0: ret;
END
}

test_debug() {
    each_fails debug <<'END'
.file 1 "a.cu"\n.file 1 "b.cu"
.file 1 "src" "a.cu"
.entry k() { .file 1 "a.cu" }
.entry k() { .loc 1 4294967296 1 }
.entry k() { .loc 1 9 3, function_name s, inlined_at 1 2 3 }\n.section .debug_str { s: .b8 0 }
.entry k() { .loc 1 2 3 .loc 1 9 3, function_name t, inlined_at 1 2 3 }\n.section .debug_str { s: .b8 0 }
.entry k() { .loc 1 2 3 .loc 1 9 3, function_name s, inlined_at 1 2 3 }
.section .sync { }
.section .debug_info { .b8 256 }
.section .debug_info { .b8 -129 }
.section .debug_info { .b8 -1U }
.section .debug_info { .b8 WARP_SZ }
.section .debug_info { .b16 start }
.section .debug_info { .b32 start, end }
.section .debug_info { .b32 start-.debug_info }
.section .debug_info { a: .b8 0 a: }
.entry k() { .target debug\nL: ret; }\n.section .debug_loc { .b64 L-L }
@@DWARF .section .debug_info, "", @progbits\n@@DWARF .byte 1
END
}

test_old_versions() {
    each_fails old-versions $'.version 1.4\n.target sm_13\n' <<'END'
@@DWARF .byte 1\n@@DWARF .byte 2
@@DWARF .section .debug_info
.section .debug_info { }
.pragma "nounroll";
.tex .f32 t;
.extern .global[2] .u32 a[];
.extern .const[11] .u32 a[];
.const[2] .u32 a;
.entry k { .tex .u32 t; }
.entry k { .param .u32 a; }
.entry k(.param .b8 a[257]) { exit; }
.func f(.param .u32 a) { ret; }
.global .u32 g; .global .u32 a = g;
END
}

test_notes_follow_loc_through_inlining() {
    cat >a.ptx <<END
$HEADER.file 1 "kernel.cu"
.file 2 "vector.h"
.entry k()
{
    .loc 1 40 5
    .loc 2 12 9, function_name name, inlined_at 1 40 5
    .loc 2 3 1, function_name name, inlined_at 2 12 9
    mov.b32 missing, 0;
}
.section .debug_str { name: .b8 102, 0 }
END
    run 1 check a.ptx
    golden checker/inlining.txt out
}

test_what_a_newer_version_adds_does_not_pass() {
    cat >a.ptx <<'END'
.version 9.9
.target sm_130a, turbo
.address_size 64
.cluster_global .b32 fresh;
.pragma "faster";
.entry k() .maxwarps 4
{
    .reg .b32 r;
    .reg .e3m4 tiny;
    teleport.b32 r, (fresh, r), [[r]];
    add.s32.fancy r, r, 1;
    mov.u32 r, fresh;
    mov.u32 r, %gridrank;
    mov.b32 r, tiny;
}
END
    run 1 check a.ptx
    golden checker/newer.txt out
}

test_a_newer_version_passes_if_it_uses_nothing_new() {
    printf '.version %s\n.target sm_90\n.entry k() { ret; }\n' 9.9 >a.ptx
    run 0 check a.ptx
    has out 'warning: PTX ISA 9.9 is newer'
    sed -i 's/9\.9/92.0/' a.ptx
    run 1 check a.ptx
    has out 'error: there is no PTX ISA 92.0'
}

test_unknown_pragma_in_a_function_is_a_warning() {
    printf '%s.entry k() { .pragma "nounrol"; }\n' "$HEADER" >a.ptx
    run 0 check a.ptx
    has out "warning: unknown pragma \"nounrol\" is ignored; did you mean 'nounroll'?"
}

test_options_replace_the_header() {
    printf '%s.entry k() .explicitcluster { ret; }\n' "$HEADER" >a.ptx
    run 0 check --target=sm_90 --ptx-version=7.8 a.ptx
    run 1 check --target=sm_80 a.ptx
    has out "'.explicitcluster' requires sm_90 or higher"
    run 1 check --ptx-version=7.7 a.ptx
    has out "target 'sm_90a' requires PTX ISA 8.0 or later"
    has out "'.explicitcluster' requires PTX ISA 7.8 or later"
}

test_options_supply_a_missing_header() {
    echo '.entry k() { ret; }' >a.ptx
    run 0 check --target=sm_90 --ptx-version=8.0 a.ptx
    run 1 check --ptx-version=8.0 a.ptx
    has out "'.target'"
}

test_optix_allows_only_its_own_functions() {
    printf '%s.entry k() { .reg .b32 r; call (r), _optix_get_launch_index_x, (); call _rt_trace, (r); }\n' \
        "$HEADER" >a.ptx
    run 0 check --optix a.ptx
    sed -i 's/_rt_trace/trace/' a.ptx
    run 1 check --optix a.ptx
}

test_crlf_gives_the_same_messages() {
    printf '%s.entry k()\n{\n    bra nowhere;\n}\n' "$HEADER" >a.ptx
    run 1 check a.ptx
    mv out plain
    sed -i 's/$/\r/' a.ptx
    run 1 check a.ptx
    same plain out
}

# The unit tests replay the table. With EVERY=1 this asks ptxas about each row, not each 20th.
test_ptxas_gives_the_recorded_verdicts() {
    local verdict version target source number status
    need ptxas
    while IFS=$'\t' read -r verdict version target source; do
        printf '.version %s\n.target %s\n.address_size 64\n%b\n' "$version" "$target" "$source" >a.ptx
        target=${target%%,*}
        number=${target//[^0-9]/}
        ((number >= 75)) || target=sm_75
        status=accept
        ptxas -c "-arch=$target" a.ptx >log 2>&1 || status=reject
        [[ $status == "$verdict" ]] || fail "ptxas does not $verdict: $source"$'\n'"$(cat log)"
    done < <(awk -v every="${EVERY:-20}" 'NR % every == 0' "$ROOT/tests/conformance/modules.tsv")
}

test_a_call_must_fit_each_of_its_targets() {
    printf '%s' "$HEADER" '.func a(.reg .u32 x) { ret; } .func b(.reg .b32 x) { ret; }
.func c(.reg .b64 x) { ret; }
.entry k() { .reg .b32 r; .reg .b64 f; all: .calltargets a, b, c; call f, (r), all; }' >a.ptx
    run 1 ptx-lint --disable=all a.ptx
    has out "argument 1 of 'c'"
    sed -i 's/b, c;/b;/' a.ptx
    run 0 ptx-lint --disable=all a.ptx
}

test_call_targets_past_the_limit_of_signatures_are_refused() {
    {
        printf '%s' "$HEADER"
        seq 0 64 | awk '{ print ".func f" $1 "(.param .b8 x[" $1 + 1 "]) { ret; }" }'
        echo '.entry k() { all: .calltargets f<65>; }'
    } >a.ptx
    run 1 ptx-lint --disable=all a.ptx
    has out 'more different signatures than the limit of 64'
    sed -i 's/f<65>/f<64>/' a.ptx
    run 0 ptx-lint --disable=all a.ptx
}

run_tests
