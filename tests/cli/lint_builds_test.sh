#!/usr/bin/env bash
# ptx-lint as a gate on what builds produce: binaries, copies of a fault, comments in the source,
# exclusions and baselines.
# shellcheck disable=SC2016
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"
# shellcheck source=containers.sh
. "$(dirname "$0")/containers.sh"

# overrun NAME LINE...: a kernel that stores past its array once for each LINE of k.cu.
overrun() {
    local line
    printf '.visible .entry %s() {\n.shared .align 4 .b8 tile[128];\n' "$1"
    for line in "${@:2}"; do printf '.loc 1 %s 3\nst.shared.u32 [tile+128], 0;\n' "$line"; done
    printf 'ret;\n}\n'
}

# module [SOURCE]: the functions on standard input, as if compiled from SOURCE.
module() {
    printf '%s.file 1 "%s"\n' "$HEADER" "${1:-k.cu}"
    cat
}

# findings COUNT: the text in `out` has that many.
findings() {
    [[ $(grep -acE '^[^ ].*: (error|warning): ' out) == "$1" ]] || fail "not $1:"$'\n'"$(cat out)"
}

test_a_finding_in_a_binary_names_its_module_function_and_source_line() {
    overrun _ZN2ns1kEPi 5 | module >k.ptx
    object_of k.o k.ptx
    run 0 ptx-lint k.o
    has out 'k.o:sm_90:8:15: warning: '
    has out 'k.cu:5:3: note: '
    has out "in the function 'ns::k(int*)'"
    run 0 ptx-lint --format=github k.o
    has out '::warning file=k.cu,line=5,'
}

test_a_private_name_of_relocatable_code_is_demangled_and_followed() {
    overrun __nv_static_21__9a76563c_4_k_cu_main__Z1kv 5 | module >k.ptx
    run 0 ptx-lint --format=json k.ptx
    holds '.files[0].findings[0].function == "k()"'
    mv out known.json
    sed -i s/9a76563c/0badcafe/ k.ptx
    run 0 ptx-lint --deny=correctness --baseline=known.json k.ptx
}

test_text_can_lead_with_the_source_line() {
    overrun k 5 | module >k.ptx
    run 0 ptx-lint --locations=source k.ptx
    head -n 1 out | grep -q '^k\.cu:5:3: warning: .* \[out-of-bounds\]$'
    has out 'k.ptx:8:15: note: the finding is here in the PTX'
}

test_instances_unrolled_copies_and_containers_are_one_finding() {
    { overrun _Z1kILi1EEvv 5 5 5 && overrun _Z1kILi2EEvv 5; } | module >k.ptx
    mkdir build
    object_of build/k.o k.ptx
    ar rcs build/libk.a build/k.o
    run 0 ptx-lint k.ptx build
    findings 1
    has out 'this file has 3 more copies of the fault'
}

# As in a fat binary with a cubin for one architecture, and PTX for another.
test_a_copy_without_source_lines_follows_the_one_with_them() {
    overrun _Z1kv 1 | module >located.ptx
    { overrun _Z1kv 1 && overrun _Z4onlyv 1; } | module | grep -v '^\.loc' >bare.ptx
    object_of k.o bare.ptx located.ptx
    run 0 ptx-lint --format=json k.o
    holds '[.files[0].findings[] | [.function, .repeats, .notes[-1].source_file]] ==
           [["only()", 0, null], ["k()", 1, "k.cu"]]'
    echo 'a; // ptx-lint: disable=out-of-bounds' >k.cu
    run 0 ptx-lint --format=json k.o
    holds '[.files[0].findings[].function] == ["only()"]'
}

test_faults_on_two_lines_stay_two() {
    overrun k 5 6 | module >k.ptx
    run 0 ptx-lint k.ptx
    findings 2
}

