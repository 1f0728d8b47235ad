/* Shapes written and read back. */
#include "support/cuts.h"
#include "support/meshes.h"
#include "support/random.h"

static kerf_shape *read_back(const kerf_bytes *bytes, size_t size) {
    kerf_reader in = {.bytes = bytes->items, .size = size};
    kerf_shape *shape = kerf_shape_read(&in);
    assert_int_equal(in.failed, shape == NULL);
    assert_true(in.failed || in.at == size);
    return shape;
}

static void assert_same(const kerf_shape *a, const kerf_shape *b) {
    assert_int_equal(a->hash, b->hash);
    kerf_mass masses[2] = {kerf_shape_mass(a, 1), kerf_shape_mass(b, 1)};
    assert_memory_equal(&masses[0], &masses[1], sizeof masses[0]);
    assert_memory_equal(&a->bounds, &b->bounds, sizeof a->bounds);
    assert_int_equal(a->convex_count, b->convex_count);
    for (size_t i = 0; i < a->convex_count; i++) {
        const kerf_hull *one = a->convexes[i].hull, *other = b->convexes[i].hull;
        assert_memory_equal(&a->convexes[i], &b->convexes[i], offsetof(kerf_convex, hull));
        if (!one) continue;
        assert_memory_equal(one->vertices, other->vertices, one->vertex_count * sizeof *one->vertices);
        assert_memory_equal(one->faces, other->faces, one->face_count * sizeof *one->faces);
    }
}

/* A ring, a hollow box and a capsule that overlap. */
static kerf_shape *make_compound(void) {
    kerf_shape *ring = test_mesh_shape(test_mesh_torus(1, 0.3, 6, 4)), *pill, *compound;
    kerf_shape *box = test_mesh_shape(test_mesh_inside_out(test_mesh_hollow_box(1.5, 0.2)));
    assert_ok(kerf_shape_capsule(0.2, 3, &pill, NULL));
    kerf_material paint = {.density = 10, .hardness = 1, .appearance = "red"};
    const kerf_part_def parts[3] = {{ring, VEC3_ZERO, {1, 2, 3, 4}, "ring", &paint},
                                    {box, {0.1, 0, 0}, QUAT_IDENTITY, NULL, NULL},
                                    {pill, {0.5, 0, 0}, {1, 0, 0, 2}, "", NULL}};
    assert_ok(kerf_shape_compound(parts, 3, &compound, NULL));
    kerf_shape_release(ring);
    kerf_shape_release(box);
    kerf_shape_release(pill);
    return compound;
}

static kerf_shape *make_level(void) {
    test_mesh mesh = test_mesh_torus(1, 0.3, 6, 4);
    kerf_mesh_def def = test_mesh_def(&mesh);
    def.level = true;
    kerf_shape *level;
    assert_ok(kerf_shape_mesh(&def, &level, NULL));
    test_mesh_free(&mesh);
    return level;
}

TEST(what_is_read_back_collides_and_is_cut_as_the_original) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        random_stream random = {.seed = seed};
        kerf_shape *shape = seed ? make_compound() : make_level();
        for (int round = 0; round < 5; round++) {
            kerf_bytes bytes = {0};
            kerf_shape_write(&bytes, shape);
            kerf_shape *copy = read_back(&bytes, bytes.count);
            kerf_array_free(bytes);
            assert_same(shape, copy);
            kerf_plane plane = {random_direction(&random), 0.01};
            test_cut cuts[2] = {cut_with_power(shape, plane, 1), cut_with_power(copy, plane, 1)};
            assert_int_equal(cuts[0].pieces.count, cuts[1].pieces.count);
            for (size_t i = 0; i < cuts[0].pieces.count && i < cuts[1].pieces.count; i++) {
                assert_same(cuts[0].pieces.items[i].shape, cuts[1].pieces.items[i].shape);
                assert_int_not_equal(cuts[0].pieces.items[i].shape->hash, copy->hash);
                kerf_shape_release(shape);
                shape = kerf_shape_retain(cuts[0].pieces.items[i].shape);
            }
            test_cut_free(&cuts[0]);
            test_cut_free(&cuts[1]);
            kerf_shape_release(copy);
        }
        kerf_shape_release(shape);
    }
}

TEST(damaged_or_short_bytes_are_refused) {
    random_stream random = {.seed = 1};
    for (int kind = 0; kind < 2; kind++) {
        kerf_shape *shape = kind ? make_compound() : make_level();
        kerf_bytes bytes = {0};
        kerf_shape_write(&bytes, shape);
        kerf_shape_release(shape);
        /* Every byte of the small records at both ends, and some of the meshes between. */
        for (size_t at = 0; at < bytes.count;
             at += at < 200 || at + 400 > bytes.count ? 1 : 1 + random_below(&random, 16)) {
            uint8_t flipped = (uint8_t)(1 + random_below(&random, 255));
            bytes.items[at] ^= flipped;
            assert_null(read_back(&bytes, bytes.count));
            bytes.items[at] ^= flipped;
            assert_null(read_back(&bytes, at));
        }
        kerf_array_free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_read_back_collides_and_is_cut_as_the_original),
        cmocka_unit_test(damaged_or_short_bytes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
