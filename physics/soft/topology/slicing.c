#include "soft/topology/slicing.h"

#include "base/disjoint_sets.h"

enum { MAX_TIP_PASSES = 5, MAX_SLOT_SIDES = KERF_MAX_LEAF_SIDES + 2 };

#define NARROWEST_SLOT 4.0 /* hairs */

/* ---- Blades with no width ---- */

/* Where the plane meets an element's corners and edges. Returns at how many points. */
static uint32_t find_section(const kerf_draft *draft, const kerf_draft_element *element, kerf_vec3 section[4]) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < draft->order; k++) {
        const kerf_draft_point *from = &draft->points.items[element->corners[k]];
        if (from->side == 0) section[count++] = from->position;
        for (uint32_t j = 0; j < draft->order && from->side > 0; j++) {
            const kerf_draft_point *to = &draft->points.items[element->corners[j]];
            if (to->side < 0)
                section[count++] = vec3_lerp(from->position, to->position, from->side / (from->side - to->side));
        }
    }
    return count;
}

/* False if the blade reaches nothing. A solid's whole section is taken, to see whether the blade covers it. */
static bool mark_reached(kerf_draft *draft, const kerf_swath *swath) {
    bool any = false;
    for (size_t i = 0; i < draft->elements.count; i++) {
        kerf_vec3 section[4];
        kerf_stretch stretches[2];
        uint32_t count = find_section(draft, &draft->elements.items[i], section);
        bool reached = count == 1 && kerf_swath_covers(swath, section[0]);
        for (uint32_t k = 0; k < count && count > 1; k++)
            reached |= kerf_swath_stretches(swath, section[k], section[(k + 1) % count], stretches) > 0;
        draft->elements.items[i].reached = draft->order == 4 ? count > 0 : reached;
        any |= reached;
    }
    return any;
}

/* The share of the way along an edge in the plane at which a slit needs a point; 0 if it needs none. One that begins
 * and ends on the same edge needs a point in its middle too, or it could not open. */
static double find_tip(const kerf_swath *swath, kerf_vec3 from, kerf_vec3 to, double hair, bool first_pass) {
    double margin = hair / vec3_distance(from, to);
    if (!(margin < 0.5)) return 0;
    kerf_stretch stretches[2];
    size_t count =
        kerf_swath_stretches(swath, vec3_lerp(from, to, -margin), vec3_lerp(from, to, 1 + margin), stretches);
    for (size_t i = 0; i < count; i++) {
        double start = stretches[i].from * (1 + 2 * margin) - margin, end = stretches[i].to * (1 + 2 * margin) - margin;
        if (end - start < 4 * margin && stretches[i].from > 0 && stretches[i].to < 1) continue;
        if (first_pass && stretches[i].from > 0 && stretches[i].to < 1) return (start + end) / 2;
        if (start > margin && start < 1 - margin) return start;
        if (end > margin && end < 1 - margin) return end;
    }
    return 0;
}

static bool add_tips(kerf_draft *draft, const kerf_swath *swath, double hair, bool first_pass) {
    size_t reached = 0, old_count = draft->points.count;
    for (size_t i = 0; i < draft->elements.count; i++) reached += draft->elements.items[i].reached;
    kerf_key_map edges = key_map_make(3 * reached, draft->arena);
    for (size_t corner = 0; corner < 3 * draft->elements.count; corner++) {
        const kerf_draft_element *element = &draft->elements.items[corner / 3];
        uint32_t from = element->corners[corner % 3], to = element->corners[(corner + 1) % 3];
        const kerf_draft_point *points = draft->points.items;
        if (!element->reached || points[from].side != 0 || points[to].side != 0) continue;
        double share = find_tip(swath, points[from].position, points[to].position, hair, first_pass);
        uint32_t *tip = key_map_at(&edges, edge_key(from, to));
        if (share > 0 && *tip == KERF_NONE) *tip = kerf_draft_add_between(draft, from, to, share);
    }
    if (draft->points.count > old_count) kerf_draft_split_edges(draft, &edges);
    return draft->points.count > old_count;
}

/* A facet's points. Returns how many. */
static uint32_t facet_of(const kerf_draft *draft, size_t corner, uint32_t points[3]) {
    uint32_t count = draft->order - 1;
    for (uint32_t k = 0; k < count; k++)
        points[k] = draft->elements.items[corner / draft->order].corners[(corner + 1 + k) % draft->order];
    return count;
}

static bool is_severed(const kerf_draft *draft, size_t corner) {
    return draft->elements.items[corner / draft->order].severed >> corner % draft->order & 1;
}

static void spare(kerf_draft *draft, size_t corner) {
    draft->elements.items[corner / draft->order].severed &= (uint8_t) ~(1U << corner % draft->order);
}

static void spare_uncovered_facets(kerf_draft *draft, const kerf_swath *swath) {
    const kerf_draft_point *points = draft->points.items;
    for (size_t corner = 0; corner < draft->elements.count * draft->order; corner++) {
        if (!is_severed(draft, corner)) continue;
        uint32_t facet[3] = {0}, count = facet_of(draft, corner, facet);
        if (!kerf_swath_covers(swath, vec3_lerp(points[facet[0]].position, points[facet[count - 1]].position, 0.5)))
            spare(draft, corner);
    }
}

