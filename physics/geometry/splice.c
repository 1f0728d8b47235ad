/* Each part of a surface is kept as often as the other surface's winding there says. That sum is closed whatever the
 * meshes' shapes, as in Smith and Dodgson (2007). */
#include "geometry/splice.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "geometry/outline.h"

/* A triangle with a winding w is kept `base + gain × w` times; a negative number turns it over. */
typedef struct rule {
    int32_t base, gain;
} rule;

static const rule rules[3][2] = {[KERF_CSG_SUBTRACT] = {{1, -1}, {0, -1}},
                                 [KERF_CSG_INTERSECT] = {{0, 1}, {0, 1}},
                                 [KERF_CSG_UNION] = {{1, -1}, {1, -1}}};

typedef struct made_triangle {
    uint32_t corners[3], face;
} made_triangle;

typedef struct splicer {
    const kerf_crossings *found;
    const rule *rules;
    kerf_arena *arena, scratch;
    kerf_vec3 *vertices;
    uint32_t firsts[3]; /* of the vertices: of each mesh, and of the crossings */
    /* For each near triangle: KERF_NONE if nothing crosses it, or else its set of such triangles in one flat face. */
    uint32_t *patches[2];
    KERF_ARRAY(made_triangle) triangles;
    KERF_ARRAY(kerf_link) links; /* of one patch */
} splicer;

static void place_vertices(splicer *s) {
    const kerf_crossings *found = s->found;
    s->firsts[1] = found->operands[0].mesh->vertex_count;
    s->firsts[2] = s->firsts[1] + found->operands[1].mesh->vertex_count;
    s->vertices = KERF_ARENA_NEW(s->arena, kerf_vec3, s->firsts[2] + found->crossings.count);
    for (size_t side = 0; side < 2; side++) {
        const kerf_mesh *mesh = found->operands[side].mesh;
        memcpy(s->vertices + s->firsts[side], mesh->vertices, mesh->vertex_count * sizeof *s->vertices);
    }
    for (size_t i = 0; i < found->crossings.count; i++) {
        const kerf_crossing *c = &found->crossings.items[i];
        const kerf_vec3 *own = s->vertices + s->firsts[c->side];
        uint32_t ends[2];
        operand_edge_ends(&found->operands[c->side], c->edge, ends);
        s->vertices[s->firsts[2] + i] = vec3_lerp(own[ends[0]], own[ends[1]], c->along);
    }
}

/* An edge between two crossed triangles of one flat face is left out, and its crossings too. That is what keeps
 * repeated carving from growing a mesh without bound. */
static bool is_needless(const splicer *s, uint32_t side, uint32_t edge) {
    const kerf_operand *o = &s->found->operands[side];
    const kerf_edge *e = &o->edges.items[edge];
    if (e->uses != 2 || e->surplus) return false;
    uint32_t a = e->corners[0] / 3, b = e->corners[1] / 3;
    return o->near.faces[a] == o->near.faces[b] && s->patches[side][a] != KERF_NONE && s->patches[side][b] != KERF_NONE;
}

static void find_patches(splicer *s, uint32_t side) {
    const kerf_operand *o = &s->found->operands[side];
    uint32_t *sets = s->patches[side] = KERF_ARENA_NEW(s->arena, uint32_t, o->near.triangle_count);
    for (size_t i = 0; i < o->near.triangle_count; i++) sets[i] = KERF_NONE;
    for (size_t i = 0; i < s->found->joins.count; i++) {
        uint32_t triangle = s->found->joins.items[i].triangles[side];
        sets[triangle] = triangle;
    }
    for (uint32_t edge = 0; edge < o->edges.count; edge++) {
        const uint32_t *corners = o->edges.items[edge].corners;
        if (is_needless(s, side, edge)) kerf_sets_join(sets, corners[0] / 3, corners[1] / 3);
    }
}

