#!/usr/bin/env bash
# The baselines of ptx-inspect stats: how they are stored, and what is compared with what.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# kernels NAME=LOADS...: kernels with that many instructions, all loads.
kernels() {
    local kernel index
    for kernel; do
        printf '.entry %s()\n{\n.reg .b32 %%r;\n' "${kernel%=*}"
        for ((index = 0; index < ${kernel#*=}; index++)); do echo 'ld.global.b32 %r, [%r];'; done
        echo '}'
    done
}

# module FILE TARGET NAME=LOADS...
module() {
    mkdir -p "$(dirname "$1")"
    { echo ".target $2"; kernels "${@:3}"; } >"$1"
}

# listing TARGET NAME=LOADS: one of the modules of a program, as cuobjdump shows it.
listing() {
    printf '\nFatbin ptx code:\n================\narch = %s\n\n.target %s\n' "$1" "$1"
    kernels "${@:2}"
}

remember() {
    ptx-inspect stats --format=baseline "$@" >old.json
}

# gate STATUS ARGUMENT...
gate() {
    run "$1" ptx-inspect stats --baseline=old.json --limit=loads=+0 "${@:2}"
}

# change STATUS 'OLD KERNELS' 'NEW KERNELS': with either kind of baseline.
change() {
    local format old new
    read -ra old <<<"$2"
    read -ra new <<<"$3"
    kernels "${new[@]}" >new.ptx
    for format in json baseline; do
        kernels "${old[@]}" | remember --format=$format -
        gate "$1" new.ptx
    done
}

test_a_baseline_shows_what_moved() {
    kernels same=1 grows=40 _Z4gonev=1 _Z5widerv=2 | remember -
    kernels same=1 grows=41 fresh=9 _Z5wideri=2 >new.ptx
    run 0 ptx-inspect stats --baseline old.json new.ptx
    golden inspect/baseline.txt out
    run 0 ptx-inspect stats --baseline old.json --format=json new.ptx
    holds '.removed == ["_Z4gonev"] and (.functions | map(.baseline.loads)) == [1, 40, null, 2]'
    holds '.functions | map(.baseline_name) == [null, null, null, "_Z5widerv"]'
}

test_limits_allow_exactly_their_amount() {
    local limit
    kernels same=1 grows=40 | remember -
    kernels same=1 grows=41 fresh=9 >new.ptx
    for limit in loads=41 loads=+1 loads=+2.5% loads=+3% stores=+0% loads=99999999999999999999999; do
        run 0 ptx-inspect stats --baseline old.json --limit "$limit" new.ptx
        empty err
    done
    for limit in loads=40 loads=+0 loads=+2.49% loads=+2%; do
        run 1 ptx-inspect stats --baseline old.json --limit stores=0 --limit "$limit" new.ptx
        same - err <<<"new.ptx:6:1: error: loads is 41, and --limit=$limit allows 40, in kernel grows"
    done
}

test_any_growth_from_zero_breaks_a_percentage() {
    kernels k=0 | remember -
    kernels k=1 >new.ptx
    run 1 ptx-inspect stats --baseline old.json --limit loads=+900% new.ptx
}

test_a_higher_value_for_a_kernel_leaves_its_growth_limited() {
    kernels k=1 | remember -
    kernels k=2 >new.ptx
    gate 1 --limit=k:loads=9 new.ptx
    gate 0 --limit=k:loads=+1 new.ptx
}

test_kernels_can_come_or_go() {
    change 0 'a=1' 'a=1 b=9'
    change 0 'a=1 b=9' 'a=1'
    change 0 '_Z1kPf=1' '_Z1kPf=1 _Z1kPfi=9'
}

test_the_baseline_of_another_program_is_refused() {
    change 2 'a=1' 'b=1'
    has err "old.json: the baseline has none of the functions that --limit=loads=+0 is for"
    change 1 'shared=1 a=9' 'shared=1 b=2'
    kernels shared=1 | remember -
    run 2 ptx-inspect stats --baseline=old.json --limit=b:loads=+0 new.ptx
}

test_a_kernel_is_followed_through_a_new_parameter() {
    change 0 '_Z1kPf=2 _Z1jPf=5' '_Z1kPfi=1 _Z1jPfi=4'
    change 1 '_Z1kPf=2 _Z1jPf=5' '_Z1kPfi=3 _Z1jPfi=4'
    has err 'allows 2, in kernel k(float*, int)'
    change 1 '_Z1kPf=2 _Z1kPd=5' '_Z1kPfi=3 _Z1kPdi=5'
}

test_a_kernel_is_followed_through_a_new_hash() {
    local name
    for name in _ZN32_GLOBAL__N__HASH_4_k_cu_main1kEv __nv_static_21__HASH_4_k_cu_main__Z1kv \
        _Z1kIN32_GLOBAL__N__HASH_4_k_cu_main1SEEvv _ZL1kv__intern__HASHa0839134 _ZN3lib1k17hHASH89c2179bE; do
        change 0 "${name/HASH/9a76563c}=2" "${name/HASH/f638e00d}=1"
        change 1 "${name/HASH/9a76563c}=2" "${name/HASH/f638e00d}=3"
        has err 'allows 2'
    done
}

test_a_new_name_beside_a_lost_one_may_hide_growth() {
    change 0 'same=1 a=2' 'same=1 b=2'
    has out 'kernel b: was a'
    change 1 'same=1 a=2' 'same=1 b=3'
    has err "has a, which is gone and may be its old name"
    gate 0 --limit=b:loads=any new.ptx
}

test_each_architecture_is_compared_with_itself() {
    { listing sm_80 k=5; listing sm_90 k=2; } | remember -
    { listing sm_90 k=2; listing sm_80 k=4; listing sm_100 k=9; } >new.txt
    gate 0 new.txt
    { listing sm_80 k=2; listing sm_90 k=5; } >new.txt
    gate 1 new.txt
    { listing sm_80 k=5 fresh=9; } >new.txt
    gate 0 new.txt
    { listing sm_80 k=5; listing sm_100 k=3; } >new.txt
    gate 1 new.txt
}

test_namesakes_are_told_apart_by_their_files() {
    module old/a.ptx sm_80 init=2
    module old/b.ptx sm_80 init=5
    remember old
    module new/a.ptx sm_80 init=1
    module new/b.ptx sm_80 init=4
    gate 0 new
    module new/a.ptx sm_80 init=5
    module new/b.ptx sm_80 init=2
    gate 1 new
    has err 'new/a.ptx:2:1: error: loads is 5'
}

test_namesakes_in_one_file_are_held_to_the_least() {
    { listing sm_80 init=2; listing sm_80 init=5; } | remember -
    { listing sm_80 init=5; listing sm_80 init=1; } >new.txt
    gate 0 new.txt
    { listing sm_80 init=5; listing sm_80 init=5; } >new.txt
    gate 1 new.txt
    { listing sm_80 init=3; listing sm_80 init=4; } >new.txt
    gate 1 new.txt
    has err 'the baseline has several of that name'
}

test_a_namesake_does_not_hide_a_new_parameter_or_name() {
    local name
    { listing sm_80 _Z4initv=2; listing sm_80 _Z4initv=5; } | remember -
    for name in _Z4initi _Z5startv; do
        { listing sm_80 "$name=3"; listing sm_80 _Z4initv=5; } >new.txt
        gate 1 new.txt
    done
}

test_every_copy_of_a_kernel_is_compared() {
    module build/a.ptx sm_80 k=2
    module build/b.ptx sm_80 k=2
    remember build
    [[ $(grep -c '"name"' old.json) == 1 ]]
    module build/b.ptx sm_80 k=3
    gate 1 build
}

test_a_baseline_has_a_line_for_a_function_and_nothing_of_its_place() {
    module old/k.ptx sm_80 b=1 _ZN32_GLOBAL__N__9a76563c_4_k_cu_main1kEv=2 c=0
    module new/j.ptx sm_80 c=0 _ZN32_GLOBAL__N__f638e00d_4_k_cu_main1kEv=2 b=1
    remember old
    run 0 ptx-inspect stats --format=baseline new
    same old.json out
    tail -n +2 out >lines
    golden inspect/baseline-lines.txt lines
}

test_counts_with_and_without_callees_do_not_compare() {
    kernels k=1 >k.ptx
    remember --callees k.ptx
    gate 0 --callees k.ptx
    gate 2 k.ptx
    has err 'made with --callees'
}

test_part_of_a_build_makes_no_baseline() {
    module build/a.ptx sm_80 k=1
    echo '.entry broken( {' >build/b.ptx
    run 1 ptx-inspect stats --format=baseline build
    empty out
}

# Each was written from this corpus file by the release that introduced its version.
test_stored_baselines_still_open() {
    local version
    sed '0,/^\tret;/s//membar.gl; ret;/' "$CORPUS/nvcc-reduce.ptx" >grown.ptx
    for version in 1 2; do
        cp "$GOLDEN/inspect/baseline-$version.json" old.json
        gate 0 --limit=instructions=+0 --format=json "$CORPUS/nvcc-reduce.ptx"
        holds '.removed == [] and (.functions | all(.baseline.instructions == .counters.instructions))'
        gate 1 --limit=instructions=+0 grown.ptx
    done
}

test_a_baseline_opens_however_it_was_saved() {
    kernels k=3 >k.ptx
    printf '\xef\xbb\xbf{"functions":\r\n%s, "version": 1, "x": null, "format": "ptx-stats"}\r\n\0' \
        '[{"name": "k", "counters": {"loads": 2, "from.the.future": 7}}]' >old.json
    gate 1 k.ptx
    [[ $(wc -l <out) == 2 ]]
    has out '2 -> 3'
    ptx-inspect stats --format=baseline k.ptx | jq --sort-keys . >old.json
    gate 0 k.ptx
}

# unusable MESSAGE BASELINE
unusable() {
    printf '%b' "$2" >old.json
    gate 2 k.ptx
    has err "$1"
    empty out
}

test_a_baseline_that_cannot_be_used_never_passes() {
    local head='"format": "ptx-stats", "version": 1' k='{"name": "k", "counters": {"loads": 1}}'
    kernels k=1 >k.ptx
    unusable 'old.json:1:1: not JSON: it is empty' ''
    unusable 'old.json:2:1: not JSON' '{\n]'
    unusable 'not JSON' "{$head, \"functions\": [$k"
    unusable 'end of file expected' "{$head, \"functions\": [$k]}{}"
    unusable 'UTF-16' '\xff\xfe{\0}\0'
    unusable 'not the output of' '{"format": "ptx-tree", "version": 1, "functions": []}'
    unusable 'not the output of' "{$head}"
    unusable 'has version 3' '{"format": "ptx-baseline", "version": 3, "functions": []}'
    unusable 'has none of the functions' "{$head, \"functions\": []}"
    unusable 'function 1 lacks' "{$head, \"functions\": [{\"name\": \"k\"}]}"
    unusable "'loads' of 'k' is not a count" "{$head, \"functions\": [${k/1/-1}]}"
    unusable "has no 'loads'" "{$head, \"functions\": [${k/loads/stores}]}"
    unusable "has no 'loads'" "{\"format\": \"ptx-baseline\", \"version\": 2, \"functions\": [$k]}"
    run 2 ptx-inspect stats --baseline missing.json k.ptx
    has err 'cannot read missing.json'
}

run_tests
