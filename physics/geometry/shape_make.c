/* The public constructors: each checks what it is given, and names the place of what it refuses. */
#include "geometry/shape.h"

#include "base/error.h"
#include "base/material.h"
#include "geometry/decompose.h"
#include "geometry/quickhull.h"
#include "geometry/repair.h"
#include "geometry/weld.h"
#include "math/float_mode.h"

#include <stdio.h>

/* A level's open edges are welded across this part of its size. Its gaps may be meant, so they have a limit too. */
#define LEVEL_WELD 1e-6
#define GREATEST_LEVEL_WELD 1e-3 /* metres */

/* The body of a public constructor: makes the call in the library's float mode, with `scratch` to use. */
#define CONSTRUCT(call)                                                                                                \
    kerf_float_mode mode = kerf_float_mode_enter();                                                                    \
    kerf_arena scratch = {0};                                                                                          \
    kerf_status status = (call);                                                                                       \
    kerf_arena_free(&scratch);                                                                                         \
    kerf_float_mode_leave(mode);                                                                                       \
    return status

/* Takes over the references to the solids and the source. */
static kerf_shape *shape_of(kerf_solid **solids, size_t count, kerf_source *source, kerf_arena *scratch) {
    kerf_part part = {.pose = POSE_IDENTITY, .solids = solids, .solid_count = count, .source = source};
    uint32_t source_count = source->primitive ? kerf_solid_triangle_count(*solids) : source->mesh.triangle_count;
    kerf_shape *shape = kerf_shape_assemble(&part, 1, source_count, scratch);
    for (size_t i = 0; i < count; i++) kerf_solid_release(solids[i]);
    kerf_source_release(source);
    return shape;
}

static kerf_shape *primitive(kerf_solid_kind kind, kerf_vec3 half, kerf_arena *scratch) {
    kerf_solid *solid = kerf_solid_primitive(kind, half);
    return shape_of(&solid, 1, kerf_source_of_primitive(solid), scratch);
}

KERF_IN_FLOAT_MODE static kerf_status make_box(kerf_vec3 size, kerf_shape **shape, kerf_arena *scratch,
                                               kerf_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        KERF_TRY(kerf_check_range(vec3_at(size, axis), KERF_MIN_SIZE, KERF_MAX_SIZE, "size", error));
    }
    *shape = primitive(KERF_SOLID_BOX, vec3_scale(size, 0.5), scratch);
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status make_round(kerf_solid_kind kind, double radius, double height, kerf_shape **shape,
                                                 kerf_arena *scratch, kerf_error *error) {
    KERF_TRY(kerf_check_range(radius, KERF_MIN_SIZE, KERF_MAX_SIZE / 2, "radius", error));
    if (kind == KERF_SOLID_SPHERE) height = 2 * radius;
    KERF_TRY(kerf_check_range(height, KERF_MIN_SIZE, KERF_MAX_SIZE, "height", error));
    if (kind == KERF_SOLID_CAPSULE && height < 2 * radius) {
        return kerf_fail(error, KERF_INVALID, "height",
                         "runs from end to end, so must be at least twice the radius (%g), not %g", 2 * radius, height);
    }
    *shape = primitive(kind, vec3(radius, height / 2, radius), scratch);
    return KERF_OK;
}

kerf_status kerf_shape_box(kerf_vec3 size, kerf_shape **shape, kerf_error *error) {
    CONSTRUCT(make_box(size, shape, &scratch, error));
}

kerf_status kerf_shape_sphere(double radius, kerf_shape **shape, kerf_error *error) {
    CONSTRUCT(make_round(KERF_SOLID_SPHERE, radius, 0, shape, &scratch, error));
}

kerf_status kerf_shape_capsule(double radius, double height, kerf_shape **shape, kerf_error *error) {
    CONSTRUCT(make_round(KERF_SOLID_CAPSULE, radius, height, shape, &scratch, error));
}

kerf_status kerf_shape_cylinder(double radius, double height, kerf_shape **shape, kerf_error *error) {
    CONSTRUCT(make_round(KERF_SOLID_CYLINDER, radius, height, shape, &scratch, error));
}

