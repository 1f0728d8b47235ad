#include "scene/document.h"

#include "base/error.h"
#include "base/memory.h"
#include "scene/lookup.h"
#include "wire/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TOLD_WARNINGS = 16 };
enum { NO_UVS, UVS_FROM_BOTTOM, UVS_FROM_TOP };

kerf_status kerf_document_within(kerf_document *document, size_t first_warning, kerf_status status, kerf_error *error,
                                 const char *format, ...) {
    if (status == KERF_OK && first_warning == document->warnings.count) return status;
    char place[sizeof error->place];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    for (size_t i = first_warning; i < document->warnings.count; i++)
        kerf_error_within(&document->warnings.items[i], "%s", place);
    if (status != KERF_OK) kerf_error_within(error, "%s", place);
    return status;
}

kerf_status kerf_document_mesh(kerf_document *document, kerf_mesh_source source, const char *name,
                               const kerf_mesh_file **file, kerf_error *error) {
    for (size_t i = document->meshes.count; i-- > 0;) {
        *file = document->meshes.items[i].file;
        if (strcmp(document->meshes.items[i].name, name) == 0) return KERF_OK;
    }
    if (!source.open) return kerf_fail(error, KERF_NOT_FOUND, "", "%s: no mesh has this name", name);
    KERF_TRY(source.open(source.context, name, file, error));
    kerf_array_push(document->meshes, (kerf_mesh_use){name, *file});
    return KERF_OK;
}

kerf_status kerf_document_copy(const kerf_document *document, kerf_document *copy, kerf_error *error) {
    kerf_bytes bytes = {0};
    for (size_t i = 0; i < document->meshes.count; i++, bytes.count = 0) {
        const kerf_mesh_use *use = &document->meshes.items[i];
        kerf_mesh_write(&bytes, &use->file->mesh);
        kerf_reader in = {.bytes = bytes.items, .size = bytes.count};
        kerf_mesh_file *file = KERF_NEW(kerf_mesh_file, 1);
        file->id = use->file->id;
        file->mesh = kerf_mesh_read(&in, &file->arena);
        kerf_array_push(copy->own_meshes, file);
        kerf_array_push(copy->meshes,
                        (kerf_mesh_use){kerf_arena_text(&copy->arena, use->name, strlen(use->name)), file});
    }
    kerf_writer writer = kerf_writer_start(&bytes, KERF_FORMAT_MSGPACK);
    kerf_put_value(&writer, &document->value);
    kerf_status status =
        kerf_decode(KERF_FORMAT_MSGPACK, bytes.items, bytes.count, SIZE_MAX, &copy->arena, &copy->value, error);
    kerf_array_free(bytes);
    return status;
}

const char *kerf_document_warning(kerf_document *document) {
    size_t count = document->warnings.count, used = 0, room = TOLD_WARNINGS * sizeof(kerf_error) + 64;
    if (!count) return NULL;
    char *text = KERF_ARENA_NEW(&document->arena, char, room);
    for (size_t i = 0; i < count && i < TOLD_WARNINGS; i++) {
        const kerf_error *warning = &document->warnings.items[i];
        used += (size_t)snprintf(text + used, room - used, "%s%s: %s", i ? "; " : "", warning->place, warning->message);
    }
    if (count > TOLD_WARNINGS) snprintf(text + used, room - used, "; and %zu more", count - TOLD_WARNINGS);
    return text;
}

void kerf_document_free(kerf_document *document) {
    for (size_t i = 0; i < document->shapes.count; i++) kerf_shape_release(document->shapes.items[i]);
    kerf_array_free(document->shapes);
    for (size_t i = 0; i < document->soft_shapes.count; i++)
        kerf_soft_shape_release(document->soft_shapes.items[i].shape);
    kerf_array_free(document->soft_shapes);
    kerf_array_free(document->meshes);
    for (size_t i = 0; i < document->own_meshes.count; i++) kerf_mesh_file_free(document->own_meshes.items[i]);
    kerf_array_free(document->own_meshes);
    kerf_array_free(document->warnings);
    kerf_arena_free(&document->arena);
    document->value = (kerf_value){0};
}

void kerf_mesh_write(kerf_bytes *out, const kerf_mesh_def *mesh) {
    kerf_write_u32(out, (uint32_t)mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) kerf_write_vec3(out, mesh->vertices[i]);
    kerf_write_u32(out, (uint32_t)mesh->triangle_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) kerf_write_u32(out, mesh->triangles[i]);
    kerf_write_u8(out, !mesh->uvs ? NO_UVS : mesh->uvs_from_top ? UVS_FROM_TOP : UVS_FROM_BOTTOM);
    for (size_t i = 0; mesh->uvs && i < 2 * mesh->vertex_count; i++) kerf_write_f64(out, mesh->uvs[i]);
}

kerf_mesh_def kerf_mesh_read(kerf_reader *in, kerf_arena *arena) {
    size_t vertex_count = kerf_read_count(in, 3 * sizeof(double));
    kerf_vec3 *vertices = KERF_ARENA_NEW(arena, kerf_vec3, vertex_count);
    for (size_t i = 0; i < vertex_count; i++) vertices[i] = kerf_read_vec3(in);
    size_t triangle_count = kerf_read_count(in, 3 * sizeof(uint32_t));
    uint32_t *triangles = KERF_ARENA_NEW(arena, uint32_t, 3 * triangle_count);
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        triangles[i] = kerf_read_u32(in);
        kerf_read_expect(in, triangles[i] < vertex_count);
    }
    uint8_t mapping = kerf_read_u8(in);
    kerf_read_expect(in, mapping <= UVS_FROM_TOP);
    double *uvs = mapping == NO_UVS ? NULL : KERF_ARENA_NEW(arena, double, 2 * vertex_count);
    for (size_t i = 0; uvs && i < 2 * vertex_count; i++) uvs[i] = kerf_read_f64(in);
    return (kerf_mesh_def){.vertices = vertices,
                           .vertex_count = vertex_count,
                           .triangles = triangles,
                           .triangle_count = triangle_count,
                           .uvs = uvs,
                           .uvs_from_top = mapping == UVS_FROM_TOP};
}

void kerf_mesh_file_identify(kerf_mesh_file *file) {
    kerf_bytes bytes = {0};
    kerf_mesh_write(&bytes, &file->mesh);
    file->id = kerf_digest_of(bytes.items, bytes.count).low;
    kerf_array_free(bytes);
}

void kerf_mesh_file_free(kerf_mesh_file *file) {
    if (file) kerf_arena_free(&file->arena);
    free(file);
}