# twice FIRST [SECOND]: a kernel with one mistake that shows at each instruction. They come from
# lines 1 and 2 of k.cu.
twice() {
    module <<EOF
.visible .entry k(.param .u64 out) .reqntid 64 {
.shared .align 4 .b8 odd[4], tile[8192]; // declared
.reg .b32 t, row, word, v; .reg .b64 far, raw; .reg .pred few;
mov.u32 t, %tid.x; setp.lt.u32 few, t, 5; st.shared.u8 [odd], 0;
mov.u32 row, tile; mad.lo.u32 word, t, 4, row; mad.lo.u32 row, t, 128, row; mov.u64 raw, tile;
ld.param.u64 far, [out]; mad.wide.u32 far, t, 128, far;
.loc 1 1 1
$1 // first
.loc 1 2 1
${2:-}
ret; }
EOF
}

# excuses_only_the_first RULE FIRST [SECOND]: by a comment or a baseline, with source lines or without.
excuses_only_the_first() {
    local lint=(ptx-lint --disable=all --deny="$1")
    twice "$2" >one.ptx && twice "$2" "${3:-$2}" >two.ptx
    printf 'a;\nb;\n' >k.cu
    run 1 "${lint[@]}" --format=json one.ptx
    mv out known.json
    run 0 "${lint[@]}" --baseline=known.json one.ptx
    run 1 "${lint[@]}" --baseline=known.json two.ptx
    findings 1 && has out k.cu:2:1
    printf 'a; // ptx-lint: disable=%s\nb;\n' "$1" >k.cu
    run 0 "${lint[@]}" one.ptx
    run 1 "${lint[@]}" two.ptx

    sed -i '/^\.loc/d' one.ptx two.ptx
    cp one.ptx k.ptx
    run 1 "${lint[@]}" --format=json k.ptx
    mv out known.json
    run 0 "${lint[@]}" --baseline=known.json k.ptx
    cp two.ptx k.ptx
    run 1 "${lint[@]}" --baseline=known.json k.ptx
    findings 1 && has out 'note: the same mistake shows here too'
    sed -i "s/ first$/ ptx-lint: disable=$1/" one.ptx two.ptx
    run 0 "${lint[@]}" one.ptx
    run 1 "${lint[@]}" two.ptx
}

test_excusing_one_line_of_a_mistake_excuses_no_other() {
    excuses_only_the_first out-of-bounds 'st.shared.u32 [tile+8192], 0;'
    excuses_only_the_first misaligned-access 'st.shared.u32 [tile+2], 0;'
    excuses_only_the_first misaligned-access 'st.shared.u64 [tile], 0;'
    excuses_only_the_first address-space-mismatch 'st.u32 [raw], 0;'
    excuses_only_the_first divergent-barrier '@few bar.sync 0; st.global.u32 [far], 0;'
    excuses_only_the_first divergent-aligned '@few movmatrix.sync.aligned.m8n8.trans.b16 v, t;'
    excuses_only_the_first missing-barrier \
        'st.shared.u32 [word], 0; ld.shared.u32 v, [word+128]; st.global.u32 [far], v; bar.sync 0;'
    excuses_only_the_first bulk-copy-wait \
        'cp.async.bulk.global.shared::cta.bulk_group [far], [tile], 16; st.shared.u32 [tile], 0;'
    excuses_only_the_first uninit-mbarrier 'mbarrier.try_wait.parity.shared.b64 few, [tile], 0;' \
        'mbarrier.try_wait.parity.shared.b64 few, [tile+8], 0;'
    excuses_only_the_first bank-conflict 'st.shared.u32 [row], 0;'
    excuses_only_the_first uncoalesced-access 'st.global.u32 [far], 0;'
}

