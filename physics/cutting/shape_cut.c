#include "cutting/shape_cut.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "cutting/solid_cut.h"
#include "cutting/touch.h"

/* In a heap of shells that all overlap, the search for those that touch is quadratic. It ends after this much work,
 * counted in pairs looked at, and the rest then count as touching. */
enum { SEARCH_WORK = 1 << 20, SEARCH_WORK_PER_LUMP = 512, WORK_OF_A_TEST = 16 };

/* A solid on one side of the plane: one of the shape's own, or a part of one. It holds a reference. */
typedef struct lump {
    kerf_placed_solid placed;
    uint32_t part;
    uint32_t parent; /* counts the shape's solids; lumps with the same one are known to be apart */
    bool in_front;
} lump;

typedef struct cutter {
    const kerf_shape *shape;
    kerf_plane plane;
    const kerf_material *material;
    double power;
    kerf_arena *scratch;
    KERF_ARRAY(lump) lumps;
    uint32_t parent_count;
} cutter;

static kerf_plane plane_in_model(const cutter *c, const kerf_part *part) {
    return (kerf_plane){quat_unrotate(part->pose.rotation, c->plane.normal),
                        -plane_distance(c->plane, part->pose.position)};
}

static bool reaches_past(const kerf_solid *solid, kerf_plane plane) {
    return plane_distance(plane, kerf_solid_furthest(solid, plane.normal)) > solid->precision.hair;
}

static bool may_cross(const kerf_solid *solid, kerf_plane plane) {
    double radius = vec3_dot(vec3_abs(plane.normal), bounds_half(solid->bounds));
    return fabs(plane_distance(plane, bounds_center(solid->bounds))) < radius;
}

static bool crosses(const kerf_solid *solid, kerf_plane plane) {
    return may_cross(solid, plane) && reaches_past(solid, plane) &&
           reaches_past(solid, (kerf_plane){vec3_negate(plane.normal), -plane.offset});
}

static bool is_too_hard(const cutter *c, const kerf_part *part) {
    return (part->material ? part->material : c->material)->hardness > c->power;
}

static bool crosses_a_hard_part(const cutter *c) {
    for (const kerf_part *part = c->shape->parts; part < c->shape->parts + c->shape->part_count; part++) {
        for (size_t i = 0; i < part->solid_count && is_too_hard(c, part); i++) {
            if (crosses(part->solids[i], plane_in_model(c, part))) return true;
        }
    }
    return false;
}

static void add_lump(cutter *c, uint32_t part, kerf_solid *solid, bool in_front) {
    kerf_placed_solid placed = {.solid = solid, .pose = c->shape->parts[part].pose};
    kerf_array_push(c->lumps, (lump){placed, part, c->parent_count, in_front});
}

static void cut_solid(cutter *c, uint32_t part, kerf_solid *solid) {
    kerf_plane plane = plane_in_model(c, &c->shape->parts[part]);
    kerf_fragments fragments = {0};
    /* A primitive is judged by its true form, which its facets stand a little out from. */
    if (solid->kind == KERF_SOLID_MESH ? may_cross(solid, plane) : crosses(solid, plane)) {
        kerf_mesh mesh = kerf_solid_mesh(solid, c->scratch);
        fragments = kerf_mesh_split(&mesh, plane, solid->precision.hair, c->scratch);
    }
    if (fragments_are_parted(fragments)) {
        kerf_solid **solids = KERF_ARENA_NEW(c->scratch, kerf_solid *, fragments.count);
        kerf_solids_of_fragments(solid, plane, fragments, solids, c->scratch);
        for (size_t i = 0; i < fragments.count; i++) add_lump(c, part, solids[i], fragments.items[i].in_front);
    } else {
        add_lump(c, part, kerf_solid_retain(solid), plane_distance(plane, solid->moments.center) > 0);
    }
    c->parent_count++;
}

