/* Heightfields: their layout, their seams and their size. */
#include "support/check.h"
#include "support/walkers.h"

static kerf_shape *field_of(uint32_t side, double size, double (*height)(double x, double z)) {
    double *heights = calloc((size_t)side * side, sizeof *heights);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            heights[row * side + column] =
                height(size * column / (side - 1) - size / 2, size * row / (side - 1) - size / 2);
    kerf_heightfield_def def = {.rows = side, .columns = side, .heights = heights, .size_x = size, .size_z = size};
    kerf_shape *shape = NULL;
    must(kerf_shape_heightfield(&def, &shape, NULL));
    free(heights);
    return shape;
}

/* -100 where there is none. */
static double height_at(const kerf_world *world, double x, double z) {
    kerf_ray_def ray = kerf_ray_def_default();
    ray.origin = vec3(x, 100, z);
    ray.direction.y = -1;
    kerf_query_hit hit = {.point.y = -100};
    assert_ok(kerf_world_raycast(world, &ray, &hit, 1, &(size_t){0}, NULL));
    return hit.point.y;
}

TEST(rows_run_along_z_and_columns_along_x_and_holes_are_open) {
    kerf_heightfield_def def = {3, 4, (double[]){0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23}, 6, 2, (uint32_t[]){3}, 1};
    kerf_shape *shape = NULL;
    assert_ok(kerf_shape_heightfield(&def, &shape, NULL));
    kerf_world *world = world_on_earth();
    add(world, fixed_at(shape, 0, 0, 0));
    assert_near(height_at(world, -3, -1), 0, 1e-12);
    assert_near(height_at(world, 3, -1), 3, 1e-12);
    assert_near(height_at(world, 2, 0.5), 17.5, 1e-12);
    assert_near(height_at(world, -2, 0.5), -100, 0);
    kerf_world_destroy(world);
}

static double flat(double x, double z) { return 0 * x * z; }

TEST(nothing_bumps_on_inner_edges) {
    kerf_world *world = world_on_earth();
    kerf_body_def ground = fixed_at(field_of(101, 50, flat), 0, 0, 0);
    ground.material.friction = 0;
    add(world, ground);
    kerf_shape *shapes[] = {cube_shape(0.6), ball_shape(0.3), cylinder_shape(0.4, 0.6)};
    for (int i = 0; i < 3; i++) {
        kerf_body_def def = body_at(shapes[i], -20, 0.3, 3 * i - 15);
        def.velocity = vec3(10, 0, 3);
        add(world, def);
    }
    kerf_id walker = add_walker(world, -20, 0, 0);
    walk(world, walker, 10, 3);
    run(world, 20);
    for (int tick = 0; tick < 180; tick++) {
        kerf_world_step(world);
        for (kerf_id id = 2; id <= walker; id++) assert_vec3_near(state_of(world, id).velocity, vec3(10, 0, 3), 0.01);
    }
    kerf_world_destroy(world);
}

static double bowls(double x, double z) { return -2 * cos(x / 10) * cos(z / 10); }

TEST(a_million_triangles_load_collide_and_answer_rays) {
    kerf_world *world = world_on_earth();
    add(world, fixed_at(field_of(709, 354, bowls), 0, 0, 0));
    random_stream random = {.seed = 1};
    for (int i = 0; i < 1000; i++) {
        kerf_vec3 at = random_vector(&random, -177, 177);
        assert_near(height_at(world, at.x, at.z), bowls(at.x, at.z), 0.003);
    }
    kerf_body_def def = body_at(ball_shape(0.5), 0, 20, 0);
    def.velocity.y = -300;
    kerf_id ball = add(world, def), walker = add_walker(world, 50, 2, 50);
    walk(world, walker, 5, 0);
    run(world, 180);
    kerf_vec3 rolled = state_of(world, ball).position;
    assert_near(rolled.y - 0.5, bowls(rolled.x, rolled.z), 0.02);
    kerf_vec3 at = walker_state(world, walker).position;
    assert_above(at.x, 63);
    assert_near(at.y - WALKER_CENTER, bowls(at.x, at.z), 0.02);
    kerf_world_destroy(world);
}

static void expect_refusal(kerf_heightfield_def def, kerf_status status, const char *place) {
    kerf_shape *shape = NULL;
    kerf_error error;
    assert_int_equal(kerf_shape_heightfield(&def, &shape, &error), status);
    assert_string_equal(error.place, place);
}

TEST(bad_heightfields_are_refused_by_name) {
    const double good[4] = {0}, bad[4] = {0, 0, NAN, 0};
    expect_refusal((kerf_heightfield_def){1, 2, good, 1, 1, NULL, 0}, KERF_INVALID, "rows");
    expect_refusal((kerf_heightfield_def){70000, 70000, good, 1, 1, NULL, 0}, KERF_TOO_LARGE, "heights");
    expect_refusal((kerf_heightfield_def){2, 2, good, 0, 1, NULL, 0}, KERF_INVALID, "size");
    expect_refusal((kerf_heightfield_def){2, 2, bad, 1, 1, NULL, 0}, KERF_INVALID, "heights[2]");
    expect_refusal((kerf_heightfield_def){2, 2, good, 1, 1, (uint32_t[]){1}, 1}, KERF_INVALID, "holes[0]");
    expect_refusal((kerf_heightfield_def){2, 2, good, 1, 1, (uint32_t[]){0}, 1}, KERF_INVALID, "holes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_run_along_z_and_columns_along_x_and_holes_are_open),
        cmocka_unit_test(nothing_bumps_on_inner_edges),
        cmocka_unit_test(a_million_triangles_load_collide_and_answer_rays),
        cmocka_unit_test(bad_heightfields_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