static void keep_whole(splicer *s, const kerf_mesh *mesh, size_t triangle, uint32_t side, int32_t winding) {
    const uint32_t *c = mesh->triangles + 3 * triangle;
    int32_t times = s->rules[side].base + s->rules[side].gain * winding;
    uint32_t first = s->firsts[side];
    made_triangle t = {{first + c[0], first + c[1 + (times < 0)], first + c[2 - (times < 0)]}, mesh->faces[triangle]};
    for (int32_t i = 0; i < abs(times); i++) kerf_array_push(s->triangles, t);
}

static void keep_uncrossed(splicer *s, uint32_t side) {
    const kerf_operand *o = &s->found->operands[side];
    kerf_array_reserve(s->triangles, s->triangles.count + o->mesh->triangle_count);
    for (size_t i = 0, near = 0; i < o->mesh->triangle_count; i++) {
        if (operand_is_far(o, i))
            keep_whole(s, o->mesh, i, side, 0);
        else if (s->patches[side][near++] == KERF_NONE)
            keep_whole(s, o->mesh, i, side, o->windings[o->mesh->triangles[3 * i]]);
    }
}

static void add_link(splicer *s, uint32_t from, uint32_t to, bool backwards) {
    if (from != to) kerf_array_push(s->links, (kerf_link){backwards ? to : from, backwards ? from : to});
}

/* Adds the kept parts of the edge from a corner. Pairing the starts with the ends, each in order, stays closed even
 * where rounding has swapped two crossings. */
static void link_edge(splicer *s, uint32_t side, uint32_t corner) {
    const kerf_operand *o = &s->found->operands[side];
    const kerf_crossing *crossings = s->found->crossings.items;
    uint32_t edge = o->edges.of_corner[corner], ends[2];
    operand_edge_ends(o, edge, ends);
    rule r = s->rules[side];
    const int32_t opened[2] = {r.base + r.gain * o->windings[ends[0]], -r.base - r.gain * o->windings[ends[1]]};
    size_t room = (size_t)abs(opened[0]) + (size_t)abs(opened[1]), counts[2] = {0, 0};
    for (uint32_t at = o->first_crossing[edge]; at != KERF_NONE; at = crossings[at].next) room++;
    kerf_keyed *marks[2] = {KERF_ARENA_NEW(&s->scratch, kerf_keyed, room), NULL};
    marks[1] = KERF_ARENA_NEW(&s->scratch, kerf_keyed, room);
    for (size_t end = 0; end < 2; end++) {
        bool closes = opened[end] < 0;
        for (int32_t i = 0; i < abs(opened[end]); i++)
            marks[closes][counts[closes]++] = (kerf_keyed){end ? UINT64_MAX : 0, s->firsts[side] + ends[end]};
    }
    for (uint32_t at = o->first_crossing[edge]; at != KERF_NONE; at = crossings[at].next) {
        bool closes = r.gain * crossings[at].step < 0;
        marks[closes][counts[closes]++] = (kerf_keyed){kerf_sort_key(crossings[at].along), s->firsts[2] + at};
    }
    for (size_t k = 0; k < 2 && counts[0] > 1; k++) kerf_sort(marks[k], counts[k], &s->scratch);
    for (size_t i = 0; i < counts[0] && i < counts[1]; i++)
        add_link(s, marks[0][i].index, marks[1][i].index, corner_direction(&o->near, corner) < 0);
}

static void link_join(splicer *s, uint32_t side, const kerf_join *join) {
    const kerf_crossing *crossings = s->found->crossings.items;
    if (is_needless(s, crossings[join->from].side, crossings[join->from].edge)) return;
    uint32_t to = join->to;
    while (is_needless(s, crossings[to].side, crossings[to].edge)) to = s->found->joins.items[crossings[to].leaving].to;
    add_link(s, s->firsts[2] + join->from, s->firsts[2] + to, (s->rules[side].gain < 0) != side);
}

