/* A client written against release 0.1.0, as C that is C++ too. Never edit it.
 * It drops a box into the room at the port that it is given, cuts it, and waits to see the halves in its mirror. */
#include <kerf/client.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE 120.0

static kerf_error error;

static void check(kerf_status status) {
    if (status == KERF_OK) return;
    fprintf(stderr, "%s: %s\n", kerf_status_name(status), error.message);
    exit(1);
}

static const kerf_client_message *next_message(kerf_client *client) {
    const kerf_client_message *message = NULL;
    check(kerf_client_wait(client, PATIENCE, &message, &error));
    if (!message || message->type == KERF_CLIENT_ERROR) exit(1);
    return message;
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    kerf_client_def def = kerf_client_def_default();
    def.host = "127.0.0.1";
    def.port = (uint16_t)strtoul(arguments[1], NULL, 10);
    def.connect_timeout = def.silence_timeout = PATIENCE;
    kerf_client *client = NULL;
    check(kerf_client_connect(&def, &client, &error));
    kerf_client_subscribe_def subscription = kerf_client_subscribe_def_default();
    check(kerf_client_subscribe(client, &subscription, NULL, &error));

    kerf_client_body_def box = kerf_client_body_def_default();
    box.motion = KERF_KINEMATIC;
    box.cuttable = KERF_CUTTABLE_ALWAYS;
    box.position.y = 50;
    kerf_request_id request = 0;
    const kerf_client_message *message = NULL;
    check(kerf_client_spawn(client, &box, &request, &error));
    check(kerf_client_await(client, request, PATIENCE, &message, &error));

    kerf_client_cut_def cut = kerf_client_cut_def_default();
    cut.target.id = message->id;
    cut.point = box.position;
    cut.normal.x = 1;
    check(kerf_client_cut(client, &cut, NULL, &error));
    do message = next_message(client);
    while (!message->event || strcmp(message->event->name, "cut") != 0 || message->event->body != cut.target.id);

    size_t pieces = message->event->piece_count;
    kerf_client_target half;
    memset(&half, 0, sizeof half);
    half.id = message->event->pieces[0];
    while (!kerf_client_body_find(client, half)) next_message(client);
    printf("%zu pieces, the first with %s\n", pieces, kerf_client_body_find(client, half)->mesh ? "a mesh" : "none");
    kerf_client_close(client);
    return 0;
}
