/* The same bits with any threads, SIMD path or floating-point mode, and after any restore. */
#include "base/counts.h"
#include "support/busy_world.h"
#include "support/check.h"
#include "support/effort.h"

#include <fenv.h>

/* A wall on this base is an island that threads share. */
enum { SHARED_WALL = 38, SMALL_WALL = 4 };

static void expect_same_save(const kerf_world *one, const kerf_world *other) {
    size_t size, other_size;
    void *save = kerf_world_save(one, &size), *other_save = kerf_world_save(other, &other_size);
    assert_int_equal(size, other_size);
    assert_true(memcmp(save, other_save, size) == 0);
    kerf_save_free(save);
    kerf_save_free(other_save);
}

static kerf_world *restored(const kerf_world *world) {
    size_t size;
    void *save = kerf_world_save(world, &size);
    kerf_world *copy = NULL;
    assert_ok(kerf_world_restore(save, size, (kerf_execution){0}, &copy, NULL));
    kerf_save_free(save);
    return copy;
}

TEST(threads_and_simd_paths_change_no_bit) {
    kerf_world *worlds[KERF_SIMD_COUNT];
    size_t count = 0;
    for (kerf_simd simd = KERF_SIMD_AUTO; simd < KERF_SIMD_COUNT; simd++)
        if (kerf_simd_available(simd))
            worlds[count++] = busy_world(1, SHARED_WALL, (kerf_execution){1 + (uint32_t)simd, simd});
    assert_true(count >= 2);
    for (int tick = 0; tick < 45; tick++) {
        for (size_t i = 0; i < count; i++) {
            busy_step(worlds[i], 1);
            assert_int_equal(busy_hash(worlds[i]), busy_hash(worlds[0]));
        }
    }
    for (size_t i = count; i--;) {
        expect_same_save(worlds[i], worlds[0]);
        kerf_world_destroy(worlds[i]);
    }
}

TEST(a_world_restored_at_any_tick_goes_on_the_same) {
    skip_if_seeking_races();
    for (uint64_t seed = 2; seed < 3; seed++) {
        kerf_world *world = busy_world(seed, SMALL_WALL, (kerf_execution){0}), *copy = restored(world);
        for (int tick = 0; tick < 150; tick++) {
            busy_step(world, seed);
            busy_step(copy, seed);
            assert_int_equal(busy_hash(copy), busy_hash(world));
            if (tick % ROUNDS_PER_SAMPLE) continue;
            expect_same_save(copy, world);
            kerf_world_destroy(copy);
            copy = restored(world);
        }
        kerf_world_destroy(copy);
        kerf_world_destroy(world);
    }
}

TEST(a_save_between_a_cut_and_its_step_holds_the_cut) {
    skip_if_seeking_races();
    kerf_world *world = busy_world(4, SMALL_WALL, (kerf_execution){0});
    run(world, 60);
    cut_with(world, vec3(0, 1, 0), vec3(1, 0.2, 0));
    kerf_world *copy = restored(world);
    run(world, 10);
    run(copy, 10);
    expect_same_save(copy, world);
    kerf_world_destroy(copy);
    kerf_world_destroy(world);
}

TEST(the_callers_rounding_mode_changes_nothing_and_is_kept) {
    skip_if_seeking_races();
    kerf_world *world = busy_world(5, SMALL_WALL, (kerf_execution){0}), *copy = restored(world);
    for (int upward = 0; upward < 2; upward++) {
        fesetround(upward ? FE_UPWARD : FE_TONEAREST);
        run(upward ? copy : world, 30);
        cut_with(upward ? copy : world, vec3(0, 2, 0), vec3(1, 3, 0));
        run(upward ? copy : world, 10);
    }
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    expect_same_save(copy, world);
    kerf_world_destroy(copy);
    kerf_world_destroy(world);
}

TEST(the_hash_sees_a_sleeper_and_a_static_body_change) {
    kerf_world *world = world_on_earth();
    kerf_id floor = add(world, floor_def()), box = add(world, body_at(cube_shape(1), 0, 0.5, 0));
    run(world, 90);
    uint64_t asleep = kerf_world_hash(world);
    run(world, 1);
    assert_int_equal(kerf_world_hash(world), asleep);
    assert_ok(kerf_body_set(world, floor, &(kerf_body_change){.position = &(kerf_vec3){1e-9, -1, 0}}, NULL));
    uint64_t moved = kerf_world_hash(world);
    assert_int_not_equal(moved, asleep);
    assert_ok(kerf_body_remove(world, box, NULL));
    assert_int_not_equal(kerf_world_hash(world), moved);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_simd_paths_change_no_bit),
        cmocka_unit_test(a_world_restored_at_any_tick_goes_on_the_same),
        cmocka_unit_test(a_save_between_a_cut_and_its_step_holds_the_cut),
        cmocka_unit_test(the_callers_rounding_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(the_hash_sees_a_sleeper_and_a_static_body_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
