/* The same bits on every path, with any threads and after a restore; and nothing blows up. */
#include "base/counts.h"
#include "collision/triangle.h"
#include "proving.h"
#include "soft/solver/group.h"
#include "support/restored.h"

extern const kerf_soft_kernels kerf_soft_kernels_emulated;

static double waves(double x, double z) { return 0.05 * fabs(x - floor(x) - 0.5) + 0.02 * z * z; }

/* Every kind of body and contact. A sheet of `wide` by `wide` particles may join them. */
static kerf_world *jumble(kerf_execution execution, uint32_t wide) {
    kerf_world_def settings = kerf_world_def_default();
    settings.air.wind = vec3(2, 0, 1);
    kerf_world *world = NULL;
    must(kerf_world_create(&settings, execution, &world, NULL));
    add(world, fixed_at(ground_shape(8, 8, waves), 0, -0.6, 0));
    add_trampoline(world, 5);
    add_weighing(world, body_at(cube_shape(0.3), 0.4, 0.2, 0.3), 1);
    kerf_soft_body_def jelly = jelly_at(cube_shape(0.3), 2, 2e3, 0.2);
    jelly.mass = 1;
    jelly.yield_strain = 0.005;
    add_soft(world, jelly);
    kerf_soft_body_def balloon = balloon_at(ball_shape(0.2), 2, 100, 0.6);
    balloon.velocity.y = -2;
    add_soft(world, balloon);

    kerf_id bob = add_weighing(world, body_at(ball_shape(0.05), 2.9, -0.2, 0), 0.3);
    kerf_soft_body_def rope = rope_between(vec3(2, 0, 0), vec3(2.9, -0.2, 0), 6, 0);
    rope.bending = 0.01;
    kerf_soft_body *line = add_soft(world, rope);
    fix(world, line, vec3(2, 0, 0), vec3_splat(0.01), 0);
    fix(world, line, vec3(2.9, -0.2, 0), vec3_splat(0.01), bob);

    kerf_soft_body_def rag = wide ? sheet_at(3, wide, 0) : sheet_at(0.5, 4, 0);
    rag.position = vec3(-3, wide ? -0.1 : -0.3, 0);
    rag.rotation = turn_about(vec3(1, 0, 0), wide ? 0.2 : 1.2);
    rag.velocity.y = -2;
    rag.self_collision = true;
    add_soft(world, rag);
    return world;
}

static void assert_same_course(kerf_world *world, kerf_world *other, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        run(world, 1);
        run(other, 1);
        assert_int_equal(kerf_world_hash(other), kerf_world_hash(world));
    }
    assert_same_saves(world, other);
    kerf_world_destroy(world);
    kerf_world_destroy(other);
}

TEST(every_path_gives_the_bits_of_the_scalar_one) {
    const kerf_execution scalar = {.simd = KERF_SIMD_SCALAR};
    for (kerf_simd simd = KERF_SIMD_SCALAR + 1; simd < KERF_SIMD_COUNT; simd++)
        if (kerf_simd_available(simd)) assert_same_course(jumble(scalar, 0), jumble((kerf_execution){1, simd}, 0), 30);
    kerf_world *emulated = jumble(scalar, 0);
    emulated->softs->solver->kernels = &kerf_soft_kernels_emulated;
    assert_same_course(jumble(scalar, 0), emulated, 8);
}

TEST(threads_change_no_bit_across_bodies_or_within_one) {
    assert_same_course(jumble((kerf_execution){.threads = 1}, 0), jumble((kerf_execution){.threads = 3}, 0), 20);
    kerf_world *worlds[2];
    for (uint32_t i = 0; i < 2; i++) {
        worlds[i] = jumble((kerf_execution){.threads = 1 + 2 * i}, 104);
        kerf_soft_body_def block = jelly_at(cube_shape(1), 11, 1e4, 0);
        block.position.z = 3;
        add_soft(worlds[i], block);
    }
    assert_same_course(worlds[0], worlds[1], 4);
}

