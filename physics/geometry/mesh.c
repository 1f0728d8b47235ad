#include "geometry/mesh.h"

#include "base/hash.h"
#include "base/memory.h"

kerf_mesh kerf_mesh_reserve(size_t vertices, size_t triangles, kerf_arena *arena) {
    kerf_mesh mesh = {0};
    mesh.vertices = KERF_ARENA_NEW(arena, kerf_vec3, vertices);
    mesh.triangles = KERF_ARENA_NEW(arena, uint32_t, 3 * triangles);
    mesh.faces = KERF_ARENA_NEW(arena, uint32_t, triangles);
    return mesh;
}

void kerf_mesh_append(kerf_mesh *mesh, const kerf_mesh *other) {
    uint32_t first = mesh->vertex_count;
    for (size_t i = 0; i < other->vertex_count; i++) mesh->vertices[mesh->vertex_count++] = other->vertices[i];
    for (size_t i = 0; i < other->triangle_count; i++) {
        const uint32_t *corners = other->triangles + 3 * i;
        mesh_add_triangle(mesh, first + corners[0], first + corners[1], first + corners[2], other->faces[i]);
    }
}

/* Room for giving parts of a mesh their own vertices. Between parts, `names` is all zero. */
typedef struct renamer {
    const kerf_mesh *whole;
    uint32_t *names; /* for each vertex of the whole, its number in the part, from 1 */
    uint32_t *used;  /* the other way round, from 0 */
} renamer;

/* A part with many corners is quickest named by a pass over all the vertices, and one with few by its corners. */
static uint32_t name_vertices(const renamer *r, const uint32_t *corners, size_t corner_count) {
    uint32_t count = 0, *names = r->names, *used = r->used, vertex_count = r->whole->vertex_count;
    if (corner_count < vertex_count / 4) {
        for (size_t i = 0; i < corner_count; i++) {
            if (names[corners[i]]) continue;
            used[count] = corners[i];
            names[corners[i]] = ++count;
        }
        return count;
    }
    for (size_t i = 0; i < corner_count; i++) names[corners[i]] = 1;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        used[count] = vertex;
        count += names[vertex];
    }
    for (uint32_t i = 0; i < count; i++) names[used[i]] = i + 1;
    return count;
}

static void take_vertices(const renamer *r, kerf_mesh *part, const uint32_t *corners, kerf_arena *arena) {
    size_t corner_count = 3 * (size_t)part->triangle_count;
    uint32_t count = name_vertices(r, corners, corner_count), *names = r->names;
    for (size_t i = 0; i < corner_count; i++) part->triangles[i] = names[corners[i]] - 1;
    part->vertices = KERF_ARENA_NEW(arena, kerf_vec3, count);
    part->vertex_count = count;
    for (size_t i = 0; i < count; i++) {
        part->vertices[i] = r->whole->vertices[r->used[i]];
        names[r->used[i]] = 0;
    }
}

/* Copies each run of triangles in one group to that group's part. */
static void deal_triangles(const kerf_mesh *mesh, const uint32_t *groups, kerf_mesh *parts) {
    for (size_t first = 0, end = 0; first < mesh->triangle_count; first = end) {
        while (end < mesh->triangle_count && groups[end] == groups[first]) end++;
        if (groups[first] == KERF_NONE) continue;
        kerf_mesh *part = &parts[groups[first]];
        size_t bytes = (end - first) * sizeof(uint32_t);
        memcpy(part->triangles + 3 * (size_t)part->triangle_count, mesh->triangles + 3 * first, 3 * bytes);
        memcpy(part->faces + part->triangle_count, mesh->faces + first, bytes);
        part->triangle_count += (uint32_t)(end - first);
    }
}