# one_finding_until_excused RULE START USE [END]: both lines of `twice` lack the same wait.
one_finding_until_excused() {
    local lint=(ptx-lint --disable=all --deny="$1") version
    local around="s|^\.loc 1 1 1|$2\n&|; s|^ret;|${4:-} &|"
    twice "$3" | sed "$around" >one.ptx
    twice "$3" "$3" | sed "$around" >two.ptx
    for version in with_lines without; do
        printf 'a;\nb;\n' >k.cu
        cp one.ptx k.ptx
        run 1 "${lint[@]}" --format=json k.ptx
        mv out known.json
        cp two.ptx k.ptx
        run 1 "${lint[@]}" --format=json k.ptx
        holds '[.files[0].findings[].places] == [2]'
        mv out both.json
        run 0 "${lint[@]}" --baseline=both.json k.ptx
        run 1 "${lint[@]}" --baseline=known.json k.ptx
        if [[ $version == with_lines ]]; then
            printf 'a; // ptx-lint: disable=%s\nb;\n' "$1" >k.cu
        else
            sed -i "s/ first$/ ptx-lint: disable=$1/" one.ptx two.ptx
        fi
        run 0 "${lint[@]}" one.ptx
        run 1 "${lint[@]}" --format=json two.ptx
        holds '[.files[0].findings[].places] == [1]'
        sed -i '/^\.loc/d' one.ptx two.ptx
    done
}

test_excusing_the_first_use_that_lacks_a_wait_shows_the_next() {
    local load='ld.shared.u32 v, [tile]; st.global.u32 [far], v;'
    local bulk='cp.async.bulk.global.shared::cta.bulk_group [far], [tile], 16;'
    local mma='wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {v, row}, far, raw, 0, 1, 1, 0, 0;'
    one_finding_until_excused cp-async-wait 'cp.async.ca.shared.global [tile], [far], 16;' "$load"
    one_finding_until_excused bulk-copy-wait "$bulk" 'st.shared.u32 [tile], 0;'
    one_finding_until_excused bulk-copy-wait \
        'cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [far], 16, [tile+64];' \
        "$load"
    one_finding_until_excused missing-proxy-fence 'st.shared.u32 [tile], 0;' "$bulk"
    one_finding_until_excused wgmma-sync '' "$mma"
    one_finding_until_excused wgmma-sync "wgmma.fence.sync.aligned; $mma" 'st.global.u32 [far], v;'
    one_finding_until_excused wgmma-sync \
        "wgmma.fence.sync.aligned; $mma wgmma.commit_group.sync.aligned;" 'st.global.u32 [far], v;'
    one_finding_until_excused cluster-lifetime 'mapa.shared::cluster.u32 row, tile, 1;' \
        'st.shared::cluster.u32 [row], 0;' 'barrier.cluster.arrive; barrier.cluster.wait;'
    one_finding_until_excused missing-barrier 'st.shared.u32 [word], 0;' "$load"
    one_finding_until_excused uninit-mbarrier '@few mbarrier.init.shared.b64 [tile], 1;' \
        'mbarrier.arrive.shared.b64 _, [tile];'
}

test_a_comment_on_the_culprit_covers_every_place() {
    twice 'st.shared.u32 [tile+8192], 0;' 'st.shared.u32 [tile+8196], 0;' |
        sed 's/ declared$/ ptx-lint: disable=out-of-bounds/' >k.ptx
    run 0 ptx-lint --disable=all --deny=out-of-bounds k.ptx
}

test_each_call_that_leads_to_an_overrun_is_a_fault() {
    module >k.ptx <<'EOF'
.func clear(.reg .b32 at) {
.loc 1 1 1
st.shared.u32 [at], 0; ret; }
.visible .entry k() {
.shared .align 4 .b8 tile[128]; .reg .b32 a, b;
mov.u32 a, tile+128; mov.u32 b, tile+128;
.loc 1 5 1
call clear, (a);
.loc 1 6 1
call clear, (b);
ret; }
EOF
    run 0 ptx-lint k.ptx
    findings 2
}

