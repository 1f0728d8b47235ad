/* Builds soft shapes from their descriptions. */
#include "scene/soft/soft_body.h"

#include "base/error.h"
#include "geometry/shape.h"
#include "geometry/weld.h"
#include "soft/topology/simplices.h"

#include <string.h>

enum { DEFAULT_GRID = 16, REMEMBERED_FILLINGS = 16 };

#define VOLUME_ERROR 0.1 /* that is worth a warning */
#define SOFT_ENOUGH 0.8  /* of its stiffness: a body that keeps less gets one too */

typedef struct builder {
    const kerf_soft_spec *spec;
    const kerf_loader *loader;
    kerf_document *document;
    kerf_arena scratch;
    kerf_built_soft_shape built;
    kerf_error *error;
} builder;

/* Files split their vertices at seams, where cloth would fall apart. */
static kerf_status open_cloth(builder *b, kerf_cloth_def *cloth) {
    const kerf_mesh_file *file;
    KERF_TRY(kerf_document_mesh(b->document, b->loader->meshes, b->spec->shape.file, &file, b->error));
    kerf_mesh mesh = kerf_weld(&file->mesh, 0, &(kerf_repairs){0}, &b->scratch);
    kerf_simplices triangles = {mesh.triangles, mesh.triangle_count, 3, mesh.vertex_count};
    const uint32_t *origins = kerf_simplices_compact(&triangles, &b->scratch);
    for (size_t i = 0; i < triangles.vertex_count; i++) mesh.vertices[i] = mesh.vertices[origins[i]];
    *cloth = (kerf_cloth_def){mesh.vertices, triangles.vertex_count, triangles.corners, triangles.count, NULL};
    if (!file->mesh.uvs) return KERF_OK;
    double *uvs = KERF_ARENA_NEW(&b->scratch, double, 2 * cloth->vertex_count);
    for (size_t corner = 0; corner < 3 * cloth->triangle_count; corner++) {
        const double *uv =
            file->mesh.uvs + 2 * (size_t)file->mesh.triangles[3 * (size_t)mesh.faces[corner / 3] + corner % 3];
        uvs[2 * (size_t)triangles.corners[corner]] = uv[0];
        uvs[2 * (size_t)triangles.corners[corner] + 1] = file->mesh.uvs_from_top ? 1 - uv[1] : uv[1];
    }
    cloth->uvs = uvs;
    return KERF_OK;
}

static kerf_status make_cloth(builder *b) {
    const kerf_soft_spec *spec = b->spec;
    if (spec->size)
        return kerf_soft_shape_grid(spec->size[0] * spec->shape.size.x, spec->size[1] * spec->shape.size.z,
                                    spec->counts ? (uint32_t)spec->counts[0] : DEFAULT_GRID,
                                    spec->counts ? (uint32_t)spec->counts[1] : DEFAULT_GRID, &b->built.shape, b->error);
    const kerf_mesh_def *mesh = &spec->shape.mesh;
    kerf_cloth_def cloth = {mesh->vertices, mesh->vertex_count, mesh->triangles, mesh->triangle_count,
                            spec->uvs.rows ? spec->uvs.values : NULL};
    kerf_status status = spec->shape.file ? open_cloth(b, &cloth) : KERF_OK;
    if (status == KERF_OK) {
        kerf_vec3 *scaled = KERF_ARENA_NEW(&b->scratch, kerf_vec3, cloth.vertex_count);
        for (size_t i = 0; i < cloth.vertex_count; i++) scaled[i] = vec3_mul(cloth.vertices[i], spec->shape.size);
        cloth.vertices = scaled;
        status = kerf_soft_shape_cloth(&cloth, &b->built.shape, b->error);
    }
    if (status != KERF_OK && spec->shape.file) kerf_error_within(b->error, "file");
    return status;
}

static kerf_status make_frame(builder *b) {
    const kerf_soft_spec *spec = b->spec;
    const kerf_grid *rows = &spec->beams;
    kerf_beam_def *beams = KERF_ARENA_NEW(&b->scratch, kerf_beam_def, rows->rows);
    for (size_t i = 0; i < rows->rows; i++) {
        double row[5] = {0, 0, spec->stiffness, spec->def.yield_strain, spec->def.tear_strain};
        memcpy(row, rows->values + i * rows->columns, rows->columns * sizeof *row);
        beams[i] = (kerf_beam_def){{(uint32_t)row[0], (uint32_t)row[1]}, row[2], row[3], row[4]};
    }
    const kerf_mesh_def *mesh = &spec->shape.mesh;
    kerf_frame_def frame = {mesh->vertices,       mesh->vertex_count, beams, rows->rows, mesh->triangles,
                            mesh->triangle_count, spec->weights.items};
    return kerf_soft_shape_frame(&frame, &b->built.shape, b->error);
}

