#!/usr/bin/env bash
# ptxfmt's inputs and modes, and what it does when the system fails it.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

UNTIDY=$'.entry k(){ret;}\n'
TIDY=$'.entry k()\n{\n    ret;\n}\n'
LARGE=$CORPUS/nvcc-calls-debug.ptx

# write TEXT FILE...
write() {
    printf '%s' "$1" | tee "${@:2}" >/dev/null
}

# reads TEXT FILE...
reads() {
    local file
    for file in "${@:2}"; do printf '%s' "$1" | same - "$file"; done
}

no_temporaries() {
    find . -name '.*' -type f >temporaries
    empty temporaries
}

# Root's right to ignore modes would hide what other users meet.
as_plain_user() {
    if [[ $EUID == 0 ]]; then setpriv --bounding-set=-dac_override,-dac_read_search "$@"; else "$@"; fi
}

# injecting CALLS:FAULT ARGUMENT...: runs strace, which makes those system calls go wrong.
injecting() {
    strace -o trace -e inject="$1" "${@:2}"
}

need_strace() {
    strace -o /dev/null true || skip "strace cannot run here"
}

test_files_and_standard_input_are_printed_in_order() {
    write "$UNTIDY" a.ptx
    run 0 ptxfmt <a.ptx
    reads "$TIDY" out
    echo '.version   9.2' | run 0 ptxfmt a.ptx - a.ptx
    reads "$TIDY"$'.version 9.2\n'"$TIDY" out
    reads "$UNTIDY" a.ptx
}

test_an_empty_file_is_formatted() {
    touch a.ptx
    run 0 ptxfmt --check a.ptx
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

test_in_place_keeps_the_mode_and_follows_links() {
    mkdir real
    write "$UNTIDY" real/a.ptx
    chmod 751 real/a.ptx
    ln -s real/a.ptx link.ptx
    run 0 ptxfmt -i link.ptx
    empty out
    reads "$TIDY" real/a.ptx
    [[ -L link.ptx && $(stat -c %a real/a.ptx) == 751 ]]
    no_temporaries
}

test_in_place_leaves_a_tidy_or_broken_file_alone() {
    write "$TIDY" tidy.ptx
    write '.entry k( {' broken.ptx
    write "$UNTIDY" untidy.ptx
    stat -c '%i %y' tidy.ptx broken.ptx >before
    run 1 ptxfmt -i .
    stat -c '%i %y' tidy.ptx broken.ptx | same - before
    reads "$TIDY" untidy.ptx
}

test_in_place_keeps_the_original_when_part_of_it_fits() {
    cp "$LARGE" a.ptx
    (ulimit -f 4 && run 2 ptxfmt -i a.ptx)
    has err 'cannot write a.ptx: File too large'
    same "$LARGE" a.ptx
    no_temporaries
}

test_in_place_keeps_the_original_on_a_full_disk() {
    local call
    need_strace
    write "$UNTIDY" a.ptx
    for call in write fsync /^rename; do
        run 2 injecting "$call:error=ENOSPC:when=1" ptxfmt -i a.ptx
        has err 'cannot write a.ptx: No space left on device'
        reads "$UNTIDY" a.ptx
        no_temporaries
    done
}

test_in_place_keeps_the_original_when_it_is_killed() {
    local call
    need_strace
    write "$UNTIDY" a.ptx
    for call in write fchmod fsync; do
        run 137 injecting "$call:signal=KILL" ptxfmt -i a.ptx
        reads "$UNTIDY" a.ptx
    done
    run 1 ptxfmt --check .
    reads $'./a.ptx\n' out
}

test_in_place_reports_a_read_only_folder() {
    mkdir locked
    write "$UNTIDY" locked/a.ptx z.ptx
    chmod a-w locked
    run 2 as_plain_user ptxfmt -i locked z.ptx
    has err 'cannot write locked/a.ptx: Permission denied'
    reads "$UNTIDY" locked/a.ptx
    reads "$TIDY" z.ptx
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
    injecting %fstat:signal=STOP:when=1 -f -P "$(pwd -P)/a.ptx" ptxfmt "$(pwd -P)/a.ptx" >out &
    timeout 60 sh -c 'until grep -qs "stopped by SIGSTOP" trace; do sleep 0.05; done'
    write "$UNTIDY" a.ptx
    kill -CONT "$(awk 'NR == 1 { print $1 }' trace)"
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