/* A solid's severed faces hang together in cross-sections. Each parts whole, or not at all. */
static void spare_uncovered_sections(kerf_draft *draft, const kerf_swath *swath) {
    const kerf_draft_point *points = draft->points.items;
    uint32_t *sections = kerf_sets_make(draft->arena, draft->points.count), facet[3] = {0};
    bool *uncovered = KERF_ARENA_ZEROED(draft->arena, bool, draft->points.count);
    for (int pass = 0; pass < 3; pass++) {
        for (size_t corner = 0; corner < 4 * draft->elements.count; corner++) {
            if (!is_severed(draft, corner)) continue;
            facet_of(draft, corner, facet);
            for (size_t k = 0; k < 3; k++) {
                uint32_t from = facet[k], to = facet[(k + 1) % 3];
                bool *open = &uncovered[kerf_sets_root(sections, from)];
                if (pass == 0) kerf_sets_join(sections, from, to);
                if (pass == 1) *open |= !kerf_swath_covers_segment(swath, points[from].position, points[to].position);
                if (pass == 2 && *open) spare(draft, corner);
            }
        }
    }
}

static bool slit(kerf_draft *draft, kerf_blade blade) {
    /* A blade that ends on a solid's very outline covers it. */
    double hair = kerf_draft_hair(draft);
    blade.reach += draft->order == 3 ? 0 : hair;
    kerf_swath swath = kerf_blade_swath(&blade);
    kerf_draft_measure_sides(draft, blade.plane);
    if (!mark_reached(draft, &swath)) return false;
    kerf_draft_split_crossed(draft);
    for (int pass = 0; draft->order == 3 && blade.corner_count && pass < MAX_TIP_PASSES; pass++)
        if (!add_tips(draft, &swath, hair, pass == 0)) break;
    const uint32_t *across = kerf_draft_sever_plane(draft);
    if (blade.corner_count) (draft->order == 4 ? spare_uncovered_sections : spare_uncovered_facets)(draft, &swath);
    return kerf_draft_part(draft, across);
}

/* ---- Blades with a width ---- */

/* Takes the mark off each element that lies wholly in front of one of the sides. Returns whether any keeps it. */
static bool narrow_reach(kerf_draft *draft, const kerf_plane *sides, uint32_t side_count, double hair) {
    bool any = false;
    for (kerf_draft_element *each = draft->elements.items; each < draft->elements.items + draft->elements.count;
         each++) {
        for (uint32_t i = 0; i < side_count && each->reached; i++) {
            double nearest = HUGE_VAL;
            for (uint32_t k = 0; k < draft->order; k++)
                nearest = real_min(nearest, plane_distance(sides[i], draft->points.items[each->corners[k]].position));
            each->reached = nearest < -hair;
        }
        any |= each->reached;
    }
    return any;
}

/* Leaves the mark on the elements behind all the sides, once it has split those that they cross. */
static bool enclose(kerf_draft *draft, const kerf_plane *sides, uint32_t side_count, double hair) {
    for (size_t i = 0; i < draft->elements.count; i++)
        draft->elements.items[i].reached = !draft->elements.items[i].gone;
    for (uint32_t i = 0; i < side_count; i++) {
        if (!narrow_reach(draft, sides + i, side_count - i, hair)) return false;
        kerf_draft_measure_sides(draft, sides[i]);
        kerf_draft_split_crossed(draft);
        for (kerf_draft_element *each = draft->elements.items; each < draft->elements.items + draft->elements.count;
             each++)
            for (uint32_t k = 0; k < draft->order; k++)
                each->reached &= draft->points.items[each->corners[k]].side <= 0;
    }
    return true;
}

static bool burn(kerf_draft *draft, const kerf_blade *blade) {
    kerf_swath swath = kerf_blade_swath(blade);
    kerf_plane plane = blade->plane;
    double hair = kerf_draft_hair(draft), half = real_max(blade->width, NARROWEST_SLOT * hair) / 2;
    bool any = false;
    for (const kerf_leaf *leaf = swath.leaves; leaf < swath.leaves + swath.leaf_count; leaf++) {
        kerf_plane sides[MAX_SLOT_SIDES] = {{plane.normal, plane.offset + half},
                                            {vec3_negate(plane.normal), half - plane.offset}};
        memcpy(sides + 2, leaf->sides, leaf->side_count * sizeof *sides);
        if (!enclose(draft, sides, leaf->side_count + 2, hair)) continue;
        for (kerf_draft_element *each = draft->elements.items; each < draft->elements.items + draft->elements.count;
             each++) {
            each->gone |= each->reached;
            any |= each->reached;
            for (uint32_t k = 0; k < draft->order && each->reached; k++) {
                kerf_draft_point *point = &draft->points.items[each->corners[k]];
                point->lip = plane_distance(plane, point->position) > 0 ? 1 : -1;
            }
        }
    }
    if (!any) return false;
    kerf_simplices simplices = kerf_draft_simplices(draft);
    kerf_draft_part(draft, kerf_simplices_across(&simplices, draft->arena));
    return true;
}

bool kerf_draft_slice(kerf_draft *draft, const kerf_blade *blade) {
    return blade->width > 0 ? burn(draft, blade) : slit(draft, *blade);
}
