#include "geometry/halves.h"

#include "geometry/key_map.h"

/* A triangle with corners on both sides. Its border rises through the plane at one vertex, and sinks at another. */
typedef struct straddler {
    uint32_t rises, sinks;
    uint32_t corners[2][2]; /* the first and last of those in front, and behind; they may be the same */
    uint32_t triangle, face;
    uint32_t next; /* the one that goes on in the same face from where this one sinks, or KERF_NONE */
    bool continues, trimmed;
} straddler;

/* A new vertex, where an edge crosses the plane. */
typedef struct crossing {
    uint32_t uses;
    uint32_t riser; /* a straddler that rises here */
} crossing;

/* An edge in the plane that waits for the triangle on its other side. */
typedef struct flat_edge {
    uint32_t from, to, apex, owner;
    uint32_t older; /* with the same ends */
} flat_edge;

typedef struct halver {
    const kerf_mesh *mesh;
    kerf_plane plane;
    kerf_halves *halves;
    kerf_arena *arena;
    uint32_t *lists[3], counts[3]; /* triangles wholly in front, wholly behind, and the rest */

    kerf_vec3 *vertices;
    uint32_t vertex_count;
    kerf_key_map crossing_of_edge;
    crossing *crossings;
    straddler *straddlers;
    uint32_t straddler_count;
    uint32_t *chain, *stack;
} halver;

static unsigned place_vertices(const kerf_mesh *mesh, kerf_plane plane, double hair, uint8_t *places) {
    unsigned seen = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double height = plane_distance(plane, mesh->vertices[i]);
        unsigned place = KERF_ON_PLANE >> (2 * (height > hair) + (height < -hair));
        places[i] = (uint8_t)place;
        seen |= place;
    }
    return seen;
}

static inline unsigned triangle_places(const halver *h, size_t triangle) {
    const uint32_t *corners = h->mesh->triangles + 3 * triangle;
    const uint8_t *places = h->halves->places;
    return (unsigned)(places[corners[0]] | places[corners[1]] | places[corners[2]]);
}

static void list_triangles(halver *h) {
    for (size_t k = 0; k < 3; k++) h->lists[k] = KERF_ARENA_NEW(h->arena, uint32_t, h->mesh->triangle_count);
    uint32_t *front = h->lists[0], *back = h->lists[1], *rest = h->lists[2];
    for (uint32_t i = 0, count = h->mesh->triangle_count; i < count; i++) {
        unsigned places = triangle_places(h, i);
        *front = *back = *rest = i;
        front += places == KERF_IN_FRONT;
        back += places == KERF_BEHIND;
        rest += places > KERF_BEHIND;
    }
    h->counts[0] = (uint32_t)(front - h->lists[0]);
    h->counts[1] = (uint32_t)(back - h->lists[1]);
    h->counts[2] = (uint32_t)(rest - h->lists[2]);
}

static void add_owned(kerf_half *half, uint32_t a, uint32_t b, uint32_t c, uint32_t face, uint32_t owner) {
    half->owners[half->mesh.triangle_count] = owner;
    mesh_add_triangle(&half->mesh, a, b, c, face);
}

static void add_to_rim(kerf_half *half, uint32_t from, uint32_t to, uint32_t owner) {
    half->rim[half->rim_count] = (kerf_link){from, to};
    half->rim_owners[half->rim_count++] = owner;
}

static void start_half(halver *h, size_t side) {
    size_t rim_room = (h->halves->clean ? 1 : 3) * (size_t)h->counts[2];
    size_t room = h->counts[side] + 2 * (size_t)h->counts[2] + 2 * rim_room;
    kerf_half half = {.mesh = kerf_mesh_reserve(0, room, h->arena)};
    half.mesh.vertices = h->vertices;
    half.mesh.cut_count = h->mesh->cut_count;
    half.owners = KERF_ARENA_NEW(h->arena, uint32_t, room);
    half.rim = KERF_ARENA_NEW(h->arena, kerf_link, rim_room);
    half.rim_owners = KERF_ARENA_NEW(h->arena, uint32_t, rim_room);
    const uint32_t *list = h->lists[side], *triangles = h->mesh->triangles, *faces = h->mesh->faces;
    for (size_t i = 0, count = h->counts[side]; i < count; i++) {
        memcpy(half.mesh.triangles + 3 * i, triangles + 3 * (size_t)list[i], 3 * sizeof *triangles);
        half.mesh.faces[i] = faces[list[i]];
        half.owners[i] = triangles[3 * (size_t)list[i]];
    }
    half.mesh.triangle_count = h->counts[side];
    h->halves->sides[side] = half;
}

