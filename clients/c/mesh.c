#include "mesh.h"

#include "base/memory.h"
#include "message_fields.h"

#include <string.h>

/* Whether a list is there. If so, it must have an item for each of `count` others. */
static bool has_list(kerf_message_reader *in, const kerf_value *list, size_t count, const char *key) {
    return list->count && expect(in, list->count == count, key);
}

static const double *read_uvs(kerf_message_reader *in, const kerf_value *map, size_t count) {
    kerf_value list = field_list(in, map, "uvs");
    if (!has_list(in, &list, count, "uvs")) return NULL;
    double *uvs = KERF_ARENA_NEW(in->arena, double, 2 * count);
    for (size_t i = 0; i < 2 * count; i++) uvs[i] = as_number(in, kerf_value_at(&list.items[i / 2], i % 2), "uvs");
    return uvs;
}

static const uint32_t *read_sources(kerf_message_reader *in, const kerf_value *map, size_t count) {
    kerf_value list = field_list(in, map, "sources");
    if (!has_list(in, &list, count, "sources")) return NULL;
    uint32_t *sources = KERF_ARENA_NEW(in->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        double number = kerf_value_number(&list.items[i], 0);
        if (number == -1 || number == -2)
            sources[i] = number == -1 ? KERF_SOURCE_CAP : KERF_SOURCE_PATCH;
        else
            sources[i] = (uint32_t)as_integer(in, &list.items[i], KERF_SOURCE_PATCH, "sources");
    }
    return sources;
}

static const kerf_vec3 *read_barycentrics(kerf_message_reader *in, const kerf_value *map, size_t count) {
    kerf_value list = field_list(in, map, "barycentrics");
    if (!has_list(in, &list, count, "barycentrics")) return NULL;
    kerf_vec3 *weights = KERF_ARENA_NEW(in->arena, kerf_vec3, 3 * count);
    for (size_t i = 0; i < 3 * count; i++) {
        const kerf_value *corners = &list.items[i / 3];
        size_t k = i % 3;
        weights[i] = corners->kind == KERF_VALUE_NULL ? vec3(k == 0, k == 1, k == 2)
                                                      : as_vec3(in, kerf_value_at(corners, k), "barycentrics");
    }
    return weights;
}

static kerf_drawing_model read_model(kerf_message_reader *in, const kerf_value *map) {
    static const char *const types[] = {[KERF_MODEL_MESH] = "mesh",
                                        [KERF_MODEL_BOX] = "box",
                                        [KERF_MODEL_SPHERE] = "sphere",
                                        [KERF_MODEL_CAPSULE] = "capsule",
                                        [KERF_MODEL_CYLINDER] = "cylinder"};
    kerf_drawing_model model = {0};
    const char *type = kerf_value_text(kerf_value_get(map, "type"));
    for (size_t i = 0; type && i < KERF_COUNT_OF(types); i++)
        if (strcmp(type, types[i]) == 0) model.type = (kerf_model_type)i;
    model.center = field_vec3(in, map, "center");
    model.size = field_vec3(in, map, "size");
    model.rotation = field_quat(in, map, "rotation");
    return model;
}

static void read_groups(kerf_message_reader *in, const kerf_value *map, kerf_client_mesh *mesh) {
    kerf_value list = field_list(in, map, "groups");
    const kerf_client_group **groups = KERF_ARENA_NEW(in->arena, const kerf_client_group *, list.count);
    double limit = (double)mesh->triangle_count + 1;
    kerf_drawing_model model = {0};
    for (size_t i = 0; i < list.count && !in->fault; i++) {
        const kerf_value *item = &list.items[i];
        kerf_client_group *group = KERF_ARENA_NEW(in->arena, kerf_client_group, 1);
        group->first = (size_t)as_integer(in, kerf_value_get(item, "first"), limit, "groups");
        group->count = (size_t)as_integer(in, kerf_value_get(item, "count"), limit - (double)group->first, "groups");
        group->part = kerf_value_text(kerf_value_get(item, "part"));
        group->material = optional_json(in, item, "material");
        group->cap = optional_bool(in, item, "cap");
        group->look = optional_json(in, item, "look");
        group->uvs_from_top = optional_bool(in, item, "uvs_from_top");
        if (kerf_value_get(item, "model")) model = read_model(in, kerf_value_get(item, "model"));
        group->model = model;
        groups[mesh->group_count++] = group;
    }
    mesh->groups = groups;
}

