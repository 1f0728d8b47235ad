/* Writes each request's fields. What is left at its default is left out, for the server to fill in. */
#include "base/error.h"
#include "base/memory.h"
#include "client.h"
#include "messages.h"

#include <string.h>

static const char *const shape_names[] = {
    [KERF_CLIENT_BOX] = "box",           [KERF_CLIENT_SPHERE] = "sphere", [KERF_CLIENT_CAPSULE] = "capsule",
    [KERF_CLIENT_CYLINDER] = "cylinder", [KERF_CLIENT_HULL] = "hull",     [KERF_CLIENT_MESH] = "mesh"};

kerf_client_subscribe_def kerf_client_subscribe_def_default(void) { return (kerf_client_subscribe_def){0}; }

kerf_client_body_def kerf_client_body_def_default(void) {
    return (kerf_client_body_def){.shape = {.size = {1, 1, 1}, .radius = 0.5, .height = 2, .scale = 1},
                                  .rotation = {0, 0, 0, 1},
                                  .layers = 1,
                                  .collides_with = UINT32_MAX};
}

kerf_client_cut_def kerf_client_cut_def_default(void) { return (kerf_client_cut_def){.normal = {0, 1, 0}, .power = 1}; }

static kerf_status decode_json(const char *json, kerf_arena *arena, kerf_value *value, kerf_error *error) {
    return kerf_decode(KERF_FORMAT_JSON, json, strlen(json), KERF_MAX_REQUEST_VALUES, arena, value, error);
}

static void put_target(kerf_writer *writer, kerf_client_target target) {
    if (target.name)
        kerf_put_text(kerf_key(writer, "target"), target.name);
    else if (target.id)
        kerf_put_integer(kerf_key(writer, "target"), target.id);
}

static void put_number_unless(kerf_writer *writer, const char *key, double number, double standard) {
    if (number != standard) kerf_put_number(kerf_key(writer, key), number);
}

static void put_vec3_unless_zero(kerf_writer *writer, const char *key, kerf_vec3 vector) {
    if (!vec3_is_zero(vector)) kerf_put_vec3(kerf_key(writer, key), vector);
}

static void put_vertices(kerf_writer *writer, const char *key, const kerf_client_shape_def *shape) {
    kerf_open_list(kerf_key(writer, key));
    for (size_t i = 0; i < shape->vertex_count; i++) kerf_put_vec3(writer, shape->vertices[i]);
    kerf_close(writer);
}

static void put_mesh(kerf_writer *writer, const kerf_client_shape_def *shape) {
    put_number_unless(writer, "scale", shape->scale, 1);
    if (shape->file) {
        kerf_put_text(kerf_key(writer, "file"), shape->file);
        return;
    }
    put_vertices(writer, "vertices", shape);
    kerf_open_list(kerf_key(writer, "triangles"));
    for (size_t i = 0; i < shape->triangle_count; i++) {
        kerf_open_list(writer);
        for (size_t k = 0; k < 3; k++) kerf_put_integer(writer, shape->triangles[3 * i + k]);
        kerf_close(writer);
    }
    kerf_close(writer);
}

