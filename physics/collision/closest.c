#include "collision/closest.h"

#include "collision/support.h"

enum { MAX_ROUNDS = 40 };

#define TOUCHING 1e-10 /* metres: a shorter distance has no direction to trust */

/* A point of b minus a, with the point of a that it came from. */
typedef struct corner {
    kerf_vec3 difference, on_a;
    uint8_t of_a, of_b; /* the vertices */
} corner;

/* Up to three corners, and their weights in the point of their span that is nearest to the origin. */
typedef struct simplex {
    uint32_t count;
    corner corners[3];
    double weights[3];
    kerf_vec3 nearest;
    double square;
} simplex;

static void keep_corner(simplex *best, const corner *p) {
    double square = vec3_length_squared(p->difference);
    if (square >= best->square) return;
    best->count = 1;
    best->corners[0] = *p;
    best->weights[0] = 1;
    best->nearest = p->difference;
    best->square = square;
}

/* These three replace `best` if they find a nearer point. Only spans that hold the new corner p can be nearer. */
static void keep_edge(simplex *best, const corner *p, const corner *q) {
    kerf_vec3 edge = vec3_sub(q->difference, p->difference);
    double along = -vec3_dot(p->difference, edge), length = vec3_length_squared(edge);
    if (along <= 0 || along >= length) {
        keep_corner(best, p);
        return;
    }
    double t = along / length;
    kerf_vec3 nearest = vec3_add_scaled(p->difference, edge, t);
    double square = vec3_length_squared(nearest);
    if (square >= best->square) return;
    best->count = 2;
    best->corners[0] = *p;
    best->corners[1] = *q;
    best->weights[0] = 1 - t;
    best->weights[1] = t;
    best->nearest = nearest;
    best->square = square;
}

static void keep_triangle(simplex *best, const corner *p, const corner *q, const corner *r) {
    kerf_vec3 u = vec3_sub(q->difference, p->difference), v = vec3_sub(r->difference, p->difference);
    kerf_vec3 normal = vec3_cross(u, v), lever = vec3_cross(p->difference, normal);
    double area = vec3_length_squared(normal), of_q = vec3_dot(lever, v), of_r = -vec3_dot(lever, u);
    bool sliver = area <= 1e-24 * vec3_length_squared(u) * vec3_length_squared(v);
    if (sliver || of_q <= 0 || of_r <= 0 || of_q + of_r > area) {
        keep_edge(best, p, q);
        keep_edge(best, p, r);
        return;
    }
    /* Along the normal, not by the weights: that stays exact beside a floor a kilometre wide. */
    double inverse = 1 / area;
    kerf_vec3 nearest = vec3_scale(normal, vec3_dot(normal, p->difference) * inverse);
    double square = vec3_length_squared(nearest);
    if (square >= best->square) return;
    *best = (simplex){3, {*p, *q, *r}, {1 - (of_q + of_r) * inverse, of_q * inverse, of_r * inverse}, nearest, square};
}

/* False if the tetrahedron holds the origin. */
static bool keep_tetrahedron(simplex *best, const corner *p, const corner base[3]) {
    kerf_vec3 edges[3];
    for (size_t k = 0; k < 3; k++) edges[k] = vec3_sub(base[k].difference, p->difference);
    double volume = vec3_dot(vec3_cross(edges[0], edges[1]), edges[2]);
    bool outside = false;
    for (size_t k = 0; k < 3; k++) {
        size_t next = (k + 1) % 3;
        if (vec3_dot(vec3_cross(edges[k], edges[next]), p->difference) * volume < 0) continue;
        outside = true;
        keep_triangle(best, p, &base[k], &base[next]);
    }
    return outside;
}

static corner furthest_back(const kerf_collider *a, const kerf_collider *b, kerf_vec3 shift, kerf_vec3 normal) {
    corner found;
    found.on_a = kerf_furthest(a, normal, &found.of_a);
    found.difference = vec3_add(vec3_sub(kerf_furthest(b, vec3_negate(normal), &found.of_b), found.on_a), shift);
    return found;
}

/* False if there is nothing to recall. */
static bool recall(const kerf_collider *a, const kerf_collider *b, kerf_vec3 shift, const kerf_witness *witness,
                   simplex *span) {
    corner corners[3];
    size_t count = 0;
    for (; count < witness->count && count < 3; count++) {
        uint8_t of_a = witness->of_a[count], of_b = witness->of_b[count];
        if (of_a >= kerf_vertex_count(a) || of_b >= kerf_vertex_count(b)) return false;
        kerf_vec3 on_a = kerf_vertex(a, of_a);
        corners[count] = (corner){vec3_add(vec3_sub(kerf_vertex(b, of_b), on_a), shift), on_a, of_a, of_b};
    }
    if (count == 3) keep_triangle(span, &corners[0], &corners[1], &corners[2]);
    if (count == 0 || span->count == 3) return count != 0;
    if (count > 1) keep_edge(span, &corners[count - 1], &corners[count - 2]);
    keep_corner(span, &corners[count > 1 ? count - 2 : 0]);
    return true;
}

static void report(const simplex *span, kerf_vec3 shift, kerf_vec3 normal, double gap, kerf_closest *closest) {
    kerf_vec3 on_a = VEC3_ZERO;
    for (uint32_t k = 0; k < span->count; k++) on_a = vec3_add_scaled(on_a, span->corners[k].on_a, span->weights[k]);
    *closest = (kerf_closest){.normal = normal,
                              .on_a = on_a,
                              .on_b = vec3_add(on_a, vec3_sub(span->nearest, shift)),
                              .gap = gap - vec3_dot(shift, normal),
                              .on_facet = span->count == 3,
                              .witness.count = (uint8_t)span->count};
    for (uint32_t k = 0; k < span->count; k++) {
        closest->witness.of_a[k] = span->corners[k].of_a;
        closest->witness.of_b[k] = span->corners[k].of_b;
    }
}

bool kerf_closest_find(const kerf_collider *a, const kerf_collider *b, kerf_vec3 shift, kerf_vec3 guess,
                       kerf_witness witness, double enough, kerf_closest *closest) {
    /* Each round finds the next span from the last. */
    simplex spans[2], *span = spans;
    span->count = 0;
    span->square = HUGE_VAL;
    if (!recall(a, b, shift, &witness, span)) {
        corner first = furthest_back(a, b, shift, guess);
        keep_corner(span, &first);
    }
    if (!span->count) return false; /* Something has overflowed. */
    for (int round = 0;; round++) {
        double distance = sqrt(span->square);
        if (distance < TOUCHING) return false;
        kerf_vec3 normal = vec3_scale(span->nearest, 1 / distance);
        corner next = furthest_back(a, b, shift, normal);
        double gap = vec3_dot(next.difference, normal);
        if (gap > enough || distance - gap <= 1e-7 * distance + TOUCHING) {
            report(span, shift, normal, gap, closest);
            return true;
        }

        const simplex *old = span;
        span = &spans[old == spans];
        span->count = 0;
        span->square = old->square;
        if (old->count == 1) keep_edge(span, &next, &old->corners[0]);
        if (old->count == 2) keep_triangle(span, &next, &old->corners[0], &old->corners[1]);
        if (old->count == 3 && !keep_tetrahedron(span, &next, old->corners)) return false;
        if (!(span->square < old->square) || round == MAX_ROUNDS) {
            /* Only rounding is left to gain. The normal may be noisy, so trust the distance over the gap along it. */
            report(old, shift, normal, distance, closest);
            return true;
        }
    }
}
