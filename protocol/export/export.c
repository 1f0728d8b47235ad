/* Makes a glTF node of each body. Bodies that look alike share a mesh. */
#include "export/export.h"

#include "base/material.h"
#include "export/glb.h"
#include "export/soft_mesh.h"
#include "geometry/shape.h"
#include "scene/body.h"
#include "scene/painting.h"
#include "scene/soft/soft_body.h"

#include <inttypes.h>
#include <stdio.h>

#define PLAIN_GREY 0.8    /* for a material with no colour */
#define SENSOR_ALPHA 0.25 /* so that it hides nothing */
#define FAR_AWAY 100.0    /* times its size: further from its origin, floats would bend a mesh */

typedef struct exported_mesh {
    size_t index;
    kerf_vec3 origin; /* in its body's frame */
} exported_mesh;

typedef struct exporter {
    kerf_glb glb;
    kerf_lookup meshes; /* by all that their looks depend on */
} exporter;

/* A cap with no colour or name of its own takes its material's. */
static size_t add_material(exporter *e, const kerf_body_state *body, const kerf_coat *coat, kerf_arena *scratch) {
    kerf_value outside = kerf_look_decode((coat->material ? coat->material : &body->material)->appearance, scratch);
    kerf_value look = kerf_look_decode(coat->look, scratch);
    const char *own_name = kerf_value_text(kerf_value_get(&outside, "name"));
    char name[KERF_MAX_NAME_BYTES + 16];
    snprintf(name, sizeof name, "%s%s", own_name ? own_name : "material", coat->cap ? " cap" : "");
    const char *cap_name = kerf_value_text(kerf_value_get(&look, "name"));
    kerf_glb_material material = {.name = cap_name ? cap_name : name,
                                  .color = {PLAIN_GREY, PLAIN_GREY, PLAIN_GREY, 1},
                                  .double_sided = body->volume == 0,
                                  .extras = coat->look ? &look : NULL};
    if (!kerf_color_read(kerf_value_get(&look, "color"), material.color))
        kerf_color_read(kerf_value_get(&outside, "color"), material.color);
    if (body->sensor) material.color[3] *= SENSOR_ALPHA;
    return kerf_glb_add_material(&e->glb, &material);
}

static exported_mesh add_mesh(exporter *e, const kerf_body_state *body, const char *name) {
    kerf_painting painting = kerf_paint(body->shape, &body->material);
    kerf_glb_primitive *primitives = KERF_ARENA_NEW(&painting.arena, kerf_glb_primitive, painting.coat_count);
    for (size_t i = 0; i < painting.coat_count; i++) {
        const kerf_coat *coat = &painting.coats[i];
        primitives[i] = (kerf_glb_primitive){.triangles = painting.order + coat->first,
                                             .triangle_count = coat->count,
                                             .material = add_material(e, body, coat, &painting.arena),
                                             .flat = coat->cap,
                                             .uvs_from_top = coat->uvs_from_top,
                                             .part = coat->part};
    }
    kerf_vec3 center = bounds_center(body->shape->bounds);
    bool far = vec3_length(center) > FAR_AWAY * bounds_longest(body->shape->bounds);
    kerf_glb_mesh mesh = {.name = name,
                          .vertices = painting.drawing->vertices,
                          .uvs = painting.drawing->uvs,
                          .vertex_count = painting.drawing->vertex_count,
                          .origin = far ? center : VEC3_ZERO,
                          .corners = painting.drawing->triangles,
                          .primitives = primitives,
                          .primitive_count = painting.coat_count};
    exported_mesh made = {kerf_glb_add_mesh(&e->glb, &mesh), mesh.origin};
    kerf_painting_free(&painting);
    return made;
}

static exported_mesh mesh_of(exporter *e, const kerf_body_state *body, const char *name) {
    kerf_bytes identity = {0};
    kerf_write_u64(&identity, body->shape->hash);
    kerf_write_u8(&identity, body->sensor);
    kerf_material_write(&identity, &body->material);
    kerf_digest key = kerf_digest_of(identity.items, identity.count);
    kerf_array_free(identity);
    exported_mesh *mesh = kerf_lookup_find(&e->meshes, key);
    if (mesh) return *mesh;
    mesh = KERF_ARENA_NEW(&e->glb.arena, exported_mesh, 1);
    *mesh = add_mesh(e, body, name);
    kerf_lookup_add(&e->meshes, key, mesh);
    return *mesh;
}

