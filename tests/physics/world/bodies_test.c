/* Making, naming and removing bodies, their events, and what is refused. */
#include "support/check.h"
#include "support/figures.h"

static void expect_refusal(kerf_world *world, kerf_body_def def, kerf_status status, const char *place) {
    uint64_t hash = kerf_world_hash(world);
    kerf_error error;
    assert_int_equal(kerf_body_spawn(world, &def, NULL, &error), status);
    assert_string_equal(error.place, place);
    assert_int_equal(kerf_world_hash(world), hash);
}

#define EXPECT_REFUSED(field, value, status, place)                                                                    \
    do {                                                                                                               \
        kerf_body_def bad = good;                                                                                      \
        bad.field = value;                                                                                             \
        expect_refusal(world, bad, status, place);                                                                     \
    } while (0)

TEST(a_bad_body_is_refused_with_its_place) {
    kerf_world *world = world_on_earth();
    kerf_body_def good = body_at(cube_shape(1), 0, 0, 0), taken = floor_def();
    taken.name = "floor";
    add(world, taken);
    EXPECT_REFUSED(shape, NULL, KERF_INVALID, "shape");
    EXPECT_REFUSED(position.y, NAN, KERF_INVALID, "position");
    EXPECT_REFUSED(position.x, 2e9, KERF_INVALID, "position");
    EXPECT_REFUSED(rotation.w, 0, KERF_INVALID, "rotation");
    EXPECT_REFUSED(velocity.z, HUGE_VAL, KERF_INVALID, "velocity");
    EXPECT_REFUSED(mass, -1, KERF_INVALID, "mass");
    EXPECT_REFUSED(linear_damping, -1, KERF_INVALID, "linear_damping");
    EXPECT_REFUSED(material.restitution, 2, KERF_INVALID, "material.restitution");
    EXPECT_REFUSED(name, "floor", KERF_CONFLICT, "name");
    good.velocity.x = 1;
    EXPECT_REFUSED(motion, KERF_STATIC, KERF_INVALID, "velocity");
    assert_int_equal(add(world, good), 2);
    kerf_world_destroy(world);
}

TEST(a_bad_command_changes_nothing) {
    kerf_world *world = world_on_earth();
    kerf_id floor = add(world, floor_def()), box = add(world, body_at(cube_shape(1), 0, 1, 0));
    uint64_t hash = kerf_world_hash(world);
    kerf_vec3 sound = {1, 2, 3}, unsound = {NAN, 0, 0};
    assert_int_equal(kerf_body_set(world, box, &(kerf_body_change){.position = &sound, .velocity = &unsound}, NULL),
                     KERF_INVALID);
    assert_int_equal(kerf_body_impulse(world, box, sound, &unsound, NULL), KERF_INVALID);
    assert_int_equal(kerf_body_impulse(world, floor, sound, NULL, NULL), KERF_INVALID);
    assert_int_equal(kerf_body_remove(world, 99, NULL), KERF_NOT_FOUND);
    assert_int_equal(kerf_world_cut(world, &(kerf_cut_def){.point = {0, 1, 0}, .power = 1}, NULL), KERF_INVALID);
    assert_int_equal(kerf_world_hash(world), hash);
    kerf_world_destroy(world);
}

TEST(bad_settings_are_refused) {
    kerf_world_def def = kerf_world_def_default();
    kerf_world *world = NULL;
    kerf_error error;
    assert_int_equal(kerf_world_create(&def, (kerf_execution){.threads = 65}, &world, NULL), KERF_INVALID);
    kerf_simd foreign = kerf_simd_available(KERF_SIMD_NEON) ? KERF_SIMD_SSE2 : KERF_SIMD_NEON;
    assert_int_equal(kerf_world_create(&def, (kerf_execution){.simd = foreign}, &world, NULL), KERF_UNSUPPORTED);
    def.tick_rate = 0;
    assert_int_equal(kerf_world_create(&def, (kerf_execution){0}, &world, &error), KERF_INVALID);
    assert_string_equal(error.place, "tick_rate");
    assert_null(world);
}

