#!/usr/bin/env bash
# ptx-inspect's command line, and its commands tree, json and tokens.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

small_module() {
    cat <<'END'
.version 8.0
.file 1 "a.cu" // the source
.entry k(.param .u64 p)
{
    .loc 1 2 3
top: @!%p1 ld.global.f32 %f1, [%rd1+0x10];
}
.section .debug_str { .b8 97, 0 }
END
}

test_each_view_of_a_small_module() {
    local command
    small_module >k.ptx
    for command in tree json tokens; do
        run 0 ptx-inspect "$command" k.ptx
        golden "inspect/$command.txt" out
        empty err
    done
}

test_json_spans_nest_and_cover_their_text() {
    local file
    for file in "$CORPUS"/{hand-declarations,nvcc-reduce-lineinfo,legacy/dwarf-lines}.ptx; do
        run 0 ptx-inspect json "$file"
        # shellcheck disable=SC2016
        holds --rawfile text "$file" '[.root | recurse(.children[])] |
            all(.span as $outer | .children | all(.span[0] >= $outer[0] and .span[1] <= $outer[1]))
            and (map(select(.kind == "name")) |
                length > 0 and all($text[.span[0]:.span[1]] == .text))'
    done
}

test_json_keeps_all_64_bits_of_an_integer() {
    run 0 ptx-inspect json - <<<'.global .u64 x = 0xFFFFFFFFFFFFFFFF;'
    holds '.path == "<stdin>" and
        [.root | recurse(.children[]) | .value // empty] == ["18446744073709551615"]'
}

test_a_file_with_syntax_errors_is_still_shown() {
    printf '.entry k() { mov.b32 ,; ret; }\n' >bad.ptx
    run 1 ptx-inspect json bad.ptx
    holds '.syntax_errors == 1 and
        [.root | recurse(.children[]) | select(.field == "statement").kind] ==
        ["function", "error", "instruction"]'
    has err 'bad.ptx:1:22: error:'
    run 1 ptx-inspect tree bad.ptx
    has out 'error  | mov.b32 ,;'
}

test_the_other_commands_refuse_syntax_errors() {
    printf '.entry k(\n' >bad.ptx
    run 1 ptx-inspect stats bad.ptx
    empty out
    run 1 ptx-inspect requires bad.ptx
    empty out
    run 1 ptx-inspect diff bad.ptx bad.ptx
    empty out
    has err 'bad.ptx:1:'
}

test_a_deep_expression_gives_output_of_linear_size() {
    { printf '.global .u32 x = 1'; printf '+1%.0s' {1..20000}; echo ';'; } >deep.ptx
    run 0 ptx-inspect tree deep.ptx
    (($(wc -c <out) < 40000 * 200))
    run 0 ptx-inspect json deep.ptx
    (($(wc -c <out) < 40000 * 200))
}

test_hostile_text_stays_text() {
    local command
    printf '%s.file 1 "\e[2J\xff"\n.entry k() { .loc 1 1 1 .pragma "\e[2J"; ret; }\n' "$HEADER" \
        >"$HOSTILE_NAME"
    for command in tree tokens json 'stats --by-line' 'stats --by-line --format=json'; do
        # shellcheck disable=SC2086
        run 0 ptx-inspect $command "$HOSTILE_NAME"
        is_plain out
    done
    holds '.functions[0].lines[0].file == "\\x1b[2J\\xff"'
    run 1 ptx-inspect stats --limit=instructions=0 "$HOSTILE_NAME"
    is_plain err
    echo '.version 8.0' >other.ptx
    run 1 ptx-inspect diff other.ptx "$HOSTILE_NAME"
    is_plain out
    run 1 ptx-inspect diff --format=json other.ptx "$HOSTILE_NAME"
    holds '.parts | length == 2'
    printf '%s' "$HEADER" >"$HOSTILE_NAME"
    printf '.entry k() { fence.sc.gpu; }' >>"$HOSTILE_NAME"
    run 0 ptx-inspect requires "$HOSTILE_NAME"
    is_plain out
    [[ $(wc -l <out) == 2 ]]
}

test_a_file_as_people_save_it_gives_the_same_reports() {
    local command clean=$CORPUS/nvcc-reduce-lineinfo.ptx
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' "$clean"; printf '\0'; } >saved.ptx
    for command in stats 'stats --by-line'; do
        # shellcheck disable=SC2086
        ptx-inspect $command - <"$clean" >expected
        # shellcheck disable=SC2086
        run 0 ptx-inspect $command - <saved.ptx
        same expected out
    done
    run 0 ptx-inspect diff "$clean" saved.ptx
    # Here the question is what ptxas takes.
    run 1 ptx-inspect requires saved.ptx
    has err 'byte-order mark'
    has err 'NUL'
}

# refused MESSAGE ARGUMENT...
refused() {
    run 2 ptx-inspect "${@:2}"
    has err "$1"
    empty out
}

test_bad_usage_is_named() {
    refused 'give a command'
    refused "unknown command 'k.ptx'" k.ptx
    refused 'stats takes at least one path' stats
    refused 'diff takes two paths' diff a
    refused 'counters takes no path' counters a
    refused 'tree does not take --format' tree --format=json a
    refused 'stats does not take --unified' stats -U1 a
    refused "--format takes text, json, baseline, github or sarif, not 'xml'" stats --format=xml a
    refused 'diff has only the formats text and json' diff --format=sarif a b
    refused 'give --limit or --limits' stats --format=github a
    refused "--by-line takes inner or outer, not 'all'" stats --by-line=all a
    refused 'only one input can be standard input' diff - -
    refused 'only one input can be standard input' stats --baseline=- -
    refused 'cannot read missing.ptx' diff /dev/null missing.ptx
}

test_a_failed_write_is_trouble() {
    local command status file=$CORPUS/nvcc-reduce.ptx
    echo '.version 8.0' >other.ptx
    for command in tree json tokens stats extract requires 'diff other.ptx'; do
        status=0
        # shellcheck disable=SC2086
        ptx-inspect $command "$file" >/dev/full 2>err || status=$?
        [[ $status == 2 ]] || fail "$command: exit $status"
        has err 'cannot write to standard output'
    done
}

run_tests
