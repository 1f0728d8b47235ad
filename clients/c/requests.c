/* The requests about bodies, cuts and the connection. */
#include "base/error.h"
#include "base/memory.h"
#include "client.h"
#include "fields.h"
#include "messages.h"

#include <string.h>

kerf_client_body_def kerf_client_body_def_default(void) {
    return (kerf_client_body_def){.shape = {.size = {1, 1, 1}, .radius = 0.5, .height = 2, .scale = 1},
                                  .rotation = {0, 0, 0, 1},
                                  .layers = 1,
                                  .collides_with = UINT32_MAX,
                                  .cut_extend = true};
}

static kerf_status decode_json(const char *json, kerf_arena *arena, kerf_value *value, kerf_error *error) {
    return kerf_decode(KERF_FORMAT_JSON, json, strlen(json), KERF_MAX_REQUEST_VALUES, arena, value, error);
}

static kerf_status check_motion(kerf_motion motion, kerf_error *error) {
    if ((size_t)motion < KERF_COUNT_OF(kerf_client_motion_names)) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "motion", "is no kerf_motion");
}

enum { EMBEDDED_COUNT = 4 };

/* The members of a body that are given as JSON. One that is left out gets no key. */
static kerf_status decode_embedded(const kerf_client_body_def *body, kerf_arena *arena,
                                   kerf_member embedded[EMBEDDED_COUNT], kerf_error *error) {
    const char *const given[EMBEDDED_COUNT][2] = {
        {"data", body->data}, {"character", body->character}, {"vehicle", body->vehicle}, {"aero", body->aero}};
    for (size_t i = 0; i < EMBEDDED_COUNT; i++) {
        embedded[i].key = given[i][1] ? given[i][0] : NULL;
        kerf_status status = given[i][1] ? decode_json(given[i][1], arena, &embedded[i].value, error) : KERF_OK;
        if (status == KERF_OK) continue;
        kerf_error_within(error, "%s", given[i][0]);
        return status;
    }
    return KERF_OK;
}

static void put_lock(kerf_writer *writer, uint32_t lock) {
    static const char *const axes[] = {"x", "y", "z", "rx", "ry", "rz"};
    kerf_open_list(writer);
    for (size_t i = 0; i < KERF_COUNT_OF(axes); i++)
        if (lock >> i & 1) kerf_put_text(writer, axes[i]);
    kerf_close(writer);
}

static void put_body(kerf_writer *writer, const kerf_client_body_def *body,
                     const kerf_member embedded[EMBEDDED_COUNT]) {
    kerf_open_map(writer);
    kerf_put_shape(kerf_key(writer, "shape"), &body->shape);
    if (body->name) kerf_put_text(kerf_key(writer, "name"), body->name);
    if (body->material) kerf_put_text(kerf_key(writer, "material"), body->material);
    kerf_put_text(kerf_key(writer, "motion"), kerf_client_motion_names[body->motion]);
    if (body->cuttable != KERF_CUTTABLE_IF_DYNAMIC)
        kerf_put_bool(kerf_key(writer, "cuttable"), body->cuttable == KERF_CUTTABLE_ALWAYS);
    kerf_put_number_unless(writer, "mass", body->mass, 0);
    kerf_put_vec3_unless_zero(writer, "position", body->position);
    kerf_put_quat(kerf_key(writer, "rotation"), body->rotation);
    kerf_put_vec3_unless_zero(writer, "velocity", body->velocity);
    kerf_put_vec3_unless_zero(writer, "angular_velocity", body->angular_velocity);
    kerf_put_number_unless(writer, "linear_damping", body->linear_damping, 0);
    kerf_put_number_unless(writer, "angular_damping", body->angular_damping, 0);
    if (body->layers != 1) kerf_put_integer(kerf_key(writer, "layers"), body->layers);
    if (body->collides_with != UINT32_MAX) kerf_put_integer(kerf_key(writer, "collides_with"), body->collides_with);
    if (body->lock) put_lock(kerf_key(writer, "lock"), body->lock);
    if (body->sensor) kerf_put_bool(kerf_key(writer, "sensor"), true);
    kerf_put_cutting(writer, body);
    for (size_t i = 0; i < EMBEDDED_COUNT; i++)
        if (embedded[i].key) kerf_put_value(kerf_key(writer, embedded[i].key), &embedded[i].value);
    kerf_close(writer);
}

