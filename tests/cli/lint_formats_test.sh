#!/usr/bin/env bash
# ptx-lint's JSON, SARIF and GitHub annotations.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# kernel STATEMENT...: a module whose statements start on line 6.
kernel() {
    printf '%s.entry k()\n{\n' "$HEADER"
    printf '%s\n' "$@" '}'
}

# A fault in a system header's function, inlined into a helper, inlined into a kernel.
inlined_fault() {
    kernel '.loc 1 30 5' '.loc 2 20 9, function_name H, inlined_at 1 30 5' \
        '.loc 3 10 1, function_name S, inlined_at 2 20 9' 'bra missing;'
    printf '.file 1 "kernel.cu"\n.file 2 "%s/lib/helper.h"\n.file 3 "/opt/sdk/system.h"\n' "$(pwd -P)"
    printf '.section .debug_str { H: .b8 104,0 S: .b8 115,0 }\n'
}

hostile_inputs() {
    {
        kernel '.loc 1 2 3' $'bra missing; // "\e[2J\xff\xe2\x80\xae\r::error::z'
        printf '.file 1 "%s"\n' $'s\n::error::y,\e[0m\xfe.cu'
    } >"$HOSTILE_NAME"
    kernel $'mov.u32 \e\xff "\n::error::w";' >syntax.ptx
}

test_json_lists_every_file_and_finding() {
    kernel 'bra missing;' >bad.ptx
    kernel 'ret;' >good.ptx
    run 2 ptx-lint --format=json bad.ptx good.ptx absent.ptx
    holds '.version == 1 and .exit_status == 2'
    holds '[.files[] | [.path, .checked, (.findings | length)]] ==
           [["bad.ptx", true, 1], ["good.ptx", true, 0], ["absent.ptx", false, 0]]'
    holds '.files[0].findings[0] | (.message | contains("missing")) and del(.message, .line_hash) ==
           {severity: "error", rule: null, line: 6, column: 5, span: [62, 69], notes: [],
            function: "k", module: null, places: 1, repeats: 0, code: "undeclared-name",
            fix: null}'
}

test_json_counts_the_errors_past_the_cap() {
    kernel 'bra a;' 'bra b;' 'bra c;' >bad.ptx
    run 1 ptx-lint --format=json --max-errors=1 bad.ptx
    holds '.files[0] | .errors_dropped == 2 and (.findings | length) == 1'
}

test_json_notes_name_the_source_lines() {
    inlined_fault >bad.ptx
    run 1 ptx-lint --format=json bad.ptx
    holds '[.files[0].findings[0].notes[] | [(.source_file | split("/")[-1]), .line, .span]] ==
           [["system.h", 10, null], ["helper.h", 20, null], ["kernel.cu", 30, null]]'
}

test_sarif_has_what_the_standard_requires() {
    inlined_fault >bad.ptx
    run 1 ptx-lint --format=sarif ./bad.ptx
    holds '.version == "2.1.0" and (.runs | length) == 1'
    holds '.runs[0] | .tool.driver.name == "ptx-lint" and .invocations[0].executionSuccessful'
    holds '.runs[0] | [.results[].ruleId] - [.tool.driver.rules[].id] == []'
    holds '.runs[0].results[0] | .level == "error" and (.message.text | contains("missing")) and
           [.relatedLocations[].id] == [1, 2, 3] and .locations == [{physicalLocation: {
               artifactLocation: {uri: "bad.ptx"},
               region: {startLine: 9, startColumn: 5, endLine: 9, endColumn: 12}}}]'
    holds '.runs[0].results[0].relatedLocations[0].physicalLocation.artifactLocation.uri ==
           "file:///opt/sdk/system.h"'
}

test_sarif_of_a_clean_run_has_no_results() {
    kernel 'ret;' >good.ptx
    run 0 ptx-lint --format=sarif good.ptx
    holds '.runs[0].results == []'
}

