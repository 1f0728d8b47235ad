#include "geometry/hull.h"

#include "base/memory.h"
#include "geometry/quickhull.h"

#include <string.h>

/* Facets within this part of a hull's length of one plane are one face. */
#define FLATNESS 5e-6
/* However small a hull is beside its tolerance, it falls short by no more than this part of its own size. */
#define GREATEST_SHORTFALL 0.04

enum { MAX_FACETS = 2 * KERF_MAX_HULL_VERTICES, MAX_CORNERS = 3 * MAX_FACETS };

typedef struct polygon {
    kerf_vec3 normal;
    uint16_t first_corner, corner_count;
} polygon;

/* A polytope whose facets are being merged into polygons. */
typedef struct merger {
    kerf_polytope polytope;
    double flatness;
    kerf_vec3 vertices[KERF_MAX_HULL_VERTICES]; /* from the centre */
    uint8_t degrees[KERF_MAX_HULL_VERTICES];    /* how many polygons meet at each */
    polygon polygons[MAX_FACETS];
    uint8_t corners[MAX_CORNERS];
    uint32_t vertex_count, polygon_count, corner_count;
    uint32_t owners[MAX_FACETS]; /* each facet's polygon */
} merger;

typedef struct hull_block {
    kerf_hull *hull;
    float *columns;
    vec3f *vertices;
    kerf_hull_face *faces;
    uint16_t *fan_starts;
    uint8_t *corners, *fans;
} hull_block;

static size_t padded_count(size_t vertex_count) {
    return (vertex_count + KERF_HULL_GROUP - 1) / KERF_HULL_GROUP * KERF_HULL_GROUP;
}

static hull_block allocate_hull(uint32_t vertex_count, uint32_t face_count, size_t corner_count) {
    size_t size = sizeof(kerf_hull) + (padded_count(vertex_count) + vertex_count) * sizeof(vec3f) +
                  face_count * sizeof(kerf_hull_face) + (vertex_count + 1) * sizeof(uint16_t) + 2 * corner_count;
    size += size % sizeof(float);
    hull_block block = {.hull = kerf_reallocate(NULL, 1, size)};
    block.columns = (float *)(block.hull + 1);
    block.faces = (kerf_hull_face *)(block.columns + 3 * padded_count(vertex_count));
    block.fan_starts = (uint16_t *)(block.faces + face_count);
    block.fans = (uint8_t *)(block.fan_starts + vertex_count + 1);
    block.corners = block.fans + corner_count;
    block.vertices = (vec3f *)(void *)((char *)block.hull + size) - vertex_count;
    *block.hull = (kerf_hull){.vertex_count = vertex_count,
                              .face_count = face_count,
                              .vertices = block.vertices,
                              .faces = block.faces,
                              .corners = block.corners,
                              .fan_starts = block.fan_starts,
                              .fans = block.fans};
    return block;
}

/* Works out the columns and the fans from the rest. */
static kerf_hull *index_hull(const hull_block *block) {
    const kerf_hull *hull = block->hull;
    for (size_t i = 0; i < padded_count(hull->vertex_count); i++) {
        vec3f vertex = hull->vertices[i < hull->vertex_count ? i : 0];
        float *x = block->columns + (kerf_hull_column(hull, i) - block->columns);
        x[0] = vertex.x;
        x[KERF_HULL_GROUP] = vertex.y;
        x[(size_t)2 * KERF_HULL_GROUP] = vertex.z;
    }
    uint16_t *ends = memset(block->fan_starts, 0, (hull->vertex_count + 1) * sizeof *ends);
    for (const uint8_t *corner = block->corners; corner < block->corners + (block->corners - block->fans); corner++)
        ends[*corner]++;
    for (size_t i = 0; i < hull->vertex_count; i++) ends[i + 1] += ends[i];
    for (uint32_t face = hull->face_count; face--;)
        for (size_t k = 0; k < hull->faces[face].corner_count; k++)
            block->fans[--ends[hull->corners[hull->faces[face].first_corner + k]]] = (uint8_t)face;
    return block->hull;
}

