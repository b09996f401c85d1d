#!/usr/bin/env bash
# The texture, surface, video, barrier, copy and matrix instructions, where ptxas 13.2 has a rule
# that their syntax lines do not show.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# module TARGET: a kernel around standard input, which starts at line 10.
module() {
    cat <<END
.version ${version:-9.2}
.target $1
.address_size 64
.global .texref image; .global .surfref canvas; .global .align 64 .b8 data[128];
.shared .align 64 .b8 tile[128];
.entry k()
{
.reg .pred p; .reg .b16 h; .reg .b32 r; .reg .b64 x; .reg .u32 u; .reg .f32 f; .reg .f64 d;
.reg .v2 .b32 v;
END
    cat
    echo '}'
}

accepts() {
    module "$1" | run 0 ptx-lint --disable=all
    empty out
    empty err
}

# rejects TARGET: each line must give one error. The messages are added to the file `messages`.
rejects() {
    cat >lines
    module "$1" <lines | run 1 ptx-lint --disable=all --max-errors=0 --stdin-filename=a.ptx
    cat out err | grep -E ': error: ' >errors
    seq 10 $(($(wc -l <lines) + 9)) | same - <(cut -d: -f2 errors)
    cat errors >>messages
}

test_textures_and_surfaces() {
    accepts sm_90 <<'END'
tex.1d.v4.f32.f32 {f, f, f, f}, [image, f];
tex.1d.v4.f32.f32 {f, f, f, f}, [image, {f, f, f, f}];
tex.a2d.v4.f32.f32 {f, f, f, f}|p, [x, {u, f, f, f}], {1, -1}, f;
tex.grad.2d.v2.f16x2.f32 {r, r}, [x, {f, f}], {f, f}, {f, f};
tld4.r.acube.v4.u32.f32 {u, _, _, u}, [image, {0, f, f, f}];
txq.filter_mode.b32 r, [image];
suld.b.1d.v2.b8.trap {h, h}, [canvas, {u, u}];
sust.p.2d.b32.zero [x, {u, u}], {r};
END
    rejects sm_90 <<'END'
tex.2d.v4.f32.f32 {f, f, f, f}, [image, {f, f, f}];
tex.3d.v4.f32.f32 {f, f, f, f}, [image, {f, f}];
tex.a1d.v4.f32.f32 {f, f, f, f}, [image, {f, f}];
tex.2d.v4.f32.f32 {f, f, f, f}, [image, {u, f}];
tex.1d.v4.f32.f32 {f, f, f, f}, [image, x, f];
tex.cube.v4.f32.f32 {f, f, f, f}, [image, x, {f, f, f, f}];
tex.1d.v2.f16x2.f32 {r, _}, [image, f];
tex.level.2dms.v4.f32.s32 {f, f, f, f}, [image, {u, u, u, u}], u;
txq.width.b32 r, [x+4];
txq.force_unnormalized_coords.b32 r, [image];
suld.b.1d.b32.trap r, [canvas, 0];
suld.b.1d.v2.b32.trap {r, r, r, r}, [canvas, u];
sust.p.1d.b16.trap [canvas, u], h;
END
    rejects 'sm_90, texmode_independent' <<'END'
tex.1d.v4.f32.f32 {f, f, f, f}, [image, {f}];
txq.filter_mode.b32 r, [image];
END
    rejects sm_20 <<<'sust.p.a1d.b32.trap [canvas, {u, u}], r;'
    golden accelerators/texture.txt messages
}

test_video() {
    accepts sm_90 <<'END'
vadd.u32.s32.u32.sat r.h1, r.b3, 7, r;
vmad.s32.s32.s32.po r, -r, -r.h1, r;
vset4.u32.u32.lt.add r.b310, r.b7654, r, r;
END
    rejects sm_90 <<'END'
vadd.u32.u32.u32 r, v.x, r;
vadd.u32.u32.u32.min r.b0, r, r, r;
vmad.s32.s32.s32.po r, -r, r, r;
vmad.s32.s32.s32 r, -r, r, -r;
{ .reg .f16x2 hh; vmad.s32.s32.s32 r, -hh, r, r; }
vset.u32.u32.lo r, r, r;
END
    golden accelerators/video.txt messages
}

test_barriers_and_copies() {
    version=7.0 accepts sm_80 <<<'cp.async.cg.shared::cta.global [r], [x], 16;'
    accepts sm_100a <<'END'
mbarrier.arrive.b64 _, [tile], 2;
cp.async.bulk.prefetch.tensor.1d.L2.global [data, {u}];
tensormap.replace.tile.box_dim.b32.b1024 [x], 4, u;
multimem.st.e4m3x4 [x], f;
multimem.ld_reduce.add.acc::f32.v2.bf16x2 {r, _}, [x];
END
    rejects sm_100a <<'END'
mbarrier.inval.b64 [data];
mbarrier.arrive.b64 _, [tile], 0;
cp.async.ca.shared.global [r], [x], 4, 8;
cp.async.cg.shared.global [r], [x], 8;
cp.async.mbarrier.arrive.b64 [h];
cp.async.bulk.prefetch.L2.global [x], 24;
cp.async.bulk.prefetch.L2.global [x], 0x100000000;
cp.async.bulk.prefetch.tensor.1d.L2.global [tile, {u}];
tensormap.replace.tile.box_dim.b1024.b32 [x], 4, f;
multimem.red.add.u32 [r], r;
multimem.st.v2.f32 [x], v;
END
    golden accelerators/copy.txt messages
}

test_warp_matrices() {
    local f16=mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32
    local scaled=mma.sync.aligned.m16n8k64.row.col.kind::mxf4.block_scale.f32.e2m1.e2m1.f32.ue8m0

    scaled+=' {f, f, f, f}, {r, r, r, r}, {r, r}, {f, f, f, f}'
    accepts sm_120a <<END
$f16 {f, f, f, f}, {r, r}, {r}, {0f00000000, 0f00000000, 0f00000000, 0f00000000};
$scaled, r, {2, 1}, r, {h, 3};
wmma.load.a.sync.aligned.row.m16n16k16.bf16 {r, r, r, r}, [x], 16;
ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r}, [h];
END
    rejects sm_120a <<END
$f16 {f, f, f, f}, {r, r}, {r}, {0.0, 0.0, 0.0, 0.0};
$f16 {f, f, f, f}, {u, u}, {r}, {f, f, f, f};
${f16/col/row} {f, f, f, f}, {r, r}, {r}, {f, f, f, f};
mma.sync.aligned.m16n8k16.row.col.kind::f8f6f4.f16.e2m1.e4m3.f16 {r, r}, {r, r}, {r}, {r, r};
$scaled, r, {1, 0}, r, {0, 0};
$scaled, r, {0, 2}, r, {0, 0};
$scaled, 0, {0, 0}, r, {0, 0};
wmma.load.a.sync.aligned.row.m16n16k16.bf16 {u, u, u, u}, [x];
wmma.load.c.sync.aligned.row.m8n8k4.shared.f64 {d, d}, [h];
stmatrix.sync.aligned.m8n8.x1.b16 [x], {0};
END
    golden accelerators/mma.txt messages
}

