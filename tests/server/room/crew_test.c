#include "network/crew.h"
#include "support/check.h"

enum { HEAVY_JOBS = 5 };

static uv_sem_t gate;

static void wait_at_gate(kerf_job *job) {
    (void)job;
    uv_sem_wait(&gate);
}

static void open_gate(kerf_job *job) {
    (void)job;
    for (int i = 0; i < HEAVY_JOBS; i++) uv_sem_post(&gate);
}

static void count(kerf_job *job) { ++*(int *)job->data; }

/* The long ones can't end until the short one has run. */
TEST(a_short_job_does_not_wait_for_long_ones_to_end) {
    uv_loop_t loop;
    assert_int_equal(uv_loop_init(&loop) | uv_sem_init(&gate, 0), 0);
    kerf_crew *crew = kerf_crew_create(&loop, 1, HEAVY_JOBS + 1);
    kerf_job jobs[HEAVY_JOBS + 1];
    int finished = 0;
    for (int i = 0; i <= HEAVY_JOBS; i++) {
        jobs[i] = (kerf_job){.work = i < HEAVY_JOBS ? wait_at_gate : open_gate, .finish = count, .data = &finished};
        kerf_crew_submit(crew, &jobs[i]);
    }
    while (!kerf_crew_is_idle(crew)) uv_run(&loop, UV_RUN_ONCE);
    assert_int_equal(finished, HEAVY_JOBS + 1);
    kerf_crew_destroy(crew);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
    uv_sem_destroy(&gate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_job_does_not_wait_for_long_ones_to_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
