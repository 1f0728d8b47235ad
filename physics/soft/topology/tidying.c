/* Rids a draft of slivers by collapsing edges: one end leaves, and its elements pass to the other. No point moves, so
 * what lay in a cut's plane stays there. The test of links is by Dey, Edelsbrunner, Guha and Nekhayev (1999). */
#include "soft/topology/draft.h"

enum { PASSES = 6, MAX_STAR = 96 };

#define THIN 0.45         /* of the grain: a lower altitude is worth mending */
#define BETTER 0.95       /* of the harm: a collapse must leave less */
#define LONGEST_EDGE 1.5  /* of the longest that the point had */
#define BORDER_SLACK 0.05 /* of the grain: how far a sheet's border may move */
#define VOLUME_SLACK 0.04 /* of the volume around a point: how much a solid's surface may sweep */
#define SPECK 0.03        /* of the volume of a tetrahedron of the grain: so much it may sweep in any case */
#define LEAST_COSINE 0.8  /* of the angle by which a triangle may turn */
#define SKIN_COSINE 0.3   /* the same for skin to stay skin, unless it comes to lie in the cut */

typedef struct tidying {
    kerf_draft *draft;
    uint32_t *heads, *links; /* each point's corners, as a list. An element has four numbers for them */
    double *altitudes;       /* of each element; below 0 until it is needed */
} tidying;

/* The elements around a point, and which of their facets that hold the point lie on the border. */
typedef struct star {
    uint32_t point, count;
    uint32_t elements[MAX_STAR];
    uint8_t border[MAX_STAR]; /* a bit for the corner opposite each */
    bool on_border, charted;
    double harm, longest_edge;
} star;

static const uint32_t *corners_of(const tidying *t, uint32_t element) {
    return t->draft->elements.items[element].corners;
}

static bool holds(const tidying *t, uint32_t element, uint32_t point) {
    return corner_holding(corners_of(t, element), t->draft->order, point) < t->draft->order;
}

static double altitude_of(tidying *t, uint32_t element) {
    if (t->altitudes[element] < 0) {
        kerf_vec3 rests[4] = {0};
        kerf_draft_rests(t->draft, corners_of(t, element), rests);
        t->altitudes[element] = fabs(kerf_simplex_altitude(rests, t->draft->order));
    }
    return t->altitudes[element];
}

/* What a thin element costs a solver. */
static double harm_of(const tidying *t, double altitude) {
    return real_max(THIN / (altitude / t->draft->grain + 1e-9) - 1, 0);
}

/* False if there are too many. */
static bool gather(tidying *t, uint32_t point, star *s) {
    const kerf_draft_point *points = t->draft->points.items;
    double longest = 0;
    s->point = point;
    s->count = 0;
    s->charted = s->on_border = false;
    s->harm = 0;
    for (uint32_t corner = t->heads[point]; corner != KERF_NONE; corner = t->links[corner]) {
        uint32_t element = corner / 4;
        if (t->draft->elements.items[element].gone) continue;
        if (s->count == MAX_STAR) return false;
        s->elements[s->count++] = element;
        s->harm += harm_of(t, altitude_of(t, element));
        for (uint32_t k = 0; k < t->draft->order; k++)
            longest = real_max(
                longest, vec3_length_squared(vec3_sub(points[corners_of(t, element)[k]].rest, points[point].rest)));
    }
    s->longest_edge = sqrt(longest);
    return true;
}

/* How many of a star's elements hold all of some points. */
static uint32_t count_holding(const tidying *t, const star *s, const uint32_t *points, uint32_t count) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t held = 0;
        while (held < count && holds(t, s->elements[i], points[held])) held++;
        found += held == count;
    }
    return found;
}

/* An element's corners without two points. Returns how many. */
static uint32_t corners_without(const tidying *t, uint32_t element, uint32_t a, uint32_t b, uint32_t rest[4]) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < t->draft->order; k++)
        if (corners_of(t, element)[k] != a && corners_of(t, element)[k] != b) rest[count++] = corners_of(t, element)[k];
    return count;
}

static void chart_border(const tidying *t, star *s) {
    for (uint32_t i = 0; i < s->count && !s->charted; i++) {
        s->border[i] = 0;
        for (uint32_t k = 0; k < t->draft->order; k++) {
            uint32_t apex = corners_of(t, s->elements[i])[k], rest[4];
            if (apex != s->point &&
                count_holding(t, s, rest, corners_without(t, s->elements[i], apex, s->point, rest)) != 2)
                s->border[i] |= (uint8_t)(1U << k);
        }
        s->on_border |= s->border[i] != 0;
    }
    s->charted = true;
}

