/* The arena and the containers in it. */
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "support/atoms.h"
#include "support/buffer.h"
#include "support/harness.h"
#include "support/map.h"
#include "support/options.h"
#include "support/suggest.h"

const char test_suite_name[] = "support";

static arena *memory;

static void keep_arena(arena *made, void *context)
{
    *(arena **)context = made;
}

static void set_up(void)
{
    assert_ok(arena_build(NULL, keep_arena, &memory));
}

static void tear_down(void)
{
    arena_free(memory);
}

START_TEST(objects_are_zeroed_aligned_and_apart)
{
    unsigned char *objects[300];

    for (size_t index = 0; index < COUNT_OF(objects); index++) {
        arena_string(memory, "odd", index % 4);
        objects[index] = arena_array(memory, index, 7);
        ck_assert_uint_eq((uintptr_t)objects[index] % alignof(max_align_t), 0);
        ck_assert(index == 0 || (objects[index][0] == 0 && objects[index][index * 7 - 1] == 0));
        memset(objects[index], (int)(index % 255 + 1), index * 7);
    }
    for (size_t index = 1; index < COUNT_OF(objects); index++) {
        ck_assert_uint_eq(objects[index][0], index % 255 + 1);
        ck_assert_mem_eq(objects[index], objects[index] + 1, index * 7 - 1);
    }
}
END_TEST

static void ask_too_much(arena *scratch, void *way)
{
    buffer text = {.memory = scratch};

    if (*(int *)way == 0)
        arena_array(scratch, SIZE_MAX / 8 + 2, 8);
    else if (*(int *)way == 1)
        arena_resize(scratch, NULL, SIZE_MAX / 8 + 2, 8);
    else
        buffer_extend(&text, SIZE_MAX - 10);
}

START_TEST(a_size_that_overflows_is_out_of_memory)
{
    int way = _i;

    ck_assert_int_eq(arena_try(memory, ask_too_much, &way), PTX_ERROR_MEMORY);
}
END_TEST

static char cleanups[8];

static void note_cleanup(void *letter)
{
    strncat(cleanups, letter, 1);
}

static char letters[] = "abc";

START_TEST(cleanups_run_children_first_and_latest_first)
{
    arena *parent = arena_child(memory);

    arena_defer(arena_child(parent), note_cleanup, &letters[0]);
    arena_defer(parent, note_cleanup, &letters[1]);
    arena_defer(parent, note_cleanup, &letters[2]);
    arena_free(parent);
    ck_assert_str_eq(cleanups, "acb");
}
END_TEST

static void fail_in_a_new_child(arena *parent, void *letter)
{
    arena *child = arena_child(parent);

    arena_defer(child, note_cleanup, letter);
    arena_require(child, PTX_OK);
    arena_require(child, PTX_ERROR_LIMIT);
}

static void survive_an_inner_failure(arena *parent, void *context)
{
    arena_defer(arena_child(parent), note_cleanup, &letters[1]);
    *(ptx_status *)context = arena_try(parent, fail_in_a_new_child, &letters[2]);
    ck_assert_str_eq(cleanups, "c");
    arena_fail(parent, PTX_ERROR_INPUT);
}

START_TEST(a_failure_ends_the_innermost_try_and_frees_its_children)
{
    ptx_status inner = PTX_OK;

    arena_defer(arena_child(memory), note_cleanup, &letters[0]);
    ck_assert_int_eq(arena_try(memory, survive_an_inner_failure, &inner), PTX_ERROR_INPUT);
    ck_assert_int_eq(inner, PTX_ERROR_LIMIT);
    ck_assert_str_eq(cleanups, "cb");
}
END_TEST

START_TEST(half_an_allocator_is_refused)
{
    const ptx_allocator half = {.reallocate = arena_allocator(memory)->reallocate};
    arena *made = NULL;

    ck_assert_int_eq(arena_build(&half, keep_arena, &made), PTX_ERROR_ARGUMENT);
    ck_assert_ptr_null(made);
}
END_TEST

static void use_everything(arena *scratch, void *context)
{
    arena *child = arena_child(scratch);
    VECTOR(size_t) numbers = {0};
    buffer text = {.memory = child};
    atom_table atoms;
    map table = {0};

    (void)context;
    arena_defer(child, free, malloc(1));
    atoms_init(&atoms, scratch);
    for (size_t number = 0; number < 100; number++) {
        VECTOR_PUSH(child, &numbers, number);
        buffer_format(&text, "%zu", number);
        *map_slot(scratch, &table, number) = atom_intern(&atoms, text.bytes, text.length);
    }
}

