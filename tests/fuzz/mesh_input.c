#include "mesh_input.h"

#include "import/mesh_import.h"
#include "kerf/drawing.h"
#include "support/cuts.h"
#include "support/random.h"
#include "support/scratch.h"

enum { CUTS = 3, MOST_TRIANGLES = 5000 /* a small file may name a great many */ };

static kerf_mesh_def read_raw(const uint8_t *bytes, size_t size, kerf_arena *arena) {
    static const double scales[] = {1, 0.01, 100, 1e-4, 3e4}, offsets[] = {0, 1e3, 9e8};
    static const double nudges[] = {1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1};
    if (size < FUZZ_HEADER_BYTES || size < FUZZ_HEADER_BYTES + 4 * (size_t)bytes[2]) return (kerf_mesh_def){0};
    size_t count = bytes[2];
    kerf_vec3 *vertices = KERF_ARENA_NEW(arena, kerf_vec3, count);
    double *uvs = KERF_ARENA_NEW(arena, double, 2 * count);
    const uint8_t *at = bytes + FUZZ_HEADER_BYTES;
    for (size_t i = 0; i < count; i++, at += 4) {
        random_stream random = {.seed = at[3]};
        kerf_vec3 point = vec3_scale(vec3((int8_t)at[0], (int8_t)at[1], (int8_t)at[2]), 1.0 / FUZZ_STEPS);
        if (at[3]) point = vec3_add_scaled(point, random_direction(&random), at[3] == 255 ? NAN : nudges[at[3] % 8]);
        vertices[i] = vec3_add_scaled(vec3_splat(offsets[bytes[1] / 5 % 3]), point, scales[bytes[1] % 5]);
        uvs[2 * i] = (double)i;
        uvs[2 * i + 1] = at[3] == 254 ? INFINITY : point.y;
    }
    size_t corners = (size_t)(bytes + size - at);
    uint32_t *triangles = KERF_ARENA_NEW(arena, uint32_t, corners);
    for (size_t i = 0; i < corners; i++) triangles[i] = at[i] < 255 && count ? at[i] % (uint32_t)count : at[i];
    return (kerf_mesh_def){.vertices = vertices,
                           .vertex_count = count,
                           .triangles = triangles,
                           .triangle_count = corners / 3,
                           .level = bytes[0] % 8 == 7,
                           .uvs = bytes[0] & 8 ? NULL : uvs,
                           .thickness = bytes[0] % 8 == 6 ? nudges[bytes[0] / 32] : 0};
}

static bool read_file(size_t format, const uint8_t *bytes, size_t size, kerf_arena *arena, kerf_mesh_def *mesh) {
    static const char *const names[] = {[FUZZ_OBJ] = "input.obj", [FUZZ_STL] = "input.stl", [FUZZ_GLTF] = "input.glb"};
    const char *path = scratch_write_bytes(names[format], bytes, size);
    kerf_error error = {0};
    kerf_status status = kerf_mesh_import(path, scratch_folder, arena, mesh, &error);
    assert_true(status == error.status && (status == KERF_OK || error.message[0]));
    remove(path);
    kerf_arena_reset(&scratch_arena);
    return status == KERF_OK;
}

static void assert_drawable(const kerf_shape *shape, size_t source_count) {
    kerf_drawing *drawing = kerf_shape_drawing(shape, NULL);
    size_t grouped = 0;
    for (size_t i = 0; i < drawing->group_count; i++) grouped += drawing->groups[i].triangle_count;
    assert_true(grouped > 0 && grouped == drawing->triangle_count);
    for (size_t i = 0; i < 2 * drawing->vertex_count; i++) assert_true(isfinite(drawing->uvs[i]));
    for (size_t i = 0; i < 3 * drawing->triangle_count; i++) {
        kerf_vec3 weights = drawing->barycentrics[i];
        assert_true(drawing->triangles[i] < drawing->vertex_count);
        assert_true(drawing->sources[i / 3] < source_count || drawing->sources[i / 3] >= KERF_SOURCE_PATCH);
        assert_near(fabs(weights.x) + fabs(weights.y) + fabs(weights.z), 1, 1e-9);
    }
    kerf_drawing_free(drawing);
}

static void assert_storable(const kerf_shape *shape) {
    kerf_bytes bytes = {0};
    kerf_shape_write(&bytes, shape);
    kerf_shape *copy = kerf_shape_read(&(kerf_reader){.bytes = bytes.items, .size = bytes.count});
    assert_non_null(copy);
    kerf_shape_release(copy);
    kerf_array_free(bytes);
}

