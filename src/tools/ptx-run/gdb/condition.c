#include "tools/ptx-run/gdb/condition.h"

#include "tools/ptx-run/gdb/framing.h"
#include "tools/ptx-run/gdb/memory.h"

/* clang-format off */
enum {
    ADD = 0x02, SUB, MUL, DIV_SIGNED, DIV_UNSIGNED, REM_SIGNED, REM_UNSIGNED, LSH, RSH_SIGNED,
    RSH_UNSIGNED, LOG_NOT = 0x0e, BIT_AND, BIT_OR, BIT_XOR, BIT_NOT, EQUAL, LESS_SIGNED,
    LESS_UNSIGNED, EXT, REF8, REF16, REF32, REF64, IF_GOTO = 0x20, GOTO, CONST8, CONST16, CONST32,
    CONST64, REG, END, DUP, POP, ZERO_EXT, SWAP
};
/* clang-format on */

enum {
    RSP = 7,
    MAX_CODE = 4096,
    MAX_STACK = 64,
    MAX_STEPS = 1 << 14,
    WIDTH = 64
};

typedef struct machine {
    const gdb_stub *stub;
    ptx_run_thread thread;
    const uint8_t *code;
    size_t size, at, depth;
    uint64_t stack[MAX_STACK];
    bool has_failed;
} machine;

/* Of up to 8 bytes, the highest first. */
static uint64_t fetch(machine *self, size_t size)
{
    uint64_t value = 0;

    self->has_failed |= self->at + size > self->size;
    while (!self->has_failed && size-- > 0)
        value = value << 8 | self->code[self->at++];
    return value;
}

static uint64_t pop(machine *self)
{
    self->has_failed |= self->depth == 0;
    return self->has_failed ? 0 : self->stack[--self->depth];
}

static void push(machine *self, uint64_t value)
{
    self->has_failed |= self->depth == MAX_STACK;
    if (!self->has_failed)
        self->stack[self->depth++] = value;
}

static uint64_t combine(machine *self, unsigned opcode, uint64_t a, uint64_t b)
{
    const int64_t signed_a = (int64_t)a, signed_b = (int64_t)b;
    const bool divides = opcode >= DIV_SIGNED && opcode <= REM_UNSIGNED;
    const bool shifts = opcode >= LSH && opcode <= RSH_UNSIGNED;

    self->has_failed |= (divides && (b == 0 || signed_b == -1)) || (shifts && b >= WIDTH);
    /* clang-format off */
    switch (self->has_failed ? END : opcode) {
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case DIV_SIGNED: return (uint64_t)(signed_a / signed_b);
    case DIV_UNSIGNED: return a / b;
    case REM_SIGNED: return (uint64_t)(signed_a % signed_b);
    case REM_UNSIGNED: return a % b;
    case LSH: return a << b;
    case RSH_SIGNED: return (uint64_t)(signed_a >> b);
    case RSH_UNSIGNED: return a >> b;
    case BIT_AND: return a & b;
    case BIT_OR: return a | b;
    case BIT_XOR: return a ^ b;
    case EQUAL: return a == b;
    case LESS_SIGNED: return signed_a < signed_b;
    case LESS_UNSIGNED: return a < b;
    default: self->has_failed = true; return 0;
    }
    /* clang-format on */
}

static uint64_t extend(uint64_t value, uint64_t bits, bool is_signed)
{
    if (bits == 0 || bits >= WIDTH)
        return value;

    const uint64_t top = UINT64_C(1) << (bits - 1), low = value & (2 * top - 1);

    return is_signed ? (low ^ top) - top : low;
}

static uint64_t load(machine *self, uint64_t address, size_t size)
{
    uint64_t value = 0;

    self->has_failed |= read_memory(self->stub, self->thread, address, &value, size) != size;
    return value;
}

static void perform(machine *self, unsigned opcode)
{
    if (opcode >= CONST8 && opcode <= CONST64) {
        push(self, fetch(self, (size_t)1 << (opcode - CONST8)));
    } else if (opcode >= REF8 && opcode <= REF64) {
        push(self, load(self, pop(self), (size_t)1 << (opcode - REF8)));
    } else if (opcode == REG) {
        self->has_failed |= fetch(self, 2) != RSP;
        push(self, record_address(self->stub, self->thread));
    } else if (opcode == EXT || opcode == ZERO_EXT) {
        const uint64_t bits = fetch(self, 1);

        push(self, extend(pop(self), bits, opcode == EXT));
    } else if (opcode == LOG_NOT || opcode == BIT_NOT) {
        push(self, opcode == LOG_NOT ? !pop(self) : ~pop(self));
    } else if (opcode == GOTO || opcode == IF_GOTO) {
        const size_t target = (size_t)fetch(self, 2);

        self->at = opcode == GOTO || pop(self) ? target : self->at;
    } else if (opcode == POP) {
        pop(self);
    } else {
        const uint64_t b = pop(self), a = opcode == DUP ? b : pop(self);

        if (opcode == DUP || opcode == SWAP)
            push(self, b);
        push(self, opcode == DUP || opcode == SWAP ? a : combine(self, opcode, a, b));
    }
}

static bool holds(machine *self)
{
    for (unsigned steps = 0; !self->has_failed && steps < MAX_STEPS; steps++) {
        const unsigned opcode = (unsigned)fetch(self, 1);

        if (opcode == END)
            return pop(self) != 0 || self->has_failed;
        perform(self, opcode);
    }
    return true;
}

bool any_condition_holds(const gdb_stub *stub, ptx_run_thread thread, const char *conditions)
{
    uint8_t code[MAX_CODE];
    uint64_t size;

    do {
        if (!take_prefix(&conditions, "X") || !take_number(&conditions, &size) ||
            !take_prefix(&conditions, ",") || size > sizeof code ||
            take_hex(&conditions, code, (size_t)size) != size ||
            holds(&(machine){stub, thread, code, .size = (size_t)size}))
            return true;
        take_prefix(&conditions, ";");
    } while (*conditions);
    return false;
}
