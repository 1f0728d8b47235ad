/* `kerf serve` beside a stand-in for Agones's sidecar. */
#include "../network/serving.h"
#include "mock.h"

#include <poll.h>

/* As in a pod: with Agones's variable, and perhaps a proxy that loopback must not go through. */
#define IN_POD(sidecar, ...)                                                                                           \
    COMMAND("/usr/bin/env", scratch_text("AGONES_SDK_HTTP_PORT=%u", (sidecar).port), "http_proxy=127.0.0.1:1",         \
            KERF_PROGRAM, "serve", "--port", "0", "--paused", scene_of("{}"), __VA_ARGS__)

static void ask(kerf_client *client, const char *type, const char *room) {
    const char *scene = strcmp(type, "create_room") == 0 ? ",'scene':{}" : "";
    await_reply(client, send_request(client, scratch_text("{'type':'%s','room':'%s'%s}", type, room, scene)));
}

/* The client is gone again afterwards, so that it does not hold the room `default`. */
static void ask_once(const session *running, const char *type, const char *room) {
    kerf_client *client = session_join(running);
    ask(client, type, room);
    kerf_client_close(client);
}

static outcome stop(const session *running, mock *sidecar) {
    kill(running->server.id, SIGTERM);
    SERVE_UNTIL(sidecar, mock_is(sidecar, "Shutdown"));
    outcome end = program_finish(&running->server, 0);
    assert_int_equal(end.status, 0);
    close(sidecar->listener);
    return end;
}

TEST(a_node_is_allocated_while_it_has_rooms_and_counts_them) {
    mock sidecar = mock_create();
    mock_listen(&sidecar);
    session running = serving(IN_POD(sidecar, "--max-rooms", "9"));
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Ready") && sidecar.pings && sidecar.capacity == 8);
    assert_int_equal(sidecar.count, 0);
    ask_once(&running, "create_room", "a");
    ask_once(&running, "create_room", "b");
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Allocated") && sidecar.count == 2);
    int readies = sidecar.readies;
    ask_once(&running, "close_room", "a");
    SERVE_UNTIL(&sidecar, sidecar.count == 1);
    mock_serve_a_round(&sidecar);
    assert_int_equal(sidecar.readies, readies);
    ask_once(&running, "close_room", "b");
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Ready") && sidecar.count == 0);
    stop(&running, &sidecar);
}

TEST(an_allocation_is_neither_overwritten_nor_counted_twice) {
    mock sidecar = mock_create();
    sidecar.allocates_in_between = true;
    mock_listen(&sidecar);
    session running = serving(IN_POD(sidecar, "--max-rooms", "9"));
    SERVE_UNTIL(&sidecar, sidecar.capacity == 8);
    mock_serve_a_round(&sidecar);
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Allocated"));
    assert_int_equal(sidecar.count, 1);
    ask_once(&running, "create_room", "a");
    mock_serve_a_round(&sidecar);
    assert_int_equal(sidecar.count, 1);
    stop(&running, &sidecar);
}

TEST(a_draining_node_takes_no_more_and_shuts_down_after_its_clients_and_recordings) {
    mock sidecar = mock_create();
    mock_listen(&sidecar);
    session running = serving(IN_POD(sidecar, "--drain", "600", "--record", scratch_path("drained")));
    kerf_client *client = session_join(&running);
    ask(client, "create_room", "a");
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Allocated") && sidecar.count == 1);
    kill(running.server.id, SIGTERM);
    SERVE_UNTIL(&sidecar, sidecar.capacity == 1);
    mock_serve_a_round(&sidecar);
    assert_string_equal(sidecar.state, "Allocated");
    kerf_client_close(client);
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Shutdown"));
    assert_string_equal(program_run(KERF("replay", scratch_path("drained/a.kerf"), "--verify", "--quiet"), 0).err, "");
    assert_int_equal(program_finish(&running.server, 0).status, 0);
    close(sidecar.listener);
}

