/* The protocol over a WebSocket, from outside. */
#include "serving.h"

#define BALL "'shape':{'type':'sphere','radius':0.5}"

static const char *upgrade_with(uint16_t port, const char *path, const char *headers) {
    int connection = loopback_connect(port);
    const char *head = web_upgrade(connection, path, headers);
    close(connection);
    return head;
}

static const char *hear_until(int connection, int kind, const char *part) {
    for (;;) {
        const char *message = web_hear(connection, kind);
        if (strstr(message, part)) return message;
    }
}

/* Each ball carries so many bytes of `data`. */
static const char *scene_of_balls(int count, int data_bytes) {
    kerf_bytes json = {0};
    for (int i = 0; i < count; i++) {
        const char *ball = scratch_text("%s{'position':[%d,0,0],'velocity':[0,0.1,0],'data':'%0*d'," BALL "}",
                                        i ? "," : "", 2 * i, data_bytes, i);
        kerf_write_bytes(&json, ball, strlen(ball));
    }
    const char *path = scene_of(scratch_text("{'bodies':[%.*s]}", (int)json.count, json.items));
    kerf_array_free(json);
    return path;
}

TEST(replies_come_in_the_kind_of_frame_that_hello_came_in) {
    session running = serving(SERVE(scene_of_balls(3, 1), "--paused"));
    for (int kind = WEB_TEXT; kind <= WEB_BINARY; kind++) {
        int web = web_join(running.port, kind);
        web_say(web, WEB_TEXT, "{\n  'type': 'ping',\n  'req': 1\n}");
        assert_contains(web_hear(web, kind), "'req':1");
        web_say(web, WEB_BINARY, "{'type':'subscribe','encoding':'plain','req':2}");
        assert_contains(web_hear(web, kind), "'req':2");
        assert_contains(hear_until(web, kind, "'snapshot'"), "'position':[4,0,0]");
        const char *faulty[] = {"", "{'type':'ping'}{'type':'ping'}", "{'type':'ping','req':'\xff'}"};
        for (size_t i = 0; i < sizeof faulty / sizeof *faulty; i++) {
            web_say(web, WEB_TEXT, faulty[i]);
            assert_contains(web_hear(web, kind), "'type':'error'");
        }
        kerf_bytes out = {0};
        web_add_frame(&out, WEB_TEXT, "{\"type\":\"pi", 11);
        web_add_frame(&out, WEB_FINAL | WEB_PING, "x", 1);
        web_flush(web, &out);
        web_hear(web, WEB_PONG);
        web_add_frame(&out, WEB_CONTINUATION, "ng\",\"req\":3}", 12);
        web_add_frame(&out, WEB_FINAL | WEB_CONTINUATION, "", 0);
        web_flush(web, &out);
        assert_contains(web_hear(web, kind), "'req':3");
        close(web);
    }
    session_stop(&running, SIGTERM);
}

TEST(another_sites_page_is_refused_unless_it_is_listed) {
    session running = serving(SERVE(scene_of("{}"), "--allow-origin", "https://play.example"));
    uint16_t port = running.port;
    assert_contains(upgrade_with(port, "/ws", "Host: localhost:1\r\nOrigin: http://localhost:1\r\n"), " 101 ");
    assert_contains(upgrade_with(port, "/ws?x=1", "Host: localhost:1\r\nOrigin: https://play.example\r\n"), " 101 ");
    assert_contains(upgrade_with(port, "/ws", "Host: localhost:1\r\nOrigin: http://evil.example\r\n"), " 403 ");
    assert_contains(upgrade_with(port, "/ws", scratch_text("Host: localhost\r\nOrigin: http://%0600d.example\r\n", 0)),
                    " 403 ");
    assert_contains(upgrade_with(port, "/ws", "Host: rebound.example:1\r\nOrigin: http://rebound.example:1\r\n"),
                    " 403 ");
    assert_contains(upgrade_with(port, "/", "Host: localhost\r\n"), " 404 ");
    session_stop(&running, SIGTERM);
    assert_contains(program_run(SERVE("--allow-origin", "play.example"), 2).err, "--allow-origin");
}