static kerf_status check_count(const void *items, size_t count, size_t least, size_t most, const char *place,
                               kerf_error *error) {
    if (count > most) return kerf_fail(error, KERF_TOO_LARGE, place, "has %zu items; the limit is %zu", count, most);
    if (count >= least && items) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, place, "needs at least %zu, but has %zu", least, items ? count : 0);
}

static kerf_status check_points(const kerf_vec3 *points, size_t count, const char *place, kerf_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (kerf_check_vector(points[i], KERF_MAX_COORDINATE, "", error) == KERF_OK) continue;
        kerf_error_within(error, "%s[%zu]", place, i);
        return KERF_INVALID;
    }
    return KERF_OK;
}

static kerf_status check_extent(kerf_bounds bounds, const char *place, kerf_error *error) {
    double extent = bounds_longest(bounds);
    if (extent >= KERF_MIN_SIZE && extent <= KERF_MAX_SIZE) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, place, "must span from %g to %g m, not %g", KERF_MIN_SIZE, KERF_MAX_SIZE,
                     extent);
}

KERF_IN_FLOAT_MODE static kerf_status make_hull(const kerf_vec3 *points, size_t count, kerf_shape **shape,
                                                kerf_arena *scratch, kerf_error *error) {
    KERF_TRY(check_count(points, count, 4, KERF_MAX_HULL_POINTS, "points", error));
    KERF_TRY(check_points(points, count, "points", error));
    kerf_bounds bounds = kerf_points_bounds(points, count);
    KERF_TRY(check_extent(bounds, "points", error));
    kerf_cloud cloud = kerf_cloud_measure(points, count);
    double hair = kerf_hair_for(bounds);
    if (cloud_is_flat(&cloud) || cloud.size.z <= hair) {
        return kerf_fail(error, KERF_INVALID, "points", "all lie %s, so they enclose no volume",
                         cloud.size.y <= hair ? "on one line" : "in one plane");
    }
    kerf_polytope polytope = kerf_quickhull(&cloud, cloud.count, 0, scratch);
    kerf_mesh facets = kerf_mesh_reserve(0, polytope.facet_count, scratch);
    facets.vertices = (kerf_vec3 *)points;
    facets.vertex_count = cloud.count;
    for (uint32_t i = 0; i < polytope.facet_count; i++) {
        const uint32_t *corners = polytope.facets[i].corners;
        mesh_add_triangle(&facets, corners[0], corners[1], corners[2], i);
    }
    const kerf_mesh *mesh = kerf_mesh_separate(&facets, NULL, 1, scratch);
    kerf_fragment whole = kerf_mesh_fragment(mesh, false);
    kerf_cell *cell = kerf_cell_make(&whole, true, 0, scratch);
    kerf_solid *solid = kerf_solid_of_mesh(mesh, (kerf_precision){.hair = hair}, &cell, 1);
    kerf_mesh_def model = {.vertices = mesh->vertices,
                           .vertex_count = mesh->vertex_count,
                           .triangles = mesh->triangles,
                           .triangle_count = mesh->triangle_count};
    *shape = shape_of(&solid, 1, kerf_source_of_mesh(&model), scratch);
    return KERF_OK;
}

kerf_status kerf_shape_hull(const kerf_vec3 *points, size_t count, kerf_shape **shape, kerf_error *error) {
    CONSTRUCT(make_hull(points, count, shape, &scratch, error));
}