/* All the triangles on an edge get the same vertex. */
static uint32_t cross_edge(halver *h, uint32_t front, uint32_t back) {
    uint32_t *vertex = key_map_at(&h->crossing_of_edge, pair_key(front, back));
    if (*vertex == KERF_NONE) {
        kerf_vec3 from = h->vertices[front], to = h->vertices[back];
        double above = plane_distance(h->plane, from), below = plane_distance(h->plane, to);
        *vertex = h->vertex_count++;
        h->vertices[*vertex] = vec3_lerp(from, to, above / (above - below));
        h->crossings[*vertex - h->mesh->vertex_count].uses = 0;
    }
    h->crossings[*vertex - h->mesh->vertex_count].uses++;
    return *vertex;
}

static void add_straddler(halver *h, size_t triangle) {
    const uint8_t *places = h->halves->places;
    const uint32_t *corners = h->mesh->triangles + 3 * triangle;
    straddler s = {.triangle = (uint32_t)triangle, .face = h->mesh->faces[triangle], .next = KERF_NONE};
    for (size_t k = 0; k < 3; k++) {
        uint32_t from = corners[k], to = corners[k == 2 ? 0 : k + 1];
        if (places[from] == places[to]) continue;
        if (places[from] != KERF_ON_PLANE) s.corners[places[from] == KERF_BEHIND][1] = from;
        if (places[to] == KERF_IN_FRONT) {
            s.corners[0][0] = to;
            s.rises = places[from] == KERF_ON_PLANE ? from : cross_edge(h, to, from);
        } else if (places[to] == KERF_BEHIND) {
            s.corners[1][0] = to;
            s.sinks = places[from] == KERF_ON_PLANE ? from : cross_edge(h, from, to);
        }
    }
    if (s.rises >= h->mesh->vertex_count) h->crossings[s.rises - h->mesh->vertex_count].riser = h->straddler_count;
    h->straddlers[h->straddler_count++] = s;
}

/* A crossing between two triangles of one flat face is needless. Leaving those out is what keeps dicing bounded. */
static void find_runs(halver *h) {
    for (straddler *s = h->straddlers; s < h->straddlers + h->straddler_count; s++) {
        if (s->sinks < h->mesh->vertex_count) continue;
        const crossing *c = &h->crossings[s->sinks - h->mesh->vertex_count];
        if (c->uses != 2 || h->straddlers[c->riser].face != s->face) continue;
        s->next = c->riser;
        h->straddlers[c->riser].continues = true;
    }
}

static void add_if_distinct(kerf_half *half, const uint32_t *corners, uint32_t last, uint32_t face, uint32_t owner) {
    if (corners[0] == corners[1] || corners[1] == last || last == corners[0]) return;
    add_owned(half, corners[0], corners[1], last, face, owner);
}

static bool is_convex(const halver *h, const uint32_t *corners, uint32_t last, kerf_vec3 normal) {
    kerf_triangle t = {h->vertices[corners[0]], h->vertices[corners[1]], h->vertices[last]};
    return vec3_dot(triangle_normal(t), normal) > 1e-9 * vec3_length_squared(vec3_sub(t.c, t.a));
}

/* Fills the polygon between a chain and the plane. All of it sees the edge in the plane, so each convex corner is an
 * ear (Toussaint and Avis, 1982). */
