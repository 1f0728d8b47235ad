/* The bits of a mesh's new triangles. One that a cut has trimmed is coded within its host: the parent's that it was. */
#include "packed/mesh_coder.h"

#define MAX_EDGE (INT64_C(1) << 38) /* steps, so that a share of it stays below 2^53 */

enum { WEIGHT_BITS = 14, MAX_WEIGHT_STEPS = 8 * KERF_WEIGHT_STEPS, MAX_HOSTS_TRIED = 24, EDGE_SLACK = 8 };
enum { CORNER_NEW, CORNER_RECENT, CORNER_INDEX, CORNER_TWIN }; /* a twin has another's place, and a UV of its own */

static const int32_t whole_weights[3][2] = {{0, 0}, {KERF_WEIGHT_STEPS, 0}, {0, KERF_WEIGHT_STEPS}};

static void code_change(kerf_mesh_coder *c, uint32_t *level, int64_t *values, const int64_t *last, size_t count) {
    int64_t change[3];
    for (size_t i = 0; i < count; i++) change[i] = values[i] - last[i];
    kerf_code_adaptive(&c->bits, level, change, count);
    for (size_t i = 0; i < count; i++) values[i] = last[i] + change[i];
    kerf_bits_bound(&c->bits, values, count, KERF_MAX_STEPS);
}

/* ---- Corners ---- */

static uint32_t code_index(kerf_mesh_coder *c, int64_t index) {
    code_change(c, &c->index_level, &index, &c->last_index, 1);
    c->last_index = kerf_bits_expect(&c->bits, index >= 0 && (uint64_t)index < c->pool.count) ? index : 0;
    return (uint32_t)c->last_index;
}

static size_t rank_of(const kerf_mesh_coder *c, uint32_t index) {
    size_t rank = 0;
    while (rank < c->recent_count && c->recent[rank] != index) rank++;
    return rank;
}

static void use_vertex(kerf_mesh_coder *c, uint32_t index) {
    size_t rank = rank_of(c, index);
    if (rank == KERF_RECENT_VERTICES) rank--;
    if (rank == c->recent_count) c->recent_count++;
    memmove(c->recent + 1, c->recent, rank * sizeof *c->recent);
    c->recent[0] = index;
    c->last_vertex = c->pool.items[index];
}

/* How a writer names one of its mesh's vertices, and the pool's index that goes with that. */
static unsigned choose_corner(kerf_mesh_coder *c, uint32_t corner, uint32_t *index) {
    *index = c->pooled[corner];
    if (*index != KERF_NONE) return rank_of(c, *index) < c->recent_count ? CORNER_RECENT : CORNER_INDEX;
    const int64_t *at = c->mesh->vertices.items[corner].at;
    uint32_t *twin = key_map_at(&c->by_place, kerf_packed_key(at, 3 * sizeof *at));
    c->pooled[corner] = (uint32_t)c->pool.count;
    *index = *twin;
    if (*twin != KERF_NONE && memcmp(c->pool.items[*twin].at, at, 3 * sizeof *at) == 0) return CORNER_TWIN;
    *twin = c->pooled[corner];
    return CORNER_NEW;
}

