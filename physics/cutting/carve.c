#include "cutting/carve.h"

#include "base/disjoint_sets.h"
#include "cutting/lumps.h"
#include "cutting/solid_cut.h"
#include "geometry/clearance.h"
#include "geometry/halves.h"

typedef struct carver {
    const kerf_shape *shape;
    kerf_carving carving;
    kerf_arena *scratch;
    kerf_lumps parents; /* the shape's solids as they were */
    kerf_lumps lumps;   /* each holds a reference */
    bool *wounded;
    bool changed, resisted, failed;
} carver;

static kerf_mesh with_vertices(kerf_mesh mesh, kerf_vec3 (*move)(kerf_pose, kerf_vec3), kerf_pose pose,
                               kerf_arena *arena) {
    const kerf_vec3 *old = mesh.vertices;
    mesh.vertices = KERF_ARENA_NEW(arena, kerf_vec3, mesh.vertex_count);
    for (size_t i = 0; i < mesh.vertex_count; i++) mesh.vertices[i] = move(pose, old[i]);
    return mesh;
}

static kerf_mesh mesh_of_fragments(kerf_fragments fragments, kerf_arena *arena) {
    size_t vertex_count = 0, triangle_count = 0;
    for (size_t i = 0; i < fragments.count; i++) {
        vertex_count += fragments.items[i].mesh.vertex_count;
        triangle_count += fragments.items[i].mesh.triangle_count;
    }
    kerf_mesh mesh = kerf_mesh_reserve(vertex_count, triangle_count, arena);
    for (size_t i = 0; i < fragments.count; i++) kerf_mesh_append(&mesh, &fragments.items[i].mesh);
    mesh.cut_count = fragments.count ? fragments.items[0].mesh.cut_count : 0;
    return mesh;
}

/* The result is one mesh, however many solids it has. */
static kerf_mesh combine(kerf_mesh mesh, kerf_mesh_tool tool, double hair, bool *failed, kerf_arena *arena) {
    kerf_fragments fragments;
    kerf_number_flat_faces(&tool.mesh, arena);
    kerf_boolean_outcome outcome = kerf_mesh_boolean(&mesh, &tool, hair, &fragments, arena);
    *failed |= outcome == KERF_BOOLEAN_TOO_LARGE;
    return outcome == KERF_BOOLEAN_CHANGED ? mesh_of_fragments(fragments, arena) : mesh;
}

kerf_mesh kerf_fuse_meshes(kerf_mesh to, kerf_mesh added, double hair, bool *failed, kerf_arena *arena) {
    if (!to.triangle_count || !added.triangle_count) return to.triangle_count ? to : added;
    return combine(to, (kerf_mesh_tool){added, KERF_CSG_UNION, true}, hair, failed, arena);
}

kerf_mesh kerf_fuse_shape(const kerf_shape *shape, kerf_pose pose, bool *failed, kerf_arena *arena) {
    kerf_indices ranks = {0};
    KERF_ARRAY(kerf_mesh) stack = {0};
    double hair = kerf_hair_for(shape->bounds);
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        for (size_t i = 0; i < part->solid_count; i++) {
            kerf_mesh mesh = with_vertices(kerf_solid_mesh(part->solids[i], arena), pose_apply, part->pose, arena);
            /* Like is fused with like, so that no solid is worked on more often than the logarithm of their number. */
            uint32_t rank = 0;
            for (; ranks.count && ranks.items[ranks.count - 1] == rank; ranks.count--, rank++)
                mesh = kerf_fuse_meshes(stack.items[--stack.count], mesh, hair, failed, arena);
            kerf_array_push(stack, mesh);
            kerf_array_push(ranks, rank);
        }
    }
    kerf_mesh all = {0};
    while (stack.count) all = kerf_fuse_meshes(stack.items[--stack.count], all, hair, failed, arena);
    kerf_array_free(stack);
    kerf_array_free(ranks);
    return with_vertices(all, pose_apply, pose, arena);
}

static void list_parents(carver *c) {
    for (uint32_t part = 0; part < c->shape->part_count; part++) {
        const kerf_part *p = &c->shape->parts[part];
        for (size_t i = 0; i < p->solid_count; i++) {
            kerf_bounds bounds = bounds_grown(kerf_placed_bounds(p, p->solids[i]), kerf_touch_margin(p->solids[i]));
            kerf_lump lump = {{p->solids[i], p->pose, bounds}, part, (uint32_t)c->parents.count, KERF_IN_FRONT};
            kerf_array_push(c->parents, lump);
        }
    }
}

