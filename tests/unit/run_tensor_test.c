/* Tensor maps, and copies of their tiles. */
#include <string.h>

#include "../run/matrices.h"
#include "support/arena.h"

const char test_suite_name[] = "run_tensor";

/* The data has a tensor map, then an image of the tile, then the tensor. */
enum {
    TILE_AT = 4096,
    TILE_BYTES = 4096,
    TENSOR_AT = 16384,
    UNTOUCHED = 0xee
};

#define SHARED ".shared .align 1024 .b8 tile[4096]; .shared .align 8 .b64 bar;"

/* One thread copies the tile from the image, and back. */
#define EACH_WORD(statements)                                                                      \
    "{ mov.u32 %r1, tile; mov.u64 %rd1, %data; add.u32 %r2, %r1, 4096; next:" statements           \
    "add.u32 %r1, %r1, 4; add.u64 %rd1, %rd1, 4; setp.lt.u32 %p1, %r1, %r2; @%p1 bra next; }"
static const char before[] =
    EACH_WORD("ld.u32 %r3, [%rd1+4096]; st.shared.u32 [%r1], %r3;") "mbarrier.init.shared.b64 "
                                                                    "[bar], 1; fence.proxy.async;";
static const char after[] = EACH_WORD("ld.shared.u32 %r3, [%r1]; st.u32 [%rd1+4096], %r3;");

static uint8_t *byte_at(const rig *it, size_t offset)
{
    return (uint8_t *)it->words + offset;
}

static rig *rig_with_map(ptx_run_tensor_options tensor, const char *statements)
{
    rig *it = rig_for_target("sm_100a", SHARED, text_of("%s%s%s", before, statements, after));

    tensor.size = sizeof tensor;
    tensor.address = it->address + TENSOR_AT;
    for (uint32_t i = 0; i < tensor.rank; i++)
        tensor.element_strides[i] += tensor.element_strides[i] == 0;
    assert_ok(ptx_run_tensor_map_encode(&tensor, it->words));
    memset(byte_at(it, TILE_AT), UNTOUCHED, TILE_BYTES);
    for (size_t i = TENSOR_AT / 4; i < RIG_BYTES / 4; i++)
        it->words[i] = some_bits();
    return it;
}

static const char *load(const char *modifiers, const char *coordinates, const char *more, int bytes)
{
    return text_of("mbarrier.arrive.expect_tx.shared.b64 _, [bar], %d;"
                   "cp.async.bulk.tensor%s.shared::cta.global.mbarrier::complete_tx::bytes"
                   " [tile], [%%data, {%s}], [bar]%s;"
                   "wait: mbarrier.try_wait.parity.shared.b64 %%p1, [bar], 0; @!%%p1 bra wait;",
                   bytes, modifiers, coordinates, more);
}

static const char *store(const char *opcode, const char *coordinates)
{
    return text_of("%s.global.shared::cta.bulk_group [%%data, {%s}], [tile];"
                   "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;",
                   opcode, coordinates);
}

typedef struct {
    ptx_run_tensor_options tensor;
    int bytes; /* of an element */
    int start[5];
} tiled_case;

/* clang-format off */
static const tiled_case tiled[] = {
    {{.type = PTX_RUN_TENSOR_U8, .rank = 1, .dimensions = {100}, .box = {64}}, 1, {48}},
    {{.type = PTX_RUN_TENSOR_U32, .rank = 2, .dimensions = {50, 20}, .strides = {208}, .box = {12, 7}}, 4, {4, 3}},
    {{.type = PTX_RUN_TENSOR_F16, .rank = 2, .dimensions = {45, 9}, .strides = {96}, .box = {64, 16},
      .swizzle_bytes = 128, .fill_nan = true}, 2, {-8, -2}},
    {{.type = PTX_RUN_TENSOR_F32, .rank = 3, .dimensions = {19, 6, 4}, .strides = {80, 480}, .box = {16, 5, 3},
      .swizzle_bytes = 64}, 4, {8, 2, 2}},
    {{.type = PTX_RUN_TENSOR_F64, .rank = 4, .dimensions = {8, 9, 3, 4}, .strides = {64, 640, 1920}, .box = {4, 7, 2, 3},
      .element_strides = {1, 3, 1, 2}, .swizzle_bytes = 32}, 8, {2, 3, 1, 1}},
    {{.type = PTX_RUN_TENSOR_U16, .rank = 5, .dimensions = {8, 3, 3, 3, 3}, .strides = {16, 48, 144, 432},
      .box = {8, 2, 2, 3, 2}}, 2, {0, 1, 2, 0, 1}},
};
/* clang-format on */

