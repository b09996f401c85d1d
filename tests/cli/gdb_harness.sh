# What the tests of debuggers share.
# shellcheck shell=bash source=harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

# shellcheck disable=SC2034
TOUR='tour.ptx tour --block=64 --grid=2 --shared=256 out:f32:128:- 2'

fetch_programs() {
    cp "$ROOT"/tests/debug/*.{cu,ptx} .
}

# converse DEBUGGER TARGET: reads a script. A line that starts with `> ` is a command, and any other
# is a text that the answer to the command before it must hold. All the answers are in `out`.
converse() {
    local line arguments=() count=0
    need "$1"
    cat >script
    while IFS= read -r line; do
        [[ $line != '> '* ]] || arguments+=(-ex 'echo @@\n' -ex "${line#> }")
    done <script
    timeout 60 "$1" -q -nx -batch -iex 'set debuginfod enabled off' \
        -iex 'set breakpoint pending on' -ex "$2" "${arguments[@]}" >out 2>&1 || true
    awk '/@@$/ { count++; printf "" >("answer" count); next } { print >("answer" count + 0) }' out
    while IFS= read -r line; do
        if [[ $line == '> '* ]]; then
            count=$((count + 1))
        else
            grep -qF -- "$line" "answer$count" || fail "no '$line' in answer $count:"$'\n'"$(cat out)"
        fi
    done <script
}

# debug COMMAND_LINE: the same, with gdb on what ptx-run runs.
debug() {
    fetch_programs
    converse gdb "target remote | ptx-run --gdb-stdio $1"
}
