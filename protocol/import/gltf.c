/* Checks a glTF or GLB file, and leaves a glTF of one mesh that has each of the scene's surfaces as a primitive. */
#include "import/gltf.h"

#include <string.h>

#define GLB_JSON_CHUNK 0x4E4F534A
#define GLB_BINARY_CHUNK 0x004E4942

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN, MODE_COUNT };

typedef struct surface {
    size_t mesh; /* in the user's file */
    size_t mode, triangle_count;
    kerf_gltf_accessor positions, indices, uvs; /* the last two have a `count` of 0 where there are none */
} surface;

typedef KERF_ARRAY(surface) surface_list;

static kerf_status split_glb(const kerf_bytes *content, kerf_reader *json, kerf_reader *binary, kerf_error *error) {
    kerf_reader in = {.bytes = content->items, .size = content->count, .at = 4};
    uint32_t version = kerf_read_u32(&in), length = kerf_read_u32(&in);
    if (in.failed || length > in.size)
        return kerf_fail(error, KERF_INVALID, "", "is cut short: it ends after %zu bytes", in.size);
    if (version != 2) return kerf_fail(error, KERF_UNSUPPORTED, "", "is GLB version %u; only 2 is read", version);
    *json = (kerf_reader){0};
    while (in.at < length) {
        uint32_t size = kerf_read_u32(&in), type = kerf_read_u32(&in);
        kerf_reader chunk = {.bytes = kerf_read_bytes(&in, size), .size = size};
        if (in.failed) return kerf_fail(error, KERF_INVALID, "", "is damaged: a chunk reaches past its end");
        if (type == GLB_JSON_CHUNK && !json->bytes) *json = chunk;
        if (type == GLB_BINARY_CHUNK && !binary->bytes) *binary = chunk;
    }
    return json->bytes ? KERF_OK : kerf_fail(error, KERF_INVALID, "", "is damaged: it has no JSON chunk");
}

static size_t count_byte(const uint8_t *bytes, size_t size, uint8_t byte) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += bytes[i] == byte;
    return count;
}

static kerf_status parse_json(kerf_reader json, cJSON **root, kerf_error *error) {
    if (count_byte(json.bytes, json.size, ',') + count_byte(json.bytes, json.size, '[') > KERF_MAX_GLTF_JSON_VALUES)
        return kerf_fail(error, KERF_TOO_LARGE, "", "has more than %d JSON values", KERF_MAX_GLTF_JSON_VALUES);
    const char *text = (const char *)json.bytes, *end = text;
    *root = cJSON_ParseWithLengthOpts(text, json.size, &end, false);
    while (*root && end < text + json.size && (unsigned char)*end <= ' ') end++;
    if (!*root || end != text + json.size)
        return kerf_fail(error, KERF_INVALID, "", "line %zu: is not glTF, or is cut short: its JSON is broken",
                         1 + count_byte(json.bytes, (size_t)(end - text), '\n'));
    const char *version = cJSON_GetStringValue(kerf_gltf_member(kerf_gltf_member(*root, "asset"), "version"));
    if (!version) return kerf_fail(error, KERF_INVALID, "", "is not glTF: it has no asset.version");
    if (version[0] != '2') return kerf_fail(error, KERF_UNSUPPORTED, "", "is not glTF 2: export it as that");
    return KERF_OK;
}

/* Assimp would drop a triangle with an index out of range. */
static kerf_status open_indices(kerf_gltf *gltf, size_t index, surface *found) {
    kerf_gltf_accessor *indices = &found->indices;
    KERF_TRY(kerf_gltf_accessor_open(gltf, index, "SCALAR", 1, indices));
    size_t type = indices->component_type;
    size_t width = type == KERF_GLTF_UNSIGNED_INT ? 4 : type == KERF_GLTF_UNSIGNED_SHORT ? 2 : 1;
    if ((width == 1 && type != KERF_GLTF_UNSIGNED_BYTE) || indices->stride != width)
        return kerf_gltf_fail(gltf, &gltf->accessors, index, "indices must be unsigned integers, without a stride");
    for (size_t i = 0; i < indices->count; i++) {
        size_t vertex = 0;
        for (size_t k = 0; k < width; k++) vertex |= (size_t)indices->bytes[i * width + k] << 8 * k;
        if (vertex >= found->positions.count)
            return kerf_gltf_fail(gltf, &gltf->accessors, index, "vertex %zu is out of range: the mesh has %zu", vertex,
                                  found->positions.count);
    }
    return KERF_OK;
}

