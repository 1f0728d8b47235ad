/* The requests that make and change soft bodies. */
#include "base/error.h"
#include "client.h"
#include "fields.h"
#include "soft_bodies.h"
#include "wire/decode.h"

#include <string.h>

kerf_client_soft_body_def kerf_client_soft_body_def_default(void) {
    return (kerf_client_soft_body_def){.rotation = {0, 0, 0, 1},
                                       .mass = 1,
                                       .size = {1, 1},
                                       .counts = {16, 16},
                                       .to = {1, 0, 0},
                                       .segments = 20,
                                       .shape = kerf_client_body_def_default().shape,
                                       .youngs_modulus = 1e5};
}

static void put_indices(kerf_writer *writer, const char *key, const uint32_t *indices, size_t count) {
    if (!count) return;
    kerf_open_list(kerf_key(writer, key));
    for (size_t i = 0; i < count; i++) kerf_put_integer(writer, indices[i]);
    kerf_close(writer);
}

static void put_selection(kerf_writer *writer, const kerf_selection *selection, kerf_id body) {
    kerf_open_map(writer);
    put_indices(writer, "particles", selection->particles, selection->particle_count);
    kerf_put_vec3_unless_zero(writer, "center", selection->center);
    kerf_put_vec3_unless_zero(writer, "size", selection->size);
    if (body) kerf_put_integer(kerf_key(writer, "body"), body);
    kerf_close(writer);
}

static void put_attachments(kerf_writer *writer, const kerf_attachment_def *attachments, size_t count) {
    if (!count) return;
    kerf_open_list(kerf_key(writer, "attachments"));
    for (size_t i = 0; i < count; i++) put_selection(writer, &attachments[i].selection, attachments[i].body);
    kerf_close(writer);
}

static kerf_status check_list(const void *items, size_t count, const char *place, kerf_error *error) {
    return count && !items ? kerf_fail(error, KERF_INVALID, place, "are counted, but missing") : KERF_OK;
}

static kerf_status check_attachments(const kerf_attachment_def *attachments, size_t count, kerf_error *error) {
    KERF_TRY(check_list(attachments, count, "attachments", error));
    for (size_t i = 0; i < count; i++)
        KERF_TRY(check_list(attachments[i].selection.particles, attachments[i].selection.particle_count,
                            "attachments.particles", error));
    return KERF_OK;
}

static void put_form(kerf_writer *writer, const kerf_client_soft_body_def *def) {
    if (def->type == KERF_SOFT_CLOTH && (def->size[0] != 0 || def->size[1] != 0)) {
        kerf_open_list(kerf_key(writer, "size"));
        for (size_t k = 0; k < 2; k++) kerf_put_number(writer, def->size[k]);
        kerf_close(writer);
        put_indices(writer, "resolution", def->counts, 2);
    } else if (def->type == KERF_SOFT_ROPE) {
        kerf_put_vec3(kerf_key(writer, "from"), def->from);
        kerf_put_vec3(kerf_key(writer, "to"), def->to);
        kerf_put_integer(kerf_key(writer, "segments"), def->segments);
    } else if (def->type == KERF_SOFT_SOLID || def->type == KERF_SOFT_BALLOON) {
        bool solid = def->type == KERF_SOFT_SOLID;
        kerf_put_shape(kerf_key(writer, "shape"), &def->shape);
        kerf_put_number(kerf_key(writer, solid ? "youngs_modulus" : "pressure"),
                        solid ? def->youngs_modulus : def->pressure);
    }
}

static void put_soft_body(kerf_writer *writer, const kerf_client_soft_body_def *def, const kerf_value *more) {
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "type"), kerf_client_soft_names[def->type]);
    if (def->name) kerf_put_text(kerf_key(writer, "name"), def->name);
    if (def->material) kerf_put_text(kerf_key(writer, "material"), def->material);
    kerf_put_vec3_unless_zero(writer, "position", def->position);
    kerf_put_quat(kerf_key(writer, "rotation"), def->rotation);
    kerf_put_vec3_unless_zero(writer, "velocity", def->velocity);
    kerf_put_number_unless(writer, "mass", def->mass, 1);
    kerf_put_number_unless(writer, "tear_strain", def->tear_strain, 0);
    put_form(writer, def);
    put_indices(writer, "pins", def->pins, def->pin_count);
    put_attachments(writer, def->attachments, def->attachment_count);
    for (size_t i = 0; i < more->count; i++)
        kerf_put_value(kerf_key(writer, more->members[i].key), &more->members[i].value);
    kerf_close(writer);
}

kerf_status kerf_client_spawn_soft_body(kerf_client *client, const kerf_client_soft_body_def *def,
                                        kerf_request_id *request, kerf_error *error) {
    if ((unsigned)def->type > KERF_SOFT_FRAME) return kerf_fail(error, KERF_INVALID, "type", "is no kerf_soft_type");
    KERF_TRY(kerf_client_check_shape(&def->shape, error));
    KERF_TRY(check_list(def->pins, def->pin_count, "pins", error));
    KERF_TRY(check_attachments(def->attachments, def->attachment_count, error));
    const char *json = def->more ? def->more : "{}";
    kerf_arena arena = {0};
    kerf_value more;
    kerf_status status =
        kerf_decode(KERF_FORMAT_JSON, json, strlen(json), KERF_MAX_REQUEST_VALUES, &arena, &more, error);
    if (status == KERF_OK && more.kind != KERF_VALUE_MAP)
        status = kerf_fail(error, KERF_INVALID, "", "must be a JSON object");
    if (status == KERF_OK) {
        kerf_writer writer = kerf_client_open_request(client, "spawn");
        put_soft_body(kerf_key(&writer, "soft_body"), def, &more);
        status = kerf_client_send_request(client, &writer, request, error);
    } else {
        kerf_error_within(error, "more");
    }
    kerf_arena_free(&arena);
    return status;
}

kerf_status kerf_client_set_soft_body(kerf_client *client, kerf_client_target target,
                                      const kerf_soft_body_change *change, kerf_request_id *request,
                                      kerf_error *error) {
    const kerf_selection *selection = change->selection;
    if (selection) KERF_TRY(check_list(selection->particles, selection->particle_count, "selection.particles", error));
    KERF_TRY(check_attachments(change->attachments, change->attachment_count, error));
    kerf_writer writer = kerf_client_open_request(client, "set");
    kerf_put_target(&writer, "target", target);
    if (selection) put_selection(kerf_key(&writer, "selection"), selection, 0);
    if (change->position) kerf_put_vec3(kerf_key(&writer, "position"), *change->position);
    if (change->velocity) kerf_put_vec3(kerf_key(&writer, "velocity"), *change->velocity);
    if (change->release) kerf_put_bool(kerf_key(&writer, "release"), true);
    put_attachments(&writer, change->attachments, change->attachment_count);
    if (change->pressure) kerf_put_number(kerf_key(&writer, "pressure"), *change->pressure);
    return kerf_client_send_request(client, &writer, request, error);
}
