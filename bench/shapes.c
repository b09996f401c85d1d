#include "shapes.h"

#include <ptx/module.h>

#define KERNEL                                                                                     \
    ".visible .entry k(.param .u64 out)\n{\n.reg .b32 a, b;\n.reg .b64 d;\n.reg .pred p;\n"        \
    "ld.param.u64 d, [out];\nmov.u32 a, %tid.x;\nmov.u32 b, 0;\nsetp.eq.u32 p, a, 0;\n"
#define END "st.global.u32 [d], b;\nret;\n}\n"

enum {
    MOST_BRACKETS = 45000
};

const shape shapes[] = {
    {"instructions", KERNEL, "add.u32 b, b, #;\n", .tail = END},
    {"one-line", KERNEL, "add.u32 b, b, #; ", .tail = END},
    {"registers", KERNEL ".reg .b32 r0;\nmov.u32 r0, a;\n", ".reg .b32 r^;\nadd.u32 r^, r#, 1;\n",
     "", "add.u32 b, b, r#;\n", .tail = END},
    {"branches", KERNEL, "@p bra L#;\nadd.u32 b, b, 1;\nL#:\n", .tail = END},
    {"live-branches", KERNEL ".reg .b32 r<#>;\n",
     "mov.u32 r#, a;\n@p bra L#;\nmov.u32 r#, 1;\nL#:\n", "", "add.u32 b, b, r#;\n", .tail = END},
    {"early-exits", KERNEL ".reg .b32 r<#>;\n", "mov.u32 r#, a;\nadd.u32 b, b, r#;\n@p bra out_;\n",
     "out_:\n", .tail = END},
    {"loops", KERNEL, "L#:\nadd.u32 b, b, 1;\nbar.sync 0;\n@p bra L#;\n", .tail = END},
    {"crossed-loops", KERNEL, "L#:\nadd.u32 b, b, 1;\n", "", "@p bra L#;\n", .tail = END},
    {"copies", ".shared .align 4 .b32 s[8];\n" KERNEL,
     "cp.async.ca.shared.global [s], [d], 4;\ncp.async.commit_group;\n@p bra L#;\nL#:\n",
     "cp.async.wait_all;\n", "ld.shared.u32 b, [s];\n", .tail = END},
    {"scopes", KERNEL, "{\n.reg .b32 t;\nL:\nmov.u32 t, a;\n@p bra L;\n}\n", .tail = END},
    {"nested-scopes", KERNEL, "{\n.reg .b32 t;\nmov.u32 t, a;\n", "", "}\n", END,
     PTX_MAX_BLOCK_DEPTH - 1},
    {"jump-table", KERNEL "table: .branchtargets L#", ", L#", ";\nbrx.idx a, table;\nL#:\n",
     "L#:\nadd.u32 b, b, 1;\n", .tail = END},
    {"functions", ".func f0()\n{\nret;\n}\n", ".func f^()\n{\ncall f#;\nret;\n}\n",
     KERNEL "call f#;\n", .tail = END},
    {"doubling-calls", ".func f0()\n{\nbar.sync 0;\nret;\n}\n",
     ".func f^()\n{\ncall f#;\ncall f#;\nret;\n}\n", KERNEL "call f#;\n", .tail = END},
    {"slots", KERNEL ".local .align 8 .b8 s[16];\n",
     "mov.u64 d, s;\nst.local.u64 [s], d;\nL#:\nld.local.u64 d, [s];\nst.local.u32 [d+8], a;\n", "",
     "@p bra L#;\n", .tail = END},
    {"kernels", ".shared .b32 s;\n", ".entry k#()\n{\nst.shared.u32 [s], 0;\nret;\n}\n",
     .tail = ""},
    {"parameters", ".func f(.reg .b32 a", ", .reg .b32 a#", .tail = ")\n{\nret;\n}\n"},
    {"variables", ".global .u64 v0;\n", ".global .u64 v^ = v#;\n", .tail = ""},
    {"initialiser", ".global .u32 v[] = {0", ", #", .tail = "};\n"},
    {"sum", ".global .u32 v = 0", " + #", .tail = ";\n"},
    {"operand-sum", KERNEL "ld.global.u32 b, [d", " + 4", .tail = "];\n" END},
    {"parentheses", KERNEL "mov.u32 b, ", "(", "1", ")", ";\n" END, MOST_BRACKETS},
    {"negations", ".global .u32 v = ", "~", "1", "", ";\n", MOST_BRACKETS},
    {"choices", ".global .u32 v = ", "0 ? 1 : ", "2", "", ";\n", MOST_BRACKETS / 2},
    {"dimensions", ".global .u32 v", "[1]", .tail = ";\n"},
    {"braces", ".global .u32 v[1] = ", "{", "1", "}", ";\n", MOST_BRACKETS},
    {"long-name", ".global .u32 v", "abcdefgh", .tail = ";\n"},
    {"section-data", ".section .debug_x\n{\n", "L#:\n.b8 1, 2\n.b32 L#\n", .tail = "}\n"},
    {"files", "", ".file ^ \"folder#/file#.cu\"\n", KERNEL, ".loc ^ 1 1\nadd.u32 b, b, 1;\n",
     .tail = END},
    {"inlining", ".file 1 \"a.cu\"\n" KERNEL ".loc 1 0 1\n",
     ".loc 1 ^ 1, function_name N, inlined_at 1 # 1\nadd.u32 b, b, 1;\n",
     .tail = END ".section .debug_str\n{\nN:\n.b8 102, 0\n}\n"},
    {"comments", KERNEL, "// comment #\n", "mov.u32 b, ", "/* # */ ", .tail = "1;\n" END},
    {"syntax-errors", KERNEL, "add.u32 b, b #;\n", .tail = END},
    {"unknown-names", KERNEL, ".reg .b32 known#;\n", "", "mov.u32 b, knwon#;\n", .tail = END},
    {"findings", KERNEL ".reg .b32 r<#>;\n", "add.u32 b, b, r#;\n", .tail = END},
    {NULL},
};

static void write_part(FILE *out, const char *text, unsigned number)
{
    for (; text && *text; text++) {
        if (*text == '#' || *text == '^')
            fprintf(out, "%u", number + (*text == '^'));
        else
            fputc(*text, out);
    }
}

void write_shape(FILE *out, const shape *form, unsigned rounds)
{
    fputs(".version 9.2\n.target sm_90a\n.address_size 64\n", out);
    write_part(out, form->head, rounds);
    for (unsigned round = 0; round < rounds; round++)
        write_part(out, form->first, round);
    write_part(out, form->middle, rounds);
    for (unsigned round = 0; round < rounds; round++)
        write_part(out, form->second, round);
    write_part(out, form->tail, rounds);
}
