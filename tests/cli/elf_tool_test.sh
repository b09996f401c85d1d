#!/usr/bin/env bash
# ptx-elf as a user runs it, and its images as other people's tools read them.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

PARTICLES=$CORPUS/nvcc-particles-debug.ptx
REDUCE=$CORPUS/nvcc-reduce-lineinfo.ptx
CUBIN=$ROOT/tests/fuzz/seeds/cubin/particles.cubin

# ask_gdb IMAGE COMMAND...
ask_gdb() {
    local image=$1 command arguments=()
    shift
    need gdb
    for command; do arguments+=(-ex "$command"); done
    run 0 gdb -q -nx -batch "${arguments[@]}" "$image"
}

test_build_writes_two_images_of_one_size_and_the_same_ones_each_time() {
    run 0 ptx-elf build "$PARTICLES" -o a
    empty out
    empty err
    [[ $(wc -c <a.relocated.elf) == $(wc -c <a.nonrelocated.elf) ]] || fail "the sizes differ"
    run 0 ptx-elf --output=b build - <"$PARTICLES"
    cmp a.relocated.elf b.relocated.elf
    cmp a.nonrelocated.elf b.nonrelocated.elf
}

test_every_corpus_file_builds_and_checks() {
    local file
    for file in "$CORPUS"/*.ptx "$CORPUS"/legacy/*.ptx; do
        run 0 ptx-elf build "$file" -o a
        empty err
    done
    run 0 ptx-elf check "$CORPUS"
    empty err
}

test_a_fault_in_the_input_leaves_an_earlier_pair_alone() {
    run 0 ptx-elf build "$PARTICLES" -o a
    cksum a.* >before
    printf '%s.section .debug_info {\n.b64 nowhere\n}\n' "$HEADER" >bad.ptx
    run 1 ptx-elf build bad.ptx -o a
    has err "bad.ptx:5:6: error: 'nowhere' is not defined"
    echo '.entry k( {' >bad.ptx
    run 1 ptx-elf build bad.ptx -o a
    cksum a.* | same - before
}

test_if_one_image_cannot_be_written_neither_is() {
    mkdir a.relocated.elf
    run 2 ptx-elf build "$PARTICLES" -o a
    has err a.relocated.elf
    [[ ! -e a.nonrelocated.elf ]] || fail "half of the pair was written"
    run 2 ptx-elf build "$PARTICLES" -o missing/a
}

test_a_limit_on_file_size_is_an_io_error() {
    ulimit -f 4
    run 2 ptx-elf build "$PARTICLES" -o a
    has err 'cannot write'
    [[ -z $(compgen -G 'a.*') ]] || fail "something was left behind"
}

test_mistakes_in_usage_are_named() {
    local message arguments
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086 # several words
        run 2 ptx-elf $arguments
        has err "$message"
    done <<'END'
|give a command
link a|unknown command 'link'
build a.ptx|build needs -o PREFIX
build a.ptx b.ptx -o a|build takes one PTX file
build a.ptx -o -|cannot write to standard output
build a.ptx -o a --code-base=0|--code-base takes a number from 1
relocate a.cubin -o a --sm=90|relocate does not take --sm
lookup a.elf|lookup takes an image and at least one query
lookup a.elf 0 --format=xml|--format takes text or json
check a.ptx -o a|check does not take --output
build missing.ptx -o a|cannot read missing.ptx
END
}

test_the_wrong_kind_of_file_gets_one_message() {
    run 1 ptx-elf relocate "$PARTICLES" -o a
    has err 'not an ELF file'
    run 1 ptx-elf lookup "$BUILD/bin/ptx-elf" 0
    has err 'not a CUDA ELF file'
    run 1 ptx-elf build "$CUBIN" -o a
    [[ $(wc -l <err) == 1 ]] || fail "$(cat err)"
}

test_lookup_shows_function_source_inlining_and_ptx() {
    run 0 ptx-elf build "$PARTICLES" -o a --code-base=0x7f0000000000
    run 0 ptx-elf lookup a.relocated.elf particles.cu:13 0x7f0000000010 step+16
    same - out <<'END'
0x7f0000000310 step+0x210
  advance(float, float, float) at particles.cu:13:5
  inlined in step at particles.cu:32
  PTX line 122: mul.f32 	%f12, %f10, %f11;
0x7f00000003d0 step+0x2d0
  advance(float, float, float) at particles.cu:13:5
  inlined in step at particles.cu:33
  PTX line 146: mul.f32 	%f22, %f20, %f21;
0x7f0000000010 _Z6bounceP8Particle+0x10
  bounce(Particle*) at particles.cu:17
  PTX line 30: ld.param.u64 	%rd1, [_Z6bounceP8Particle_param_0];
0x7f0000000110 step+0x10
  step at particles.cu:24
  PTX line 70: mov.u64 	%SPL, __local_depot1;
END
}

test_lookup_answers_the_other_queries_when_one_finds_nothing() {
    run 0 ptx-elf relocate "$CUBIN" -o a
    cmp "$CUBIN" a.nonrelocated.elf
    run 1 ptx-elf lookup a.relocated.elf 0x10 particles.cu:1 nothing step
    has out 'step at particles.cu:24'
    has err "no function has code at '0x10'"
    has err "no code comes from 'particles.cu:1'"
    has err "or a function's symbol, not 'nothing'"
}

test_lookup_writes_json() {
    need jq
    run 0 ptx-elf build "$PARTICLES" -o a
    run 1 ptx-elf lookup --format=json --no-demangle a.relocated.elf 0x100310 1
    jq -c '.version, .answers[]' out >compact
    same - compact <<'END'
1
{"query":"0x100310","locations":[{"address":"0x100310","symbol":"step","offset":528,"frames":[{"function":"_Z7advancefff","file":"particles.cu","line":13,"column":5},{"function":"step","file":"particles.cu","line":32,"column":null}],"ptx_line":122,"ptx_text":"mul.f32 \t%f12, %f10, %f11;"}]}
{"query":"1","locations":[]}
END
}

test_a_path_in_an_image_cannot_control_the_terminal() {
    printf '%s.file 1 "\033[2J\303\251\377.cu"\n.entry k() {\n.loc 1 3 0\nret;\n}\n' "$HEADER" >a.ptx
    run 0 ptx-elf build a.ptx -o a
    run 0 ptx-elf lookup a.relocated.elf k
    has out $'k at \\x1b[2J\303\251\\xff.cu:3'
}

test_check_points_at_the_bad_byte_and_goes_on_to_the_next_file() {
    sed 's/^\.b32 \.debug_abbrev/.b32 9999/' "$PARTICLES" >bad.ptx
    run 2 ptx-elf check missing.ptx bad.ptx
    run 1 ptx-elf check bad.ptx "$PARTICLES"
    has err "bad.ptx:$(grep -n 9999 bad.ptx | cut -d: -f1):6: error: the abbreviations would be at 0x270f"
}

test_gdb_reads_lines_types_and_variables() {
    run 0 ptx-elf build "$PARTICLES" -o a --data-base=0x500000
    ask_gdb a.relocated.elf 'info line particles.cu:20' 'ptype struct Particle' 'print gravity' \
        'info address last_bounces'
    has out 'Line 20 of "particles.cu" starts at address 0x100050'
    has out 'float speed;'
    has out '= -9.81'
    has out 'static storage at address 0x500000'
}

test_gdb_finds_the_lines_of_a_module_without_dies() {
    run 0 ptx-elf build "$REDUCE" -o a
    ask_gdb a.relocated.elf 'info line *0x1001e0' 'break histogram'
    has out 'Line 440 of "sm_30_intrinsics.hpp"'
    has out 'file reduce.cu, line 3'
}

# inlining NAME...: a module whose kernel has one inlined call of each function.
inlining() {
    local name index=0
    printf '%s.file 1 "a.cu"\n.entry k() {\n' "$HEADER"
    for name; do
        index=$((index + 1))
        printf '.loc 1 %d 0\nnop;\n.loc 1 1 0, function_name f%d, inlined_at 1 %d 0\nnop;\n' \
            $((index + 9)) "$index" $((index + 9))
    done
    printf '}\n.section .debug_str {\n'
    index=0
    for name; do
        printf 'f%d:\n' $((++index))
        printf '%s\0' "$name" | od -An -v -tu1 -w1 | sed 's/^/.b8/'
    done
    echo '}'
}

test_gdb_breaks_on_an_inlined_function_of_a_module_without_dies() {
    local name address
    inlining plain _Z5twicef _ZN2ns6thriceIfEET_S1_ _ZN3BoxIN2ns1TEE3getEv _ZN12_GLOBAL__N_14halfEf \
        _ZN1VltEi >a.ptx
    run 0 ptx-elf build a.ptx -o a
    while read -r address name; do
        ask_gdb a.relocated.elf "break $name"
        has out "Breakpoint 1 at $address"
    done <<'END'
0x100020 plain
0x100040 twice
0x100060 ns::thrice
0x100060 thrice<float>
0x100080 Box<ns::T>::get
0x1000a0 half
0x1000c0 V::operator<
END
}

test_an_inlined_name_that_doubles_with_each_part_is_left_mangled() {
    local name=_Z1fI1PIiiE digit
    for digit in {1..9} {A..Z}; do name+="S0_IS${digit}_S${digit}_E"; done
    inlining "${name}Evv" >a.ptx
    run 0 ptx-elf build a.ptx -o a
    (($(wc -c <a.relocated.elf) < 10000)) || fail "the name was demangled"
}

# A source with an accent, which the module names through a link and `..`.
build_with_roundabout_path() {
    mkdir -p real/café build
    ln -s real link
    printf '%s\n' one two three >real/café/é.cu
    printf '%s.file 1 "%s"\n.entry k() {\n.loc 1 3 0\nret;\n}\n' "$HEADER" \
        "$PWD"'/build/../link/caf\303\251/\303\251.cu' >a.ptx
    run 0 ptx-elf build a.ptx -o a
}

test_lookup_finds_and_names_the_real_file_however_its_path_is_spelled() {
    local file
    build_with_roundabout_path
    ln -s real/café/é.cu other.cu
    for file in é.cu '\303\251.cu' {"$PWD"/,}{real,link}/café/é.cu build/../real/café/é.cu other.cu; do
        run 0 ptx-elf lookup a.relocated.elf "$file:3"
        has out "k at $(pwd -P)/real/café/é.cu:3"
    done
    run 1 ptx-elf lookup a.relocated.elf build/café/é.cu:3
}

test_gdb_lists_a_source_whose_name_has_escapes() {
    build_with_roundabout_path
    ask_gdb a.relocated.elf "list $PWD/real/café/é.cu:3"
    has out three
}

test_gdb_lists_the_ptx_of_a_module_without_loc() {
    printf '%s.entry k()\n{\ntrap;\n}\n' "$HEADER" >a.ptx
    run 0 ptx-elf build a.ptx -o a
    ask_gdb a.relocated.elf 'list *0x100010'
    has out '(a.ptx:6)'
    has out 'trap;'
}

test_gdb_reads_the_dwarf_lines_of_ptx_1_4() {
    run 0 ptx-elf build "$CORPUS/legacy/dwarf-lines.ptx" -o a
    ask_gdb a.relocated.elf 'info line fill.cu:6'
    has out 'Line 6 of "fill.cu" starts at address 0x100080 <fill'
}

test_addr2line_gives_the_inlined_calls() {
    need addr2line
    run 0 ptx-elf build "$REDUCE" -o a
    run 0 addr2line --inlines --exe a.relocated.elf 0x1001e0
    printf '%s\n' sm_30_intrinsics.hpp:440 reduce.cu:{5,12,26} | same - out
}

test_llvm_dwarfdump_finds_no_fault() {
    local file
    need llvm-dwarfdump
    for file in "$PARTICLES" "$REDUCE" "$CORPUS"/{hand-declarations,legacy/dwarf-lines}.ptx; do
        run 0 ptx-elf build "$file" -o a
        run 0 llvm-dwarfdump --verify a.relocated.elf
        lacks out warning
    done
}

test_an_empty_file_is_no_module() {
    : >k.ptx
    run 1 ptx-elf check k.ptx
    run 1 ptx-elf build k.ptx -o k
    has err 'k.ptx: holds no PTX: it is empty'
    [[ ! -e k.relocated.elf ]]
}

run_tests