static void put_shape(kerf_writer *writer, const kerf_client_shape_def *shape) {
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

static void put_body(kerf_writer *writer, const kerf_client_body_def *body, const kerf_value *data) {
    kerf_open_map(writer);
    put_shape(kerf_key(writer, "shape"), &body->shape);
    if (body->name) kerf_put_text(kerf_key(writer, "name"), body->name);
    if (body->material) kerf_put_text(kerf_key(writer, "material"), body->material);
    kerf_put_text(kerf_key(writer, "motion"), kerf_client_motion_names[body->motion]);
    if (body->cuttable != KERF_CUTTABLE_IF_DYNAMIC)
        kerf_put_bool(kerf_key(writer, "cuttable"), body->cuttable == KERF_CUTTABLE_ALWAYS);
    put_number_unless(writer, "mass", body->mass, 0);
    put_vec3_unless_zero(writer, "position", body->position);
    kerf_put_quat(kerf_key(writer, "rotation"), body->rotation);
    put_vec3_unless_zero(writer, "velocity", body->velocity);
    put_vec3_unless_zero(writer, "angular_velocity", body->angular_velocity);
    put_number_unless(writer, "linear_damping", body->linear_damping, 0);
    put_number_unless(writer, "angular_damping", body->angular_damping, 0);
    if (body->layers != 1) kerf_put_integer(kerf_key(writer, "layers"), body->layers);
    if (body->collides_with != UINT32_MAX) kerf_put_integer(kerf_key(writer, "collides_with"), body->collides_with);
    if (body->data) kerf_put_value(kerf_key(writer, "data"), data);
    kerf_close(writer);
}

kerf_status kerf_client_subscribe(kerf_client *client, const kerf_client_subscribe_def *def, kerf_request_id *request,
                                  kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "subscribe");
    kerf_put_text(kerf_key(&writer, "encoding"), "plain");
    put_number_unless(&writer, "rate", def->rate, 0);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_spawn(kerf_client *client, const kerf_client_body_def *def, kerf_request_id *request,
                              kerf_error *error) {
    if ((size_t)def->shape.type >= KERF_COUNT_OF(shape_names))
        return kerf_fail(error, KERF_INVALID, "shape.type", "is no kerf_client_shape_type");
    if ((size_t)def->motion >= KERF_COUNT_OF(kerf_client_motion_names))
        return kerf_fail(error, KERF_INVALID, "motion", "is no kerf_motion");
    if ((def->shape.vertex_count && !def->shape.vertices) || (def->shape.triangle_count && !def->shape.triangles))
        return kerf_fail(error, KERF_INVALID, "shape", "counts vertices or triangles, but points to none");
    kerf_arena arena = {0};
    kerf_value data = {0};
    kerf_status status = def->data ? decode_json(def->data, &arena, &data, error) : KERF_OK;
    if (status == KERF_OK) {
        kerf_writer writer = kerf_client_open_request(client, "spawn");
        put_body(kerf_key(&writer, "body"), def, &data);
        status = kerf_client_send_request(client, &writer, request, error);
    } else {
        kerf_error_within(error, "data");
    }
    kerf_arena_free(&arena);
    return status;
}

kerf_status kerf_client_remove(kerf_client *client, kerf_client_target target, kerf_request_id *request,
                               kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "remove");
    put_target(&writer, target);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_set(kerf_client *client, kerf_client_target target, const kerf_body_change *change,
                            kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "set");
    put_target(&writer, target);
    if (change->position) kerf_put_vec3(kerf_key(&writer, "position"), *change->position);
    if (change->rotation) kerf_put_quat(kerf_key(&writer, "rotation"), *change->rotation);
    if (change->velocity) kerf_put_vec3(kerf_key(&writer, "velocity"), *change->velocity);
    if (change->angular_velocity) kerf_put_vec3(kerf_key(&writer, "angular_velocity"), *change->angular_velocity);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_impulse(kerf_client *client, kerf_client_target target, kerf_vec3 impulse,
                                const kerf_vec3 *point, kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "impulse");
    put_target(&writer, target);
    kerf_put_vec3(kerf_key(&writer, "impulse"), impulse);
    if (point) kerf_put_vec3(kerf_key(&writer, "point"), *point);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_cut(kerf_client *client, const kerf_client_cut_def *def, kerf_request_id *request,
                            kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "cut");
    put_target(&writer, def->target);
    kerf_put_vec3(kerf_key(&writer, "point"), def->point);
    kerf_put_vec3(kerf_key(&writer, "normal"), def->normal);
    put_number_unless(&writer, "power", def->power, 1);
    put_number_unless(&writer, "push", def->push, 0);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_get_state(kerf_client *client, bool meshes, kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "get_state");
    kerf_put_bool(kerf_key(&writer, "meshes"), meshes);
    return kerf_client_send_request(client, &writer, request, error);
}

static kerf_status send_map(kerf_client *client, const kerf_value *map, kerf_request_id *request, kerf_error *error) {
    const char *type = kerf_value_text(kerf_value_get(map, "type"));
    if (!type) return kerf_fail(error, KERF_INVALID, "type", "a request is a JSON object with a type");
    kerf_writer writer = kerf_client_open_request(client, type);
    for (size_t i = 0; i < map->count; i++) {
        const kerf_member *member = &map->members[i];
        if (strcmp(member->key, "type") != 0 && strcmp(member->key, "req") != 0)
            kerf_put_value(kerf_key(&writer, member->key), &member->value);
    }
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_send_json(kerf_client *client, const char *json, kerf_request_id *request, kerf_error *error) {
    kerf_arena arena = {0};
    kerf_value map;
    kerf_status status = decode_json(json, &arena, &map, error);
    if (status == KERF_OK) status = send_map(client, &map, request, error);
    kerf_arena_free(&arena);
    return status;
}
