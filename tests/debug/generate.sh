#!/usr/bin/env bash
# Makes the PTX in this folder, with nvcc 13.0.
set -euo pipefail
cd "$(dirname "$0")"
here=$(pwd -P)

# The compiler records the working directory. This name for it is the same on every machine.
export PWD=/proc/self/cwd

compile() {
    nvcc -ptx -arch=sm_80 -o "$1" "$2" "$3"
    sed -i -E "/^\s*\.file/ s#\"($here|$PWD)/#\"#" "$1"
}

compile rows.ptx -G rows.cu
compile tour.ptx -G tour.cu
compile tour-lineinfo.ptx -lineinfo tour.cu
