#include "fields.h"

#include "base/error.h"
#include "base/memory.h"

static const char *const shape_names[] = {
    [KERF_CLIENT_BOX] = "box",           [KERF_CLIENT_SPHERE] = "sphere", [KERF_CLIENT_CAPSULE] = "capsule",
    [KERF_CLIENT_CYLINDER] = "cylinder", [KERF_CLIENT_HULL] = "hull",     [KERF_CLIENT_MESH] = "mesh"};

void kerf_put_target(kerf_writer *writer, const char *key, kerf_client_target target) {
    if (target.name)
        kerf_put_text(kerf_key(writer, key), target.name);
    else if (target.id)
        kerf_put_integer(kerf_key(writer, key), target.id);
}

void kerf_put_number_unless(kerf_writer *writer, const char *key, double number, double standard) {
    if (number != standard) kerf_put_number(kerf_key(writer, key), number);
}

void kerf_put_vec3_unless_zero(kerf_writer *writer, const char *key, kerf_vec3 vector) {
    if (!vec3_is_zero(vector)) kerf_put_vec3(kerf_key(writer, key), vector);
}

static void put_vertices(kerf_writer *writer, const char *key, const kerf_client_shape_def *shape) {
    kerf_open_list(kerf_key(writer, key));
    for (size_t i = 0; i < shape->vertex_count; i++) kerf_put_vec3(writer, shape->vertices[i]);
    kerf_close(writer);
}

static void put_uvs(kerf_writer *writer, const kerf_client_shape_def *shape) {
    kerf_open_list(kerf_key(writer, "uvs"));
    for (size_t i = 0; i < shape->vertex_count; i++) {
        kerf_open_list(writer);
        for (size_t k = 0; k < 2; k++) kerf_put_number(writer, shape->uvs[2 * i + k]);
        kerf_close(writer);
    }
    kerf_close(writer);
}

static void put_mesh(kerf_writer *writer, const kerf_client_shape_def *shape) {
    kerf_put_number_unless(writer, "scale", shape->scale, 1);
    kerf_put_number_unless(writer, "thickness", shape->thickness, 0);
    if (shape->file) {
        kerf_put_text(kerf_key(writer, "file"), shape->file);
        return;
    }
    put_vertices(writer, "vertices", shape);
    if (shape->uvs) put_uvs(writer, shape);
    kerf_open_list(kerf_key(writer, "triangles"));
    for (size_t i = 0; i < shape->triangle_count; i++) {
        kerf_open_list(writer);
        for (size_t k = 0; k < 3; k++) kerf_put_integer(writer, shape->triangles[3 * i + k]);
        kerf_close(writer);
    }
    kerf_close(writer);
}

void kerf_put_shape(kerf_writer *writer, const kerf_client_shape_def *shape) {
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "type"), shape_names[shape->type]);
    switch (shape->type) {
    case KERF_CLIENT_BOX: kerf_put_vec3(kerf_key(writer, "size"), shape->size); break;
    case KERF_CLIENT_SPHERE: kerf_put_number(kerf_key(writer, "radius"), shape->radius); break;
    case KERF_CLIENT_CAPSULE:
    case KERF_CLIENT_CYLINDER:
        kerf_put_number(kerf_key(writer, "radius"), shape->radius);
        kerf_put_number(kerf_key(writer, "height"), shape->height);
        break;
    case KERF_CLIENT_HULL: put_vertices(writer, "points", shape); break;
    case KERF_CLIENT_MESH: put_mesh(writer, shape); break;
    }
    kerf_close(writer);
}

kerf_status kerf_client_check_shape(const kerf_client_shape_def *shape, kerf_error *error) {
    if ((size_t)shape->type >= KERF_COUNT_OF(shape_names))
        return kerf_fail(error, KERF_INVALID, "shape.type", "is no kerf_client_shape_type");
    if ((shape->vertex_count && !shape->vertices) || (shape->triangle_count && !shape->triangles))
        return kerf_fail(error, KERF_INVALID, "shape", "counts vertices or triangles, but points to none");
    return KERF_OK;
}
