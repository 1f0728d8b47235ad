/* Seeded strokes of every kind, on bodies in flight and at rest. */
#include "support/effort.h"
#include "support/figures.h"
#include "support/measures.h"
#include "support/meshes.h"
#include "support/restored.h"
#include "support/strokes.h"

static kerf_world *world_without_crumbs(void) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    def.debris.min_volume = 0;
    return world_from(def);
}

static kerf_shape *some_shape(random_stream *random) {
    return random_below(random, 4) ? any_shape(random, 1) : test_mesh_shape(test_mesh_torus(0.7, 0.25, 12, 6));
}

static void add_flier(kerf_world *world, kerf_body_def def, uint64_t seed) {
    random_stream random = {.seed = seed};
    def.rotation = random_rotation(&random);
    def.velocity = random_vector(&random, -3, 3);
    def.angular_velocity = random_vector(&random, -3, 3);
    add(world, def);
}

static void assert_totals_near(totals after, totals before, double tolerance) {
    assert_near(after.mass, before.mass, tolerance * before.mass);
    assert_vec3_near(after.momentum, before.momentum, 10 * tolerance * before.mass);
    /* A round solid's facets have its volume, but not quite its inertia. */
    assert_vec3_near(after.angular_momentum, before.angular_momentum, 0.005 * before.mass);
}

TEST(blades_keep_mass_momentum_and_angular_momentum_whatever_their_push) {
    random_stream random = {.seed = 1};
    size_t pieces = 0;
    for (uint64_t trial = 0; trial < 80; trial++) {
        kerf_world *world = world_without_crumbs();
        add_flier(world, body_at(some_shape(&random), 0.5, 0, 0), trial);
        totals before = totals_of(world);
        for (int i = 0; i < 4; i++) {
            kerf_vec3 middle = random_vector(&random, 0, 0.5), normal = random_direction(&random);
            slash(world, (kerf_cut_def){.push = i}, middle, normal, random_between(&random, 1, 3));
        }
        assert_totals_near(totals_of(world), before, 1e-6);
        pieces += kerf_body_count(world);
        kerf_world_destroy(world);
    }
    assert_above((double)pieces, 250);
}

static totals sum_of(totals a, totals b) {
    return (totals){.mass = a.mass + b.mass,
                    .momentum = vec3_add(a.momentum, b.momentum),
                    .angular_momentum = vec3_add(a.angular_momentum, b.angular_momentum)};
}

/* What a subtraction takes away is what an intersection leaves. */
TEST(what_a_carve_leaves_and_what_it_takes_have_the_bodys_momentum_between_them) {
    random_stream random = {.seed = 2};
    for (uint64_t trial = 0; trial < SAMPLED(60); trial++) {
        kerf_shape *shape = some_shape(&random), *tool = any_shape(&random, 1);
        kerf_vec3 place = random_vector(&random, -0.4, 0.4);
        kerf_carve_def carve = {.rotation = random_rotation(&random), .target = 1};
        totals before = {0}, after = {0};
        for (carve.op = KERF_CSG_SUBTRACT; carve.op <= KERF_CSG_INTERSECT; carve.op++) {
            kerf_world *world = world_without_crumbs();
            kerf_body_def def = body_at(kerf_shape_retain(shape), 0, 0, 0);
            def.mass = trial % 2 ? 70 : 0;
            add_flier(world, def, trial);
            before = totals_of(world);
            carve_as(world, carve, kerf_shape_retain(tool), place);
            after = sum_of(after, totals_of(world));
            kerf_world_destroy(world);
        }
        assert_totals_near(after, before, 1e-4);
        kerf_shape_release(shape);
        kerf_shape_release(tool);
    }
}

static void strike_at_random(kerf_world *world, random_stream *random, kerf_vec3 around, const uint64_t *seen_tick) {
    kerf_vec3 middle = vec3_add(around, random_vector(random, -0.4, 0.4)), normal = random_direction(random);
    uint32_t kind = random_below(random, 3);
    if (kind == 2)
        carve_as(world, (kerf_carve_def){.seen_tick = seen_tick}, any_shape(random, 0.5), middle);
    else
        slash(world, (kerf_cut_def){.width = 0.02 * kind, .seen_tick = seen_tick}, middle, normal,
              random_between(random, 0.5, 3));
}

