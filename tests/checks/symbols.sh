#!/usr/bin/env bash
# Usage: symbols.sh FOLDER LIBRARY...
# Checks what each built library exports and imports. With UPDATE_GOLDEN set, it first rewrites
# the lists in tests/checks/exports.
set -euo pipefail
export LC_ALL=C

folder=$1
shift
status=0

# complain MESSAGE DETAILS: a failure, unless there are no details.
complain() {
    if [[ -n $2 ]]; then
        printf '%s: error: %s:\n%s\n' "$library" "$1" "$2"
        status=1
    fi
}

names() {
    nm --format=posix "$@" | awk 'NF > 1 { print $1 }' | sort
}

prints='stdout|stderr|(__)?v?[fd]?printf(_chk)?|f?puts|putchar|perror'
ends='_?exit|_Exit|abort|__assert_fail'
# strtod() is allowed: its one caller passes no decimal point.
reads_locale='setlocale|strto(f|ld)|atof|__ctype_.*|strcoll|strn?casecmp'
has_state='getenv|rand|srand|strtok'

# <ptx/elf.h> documents this: libelf's one-time set-up.
declare -A allowed_state=([libptx-elf]=' (once\.[0-9]+|\w+\.once)$')

for library; do
    list=tests/checks/exports/$library.txt archive=$folder/$library.a shared=$folder/$library.so
    if [[ -n ${UPDATE_GOLDEN:-} ]]; then names -g --defined-only "$archive" >"$list"; fi

    complain "exports names without the ptx_ prefix" "$(grep -v '^ptx_' "$list")"
    complain "the archive's exports differ from $list" \
        "$(names -g --defined-only "$archive" | diff "$list" -)"
    complain "the shared library's exports differ from $list" \
        "$(names -D --defined-only "$shared" | diff "$list" -)"
    complain "uses functions that a guest in another program must not" \
        "$(names -u "$archive" | grep -Ex "$prints|$ends|$reads_locale|$has_state")"
    complain "has global state" \
        "$(objdump -t "$archive" | grep -E '\s\.t?(data|bss)\S*\s+0*[1-9a-f]' | grep -vF .rel.ro |
            grep -vE "${allowed_state[$library]:-^$}")"
done

library=libptx
complain "needs more than libc" "$(readelf -d "$folder/libptx.so" | grep NEEDED | grep -vF '[libc.so')"

library=include/ptx
complain "declares functions that no library exports" \
    "$(cat include/ptx/*.h | tr '\n' ' ' | grep -oE 'PTX_API [^(;#]*\(' | grep -oE 'ptx_\w+\($' |
        tr -d '(' | sort | comm -23 - <(sort tests/checks/exports/*.txt))"
exit $status
