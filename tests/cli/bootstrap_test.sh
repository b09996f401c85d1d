#!/usr/bin/env bash
# What ./bootstrap installs. PATH holds only stand-ins, which write their calls to the file `calls`.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# stand_in NAME COMMANDS
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# system USER_ID: one with every package.
system() {
    local program
    mkdir bin
    for program in cat dirname env getconf grep ls sort tr; do
        ln -s "$(command -v $program)" bin
    done
    for program in apt-get bison cmake gdb git jq make objcopy patch pkg-config re2c setfacl \
        python3 setfattr strace sudo; do
        stand_in $program "echo $program \"\$*\" >>'$PWD/calls'"
    done
    stand_in id "echo $1"
    stand_in cc 'cat >/dev/null'
    stand_in python true
    touch calls
    cp "$ROOT/bootstrap" .
}

bootstrap() {
    env -i PATH="$PWD/bin" PYTHON=python ./bootstrap "$@"
}

test_with_everything_there_it_only_runs_make() {
    system 0
    run 0 bootstrap test V=1
    empty out
    grep -qx 'make .* test V=1' calls
    [[ $(wc -l <calls) == 1 ]]
}

test_root_installs_only_what_is_missing() {
    system 0
    rm bin/bison bin/jq
    stand_in cc '! grep -q libelf.h'
    run 0 bootstrap demo
    grep -qx 'apt-get .* install --no-install-recommends bison libelf-dev' calls
    lacks calls sudo
    tail -n 1 calls | grep -qx 'make .* demo'
}

test_it_asks_python_for_its_packages() {
    system 0
    stand_in python 'echo "$*" | grep -qv pytest'
    run 0 bootstrap test
    grep -qx 'apt-get .* install --no-install-recommends python3-pytest' calls
}

test_another_user_goes_through_sudo() {
    system 1000
    rm bin/jq
    run 0 bootstrap test
    grep -qx 'sudo .* apt-get .* install .* jq' calls
}

test_without_apt_or_sudo_it_names_the_packages() {
    system 1000
    rm bin/re2c bin/bison bin/sudo
    run 1 bootstrap
    has err 'as root, run: apt-get install bison re2c'
    rm bin/apt-get
    run 1 bootstrap
    has err 'Debian packages: bison re2c'
    empty calls
}

test_a_failed_install_stops_it() {
    system 0
    rm bin/re2c
    stand_in apt-get 'exit 100'
    run 100 bootstrap
    empty calls
}

test_a_tarball_needs_no_generators() {
    system 0
    rm bin/re2c bin/bison
    mkdir generated
    run 0 bootstrap
    lacks calls apt-get
}

run_tests
