/* Shapes as bytes. Only meshes and settings are stored: mass, hulls and trees are worked out again, to the same bits,
 * so no bytes can give an unsound one. */
#include "geometry/shape.h"

#include "base/error.h"
#include "base/material.h"
#include "geometry/edges.h"

/* A piece's model may lie as far to one side of it as it could lie from the origin. */
#define GREATEST_COORDINATE (8 * KERF_MAX_COORDINATE)

/* The least that each takes. */
enum { VERTEX_BYTES = 24, TRIANGLE_BYTES = 16, CELL_BYTES = 20, SOLID_BYTES = 25, PART_BYTES = 70 };

static void write_mesh(kerf_bytes *out, const kerf_mesh *mesh) {
    kerf_write_u32(out, mesh->cut_count);
    kerf_write_u32(out, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) kerf_write_vec3(out, mesh->vertices[i]);
    kerf_write_u32(out, mesh->triangle_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        for (size_t k = 0; k < 3; k++) kerf_write_u32(out, mesh->triangles[3 * i + k]);
        kerf_write_u32(out, mesh->faces[i]);
    }
}

void kerf_primitive_write(kerf_bytes *out, const kerf_solid *solid) {
    kerf_write_u8(out, (uint8_t)solid->kind);
    kerf_write_vec3(out, solid->half);
}

static void write_solid(kerf_bytes *out, const kerf_solid *solid) {
    if (solid->kind != KERF_SOLID_MESH) {
        kerf_primitive_write(out, solid);
        return;
    }
    kerf_write_u8(out, KERF_SOLID_MESH);
    write_mesh(out, &solid->mesh);
    kerf_write_f64(out, solid->precision.hair);
    kerf_write_f64(out, solid->precision.facet_error);
    kerf_write_u32(out, (uint32_t)solid->cell_count);
    for (size_t i = 0; i < solid->cell_count; i++) {
        write_mesh(out, &solid->cells[i]->mesh);
        kerf_write_f64(out, solid->cells[i]->tolerance);
    }
}

static void write_part(kerf_bytes *out, const kerf_part *part, kerf_source_table *sources) {
    kerf_write_text(out, part->name);
    kerf_write_u8(out, part->material != NULL);
    if (part->material) kerf_material_write(out, part->material);
    kerf_write_vec3(out, part->pose.position);
    kerf_write_quat(out, part->pose.rotation);
    kerf_write_u32(out, part->first_source);
    kerf_source_write(out, part->source, sources);
    kerf_write_u32(out, (uint32_t)part->solid_count);
    for (size_t i = 0; i < part->solid_count; i++) write_solid(out, part->solids[i]);
}

void kerf_shape_write_among(kerf_bytes *out, const kerf_shape *shape, kerf_source_table *sources) {
    kerf_write_u8(out, shape->level != NULL);
    if (shape->level) {
        kerf_mesh mesh = kerf_level_mesh(shape->level);
        write_mesh(out, &mesh);
        kerf_source_write(out, shape->parts->source, sources);
    } else {
        kerf_write_u32(out, shape->source_count);
        kerf_write_u32(out, (uint32_t)shape->part_count);
        for (size_t i = 0; i < shape->part_count; i++) write_part(out, &shape->parts[i], sources);
    }
    kerf_write_u64(out, shape->hash);
}

void kerf_shape_write(kerf_bytes *out, const kerf_shape *shape) {
    kerf_source_table sources = {0};
    kerf_shape_write_among(out, shape, &sources);
    kerf_source_table_free(&sources);
}

static kerf_vec3 read_point(kerf_reader *in) {
    kerf_vec3 point = kerf_read_vec3(in);
    kerf_read_expect(in, vec3_largest(vec3_abs(point)) <= GREATEST_COORDINATE);
    return point;
}

static double read_length(kerf_reader *in) {
    double length = kerf_read_f64(in);
    kerf_read_expect(in, length >= 0 && length <= KERF_MAX_SIZE);
    return length;
}