static void keep(carver *c, const kerf_lump *parent) {
    kerf_solid_retain(parent->placed.solid);
    kerf_array_push(c->lumps, *parent);
}

static void replace(carver *c, const kerf_lump *parent, const kerf_mesh_tool *tool, kerf_fragments fragments) {
    kerf_solid **solids = KERF_ARENA_NEW(c->scratch, kerf_solid *, fragments.count);
    kerf_division division = {.tool = tool, .afresh = c->carving.modelling};
    if (fragments.count) kerf_solids_of_fragments(parent->placed.solid, &division, fragments, solids, c->scratch);
    for (size_t i = 0; i < fragments.count; i++) {
        kerf_array_push(c->lumps, *parent);
        c->lumps.items[c->lumps.count - 1].placed.solid = solids[i];
    }
    c->changed = true;
}

static kerf_mesh_tool tool_for(const carver *c, const kerf_lump *parent, kerf_mesh mesh) {
    return (kerf_mesh_tool){with_vertices(mesh, pose_unapply, parent->placed.pose, c->scratch), c->carving.op,
                            c->carving.modelling || c->carving.op == KERF_CSG_UNION};
}

static bool changes(carver *c, const kerf_lump *parent, const kerf_mesh_tool *tool, kerf_fragments *fragments) {
    const kerf_solid *solid = parent->placed.solid;
    kerf_mesh mesh = kerf_solid_mesh(solid, c->scratch);
    kerf_boolean_outcome outcome = kerf_mesh_boolean(&mesh, tool, solid->precision.hair, fragments, c->scratch);
    c->failed |= outcome == KERF_BOOLEAN_TOO_LARGE;
    return outcome == KERF_BOOLEAN_CHANGED;
}

static void take_away(carver *c, const kerf_lump *parent, kerf_bounds reach) {
    kerf_fragments fragments = {0};
    kerf_mesh_tool tool = {0};
    bool changed = c->carving.op == KERF_CSG_INTERSECT;
    if (bounds_overlap(parent->placed.bounds, reach)) {
        tool = tool_for(c, parent, c->carving.tool);
        changed = changes(c, parent, &tool, &fragments);
    }
    bool hard = part_is_too_hard(&c->shape->parts[parent->part], c->carving.material, c->carving.power);
    c->resisted |= changed && hard;
    c->wounded[parent->part] |= changed && !hard;
    if (changed && !hard)
        replace(c, parent, &tool, fragments);
    else
        keep(c, parent);
}

/* The first solid that the tool touches, or NULL. */
static const kerf_lump *find_home(const carver *c, kerf_bounds reach) {
    kerf_fragment all = kerf_mesh_fragment(&c->carving.tool, false);
    kerf_placed_solid tool = {kerf_stand_in(&all, (kerf_precision){0}, c->scratch), POSE_IDENTITY, reach};
    for (size_t i = 0; i < c->parents.count; i++)
        if (kerf_solids_touch(&c->parents.items[i].placed, &tool, c->scratch)) return &c->parents.items[i];
    return c->carving.modelling ? c->parents.items : NULL;
}

/* The tool becomes part of one solid, less what the others hold already. */
static void add_on(carver *c, kerf_bounds reach) {
    const kerf_lump *home = find_home(c, reach), *parents = c->parents.items;
    kerf_mesh added = c->carving.tool;
    for (const kerf_lump *other = parents; home && other < parents + c->parents.count; other++) {
        if (other == home || !added.triangle_count || !bounds_overlap(other->placed.bounds, reach)) continue;
        const kerf_solid *solid = other->placed.solid;
        kerf_mesh mesh = with_vertices(kerf_solid_mesh(solid, c->scratch), pose_apply, other->placed.pose, c->scratch);
        added = combine(added, (kerf_mesh_tool){.mesh = mesh}, solid->precision.hair, &c->failed, c->scratch);
    }
    if (!home || !added.triangle_count) return;
    kerf_number_flat_faces(&added, c->scratch);
    kerf_mesh_tool tool = tool_for(c, home, added);
    kerf_fragments fragments;
    if (!changes(c, home, &tool, &fragments)) return;
    for (const kerf_lump *parent = parents; parent < parents + c->parents.count; parent++) {
        if (parent == home)
            replace(c, parent, &tool, fragments);
        else
            keep(c, parent);
    }
}

