#!/usr/bin/env bash
# The text that ptxfmt writes.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# formats_as_recorded FILE
formats_as_recorded() {
    run 0 ptxfmt "$1"
    golden "format/$(basename "$1" .ptx).expected" out
}

# Standard input, which is hand-comments.ptx saved in another way, must give the same output.
formats_as_the_clean_file() {
    run 0 ptxfmt
    ptxfmt "$CLEAN" | same - out
}
CLEAN=$CORPUS/hand-comments.ptx

test_layout() {
    formats_as_recorded "$GOLDEN/format/layout.ptx"
}

test_comments_stay_where_they_belong() {
    formats_as_recorded "$GOLDEN/format/comments.ptx"
}

test_rows_continued_comments_and_marked_lines_are_kept() {
    formats_as_recorded "$GOLDEN/format/kept.ptx"
    sed 's/$/\r/' "$GOLDEN/format/kept.ptx" | ptxfmt | same out -
}

test_a_comment_that_goes_on_may_touch_its_code() {
    printf '.global .u32 a;// One,\n               // two.\n' >touching.ptx
    printf '.global .u32 a; // One,\n                // two.\n' >apart.ptx
    run 0 ptxfmt touching.ptx
    ptxfmt apart.ptx | same - out
}

test_a_suppression_covers_the_same_findings_afterwards() {
    cat >a.ptx <<END
$HEADER.global .u32 g;
.entry k() { .reg .b32 %r<9>;
add.u32 %r1,%r2,1; st.global.u32 [g],%r1; // ptx-lint: disable=uninit-read
// ptx-lint: disable=uninit-read
mov.u32 %r6,1; add.u32 %r7,%r3,%r6;
add.u32 %r8,%r5,%r7; st.global.u32 [g],%r8; ret; }
END
    ptxfmt a.ptx | run 0 ptx-lint
    grep -F '[uninit-read]' out >findings
    has findings '%r5'
    [[ $(wc -l <findings) == 1 ]]
}

test_kept_layout_survives_cutting_down() {
    local kept=$'// ptxfmt: off\n.entry k() {\n  trap;   exit;\n'
    printf '%s' "$kept"$'  .loc 1 2 3\n  ret; }\n' | run 0 ptxfmt --strip-debug
    printf '%s' "$kept"$'  ret; }\n' | same - out
}

test_hand_written_files() {
    local file
    for file in "$CORPUS"/hand-*.ptx; do formats_as_recorded "$file"; done
}

test_compiler_output() {
    local name
    for name in nvcc-calls triton-vector-add legacy/dwarf-lines; do
        formats_as_recorded "$CORPUS/$name.ptx"
    done
}

test_only_white_space_changes_and_only_once() {
    local file
    for file in "$CORPUS"/{,legacy/}*.ptx "$GOLDEN"/format/*.ptx; do
        ptxfmt "$file" >once.ptx
        cmp <(tr -d '[:space:]' <"$file") <(tr -d '[:space:]' <once.ptx)
        run 0 ptxfmt --check once.ptx
    done
}

test_the_way_that_a_file_was_saved_does_not_matter() {
    sed 's/$/\r/' "$CLEAN" | formats_as_the_clean_file
    sed '1~2s/$/\r/' "$CLEAN" | formats_as_the_clean_file
    sed 's/$/ \t/' "$CLEAN" | formats_as_the_clean_file
    sed '1s/^/\xef\xbb\xbf/' "$CLEAN" | formats_as_the_clean_file
    head -c -1 "$CLEAN" | formats_as_the_clean_file
    { printf '\n\n' && cat "$CLEAN" && printf '\n\n'; } | formats_as_the_clean_file
    { cat "$CLEAN" && printf '\0'; } | formats_as_the_clean_file
    { cat "$CLEAN" && printf '\032'; } | formats_as_the_clean_file
}

test_accents_in_comments_and_paths_are_kept_in_any_encoding() {
    printf '// caf\xc3\xa9, caf\xe9\n.file 1 "Jos\xc3\xa9\\303\\251.cu"\n' >é.ptx
    run 0 ptxfmt é.ptx
    same é.ptx out
}

test_utf16_is_named() {
    iconv -t UTF-16 "$CLEAN" | run 1 ptxfmt
    has err 'UTF-16'
    iconv -t UTF-16LE "$CLEAN" | run 1 ptxfmt
    has err 'UTF-16'
}

run_tests
