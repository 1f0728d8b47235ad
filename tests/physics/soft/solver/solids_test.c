/* Solids and frames, against textbook values. */
#include "proving.h"

static kerf_id add_slippery_floor(kerf_world *world) {
    kerf_body_def floor = floor_def();
    floor.material.friction = 0;
    return add(world, floor);
}

/* By bending, qL⁴ / 8EI, and by shear, qL² / 2kGA. */
TEST(a_cantilever_droops_as_beam_theory_says) {
    const double length = 1, side = 0.2, modulus = 1e7, load = 1000 * side * side * GRAVITY;
    kerf_world *world = world_on_earth();
    kerf_soft_body_def def = jelly_at(box_shape(length, side, side), 0, modulus, 0);
    def.damping = 30;
    kerf_soft_body *beam = add_soft(world, def);
    fix_at_x(world, beam, -length / 2, 0);
    run_until_asleep(world, beam, 120);
    double bending = load * pow(length, 4) / (8 * modulus * pow(side, 4) / 12);
    double shear = load * length * length / (2 * 5.0 / 6 * modulus / 2.6 * side * side);
    assert_near((-side / 2 - extent_of(beam).low.y) / (bending + shear), 1, 0.15);
    kerf_world_destroy(world);
}

TEST(a_block_sags_by_its_modulus_at_any_resolution_and_tick_rate) {
    for (uint32_t i = 0; i < 4; i++) {
        kerf_world_def settings = kerf_world_def_default();
        settings.tick_rate = i % 2 ? 120 : 30;
        kerf_world *world = world_from(settings);
        add_slippery_floor(world);
        kerf_soft_body_def def = jelly_at(cube_shape(1), i < 2 ? 3 : 6, 1e6, 0.51);
        def.poisson = 0;
        def.damping = 30;
        kerf_soft_body *block = add_soft(world, def);
        run(world, 2 * (int)settings.tick_rate);
        assert_near((0.51 - motion_of(block).center.y) / (1000 * GRAVITY / (3 * 1e6)), 1, 0.15);
        kerf_world_destroy(world);
    }
}

static kerf_id add_press(kerf_world *world, double height, double speed) {
    kerf_body_def press = body_at(box_shape(4, 1, 4), 0, height + 0.5, 0);
    press.motion = KERF_KINEMATIC;
    press.material.friction = 0;
    press.velocity.y = -speed;
    return add(world, press);
}

static void set_rising(kerf_world *world, kerf_id id, double speed) {
    must(kerf_body_set(world, id, &(kerf_body_change){.velocity = &(kerf_vec3){0, speed, 0}}, NULL));
}

TEST(a_squeezed_block_bulges_by_its_poisson_ratio) {
    const double ratios[] = {0, 0.25, 0.45};
    for (size_t i = 0; i < 3; i++) {
        kerf_world *world = world_in_vacuum(0);
        add_slippery_floor(world);
        kerf_soft_body_def def = jelly_at(cube_shape(1), 3, 1e6, 0.51);
        def.poisson = ratios[i];
        def.damping = 30;
        kerf_soft_body *block = add_soft(world, def);
        kerf_id press = add_press(world, 1.02, 0.06);
        run(world, 30);
        set_rising(world, press, 0);
        run(world, 30);
        assert_near(size_of(block).y, 0.97, 1e-3);
        assert_near((size_of(block).x - 1) / 0.03, ratios[i], 0.04);
        kerf_world_destroy(world);
    }
}

TEST(strain_past_the_yield_stays_and_keeps_the_volume) {
    const double yields[] = {0, 0.02, 0.1}, heights[] = {1, 0.7 * 1.02, 0.7 * 1.11};
    for (size_t i = 0; i < 3; i++) {
        kerf_world *world = world_in_vacuum(0);
        add_slippery_floor(world);
        kerf_soft_body_def def = jelly_at(cube_shape(1), 3, 1e6, 0.51);
        def.yield_strain = yields[i];
        kerf_soft_body *block = add_soft(world, def);
        kerf_id press = add_press(world, 1.02, 0.3);
        run(world, 60);
        set_rising(world, press, 0.5);
        run(world, 60);
        assert_near(size_of(block).y, heights[i], 0.025);
        assert_near(volume_of(block), 1, 0.02);
        kerf_world_destroy(world);
    }
}