/* ---- Shapes ---- */

static kerf_vec3 normal_of(const kerf_vec3 p[3]) { return vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0])); }

/* Whether an element, at rest or as it stands, still faces the same way with one corner moved. */
static bool keeps_its_face(uint32_t order, kerf_vec3 points[4], uint32_t corner, kerf_vec3 goal, double least_cosine) {
    kerf_vec3 before = order == 3 ? normal_of(points) : vec3(kerf_simplex_measure(points, order), 0, 0);
    points[corner] = goal;
    kerf_vec3 after = order == 3 ? normal_of(points) : vec3(kerf_simplex_measure(points, order), 0, 0);
    return vec3_dot(before, after) > least_cosine * sqrt(vec3_length_squared(before) * vec3_length_squared(after));
}

/* The harm in a star once its point has gone to another; HUGE_VAL if that is not below `limit`. */
static double harm_after(const tidying *t, const star *s, uint32_t goal, double limit) {
    const kerf_draft *draft = t->draft;
    const kerf_draft_point *points = draft->points.items;
    double harm = 0, longest = LONGEST_EDGE * real_max(s->longest_edge, draft->grain);
    for (uint32_t i = 0; i < s->count; i++) {
        if (holds(t, s->elements[i], goal)) continue;
        const uint32_t *corners = corners_of(t, s->elements[i]);
        uint32_t moved = corner_holding(corners, draft->order, s->point) % 4;
        kerf_vec3 rests[4] = {0}, places[4] = {0};
        kerf_draft_rests(draft, corners, rests);
        if (!keeps_its_face(draft->order, rests, moved, points[goal].rest, LEAST_COSINE)) return HUGE_VAL;
        harm += harm_of(t, fabs(kerf_simplex_altitude(rests, draft->order)));
        if (harm >= limit) return HUGE_VAL;
        for (uint32_t k = 0; k < draft->order; k++) {
            if (vec3_length_squared(vec3_sub(rests[k], points[goal].rest)) > longest * longest) return HUGE_VAL;
            places[k] = points[corners[k]].position;
        }
        if (!keeps_its_face(draft->order, places, moved, points[goal].position, 0)) return HUGE_VAL;
    }
    return harm;
}

/* ---- Outlines ---- */

static double distance_to_segment(kerf_vec3 point, kerf_vec3 from, kerf_vec3 to) {
    kerf_vec3 run = vec3_sub(to, from);
    double square = vec3_length_squared(run), share = square > 0 ? vec3_dot(vec3_sub(point, from), run) / square : 0;
    return vec3_distance(point, vec3_add_scaled(from, run, real_clamp(share, 0, 1)));
}

/* A border that is straight either at rest or as it stands may lose a point. The tip of a slit never goes. */
static bool keeps_sheet_border(const tidying *t, const star *s, uint32_t goal) {
    uint32_t neighbors[2], count = 0, rest[4] = {0};
    for (uint32_t i = 0; i < 3 * s->count; i++) {
        if (!(s->border[i / 3] >> i % 3 & 1)) continue;
        if (count == 2) return false;
        corners_without(t, s->elements[i / 3], corners_of(t, s->elements[i / 3])[i % 3], s->point, rest);
        neighbors[count++] = rest[0];
    }
    if (count != 2 || (neighbors[0] != goal && neighbors[1] != goal)) return false;
    const kerf_draft_point *points = t->draft->points.items, *own = &points[s->point], *a = &points[neighbors[0]],
                           *b = &points[neighbors[1]];
    if (s->count > 2 &&
        vec3_dot(vec3_normalize(vec3_sub(a->rest, own->rest)), vec3_normalize(vec3_sub(b->rest, own->rest))) > 0.99)
        return false;
    return real_min(distance_to_segment(own->rest, a->rest, b->rest),
                    distance_to_segment(own->position, a->position, b->position)) < BORDER_SLACK * t->draft->grain;
}

