/* Cuts that are too much work for one tick. */
#include "support/busy_cuts.h"
#include "support/effort.h"
#include "support/measures.h"
#include "support/meshes.h"
#include "support/restored.h"
#include "support/strokes.h"

enum { HEAP = 26, TRIALS = 600 };

static kerf_shape *ring, *tower;

/* A ring of 10,816 triangles, and a tower of them around y with over 280,000. They share one mesh. */
static int make_shapes(void **state) {
    (void)state;
    ring = test_mesh_shape(test_mesh_torus(1, 0.3, 104, 52));
    kerf_part_def parts[HEAP];
    for (int i = 0; i < HEAP; i++)
        parts[i] = (kerf_part_def){.shape = kerf_shape_retain(ring), .position = {0, 0.5 * i, 0}};
    tower = compound_of(parts, HEAP);
    return 0;
}

static int free_shapes(void **state) {
    (void)state;
    kerf_shape_release(ring);
    kerf_shape_release(tower);
    return 0;
}

static kerf_world *empty_world(uint32_t threads) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    kerf_world *world = NULL;
    assert_ok(kerf_world_create(&def, (kerf_execution){.threads = threads}, &world, NULL));
    return world;
}

/* Its pieces touch nothing, which keeps the steps short. */
static kerf_id add_ghost(kerf_world *world, kerf_shape *shape, kerf_vec3 velocity) {
    kerf_body_def def = body_at(kerf_shape_retain(shape), 0, 0, 0);
    def.velocity = velocity;
    def.collides_with = 0;
    return add(world, def);
}

TEST(a_hundred_thousand_triangles_are_cut_at_once) {
    skip_if_seeking_races();
    kerf_world *world = empty_world(1);
    for (int i = 0; i < 10; i++) add_ghost(world, ring, VEC3_ZERO);
    cut_with(world, VEC3_ZERO, vec3(1, 0, 0));
    assert_int_equal(kerf_body_count(world), 20);
    kerf_world_destroy(world);
}

TEST(a_large_cut_waits_in_its_bodys_frame_and_later_ones_apply_to_its_pieces) {
    kerf_world *worlds[3] = {empty_world(1), empty_world(3)};
    for (int i = 0; i < 2; i++) {
        add_ghost(worlds[i], tower, vec3(60, 0, 0));
        cut_with(worlds[i], VEC3_ZERO, vec3(1, 0, 0));
        run(worlds[i], 1);
        burn(worlds[i], cube_shape(4), vec3(1, 14.25, 0));
        assert_true(kerf_body_count(worlds[i]) == 1 && !count_events(worlds[i], KERF_EVENT_CARVED));
    }
    worlds[2] = twin_of(worlds[1], (kerf_execution){.threads = 2});
    for (int i = 0; i < 3; i++) {
        run(worlds[i], 1);
        assert_int_equal(last_event(worlds[i], KERF_EVENT_CUT).tick, 2);
        assert_int_equal(count_events(worlds[i], KERF_EVENT_CARVED), 2);
        assert_true(kerf_world_hash(worlds[i]) == kerf_world_hash(worlds[0]));
    }
    assert_int_equal(kerf_body_count(worlds[0]), 2);
    double half = body_near(worlds[0], VEC3_ZERO).volume;
    assert_near(half, totals_of(worlds[0]).volume / 2, 1e-6);
    assert_near(half, kerf_shape_volume(ring) * (HEAP - 1) / 2, 1e-6);
    for (int i = 0; i < 3; i++) kerf_world_destroy(worlds[i]);
}

TEST(a_cut_that_has_waited_through_a_restore_still_names_its_cutter) {
    kerf_world *world = empty_world(1);
    kerf_cut_def cut = {.normal = {1, 0, 0}, .power = 1, .target = add_ghost(world, tower, VEC3_ZERO), .cutter = 99};
    assert_int_equal(kerf_world_cut(world, &cut, NULL), KERF_NOT_FOUND);
    cut.cutter = add_ghost(world, ring, VEC3_ZERO);
    assert_ok(kerf_world_cut(world, &cut, NULL));
    assert_ok(kerf_body_remove(world, cut.cutter, NULL));
    assert_int_equal(count_events(world, KERF_EVENT_CUT), 0);
    kerf_world *twin = twin_of(world, (kerf_execution){0});
    kerf_world_destroy(world);
    run(twin, 2);
    assert_int_equal(last_event(twin, KERF_EVENT_CUT).other, cut.cutter);
    kerf_world_destroy(twin);
}

TEST(a_body_or_a_world_may_go_while_its_cut_runs) {
    kerf_world *world = empty_world(3);
    kerf_id first = add_ghost(world, tower, VEC3_ZERO);
    add_ghost(world, tower, VEC3_ZERO);
    cut_with(world, VEC3_ZERO, vec3(1, 0, 0));
    run(world, 1);
    assert_ok(kerf_body_remove(world, first, NULL));
    run(world, 1);
    assert_true(kerf_body_count(world) == 1 && !count_events(world, KERF_EVENT_CUT));
    kerf_world_destroy(world);
}