TEST(a_restored_world_goes_on_with_the_same_bits) {
    kerf_world *world = jumble((kerf_execution){0}, 0), *twin = jumble((kerf_execution){0}, 0);
    for (int tick = 0; tick < 60; tick++) {
        if (tick == 40) {
            cut_with(world, vec3(0.03, 0, 0), vec3(1, 0.1, 0.2));
            cut_with(twin, vec3(0.03, 0, 0), vec3(1, 0.1, 0.2));
        }
        run(world, 1);
        run(twin = restored(twin), 1);
        assert_int_equal(kerf_world_hash(twin), kerf_world_hash(world));
    }
    assert_same_course(world, twin, 1);
}

TEST(a_body_far_from_the_origin_behaves_the_same) {
    kerf_vec3 ends[2];
    for (int far = 0; far < 2; far++) {
        kerf_vec3 site = vec3_splat(far * 5e8);
        kerf_world *world = world_on_earth();
        add(world, fixed_at(box_shape(50, 1, 50), site.x, site.y - 0.5, site.z));
        kerf_soft_body_def def = jelly_at(box_shape(0.6, 0.2, 0.6), 3, 1e6, 0);
        def.position = vec3_add(site, vec3(0, 0.11, 0));
        def.velocity.x = 6;
        kerf_soft_body *block = add_soft(world, def);
        assert_below(run_until_asleep(world, block, 150), 149);
        ends[far] = vec3_sub(motion_of(block).center, site);
        kerf_world_destroy(world);
    }
    assert_vec3_near(ends[1], ends[0], 1e-3);
}

static double power_between(random_stream *random, double low, double high) {
    return pow(10, random_between(random, low, high));
}

static kerf_soft_body_def any_soft(random_stream *random, double size) {
    static const uint32_t first = 0;
    kerf_soft_body_def def;
    switch (random_below(random, 4)) {
    case 0: def = sheet_at(size, 5, 0); break;
    case 1: def = rope_between(VEC3_ZERO, vec3(size, 0, 0), 8, 0); break;
    case 2: def = balloon_at(ball_shape(size / 2), 2, power_between(random, -3, 9), 0); break;
    default:
        def = jelly_at(cube_shape(size), 2, power_between(random, 1, 15), 0);
        def.poisson = random_between(random, 0, 0.49);
        def.yield_strain = random_below(random, 2) * power_between(random, -6, 0);
    }
    def.mass = power_between(random, -4, 8);
    def.position = random_vector(random, 0, size);
    def.rotation = random_rotation(random);
    def.thickness = real_clamp(size * power_between(random, -3, 0), 1e-4, 1);
    def.stretch = random_below(random, 2) * power_between(random, -3, 15);
    def.bending = random_below(random, 2) * power_between(random, -6, 15);
    def.damping = random_below(random, 2) * power_between(random, -1, 2);
    def.material.friction = power_between(random, -2, 1);
    def.self_collision = random_below(random, 2);
    def.pins = &first;
    def.pin_count = random_below(random, 2);
    return def;
}

/* A light body that a heavy one strikes may whip, and a gas has energy of its own. Every other world starts in a
 * tangle, where what is stiff and light is bent by force, and springs back. */