static void fill_chain(halver *h, kerf_half *half, uint32_t length, uint32_t face, const kerf_vec3 *normal) {
    const uint32_t *chain = h->chain;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < length; i++) {
        while (depth >= 2 && (!normal || i == length - 1 || is_convex(h, h->stack + depth - 2, chain[i], *normal))) {
            add_if_distinct(half, h->stack + depth - 2, chain[i], face, chain[1]);
            depth--;
        }
        h->stack[depth++] = chain[i];
    }
    if (chain[0] != chain[length - 1]) add_to_rim(half, chain[0], chain[length - 1], chain[1]);
}

/* Lists a run's border on one side, from where it rises to where it sinks. Returns its length. */
static uint32_t list_chain(halver *h, straddler *first, size_t side) {
    uint32_t length = 0;
    h->chain[length++] = first->rises;
    for (straddler *s = first;; s = &h->straddlers[s->next]) {
        s->trimmed = true;
        if (s == first) h->chain[length++] = s->corners[side][side];
        if (s->corners[side][0] != s->corners[side][1]) h->chain[length++] = s->corners[side][1 - side];
        if (s->next != KERF_NONE && &h->straddlers[s->next] != first) continue;
        h->chain[length++] = s->sinks;
        return length;
    }
}

static kerf_vec3 run_normal(const halver *h, const straddler *first) {
    kerf_vec3 sum = VEC3_ZERO;
    const straddler *s = first;
    do {
        sum = vec3_add(sum, triangle_normal(mesh_triangle(h->mesh, s->triangle)));
        s = s->next == KERF_NONE ? first : &h->straddlers[s->next];
    } while (s != first);
    return vec3_normalize(sum);
}

static void trim_run(halver *h, straddler *first) {
    /* What is left of one triangle is convex, and needs no normal. */
    kerf_vec3 normal = first->next == KERF_NONE ? VEC3_ZERO : run_normal(h, first);
    for (size_t side = 0; side < 2; side++) {
        uint32_t length = list_chain(h, first, side);
        for (uint32_t i = 0; side && i < length / 2; i++) {
            uint32_t vertex = h->chain[i];
            h->chain[i] = h->chain[length - 1 - i];
            h->chain[length - 1 - i] = vertex;
        }
        fill_chain(h, &h->halves->sides[side], length, first->face, first->next == KERF_NONE ? NULL : &normal);
    }
}

static void trim_straddlers(halver *h) {
    h->crossing_of_edge = key_map_make(h->counts[2], h->arena);
    h->crossings = KERF_ARENA_NEW(h->arena, crossing, h->counts[2]);
    h->straddlers = KERF_ARENA_NEW(h->arena, straddler, h->counts[2]);
    h->chain = KERF_ARENA_NEW(h->arena, uint32_t, h->counts[2] + 3);
    h->stack = KERF_ARENA_NEW(h->arena, uint32_t, h->counts[2] + 3);
    const unsigned both = KERF_IN_FRONT | KERF_BEHIND;
    for (size_t i = 0; i < h->counts[2]; i++) {
        if ((triangle_places(h, h->lists[2][i]) & both) == both) add_straddler(h, h->lists[2][i]);
    }
    find_runs(h);
    for (size_t i = 0; i < h->straddler_count; i++) {
        if (!h->straddlers[i].continues) trim_run(h, &h->straddlers[i]);
    }
    /* A face that is flat only to a hair can meet the plane in a closed loop, which has no first triangle. */
    for (size_t i = 0; i < h->straddler_count; i++) {
        if (!h->straddlers[i].trimmed) trim_run(h, &h->straddlers[i]);
    }
}

/* A triangle in the plane goes with the solid behind it. */
static bool touches_from(const halver *h, size_t triangle, size_t side) {
    unsigned places = triangle_places(h, triangle);
    if (places != KERF_ON_PLANE) return places == (KERF_ON_PLANE | (side ? KERF_BEHIND : KERF_IN_FRONT));
    return (vec3_dot(triangle_normal(mesh_triangle(h->mesh, triangle)), h->plane.normal) > 0) == side;
}

/* Two triangles that meet in the plane close each other, unless they form a groove whose bottom the plane opens. */
static bool close_each_other(const halver *h, const flat_edge *one, const flat_edge *other) {
    if (h->halves->places[one->apex] == KERF_ON_PLANE || h->halves->places[other->apex] == KERF_ON_PLANE) return true;
    kerf_triangle t = {h->vertices[one->from], h->vertices[one->to], h->vertices[one->apex]};
    return vec3_dot(triangle_normal(t), vec3_sub(h->vertices[other->apex], t.a)) <= 0;
}

