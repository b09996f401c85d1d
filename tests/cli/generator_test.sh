#!/usr/bin/env bash
# What the author of an instruction description is told about a slip in it.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

# refuses MESSAGE LINE...: the lines follow `group integer`.
refuses() {
    local message=$1
    shift
    printf '%s\n' 'group integer' "$@" >slip.isa
    run 1 "$BUILD/isa-generator" words.h tables.c slip.isa
    has err "$message"
    [[ ! -e tables.c ]] || fail "tables were written"
}

test_an_unknown_set_is_named_with_its_line() {
    refuses "slip.isa:2: error: no set is named 'rnd'" 'form add rnd .f32 out d:f32'
}

test_an_operand_needs_a_type() {
    refuses "'f33' is neither a type nor a slot" 'form add .f32 out d:f33'
}

test_a_gate_must_name_a_known_version_and_target() {
    refuses 'not among the versions' 'form add .f32' '    needs ptx 7.9'
    refuses "'sm_91' is not among the targets" 'form add .f32' '    needs sm_91'
}

test_a_clause_cannot_name_what_its_form_lacks() {
    refuses "slip.isa:3: error: the form has nothing named 'b'" \
        'form add .f32 out d:f32' '    when given(b) needs sm_90'
}

test_a_shared_clause_must_suit_some_form() {
    refuses "slip.isa:2: error: no form has all that this clause names, such as 'tpye'" \
        '    when bits(tpye) == 64 needs sm_90' 'form add type=.u32|.u64 out d:type'
}

run_tests