static bool keeps_solid_surface(const tidying *t, const star *s, uint32_t goal) {
    const kerf_draft_point *points = t->draft->points.items;
    double swept = 0, volume = 0, grain = t->draft->grain;
    bool along_surface = false;
    for (uint32_t i = 0; i < s->count; i++) {
        const uint32_t *corners = corners_of(t, s->elements[i]);
        kerf_vec3 rests[4] = {0};
        kerf_draft_rests(t->draft, corners, rests);
        volume += fabs(kerf_simplex_measure(rests, 4));
        for (uint32_t k = 0; k < 4; k++) {
            if (!(s->border[i] >> k & 1)) continue;
            const uint8_t *face = kerf_tetrahedron_faces[k];
            along_surface |= corners[k] != goal && holds(t, s->elements[i], goal);
            swept += fabs(tetrahedron_volume(rests[face[0]], rests[face[1]], rests[face[2]], points[goal].rest));
        }
    }
    return along_surface && swept <= real_max(VOLUME_SLACK * volume, SPECK * grain * grain * grain / 4);
}

static bool keeps_outline(const tidying *t, star *s, uint32_t goal) {
    chart_border(t, s);
    if (!s->on_border) return true;
    if (t->draft->order == 2) return false;
    return t->draft->order == 3 ? keeps_sheet_border(t, s, goal) : keeps_solid_surface(t, s, goal);
}

/* ---- Links ---- */

/* Whether some points, beside the star's own, lie in one of its facets on the border. */
static bool on_border_with(const tidying *t, const star *s, const uint32_t *points, uint32_t count) {
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t facets = s->border[i], held = 0;
        for (; facets && held < count && holds(t, s->elements[i], points[held]); held++)
            facets &= ~(1U << corner_holding(corners_of(t, s->elements[i]), t->draft->order, points[held]));
        if (facets && held == count) return true;
    }
    return false;
}

/* Whatever lies next to both ends must lie next to the edge, inside and on the border alike. Else the collapse would
 * pinch the body, or close a slit. */
static bool keeps_links(tidying *t, const star *s, uint32_t goal) {
    star other;
    if (!gather(t, goal, &other)) return false;
    chart_border(t, &other);
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t rest[4] = {0}, count = corners_without(t, s->elements[i], s->point, goal, rest);
        for (uint32_t subset = 1; subset < 1U << count; subset++) {
            uint32_t points[4] = {goal}, size = 1;
            for (uint32_t k = 0; k < count; k++)
                if (subset >> k & 1) points[size++] = rest[k];
            if (!count_holding(t, &other, points + 1, size - 1)) continue;
            if (!count_holding(t, s, points, size)) return false;
            if (on_border_with(t, s, points + 1, size - 1) && on_border_with(t, &other, points + 1, size - 1) &&
                !on_border_with(t, s, points, size))
                return false;
        }
    }
    return true;
}

/* ---- Collapsing ---- */

static bool may_go_to(const kerf_draft_point *point, const kerf_draft_point *goal) {
    return (!point->held || (goal->held && goal->hold.body == point->hold.body)) && (!point->lip || goal->lip);
}

/* A thin strip of skin beside a cut may be drawn out across the opening. It is then part of the cap. */
static void peel_turned_skin(tidying *t, uint32_t corner, uint32_t goal) {
    const kerf_draft_point *points = t->draft->points.items;
    kerf_draft_element *element = &t->draft->elements.items[corner / 4];
    for (uint32_t k = 0; k < 4 && points[goal].lip; k++) {
        uint32_t rest[4] = {0}, point = element->corners[corner % 4];
        if (k == corner % 4 || !(element->skin >> k & 1)) continue;
        corners_without(t, corner / 4, point, element->corners[k], rest);
        kerf_vec3 facet[4] = {points[point].rest, points[rest[0]].rest, points[rest[1]].rest};
        double least_cosine = points[rest[0]].lip && points[rest[1]].lip ? LEAST_COSINE : SKIN_COSINE;
        if (!keeps_its_face(3, facet, 0, points[goal].rest, least_cosine)) element->skin &= (uint8_t) ~(1U << k);
    }
}

/* A tetrahedron is about to be flattened. If its facet opposite one end of the edge is skin, then what lies behind the
 * one opposite the other end comes to the surface in its place. */
