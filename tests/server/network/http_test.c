/* HTTP on the server's one port, from outside. */
#include "serving.h"

#include <netinet/tcp.h>

static int tcp_join(uint16_t port) {
    int connection = loopback_connect(port);
    web_send_text(connection, HELLO);
    char welcome[1024] = "";
    assert_true(recv(connection, welcome, sizeof welcome - 1, 0) > 0);
    assert_contains(welcome, "welcome");
    return connection;
}

TEST(each_route_answers_and_the_rest_are_refused) {
    session running = serving(SERVE(scene_of("{}")));
    uint16_t port = running.port;
    assert_contains(web_get(port, "/"), "<title>Kerf</title>");
    assert_contains(web_get(port, "/healthz"), "Content-Type: application/json\r\n");
    assert_contains(web_get(port, "/healthz?probe=1"), "\r\n\r\n{\"status\":\"ok\"");
    assert_contains(web_get(port, "/ws"), "HTTP/1.1 426 ");
    assert_contains(web_get(port, "/../scene.json"), "HTTP/1.1 40");
    assert_contains(web_get(port, scratch_text("/%0900d", 0)), "HTTP/1.1 404 ");
    assert_null(strstr(web_get(port, "/%3Cscript%3E"), "<script"));
    assert_contains(web_get(port, "/"), "Referrer-Policy: no-referrer\r\nContent-Security-Policy: default-src 'none';");
    const char *head = web_exchange(port, "HEAD / HTTP/1.0\r\n\r\n");
    assert_contains(head, "HTTP/1.1 200 ");
    assert_string_equal(strstr(head, "\r\n\r\n"), "\r\n\r\n");
    assert_contains(web_exchange(port,
                                 "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade, HTTP2-Settings\r\n"
                                 "Upgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n"),
                    "HTTP/1.1 200 ");
    assert_contains(web_exchange(port, "GET /metrics HTTP/1.1\r\nHost: rebound.example\r\n\r\n"), "HTTP/1.1 403 ");

    const char *broken[] = {
        "CONNECT localhost:1 HTTP/1.1\r\n\r\n",     "NONSENSE / HTTP/1.1\r\n\r\n",
        "GET / HTTP/1.1\r\nUpgrade: other\r\n\r\n", "GET /%zz HTTP/1.1\r\n\r\n",
        "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",         scratch_text("GET / HTTP/1.1\r\nCookie: %020000d\r\n\r\n", 0)};
    for (size_t i = 0; i < sizeof broken / sizeof *broken; i++)
        assert_null(strstr(web_exchange(port, broken[i]), "<title>"));

    int slow = loopback_connect(port);
    setsockopt(slow, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    for (const char *byte = "GET /healthz HTTP/1.0\r\n\r\n"; *byte; byte++, usleep(500)) loopback_send(slow, byte, 1);
    assert_contains(web_read_all(slow), "HTTP/1.1 200 ");
    web_await_metric(port, "kerf_connections{transport=\"http\"}", 1);
    session_stop(&running, SIGTERM);
}

TEST(a_browsers_post_cannot_pass_as_json_lines) {
    session running = serving(SERVE(scene_of("{}")));
    const char *body = "\n" HELLO "{\"type\":\"pause\"}\n";
    const char *response =
        web_exchange(running.port, scratch_text("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\n"
                                                "Content-Length: %zu\r\n\r\n%s",
                                                strlen(body), body));
    assert_contains(response, "HTTP/1.1 405 ");
    assert_null(strstr(web_exchange(running.port, scratch_text("post / HTTP/1.1\r\n\r\n%s", body)), "welcome"));
    assert_null(strstr(web_exchange(running.port, scratch_text("\r\nPOST / HTTP/1.1\r\n\r\n%s", body)), "welcome"));
    assert_near(web_metric(running.port, "kerf_admissions_total"), 0, 0);
    session_stop(&running, SIGTERM);
}

TEST(metrics_count_what_clients_do) {
    session running = serving(SERVE(scene_of("{}"), "--paused", "--log-format", "json"));
    int tcp = tcp_join(running.port), web = web_join(running.port, WEB_TEXT);
    web_say(web, WEB_TEXT, "{'type':'step','ticks':5}");
    assert_contains(web_hear(web, WEB_TEXT), "'tick':5");
    web_say(web, WEB_TEXT, "{'type':'dance'}");
    assert_contains(web_hear(web, WEB_TEXT), "'code':'invalid'");
    assert_near(web_metric(running.port, "kerf_clients"), 2, 0);
    assert_near(web_metric(running.port, "kerf_connections{transport=\"tcp\"}"), 1, 0);
    assert_near(web_metric(running.port, "kerf_connections{transport=\"websocket\"}"), 1, 0);
    assert_near(web_metric(running.port, "kerf_tick_seconds_count"), 5, 0);
    double phases = 0;
    const char *page = web_exchange(running.port, "GET /metrics HTTP/1.0\r\n\r\n");
    while ((page = strstr(page + 1, "\nkerf_phase_seconds_total{"))) phases += strtod(strchr(page, ' '), NULL);
    assert_near(phases, web_metric(running.port, "kerf_tick_seconds_sum"), 1e-9);
    assert_near(web_metric(running.port, "kerf_refusals_total{code=\"invalid\"}"), 1, 0);
    assert_near(web_metric(running.port, "kerf_received_bytes_total"), 30 + 29 + 25 + 16, 0);
    assert_above(web_metric(running.port, "kerf_sent_bytes_total"), 200);
    loopback_reset(tcp);
    loopback_reset(web);
    web_await_metric(running.port, "kerf_clients", 0);
    outcome end = program_finish(&running.server, SIGTERM);
    assert_contains(end.err, "\"event\":\"joined\",\"message\":\"a client has joined as "
                             "admin\",\"room\":\"default\",\"client\":2,\"peer\":\"127.0.0.1:");
    assert_contains(end.err, "\"event\":\"left\"");
}

TEST(a_full_server_says_so) {
    session running = serving(SERVE(scene_of("{}"), "--max-connections", "2", "--http-timeout", "60"));
    int client = tcp_join(running.port), dawdler = loopback_connect(running.port);
    web_send_text(dawdler, "GET / HTTP/1.1\r\nHost: loc");
    assert_contains(web_get(running.port, "/healthz"), "\"full\":true");
    assert_contains(web_exchange(running.port, HELLO), "limit of connections");
    int web = loopback_connect(running.port);
    assert_contains(web_upgrade(web, "/ws", ""), "HTTP/1.1 503 ");
    close(web), close(dawdler), close(client);
    session_stop(&running, SIGTERM);
}

TEST(an_unfinished_request_times_out) {
    session running = serving(SERVE(scene_of("{}"), "--http-timeout", "1"));
    int dawdler = loopback_connect(running.port);
    web_send_text(dawdler, "GET / HTTP/1.1\r\nHost: loc");
    assert_string_equal(web_read_all(dawdler), "");
    assert_near(web_metric(running.port, "kerf_dropped_connections_total{reason=\"deadline\"}"), 1, 0);
    session_stop(&running, SIGTERM);
}

TEST(a_draining_server_is_unwell_and_serves_until_its_clients_leave) {
    session running = serving(SERVE(scene_of("{}"), "--drain", "600"));
    int client = web_join(running.port, WEB_TEXT);
    kill(running.server.id, SIGTERM);
    for (int look = 0; look < 100 * PATIENCE && !strstr(web_get(running.port, "/healthz"), " 503 "); look++)
        usleep(10000);
    assert_contains(web_get(running.port, "/healthz"), "\"stopping\"");
    web_say(client, WEB_TEXT, "{'type':'get_state'}");
    assert_contains(web_hear(client, WEB_TEXT), "'type':'state'");
    close(client);
    session_stop(&running, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_route_answers_and_the_rest_are_refused),
        cmocka_unit_test(a_browsers_post_cannot_pass_as_json_lines),
        cmocka_unit_test(metrics_count_what_clients_do),
        cmocka_unit_test(a_full_server_says_so),
        cmocka_unit_test(an_unfinished_request_times_out),
        cmocka_unit_test(a_draining_server_is_unwell_and_serves_until_its_clients_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
