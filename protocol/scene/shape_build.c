/* Builds shapes from their descriptions, each distinct one once. */
#include "scene/shape.h"

#include "base/error.h"
#include "base/material.h"
#include "math/bounds.h"
#include "scene/upload.h"

#include <stdio.h>
#include <string.h>

enum { CSG_SAMPLES = 1000 }; /* that one weighs as much as in the cache */

/* A description with its file opened and its parts built. */
typedef struct recipe {
    const kerf_shape_spec *spec;
    kerf_mesh_def mesh;
    kerf_repairs repairs;
    kerf_part_def *parts;
    kerf_bytes identity; /* equal for equal shapes */
} recipe;

typedef struct builder {
    const kerf_loader *loader;
    kerf_document *document;
    kerf_error *error;
} builder;

static kerf_status build(const builder *with, const kerf_shape_spec *spec, bool level, const kerf_shape **shape,
                         kerf_digest *key);

static kerf_status within(kerf_status status, const char *place, kerf_error *error) {
    if (status != KERF_OK) kerf_error_within(error, "%s", place);
    return status;
}

static kerf_status gather_part(const builder *with, const kerf_part_spec *part, bool operand, kerf_part_def *def,
                               kerf_bytes *identity) {
    kerf_digest key;
    *def = part->def;
    size_t warned = with->document->warnings.count;
    kerf_status status = build(with, &part->shape, false, &def->shape, &key);
    KERF_TRY(operand ? status : kerf_document_within(with->document, warned, status, with->error, "shape"));
    kerf_write_bytes(identity, &key, sizeof key);
    kerf_write_vec3(identity, def->position);
    kerf_write_quat(identity, def->rotation);
    kerf_write_text(identity, def->name);
    kerf_write_u8(identity, part->material != NULL);
    if (!part->material) return KERF_OK;
    kerf_arena *arena = &with->document->arena;
    kerf_material *material = KERF_ARENA_NEW(arena, kerf_material, 1);
    KERF_TRY(kerf_material_resolve(part->material, with->loader->materials, arena, material, with->error));
    kerf_material_write(identity, material);
    def->material = material;
    return KERF_OK;
}

static kerf_status gather_operands(const builder *with, recipe *plan) {
    kerf_write_u8(&plan->identity, (uint8_t)plan->spec->op);
    plan->parts = KERF_ARENA_NEW(&with->document->arena, kerf_part_def, 2);
    for (size_t i = 0; i < 2; i++) {
        size_t warned = with->document->warnings.count;
        kerf_status status = gather_part(with, plan->spec->operands[i], true, &plan->parts[i], &plan->identity);
        KERF_TRY(kerf_document_within(with->document, warned, status, with->error, "%s", i ? "b" : "a"));
    }
    return KERF_OK;
}

static void identify_grid(kerf_bytes *identity, const kerf_grid *grid) {
    kerf_write_u32(identity, grid->rows);
    kerf_write_u32(identity, grid->columns);
    if (grid->rows) kerf_write_bytes(identity, grid->values, sizeof *grid->values * grid->rows * grid->columns);
}