static kerf_world *world_of_cubes(int count) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    def.debris.max_count = KERF_MAX_BODIES;
    kerf_world *world = world_from(def);
    kerf_shape *cube = cube_shape(1);
    for (int i = 0; i < count; i++) {
        int row = i / 100;
        kerf_body_def body = body_at(kerf_shape_retain(cube), 2 * (i % 100), 0, 2 * row);
        body.collides_with = 0;
        add(world, body);
    }
    kerf_shape_release(cube);
    return world;
}

TEST(a_command_that_meets_very_many_bodies_is_spread_evenly_over_ten_ticks) {
    skip_if_seeking_races();
    kerf_world *world = world_of_cubes(5500);
    cut_with(world, VEC3_ZERO, vec3(0, 1, 0));
    for (int tick = 0; tick < KERF_MAX_CUT_TICKS; tick++) {
        run(world, 1);
        assert_near((double)count_events(world, KERF_EVENT_CUT), 550, 1);
        if (tick == 1) world = restored(world);
    }
    assert_int_equal(kerf_body_count(world), 11000);
    kerf_world_destroy(world);
}

/* Three cubes with cuts that wait, and the history, hazards and limbs of a few bodies more. */
static kerf_world *world_with_all_to_save(void) {
    kerf_world *world = world_of_cubes(515);
    add_busy_cuts(world, vec3(0, -50, 0));
    run(world, 5);
    slash(world, (kerf_cut_def){0}, vec3(-4, -47.5, 0), vec3(0, 1, 0), 1);
    kerf_world_forget_events(world);
    slash(world, (kerf_cut_def){0}, vec3(100, 0, 0), vec3(0, 1, 0), 300);
    burn(world, cube_shape(0.5), vec3(28, 0.5, 10));
    for (size_t i = 0, cuts = kerf_event_count(world); i < cuts; i++)
        for (size_t k = 0; k < 2; k++) assert_ok(kerf_body_remove(world, kerf_event_at(world, i).pieces[k], NULL));
    return world;
}

TEST(nonsense_in_what_cuts_save_is_refused_or_runs) {
    skip_if_seeking_races();
    kerf_world *world = world_with_all_to_save();
    kerf_bytes save = {0};
    save.items = kerf_world_save(world, &save.count);
    save.capacity = save.count;
    kerf_world_destroy(world);
    random_stream random = {.seed = 1};
    int refused = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t at = 16 + random_below(&random, save.count - 24);
        uint8_t sound = save.items[at];
        save.items[at] = (uint8_t)random_bits(&random);
        save.count -= 8;
        kerf_write_u64(&save, kerf_hash_bytes(0, save.items, save.count));
        kerf_status status = kerf_world_restore(save.items, save.count, (kerf_execution){0}, &world, NULL);
        save.items[at] = sound;
        assert_true(status == KERF_OK || status == KERF_CORRUPT);
        refused += status == KERF_CORRUPT;
        if (status != KERF_OK) continue;
        run(world, 2);
        slash(world, (kerf_cut_def){.seen_tick = &(uint64_t){1}}, vec3(4.5, -44, 0), vec3(1, 0, 0), 2);
        kerf_world_destroy(world);
    }
    assert_true(refused > 0);
    kerf_array_free(save);
}

TEST(no_cut_is_lost_when_too_many_wait_for_one_body) {
    skip_if_seeking_races();
    kerf_world *world = world_of_cubes(600);
    cut_with(world, vec3(0, 0.25, 0), vec3(0, 1, 0));
    for (int i = 0; i < 70; i++)
        assert_ok(kerf_world_cut(world, &(kerf_cut_def){{0, -0.01 * i + 0.2, 0}, {0, 1, 0}, 600, .power = 1}, NULL));
    run(world, KERF_MAX_CUT_TICKS);
    assert_int_equal(kerf_body_count(world), 1200 + 70);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_thousand_triangles_are_cut_at_once),
        cmocka_unit_test(a_large_cut_waits_in_its_bodys_frame_and_later_ones_apply_to_its_pieces),
        cmocka_unit_test(a_cut_that_has_waited_through_a_restore_still_names_its_cutter),
        cmocka_unit_test(a_body_or_a_world_may_go_while_its_cut_runs),
        cmocka_unit_test(a_command_that_meets_very_many_bodies_is_spread_evenly_over_ten_ticks),
        cmocka_unit_test(nonsense_in_what_cuts_save_is_refused_or_runs),
        cmocka_unit_test(no_cut_is_lost_when_too_many_wait_for_one_body),
    };
    return cmocka_run_group_tests(tests, make_shapes, free_shapes);
}