static int extent(const ptx_run_tensor_options *tensor, uint32_t axis)
{
    const uint32_t step = tensor->element_strides[axis] ? tensor->element_strides[axis] : 1;

    return (tensor->box[axis] + step - 1) / step;
}

static int tile_bytes(const tiled_case *test)
{
    int bytes = test->bytes;

    for (uint32_t i = 0; i < test->tensor.rank; i++)
        bytes *= extent(&test->tensor, i);
    return bytes;
}

/* The offset in the data of a byte of the tile, or -1 if it is outside the tensor. */
static long in_tensor(const tiled_case *test, int byte)
{
    const ptx_run_tensor_options *tensor = &test->tensor;
    long offset = TENSOR_AT + byte % test->bytes;
    int rest = byte / test->bytes;

    for (uint32_t i = 0; i < tensor->rank; rest /= extent(tensor, i++)) {
        const int step = tensor->element_strides[i] ? tensor->element_strides[i] : 1;
        const long index = test->start[i] + rest % extent(tensor, i) * step;

        if (index < 0 || index >= (long)tensor->dimensions[i])
            return -1;
        offset += index * (i ? (long)tensor->strides[i - 1] : test->bytes);
    }
    return offset;
}

/* PTX ISA, "Swizzling Modes". */
static size_t in_image(uint32_t swizzle, int byte)
{
    static const char *const patterns[] = {"01234567", "10325476", "23016745", "32107654",
                                           "45670123", "54761032", "67452301", "76543210"};
    const char *pattern = patterns[swizzle ? byte / 128 % (swizzle / 16) : 0];

    return TILE_AT + byte / 128 * 128 + (strchr(pattern, '0' + byte % 128 / 16) - pattern) * 16 +
           byte % 16;
}

static const char *coordinates_of(const tiled_case *test)
{
    const char *text = text_of("%d", test->start[0]);

    for (uint32_t i = 1; i < test->tensor.rank; i++)
        text = text_of("%s, %d", text, test->start[i]);
    return text;
}

static void assert_loaded(const rig *it, const tiled_case *test)
{
    for (int i = 0; i < TILE_BYTES; i++) {
        const long from = in_tensor(test, i);
        const int fill = test->tensor.fill_nan ? 0x7ff7 >> i % 2 * 8 & 0xff : 0;
        const int expected = i >= tile_bytes(test) ? UNTOUCHED
                             : from < 0            ? fill
                                                   : *byte_at(it, from);

        if (*byte_at(it, in_image(test->tensor.swizzle_bytes, i)) != expected)
            ck_abort_msg("byte %d of the tile is wrong", i);
    }
}

START_TEST(a_load_fills_and_swizzles_its_tile)
{
    const tiled_case *test = &tiled[_i];
    rig *it = rig_with_map(test->tensor, load(text_of(".%ud", test->tensor.rank),
                                              coordinates_of(test), "", tile_bytes(test)));

    launch_cleanly(it, 1);
    assert_loaded(it, test);
    rig_free(it);
}
END_TEST

START_TEST(a_store_writes_only_inside_the_tensor)
{
    static uint8_t expected[RIG_BYTES];
    const tiled_case *test = &tiled[_i];
    rig *it =
        rig_with_map(test->tensor, store(text_of("cp.async.bulk.tensor.%ud", test->tensor.rank),
                                         coordinates_of(test)));

    for (int i = 0; i < TILE_BYTES; i++)
        *byte_at(it, TILE_AT + i) = some_bits();
    memcpy(expected, it->words, RIG_BYTES);
    for (int i = 0; i < tile_bytes(test); i++) {
        if (in_tensor(test, i) >= 0)
            expected[in_tensor(test, i)] = expected[in_image(test->tensor.swizzle_bytes, i)];
    }
    launch_cleanly(it, 1);
    ck_assert(memcmp(expected, it->words, RIG_BYTES) == 0);
    rig_free(it);
}
END_TEST

