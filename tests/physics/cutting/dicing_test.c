/* Seeded properties of many cuts in a row. */
#include "physics/cutting/models.h"
#include "support/effort.h"

#ifndef DICED_MODELS
#define DICED_MODELS 60
#endif

enum { CUTS_PER_MODEL = 50 };

/* The area of the caps in a plane that face into their piece. */
static double inverted_cap_area(const kerf_piece *piece, kerf_plane plane, double size) {
    kerf_surface *surface = kerf_shape_surface(piece->shape);
    double area = 0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        bool in_plane = surface->sources[i] == KERF_SOURCE_CAP;
        for (size_t k = 0; k < 3; k++) {
            in_plane &=
                fabs(plane_distance(plane, vec3_add(piece->origin, surface_corner(surface, i, k)))) < 1e-7 * size;
        }
        double inwards = vec3_dot(surface_normal(surface, i), plane.normal) * (piece->in_front ? 0.5 : -0.5);
        if (in_plane && inwards > 0) area += inwards;
    }
    kerf_surface_free(surface);
    return area;
}

typedef KERF_ARRAY(kerf_shape *) shapes;

/* Cuts random pieces of a shape in turn, and releases them all. Returns how many of the cuts parted one. */
static size_t dice(kerf_shape *shape, random_stream *random, int cuts,
                   void (*check)(const kerf_shape *, kerf_plane, double, test_cut *)) {
    double size = bounds_longest(shape->bounds);
    shapes pile = {0};
    kerf_array_push(pile, shape);
    size_t parted = 0;
    for (int i = 0; i < cuts; i++) {
        size_t index = random_below(random, pile.count);
        kerf_plane plane = random_plane(random, pile.items[index]);
        test_cut cut;
        check(pile.items[index], plane, size, &cut);
        for (size_t k = 0; k < cut.pieces.count; k++) kerf_array_push(pile, cut.pieces.items[k].shape);
        if (cut.pieces.count) {
            kerf_shape_release(pile.items[index]);
            pile.items[index] = pile.items[--pile.count];
            parted++;
        }
        kerf_array_free(cut.pieces);
    }
    for (size_t i = 0; i < pile.count; i++) kerf_shape_release(pile.items[i]);
    kerf_array_free(pile);
    return parted;
}

static void check_everything(const kerf_shape *shape, kerf_plane plane, double size, test_cut *cut) {
    *cut = cut_and_check(shape, plane, size);
    for (size_t i = 0; i < cut->pieces.count; i++) {
        const kerf_piece *piece = &cut->pieces.items[i];
        assert_below(inverted_cap_area(piece, plane, size), 1e-6 * size * size);
        assert_below(height_over_hulls(piece->shape, kerf_shape_furthest(piece->shape, plane.normal)), 0.03 * size);
        kerf_plane again = {plane.normal, -plane_distance(plane, piece->origin)};
        assert_int_equal(cut_with_power(piece->shape, again, 1).outcome, KERF_CUT_MISSED);
    }
}

TEST(any_model_at_any_size_and_place_is_diced_into_sound_pieces) {
    const uint64_t models = SAMPLED(DICED_MODELS);
    size_t parted = 0;
    for (uint64_t seed = 0; seed < models; seed++) {
        random_stream random = {.seed = seed};
        placing at = random_placing(&random);
        kerf_shape *shape = test_mesh_shape(test_mesh_placed(random_model(&random), at.scale, at.pose));
        parted += dice(shape, &random, CUTS_PER_MODEL, check_everything);
    }
    assert_above((double)parted, 0.7 * (double)models * CUTS_PER_MODEL);
}

static void check_closed(const kerf_shape *shape, kerf_plane plane, double size, test_cut *cut) {
    (void)size;
    *cut = cut_with_power(shape, plane, 1);
    for (size_t i = 0; i < cut->pieces.count; i++) assert_sound(cut->pieces.items[i].shape);
}

TEST(a_damaged_mesh_still_gives_closed_pieces) {
    for (uint64_t seed = 0; seed < DICED_MODELS / 3; seed++) {
        random_stream random = {.seed = seed};
        test_mesh mesh = random_model(&random);
        damage(&mesh, &random);
        kerf_shape *shape = test_mesh_shape(mesh);
        assert_non_null(shape);
        assert_sound(shape);
        dice(shape, &random, CUTS_PER_MODEL / 2, check_closed);
    }
}

/* A convex solid with f faces has at most 4f - 12 triangles. */
TEST(whittling_leaves_no_needless_vertices) {
    random_stream random = {.seed = 1};
    kerf_piece core = {0};
    assert_ok(kerf_shape_box(vec3_splat(2), &core.shape, NULL));
    for (int i = 0; i < 300; i++) {
        kerf_vec3 normal = random_direction(&random);
        double radius = 0.9 - 0.0028 * i;
        test_cut cut = cut_and_check(core.shape, (kerf_plane){normal, radius - vec3_dot(normal, core.origin)}, 2);
        assert_int_equal(cut.pieces.count, 2);
        for (size_t k = 0; k < cut.pieces.count; k++) {
            if (cut.pieces.items[k].in_front) continue;
            kerf_shape_release(core.shape);
            core.shape = kerf_shape_retain(cut.pieces.items[k].shape);
            core.origin = vec3_add(core.origin, cut.pieces.items[k].origin);
        }
        test_cut_free(&cut);

        const kerf_mesh *mesh = &core.shape->parts[0].solids[0]->mesh;
        uint32_t faces = 0;
        for (size_t k = 0; k < mesh->triangle_count; k++) {
            size_t first = 0;
            while (mesh->faces[first] != mesh->faces[k]) first++;
            faces += first == k;
        }
        assert_in_range(mesh->triangle_count, 4, 4 * faces);
        assert_int_equal(core.shape->convex_count, 1);
    }
    kerf_shape_release(core.shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_model_at_any_size_and_place_is_diced_into_sound_pieces),
        cmocka_unit_test(a_damaged_mesh_still_gives_closed_pieces),
        cmocka_unit_test(whittling_leaves_no_needless_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
