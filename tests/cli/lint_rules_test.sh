#!/usr/bin/env bash
# The rules, on tests/lint/RULE[.VARIANT].ptx, and the options that choose them.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

# faulty PATH: writes a module that breaks undeclared-file, and int64-division if that is on.
faulty() {
    mkdir -p "$(dirname "$1")"
    printf '%s' "$HEADER" '.visible .entry k() { .reg .b64 x;
.loc 7 1 1
mov.u64 x, %clock64; div.u64 x, x, x; }' >"$1"
}

# reports EXPECTED: the findings in `out`, each as SEVERITY:RULE.
reports() {
    local found
    found=$(sed -nE 's/^[^ ]+: (warning|error): .* \[([a-z0-9-]+)\]$/\1:\2/p' out | xargs)
    [[ $found == "$1" ]] || fail "found '$found', not '$1'"
}

test_each_rule_reports_exactly_the_marked_lines() {
    local file name rule
    for file in "$ROOT"/tests/lint/*.ptx; do
        name=${file##*/} rule=${name%%.*}
        # Those of a newer version have unknown instructions, which are errors.
        run "$(grep -c '^\.version 9\.9' "$file" || :)" \
            ptx-lint --no-config --disable=all --enable="$rule" "$file"
        sed -n "\|// expect: $rule|=" "$file" | sed "s/^/$name:/" >>marked
        sed -nE "s/^.*\/($name:[0-9]+):[0-9]+: warning: .* \[$rule\]$/\1/p" out >>found
    done
    same marked found
}

test_ptxas_lets_the_cases_through() {
    local file target
    need ptxas
    printf %s "$HEADER" >empty.ptx
    ptxas -c -arch=compute_90a empty.ptx || skip "this ptxas is too old"
    for file in "$ROOT"/tests/lint/*.ptx; do
        if grep -qE '^\.version (1\.|9\.9)' "$file"; then continue; fi
        # ptxas reads older targets than it can compile for.
        target=$(sed -nE 's/^\.target sm_([0-9a-z]+).*/\1/p' "$file")
        run 0 ptxas -c -arch="compute_${target/#60/75}" "$file"
    done
}

test_messages_and_notes() {
    local rule
    for rule in $(ptx-lint --no-config --list-rules | cut -d' ' -f1); do
        ptx-lint --explain="$rule" | sed -n '/^Bad:/,/^Good:/s/^    //p' >example
        { grep -q '^\.version' example || printf %s "$HEADER"; cat example; } |
            ptx-lint --no-config --enable="$rule" --stdin-filename=bad.ptx
    done >messages
    golden lint-messages.txt messages
}

