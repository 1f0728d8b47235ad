/* Splits elements by their edges. Each takes its edges in the order of their new points, so two that share a face split
 * it alike. */
#include "soft/topology/draft.h"

#define HAIR 1e-3     /* of the grain */
#define ROUNDING 3e-7 /* of a position, as a float */
#define SHAVING 0.05  /* of the grain */

static float blend(float from, float to, double share) { return (float)(from + (to - from) * share); }

uint32_t kerf_draft_add_between(kerf_draft *draft, uint32_t from, uint32_t to, double share) {
    kerf_draft_point a = draft->points.items[from], b = draft->points.items[to];
    kerf_draft_point point = {.position = vec3_lerp(a.position, b.position, share),
                              .rest = vec3_lerp(a.rest, b.rest, share),
                              .velocity = vec3_lerp(a.velocity, b.velocity, share),
                              .uv = {blend(a.uv.u, b.uv.u, share), blend(a.uv.v, b.uv.v, share)},
                              .hold = {.body = a.hold.body, .point = vec3_lerp(a.hold.point, b.hold.point, share)},
                              .held = a.held && b.held && a.hold.body == b.hold.body,
                              .lip = (int8_t)(a.lip == b.lip ? a.lip : 0)};
    kerf_array_push(draft->points, point);
    return (uint32_t)draft->points.count - 1;
}

/* Leaves one half in the element's place, and adds the other. False if none of its edges is to be split. */
static bool split_once(kerf_draft *draft, size_t index, kerf_key_map *edges) {
    kerf_draft_element half = draft->elements.items[index];
    uint32_t first = KERF_NONE, ends[2] = {0};
    for (uint32_t a = 0; a < draft->order; a++) {
        for (uint32_t b = a + 1; b < draft->order; b++) {
            uint32_t point = *key_map_at(edges, edge_key(half.corners[a], half.corners[b]));
            if (point >= first) continue;
            first = point;
            ends[0] = a;
            ends[1] = b;
        }
    }
    if (first == KERF_NONE) return false;
    half.touched = true;
    draft->elements.items[index] = half;
    draft->elements.items[index].corners[ends[1]] = half.corners[ends[0]] = first;
    /* The facet between the halves is new. */
    draft->elements.items[index].skin &= (uint8_t) ~(1U << ends[0]);
    half.skin &= (uint8_t) ~(1U << ends[1]);
    kerf_array_push(draft->elements, half);
    return true;
}

void kerf_draft_split_edges(kerf_draft *draft, kerf_key_map *edges) {
    bool *ends = KERF_ARENA_ZEROED(draft->arena, bool, draft->points.count);
    for (size_t i = 0; i <= edges->mask; i++)
        if (edges->values[i] != KERF_NONE) ends[edges->keys[i] >> 32] = true;
    for (size_t i = 0; i < draft->elements.count; i++) {
        bool near = false;
        for (uint32_t k = 0; k < draft->order; k++) near |= ends[draft->elements.items[i].corners[k]];
        while (near && !draft->elements.items[i].gone) near = split_once(draft, i, edges);
    }
}

double kerf_draft_hair(const kerf_draft *draft) {
    double reach = 0;
    for (size_t i = 0; i < draft->points.count; i++)
        reach = real_max(reach, vec3_largest(vec3_abs(draft->points.items[i].position)));
    return HAIR * draft->grain + ROUNDING * reach;
}

void kerf_draft_measure_sides(kerf_draft *draft, kerf_plane plane) {
    kerf_draft_point *points = draft->points.items;
    double hair = kerf_draft_hair(draft), shaving = SHAVING * draft->grain;
    for (size_t i = 0; i < draft->points.count; i++) points[i].side = plane_distance(plane, points[i].position);
    /* A point is backed if an element around it reaches well away from the plane, on its own side. */
    bool *backed = KERF_ARENA_ZEROED(draft->arena, bool, draft->points.count);
    for (size_t i = 0; i < draft->elements.count; i++) {
        const uint32_t *corners = draft->elements.items[i].corners;
        double low = 0, high = 0;
        for (uint32_t k = 0; k < draft->order && !draft->elements.items[i].gone; k++) {
            low = real_min(low, points[corners[k]].side);
            high = real_max(high, points[corners[k]].side);
        }
        for (uint32_t k = 0; k < draft->order; k++)
            backed[corners[k]] |= (points[corners[k]].side > 0 ? high : -low) > shaving;
    }
    for (size_t i = 0; i < draft->points.count; i++)
        if (!backed[i] || fabs(points[i].side) < hair) points[i].side = 0;
}

void kerf_draft_split_crossed(kerf_draft *draft) {
    size_t reached = 0;
    for (size_t i = 0; i < draft->elements.count; i++) reached += draft->elements.items[i].reached;
    kerf_key_map edges = key_map_make(4 * reached, draft->arena);
    for (size_t i = 0; i < draft->elements.count; i++) {
        const kerf_draft_element *element = &draft->elements.items[i];
        for (uint32_t pair = 0; element->reached && pair < draft->order * draft->order; pair++) {
            uint32_t from = element->corners[pair / draft->order], to = element->corners[pair % draft->order];
            double above = draft->points.items[from].side, below = draft->points.items[to].side;
            if (!(above > 0 && below < 0)) continue;
            uint32_t *point = key_map_at(&edges, edge_key(from, to));
            if (*point == KERF_NONE) *point = kerf_draft_add_between(draft, from, to, above / (above - below));
        }
    }
    kerf_draft_split_edges(draft, &edges);
}
