/* Past poses and lineage, against what the test itself saw at each tick. */
#include "history/history.h"
#include "support/restored.h"

enum { BODIES = 24, TICKS = 150, WINDOW = 60 };

static uint32_t slot_of(const kerf_world *world, kerf_id id) { return kerf_directory_slot(&world->directory, id); }

static kerf_pose pose_of(const kerf_world *world, kerf_id id) {
    return (kerf_pose){state_of(world, id).position, state_of(world, id).rotation};
}

static size_t save_size(const kerf_world *world) {
    size_t size;
    kerf_save_free(kerf_world_save(world, &size));
    return size;
}

static void note_slot(void *context, uint32_t slot) { kerf_array_push(*(kerf_indices *)context, slot); }

static size_t times_found(const kerf_world *world, uint64_t tick, kerf_vec3 point, uint32_t slot) {
    kerf_indices found = {0};
    kerf_beam beam = beam_of((kerf_bounds){point, point}, VEC3_ZERO, 0);
    kerf_bodies_along_at(world, tick, &beam, note_slot, &found);
    size_t times = 0;
    for (size_t i = 0; i < found.count; i++) times += found.items[i] == slot;
    kerf_array_free(found);
    return times;
}

TEST(bodies_that_fall_collide_and_are_teleported_are_found_where_they_stood) {
    static kerf_pose seen[TICKS + 1][BODIES];
    random_stream random = {.seed = 1};
    kerf_world *world = world_on_earth();
    for (int i = 0; i < BODIES; i++) {
        kerf_body_def def = body_at(any_shape(&random, 0.5), i % 3, 1 + 0.6 * i, i % 2);
        def.angular_velocity = random_vector(&random, -9, 9);
        def.motion = i % 8 ? KERF_DYNAMIC : KERF_STATIC;
        if (def.motion == KERF_STATIC) def.angular_velocity = VEC3_ZERO;
        seen[0][i] = pose_of(world, add(world, def));
    }
    add(world, floor_def());
    for (uint64_t now = 1; now <= TICKS; now++) {
        kerf_vec3 away = vec3_add(random_vector(&random, -40, 40), vec3(0, 45, 0));
        if (now % 11 == 0)
            assert_ok(kerf_body_set(world, 1 + now % 3 * 4, &(kerf_body_change){.position = &away}, NULL));
        run(world, 1);
        if (now % 40 == 0) world = restored(world);
        uint64_t then = now - random_below(&random, 1 + (now < WINDOW ? now : WINDOW));
        for (kerf_id id = 1; id <= BODIES; id++) {
            seen[now][id - 1] = pose_of(world, id);
            kerf_pose was = seen[then][id - 1], told = kerf_pose_at(world, slot_of(world, id), then);
            assert_vec3_near(pose_apply(told, vec3(1, 0, 0)), pose_apply(was, vec3(1, 0, 0)), 3e-5);
            assert_vec3_near(pose_apply(told, vec3(0, 1, 0)), pose_apply(was, vec3(0, 1, 0)), 3e-5);
            kerf_vec3 center = pose_apply(was, world->dynamics.bodies.items[slot_of(world, id)].local_center);
            assert_int_equal(times_found(world, then, center, slot_of(world, id)), 1);
        }
    }
    kerf_world_destroy(world);
}

TEST(the_pieces_of_pieces_stand_together_as_the_uncut_body_did) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(box_shape(4, 1, 1), 1e6, 0, 0);
    def.velocity = vec3(3, 1, 0);
    def.angular_velocity = vec3(0.5, 0, 2);
    kerf_id log = add(world, def);
    run(world, 10);
    kerf_pose was = pose_of(world, log);
    for (int generation = 0; generation < 2; generation++) {
        run(world, 3);
        kerf_body_state body;
        kerf_id last = world->last_id;
        for (kerf_id id = 1; id <= last; id++) {
            if (!kerf_body_get(world, id, &body)) continue;
            kerf_cut_def cut = {
                .point = body.center, .normal = quat_rotate(body.rotation, vec3(1, 0, 0)), .target = id, .power = 1};
            assert_ok(kerf_world_cut(world, &cut, NULL));
        }
        world = restored(world);
    }
    run(world, 20);
    kerf_indices slots = {0};
    assert_true(kerf_descendants(world, log, 10, &slots));
    assert_int_equal(slots.count, 4);
    double spread = 0;
    for (size_t i = 0; i < slots.count; i++) {
        kerf_vec3 place = pose_unapply(was, kerf_pose_at(world, slots.items[i], 10).position);
        assert_vec3_near(place, vec3(floor(place.x) + 0.5, 0, 0), 1e-4);
        spread += place.x * place.x;
        assert_int_equal(kerf_body_ancestor(world, world->dynamics.bodies.items[slots.items[i]].id, 10), log);
    }
    assert_near(spread, 2 * (0.25 + 2.25), 1e-3);
    assert_false(kerf_descendants(world, log, 14, &slots));
    kerf_array_free(slots);
    kerf_world_destroy(world);
}

TEST(an_old_tick_is_the_windows_first_and_a_future_one_is_refused) {
    kerf_world_def def = kerf_world_def_default();
    def.history = 0.25;
    kerf_world *world = world_from(def);
    run(world, 100);
    uint64_t tick;
    assert_ok(kerf_seen_tick(world, &(uint64_t){3}, &tick, NULL));
    assert_int_equal(tick, 85);
    assert_ok(kerf_seen_tick(world, NULL, &tick, NULL));
    assert_int_equal(tick, 100);
    kerf_error error;
    assert_int_equal(kerf_seen_tick(world, &(uint64_t){101}, &tick, &error), KERF_INVALID);
    assert_string_equal(error.place, "seen_tick");
    kerf_id late = add(world, body_at(cube_shape(1), 0, 0, 0));
    assert_int_equal(times_found(world, 99, VEC3_ZERO, slot_of(world, late)), 0);
    assert_int_equal(times_found(world, 100, VEC3_ZERO, slot_of(world, late)), 1);
    kerf_world_destroy(world);
}

TEST(a_tumbling_body_takes_a_few_bytes_a_tick_and_a_sleeper_none) {
    kerf_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        kerf_world_def def = kerf_world_def_default();
        def.history = i ? 1 : 1e-6;
        worlds[i] = world_from(def);
        add(worlds[i], floor_def());
        kerf_body_def box = body_at(cube_shape(1), 0, 12, 0);
        box.angular_velocity = vec3(1, 2, 3);
        add(worlds[i], box);
        run(worlds[i], 80);
    }
    assert_between((double)(save_size(worlds[1]) - save_size(worlds[0])), WINDOW, 12 * WINDOW);
    for (int i = 0; i < 2; i++) run(worlds[i], 600);
    assert_true(kerf_world_hash(worlds[0]) == kerf_world_hash(worlds[1]));
    assert_int_equal(save_size(worlds[1]), save_size(worlds[0]));
    for (int i = 0; i < 2; i++) kerf_world_destroy(worlds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_that_fall_collide_and_are_teleported_are_found_where_they_stood),
        cmocka_unit_test(the_pieces_of_pieces_stand_together_as_the_uncut_body_did),
        cmocka_unit_test(an_old_tick_is_the_windows_first_and_a_future_one_is_refused),
        cmocka_unit_test(a_tumbling_body_takes_a_few_bytes_a_tick_and_a_sleeper_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
