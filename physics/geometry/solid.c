#include "geometry/solid.h"

#include "base/hash.h"
#include "base/memory.h"
#include "geometry/facets.h"

double kerf_hair_for(kerf_bounds bounds) {
    /* Models are mostly saved in floats, and far from the origin even doubles are coarse. */
    double distance = vec3_largest(vec3_max(vec3_abs(bounds.low), vec3_abs(bounds.high)));
    return 1e-6 * bounds_longest(bounds) + 1e-15 * distance;
}

static kerf_moments primitive_moments(kerf_solid_kind kind, kerf_vec3 half) {
    if (kind == KERF_SOLID_BOX) {
        double volume = 8 * half.x * half.y * half.z;
        return (kerf_moments){volume, VEC3_ZERO, mat3_diagonal(vec3_scale(vec3_mul(half, half), volume / 3))};
    }
    /* A cylinder between the two halves of a ball; either may be missing. */
    double r = half.x, straight = kind == KERF_SOLID_CYLINDER ? half.y : half.y - r;
    double tube = 2 * KERF_PI * r * r * straight;
    double ball = kind == KERF_SOLID_CYLINDER ? 0 : 4 * KERF_PI * r * r * r / 3;
    double across = tube * r * r / 4 + ball * (r * r / 5);
    double along = tube * straight * straight / 3 + ball * (r * r / 5 + 0.75 * r * straight + straight * straight);
    return (kerf_moments){tube + ball, VEC3_ZERO, mat3_diagonal(vec3(across, along, across))};
}

kerf_solid *kerf_solid_primitive(kerf_solid_kind kind, kerf_vec3 half) {
    kerf_solid *solid = KERF_NEW(kerf_solid, 1);
    atomic_init(&solid->references, 1);
    solid->hash = kerf_hash_vec3(kerf_hash_u64(0, kind), half);
    solid->kind = kind;
    solid->half = half;
    solid->moments = primitive_moments(kind, half);
    solid->bounds = bounds_around(VEC3_ZERO, half);
    solid->precision =
        (kerf_precision){kerf_hair_for(solid->bounds), kind == KERF_SOLID_BOX ? 0 : KERF_FACET_ERROR * half.x};
    if (kind == KERF_SOLID_BOX) {
        solid->cells = KERF_NEW(kerf_cell *, 1);
        solid->cells[solid->cell_count++] = kerf_cell_of_box(half);
    }
    return solid;
}

kerf_solid *kerf_solid_of_mesh(const kerf_mesh *mesh, kerf_precision precision, kerf_cell *const *cells,
                               size_t cell_count) {
    kerf_solid *solid = KERF_NEW(kerf_solid, 1);
    atomic_init(&solid->references, 1);
    solid->kind = KERF_SOLID_MESH;
    solid->mesh = kerf_mesh_copy(mesh);
    solid->precision = precision;
    solid->moments = kerf_mesh_moments(mesh);
    solid->bounds = kerf_points_bounds(mesh->vertices, mesh->vertex_count);
    solid->cells = kerf_duplicate(cells, cell_count, sizeof *cells);
    solid->cell_count = cell_count;
    solid->hash = kerf_hash_f64(kerf_hash_f64(kerf_mesh_hash(0, mesh), precision.hair), precision.facet_error);
    for (size_t i = 0; i < cell_count; i++) solid->hash = kerf_hash_u64(solid->hash, cells[i]->hash);
    return solid;
}

kerf_solid *kerf_solid_retain(kerf_solid *solid) {
    atomic_fetch_add_explicit(&solid->references, 1, memory_order_relaxed);
    return solid;
}

void kerf_solid_release(kerf_solid *solid) {
    if (atomic_fetch_sub_explicit(&solid->references, 1, memory_order_acq_rel) != 1) return;
    for (size_t i = 0; i < solid->cell_count; i++) kerf_cell_release(solid->cells[i]);
    free(solid->cells);
    if (solid->tree) kerf_bvh_free(solid->tree);
    free(solid->tree);
    kerf_mesh_free(&solid->mesh);
    free(solid);
}

kerf_mesh kerf_solid_mesh(const kerf_solid *solid, kerf_arena *arena) {
    return solid->kind == KERF_SOLID_MESH ? solid->mesh : kerf_facet_primitive(solid, arena);
}

uint32_t kerf_solid_triangle_count(const kerf_solid *solid) {
    return solid->kind == KERF_SOLID_MESH ? solid->mesh.triangle_count : kerf_facet_count(solid);
}

kerf_convex kerf_solid_round_form(const kerf_solid *solid) {
    double radius = solid->half.x, length = solid->half.y;
    kerf_convex convex = {.axis = {0, 1, 0}, .radius = radius, .inner_radius = real_min(radius, length)};
    if (solid->kind == KERF_SOLID_CYLINDER) {
        convex.kind = KERF_CONVEX_CYLINDER;
        convex.half_length = length;
        convex.outer_radius = sqrt(radius * radius + length * length);
    } else {
        convex.kind = length > radius ? KERF_CONVEX_CAPSULE : KERF_CONVEX_SPHERE;
        convex.half_length = length - radius;
        convex.outer_radius = length;
    }
    return convex;
}

static double toward(double direction, double length) { return direction < 0 ? -length : length; }

kerf_vec3 kerf_solid_furthest(const kerf_solid *solid, kerf_vec3 direction) {
    kerf_vec3 half = solid->half;
    switch (solid->kind) {
    case KERF_SOLID_MESH:
        return solid->mesh.vertices[kerf_points_furthest(solid->mesh.vertices, solid->mesh.vertex_count, direction)];
    case KERF_SOLID_BOX:
        return vec3(toward(direction.x, half.x), toward(direction.y, half.y), toward(direction.z, half.z));
    case KERF_SOLID_CYLINDER: {
        kerf_vec3 outwards = vec3_normalize(vec3(direction.x, 0, direction.z));
        return vec3_add_scaled(vec3(0, toward(direction.y, half.y), 0), outwards, half.x);
    }
    default:
        return vec3_add_scaled(vec3(0, toward(direction.y, half.y - half.x), 0), vec3_normalize(direction), half.x);
    }
}

double kerf_solid_distance(const kerf_solid *solid, kerf_vec3 point) {
    kerf_vec3 half = solid->half;
    switch (solid->kind) {
    case KERF_SOLID_MESH: return kerf_mesh_winding(&solid->mesh, point) ? 0 : kerf_mesh_distance(&solid->mesh, point);
    case KERF_SOLID_BOX: return vec3_length(vec3_max(vec3_sub(vec3_abs(point), half), VEC3_ZERO));
    case KERF_SOLID_CYLINDER: {
        double out = sqrt(point.x * point.x + point.z * point.z) - half.x;
        return vec3_length(vec3_max(vec3(out, fabs(point.y) - half.y, 0), VEC3_ZERO));
    }
    default: {
        double past_end = real_max(fabs(point.y) - (half.y - half.x), 0);
        return real_max(vec3_length(vec3(point.x, past_end, point.z)) - half.x, 0);
    }
    }
}
