#!/usr/bin/env bash
# ptx-lsp, spoken to by the scripts in tests/lsp and by a real editor.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

speak() {
    need python3
    PYTHONUTF8=1 PYTHONPATH=$ROOT/tests/lsp python3 -B -m unittest "$1_test"
}

test_the_protocol() { speak protocol; }
test_findings() { speak findings; }
test_names() { speak names; }
test_help_with_writing() { speak writing; }

test_neovim_works_with_the_lines_of_the_docs() {
    need nvim
    awk '/^```/ { inside = $0 == "```lua"; next } inside' "$ROOT/docs/editors.md" >init.lua
    printf '%s\n' "$HEADER.entry k(.param .u32 n) {" '.reg .pred p; .reg .u32 a;' 'again:' \
        'ld.param.u32 a, [n]; setp.eq.u32 p, a, 0;' '/* é𝛑 */ @p bra agian;' '}' \
        '// ptx-lint: disable-file=non-ascii-text' >k.ptx
    sed 's/again\|agian/loop/' k.ptx | ptxfmt >expected.ptx
    run 0 env -i PATH="$PATH" HOME="$PWD" LANG=C.UTF-8 timeout 120 \
        nvim --headless -n -i NONE -u init.lua -S "$ROOT/tests/lsp/neovim.lua"
    same expected.ptx k.ptx
}

test_a_file_is_not_an_argument() {
    run 2 ptx-lsp k.ptx
    has err 'the editor sends the files'
}

run_tests