static kerf_status gather(const builder *with, bool level, recipe *plan) {
    const kerf_shape_spec *spec = plan->spec;
    kerf_write_u8(&plan->identity, (uint8_t)spec->type);
    if (spec->type == KERF_SPEC_CSG) return gather_operands(with, plan);
    kerf_write_vec3(&plan->identity, spec->size);
    kerf_write_f64(&plan->identity, spec->radius);
    kerf_write_f64(&plan->identity, spec->height);
    plan->mesh = spec->mesh;
    if (spec->uvs.rows) plan->mesh.uvs = spec->uvs.values;
    kerf_mesh_write(&plan->identity, &plan->mesh);
    kerf_write_bytes(&plan->identity, spec->span, sizeof spec->span);
    identify_grid(&plan->identity, &spec->heights);
    identify_grid(&plan->identity, &spec->holes);
    kerf_write_f64(&plan->identity, spec->fit);
    if (spec->content)
        KERF_TRY(
            within(kerf_upload_take(with->document, spec->file, spec->content, with->error), "content", with->error));
    if (spec->file) {
        const kerf_mesh_file *file;
        KERF_TRY(within(kerf_document_mesh(with->document, with->loader->meshes, spec->file, &file, with->error),
                        "file", with->error));
        kerf_write_u64(&plan->identity, file->id);
        plan->mesh = file->mesh;
    }
    plan->mesh.thickness = spec->mesh.thickness;
    kerf_write_f64(&plan->identity, plan->mesh.thickness);
    plan->mesh.level = level && spec->type == KERF_SPEC_MESH;
    kerf_write_u8(&plan->identity, plan->mesh.level);

    if (spec->part_count) plan->parts = KERF_ARENA_NEW(&with->document->arena, kerf_part_def, spec->part_count);
    for (size_t i = 0; i < spec->part_count; i++) {
        size_t warned = with->document->warnings.count;
        kerf_status status = gather_part(with, &spec->parts[i], false, &plan->parts[i], &plan->identity);
        KERF_TRY(kerf_document_within(with->document, warned, status, with->error, "parts[%zu]", i));
    }
    return KERF_OK;
}

/* Only the vertices that a triangle uses count. */
static void fit(kerf_vec3 *vertices, const kerf_mesh_def *mesh, double length) {
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) bounds = bounds_with(bounds, vertices[mesh->triangles[i]]);
    double longest = vec3_largest(vec3_sub(bounds.high, bounds.low));
    if (!(longest > 0 && isfinite(longest))) return; /* it is refused as it stands */
    kerf_vec3 center = bounds_center(bounds);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        vertices[i] = vec3_scale(vec3_sub(vertices[i], center), length / longest);
}

static kerf_status make_mesh(recipe *plan, kerf_shape **shape, kerf_error *error) {
    kerf_mesh_def scaled = plan->mesh;
    kerf_vec3 *vertices = KERF_NEW(kerf_vec3, scaled.vertex_count);
    for (size_t i = 0; i < scaled.vertex_count; i++) vertices[i] = vec3_mul(scaled.vertices[i], plan->spec->size);
    if (plan->spec->fit > 0) fit(vertices, &scaled, plan->spec->fit);
    scaled.vertices = vertices;
    scaled.repairs = &plan->repairs;
    kerf_error cause = {0};
    kerf_status status = kerf_shape_mesh(&scaled, shape, &cause);
    free(vertices);
    if (status == KERF_OK) return KERF_OK;
    if (!plan->spec->file) return kerf_fail(error, status, cause.place, "%s", cause.message);
    return kerf_fail(error, status, "file", "%.200s: %s%s%s", plan->spec->file, cause.place, cause.place[0] ? ": " : "",
                     cause.message);
}

static kerf_status make_heightfield(const kerf_shape_spec *spec, kerf_shape **shape, kerf_error *error) {
    const kerf_grid *heights = &spec->heights;
    uint32_t *cells = KERF_NEW(uint32_t, spec->holes.rows);
    for (size_t i = 0; i < spec->holes.rows; i++)
        cells[i] = (uint32_t)(spec->holes.values[2 * i] * (heights->columns - 1) + spec->holes.values[2 * i + 1]);
    kerf_heightfield_def def = {.rows = heights->rows,
                                .columns = heights->columns,
                                .heights = heights->values,
                                .size_x = spec->span[0],
                                .size_z = spec->span[1],
                                .holes = cells,
                                .hole_count = spec->holes.rows};
    kerf_status status = kerf_shape_heightfield(&def, shape, error);
    free(cells);
    return status;
}

static bool holds(const kerf_document *document, const kerf_shape *shape) {
    for (size_t i = 0; i < document->shapes.count; i++)
        if (document->shapes.items[i] == shape) return true;
    return false;
}

