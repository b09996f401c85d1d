#!/usr/bin/env bash
# The stand-ins for CUDA's libraries, by the programs of tests/cuda.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

# Some of their cases fault on purpose, so ptx-run exits with 1 either way.
test_the_driver_follows_its_manual() {
    run 1 ptx-run "$BUILD/tests/cuda_driver"
    has out '100%'
    has err 'ptx-run: cuIpcGetMemHandle is not supported'
    has err "link it with 'nvcc -cudart shared'"
    has err 'holds no PTX'
    has graph.dot '[label="step"]'
    has graph.dot ' -> '
    has err '[out-of-bounds]'
}

test_the_runtime_follows_its_manual() {
    run 1 ptx-run --arch=sm_86 "$BUILD/tests/cuda_runtime"
    has out '100%'
    has err 'ptx-run: cudaIpcGetMemHandle is not supported'
    has err "ptx-run: a launch of 'step' is refused"
}

test_work_can_wait_for_the_host_and_for_other_streams() {
    run 1 ptx-run --jobs=3 "$BUILD/tests/cuda_waits"
    has out '100%'
    has err 'a stream waits for a value at 0x'
    grep -o '\[[a-z-]*\]$' err | sort -u | same - <(echo '[deadlock]')
}

# careless STATUS [OPTION]... -- STEP...: a program that ignores all errors, as careless.c has it.
careless() {
    local status=$1 options=()
    while shift && [[ $1 != -- ]]; do options+=("$1"); done
    run "$status" ptx-run "${options[@]}" "$BUILD/tests/cuda_careless" "${@:2}"
}

test_a_program_that_was_refused_and_ran_no_kernel_fails() {
    local step
    for step in private-interface bad-ptx question; do
        careless 2 -- $step
        has err 'some of its work was not done'
        careless 0 -- $step launch
        careless 0 -- launch $step
    done
    run 2 ptx-run sh -c "'$BUILD/tests/cuda_careless' launch; '$BUILD/tests/cuda_careless' private-interface"
}

test_work_that_was_left_out_fails_whatever_else_ran() {
    local step
    for step in unsupported no-ptx bad-launch; do
        careless 2 --format=json -- launch $step launch
        has err '"exit_status": 2'
        careless 0 --allow-refusals -- $step
    done
    has err 'never asked cudaGetLastError()'
}

test_a_program_may_handle_a_refused_launch() {
    careless 0 -- bad-launch last-error launch
    has err "a launch of 'step' is refused"
}

test_a_launch_that_waits_is_finished_when_the_program_ends() {
    careless 0 --profile=counts -- release launch exit
    has counts wait
    has counts step
    careless 1 -- hang exit
    has err 'error: no thread can make progress'
    has err 'the host could end the wait'
    careless 1 -- hang
    careless 2 -- hang vanish
}

test_a_long_wait_for_the_host_is_explained_and_no_fault() {
    mkfifo said
    # The line that is waited for releases the kernel.
    # shellcheck disable=SC2094
    ptx-run "$BUILD/tests/cuda_careless" wait <said 2>&1 | tee err >said
    has err "'wait' waits for the host: at k.cu:7, "
    has err 'thread (0,0,0) of block (0,0,0) polls the pinned allocation'
}

# needy [FLAG]...: builds a program that exits with the status of cuInit().
needy() {
    echo 'int cuInit(unsigned); int main(void) { return cuInit(0); }' >needy.c
    ${CC:-cc} needy.c -o needy "$@"
}

test_the_stand_ins_come_before_a_run_path() {
    echo 'int cuInit(unsigned flags) { return 9; }' >other.c
    ${CC:-cc} -shared -fPIC other.c -o libcuda.so.1 -Wl,-soname,libcuda.so.1
    needy ./libcuda.so.1 -Wl,--disable-new-dtags,-rpath,"$PWD"
    run 9 ./needy
    run 0 ptx-run sh -c ./needy
}

test_compilers_are_asked_to_keep_the_ptx_of_a_cubin() {
    cat >compiler.c <<'EOF'
#include <stdio.h>
int NAME(void *job, int count, char **options) {
    for (int i = 0; i < count; i++) printf("%s;", options[i]);
    return puts(__func__) < 0;
}
EOF
    cat >client.c <<'EOF'
int nvrtcCompileProgram(void *, int, char **), __nvJitLinkCreate_13_0(void *, int, char **);
int main(int n, char **words) {
    return nvrtcCompileProgram(0, n - 1, words + 1) || __nvJitLinkCreate_13_0(0, n - 1, words + 1);
}
EOF
    ${CC:-cc} -shared -fPIC compiler.c -DNAME=nvrtcCompileProgram -o libnvrtc.so.13
    ${CC:-cc} -shared -fPIC compiler.c -DNAME=__nvJitLinkCreate_13_0 -o libnvJitLink.so.13
    ${CC:-cc} client.c ./libnvrtc.so.13 ./libnvJitLink.so.13 -o client
    run 0 ptx-run sh -c './client -Dx --gpu-architecture=sm_90; ./client -arch sm_80
        ./client -arch=compute_90 -Dsm_90; ./client -G -arch=sm_90'
    same out <(printf '%s\n' {'-Dx;--gpu-architecture=sm_90;-lineinfo','-arch;sm_80;-lineinfo'}\;{nvrtcCompileProgram,__nvJitLinkCreate_13_0} \
        {'-arch=compute_90;-Dsm_90','-G;-arch=sm_90'}\;{nvrtcCompileProgram,__nvJitLinkCreate_13_0})
}

test_they_refuse_to_work_without_the_tool() {
    needy "$BUILD/lib/ptx-run/libcuda.so.1"
    run 100 env LD_LIBRARY_PATH="$BUILD/lib/ptx-run" ./needy
    has err 'works only under'
}

test_they_are_found_from_a_prefix_that_has_moved() {
    mkdir -p 'a prefix'/{bin,lib}
    cp "$BUILD/bin/ptx-run" 'a prefix/bin'
    ln -s 'a prefix/bin/ptx-run' link
    needy "$BUILD/lib/ptx-run/libcuda.so.1"
    run 2 ./link ./needy
    has err 'cannot find the stand-ins'
    cp -a "$BUILD/lib/ptx-run" 'a prefix/lib'
    run 0 ./link ./needy
}

test_they_export_only_cuda() {
    nm -D --defined-only "$BUILD"/lib/ptx-run/libcuda{.so.1,rt.so.13} | awk '$2 == "T" { print $3 }' >out
    has out 'cudaMemcpy_ptds@@libcudart.so.13'
    grep -vE '^(__)?cu(da)?[A-Z]' out | same - <(printf 'ptx_cuda_%s\n' default_per_thread ignored_launch unsupported)
}

test_our_declarations_have_the_layout_of_the_toolkit() {
    local include=${CUDA_HOME:-/usr/local/cuda}/include
    grep -qs 'define CUDA_VERSION 13' "$include/cuda.h" || skip "no headers of CUDA 13 in $include"
    [[ -e $include/cuda_runtime_api.h ]] || skip "no headers of the runtime in $include"
    ${CC:-cc} -fsyntax-only -I"$ROOT/include" -I"$ROOT/src" -isystem "$include" "$ROOT/tests/cuda/layout.c"
}

run_tests