/* A scene often has a row of the same. */
static bool recall(builder *b) {
    size_t count = b->document->soft_shapes.count;
    for (size_t back = 1; back <= count && back <= REMEMBERED_FILLINGS; back++) {
        const kerf_built_soft_shape *earlier = &b->document->soft_shapes.items[count - back];
        if (earlier->source != b->built.source || earlier->resolution != b->built.resolution ||
            earlier->type != b->built.type)
            continue;
        b->built.shape = kerf_soft_shape_retain(earlier->shape);
        return true;
    }
    return false;
}

static bool has_rim(const kerf_level *level) {
    for (size_t corner = 0; corner < 3 * level->triangle_count; corner++)
        if (level->across[corner] == KERF_NONE) return true;
    return false;
}

/* A balloon's mesh is first taken as level geometry, which is not repaired: a leak must not go unnoticed. */
static kerf_status make_bulk(builder *b) {
    bool hollow = b->spec->type == KERF_SOFT_BALLOON;
    size_t warned = b->document->warnings.count;
    kerf_status status = kerf_shape_build(&b->spec->shape, hollow, b->loader, b->document, &b->built.source, b->error);
    if (status == KERF_OK && b->built.source->level && !has_rim(b->built.source->level))
        status = kerf_shape_build(&b->spec->shape, false, b->loader, b->document, &b->built.source, b->error);
    KERF_TRY(kerf_document_within(b->document, warned, status, b->error, "shape"));
    if (recall(b)) return KERF_OK;
    KERF_TRY((hollow ? kerf_soft_shape_balloon : kerf_soft_shape_solid)(b->built.source, b->spec->resolution,
                                                                        &b->built.shape, b->error));
    double ratio = kerf_soft_shape_volume_ratio(b->built.shape);
    if (fabs(ratio - 1) > VOLUME_ERROR)
        kerf_error_set(kerf_array_add(b->document->warnings), KERF_INVALID, "resolution",
                       "is too low to follow the shape: the body has %.0f%% of its volume", 100 * ratio);
    return KERF_OK;
}

static kerf_status make_shape(builder *b) {
    const kerf_soft_spec *spec = b->spec;
    switch (spec->type) {
    case KERF_SOFT_CLOTH: return make_cloth(b);
    case KERF_SOFT_ROPE:
        return kerf_soft_shape_rope(spec->from, spec->to, spec->resolution, spec->length, &b->built.shape, b->error);
    case KERF_SOFT_FRAME: return make_frame(b);
    case KERF_SOFT_BALLOON:
    case KERF_SOFT_SOLID: break;
    }
    return make_bulk(b);
}

static kerf_status assess(const kerf_soft_spec *spec, const kerf_world_def *settings, kerf_document *document,
                          kerf_error *error) {
    static const char *const keys[] = {"stretch", "stretch", "stretch", "youngs_modulus", "stiffness"};
    double share;
    KERF_TRY(kerf_soft_body_stiffness_share(&spec->def, settings, &share, error));
    if (share < SOFT_ENOUGH)
        kerf_error_set(kerf_array_add(document->warnings), KERF_INVALID, keys[spec->type],
                       "is past the solver's range, so the body will have about %.2g%% of its stiffness; give it fewer "
                       "elements or more mass, or raise tick_rate",
                       100 * share);
    return KERF_OK;
}

static double given_or_suitable(const double *value) { return value ? *value : KERF_SUITABLE; }

kerf_status kerf_soft_spec_prepare(kerf_soft_spec *spec, const kerf_loader *loader, kerf_document *document,
                                   kerf_error *error) {
    kerf_soft_body_def *def = &spec->def;
    def->bending = given_or_suitable(spec->bending);
    def->damping = given_or_suitable(spec->damping);
    def->drag = given_or_suitable(spec->drag);
    def->lift = given_or_suitable(spec->lift);
    def->material = kerf_material_default();
    if (spec->material)
        KERF_TRY(kerf_material_resolve(spec->material, loader->materials, &document->arena, &def->material, error));

    builder b = {spec, loader, document, .built = {.type = spec->type, .resolution = spec->resolution}, .error = error};
    kerf_status status = make_shape(&b);
    kerf_arena_free(&b.scratch);
    KERF_TRY(status);
    kerf_array_push(document->soft_shapes, b.built);
    def->shape = b.built.shape;
    return assess(spec, &loader->settings, document, error);
}