/* Returns its index in the pool. */
static uint32_t code_corner(kerf_mesh_coder *c, uint32_t corner) {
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

/* ---- Weights ---- */

/* The weights that the same vertex had in the same source a moment ago, or NULL. */
static const int32_t *earlier_weights(const kerf_mesh_coder *c, uint32_t source, uint32_t index) {
    for (size_t i = 0; i < 6; i++) {
        const kerf_packed_triangle *other = &c->before[i / 3];
        if (other->source == source && other->corners[i % 3] == index) return other->weights[i % 3];
    }
    return NULL;
}

/* Most lie on an edge of their source, so one number places them. */
static void code_fresh_weights(kerf_bits *bits, int32_t w[2]) {
    bool inside = w[0] >= 0 && w[1] >= 0 && w[0] < KERF_WEIGHT_STEPS && w[1] < KERF_WEIGHT_STEPS;
    unsigned side = !inside ? 3 : w[0] + w[1] == KERF_WEIGHT_STEPS ? 0 : !w[0] ? 1 : !w[1] ? 2 : 3;
    side = (unsigned)kerf_code_bits(bits, 2, side);
    if (side == 3) {
        int64_t both[2];
        for (size_t i = 0; i < 2; i++) both[i] = kerf_code_signed(bits, WEIGHT_BITS - 1, w[i]);
        kerf_bits_bound(bits, both, 2, MAX_WEIGHT_STEPS);
        for (size_t i = 0; i < 2; i++) w[i] = (int32_t)both[i];
        return;
    }
    int32_t along = (int32_t)kerf_code_bits(bits, WEIGHT_BITS, (uint64_t)w[side == 1]);
    w[0] = side == 1 ? 0 : along;
    w[1] = side == 0 ? KERF_WEIGHT_STEPS - along : side == 1 ? along : 0;
}

static bool code_earlier_weights(kerf_mesh_coder *c, uint32_t source, uint32_t index, int32_t weights[2]) {
    const int32_t *earlier = earlier_weights(c, source, index);
    if (!earlier || !kerf_code_flag(&c->bits, memcmp(earlier, weights, sizeof *whole_weights) == 0)) return false;
    memcpy(weights, earlier, sizeof *whole_weights);
    return true;
}

static void code_weights(kerf_mesh_coder *c, uint32_t source, uint32_t index, int32_t weights[2]) {
    const size_t size = sizeof *whole_weights;
    if (code_earlier_weights(c, source, index, weights)) return;
    uint64_t corner = 0;
    while (corner < 3 && memcmp(whole_weights[corner], weights, size) != 0) corner++;
    corner = kerf_code_bits(&c->bits, 2, corner);
    if (corner < 3)
        memcpy(weights, whole_weights[corner], size);
    else
        code_fresh_weights(&c->bits, weights);
}

/* ---- Triangles within a host ---- */

/* A corner's place, UV and weights in one row. */
enum { PLACE = 0, UV = 3, WEIGHTS = 5, TRAITS = 7 };

typedef struct traits {
    int64_t values[TRAITS];
} traits;

static traits traits_of(const kerf_packed_vertex *v, const int32_t weights[2]) {
    return (traits){{v->at[0], v->at[1], v->at[2], v->uv[0], v->uv[1], weights[0], weights[1]}};
}

typedef struct edge {
    traits from, to;
} edge;

static edge edge_of(const kerf_mesh_coder *c, const kerf_packed_triangle *host, size_t k) {
    size_t next = (k + 1) % 3;
    return (edge){traits_of(&c->pool.items[host->corners[k]], host->weights[k]),
                  traits_of(&c->pool.items[host->corners[next]], host->weights[next])};
}

static traits along(const edge *e, int64_t share) {
    traits point;
    for (size_t i = 0; i < TRAITS; i++) {
        int64_t part = (e->to.values[i] - e->from.values[i]) * share + KERF_WEIGHT_STEPS / 2;
        point.values[i] = e->from.values[i] + part / KERF_WEIGHT_STEPS - (part % KERF_WEIGHT_STEPS < 0);
    }
    return point;
}

/* How far along the edge a point is, by the one of its first `count` traits that changes most. */
static int64_t share_of(const edge *e, const traits *point, size_t count) {
    int64_t span = 0, gone = 0;
    for (size_t i = 0; i < count; i++) {
        if (llabs(e->to.values[i] - e->from.values[i]) <= span) continue;
        span = llabs(e->to.values[i] - e->from.values[i]);
        gone = llabs(point->values[i] - e->from.values[i]);
    }
    return gone >= span ? KERF_WEIGHT_STEPS - 1 : gone * KERF_WEIGHT_STEPS / span;
}

/* The host's corner that a writer's is, from 0 to 2; or its edge, from 3 to 5; or else 6. */
static unsigned locate(const kerf_mesh_coder *c, const kerf_packed_triangle *host, const kerf_packed_triangle *own,
                       size_t k) {
    bool weighted = host->source < KERF_SOURCE_PATCH;
    for (unsigned i = 0; i < 3; i++)
        if (host->corners[i] == c->pooled[own->corners[k]] &&
            (!weighted || memcmp(host->weights[i], own->weights[k], sizeof *whole_weights) == 0))
            return i;
    traits point = traits_of(&c->mesh->vertices.items[own->corners[k]], own->weights[k]);
    for (unsigned i = 0; i < 3; i++) {
        edge e = edge_of(c, host, i);
        traits guess = along(&e, share_of(&e, &point, UV));
        bool near = true;
        for (size_t t = 0; t < WEIGHTS; t++)
            near &= llabs(e.to.values[t] - e.from.values[t]) < MAX_EDGE &&
                    (t >= UV || llabs(guess.values[t] - point.values[t]) <=
                                    EDGE_SLACK + llabs(e.to.values[t] - e.from.values[t]) / KERF_WEIGHT_STEPS);
        if (near) return 3 + i;
    }
    return 6;
}

/* Among the parent's triangles that share a vertex and the source with it; or KERF_NONE. */
static uint32_t find_host(const kerf_mesh_coder *c, const kerf_packed_triangle *own) {
    uint32_t best = KERF_NONE;
    size_t most = 1;
    for (size_t k = 0; k < 3 && most < 3; k++) {
        uint32_t vertex = c->pooled[own->corners[k]];
        uint32_t use = vertex < c->parent->vertices.count ? c->first_use[vertex] : KERF_NONE;
        for (int tried = 0; use != KERF_NONE && tried < MAX_HOSTS_TRIED && most < 3; use = c->next_use[use], tried++) {
            const kerf_packed_triangle *host = &c->parent->triangles.items[use / 3];
            size_t found = 0;
            for (size_t i = 0; i < 3 && host->source == own->source; i++) found += locate(c, host, own, i) < 6;
            if (found > most) best = use / 3;
            if (found > most) most = found;
        }
    }
    return best;
}

static uint32_t add_on_edge(kerf_mesh_coder *c, uint32_t corner, const traits *guess) {
    kerf_packed_vertex vertex = c->mesh ? c->mesh->vertices.items[corner] : c->last_vertex;
    uint32_t index = 0;
    if (c->mesh) choose_corner(c, corner, &index);
    code_change(c, &c->edge_levels[0], vertex.at, guess->values + PLACE, 3);
    code_change(c, &c->edge_levels[1], vertex.uv, guess->values + UV, 2);
    index = (uint32_t)c->pool.count;
    kerf_array_push(c->pool, vertex);
    use_vertex(c, index);
    return index;
}

static void code_on_edge(kerf_mesh_coder *c, const edge *e, kerf_packed_triangle *own, size_t k) {
    bool weighted = own->source < KERF_SOURCE_PATCH;
    uint32_t corner = own->corners[k];
    traits point = traits_of(c->mesh ? &c->mesh->vertices.items[corner] : &c->last_vertex, own->weights[k]);
    int64_t share = share_of(e, &point, weighted ? TRAITS : WEIGHTS);
    if (kerf_code_flag(&c->bits, c->mesh && c->pooled[corner] == KERF_NONE)) {
        share = (int64_t)kerf_code_bits(&c->bits, WEIGHT_BITS, (uint64_t)share);
        traits guess = along(e, share);
        own->corners[k] = add_on_edge(c, corner, &guess);
    } else {
        own->corners[k] = code_corner(c, corner);
        if (!weighted || code_earlier_weights(c, own->source, own->corners[k], own->weights[k])) return;
        traits known = traits_of(&c->last_vertex, own->weights[k]);
        code_change(c, &c->share_level, &share, &(int64_t){share_of(e, &known, UV)}, 1);
        kerf_bits_bound(&c->bits, &share, 1, KERF_WEIGHT_STEPS);
    }
    if (!weighted) return;
    traits guess = along(e, share);
    code_change(c, &c->edge_levels[2], point.values + WEIGHTS, guess.values + WEIGHTS, 2);
    kerf_bits_bound(&c->bits, point.values + WEIGHTS, 2, MAX_WEIGHT_STEPS);
    for (size_t i = 0; i < 2; i++) own->weights[k][i] = (int32_t)point.values[WEIGHTS + i];
}

static void code_hosted(kerf_mesh_coder *c, uint32_t index, kerf_packed_triangle *own) {
    c->next += kerf_code_signed(&c->bits, 0, (int64_t)index - c->next);
    if (!kerf_bits_expect(&c->bits, c->next >= 0 && (uint64_t)c->next < c->parent->triangles.count)) return;
    const kerf_packed_triangle *host = &c->parent->triangles.items[c->next];
    own->source = host->source;
    for (size_t k = 0; k < 3; k++) {
        unsigned place = c->mesh ? locate(c, host, own, k) : 0;
        uint64_t corner = kerf_code_bits(&c->bits, 2, place < 3 ? place : 3);
        uint64_t side = corner < 3 ? 0 : kerf_code_bits(&c->bits, 2, place - 3);
        if (corner < 3) {
            own->corners[k] = host->corners[corner];
            memcpy(own->weights[k], host->weights[corner], sizeof *whole_weights);
        } else if (side < 3) {
            edge e = edge_of(c, host, side);
            code_on_edge(c, &e, own, k);
        } else {
            own->corners[k] = code_corner(c, own->corners[k]);
            if (own->source < KERF_SOURCE_PATCH) code_weights(c, own->source, own->corners[k], own->weights[k]);
        }
    }
}

static void code_free_standing(kerf_mesh_coder *c, kerf_packed_triangle *own) {
    int64_t source = own->source == KERF_SOURCE_CAP ? -1 : own->source == KERF_SOURCE_PATCH ? -2 : (int64_t)own->source;
    code_change(c, &c->source_level, &source, &c->last_source, 1);
    kerf_bits_expect(&c->bits, source >= -2 && source < KERF_SOURCE_PATCH);
    c->last_source = source;
    own->source = (uint32_t)source;
    for (size_t k = 0; k < 3; k++) own->corners[k] = code_corner(c, own->corners[k]);
    if (source < 0 || kerf_code_flag(&c->bits, memcmp(own->weights, whole_weights, sizeof whole_weights) == 0))
        memcpy(own->weights, whole_weights, sizeof whole_weights);
    else
        for (size_t k = 0; k < 3; k++) code_weights(c, own->source, own->corners[k], own->weights[k]);
}

kerf_packed_triangle kerf_code_triangle(kerf_mesh_coder *c, kerf_packed_triangle triangle) {
    uint32_t host = c->mesh ? find_host(c, &triangle) : KERF_NONE;
    if (c->parent->triangles.count && kerf_code_flag(&c->bits, host != KERF_NONE))
        code_hosted(c, host, &triangle);
    else
        code_free_standing(c, &triangle);
    if (triangle.source >= KERF_SOURCE_PATCH) memcpy(triangle.weights, whole_weights, sizeof whole_weights);
    c->before[1] = c->before[0];
    c->before[0] = triangle;
    return triangle;
}
