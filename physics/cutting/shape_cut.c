/* Cuts a shape with a blade that has no width. */
#include "cutting/shape_cut.h"

#include "base/disjoint_sets.h"
#include "cutting/lumps.h"
#include "cutting/section.h"
#include "cutting/slot.h"
#include "cutting/solid_cut.h"
#include "geometry/halves.h"

enum { BOTH_SIDES = KERF_IN_FRONT | KERF_BEHIND };

/* A solid that the blade cuts through somewhere. It has a lump for each fragment. */
typedef struct slice {
    kerf_solid *solid;
    kerf_plane plane; /* in the model's frame */
    kerf_section section;
    uint32_t first_lump;
} slice;

/* Two lumps that met where the blade has passed. */
typedef struct severance {
    uint32_t a, b;
} severance;

typedef struct cutter {
    const kerf_shape *shape;
    const kerf_blade *blade;
    const kerf_material *material;
    double power;
    kerf_arena *scratch;
    kerf_lumps lumps;
    KERF_ARRAY(slice) slices;
    KERF_ARRAY(severance) severances;
    uint32_t parent_count;
    bool stopped; /* by something too hard */
} cutter;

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

static bool is_too_hard(const cutter *c, uint32_t part) {
    return part_is_too_hard(&c->shape->parts[part], c->material, c->power);
}

static void add_lump(cutter *c, uint32_t part, kerf_solid *solid, unsigned sides) {
    kerf_placed_solid placed = {.solid = solid, .pose = c->shape->parts[part].pose};
    kerf_array_push(c->lumps, (kerf_lump){placed, part, c->parent_count, (uint8_t)sides});
}

/* A blade that ends exactly on a surface covers it. */
static kerf_swath swath_with_slack(kerf_blade blade, double slack) {
    blade.reach += slack;
    return kerf_blade_swath(&blade);
}

static kerf_section find_section(const cutter *c, const kerf_solid *solid, const kerf_blade *blade) {
    kerf_mesh mesh = kerf_solid_mesh(solid, c->scratch);
    kerf_fragments fragments = kerf_mesh_split(&mesh, blade->plane, solid->precision.hair, c->scratch);
    if (!fragments_are_parted(fragments)) return (kerf_section){0};
    if (!blade->corner_count) return (kerf_section){.fragments = fragments, .any_covered = true, .all_covered = true};
    kerf_swath swath = swath_with_slack(*blade, 2 * solid->precision.hair + solid->precision.facet_error);
    return kerf_find_section(fragments, &swath, c->scratch);
}

static void cut_solid(cutter *c, uint32_t part, kerf_solid *solid) {
    kerf_blade blade = kerf_blade_within(c->blade, c->shape->parts[part].pose);
    unsigned sides = plane_distance(blade.plane, solid->moments.center) > 0 ? KERF_IN_FRONT : KERF_BEHIND;
    bool endless = !blade.corner_count, hard = is_too_hard(c, part);
    /* A primitive is judged by its true form, which its facets stand a little out from. */
    bool quickly = solid->kind == KERF_SOLID_MESH && endless && !hard;
    kerf_section section = {0};
    if (quickly ? may_cross(solid, blade.plane) : crosses(solid, blade.plane)) {
        if (endless && hard)
            section.any_covered = true;
        else if (endless || kerf_blade_may_meet(&blade, solid->bounds))
            section = find_section(c, solid, &blade);
        if (!endless) sides = BOTH_SIDES;
    }
    c->stopped |= hard && section.any_covered;
    if (section.any_covered) kerf_array_push(c->slices, (slice){solid, blade.plane, section, (uint32_t)c->lumps.count});
    for (size_t i = 0; section.any_covered && i < section.fragments.count; i++) {
        const kerf_fragment *fragment = &section.fragments.items[i];
        add_lump(c, part, kerf_stand_in(fragment, solid->precision, c->scratch),
                 fragment->in_front ? KERF_IN_FRONT : KERF_BEHIND);
    }
    if (!section.any_covered) add_lump(c, part, solid, sides);
    c->parent_count++;
}

/* Whether the blade covers all that a lump has in its plane, or at least all that lies within some bounds. */
static bool is_sealed(const cutter *c, const kerf_placed_solid *placed, kerf_bounds within, double gap,
                      kerf_arena *scratch) {
    kerf_swath swath = swath_with_slack(*c->blade, gap);
    kerf_mesh mesh = kerf_solid_mesh(placed->solid, scratch);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        kerf_vec3 point = pose_apply(placed->pose, mesh.vertices[i]);
        if (fabs(plane_distance(c->blade->plane, point)) > gap || kerf_swath_covers(&swath, point)) continue;
        if (!kerf_swath_covers(&swath, vec3_max(within.low, vec3_min(within.high, point)))) return false;
    }
    return true;
}

static bool passes_between(const cutter *c, const kerf_placed_solid *a, const kerf_placed_solid *b,
                           kerf_arena *scratch) {
    if (!c->blade->corner_count) return true;
    kerf_bounds shared = {vec3_max(a->bounds.low, b->bounds.low), vec3_min(a->bounds.high, b->bounds.high)};
    double gap = 2 * (kerf_touch_margin(a->solid) + kerf_touch_margin(b->solid));
    return kerf_blade_may_meet(c->blade, bounds_grown(shared, gap)) &&
           (is_sealed(c, a, shared, gap, scratch) || is_sealed(c, b, shared, gap, scratch));
}

