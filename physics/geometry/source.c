#include "geometry/source.h"

#include "base/memory.h"
#include "geometry/shape.h"
#include "geometry/weld.h"

/* Stored shapes hold these numbers. */
enum { STORED_NOTHING, STORED_PRIMITIVE, STORED_MESH, STORED_BEFORE };
enum { HAS_UVS = 1, UVS_FROM_TOP = 2 };

static kerf_source *new_source(void) {
    kerf_source *source = KERF_NEW(kerf_source, 1);
    atomic_init(&source->references, 1);
    return source;
}

kerf_source *kerf_source_of_primitive(kerf_solid *primitive) {
    kerf_source *source = new_source();
    source->primitive = kerf_solid_retain(primitive);
    source->hash = primitive->hash;
    source->half = primitive->half;
    return source;
}

static kerf_source *new_mesh_source(uint32_t vertex_count, uint32_t triangle_count, unsigned flags) {
    kerf_source *source = new_source();
    source->mesh = (kerf_mesh){.vertices = KERF_NEW(kerf_vec3, vertex_count),
                               .triangles = KERF_NEW(uint32_t, 3 * (size_t)triangle_count),
                               .vertex_count = vertex_count,
                               .triangle_count = triangle_count};
    if (flags & HAS_UVS) source->uvs = KERF_NEW(double, 2 * (size_t)vertex_count);
    source->uvs_from_top = flags == (HAS_UVS | UVS_FROM_TOP);
    return source;
}

static unsigned flags_of(const double *uvs, bool from_top) { return uvs ? HAS_UVS | from_top * UVS_FROM_TOP : 0; }

static kerf_source *measured(kerf_source *source) {
    const kerf_mesh *mesh = &source->mesh;
    uint64_t hash = kerf_hash_u64(flags_of(source->uvs, source->uvs_from_top), mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) hash = kerf_hash_vec3(hash, mesh->vertices[i]);
    for (size_t i = 0; source->uvs && i < 2 * (size_t)mesh->vertex_count; i++)
        hash = kerf_hash_f64(hash, source->uvs[i]);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) hash = kerf_hash_u64(hash, mesh->triangles[i]);
    source->hash = hash;
    kerf_bounds bounds = kerf_points_bounds(mesh->vertices, mesh->vertex_count);
    source->center = bounds_center(bounds);
    source->half = bounds_half(bounds);
    return source;
}

/* It keeps one of each vertex that a triangle uses, since files may repeat them for every corner. */
kerf_source *kerf_source_of_mesh(const kerf_mesh_def *def) {
    kerf_arena scratch = {0};
    const uint32_t *matches = kerf_match_mapped(def->vertices, def->uvs, def->vertex_count, &scratch);
    uint32_t *numbers = KERF_ARENA_ZEROED(&scratch, uint32_t, def->vertex_count), count = 0; /* from 1 */
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        uint32_t *number = &numbers[matches[def->triangles[i]]];
        if (!*number) *number = ++count;
    }
    kerf_source *source = new_mesh_source(count, (uint32_t)def->triangle_count, flags_of(def->uvs, def->uvs_from_top));
    for (size_t i = 0; i < def->vertex_count; i++) {
        if (!numbers[i]) continue;
        size_t place = numbers[i] - 1;
        source->mesh.vertices[place] = def->vertices[i];
        if (def->uvs) memcpy(source->uvs + 2 * place, def->uvs + 2 * i, 2 * sizeof *def->uvs);
    }
    for (size_t i = 0; i < 3 * def->triangle_count; i++)
        source->mesh.triangles[i] = numbers[matches[def->triangles[i]]] - 1;
    kerf_arena_free(&scratch);
    return measured(source);
}

kerf_source *kerf_source_retain(kerf_source *source) {
    if (source) atomic_fetch_add_explicit(&source->references, 1, memory_order_relaxed);
    return source;
}

void kerf_source_release(kerf_source *source) {
    if (!source || atomic_fetch_sub_explicit(&source->references, 1, memory_order_acq_rel) != 1) return;
    if (source->primitive) kerf_solid_release(source->primitive);
    free(source->mesh.vertices);
    free(source->mesh.triangles);
    free(source->uvs);
    free(source);
}

/* ---- Storing ---- */

