/* A packed mesh's bits. Triangles name vertices in a pool that starts as the parent's, and grows. */
#include "packed/mesh.h"

#include "geometry/key_map.h"
#include "geometry/mesh.h"
#include "packed/motion.h"

enum { RECENT = 16, START_LEVEL = 4096, WEIGHT_BITS = 14, MAX_WEIGHT_STEPS = 8 * KERF_WEIGHT_STEPS };
enum { CORNER_NEW, CORNER_RECENT, CORNER_INDEX, CORNER_TWIN }; /* a twin has another's place, and a UV of its own */

static const int32_t whole_weights[3][2] = {{0, 0}, {KERF_WEIGHT_STEPS, 0}, {0, KERF_WEIGHT_STEPS}};

typedef struct coder {
    kerf_bits bits;
    KERF_ARRAY(kerf_packed_vertex) pool;
    uint32_t recent[RECENT]; /* the latest first */
    size_t recent_count;
    kerf_packed_vertex last_vertex;
    int64_t last_index, last_source;
    uint32_t place_level, uv_level, index_level, source_level;
    kerf_packed_triangle before[2]; /* the last two new ones, the latest first */

    /* A writer's. */
    const kerf_packed_mesh *mesh;
    uint32_t *pooled; /* for each of the mesh's vertices, or KERF_NONE */
    kerf_key_map by_place;
} coder;

static coder start_coder(kerf_bits bits, const kerf_packed_mesh *parent) {
    coder c = {.bits = bits, .place_level = START_LEVEL, .uv_level = START_LEVEL};
    c.before[0].source = c.before[1].source = KERF_SOURCE_CAP;
    kerf_array_reserve(c.pool, parent->vertices.count + 1);
    for (size_t i = 0; i < parent->vertices.count; i++) kerf_array_push(c.pool, parent->vertices.items[i]);
    return c;
}

static void code_change(coder *c, uint32_t *level, int64_t *values, const int64_t *last, size_t count) {
    int64_t change[3];
    for (size_t i = 0; i < count; i++) change[i] = values[i] - last[i];
    kerf_code_adaptive(&c->bits, level, change, count);
    for (size_t i = 0; i < count; i++) values[i] = last[i] + change[i];
    kerf_bits_bound(&c->bits, values, count, KERF_MAX_STEPS);
}

/* ---- Corners ---- */

static uint32_t code_index(coder *c, int64_t index) {
    code_change(c, &c->index_level, &index, &c->last_index, 1);
    c->last_index = kerf_bits_expect(&c->bits, index >= 0 && (uint64_t)index < c->pool.count) ? index : 0;
    return (uint32_t)c->last_index;
}

static size_t rank_of(const coder *c, uint32_t index) {
    size_t rank = 0;
    while (rank < c->recent_count && c->recent[rank] != index) rank++;
    return rank;
}

static void use_vertex(coder *c, uint32_t index) {
    size_t rank = rank_of(c, index);
    if (rank == RECENT) rank--;
    if (rank == c->recent_count) c->recent_count++;
    memmove(c->recent + 1, c->recent, rank * sizeof *c->recent);
    c->recent[0] = index;
    c->last_vertex = c->pool.items[index];
}

/* How a writer names one of its mesh's vertices, and the pool's index that goes with that. */
static unsigned choose_corner(coder *c, uint32_t corner, uint32_t *index) {
    *index = c->pooled[corner];
    if (*index != KERF_NONE) return rank_of(c, *index) < c->recent_count ? CORNER_RECENT : CORNER_INDEX;
    const int64_t *at = c->mesh->vertices.items[corner].at;
    uint32_t *twin = key_map_at(&c->by_place, kerf_hash_bytes(0, at, 3 * sizeof *at));
    c->pooled[corner] = (uint32_t)c->pool.count;
    *index = *twin;
    if (*twin != KERF_NONE && memcmp(c->pool.items[*twin].at, at, 3 * sizeof *at) == 0) return CORNER_TWIN;
    *twin = c->pooled[corner];
    return CORNER_NEW;
}