/* A blade along the seam between two solids parts them, if it could cut the softer. */
static bool hold_each_other(void *context, uint32_t first, uint32_t second, kerf_arena *scratch) {
    cutter *c = context;
    const kerf_lump *a = &c->lumps.items[first], *b = &c->lumps.items[second];
    if (a->sides & b->sides) return kerf_solids_touch(&a->placed, &b->placed, scratch);
    bool hard = is_too_hard(c, a->part) && is_too_hard(c, b->part);
    if (!c->blade->corner_count && c->slices.count && !hard) return false;
    if (!kerf_solids_touch(&a->placed, &b->placed, scratch)) return false;
    if (!passes_between(c, &a->placed, &b->placed, scratch)) return true;
    c->stopped |= hard;
    kerf_array_push(c->severances, (severance){first, second});
    return false;
}

static uint32_t *connect_lumps(cutter *c) {
    uint32_t *sets = kerf_sets_make(c->scratch, c->lumps.count);
    for (size_t i = 0; i < c->slices.count; i++) {
        const slice *s = &c->slices.items[i];
        const kerf_section *section = &s->section;
        kerf_join_uncut(section, sets, s->first_lump);
        /* The first fragment is in front, and the last behind. */
        if (!section->caps.triangle_count)
            kerf_array_push(c->severances,
                            (severance){s->first_lump, s->first_lump + (uint32_t)section->fragments.count - 1});
        for (size_t k = 0; k < section->caps.triangle_count; k++) {
            uint32_t own = section->caps.faces[k], first = section->caps.faces[section->outlines[k]];
            if (own != first) kerf_array_push(c->severances, (severance){s->first_lump + first, s->first_lump + own});
        }
    }
    kerf_join_lumps(c->shape, &c->lumps, sets, hold_each_other, c, c->scratch);
    return sets;
}

/* Returns false if nothing has come apart. Otherwise each set's first lump takes the side on which the set was parted.
 */
static bool find_sides(cutter *c, uint32_t *sets) {
    uint8_t *sides = KERF_ARENA_ZEROED(c->scratch, uint8_t, c->lumps.count);
    bool parted = false;
    for (size_t i = 0; i < c->severances.count; i++) {
        severance s = c->severances.items[i];
        uint32_t a = kerf_sets_root(sets, s.a), b = kerf_sets_root(sets, s.b);
        if (a == b) continue;
        sides[a] = c->lumps.items[s.a].sides;
        sides[b] = c->lumps.items[s.b].sides;
        parted = true;
    }
    for (size_t i = 0; i < c->lumps.count; i++)
        if (sides[i]) c->lumps.items[i].sides = sides[i];
    return parted;
}

/* Puts solids, each with a reference, in the place of a slice's stand-ins. Those that are healed away get none.
 * Returns whether the solid is cut. */
static bool finish_slice(cutter *c, slice *s, uint32_t *sets) {
    kerf_fragments fragments = s->section.fragments;
    kerf_lump *lumps = c->lumps.items + s->first_lump;
    uint32_t *homes = kerf_sets_make(c->scratch, fragments.count);
    if (c->blade->corner_count) fragments = kerf_heal_section(&s->section, sets, s->first_lump, homes, c->scratch);
    kerf_solid **solids = KERF_ARENA_NEW(c->scratch, kerf_solid *, fragments.count);
    kerf_division division = {.plane = s->plane, .healed = fragments.count < s->section.fragments.count};
    if (fragments.count == 1)
        solids[0] = kerf_solid_retain(s->solid);
    else
        kerf_solids_of_fragments(s->solid, &division, fragments, solids, c->scratch);
    for (size_t i = 0; i < s->section.fragments.count; i++) lumps[i].placed.solid = NULL;
    for (size_t i = 0; i < fragments.count; i++) lumps[homes[i]].placed.solid = solids[i];
    return fragments.count > 1;
}

static kerf_cut_result make_pieces(cutter *c, uint32_t *sets) {
    bool *wounded = KERF_ARENA_ZEROED(c->scratch, bool, c->shape->part_count);
    for (size_t i = 0; i < c->slices.count; i++) {
        slice *s = &c->slices.items[i];
        wounded[c->lumps.items[s->first_lump].part] |= finish_slice(c, s, sets);
    }
    kerf_cut_result result = kerf_pieces_of_lumps(c->shape, &c->lumps, sets, c->material->density, c->scratch);
    result.wounded = wounded;
    for (size_t i = 0; i < c->slices.count; i++) {
        const kerf_lump *lumps = c->lumps.items + c->slices.items[i].first_lump;
        for (size_t k = 0; k < c->slices.items[i].section.fragments.count; k++)
            if (lumps[k].placed.solid) kerf_solid_release(lumps[k].placed.solid);
    }
    return result;
}

kerf_cut_result kerf_shape_cut(const kerf_shape *shape, const kerf_blade *blade, const kerf_material *material,
                               double power, kerf_arena *scratch) {
    if (blade->width > 0) return kerf_burn_slot(shape, blade, material, power, scratch);
    cutter c = {.shape = shape, .blade = blade, .material = material, .power = power, .scratch = scratch};
    for (uint32_t part = 0; part < shape->part_count; part++)
        for (size_t i = 0; i < shape->parts[part].solid_count && !c.stopped; i++)
            cut_solid(&c, part, shape->parts[part].solids[i]);
    unsigned sides = 0;
    for (size_t i = 0; i < c.lumps.count; i++) sides |= 1U << c.lumps.items[i].sides;
    bool both = (sides >> KERF_IN_FRONT & 1) && (sides >> KERF_BEHIND & 1);
    uint32_t *sets = both && !c.stopped ? connect_lumps(&c) : NULL;
    kerf_cut_result result = {.outcome = c.stopped ? KERF_CUT_TOO_HARD : KERF_CUT_MISSED};
    if (sets && !c.stopped && find_sides(&c, sets)) result = make_pieces(&c, sets);
    kerf_array_free(c.lumps);
    kerf_array_free(c.slices);
    kerf_array_free(c.severances);
    return result;
}