static void pair_flat_edges(halver *h, kerf_half *half, flat_edge *edges, uint32_t count) {
    kerf_key_map waiting = key_map_make(count, h->arena);
    half->seams = KERF_ARENA_NEW(h->arena, kerf_link, count / 2);
    for (uint32_t i = 0; i < count; i++) {
        flat_edge *edge = &edges[i];
        uint32_t other = *key_map_at(&waiting, pair_key(edge->to, edge->from));
        while (other != KERF_NONE && (edges[other].owner == KERF_NONE || !close_each_other(h, edge, &edges[other]))) {
            other = edges[other].older;
        }
        if (other == KERF_NONE) {
            uint32_t *newest = key_map_at(&waiting, pair_key(edge->from, edge->to));
            edge->older = *newest;
            *newest = i;
        } else {
            half->seams[half->seam_count++] = (kerf_link){edge->owner, edges[other].owner};
            edge->owner = edges[other].owner = KERF_NONE;
        }
    }
    for (const flat_edge *edge = edges; edge < edges + count; edge++) {
        if (edge->owner != KERF_NONE) add_to_rim(half, edge->to, edge->from, edge->owner);
    }
}

static void add_touching(halver *h, size_t side) {
    kerf_half *half = &h->halves->sides[side];
    const uint8_t *places = h->halves->places;
    flat_edge *edges = KERF_ARENA_NEW(h->arena, flat_edge, 3 * (size_t)(h->counts[2] - h->straddler_count));
    uint32_t count = 0;
    for (size_t i = 0; i < h->counts[2]; i++) {
        size_t triangle = h->lists[2][i];
        if (!touches_from(h, triangle, side)) continue;
        const uint32_t *c = h->mesh->triangles + 3 * triangle;
        uint32_t owner = KERF_NONE;
        for (size_t k = 0; k < 3; k++) owner = places[c[k]] == KERF_ON_PLANE ? owner : c[k];
        if (owner == KERF_NONE) owner = h->halves->owner_count++;
        add_owned(half, c[0], c[1], c[2], h->mesh->faces[triangle], owner);
        for (size_t k = 0; k < 3; k++) {
            flat_edge edge = {c[k], c[(k + 1) % 3], c[(k + 2) % 3], owner, KERF_NONE};
            if (places[edge.from] == KERF_ON_PLANE && places[edge.to] == KERF_ON_PLANE) edges[count++] = edge;
        }
    }
    pair_flat_edges(h, half, edges, count);
}

bool kerf_mesh_halve(const kerf_mesh *mesh, kerf_plane plane, double hair, kerf_halves *halves, kerf_arena *arena) {
    *halves = (kerf_halves){.old_count = mesh->vertex_count, .owner_count = mesh->vertex_count};
    halves->places = KERF_ARENA_NEW(arena, uint8_t, mesh->vertex_count);
    unsigned seen = place_vertices(mesh, plane, hair, halves->places);
    if (!(seen & KERF_IN_FRONT) || !(seen & KERF_BEHIND)) return false;
    halves->clean = !(seen & KERF_ON_PLANE);

    halver h = {.mesh = mesh, .plane = plane, .halves = halves, .arena = arena, .vertex_count = mesh->vertex_count};
    list_triangles(&h);
    /* In a closed mesh, each crossed edge has a straddler that rises on it. */
    h.vertices = KERF_ARENA_NEW(arena, kerf_vec3, (size_t)mesh->vertex_count + h.counts[2]);
    memcpy(h.vertices, mesh->vertices, mesh->vertex_count * sizeof *h.vertices);
    for (size_t side = 0; side < 2; side++) start_half(&h, side);
    trim_straddlers(&h);
    for (size_t side = 0; side < 2; side++) {
        if (!halves->clean) add_touching(&h, side);
        halves->sides[side].mesh.vertex_count = h.vertex_count;
    }
    return true;
}