static uint32_t *place_in(kerf_source_table *table, uint64_t hash) {
    size_t count = table->held.count;
    if (2 * count >= table->places.mask) {
        table->places = key_map_make(4 * count, &table->arena);
        for (uint32_t i = 0; i < count; i++) *key_map_at(&table->places, table->held.items[i]->hash) = i;
    }
    return key_map_at(&table->places, hash);
}

static void write_mesh(kerf_bytes *out, const kerf_source *source) {
    const kerf_mesh *mesh = &source->mesh;
    kerf_write_u8(out, (uint8_t)flags_of(source->uvs, source->uvs_from_top));
    kerf_write_u32(out, mesh->vertex_count);
    kerf_write_u32(out, mesh->triangle_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) kerf_write_vec3(out, mesh->vertices[i]);
    for (size_t i = 0; source->uvs && i < 2 * (size_t)mesh->vertex_count; i++) kerf_write_f64(out, source->uvs[i]);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) kerf_write_u32(out, mesh->triangles[i]);
}

void kerf_source_write(kerf_bytes *out, kerf_source *source, kerf_source_table *table) {
    if (!source || source->primitive) {
        kerf_write_u8(out, source ? STORED_PRIMITIVE : STORED_NOTHING);
        if (source) kerf_primitive_write(out, source->primitive);
        return;
    }
    uint32_t *place = place_in(table, source->hash);
    kerf_write_u8(out, *place == KERF_NONE ? STORED_MESH : STORED_BEFORE);
    if (*place != KERF_NONE) {
        kerf_write_u32(out, *place);
        return;
    }
    *place = (uint32_t)table->held.count;
    kerf_array_push(table->held, kerf_source_retain(source));
    write_mesh(out, source);
}

static double read_coordinate(kerf_reader *in) {
    double coordinate = kerf_read_f64(in);
    return kerf_read_expect(in, fabs(coordinate) <= KERF_MAX_COORDINATE) ? coordinate : 0;
}

static kerf_source *read_mesh(kerf_reader *in) {
    uint8_t flags = kerf_read_u8(in);
    uint32_t vertex_count = kerf_read_count(in, 3 * sizeof(double));
    uint32_t triangle_count = kerf_read_count(in, 3 * sizeof(uint32_t));
    kerf_read_expect(in, flags <= HAS_UVS || flags == (HAS_UVS | UVS_FROM_TOP));
    if (!kerf_read_expect(in, vertex_count && triangle_count <= KERF_MAX_TRIANGLES)) return NULL;
    kerf_source *source = new_mesh_source(vertex_count, triangle_count, flags);
    for (kerf_vec3 *vertex = source->mesh.vertices; vertex < source->mesh.vertices + vertex_count; vertex++) {
        vertex->x = read_coordinate(in);
        vertex->y = read_coordinate(in);
        vertex->z = read_coordinate(in);
    }
    for (size_t i = 0; source->uvs && i < 2 * (size_t)vertex_count; i++) source->uvs[i] = read_coordinate(in);
    for (size_t i = 0; i < 3 * (size_t)triangle_count; i++) {
        source->mesh.triangles[i] = kerf_read_u32(in);
        kerf_read_expect(in, source->mesh.triangles[i] < vertex_count);
    }
    return measured(source);
}

kerf_source *kerf_source_read(kerf_reader *in, kerf_source_table *table) {
    uint8_t stored = kerf_read_u8(in);
    if (!kerf_read_expect(in, stored <= STORED_BEFORE) || stored == STORED_NOTHING) return NULL;
    if (stored == STORED_BEFORE) {
        uint32_t place = kerf_read_u32(in);
        return kerf_read_expect(in, place < table->held.count) ? kerf_source_retain(table->held.items[place]) : NULL;
    }
    if (stored == STORED_MESH) {
        kerf_source *source = read_mesh(in);
        if (source) kerf_array_push(table->held, kerf_source_retain(source));
        return source;
    }
    kerf_solid *primitive = kerf_primitive_read(in, kerf_read_u8(in));
    if (!primitive) return NULL;
    kerf_source *source = kerf_source_of_primitive(primitive);
    kerf_solid_release(primitive);
    return source;
}

void kerf_source_table_free(kerf_source_table *table) {
    for (size_t i = 0; i < table->held.count; i++) kerf_source_release(table->held.items[i]);
    kerf_array_free(table->held);
    kerf_arena_free(&table->arena);
}