static size_t add_offset_node(exporter *e, exported_mesh mesh) {
    size_t index;
    kerf_writer writer = kerf_glb_add(&e->glb, KERF_GLB_NODES, &index);
    kerf_put_vec3(kerf_key(&writer, "translation"), mesh.origin);
    kerf_put_integer(kerf_key(&writer, "mesh"), mesh.index);
    kerf_close(&writer);
    return index;
}

static void put_extras(kerf_writer *writer, const kerf_body_state *body) {
    kerf_open_map(writer);
    kerf_put_integer(kerf_key(writer, "id"), body->id);
    kerf_put_text(kerf_key(writer, "motion"), kerf_motion_names[body->motion]);
    kerf_put_number(kerf_key(writer, "mass"), body->mass);
    if (body->sensor) kerf_put_bool(kerf_key(writer, "sensor"), true);
    if (body->data) kerf_put_json(kerf_key(writer, "data"), body->data);
    kerf_close(writer);
}

/* Returns its node. */
static size_t add_body(exporter *e, const kerf_body_state *body) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "body %" PRIu64, body->id);
    const char *name = body->name ? body->name : numbered;
    exported_mesh mesh = mesh_of(e, body, name);
    bool offset = !vec3_is_zero(mesh.origin);
    size_t child = offset ? add_offset_node(e, mesh) : 0, index;

    kerf_writer writer = kerf_glb_add(&e->glb, KERF_GLB_NODES, &index);
    kerf_put_text(kerf_key(&writer, "name"), name);
    kerf_put_vec3(kerf_key(&writer, "translation"), body->position);
    kerf_put_quat(kerf_key(&writer, "rotation"), quat_normalize(body->rotation));
    put_extras(kerf_key(&writer, "extras"), body);
    if (offset) {
        kerf_open_list(kerf_key(&writer, "children"));
        kerf_put_integer(&writer, child);
        kerf_close(&writer);
    } else {
        kerf_put_integer(kerf_key(&writer, "mesh"), mesh.index);
    }
    kerf_close(&writer);
    return index;
}

/* Returns its node. */
static size_t add_soft_body(exporter *e, const kerf_world *world, const kerf_soft_body_state *body) {
    static const char *const types[] = {KERF_SOFT_NAMES};
    char numbered[32];
    snprintf(numbered, sizeof numbered, "soft body %" PRIu64, body->id);
    const char *name = body->name ? body->name : numbered;
    /* What has no volume is drawn from both sides. */
    kerf_body_state alike = {.material = body->material, .volume = body->type == KERF_SOFT_SOLID};
    size_t material = add_material(e, &alike, &(kerf_coat){.look = body->material.appearance}, &e->glb.arena), index;
    kerf_vec3 origin;
    size_t mesh = kerf_glb_add_soft_mesh(&e->glb, world, body, name, material, &origin);

    kerf_writer writer = kerf_glb_add(&e->glb, KERF_GLB_NODES, &index);
    kerf_put_text(kerf_key(&writer, "name"), name);
    kerf_put_vec3(kerf_key(&writer, "translation"), origin);
    kerf_put_integer(kerf_key(&writer, "mesh"), mesh);
    kerf_open_map(kerf_key(&writer, "extras"));
    kerf_put_integer(kerf_key(&writer, "id"), body->id);
    kerf_put_text(kerf_key(&writer, "type"), types[body->type]);
    kerf_put_number(kerf_key(&writer, "mass"), body->mass);
    if (body->data) kerf_put_json(kerf_key(&writer, "data"), body->data);
    kerf_close(&writer);
    kerf_close(&writer);
    return index;
}

kerf_status kerf_export_world(const kerf_world *world, const char *path, kerf_error *error) {
    exporter e = {0};
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);) {
        size_t node = add_body(&e, &body);
        kerf_array_push(e.glb.roots, node);
    }
    kerf_soft_body_state soft;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &soft);) {
        size_t node = add_soft_body(&e, world, &soft);
        kerf_array_push(e.glb.roots, node);
    }
    char extras[64];
    snprintf(extras, sizeof extras, "{\"tick\":%" PRIu64 "}", kerf_world_tick(world));
    kerf_status status = kerf_glb_save(&e.glb, extras, path, error);
    kerf_lookup_free(&e.meshes);
    kerf_glb_free(&e.glb);
    return status;
}
