/* Soft bodies among the world's others: names, holds, commands, queries, debris and saves. */
#include "base/bytes.h"
#include "measures.h"

static const uint32_t first[] = {0};

static kerf_soft_body_def named(kerf_soft_body_def def, const char *name) {
    def.name = name;
    return def;
}

TEST(ids_and_names_are_shared_with_rigid_bodies) {
    kerf_world *world = empty_world();
    kerf_body_def crate = body_at(cube_shape(1), 9, 0, 0);
    kerf_soft_body_def sheet = named(sheet_at(1, 3, VEC3_ZERO), "a");
    kerf_id id = 0;
    crate.name = "a";
    assert_ok(kerf_soft_body_spawn(world, &sheet, &id, NULL));
    assert_true(id == 1 && last_event(world).type == KERF_EVENT_SPAWNED && kerf_soft_body_find(world, "a") == id);
    assert_int_equal(kerf_body_spawn(world, &crate, NULL, NULL), KERF_CONFLICT);
    assert_int_equal(kerf_soft_body_spawn(world, &sheet, NULL, NULL), KERF_CONFLICT);
    assert_ok(kerf_soft_body_remove(world, id, NULL));
    assert_string_equal(last_event(world).reason, "command");
    assert_int_equal(kerf_soft_body_remove(world, id, NULL), KERF_NOT_FOUND);
    assert_int_equal(add(world, crate), 2);
    assert_int_equal(kerf_soft_body_spawn(world, &sheet, NULL, NULL), KERF_CONFLICT);
    kerf_soft_shape_release((kerf_soft_shape *)sheet.shape);
    kerf_world_destroy(world);
}

TEST(a_refused_change_leaves_no_trace) {
    kerf_world *world = empty_world();
    kerf_id id = add_soft(world, sheet_at(1, 3, VEC3_ZERO));
    kerf_world *twin = twin_of(world, (kerf_execution){0});
    kerf_attachment_def attachments[] = {{.selection = {first, 1, {0, 0, 0}, {0, 0, 0}}},
                                         {.selection = {.center = {0, 5, 0}, .size = {1, 1, 1}}}};
    kerf_soft_body_change change = {
        .position = &(kerf_vec3){1, 2, 3}, .attachments = attachments, .attachment_count = 2};
    kerf_error error;
    assert_int_equal(kerf_soft_body_set(world, id, &change, &error), KERF_INVALID);
    assert_string_equal(error.place, "attachments[1]");
    assert_int_equal(kerf_soft_body_set(world, id, &(kerf_soft_body_change){.pressure = &(double){5}}, NULL),
                     KERF_INVALID);
    assert_same_saves(world, twin);
    kerf_world_destroy(twin);
    kerf_world_destroy(world);
}

TEST(pins_are_moved_driven_and_released) {
    kerf_world *world = world_on_earth();
    kerf_soft_body_def def = rope_between(VEC3_ZERO, vec3(0, -1, 0), 5);
    def.pins = first;
    def.pin_count = 1;
    def.drag = def.damping = 0;
    kerf_id id = add_soft(world, def);
    const kerf_soft_body *rope = soft_at(world, 0);
    kerf_selection top = {.particles = first, .particle_count = 1};
    assert_ok(kerf_soft_body_set(
        world, id, &(kerf_soft_body_change){.position = &(kerf_vec3){7, -0.5, 0}, .velocity = &(kerf_vec3){0, 0, 0.1}},
        NULL));
    run(world, 10);
    assert_vec3_near(kerf_particle_place(rope, 0), vec3(7, 0, 0), 1e-6);
    assert_ok(kerf_soft_body_set(world, id,
                                 &(kerf_soft_body_change){.selection = &top, .velocity = &(kerf_vec3){0, 1, 0}}, NULL));
    run(world, 60);
    assert_vec3_near(kerf_particle_place(rope, 0), vec3(7, 1, 0), 1e-3);
    assert_ok(kerf_soft_body_set(world, id, &(kerf_soft_body_change){.velocity = &VEC3_ZERO, .release = true}, NULL));
    run(world, 60);
    assert_near(kerf_particle_place(rope, 0).y, 1 - 9.81 / 2, 0.05);
    kerf_world_destroy(world);
}

