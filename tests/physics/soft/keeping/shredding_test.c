/* Whatever is done to a soft body, by any number of cuts and tears, leaves sound pieces and the same bits. */
#include "measures.h"

enum { KINDS = 6, STROKES = 5 };

static kerf_soft_body_def specimen(int kind) {
    switch (kind) {
    case 0: return sheet_at(2, 9, VEC3_ZERO);
    case 1: return rope_between(vec3(-1, 0, 0), vec3(1, 0.3, 0), 12);
    case 2: return jelly_at(cube_shape(1.2), 3, VEC3_ZERO);
    case 3: return jelly_at(ball_shape(0.7), 4, VEC3_ZERO);
    case 4: return balloon_at(ball_shape(0.7), 4, VEC3_ZERO);
    default: return girder_at(2, 0.1, vec3(-1, 0, 0));
    }
}

/* Half of the strokes run through particles, and so often along edges and faces. */
static kerf_vec3 any_place(const kerf_world *world, random_stream *random, bool on_particle) {
    const kerf_soft_body *body = soft_at(world, random_below(random, kerf_soft_body_count(world)));
    kerf_vec3 place = kerf_particle_place(body, random_below(random, body->particles.count));
    return on_particle ? place : vec3_add(place, random_vector(random, -0.3, 0.3));
}

/* Returns whether it burnt anything away. */
static bool strike(kerf_world *world, random_stream random) {
    bool on_particles = random_below(&random, 2);
    kerf_vec3 corners[3];
    for (size_t k = 0; k < 3; k++) corners[k] = any_place(world, &random, on_particles);
    kerf_cut_def cut = kerf_cut_def_default();
    cut.point = corners[0];
    cut.normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    if (vec3_length(cut.normal) < 1e-3 || random_below(&random, 3) == 0) {
        cut.normal = random_direction(&random);
    } else if (random_below(&random, 2)) {
        cut.blade = corners;
        cut.corner_count = 3;
        cut.extend = random_below(&random, 2) ? 0 : 0.4;
    }
    cut.width = random_below(&random, 6) ? 0 : random_between(&random, 0, 0.05);
    assert_ok(kerf_world_cut(world, &cut, NULL));
    return cut.width > 0;
}

static void assert_sound_pieces(const kerf_world *world, double top_speed) {
    for (size_t i = 0; i < kerf_soft_body_count(world); i++) {
        const kerf_soft_body *body = soft_at(world, i);
        for (size_t k = 0; k < body->particles.count; k++) {
            assert_below(vec3_length(vec3_widen(body->particles.items[k].velocity)), top_speed);
            assert_below(vec3_length(kerf_particle_place(body, (uint32_t)k)), top_speed);
        }
        if (body->form != KERF_FORM_SOLID) continue;
        assert_near(volume_inside(body, true), kerf_soft_measure(body), 1e-6);
        assert_above(least_thinness(body), -1e-4);
    }
}

static void shake(kerf_world *world, random_stream random) {
    kerf_vec3 point = any_place(world, &random, true);
    const kerf_soft_body *body = soft_at(world, random_below(&random, kerf_soft_body_count(world)));
    assert_ok(kerf_soft_body_impulse(world, body->id, vec3_scale(random_direction(&random), 2 * mass_of(body)), &point,
                                     NULL));
    run(world, 3);
}

/* Returns how often it tore. */
static size_t shred(int kind, uint64_t seed) {
    random_stream random = {.seed = seed};
    kerf_world *world = empty_world();
    kerf_soft_body_def def = specimen(kind);
    def.angular_velocity = random_vector(&random, -1, 1);
    def.stretch = 50;
    def.tear_strain = 0.1;
    add_soft(world, def);
    size_t tears = 0;
    for (int stroke = 0; stroke < STROKES && kerf_soft_body_count(world); stroke++) {
        kerf_world *twin = twin_of(world, (kerf_execution){.threads = 2, .simd = KERF_SIMD_SCALAR});
        random_stream moves = {.seed = random_bits(&random)};
        double mass = total_mass(world);
        kerf_vec3 momentum = total_momentum(world);
        strike(twin, moves);
        if (strike(world, moves)) {
            assert_below(total_mass(world), mass * (1 + 1e-6));
        } else {
            assert_near(total_mass(world), mass, 1e-6 * mass);
            assert_vec3_near(total_momentum(world), momentum, 1e-5 * mass);
        }
        mass = total_mass(world);
        for (int i = 0; i < 2 && mass > 0; i++) shake(i ? twin : world, moves);
        tears += count_events(world, KERF_EVENT_TORN);
        assert_near(total_mass(world), mass, 1e-6 * mass);
        assert_sound_pieces(world, 300);
        assert_same_saves(world, twin);
        kerf_world_destroy(twin);
    }
    kerf_world_destroy(world);
    return tears;
}

/* KERF_SEEDS asks for a longer run. */
TEST(random_cuts_and_tears_keep_mass_momentum_closed_solids_and_their_bits) {
    const char *asked = getenv("KERF_SEEDS");
    uint64_t seeds = asked ? strtoull(asked, NULL, 10) : 1;
    size_t tears = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++)
        for (int kind = 0; kind < KINDS; kind++) tears += shred(kind, KINDS * seed + (uint64_t)kind);
    assert_above((double)tears, 3);
}

TEST(dicing_keeps_the_volume_and_makes_few_slivers) {
    random_stream random = {.seed = 9};
    kerf_world *world = empty_world();
    add_soft(world, jelly_at(cube_shape(1), 6, VEC3_ZERO));
    for (int i = 0; i < 8; i++) {
        kerf_vec3 point = random_vector(&random, -0.3, 0.3);
        cut_with(world, point, random_direction(&random));
    }
    double volume = 0, elements = 0, slivers = 0;
    for (size_t i = 0; i < kerf_soft_body_count(world); i++) {
        const kerf_soft_body *piece = soft_at(world, i);
        volume += volume_inside(piece, false);
        elements += (double)piece->tetrahedra.count;
        for (size_t k = 0; k < piece->tetrahedra.count; k++) slivers += thinness_of(piece, k) < 0.1;
    }
    assert_near(volume, 1, 0.01);
    assert_below(elements, 3 * 5 * 216);
    assert_below(slivers / elements, 0.05);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cuts_and_tears_keep_mass_momentum_closed_solids_and_their_bits),
        cmocka_unit_test(dicing_keeps_the_volume_and_makes_few_slivers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
