/* The profile of a step's phases. */
#include "base/counts.h"
#include "support/restored.h"

static uint64_t count_calls(void *context) { return ++*(uint64_t *)context; }

TEST(each_phase_is_timed_by_the_callers_clock_and_no_result_changes) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    add(world, body_at(cube_shape(1), 0, 0.6, 0));
    kerf_world *plain = twin_of(world, (kerf_execution){0});
    uint64_t calls = 0, total = 0;
    kerf_profile profile = {.clock = count_calls, .context = &calls};
    for (int tick = 0; tick < 20; tick++) kerf_world_step_profiled(world, &profile);
    run(plain, 20);
    assert_same_saves(world, plain);
    for (kerf_phase phase = 0; phase < KERF_PHASE_COUNT; phase++) {
        assert_true(profile.times[phase] >= 20 && kerf_phase_name(phase));
        total += profile.times[phase];
    }
    assert_int_equal(total, calls - 20); /* all but the time between steps */
    kerf_world_destroy(world);
    kerf_world_destroy(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_phase_is_timed_by_the_callers_clock_and_no_result_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