kerf_status kerf_client_spawn(kerf_client *client, const kerf_client_body_def *def, kerf_request_id *request,
                              kerf_error *error) {
    KERF_TRY(kerf_client_check_shape(&def->shape, error));
    if ((def->hazard_count && !def->hazards) || (def->anchor_count && !def->anchors))
        return kerf_fail(error, KERF_INVALID, "", "it counts hazards or anchors, but points to none");
    KERF_TRY(check_motion(def->motion, error));
    kerf_arena arena = {0};
    kerf_member embedded[EMBEDDED_COUNT];
    kerf_status status = decode_embedded(def, &arena, embedded, error);
    if (status == KERF_OK) {
        kerf_writer writer = kerf_client_open_request(client, "spawn");
        put_body(kerf_key(&writer, "body"), def, embedded);
        status = kerf_client_send_request(client, &writer, request, error);
    }
    kerf_arena_free(&arena);
    return status;
}

kerf_status kerf_client_remove(kerf_client *client, kerf_client_target target, kerf_request_id *request,
                               kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "remove");
    kerf_put_target(&writer, "target", target);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_set(kerf_client *client, kerf_client_target target, const kerf_body_change *change,
                            kerf_request_id *request, kerf_error *error) {
    if (change->motion) KERF_TRY(check_motion(*change->motion, error));
    kerf_writer writer = kerf_client_open_request(client, "set");
    kerf_put_target(&writer, "target", target);
    if (change->position) kerf_put_vec3(kerf_key(&writer, "position"), *change->position);
    if (change->rotation) kerf_put_quat(kerf_key(&writer, "rotation"), *change->rotation);
    if (change->velocity) kerf_put_vec3(kerf_key(&writer, "velocity"), *change->velocity);
    if (change->angular_velocity) kerf_put_vec3(kerf_key(&writer, "angular_velocity"), *change->angular_velocity);
    if (change->motion) kerf_put_text(kerf_key(&writer, "motion"), kerf_client_motion_names[*change->motion]);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_impulse(kerf_client *client, kerf_client_target target, kerf_vec3 impulse,
                                const kerf_vec3 *point, kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "impulse");
    kerf_put_target(&writer, "target", target);
    kerf_put_vec3(kerf_key(&writer, "impulse"), impulse);
    if (point) kerf_put_vec3(kerf_key(&writer, "point"), *point);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_get_state(kerf_client *client, bool meshes, kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "get_state");
    kerf_put_bool(kerf_key(&writer, "meshes"), meshes);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_set_speed(kerf_client *client, double speed, kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "speed");
    kerf_put_number(kerf_key(&writer, "speed"), speed);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_seek(kerf_client *client, uint64_t tick, kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "seek");
    kerf_put_integer(kerf_key(&writer, "tick"), tick);
    return kerf_client_send_request(client, &writer, request, error);
}

static kerf_status send_map(kerf_client *client, const kerf_value *map, kerf_request_id *request, kerf_error *error) {
    const char *type = kerf_value_text(kerf_value_get(map, "type"));
    if (!type) return kerf_fail(error, KERF_INVALID, "type", "a request is a JSON object with a type");
    if (strcmp(type, "hello") == 0 || strcmp(type, "goodbye") == 0)
        return kerf_fail(error, KERF_INVALID, "type", "the client says hello and goodbye by itself");
    kerf_writer writer = kerf_client_open_request(client, type);
    for (size_t i = 0; i < map->count; i++) {
        const kerf_member *member = &map->members[i];
        if (strcmp(member->key, "type") != 0 && strcmp(member->key, "req") != 0 && strcmp(member->key, "seq") != 0)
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
