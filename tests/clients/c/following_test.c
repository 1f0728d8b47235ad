/* The client among the nodes of a fleet, which say just what a test tells them to. */
#include "mock_server.h"
#include "support/random.h"
#include "wire/route.h"

#include <poll.h>

#define UNAVAILABLE "{'type':'error','code':'unavailable','message':'soon','tick':0}"

typedef struct node {
    mock end;
    uint16_t port;
    const char *address; /* as JSON */
} node;

static node node_open(void) {
    node self = {.end.peer = -1};
    self.end.listener = loopback_bind(&self.port);
    assert_int_equal(listen(self.end.listener, 8), 0);
    self.address = scratch_text("{'host':'127.0.0.1','port':%u}", self.port);
    return self;
}

/* It keeps its port, and refuses connections. */
static void node_die(node *self) {
    shutdown(self->end.listener, SHUT_RDWR);
    shutdown(self->end.peer, SHUT_RDWR);
}

static void node_close(node *self) {
    close(self->end.listener);
    if (self->end.peer >= 0) close(self->end.peer);
}

static kerf_client *open_at(const node *first, kerf_client_def def) {
    kerf_client *client = NULL;
    def.port = first->port;
    def.connect_timeout = PATIENCE;
    assert_ok(kerf_client_open(&def, &client, NULL));
    return client;
}

static void poll_until_readable(kerf_client *client, int socket) {
    for (int look = 0; poll(&(struct pollfd){socket, POLLIN, 0}, 1, 0) == 0; look++) {
        const kerf_client_message *message = NULL;
        assert_true(look < 1000 * PATIENCE);
        assert_ok(kerf_client_wait(client, 0.001, &message, NULL));
        assert_true(!message || message->type == KERF_CLIENT_INTERRUPTED);
    }
}

/* Waits for the client to come, and gives its hello. */
static const char *answer(node *self, kerf_client *client, const char *reply) {
    poll_until_readable(client, self->end.listener);
    if (self->end.peer >= 0) close(self->end.peer);
    self->end.peer = accept(self->end.listener, NULL, NULL);
    self->end.client = client;
    poll_until_readable(client, self->end.peer);
    const char *hello = mock_hear(&self->end);
    mock_say(&self->end, reply);
    return hello;
}

static const char *redirect_to(const char *address) {
    return scratch_text("{'type':'error','code':'redirect','message':'elsewhere','tick':0,'address':%s}", address);
}

static const kerf_client_message *next_of(kerf_client *client) {
    const kerf_client_message *message = NULL;
    assert_ok(kerf_client_wait(client, PATIENCE, &message, NULL));
    assert_non_null(message);
    return message;
}

static const char *admit(node *self, kerf_client *client, const char *nodes) {
    const char *hello = answer(self, client,
                               scratch_text("{'type':'welcome','simulation':1,'client':7,'room':'hall','role':'admin',"
                                            "'tick':90,'tick_rate':60,'resume':'key','nodes':[%s]}",
                                            nodes));
    assert_int_equal(next_of(client)->type, KERF_CLIENT_CONNECTED);
    return hello;
}

TEST(a_first_hello_follows_redirects_and_waits_for_its_room) {
    node a = node_open(), b = node_open();
    kerf_client_def def = kerf_client_def_default();
    def.room = "hall";
    def.reconnect_timeout = 0;
    kerf_client *client = open_at(&a, def);
    const char *hello = answer(&a, client, redirect_to(b.address));
    assert_string_equal(answer(&b, client, UNAVAILABLE), hello);
    answer(&a, client, redirect_to(b.address));
    assert_string_equal(admit(&b, client, ""), hello);
    kerf_client_close(client);
    node_close(&a);
    node_close(&b);
}