const kerf_client_mesh *kerf_message_read_mesh(kerf_message_reader *in, const kerf_value *map) {
    kerf_value vertex_list = field_list(in, map, "vertices"), cap_list = field_list(in, map, "caps");
    kerf_value triangle_list = field_list(in, map, "triangles");
    kerf_vec3 *vertices = KERF_ARENA_NEW(in->arena, kerf_vec3, vertex_list.count);
    uint32_t *triangles = KERF_ARENA_NEW(in->arena, uint32_t, 3 * (size_t)triangle_list.count);
    uint32_t *caps = KERF_ARENA_NEW(in->arena, uint32_t, cap_list.count);
    for (size_t i = 0; i < vertex_list.count; i++) vertices[i] = as_vec3(in, &vertex_list.items[i], "vertices");
    for (size_t i = 0; i < 3 * (size_t)triangle_list.count; i++) {
        const kerf_value *corner = kerf_value_at(&triangle_list.items[i / 3], i % 3);
        triangles[i] = (uint32_t)as_integer(in, corner, vertex_list.count, "triangles");
    }
    for (size_t i = 0; i < cap_list.count; i++)
        caps[i] = (uint32_t)as_integer(in, &cap_list.items[i], triangle_list.count, "caps");
    kerf_client_mesh *mesh = KERF_ARENA_NEW(in->arena, kerf_client_mesh, 1);
    *mesh = (kerf_client_mesh){.vertices = vertices,
                               .vertex_count = vertex_list.count,
                               .triangles = triangles,
                               .triangle_count = triangle_list.count,
                               .caps = caps,
                               .cap_count = cap_list.count};
    mesh->uvs = read_uvs(in, map, mesh->vertex_count);
    mesh->sources = read_sources(in, map, mesh->triangle_count);
    mesh->barycentrics = read_barycentrics(in, map, mesh->triangle_count);
    read_groups(in, map, mesh);
    return mesh;
}

const kerf_client_mesh *kerf_message_read_packed_mesh(kerf_message_reader *in, const kerf_value *map,
                                                      const kerf_packed_mesh *packed, kerf_mesh_frame frame) {
    kerf_client_mesh *mesh = KERF_ARENA_ZEROED(in->arena, kerf_client_mesh, 1);
    mesh->triangle_count = packed->triangles.count;
    read_groups(in, map, mesh);
    size_t *seams = KERF_ARENA_NEW(in->arena, size_t, mesh->group_count);
    for (size_t i = 0; i < mesh->group_count; i++) seams[i] = mesh->groups[i]->first;
    kerf_drawing drawing = kerf_packed_mesh_draw(packed, frame, seams, mesh->group_count, in->arena);
    uint32_t *caps = KERF_ARENA_NEW(in->arena, uint32_t, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        if (drawing.sources[i] == KERF_SOURCE_CAP) caps[mesh->cap_count++] = i;
    mesh->caps = caps;
    mesh->vertices = drawing.vertices;
    mesh->vertex_count = drawing.vertex_count;
    mesh->triangles = drawing.triangles;
    mesh->uvs = drawing.uvs;
    mesh->sources = drawing.sources;
    mesh->barycentrics = drawing.barycentrics;
    return mesh;
}

static void *copy_if_any(const void *items, size_t count, size_t size) {
    return items ? kerf_duplicate(items, count, size) : NULL;
}

kerf_client_mesh *kerf_client_mesh_copy(const kerf_client_mesh *mesh) {
    kerf_client_mesh *copy = kerf_duplicate(mesh, 1, sizeof *mesh);
    copy->vertices = copy_if_any(mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices);
    copy->triangles = copy_if_any(mesh->triangles, 3 * mesh->triangle_count, sizeof *mesh->triangles);
    copy->caps = copy_if_any(mesh->caps, mesh->cap_count, sizeof *mesh->caps);
    copy->uvs = copy_if_any(mesh->uvs, 2 * mesh->vertex_count, sizeof *mesh->uvs);
    copy->sources = copy_if_any(mesh->sources, mesh->triangle_count, sizeof *mesh->sources);
    copy->barycentrics = copy_if_any(mesh->barycentrics, 3 * mesh->triangle_count, sizeof *mesh->barycentrics);
    const kerf_client_group **groups = KERF_NEW(const kerf_client_group *, mesh->group_count);
    for (size_t i = 0; i < mesh->group_count; i++) {
        kerf_client_group *group = kerf_duplicate(mesh->groups[i], 1, sizeof *group);
        group->part = kerf_duplicate_text(group->part);
        group->material = kerf_duplicate_text(group->material);
        group->look = kerf_duplicate_text(group->look);
        groups[i] = group;
    }
    copy->groups = groups;
    return copy;
}

void kerf_client_mesh_free(void *copy) {
    kerf_client_mesh *mesh = copy;
    for (size_t i = 0; i < mesh->group_count; i++) {
        free((void *)mesh->groups[i]->part);
        free((void *)mesh->groups[i]->material);
        free((void *)mesh->groups[i]->look);
        free((void *)mesh->groups[i]);
    }
    free((void *)mesh->groups);
    free((void *)mesh->vertices);
    free((void *)mesh->triangles);
    free((void *)mesh->caps);
    free((void *)mesh->uvs);
    free((void *)mesh->sources);
    free((void *)mesh->barycentrics);
    free(mesh);
}
