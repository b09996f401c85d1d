/* Textures and surfaces. The reference follows the formulas of the CUDA C++ Programming Guide,
 * "Texture Fetching", which fold coordinates where the executor folds indexes. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../run/rig.h"

enum {
    THREADS = 512,
    TEXELS = 8192 /* the word of the data at which they start */
};

/* A thread starts with the handle in %rd1 and its four words in %r2 to %r5, and stores %r6 to %r9
 * in their place. */
static rig *rig_for(ptx_run_texture_options texture, const char *instructions)
{
    char body[1024];
    uint64_t handle;

    snprintf(body, sizeof body,
             "mov.u64 %%rd1, 1; mad.wide.u32 %%rd2, %%index, 16, %%data;\n"
             "ld.v4.b32 {%%r2, %%r3, %%r4, %%r5}, [%%rd2];\n"
             "mov.b32 %%r6, 0; mov.b32 %%r7, 0; mov.b32 %%r8, 0; mov.b32 %%r9, 0;\n%s\n"
             "st.v4.b32 [%%rd2], {%%r6, %%r7, %%r8, %%r9};",
             instructions);

    rig *it = rig_new(NULL, "", body);

    texture.size = sizeof texture;
    texture.address = it->address + sizeof(uint32_t) * TEXELS;
    texture.channels = texture.channels ? texture.channels : 1;
    texture.channel_bytes = texture.channel_bytes ? texture.channel_bytes : 4;
    assert_ok(ptx_run_texture_new(it->device, &texture, &handle));
    ck_assert_uint_eq(handle, 1);
    return it;
}

#define RESULT " {%r6, %r7, %r8, %r9}"
#define OBJECT(...) ((ptx_run_texture_options){__VA_ARGS__})

