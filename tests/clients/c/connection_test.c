/* The client against servers that are absent, slow, silent, rude or not Kerf at all. */
#include "mock_server.h"

static const kerf_client_target target = {.id = 1};

static kerf_error failure_to_connect(kerf_bytes greeting, double timeout) {
    kerf_client_def def = kerf_client_def_default();
    def.connect_timeout = timeout;
    mock server = mock_open_with(def, greeting);
    assert_null(server.client);
    mock_close(&server);
    return server.error;
}

TEST(hello_carries_the_room_and_token_and_the_welcome_is_kept) {
    kerf_client_def def = kerf_client_def_default();
    def.room = "arena";
    def.token = "pass";
    mock server = mock_open_with(def, frame_of(WELCOME));
    assert_string_equal(mock_hear(&server),
                        scratch_json("{'type':'hello','protocol':1,'room':'arena','token':'pass','req':1}"));
    mock_deliver(&server, "{'type':'ok','req':2}");
    const kerf_client_welcome *welcome = kerf_client_get_welcome(server.client);
    assert_string_equal(welcome->role, "admin");
    assert_int_equal(welcome->client, 7);
    assert_int_equal(welcome->tick, 90);
    assert_int_equal(welcome->tick_rate, 60);
    assert_int_equal(welcome->simulation_version, 3);
    mock_close(&server);
}

TEST(a_port_where_nothing_listens_is_named) {
    kerf_client_def def = kerf_client_def_default();
    kerf_client *client = NULL;
    kerf_error error;
    int bound = loopback_bind(&def.port);
    assert_int_equal(kerf_client_connect(&def, &client, &error), KERF_DISCONNECTED);
    assert_contains(error.message, scratch_text("127.0.0.1, port %u: Connection refused", def.port));
    def.connect_timeout = NAN;
    assert_int_equal(kerf_client_connect(&def, &client, &error), KERF_INVALID);
    assert_string_equal(error.place, "connect_timeout");
    assert_null(client);
    close(bound);
}

TEST(no_welcome_is_a_failure_with_its_cause) {
    assert_int_equal(failure_to_connect((kerf_bytes){0}, 0.05).status, KERF_TIMED_OUT);
    kerf_bytes other_protocol = {0};
    kerf_write_bytes(&other_protocol, "220 ready\r\n", 11);
    assert_int_equal(failure_to_connect(other_protocol, PATIENCE).status, KERF_CORRUPT);
    assert_int_equal(failure_to_connect(frame_of("{'type':'ok','req':1}"), PATIENCE).status, KERF_CORRUPT);
    assert_int_equal(failure_to_connect(frame_of("{'type':'welcome','req':1}"), PATIENCE).status, KERF_CORRUPT);
    kerf_error error =
        failure_to_connect(frame_of("{'type':'error','code':'unauthorized','message':'no token'}"), PATIENCE);
    assert_int_equal(error.status, KERF_UNAUTHORIZED);
    assert_string_equal(error.message, "no token");
}

TEST(poll_returns_while_a_message_comes_byte_by_byte) {
    mock server = mock_open();
    kerf_bytes frame = frame_of("{'type':'ok','req':2,'tick':5}");
    const kerf_client_message *message = NULL;
    for (size_t i = 0; i < frame.count; i++) {
        assert_ok(kerf_client_poll(server.client, &message, NULL));
        assert_null(message);
        assert_null(kerf_client_message_json(server.client));
        loopback_send(server.peer, &frame.items[i], 1);
    }
    assert_ok(kerf_client_await(server.client, 2, PATIENCE, &message, NULL));
    assert_int_equal(message->tick, 5);
    kerf_array_free(frame);
    mock_close(&server);
}

TEST(the_last_words_of_a_server_come_before_its_end) {
    mock server = mock_open();
    mock_say(&server, "{'type':'error','code':'closing','message':'bye'}");
    shutdown(server.peer, SHUT_WR);
    const kerf_client_message *message = NULL;
    assert_ok(kerf_client_wait(server.client, PATIENCE, &message, NULL));
    assert_string_equal(message->code, "closing");
    assert_int_equal(mock_await_failure(&server).status, KERF_DISCONNECTED);
    kerf_error error;
    assert_int_equal(kerf_client_remove(server.client, target, NULL, &error), KERF_DISCONNECTED);
    assert_contains(error.message, "closed the connection");
    mock_close(&server);
}

TEST(writing_to_a_server_that_has_vanished_raises_no_signal) {
    mock server = mock_open();
    loopback_reset(server.peer);
    server.peer = -1;
    for (int i = 0; i < 100; i++) kerf_client_remove(server.client, target, NULL, NULL);
    assert_int_equal(mock_await_failure(&server).status, KERF_DISCONNECTED);
    mock_close(&server);
}