TEST(a_sidecar_that_is_late_or_hangs_holds_nothing_up) {
    mock sidecar = mock_create();
    sidecar.has_counter = false;
    session running = serving(IN_POD(sidecar, "--max-rooms", "9"));
    for (int look = 0; look < 100 * PATIENCE && !strstr(scratch_read(running.server.err_path, NULL), "again"); look++)
        usleep(10000);
    mock_listen(&sidecar);
    int hung = mock_accept(&sidecar);
    ask_once(&running, "create_room", "a");
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Allocated"));
    close(hung);
    const char *log = stop(&running, &sidecar).err;
    assert_contains(log, "POST /health: no HTTP server answers");
    assert_contains(log, "no counter named \"rooms\"");
}

TEST(a_counter_that_fails_keeps_back_neither_pings_nor_the_state) {
    mock sidecar = mock_create();
    sidecar.failing = "/counters/";
    mock_listen(&sidecar);
    session running = serving(IN_POD(sidecar, "--max-rooms", "9"));
    ask_once(&running, "create_room", "a");
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Allocated") && sidecar.pings > 1);
    sidecar.failing = NULL;
    SERVE_UNTIL(&sidecar, sidecar.count == 1);
    assert_contains(stop(&running, &sidecar).err, "GET /v1beta1/counters/rooms: status 500: the cluster is away");
}

TEST(a_node_stops_without_its_sidecar) {
    mock sidecar = mock_create();
    session running = serving(SERVE(scene_of("{}"), "--agones-port", scratch_text("%u", sidecar.port)));
    kerf_client_close(session_join(&running));
    outcome end = program_finish(&running.server, SIGTERM);
    assert_int_equal(end.status, 0);
    assert_contains(end.err, "POST /shutdown");
    close(sidecar.listener);
}

TEST(nothing_is_said_if_it_is_turned_off_or_the_server_fails_to_start) {
    mock sidecar = mock_create();
    mock_listen(&sidecar);
    session running = serving(IN_POD(sidecar, "--agones-port", "0"));
    kerf_client_close(session_join(&running));
    assert_int_equal(program_finish(&running.server, SIGTERM).status, 0);
    program_run(IN_POD(sidecar, "--record", scratch_write("not_a_folder", "")), 2);
    assert_int_equal(poll(&(struct pollfd){sidecar.listener, POLLIN, 0}, 1, 0), 0);
    close(sidecar.listener);
}

TEST(kerf_health_asks_where_the_variables_say) {
    session running = serving(SERVE(scene_of("{}"), "--paused", "--drain", "600"));
    const char *port = scratch_text("KERF_PORT=%u", running.port);
    const char *const *check = COMMAND("/usr/bin/env", "KERF_HOST=0.0.0.0", port, KERF_PROGRAM, "health");
    assert_contains(program_run(check, 0).out, "{\"status\":\"ok\"");
    kerf_client *client = session_join(&running);
    kill(running.server.id, SIGTERM);
    for (int look = 0; look < 100 * PATIENCE && !strstr(web_get(running.port, "/healthz"), " 503 "); look++)
        usleep(10000);
    assert_contains(program_run(check, 1).out, "{\"status\":\"stopping\"");
    kerf_client_close(client);
    program_finish(&running.server, 0);
    mock absent = mock_create();
    assert_contains(program_run(KERF("health", "--port", scratch_text("%u", absent.port)), 1).err, "no HTTP server");
    close(absent.listener);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_is_allocated_while_it_has_rooms_and_counts_them),
        cmocka_unit_test(an_allocation_is_neither_overwritten_nor_counted_twice),
        cmocka_unit_test(a_draining_node_takes_no_more_and_shuts_down_after_its_clients_and_recordings),
        cmocka_unit_test(a_sidecar_that_is_late_or_hangs_holds_nothing_up),
        cmocka_unit_test(a_counter_that_fails_keeps_back_neither_pings_nor_the_state),
        cmocka_unit_test(a_node_stops_without_its_sidecar),
        cmocka_unit_test(nothing_is_said_if_it_is_turned_off_or_the_server_fails_to_start),
        cmocka_unit_test(kerf_health_asks_where_the_variables_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