static bool parents_touch(void *context, uint32_t a, uint32_t b, kerf_arena *scratch) {
    const carver *c = context;
    return kerf_solids_touch(&c->parents.items[a].placed, &c->parents.items[b].placed, scratch);
}

/* Solids touch across small gaps, but not across one that the tool has just made. */
static bool lumps_touch(void *context, uint32_t first, uint32_t second, kerf_arena *scratch) {
    const carver *c = context;
    const kerf_placed_solid *a = &c->lumps.items[first].placed, *b = &c->lumps.items[second].placed;
    const kerf_placed_solid *old_a = &c->parents.items[c->lumps.items[first].parent].placed;
    const kerf_placed_solid *old_b = &c->parents.items[c->lumps.items[second].parent].placed;
    if (!kerf_solids_touch(a, b, scratch)) return false;
    if (a->solid == old_a->solid && b->solid == old_b->solid) return true;
    return kerf_solids_meet(a, b, scratch) || !kerf_solids_meet(old_a, old_b, scratch);
}

/* NULL if the shape stays whole. What hung loose before, as a model's eyes may, doesn't fall for a wound elsewhere. */
static uint32_t *connect_lumps(carver *c) {
    uint32_t *sets = kerf_sets_make(c->scratch, c->lumps.count), apart = 0;
    kerf_join_lumps(c->shape, &c->lumps, sets, lumps_touch, c, c->scratch);
    for (uint32_t i = 0; i < c->lumps.count; i++) apart |= kerf_sets_root(sets, i);
    if (!apart) return NULL;
    uint32_t *before = kerf_sets_make(c->scratch, c->parents.count);
    uint32_t *heirs = KERF_ARENA_ZEROED(c->scratch, uint32_t, c->parents.count); /* a set of lumps, from 1 */
    kerf_join_lumps(c->shape, &c->parents, before, parents_touch, c, c->scratch);
    for (uint32_t i = 0; i < c->lumps.count; i++) {
        uint32_t *heir = &heirs[kerf_sets_root(before, c->lumps.items[i].parent)], own = kerf_sets_root(sets, i) + 1;
        if (*heir && *heir != own) return sets;
        *heir = own;
    }
    return NULL;
}

kerf_cut_result kerf_carve(const kerf_shape *shape, const kerf_carving *carving, kerf_arena *scratch) {
    carver c = {.shape = shape, .carving = *carving, .scratch = scratch};
    c.wounded = KERF_ARENA_ZEROED(scratch, bool, shape->part_count);
    kerf_bounds reach = kerf_points_bounds(carving->tool.vertices, carving->tool.vertex_count);
    kerf_number_flat_faces(&c.carving.tool, scratch);
    list_parents(&c);
    if (carving->op == KERF_CSG_UNION) add_on(&c, reach);
    for (size_t i = 0; carving->op != KERF_CSG_UNION && i < c.parents.count && !c.failed; i++)
        take_away(&c, &c.parents.items[i], reach);

    kerf_cut_result result = {.outcome = c.failed     ? KERF_CUT_TOO_LARGE
                                         : c.resisted ? KERF_CUT_TOO_HARD
                                                      : KERF_CUT_MISSED};
    if (c.changed && !c.failed) {
        uint32_t *sets = carving->modelling || carving->op == KERF_CSG_UNION ? NULL : connect_lumps(&c);
        result = kerf_pieces_of_lumps(shape, &c.lumps, sets, carving->material->density, scratch);
        result.wounded = c.wounded;
        result.resisted = c.resisted;
    }
    for (size_t i = 0; i < c.lumps.count; i++) kerf_solid_release(c.lumps.items[i].placed.solid);
    kerf_array_free(c.lumps);
    kerf_array_free(c.parents);
    return result;
}

kerf_cut_result kerf_shape_carve(const kerf_shape *shape, const kerf_tool *tool, const kerf_material *material,
                                 double power, kerf_arena *scratch) {
    bool failed = false;
    kerf_carving carving = {kerf_fuse_shape(tool->shape, tool->pose, &failed, scratch), tool->op, material, power,
                            false};
    return failed ? (kerf_cut_result){.outcome = KERF_CUT_TOO_LARGE} : kerf_carve(shape, &carving, scratch);
}