/* Finds the lumps that may touch. */
typedef struct neighbours {
    kerf_bvh tree;
    kerf_indices near;
    kerf_arena scratch;
    int64_t work_left;
} neighbours;

static neighbours index_lumps(cutter *c) {
    kerf_bounds *bounds = KERF_ARENA_NEW(c->scratch, kerf_bounds, c->lumps.count);
    for (size_t i = 0; i < c->lumps.count; i++) {
        kerf_placed_solid *placed = &c->lumps.items[i].placed;
        bounds[i] = kerf_placed_bounds(&c->shape->parts[c->lumps.items[i].part], placed->solid);
        placed->bounds = bounds[i] = bounds_grown(bounds[i], kerf_touch_margin(placed->solid));
    }
    return (neighbours){.tree = kerf_bvh_build(bounds, c->lumps.count, c->scratch),
                        .work_left = SEARCH_WORK + SEARCH_WORK_PER_LUMP * (int64_t)c->lumps.count};
}

static void find_near(neighbours *n, const lump *l) {
    n->near.count = 0;
    kerf_bvh_query(&n->tree, l->placed.bounds, &n->near);
    n->work_left -= (int64_t)n->near.count;
}

static bool touch(neighbours *n, const lump *a, const lump *b) {
    n->work_left -= WORK_OF_A_TEST;
    kerf_arena_reset(&n->scratch);
    return kerf_solids_touch(&a->placed, &b->placed, &n->scratch);
}

/* A plane that crosses no solid still parts those that meet in it, if it could cut the softer of each two. */
static kerf_cut_outcome judge_seam(const cutter *c, neighbours *n) {
    kerf_cut_outcome outcome = KERF_CUT_MISSED;
    for (const lump *a = c->lumps.items; a < c->lumps.items + c->lumps.count; a++) {
        if (!a->in_front || n->work_left < 0) continue;
        find_near(n, a);
        for (size_t i = 0; i < n->near.count; i++) {
            const lump *b = &c->lumps.items[n->near.items[i]];
            if (b->in_front || !touch(n, a, b)) continue;
            const kerf_part *parts = c->shape->parts;
            if (is_too_hard(c, &parts[a->part]) && is_too_hard(c, &parts[b->part])) return KERF_CUT_TOO_HARD;
            outcome = KERF_CUT_PARTED;
        }
    }
    return outcome;
}

static void join_touching(const cutter *c, neighbours *n, uint32_t *sets) {
    uint32_t rest[2] = {KERF_NONE, KERF_NONE}; /* a lump of each side, once the work has run out */
    for (uint32_t i = 0; i < c->lumps.count; i++) {
        const lump *a = &c->lumps.items[i];
        if (n->work_left < 0) {
            if (rest[a->in_front] == KERF_NONE) rest[a->in_front] = i;
            kerf_sets_join(sets, i, rest[a->in_front]);
            continue;
        }
        find_near(n, a);
        for (size_t k = 0; k < n->near.count; k++) {
            uint32_t other = n->near.items[k];
            const lump *b = &c->lumps.items[other];
            if (other <= i || a->in_front != b->in_front || a->parent == b->parent) continue;
            if (kerf_sets_root(sets, i) != kerf_sets_root(sets, other) && touch(n, a, b))
                kerf_sets_join(sets, i, other);
        }
    }
}

/* Decides whether the shape parts and, if so, joins the lumps of each piece in `sets`. */
static kerf_cut_outcome connect_lumps(cutter *c, uint32_t *sets) {
    size_t front_count = 0;
    for (size_t i = 0; i < c->lumps.count; i++) front_count += c->lumps.items[i].in_front;
    if (front_count == 0 || front_count == c->lumps.count) return KERF_CUT_MISSED;
    if (c->parent_count == 1) return KERF_CUT_PARTED;
    neighbours n = index_lumps(c);
    kerf_cut_outcome outcome = c->lumps.count > c->parent_count ? KERF_CUT_PARTED : judge_seam(c, &n);
    if (outcome == KERF_CUT_PARTED) join_touching(c, &n, sets);
    kerf_bvh_free(&n.tree);
    kerf_array_free(n.near);
    kerf_arena_free(&n.scratch);
    return outcome;
}

