/* Loads a glTF's buffers when they are first needed, and checks the accessors into them. */
#include "import/gltf.h"

#include "import/base64.h"
#include "kerf/shape.h"

#include <ctype.h>
#include <string.h>

/* Exporters on Windows write backslashes, and some leave a percent sign as it is. */
static char *uri_to_path(const char *uri, kerf_arena *arena) {
    char *path = kerf_arena_text(arena, uri, strlen(uri)), *out = path;
    for (; *uri; uri++, out++) {
        *out = *uri;
        if (*uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *out = (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16);
            uri += 2;
        }
        if (*out == '\\') *out = '/';
    }
    *out = 0;
    return path;
}

static kerf_status read_side_file(kerf_gltf *gltf, size_t index, const char *uri, kerf_bytes *content) {
    if (strstr(uri, "://")) return kerf_gltf_fail(gltf, &gltf->buffers, index, "only local files are read, not URLs");
    kerf_error cause;
    const char *path = uri_to_path(uri, &gltf->arena);
    kerf_status status = kerf_mesh_file_read_beside(gltf->files, path, content, &cause);
    if (status == KERF_NOT_FOUND && strcmp(path, uri) != 0) /* the name may not have been escaped */
        status = kerf_mesh_file_read_beside(gltf->files, uri, content, &cause);
    if (status == KERF_OK) return KERF_OK;
    return kerf_fail(gltf->error, status, "", "buffers[%zu]: \"%s\": %s", index, uri, cause.message);
}

static kerf_status read_buffer(kerf_gltf *gltf, size_t index, kerf_bytes *content) {
    const kerf_gltf_list *buffers = &gltf->buffers;
    const char *uri = cJSON_GetStringValue(kerf_gltf_member(buffers->items[index], "uri"));
    if (!uri) {
        if (index != 0 || gltf->binary_chunk.size == 0) return kerf_gltf_fail(gltf, buffers, index, "has no data");
        kerf_write_bytes(content, gltf->binary_chunk.bytes, gltf->binary_chunk.size);
        return KERF_OK;
    }
    if (strncmp(uri, "data:", 5) != 0) return read_side_file(gltf, index, uri, content);
    const char *data = strstr(uri, ";base64,");
    if (data && kerf_base64_read(data + 8, content)) return KERF_OK;
    return kerf_gltf_fail(gltf, buffers, index, "its data is not in base64");
}

/* Takes over the content. Assimp wants a whole stride after the last element too. */
static size_t add_buffer(kerf_model *model, kerf_bytes content) {
    static const uint8_t padding[KERF_GLTF_MAX_STRIDE];
    kerf_write_bytes(&content, padding, sizeof padding);
    kerf_array_push(model->buffers, content);
    return model->buffers.count - 1;
}

/* A loaded buffer's mark is its place in the model, plus 1. One that fails is not tried again. */
static kerf_status load_buffer(kerf_gltf *gltf, size_t index, size_t length) {
    size_t *mark = &gltf->buffers.marks[index];
    if (*mark == SIZE_MAX) return kerf_gltf_fail(gltf, &gltf->buffers, index, "is missing or cut short");
    if (*mark) return KERF_OK;
    kerf_bytes content = {0};
    kerf_status status = read_buffer(gltf, index, &content);
    if (status == KERF_OK && content.count < length)
        status =
            kerf_gltf_fail(gltf, &gltf->buffers, index, "is cut short: it has %zu of %zu bytes", content.count, length);
    if (status != KERF_OK) kerf_array_free(content);
    *mark = status == KERF_OK ? add_buffer(gltf->model, content) + 1 : SIZE_MAX;
    return status;
}

/* Moves the accessor from the view's frame to the buffer's, and gives the view's length. */
static kerf_status open_view(kerf_gltf *gltf, size_t index, kerf_gltf_accessor *accessor, size_t *length) {
    const kerf_gltf_list *views = &gltf->views;
    const cJSON *extensions = kerf_gltf_member(views->items[index], "extensions");
    if (kerf_gltf_member(extensions, "EXT_meshopt_compression") ||
        kerf_gltf_member(extensions, "KHR_meshopt_compression"))
        return kerf_gltf_fail(gltf, views, index, "meshopt compression is not supported: export without it");
    size_t buffer = 0, buffer_length = 0, offset = 0;
    KERF_TRY(
        kerf_gltf_link(gltf, views, index, kerf_gltf_member(views->items[index], "buffer"), &gltf->buffers, &buffer));
    KERF_TRY(kerf_gltf_size(gltf, &gltf->buffers, buffer, "byteLength", &buffer_length));
    KERF_TRY(kerf_gltf_size(gltf, views, index, "byteOffset", &offset));
    KERF_TRY(kerf_gltf_size(gltf, views, index, "byteLength", length));
    KERF_TRY(kerf_gltf_size(gltf, views, index, "byteStride", &accessor->stride));
    if ((uint64_t)offset + *length > buffer_length)
        return kerf_gltf_fail(gltf, views, index, "reaches past the end of its buffer");
    KERF_TRY(load_buffer(gltf, buffer, buffer_length));
    accessor->buffer = gltf->buffers.marks[buffer] - 1;
    accessor->offset += offset;
    return KERF_OK;
}