test_without_source_lines_the_instances_of_a_template_are_still_one() {
    { overrun _Z1kILi1EEvv 5 && overrun _Z1kILi2EEvv 5 && overrun _Z5otherv 5; } | module |
        grep -v '^\.loc' >k.ptx
    run 0 ptx-lint k.ptx
    findings 2
}

test_files_written_by_hand_each_keep_their_finding() {
    tee a.ptx >b.ptx <<<"$OVERRUN_PTX"
    run 0 ptx-lint a.ptx b.ptx
    findings 2
}

test_a_syntax_error_names_its_source_line_once() {
    overrun k 4 4 | sed 's/], 0/] 0/' | module >k.ptx
    run 1 ptx-lint k.ptx
    findings 1
    has out 'k.cu:4:3: note: '
}

test_a_comment_in_the_source_suppresses() {
    printf '%s\n' 'a; // ptx-lint: disable=out-of-bounds' '/* ptx-lint: disable=race,correctness */' \
        'b;' 'c; // ptx-lint: disable=uninit-read' 'd("// ptx-lint: disable=all");' \
        'e; // ptx-lint: disable=all: on purpose' 'f;' | sed 's/$/\r/' >k.cu
    overrun k 1 3 4 5 6 7 | module >k.ptx
    run 0 ptx-lint --format=json k.ptx
    holds '[.files[0].findings[].notes[-1].line] == [4, 5, 7]'
    echo '// ptx-lint: disable-file=out-of-bounds' >>k.cu
    run 0 ptx-lint --deny=correctness k.ptx
    empty out
}

test_a_source_is_read_however_it_was_saved() {
    local comment='// ptx-lint: disable=out-of-bounds' text
    overrun k 1 3 4 | module >k.ptx
    for text in "\xef\xbb\xbf$comment\n\n$comment\nb;" "a; $comment\r\rb; $comment\rc; $comment" \
        "a; $comment\0\n\nb; ${comment// /\\xc2\\xa0}\nc; $comment"; do
        printf '%b' "$text" >k.cu
        run 0 ptx-lint k.ptx
        empty out
    done
}

test_a_comment_in_the_source_hides_no_error_of_the_checker() {
    echo 'a; // ptx-lint: disable=all' >k.cu
    overrun k 1 | sed 's/st\.shared/st.sharde/' | module >k.ptx
    run 1 ptx-lint k.ptx
}

test_a_source_that_is_a_pipe_is_not_read() {
    mkfifo k.cu
    overrun k 1 | module >k.ptx
    run 0 timeout 10 ptx-lint k.ptx
    findings 1
}

test_a_comment_reaches_past_a_loc() {
    overrun k 5 6 | sed 's|^\.loc 1 5|// ptx-lint: disable=out-of-bounds\n&|' | module >k.ptx
    run 0 ptx-lint k.ptx
    findings 1
    has out 'k.cu:6:'
}

test_inputs_and_sources_can_be_excluded() {
    mkdir -p build/vendor
    overrun a 5 | module >build/vendor/a.ptx
    overrun b 5 | module third/b.cuh >build/b.ptx
    overrun c 6 | module >build/c.ptx
    run 0 ptx-lint --exclude=vendor --exclude=third build
    findings 1
    has out 'k.cu:6:'
    printf '%s\n' exclude=vendor exclude=third >.ptx-lint
    run 0 ptx-lint build
    findings 1
}

test_excluding_all_of_a_folder_does_not_pass() {
    mkdir build
    overrun k 5 | module >build/k.ptx
    echo 'exclude=*.ptx' >.ptx-lint
    run 2 ptx-lint build
    has err 'nothing is checked'
    run 0 ptx-lint build/k.ptx
}

test_checking_nothing_does_not_pass() {
    mkdir build
    : >empty.ptx
    echo '// only this' >comment.ptx
    host_object host.o
    run 2 ptx-lint build
    for input in empty.ptx comment.ptx host.o; do
        run 1 ptx-lint "$input"
        has err 'holds no PTX'
    done
}