TEST(a_redirect_that_makes_no_sense_ends_the_client) {
    const char *addresses[] = {"null",
                               "'a:1'",
                               "{'host':'','port':1}",
                               "{'host':'127.0.0.1','port':0}",
                               "{'host':'127.0.0.1','port':65536}",
                               "{'host':'127.0.0.1','port':1.5}",
                               "{'host':'a b','port':1}",
                               "{'host':'[::1]','port':1}",
                               scratch_text("{'host':'%0300d','port':1}", 0)};
    node a = node_open();
    for (size_t i = 0; i < KERF_COUNT_OF(addresses); i++) {
        kerf_client *client = open_at(&a, kerf_client_def_default());
        answer(&a, client, redirect_to(addresses[i]));
        assert_int_equal(mock_await_failure(&a.end).status, KERF_CORRUPT);
        kerf_client_close(client);
    }
    node_close(&a);
}

TEST(after_a_move_it_resumes_there_and_repeats_what_is_unanswered) {
    node a = node_open(), b = node_open();
    kerf_client *client = open_at(&a, kerf_client_def_default());
    admit(&a, client, "");
    assert_ok(kerf_client_remove(client, (kerf_client_target){.id = 1}, NULL, NULL));
    const char *request = mock_hear(&a.end);
    const char *moved = scratch_text("{'type':'goodbye','reason':'moved','address':%s}", b.address);
    assert_string_equal(mock_deliver(&a.end, moved)->code, "moved");
    assert_contains(admit(&b, client, ""), scratch_json("'room':'hall','resume':'key'"));
    assert_string_equal(mock_hear(&b.end), request);
    kerf_client_close(client);
    node_close(&a);
    node_close(&b);
}

TEST(when_its_node_dies_it_asks_the_others_and_then_the_first) {
    node first = node_open(), own = node_open(), other = node_open();
    kerf_client *client = open_at(&first, kerf_client_def_default());
    answer(&first, client, redirect_to(own.address));
    admit(&own, client, scratch_text("{'host':7},%s", other.address));
    node_die(&own);
    answer(&other, client, redirect_to(own.address));
    answer(&first, client, UNAVAILABLE);
    assert_contains(admit(&other, client, ""), "key");

    node late = node_open(); /* it has joined the fleet since that welcome */
    mock_say(&other.end, scratch_text("{'type':'heartbeat','tick':91,'nodes':[%s]}", late.address));
    node_die(&other);
    assert_contains(admit(&late, client, ""), "key");
    node_close(&late);
    kerf_client_close(client);
    node_close(&first);
    node_close(&own);
    node_close(&other);
}

TEST(a_client_that_is_forgotten_joins_anew_unless_it_is_told_not_to) {
    for (int rejoin = 0; rejoin < 2; rejoin++) {
        node a = node_open();
        kerf_client_def def = kerf_client_def_default();
        def.rejoin = rejoin;
        kerf_client *client = open_at(&a, def);
        admit(&a, client, "");
        assert_ok(kerf_client_remove(client, (kerf_client_target){.id = 1}, NULL, NULL));
        shutdown(a.end.peer, SHUT_RDWR);
        answer(&a, client, "{'type':'error','code':'not_found','place':'resume','message':'who?'}");
        if (rejoin) {
            assert_string_equal(next_of(client)->code, "forgotten");
            assert_null(strstr(admit(&a, client, ""), "key"));
        } else {
            assert_int_equal(mock_await_failure(&a.end).status, KERF_NOT_FOUND);
        }
        kerf_client_close(client);
        node_close(&a);
    }
}

TEST(after_a_failover_the_tick_may_go_back_and_an_id_mean_something_else) {
    node a = node_open();
    kerf_client *client = open_at(&a, kerf_client_def_default());
    admit(&a, client, "");
    mock_deliver(&a.end, "{'type':'snapshot','tick':99,'full':true,'bodies':[],'projectiles':[{'id':4,'weapon':'dart',"
                         "'position':[0,0,0],'velocity':[1,0,0]}]}");
    assert_int_equal(kerf_client_projectile_count(client), 1);
    shutdown(a.end.peer, SHUT_RDWR);
    admit(&a, client, "");
    mock_say(&a.end, "{'type':'bodies','bodies':[{'id':4,'motion':'dynamic','shape':1,'material':1}]}");
    assert_true(mock_deliver(&a.end, "{'type':'snapshot','tick':90,'full':true,'bodies':[{'id':4,'position':[1,2,3],"
                                     "'rotation':[0,0,0,1]}]}")
                    ->jumped);
    const kerf_client_frame *frame = kerf_client_frame_now(client);
    assert_between(frame->tick, 80, 90);
    assert_int_equal(frame->projectile_count, 0);
    assert_int_equal(frame->body_count, 1);
    assert_near(frame->bodies[0]->position.z, 3, 0);
    kerf_client_close(client);
    node_close(&a);
}