/* UVs that can't be read are no reason to refuse a solid. */
static void open_uvs(kerf_gltf *gltf, const cJSON *link, surface *found) {
    size_t index = 0;
    kerf_error *error = gltf->error;
    gltf->error = NULL;
    bool sound = kerf_gltf_whole(link, gltf->accessors.count, &index) &&
                 kerf_gltf_accessor_open(gltf, index, "VEC2", 2, &found->uvs) == KERF_OK &&
                 found->uvs.count == found->positions.count;
    gltf->error = error;
    if (!sound) {
        found->uvs = (kerf_gltf_accessor){0};
        return;
    }
    kerf_gltf_widen(gltf, &found->uvs, 2, cJSON_IsTrue(kerf_gltf_member(gltf->accessors.items[index], "normalized")));
    gltf->model->has_uvs = gltf->model->uvs_from_top = true;
}

/* Points and lines leave `triangle_count` at 0. */
static kerf_status open_primitive(kerf_gltf *gltf, const cJSON *primitive, surface *found) {
    const kerf_gltf_list *meshes = &gltf->meshes;
    const cJSON *mode = kerf_gltf_member(primitive, "mode"), *indices = kerf_gltf_member(primitive, "indices");
    if (mode && !kerf_gltf_whole(mode, MODE_COUNT, &found->mode))
        return kerf_gltf_fail(gltf, meshes, found->mesh, "a primitive's mode must be from 0 to 6");
    if (found->mode < MODE_TRIANGLES) return KERF_OK;

    size_t index = 0;
    const cJSON *attributes = kerf_gltf_member(primitive, "attributes");
    const cJSON *positions = kerf_gltf_member(attributes, "POSITION");
    KERF_TRY(kerf_gltf_link(gltf, meshes, found->mesh, positions, &gltf->accessors, &index));
    if (kerf_gltf_member(kerf_gltf_member(primitive, "extensions"), "KHR_draco_mesh_compression") &&
        !kerf_gltf_member(gltf->accessors.items[index], "bufferView"))
        return kerf_gltf_fail(gltf, meshes, found->mesh, "Draco compression is not supported: export without it");
    KERF_TRY(kerf_gltf_accessor_open(gltf, index, "VEC3", 3, &found->positions));
    bool normalized = cJSON_IsTrue(kerf_gltf_member(gltf->accessors.items[index], "normalized"));
    kerf_gltf_widen(gltf, &found->positions, 3, normalized);
    open_uvs(gltf, kerf_gltf_member(attributes, "TEXCOORD_0"), found);
    if (indices) {
        KERF_TRY(kerf_gltf_link(gltf, meshes, found->mesh, indices, &gltf->accessors, &index));
        KERF_TRY(open_indices(gltf, index, found));
    }
    size_t corners = indices ? found->indices.count : found->positions.count;
    if (corners < 3 || (found->mode == MODE_TRIANGLES && corners % 3))
        return kerf_gltf_fail(gltf, &gltf->accessors, index, "%zu corners don't make whole triangles", corners);
    found->triangle_count = found->mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
    return KERF_OK;
}

static kerf_status place_surface(kerf_gltf *gltf, const surface_list *surfaces, size_t index, kerf_affine transform) {
    const surface *placed = &surfaces->items[index];
    kerf_array_push(gltf->model->placements, (kerf_placement){index, placed->triangle_count, transform});
    return kerf_model_count(gltf->model, placed->triangle_count, placed->positions.count, gltf->error);
}

/* A mesh's mark is the index of its first surface, plus 1. */
static kerf_status place_instance(kerf_gltf *gltf, kerf_gltf_instance instance, surface_list *surfaces) {
    size_t *mark = &gltf->meshes.marks[instance.mesh];
    if (*mark) {
        for (size_t i = *mark - 1; i < surfaces->count && surfaces->items[i].mesh == instance.mesh; i++)
            KERF_TRY(place_surface(gltf, surfaces, i, instance.transform));
        return KERF_OK;
    }
    *mark = surfaces->count + 1;
    const cJSON *primitives = kerf_gltf_member(gltf->meshes.items[instance.mesh], "primitives"), *primitive = NULL;
    if (!cJSON_IsArray(primitives)) return kerf_gltf_fail(gltf, &gltf->meshes, instance.mesh, "has no primitives");
    cJSON_ArrayForEach(primitive, primitives) {
        surface found = {.mesh = instance.mesh, .mode = MODE_TRIANGLES};
        KERF_TRY(open_primitive(gltf, primitive, &found));
        if (found.triangle_count == 0) continue;
        kerf_array_push(*surfaces, found);
        KERF_TRY(place_surface(gltf, surfaces, surfaces->count - 1, instance.transform));
    }
    return KERF_OK;
}

