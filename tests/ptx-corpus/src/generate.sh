#!/usr/bin/env bash
# Makes the compiled files of the corpus, with nvcc 13.0 and LLVM 14.
set -euo pipefail
cd "$(dirname "$0")"
here=$(pwd -P)

# Compilers record the working directory. This name for it is the same on every machine.
export PWD=/proc/self/cwd

by_nvcc() {
    local output=../nvcc-$1.ptx
    shift
    nvcc -ptx -o "$output" "$@"
    sed -i -E -e "/^\s*\.file/ { s#\"($here|$PWD)/#\"#; s#\"/.*/include/#\"#; }" "$output"
}

by_clang() {
    local output=../clang-$1.ptx
    shift
    clang-14 -S -o "$output" -fdebug-compilation-dir=. "$@"
}

by_nvcc particles-debug -arch=sm_90 -G particles.cu
by_nvcc particles -arch=sm_90 -O3 particles.cu
by_nvcc reduce -arch=sm_75 -O3 reduce.cu
by_nvcc reduce-lineinfo -arch=sm_80 -O3 -lineinfo reduce.cu
by_nvcc calls -arch=sm_120 -O3 calls.cu
by_nvcc calls-debug -arch=sm_86 -G calls.cu
by_nvcc matrix -arch=sm_100a -O3 matrix.cu

cuda=(-x cuda --cuda-device-only --cuda-gpu-arch=sm_75 -nocudainc -nocudalib --cuda-path=/none
    -Xclang -target-feature -Xclang +ptx70)
by_clang stencil "${cuda[@]}" -O2 stencil.cu
by_clang stencil-debug "${cuda[@]}" -O0 -g stencil.cu
by_clang mandelbrot -x cl -target nvptx64-nvidia-nvcl -march=sm_75 -O2 mandelbrot.cl

llc-14 -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx70 -o ../llc-hash.ptx hash.ll