TEST(a_server_that_answers_no_ping_counts_as_gone) {
    kerf_client_def def = kerf_client_def_default();
    def.silence_timeout = 0.1;
    mock server = mock_open_with(def, frame_of(WELCOME));
    assert_int_equal(mock_await_failure(&server).status, KERF_TIMED_OUT);
    mock_hear(&server);
    assert_contains(mock_hear(&server), "\"ping\"");
    mock_close(&server);
}

static void answer_ping(const mock *server) {
    mock_say(server, scratch_text("{'type':'ok',%s", strstr(mock_hear(server), "\"req\"")));
}

TEST(a_game_that_stops_polling_keeps_a_server_that_answers) {
    kerf_client_def def = kerf_client_def_default();
    def.silence_timeout = 0.05;
    mock server = mock_open_with(def, frame_of(WELCOME));
    mock_hear(&server);
    /* A welcome that was slow to come has been followed by a ping at once. */
    if (recv(server.peer, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) > 0) answer_ping(&server);
    for (int round = 0; round < 3; round++) {
        const kerf_client_message *message = NULL;
        usleep(100000);
        assert_ok(kerf_client_poll(server.client, &message, NULL));
        assert_null(message);
        answer_ping(&server);
    }
    mock_close(&server);
}

TEST(a_reply_that_is_late_leaves_the_connection_open) {
    mock server = mock_open();
    assert_int_equal(kerf_client_await(server.client, 2, 0.01, NULL, NULL), KERF_TIMED_OUT);
    assert_int_equal(mock_deliver(&server, "{'type':'ok','req':2}")->request, 2);
    mock_close(&server);
}

TEST(requests_are_bounded_and_never_block_on_a_server_that_does_not_read) {
    mock server = mock_open();
    char *name = KERF_NEW(char, KERF_MAX_REQUEST_BYTES + 1);
    memset(name, 'a', KERF_MAX_REQUEST_BYTES);
    kerf_client_target huge = {.name = name};
    kerf_error error;
    assert_int_equal(kerf_client_remove(server.client, huge, NULL, &error), KERF_TOO_LARGE);
    name[1 << 20] = 0;
    int queued = 0;
    while (queued < 200 && kerf_client_remove(server.client, huge, NULL, &error) == KERF_OK) queued++;
    assert_in_range(queued, 63, 199);
    assert_contains(error.message, "queue is full");
    assert_int_equal(mock_deliver(&server, "{'type':'ok','req':2}")->request, 2);
    free(name);
    mock_close(&server);
}

TEST(broken_frames_end_the_connection) {
    static const char frames[][9] = {"\0\0\0\4\xC1\xC1\xC1\xC1", "\0\0\0\4\xDC\xFF\xFF\0", "\0\0\0\0", "\x7F\0\0\0"};
    for (size_t i = 0; i < KERF_COUNT_OF(frames); i++) {
        mock server = mock_open();
        loopback_send(server.peer, frames[i], sizeof frames[i]);
        kerf_error error = mock_await_failure(&server);
        assert_int_equal(error.status, KERF_CORRUPT);
        assert_contains(error.message, "not Kerf's protocol");
        mock_close(&server);
    }
}

TEST(a_request_past_the_limit_of_the_welcome_is_refused_and_the_client_goes_on) {
    mock server = mock_open_with(kerf_client_def_default(),
                                 frame_of("{'type':'welcome','protocol':1,'simulation':3,'client':7,'room':'default',"
                                          "'role':'player','tick':0,'tick_rate':60,'max_message_bytes':100}"));
    mock_hear(&server);
    const char *long_one = scratch_json(scratch_text("{'type':'message','data':'%100s'}", ""));
    assert_int_equal(kerf_client_send_json(server.client, long_one, NULL, NULL), KERF_TOO_LARGE);
    assert_int_equal(kerf_client_send_json(server.client, scratch_json("{'type':'goodbye'}"), NULL, NULL),
                     KERF_INVALID);
    assert_ok(kerf_client_send_json(server.client, scratch_json("{'type':'play','seq':9}"), NULL, NULL));
    assert_string_equal(mock_hear(&server), scratch_json("{'type':'play','req':2}"));
    mock_close(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hello_carries_the_room_and_token_and_the_welcome_is_kept),
        cmocka_unit_test(a_port_where_nothing_listens_is_named),
        cmocka_unit_test(no_welcome_is_a_failure_with_its_cause),
        cmocka_unit_test(poll_returns_while_a_message_comes_byte_by_byte),
        cmocka_unit_test(the_last_words_of_a_server_come_before_its_end),
        cmocka_unit_test(writing_to_a_server_that_has_vanished_raises_no_signal),
        cmocka_unit_test(a_server_that_answers_no_ping_counts_as_gone),
        cmocka_unit_test(a_game_that_stops_polling_keeps_a_server_that_answers),
        cmocka_unit_test(a_reply_that_is_late_leaves_the_connection_open),
        cmocka_unit_test(requests_are_bounded_and_never_block_on_a_server_that_does_not_read),
        cmocka_unit_test(broken_frames_end_the_connection),
        cmocka_unit_test(a_request_past_the_limit_of_the_welcome_is_refused_and_the_client_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