/* ---- The route alone, on the test's time ---- */

static const kerf_value *value_of(const char *text) {
    const char *json = scratch_json(text);
    kerf_value *value = KERF_ARENA_NEW(&scratch_arena, kerf_value, 1);
    assert_ok(kerf_decode(KERF_FORMAT_JSON, json, strlen(json), 1000, &scratch_arena, value, NULL));
    return value;
}

static kerf_route route_among_three(void) {
    kerf_route route;
    assert_ok(kerf_route_start(&route, "home", 1, NULL));
    assert_ok(kerf_route_redirect(&route, value_of("{'host':'::1','port':2}"), NULL));
    kerf_route_arrive(&route, value_of("{'nodes':[{'host':'other','port':3}]}"), 0);
    return route;
}

TEST(a_move_is_followed_at_once_and_a_silent_node_is_tried_last) {
    kerf_route route = route_among_three();
    assert_near(kerf_route_leave(&route, true, 60), 0, 0);
    assert_string_equal(route.next.host, "other");
    assert_near(kerf_route_retry(&route, false), 0, 0);
    assert_string_equal(route.next.host, "home");
    assert_near(kerf_route_retry(&route, false), 0, 0);
    assert_string_equal(route.next.host, "::1");
    assert_near(kerf_route_retry(&route, false), 0.1, 0);

    route = route_among_three();
    kerf_route_move(&route, NULL);
    assert_near(kerf_route_leave(&route, false, 0.001), 0, 0);
    assert_string_equal(route.next.host, "other");
}

/* Between two pauses come at most the redirects of one stop, or the drops that are free, and a round of misses. */
TEST(whatever_nodes_say_a_client_does_not_hammer_them) {
    const kerf_value *address = value_of("{'host':'loop','port':9}"), *welcome = value_of("{'nodes':[]}");
    for (uint64_t seed = 1; seed <= 200; seed++) {
        kerf_route route = route_among_three();
        random_stream random = {.seed = seed};
        uint32_t ways = 1 + (uint32_t)seed % 7; /* bits: which of three things the nodes do */
        double now = 0;
        for (int attempt = 0; attempt < 300;) {
            uint32_t way = random_below(&random, 3);
            if (!(ways >> way & 1)) continue;
            attempt++;
            if (way == 0 && kerf_route_redirect(&route, address, NULL) != KERF_OK)
                now += kerf_route_retry(&route, true);
            if (way == 1) now += kerf_route_retry(&route, false);
            if (way != 2) continue;
            kerf_route_arrive(&route, welcome, now);
            kerf_route_move(&route, address);
            now += kerf_route_leave(&route, false, now);
        }
        assert_above(now, 300.0 / 12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_hello_follows_redirects_and_waits_for_its_room),
        cmocka_unit_test(a_redirect_that_makes_no_sense_ends_the_client),
        cmocka_unit_test(after_a_move_it_resumes_there_and_repeats_what_is_unanswered),
        cmocka_unit_test(when_its_node_dies_it_asks_the_others_and_then_the_first),
        cmocka_unit_test(a_client_that_is_forgotten_joins_anew_unless_it_is_told_not_to),
        cmocka_unit_test(after_a_failover_the_tick_may_go_back_and_an_id_mean_something_else),
        cmocka_unit_test(a_move_is_followed_at_once_and_a_silent_node_is_tried_last),
        cmocka_unit_test(whatever_nodes_say_a_client_does_not_hammer_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