test_sarif_tells_of_a_file_that_was_not_checked() {
    run 2 ptx-lint --format=sarif absent.ptx
    holds '.runs[0].invocations[0] | (.executionSuccessful | not) and
           .toolExecutionNotifications[0].locations[0].physicalLocation.artifactLocation.uri ==
           "absent.ptx"'
}

test_sarif_doubles_the_braces_in_messages() {
    printf '%s.entry k()\n{\n' "$HEADER" >open.ptx
    run 1 ptx-lint --format=sarif open.ptx
    holds '.runs[0].results[0].message.text | contains("}}")'
}

test_reports_count_columns_in_characters() {
    kernel "/* $(printf 'é%.0s' {1..300}) */ bra missing;" >wide.ptx
    run 1 ptx-lint --disable=non-ascii-text --format=sarif wide.ptx
    holds '.runs[0] | .columnKind == "unicodeCodePoints" and
           (.results[0].locations[0].physicalLocation.region | [.startColumn, .endColumn]) ==
           [312, 319]'
    run 1 ptx-lint --format=github wide.ptx
    has out 'line=6,col=312,endColumn=318,'
}

test_an_annotation_is_one_line_with_its_notes() {
    inlined_fault >bad.ptx
    run 2 ptx-lint --format=github "$(pwd -P)/bad.ptx" absent.ptx
    has out '::error file=bad.ptx,line=9,col=5,endColumn=11,title=ptx-lint::'
    has out '%0Alib/helper.h:20: note: '
    has out '::error file=absent.ptx,title=ptx-lint::the file could not be checked'
    [[ $(wc -l <out) == 2 ]]
}

test_source_locations_are_the_innermost_in_the_project() {
    inlined_fault >bad.ptx
    run 1 ptx-lint --format=github --locations=source bad.ptx
    has out '::error file=lib/helper.h,line=20,col=9,'
    has out '%0Abad.ptx:9: note: '
    run 1 ptx-lint --format=sarif --locations=source bad.ptx
    holds '.runs[0].results[0] | .locations[0].physicalLocation ==
           {artifactLocation: {uri: "lib/helper.h"}, region: {startLine: 20, startColumn: 9}} and
           .relatedLocations[0].physicalLocation.artifactLocation.uri == "bad.ptx"'
}

test_without_a_source_line_the_location_stays_in_the_ptx() {
    { kernel 'bra first;' '.loc 1 0 0' 'bra second;' && echo '.file 1 "a.cu"'; } >bad.ptx
    run 1 ptx-lint --format=github --locations=source bad.ptx
    has out '::error file=bad.ptx,line=6,'
    has out '::error file=bad.ptx,line=8,'
}

test_hostile_text_stays_text_in_every_format() {
    local format
    hostile_inputs
    for format in text json sarif github; do
        run 2 ptx-lint --format=$format --locations=source . "absent$HOSTILE_NAME"
        is_plain out
        is_plain err
        if grep -aq '^\s*::error::' out err; then fail "$format: the input starts a line"; fi
    done
}

test_hostile_paths_are_encoded() {
    hostile_inputs
    run 1 ptx-lint --format=sarif "$HOSTILE_NAME"
    holds '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri ==
           "a%22b%5Cc%0A%3A%3Aerror%3A%3Ax%2Cy%250A%20%1B%5B31m%FF%C2%9B.ptx"'
    run 1 ptx-lint --format=github "$HOSTILE_NAME"
    has out 'file=a"b\c\x0a%3A%3Aerror%3A%3Ax%2Cy%250A \x1b[31m\xff\xc2\x9b.ptx,line=7,'
    run 1 ptx-lint --format=json "$HOSTILE_NAME"
    holds '.files[0].path | endswith("\\xff\\xc2\\x9b.ptx")'
}

test_json_keeps_a_path_that_is_utf8() {
    kernel 'ret;' >$'é"\n.ptx'
    run 0 ptx-lint --format=json $'é"\n.ptx'
    holds '.files[0].path == "é\"\n.ptx"'
}

run_tests
