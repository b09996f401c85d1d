#!/usr/bin/env bash
# ptx-inspect requires.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# kernel STATEMENT...: a module whose statements start on line 6.
kernel() {
    printf '%s.entry k()\n{\n' "$HEADER"
    printf '%s\n' "$@" '}'
}

test_each_directive_comes_with_the_line_that_demands_it() {
    kernel '.reg .b32 r;' 'activemask.b32 r;' 'add.f16x2 r, r, r;' >portable.ptx
    kernel 'tcgen05.fence::before_thread_sync;' >special.ptx
    kernel 'ret;' >plain.ptx
    for name in portable special plain; do ptx-inspect requires $name.ptx; done >out
    golden inspect/requires.txt out
}

test_json_lists_the_headers() {
    kernel 'ret;' 'wgmma.fence.sync.aligned;' >k.ptx
    run 0 ptx-inspect requires --format=json k.ptx
    holds '[.format, .version, .path, .later_targets] == ["ptx-requires", 1, "k.ptx", false]'
    holds '[.ptx_version, .target] | map([.value, .line]) == [["8.0", 7], ["sm_90a", 7]]'
    holds '.headers == [{target: "sm_90a", ptx_version: "8.0"}]'
}

test_features_of_different_targets_are_both_named() {
    kernel 'wgmma.fence.sync.aligned;' 'tcgen05.fence::before_thread_sync;' >k.ptx
    run 1 ptx-inspect requires k.ptx
    empty out
    has err 'k.ptx:7:1: error: no version and target have all that the module uses'
    has err "k.ptx:6:1: note: 'wgmma.fence"
}

test_optix_calls_need_the_option() {
    kernel 'call _optix_terminate_ray, ();' >k.ptx
    run 1 ptx-inspect requires k.ptx
    has err 'no known .version and .target make the module valid'
    run 0 ptx-inspect requires --optix k.ptx
}

# assembles FILE VERSION TARGET
assembles() {
    local arch=${3#sm_}
    ((${arch%[af]} >= 75)) || arch=75
    sed -E "s/^\.version [0-9.]+/.version $2/; s/^\.target sm_[0-9af]+/.target $3/" "$1" >retargeted.ptx
    ptxas -c "-arch=compute_$arch" retargeted.ptx -o /dev/null 2>err
}

test_ptxas_takes_the_header_and_not_the_version_before() {
    local file version target before
    local -A steps=([4.0]=3.2 [5.0]=4.3 [6.0]=5.0 [7.0]=6.5 [8.0]=7.8 [9.0]=8.8)
    need ptxas
    for file in "$CORPUS"/*.ptx; do
        ptx-inspect requires "$file" >out
        { read -r _ version _ && read -r _ target _; } <out
        assembles "$file" "$version" "$target" || fail "$file: $version $target: $(<err)"
        before=${steps[$version]:-${version%.*}.$((${version#*.} - 1))}
        if [[ $version != 3.1 ]] && assembles "$file" "$before" "$target"; then
            fail "$file: $before is enough"
        fi
    done
}

run_tests