/* Returns its index in the pool. */
static uint32_t code_corner(coder *c, uint32_t corner) {
    uint32_t index = 0;
    uint64_t kind = kerf_code_bits(&c->bits, 2, c->mesh ? choose_corner(c, corner, &index) : 0);
    if (kind == CORNER_RECENT) {
        uint64_t rank = kerf_code_number(&c->bits, 1, rank_of(c, index));
        index = kerf_bits_expect(&c->bits, rank < c->recent_count) ? c->recent[rank] : 0;
    } else if (kind != CORNER_NEW) {
        index = code_index(c, index);
    }
    if (c->bits.failed) return 0;
    if (kind == CORNER_NEW || kind == CORNER_TWIN) {
        kerf_packed_vertex vertex = c->mesh ? c->mesh->vertices.items[corner] : c->last_vertex;
        if (kind == CORNER_NEW)
            code_change(c, &c->place_level, vertex.at, c->last_vertex.at, 3);
        else
            memcpy(vertex.at, c->pool.items[index].at, sizeof vertex.at);
        code_change(c, &c->uv_level, vertex.uv, c->last_vertex.uv, 2);
        index = (uint32_t)c->pool.count;
        kerf_array_push(c->pool, vertex);
    }
    use_vertex(c, index);
    return index;
}

/* ---- Triangles ---- */

/* The weights that the same vertex had in the same source a moment ago, or NULL. */
static const int32_t *earlier_weights(const coder *c, uint32_t source, uint32_t index) {
    for (size_t i = 0; i < 6; i++) {
        const kerf_packed_triangle *other = &c->before[i / 3];
        if (other->source == source && other->corners[i % 3] == index) return other->weights[i % 3];
    }
    return NULL;
}

/* Most lie on an edge of their source, so one number places them. */
static void code_fresh_weights(kerf_bits *bits, int32_t w[2]) {
    bool inside = w[0] >= 0 && w[1] >= 0 && w[0] < KERF_WEIGHT_STEPS && w[1] < KERF_WEIGHT_STEPS;
    unsigned edge = !inside ? 3 : w[0] + w[1] == KERF_WEIGHT_STEPS ? 0 : !w[0] ? 1 : !w[1] ? 2 : 3;
    edge = (unsigned)kerf_code_bits(bits, 2, edge);
    if (edge == 3) {
        int64_t both[2];
        for (size_t i = 0; i < 2; i++) both[i] = kerf_code_signed(bits, WEIGHT_BITS - 1, w[i]);
        kerf_bits_bound(bits, both, 2, MAX_WEIGHT_STEPS);
        for (size_t i = 0; i < 2; i++) w[i] = (int32_t)both[i];
        return;
    }
    int32_t along = (int32_t)kerf_code_bits(bits, WEIGHT_BITS, (uint64_t)w[edge == 1]);
    w[0] = edge == 1 ? 0 : along;
    w[1] = edge == 0 ? KERF_WEIGHT_STEPS - along : edge == 1 ? along : 0;
}

static void code_weights(coder *c, uint32_t source, uint32_t index, int32_t weights[2]) {
    const size_t size = sizeof *whole_weights;
    const int32_t *earlier = earlier_weights(c, source, index);
    if (earlier && kerf_code_flag(&c->bits, memcmp(earlier, weights, size) == 0)) {
        memcpy(weights, earlier, size);
        return;
    }
    uint64_t corner = 0;
    while (corner < 3 && memcmp(whole_weights[corner], weights, size) != 0) corner++;
    corner = kerf_code_bits(&c->bits, 2, corner);
    if (corner < 3)
        memcpy(weights, whole_weights[corner], size);
    else
        code_fresh_weights(&c->bits, weights);
}

/* Returns it with the pool's indices. */
static kerf_packed_triangle code_triangle(coder *c, kerf_packed_triangle triangle) {
    int64_t source = triangle.source == KERF_SOURCE_CAP     ? -1
                     : triangle.source == KERF_SOURCE_PATCH ? -2
                                                            : (int64_t)triangle.source;
    code_change(c, &c->source_level, &source, &c->last_source, 1);
    kerf_bits_expect(&c->bits, source >= -2 && source < KERF_SOURCE_PATCH);
    c->last_source = source;
    triangle.source = (uint32_t)source;
    for (size_t k = 0; k < 3; k++) triangle.corners[k] = code_corner(c, triangle.corners[k]);
    if (source < 0 || kerf_code_flag(&c->bits, memcmp(triangle.weights, whole_weights, sizeof whole_weights) == 0))
        memcpy(triangle.weights, whole_weights, sizeof whole_weights);
    else
        for (size_t k = 0; k < 3; k++) code_weights(c, triangle.source, triangle.corners[k], triangle.weights[k]);
    c->before[1] = c->before[0];
    c->before[0] = triangle;
    return triangle;
}

/* ---- Writing ---- */