TEST(nothing_blows_up_at_the_ends_of_the_ranges) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_stream random = {.seed = seed};
        bool apart = seed % 2;
        kerf_world_def settings = kerf_world_def_default();
        settings.tick_rate = (uint32_t)power_between(&random, 1, 3);
        settings.substeps = 1 + random_below(&random, 8);
        settings.air.density = power_between(&random, -1, 3);
        kerf_world *world = world_from(settings);
        double size = power_between(&random, -2, 2);
        add(world, fixed_at(box_shape(100 * size, size, 100 * size), 0, -size, 0));
        kerf_body_def rigid = body_at(any_shape(&random, size / 2), size / 2, apart ? 7 * size : size, size / 2);
        rigid.velocity.y = -real_min(size * settings.tick_rate, 20);
        rigid.material.density = power_between(&random, -1, 6);
        kerf_id id = add(world, rigid);
        kerf_soft_body *bodies[2];
        for (size_t i = 0; i < 2; i++) {
            kerf_soft_body_def def = any_soft(&random, size);
            if (apart) def.position.y = size * (1.5 + 3 * (double)i);
            bodies[i] = add_soft(world, def);
        }
        run(world, 12);
        double limit = (apart ? 200 : 2e4) + 3 * GRAVITY * 12 / settings.tick_rate;
        for (size_t i = 0; i < 2; i++)
            limit += 3 * sqrt(bodies[i]->material.pressure * size * size * size / motion_of(bodies[i]).mass);
        for (size_t i = 0; i < 2; i++)
            assert_below(sqrt(2 * motion_of(bodies[i]).energy / motion_of(bodies[i]).mass), limit);
        assert_below(vec3_length(state_of(world, id).velocity), limit);
        kerf_world_destroy(restored(world));
    }
}

TEST(probes_agree_with_a_search_of_every_triangle) {
    random_stream random = {.seed = 9};
    kerf_world *world = world_on_earth();
    add(world, fixed_at(ball_shape(0.5), 0, 0, 0));
    kerf_soft_body *cloth = add_soft(world, sheet_at(2, 12, 0.6));
    run(world, 40);
    for (int i = 0; i < 100; i++) {
        kerf_vec3 from = vec3_scale(random_direction(&random), 3);
        const uint32_t *corners = cloth->triangles.items[random_below(&random, cloth->triangles.count)].particles;
        kerf_vec3 aim = vec3_lerp(kerf_particle_place(cloth, corners[0]), kerf_particle_place(cloth, corners[1]), 0.5);
        aim = vec3_lerp(aim, kerf_particle_place(cloth, corners[2]), 0.3);
        kerf_vec3 direction = vec3_normalize(vec3_sub(aim, from));
        kerf_soft_hit ray, ball, nearest;
        assert_true(kerf_soft_cast(cloth, from, direction, 10, 0, &ray));
        assert_below(ray.distance, vec3_distance(from, aim) + 1e-9);
        assert_vec3_near(ray.point, vec3_add_scaled(from, direction, ray.distance), 1e-9);
        assert_below(vec3_dot(ray.normal, direction), 0);
        assert_true(kerf_soft_cast(cloth, from, direction, 10, 0.1, &ball));
        assert_true(kerf_soft_nearest(cloth, vec3_add_scaled(from, direction, ball.distance), 1, &nearest));
        assert_near(nearest.distance, 0.1, 1e-6);

        double least = HUGE_VAL;
        for (size_t k = 0; k < cloth->triangles.count; k++) {
            const uint32_t *at = cloth->triangles.items[k].particles;
            kerf_triangle triangle = {kerf_particle_place(cloth, at[0]), kerf_particle_place(cloth, at[1]),
                                      kerf_particle_place(cloth, at[2])};
            kerf_vec3 places[3] = {triangle.a, triangle.b, triangle.c},
                      normal = vec3_normalize(triangle_normal(triangle));
            least = real_min(least, vec3_distance(from, kerf_triangle_nearest(places, normal, from)));
        }
        assert_true(kerf_soft_nearest(cloth, from, 10, &nearest));
        assert_near(nearest.distance, least, 1e-9);
        assert_false(kerf_soft_nearest(cloth, from, 0.999 * least, &nearest));
    }
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_bits_of_the_scalar_one),
        cmocka_unit_test(threads_change_no_bit_across_bodies_or_within_one),
        cmocka_unit_test(a_restored_world_goes_on_with_the_same_bits),
        cmocka_unit_test(a_body_far_from_the_origin_behaves_the_same),
        cmocka_unit_test(nothing_blows_up_at_the_ends_of_the_ranges),
        cmocka_unit_test(probes_agree_with_a_search_of_every_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