test_default_rules_are_silent_on_compiler_output() {
    run 0 ptx-lint --no-config "$CORPUS"/*.ptx
    reports ''
}

test_the_reference_is_what_explain_prints() {
    run 0 ptx-lint --explain=all
    sed -n '/^## /,$p' "$ROOT/docs/lint-rules.md" | same - out
}

test_a_function_past_the_work_bounds_is_named() {
    {
        printf '%s' "$HEADER" '.entry tangle(.param .u32 n) { .reg .b32 r<400>, s; .reg .pred p;
ld.param.u32 s, [n]; setp.eq.u32 p, s, 0;'
        seq -f 'mov.u32 r%g, 0;' 0 399
        seq -f 'mov.u32 r%g, 1; @p bra join;' 0 399
        echo 'join:'
        seq -f 'add.u32 s, s, r%g;' 0 399
        echo '}'
    } >a.ptx
    run 0 ptx-lint a.ptx
    has out "warning: 'tangle' was not fully checked"
    run 1 ptx-lint --deny=uninit-read a.ptx
    reports error:uninit-read
}

# doubling DEPTH BODY: functions f0 to fDEPTH, each of which calls the one before it twice.
doubling() {
    local level
    printf '.func f0() { %s }\n' "$2"
    for ((level = 1; level <= $1; level++)); do
        printf '.func f%s() { call f%s; call f%s; }\n' $level $((level - 1)) $((level - 1))
    done
}

# overrun_after NAME CALLEE: a kernel that calls that, and then stores past its array in another.
overrun_after() {
    printf '%s\n' ".func put_$1(.reg .b32 at) { st.shared.u8 [at+64], 0; }" \
        ".entry $1() { .shared .b8 tile[64]; .reg .b32 at; mov.u32 at, tile;" \
        "call $2; call put_$1, (at); }"
}

test_the_calls_of_each_kernel_are_followed_whatever_came_before() {
    local kernel
    {
        printf %s "$HEADER"
        doubling 11 'bar.sync 0;'
        for kernel in k{1..20}; do overrun_after "$kernel" f11; done
    } >a.ptx
    run 0 ptx-lint a.ptx
    [[ $(grep -c 'writes 1 byte at offset 64' out) == 20 ]] || fail "$(cat out)"
}

test_kernels_that_misuse_one_callee_each_get_a_finding() {
    local kernel
    {
        printf '%s' "$HEADER" '.func meet() { bar.sync 0; }'
        for kernel in one other; do
            echo ".entry $kernel(.param .u64 out) { .reg .b32 t; .reg .b64 d; .reg .pred p;"
            echo 'mov.u32 t, %tid.x; setp.lt.u32 p, t, 32; @p call meet;'
            echo 'ld.param.u64 d, [out]; st.global.u32 [d], t; }'
        done
    } >a.ptx
    run 0 ptx-lint a.ptx
    [[ $(grep -c "'meet' is called here" out) == 2 ]] || fail "$(cat out)"
}

test_calls_without_effects_cost_nothing() {
    { printf %s "$HEADER" && doubling 60 '.reg .b32 r; mov.u32 r, 1;' && overrun_after k f60; } >a.ptx
    run 0 ptx-lint a.ptx
    reports warning:out-of-bounds
}

test_a_kernel_whose_calls_lead_too_far_is_named() {
    { printf %s "$HEADER" && doubling 60 'bar.sync 0;' && overrun_after k f60; } >a.ptx
    run 1 ptx-lint --deny=correctness a.ptx
    has out "'k' was not fully checked: its calls lead to too much code"
}

test_an_address_of_too_many_steps_is_named() {
    {
        printf '%s' "$HEADER" '.entry k() { .shared .b8 tile[64]; .reg .b32 at, t; mov.u32 t, %tid.x;'
        seq -f 'xor.b32 t, t, %g;' 200
        echo 'mov.u32 at, tile; add.u32 at, at, t; st.shared.u8 [at], 0; }'
    } >a.ptx
    run 0 ptx-lint a.ptx
    has out "'k' was not fully checked"
}

test_many_copies_in_flight_stay_within_the_work_bounds() {
    {
        printf '%s' "$HEADER" '.extern .shared .align 16 .b8 s[];
.entry k(.param .u64 in) .reqntid 1 { .reg .b64 x; .reg .b32 r; ld.param.u64 x, [in];'
        seq -f 'cp.async.ca.shared.global [s+%g], [x], 16; cp.async.commit_group;' 0 16 65536
        echo 'cp.async.wait_all; ld.shared.u32 r, [s]; }'
    } >a.ptx
    run 0 ptx-lint a.ptx
    empty out
}

test_thousands_of_mbarriers_stay_within_the_work_bounds() {
    {
        printf '%s' "$HEADER" '.extern .shared .align 8 .b8 s[];
.entry k() .reqntid 128 { .reg .b32 t; .reg .pred p; mov.u32 t, %tid.x; setp.eq.u32 p, t, 0;'
        seq -f '@p mbarrier.init.shared.b64 [s+%g], 128;' 0 8 32760
        echo 'bar.sync 0;'
        seq -f 'mbarrier.arrive.shared.b64 _, [s+%g];' 0 8 32760
        echo '}'
    } >a.ptx
    run 0 ptx-lint a.ptx
    empty out
    sed -i /bar.sync/d a.ptx
    run 0 ptx-lint a.ptx
    reports warning:uninit-mbarrier
}

test_options_apply_in_order() {
    faulty a.ptx
    run 0 ptx-lint a.ptx
    reports warning:undeclared-file
    run 0 ptx-lint --disable=all --enable=performance a.ptx
    reports warning:int64-division
    run 0 ptx-lint --enable=performance --disable=all a.ptx
    empty out
    run 1 ptx-lint a.ptx --deny=wgmma-sync,int64-division
    reports 'warning:undeclared-file error:int64-division'
    run 0 ptx-lint --deny=correctness a.ptx
}

test_enabling_keeps_a_rule_denied() {
    faulty a.ptx
    run 1 ptx-lint --deny=debug-info --enable=all a.ptx
    reports 'error:undeclared-file warning:int64-division'
    run 0 ptx-lint --deny=all --disable=all --enable=debug-info a.ptx
    reports warning:undeclared-file
}

test_an_unknown_name_is_a_usage_error() {
    local option
    faulty a.ptx
    for option in enable disable deny explain; do
        run 2 ptx-lint "--$option=wgma-sync" a.ptx
        has err "did you mean 'wgmma-sync'?"
        empty out
    done
    run 2 ptx-lint --deny=all,nothing a.ptx
    has err "named 'nothing'"
    run 2 ptx-lint --deny= a.ptx
}

test_list_rules_shows_the_levels_in_force() {
    echo --deny=wgmma-sync >.ptx-lint
    run 0 ptx-lint --list-rules --enable=local-memory
    awk '{ print $1, $2, $3 }' out >levels
    has levels 'wgmma-sync correctness deny'
    has levels 'local-memory performance warn'
    has levels 'unreachable-code tidiness off'
}

test_explain_shows_one_rule() {
    run 0 ptx-lint --explain cp-async-wait
    has out cp.async.wait_all
    [[ $(grep -c '^## ' out) == 1 ]]
}

test_explain_shows_the_forms_of_an_instruction() {
    local spelling
    for spelling in shfl cp.async.ca mma.m8n8k32 ld.acquire.gpu.global.v2.f32 tex.2d.v4.f32.f32 \
        elect.sync; do
        run 0 ptx-lint --explain="$spelling"
        cat out >>all
    done
    golden instructions/explain.txt all
}

test_explain_says_what_is_wrong_with_a_spelling() {
    run 2 ptx-lint --explain=ld.globl
    has err "did you mean '.global'?"
    empty out
}

test_findings_reach_every_format() {
    faulty a.ptx
    run 0 ptx-lint --format=json a.ptx
    has out '"rule": "undeclared-file"'
    run 0 ptx-lint --format=sarif a.ptx
    has out '"ruleId": "undeclared-file"'
    has out '"id": "undeclared-file"'
    run 1 ptx-lint --format=github --deny=undeclared-file a.ptx
    has out '::error file=a.ptx,line=5'
}

test_each_file_gets_the_nearest_configuration() {
    faulty a/deep/x.ptx && faulty b/x.ptx && faulty c/x.ptx
    echo --deny=undeclared-file >.ptx-lint
    echo --enable=int64-division >b/.ptx-lint
    run 1 ptx-lint .
    reports 'error:undeclared-file warning:undeclared-file warning:int64-division error:undeclared-file'
    cd a/deep
    run 1 ptx-lint x.ptx
    run 1 ptx-lint <x.ptx
    run 0 ptx-lint --stdin-filename=../../b/not/there.ptx <x.ptx
}

test_the_command_line_overrides_the_configuration() {
    faulty a.ptx
    printf '%s\n' --deny=all --target=sm_80 >.ptx-lint
    echo --disable=all >other
    run 0 ptx-lint --disable=all a.ptx
    run 0 ptx-lint --no-config a.ptx
    reports warning:undeclared-file
    run 0 ptx-lint --config=other a.ptx
    empty out
    printf '%s' "$HEADER" '.visible .entry k() { wgmma.fence.sync.aligned; }' >hopper.ptx
    run 1 ptx-lint hopper.ptx
    run 0 ptx-lint --target=sm_90a hopper.ptx
}

test_a_configuration_as_people_save_it() {
    faulty a.ptx
    printf '\xef\xbb\xbf# r\xc3\xa8gles\r\n\r\n  disable all # first\r\n--deny = wgmma-sync, performance\0' >.ptx-lint
    run 1 ptx-lint a.ptx
    reports error:int64-division
}

test_a_mistake_in_a_configuration_names_its_line() {
    faulty a.ptx
    printf '\n--deny=wgma-sync\n' >.ptx-lint
    run 2 ptx-lint a.ptx
    has err ".ptx-lint:2: no rule or group is named 'wgma-sync'"
    empty out
    echo --format=json >.ptx-lint
    run 2 ptx-lint a.ptx
    has err '.ptx-lint:1: expected --enable'
    echo --deny >.ptx-lint
    run 2 ptx-lint a.ptx
    has err 'needs a value'
    printf '\xff\xfe-\0-\0d\0' >.ptx-lint
    run 2 ptx-lint a.ptx
    has err UTF-16
    truncate -s 5M .ptx-lint
    run 2 ptx-lint a.ptx
    has err 'limit of 4 MiB'
    rm .ptx-lint && mkfifo .ptx-lint
    run 2 ptx-lint a.ptx
    has err 'not a regular file'
    rm .ptx-lint && ln -s nowhere .ptx-lint
    run 2 ptx-lint a.ptx
    has err 'cannot read'
    run 2 ptx-lint --config=missing a.ptx
}

test_calls_are_followed_128_deep() {
    {
        printf '%s' "$HEADER" '.func f0() { bar.sync 0; }'
        seq 140 | awk '{ print ".func f" $1 "() { call f" $1 - 1 "; }" }'
        echo '.entry shallow() { call f120; } .entry deep() { call f140; }'
    } >a.ptx
    run 1 ptx-lint --deny=correctness a.ptx
    has out "'deep' was not fully checked: its calls are nested too deeply"
    lacks out "'shallow' was"
}

run_tests
