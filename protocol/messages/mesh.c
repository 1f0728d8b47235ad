#include "messages/mesh.h"

#include "messages/state_schema.h"
#include "scene/material.h"

#define WEIGHT_STEPS 1e7 /* they print short */

typedef struct group_view {
    kerf_coat coat;
    const char *material;
    const kerf_drawing_model *model;
} group_view;

static const kerf_field model_fields[] = {
    KERF_MEMBER_ROW(CHOICE, kerf_drawing_model, type, "What it was before any cut; a hull or a heightfield is a `mesh`",
                    .choices = KERF_WORDS("mesh", "box", "sphere", "capsule", "cylinder")),
    KERF_MEMBER_ROW(VECTOR, kerf_drawing_model, center, "Of its bounds, in the body's frame"),
    KERF_MEMBER_ROW(VECTOR, kerf_drawing_model, size, "Full lengths of its bounds, along its own axes"),
    KERF_MEMBER_ROW(ROTATION, kerf_drawing_model, rotation, "Of those axes, in the body's frame"),
};

const kerf_schema kerf_model_schema = {.name = "model", KERF_FIELDS(model_fields)};

static const kerf_field group_fields[] = {
    KERF_ROW("first", SIZE, group_view, coat.first, "Its first triangle"),
    KERF_ROW("count", SIZE, group_view, coat.count, "Of its triangles"),
    KERF_ROW("part", TEXT, group_view, coat.part, "The name of a compound's part, if it has one",
             .presence = KERF_OPTIONAL),
    KERF_ROW("material", JSON, group_view, material, "That part's own, if it has one; else the body's holds",
             .presence = KERF_OPTIONAL, .schema = &kerf_shown_material_schema),
    KERF_ROW("cap", BOOL, group_view, coat.cap, "There, and true, for triangles that cuts made",
             .presence = KERF_OPTIONAL),
    KERF_ROW("look", JSON, group_view, coat.look, "Of caps: the material's `cap` for their angle, as an object",
             .presence = KERF_OPTIONAL),
    KERF_ROW("uvs_from_top", BOOL, group_view, coat.uvs_from_top,
             "There, and true, if v runs down the texture: the UVs are a glTF file's", .presence = KERF_OPTIONAL),
    KERF_MEMBER_ROW(OBJECT, group_view, model,
                    "The uncut part, for solid textures. Where it is left out, that of the group before holds",
                    .presence = KERF_BOXED, .schema = &kerf_model_schema),
};

const kerf_schema kerf_group_schema = {.name = "mesh group", KERF_FIELDS(group_fields)};

/* These are written straight from a painting, in its order, so the rows name no members. */
enum { VERTICES, UVS, TRIANGLES, CAPS, SOURCES, BARYCENTRICS, GROUPS };

static const kerf_field mesh_fields[] = {
    [VERTICES] = KERF_KEY("vertices", POINTS, "In the body's frame. One is repeated where UVs or groups meet"),
    [UVS] = KERF_KEY("uvs", GRID, "[u, v] for each vertex"),
    [TRIANGLES] = KERF_KEY("triangles", TRIANGLES, "Counter-clockwise from outside; curved shapes are faceted"),
    [CAPS] = KERF_KEY("caps", IDS, "Indices of the triangles that cuts made"),
    [SOURCES] =
        KERF_KEY("sources", IDS, "For each triangle, the model's that it lies in; -1 for a cap, and -2 for a patch"),
    [BARYCENTRICS] =
        KERF_KEY("barycentrics", JSON,
                 "For each triangle, its three corners as weights of its source's three; null if it is the "
                 "whole source, or has none"),
    [GROUPS] = KERF_KEY("groups", LIST, "Runs of triangles that are drawn alike", .schema = &kerf_group_schema),
};

const kerf_schema kerf_mesh_schema = {.name = "mesh state", KERF_FIELDS(mesh_fields)};

static void put_vertex(kerf_writer *writer, const kerf_drawing *drawing, size_t vertex) {
    kerf_put_vec3(writer, drawing->vertices[vertex]);
}

static void put_uv(kerf_writer *writer, const kerf_drawing *drawing, size_t vertex) {
    kerf_open_list(writer);
    for (size_t k = 0; k < 2; k++) kerf_put_number(writer, drawing->uvs[2 * vertex + k]);
    kerf_close(writer);
}

