/* The requests that ask where bodies are. */
#include "base/error.h"
#include "client.h"
#include "fields.h"

kerf_client_query_def kerf_client_query_def_default(void) {
    return (kerf_client_query_def){.shape = kerf_client_body_def_default().shape,
                                   .rotation = {0, 0, 0, 1},
                                   .direction = {0, -1, 0},
                                   .max_distance = KERF_MAX_QUERY_DISTANCE,
                                   .layers = UINT32_MAX};
}

static kerf_writer open_query(kerf_client *client, const char *type, const kerf_client_query_def *def) {
    kerf_writer writer = kerf_client_open_request(client, type);
    if (def->layers != UINT32_MAX) kerf_put_integer(kerf_key(&writer, "layers"), def->layers);
    kerf_put_target(&writer, "ignore", def->ignore);
    if (def->sensors) kerf_put_bool(kerf_key(&writer, "sensors"), true);
    if (def->max_hits) kerf_put_integer(kerf_key(&writer, "max_hits"), def->max_hits);
    return writer;
}

/* An infinite distance is the default too. */
static void put_path(kerf_writer *writer, const kerf_client_query_def *def) {
    kerf_put_vec3(kerf_key(writer, "direction"), def->direction);
    if (!(def->max_distance >= KERF_MAX_QUERY_DISTANCE))
        kerf_put_number(kerf_key(writer, "max_distance"), def->max_distance);
}

static void put_placed_shape(kerf_writer *writer, const kerf_client_query_def *def) {
    kerf_put_shape(kerf_key(writer, "shape"), &def->shape);
    kerf_put_vec3_unless_zero(writer, "position", def->position);
    kerf_put_quat(kerf_key(writer, "rotation"), def->rotation);
}

kerf_status kerf_client_raycast(kerf_client *client, const kerf_client_query_def *def, kerf_request_id *request,
                                kerf_error *error) {
    kerf_writer writer = open_query(client, "raycast", def);
    kerf_put_vec3(kerf_key(&writer, "origin"), def->position);
    put_path(&writer, def);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_sweep(kerf_client *client, const kerf_client_query_def *def, kerf_request_id *request,
                              kerf_error *error) {
    KERF_TRY(kerf_client_check_shape(&def->shape, error));
    kerf_writer writer = open_query(client, "sweep", def);
    put_placed_shape(&writer, def);
    put_path(&writer, def);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_overlap(kerf_client *client, const kerf_client_query_def *def, kerf_request_id *request,
                                kerf_error *error) {
    KERF_TRY(kerf_client_check_shape(&def->shape, error));
    kerf_writer writer = open_query(client, "overlap", def);
    put_placed_shape(&writer, def);
    return kerf_client_send_request(client, &writer, request, error);
}