test_tensor_cores() {
    local wgmma=wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16

    accepts sm_90a <<<"$wgmma {f, f, f, f}, x, x, !p, 1, -1, 0, 1;"
    rejects sm_90a <<END
$wgmma {f, f, f, _}, x, x, p, 1, 1, 0, 0;
${wgmma/k16/k32} {f, f, f, f}, x, x, p, 1, 1, 0, 0;
wgmma.wait_group.sync.aligned -1;
END
    accepts sm_100a <<'END'
tcgen05.st.sync.aligned.32x32b.x2.b32 [u+16], {r, 0};
tcgen05.mma.cta_group::1.kind::f16 [r], [r+16], x, u, {r, 0, 0, 0}, p, 15;
END
    rejects sm_100a <<'END'
tcgen05.ld.sync.aligned.32x32b.x1.b32 {r}, [x];
tcgen05.ld.sync.aligned.32x32b.x2.b32 {r, _}, [r];
tcgen05.mma.cta_group::1.kind::f16 [u], x, x, r, p;
tcgen05.mma.cta_group::1.kind::f16 [r], x, x, r, {0, 0, 0, 0}, p;
END
    golden accelerators/tensor-cores.txt messages
}

test_each_function_keeps_to_one_cta_group() {
    local one='tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;'
    local two=${one/::1/::2}

    printf '%s\n' "$one" "$one" '}' '.entry other()' '{' "$two" | accepts sm_100a
    printf '%s\n' "$one" "$two" "$two" | module sm_100a |
        run 1 ptx-lint --disable=all --stdin-filename=a.ptx
    cat out err >messages
    golden accelerators/cta-group.txt messages
}

run_tests
