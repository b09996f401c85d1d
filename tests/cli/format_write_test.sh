#!/usr/bin/env bash
# How ptxfmt -i replaces a file, and how ptx-elf, by the same code, replaces a pair.
# shellcheck source=format_harness.sh
. "$(dirname "$0")/format_harness.sh"

no_temporaries() {
    find . -name '.*' -type f >temporaries
    empty temporaries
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

# refuses REASON [COMMAND]...: ptxfmt -i, run through the command, leaves a.ptx as it is.
refuses() {
    run 2 "${@:2}" ptxfmt -i a.ptx
    has err "cannot write a.ptx: $1"
    reads "$UNTIDY" a.ptx
    no_temporaries
}

# metadata FILE...
metadata() {
    stat -c '%n %u %g %a' "$@"
    getfattr -d -m - -e hex "$@"
}

test_in_place_keeps_acls_and_attributes_and_inherits_none() {
    need setfacl setfattr
    write "$UNTIDY" listed.ptx plain.ptx
    chmod 640 listed.ptx plain.ptx
    { setfacl -m u:12345:r,g::- listed.ptx && setfattr -n user.note -v kept listed.ptx; } ||
        skip "this file system has no ACLs or attributes"
    setfattr -n user.empty listed.ptx
    setfacl -d -m u:54321:rw .
    metadata listed.ptx plain.ptx >before
    run 0 ptxfmt -i .
    reads "$TIDY" listed.ptx plain.ptx
    metadata listed.ptx plain.ptx | same before -
}

test_in_place_refuses_to_lose_an_attribute() {
    need setfattr
    need_strace
    write "$UNTIDY" a.ptx
    setfattr -n user.note -v kept a.ptx || skip "this file system has no attributes"
    refuses 'cannot keep its ACL or extended attributes: No space' injecting fsetxattr:error=ENOSPC
}

test_in_place_keeps_the_owner_and_group_or_refuses() {
    write "$UNTIDY" a.ptx
    chown :12345 a.ptx || skip "only root can give a file away"
    refuses 'cannot keep its group' setpriv --bounding-set=-chown
    chown 54321 a.ptx
    refuses 'cannot keep its owner' setpriv --bounding-set=-chown
    run 0 ptxfmt -i a.ptx
    reads "$TIDY" a.ptx
    [[ $(stat -c %u:%g a.ptx) == 54321:12345 ]]
}

test_in_place_refuses_a_read_only_file() {
    write "$UNTIDY" a.ptx
    chmod 444 a.ptx
    refuses 'it is read-only'
    chmod 464 a.ptx
    refuses 'Permission denied' as_plain_user
}

test_in_place_refuses_to_part_hard_links() {
    write "$UNTIDY" a.ptx
    ln a.ptx other
    refuses 'its other hard links would keep the old text'
}

save_in_place() { write "${UNTIDY/k/j}" a.ptx; }
save_by_renaming() { write "${UNTIDY/k/j}" saved && mv saved a.ptx; }

# The first close ends the reading of the file, and the second the last look before the rename.
test_in_place_keeps_a_save_made_meanwhile() {
    local save moment file
    need_strace
    file=$(pwd -P)/a.ptx
    for save in save_in_place save_by_renaming; do
        for moment in close:when=1 close:when=2; do
            write "$UNTIDY" a.ptx
            stopped_at $moment -P "$file" ptxfmt -i "$file"
            $save
            kill -CONT "$STOPPED"
            run 2 wait $!
            has stopped 'a.ptx: it has changed since it was read'
            reads "${UNTIDY/k/j}" a.ptx
            no_temporaries
        done
    done
}

test_in_place_takes_a_file_that_is_named_many_times() {
    cp "$LARGE" a.ptx
    run 0 ptxfmt -i -j4 a.ptx ./a.ptx a.ptx .
    ptxfmt "$LARGE" | same - a.ptx
}

test_in_place_works_where_names_cannot_be_exchanged() {
    need_strace
    write "$UNTIDY" a.ptx
    run 0 injecting renameat2:error=EINVAL:when=1 ptxfmt -i a.ptx
    reads "$TIDY" a.ptx
    no_temporaries
}

test_a_signal_leaves_no_temporary_file() {
    local signal jobs file
    need_strace
    for signal in HUP INT TERM; do
        for jobs in 1 8; do
            write "$UNTIDY" {1..24}.ptx
            run $((128 + $(kill -l $signal))) injecting fsync:signal=$signal:when=2 -f \
                env --default-signal ptxfmt -i -j$jobs .
            no_temporaries
            for file in *.ptx; do [[ $(<"$file")$'\n' == "$TIDY" ]] || reads "$UNTIDY" "$file"; done
        done
    done
}

test_an_ignored_signal_stays_ignored() {
    need_strace
    write "$UNTIDY" a.ptx
    run 0 injecting fsync:signal=HUP env --ignore-signal=HUP ptxfmt -i a.ptx
    reads "$TIDY" a.ptx
}

# Makes first.ptx and second.ptx, and a pair of images of each.
two_pairs() {
    local name
    for name in first second; do
        write "$HEADER.entry $name(){ret;}" $name.ptx
        ptx-elf build $name.ptx -o $name
    done
}

# pair_is NAME: the pair `k` is that one.
pair_is() {
    cmp "$1.nonrelocated.elf" k.nonrelocated.elf
    cmp "$1.relocated.elf" k.relocated.elf
    no_temporaries
}

test_a_failed_second_rename_leaves_the_old_pair_or_none() {
    local when
    need_strace
    two_pairs
    run 2 injecting renameat2:error=EIO:when=2+ ptx-elf build first.ptx -o k
    [[ ! -e k.nonrelocated.elf && ! -e k.relocated.elf ]]
    ptx-elf build first.ptx -o k
    for when in 2 2+; do
        run 2 injecting renameat2:error=EIO:when=$when ptx-elf build second.ptx -o k
        has err 'cannot write k.relocated.elf: Input/output error'
        pair_is first
    done
}

test_two_runs_at_once_leave_one_pair() {
    local first
    need_strace
    two_pairs
    ptx-elf build first.ptx -o k
    stopped_at renameat2:when=1 ptx-elf build first.ptx -o k
    first=$!
    # One run gives up its wait for the other, and one waits it out.
    run 124 timeout 0.3 ptx-elf build second.ptx -o k
    ptx-elf build second.ptx -o k &
    kill -CONT "$STOPPED"
    wait $first
    wait $!
    pair_is second
}

test_an_output_whose_group_cannot_be_kept_lets_no_other_in() {
    two_pairs
    chown :12345 first.relocated.elf || skip "only root can give a file away"
    chmod 660 first.relocated.elf
    run 0 setpriv --bounding-set=-chown ptx-elf build second.ptx -o first
    [[ $(stat -c %a first.relocated.elf) == 600 ]]
}

run_tests