static const struct {
    const char *operation;
    ptx_run_tensor_type type;
    uint32_t box, old, operand, result;
} reductions[] = {
    {"add", PTX_RUN_TENSOR_F32, 4, 0x3f800000, 0x40000000, 0x40400000},
    {"add", PTX_RUN_TENSOR_F16, 8, 0x3c004000, 0x3c003c00, 0x40004200},
    {"max", PTX_RUN_TENSOR_BF16, 8, 0xbf804000, 0x3f803f80, 0x3f804000},
    {"min", PTX_RUN_TENSOR_S32, 4, 5, 0xffffffff, 0xffffffff},
    {"min", PTX_RUN_TENSOR_U32, 4, 5, 0xffffffff, 5},
    {"inc", PTX_RUN_TENSOR_U32, 4, 9, 9, 0},
    {"xor", PTX_RUN_TENSOR_U64, 2, 6, 3, 5},
};

START_TEST(a_reduction_takes_its_type_from_the_map)
{
    rig *it = rig_with_map(
        (ptx_run_tensor_options){.type = reductions[_i].type,
                                 .rank = 1,
                                 .dimensions = {64},
                                 .box = {reductions[_i].box}},
        store(text_of("cp.reduce.async.bulk.tensor.1d.%s", reductions[_i].operation), "0"));

    for (int i = 0; i < 5; i++) {
        it->words[TENSOR_AT / 4 + i] = reductions[_i].old;
        it->words[TILE_AT / 4 + i] = reductions[_i].operand;
    }
    launch_cleanly(it, 1);
    for (int i = 0; i < 5; i++)
        ck_assert_uint_eq(it->words[TENSOR_AT / 4 + i],
                          i < 4 ? reductions[_i].result : reductions[_i].old);
    rig_free(it);
}
END_TEST

static const ptx_run_tensor_options rows = {
    .type = PTX_RUN_TENSOR_U32, .rank = 2, .dimensions = {16, 10}, .strides = {64}, .box = {4, 1}};

START_TEST(gather4_loads_the_listed_rows)
{
    static const int listed[] = {2, 5, 10, 0};
    rig *it = rig_with_map(rows, load(".2d.tile::gather4", "4, 2, 5, 10, 0", "", 64));

    launch_cleanly(it, 1);
    for (int i = 0; i < 16; i++)
        ck_assert_uint_eq(it->words[TILE_AT / 4 + i],
                          i / 4 == 2 ? 0
                                     : it->words[TENSOR_AT / 4 + listed[i / 4] * 16 + 4 + i % 4]);
    rig_free(it);
}
END_TEST

/* Tap (2, 0) of a filter of 3 by 3 with a padding of 1, on two images of 5 by 4 pixels. The column
 * starts at the second output pixel, and runs past the last. */
START_TEST(im2col_loads_what_one_tap_of_a_convolution_sees)
{
    const uint32_t step = 1 + _i, width = (5 + step - 1) / step, height = 4 / step;
    rig *it = rig_with_map((ptx_run_tensor_options){.type = PTX_RUN_TENSOR_U32,
                                                    .rank = 4,
                                                    .dimensions = {8, 5, 4, 2},
                                                    .strides = {32, 160, 640},
                                                    .box = {4},
                                                    .element_strides = {1, step, step, 1},
                                                    .pixels = 44,
                                                    .lower_corner = {-1, -1},
                                                    .upper_corner = {-1, -1}},
                           load(".4d.im2col", text_of("4, %d, -1, 0", _i), ", {2, 0}", 44 * 16));

    launch_cleanly(it, 1);
    for (uint32_t i = 0; i < 44 * 4; i++) {
        const uint32_t pixel = i / 4 + 1, image = pixel / width / height;
        const uint32_t x = pixel % width * step - 1 + 2, y = pixel / width % height * step - 1;

        ck_assert_uint_eq(it->words[TILE_AT / 4 + i],
                          x < 5 && y < 4 && image < 2
                              ? it->words[TENSOR_AT / 4 + image * 160 + y * 40 + x * 8 + 4 + i % 4]
                              : 0);
    }
    rig_free(it);
}
END_TEST

#define REPLACE(field, operands) "tensormap.replace.tile." field " [built], " operands ";"
#define REPLACE_32(field, operands) REPLACE(field ".shared::cta.b1024.b32", operands)
#define REPLACE_64(field, operands) REPLACE(field ".shared::cta.b1024.b64", operands)