/* A needle has no normal. Any across it will do, so that its parts are seen side by side. */
static kerf_vec3 facing(kerf_vec3 normal, kerf_triangle any) {
    kerf_vec3 one = vec3_sub(any.b, any.a), other = vec3_sub(any.c, any.a);
    kerf_vec3 along = vec3_length_squared(one) > vec3_length_squared(other) ? one : other;
    if (vec3_length(normal) > 1e-13 * vec3_length_squared(along) || vec3_is_zero(along)) return normal;
    return vec3_perpendicular(vec3_normalize(along));
}

/* The members are a patch's triangles, then its joins, which count on from the triangles. */
static void fill_patch(splicer *s, uint32_t side, const kerf_keyed *members, size_t count) {
    const kerf_operand *o = &s->found->operands[side];
    kerf_vec3 normal = VEC3_ZERO;
    s->links.count = 0;
    kerf_arena_reset(&s->scratch);
    for (const kerf_keyed *member = members; member < members + count; member++) {
        if (member->index >= o->near.triangle_count) {
            link_join(s, side, &s->found->joins.items[member->index - o->near.triangle_count]);
            continue;
        }
        normal = vec3_add(normal, triangle_normal(mesh_triangle(&o->near, member->index)));
        for (uint32_t corner = 3 * member->index; corner < 3 * member->index + 3; corner++)
            if (!is_needless(s, side, o->edges.of_corner[corner])) link_edge(s, side, corner);
    }
    if (s->links.count < 3) return;
    normal = facing(normal, mesh_triangle(&o->near, members->index));
    if (s->rules[side].base + s->rules[side].gain < 0) normal = vec3_negate(normal);
    kerf_mesh filled =
        kerf_fill_outline(s->vertices, s->links.items, (uint32_t)s->links.count, normal, &s->scratch).mesh;
    for (const uint32_t *c = filled.triangles; c < filled.triangles + 3 * (size_t)filled.triangle_count; c += 3)
        kerf_array_push(s->triangles, (made_triangle){{c[0], c[1], c[2]}, o->near.faces[members->index]});
}

static void fill_patches(splicer *s, uint32_t side) {
    uint32_t triangle_count = s->found->operands[side].near.triangle_count, *sets = s->patches[side];
    kerf_keyed *members = KERF_ARENA_NEW(s->arena, kerf_keyed, 2 * s->found->joins.count);
    size_t count = 0;
    for (uint32_t i = 0; i < triangle_count; i++)
        if (sets[i] != KERF_NONE) members[count++] = (kerf_keyed){kerf_sets_root(sets, i), i};
    for (uint32_t i = 0; i < s->found->joins.count; i++)
        members[count++] =
            (kerf_keyed){kerf_sets_root(sets, s->found->joins.items[i].triangles[side]), triangle_count + i};
    kerf_sort(members, count, s->arena);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].key == members[first].key) end++;
        fill_patch(s, side, members + first, end - first);
    }
}

kerf_splice kerf_splice_meshes(const kerf_crossings *found, kerf_csg_op op, kerf_arena *arena) {
    splicer s = {.found = found, .rules = rules[op], .arena = arena};
    kerf_splice splice;
    place_vertices(&s);
    for (uint32_t side = 0; side < 2; side++) find_patches(&s, side);
    keep_uncrossed(&s, 0);
    splice.first_trimmed = (uint32_t)s.triangles.count;
    fill_patches(&s, 0);
    splice.first_added = (uint32_t)s.triangles.count;
    keep_uncrossed(&s, 1);
    fill_patches(&s, 1);

    splice.mesh = kerf_mesh_reserve(0, s.triangles.count, arena);
    splice.mesh.vertices = s.vertices;
    splice.mesh.vertex_count = s.firsts[2] + (uint32_t)found->crossings.count;
    for (size_t i = 0; i < s.triangles.count; i++) {
        const made_triangle *t = &s.triangles.items[i];
        mesh_add_triangle(&splice.mesh, t->corners[0], t->corners[1], t->corners[2], t->face);
    }
    kerf_array_free(s.triangles);
    kerf_array_free(s.links);
    kerf_arena_free(&s.scratch);
    return splice;
}
