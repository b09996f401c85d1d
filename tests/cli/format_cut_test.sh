#!/usr/bin/env bash
# ptxfmt --strip-debug and --only.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

function_names() {
    ptxfmt --strip-comments "$1" | sed -nE 's/^[.a-z ]*\.(entry|func) (\([^)]*\) )?([A-Za-z0-9_$]+).*/\3/p'
}

# Writes every way of cutting the corpus down into the working directory.
cut_corpus() {
    local file name
    for file in "$CORPUS"/*.ptx; do
        ptxfmt --strip-debug "$file" >"${file##*/}"
        for name in $(function_names "$file"); do
            ptxfmt --only="$name" "$file" >"${name:0:80}-${file##*/}"
        done
    done
}

test_strip_debug_keeps_comments_and_the_labels_that_code_needs() {
    cat >in.ptx <<'END'
.version 8.0
.target sm_80, debug
.file 1 "a.cu"
.entry k()
{
$L__func_begin0:
    // About the branch.
    .loc 1 2 3 // a.cu:2:3
described:
    // And more.
    bra both;
unused:
both:
    ret;
}
.section .debug_info { .b64 described .b64 both }
END
    run 0 ptxfmt --strip-debug in.ptx
    same - out <<'END'
.version 8.0
.target sm_80

.entry k()
{
    // About the branch.
    // And more.
    bra                 both;
unused:
both:
    ret;
}
END
}

test_strip_debug_drops_dwarf_lines() {
    run 0 ptxfmt --strip-debug "$CORPUS/legacy/dwarf-lines.ptx"
    lacks out @@DWARF
    has out .entry
}

write_library() {
    cat >in.ptx <<'END'
.version 8.0
.target sm_80, debug
.address_size 64
.file 1 "used.cu"
.file 2 "other.cu"
.func leaf();
.func twin();
.global .u64 spare, table[1] = {twin};
.func leaf() { ret; }
.alias twin, leaf;
.func spare_leaf() { .loc 2 1 1 ret; }
.entry _Z6wantedv() {
    .reg .u64 %a;
    .loc 1 1 1
    .loc 1 9 1, function_name inlined, inlined_at 1 1 1
    ld.global.u64 %a, [table];
}
.section .debug_str { inlined: .b8 102, 0 }
.section .debug_abbrev { .b8 0 }
.section .debug_info { .b64 spare_leaf }
END
}

test_only_keeps_what_the_function_needs() {
    write_library
    run 0 ptxfmt --only=_Z6wantedv in.ptx
    sed 's/, debug//; s/spare, //; /other.cu\|spare_leaf\|debug_abbrev/d' in.ptx | ptxfmt | same - out
}

test_only_keeps_debug_data_that_does_not_dangle() {
    write_library
    sed -i 's/b64 spare_leaf/b64 leaf/' in.ptx
    run 0 ptxfmt --only=_Z6wantedv in.ptx
    sed 's/spare, //; /spare_leaf/d' in.ptx | ptxfmt | same - out
}

test_only_takes_a_demangled_name_if_it_means_one_function() {
    printf '.func %s();\n' _Z1fi _Z1fi _Z1ff _ZN2ns1gEv _Z1hv h >in.ptx
    run 0 ptxfmt --only='f(int)' in.ptx
    grep _Z1fi in.ptx | same - out
    run 0 ptxfmt --only=ns::g in.ptx
    grep _ZN2ns in.ptx | same - out
    run 0 ptxfmt --only=h in.ptx
    echo '.func h();' | same - out
    run 1 ptxfmt --only=f in.ptx
    has err "'f' names more than one function"
    has err "'f(float)', which is _Z1ff"
    empty out
}

test_a_wrong_name_lists_the_near_ones_and_changes_nothing() {
    write_library
    cp in.ptx before.ptx
    run 1 ptxfmt -i --only=wante in.ptx
    same - err <<'END'
in.ptx: error: no kernel or function is named 'wante'
in.ptx: note: did you mean 'wanted()'?
END
    same before.ptx in.ptx
    run 1 ptxfmt --only=laef in.ptx
    has err "did you mean 'leaf'?"
    run 1 ptxfmt --only=nothing_like_it in.ptx
    has err "the module has 'twin'"
}

test_what_is_left_of_the_corpus_is_valid() {
    cut_corpus
    run 0 ptx-lint .
    lacks out error
}

test_ptxas_accepts_what_is_left_of_the_corpus() {
    local file
    need ptxas
    cut_corpus
    for file in *.ptx; do
        run 0 ptxas -c -arch="$(grep -oE -m1 '^.target sm_\w+' "$file" | sed 's/.*sm_[1-7].$/sm_75/; s/.*sm_/compute_/')" "$file"
    done
}

run_tests