TEST(names_and_ids_hold_through_comings_and_goings) {
    enum { NAMES = 200 };
    random_stream random = {.seed = 1};
    kerf_world *world = world_in_space();
    kerf_id ids[NAMES] = {0}, last = 0;
    for (int round = 0; round < 5000; round++) {
        uint32_t k = random_below(&random, NAMES);
        char name[16];
        snprintf(name, sizeof name, "body %u", k);
        assert_int_equal(kerf_body_find(world, name), ids[k]);
        if (ids[k]) {
            assert_string_equal(state_of(world, ids[k]).name, name);
            assert_ok(kerf_body_remove(world, ids[k], NULL));
            ids[k] = 0;
        } else {
            kerf_body_def def = body_at(ball_shape(0.4), k, 0, 0);
            def.name = name;
            assert_int_equal(ids[k] = add(world, def), ++last);
        }
        if (round % 50 == 0) kerf_world_step(world);
    }
    size_t count = 0;
    kerf_body_state body;
    last = 0;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body); count++, last = body.id) assert_true(body.id > last);
    assert_int_equal(count, kerf_body_count(world));
    kerf_world_destroy(world);
}

TEST(an_event_carries_the_tick_that_shows_it_and_lasts_one_step) {
    kerf_world *world = world_in_space();
    kerf_id box = add(world, body_at(cube_shape(1), 0, 0, 0));
    run(world, 1);
    assert_int_equal(kerf_event_count(world), 1);
    assert_int_equal(kerf_event_at(world, 0).type, KERF_EVENT_SPAWNED);
    assert_int_equal(kerf_event_at(world, 0).tick, 1);
    assert_ok(kerf_body_remove(world, box, NULL));
    run(world, 1);
    assert_int_equal(kerf_event_count(world), 1);
    assert_string_equal(kerf_event_at(world, 0).reason, "command");
    assert_int_equal(kerf_event_at(world, 0).tick, 2);
    run(world, 1);
    assert_int_equal(kerf_event_count(world), 0);
    kerf_world_destroy(world);
}

TEST(extreme_bodies_make_no_nan) {
    static const double masses[] = {KERF_MIN_MASS, 1, KERF_MAX_MASS}, sizes[] = {2 * KERF_MIN_SIZE, 1, 1e4};
    static const double speeds[] = {0, 50, KERF_MAX_SPEED / 2};
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_stream random = {.seed = seed};
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        for (int i = 0; i < 6; i++) {
            double size = sizes[random_below(&random, 3)], speed = speeds[random_below(&random, 3)];
            kerf_body_def def = body_at(i % 2 ? any_shape(&random, 10 * size) : box_shape(size, 1, 1), 0, 0.3 * i, 0);
            def.mass = masses[random_below(&random, 3)];
            def.velocity = random_vector(&random, -speed, speed);
            def.angular_velocity = random_vector(&random, -0.1 * speed, 0.1 * speed);
            def.material.restitution = i % 3 / 2.0;
            add(world, def);
        }
        if (seed % 2) join(world, joint_at((kerf_joint_type)(seed / 2 % 6), 2, 3, VEC3_ZERO, vec3(1, 0, 0)));
        run(world, 20);
        size_t size;
        void *save = kerf_world_save(world, &size);
        kerf_world_destroy(world);
        assert_ok(kerf_world_restore(save, size, (kerf_execution){0}, &world, NULL));
        kerf_save_free(save);
        assert_int_equal(kerf_body_count(world), 7);
        for (kerf_id id = 1; id <= 7; id++) {
            kerf_body_state body = state_of(world, id);
            assert_true(isfinite(vec3_dot(body.position, body.velocity) +
                                 vec3_dot(body.angular_velocity, quat_vector(body.rotation))));
        }
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_body_is_refused_with_its_place),
        cmocka_unit_test(a_bad_command_changes_nothing),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(names_and_ids_hold_through_comings_and_goings),
        cmocka_unit_test(an_event_carries_the_tick_that_shows_it_and_lasts_one_step),
        cmocka_unit_test(extreme_bodies_make_no_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
