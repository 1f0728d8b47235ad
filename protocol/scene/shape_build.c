/* Builds shapes from their descriptions, each distinct one once. */
#include "scene/shape.h"

#include "base/error.h"
#include "base/material.h"

/* A description with its file opened and its parts built. */
typedef struct recipe {
    const kerf_shape_spec *spec;
    kerf_mesh_def mesh;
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

static kerf_status gather_part(const builder *with, const kerf_part_spec *part, kerf_part_def *def,
                               kerf_bytes *identity) {
    kerf_digest key;
    *def = part->def;
    KERF_TRY(within(build(with, &part->shape, false, &def->shape, &key), "shape", with->error));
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

static kerf_status gather(const builder *with, bool level, recipe *plan) {
    const kerf_shape_spec *spec = plan->spec;
    kerf_write_u8(&plan->identity, (uint8_t)spec->type);
    kerf_write_vec3(&plan->identity, spec->size);
    kerf_write_f64(&plan->identity, spec->radius);
    kerf_write_f64(&plan->identity, spec->height);
    kerf_mesh_write(&plan->identity, &spec->mesh);
    plan->mesh = spec->mesh;
    if (spec->file) {
        const kerf_mesh_file *file;
        KERF_TRY(within(kerf_document_mesh(with->document, with->loader->meshes, spec->file, &file, with->error),
                        "file", with->error));
        kerf_write_u64(&plan->identity, file->id);
        plan->mesh = file->mesh;
    }
    plan->mesh.level = level && spec->type == KERF_SPEC_MESH;
    kerf_write_u8(&plan->identity, plan->mesh.level);

    if (spec->part_count) plan->parts = KERF_ARENA_NEW(&with->document->arena, kerf_part_def, spec->part_count);
    for (size_t i = 0; i < spec->part_count; i++) {
        kerf_status status = gather_part(with, &spec->parts[i], &plan->parts[i], &plan->identity);
        if (status == KERF_OK) continue;
        kerf_error_within(with->error, "parts[%zu]", i);
        return status;
    }
    return KERF_OK;
}

static kerf_status make_mesh(const recipe *plan, kerf_shape **shape, kerf_error *error) {
    kerf_mesh_def scaled = plan->mesh;
    kerf_vec3 *vertices = KERF_NEW(kerf_vec3, scaled.vertex_count);
    for (size_t i = 0; i < scaled.vertex_count; i++) vertices[i] = vec3_mul(scaled.vertices[i], plan->spec->size);
    scaled.vertices = vertices;
    kerf_error cause = {0};
    kerf_status status = kerf_shape_mesh(&scaled, shape, &cause);
    free(vertices);
    if (status == KERF_OK) return KERF_OK;
    if (!plan->spec->file) return kerf_fail(error, status, cause.place, "%s", cause.message);
    return kerf_fail(error, status, "file", "%.200s: %s%s%s", plan->spec->file, cause.place, cause.place[0] ? ": " : "",
                     cause.message);
}

static kerf_status make(const recipe *plan, kerf_shape **shape, kerf_error *error) {
    const kerf_shape_spec *spec = plan->spec;
    switch (spec->type) {
    case KERF_SPEC_BOX: return kerf_shape_box(spec->size, shape, error);
    case KERF_SPEC_SPHERE: return kerf_shape_sphere(spec->radius, shape, error);
    case KERF_SPEC_CAPSULE: return kerf_shape_capsule(spec->radius, spec->height, shape, error);
    case KERF_SPEC_CYLINDER: return kerf_shape_cylinder(spec->radius, spec->height, shape, error);
    case KERF_SPEC_HULL: return kerf_shape_hull(plan->mesh.vertices, plan->mesh.vertex_count, shape, error);
    case KERF_SPEC_MESH: return make_mesh(plan, shape, error);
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

    kerf_shape *built = kerf_shape_cache_find(with->loader->cache, *key);
    if (!built) {
        KERF_TRY(make(&plan, &built, with->error));
        kerf_shape_cache_add(with->loader->cache, *key, built,
                             plan.mesh.vertex_count + plan.mesh.triangle_count + spec->part_count);
    }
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