/* Renumbers the facets' corners into the merger's own vertices, and returns the centre of the volume. */
static kerf_vec3 gather_vertices(merger *m, const kerf_cloud *cloud, kerf_arena *scratch) {
    uint8_t *names = KERF_ARENA_ZEROED(scratch, uint8_t, cloud->count); /* from 1 */
    kerf_vec3 origin = cloud->points[cloud->corners[0]], moment = VEC3_ZERO;
    double sixfold = 0;
    for (kerf_facet *facet = m->polytope.facets; facet < m->polytope.facets + m->polytope.facet_count; facet++) {
        kerf_vec3 sum = VEC3_ZERO;
        for (size_t k = 0; k < 3; k++) {
            uint32_t point = facet->corners[k];
            if (!names[point]) {
                m->vertices[m->vertex_count++] = vec3_sub(cloud->points[point], origin);
                names[point] = (uint8_t)m->vertex_count;
            }
            facet->corners[k] = names[point] - 1U;
            sum = vec3_add(sum, m->vertices[facet->corners[k]]);
        }
        double weight = fabs(vec3_dot(facet->normal, sum));
        sixfold += weight;
        moment = vec3_add_scaled(moment, sum, weight);
    }
    kerf_vec3 center = vec3_scale(moment, 0.25 / sixfold);
    for (size_t i = 0; i < m->vertex_count; i++) m->vertices[i] = vec3_sub(m->vertices[i], center);
    return vec3_add(origin, center);
}

/* Gives the next polygon all the free facets that continue a seed's plane. Returns how many there are. */
static size_t grow_region(merger *m, uint32_t seed, uint32_t *members) {
    const kerf_facet *facets = m->polytope.facets;
    kerf_vec3 normal = facets[seed].normal, point = m->vertices[facets[seed].corners[0]];
    double slack = m->flatness * vec3_length(normal);
    size_t count = 0;
    members[count++] = seed;
    m->owners[seed] = m->polygon_count;
    for (size_t at = 0; at < count; at++) {
        for (size_t k = 0; k < 3; k++) {
            uint32_t other = facets[members[at]].neighbours[k];
            if (m->owners[other] != KERF_NONE) continue;
            const uint32_t *own = facets[members[at]].corners, *others = facets[other].corners;
            uint32_t far = others[0] + others[1] + others[2] - own[k] - own[(k + 1) % 3];
            if (fabs(vec3_dot(normal, vec3_sub(m->vertices[far], point))) > slack) continue;
            if (vec3_dot(normal, facets[other].normal) <= 0) continue;
            m->owners[other] = m->polygon_count;
            members[count++] = other;
        }
    }
    return count;
}

static bool is_convex(const merger *m, const uint8_t *corners, size_t count, kerf_vec3 normal) {
    for (size_t i = 0; i < count; i++) {
        kerf_triangle turn = {m->vertices[corners[i]], m->vertices[corners[(i + 1) % count]],
                              m->vertices[corners[(i + 2) % count]]};
        double slack = m->flatness * vec3_distance(turn.a, turn.c) * vec3_length(normal);
        if (vec3_dot(triangle_normal(turn), normal) < -slack) return false;
    }
    return true;
}

static void add_triangle(merger *m, const kerf_facet *facet) {
    m->polygons[m->polygon_count++] = (polygon){facet->normal, (uint16_t)m->corner_count, 3};
    for (size_t k = 0; k < 3; k++) {
        m->corners[m->corner_count++] = (uint8_t)facet->corners[k];
        m->degrees[facet->corners[k]]++;
    }
}

/* Adds the region as a polygon, unless its outline is not one convex loop. */
static bool add_polygon(merger *m, const uint32_t *members, size_t count) {
    uint8_t next[KERF_MAX_HULL_VERTICES], start = 0, *corners = m->corners + m->corner_count;
    memset(next, UINT8_MAX, sizeof next);
    kerf_vec3 normal = VEC3_ZERO;
    uint16_t edge_count = 0;
    for (size_t i = 0; i < count; i++) {
        const kerf_facet *facet = &m->polytope.facets[members[i]];
        normal = vec3_add(normal, facet->normal);
        for (size_t k = 0; k < 3; k++) {
            if (m->owners[facet->neighbours[k]] == m->polygon_count) continue;
            start = (uint8_t)facet->corners[k];
            if (next[start] != UINT8_MAX) return false;
            next[start] = (uint8_t)facet->corners[(k + 1) % 3];
            edge_count++;
        }
    }
    for (size_t i = 0; i < edge_count; i++) {
        corners[i] = i ? next[corners[i - 1]] : start;
        if (i && corners[i] == start) return false;
    }
    if (!is_convex(m, corners, edge_count, normal)) return false;
    for (size_t i = 0; i < edge_count; i++) m->degrees[corners[i]]++;
    m->polygons[m->polygon_count++] = (polygon){normal, (uint16_t)m->corner_count, edge_count};
    m->corner_count += edge_count;
    return true;
}

