#include "inputs.h"

#include <stdint.h>

enum {
    LOOPS = 5,           /* in a kernel */
    STEPS = 18,          /* in a loop */
    VARIABLES = 100,     /* that DWARF describes, in a kernel */
    NAME_LENGTH = 11,    /* of the names in DWARF, without the NUL */
    UNIT_HEADER_SIZE = 7 /* after the length field */
};

/* The last number used for each kind of name. */
typedef struct writer {
    FILE *out;
    bool debug;
    uint32_t random;
    unsigned kernel, line, word, real, address, predicate;
} writer;

static unsigned random_below(writer *w, unsigned limit)
{
    w->random = w->random * 1664525U + 1013904223U;
    return (w->random >> 16) % limit;
}

/* One of the last few registers, which are numbered from 1. */
static unsigned recent(writer *w, unsigned last)
{
    return last - random_below(w, last < 8 ? last : 8);
}

static void write_source_line(writer *w)
{
    if (!w->debug)
        return;
    w->line++;
    fprintf(w->out, "$L__tmp%u:\n\t.loc\t1 %u %u\n", w->line, w->line, 1 + random_below(w, 40));
}

static void write_step(writer *w)
{
    const unsigned r = recent(w, w->word), s = recent(w, w->word);
    const unsigned f = recent(w, w->real), g = recent(w, w->real);

    write_source_line(w);
    switch (random_below(w, 4)) {
    case 0:
        w->address += 2;
        fprintf(w->out, "\tmul.wide.s32 \t%%rd%u, %%r%u, 4;\n", w->address - 1, r);
        fprintf(w->out, "\tadd.s64 \t%%rd%u, %%rd2, %%rd%u;\n", w->address, w->address - 1);
        fprintf(w->out, "\tld.global.f32 \t%%f%u, [%%rd%u+%u];\n", ++w->real, w->address, 4 * s);
        break;
    case 1:
        w->real += 3;
        fprintf(w->out, "\tmul.f32 \t%%f%u, %%f%u, 0f3FB8AA3B;\n", w->real - 2, f);
        fprintf(w->out, "\tex2.approx.ftz.f32 \t%%f%u, %%f%u;\n", w->real - 1, w->real - 2);
        fprintf(w->out, "\tfma.rn.f32 \t%%f%u, %%f%u, %%f%u, %%f%u;\n", w->real, w->real - 1, f, g);
        break;
    case 2:
        w->word += 3;
        fprintf(w->out, "\tshl.b32 \t%%r%u, %%r%u, %u;\n", w->word - 2, r, 1 + s % 7);
        fprintf(w->out, "\tand.b32 \t%%r%u, %%r%u, 1023;\n", w->word - 1, w->word - 2);
        fprintf(w->out, "\tmad.lo.s32 \t%%r%u, %%r%u, %%r%u, %%r%u;\n", w->word, w->word - 1, r, s);
        break;
    default:
        w->real += 2;
        fprintf(w->out, "\tsetp.lt.f32 \t%%p%u, %%f%u, %%f%u;\n", ++w->predicate, f, g);
        fprintf(w->out, "\tcvt.rn.f32.s32 \t%%f%u, %%r%u;\n", w->real - 1, r);
        fprintf(w->out, "\tselp.f32 \t%%f%u, %%f%u, %%f%u, %%p%u;\n", w->real, w->real - 1, g,
                w->predicate);
    }
}

static void write_loop(writer *w, unsigned loop)
{
    const unsigned counter = ++w->word;

    fprintf(w->out, "\tmov.u32 \t%%r%u, 0;\n\n$L__BB%u_%u:\n", counter, w->kernel, loop);
    for (unsigned step = 0; step < STEPS; step++)
        write_step(w);
    w->predicate++;
    fprintf(w->out,
            "\tst.global.f32 \t[%%rd%u], %%f%u;\n\tbar.sync \t0;\n\tadd.s32 \t%%r%u, %%r%u, 1;\n"
            "\tsetp.lt.s32 \t%%p%u, %%r%u, %%r1;\n\t@%%p%u bra \t$L__BB%u_%u;\n\n",
            w->address, w->real, counter, counter, w->predicate, counter, w->predicate, w->kernel,
            loop);
}

