#!/usr/bin/env bash
# Usage: demo.sh FOLDER
# Shows the tools on PATH at work on a debug build from nvcc. `make demo` runs it.
set -euo pipefail

corpus=$(cd "$(dirname "$0")/../tests/ptx-corpus" && pwd)
mkdir -p "$1"
cd "$1"
cp "$corpus/nvcc-particles-debug.ptx" particles.ptx
cp "$corpus/src/particles.cu" "$corpus/../../examples/squares.ptx" .

bold='' plain=''
if [[ -t 1 && -z ${NO_COLOR:-} ]]; then bold=$'\e[1m' plain=$'\e[0m'; fi

say() {
    printf '\n%s# %s%s\n' "$bold" "$1" "$plain"
}

# show COMMAND [STATUS]: prints the command and runs it. Any other exit status ends the demo.
show() {
    local status=0
    printf '%s$ %s%s\n' "$bold" "$1" "$plain"
    eval "$1" || status=$?
    [[ $status == "${2:-0}" ]]
}

say "particles.ptx is particles.cu, compiled by nvcc -G. Format it."
show "ptxfmt particles.ptx | sed -n '/^.visible .entry/,+22p'"

say "Every node of the syntax tree knows its place in the text."
show "ptx-inspect tree particles.ptx | sed -n 1,14p"

say "It is valid PTX. Then make two mistakes in it."
show "ptx-lint particles.ptx && echo valid"
show "sed 's/tid.x/tdi.x/; s/setp.ge.s32/setp.ge.s64/' particles.ptx | ptx-lint" 1

say "Count what the kernel does."
show "ptx-inspect stats particles.ptx | sed -n '/^kernel/,+16p'"

say "Run a kernel on the CPU. Then give it one thread too many."
show "ptx-run --block=8 squares.ptx squares iota:f32:8 out:f32:8:- 0.5"
show "ptx-run --block=9 squares.ptx squares iota:f32:8 out:f32:8:- 0.5" 1

say "Write the two ELF images that the CUDA debugger API hands to a debugger."
show "ptx-elf build particles.ptx -o particles && wc -c particles.*.elf"

say "Go from a source line to its code, through inlining."
show "ptx-elf lookup particles.relocated.elf particles.cu:13"

say "Plain gdb reads the image too."
show "gdb -nx -batch -ex 'info line particles.cu:19' -ex 'ptype Particle' particles.relocated.elf"

printf '\nThe files are in %s.\n' "$1"