static size_t component_bytes(size_t type) {
    if (type == KERF_GLTF_FLOAT || type == KERF_GLTF_UNSIGNED_INT) return 4;
    return type > KERF_GLTF_UNSIGNED_BYTE ? 2 : 1;
}

kerf_status kerf_gltf_accessor_open(kerf_gltf *gltf, size_t index, const char *type, size_t components,
                                    kerf_gltf_accessor *accessor) {
    const kerf_gltf_list *accessors = &gltf->accessors;
    const cJSON *item = accessors->items[index];
    const char *stated_type = cJSON_GetStringValue(kerf_gltf_member(item, "type"));
    if (!stated_type || strcmp(stated_type, type) != 0)
        return kerf_gltf_fail(gltf, accessors, index, "its type must be %s", type);
    if (kerf_gltf_member(item, "sparse"))
        return kerf_gltf_fail(gltf, accessors, index, "sparse storage is not supported: export without it");

    *accessor = (kerf_gltf_accessor){0};
    size_t view = 0, view_length = 0;
    KERF_TRY(kerf_gltf_size(gltf, accessors, index, "count", &accessor->count));
    KERF_TRY(kerf_gltf_size(gltf, accessors, index, "componentType", &accessor->component_type));
    size_t kind = accessor->component_type;
    if (kind < KERF_GLTF_BYTE || kind > KERF_GLTF_FLOAT || kind == KERF_GLTF_UNSIGNED_INT - 1)
        return kerf_gltf_fail(gltf, accessors, index, "its componentType is none of glTF's");
    KERF_TRY(kerf_gltf_size(gltf, accessors, index, "byteOffset", &accessor->offset));
    size_t start = accessor->offset, size = components * component_bytes(accessor->component_type);
    KERF_TRY(kerf_gltf_link(gltf, accessors, index, kerf_gltf_member(item, "bufferView"), &gltf->views, &view));
    KERF_TRY(open_view(gltf, view, accessor, &view_length));

    if (accessor->stride == 0) accessor->stride = size;
    if (accessor->stride < size || accessor->stride > KERF_GLTF_MAX_STRIDE)
        return kerf_gltf_fail(gltf, &gltf->views, view, "byteStride must be from %zu to %d", size,
                              KERF_GLTF_MAX_STRIDE);
    if (accessor->count == 0) return kerf_gltf_fail(gltf, accessors, index, "its count must be at least 1");
    if (start + (uint64_t)(accessor->count - 1) * accessor->stride + size > view_length)
        return kerf_gltf_fail(gltf, accessors, index, "reaches past the end of its buffer view");
    accessor->bytes = gltf->model->buffers.items[accessor->buffer].items + accessor->offset;
    return KERF_OK;
}

static double read_whole(const uint8_t *bytes, size_t type, bool normalized) {
    double number = 0, range = 1;
    for (size_t k = 0; k < component_bytes(type); k++) {
        number += bytes[k] * range;
        range *= 256;
    }
    if (type == KERF_GLTF_BYTE || type == KERF_GLTF_SHORT) {
        if (number >= range / 2) number -= range;
        range /= 2;
    }
    return normalized ? real_max(number / (range - 1), -1) : number;
}

void kerf_gltf_widen(kerf_gltf *gltf, kerf_gltf_accessor *accessor, size_t components, bool normalized) {
    size_t type = accessor->component_type;
    if (type == KERF_GLTF_FLOAT || accessor->count > KERF_MAX_VERTICES) return; /* too many are refused next */
    kerf_bytes floats = {0};
    for (size_t i = 0; i < accessor->count; i++) {
        const uint8_t *element = accessor->bytes + i * accessor->stride;
        for (size_t k = 0; k < components; k++)
            kerf_write_f32(&floats, (float)read_whole(element + k * component_bytes(type), type, normalized));
    }
    size_t buffer = add_buffer(gltf->model, floats);
    *accessor = (kerf_gltf_accessor){.buffer = buffer,
                                     .stride = components * sizeof(float),
                                     .count = accessor->count,
                                     .component_type = KERF_GLTF_FLOAT,
                                     .bytes = gltf->model->buffers.items[buffer].items};
}
