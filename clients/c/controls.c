/* The requests that steer characters, cars and aircraft. */
#include "client.h"
#include "fields.h"

kerf_status kerf_client_move(kerf_client *client, kerf_client_target target, const kerf_move *move,
                             kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "move");
    kerf_put_target(&writer, "target", target);
    kerf_put_vec3_unless_zero(&writer, "velocity", move->velocity);
    kerf_put_vec3_unless_zero(&writer, "facing", move->facing);
    if (move->jump) kerf_put_bool(kerf_key(&writer, "jump"), true);
    kerf_put_integer(kerf_key(&writer, "sequence"), move->sequence);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_drive(kerf_client *client, kerf_client_target target, const kerf_drive_input *input,
                              kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "drive");
    kerf_put_target(&writer, "target", target);
    kerf_put_number_unless(&writer, "throttle", input->throttle, 0);
    kerf_put_number_unless(&writer, "brake", input->brake, 0);
    kerf_put_number_unless(&writer, "steer", input->steer, 0);
    kerf_put_number_unless(&writer, "handbrake", input->handbrake, 0);
    kerf_put_number_unless(&writer, "pitch", input->pitch, 0);
    kerf_put_number_unless(&writer, "roll", input->roll, 0);
    kerf_put_number_unless(&writer, "yaw", input->yaw, 0);
    kerf_put_number_unless(&writer, "flaps", input->flaps, 0);
    return kerf_client_send_request(client, &writer, request, error);
}