static double worst_strain(const kerf_soft_body *body) {
    double worst = 0;
    for (size_t i = 0; i < 4 * body->tetrahedra.count; i++) {
        const kerf_particle *a = &body->particles.items[body->tetrahedra.items[i / 4].particles[i % 4]];
        const kerf_particle *b = &body->particles.items[body->tetrahedra.items[i / 4].particles[(i + 1) % 4]];
        double rest = vec3_distance(vec3_widen(a->rest), vec3_widen(b->rest));
        worst = real_max(worst, fabs(vec3_distance(vec3_widen(a->position), vec3_widen(b->position)) / rest - 1));
    }
    return worst;
}

TEST(a_solid_recovers_from_being_flattened_mirrored_shrunk_or_scrambled) {
    const kerf_vec3 scales[] = {{1, 0, 1}, {1, -1, 1}, {0, 0, 0}, {0.1, -0.5, 3}};
    random_stream random = {.seed = 3};
    for (size_t i = 0; i < 5; i++) {
        kerf_world *world = world_in_vacuum(0);
        kerf_soft_body *block = add_soft(world, jelly_at(cube_shape(1), 3, 1e5, 0));
        for (kerf_particle *each = block->particles.items; each < block->particles.items + block->particles.count;
             each++)
            each->position = vec3_narrow(i < 4 ? vec3_mul(vec3_widen(each->position), scales[i])
                                               : random_vector(&random, -0.5, 0.5));
        kerf_soft_moved(world, block);
        run(world, 200);
        assert_near(volume_of(block), 1, 0.01);
        assert_below(worst_strain(block), 0.01);
        kerf_world_destroy(world);
    }
}

TEST(a_dented_spinning_solid_keeps_its_momentum_and_its_spin) {
    kerf_world *world = world_in_vacuum(0);
    kerf_soft_body_def def = jelly_at(box_shape(1, 0.6, 0.4), 4, 2e5, 0);
    def.yield_strain = 0.03;
    def.velocity = vec3(30, 0, 0);
    def.angular_velocity = vec3(1, 4, 2);
    kerf_soft_body *block = add_soft(world, def);
    assert_ok(kerf_soft_body_impulse(world, block->id, vec3(0, -150, 0), &(kerf_vec3){0.3, 0.3, 0}, NULL));
    motion before = motion_of(block);
    run(world, 120);
    motion after = motion_of(block);
    assert_vec3_near(after.momentum, before.momentum, 1e-4 * vec3_length(before.momentum));
    kerf_vec3 spin = vec3_sub(before.angular_momentum, vec3_cross(before.center, before.momentum));
    assert_vec3_near(vec3_sub(after.angular_momentum, vec3_cross(after.center, after.momentum)), spin,
                     0.05 * vec3_length(spin));
    kerf_world_destroy(world);
}

TEST(the_slivers_that_cuts_leave_come_to_rest) {
    random_stream random = {.seed = 5};
    const double moduli[] = {3e5, 1e7, 1e11};
    for (size_t i = 0; i < 3; i++) {
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        kerf_soft_body_def def = jelly_at(cube_shape(0.5), 2, moduli[i], 0.26);
        add_soft(world, def);
        cut_with(world, vec3(0.004, 0.26, 0), vec3(1, 0.03, 0.02));
        cut_with(world, vec3(0, 0.26, 0.05), vec3_add(vec3(0, 0, 1), random_vector(&random, -0.2, 0.2)));
        assert_below(run_until_asleep(world, world->softs->bodies.items[0], 300), 299);
        double volume = 0;
        for (size_t k = 0; k < world->softs->bodies.count; k++) volume += volume_of(world->softs->bodies.items[k]);
        assert_int_equal(world->softs->bodies.count, 4);
        assert_near(volume / 0.125, 1, 0.03);
        kerf_world_destroy(world);
    }
}

