# What the tests of ptxfmt's files share.
# shellcheck shell=bash disable=SC2034 source=harness.sh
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

# injecting CALLS:FAULT ARGUMENT...: runs strace, which makes those system calls go wrong.
injecting() {
    strace -o trace -e inject="$1" "${@:2}"
}

need_strace() {
    strace -o /dev/null true || skip "strace cannot run here"
}

# stopped_at CALLS[:when=N] ARGUMENT...: starts a job that stops after such a system call, and waits
# for that. Its messages go to the file `stopped`, and its process is then $STOPPED.
stopped_at() {
    rm -f trace
    injecting "$1:signal=STOP" -f "${@:2}" 2>stopped &
    timeout 60 sh -c 'until grep -qs "stopped by SIGSTOP" trace; do sleep 0.05; done'
    STOPPED=$(awk 'NR == 1 { print $1 }' trace)
}
