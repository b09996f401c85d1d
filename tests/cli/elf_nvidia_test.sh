#!/usr/bin/env bash
# The images, judged by NVIDIA's tools. Each test is skipped unless those it needs are on PATH.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

PARTICLES=$CORPUS/nvcc-particles-debug.ptx
REDUCE=$CORPUS/nvcc-reduce-lineinfo.ptx
BOUNCE=_Z6bounceP8Particle

# The first address of FILE:LINE in the pair `a`.
address_of() {
    ptx-elf lookup a.relocated.elf "$1" | awk 'NR == 1 { print $1 }'
}

# stop_at FILE SM KERNEL STEP...: see tests/elf/core_dump.c.
stop_at() {
    need cuda-gdb
    "$BUILD/tests/core_dump" "${@:1:3}" thread=0 "${@:4}" >core
}

ask_cuda_gdb() {
    local command arguments=()
    for command; do arguments+=(-ex "$command"); done
    run 0 cuda-gdb -q -nx -batch -iex 'set debuginfod enabled off' -ex 'target cudacore core' \
        "${arguments[@]}"
}

test_cuda_gdb_shows_the_backtrace_and_a_value_in_each_state_space() {
    local sm heights
    for sm in 80 90 120; do
        run 0 ptx-elf build "$PARTICLES" -o a --sm=$sm
        heights=$((sm >= 90 ? 0x400 : 0))
        stop_at "$PARTICLES" $sm step call=$(($(address_of particles.cu:35) + 16)) \
            local:0=0x40200000 local:8=3 param:8=42 shared:$((heights + 4))=0x40e00000 \
            call="$(address_of particles.cu:20)" %rd1=@0
        ask_cuda_gdb backtrace 'print *particle' 'print gravity' 'print last_bounces' up \
            'print count' 'print particle.bounces' 'print heights[1]'
        grep -q '^#0 .*bounce (particle=0x78.*) at particles.cu:20' out || fail "$(cat out)"
        grep -q '^#1 .* in step<<<.* time=<optimized out>) at particles.cu:35' out || fail "$(cat out)"
        grep '^\$' out >values
        same - values <<'END'
$1 = {height = 2.5, speed = 0, bounces = 3}
$2 = -9.81000042
$3 = 0
$4 = 42
$5 = 3
$6 = 7
END
    done
}