static ptx_status use_everything_with(const ptx_allocator *allocator, void *context)
{
    return arena_scratch(allocator, use_everything, context);
}

START_TEST(containers_survive_each_failed_allocation)
{
    fail_each_allocation(use_everything_with, NULL);
}
END_TEST

typedef struct keyed {
    uint32_t key, order;
} keyed;

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(((const keyed *)a)->key, ((const keyed *)b)->key);
}

START_TEST(sorting_is_stable_at_every_length)
{
    uint64_t random = 1;

    for (uint32_t count = 0; count < 70; count++) {
        VECTOR(keyed) items = {0};
        uint32_t *keys = ARENA_ARRAY(memory, uint32_t, count);
        for (uint32_t order = 0; order < count; order++)
            VECTOR_PUSH(memory, &items, (keyed){keys[order] = random_below(&random, 9), order});
        sort_items(memory, items.items, count, sizeof(keyed), compare_keys);
        for (const keyed *item = items.items; count > 0 && item < items.items + count; item++) {
            ck_assert_uint_eq(item->key, keys[item->order]);
            ck_assert(item == items.items ||
                      map_pair(item[-1].key, item[-1].order) < map_pair(item->key, item->order));
        }
    }
}
END_TEST

START_TEST(a_map_keeps_every_key_as_it_grows)
{
    map table = {0};

    ck_assert_uint_eq(map_get(&table, 0), 0);
    for (uint32_t number = 0; number < 3000; number++)
        *map_slot(memory, &table, map_pair(number, 0)) += number + 1;
    for (uint32_t number = 0; number < 3000; number++) {
        ck_assert_uint_eq(map_get(&table, map_pair(number, 0)), number + 1);
        ck_assert_uint_eq(map_get(&table, map_pair(number, 1)), 0);
    }
    map_clear(&table);
    ck_assert_uint_eq(*map_slot(memory, &table, 0), 0);
}
END_TEST

/* The words differ in length, and in one byte at each place. */
START_TEST(atoms_are_dense_and_never_move)
{
    VECTOR(const char *) words = {0};
    atom_table atoms;

    atoms_init(&atoms, memory);
    ck_assert_uint_eq(atom_intern(&atoms, "", 0), 0);
    for (int length = 1; length <= 40; length++) {
        for (int odd = 0; odd < length; odd++) {
            char *word = arena_format(memory, "%0*d", length, 0);
            word[odd] = 'x';
            ck_assert_uint_eq(atom_find(&atoms, word, length), 0);
            ck_assert_uint_eq(atom_intern(&atoms, word, length), words.count + 1);
            const char *kept = atom_text(&atoms, words.count + 1);
            ck_assert_str_eq(kept, word);
            VECTOR_PUSH(memory, &words, kept);
        }
    }
    for (atom name = 1; name <= words.count; name++) {
        const char *word = words.items[name - 1];
        ck_assert_ptr_eq(atom_text(&atoms, name), word);
        ck_assert_uint_eq(atom_intern(&atoms, word, strlen(word)), name);

        const char *followed = arena_format(memory, "%s and the text after it", word);
        if (strlen(word) < SHORT_ATOM)
            ck_assert_uint_eq(atom_intern_short(&atoms, followed, strlen(word)), name);
    }
    ck_assert_uint_eq(atom_limit(&atoms), words.count + 1);
}
END_TEST

START_TEST(atoms_can_hold_nul_bytes)
{
    atom_table atoms;

    atoms_init(&atoms, memory);
    for (size_t length = 1; length <= 4; length++)
        ck_assert_uint_eq(atom_length(&atoms, atom_intern(&atoms, "\0\0\0", length)), length);
}
END_TEST

START_TEST(a_buffer_holds_what_was_added)
{
    buffer text = {.memory = memory};

    ck_assert_str_eq(buffer_text(&text), "");
    buffer_repeat(&text, '-', 1000);
    buffer_string(&text, "sm_");
    buffer_format(&text, "%d%c", 90, 'a');
    buffer_char(&text, ';');
    ck_assert_uint_eq(strspn(buffer_text(&text), "-"), 1000);
    ck_assert_str_eq(text.bytes + 1000, "sm_90a;");
}
END_TEST