/* Its shape is NULL if it would pass a limit. */
static kerf_piece make_piece(const cutter *c, const kerf_keyed *members, size_t count) {
    kerf_solid **solids = KERF_ARENA_NEW(c->scratch, kerf_solid *, count);
    kerf_part *parts = KERF_ARENA_NEW(c->scratch, kerf_part, count);
    size_t part_count = 0, triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        const lump *l = &c->lumps.items[members[i].index];
        if (i == 0 || l->part != c->lumps.items[members[i - 1].index].part) {
            parts[part_count] = c->shape->parts[l->part];
            parts[part_count].solids = solids + i;
            parts[part_count++].solid_count = 0;
        }
        solids[i] = l->placed.solid;
        parts[part_count - 1].solid_count++;
        triangle_count += solids[i]->mesh.triangle_count;
    }
    if (count > KERF_MAX_SOLIDS || triangle_count > KERF_MAX_TRIANGLES) return (kerf_piece){0};
    kerf_vec3 origin = kerf_parts_mass(parts, part_count, c->material->density).center;
    for (size_t i = 0; i < part_count; i++) parts[i].pose.position = vec3_sub(parts[i].pose.position, origin);
    return (kerf_piece){kerf_shape_assemble(parts, part_count, c->shape->source_count, c->scratch), origin,
                        c->lumps.items[members[0].index].in_front};
}

static kerf_cut_result make_pieces(const cutter *c, uint32_t *sets) {
    size_t count = c->lumps.count;
    kerf_keyed *order = KERF_ARENA_NEW(c->scratch, kerf_keyed, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (kerf_keyed){kerf_sets_root(sets, i), i};
    kerf_sort(order, count, c->scratch);
    kerf_cut_result result = {.outcome = KERF_CUT_PARTED,
                              .pieces = KERF_ARENA_NEW(c->scratch, kerf_piece, count),
                              .wounded = KERF_ARENA_ZEROED(c->scratch, bool, c->shape->part_count)};
    for (const lump *l = c->lumps.items + 1; l < c->lumps.items + count; l++)
        result.wounded[l->part] |= l->parent == l[-1].parent;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key) end++;
        kerf_piece piece = make_piece(c, order + first, end - first);
        if (!piece.shape) {
            for (size_t i = 0; i < result.piece_count; i++) kerf_shape_release(result.pieces[i].shape);
            return (kerf_cut_result){.outcome = KERF_CUT_TOO_LARGE};
        }
        result.pieces[result.piece_count++] = piece;
    }
    return result;
}

kerf_cut_result kerf_shape_cut(const kerf_shape *shape, const kerf_blade *blade, const kerf_material *material,
                               double power, kerf_arena *scratch) {
    cutter c = {.shape = shape, .plane = blade->plane, .material = material, .power = power, .scratch = scratch};
    if (crosses_a_hard_part(&c)) return (kerf_cut_result){.outcome = KERF_CUT_TOO_HARD};
    for (uint32_t part = 0; part < shape->part_count; part++) {
        for (size_t i = 0; i < shape->parts[part].solid_count; i++) cut_solid(&c, part, shape->parts[part].solids[i]);
    }
    uint32_t *sets = kerf_sets_make(scratch, c.lumps.count);
    kerf_cut_result result = {.outcome = connect_lumps(&c, sets)};
    if (result.outcome == KERF_CUT_PARTED) result = make_pieces(&c, sets);
    for (size_t i = 0; i < c.lumps.count; i++) kerf_solid_release(c.lumps.items[i].placed.solid);
    kerf_array_free(c.lumps);
    return result;
}
