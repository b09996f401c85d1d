/* Loads, stores, state spaces and their faults. */
#include "../run/rig.h"

const char test_suite_name[] = "run_memory";

START_TEST(each_thread_reads_and_writes_its_own_word)
{
    rig *it = rig_run("",
                      "st.global.u32 [%mine], %index; bra next; trap;\n"
                      "next: ld.global.u32 %r1, [%mine]; add.u32 %r1, %r1, 7; st.u32 [%mine], %r1;",
                      3, 50);

    assert_words(it, 160, i < 150 ? i + 7 : 0);
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_thread_reads_and_writes_its_own_word);
}