/* Large facets go first, in a few classes, so that a sliver joins a neighbour's plane rather than lends its own. */
static void merge_facets(merger *m) {
    static const double classes[] = {0.05, 1e-3, 1e-6, 0}; /* parts of the largest area, squared */
    double squares[MAX_FACETS], largest = 0;
    uint32_t count = m->polytope.facet_count, members[MAX_FACETS], waiting[MAX_FACETS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        squares[i] = vec3_length_squared(m->polytope.facets[i].normal);
        largest = real_max(largest, squares[i]);
        m->owners[i] = KERF_NONE;
        waiting[i] = i;
    }
    for (size_t rank = 0; rank < KERF_COUNT_OF(classes) && count; rank++) {
        uint32_t seeds[MAX_FACETS] = {0}, seed_count = 0, left = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t facet = waiting[i], large = squares[facet] >= classes[rank] * largest;
            seeds[seed_count] = waiting[left] = facet;
            seed_count += large;
            left += 1 - large;
        }
        count = left;
        for (size_t i = 0; i < seed_count; i++) {
            if (m->owners[seeds[i]] != KERF_NONE) continue;
            size_t size = grow_region(m, seeds[i], members);
            if (size > 1 && add_polygon(m, members, size)) continue;
            for (size_t k = 1; k < size; k++) m->owners[members[k]] = KERF_NONE;
            add_triangle(m, &m->polytope.facets[seeds[i]]);
        }
    }
}

/* A vertex that only two polygons share lies along their edge. Returns whether a polyhedron is left without those. */
static bool drop_edge_vertices(merger *m) {
    uint32_t kept = 0, corner_count = 0;
    for (size_t i = 0; i < m->polygon_count; i++) {
        polygon p = m->polygons[i];
        uint32_t first = corner_count;
        for (size_t k = p.first_corner; k < p.first_corner + p.corner_count; k++) {
            if (m->degrees[m->corners[k]] > 2) m->corners[corner_count++] = m->corners[k];
        }
        if (corner_count - first < 3) return false;
        m->polygons[kept++] = (polygon){p.normal, (uint16_t)first, (uint16_t)(corner_count - first)};
    }
    m->corner_count = corner_count;
    return kept >= 4;
}

static void find_polygons(merger *m, double flatness) {
    m->flatness = flatness;
    m->polygon_count = m->corner_count = 0;
    memset(m->degrees, 0, sizeof m->degrees);
    merge_facets(m);
}

/* The plane of the true corners, unless they are so near a line that only the rounded ones give a sound one. */
static kerf_hull_face polygon_face(const merger *m, polygon p) {
    const uint8_t *corners = m->corners + p.first_corner;
    kerf_vec3 exact = VEC3_ZERO;
    for (size_t k = 2; k < p.corner_count; k++) {
        kerf_triangle fan = {m->vertices[corners[0]], m->vertices[corners[k - 1]], m->vertices[corners[k]]};
        exact = vec3_add(exact, triangle_normal(fan));
    }
    bool agree = vec3_length_squared(vec3_sub(exact, p.normal)) < 1e-8 * vec3_length_squared(p.normal);
    kerf_vec3 normal = vec3_normalize(agree ? exact : p.normal);
    double offset = -1e300;
    for (size_t k = 0; k < p.corner_count; k++) offset = real_max(offset, vec3_dot(normal, m->vertices[corners[k]]));
    return (kerf_hull_face){vec3_narrow(normal), (float)offset, p.first_corner, p.corner_count};
}

static kerf_convex finish(const merger *m, kerf_vec3 center) {
    uint8_t renamed[KERF_MAX_HULL_VERTICES] = {0};
    uint32_t vertex_count = 0;
    for (size_t i = 0; i < m->vertex_count; i++) {
        if (m->degrees[i] > 2) renamed[i] = (uint8_t)vertex_count++;
    }
    hull_block block = allocate_hull(vertex_count, m->polygon_count, m->corner_count);
    kerf_convex convex = {.kind = KERF_CONVEX_HULL, .center = center, .inner_radius = 1e300};
    double outer_square = 0;
    for (size_t i = 0; i < m->vertex_count; i++) {
        if (m->degrees[i] <= 2) continue;
        block.vertices[renamed[i]] = vec3_narrow(m->vertices[i]);
        outer_square = real_max(outer_square, vec3_length_squared(vec3_widen(block.vertices[renamed[i]])));
    }
    convex.outer_radius = sqrt(outer_square);
    for (size_t i = 0; i < m->polygon_count; i++) {
        block.faces[i] = polygon_face(m, m->polygons[i]);
        convex.inner_radius = real_min(convex.inner_radius, block.faces[i].offset);
    }
    for (size_t i = 0; i < m->corner_count; i++) block.corners[i] = renamed[m->corners[i]];
    convex.hull = index_hull(&block);
    return convex;
}

