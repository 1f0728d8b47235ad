/* Ear clipping (Meisters, "Polygons Have Ears", 1975), in the plane that shows most of the face. */
#include "import/polygon.h"

typedef struct corner {
    double x, y;
    uint32_t vertex;
    bool reflex; /* or flat: only such a corner can lie inside an ear */
    struct corner *previous, *next;
} corner;

static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b) { return a->x == b->x && a->y == b->y; }

/* Lays the face flat, counter-clockwise, by dropping an axis: that rounds nothing, so straight runs stay straight. */
static corner *flatten(const kerf_vec3 *vertices, const uint32_t *indices, size_t count, kerf_arena *scratch) {
    kerf_vec3 first = vertices[indices[0]], normal = vec3_splat(0);
    for (size_t i = 2; i < count; i++)
        normal = vec3_add(normal,
                          vec3_cross(vec3_sub(vertices[indices[i - 1]], first), vec3_sub(vertices[indices[i]], first)));
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (fabs(vec3_at(normal, i)) > fabs(vec3_at(normal, axis))) axis = i;
    double side = vec3_at(normal, axis) < 0 ? -1 : 1;

    corner *ring = KERF_ARENA_NEW(scratch, corner, count);
    for (size_t i = 0; i < count; i++) {
        kerf_vec3 point = vertices[indices[i]];
        ring[i] = (corner){.x = side * vec3_at(point, (axis + 1) % 3),
                           .y = vec3_at(point, (axis + 2) % 3),
                           .vertex = indices[i],
                           .previous = &ring[(i + count - 1) % count],
                           .next = &ring[(i + 1) % count]};
    }
    return ring;
}

/* Updates the corner's mark, and the count of those that have it. */
static void classify(corner *tip, size_t *reflex_count) {
    *reflex_count -= tip->reflex;
    tip->reflex = turn(tip->previous, tip, tip->next) <= 0;
    *reflex_count += tip->reflex;
}

static bool is_ear(const corner *tip) {
    const corner *a = tip->previous, *c = tip->next;
    if (coincide(a, tip) || coincide(tip, c) || coincide(a, c)) return true; /* it covers nothing */
    if (tip->reflex) return false;
    for (const corner *other = c->next; other != a; other = other->next) {
        /* A face with a hole meets itself at both ends of the slit that leads there. */
        if (!other->reflex || coincide(other, a) || coincide(other, tip) || coincide(other, c)) continue;
        if (turn(a, tip, other) >= 0 && turn(tip, c, other) >= 0 && turn(c, a, other) >= 0) return false;
    }
    return true;
}

/* Ears tried for each corner of a face, far more than a simple one needs. Past that, the rest becomes a fan. */
#define TRIES_PER_CORNER 64

void kerf_polygon_triangulate(const kerf_vec3 *vertices, const uint32_t *corners, size_t count, kerf_arena *scratch,
                              uint32_t *triangles) {
    corner *ring = flatten(vertices, corners, count, scratch), *tip = &ring[1];
    size_t reflex_count = 0, tries_left = TRIES_PER_CORNER * count;
    for (size_t i = 0; i < count; i++) classify(&ring[i], &reflex_count);

    for (size_t left = count; left >= 3; left--) {
        /* With no ear, the search comes round to where it began, and that corner goes. */
        for (size_t tried = 0; reflex_count > 0 && tried < left && tries_left > 0 && !is_ear(tip); tried++) {
            tip = tip->next;
            tries_left--;
        }
        corner *previous = tip->previous, *next = tip->next;
        *triangles++ = previous->vertex;
        *triangles++ = tip->vertex;
        *triangles++ = next->vertex;
        previous->next = next;
        next->previous = previous;
        reflex_count -= tip->reflex;
        classify(previous, &reflex_count);
        classify(next, &reflex_count);
        tip = next;
    }
}