/* Leaves the bounds of the vertices that the triangles use. */
static kerf_status check_mesh(const kerf_mesh_def *def, kerf_bounds *bounds, kerf_error *error) {
    KERF_TRY(check_count(def->vertices, def->vertex_count, 3, KERF_MAX_VERTICES, "vertices", error));
    KERF_TRY(check_count(def->triangles, def->triangle_count, 1, KERF_MAX_TRIANGLES, "triangles", error));
    KERF_TRY(check_points(def->vertices, def->vertex_count, "vertices", error));
    if (def->thickness != 0)
        KERF_TRY(kerf_check_range(def->thickness, KERF_MIN_SIZE, KERF_MAX_SIZE, "thickness", error));
    for (size_t i = 0; def->uvs && i < 2 * def->vertex_count; i++) {
        if (kerf_check_range(def->uvs[i], -KERF_MAX_COORDINATE, KERF_MAX_COORDINATE, "", error) == KERF_OK) continue;
        kerf_error_within(error, "uvs[%zu]", i / 2);
        return KERF_INVALID;
    }
    *bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        if (def->triangles[i] >= def->vertex_count) {
            char place[40];
            snprintf(place, sizeof place, "triangles[%zu]", i / 3);
            return kerf_fail(error, KERF_INVALID, place, "names vertex %lu, but the last one is %zu",
                             (unsigned long)def->triangles[i], def->vertex_count - 1);
        }
        *bounds = bounds_with(*bounds, def->vertices[def->triangles[i]]);
    }
    return check_extent(*bounds, "vertices", error);
}

static kerf_status make_level(const kerf_mesh_def *def, kerf_mesh *mesh, kerf_repairs *repairs, kerf_shape **shape,
                              kerf_arena *scratch, kerf_error *error) {
    uint32_t count = mesh->triangle_count;
    mesh->triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        kerf_triangle t = mesh_triangle(mesh, i);
        const uint32_t *corners = mesh->triangles + 3 * i;
        double longest = bounds_longest(triangle_bounds(t));
        if (vec3_length(triangle_normal(t)) <= 1e-9 * longest * longest + 1e-30) continue;
        mesh_add_triangle(mesh, corners[0], corners[1], corners[2], mesh->faces[i]);
    }
    if (!mesh->triangle_count) return kerf_fail(error, KERF_INVALID, "triangles", "none of them has an area");
    repairs->dropped_triangles += count - mesh->triangle_count;
    if (mesh->triangle_count < count) mesh = kerf_mesh_separate(mesh, NULL, 1, scratch);
    kerf_source *source = def->uvs ? kerf_source_of_mesh(def) : NULL; /* it is never cut, so needs nothing else of it */
    *shape = kerf_shape_level(mesh, source, scratch);
    kerf_source_release(source);
    return KERF_OK;
}

static kerf_shape *shape_of_solids(kerf_fragments repaired, double hair, kerf_source *source, kerf_arena *scratch) {
    double volume = 0;
    for (size_t i = 0; i < repaired.count; i++) volume += repaired.items[i].volume;
    kerf_solid **solids = KERF_ARENA_NEW(scratch, kerf_solid *, repaired.count);
    for (size_t i = 0; i < repaired.count; i++) {
        const kerf_fragment *solid = &repaired.items[i];
        kerf_cells cells = kerf_decompose(solid, solid->volume / volume, hair);
        solids[i] = kerf_solid_of_mesh(&solid->mesh, (kerf_precision){.hair = hair}, cells.items, cells.count);
        kerf_array_free(cells);
    }
    return shape_of(solids, repaired.count, source, scratch);
}

KERF_IN_FLOAT_MODE static kerf_status make_mesh(const kerf_mesh_def *def, kerf_shape **shape, kerf_arena *scratch,
                                                kerf_error *error) {
    kerf_bounds bounds;
    KERF_TRY(check_mesh(def, &bounds, error));
    kerf_repairs repairs = {0};
    double size = bounds_longest(bounds);
    double tolerance = def->level ? real_min(LEVEL_WELD * size, GREATEST_LEVEL_WELD) : KERF_SOLID_WELD * size;
    kerf_mesh mesh = kerf_weld(def, tolerance, &repairs, scratch);
    if (def->level) {
        KERF_TRY(make_level(def, &mesh, &repairs, shape, scratch, error));
    } else {
        kerf_fragments solids;
        double hair = kerf_hair_for(bounds);
        KERF_TRY(kerf_repair(&mesh, hair, def->thickness, &solids, &repairs, scratch, error));
        *shape = shape_of_solids(solids, hair, kerf_source_of_mesh(def), scratch);
    }
    if (def->repairs) *def->repairs = repairs;
    return KERF_OK;
}

kerf_status kerf_shape_mesh(const kerf_mesh_def *def, kerf_shape **shape, kerf_error *error) {
    CONSTRUCT(make_mesh(def, shape, &scratch, error));
}

