/* A packed mesh's bits: ranges of triangles that are kept from the parent, and runs of new ones. */
#include "packed/mesh_coder.h"

enum { START_LEVEL = 4096 };

/* `more` is a guess at the vertices that it will add. */
static kerf_mesh_coder start_coder(kerf_bits bits, const kerf_packed_mesh *parent, size_t more) {
    kerf_mesh_coder c = {.bits = bits, .parent = parent, .place_level = START_LEVEL, .uv_level = START_LEVEL};
    c.before[0].source = c.before[1].source = KERF_SOURCE_CAP;
    kerf_array_reserve(c.pool, parent->vertices.count + more + 1);
    kerf_array_copy(c.pool, parent->vertices);
    return c;
}

/* ---- Writing ---- */

static void list_uses(kerf_mesh_coder *c, kerf_arena *scratch) {
    const kerf_packed_mesh *parent = c->parent;
    c->first_use = KERF_ARENA_NEW(scratch, uint32_t, parent->vertices.count);
    c->next_use = KERF_ARENA_NEW(scratch, uint32_t, 3 * parent->triangles.count);
    for (size_t i = 0; i < parent->vertices.count; i++) c->first_use[i] = KERF_NONE;
    for (uint32_t use = 0; use < 3 * parent->triangles.count; use++) {
        uint32_t *first = &c->first_use[parent->triangles.items[use / 3].corners[use % 3]];
        c->next_use[use] = *first;
        *first = use;
    }
}

/* For each triangle, the parent's that equals it, or KERF_NONE. It also finds the vertices that the parent has. */
static uint32_t *match_parent(kerf_mesh_coder *c, const kerf_packed_mesh *parent, kerf_arena *scratch) {
    const kerf_packed_mesh *mesh = c->mesh;
    uint32_t *kept = KERF_ARENA_NEW(scratch, uint32_t, mesh->triangles.count);
    if (!parent->triangles.count) {
        for (size_t i = 0; i < mesh->vertices.count; i++) c->pooled[i] = KERF_NONE;
        for (size_t i = 0; i < mesh->triangles.count; i++) kept[i] = KERF_NONE;
        return kept;
    }
    kerf_key_map vertices = key_map_make(parent->vertices.count, scratch);
    kerf_key_map triangles = key_map_make(parent->triangles.count, scratch);
    for (uint32_t i = 0; i < parent->vertices.count; i++)
        *key_map_at(&vertices, kerf_packed_key(&parent->vertices.items[i], sizeof(kerf_packed_vertex))) = i;
    for (uint32_t i = 0; i < parent->triangles.count; i++)
        *key_map_at(&triangles, kerf_packed_key(&parent->triangles.items[i], sizeof(kerf_packed_triangle))) = i;

    for (size_t i = 0; i < mesh->vertices.count; i++) {
        const kerf_packed_vertex *vertex = &mesh->vertices.items[i];
        uint32_t found = *key_map_at(&vertices, kerf_packed_key(vertex, sizeof *vertex));
        bool same = found != KERF_NONE && memcmp(&parent->vertices.items[found], vertex, sizeof *vertex) == 0;
        c->pooled[i] = same ? found : KERF_NONE;
    }
    for (size_t i = 0, left = parent->triangles.count; i < mesh->triangles.count; i++) {
        kerf_packed_triangle triangle = mesh->triangles.items[i];
        for (size_t k = 0; k < 3; k++) triangle.corners[k] = c->pooled[triangle.corners[k]];
        uint32_t found = *key_map_at(&triangles, kerf_packed_key(&triangle, sizeof triangle));
        bool same = left && found != KERF_NONE && !memcmp(&parent->triangles.items[found], &triangle, sizeof triangle);
        kept[i] = same ? found : KERF_NONE;
        left -= same;
    }
    return kept;
}