static void put_triangle(kerf_writer *writer, const kerf_drawing *drawing, size_t triangle) {
    kerf_open_list(writer);
    for (size_t k = 0; k < 3; k++) kerf_put_integer(writer, drawing->triangles[3 * triangle + k]);
    kerf_close(writer);
}

static void put_source(kerf_writer *writer, const kerf_drawing *drawing, size_t triangle) {
    uint32_t source = drawing->sources[triangle];
    double number = source == KERF_SOURCE_CAP ? -1 : source == KERF_SOURCE_PATCH ? -2 : (double)source;
    kerf_put_value(writer, &(kerf_value){.kind = KERF_VALUE_NUMBER, .number = number});
}

static void put_barycentrics(kerf_writer *writer, const kerf_drawing *drawing, size_t triangle) {
    const kerf_vec3 *weights = drawing->barycentrics + 3 * triangle;
    if (drawing->sources[triangle] >= KERF_SOURCE_PATCH || weights[0].x + weights[1].y + weights[2].z == 3) {
        kerf_put_null(writer);
        return;
    }
    kerf_open_list(writer);
    for (size_t k = 0; k < 3; k++) {
        kerf_open_list(writer);
        for (int i = 0; i < 3; i++)
            kerf_put_number(writer, round(vec3_at(weights[k], i) * WEIGHT_STEPS) / WEIGHT_STEPS);
        kerf_close(writer);
    }
    kerf_close(writer);
}

static void put_each(kerf_writer *writer, const kerf_painting *painting, int field,
                     void (*put)(kerf_writer *writer, const kerf_drawing *drawing, size_t index)) {
    const kerf_drawing *drawing = painting->drawing;
    kerf_open_list(kerf_key(writer, mesh_fields[field].name));
    if (field < TRIANGLES)
        for (size_t i = 0; i < drawing->vertex_count; i++) put(writer, drawing, i);
    else
        for (size_t i = 0; i < drawing->triangle_count; i++) put(writer, drawing, painting->order[i]);
    kerf_close(writer);
}

static void put_caps(kerf_writer *writer, const kerf_painting *painting) {
    kerf_open_list(kerf_key(writer, mesh_fields[CAPS].name));
    for (const kerf_coat *coat = painting->coats; coat < painting->coats + painting->coat_count; coat++)
        for (size_t i = 0; coat->cap && i < coat->count; i++) kerf_put_integer(writer, coat->first + i);
    kerf_close(writer);
}

static kerf_vec3 as_floats(kerf_vec3 v) { return vec3((float)v.x, (float)v.y, (float)v.z); }

/* MessagePack writes a float in half the bytes, and a texture needs no more. */
static kerf_drawing_model shortened(kerf_drawing_model model) {
    model.center = as_floats(model.center);
    model.size = as_floats(model.size);
    return model;
}

void kerf_put_groups(kerf_writer *writer, kerf_painting *painting) {
    kerf_open_list(kerf_key(writer, mesh_fields[GROUPS].name));
    for (const kerf_coat *coat = painting->coats; coat < painting->coats + painting->coat_count; coat++) {
        group_view view = {.coat = *coat};
        if (coat->material) view.material = kerf_material_to_json(coat->material, &painting->arena);
        kerf_drawing_model model = shortened(*coat->model);
        if (coat == painting->coats || !kerf_models_equal(coat->model, coat[-1].model)) view.model = &model;
        kerf_put_object(writer, &kerf_group_schema, &view);
    }
    kerf_close(writer);
}

void kerf_put_triangles(kerf_writer *writer, const kerf_painting *painting) {
    put_each(writer, painting, VERTICES, put_vertex);
    put_each(writer, painting, UVS, put_uv);
    put_each(writer, painting, TRIANGLES, put_triangle);
    put_caps(writer, painting);
    put_each(writer, painting, SOURCES, put_source);
    put_each(writer, painting, BARYCENTRICS, put_barycentrics);
}

void kerf_put_mesh(kerf_writer *writer, const kerf_shape *shape, const kerf_material *material) {
    kerf_painting painting = kerf_paint(shape, material);
    kerf_put_triangles(writer, &painting);
    kerf_put_groups(writer, &painting);
    kerf_painting_free(&painting);
}