/* Once for each document that uses the shape. */
static void warn_of_repairs(const recipe *plan, const kerf_shape *shape, kerf_document *document) {
    const kerf_repairs *done = &plan->repairs;
    const struct {
        const char *what;
        size_t count;
    } repairs[] = {{"vertices welded", done->welded_vertices},     {"T-junctions closed", done->closed_junctions},
                   {"triangles dropped", done->dropped_triangles}, {"triangles turned", done->turned_triangles},
                   {"holes patched", done->patched_holes},         {"sheets thickened", done->thickened_sheets}};
    char list[256] = "";
    for (size_t i = 0; i < KERF_COUNT_OF(repairs); i++) {
        size_t used = strlen(list);
        if (repairs[i].count)
            snprintf(list + used, sizeof list - used, "%s%s: %zu", used ? ", " : "", repairs[i].what, repairs[i].count);
    }
    if (!list[0] || holds(document, shape)) return;
    kerf_error_set(kerf_array_add(document->warnings), KERF_INVALID, "", "%.200s was repaired (%s)",
                   plan->spec->file ? plan->spec->file : "the mesh", list);
}

static kerf_status make(recipe *plan, kerf_shape **shape, kerf_error *error) {
    const kerf_shape_spec *spec = plan->spec;
    switch (spec->type) {
    case KERF_SPEC_BOX: return kerf_shape_box(spec->size, shape, error);
    case KERF_SPEC_SPHERE: return kerf_shape_sphere(spec->radius, shape, error);
    case KERF_SPEC_CAPSULE: return kerf_shape_capsule(spec->radius, spec->height, shape, error);
    case KERF_SPEC_CYLINDER: return kerf_shape_cylinder(spec->radius, spec->height, shape, error);
    case KERF_SPEC_HULL: return kerf_shape_hull(plan->mesh.vertices, plan->mesh.vertex_count, shape, error);
    case KERF_SPEC_MESH: return make_mesh(plan, shape, error);
    case KERF_SPEC_HEIGHTFIELD: return make_heightfield(spec, shape, error);
    case KERF_SPEC_CSG: return kerf_shape_csg(spec->op, &plan->parts[0], &plan->parts[1], shape, error);
    case KERF_SPEC_COMPOUND: break;
    }
    return kerf_shape_compound(plan->parts, spec->part_count, shape, error);
}

static kerf_status build(const builder *with, const kerf_shape_spec *spec, bool level, const kerf_shape **shape,
                         kerf_digest *key) {
    recipe plan = {.spec = spec};
    kerf_status status = gather(with, level, &plan);
    *key = kerf_digest_of(plan.identity.items, plan.identity.count);
    kerf_array_free(plan.identity);
    KERF_TRY(status);

    kerf_shape *built = kerf_shape_cache_find(with->loader->cache, *key, &plan.repairs);
    if (!built) {
        KERF_TRY(make(&plan, &built, with->error));
        size_t samples = (size_t)spec->heights.rows * spec->heights.columns;
        if (spec->type == KERF_SPEC_CSG) samples = CSG_SAMPLES;
        kerf_shape_cache_add(with->loader->cache, *key, built, &plan.repairs,
                             plan.mesh.vertex_count + plan.mesh.triangle_count + spec->part_count + 3 * samples);
    }
    warn_of_repairs(&plan, built, with->document);
    kerf_array_push(with->document->shapes, built);
    *shape = built;
    return KERF_OK;
}

kerf_status kerf_shape_build(const kerf_shape_spec *spec, bool level, const kerf_loader *loader,
                             kerf_document *document, const kerf_shape **shape, kerf_error *error) {
    kerf_digest key;
    return build(&(builder){loader, document, error}, spec, level, shape, &key);
}

bool kerf_shape_is_primitive(const kerf_shape_spec *spec) { return spec->type <= KERF_SPEC_CYLINDER; }
