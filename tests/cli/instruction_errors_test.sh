#!/usr/bin/env bash
# The wording and the place of errors in instructions.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# module VERSION TARGET: a kernel whose last statements are standard input.
module() {
    printf '%s\n' ".version $1" ".target $2" '.address_size 64' \
        '.global .b8 data[64];' '.shared .b8 tile[64];' '.global .texref image;' \
        '.visible .entry k(.param .u64 input)' '{' \
        '.reg .pred %p<4>;' '.reg .b16 %h<4>;' '.reg .b32 %r<8>;' '.reg .f32 %f<8>;' \
        '.reg .b64 %rd<4>;' '.reg .v2 .f32 %v;' '.param .b32 argument;'
    cat
    echo '}'
}

# each_fails NAME [VERSION TARGET]: every line of standard input must give exactly one error.
each_fails() {
    cat >lines
    module "${2:-9.2}" "${3:-sm_100a}" <lines >a.ptx
    run 1 ptx-lint --disable=all --max-errors=0 a.ptx
    grep ': error: ' out | cut -d: -f2 | same <(seq 16 $((15 + $(wc -l <lines)))) -
    golden "instructions/$1.txt" out
}

test_opcodes() {
    each_fails opcodes <<'END'
ad.s32 %r1, %r2, %r3;
EXIT;
frobnicate.b32 %r1;
mul24.s32 %r1, %r2, %r3;
mul.s32 %r1, %r2, %r3;
mul.s32.lo %r1, %r2, %r3;
cp.async.bluk.commit_group;
@%p1 /* guarded */ ad.s32 %r1, %r2, %r3;
END
}

test_modifiers() {
    each_fails modifiers <<'END'
ld.gloabl.u32 %r1, [%rd1];
atom.global.sub.u32 %r1, [%rd1], 1;
st.const.u32 [%rd1], %r1;
add.ftz.s32 %r1, %r2, %r3;
add.b32 %r1, %r2, %r3;
and.u32 %r1, %r2, %r3;
ld.global.f16 %h1, [%rd1];
not %r1, %r2;
fma.f32 %f1, %f2, %f3, %f4;
cvt.rn.s32.f32 %r1, %f1;
add.rn.rz.f32 %f1, %f2, %f3;
add.ftz.ftz.f32 %f1, %f2, %f3;
wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f32;
cp.async.bulk.shared::cta.shared::cluster.mbarrier::complete_tx::bytes;
setp.lt.b32 %p1, %r1, %r2;
cvt.rn.f32.f16 %f1, %h1;
ld.relaxed.u32 %r1, [%rd1];
ld.shared.v4.b64 {%rd0, %rd1, %rd2, %rd3}, [tile];
END
}

test_matrix_shapes() {
    each_fails matrix-shapes 9.2 sm_90a <<'END'
mma.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32;
mma.sync.aligned.m16n8k16.row.col.f32.tf32.tf32.f32;
mma.sync.aligned.m16n8k64.row.col.s32.s8.s8.s32;
mma.sp.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32;
wmma.mma.sync.aligned.row.col.m16n16k8.f32.f32;
END
}

test_gates() {
    each_fails gates 7.0 sm_75 <<'END'
cp.async.commit_group;
szext.wrap.s32 %r1, %r2, 8;
add.rn.bf16 %h1, %h2, %h3;
wgmma.fence.sync.aligned;
redux.sync.min.f32 %f1, %f2, -1;
min.NaN.f32 %f1, %f2, %f3;
min.f32 %f1, %f2, %f3, %f4;
shfl.up.b32 %r1, %r2, 1, 0;
sin.f32 %f1, %f2;
mov.u32 %r1, %clusterid.x;
END
}

test_operand_counts() {
    each_fails counts <<'END'
add.s32 %r1, %r2;
ret 0;
bar.sync;
shfl.sync.up.b32 %r1, %r2, 1, 0;
END
}

test_values() {
    each_fails values <<'END'
add.s32 %r1, %f2, %r3;
add.s64 %rd1, %rd2, %r3;
ld.global.u64 %r1, [%rd1];
add.f32 %f1, %f2, 1;
add.s32 %r1, %r2, 1.0;
add.s32 1, %r2, %r3;
add.s32 %r1, %tid.x, 1;
mov.u32 %tid.x, 1;
mov.u32 %r1, %tid;
add.s64 %rd1, data, 1;
add.f32 %f1, -%f2, %f3;
add.s32 %r1, %r2, !%r3;
add.f32 %f1, %v.z, %f3;
add.s32 %r1, %r2.b0, %r3;
vadd.u32.u32.u32 %r1, %r2.b4, %r3;
bar.sync 16;
bar.sync 0, 33;
alloca.u64 %rd1, 8, 3;
pmevent %r1;
bra %r1;
mov.u32 %r1, tile; mov.u32 %r1, data;
mov.u64 %rd1, tile[%r1]; mov.u64 %rd1, tile[%f1];
mov.u64 %rd1, k; mov.u64 %rd1, k+4;
END
}