/* Each surface has three accessors in a row, each with a view of its own. Those that it lacks are unused. */
enum { POSITIONS, INDICES, UVS, ACCESSORS_EACH };

static const kerf_gltf_accessor *accessor_at(const surface_list *surfaces, size_t index) {
    const surface *owner = &surfaces->items[index / ACCESSORS_EACH];
    size_t role = index % ACCESSORS_EACH;
    return role == POSITIONS ? &owner->positions : role == INDICES ? &owner->indices : &owner->uvs;
}

static void write_document(kerf_model *model, const surface_list *surfaces) {
    static const char *const types[] = {[POSITIONS] = "VEC3", [INDICES] = "SCALAR", [UVS] = "VEC2"};
    kerf_bytes *out = &model->document;
    kerf_model_print(out, "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
                          "\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[");
    for (size_t i = 0; i < surfaces->count; i++) {
        kerf_model_print(out, "%s{\"mode\":%zu,", i ? "," : "", surfaces->items[i].mode);
        if (surfaces->items[i].indices.count) kerf_model_print(out, "\"indices\":%zu,", ACCESSORS_EACH * i + INDICES);
        kerf_model_print(out, "\"attributes\":{\"POSITION\":%zu", ACCESSORS_EACH * i + POSITIONS);
        if (surfaces->items[i].uvs.count) kerf_model_print(out, ",\"TEXCOORD_0\":%zu", ACCESSORS_EACH * i + UVS);
        kerf_model_print(out, "}}");
    }
    kerf_model_print(out, "]}],\"accessors\":[");
    for (size_t i = 0; i < ACCESSORS_EACH * surfaces->count; i++) {
        const kerf_gltf_accessor *accessor = accessor_at(surfaces, i);
        kerf_model_print(out, "%s{\"bufferView\":%zu,\"componentType\":%zu,\"count\":%zu,\"type\":\"%s\"}",
                         i ? "," : "", i, accessor->component_type, accessor->count, types[i % ACCESSORS_EACH]);
    }
    kerf_model_print(out, "],\"bufferViews\":[");
    for (size_t i = 0; i < ACCESSORS_EACH * surfaces->count; i++) {
        const kerf_gltf_accessor *accessor = accessor_at(surfaces, i);
        kerf_model_print(out, "%s{\"buffer\":%zu,\"byteOffset\":%zu,\"byteLength\":%zu,\"byteStride\":%zu}",
                         i ? "," : "", accessor->buffer, accessor->offset, accessor->count * accessor->stride,
                         accessor->stride);
    }
    kerf_model_print(out, "],\"buffers\":[");
    for (size_t i = 0; i < model->buffers.count; i++)
        kerf_model_print(out, "%s{\"uri\":\"%zu\",\"byteLength\":%zu}", i ? "," : "", i, model->buffers.items[i].count);
    kerf_model_print(out, "]}");
    model->name = "model.gltf";
}

static kerf_status tidy_document(kerf_gltf *gltf) {
    gltf->scenes = kerf_gltf_list_of(gltf, "scenes");
    gltf->nodes = kerf_gltf_list_of(gltf, "nodes");
    gltf->meshes = kerf_gltf_list_of(gltf, "meshes");
    gltf->skins = kerf_gltf_list_of(gltf, "skins");
    gltf->accessors = kerf_gltf_list_of(gltf, "accessors");
    gltf->views = kerf_gltf_list_of(gltf, "bufferViews");
    gltf->buffers = kerf_gltf_list_of(gltf, "buffers");

    kerf_gltf_instances instances = {0};
    surface_list surfaces = {0};
    kerf_status status = kerf_gltf_find_instances(gltf, &instances);
    for (size_t i = 0; i < instances.count && status == KERF_OK; i++)
        status = place_instance(gltf, instances.items[i], &surfaces);
    if (status == KERF_OK) write_document(gltf->model, &surfaces);
    kerf_array_free(instances);
    kerf_array_free(surfaces);
    return status;
}

kerf_status kerf_tidy_gltf(kerf_bytes *content, kerf_mesh_files *files, kerf_model *model, kerf_error *error) {
    kerf_gltf gltf = {.files = files, .model = model, .error = error};
    kerf_reader json = {.bytes = content->items, .size = content->count};
    if (content->count >= 4 && memcmp(content->items, "glTF", 4) == 0)
        KERF_TRY(split_glb(content, &json, &gltf.binary_chunk, error));
    cJSON *root = NULL;
    kerf_status status = parse_json(json, &root, error);
    gltf.root = root;
    if (status == KERF_OK) status = tidy_document(&gltf);
    cJSON_Delete(root);
    kerf_arena_free(&gltf.arena);
    return status;
}