TEST(an_impulse_is_handed_over_whole_and_near_its_point) {
    kerf_world *world = empty_world();
    kerf_id id = add_soft(world, sheet_at(2, 11, VEC3_ZERO));
    assert_ok(kerf_soft_body_impulse(world, id, vec3(0, 0.1, 0), &(kerf_vec3){1, 0, 1}, NULL));
    assert_vec3_near(total_momentum(world), vec3(0, 0.1, 0), 1e-6);
    assert_true(soft_at(world, 0)->particles.items[0].velocity.y == 0 &&
                soft_at(world, 0)->particles.items[120].velocity.y > 1);
    assert_ok(kerf_soft_body_impulse(world, id, vec3(2, 0, 0), NULL, NULL));
    assert_near(soft_at(world, 0)->particles.items[0].velocity.x, 2, 1e-5);
    kerf_world_destroy(world);
}

TEST(an_attachment_follows_its_piece_of_a_rigid_body_and_ends_with_it) {
    kerf_world *world = empty_world();
    kerf_id bar = add(world, body_at(box_shape(4, 0.2, 0.2), 0, 0.15, 0));
    kerf_soft_body_def def = rope_between(vec3(1.5, 0, 0), vec3(1.5, -1, 0), 5);
    def.attachments = &(kerf_attachment_def){{.center = {1.5, 0, 0}, .size = {0.1, 0.1, 0.1}}, bar};
    def.attachment_count = 1;
    add_soft(world, def);
    cut_with(world, vec3(1, 0, 0), vec3(1, 0, 0));
    kerf_id holder = soft_at(world, 0)->holds.items[0].body;
    assert_near(state_of(world, holder).position.x, 1.5, 1e-6);
    assert_ok(kerf_body_set(world, holder, &(kerf_body_change){.velocity = &(kerf_vec3){0, 1, 0}}, NULL));
    run(world, 60);
    assert_near(kerf_particle_place(soft_at(world, 0), 0).y, 20.0 / 20.5, 0.02);
    assert_ok(kerf_body_remove(world, holder, NULL));
    assert_int_equal(soft_at(world, 0)->holds.count, 0);
    kerf_world_destroy(restored(world));
}

static kerf_world *gallery(void) {
    kerf_world *world = empty_world();
    add_soft(world, sheet_at(2, 5, vec3(0, 6, 0)));
    add_soft(world, rope_between(vec3(-1, 4, 0), vec3(1, 4, 0), 5));
    kerf_soft_body_def jelly = jelly_at(cube_shape(1), 2, vec3(0, 2, 0));
    jelly.layers = 2;
    add_soft(world, jelly);
    add(world, floor_def());
    return world;
}

TEST(a_ray_meets_cloth_rope_and_solid_in_order) {
    kerf_world *world = gallery();
    kerf_ray_def ray = kerf_ray_def_default();
    ray.origin = vec3(0, 10, 0);
    ray.direction = vec3(0, -1, 0);
    kerf_query_hit hits[8];
    size_t count = 0;
    assert_ok(kerf_world_raycast(world, &ray, hits, 8, &count, NULL));
    assert_int_equal(count, 4);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(hits[i].body, i + 1);
        assert_near(hits[i].distance, ((double[]){4, 5.99, 7.5, 10})[i], 1e-5);
        assert_vec3_near(hits[i].normal, vec3(0, 1, 0), 1e-5);
    }
    ray.filter.layers = 2;
    ray.origin.y = 2;
    assert_ok(kerf_world_raycast(world, &ray, hits, 8, &count, NULL));
    assert_true(count == 1 && hits[0].body == 3 && hits[0].distance == 0);
    kerf_world_destroy(world);
}