/* Leaves the part's pose, with a rotation of unit length. */
static kerf_status check_part(const kerf_part_def *def, kerf_pose *pose, kerf_error *error) {
    if (!def->shape) return kerf_fail(error, KERF_INVALID, "shape", "is missing");
    if (def->shape->level) return kerf_fail(error, KERF_INVALID, "shape", "level geometry can't be part of a compound");
    *pose = (kerf_pose){def->position, def->rotation};
    KERF_TRY(kerf_check_vector(pose->position, KERF_MAX_COORDINATE, "position", error));
    KERF_TRY(kerf_check_rotation(&pose->rotation, "rotation", error));
    for (size_t i = 0; i < def->shape->part_count; i++) {
        kerf_vec3 inner = pose_apply(*pose, def->shape->parts[i].pose.position);
        KERF_TRY(kerf_check_vector(inner, KERF_MAX_COORDINATE, "position", error));
    }
    KERF_TRY(kerf_check_text(def->name, KERF_MAX_NAME_BYTES, "name", error));
    return def->material ? kerf_material_check(def->material, error) : KERF_OK;
}

typedef struct compound {
    kerf_part *parts;
    size_t part_count, solid_count, triangle_count, source_count;
} compound;

/* A nested part keeps its own name and material, and takes the outer part's if it has none. */
static kerf_status add_parts(compound *c, const kerf_part_def *def, kerf_pose pose, kerf_error *error) {
    for (size_t i = 0; i < def->shape->part_count; i++) {
        kerf_part part = def->shape->parts[i];
        if (!part.name) part.name = (char *)def->name;
        if (!part.material) part.material = (kerf_material *)def->material;
        part.pose = pose_multiply(pose, part.pose);
        part.first_source += (uint32_t)c->source_count;
        c->parts[c->part_count++] = part;
        c->solid_count += part.solid_count;
        for (size_t k = 0; k < part.solid_count; k++) c->triangle_count += part.solids[k]->mesh.triangle_count;
    }
    c->source_count += def->shape->source_count;
    if (c->solid_count > KERF_MAX_SOLIDS) {
        return kerf_fail(error, KERF_TOO_LARGE, "parts", "hold more than the limit of %d shells", KERF_MAX_SOLIDS);
    }
    if (c->triangle_count <= KERF_MAX_TRIANGLES && c->source_count < KERF_FIRST_PATCH) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "parts", "hold more than the limit of %d triangles", KERF_MAX_TRIANGLES);
}

KERF_IN_FLOAT_MODE static kerf_status make_compound(const kerf_part_def *defs, size_t count, kerf_shape **shape,
                                                    kerf_arena *scratch, kerf_error *error) {
    KERF_TRY(check_count(defs, count, 1, KERF_MAX_PARTS, "parts", error));
    kerf_pose *poses = KERF_ARENA_NEW(scratch, kerf_pose, count);
    size_t room = 0;
    for (size_t i = 0; i < count; i++) {
        kerf_status status = check_part(&defs[i], &poses[i], error);
        if (status != KERF_OK) {
            kerf_error_within(error, "parts[%zu]", i);
            return status;
        }
        room += defs[i].shape->part_count;
    }
    KERF_TRY(check_count(defs, room, 1, KERF_MAX_PARTS, "parts", error));
    compound c = {.parts = KERF_ARENA_NEW(scratch, kerf_part, room)};
    for (size_t i = 0; i < count; i++) KERF_TRY(add_parts(&c, &defs[i], poses[i], error));
    kerf_shape *made = kerf_shape_assemble(c.parts, c.part_count, (uint32_t)c.source_count, scratch);
    double extent = bounds_longest(made->bounds);
    if (extent > KERF_MAX_SIZE) {
        kerf_shape_release(made);
        return kerf_fail(error, KERF_INVALID, "parts", "must span at most %g m, not %g", KERF_MAX_SIZE, extent);
    }
    *shape = made;
    return KERF_OK;
}

kerf_status kerf_shape_compound(const kerf_part_def *parts, size_t count, kerf_shape **shape, kerf_error *error) {
    CONSTRUCT(make_compound(parts, count, shape, &scratch, error));
}
