# Sourced after harness.sh by tests that need binaries, which these make without NVIDIA's tools.
# shellcheck shell=bash

# A fault of correctness on line 5 of each.
OVERRUN_PTX=$HEADER'.visible .entry k() { .shared .align 4 .b8 tile[128];
st.shared.u32 [tile+128], 0;
ret; }
'
OVERRUN_CU='__global__ void k(int *out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = out[0];
  __syncthreads();
  out[threadIdx.x] = ((volatile int *)tile)[32];
}
'
export OVERRUN_PTX OVERRUN_CU

# fatbin_assembly FILE...: assembler source for a fat binary with each file as PTX for sm_90.
fatbin_assembly() {
    local file
    printf '%s\n' '.section .nv_fatbin, "a"' '.long 0xba55ed50' '.short 1, 16' '.quad 9f - 0f' 0:
    for file; do
        printf '%s\n' '.short 1, 0x101' '.long 64' '.quad 2f - 1f' '.long 0, 0, 0, 90, 0, 0' \
            '.quad 0x11, 0, 0' "1: .incbin \"$(realpath "$file")\"" '.byte 0' '.balign 8, 0' 2:
    done
    printf '%s\n' 9: '.section .note.GNU-stack, ""'
}

# object_of OUTPUT FILE...
object_of() {
    fatbin_assembly "${@:2}" | ${CC:-cc} -c -x assembler -o "$1" -
}

# compiled_object OUTPUT FUNCTION VERSION: with a cubin and no PTX, under a wrapper of that version.
compiled_object() {
    printf '%s\n' ".section .text.$2" '.byte 0' | ${CC:-cc} -c -x assembler -o cubin -
    {
        printf '%s\n' '.section .nvFatBinSegment, "aw"' ".long 0x466243b1, $3" '.quad 8f, 0' \
            '.section .nv_fatbin, "a"' 8:
        fatbin_assembly cubin | sed 's/^.short 1, 0x101/.short 2, 0x101/'
    } | ${CC:-cc} -c -x assembler -o "$1" -
}

# host_object OUTPUT: one without device code.
host_object() {
    echo 'int main(void) { return 0; }' | ${CC:-cc} -c -fPIC -x c -o "$1" -
}