TEST(sweeps_and_overlaps_find_soft_bodies) {
    kerf_world *world = gallery();
    kerf_shape *cube = cube_shape(0.2);
    kerf_sweep_def sweep = kerf_sweep_def_default();
    sweep.shape = cube;
    sweep.position = vec3(0.07, 10, 0.05);
    sweep.direction = vec3(0, -1, 0);
    kerf_query_hit hits[8];
    size_t count = 0;
    assert_ok(kerf_world_sweep(world, &sweep, hits, 8, &count, NULL));
    assert_int_equal(count, 4);
    for (size_t i = 0; i < 4; i++) assert_near(hits[i].distance, ((double[]){3.9, 5.89, 7.4, 9.9})[i], 1e-4);

    kerf_overlap_def overlap = kerf_overlap_def_default();
    overlap.shape = cube;
    static const double cases[][3] = {{6.07, 1, 0.03}, {4.08, 2, 0.03}, {2.55, 3, 0.05}, {2.2, 3, 0.4}, {5, 0, 0}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        overlap.position = vec3(0.07, cases[i][0], 0.05);
        assert_ok(kerf_world_overlap(world, &overlap, hits, 8, &count, NULL));
        assert_int_equal(count ? hits[0].body : 0, (kerf_id)cases[i][1]);
        if (count) assert_near(hits[0].depth * hits[0].normal.y, cases[i][2], 1e-4);
    }
    kerf_shape_release(cube);
    kerf_world_destroy(world);
}

TEST(loose_pieces_are_debris_and_held_ones_are_not) {
    kerf_world_def settings = kerf_world_def_default();
    settings.debris = (kerf_debris){.min_volume = 1e-5, .lifetime = 0.5, .max_count = 2};
    kerf_world *world = world_from(settings);
    kerf_soft_body_def def = rope_between(VEC3_ZERO, vec3(10, 0, 0), 20);
    def.pins = first;
    def.pin_count = 1;
    add_soft(world, def);
    static const double cuts[] = {0.7, 2, 5, 9.97};
    for (size_t i = 0; i < 4; i++) cut_with(world, vec3(cuts[i], 0, 0), vec3(1, 0, 0));
    assert_int_equal(kerf_soft_body_count(world), 4);
    run(world, 1);
    assert_string_equal(last_event(world).reason, "too_many");
    assert_near(total_mass(world), (0.7 + 3 + 4.97) / 10, 1e-5);
    run(world, 30);
    assert_near(total_mass(world), 0.07, 1e-5);
    kerf_world_destroy(world);
}

TEST(nonsense_in_a_save_is_refused_or_runs) {
    kerf_world *world = world_on_earth();
    add_busy_soft_bodies(world);
    run(world, 3);
    kerf_bytes save = {0};
    save.items = kerf_world_save(world, &save.count);
    save.capacity = save.count;
    kerf_world_destroy(world);
    random_stream random = {.seed = 3};
    int refused = 0;
    for (int trial = 0; trial < 250; trial++) {
        size_t at = 200 + random_below(&random, save.count - 208);
        uint8_t sound = save.items[at];
        save.items[at] = (uint8_t)random_bits(&random);
        save.count -= 8;
        kerf_write_u64(&save, kerf_hash_bytes(0, save.items, save.count));
        world = NULL;
        refused += kerf_world_restore(save.items, save.count, (kerf_execution){0}, &world, NULL) == KERF_CORRUPT;
        if (world) cut_with(world, vec3(0, 0, -40.1), vec3(0, 0, 1));
        if (world) run(world, 1);
        kerf_world_destroy(world);
        save.items[at] = sound;
    }
    assert_between(refused, 25, 225);
    kerf_array_free(save);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_and_names_are_shared_with_rigid_bodies),
        cmocka_unit_test(a_refused_change_leaves_no_trace),
        cmocka_unit_test(pins_are_moved_driven_and_released),
        cmocka_unit_test(an_impulse_is_handed_over_whole_and_near_its_point),
        cmocka_unit_test(an_attachment_follows_its_piece_of_a_rigid_body_and_ends_with_it),
        cmocka_unit_test(a_ray_meets_cloth_rope_and_solid_in_order),
        cmocka_unit_test(sweeps_and_overlaps_find_soft_bodies),
        cmocka_unit_test(loose_pieces_are_debris_and_held_ones_are_not),
        cmocka_unit_test(nonsense_in_a_save_is_refused_or_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