/* Sweeps the points a little way along each axis that the cloud is too thin in. They are left relative to `*origin`. */
static kerf_cloud thicken(kerf_cloud cloud, double least, kerf_vec3 *origin, kerf_arena *scratch) {
    const kerf_vec3 axes[3] = {cloud.axes.x, cloud.axes.y, cloud.axes.z};
    size_t count = cloud.count, room = count;
    for (int axis = 0; axis < 3; axis++) room *= vec3_at(cloud.size, axis) < least ? 2 : 1;
    kerf_vec3 *points = KERF_ARENA_NEW(scratch, kerf_vec3, room);
    *origin = cloud.points[0];
    for (size_t i = 0; i < count; i++) points[i] = vec3_sub(cloud.points[i], *origin);
    for (int axis = 0; axis < 3; axis++) {
        if (vec3_at(cloud.size, axis) >= least) continue;
        kerf_vec3 step = vec3_scale(axes[axis], (least - vec3_at(cloud.size, axis)) / 2);
        for (size_t i = 0; i < count; i++) {
            points[count + i] = vec3_add(points[i], step);
            points[i] = vec3_sub(points[i], step);
        }
        count *= 2;
    }
    return kerf_cloud_measure(points, count);
}

kerf_convex kerf_hull_of_points(const kerf_vec3 *points, size_t count, double tolerance, double *volume,
                                kerf_arena *scratch) {
    kerf_cloud cloud = kerf_cloud_measure(points, count);
    kerf_vec3 origin = VEC3_ZERO;
    double least = real_max(KERF_MIN_SIZE, KERF_LEAST_HULL_ASPECT * cloud.size.x);
    if (real_min(cloud.size.x, real_min(cloud.size.y, cloud.size.z)) < least) {
        cloud = thicken(cloud, least, &origin, scratch);
    }
    merger m;
    m.vertex_count = 0;
    double shortfall = real_min(tolerance / cloud.size.x, GREATEST_SHORTFALL);
    m.polytope = kerf_quickhull(&cloud, KERF_MAX_HULL_VERTICES, shortfall, scratch);
    *volume = m.polytope.volume;
    kerf_vec3 center = vec3_add(origin, gather_vertices(&m, &cloud, scratch));
    find_polygons(&m, FLATNESS * cloud.size.x);
    /* If merging has folded it up, the bare facets are still a polyhedron. */
    if (!drop_edge_vertices(&m)) find_polygons(&m, -1);
    return finish(&m, center);
}

kerf_convex kerf_hull_of_box(kerf_vec3 half) {
    static const uint8_t corners[24] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    hull_block block = allocate_hull(8, 6, sizeof corners);
    memcpy(block.corners, corners, sizeof corners);
    for (size_t i = 0; i < 8; i++) {
        block.vertices[i] = vec3_narrow(vec3_mul(half, vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
    }
    for (int i = 0; i < 6; i++) {
        float sign = i & 1 ? 1 : -1;
        vec3f normal = {i / 2 == 0 ? sign : 0, i / 2 == 1 ? sign : 0, i / 2 == 2 ? sign : 0};
        block.faces[i] = (kerf_hull_face){normal, (float)vec3_at(half, i / 2), (uint16_t)(4 * i), 4};
    }
    return (kerf_convex){.kind = KERF_CONVEX_HULL,
                         .inner_radius = real_min(half.x, real_min(half.y, half.z)),
                         .outer_radius = vec3_length(half),
                         .hull = index_hull(&block)};
}

kerf_hull *kerf_hull_turned(const kerf_hull *hull, kerf_quat rotation) {
    const kerf_hull_face *last = &hull->faces[hull->face_count - 1];
    size_t corner_count = (size_t)last->first_corner + last->corner_count;
    hull_block block = allocate_hull(hull->vertex_count, hull->face_count, corner_count);
    mat3 turn = mat3_from_quat(rotation);
    for (size_t i = 0; i < hull->vertex_count; i++) {
        block.vertices[i] = vec3_narrow(mat3_apply(&turn, vec3_widen(hull->vertices[i])));
    }
    for (size_t i = 0; i < hull->face_count; i++) {
        block.faces[i] = hull->faces[i];
        block.faces[i].normal = vec3_narrow(mat3_apply(&turn, vec3_widen(hull->faces[i].normal)));
    }
    memcpy(block.corners, hull->corners, corner_count);
    return index_hull(&block);
}
