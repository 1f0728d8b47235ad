/* Which of a soft solid's triangles are caps. */
#include "measures.h"

typedef struct areas {
    double skin, caps;
    double strays; /* skin that is deeper in the unit cube than tidying moves it, and caps on its surface */
} areas;

/* Of all the pieces of a unit cube, at rest. */
static areas areas_of(const kerf_world *world) {
    areas sum = {0};
    kerf_soft_body_state state;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &state);) {
        const kerf_particle *particles = soft_at(world, cursor - 1)->particles.items;
        for (size_t i = 0, next = 0; i < state.triangle_count; i++) {
            kerf_vec3 at[3];
            for (size_t k = 0; k < 3; k++) at[k] = vec3_widen(particles[state.triangles[3 * i + k]].rest);
            bool cap = next < state.cap_count && state.caps[next] == i;
            double depth = 0.5 - vec3_largest(vec3_abs(vec3_add(vec3_add(at[0], at[1]), at[2]))) / 3;
            double area = kerf_simplex_measure(at, 3);
            next += cap;
            *(cap ? &sum.caps : &sum.skin) += area;
            sum.strays += (cap ? depth < 1e-6 : depth > 0.08) ? area : 0;
        }
    }
    return sum;
}

static void slice(kerf_world *world, kerf_vec3 point, kerf_vec3 normal, double width) {
    kerf_cut_def cut = kerf_cut_def_default();
    cut.point = point;
    cut.normal = normal;
    cut.width = width;
    assert_ok(kerf_world_cut(world, &cut, NULL));
}

TEST(the_caps_of_a_cube_are_its_cross_sections_with_their_angles) {
    kerf_world *world = empty_world();
    add_soft(world, jelly_at(cube_shape(1), 4, VEC3_ZERO));
    assert_true(areas_of(world).caps == 0);
    slice(world, vec3(0, 0.1, 0), vec3(0, 1, 0), 0);
    assert_near(areas_of(world).caps, 2, 0.01);
    world = restored(world);
    slice(world, vec3(0.07, 0, 0), vec3(1, 0, 0), 0.2);
    areas after = areas_of(world);
    assert_near(after.caps, 2 * 0.8 + 2, 0.07);
    assert_near(after.skin, 6 - 4 * 0.2, 0.02);
    kerf_soft_body_state state;
    size_t across = 0, along = 0;
    assert_true(kerf_soft_body_next(world, &(size_t){0}, &state));
    for (size_t i = 0; i < state.cap_count; i++) {
        across += state.cap_angles[i] < 0.5;
        along += state.cap_angles[i] > KERF_PI / 2 - 0.5;
    }
    assert_true(across && along && across + along == state.cap_count);
    kerf_world_destroy(world);
}

/* Tidying may shift the surface by a little. */
TEST(after_any_cuts_the_skin_is_what_was_outside) {
    random_stream random = {.seed = 7};
    for (int round = 0; round < 8; round++) {
        kerf_world *world = empty_world();
        add_soft(world, jelly_at(cube_shape(1), 3, VEC3_ZERO));
        for (int cut = 0; cut < 3; cut++) {
            kerf_vec3 point = random_vector(&random, -0.3, 0.3);
            slice(world, point, random_direction(&random), 0);
        }
        areas found = areas_of(world);
        assert_near(found.skin, 6, 0.3);
        assert_between(found.strays, 0, 0.02 * (found.skin + found.caps));
        assert_true(found.caps > 3);
        kerf_world_destroy(restored(world));
    }
}

TEST(a_tear_bares_caps_and_cloth_has_none) {
    kerf_world *world = empty_world();
    kerf_soft_body_def def = jelly_at(cube_shape(1), 3, VEC3_ZERO);
    def.tear_strain = 0.1;
    assert_ok(kerf_soft_body_impulse(world, add_soft(world, def), vec3(3000, 0, 0), &(kerf_vec3){0.5, 0, 0}, NULL));
    run(world, 5);
    areas found = areas_of(world);
    assert_true(found.caps > 0 && found.strays == 0);
    kerf_world_destroy(world);

    world = empty_world();
    add_soft(world, balloon_at(cube_shape(1), 3, VEC3_ZERO));
    slice(world, vec3(0, 0.1, 0), vec3(0, 1, 0), 0);
    assert_true(kerf_soft_body_count(world) == 2 && areas_of(world).caps == 0);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_caps_of_a_cube_are_its_cross_sections_with_their_angles),
        cmocka_unit_test(after_any_cuts_the_skin_is_what_was_outside),
        cmocka_unit_test(a_tear_bares_caps_and_cloth_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
