#!/usr/bin/env bash
# What ptxas refuses late, and the source section of ISA 9.4.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# verdict STATUS: that of ptx-lint on a.ptx, and of ptxas if it is there.
verdict() {
    run "$1" ptx-lint --disable=all a.ptx
    if has_ptxas; then
        [[ $(ptxas -arch=sm_90a a.ptx >/dev/null 2>&1 && echo 0 || echo 1) == "$1" ]]
    fi
}

test_a_wgmma_must_fit_in_the_registers_of_a_thread() {
    local status bounds
    while read -r status bounds; do
        cat >a.ptx <<END
$HEADER.entry k(.param .u64 p) $bounds {
    .reg .b64 d; .reg .f32 f<64>;
    ld.param.u64 d, [p];
    wgmma.fence.sync.aligned;
    wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {$(seq -s, -f f%g 0 63)}, d, d, 0, 1, 1, 0, 0;
    wgmma.commit_group.sync.aligned;
    wgmma.wait_group.sync.aligned 0;
    st.global.v2.f32 [d], {f0, f63};
}
END
        verdict "$status"
        [[ $status == 0 ]] || has out 'needs 90 registers'
    done <<'END'
0
1 .reqntid 1024
1 .maxntid 672
0 .maxntid 640
1 .maxntid 256 .minnctapersm 4
0 .maxntid 128 .minnctapersm 40
1 .maxnreg 88
0 .maxntid 1024 .maxnreg 90
END
}

test_only_a_result_can_be_loaded_from_a_param() {
    local status body
    while read -r status body; do
        printf '%s.func (.param .b32 r) f(.param .b32 a) { ret; }
            .entry k() { .reg .b32 v; .param .b32 s, r; st.param.b32 [s], 1; %s }\n' "$HEADER" "$body" >a.ptx
        run "$status" ptx-lint --disable=all a.ptx
    done <<'END'
0 call (r), f, (s); ld.param.b32 v, [r];
1 ld.param.b32 v, [s];
1 call (r), f, (s); ld.param.b32 v, [s];
1 ld.param.b32 v, [r]; call (r), f, (s);
END
}

test_a_kernel_of_ptx_1_reads_the_parameters_in_its_body() {
    printf '.version 1.3\n.target sm_10\n.entry k { .reg .u32 v; .param .u32 n; ld.param.u32 v, [n]; }\n' >a.ptx
    run 0 ptx-lint a.ptx
}

# with_source KERNEL FILE
with_source() {
    cat <<END
.version 9.4
.target sm_90
.file 3 "$2"
.entry $1() { ret; }
.nv_intermediate_source_section {
    .code_block {
        .ir_name: "IR"
        .sourceFileName: 3
        .source_begin
%0 = add   #a, it's } " /* a.source_end
        .source_end
    }
}
END
}

test_intermediate_source_is_kept_as_it_stands() {
    with_source k a.ir >a.ptx
    with_source other b.ir >b.ptx
    run 0 ptx-lint a.ptx
    ptxfmt --only=k a.ptx >cut.ptx
    has cut.ptx "%0 = add   #a, it's } \" /* a.source_end"
    run 0 ptx-lint cut.ptx
    run 0 ptxfmt --check cut.ptx
    run 0 ptxfmt --strip-debug a.ptx
    lacks out source
    run 0 ptx-link a.ptx b.ptx
    has out '.sourceFileName: 2'
}

test_faulty_intermediate_source_is_refused() {
    local edit message
    while IFS='|' read -r edit message; do
        with_source k a.ir | sed "$edit" >a.ptx
        run 1 ptx-lint a.ptx
        has out "$message"
    done <<'END'
s/9.4/9.3/|requires PTX ISA 9.4
/ir_name/d|in that order
s/Name: 3/Name: 4/|no '.file' has the index 4
/^ *.source_end/d|has no line '.source_end'
END
}

run_tests
