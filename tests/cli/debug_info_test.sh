#!/usr/bin/env bash
# What the emitter writes, judged by other people's tools, and the tools that show and cut DWARF.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

read -ra FLAGS <<<"${CFLAGS:-} ${LDFLAGS:-}"

# Each writes a.ptx and its images.
emit_every_kind() {
    "$BUILD/tests/every_kind" >a.ptx
    run 0 ptx-elf build a.ptx -o a
}

emit_language() {
    ${CC:-cc} "${FLAGS[@]}" -std=c99 -Wall -Wextra -Werror -I"$ROOT/include" -o language \
        "$ROOT/examples/language.c" "$BUILD/lib/libptx.a"
    ./language >a.ptx
    run 0 ptx-elf build a.ptx -o a
}

address_of() {
    ptx-elf lookup a.relocated.elf "$1" | awk 'NR == 1 { print $1 }'
}

# ask DEBUGGER FIRST_COMMAND COMMAND...
ask() {
    local debugger=$1 command arguments=()
    shift
    for command; do arguments+=(-ex "$command"); done
    run 0 "$debugger" -q -nx -batch -iex 'set debuginfod enabled off' "${arguments[@]}"
}

test_our_checks_find_nothing_in_what_is_emitted() {
    local emit
    for emit in emit_every_kind emit_language; do
        $emit
        run 0 ptx-lint --no-config a.ptx
        empty out
        run 0 ptx-elf check a.ptx
        empty err
    done
}

test_llvm_finds_nothing_in_what_is_emitted() {
    local emit
    need llvm-dwarfdump
    for emit in emit_every_kind emit_language; do
        $emit
        run 0 llvm-dwarfdump --verify --quiet a.relocated.elf
        empty out
    done
}

test_cuda_gdb_prints_every_kind_of_variable() {
    local values=(%r0=2 %p=1 %r1=1 %r2=2 %r3=65 %f0=0x40200000 local:0=@0 local:8=9
        local:16=0x30000005 local:20=1 local:24=0x3f800000 local:28=30 tile:0=1 tile:4=2 tile:8=3
        tile:12=4 %r4=4 global:0x5000=11 global:0x5004=12 %rd0=0x5000 %rd2=0x5000 %r5=20 %r6=60
        %r7=70 param:0=42)
    need cuda-gdb
    emit_every_kind
    "$BUILD/tests/core_dump" a.ptx 80 kinds \
        thread=0 call="$(address_of kinds.src:10)" "${values[@]}" \
        thread=1 call="$(address_of kinds.src:11)" "${values[@]}" \
        thread=33 call="$(address_of kinds.src:12)" "${values[@]}" \
        thread=34 call="$(address_of helper.h:4)" "${values[@]}" >core
    ask cuda-gdb 'target cudacore core' 'set print symbol off' 'info args' 'info locals' 'print *cell' \
        'print node.next->value' 'print world::total' 'print limit' 'cuda thread 1' 'print moving' \
        'cuda thread 33' 'print moving' 'cuda thread 34' 'print input' up 'print color'
    grep -E '^\S+ = ' out >printed
    golden debug/values.txt printed
}

test_ptxas_keeps_the_types() {
    local questions=('ptype struct Node' 'ptype struct Flags' 'ptype union Either' 'ptype enum Color'
        'whatis Count' 'ptype kinds' 'ptype kinds::grid' 'ptype kinds::lanes' 'whatis kinds::callback')
    need ptxas gdb
    emit_every_kind
    run 0 ptxas -g -arch=sm_80 a.ptx -o a.cubin
    run 0 ptx-elf relocate a.cubin -o b
    ask gdb 'file a.relocated.elf' "${questions[@]}"
    mv out ours
    has ours 'int across : 8;'
    has ours 'int [2][2]'
    ask gdb 'file b.relocated.elf' "${questions[@]}"
    same ours out
}

test_cuda_gdb_shows_the_small_language_at_a_fault() {
    local value total
    need cuda-gdb ptxas
    emit_language
    run 0 ptxas -g -arch=sm_80 a.ptx -o a.cubin
    value=$(ptx-inspect dwarf a.ptx | grep -A5 -m1 '"value"' | grep -o '%.*')
    total=$(grep -o -m1 'total_[0-9]*' a.ptx)
    "$BUILD/tests/core_dump" a.ptx 80 measure thread=0 call="$(address_of sample.small:13)" \
        fault=40 call=$(($(address_of sample.small:17) + 16)) local:8=8 local:12=4 "$total:0=52" \
        call="$(address_of sample.small:4)" "$value=6" >core
    ask cuda-gdb 'target cudacore core' backtrace 'print across' 'frame 2' 'print points[1]' 'print total'
    has out 'Illegal Address'
    has out 'thread (40,0,0)'
    grep -q '^#0 .*square.*value=6.* at sample.small:4' out || fail "$(cat out)"
    grep -q '^#1 .*length.* at sample.small:7' out || fail "$(cat out)"
    has out '= {x = 8, y = 4}'
    has out '= 52'
}

test_the_small_language_reports_a_mistake_at_its_place() {
    emit_language
    printf 'kernel k() {\n  var a: int[2];\n  a.x = 1;\n}\n' >bad.small
    run 1 ./language bad.small
    has err 'bad.small:3:5: error: expected a member'
}

test_inspect_shows_labels_and_registers_by_name() {
    run 0 ptx-inspect dwarf "$CORPUS/hand-dwarf5.ptx"
    golden debug/dwarf5.txt out
}

test_inspect_says_where_dies_are_faulty() {
    sed 's/\.b8 2, 161, 0/.b8 2, 161, 9/' "$CORPUS/hand-dwarf5.ptx" >a.ptx
    run 1 ptx-inspect dwarf a.ptx
    has err 'error: index 9 lies past the end of .debug_addr'
    empty out
}

test_lookup_reads_the_inlined_calls_of_dwarf_5() {
    run 0 ptx-elf check "$CORPUS/hand-dwarf5.ptx"
    run 0 ptx-elf build "$CORPUS/hand-dwarf5.ptx" -o a
    run 0 ptx-elf lookup a.relocated.elf five.c:9
    has out 'inc at five.c:9'
    has out 'five at five.c:3'
}

test_lookup_reads_a_line_table_of_dwarf_5() {
    printf '%s' "$HEADER" '.entry k() { ret; }
.section .debug_line {
.b32 end-start
start: .b8 5, 0, 8, 0
.b32 program-header
header: .b8 1, 1, 1, 251, 14, 5, 0, 1, 1, 1
.b8 1, 1, 8, 1, 47, 100, 0 // the directory /d
.b8 2, 1, 8, 2, 15, 1, 122, 46, 99, 0, 0 // file 0, z.c
program: .b8 0, 9, 2
.b64 k
.b8 4, 0, 3, 6, 1, 2, 32, 0, 1, 1
end: }' >a.ptx
    run 0 ptx-elf build a.ptx -o a
    run 0 ptx-elf lookup a.relocated.elf k
    has out 'k at /d/z.c:7'
}

test_a_function_that_is_cut_out_still_assembles_with_its_variables() {
    need ptxas
    emit_language
    ptxfmt --only=length a.ptx >b.ptx
    run 0 ptxas -g -c -arch=sm_80 b.ptx -o b.cubin
    run 0 ptx-inspect dwarf b.ptx
    has out '"across"'
    lacks out Point
}

run_tests
