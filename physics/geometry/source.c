#include "geometry/source.h"

#include "base/memory.h"
#include "base/records.h"
#include "geometry/shape.h"
#include "geometry/weld.h"

/* The numbers of a source's record in a save, and of its fields. */
enum { SAVED_SOURCE = 102, PRIMITIVE = 1, EARLIER = 2, VERTICES = 3, TRIANGLES = 4, UVS = 5, FROM_TOP = 6 };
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
    KERF_WRITE_ROWS (out, VERTICES)
        for (size_t i = 0; i < mesh->vertex_count; i++) kerf_write_vec3(out, mesh->vertices[i]);
    KERF_WRITE_ROWS (out, TRIANGLES)
        for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) kerf_write_u32(out, mesh->triangles[i]);
    KERF_WRITE_ROWS (out, UVS)
        for (size_t i = 0; source->uvs && i < 2 * (size_t)mesh->vertex_count; i++) kerf_write_f64(out, source->uvs[i]);
    kerf_integer_write(out, FROM_TOP, source->uvs_from_top);
}

static void write_source(kerf_bytes *out, kerf_source *source, kerf_source_table *table) {
    if (source->primitive) {
        KERF_WRITE_RECORD (out, PRIMITIVE) kerf_primitive_write(out, source->primitive);
        return;
    }
    uint32_t *place = place_in(table, source->hash);
    if (*place != KERF_NONE) {
        kerf_integer_write(out, EARLIER, *place + 1);
        return;
    }
    *place = (uint32_t)table->held.count;
    kerf_array_push(table->held, kerf_source_retain(source));
    write_mesh(out, source);
}

void kerf_source_write(kerf_bytes *out, kerf_source *source, kerf_source_table *table) {
    if (source)
        KERF_WRITE_RECORD (out, SAVED_SOURCE) write_source(out, source, table);
}

static double read_coordinate(kerf_reader *in) {
    double coordinate = kerf_read_f64(in);
    return kerf_read_expect(in, fabs(coordinate) <= KERF_MAX_COORDINATE) ? coordinate : 0;
}

static void read_vertices(kerf_reader *in, kerf_mesh *mesh) {
    mesh->vertex_count = kerf_rows_left(in, sizeof(double[3]));
    mesh->vertices = KERF_NEW(kerf_vec3, mesh->vertex_count);
    for (kerf_vec3 *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        vertex->x = read_coordinate(in);
        vertex->y = read_coordinate(in);
        vertex->z = read_coordinate(in);
    }
}

static void read_triangles(kerf_reader *in, kerf_mesh *mesh) {
    mesh->triangle_count = kerf_rows_left(in, sizeof(uint32_t[3]));
    mesh->triangles = KERF_NEW(uint32_t, 3 * (size_t)mesh->triangle_count);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        mesh->triangles[i] = kerf_read_u32(in);
        kerf_read_expect(in, mesh->triangles[i] < mesh->vertex_count);
    }
}

static void read_uvs(kerf_reader *in, kerf_source *source) {
    size_t count = kerf_rows_left(in, sizeof(double[2]));
    if (!count || !kerf_read_expect(in, count == source->mesh.vertex_count)) return;
    source->uvs = KERF_NEW(double, 2 * count);
    for (size_t i = 0; i < 2 * count; i++) source->uvs[i] = read_coordinate(in);
}

static kerf_source *read_mesh(kerf_reader *in) {
    kerf_source *source = new_source();
    KERF_READ_ROWS (in, VERTICES) read_vertices(in, &source->mesh);
    KERF_READ_ROWS (in, TRIANGLES) read_triangles(in, &source->mesh);
    KERF_READ_ROWS (in, UVS) read_uvs(in, source);
    source->uvs_from_top = kerf_integer_read(in, FROM_TOP) && source->uvs;
    kerf_read_expect(in, source->mesh.vertex_count && source->mesh.triangle_count <= KERF_MAX_TRIANGLES);
    return measured(source);
}

static kerf_source *read_source(kerf_reader *in, kerf_source_table *table) {
    if (kerf_records_ahead(in, PRIMITIVE)) {
        kerf_solid *primitive = NULL;
        KERF_READ_RECORD (in, PRIMITIVE) primitive = kerf_primitive_read(in);
        if (!primitive) return NULL;
        kerf_source *source = kerf_source_of_primitive(primitive);
        kerf_solid_release(primitive);
        return source;
    }
    uint64_t earlier = kerf_integer_read(in, EARLIER);
    if (!kerf_read_expect(in, earlier <= table->held.count)) return NULL;
    if (earlier) return kerf_source_retain(table->held.items[earlier - 1]);
    kerf_source *source = read_mesh(in);
    kerf_array_push(table->held, kerf_source_retain(source));
    return source;
}

kerf_source *kerf_source_read(kerf_reader *in, kerf_source_table *table) {
    kerf_source *source = NULL;
    if (kerf_records_ahead(in, SAVED_SOURCE))
        KERF_READ_RECORD (in, SAVED_SOURCE) source = read_source(in, table);
    return source;
}

void kerf_source_table_free(kerf_source_table *table) {
    for (size_t i = 0; i < table->held.count; i++) kerf_source_release(table->held.items[i]);
    kerf_array_free(table->held);
    kerf_arena_free(&table->arena);
}