test_a_baseline_hides_what_it_has_wherever_that_has_moved() {
    printf '%s\n' 'old;' >k.cu
    overrun _Z1kv 1 | module >k.ptx
    run 1 ptx-lint --deny=correctness --format=json k.ptx
    mv out known.json
    printf '%s\n' 'fresh;' '' '  old;' >k.cu
    overrun _Z1ki 3 | module >k.ptx
    object_of k.o k.ptx
    run 0 ptx-lint --deny=correctness --baseline=known.json k.o
    empty out
    overrun _Z1ki 1 3 | module >k.ptx
    run 1 ptx-lint --deny=correctness --baseline=known.json k.ptx
    findings 1
    has out 'k.cu:1:'
}

test_a_baseline_excuses_nothing_in_another_file_or_function() {
    overrun k 5 | module >k.ptx
    ptx-lint --format=json k.ptx >known.json
    overrun other 5 | module >k.ptx
    run 1 ptx-lint --deny=correctness --baseline=known.json k.ptx
    overrun k 5 | module other.cu >k.ptx
    run 1 ptx-lint --deny=correctness --baseline=known.json k.ptx
}

test_a_report_of_the_first_release_is_a_baseline() {
    overrun k 5 5 | module >k.ptx
    run 0 ptx-lint --deny=correctness --baseline="$GOLDEN/lint-report-1.json" k.ptx
    overrun k 5 5 6 | module >k.ptx
    run 1 ptx-lint --deny=correctness --baseline="$GOLDEN/lint-report-1.json" k.ptx
    findings 1
    has out 'k.cu:6:'
}

test_a_baseline_opens_however_it_was_saved() {
    overrun k 5 | module >k.ptx
    { printf '\xef\xbb\xbf' && ptx-lint --format=json k.ptx | sed 's/$/\r/'; } >known.json
    run 0 ptx-lint --deny=correctness --baseline=known.json k.ptx
}

test_a_baseline_is_read_one_file_at_a_time() {
    overrun k 5 | module >k.ptx
    ptx-lint --format=json k.ptx |
        jq -S '.files = [range(20000) | {path: "\(.)", findings: [], more: [range(40)]}] + .files' \
            >known.json
    if ! grep -qa __asan_init "$BUILD/bin/ptx-lint"; then ulimit -d 20000; fi
    run 0 ptx-lint --deny=correctness --baseline=known.json k.ptx
}

test_an_endless_entry_of_a_baseline_is_refused() {
    run 2 ptx-lint --baseline=<(echo '{"files": [{' && yes '') /dev/null
    has err 'larger than the limit of 64 MiB'
}

test_a_baseline_that_cannot_be_used_never_passes() {
    local text
    overrun k | module >k.ptx
    run 2 ptx-lint --baseline=absent.json k.ptx
    for text in '' '{"version": 1, "files": [' '[]' '{"version": 2, "files": []}' \
        '{"version": 1, "files": [{}]}' "$(ptx-inspect stats --format=json k.ptx)"; do
        printf '%s' "$text" >known.json
        run 2 ptx-lint --baseline=known.json k.ptx
        has err known.json
    done
}

test_arch_asks_what_ptxas_asks() {
    overrun k | module | sed 's/sm_90a/sm_90/' >k.ptx
    run 0 ptx-lint --target=sm_80 k.ptx
    run 1 ptx-lint --arch=sm_80 k.ptx
    has out sm_90
    run 0 ptx-lint --arch=sm_100 k.ptx
    run 2 ptx-lint --arch=ampere k.ptx
}

test_the_hook_fails_on_correctness_but_leaves_a_disabled_rule_off() {
    local hook
    read -ra hook < <(sed -n 's/^  entry: \(ptx-lint.*\)/\1/p' "$ROOT/.pre-commit-hooks.yaml")
    cp "$ROOT/examples/stage.ptx" .
    run 1 "${hook[@]}" stage.ptx
    has out '[misaligned-access]'
    echo disable=misaligned-access >.ptx-lint
    run 0 "${hook[@]}" stage.ptx
}