# DW_OP_regx of a PTX register.
name_register() {
    local number=$((16#$(printf %s "$1" | od -An -tx1 | tr -d ' ')))
    printf '.b8 144'
    for (( ; number > 127; number >>= 7)); do printf ',%d' $((number & 127 | 128)); done
    echo ",$number"
}

# The registers that debug data names get their places first, so 300 others must be named too.
test_cuda_gdb_reads_a_register_that_overflowed_into_the_frame() {
    local index
    {
        sed '/func_begin0:/q' "$PARTICLES" | sed '/^{/a .reg .b32 %x<300>;'
        seq -f 'mov.u32 %%x%g, 0;' 0 299
        sed '1,/func_begin0:/d' "$PARTICLES"
        printf '.section .debug_loc {\n.b64 %s\n' $BOUNCE
        for index in {0..299}; do name_register "%x$index"; done
        echo '}'
    } >many.ptx
    run 0 ptx-elf build many.ptx -o a
    # 47 of them do not fit in R2 to R254, and %rd1 comes next.
    stop_at many.ptx 0 step call="$(address_of particles.cu:35)" \
        call="$(address_of particles.cu:20)" local:$((47 * 4))=0x1234
    ask_cuda_gdb 'print particle'
    has out ') 0x1234'
}

test_cuda_gdb_shows_inlined_calls_of_a_module_without_dies() {
    local kernel=_Z3dotPK6float4S1_Pfi
    run 0 ptx-elf build "$REDUCE" -o a
    stop_at "$REDUCE" 0 $kernel call="$(address_of sm_30_intrinsics.hpp:440)"
    ask_cuda_gdb backtrace
    sed -nE 's/^#([1-3]) +([a-z_]+).* at /\1 \2 /p' out >frames
    printf '%s\n' '1 warp_sum reduce.cu:5' '2 block_sum reduce.cu:12' '3 dot reduce.cu:26' |
        same - frames
}

test_cuda_gdb_loads_a_cubin_that_we_relocated() {
    need ptxas
    ptxas -g -arch=sm_90 "$PARTICLES" -o a.cubin
    run 0 ptx-elf relocate a.cubin -o a
    stop_at a.cubin 0 step call="$(address_of particles.cu:13)" param:8=42
    ask_cuda_gdb backtrace 'print gravity'
    grep -q '^#0 .*advance.* at particles.cu:13' out || fail "$(cat out)"
    grep -q '^#1 .*step.*count=42.* at particles.cu:32' out || fail "$(cat out)"
    has out '= -9.81'
}

test_cuobjdump_reads_both_images() {
    local sm file kind
    need cuobjdump nvdisasm
    for sm in 75 90 120; do
        for file in "$PARTICLES" "$REDUCE"; do
            run 0 ptx-elf build "$file" -o a --sm=$sm
            for kind in nonrelocated relocated; do
                run 0 cuobjdump -elf a.$kind.elf
                lacks out Unknown
                empty err
            done
        done
        run 0 cuobjdump -sass a.relocated.elf
        has out NOP
    done
}

test_with_the_layout_of_ptxas_our_sections_and_lines_are_its() {
    local file sm
    need ptxas
    for file in "$CORPUS"/*-debug.ptx "$REDUCE"; do
        for sm in 90 100; do
            ptxas -g -arch=sm_$sm "$file" -o a.cubin
            run 0 "$BUILD/tests/compare_with_ptxas" "$file" a.cubin $sm
            grep -qE '^equal: [1-9].* [1-9][0-9]* lines; different: 0$' out || fail "$(cat out)"
        done
    done
}

test_the_comparison_notices_a_difference() {
    need ptxas
    ptxas -g -arch=sm_90 "$PARTICLES" -o a.cubin
    sed 's/\.loc\t1 20 5/.loc 1 99 5/' "$PARTICLES" >other.ptx
    run 1 "$BUILD/tests/compare_with_ptxas" other.ptx a.cubin 80
    has err 'particles.cu:99; ptxas has'
    has err '.debug_info+0x'
}

test_cubins_for_every_generation_are_relocated() {
    local sm flags
    need ptxas
    for sm in 86 90 100 120; do
        for flags in -g '-g -c'; do
            # shellcheck disable=SC2086 # several words
            ptxas $flags -arch=sm_$sm "$CORPUS/nvcc-calls-debug.ptx" -o a.cubin
            run 0 ptx-elf relocate a.cubin -o a
            empty err
            run 0 ptx-elf lookup a.relocated.elf _Z5scalePff
            has out 'scale(float*, float) at calls.cu:'
        done
    done
}

test_relocated_code_calls_the_address_of_its_callee() {
    local sm
    need ptxas cuobjdump nvdisasm
    for sm in 80 90; do
        sed 's/sm_90/sm_80/' "$PARTICLES" >a.ptx
        ptxas -g -arch=sm_$sm a.ptx -o a.cubin
        run 0 ptx-elf relocate a.cubin -o a --code-base=0x7f1234567800
        run 0 cuobjdump -sass a.relocated.elf
        has out "CALL.ABS.NOINC $(address_of $BOUNCE) "
    done
}

test_every_relocation_that_ptxas_writes_is_known() {
    local sm mode
    need ptxas
    for sm in 75 90 120; do
        for mode in -O3 -g -c; do
            run 0 ptxas "$mode" -arch="sm_$sm" "$ROOT/tests/elf/addresses.ptx" -o a.cubin
            run 0 ptx-elf relocate a.cubin -o a
            empty err
        done
    done
}

test_lookup_decodes_the_escapes_that_ptxas_copies() {
    need ptxas
    printf '%s.file 1 "%s"\n.entry k() {\n.loc 1 3 0\nret;\n}\n' "$HEADER" '/caf\303\251/\303\251.cu' >a.ptx
    run 0 ptxas -lineinfo -arch=sm_90a a.ptx -o a.cubin
    run 0 ptx-elf lookup a.cubin é.cu:3
    has out 'k at /café/é.cu:3'
}

run_tests