TEST(the_pieces_of_blades_slots_and_carves_stay_at_rest) {
    random_stream random = {.seed = 3};
    for (int trial = 0; trial < SAMPLED(30); trial++) {
        kerf_world *world = world_in_space();
        add(world, body_at(some_shape(&random), 0, 0, 0));
        for (int i = 0; i < 6; i++) {
            strike_at_random(world, &random, VEC3_ZERO, NULL);
            run(world, 3);
            assert_below(totals_of(world).energy, 1e-6 * totals_of(world).mass);
        }
        kerf_world_destroy(world);
    }
}

/* Their convexes meet along edges too, which must not catch on each other. */
TEST(concave_halves_part_at_their_push_and_slide_on_their_caps) {
    random_stream random = {.seed = 4};
    kerf_shape *shapes[] = {test_mesh_shape(test_mesh_hollow_box(0.4, 0.3)),
                            test_mesh_shape(test_mesh_torus(0.6, 0.2, 16, 8)),
                            test_mesh_shape(test_mesh_lumpy_ball(1, 0.4, 12, 3))};
    for (int trial = 0; trial < 18; trial++) {
        kerf_world *world = world_in_space();
        add(world, body_at(kerf_shape_retain(shapes[trial % 3]), 0, 0, 0));
        slash(world, (kerf_cut_def){.push = trial < 9 ? 0.2 : 5}, VEC3_ZERO, random_direction(&random), 9);
        double energy = totals_of(world).energy;
        run(world, 3);
        assert_near(totals_of(world).energy, energy, 0.02 * energy);
        kerf_world_destroy(world);

        world = world_on_earth();
        kerf_body_def def = cuttable(fixed_at(kerf_shape_retain(shapes[trial % 3]), 0, 0, 0));
        def.rotation = random_rotation(&random);
        def.material.friction = 0;
        add(world, def);
        cut_with(world, VEC3_ZERO, vec3(1, 2, 0));
        run(world, 10);
        totals top = totals_of(world);
        assert_above(vec3_length(top.momentum) / top.mass, 0.95 * 9.81 / sqrt(5) * 10 / 60);
        kerf_world_destroy(world);
    }
    for (size_t i = 0; i < 3; i++) kerf_shape_release(shapes[i]);
}

TEST(a_restored_world_goes_on_with_the_same_bits_through_any_strokes) {
    for (uint64_t seed = 0; seed < SAMPLED(2); seed++) {
        kerf_world *worlds[2];
        for (int i = 0; i < 2; i++) {
            random_stream random = {.seed = seed};
            kerf_world *world = world_on_earth();
            add(world, floor_def());
            add(world, cuttable(fixed_at(box_shape(0.5, 2, 0.5), 0.6, 1, 0)));
            add_ragdoll(world, VEC3_ZERO);
            add_flier(world, body_at(some_shape(&random), 0, 2.5, 0), seed);
            for (uint64_t tick = 0; tick < 60; tick++) {
                uint64_t seen = tick - random_below(&random, tick + 1);
                if (tick % 5 == 0) strike_at_random(world, &random, vec3(0.2, 0.9, 0), &seen);
                if (tick % 25 == 7) assert_ok(kerf_world_set_time_scale(world, random_between(&random, 0.1, 1), NULL));
                if (i && tick % 3 == 0) world = restored(world);
                run(world, 1);
            }
            worlds[i] = world;
        }
        assert_same_saves(worlds[0], worlds[1]);
        for (int i = 0; i < 2; i++) kerf_world_destroy(worlds[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blades_keep_mass_momentum_and_angular_momentum_whatever_their_push),
        cmocka_unit_test(what_a_carve_leaves_and_what_it_takes_have_the_bodys_momentum_between_them),
        cmocka_unit_test(the_pieces_of_blades_slots_and_carves_stay_at_rest),
        cmocka_unit_test(concave_halves_part_at_their_push_and_slide_on_their_caps),
        cmocka_unit_test(a_restored_world_goes_on_with_the_same_bits_through_any_strokes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
