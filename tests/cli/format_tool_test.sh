#!/usr/bin/env bash
# ptxfmt's inputs and modes, and what it does when the system fails it.
# shellcheck source=format_harness.sh
. "$(dirname "$0")/format_harness.sh"

test_files_and_standard_input_are_printed_in_order() {
    write "$UNTIDY" a.ptx
    run 0 ptxfmt <a.ptx
    reads "$TIDY" out
    echo '.version   9.2' | run 0 ptxfmt a.ptx - a.ptx
    reads "$TIDY"$'.version 9.2\n'"$TIDY" out
    reads "$UNTIDY" a.ptx
}

test_checking_nothing_does_not_pass() {
    run 2 ptxfmt --check .
    touch a.ptx
    run 1 ptxfmt --check a.ptx
    has err 'a.ptx: holds no PTX: it is empty'
    run 1 ptxfmt --diff
    run 0 ptxfmt a.ptx
    empty out
}

test_a_binary_is_named_and_left_alone() {
    cp "$BUILD/bin/ptxfmt" program
    cp "$BUILD/lib/libptx.a" archive
    run 1 ptxfmt -i program archive
    has err 'program:1:1: error: this is an ELF file'
    has err 'archive:1:1: error: this is an archive'
    cmp "$BUILD/bin/ptxfmt" program
}

test_a_file_that_fails_does_not_stop_the_others() {
    write "$UNTIDY" good.ptx
    write '.entry k( {' bad.ptx
    run 1 ptxfmt bad.ptx good.ptx
    reads "$TIDY" out
    has err 'bad.ptx:1:11: error: '
    run 2 ptxfmt absent.ptx bad.ptx good.ptx
    reads "$TIDY" out
    has err 'cannot read absent.ptx: No such file or directory'
}

test_check_names_the_files_that_would_change() {
    write "$UNTIDY" untidy.ptx
    write "$TIDY" tidy.ptx
    run 0 ptxfmt --check tidy.ptx
    empty out
    printf '%s' "$UNTIDY" | run 1 ptxfmt tidy.ptx untidy.ptx - --check --stdin-filename=piped.ptx
    reads $'untidy.ptx\npiped.ptx\n' out
    reads "$UNTIDY" untidy.ptx
}

test_the_diff_is_a_patch_that_formats_the_file() {
    need patch
    mkdir folder
    cp "$CORPUS/hand-inline-asm.ptx" folder/a.ptx
    run 1 ptxfmt --diff folder/a.ptx
    patch -p0 <out
    ptxfmt "$CORPUS/hand-inline-asm.ptx" | same - folder/a.ptx
    run 0 ptxfmt --diff folder/a.ptx
    empty out
}

# The patch must apply however the file is called, reached or saved.
test_the_diff_applies_to_any_file() {
    local apply names=('a b.ptx' ' a.ptx' 'é ü.ptx' $'tab\t.ptx' '"q".ptx' "$HOSTILE_NAME" -.ptx)
    need patch git
    mkdir -p tree/{'my folder',.hidden}
    cd tree
    git init -q
    ln -s .hidden/linked.ptx link.ptx
    for apply in 'patch -f' 'git apply'; do
        write "$UNTIDY" "${names[@]/#/./}" 'my folder/a.ptx' .hidden/{linked,absolute,above}.ptx
        write $'\xef\xbb\xbf.entry k()\r\n{\r\nret;\r\n}' windows.ptx
        printf '%s\0' "$UNTIDY" >nul.ptx
        run 1 ptxfmt --diff . "$PWD/.hidden/absolute.ptx" ../tree/.hidden/above.ptx
        grep -a '^+++' out >headers
        is_plain headers
        $apply -p0 <out
        reads "$TIDY" ./*.ptx ./*/a.ptx .hidden/*.ptx
    done
}

test_a_directory_stands_for_the_ptx_files_under_it() {
    mkdir -p tree/{inner.ptx,.hidden} elsewhere
    write "$UNTIDY" tree/{b.ptx,a.ptx,inner.ptx/c.ptx,.hidden/d.ptx,notes.txt} elsewhere/e.ptx
    ln -s ../elsewhere tree/link
    ln -s . tree/circle
    mkfifo tree/pipe.ptx
    run 1 ptxfmt --check tree
    reads $'tree/a.ptx\ntree/b.ptx\ntree/inner.ptx/c.ptx\n' out
}

test_output_does_not_depend_on_the_number_of_jobs() {
    local copy
    for copy in 1 2 3; do
        cp -R "$CORPUS" "$copy"
        write '?' "$copy/m.ptx"
    done
    run 1 ptxfmt -j1 .
    cat out err >serial
    run 1 ptxfmt -j4 .
    cat out err | same - serial
}

test_bad_usage_exits_2() {
    local options
    write "$UNTIDY" a.ptx
    for options in '-i --check' '--check --diff' '-i -' -jx -q --unheard-of --check=1 --stdin-filename; do
        # shellcheck disable=SC2086 # several words
        run 2 ptxfmt a.ptx $options
        has err "Try 'ptxfmt --help'"
        empty out
    done
    reads "$UNTIDY" a.ptx
}

test_a_path_cannot_control_the_terminal() {
    write "$UNTIDY" $'\e[2J\n.ptx'
    run 1 ptxfmt --check .
    reads $'./\\x1b[2J\\x0a.ptx\n' out
    run 2 ptxfmt $'absent\e[2J'
    has err 'absent\x1b[2J'
}

test_a_file_past_the_limit_is_refused_by_name() {
    truncate -s 1025M huge.ptx
    run 1 ptxfmt huge.ptx
    has err 'huge.ptx: larger than the limit of 1024 MiB'
}

test_an_unreadable_folder_is_reported() {
    mkdir -p tree/closed
    write "$UNTIDY" tree/z.ptx
    chmod 0 tree/closed
    run 2 as_plain_user ptxfmt --check tree
    has err 'cannot read tree/closed: Permission denied'
    has out tree/z.ptx
}

test_a_loop_of_links_is_reported() {
    ln -s a.ptx b.ptx
    ln -s b.ptx a.ptx
    run 2 ptxfmt -i .
    has err 'a.ptx: Too many levels of symbolic links'
    [[ $(readlink a.ptx) == b.ptx ]]
}

# The tool is stopped once it knows the old size, and before it has read a byte.
test_a_file_that_shrinks_is_read_as_it_then_is() {
    need_strace
    cp "$LARGE" a.ptx
    stopped_at %fstat:when=1 -P "$(pwd -P)/a.ptx" ptxfmt "$(pwd -P)/a.ptx" >out
    write "$UNTIDY" a.ptx
    kill -CONT "$STOPPED"
    wait $!
    reads "$TIDY" out
}

test_a_failed_write_exits_2() {
    local options status
    for options in -j1 -j2 --check --diff --help; do
        status=0
        ptxfmt $options "$LARGE" "$LARGE" >/dev/full 2>err || status=$?
        [[ $status == 2 ]] || fail "$options: exit $status"
        has err 'cannot write to standard output: No space left on device'
    done
}

test_a_closed_pipe_never_gives_success() {
    cp "$LARGE" a.ptx
    seq -f '.global .u32 v%g;' 100000 >>a.ptx
    run 141 bash -o pipefail -c 'env --default-signal=PIPE ptxfmt a.ptx | true'
    empty err
    run 2 bash -o pipefail -c 'env --ignore-signal=PIPE ptxfmt a.ptx | true'
    has err 'cannot write to standard output: Broken pipe'
}

run_tests
