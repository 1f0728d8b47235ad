#include "export/wardrobe.h"

#include "base/material.h"
#include "geometry/shape.h"

#include <stdio.h>

#define PLAIN_GREY 0.8    /* for a material with no colour */
#define SENSOR_ALPHA 0.25 /* so that it hides nothing */
#define FAR_AWAY 100.0    /* times its size: further from its origin, floats would bend a mesh */

typedef struct wearer {
    const kerf_material *material;
    bool sensor, hollow; /* what has no volume is drawn from both sides */
} wearer;

/* A cap with no colour or name of its own takes its material's. */
static size_t add_material(kerf_glb *glb, wearer body, const kerf_coat *coat, kerf_arena *scratch) {
    kerf_value outside = kerf_look_decode((coat->material ? coat->material : body.material)->appearance, scratch);
    kerf_value look = kerf_look_decode(coat->look, scratch);
    const char *own_name = kerf_value_text(kerf_value_get(&outside, "name"));
    char name[KERF_MAX_NAME_BYTES + 16];
    snprintf(name, sizeof name, "%s%s", own_name ? own_name : "material", coat->cap ? " cap" : "");
    const char *cap_name = kerf_value_text(kerf_value_get(&look, "name"));
    kerf_glb_material material = {.name = cap_name ? cap_name : name,
                                  .color = {PLAIN_GREY, PLAIN_GREY, PLAIN_GREY, 1},
                                  .double_sided = body.hollow,
                                  .extras = look.kind == KERF_VALUE_MAP ? &look : NULL};
    if (!kerf_color_read(kerf_value_get(&look, "color"), material.color))
        kerf_color_read(kerf_value_get(&outside, "color"), material.color);
    if (body.sensor) material.color[3] *= SENSOR_ALPHA;
    return kerf_glb_add_material(glb, &material);
}

static kerf_costume add_mesh(kerf_glb *glb, const kerf_asset *shape, wearer body, const char *name) {
    kerf_painting painting = shape->stored ? kerf_stored_paint(shape->stored) : kerf_paint(shape->shape, body.material);
    kerf_glb_primitive *primitives = KERF_ARENA_NEW(&painting.arena, kerf_glb_primitive, painting.coat_count);
    for (size_t i = 0; i < painting.coat_count; i++) {
        const kerf_coat *coat = &painting.coats[i];
        primitives[i] = (kerf_glb_primitive){.triangles = painting.order + coat->first,
                                             .triangle_count = coat->count,
                                             .material = add_material(glb, body, coat, &painting.arena),
                                             .flat = coat->cap,
                                             .uvs_from_top = coat->uvs_from_top,
                                             .part = coat->part};
    }
    kerf_bounds bounds = kerf_asset_bounds(shape);
    bool far = vec3_length(bounds_center(bounds)) > FAR_AWAY * bounds_longest(bounds);
    kerf_glb_mesh mesh = {.name = name,
                          .vertices = painting.drawing->vertices,
                          .uvs = painting.drawing->uvs,
                          .vertex_count = painting.drawing->vertex_count,
                          .origin = far ? bounds_center(bounds) : VEC3_ZERO,
                          .corners = painting.drawing->triangles,
                          .primitives = primitives,
                          .primitive_count = painting.coat_count};
    kerf_costume made = {kerf_glb_add_mesh(glb, &mesh), mesh.origin};
    if (shape->stored) painting.drawing = NULL; /* it lies in the arena */
    kerf_painting_free(&painting);
    return made;
}

kerf_costume kerf_costume_of_body(kerf_wardrobe *wardrobe, const kerf_asset *shape, const kerf_asset *material,
                                  bool sensor, const char *name) {
    kerf_bytes identity = {0};
    kerf_write_u64(&identity, shape->stored ? shape->stored->key : shape->shape->hash);
    kerf_write_u8(&identity, sensor);
    kerf_material_write(&identity, &material->material);
    kerf_digest key = kerf_digest_of(identity.items, identity.count);
    kerf_array_free(identity);
    kerf_costume *costume = kerf_lookup_find(&wardrobe->costumes, key);
    if (costume) return *costume;
    costume = KERF_ARENA_NEW(&wardrobe->glb.arena, kerf_costume, 1);
    *costume =
        add_mesh(&wardrobe->glb, shape, (wearer){&material->material, sensor, kerf_asset_volume(shape) == 0}, name);
    kerf_lookup_add(&wardrobe->costumes, key, costume);
    return *costume;
}

/* Takes over the shape. */
static kerf_costume stand_in(kerf_wardrobe *wardrobe, kerf_shape *shape, const char *name, const char *appearance) {
    kerf_asset material = {.material = kerf_material_default()};
    material.material.appearance = appearance;
    kerf_costume costume = kerf_costume_of_body(wardrobe, &(kerf_asset){.shape = shape}, &material, false, name);
    kerf_shape_release(shape);
    return costume;
}

kerf_costume kerf_costume_of_wheel(kerf_wardrobe *wardrobe) {
    kerf_shape *shape = NULL;
    kerf_shape_cylinder(1, 1, &shape, NULL);
    return stand_in(wardrobe, shape, "wheel", "{\"name\":\"tire\",\"color\":\"#282828\"}");
}

kerf_costume kerf_costume_of_projectile(kerf_wardrobe *wardrobe) {
    kerf_shape *shape = NULL;
    kerf_shape_sphere(1, &shape, NULL);
    return stand_in(wardrobe, shape, "projectile", "{\"name\":\"projectile\",\"color\":\"#ffc040\"}");
}

size_t kerf_fabric_of_soft_body(kerf_wardrobe *wardrobe, const kerf_asset *material, bool solid) {
    kerf_arena scratch = {0};
    size_t index = add_material(&wardrobe->glb, (wearer){.material = &material->material, .hollow = !solid},
                                &(kerf_coat){.look = material->material.appearance}, &scratch);
    kerf_arena_free(&scratch);
    return index;
}

size_t kerf_lining_of_soft_body(kerf_wardrobe *wardrobe, const kerf_asset *material, const char *look) {
    kerf_arena scratch = {0};
    size_t index = add_material(&wardrobe->glb, (wearer){.material = &material->material},
                                &(kerf_coat){.cap = true, .look = look}, &scratch);
    kerf_arena_free(&scratch);
    return index;
}

void kerf_wardrobe_free(kerf_wardrobe *wardrobe) {
    kerf_lookup_free(&wardrobe->costumes);
    kerf_glb_free(&wardrobe->glb);
}
