/* The lessons of docs/course/, on their own inputs. The numbers that the course shows are these. */
#include "case.h"
#include "course/lesson.h"

static void run_lesson(case_context *test, const char *label, const lesson *chosen)
{
    const uint32_t words = (uint32_t)(chosen->data_bytes / sizeof(uint32_t));
    uint32_t *before = case_words(test, words);
    uint32_t *after = case_words(test, words);
    chosen->prepare(before);
    chosen->prepare(after);
    case_require_ok(test, label, lesson_launch(chosen, case_config(test, 1, 1), after));

    enum { ROW_WORDS = 8 };
    const case_table table = {label, words / ROW_WORDS, 0, ROW_WORDS, ROW_WORDS, false, before,
                              after};
    if (words % ROW_WORDS != 0)
        case_fail(test, label, "the lesson's data must fill whole rows");
    case_report(test, &table);
}

CASE(example_course)
{
    run_lesson(test, "phases", &phases_lesson);
    run_lesson(test, "tx-count", &tx_count_lesson);
    run_lesson(test, "cp.async ring", &cp_async_ring_lesson);
    run_lesson(test, "TMA ring", &tma_ring_lesson);
    run_lesson(test, "clusters", &clusters_lesson);
    run_lesson(test, "fragments", &fragments_lesson);
    run_lesson(test, "rounding", &rounding_lesson);
}
