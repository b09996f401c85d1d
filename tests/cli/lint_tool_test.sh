#!/usr/bin/env bash
# ptx-lint's inputs, exit status and options. lint_formats_test.sh covers the output formats.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# kernel STATEMENT...: a module whose statements start on line 7.
kernel() {
    printf '%s.entry k()\n{\n.reg .b32 %%r<4>;\n' "$HEADER"
    printf '%s\n' "$@" '}'
}

# faulty COUNT: a module with that many errors.
faulty() {
    kernel "$(seq -f 'bra missing_%g;' "$1")"
}

test_valid_files_are_silent() {
    run 0 ptx-lint "$CORPUS"/nvcc-*.ptx "$CORPUS"/clang-*.ptx
    empty out
    empty err
}

test_an_error_goes_to_standard_output_with_its_place() {
    faulty 1 >bad.ptx
    run 1 ptx-lint bad.ptx
    has out 'bad.ptx:7:5: error: '
    has out '    7 | bra missing_1;'
    empty err
}

test_a_syntax_error_is_a_finding() {
    kernel 'mov.u32 %r1 1;' >bad.ptx
    run 1 ptx-lint bad.ptx
    has out 'bad.ptx:7:'
    empty err
}

test_a_warning_alone_exits_0() {
    kernel 'ret;' | sed 's/9\.2/9.9/' >future.ptx
    run 0 ptx-lint future.ptx
    has out ': warning: '
}

test_standard_input_can_be_named() {
    faulty 1 >bad.ptx
    run 1 ptx-lint - <bad.ptx
    has out '<stdin>:7:5: '
    run 1 ptx-lint --stdin-filename=jit/kernel.ptx <bad.ptx
    has out 'jit/kernel.ptx:7:5: '
}

test_a_directory_stands_for_its_ptx_files() {
    mkdir -p tree/inner tree/.hidden
    faulty 1 | tee tree/b.ptx tree/a.ptx tree/inner/c.ptx tree/.hidden/d.ptx >tree/notes.txt
    run 1 ptx-lint tree
    grep -o '^tree[^:]*' out | uniq >names
    printf '%s\n' tree/a.ptx tree/b.ptx tree/inner/c.ptx | same - names
}

test_a_directory_without_ptx_files_is_an_error() {
    mkdir none
    run 2 ptx-lint none
    has err 'found no *.ptx files'
}

test_an_unreadable_file_does_not_stop_the_others() {
    faulty 1 >bad.ptx
    run 2 ptx-lint missing.ptx bad.ptx
    has err 'cannot read missing.ptx'
    has out 'bad.ptx:7:5: error: '
}

test_errors_are_capped_and_the_cap_can_be_lifted() {
    faulty 25 >bad.ptx
    run 1 ptx-lint bad.ptx
    [[ $(grep -c ': error: ' out) == 20 ]]
    has err 'bad.ptx: 5 more errors not shown'
    run 1 ptx-lint --max-errors=24 bad.ptx
    has err 'bad.ptx: 1 more error not shown'
    run 1 ptx-lint --max-errors=0 bad.ptx
    [[ $(grep -c ': error: ' out) == 25 ]]
    empty err
}

test_another_header_can_be_tried() {
    kernel 'fence.proxy.async;' >new.ptx
    run 0 ptx-lint new.ptx
    run 1 ptx-lint --target=sm_80 new.ptx
    has out 'sm_90'
    run 0 ptx-lint --target=sm_90 --ptx-version=8.0 new.ptx
    run 1 ptx-lint --target=sm_90 --ptx-version=7.8 new.ptx
    has out '8.0'
}

test_optix_calls_need_the_option() {
    kernel 'call (%r1), _optix_get_launch_index_x, ();' >ray.ptx
    run 1 ptx-lint ray.ptx
    run 0 ptx-lint --optix ray.ptx
}

test_bad_usage_exits_2() {
    local option
    kernel 'ret;' >good.ptx
    for option in --format=xml --target=sm_9 --ptx-version=eight --locations=here --max-errors=-1 \
        -jmany --unheard-of; do
        run 2 ptx-lint "$option" good.ptx
        has err "Try 'ptx-lint --help'"
        empty out
    done
}

test_output_does_not_depend_on_the_number_of_jobs() {
    local format count
    for count in $(seq 40); do faulty $((count * 7 % 23 + 1)) >"$count.ptx"; done
    for format in text json sarif github; do
        run 1 ptx-lint --format=$format -j1 .
        cat out err >serial
        run 1 ptx-lint --format=$format -j5 .
        cat out err | same - serial
    done
}

test_a_failed_write_exits_2() {
    local format status
    faulty 1 >bad.ptx
    for format in text json sarif github; do
        status=0
        ptx-lint --format=$format bad.ptx >/dev/full 2>err || status=$?
        [[ $status == 2 ]]
        has err 'cannot write to standard output'
    done
}

run_tests
