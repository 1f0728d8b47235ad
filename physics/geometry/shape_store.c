/* Shapes as bytes. Only meshes and settings are stored: mass, hulls and trees are worked out again, to the same bits,
 * so no bytes can give an unsound one. */
#include "geometry/shape.h"

#include "base/fields.h"
#include "base/material.h"
#include "geometry/edges.h"

#include <float.h>

/* A piece's model may lie as far to one side of it as it could lie from the origin. */
#define GREATEST_COORDINATE (8 * KERF_MAX_COORDINATE)

enum { MESH_CUTS = 1, MESH_VERTICES = 2, MESH_TRIANGLES = 3, VERTEX_BYTES = 24, TRIANGLE_BYTES = 16 };
enum { SOLID_MESH = 64, SOLID_CELL = 65, CELL_REGION = 64, PART_SOLID = 64 };
enum { SHAPE_LEVEL = 1, SHAPE_SOURCE_COUNT = 2, SHAPE_PART = 3, SHAPE_HASH = KERF_CACHE(0) };

static const kerf_datum primitive_fields[] = {
    KERF_DATUM(1, kerf_solid, kind, INTEGER, KERF_SOLID_BOX, KERF_SOLID_CYLINDER),
    KERF_DATUM(2, kerf_solid, half, VECTOR, 0, KERF_MAX_SIZE),
    {0},
};

static const kerf_datum precision_fields[] = {
    KERF_DATUM(3, kerf_precision, hair, REAL, DBL_TRUE_MIN, KERF_MAX_SIZE),
    KERF_DATUM(4, kerf_precision, facet_error, REAL, 0, KERF_MAX_SIZE),
    {0},
};

static const kerf_datum cell_fields[] = {KERF_DATUM(1, kerf_cell, tolerance, REAL, 0, KERF_MAX_SIZE), {0}};

static const kerf_datum part_fields[] = {
    KERF_DATUM(1, kerf_part, name, TEXT, 0, KERF_MAX_NAME_BYTES),
    KERF_DATUM(2, kerf_part, pose.position, VECTOR, 0, GREATEST_COORDINATE),
    KERF_DATUM(3, kerf_part, pose.rotation, ROTATION, 0, 0),
    KERF_DATUM(4, kerf_part, first_source, INTEGER, 0, KERF_FIRST_PATCH - 1),
    {0},
};

static void write_mesh(kerf_bytes *out, uint8_t number, const kerf_mesh *mesh) {
    KERF_WRITE_RECORD (out, number) {
        kerf_integer_write(out, MESH_CUTS, mesh->cut_count);
        KERF_WRITE_ROWS (out, MESH_VERTICES)
            for (size_t i = 0; i < mesh->vertex_count; i++) kerf_write_vec3(out, mesh->vertices[i]);
        KERF_WRITE_ROWS (out, MESH_TRIANGLES) {
            for (size_t i = 0; i < mesh->triangle_count; i++) {
                for (size_t k = 0; k < 3; k++) kerf_write_u32(out, mesh->triangles[3 * i + k]);
                kerf_write_u32(out, mesh->faces[i]);
            }
        }
    }
}

void kerf_primitive_write(kerf_bytes *out, const kerf_solid *solid) { kerf_fields_write(primitive_fields, solid, out); }

static void write_solid(kerf_bytes *out, const kerf_solid *solid) {
    if (solid->kind != KERF_SOLID_MESH) {
        kerf_primitive_write(out, solid);
        return;
    }
    write_mesh(out, SOLID_MESH, &solid->mesh);
    kerf_fields_write(precision_fields, &solid->precision, out);
    for (size_t i = 0; i < solid->cell_count; i++) {
        KERF_WRITE_RECORD (out, SOLID_CELL) {
            kerf_fields_write(cell_fields, solid->cells[i], out);
            if (solid->cells[i]->mesh.triangle_count) write_mesh(out, CELL_REGION, &solid->cells[i]->mesh);
        }
    }
}

static void write_part(kerf_bytes *out, const kerf_part *part, kerf_source_table *sources) {
    kerf_fields_write(part_fields, part, out);
    if (part->material) kerf_material_write(out, part->material);
    kerf_source_write(out, part->source, sources);
    for (size_t i = 0; i < part->solid_count; i++)
        KERF_WRITE_RECORD (out, PART_SOLID) write_solid(out, part->solids[i]);
}