kerf_mesh *kerf_mesh_separate(const kerf_mesh *mesh, const uint32_t *groups, uint32_t group_count, kerf_arena *arena) {
    uint32_t *counts = KERF_ARENA_ZEROED(arena, uint32_t, group_count);
    if (!groups) counts[0] = mesh->triangle_count;
    for (size_t i = 0; groups && i < mesh->triangle_count; i++) {
        if (groups[i] != KERF_NONE) counts[groups[i]]++;
    }
    kerf_mesh *parts = KERF_ARENA_NEW(arena, kerf_mesh, group_count);
    for (size_t i = 0; i < group_count; i++) {
        parts[i] = kerf_mesh_reserve(0, counts[i], arena);
        parts[i].cut_count = mesh->cut_count;
    }
    if (groups) {
        deal_triangles(mesh, groups, parts);
    } else {
        memcpy(parts->faces, mesh->faces, sizeof(uint32_t) * mesh->triangle_count);
        parts->triangle_count = mesh->triangle_count;
    }
    renamer r = {mesh, KERF_ARENA_ZEROED(arena, uint32_t, mesh->vertex_count), NULL};
    r.used = KERF_ARENA_NEW(arena, uint32_t, mesh->vertex_count + 1);
    for (size_t i = 0; i < group_count; i++) {
        take_vertices(&r, &parts[i], groups ? parts[i].triangles : mesh->triangles, arena);
    }
    return parts;
}

kerf_mesh kerf_mesh_copy(const kerf_mesh *mesh) {
    kerf_mesh copy = *mesh;
    copy.vertices = kerf_duplicate(mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices);
    copy.triangles = kerf_duplicate(mesh->triangles, mesh->triangle_count, 3 * sizeof *mesh->triangles);
    copy.faces = kerf_duplicate(mesh->faces, mesh->triangle_count, sizeof *mesh->faces);
    return copy;
}

void kerf_mesh_free(kerf_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    free(mesh->faces);
    *mesh = (kerf_mesh){0};
}

kerf_bounds kerf_points_bounds(const kerf_vec3 *points, size_t count) {
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) bounds = bounds_with(bounds, points[i]);
    return bounds;
}

uint32_t kerf_points_furthest(const kerf_vec3 *points, size_t count, kerf_vec3 direction) {
    uint32_t best = 0;
    double furthest = 0;
    for (uint32_t i = 1; i < count; i++) {
        double along = vec3_dot(vec3_sub(points[i], points[0]), direction);
        if (along <= furthest) continue;
        furthest = along;
        best = i;
    }
    return best;
}

kerf_fragment kerf_mesh_fragment(const kerf_mesh *mesh, bool in_front) {
    return (kerf_fragment){*mesh, kerf_points_bounds(mesh->vertices, mesh->vertex_count), kerf_mesh_volume(mesh),
                           in_front};
}

double kerf_mesh_area(const kerf_mesh *mesh) {
    double twice = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) twice += vec3_length(triangle_normal(mesh_triangle(mesh, i)));
    return twice / 2;
}

static inline kerf_triangle triangle_from(const kerf_mesh *mesh, size_t index, kerf_vec3 origin) {
    kerf_triangle t = mesh_triangle(mesh, index);
    return (kerf_triangle){vec3_sub(t.a, origin), vec3_sub(t.b, origin), vec3_sub(t.c, origin)};
}

/* Which way an edge passes the x axis. One that meets the axis is nudged, the same way for both of its triangles. */
static int side_of_axis(kerf_vec3 from, kerf_vec3 to) {
    double area = from.y * to.z - from.z * to.y;
    if (area == 0) area = from.z != to.z ? from.z - to.z : to.y - from.y;
    return (area > 0) - (area < 0);
}

int kerf_mesh_winding(const kerf_mesh *mesh, kerf_vec3 point) {
    int winding = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles + 3 * i;
        int above = 0;
        for (size_t k = 0; k < 3; k++) above += mesh->vertices[corners[k]].y > point.y;
        if (above == 0 || above == 3) continue;
        kerf_triangle t = triangle_from(mesh, i, point);
        int side = side_of_axis(t.a, t.b);
        if (side != side_of_axis(t.b, t.c) || side != side_of_axis(t.c, t.a)) continue;
        if (side * vec3_dot(t.a, vec3_cross(t.b, t.c)) > 0) winding += side;
    }
    return winding;
}

