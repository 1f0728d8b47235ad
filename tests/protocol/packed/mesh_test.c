/* Packed meshes, alone and as pieces of a parent. */
#include "base/memory.h"
#include "packed/mesh.h"
#include "support/cuts.h"
#include "support/meshes.h"
#include "support/random.h"

typedef struct sample {
    kerf_drawing *drawing;
    kerf_mesh_frame frame;
    kerf_packed_mesh mesh;
} sample;

static sample sample_of(const kerf_shape *shape) {
    sample s = {kerf_shape_drawing(shape, NULL), kerf_mesh_frame_for(2), {{0}, {0}}};
    s.frame.origin = shape->parts[0].pose.position;
    uint32_t *order = KERF_NEW(uint32_t, s.drawing->triangle_count);
    for (uint32_t i = 0; i < s.drawing->triangle_count; i++) order[i] = i;
    s.mesh = kerf_packed_mesh_of(s.drawing, order, s.frame);
    free(order);
    return s;
}

static void sample_free(sample *s) {
    kerf_drawing_free(s->drawing);
    kerf_packed_mesh_free(&s->mesh);
}

/* Returns the size of its code. */
static size_t expect_round_trip(const sample *s, const kerf_packed_mesh *parent) {
    kerf_bytes bytes = {0};
    kerf_packed_mesh read;
    kerf_arena arena = {0};
    kerf_packed_mesh_write(&bytes, &s->mesh, parent);
    assert_true(kerf_packed_mesh_read(bytes.items, bytes.count, parent, KERF_MAX_TRIANGLES, &read));
    assert_int_equal(read.vertices.count, s->mesh.vertices.count);
    assert_memory_equal(read.vertices.items, s->mesh.vertices.items, read.vertices.count * sizeof(kerf_packed_vertex));
    kerf_drawing drawn = kerf_packed_mesh_draw(&read, s->frame, NULL, 0, &arena);
    const kerf_drawing *truth = s->drawing;
    assert_int_equal(drawn.triangle_count, truth->triangle_count);
    for (size_t i = 0; i < 3 * drawn.triangle_count; i++) {
        size_t a = drawn.triangles[i], b = truth->triangles[i];
        assert_vec3_near(drawn.vertices[a], truth->vertices[b], 0.00022);
        for (size_t k = 0; k < 2; k++) assert_near(drawn.uvs[2 * a + k], truth->uvs[2 * b + k], 0.00004);
        assert_int_equal(drawn.sources[i / 3], truth->sources[i / 3]);
        if (drawn.sources[i / 3] < KERF_SOURCE_PATCH)
            assert_vec3_near(drawn.barycentrics[i], truth->barycentrics[i], 0.0001);
    }
    size_t size = bytes.count;
    kerf_arena_free(&arena);
    kerf_packed_mesh_free(&read);
    kerf_array_free(bytes);
    return size;
}

TEST(pieces_of_pieces_come_back_true_and_cost_by_their_caps) {
    random_stream random = {.seed = 1};
    kerf_shape *shape = test_mesh_shape(test_mesh_lumpy_ball(1, 0.1, 40, 1));
    for (int generation = 0; generation < 3; generation++) {
        sample parent = sample_of(shape);
        test_cut cut = cut_with_power(shape, plane_through(VEC3_ZERO, random_direction(&random)), 1);
        assert_true(cut.pieces.count >= 2);
        for (size_t i = 0; i < cut.pieces.count; i++) {
            sample piece = sample_of(cut.pieces.items[i].shape);
            size_t alone = expect_round_trip(&piece, NULL), as_piece = expect_round_trip(&piece, &parent.mesh),
                   caps = 0;
            for (size_t k = 0; k < piece.drawing->triangle_count; k++)
                caps += piece.drawing->sources[k] == KERF_SOURCE_CAP;
            assert_true(as_piece < alone);
            assert_below((double)as_piece,
                         20 * (double)caps); /* a cap brings a vertex, whose place and UV take 20 as floats */
            sample_free(&piece);
        }
        sample_free(&parent);
        kerf_shape_release(shape);
        shape = kerf_shape_retain(cut.pieces.items[0].shape);
        test_cut_free(&cut);
    }
    kerf_shape_release(shape);
}

TEST(damaged_meshes_fail_or_stay_within_their_vertices) {
    random_stream random = {.seed = 2};
    kerf_shape *shape = test_mesh_shape(test_mesh_torus(1, 0.3, 8, 6));
    test_cut cut = cut_with_power(shape, plane_through(VEC3_ZERO, vec3(1, 0.2, 0.1)), 1);
    sample parent = sample_of(shape), piece = sample_of(cut.pieces.items[0].shape);
    kerf_bytes bytes = {0};
    kerf_packed_mesh_write(&bytes, &piece.mesh, &parent.mesh);
    kerf_packed_mesh read;
    assert_false(kerf_packed_mesh_read(bytes.items, bytes.count, NULL, 1000, &read));
    assert_false(kerf_packed_mesh_read(bytes.items, bytes.count, &parent.mesh, 10, &read));
    for (size_t size = 0; size < bytes.count; size++)
        assert_false(kerf_packed_mesh_read(bytes.items, size, &parent.mesh, 1000, &read));
    for (int round = 0; round < 3000; round++) {
        uint8_t *byte = &bytes.items[random_below(&random, bytes.count)], was = *byte;
        *byte = (uint8_t)random_bits(&random);
        kerf_packed_mesh_read(bytes.items, bytes.count, &parent.mesh, 1000, &read);
        for (size_t i = 0; i < 3 * read.triangles.count; i++)
            assert_true(read.triangles.items[i / 3].corners[i % 3] < read.vertices.count);
        kerf_packed_mesh_free(&read);
        *byte = was;
    }
    kerf_array_free(bytes);
    sample_free(&parent);
    sample_free(&piece);
    test_cut_free(&cut);
    kerf_shape_release(shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_of_pieces_come_back_true_and_cost_by_their_caps),
        cmocka_unit_test(damaged_meshes_fail_or_stay_within_their_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