void kerf_shape_write_among(kerf_bytes *out, const kerf_shape *shape, kerf_source_table *sources) {
    if (shape->level) {
        kerf_mesh mesh = kerf_level_mesh(shape->level);
        write_mesh(out, SHAPE_LEVEL, &mesh);
        kerf_source_write(out, shape->parts->source, sources);
    } else {
        kerf_integer_write(out, SHAPE_SOURCE_COUNT, shape->source_count);
        for (size_t i = 0; i < shape->part_count; i++)
            KERF_WRITE_RECORD (out, SHAPE_PART) write_part(out, &shape->parts[i], sources);
    }
    kerf_integer_write(out, SHAPE_HASH, shape->hash);
}

void kerf_shape_write(kerf_bytes *out, const kerf_shape *shape) {
    kerf_source_table sources = {0};
    kerf_shape_write_among(out, shape, &sources);
    kerf_source_table_free(&sources);
}

static void read_vertices(kerf_reader *in, kerf_mesh *mesh, kerf_arena *arena) {
    mesh->vertex_count = kerf_rows_left(in, VERTEX_BYTES);
    mesh->vertices = KERF_ARENA_NEW(arena, kerf_vec3, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i] = kerf_read_vec3(in);
        kerf_read_expect(in, vec3_largest(vec3_abs(mesh->vertices[i])) <= GREATEST_COORDINATE);
    }
}

static void read_triangles(kerf_reader *in, kerf_mesh *mesh, kerf_arena *arena) {
    mesh->triangle_count = kerf_rows_left(in, TRIANGLE_BYTES);
    mesh->triangles = KERF_ARENA_NEW(arena, uint32_t, 3 * (size_t)mesh->triangle_count);
    mesh->faces = KERF_ARENA_NEW(arena, uint32_t, mesh->triangle_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t *c = mesh->triangles + 3 * i;
        for (size_t k = 0; k < 3; k++) {
            c[k] = kerf_read_u32(in);
            kerf_read_expect(in, c[k] < mesh->vertex_count);
        }
        kerf_read_expect(in, c[0] != c[1] && c[1] != c[2] && c[2] != c[0]);
        mesh->faces[i] = kerf_read_u32(in);
    }
}

static kerf_mesh read_mesh(kerf_reader *in, uint8_t number, kerf_arena *arena) {
    kerf_mesh mesh = {0};
    KERF_READ_RECORD (in, number) {
        mesh.cut_count = (uint32_t)kerf_integer_read(in, MESH_CUTS);
        KERF_READ_ROWS (in, MESH_VERTICES) read_vertices(in, &mesh, arena);
        KERF_READ_ROWS (in, MESH_TRIANGLES) read_triangles(in, &mesh, arena);
    }
    kerf_read_expect(in, mesh.vertex_count <= 3 * (uint64_t)mesh.triangle_count);
    return mesh;
}

static bool is_solid(const kerf_mesh *mesh, kerf_arena *scratch) {
    kerf_edges edges = kerf_mesh_edges(mesh, scratch);
    return kerf_edges_are_closed(&edges) && kerf_mesh_volume(mesh) > 1e-90;
}

static kerf_solid *read_mesh_solid(kerf_reader *in, kerf_arena *scratch) {
    kerf_mesh mesh = read_mesh(in, SOLID_MESH, scratch);
    kerf_precision precision = {0};
    kerf_fields_read(precision_fields, &precision, in);
    uint32_t count = kerf_records_ahead(in, SOLID_CELL), made = 0;
    if (in->failed || !kerf_read_expect(in, count && is_solid(&mesh, scratch))) return NULL;
    kerf_cell **cells = KERF_ARENA_NEW(scratch, kerf_cell *, count);
    KERF_READ_EACH (in, SOLID_CELL) {
        kerf_cell saved = {0};
        kerf_fields_read(cell_fields, &saved, in);
        kerf_mesh region = read_mesh(in, CELL_REGION, scratch);
        bool whole = count == 1 && !region.triangle_count && !region.cut_count;
        if (in->failed || !kerf_read_expect(in, whole || is_solid(&region, scratch))) continue;
        kerf_fragment measured = kerf_mesh_fragment(whole ? &mesh : &region, false);
        cells[made++] = kerf_cell_make(&measured, whole, saved.tolerance, scratch);
    }
    if (!in->failed) return kerf_solid_of_mesh(&mesh, precision, cells, count);
    for (size_t i = 0; i < made; i++) kerf_cell_release(cells[i]);
    return NULL;
}