static void assert_usable(const kerf_shape *shape, size_t source_count) {
    assert_drawable(shape, source_count);
    assert_storable(shape);
    if (shape->level) return;
    kerf_surface *surface = kerf_shape_surface(shape);
    uint64_t balance = 0;
    for (uint32_t i = 0; i < 3 * surface->triangle_count; i++) {
        uint32_t from = surface->triangles[i], to = surface->triangles[next_corner(i)];
        balance += kerf_hash_u64(0, pair_key(from, to)) - kerf_hash_u64(0, pair_key(to, from));
    }
    kerf_surface_free(surface);
    assert_int_equal(balance, 0);
    kerf_mass mass = kerf_shape_mass(shape, 1);
    assert_true(mass.mass > 0 && isfinite(mass.inertia.x.x + vec3_length(mass.center)) && shape->convex_count > 0);
}

/* Half of them pass through one of its vertices, square to an axis. */
static kerf_plane choose_plane(const kerf_shape *shape, random_stream *random) {
    kerf_vec3 normal = random_direction(random);
    if (random_below(random, 2)) return plane_through(kerf_shape_mass(shape, 1).center, normal);
    const kerf_mesh *mesh = &shape->parts->solids[0]->mesh;
    uint32_t axis = random_below(random, 3);
    kerf_vec3 vertex = pose_apply(shape->parts->pose, mesh->vertices[random_below(random, mesh->vertex_count)]);
    return plane_through(vertex, vec3(axis == 0, axis == 1, axis == 2));
}

static test_cut carve_a_corner(const kerf_shape *shape, random_stream *random) {
    kerf_shape *box = NULL;
    double side = real_clamp(bounds_longest(shape->bounds), KERF_MIN_SIZE, KERF_MAX_SIZE);
    assert_ok(kerf_shape_box(vec3_splat(side), &box, NULL));
    kerf_pose pose = {shape->bounds.low, random_below(random, 2) ? random_rotation(random) : QUAT_IDENTITY};
    test_cut cut = carve_with(shape, (kerf_tool){box, pose, (kerf_csg_op)random_below(random, 3)}, 1);
    kerf_shape_release(box);
    return cut;
}

/* Takes over the reference. Returns whether any cut or carve left a piece. */
static bool cut_again_and_again(kerf_shape *shape, size_t source_count, random_stream *random) {
    bool parted = false;
    for (int i = 0; i < CUTS && !shape->level; i++) {
        test_cut cut = random_below(random, 4) ? cut_with_power(shape, choose_plane(shape, random), 1)
                                               : carve_a_corner(shape, random);
        for (size_t k = 0; k < cut.pieces.count; k++) assert_usable(cut.pieces.items[k].shape, source_count);
        if (cut.pieces.count) {
            kerf_shape_release(shape);
            shape = kerf_shape_retain(cut.pieces.items[random_below(random, cut.pieces.count)].shape);
            parted = true;
        }
        test_cut_free(&cut);
    }
    kerf_shape_release(shape);
    return parted;
}

static fuzz_outcome make_and_cut(const kerf_mesh_def *mesh, uint64_t seed) {
    kerf_shape *shape = NULL;
    kerf_error error = {0};
    if (kerf_shape_mesh(mesh, &shape, &error) != KERF_OK) {
        assert_true(error.place[0] && error.message[0]);
        return FUZZ_REFUSED;
    }
    assert_usable(shape, mesh->triangle_count);
    return cut_again_and_again(shape, mesh->triangle_count, &(random_stream){.seed = seed}) ? FUZZ_CUT : FUZZ_MADE;
}

fuzz_outcome fuzz_mesh_input(const uint8_t *bytes, size_t size) {
    if (!size) return FUZZ_UNREAD;
    size_t format = bytes[0] % FUZZ_FORMATS;
    kerf_arena arena = {0};
    kerf_mesh_def mesh = format == FUZZ_RAW ? read_raw(bytes + 1, size - 1, &arena) : (kerf_mesh_def){0};
    bool read = format == FUZZ_RAW || read_file(format, bytes + 1, size - 1, &arena, &mesh);
    fuzz_outcome outcome = FUZZ_UNREAD;
    if (read && mesh.triangle_count <= MOST_TRIANGLES) outcome = make_and_cut(&mesh, kerf_hash_bytes(0, bytes, size));
    kerf_arena_free(&arena);
    return outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_mesh_input(bytes, size);
    return 0;
}