static void write_kernel(writer *w)
{
    const unsigned k = w->kernel, registers = 3 * LOOPS * STEPS + 16;

    fprintf(w->out,
            "\t// .globl\tkernel_%04u\n.visible .entry kernel_%04u(\n"
            "\t.param .u64 kernel_%04u_param_0,\n\t.param .u32 kernel_%04u_param_1\n)\n{\n"
            "\t.reg .pred \t%%p<%u>;\n\t.reg .f32 \t%%f<%u>;\n\t.reg .b32 \t%%r<%u>;\n"
            "\t.reg .b64 \t%%rd<%u>;\n\n$L__func_begin%u:\n",
            k, k, k, k, registers, registers, registers, registers, k);
    write_source_line(w);
    fprintf(w->out,
            "\tld.param.u64 \t%%rd1, [kernel_%04u_param_0];\n"
            "\tld.param.u32 \t%%r1, [kernel_%04u_param_1];\n\tcvta.to.global.u64 \t%%rd2, %%rd1;\n"
            "\tmov.u32 \t%%r2, %%tid.x;\n\tld.global.f32 \t%%f1, [%%rd2];\n",
            k, k);
    w->word = w->address = 2;
    w->real = 1;
    w->predicate = 0;
    for (unsigned loop = 0; loop < LOOPS; loop++)
        write_loop(w, loop);
    fprintf(w->out, "\tret;\n$L__func_end%u:\n\n}\n", k);
}

/* Starts a DWARF entry: its abbreviation, and a name. */
static void write_entry(FILE *out, unsigned abbreviation, const char *prefix, unsigned number)
{
    char name[NAME_LENGTH + 1] = "";

    snprintf(name, sizeof name, "%.6s_%04u", prefix, number % 10000);
    fprintf(out, ".b8 %u\n", abbreviation);
    for (size_t at = 0; at < sizeof name; at++)
        fprintf(out, at == 0 ? ".b8 %d" : ",%d", name[at]);
    fputc('\n', out);
}

/* A compilation unit of subprograms, each with its variables. */
static void write_dwarf(FILE *out, unsigned kernels)
{
    const unsigned entry_size = 1 + NAME_LENGTH + 1;
    const unsigned kernel_size = entry_size + 2 * 8 + VARIABLES * (entry_size + 4) + 1;

    fputs("\t.file\t1 \"bench.cu\"\n\t.section\t.debug_abbrev\n\t{\n.b8 1,17,1,3,8,0,0\n"
          ".b8 2,46,1,3,8,17,1,18,1,0,0\n.b8 3,52,0,3,8,59,6,0,0\n.b8 0\n\t}\n",
          out);
    fprintf(out, "\t.section\t.debug_info\n\t{\n.b32 %u\n.b8 2\n.b8 0\n.b32 .debug_abbrev\n.b8 8\n",
            UNIT_HEADER_SIZE + entry_size + kernels * kernel_size + 1);
    write_entry(out, 1, "module", 0);
    for (unsigned kernel = 0; kernel < kernels; kernel++) {
        write_entry(out, 2, "kernel", kernel);
        fprintf(out, ".b64 $L__func_begin%u\n.b64 $L__func_end%u\n", kernel, kernel);
        for (unsigned variable = 0; variable < VARIABLES; variable++) {
            write_entry(out, 3, "scalar", variable);
            fprintf(out, ".b32 %u\n", kernel * LOOPS * STEPS + variable);
        }
        fputs(".b8 0\n", out);
    }
    fputs(".b8 0\n\t}\n", out);
}

void write_module(FILE *out, unsigned kernels, bool debug)
{
    writer w = {.out = out, .debug = debug, .random = 1};

    fprintf(out, ".version 8.0\n.target sm_90%s\n.address_size 64\n\n", debug ? ", debug" : "");
    for (; w.kernel < kernels; w.kernel++)
        write_kernel(&w);
    if (debug)
        write_dwarf(out, kernels);
}
