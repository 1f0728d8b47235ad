/* Connects to a Kerf server, watches a body for a second, cuts it through its centre, and prints the pieces.
 * usage: kerf_cut_example [HOST [PORT [BODY]]] */
#include <kerf/client.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE 10.0 /* seconds */

static kerf_client *client;
static kerf_error error;

static _Noreturn void give_up(const char *cause, const char *detail) {
    fprintf(stderr, "kerf_cut_example: %s%s\n", cause, detail);
    kerf_client_close(client);
    exit(1);
}

static void check(kerf_status status) {
    if (status != KERF_OK) give_up(error.message, "");
}

/* A game would call kerf_client_poll in each frame instead, which never waits. */
static const kerf_client_message *next_message(void) {
    const kerf_client_message *message = NULL;
    check(kerf_client_wait(client, PATIENCE, &message, &error));
    if (!message) give_up("nothing comes from the server: is the room paused?", "");
    if (message->type == KERF_CLIENT_ERROR) give_up(message->error->message, "");
    return message;
}

static const kerf_client_state *get_state(bool meshes) {
    kerf_request_id request = 0;
    const kerf_client_message *reply = NULL;
    check(kerf_client_get_state(client, meshes, &request, &error));
    check(kerf_client_await(client, request, PATIENCE, &reply, &error));
    if (!reply->state) give_up("the server's reply holds no state", "");
    return reply->state;
}

static void watch(const char *name) {
    kerf_client_subscribe_def subscription = kerf_client_subscribe_def_default();
    subscription.rate = 5;
    check(kerf_client_subscribe(client, &subscription, NULL, &error));
    for (int seen = 0; seen < 6;) {
        const kerf_client_message *message = next_message();
        if (message->type != KERF_CLIENT_SNAPSHOT) continue;
        const kerf_client_body *body = kerf_client_body_find(client, (kerf_client_target){.name = name});
        if (!body) give_up("no body is named ", name);
        printf("tick %" PRIu64 ": %zu bodies, %s at height %.3f m\n", message->tick, kerf_client_body_count(client),
               name, body->position.y);
        seen++;
    }
}

static kerf_client_cut_def aim_at(const char *name) {
    const kerf_client_state *state = get_state(false);
    for (size_t i = 0; i < state->body_count; i++) {
        const kerf_client_body_state *body = state->bodies[i];
        if (!body->name || strcmp(body->name, name) != 0) continue;
        printf("cutting %s (id %" PRIu64 "): %.3f kg, %.6f m3\n", name, body->id, body->mass, body->volume);
        kerf_client_cut_def cut = kerf_client_cut_def_default();
        cut.target.id = body->id;
        cut.point = body->center;
        cut.normal = (kerf_vec3){1, 0, 0}; /* upright, so that it meets a body that is still falling */
        cut.push = 1;
        return cut;
    }
    give_up("no body is named ", name);
}

/* Returns the pieces' ids, for the caller to free. */
static kerf_id *cut_and_wait(kerf_client_cut_def cut, size_t *count) {
    kerf_request_id request = 0;
    uint64_t last_tick = UINT64_MAX;
    check(kerf_client_cut(client, &cut, &request, &error));
    for (;;) {
        const kerf_client_message *message = next_message();
        if (message->request == request) last_tick = message->tick + 10; /* a large cut takes up to 10 ticks */
        if (message->tick > last_tick) give_up("the cut missed", "");
        const kerf_client_event *event = message->event;
        if (!event || event->body != cut.target.id) continue;
        if (strcmp(event->name, "cut_blocked") == 0)
            give_up("the cut was blocked: ", event->reason ? event->reason : "");
        if (strcmp(event->name, "cut") != 0) continue;
        kerf_id *pieces = calloc(event->piece_count + 1, sizeof *pieces);
        if (!pieces) give_up("out of memory", "");
        for (*count = 0; *count < event->piece_count; ++*count) pieces[*count] = event->pieces[*count];
        return pieces;
    }
}

static void print_pieces(const kerf_id *pieces, size_t count) {
    const kerf_client_state *state = get_state(true);
    printf("%zu pieces:\n", count);
    for (size_t i = 0; i < state->body_count; i++) {
        const kerf_client_body_state *body = state->bodies[i];
        for (size_t k = 0; k < count; k++)
            if (pieces[k] == body->id && body->mesh)
                printf("  id %" PRIu64 ": %.3f kg, %.6f m3, %zu triangles, %zu of them on cut faces\n", body->id,
                       body->mass, body->volume, body->mesh->triangle_count, body->mesh->cap_count);
    }
}

int main(int argc, char **argv) {
    kerf_client_def def = kerf_client_def_default();
    def.reconnect_timeout = 0;
    char *end = "";
    long port = argc > 2 ? strtol(argv[2], &end, 10) : def.port;
    if (argc > 4 || (argc > 1 && argv[1][0] == '-') || *end || port < 1 || port > UINT16_MAX) {
        fprintf(stderr, "usage: kerf_cut_example [HOST [PORT [BODY]]], by default 127.0.0.1 7777 ring\n");
        return 2;
    }
    if (argc > 1) def.host = argv[1];
    def.port = (uint16_t)port;
    def.token = getenv("KERF_TOKEN");
    const char *name = argc > 3 ? argv[3] : "ring";

    check(kerf_client_connect(&def, &client, &error));
    watch(name);
    size_t count = 0;
    kerf_id *pieces = cut_and_wait(aim_at(name), &count);
    print_pieces(pieces, count);
    free(pieces);
    kerf_client_close(client);
    return 0;
}