TEST(tokens_and_limits_hold_as_they_do_over_tcp) {
    const char *secret = scratch_write("secret", SECRET "\n");
    session running = serving(SERVE(scene_of("{}"), "--secret-file", secret, "--log-level", "debug"));
    assert_contains(upgrade_with(running.port, "/ws", "Host: kerf.example\r\nOrigin: https://kerf.example\r\n"),
                    " 101 ");
    int web = web_open(running.port);
    web_say(web, WEB_TEXT, HELLO);
    assert_contains(web_hear(web, WEB_TEXT), "'code':'unauthorized'");
    web_hear(web, WEB_CLOSE);
    close(web);

    web = web_open(running.port);
    const char *hello = hello_as("spectator", secret);
    web_say(web, WEB_BINARY, hello);
    assert_contains(web_hear(web, WEB_BINARY), "'role':'spectator'");
    web_say(web, WEB_BINARY, "{'type':'pause'}");
    assert_contains(web_hear(web, WEB_BINARY), "'code':'forbidden'");
    kerf_bytes endless = {0};
    web_add_frame(&endless, WEB_TEXT, scratch_text("%70000s", ""), 70000);
    web_flush(web, &endless);
    assert_contains(web_hear(web, WEB_BINARY), "'code':'too_large'");
    web_hear(web, WEB_CLOSE);
    close(web);
    outcome end = program_finish(&running.server, SIGTERM);
    assert_int_equal(end.status, 0);
    assert_null(strstr(end.err, SECRET));
    assert_null(strstr(end.err, "eyJ"));
}

TEST(long_messages_and_floods_arrive_whole_and_in_order) {
    enum { BALLS = 45, DATA_BYTES = 60000, FLOOD = 3000 };
    session running = serving(SERVE(scene_of_balls(BALLS, DATA_BYTES), "--paused"));
    for (int kind = WEB_TEXT; kind <= WEB_BINARY; kind++) {
        int web = web_join(running.port, kind);
        kerf_bytes out = {0};
        web_add_message(&out, kind, "{'type':'get_state'}");
        web_add_message(&out, WEB_TEXT, scratch_text("{'type':'ping',%300000s'req':'long'}", ""));
        for (int i = 0; i < FLOOD; i++) web_add_message(&out, kind, scratch_text("{'type':'ping','req':%d}", i));
        web_flush(web, &out);
        assert_above((double)strlen(web_hear(web, kind)), BALLS * DATA_BYTES);
        assert_contains(web_hear(web, kind), "'req':'long'");
        for (int i = 0; i < FLOOD; i++) assert_contains(web_hear(web, kind), scratch_text("'req':%d,", i));
        close(web);
    }
    session_stop(&running, SIGTERM);
}

TEST(requests_sent_just_before_a_close_are_still_served) {
    session running = serving(SERVE(scene_of("{}")));
    int web = web_join(running.port, WEB_TEXT);
    kerf_bytes out = {0};
    web_add_message(&out, WEB_TEXT, "{'type':'get_state'}");
    web_add_message(&out, WEB_TEXT, "{'type':'spawn','body':{" BALL "}}");
    web_add_frame(&out, WEB_FINAL | WEB_CLOSE, "\x03\xe8", 2);
    web_flush(web, &out);
    web_read_all(web);
    web_await_metric(running.port, "kerf_bodies", 1);
    web_await_metric(running.port, "kerf_connections{transport=\"websocket\"}", 0);
    session_stop(&running, SIGTERM);
}

TEST(a_reader_that_stalls_skips_snapshots_and_does_not_hold_up_a_stop) {
    enum { TICKS = 600 };
    session running = serving(SERVE(scene_of_balls(600, 1), "--paused"));
    int admin = web_join(running.port, WEB_TEXT), stalled[2], silent = loopback_connect(running.port);
    web_send_text(silent, "GET /");
    for (int i = 0; i < 2; i++) {
        stalled[i] = web_join(running.port, WEB_BINARY);
        web_say(stalled[i], WEB_BINARY, "{'type':'subscribe','encoding':'plain','rate':60}");
        hear_until(stalled[i], WEB_BINARY, "'snapshot'");
    }
    web_say(admin, WEB_TEXT, scratch_text("{'type':'step','ticks':%d}", TICKS));
    assert_contains(web_hear(admin, WEB_TEXT), "'type':'ok'");
    int snapshots = 0;
    for (bool full = false; !full; snapshots++) {
        kerf_bytes message = {0};
        web_read_message(stalled[0], &message);
        full = memmem(message.items, message.count,
                      "\xa4"
                      "full\xc3",
                      6);
        kerf_array_free(message);
    }
    assert_between(snapshots, 1, TICKS - 1);
    session_stop(&running, SIGTERM);
    close(admin), close(silent), close(stalled[0]), close(stalled[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replies_come_in_the_kind_of_frame_that_hello_came_in),
        cmocka_unit_test(another_sites_page_is_refused_unless_it_is_listed),
        cmocka_unit_test(tokens_and_limits_hold_as_they_do_over_tcp),
        cmocka_unit_test(long_messages_and_floods_arrive_whole_and_in_order),
        cmocka_unit_test(requests_sent_just_before_a_close_are_still_served),
        cmocka_unit_test(a_reader_that_stalls_skips_snapshots_and_does_not_hold_up_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
