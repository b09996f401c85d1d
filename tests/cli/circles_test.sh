#!/usr/bin/env bash
# The check for circles, on small trees of its own.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# write PATH LINE...: a file under src/.
write() {
    mkdir -p "$(dirname "src/$1")"
    printf '%s\n' "${@:2}" >"src/$1"
}

# check STATUS
check() {
    local source objects=()
    while read -r source; do
        objects+=("obj/${source%.c}.o")
        mkdir -p "$(dirname "${objects[-1]}")"
        cc -Isrc -c "$source" -o "${objects[-1]}"
    done < <(find src -name '*.c')
    run "$1" "$ROOT/tests/checks/circles.sh" "${objects[@]}"
}

test_dependencies_that_point_one_way_pass() {
    write x/low.h 'int low(void);'
    write x/low.c '#include "x/low.h"' 'int low(void) { return 0; }'
    write x/room/middle.c '#include "x/low.h"' 'int middle(void) { return low(); }'
    write x/high.c 'int middle(void);' 'int high(void) { return middle(); }'
    check 0
    empty out
}

test_a_circle_of_includes_is_named() {
    write x/a.h ''
    write x/b.h '#include "x/a.h"'
    write x/a.c '#include "x/b.h"'
    check 1
    same - out <<'END'
src/x/a: error: lies on a circle of dependencies:
    x/a.c includes x/b.h
    x/b.h includes x/a.h
END
}

test_a_shared_header_hides_no_circle() {
    write x/all.h 'int a(void), b(void), c(void);'
    write x/a.c '#include "x/all.h"' 'int a(void) { return b(); }'
    write x/b.c '#include "x/all.h"' 'int b(void) { return c(); }'
    write x/c.c '#include "x/all.h"' 'int c(void) { return a(); }'
    check 1
    has out 'x/c.o uses a of x/a.o'
}

test_rooms_can_form_a_circle_though_no_files_do() {
    write x/one/low.h ''
    write x/two/low.h ''
    write x/one/high.c '#include "x/two/low.h"'
    write x/two/high.c '#include "x/one/low.h"'
    check 1
    has out 'src/x/one/: error'
}

run_tests