static uint32_t bits_of(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Texel i holds i, unless the test says otherwise. */
static rig *counting_rig(ptx_run_texture_options texture, const char *instructions)
{
    rig *it = rig_for(texture, instructions);

    for (uint32_t i = 0; i < 256; i++)
        it->words[TEXELS + i] = i;
    return it;
}

#define assert_gives(it, inputs, ...)                                                              \
    do {                                                                                           \
        const uint32_t wanted[4] = {__VA_ARGS__};                                                  \
        memcpy((it)->words, (inputs), sizeof wanted);                                              \
        assert_ok(rig_launch(it, 1, 1));                                                           \
        assert_words(it, 4, wanted[i]);                                                            \
    } while (0)
#define AT(...) ((const float[4]){__VA_ARGS__})
#define INDEX(...) ((const int32_t[4]){__VA_ARGS__})

static const int sides[3] = {5, 3, 4};
static const float BORDER = -7;

static float texel_value(int number)
{
    return (float)(number * 37 % 61);
}

/* The weight that a coordinate gives to each texel of an axis; the rest goes to the border. */
static void reference_weights(const ptx_run_texture_options *texture, int axis, double x,
                              double weights[8])
{
    const int n = sides[axis];
    ptx_run_address_mode mode = texture->address_modes[axis];

    if (!texture->normalized_coordinates && mode != PTX_RUN_BORDER)
        mode = PTX_RUN_CLAMP;
    if (mode == PTX_RUN_WRAP)
        x -= floor(x);
    if (mode == PTX_RUN_MIRROR)
        x = (long)floor(x) % 2 ? 1 - (x - floor(x)) : x - floor(x);
    x = (texture->normalized_coordinates ? n * x : x) - (texture->linear_filter ? 0.5 : 0);

    const double alpha = texture->linear_filter ? round(256 * (x - floor(x))) / 256 : 0;

    for (int step = 0; step < 2; step++) {
        int i = (int)floor(x) + step;

        if (mode == PTX_RUN_WRAP)
            i = (i + n) % n;
        else if (mode != PTX_RUN_BORDER)
            i = i < 0 ? 0 : i >= n ? n - 1 : i;
        if (i >= 0 && i < n)
            weights[i] += step ? alpha : 1 - alpha;
    }
}

static float reference_sample(const ptx_run_texture_options *texture, int axes, const float *at)
{
    double weights[3][8] = {{0}, {axes < 2}, {axes < 3}}, sum = BORDER;

    for (int axis = 0; axis < axes && axis < 3; axis++)
        reference_weights(texture, axis, at[axis], weights[axis]);
    for (int i = 0; i < sides[0] * sides[1] * sides[2]; i++)
        sum += weights[0][i % sides[0]] * weights[1][i / sides[0] % sides[1]] *
               weights[2][i / sides[0] / sides[1]] * (double)(texel_value(i) - BORDER);
    return (float)sum;
}

START_TEST(sampling_agrees_with_the_programming_guide)
{
    static const char *const instructions[] = {"tex.1d.v4.f32.f32" RESULT ", [%rd1, {%r2}];",
                                               "tex.2d.v4.f32.f32" RESULT ", [%rd1, {%r2, %r3}];",
                                               "tex.3d.v4.f32.f32" RESULT
                                               ", [%rd1, {%r2, %r3, %r4, %r5}];"};
    const int axes = _i + 1;
    uint32_t random = 1;

    for (int choice = 0; choice < 16; choice++) {
        const ptx_run_texture_options texture = {
            .width = sides[0],
            .height = axes > 1 ? sides[1] : 0,
            .depth = axes > 2 ? sides[2] : 0,
            .channel_kind = PTX_RUN_CHANNEL_FLOAT,
            .address_modes = {choice % 4, (choice + 1) % 4, (choice + 2) % 4},
            .border = {BORDER},
            .normalized_coordinates = choice & 4,
            .linear_filter = choice & 8};
        rig *it = rig_for(texture, instructions[_i]);
        float at[4 * THREADS];

        for (int i = 0; i < sides[0] * sides[1] * sides[2]; i++)
            it->words[TEXELS + i] = bits_of(texel_value(i));
        /* Odd multiples of 2^-16 lie on no edge of a texel or of a weight. */
        for (int i = 0; i < 4 * THREADS; i++) {
            random = random * 1664525 + 1013904223;
            at[i] = (float)(random >> (choice & 4 ? 14 : 13) | 1) / 65536 - 1.5F;
        }
        memcpy(it->words, at, sizeof at);
        assert_ok(rig_launch(it, 1, THREADS));
        assert_words(it, 4 * THREADS,
                     bits_of(i % 4 ? i % 4 == 3 : reference_sample(&texture, axes, at + i)));
        rig_free(it);
    }
}
END_TEST

START_TEST(each_format_is_read_as_its_type_says)
{
    static const struct {
        ptx_run_channel_kind kind;
        uint32_t bytes;
        bool is_normalized;
        uint32_t stored[4], read[4];
    } formats[] = {
        {PTX_RUN_CHANNEL_UNSIGNED, 1, false, {0xff807f00}, {0, 127, 128, 255}},
        {PTX_RUN_CHANNEL_SIGNED, 1, false, {0xff807f00}, {0, 127, -128, -1}},
        {PTX_RUN_CHANNEL_UNSIGNED, 2, false, {0x80000001, 0xffff}, {1, 32768, 65535, 0}},
        {PTX_RUN_CHANNEL_SIGNED, 2, false, {0x80000001, 0xffff}, {1, -32768, -1, 0}},
        {PTX_RUN_CHANNEL_SIGNED, 4, false, {1, -2, 3, -4}, {1, -2, 3, -4}},
        {PTX_RUN_CHANNEL_UNSIGNED, 1, true, {0x33ff00}, {0, 0x3f800000, 0x3e4ccccd, 0}},
        {PTX_RUN_CHANNEL_SIGNED, 1, true, {0x81807f}, {0x3f800000, 0xbf800000, 0xbf800000, 0}},
        {PTX_RUN_CHANNEL_UNSIGNED, 2, true, {0x3333ffff}, {0x3f800000, 0x3e4ccccd, 0, 0}},
        {PTX_RUN_CHANNEL_SIGNED, 2, true, {0x80007fff}, {0x3f800000, 0xbf800000, 0, 0}},
        {PTX_RUN_CHANNEL_FLOAT, 2, false, {0xc0003c00, 1}, {0x3f800000, 0xc0000000, 0x33800000}},
        {PTX_RUN_CHANNEL_FLOAT, 4, false, {0x7fc00123, 1, 1U << 31}, {0x7fc00123, 1, 1U << 31}}};

    for (size_t n = 0; n < sizeof formats / sizeof *formats; n++) {
        rig *it = rig_for(OBJECT(.width = 1, .channels = 4, .channel_bytes = formats[n].bytes,
                                 .channel_kind = formats[n].kind,
                                 .normalized_values = formats[n].is_normalized),
                          "tex.1d.v4.u32.s32" RESULT ", [%rd1, {%r2}];");

        memcpy(it->words + TEXELS, formats[n].stored, sizeof formats[n].stored);
        assert_ok(rig_launch(it, 1, 1));
        assert_words(it, 4, formats[n].read[i]);
        rig_free(it);
    }
}
END_TEST

START_TEST(results_can_be_halves)
{
    rig *it = rig_for(OBJECT(.width = 1, .channels = 2, .channel_kind = PTX_RUN_CHANNEL_FLOAT),
                      "tex.1d.v2.f16x2.f32 {%r6, %r7}|%p1, [%rd1, {%r2}]; selp.b32 %r9, 5, 6, %p1;"
                      "tex.1d.v4.f16.f32 {%h1, %h2, %h3, %h4}, [%rd1, {%r2}];"
                      "mov.b32 %r8, {%h2, %h1};");

    memcpy(it->words + TEXELS, AT(0.5F, -2), 8);
    assert_gives(it, AT(0), 0xc0003800, 0x3c000000, 0x3800c000, 5);
    rig_free(it);
}
END_TEST

START_TEST(a_layer_is_clamped_and_an_offset_moves_the_texel)
{
    rig *it = counting_rig(OBJECT(.width = 4, .height = 2, .depth = 3, .layered = true),
                           "tex.level.a2d.v4.u32.s32" RESULT
                           ", [%rd1, {%r2, %r3, %r4, %r4}], %r5, {-1, 1};");

    assert_gives(it, INDEX(1, 3, 0), 8 + 4 + 2, 0, 0, 1);
    assert_gives(it, INDEX(9, 0, 5, 2), 16 + 4, 0, 0, 1);
    rig_free(it);
}
END_TEST

START_TEST(rows_lie_a_pitch_apart_and_wild_coordinates_stay_inside)
{
    rig *it = counting_rig(OBJECT(.width = 3, .height = 3, .pitch = 32),
                           "tex.2d.v4.u32.f32" RESULT ", [%rd1, {%r2, %r3}];");

    assert_gives(it, AT(1, 2), 17, 0, 0, 1);
    assert_gives(it, AT(INFINITY, NAN), 2, 0, 0, 1);
    assert_gives(it, AT(-1e30F, 1e30F), 16, 0, 0, 1);
    rig_free(it);
}
END_TEST

START_TEST(a_direction_picks_a_face_of_a_cube)
{
    /* Each points at column 3 and row 1 of its face, by the guide's table. */
    static const float directions[6][3] = {{8, 2, -6}, {-8, 2, 6}, {6, 8, -2},
                                           {6, -8, 2}, {6, 2, 8},  {-6, 2, -8}};
    rig *it =
        counting_rig(OBJECT(.width = 4, .height = 4, .depth = 12, .layered = true, .cubemap = true),
                     "tex.acube.v4.u32.f32" RESULT ", [%rd1, {1, %r2, %r3, %r4}];");

    for (uint32_t face = 0; face < 6; face++)
        assert_gives(it, AT(directions[face][0], directions[face][1], directions[face][2]),
                     16 * (6 + face) + 4 + 3, 0, 0, 1);
    rig_free(it);
}
END_TEST

START_TEST(a_gather_goes_counter_clockwise_from_the_lower_left)
{
    rig *it = counting_rig(OBJECT(.width = 4, .height = 4, .channels = 2),
                           "tld4.g.2d.v4.u32.f32" RESULT ", [%rd1, {%r2, %r3}];");

    assert_gives(it, AT(2, 1), 11, 13, 5, 3);
    /* The guide's own example: a weight that rounds to 1 moves the footprint. */
    assert_gives(it, AT(2.49805F, 1), 13, 15, 7, 5);
    rig_free(it);
}
END_TEST

START_TEST(queries_describe_the_object)
{
    static const struct {
        const char *instruction;
        uint32_t answer;
    } queries[] = {{"txq.width.b32 %r6, [%rd1];", 5},
                   {"txq.level.height.b32 %r6, [%rd1], %r2;", 3},
                   {"suq.depth.b32 %r6, [%rd1];", 1},
                   {"suq.array_size.b32 %r6, [%rd1];", 7},
                   {"txq.channel_data_type.b32 %r6, [%rd1];", 0x10D8},
                   {"txq.channel_order.b32 %r6, [%rd1];", 0x10B2},
                   {"txq.addr_mode_1.b32 %r6, [%rd1];", 4},
                   {"txq.filter_mode.b32 %r6, [%rd1];", 1},
                   {"txq.num_samples.b32 %r6, [%rd1];", 0},
                   {"istypep.texref %p1, %rd1; selp.b32 %r6, 1, 2, %p1;", 1},
                   {"istypep.surfref %p1, %rd2; selp.b32 %r6, 1, 2, %p1;", 2}};

    for (size_t n = 0; n < sizeof queries / sizeof *queries; n++) {
        rig *it =
            rig_for(OBJECT(.width = 5, .height = 3, .depth = 7, .layered = true, .channels = 2,
                           .channel_bytes = 2, .channel_kind = PTX_RUN_CHANNEL_SIGNED,
                           .address_modes[1] = PTX_RUN_BORDER, .linear_filter = true),
                    queries[n].instruction);

        assert_gives(it, INDEX(0), queries[n].answer);
        rig_free(it);
    }
}
END_TEST

START_TEST(a_load_outside_a_surface_is_clamped_or_zero)
{
    rig *it = counting_rig(OBJECT(.width = 4, .height = 2, .depth = 2),
                           "suld.b.3d.v2.b32.clamp {%r6, %r7}, [%rd1, {%r2, %r3, %r4, %r4}];"
                           "suld.b.a2d.v2.b32.zero {%r8, %r9}, [%rd1, {%r4, %r2, %r3, %r3}];");

    assert_gives(it, INDEX(8, 1, 1), 14, 15, 14, 15);
    assert_gives(it, INDEX(16, 0, 1), 10, 11, 0, 0);
    assert_gives(it, INDEX(-8, 5, 0), 4, 5, 0, 0);
    assert_gives(it, INDEX(0, -1, 2), 8, 9, 0, 0);
    rig_free(it);
}
END_TEST

START_TEST(a_store_outside_a_surface_is_dropped)
{
    rig *it = rig_for(OBJECT(.width = 8, .channel_bytes = 1),
                      "cvt.u16.u32 %h1, %thread; sust.b.1d.b8.zero [%rd1, {%thread}], {%h1};");

    assert_ok(rig_launch(it, 1, 32));
    ck_assert_mem_eq(it->words + TEXELS, "\0\1\2\3\4\5\6\7\0\0\0", 12);
    rig_free(it);
}
END_TEST

START_TEST(a_formatted_store_converts_and_saturates)
{
    static const char store[] = "mov.b32 %r10, 1;"
                                "sust.p.1d.v4.b32.trap [%rd1, {%r10}], {%r2, %r3, %r4, %r5};";
    rig *it = rig_for(OBJECT(.width = 2, .channels = 4, .channel_bytes = 1,
                             .channel_kind = PTX_RUN_CHANNEL_SIGNED),
                      store);

    assert_gives(it, INDEX(5, -5, 300, -300), 0);
    ck_assert_uint_eq(it->words[TEXELS + 1], 0x807ffb05);
    rig_free(it);
    it = rig_for(OBJECT(.width = 2, .channels = 4, .channel_bytes = 1, .normalized_values = true),
                 store);
    assert_gives(it, AT(0.2F, -1, 2, NAN), 0);
    ck_assert_uint_eq(it->words[TEXELS + 1], 0x00ff0033);
    rig_free(it);
}
END_TEST

START_TEST(reductions_take_their_sign_from_the_type_or_the_surface)
{
    rig *it = rig_for(OBJECT(.width = 3, .channel_kind = PTX_RUN_CHANNEL_SIGNED),
                      "sub.s32 %r3, %thread, 3; mov.b32 %r4, 4; mov.b32 %r5, 2;"
                      "sured.b.add.1d.u32.trap [%rd1, {%r2}], %thread;"
                      "sured.b.max.1d.u32.trap [%rd1, {%r4}], %r3;"
                      "sured.p.max.1d.b32.trap [%rd1, {%r5}], %r3;");

    assert_ok(rig_launch(it, 1, 64));
    ck_assert_mem_eq(it->words + TEXELS, INDEX(63 * 32, -1, 60), 12);
    rig_free(it);
}
END_TEST

START_TEST(bad_uses_stop_the_launch)
{
    static const struct {
        const char *instruction, *message;
        ptx_run_kind kind;
    } faults[] = {{"mov.b32 %r2, 16; suld.b.2d.b32.trap {%r6}, [%rd1, {%r2, %r3}];",
                   "(16,0,0) is outside a surface of 16 bytes by 9000 by 1", PTX_RUN_OUT_OF_BOUNDS},
                  {"mov.b32 %r2, 2; sust.b.1d.b32.zero [%rd1, {%r2}], {%r6};", "multiple of 4",
                   PTX_RUN_MISALIGNED},
                  {"txq.width.b32 %r6, [%rd2];", "not a texture or surface", PTX_RUN_OUT_OF_BOUNDS},
                  {"mov.b32 %r3, 2048; tex.2d.v4.u32.s32" RESULT ", [%rd1, {%r2, %r3}];",
                   "read of 4 bytes", PTX_RUN_OUT_OF_BOUNDS},
                  {"tex.1d.v4.f32.f32" RESULT ", [%rd1, {%f1}], %f2;", "not implemented",
                   PTX_RUN_UNSUPPORTED}};

    for (size_t n = 0; n < sizeof faults / sizeof *faults; n++) {
        rig *it = rig_for(OBJECT(.width = 4, .height = 9000), faults[n].instruction);

        ck_assert_int_eq(rig_launch(it, 1, 1), PTX_ERROR_FAULT);
        rig_assert_finding(it, faults[n].kind, faults[n].message);
        rig_free(it);
    }
}
END_TEST

const char test_suite_name[] = "run_texture";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sampling_agrees_with_the_programming_guide, 0, 3);
    tcase_add_test(tests, each_format_is_read_as_its_type_says);
    tcase_add_test(tests, results_can_be_halves);
    tcase_add_test(tests, a_layer_is_clamped_and_an_offset_moves_the_texel);
    tcase_add_test(tests, rows_lie_a_pitch_apart_and_wild_coordinates_stay_inside);
    tcase_add_test(tests, a_direction_picks_a_face_of_a_cube);
    tcase_add_test(tests, a_gather_goes_counter_clockwise_from_the_lower_left);
    tcase_add_test(tests, queries_describe_the_object);
    tcase_add_test(tests, a_load_outside_a_surface_is_clamped_or_zero);
    tcase_add_test(tests, a_store_outside_a_surface_is_dropped);
    tcase_add_test(tests, a_formatted_store_converts_and_saturates);
    tcase_add_test(tests, reductions_take_their_sign_from_the_type_or_the_surface);
    tcase_add_test(tests, bad_uses_stop_the_launch);
}
