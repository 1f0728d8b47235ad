/* Opens a draft along facets. No element changes its shape: only points are copied. */
#include "base/disjoint_sets.h"
#include "soft/topology/draft.h"

static int8_t side_of(const kerf_draft *draft, const kerf_draft_element *element) {
    double sum = 0;
    for (uint32_t k = 0; k < draft->order; k++) sum += draft->points.items[element->corners[k]].side;
    return (int8_t)((sum > 0) - (sum < 0));
}

/* An element that lies in the plane goes with whichever side is nearer, through its facets. */
static void spread_sides(kerf_draft *draft, const uint32_t *across) {
    kerf_draft_element *elements = draft->elements.items;
    uint32_t *queue = KERF_ARENA_NEW(draft->arena, uint32_t, draft->elements.count), count = 0, order = draft->order;
    for (uint32_t i = 0; i < draft->elements.count; i++) {
        elements[i].side = side_of(draft, &elements[i]);
        if (elements[i].side) queue[count++] = i;
    }
    for (uint32_t next = 0; next < count && count < draft->elements.count; next++) {
        for (uint32_t k = 0; k < order; k++) {
            uint32_t other = simplex_of(across[queue[next] * order + k], order);
            if (elements[other].side) continue;
            elements[other].side = elements[queue[next]].side;
            queue[count++] = other;
        }
    }
}

static bool lies_in_plane(const kerf_draft *draft, const kerf_draft_element *element, uint32_t apex) {
    for (uint32_t k = 0; k < draft->order; k++)
        if (k != apex && draft->points.items[element->corners[k]].side != 0) return false;
    return true;
}

const uint32_t *kerf_draft_sever_plane(kerf_draft *draft) {
    kerf_simplices simplices = kerf_draft_simplices(draft);
    const uint32_t *across = kerf_simplices_across(&simplices, draft->arena);
    spread_sides(draft, across);
    kerf_draft_element *elements = draft->elements.items;
    for (uint32_t corner = 0; corner < simplices.count * draft->order; corner++) {
        kerf_draft_element *element = &elements[simplex_of(corner, draft->order)];
        if (element->side != elements[simplex_of(across[corner], draft->order)].side &&
            lies_in_plane(draft, element, place_in_simplex(corner, draft->order)))
            element->severed |= (uint8_t)(1U << place_in_simplex(corner, draft->order));
    }
    return across;
}

/* Joins the corners that two elements have on the facet between them. */
static void join_across(const kerf_draft *draft, uint32_t *groups, uint32_t first, uint32_t second) {
    uint32_t order = draft->order, own = simplex_of(first, order), other = simplex_of(second, order);
    for (uint32_t k = 0; k < order; k++) {
        if (k == place_in_simplex(first, order)) continue;
        uint32_t point = draft->elements.items[own].corners[k];
        kerf_sets_join(groups, own * order + k,
                       other * order + corner_holding(draft->elements.items[other].corners, order, point));
    }
}

static void join_ring(const kerf_draft *draft, const uint32_t *across, uint32_t start, uint32_t *groups, bool *loose) {
    const kerf_draft_element *elements = draft->elements.items;
    uint32_t order = draft->order, firsts[2] = {KERF_NONE, KERF_NONE}, at = start;
    bool severed = false;
    do {
        severed |= elements[simplex_of(at, order)].severed >> place_in_simplex(at, order) & 1;
        at = across[at];
    } while (at != start);
    do {
        uint32_t *first = &firsts[severed && elements[simplex_of(at, order)].side > 0];
        if (*first == KERF_NONE)
            *first = at;
        else
            join_across(draft, groups, *first, at);
        at = across[at];
    } while (at != start);
    for (uint32_t k = 0; k < order && severed; k++)
        loose[elements[simplex_of(start, order)].corners[k]] |= k != place_in_simplex(start, order);
}

bool kerf_draft_part(kerf_draft *draft, const uint32_t *across) {
    uint32_t order = draft->order, total = (uint32_t)draft->elements.count * order;
    size_t count = draft->points.count;
    uint32_t *groups = kerf_sets_make(draft->arena, total);
    bool *loose = KERF_ARENA_NEW(draft->arena, bool, count), *taken = KERF_ARENA_ZEROED(draft->arena, bool, count);
    for (size_t i = 0; i < count; i++) loose[i] = draft->points.items[i].lip;
    for (uint32_t corner = 0; corner < total; corner++)
        if (across[corner] < corner) join_ring(draft, across, corner, groups, loose);

    /* A group's root is its lowest corner, so the others find their point there. */
    for (uint32_t corner = 0; corner < total; corner++) {
        kerf_draft_element *element = &draft->elements.items[simplex_of(corner, order)];
        uint32_t *point = &element->corners[place_in_simplex(corner, order)], root = kerf_sets_root(groups, corner),
                 old = *point;
        if (!loose[old]) continue;
        if (root != corner) {
            *point = draft->elements.items[simplex_of(root, order)].corners[place_in_simplex(root, order)];
            continue;
        }
        kerf_draft_point copy = draft->points.items[old];
        if (element->side) copy.lip = element->side;
        if (taken[old]) {
            *point = (uint32_t)draft->points.count;
            kerf_array_push(draft->points, copy);
        } else {
            draft->points.items[old] = copy;
        }
        taken[old] = true;
    }
    return draft->points.count > count;
}
