/* A game's rules in a process of their own. It opens a room in which balls drop through a goal, scores each, and
 * closes the room after the third. With a server that has a secret, put an admin's token in KERF_TOKEN.
 * usage: kerf_back_end_example [PORT] */
#include <kerf/client.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE 10.0 /* seconds */
#define BALL "{\"position\": [0, 1, 0], \"velocity\": [0, -10, 0], \"shape\": {\"type\": \"sphere\", \"radius\": 0.1}}"
#define GOAL "{\"motion\": \"static\", \"sensor\": true, \"shape\": {\"type\": \"box\", \"size\": [2, 1, 2]}}"

static kerf_error error;

static void check(kerf_status status) {
    if (status == KERF_OK) return;
    fprintf(stderr, "kerf_back_end_example: %s\n", error.message);
    exit(1);
}

static kerf_client *join(uint16_t port, const char *room) {
    kerf_client_def def = kerf_client_def_default();
    def.port = port;
    def.room = room;
    def.token = getenv("KERF_TOKEN");
    kerf_client *client = NULL;
    check(kerf_client_connect(&def, &client, &error));
    return client;
}

static void ask(kerf_client *client, const char *json) {
    kerf_request_id request = 0;
    check(kerf_client_send_json(client, json, &request, &error));
    check(kerf_client_await(client, request, PATIENCE, NULL, &error));
}

/* In one batch, so that a ball that is gone already scores nothing. */
static void score(kerf_client *client, kerf_id ball, int goals) {
    char json[512];
    snprintf(json, sizeof json,
             "{\"type\": \"batch\", \"commands\": [{\"type\": \"remove\", \"target\": %" PRIu64 "},"
             "{\"type\": \"message\", \"data\": {\"goals\": %d}}, {\"type\": \"spawn\", \"body\": " BALL "}]}",
             ball, goals);
    check(kerf_client_send_json(client, json, NULL, &error));
}

int main(int count, char **arguments) {
    uint16_t port = count > 1 ? (uint16_t)strtoul(arguments[1], NULL, 10) : kerf_client_def_default().port;
    kerf_client *lobby = join(port, NULL);
    ask(lobby, "{\"type\": \"create_room\", \"room\": \"match\", \"paused\": true, \"scene\": {\"bodies\": [" GOAL
               "," BALL "]}}");
    kerf_client *match = join(port, "match");
    kerf_client_subscribe_def subscription = kerf_client_subscribe_def_default();
    check(kerf_client_subscribe(match, &subscription, NULL, &error));
    check(kerf_client_send_json(match, "{\"type\": \"play\"}", NULL, &error));

    for (int goals = 0; goals < 3;) {
        const kerf_client_message *message = NULL;
        check(kerf_client_wait(match, PATIENCE, &message, &error));
        if (!message || message->type != KERF_CLIENT_EVENT) continue;
        if (strcmp(message->event->name, "sensor_enter") == 0) score(match, message->event->body, goals + 1);
        if (strcmp(message->event->name, "message") != 0) continue;
        printf("%s\n", kerf_client_message_json(match));
        goals++;
    }
    kerf_client_close(match);
    ask(lobby, "{\"type\": \"close_room\", \"room\": \"match\"}");
    kerf_client_close(lobby);
    return 0;
}