static kerf_mesh read_mesh(kerf_reader *in, kerf_arena *arena) {
    kerf_mesh mesh = {.cut_count = kerf_read_u32(in)};
    mesh.vertex_count = kerf_read_count(in, VERTEX_BYTES);
    mesh.vertices = KERF_ARENA_NEW(arena, kerf_vec3, mesh.vertex_count);
    for (size_t i = 0; i < mesh.vertex_count; i++) mesh.vertices[i] = read_point(in);
    mesh.triangle_count = kerf_read_count(in, TRIANGLE_BYTES);
    mesh.triangles = KERF_ARENA_NEW(arena, uint32_t, 3 * (size_t)mesh.triangle_count);
    mesh.faces = KERF_ARENA_NEW(arena, uint32_t, mesh.triangle_count);
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        uint32_t *c = mesh.triangles + 3 * i;
        for (size_t k = 0; k < 3; k++) {
            c[k] = kerf_read_u32(in);
            kerf_read_expect(in, c[k] < mesh.vertex_count);
        }
        kerf_read_expect(in, c[0] != c[1] && c[1] != c[2] && c[2] != c[0]);
        mesh.faces[i] = kerf_read_u32(in);
    }
    kerf_read_expect(in, mesh.vertex_count <= 3 * (uint64_t)mesh.triangle_count);
    return mesh;
}

static bool is_solid(const kerf_mesh *mesh, kerf_arena *scratch) {
    kerf_edges edges = kerf_mesh_edges(mesh, scratch);
    return kerf_edges_are_closed(&edges) && kerf_mesh_volume(mesh) > 1e-90;
}

static kerf_solid *read_mesh_solid(kerf_reader *in, kerf_arena *scratch) {
    kerf_mesh mesh = read_mesh(in, scratch);
    kerf_precision precision = {.hair = read_length(in)};
    precision.facet_error = read_length(in);
    uint32_t count = kerf_read_count(in, CELL_BYTES), made = 0;
    if (in->failed || !kerf_read_expect(in, count && precision.hair > 0 && is_solid(&mesh, scratch))) return NULL;
    kerf_cell **cells = KERF_ARENA_NEW(scratch, kerf_cell *, count);
    while (made < count) {
        kerf_mesh region = read_mesh(in, scratch);
        double tolerance = read_length(in);
        bool whole = count == 1 && !region.triangle_count && !region.cut_count;
        if (in->failed || !kerf_read_expect(in, whole || is_solid(&region, scratch))) break;
        kerf_fragment measured = kerf_mesh_fragment(whole ? &mesh : &region, false);
        cells[made++] = kerf_cell_make(&measured, whole, tolerance, scratch);
    }
    if (!in->failed) return kerf_solid_of_mesh(&mesh, precision, cells, count);
    for (size_t i = 0; i < made; i++) kerf_cell_release(cells[i]);
    return NULL;
}

kerf_solid *kerf_primitive_read(kerf_reader *in, uint8_t kind) {
    kerf_vec3 half = kerf_read_vec3(in);
    kerf_read_expect(in, kind >= KERF_SOLID_BOX && kind <= KERF_SOLID_CYLINDER && vec3_largest(half) <= KERF_MAX_SIZE);
    kerf_read_expect(in, real_min(half.x, real_min(half.y, half.z)) >= KERF_MIN_SIZE / 2);
    kerf_read_expect(in, kind == KERF_SOLID_BOX || half.x == half.z);
    kerf_read_expect(in, kind != KERF_SOLID_SPHERE || half.y == half.x);
    kerf_read_expect(in, kind != KERF_SOLID_CAPSULE || half.y >= half.x);
    return in->failed ? NULL : kerf_solid_primitive((kerf_solid_kind)kind, half);
}

static kerf_solid *read_solid(kerf_reader *in, kerf_arena *scratch) {
    uint8_t kind = kerf_read_u8(in);
    return kind == KERF_SOLID_MESH ? read_mesh_solid(in, scratch) : kerf_primitive_read(in, kind);
}

