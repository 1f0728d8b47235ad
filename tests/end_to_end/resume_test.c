/* The C client and the real server, with a relay between them that drops the connection. */
#include "session.h"
#include "support/closeness.h"

#include <poll.h>
#include <signal.h>

typedef struct relay {
    int listener, near, far; /* the last two are -1 while there is no connection */
    uint16_t server_port;
    bool deaf; /* whether it swallows what the server says */
    kerf_client *client;
    size_t connections, interruptions, replies;
} relay;

static void relay_drop(relay *r) {
    if (r->near < 0) return;
    close(r->near);
    close(r->far);
    r->near = r->far = -1;
    r->deaf = false;
}

static void relay_pass(relay *r) {
    struct pollfd ends[] = {{r->near, POLLIN, 0}, {r->far, POLLIN, 0}, {r->near < 0 ? r->listener : -1, POLLIN, 0}};
    poll(ends, 3, 1);
    for (int i = 0; i < 2 && r->near >= 0; i++) {
        char bytes[4096];
        ssize_t size = ends[i].revents ? recv(ends[i].fd, bytes, sizeof bytes, 0) : 0;
        if (size > 0 && !(i && r->deaf)) send(ends[!i].fd, bytes, (size_t)size, MSG_NOSIGNAL);
        if (ends[i].revents && size <= 0) relay_drop(r);
    }
    if (!ends[2].revents) return;
    r->near = accept(r->listener, NULL, NULL);
    r->far = loopback_connect(r->server_port);
}

/* One frame of a game. */
static kerf_status relay_frame(relay *r, kerf_error *error) {
    relay_pass(r);
    const kerf_client_message *message = NULL;
    kerf_status status;
    while ((status = kerf_client_poll(r->client, &message, error)) == KERF_OK && message) {
        assert_null(message->error);
        r->connections += message->type == KERF_CLIENT_CONNECTED;
        r->interruptions += message->type == KERF_CLIENT_INTERRUPTED;
        r->replies += message->request != 0;
    }
    kerf_client_frame_now(r->client);
    return status;
}

#define PLAY_UNTIL(r, condition)                                                                                       \
    for (int frame = 0; !(condition); frame++) {                                                                       \
        assert_true(frame < 1000 * PATIENCE);                                                                          \
        assert_ok(relay_frame((r), NULL));                                                                             \
    }

static relay relay_open(const session *server, double reconnect_timeout) {
    relay r = {.near = -1, .far = -1, .server_port = server->port};
    kerf_client_def def = kerf_client_def_default();
    def.host = "localhost";
    def.connect_timeout = def.silence_timeout = PATIENCE;
    def.reconnect_timeout = reconnect_timeout;
    r.listener = loopback_bind(&def.port);
    assert_int_equal(listen(r.listener, 4), 0);
    assert_ok(kerf_client_open(&def, &r.client, NULL));
    assert_false(kerf_client_is_connected(r.client));
    return r;
}

static const char *scene(void) {
    return scratch_write(
        "scene.json",
        scratch_json("{'bodies':[" FLOOR ",{'name':'crate','position':[5,3,0],'shape':{'type':'box','size':[1,1,1]}},"
                     "{'name':'far','motion':'static','position':[500,0,0],'shape':{'type':'sphere','radius':1}},"
                     "{'name':'hero','position':[0,0.91,0],'character':{},'shape':{'type':'capsule','radius':0.3,'"
                     "height':1.8}}]}"));
}

TEST(a_dropped_client_comes_back_as_itself_and_no_command_is_applied_twice) {
    session server = session_start(SERVE(scene(), "--paused"));
    relay r = relay_open(&server, PATIENCE);
    kerf_client_subscribe_def subscription = kerf_client_subscribe_def_default();
    kerf_client_interest interest = kerf_client_interest_default();
    assert_ok(kerf_client_subscribe(r.client, &subscription, NULL, NULL));
    assert_ok(kerf_client_set_interest(r.client, &interest, NULL, NULL));
    PLAY_UNTIL(&r, r.replies == 2 && kerf_client_body_count(r.client) == 3);
    uint64_t number = kerf_client_get_welcome(r.client)->client;

    r.deaf = true;
    send_request(r.client, "{'type':'spawn','body':{'position':[-5,2,0],'shape':{'type':'sphere','radius':1}}}");
    send_request(r.client, "{'type':'cut','target':'crate','point':[5,3,0],'normal':[1,0,0]}");
    send_request(r.client, "{'type':'step','ticks':30}");
    PLAY_UNTIL(&r, fetch_state(server.client, false)->tick == 30);
    relay_drop(&r);
    PLAY_UNTIL(&r, r.interruptions == 1);
    send_request(r.client, "{'type':'step','ticks':30}");
    PLAY_UNTIL(&r, r.replies == 6);

    assert_int_equal(r.connections, 2);
    assert_int_equal(kerf_client_get_welcome(r.client)->client, number);
    assert_true(kerf_client_get_clock(r.client)->paused);
    assert_near(kerf_client_get_clock(r.client)->time, 1, 1e-9);
    const kerf_client_state *state = fetch_state(server.client, false)->state;
    assert_int_equal(state->body_count, 6);
    assert_int_equal(kerf_client_body_count(r.client), 5);
    for (size_t i = 0; i < state->body_count; i++) {
        const kerf_client_body *body =
            kerf_client_body_find(r.client, (kerf_client_target){.id = state->bodies[i]->id});
        if (state->bodies[i]->position.x == 500) continue;
        assert_non_null(body->mesh);
        assert_place_is_close(body->position, state->bodies[i]->position);
        assert_turn_is_close(body->rotation, state->bodies[i]->rotation);
    }
    kerf_client_close(r.client);
    relay_drop(&r);
    close(r.listener);
    session_stop(&server, SIGTERM);
}

TEST(a_walk_shows_at_once_and_a_server_that_stays_away_ends_the_client) {
    session server = session_start(SERVE(scene()));
    relay r = relay_open(&server, 0.2);
    const kerf_client_target hero = {.name = "hero"};
    kerf_client_subscribe_def subscription = kerf_client_subscribe_def_default();
    assert_ok(kerf_client_subscribe(r.client, &subscription, NULL, NULL));
    PLAY_UNTIL(&r, kerf_client_body_find(r.client, hero) && kerf_client_body_find(r.client, hero)->character->grounded);
    for (int i = 0; i < 10; i++) assert_ok(kerf_client_walk(r.client, hero, &(kerf_move){.velocity = {0, 0, 3}}, NULL));
    assert_between(kerf_client_predicted(r.client)->position.z, 0.4, 0.5);
    assert_above(kerf_client_frame_now(r.client)->bodies[3]->position.z, 0.35);
    PLAY_UNTIL(&r, kerf_client_body_find(r.client, hero)->character->sequence == 10);
    assert_vec3_near(kerf_client_predicted(r.client)->position, kerf_client_body_find(r.client, hero)->position, 0);

    relay_drop(&r);
    close(r.listener);
    r.listener = -1;
    kerf_error error;
    for (int frame = 0; relay_frame(&r, &error) == KERF_OK; frame++) assert_true(frame < 1000 * PATIENCE);
    assert_int_equal(error.status, KERF_DISCONNECTED);
    assert_int_equal(r.interruptions, 1);
    kerf_client_close(r.client);
    session_stop(&server, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dropped_client_comes_back_as_itself_and_no_command_is_applied_twice),
        cmocka_unit_test(a_walk_shows_at_once_and_a_server_that_stays_away_ends_the_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
