/* Putting shapes together from solids or a level, and taking them apart. */
#include "geometry/shape.h"

#include "base/hash.h"
#include "base/material.h"
#include "base/memory.h"
#include "geometry/edges.h"
#include "geometry/hull.h"

static bool is_turned(const kerf_part *part) { return !vec3_is_zero(quat_vector(part->pose.rotation)); }

static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? kerf_hash_bytes(hash, text, strlen(text) + 1) : kerf_hash_u64(hash, 0);
}

static uint64_t hash_part(uint64_t hash, const kerf_part *part) {
    hash = kerf_hash_u64(hash_text(hash, part->name), part->material != NULL);
    if (part->material) {
        const kerf_material *m = part->material;
        hash = kerf_hash_f64(kerf_hash_vec3(hash, vec3(m->density, m->friction, m->restitution)), m->hardness);
        hash = hash_text(kerf_hash_f64(hash, m->rolling_resistance), m->appearance);
        hash = kerf_hash_f64(kerf_hash_vec3(hash, m->axis), m->cap_size);
    }
    hash = kerf_hash_quat(kerf_hash_vec3(hash, part->pose.position), part->pose.rotation);
    hash = kerf_hash_u64(kerf_hash_u64(hash, part->first_source), part->solid_count);
    hash = kerf_hash_u64(hash, part->source ? part->source->hash : 0);
    for (size_t i = 0; i < part->solid_count; i++) hash = kerf_hash_u64(hash, part->solids[i]->hash);
    return hash;
}

static kerf_part copy_part(const kerf_part *part) {
    kerf_part copy = *part;
    copy.name = kerf_duplicate_text(part->name);
    if (part->material) {
        copy.material = KERF_NEW(kerf_material, 1);
        *copy.material = kerf_material_copy(part->material);
    }
    kerf_source_retain(copy.source);
    copy.solids = KERF_NEW(kerf_solid *, part->solid_count);
    for (size_t i = 0; i < part->solid_count; i++) copy.solids[i] = kerf_solid_retain(part->solids[i]);
    return copy;
}

static kerf_shape *new_shape(const kerf_part *parts, size_t count, uint32_t source_count) {
    kerf_shape *shape = KERF_NEW(kerf_shape, 1);
    atomic_init(&shape->references, 1);
    shape->bounds = BOUNDS_EMPTY;
    shape->parts = KERF_NEW(kerf_part, count);
    shape->part_count = count;
    shape->source_count = source_count;
    shape->hash = kerf_hash_u64(0, source_count);
    for (size_t i = 0; i < count; i++) {
        shape->parts[i] = copy_part(&parts[i]);
        shape->hash = hash_part(shape->hash, &parts[i]);
    }
    return shape;
}

static kerf_bounds moved(kerf_bounds bounds, kerf_vec3 offset) {
    return (kerf_bounds){vec3_add(bounds.low, offset), vec3_add(bounds.high, offset)};
}

/* A turned part's hulls are the shape's own copies. The others' belong to their cells. */
static void add_convex(kerf_shape *shape, uint32_t part, kerf_convex convex, const kerf_cell *cell,
                       kerf_bounds *convex_bounds) {
    kerf_pose pose = shape->parts[part].pose;
    bool turned = is_turned(&shape->parts[part]);
    convex.part = part;
    convex.center = pose_apply(pose, convex.center);
    convex.axis = quat_rotate(pose.rotation, convex.axis);
    if (cell && turned) convex.hull = kerf_hull_turned(convex.hull, pose.rotation);
    kerf_bounds bounds = cell && !turned ? moved(cell->hull_bounds, pose.position) : kerf_convex_bounds(&convex);
    shape->bounds = bounds_union(shape->bounds, bounds);
    if (cell) shape->shortfall = real_max(shape->shortfall, cell->tolerance);
    convex_bounds[shape->convex_count] = bounds;
    shape->convexes[shape->convex_count++] = convex;
}

kerf_bounds kerf_placed_bounds(const kerf_part *part, const kerf_solid *solid) {
    if (!is_turned(part)) return moved(solid->bounds, part->pose.position);
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (int side = 0; side < 6; side++) {
        kerf_vec3 direction = vec3_scale(vec3(side % 3 == 0, side % 3 == 1, side % 3 == 2), side < 3 ? 1 : -1);
        kerf_vec3 furthest = kerf_solid_furthest(solid, quat_unrotate(part->pose.rotation, direction));
        bounds = bounds_with(bounds, pose_apply(part->pose, furthest));
    }
    return bounds;
}

kerf_shape *kerf_shape_assemble(const kerf_part *parts, size_t count, uint32_t source_count, kerf_arena *scratch) {
    kerf_shape *shape = new_shape(parts, count, source_count);
    size_t room = 0;
    for (const kerf_part *part = parts; part < parts + count; part++) {
        for (size_t i = 0; i < part->solid_count; i++) room += part->solids[i]->cells ? part->solids[i]->cell_count : 1;
    }
    shape->convexes = KERF_NEW(kerf_convex, room);
    kerf_bounds *bounds = KERF_ARENA_NEW(scratch, kerf_bounds, room);
    for (uint32_t part = 0; part < count; part++) {
        for (size_t i = 0; i < parts[part].solid_count; i++) {
            const kerf_solid *solid = parts[part].solids[i];
            shape->volume += solid->moments.volume;
            shape->bounds = bounds_union(shape->bounds, kerf_placed_bounds(&parts[part], solid));
            if (!solid->cells) add_convex(shape, part, kerf_solid_round_form(solid), NULL, bounds);
            for (size_t k = 0; solid->cells && k < solid->cell_count; k++) {
                add_convex(shape, part, solid->cells[k]->convex, solid->cells[k], bounds);
            }
        }
    }
    if (room > 1) shape->tree = kerf_bvh_build(bounds, room, scratch);
    return shape;
}