test_a_configuration_with_bare_returns_is_read() {
    overrun k 5 | module >k.ptx
    printf '# old line ends\r--deny=correctness\r' >.ptx-lint
    run 1 ptx-lint k.ptx
}

test_a_configuration_that_cannot_be_looked_for_is_an_error() {
    mkdir -p locked/work
    cd locked/work
    overrun k 5 | module >k.ptx
    chmod 0 ..
    run 2 as_plain_user ptx-lint k.ptx
    has err 'cannot look for'
    echo deny=correctness >.ptx-lint
    run 1 as_plain_user ptx-lint k.ptx
}

test_a_configuration_that_leads_nowhere_is_an_error() {
    overrun k | module >k.ptx
    ln -s absent .ptx-lint
    run 2 ptx-lint k.ptx
}

test_source_paths_name_the_real_file() {
    mkdir build é
    ln -s é link
    : >é/k.cu
    overrun a 5 | module '../\303\251/k.cu' >build/a.ptx
    overrun b 6 | module "$PWD/build/../link/k.cu" >build/b.ptx
    run 0 ptx-lint --format=github --locations=source build
    has out 'file=é/k.cu,line=5,'
    has out 'file=é/k.cu,line=6,'
}

test_no_path_starts_a_workflow_command() {
    overrun k 5 | module '::error::x.cu' >::warning::k.ptx
    for locations in ptx source; do
        run 0 ptx-lint --locations=$locations ::warning::k.ptx
        findings 1
        if grep -q '^ *::' out; then fail "$(cat out)"; fi
    done
}

test_sarif_links_each_note_and_has_help_for_each_rule() {
    overrun k 5 | module >k.ptx
    run 0 ptx-lint --format=sarif k.ptx
    holds '.runs[0].tool.driver.rules | all(.help.text != "" and .help.text != null)'
    holds '.runs[0].results[0] | .message.text as $text | (.relatedLocations | length) == 2 and
           all(.relatedLocations[]; .id as $id | $text | contains("](\($id))"))'
}

test_sarif_of_an_empty_file_has_a_region_and_a_failed_run() {
    : >empty.ptx
    run 1 ptx-lint --format=sarif empty.ptx
    holds '.runs[0].results[0].locations[0].physicalLocation.region.startLine == 1'
    holds '.runs[0].invocations[0].executionSuccessful == false'
    mkdir build
    run 2 ptx-lint --format=sarif build
    holds '.runs[0].invocations[0].executionSuccessful == false'
}

test_sarif_tells_of_dropped_errors() {
    printf '%s.entry k() { bra a; bra b; bra c; }\n' "$HEADER" >k.ptx
    run 1 ptx-lint --format=sarif --max-errors=1 k.ptx
    holds '.runs[0].invocations[0].toolExecutionNotifications[0].message.text | startswith("2 more")'
}

test_sarif_keeps_25000_results_with_the_errors_among_them() {
    { printf '%s.entry k() {\n' "$HEADER" && seq -f 'idle%g:' 25001 && echo '}'; } >a.ptx
    printf '%s.entry k() { bra missing; }\n' "$HEADER" >b.ptx
    run 1 ptx-lint --enable=unused-declaration --format=sarif a.ptx b.ptx
    [[ $(grep -c '"ruleId"' out) == 25000 && $(grep -c '"level": "error"' out) == 1 ]]
    has err '2 more results are left out'
}

test_syntax_errors_past_the_cap_are_only_counted() {
    head -c 300000 /dev/zero | tr '\0' ';' >k.ptx
    if ! grep -qa __asan_init "$BUILD/bin/ptx-lint"; then ulimit -d 100000; fi
    run 1 ptx-lint -j1 k.ptx
    has err '299980 more errors'
}

run_tests