/* One beam along x, pinned at the origin, with all but a trace of 10 kg at its free end. */
static kerf_soft_body *add_strut(kerf_world *world, kerf_beam_def beam, double speed) {
    kerf_frame_def frame = {
        .nodes = (kerf_vec3[]){{0, 0, 0}, {1, 0, 0}}, .node_count = 2, .beams = &beam, .beam_count = 1};
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_frame(&frame, &shape, NULL));
    kerf_soft_body_def def = soft_at(shape, VEC3_ZERO);
    def.mass = 20;
    def.damping = 0;
    def.pins = (uint32_t[]){0};
    def.pin_count = 1;
    kerf_soft_body *strut = add_soft(world, def);
    strut->particles.items[1].velocity.x = (float)speed;
    kerf_soft_wake(world, strut);
    return strut;
}

/* It yields at a steady force, until that has taken all the energy but what springs back. */
TEST(a_beam_crumples_by_the_energy_of_a_blow) {
    kerf_world *world = world_in_vacuum(0);
    kerf_soft_body *strut = add_strut(world, (kerf_beam_def){{0, 1}, 1e5, 0.01, 0}, -8);
    run(world, 30);
    assert_near(1 - strut->segments.items[0].length, (0.5 * 10 * 64 - 0.5 * 1e5 * 1e-4) / 1000, 0.03);
    kerf_world_destroy(world);
}

TEST(a_beam_snaps_only_past_its_limit) {
    for (int hard = 0; hard < 2; hard++) {
        kerf_world *world = world_in_vacuum(0);
        add_strut(world, (kerf_beam_def){{0, 1}, 1e3, 0, 0.2}, hard ? 2.3 : 1.7);
        run(world, 60);
        size_t whole = world->softs->bodies.count == 1 && world->softs->bodies.items[0]->particles.count == 2 &&
                       world->softs->bodies.items[0]->segments.count == 1;
        assert_int_equal(whole, !hard);
        kerf_world_destroy(world);
    }
}

TEST(the_stiffness_share_tells_what_is_out_of_range) {
    kerf_world *world = world_on_earth();
    kerf_world_def settings = kerf_world_settings(world);
    kerf_soft_body *block = add_soft(world, jelly_at(cube_shape(1), 4, 1e8, 0));
    assert_near(kerf_soft_stiffness_share(block, &settings), 1, 0);
    block->material.youngs_modulus = 1e12;
    double share = kerf_soft_stiffness_share(block, &settings);
    assert_below(share, 0.1);
    settings.tick_rate *= 2;
    assert_near(kerf_soft_stiffness_share(block, &settings) / share, 4, 1e-6);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cantilever_droops_as_beam_theory_says),
        cmocka_unit_test(a_block_sags_by_its_modulus_at_any_resolution_and_tick_rate),
        cmocka_unit_test(a_squeezed_block_bulges_by_its_poisson_ratio),
        cmocka_unit_test(strain_past_the_yield_stays_and_keeps_the_volume),
        cmocka_unit_test(a_solid_recovers_from_being_flattened_mirrored_shrunk_or_scrambled),
        cmocka_unit_test(a_dented_spinning_solid_keeps_its_momentum_and_its_spin),
        cmocka_unit_test(the_slivers_that_cuts_leave_come_to_rest),
        cmocka_unit_test(a_beam_crumples_by_the_energy_of_a_blow),
        cmocka_unit_test(a_beam_snaps_only_past_its_limit),
        cmocka_unit_test(the_stiffness_share_tells_what_is_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
