/* Indexed triangles, and what can be measured on them. */
#ifndef KERF_GEOMETRY_MESH_H
#define KERF_GEOMETRY_MESH_H

#include "base/arena.h"
#include "base/bytes.h"
#include "math/bounds.h"

/* A face's number is that of a source triangle, or counts up from one of these. */
#define KERF_FIRST_PATCH 0x40000000U
#define KERF_FIRST_CAP 0x80000000U

/* A mesh is closed if each edge, as a pair of indices, is walked as often one way as the other. */
typedef struct kerf_mesh {
    kerf_vec3 *vertices;
    uint32_t *triangles; /* three vertex indices each, counter-clockwise from outside */
    uint32_t *faces;     /* for each triangle, the flat face that it lies in */
    uint32_t vertex_count, triangle_count;
    uint32_t cut_count; /* of the cuts that led to it, which number its caps */
} kerf_mesh;

/* How a solid's volume lies in space. */
typedef struct kerf_moments {
    double volume;
    kerf_vec3 center;
    mat3 spread; /* the integral of r rᵀ over the volume, with r from the centre */
} kerf_moments;

/* A closed mesh and its measures: one connected part of a solid, with its cavities. */
typedef struct kerf_fragment {
    kerf_mesh mesh;
    kerf_bounds bounds;
    double volume;
    bool in_front; /* of the plane that made it */
} kerf_fragment;

typedef struct kerf_triangle {
    kerf_vec3 a, b, c;
} kerf_triangle;

static inline kerf_triangle mesh_triangle(const kerf_mesh *mesh, size_t index) {
    const uint32_t *corners = mesh->triangles + 3 * index;
    return (kerf_triangle){mesh->vertices[corners[0]], mesh->vertices[corners[1]], mesh->vertices[corners[2]]};
}

/* Its length is twice the triangle's area. */
static inline kerf_vec3 triangle_normal(kerf_triangle t) { return vec3_cross(vec3_sub(t.b, t.a), vec3_sub(t.c, t.a)); }

static inline kerf_bounds triangle_bounds(kerf_triangle t) {
    return bounds_with(bounds_with((kerf_bounds){t.a, t.a}, t.b), t.c);
}

/* Corners are numbered through the whole mesh, three to a triangle. */
static inline uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

static inline double bounds_longest(kerf_bounds a) { return vec3_largest(vec3_sub(a.high, a.low)); }

static inline bool bounds_hold(kerf_bounds outer, kerf_bounds inner) {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           inner.high.x <= outer.high.x && inner.high.y <= outer.high.y && inner.high.z <= outer.high.z;
}

/* An empty mesh with room for this much. */
kerf_mesh kerf_mesh_reserve(size_t vertices, size_t triangles, kerf_arena *arena);

static inline void mesh_add_triangle(kerf_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t face) {
    uint32_t *corners = mesh->triangles + 3 * (size_t)mesh->triangle_count;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    mesh->faces[mesh->triangle_count++] = face;
}

static inline void mesh_flip_triangle(kerf_mesh *mesh, size_t index) {
    uint32_t *corners = mesh->triangles + 3 * index;
    uint32_t second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}

/* Adds all of `other` to a mesh that has room for it. */
void kerf_mesh_append(kerf_mesh *mesh, const kerf_mesh *other);

/* Makes one mesh for each group, of the triangles with that number and only the vertices that they use.
 * A triangle whose group is KERF_NONE is left out. With no `groups`, all are in the one group. */
kerf_mesh *kerf_mesh_separate(const kerf_mesh *mesh, const uint32_t *groups, uint32_t group_count, kerf_arena *arena);

/* A copy on the heap. Give it back with kerf_mesh_free. */
kerf_mesh kerf_mesh_copy(const kerf_mesh *mesh);
void kerf_mesh_free(kerf_mesh *mesh);

kerf_bounds kerf_points_bounds(const kerf_vec3 *points, size_t count);
/* The first of the points that lie furthest along a direction. */
uint32_t kerf_points_furthest(const kerf_vec3 *points, size_t count, kerf_vec3 direction);

double kerf_mesh_area(const kerf_mesh *mesh);

/* Negative for a mesh that faces inwards. These three need a closed mesh. */
double kerf_mesh_volume(const kerf_mesh *mesh);
kerf_moments kerf_mesh_moments(const kerf_mesh *mesh);
/* How often the surface wraps a point: 1 inside a solid, and 0 outside. */
int kerf_mesh_winding(const kerf_mesh *mesh, kerf_vec3 point);
/* A point just behind the largest triangle of a mesh with this volume: in the solid, or beside the cavity. */
kerf_vec3 kerf_mesh_point_behind(const kerf_mesh *mesh, double volume);
/* From the surface, whichever side the point is on. */
double kerf_mesh_distance(const kerf_mesh *mesh, kerf_vec3 point);

kerf_fragment kerf_mesh_fragment(const kerf_mesh *mesh, bool in_front);

uint64_t kerf_mesh_hash(uint64_t hash, const kerf_mesh *mesh);

#endif