START_TEST(a_kernel_builds_a_map_from_zeroes)
{
    /* clang-format off */
    static const char build[] =
        ".shared .align 128 .b8 built[128]; mov.u32 %r1, built;"
        "zero: st.shared.u32 [%r1], 0; add.u32 %r1, %r1, 4; mov.u32 %r2, built+128;"
        "setp.lt.u32 %p1, %r1, %r2; @%p1 bra zero; add.u64 %rd2, %data, 16384;"
        REPLACE_64("global_address", "%rd2") REPLACE_32("rank", "1")
        REPLACE_32("box_dim", "0, 64") REPLACE_32("box_dim", "1, 16")
        REPLACE_32("global_dim", "0, 45") REPLACE_32("global_dim", "1, 9")
        REPLACE_64("global_stride", "0, 96")
        REPLACE_32("element_stride", "0, 1") REPLACE_32("element_stride", "1, 1")
        REPLACE_32("elemtype", "10") REPLACE_32("interleave_layout", "0")
        REPLACE_32("swizzle_mode", "3") REPLACE_32("fill_mode", "1")
        "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
        " [%data], [built], 128;"
        "fence.proxy.tensormap::generic.acquire.gpu [%data], 128;";
    /* clang-format on */
    rig *it = rig_with_map(rows, text_of("%s%s", build, load(".2d", "-8, -2", "", 2048)));
    ptx_run_tensor_options built = {.size = sizeof built};

    launch_cleanly(it, 1);
    assert_loaded(it, &tiled[2]);
    assert_ok(ptx_run_tensor_map_decode(it->words, &built));
    ck_assert_int_eq(built.type, PTX_RUN_TENSOR_BF16);
    rig_free(it);
}
END_TEST

#define LOAD(rank, operands)                                                                       \
    "cp.async.bulk.tensor." rank ".shared::cta.global.mbarrier::complete_tx::bytes " operands      \
    ", [bar];"

static const struct {
    const char *statements;
    ptx_run_kind kind;
    const char *text;
} faults[] = {
    {LOAD("2d", "[tile+64], [%data, {0, 0}]"), PTX_RUN_MISALIGNED, "128 bytes"},
    {LOAD("2d", "[tile], [%data, {3, 0}]"), PTX_RUN_MISALIGNED, "starts at element 3"},
    {"add.u64 %rd2, %data, 32;" LOAD("2d", "[tile], [%rd2, {0, 0}]"), PTX_RUN_MISALIGNED,
     "64 bytes"},
    {LOAD("2d", "[tile+4096], [%data, {0, 0}]"), PTX_RUN_OUT_OF_BOUNDS, "'tile'"},
    {LOAD("1d", "[tile], [%data, {0}]"), PTX_RUN_TRAP, "is of rank 2"},
    {"add.u64 %rd2, %data, 128;" LOAD("2d", "[tile], [%rd2, {0, 0}]"), PTX_RUN_TRAP,
     "not a valid tensor map"},
    {"tensormap.replace.tile.global_stride.global.b1024.b64 [%data], 0, 65536;"
     "fence.proxy.tensormap::generic.release.gpu;"
     "fence.proxy.tensormap::generic.acquire.gpu [%data], 128;" LOAD("2d",
                                                                     "[tile], [%data, {0, 1}]"),
     PTX_RUN_OUT_OF_BOUNDS, "'data'"},
};

START_TEST(a_fault_names_its_cause)
{
    rig *it = rig_with_map(rows, faults[_i].statements);

    rig_launch(it, 1, 1);
    rig_assert_finding(it, faults[_i].kind, faults[_i].text);
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_load_fills_and_swizzles_its_tile, 0, COUNT_OF(tiled));
    tcase_add_loop_test(tests, a_store_writes_only_inside_the_tensor, 0, COUNT_OF(tiled));
    tcase_add_loop_test(tests, a_reduction_takes_its_type_from_the_map, 0, COUNT_OF(reductions));
    tcase_add_test(tests, gather4_loads_the_listed_rows);
    tcase_add_loop_test(tests, im2col_loads_what_one_tap_of_a_convolution_sees, 0, 2);
    tcase_add_test(tests, a_kernel_builds_a_map_from_zeroes);
    tcase_add_loop_test(tests, a_fault_names_its_cause, 0, COUNT_OF(faults));
}
