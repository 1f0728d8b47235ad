/* Rays and balls against the true surface, compared with distances measured triangle by triangle. */
#include "base/pool.h"
#include "queries/ball.h"
#include "queries/nearby.h"
#include "queries/ray.h"
#include "support/check.h"
#include "support/effort.h"
#include "support/meshes.h"
#include "support/worlds.h"

static kerf_shape *some_shape(random_stream *random, int round) {
    return round % 4 ? any_shape(random, 1) : test_mesh_shape(test_mesh_torus(0.7, 0.25, 16, 8));
}

TEST(a_ball_stops_where_it_first_comes_within_its_radius) {
    skip_if_seeking_races();
    random_stream random = {.seed = 1};
    int hits = 0;
    for (int round = 0; round < 60; round++) {
        kerf_shape *shape = some_shape(&random, round);
        for (int cast = 0; cast < 6; cast++) {
            kerf_vec3 origin = vec3_scale(random_direction(&random), 2);
            kerf_vec3 direction = vec3_normalize(vec3_sub(random_vector(&random, -0.6, 0.6), origin));
            double radius = random_between(&random, 0.001, 0.3);
            kerf_touch touch = {.travel = 4};
            bool hit = kerf_shape_ball(shape, origin, direction, radius, &touch);
            for (int k = 0; k < 20; k++)
                assert_above(kerf_shape_distance(shape, vec3_add_scaled(origin, direction, touch.travel * k / 20)),
                             radius - 1e-6);
            if (!hit) continue;
            kerf_vec3 center = vec3_add_scaled(origin, direction, touch.travel);
            assert_near(kerf_shape_distance(shape, center), radius, 1e-6);
            assert_vec3_near(vec3_add_scaled(touch.point, touch.normal, radius), center, 1e-6);
            hits++;
        }
        kerf_shape_release(shape);
    }
    assert_between(hits, 150, 340);
}

TEST(a_ray_leaves_a_solid_where_the_opposite_one_enters) {
    skip_if_seeking_races();
    random_stream random = {.seed = 2};
    for (int round = 0; round < 200; round++) {
        kerf_shape *shape = some_shape(&random, round);
        kerf_vec3 origin = vec3_scale(random_direction(&random), 2);
        kerf_vec3 direction = vec3_normalize(vec3_sub(random_vector(&random, -0.3, 0.3), origin));
        kerf_touch in = {.travel = 4};
        if (shape->part_count == 1 && kerf_shape_entry(shape, origin, direction, &in)) {
            kerf_touch out = {.travel = 4}, back = {.travel = 4}, inside = {.travel = 4};
            assert_true(kerf_shape_exit(shape, origin, direction, &out));
            kerf_vec3 beyond = vec3_add_scaled(origin, direction, out.travel + 1e-4);
            assert_true(kerf_shape_ray(shape, beyond, vec3_negate(direction), &back));
            assert_near(back.travel, 1e-4, 1e-9);
            kerf_vec3 middle = vec3_add_scaled(origin, direction, (in.travel + out.travel) / 2);
            assert_true(kerf_shape_ray(shape, middle, direction, &inside) && inside.travel == 0);
            inside.travel = (out.travel - in.travel) / 2;
            assert_false(kerf_shape_entry(shape, middle, direction, &inside));
        }
        kerf_shape_release(shape);
    }
}

enum { RAYS = 400 };

typedef struct volley {
    const kerf_world *world;
    double distances[RAYS];
} volley;

static void cast_rays(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    volley *v = context;
    for (size_t i = first; i < end; i++) {
        kerf_ray_def ray = kerf_ray_def_default();
        ray.origin = vec3(3.0 * (double)(i % 20) + 1, 50, 0);
        ray.direction = vec3(0, -1, 0);
        kerf_query_hit hit = {0};
        size_t count;
        must(kerf_world_raycast(v->world, &ray, &hit, 1, &count, NULL));
        v->distances[i] = hit.distance;
    }
}

TEST(a_bodys_bounds_hold_a_peak_that_is_too_low_for_its_hull) {
    const double peak = 5e-4;
    const kerf_vec3 vertices[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0.3, -1, 0.3}, {0.3, peak, 0.3}};
    static const uint32_t triangles[] = {0, 1, 4, 1, 2, 4, 2, 0, 4, 1, 0, 3, 2, 1, 3, 0, 2, 3};
    kerf_shape *shape = NULL;
    assert_ok(kerf_shape_mesh(
        &(kerf_mesh_def){.vertices = vertices, .vertex_count = 5, .triangles = triangles, .triangle_count = 6}, &shape,
        NULL));
    kerf_world *world = world_in_space();
    add(world, body_at(shape, 0, 0, 0));
    const kerf_body *body = world->dynamics.bodies.items;
    assert_int_equal(body->hull->vertex_count, 4);
    assert_between(kerf_standing_bounds(body).high.y, peak, 0.01);
    kerf_world_destroy(world);
}

TEST(threads_can_query_one_world_at_once) {
    kerf_world *world = world_in_space();
    for (int i = 0; i < 20; i++) {
        kerf_id ring = add(world, body_at(test_mesh_shape(test_mesh_torus(1, 0.25, 16, 8)), 0, -10.0 * i, 0));
        must(kerf_body_set(world, ring, &(kerf_body_change){.position = &(kerf_vec3){3.0 * i, i, 0}}, NULL));
    }
    kerf_pool *pool = kerf_pool_create(4);
    volley v = {.world = world};
    kerf_pool_run(pool, RAYS, 1, cast_rays, &v);
    for (size_t i = 0; i < RAYS; i++) assert_near(v.distances[i], 49.75 - (double)(i % 20), 1e-6);
    kerf_pool_destroy(pool);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_stops_where_it_first_comes_within_its_radius),
        cmocka_unit_test(a_ray_leaves_a_solid_where_the_opposite_one_enters),
        cmocka_unit_test(a_bodys_bounds_hold_a_peak_that_is_too_low_for_its_hull),
        cmocka_unit_test(threads_can_query_one_world_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