static void hand_on_skin(tidying *t, uint32_t flat, uint32_t bared, uint32_t shared) {
    kerf_draft_element *elements = t->draft->elements.items;
    if (!(elements[flat].skin >> corner_holding(elements[flat].corners, 4, bared) & 1)) return;
    uint32_t edge[4] = {0};
    corners_without(t, flat, bared, shared, edge);
    for (uint32_t corner = t->heads[bared]; corner != KERF_NONE; corner = t->links[corner]) {
        uint32_t other = corner / 4;
        if (other == flat || elements[other].gone || !holds(t, other, edge[0]) || !holds(t, other, edge[1])) continue;
        for (uint32_t k = 0; k < 4; k++)
            if (k != corner % 4 && corner_holding(edge, 2, elements[other].corners[k]) == 2)
                elements[other].skin |= (uint8_t)(1U << k);
    }
}

static void mind_skin(tidying *t, uint32_t point, uint32_t goal) {
    for (uint32_t corner = t->heads[point]; corner != KERF_NONE; corner = t->links[corner])
        if (!t->draft->elements.items[corner / 4].gone) peel_turned_skin(t, corner, goal);
    for (uint32_t corner = t->heads[point]; corner != KERF_NONE; corner = t->links[corner]) {
        if (t->draft->elements.items[corner / 4].gone || !holds(t, corner / 4, goal)) continue;
        hand_on_skin(t, corner / 4, point, goal);
        hand_on_skin(t, corner / 4, goal, point);
    }
}

static void collapse(tidying *t, uint32_t point, uint32_t goal) {
    if (t->draft->order == 4) mind_skin(t, point, goal);
    for (uint32_t corner = t->heads[point], next; corner != KERF_NONE; corner = next) {
        kerf_draft_element *element = &t->draft->elements.items[corner / 4];
        next = t->links[corner];
        element->gone |= holds(t, corner / 4, goal);
        if (element->gone) continue;
        element->corners[corner % 4] = goal;
        element->touched = element->reached = true;
        t->altitudes[corner / 4] = -1;
        t->links[corner] = t->heads[goal];
        t->heads[goal] = corner;
    }
    t->heads[point] = KERF_NONE;
}

/* Makes the collapse of one of an element's edges that leaves the least share of the harm around the point that goes.
 */
static void mend(tidying *t, uint32_t element) {
    const kerf_draft_point *points = t->draft->points.items;
    uint32_t best[2] = {KERF_NONE, KERF_NONE};
    double least_share = BETTER;
    for (uint32_t a = 0; a < t->draft->order; a++) {
        star s;
        if (!gather(t, corners_of(t, element)[a], &s)) continue;
        for (uint32_t b = 0; b < t->draft->order; b++) {
            uint32_t goal = corners_of(t, element)[b];
            if (a == b || !may_go_to(&points[s.point], &points[goal])) continue;
            double share = harm_after(t, &s, goal, least_share * s.harm) / s.harm;
            if (!(share < least_share) || !keeps_outline(t, &s, goal) || !keeps_links(t, &s, goal)) continue;
            least_share = share;
            best[0] = s.point;
            best[1] = goal;
        }
    }
    if (best[0] != KERF_NONE) collapse(t, best[0], best[1]);
}

void kerf_draft_tidy(kerf_draft *draft) {
    uint32_t count = (uint32_t)draft->elements.count;
    tidying t = {draft, .heads = KERF_ARENA_NEW(draft->arena, uint32_t, draft->points.count)};
    t.links = KERF_ARENA_NEW(draft->arena, uint32_t, 4 * (size_t)count);
    t.altitudes = KERF_ARENA_NEW(draft->arena, double, count);
    memset(t.heads, 0xff, draft->points.count * sizeof *t.heads);
    for (uint32_t i = 0; i < count; i++) {
        t.altitudes[i] = -1;
        for (uint32_t k = 0; k < draft->order; k++) {
            uint32_t *head = &t.heads[draft->elements.items[i].corners[k]];
            t.links[4 * i + k] = *head;
            *head = 4 * i + k;
        }
    }
    /* The thinnest go first. The last passes take again only what a collapse has reached. */
    static const double thresholds[PASSES] = {THIN / 8, THIN / 2, THIN, THIN, THIN, THIN};
    for (int pass = 0; pass < PASSES; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            kerf_draft_element *element = &draft->elements.items[i];
            if (element->gone || !element->touched || (pass > 3 && !element->reached)) continue;
            element->reached = false;
            if (altitude_of(&t, i) < thresholds[pass] * draft->grain) mend(&t, i);
        }
    }
}