kerf_mesh kerf_level_mesh(const kerf_level *level) {
    return (kerf_mesh){.vertices = level->vertices,
                       .triangles = level->triangles,
                       .faces = level->sources,
                       .vertex_count = (uint32_t)level->vertex_count,
                       .triangle_count = (uint32_t)level->triangle_count};
}

static uint32_t *find_across(const kerf_mesh *mesh, bool *closed) {
    kerf_arena scratch = {0};
    kerf_edges edges = kerf_mesh_edges(mesh, &scratch);
    uint32_t *across = KERF_NEW(uint32_t, 3 * mesh->triangle_count);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t other = opposite_corner(&edges, corner);
        across[corner] = other == KERF_NONE ? KERF_NONE : mesh->triangles[next_corner(next_corner(other))];
    }
    *closed = kerf_edges_are_closed(&edges);
    kerf_arena_free(&scratch);
    return across;
}

/* Of the edge from a corner. An open one stands out on both sides. */
static unsigned ridges_at(const kerf_mesh *mesh, uint32_t corner, uint32_t far) {
    if (far == KERF_NONE) return KERF_RIDGE_IN_FRONT | KERF_RIDGE_BEHIND;
    kerf_vec3 from = mesh->vertices[mesh->triangles[corner]], to = mesh->vertices[mesh->triangles[next_corner(corner)]];
    kerf_vec3 normal = vec3_normalize(triangle_normal(mesh_triangle(mesh, corner / 3))),
              edge = vec3_normalize(vec3_sub(to, from));
    double rise = vec3_dot(vec3_normalize(vec3_reject(vec3_sub(mesh->vertices[far], from), edge)), normal);
    bool folded = vec3_dot(vec3_cross(normal, edge), vec3_sub(mesh->vertices[far], from)) > 0;
    return (rise < -KERF_RIDGE || folded ? KERF_RIDGE_IN_FRONT : 0U) |
           (rise > KERF_RIDGE || folded ? KERF_RIDGE_BEHIND : 0U);
}

static uint8_t *find_ridges(const kerf_mesh *mesh, const uint32_t *across) {
    uint8_t *ridges = KERF_NEW(uint8_t, mesh->triangle_count);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
        ridges[corner / 3] |= (uint8_t)ridges_at(mesh, corner, across[corner]);
    return ridges;
}

kerf_shape *kerf_shape_level(const kerf_mesh *mesh, kerf_source *source, kerf_arena *scratch) {
    kerf_shape *shape = new_shape(&(kerf_part){.pose = POSE_IDENTITY, .source = source}, 1, 0);
    kerf_mesh copy = kerf_mesh_copy(mesh);
    bool closed;
    kerf_level *level = shape->level = KERF_NEW(kerf_level, 1);
    *level = (kerf_level){.vertices = copy.vertices,
                          .triangles = copy.triangles,
                          .across = find_across(mesh, &closed),
                          .vertex_count = copy.vertex_count,
                          .triangle_count = copy.triangle_count,
                          .sources = copy.faces};
    level->ridges = find_ridges(mesh, level->across);
    kerf_moments moments = closed ? kerf_mesh_moments(mesh) : (kerf_moments){0};
    /* One that faces inwards is a room, and has no inside. */
    if (moments.volume > 0) level->moments = moments;
    shape->volume = level->moments.volume;
    shape->hash = kerf_mesh_hash(shape->hash, mesh);
    shape->bounds = kerf_points_bounds(mesh->vertices, mesh->vertex_count);

    kerf_bounds *bounds = KERF_ARENA_NEW(scratch, kerf_bounds, mesh->triangle_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) bounds[i] = triangle_bounds(mesh_triangle(mesh, i));
    shape->tree = kerf_bvh_build(bounds, mesh->triangle_count, scratch);
    return shape;
}

kerf_shape *kerf_shape_retain(const kerf_shape *shape) {
    kerf_shape *shared = (kerf_shape *)shape;
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

static void free_part(kerf_part *part) {
    free(part->name);
    if (part->material) kerf_material_free(part->material);
    free(part->material);
    for (size_t i = 0; i < part->solid_count; i++) kerf_solid_release(part->solids[i]);
    free(part->solids);
    kerf_source_release(part->source);
}

void kerf_shape_release(kerf_shape *shape) {
    if (!shape || atomic_fetch_sub_explicit(&shape->references, 1, memory_order_acq_rel) != 1) return;
    for (size_t i = 0; i < shape->convex_count; i++) {
        if (is_turned(&shape->parts[shape->convexes[i].part])) free((kerf_hull *)shape->convexes[i].hull);
    }
    for (size_t i = 0; i < shape->part_count; i++) free_part(&shape->parts[i]);
    if (shape->level) {
        kerf_mesh mesh = kerf_level_mesh(shape->level);
        kerf_mesh_free(&mesh);
        free(shape->level->across);
        free(shape->level->ridges);
        free(shape->level);
    }
    kerf_bvh_free(&shape->tree);
    free(shape->convexes);
    free(shape->parts);
    free(shape);
}
