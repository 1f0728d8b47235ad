/* What can be asked of a shape: its mass, its extent and its surface. */
#include "geometry/shape.h"

#include "base/memory.h"
#include "math/float_mode.h"

double kerf_shape_volume(const kerf_shape *shape) { return shape->volume; }

static mat3 inertia_of(mat3 spread) {
    mat3 inertia = mat3_scale(spread, -1);
    inertia.x.x = spread.y.y + spread.z.z;
    inertia.y.y = spread.z.z + spread.x.x;
    inertia.z.z = spread.x.x + spread.y.y;
    return inertia;
}

kerf_mass kerf_parts_mass(const kerf_part *parts, size_t count, double density) {
    /* Each solid in turn joins the running total, which moves the centre towards its own. */
    kerf_mass total = {0};
    mat3 spread = {0};
    for (const kerf_part *part = parts; part < parts + count; part++) {
        double own_density = part->material ? part->material->density : density;
        for (size_t i = 0; i < part->solid_count; i++) {
            const kerf_moments *moments = &part->solids[i]->moments;
            double mass = own_density * moments->volume, share = mass / (total.mass + mass);
            kerf_vec3 offset = vec3_sub(pose_apply(part->pose, moments->center), total.center);
            spread = mat3_add(spread, mat3_scale(mat3_turned(moments->spread, part->pose.rotation), own_density));
            spread = mat3_add(spread, mat3_scale(mat3_outer(offset, offset), total.mass * share));
            total.center = vec3_add_scaled(total.center, offset, share);
            total.mass += mass;
        }
    }
    total.inertia = inertia_of(spread);
    return total;
}

kerf_mass kerf_shape_mass(const kerf_shape *shape, double density) {
    if (!shape->level) return kerf_parts_mass(shape->parts, shape->part_count, density);
    const kerf_moments *moments = &shape->level->moments;
    return (kerf_mass){density * moments->volume, moments->center, inertia_of(mat3_scale(moments->spread, density))};
}

kerf_vec3 kerf_shape_furthest(const kerf_shape *shape, kerf_vec3 direction) {
    const kerf_level *level = shape->level;
    if (level) return level->vertices[kerf_points_furthest(level->vertices, level->vertex_count, direction)];
    kerf_vec3 best = VEC3_ZERO;
    bool found = false;
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        kerf_vec3 local = quat_unrotate(part->pose.rotation, direction);
        for (size_t i = 0; i < part->solid_count; i++) {
            kerf_vec3 point = pose_apply(part->pose, kerf_solid_furthest(part->solids[i], local));
            if (!found || vec3_dot(vec3_sub(point, best), direction) > 0) best = point;
            found = true;
        }
    }
    return best;
}

double kerf_shape_distance(const kerf_shape *shape, kerf_vec3 point) {
    if (shape->level) {
        kerf_mesh mesh = kerf_level_mesh(shape->level);
        return shape->volume > 0 && kerf_mesh_winding(&mesh, point) ? 0 : kerf_mesh_distance(&mesh, point);
    }
    double least = 1e300;
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        kerf_vec3 local = pose_unapply(part->pose, point);
        for (size_t i = 0; i < part->solid_count; i++) {
            if (!bounds_overlap(bounds_grown(part->solids[i]->bounds, least), (kerf_bounds){local, local})) continue;
            least = real_min(least, kerf_solid_distance(part->solids[i], local));
        }
    }
    return least;
}

uint32_t kerf_part_source(const kerf_part *part, uint32_t face) {
    if (face >= KERF_FIRST_CAP) return KERF_SOURCE_CAP;
    return face >= KERF_FIRST_PATCH ? KERF_SOURCE_PATCH : part->first_source + face_source(face);
}

bool kerf_shape_was_cut(const kerf_shape *shape) {
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        for (size_t i = 0; i < part->solid_count; i++) {
            if (part->solids[i]->mesh.cut_count) return true;
        }
    }
    return false;
}

typedef struct surface_builder {
    KERF_ARRAY(kerf_vec3) vertices;
    kerf_indices triangles, sources;
} surface_builder;

static void add_to_surface(surface_builder *b, const kerf_mesh *mesh, const kerf_part *part) {
    uint32_t first = (uint32_t)b->vertices.count;
    kerf_array_reserve(b->vertices, b->vertices.count + mesh->vertex_count);
    kerf_array_reserve(b->triangles, b->triangles.count + 3 * mesh->triangle_count);
    kerf_array_reserve(b->sources, b->sources.count + mesh->triangle_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        kerf_array_push(b->vertices, pose_apply(part->pose, mesh->vertices[i]));
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) kerf_array_push(b->triangles, first + mesh->triangles[i]);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        kerf_array_push(b->sources, kerf_part_source(part, mesh->faces[i]));
    }
}

KERF_IN_FLOAT_MODE static kerf_surface *make_surface(const kerf_shape *shape) {
    surface_builder b = {0};
    kerf_arena scratch = {0};
    if (shape->level) {
        kerf_mesh mesh = kerf_level_mesh(shape->level);
        add_to_surface(&b, &mesh, shape->parts);
    }
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        for (size_t i = 0; i < part->solid_count; i++) {
            kerf_mesh mesh = kerf_solid_mesh(part->solids[i], &scratch);
            add_to_surface(&b, &mesh, part);
            kerf_arena_reset(&scratch);
        }
    }
    kerf_arena_free(&scratch);
    kerf_surface *surface = KERF_NEW(kerf_surface, 1);
    *surface = (kerf_surface){b.vertices.items, b.vertices.count, b.triangles.items, b.sources.items, b.sources.count};
    return surface;
}

kerf_surface *kerf_shape_surface(const kerf_shape *shape) {
    kerf_float_mode mode = kerf_float_mode_enter();
    kerf_surface *surface = make_surface(shape);
    kerf_float_mode_leave(mode);
    return surface;
}

void kerf_surface_free(kerf_surface *surface) {
    if (!surface) return;
    free(surface->vertices);
    free(surface->triangles);
    free(surface->sources);
    free(surface);
}