kerf_vec3 kerf_mesh_point_behind(const kerf_mesh *mesh, double volume) {
    size_t best = 0;
    double largest = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        double square = vec3_length_squared(triangle_normal(mesh_triangle(mesh, i)));
        if (square <= largest) continue;
        largest = square;
        best = i;
    }
    kerf_triangle t = mesh_triangle(mesh, best);
    if (largest == 0) return t.a;
    /* No mesh has more area than this, so the depth is a small part of its mean thickness. */
    double depth = 0.01 * fabs(volume) / (sqrt(largest) * mesh->triangle_count);
    kerf_vec3 middle = vec3_add_scaled(t.a, vec3_add(vec3_sub(t.b, t.a), vec3_sub(t.c, t.a)), 1.0 / 3);
    return vec3_add_scaled(middle, vec3_normalize(triangle_normal(t)), -depth);
}

static double segment_square(kerf_vec3 from, kerf_vec3 to) {
    kerf_vec3 along = vec3_sub(to, from);
    double square = vec3_length_squared(along);
    double t = square > 0 ? real_clamp(-vec3_dot(from, along) / square, 0, 1) : 0;
    return vec3_length_squared(vec3_add_scaled(from, along, t));
}

/* The squared distance of a triangle from the origin. */
static double triangle_square(kerf_triangle t) {
    kerf_vec3 normal = triangle_normal(t);
    if (vec3_dot(vec3_cross(t.a, t.b), normal) > 0 && vec3_dot(vec3_cross(t.b, t.c), normal) > 0 &&
        vec3_dot(vec3_cross(t.c, t.a), normal) > 0) {
        double height = vec3_dot(t.a, vec3_normalize(normal));
        return height * height;
    }
    return real_min(segment_square(t.a, t.b), real_min(segment_square(t.b, t.c), segment_square(t.c, t.a)));
}

double kerf_mesh_distance(const kerf_mesh *mesh, kerf_vec3 point) {
    double least = 1e300;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        kerf_triangle t = triangle_from(mesh, i, point);
        kerf_bounds bounds = triangle_bounds(t);
        kerf_vec3 gap = vec3_max(VEC3_ZERO, vec3_max(bounds.low, vec3_negate(bounds.high)));
        if (vec3_length_squared(gap) < least) least = real_min(least, triangle_square(t));
    }
    return sqrt(least);
}

/* A mixer that is cheaper than kerf_hash_u64, for the long runs of words. */
static inline uint64_t stir(uint64_t lane, uint64_t word) {
    lane = (lane ^ word) * 0x9e3779b97f4a7c15U;
    return lane ^ lane >> 29;
}

uint64_t kerf_mesh_hash(uint64_t hash, const kerf_mesh *mesh) {
    uint64_t lanes[5] = {mesh->vertex_count, mesh->triangle_count, mesh->cut_count, 0, 0};
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        lanes[0] = stir(lanes[0], kerf_double_bits(mesh->vertices[i].x));
        lanes[1] = stir(lanes[1], kerf_double_bits(mesh->vertices[i].y));
        lanes[2] = stir(lanes[2], kerf_double_bits(mesh->vertices[i].z));
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles + 3 * i;
        lanes[3] = stir(lanes[3], (uint64_t)corners[1] << 32 | corners[0]);
        lanes[4] = stir(lanes[4], (uint64_t)mesh->faces[i] << 32 | corners[2]);
    }
    for (size_t i = 0; i < KERF_COUNT_OF(lanes); i++) hash = kerf_hash_u64(hash, lanes[i]);
    return hash;
}
