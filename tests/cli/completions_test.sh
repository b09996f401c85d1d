#!/usr/bin/env bash
# What each shell offers on Tab.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

COMPLETIONS=$ROOT/packaging/completions

# Each of these prints what its shell would offer for the last word of a line.

bash_offers() {
    # shellcheck source=../../packaging/completions/ptx.bash
    . "$COMPLETIONS/ptx.bash"
    read -ra COMP_WORDS <<<"${1//=/ = }"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMPREPLY=()
    (set +eu && _ptx_complete && printf '%s\n' "${COMPREPLY[@]}")
}

fish_offers() {
    cp "$COMPLETIONS/ptx.fish" "${1%% *}.fish"
    HOME=$PWD fish -c "source ${1%% *}.fish; complete -C '$1'" | cut -f1
}

# zsh completes only in its line editor, so this types the line, a Tab, and `echo` before it.
zsh_offers() {
    cp "$COMPLETIONS/ptx.zsh" _ptx
    rm -f offered
    timeout 60 zsh -fs "$1" <<'END'
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -uD; bindkey -e'
zpty -w shell "$1"$'\t\C-aecho >offered \nexit'
zpty -r shell >/dev/null
END
    cat offered
}

# offers SHELL LINE WANTED UNWANTED
offers() {
    "$1_offers" "$2" >out
    has out "$3"
    lacks out "$4"
}

completes_options_values_commands_and_files() {
    touch my_kernel.ptx my_notes
    offers "$1" 'ptx-lint --opt' --optix --format
    offers "$1" 'ptxfmt --in' --in-place --check
    offers "$1" 'ptx-lint --format=s' sarif json
    offers "$1" 'ptx-lint --deny=all,undecl' all,undeclared-file bad-dwarf-length
    offers "$1" 'ptx-elf rel' relocate build
    offers "$1" 'ptx-inspect tokens my_k' my_kernel.ptx my_notes
    touch libk.so.1 k.fatbin program
    chmod +x program
    offers "$1" 'ptx-lint libk' libk.so.1 my_notes
    offers "$1" 'ptx-inspect stats k.f' k.fatbin my_notes
    offers "$1" 'ptx-lint progr' program my_notes
}

test_bash() {
    completes_options_values_commands_and_files bash
}

test_fish() {
    need fish
    completes_options_values_commands_and_files fish
}

test_zsh() {
    need zsh
    completes_options_values_commands_and_files zsh
}

run_tests