test_vectors() {
    each_fails vectors <<'END'
ld.global.v4.f32 {%f1, %f2}, [%rd1];
ld.global.v2.f32 %f1, [%rd1];
ld.global.v2.b32 {%r1, %rd2}, [%rd1];
ld.global.v2.b32 {_, _}, [%rd1];
st.global.v2.b32 [%rd1], {%r1, _};
mov.b64 %rd1, {%h1, %h2};
mov.b64 {%r1, %r2}, {%r3, %r4};
tex.2d.v4.f32.f32 {%f0, %f1, %f2, %f3}, [%r1, {%f4, %f5}];
tex.2d.v4.f32.f32 {%f0, %f1, %f2, %f3}, [image];
END
}

test_addresses() {
    each_fails addresses <<'END'
st.global.u32 %r1, [%rd1];
add.s32 %r1, [%rd1], 1;
ld.global.u32 %r1, [tile];
ld.u64 %rd1, [input];
ld.global.u32 %r1, [%r2];
ld.global.u32 %r1, [%f2];
ld.global.u32 %r1, [64];
ld.global.u32 %r1, [data].unified;
ld.param::func.u32 %r1, [%rd1];
st.param.u64 [input], %rd1;
@%p1 st.param.b32 [argument], %r1;
mov.u64 %rd1, argument;
cvta.shared.u64 %rd1, data;
cvta.to.shared.u32 %r1, %r2;
createpolicy.range.L2::evict_last.b64 %rd1, [data], 64, 32;
createpolicy.fractional.L2::evict_last.b64 %rd1, 1.5;
END
}

test_an_earlier_right_use_of_a_spelling_excuses_no_wrong_one() {
    module 9.2 sm_90 >a.ptx <<'END'
add.f32 %f1, %f2, 0f3F800000;
add.f32 %f1, %f2, 1; // wrong
add.f32 %f1, %v, %f2; // wrong
add.f32 %f1, %h2, %f2; // wrong
add.f32 %f1, %h2, %f2; // wrong
bar.sync 1;
bar.sync 16; // wrong
and.b32 %r1, %r2, 0f3F800000;
and.b32 %r1, %r2, 1.0; // wrong
ld.global.v2.b32 {%r1, %r2}, [%rd1+8];
ld.global.v2.b32 {%r1, %r2, %r3}, [%rd1]; // wrong
ld.global.v2.b32 {%r1, %rd2}, [%rd1]; // wrong
ld.global.v2.b32 {%r1, %r2}, [%r1+8]; // wrong
ld.global.v2.b32 {%r1, %r2}, [%rd1, %rd2]; // wrong
ld.global.v2.b32 {%r1, %r2}, %rd1; // wrong
END
    run 1 ptx-lint --disable=all a.ptx
    grep ': error: ' out | cut -d: -f2 | same <(grep -n wrong a.ptx | cut -d: -f1) -
}

test_a_target_in_a_body_can_close_a_gate_that_was_open() {
    printf '%s\n' 'tanh.approx.f32 %f1, %f2;' '.target sm_70' 'tanh.approx.f32 %f1, %f2;' |
        module 9.2 sm_75 >a.ptx
    run 1 ptx-lint --disable=all a.ptx
    has out "a.ptx:18:1: error: 'tanh.approx.f32' requires sm_75 or higher"
}

test_a_store_to_a_parameter_needs_the_abi() {
    echo 'st.param.b32 [argument], 1;' | module 3.1 sm_13 >a.ptx
    run 1 ptx-lint --disable=all a.ptx
    has out "'st' with '.param' requires sm_20 or higher"
}

test_unknown_instructions_fail_under_a_newer_version_too() {
    printf '%s\n' 'frobnicate.b32 %r1;' 'add.shiny.s32 %r1, %r2, %r3;' 'ret 0;' |
        module 9.9 sm_90 >a.ptx
    run 1 ptx-lint --disable=all a.ptx
    [[ $(grep -c ': error: ' out) == 3 ]] || fail "not three errors"
}

run_tests
