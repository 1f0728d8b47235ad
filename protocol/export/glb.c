/* Follows Khronos's glTF 2.0 specification. */
#include "export/glb.h"

#include "base/error.h"

#include <string.h>

enum { UNSIGNED_INT = 5125, FLOAT = 5126, HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

#define ROUGHNESS 0.8

static void add_text(kerf_bytes *out, const char *text) { kerf_write_bytes(out, text, strlen(text)); }

kerf_writer kerf_glb_add(kerf_glb *glb, kerf_glb_list list, size_t *index) {
    *index = glb->counts[list]++;
    if (*index) add_text(&glb->lists[list], ",");
    kerf_writer writer = kerf_writer_start(&glb->lists[list], KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    return writer;
}

/* Over the four-byte numbers that are written to the buffer next. The accessor is left open. */
static kerf_writer add_accessor(kerf_glb *glb, size_t count, size_t width, kerf_glb_use use, size_t *index) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    size_t view;
    kerf_writer writer = kerf_glb_add(glb, KERF_GLB_VIEWS, &view);
    kerf_put_integer(kerf_key(&writer, "buffer"), 0);
    kerf_put_integer(kerf_key(&writer, "byteOffset"), glb->buffer.count);
    kerf_put_integer(kerf_key(&writer, "byteLength"), 4 * count * width);
    if (use != KERF_GLB_ANIMATION) kerf_put_integer(kerf_key(&writer, "target"), use);
    kerf_close(&writer);

    writer = kerf_glb_add(glb, KERF_GLB_ACCESSORS, index);
    kerf_put_integer(kerf_key(&writer, "bufferView"), view);
    kerf_put_integer(kerf_key(&writer, "componentType"), use == KERF_GLB_INDICES ? UNSIGNED_INT : FLOAT);
    kerf_put_integer(kerf_key(&writer, "count"), count);
    kerf_put_text(kerf_key(&writer, "type"), types[width - 1]);
    return writer;
}

static void put_extremes(kerf_writer *writer, const float *numbers, size_t count, size_t width,
                         double (*pick)(double, double)) {
    kerf_open_list(writer);
    for (size_t k = 0; k < width; k++) {
        double extreme = numbers[k];
        for (size_t i = 1; i < count; i++) extreme = pick(extreme, numbers[i * width + k]);
        kerf_put_number(writer, extreme);
    }
    kerf_close(writer);
}

size_t kerf_glb_floats(kerf_glb *glb, const float *numbers, size_t count, size_t width, kerf_glb_use use) {
    size_t index;
    kerf_writer writer = add_accessor(glb, count, width, use, &index);
    if (use != KERF_GLB_ANIMATION || width == 1) {
        put_extremes(kerf_key(&writer, "min"), numbers, count, width, real_min);
        put_extremes(kerf_key(&writer, "max"), numbers, count, width, real_max);
    }
    kerf_close(&writer);
    for (size_t i = 0; i < count * width; i++) kerf_write_f32(&glb->buffer, numbers[i]);
    return index;
}

size_t kerf_glb_indices(kerf_glb *glb, const uint32_t *indices, size_t count) {
    size_t index;
    kerf_writer writer = add_accessor(glb, count, 1, KERF_GLB_INDICES, &index);
    kerf_close(&writer);
    for (size_t i = 0; i < count; i++) kerf_write_u32(&glb->buffer, indices[i]);
    return index;
}

void kerf_glb_animate(kerf_glb *glb, size_t node, const char *path, size_t times, size_t values, bool steps) {
    size_t sampler, channel;
    kerf_writer writer = kerf_glb_add(glb, KERF_GLB_SAMPLERS, &sampler);
    kerf_put_integer(kerf_key(&writer, "input"), times);
    kerf_put_integer(kerf_key(&writer, "output"), values);
    if (steps) kerf_put_text(kerf_key(&writer, "interpolation"), "STEP");
    kerf_close(&writer);

    writer = kerf_glb_add(glb, KERF_GLB_CHANNELS, &channel);
    kerf_put_integer(kerf_key(&writer, "sampler"), sampler);
    kerf_open_map(kerf_key(&writer, "target"));
    kerf_put_integer(kerf_key(&writer, "node"), node);
    kerf_put_text(kerf_key(&writer, "path"), path);
    kerf_close(&writer);
    kerf_close(&writer);
}

static double linear_of(double srgb) {
    return srgb <= 0.04045 ? srgb / 12.92 : round(pow((srgb + 0.055) / 1.055, 2.4) * 1e6) / 1e6;
}

static void put_material(kerf_writer *writer, const kerf_glb_material *material) {
    kerf_put_text(kerf_key(writer, "name"), material->name);
    kerf_open_map(kerf_key(writer, "pbrMetallicRoughness"));
    kerf_open_list(kerf_key(writer, "baseColorFactor"));
    for (size_t k = 0; k < 3; k++) kerf_put_number(writer, linear_of(material->color[k]));
    kerf_put_number(writer, material->color[3]);
    kerf_close(writer);
    kerf_put_number(kerf_key(writer, "metallicFactor"), 0);
    kerf_put_number(kerf_key(writer, "roughnessFactor"), ROUGHNESS);
    kerf_close(writer);
    if (material->color[3] < 1) kerf_put_text(kerf_key(writer, "alphaMode"), "BLEND");
    if (material->double_sided) kerf_put_bool(kerf_key(writer, "doubleSided"), true);
    if (material->extras) kerf_put_value(kerf_key(writer, "extras"), material->extras);
    kerf_close(writer);
}

size_t kerf_glb_add_material(kerf_glb *glb, const kerf_glb_material *material) {
    kerf_bytes *list = &glb->lists[KERF_GLB_MATERIALS];
    size_t end = list->count, index;
    kerf_writer writer = kerf_glb_add(glb, KERF_GLB_MATERIALS, &index);
    put_material(&writer, material);
    kerf_digest key = kerf_digest_of(list->items + writer.start, list->count - writer.start);
    size_t *known = kerf_lookup_find(&glb->materials, key);
    if (known) {
        list->count = end;
        glb->counts[KERF_GLB_MATERIALS]--;
        return *known;
    }
    known = KERF_ARENA_NEW(&glb->arena, size_t, 1);
    *known = index;
    kerf_lookup_add(&glb->materials, key, known);
    return index;
}

/* glTF allows no empty list. The top object is left open. */
static void write_scene(const kerf_glb *glb, const char *extras, kerf_bytes *json) {
    kerf_writer writer = kerf_writer_start(json, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    kerf_put_json(kerf_key(&writer, "asset"), "{\"version\":\"2.0\",\"generator\":\"Kerf " KERF_VERSION "\"}");
    kerf_put_integer(kerf_key(&writer, "scene"), 0);
    kerf_open_list(kerf_key(&writer, "scenes"));
    kerf_open_map(&writer);
    kerf_put_json(kerf_key(&writer, "extras"), extras);
    if (glb->roots.count) kerf_open_list(kerf_key(&writer, "nodes"));
    for (size_t i = 0; i < glb->roots.count; i++) kerf_put_integer(&writer, glb->roots.items[i]);
    while (writer.depth > 1) kerf_close(&writer);
    if (!glb->buffer.count) return;
    kerf_open_list(kerf_key(&writer, "buffers"));
    kerf_open_map(&writer);
    kerf_put_integer(kerf_key(&writer, "byteLength"), glb->buffer.count);
    while (writer.depth > 1) kerf_close(&writer);
}

static void write_json(const kerf_glb *glb, const char *extras, kerf_bytes *json) {
    static const char *const openings[KERF_GLB_LIST_COUNT] = {
        [KERF_GLB_NODES] = ",\"nodes\":[",
        [KERF_GLB_MESHES] = ",\"meshes\":[",
        [KERF_GLB_MATERIALS] = ",\"materials\":[",
        [KERF_GLB_ACCESSORS] = ",\"accessors\":[",
        [KERF_GLB_VIEWS] = ",\"bufferViews\":[",
        [KERF_GLB_SAMPLERS] = ",\"animations\":[{\"name\":\"kerf\",\"samplers\":[",
        [KERF_GLB_CHANNELS] = ",\"channels\":["};
    write_scene(glb, extras, json);
    for (size_t list = 0; list < KERF_GLB_LIST_COUNT; list++) {
        if (!glb->counts[list]) continue;
        add_text(json, openings[list]);
        kerf_write_bytes(json, glb->lists[list].items, glb->lists[list].count);
        add_text(json, list == KERF_GLB_CHANNELS ? "]}]" : "]");
    }
    add_text(json, "}");
    while (json->count % 4) add_text(json, " ");
}

kerf_status kerf_glb_head(const kerf_glb *glb, const char *extras, kerf_bytes *head, kerf_error *error) {
    kerf_bytes json = {0};
    write_json(glb, extras, &json);
    uint64_t size = (uint64_t)HEADER_BYTES + CHUNK_HEADER_BYTES + json.count;
    if (glb->buffer.count) size += CHUNK_HEADER_BYTES + glb->buffer.count;
    add_text(head, "glTF");
    kerf_write_u32(head, 2);
    kerf_write_u32(head, (uint32_t)size);
    kerf_write_u32(head, (uint32_t)json.count);
    add_text(head, "JSON");
    kerf_write_bytes(head, json.items, json.count);
    kerf_array_free(json);
    if (glb->buffer.count) {
        kerf_write_u32(head, (uint32_t)glb->buffer.count);
        kerf_write_bytes(head, "BIN", 4);
    }
    return size <= UINT32_MAX ? KERF_OK : kerf_fail(error, KERF_TOO_LARGE, "", "would pass glTF's limit of 4 GiB");
}

void kerf_glb_free(kerf_glb *glb) {
    for (size_t list = 0; list < KERF_GLB_LIST_COUNT; list++) kerf_array_free(glb->lists[list]);
    kerf_array_free(glb->roots);
    kerf_array_free(glb->buffer);
    kerf_lookup_free(&glb->materials);
    kerf_arena_free(&glb->arena);
}