START_TEST(a_formatted_text_of_any_length_is_whole)
{
    for (int length = 1; length < 600; length++) {
        buffer text = {.memory = memory};
        const char *alone = arena_format(memory, "%*d", length, 7);

        buffer_format(&text, "%*d", length, 7);
        ck_assert_uint_eq(strspn(alone, " "), length - 1);
        ck_assert_str_eq(alone + length - 1, "7");
        ck_assert_str_eq(buffer_text(&text), alone);
    }
}
END_TEST

typedef struct options {
    size_t size, first, second;
} options;

START_TEST(options_from_an_older_program_are_filled_with_zero)
{
    const options older = {offsetof(options, second), 1, 2};
    options known;

    ck_assert(options_read(&known, sizeof known, &older));
    ck_assert(known.first == 1 && known.second == 0);
    ck_assert(options_read(&known, sizeof known, NULL));
    ck_assert_uint_eq(known.first, 0);
    ck_assert(!options_read(&known, sizeof known, &(options){.first = 1}));
}
END_TEST

START_TEST(options_from_a_newer_program_pass_unless_it_uses_a_new_one)
{
    const size_t known_size = offsetof(options, second);
    options known;

    ck_assert(options_read(&known, known_size, &(options){sizeof known, 1, 0}));
    ck_assert_uint_eq(known.first, 1);
    ck_assert(!options_read(&known, known_size, &(options){sizeof known, 1, 2}));
}
END_TEST

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

enum {
    LONGEST_WORD = 12
};

static unsigned distance_by_whole_table(const char *a, const char *b)
{
    unsigned table[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}}, cell = 0;

    for (unsigned i = 0; i <= strlen(a); i++) {
        for (unsigned j = 0; j <= strlen(b); j++) {
            cell = i + j;
            if (i > 0 && j > 0)
                cell = least(least(table[i - 1][j], table[i][j - 1]) + 1,
                             table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cell = least(cell, table[i - 2][j - 2] + 1);
            table[i][j] = cell;
        }
    }
    return cell;
}

START_TEST(the_banded_edit_distance_agrees_with_the_whole_table)
{
    uint64_t random = 2;

    for (int round = 0; round < 5000; round++) {
        char words[2][LONGEST_WORD + 1] = {""};
        for (int which = 0; which < 2; which++) {
            for (uint32_t at = random_below(&random, LONGEST_WORD + 1); at-- > 0;)
                words[which][at] = letters[random_below(&random, 3)];
        }
        const unsigned limit = random_below(&random, 9);
        ck_assert_uint_eq(
            edit_distance(words[0], strlen(words[0]), words[1], strlen(words[1]), limit),
            least(distance_by_whole_table(words[0], words[1]), limit + 1));
    }
}
END_TEST

START_TEST(the_first_of_the_nearest_candidates_is_suggested)
{
    suggestion search = suggestion_for(".golbal", strlen(".golbal"));

    ck_assert(!suggestion_offer(&search, ".shared"));
    ck_assert(!suggestion_offer(&search, ".golbal"));
    ck_assert(suggestion_offer(&search, ".global1"));
    ck_assert(suggestion_offer(&search, ".global"));
    ck_assert(!suggestion_offer(&search, ".golba"));
    ck_assert_str_eq(search.best, ".global");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, objects_are_zeroed_aligned_and_apart);
    tcase_add_loop_test(tests, a_size_that_overflows_is_out_of_memory, 0, 3);
    tcase_add_test(tests, cleanups_run_children_first_and_latest_first);
    tcase_add_test(tests, a_failure_ends_the_innermost_try_and_frees_its_children);
    tcase_add_test(tests, half_an_allocator_is_refused);
    tcase_add_test(tests, containers_survive_each_failed_allocation);
    tcase_add_test(tests, sorting_is_stable_at_every_length);
    tcase_add_test(tests, a_map_keeps_every_key_as_it_grows);
    tcase_add_test(tests, atoms_are_dense_and_never_move);
    tcase_add_test(tests, atoms_can_hold_nul_bytes);
    tcase_add_test(tests, a_buffer_holds_what_was_added);
    tcase_add_test(tests, a_formatted_text_of_any_length_is_whole);
    tcase_add_test(tests, options_from_an_older_program_are_filled_with_zero);
    tcase_add_test(tests, options_from_a_newer_program_pass_unless_it_uses_a_new_one);
    tcase_add_test(tests, the_banded_edit_distance_agrees_with_the_whole_table);
    tcase_add_test(tests, the_first_of_the_nearest_candidates_is_suggested);
}