kerf_solid *kerf_primitive_read(kerf_reader *in) {
    kerf_solid saved = {0};
    kerf_fields_read(primitive_fields, &saved, in);
    kerf_solid_kind kind = saved.kind;
    kerf_vec3 half = saved.half;
    kerf_read_expect(in, real_min(half.x, real_min(half.y, half.z)) >= KERF_MIN_SIZE / 2);
    kerf_read_expect(in, kind == KERF_SOLID_BOX || half.x == half.z);
    kerf_read_expect(in, kind != KERF_SOLID_SPHERE || half.y == half.x);
    kerf_read_expect(in, kind != KERF_SOLID_CAPSULE || half.y >= half.x);
    return in->failed ? NULL : kerf_solid_primitive(kind, half);
}

/* The part holds a reference to the source and each solid that was read, even if the reader then fails. */
static void read_part(kerf_reader *in, kerf_part *part, kerf_source_table *sources, kerf_arena *arena,
                      kerf_arena *scratch) {
    kerf_fields_read(part_fields, part, in);
    kerf_read_expect(in, fabs(quat_dot(part->pose.rotation, part->pose.rotation) - 1) < 1e-9);
    if (kerf_records_ahead(in, KERF_SAVED_MATERIAL)) {
        part->material = KERF_ARENA_NEW(arena, kerf_material, 1);
        *part->material = kerf_material_read(in);
    }
    part->source = kerf_source_read(in, sources);
    uint32_t count = kerf_records_ahead(in, PART_SOLID);
    kerf_read_expect(in, count >= 1 && count <= KERF_MAX_SOLIDS);
    part->solids = KERF_ARENA_NEW(arena, kerf_solid *, count);
    KERF_READ_EACH (in, PART_SOLID) {
        kerf_solid *solid = kerf_records_ahead(in, SOLID_MESH) ? read_mesh_solid(in, scratch) : kerf_primitive_read(in);
        if (solid) part->solids[part->solid_count++] = solid;
        kerf_arena_reset(scratch);
    }
}

static kerf_shape *read_parts(kerf_reader *in, kerf_source_table *sources, kerf_arena *arena) {
    uint32_t source_count = (uint32_t)kerf_integer_read(in, SHAPE_SOURCE_COUNT);
    uint32_t count = kerf_records_ahead(in, SHAPE_PART);
    if (!kerf_read_expect(in, count >= 1 && count <= KERF_MAX_PARTS)) return NULL;
    kerf_part *parts = KERF_ARENA_ZEROED(arena, kerf_part, count), *next = parts;
    kerf_arena scratch = {0};
    KERF_READ_EACH (in, SHAPE_PART) read_part(in, next++, sources, arena, &scratch);
    kerf_shape *shape = in->failed ? NULL : kerf_shape_assemble(parts, count, source_count, &scratch);
    kerf_arena_free(&scratch);
    for (const kerf_part *part = parts; part < parts + count; part++) {
        for (size_t i = 0; i < part->solid_count; i++) kerf_solid_release(part->solids[i]);
        kerf_source_release(part->source);
    }
    return shape;
}

static kerf_shape *read_level(kerf_reader *in, kerf_source_table *sources, kerf_arena *arena) {
    kerf_mesh mesh = read_mesh(in, SHAPE_LEVEL, arena);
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
    bool is_level = kerf_records_ahead(in, SHAPE_LEVEL);
    kerf_arena arena = {0};
    kerf_shape *shape = is_level ? read_level(in, sources, &arena) : read_parts(in, sources, &arena);
    kerf_arena_free(&arena);
    uint64_t hash = kerf_integer_read(in, SHAPE_HASH);
    if (kerf_read_expect(in, shape && (in->lasting_only || shape->hash == hash))) return shape;
    kerf_shape_release(shape);
    return NULL;
}

kerf_shape *kerf_shape_read(kerf_reader *in) {
    kerf_source_table sources = {0};
    kerf_shape *shape = kerf_shape_read_among(in, &sources);
    kerf_source_table_free(&sources);
    return shape;
}