/* For each triangle, the parent's that equals it, or KERF_NONE. It also finds the vertices that the parent has. */
static uint32_t *match_parent(coder *c, const kerf_packed_mesh *parent, kerf_arena *scratch) {
    const kerf_packed_mesh *mesh = c->mesh;
    kerf_key_map vertices = key_map_make(parent->vertices.count, scratch);
    kerf_key_map triangles = key_map_make(parent->triangles.count, scratch);
    for (uint32_t i = 0; i < parent->vertices.count; i++)
        *key_map_at(&vertices, kerf_hash_bytes(0, &parent->vertices.items[i], sizeof(kerf_packed_vertex))) = i;
    for (uint32_t i = 0; i < parent->triangles.count; i++)
        *key_map_at(&triangles, kerf_hash_bytes(0, &parent->triangles.items[i], sizeof(kerf_packed_triangle))) = i;

    for (size_t i = 0; i < mesh->vertices.count; i++) {
        const kerf_packed_vertex *vertex = &mesh->vertices.items[i];
        uint32_t found = *key_map_at(&vertices, kerf_hash_bytes(0, vertex, sizeof *vertex));
        bool same = found != KERF_NONE && memcmp(&parent->vertices.items[found], vertex, sizeof *vertex) == 0;
        c->pooled[i] = same ? found : KERF_NONE;
    }
    uint32_t *kept = KERF_ARENA_NEW(scratch, uint32_t, mesh->triangles.count);
    for (size_t i = 0, left = parent->triangles.count; i < mesh->triangles.count; i++) {
        kerf_packed_triangle triangle = mesh->triangles.items[i];
        for (size_t k = 0; k < 3; k++) triangle.corners[k] = c->pooled[triangle.corners[k]];
        uint32_t found = *key_map_at(&triangles, kerf_hash_bytes(0, &triangle, sizeof triangle));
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
    coder c = start_coder(kerf_bits_writer(out), parent);
    c.mesh = mesh;
    c.pooled = KERF_ARENA_NEW(&scratch, uint32_t, mesh->vertices.count);
    c.by_place = key_map_make(mesh->vertices.count, &scratch);
    const uint32_t *kept = match_parent(&c, parent, &scratch);
    size_t count = mesh->triangles.count;
    kerf_code_number(&c.bits, 0, count);
    for (size_t at = 0, next = 0, end = 1; at < count; at = end++) {
        if (kerf_code_flag(&c.bits, kept[at] != KERF_NONE)) {
            while (end < count && kept[end] == kept[end - 1] + 1) end++;
            kerf_code_signed(&c.bits, 2, (int64_t)kept[at] - (int64_t)next);
            kerf_code_number(&c.bits, 1, end - at - 1);
            next = kept[at] + end - at;
        } else {
            while (end < count && kept[end] == KERF_NONE) end++;
            kerf_code_number(&c.bits, 0, end - at - 1);
            for (size_t i = at; i < end; i++) code_triangle(&c, mesh->triangles.items[i]);
        }
    }
    kerf_bits_align(&c.bits);
    kerf_array_free(c.pool);
    kerf_arena_free(&scratch);
}

/* ---- Reading ---- */

static void read_triangles(coder *c, const kerf_packed_mesh *parent, size_t count, kerf_packed_mesh *mesh) {
    int64_t next = 0, total = (int64_t)parent->triangles.count, kept = 0;
    while (mesh->triangles.count < count && !c->bits.failed) {
        bool keep = kerf_code_flag(&c->bits, false);
        if (keep) next += kerf_code_signed(&c->bits, 2, 0);
        int64_t run = 1 + (int64_t)kerf_code_number(&c->bits, keep, 0);
        kerf_bits_expect(&c->bits, (uint64_t)run <= count - mesh->triangles.count);
        if (keep) kept += run;
        kerf_bits_expect(&c->bits, !keep || (next >= 0 && next + run <= total && kept <= total));
        for (; run && !c->bits.failed; run--) {
            kerf_packed_triangle triangle =
                keep ? parent->triangles.items[next++] : code_triangle(c, (kerf_packed_triangle){0});
            kerf_array_push(mesh->triangles, triangle);
        }
    }
}

static void take_used_vertices(const coder *c, kerf_packed_mesh *mesh) {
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
    coder c = start_coder(kerf_bits_reader(data, size), parent);
    *mesh = none;
    read_triangles(&c, parent, kerf_code_count(&c.bits, 0, 0, max_triangles), mesh);
    if (c.bits.failed)
        kerf_packed_mesh_free(mesh);
    else
        take_used_vertices(&c, mesh);
    kerf_array_free(c.pool);
    return !c.bits.failed;
}