void kerf_packed_mesh_write(kerf_bytes *out, const kerf_packed_mesh *mesh, const kerf_packed_mesh *parent) {
    static const kerf_packed_mesh none;
    if (!parent) parent = &none;
    kerf_arena scratch = {0};
    kerf_mesh_coder c = start_coder(kerf_bits_writer(out), parent, mesh->vertices.count);
    c.mesh = mesh;
    c.pooled = KERF_ARENA_NEW(&scratch, uint32_t, mesh->vertices.count);
    c.by_place = key_map_make(mesh->vertices.count, &scratch);
    const uint32_t *kept = match_parent(&c, parent, &scratch);
    list_uses(&c, &scratch);
    size_t count = mesh->triangles.count;
    kerf_code_number(&c.bits, 0, count);
    for (size_t at = 0, end = 1; at < count; at = end++) {
        if (kerf_code_flag(&c.bits, kept[at] != KERF_NONE)) {
            while (end < count && kept[end] == kept[end - 1] + 1) end++;
            kerf_code_signed(&c.bits, 2, (int64_t)kept[at] - c.next);
            kerf_code_number(&c.bits, 1, end - at - 1);
            c.next = (int64_t)(kept[at] + end - at);
        } else {
            while (end < count && kept[end] == KERF_NONE) end++;
            kerf_code_number(&c.bits, 0, end - at - 1);
            for (size_t i = at; i < end; i++) kerf_code_triangle(&c, mesh->triangles.items[i]);
        }
    }
    kerf_bits_align(&c.bits);
    kerf_array_free(c.pool);
    kerf_arena_free(&scratch);
}

/* ---- Reading ---- */

static void read_triangles(kerf_mesh_coder *c, const kerf_packed_mesh *parent, size_t count, kerf_packed_mesh *mesh) {
    int64_t total = (int64_t)parent->triangles.count, kept = 0;
    while (mesh->triangles.count < count && !c->bits.failed) {
        bool keep = kerf_code_flag(&c->bits, false);
        if (keep) c->next += kerf_code_signed(&c->bits, 2, 0);
        int64_t run = 1 + (int64_t)kerf_code_number(&c->bits, keep, 0);
        kerf_bits_expect(&c->bits, (uint64_t)run <= count - mesh->triangles.count);
        if (keep) kept += run;
        kerf_bits_expect(&c->bits, !keep || (c->next >= 0 && c->next + run <= total && kept <= total));
        for (; run && !c->bits.failed; run--) {
            kerf_packed_triangle triangle =
                keep ? parent->triangles.items[c->next++] : kerf_code_triangle(c, (kerf_packed_triangle){0});
            kerf_array_push(mesh->triangles, triangle);
        }
    }
}

static void take_used_vertices(const kerf_mesh_coder *c, kerf_packed_mesh *mesh) {
    kerf_arena scratch = {0};
    uint32_t *renamed = KERF_ARENA_ZEROED(&scratch, uint32_t, c->pool.count); /* plus 1 */
    for (size_t i = 0; i < 3 * mesh->triangles.count; i++) {
        uint32_t *corner = &mesh->triangles.items[i / 3].corners[i % 3];
        if (!renamed[*corner]) {
            kerf_array_push(mesh->vertices, c->pool.items[*corner]);
            renamed[*corner] = (uint32_t)mesh->vertices.count;
        }
        *corner = renamed[*corner] - 1;
    }
    kerf_arena_free(&scratch);
}

bool kerf_packed_mesh_read(const void *data, size_t size, const kerf_packed_mesh *parent, size_t max_triangles,
                           kerf_packed_mesh *mesh) {
    static const kerf_packed_mesh none;
    if (!parent) parent = &none;
    kerf_mesh_coder c = start_coder(kerf_bits_reader(data, size), parent, 0);
    *mesh = none;
    read_triangles(&c, parent, kerf_code_count(&c.bits, 0, 0, max_triangles), mesh);
    if (c.bits.failed)
        kerf_packed_mesh_free(mesh);
    else
        take_used_vertices(&c, mesh);
    kerf_array_free(c.pool);
    return !c.bits.failed;
}