/* The part holds a reference to the source and each solid that was read, even if the reader then fails. */
static void read_part(kerf_reader *in, kerf_part *part, kerf_source_table *sources, kerf_arena *arena,
                      kerf_arena *scratch) {
    part->name = (char *)kerf_read_text(in);
    kerf_read_expect(in, kerf_check_text(part->name, KERF_MAX_NAME_BYTES, "", NULL) == KERF_OK);
    uint8_t has_material = kerf_read_u8(in);
    if (kerf_read_expect(in, has_material <= 1) && has_material) {
        part->material = KERF_ARENA_NEW(arena, kerf_material, 1);
        *part->material = kerf_material_read(in);
    }
    part->pose.position = read_point(in);
    part->pose.rotation = kerf_read_quat(in);
    kerf_read_expect(in, fabs(quat_dot(part->pose.rotation, part->pose.rotation) - 1) < 1e-9);
    part->first_source = kerf_read_u32(in);
    part->source = kerf_source_read(in, sources);
    uint32_t count = kerf_read_count(in, SOLID_BYTES);
    kerf_read_expect(in, count >= 1 && count <= KERF_MAX_SOLIDS && part->first_source < KERF_FIRST_PATCH);
    part->solids = KERF_ARENA_NEW(arena, kerf_solid *, count);
    while (!in->failed && part->solid_count < count) {
        kerf_solid *solid = read_solid(in, scratch);
        if (solid) part->solids[part->solid_count++] = solid;
        kerf_arena_reset(scratch);
    }
}

static kerf_shape *read_parts(kerf_reader *in, kerf_source_table *sources, kerf_arena *arena) {
    uint32_t source_count = kerf_read_u32(in);
    uint32_t count = kerf_read_count(in, PART_BYTES);
    if (!kerf_read_expect(in, count >= 1 && count <= KERF_MAX_PARTS)) return NULL;
    kerf_part *parts = KERF_ARENA_ZEROED(arena, kerf_part, count);
    kerf_arena scratch = {0};
    for (size_t i = 0; i < count && !in->failed; i++) read_part(in, &parts[i], sources, arena, &scratch);
    kerf_shape *shape = in->failed ? NULL : kerf_shape_assemble(parts, count, source_count, &scratch);
    kerf_arena_free(&scratch);
    for (const kerf_part *part = parts; part < parts + count; part++) {
        for (size_t i = 0; i < part->solid_count; i++) kerf_solid_release(part->solids[i]);
        kerf_source_release(part->source);
    }
    return shape;
}

static kerf_shape *read_level(kerf_reader *in, kerf_source_table *sources, kerf_arena *arena) {
    kerf_mesh mesh = read_mesh(in, arena);
    kerf_read_expect(in, mesh.triangle_count >= 1 && mesh.triangle_count <= KERF_MAX_TRIANGLES && !mesh.cut_count);
    for (size_t i = 0; i < mesh.triangle_count && !in->failed; i++) {
        kerf_read_expect(in, vec3_length_squared(triangle_normal(mesh_triangle(&mesh, i))) > 0);
    }
    kerf_source *source = kerf_source_read(in, sources);
    kerf_shape *shape = in->failed ? NULL : kerf_shape_level(&mesh, source, arena);
    kerf_source_release(source);
    return shape;
}

kerf_shape *kerf_shape_read_among(kerf_reader *in, kerf_source_table *sources) {
    uint8_t is_level = kerf_read_u8(in);
    if (!kerf_read_expect(in, is_level <= 1)) return NULL;
    kerf_arena arena = {0};
    kerf_shape *shape = is_level ? read_level(in, sources, &arena) : read_parts(in, sources, &arena);
    kerf_arena_free(&arena);
    uint64_t hash = kerf_read_u64(in);
    if (kerf_read_expect(in, shape && shape->hash == hash)) return shape;
    kerf_shape_release(shape);
    return NULL;
}

kerf_shape *kerf_shape_read(kerf_reader *in) {
    kerf_source_table sources = {0};
    kerf_shape *shape = kerf_shape_read_among(in, &sources);
    kerf_source_table_free(&sources);
    return shape;
}
