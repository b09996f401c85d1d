# Sourced by each command-line test, which defines test_* functions and then calls run_tests.
# Each function runs in an empty folder of its own, and stops at its first failing command.
# shellcheck shell=bash

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
CORPUS=$ROOT/tests/ptx-corpus
GOLDEN=$ROOT/tests/golden
HEADER=$'.version 9.2\n.target sm_90a\n.address_size 64\n'
# shellcheck disable=SC2034
HOSTILE_NAME=$'a"b\\c\n::error::x,y%0A \e[31m\xff\xc2\x9b.ptx'
export CORPUS GOLDEN HEADER PATH=$BUILD/bin:$PATH LC_ALL=C
unset NO_COLOR
readonly SKIPPED=77

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

skip() {
    printf '%s\n' "$*" >&2
    exit $SKIPPED
}

# need PROGRAM...: skips the test when one is not on PATH. A ptxas must be the release that the
# checker follows.
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not on PATH"
        if [[ $program == ptxas && $(ptxas --version) != *'release 13.2,'* ]]; then
            skip "the ptxas on PATH is not release 13.2"
        fi
    done
}

# compile SOURCE: makes ./program.
compile() {
    local flags
    read -ra flags <<<"${CFLAGS:-} ${LDFLAGS:-}"
    ${CC:-cc} "${flags[@]}" -std=c99 -Wall -Wextra -Werror -I"$ROOT/include" -o program "$1" \
        -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lptx-elf -lptx-run -lptx
}

# has_ptxas: for a test that goes on without it. The suite then says so.
has_ptxas() {
    (need ptxas) 2>../without-ptxas && rm ../without-ptxas
}

# run STATUS COMMAND...: the command must exit with STATUS. It writes to the files `out` and `err`.
run() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [[ $status == "$expected" ]] || fail "$*: exit $status, not $expected"$'\n'"$(head -n 20 out err)"
}

# has FILE TEXT, lacks FILE TEXT: TEXT is a fixed string within one line.
has() {
    grep -qaF -- "$2" "$1" || fail "no '$2' in $1:"$'\n'"$(head -n 40 "$1")"
}

lacks() {
    if grep -qaF -- "$2" "$1"; then fail "'$2' is in $1"; fi
}

empty() {
    [[ -e $1 && ! -s $1 ]] || fail "$1 is not empty:"$'\n'"$(head -n 20 "$1")"
}

# same EXPECTED ACTUAL: EXPECTED may be - for standard input.
same() {
    diff -au -- "$1" "$2" >&2 || fail "$2 differs"
}

# golden NAME ACTUAL: compares with tests/golden/NAME, or rewrites that if UPDATE_GOLDEN is set.
golden() {
    if [[ -n ${UPDATE_GOLDEN:-} ]]; then cp -- "$2" "$GOLDEN/$1"; fi
    same "$GOLDEN/$1" "$2"
}

# holds FILTER [JQ_OPTION]...: jq's filter must be true of the file `out`.
holds() {
    jq -e "$@" out >/dev/null || fail "not true: $1"$'\n'"$(head -n 80 out)"
}

# is_plain FILE: it is UTF-8 without control characters.
is_plain() {
    iconv -f UTF-8 -t UTF-8 "$1" >/dev/null
    if grep -aqP '[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]' "$1"; then fail "controls in $1"; fi
}

# Root's right to ignore modes would hide what other users meet.
as_plain_user() {
    if [[ $EUID == 0 ]]; then setpriv --bounding-set=-dac_override,-dac_read_search "$@"; else "$@"; fi
}

run_test() {
    set -eEu -o pipefail
    trap '[[ $? == "$SKIPPED" ]] || echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
    cd "$1"
    "$2"
}

run_tests() {
    local suite name scratch passed=0 failed=0 skipped=0
    suite=$(basename "$0" _test.sh)
    scratch=$(mktemp -d)
    for name in $(compgen -A function "test_${ONLY:-}"); do
        mkdir "$scratch/$name"
        (run_test "$scratch/$name" "$name") </dev/null >"$scratch/log" 2>&1
        case $? in
        0) passed=$((passed + 1)) ;;
        "$SKIPPED") skipped=$((skipped + 1)); echo "SKIP $suite $name: $(tail -n 1 "$scratch/log")" ;;
        *) failed=$((failed + 1)); echo "FAIL $suite $name"; sed 's/^/    /' "$scratch/log" ;;
        esac
    done
    if [[ -e $scratch/without-ptxas ]]; then
        echo "SKIP $suite, its comparisons with ptxas: $(<"$scratch/without-ptxas")"
    fi
    chmod -R u+rwX "$scratch"
    rm -rf "$scratch"
    echo "$suite: $passed passed, $failed failed, $skipped skipped"
    [[ $failed == 0 && $((passed + skipped)) -gt 0 ]]
}
