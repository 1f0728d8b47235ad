#include "room/pacer.h"
#include "server/table.h"

#define STILL "{'gravity':[0,0,0],'bodies':[{'name':'a'," CUBE "}]}"

TEST(a_stranger_that_does_not_say_hello_is_told_why_and_shown_out) {
    static const char *const cases[][2] = {
        {"{'type':'ping','req':1}\n", "'req':1,'tick':0,'code':'invalid'"},
        {"{'type':'hello','protocol':2}\n", "'code':'unsupported'"},
        {"{'type':'hello','protocol':1,'resume':'x'}\n", "'place':'resume'"},
        {"{'type':'hello','protocol':1,'room':'../x'}\n", "'code':'invalid'"},
        {"{'type':'hello','protocol':1,'room':'x'}\n", "'code':'not_found'"},
        {"{hello}\n", "line 1, column 2"},
        {"\x16\x03\x01", "one JSON object a line"},
    };
    table t;
    table_open(&t, STILL, true);
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        guest *g = guest_arrive(&t, KERF_FORMAT_JSON);
        kerf_session_receive(&g->session, scratch_json(cases[i][0]), strlen(cases[i][0]));
        table_settle(&t);
        assert_heard(g, cases[i][1]);
        assert_int_equal(g->session.state, KERF_SESSION_OVER);
        guest_leave(g);
    }
    table_close(&t);
}

TEST(a_bad_request_gets_an_error_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"{'type':'pnig','req':'x'}", "'req':'x','tick':1,'code':'invalid'"},
        {"{'type':'spwan'}", "did you mean \\'spawn\\'"},
        {"{'type':'hello','protocol':1}", "'code':'conflict'"},
        {"{'type':'ping','req':[1]}", "'place':'req'"},
        {"{'type':'ping','seq':0.5}", "'place':'seq'"},
        {"{'type':'set_interest'}", "'code':'conflict'"},
        {"{'type':'step'}", "'code':'conflict'"},
        {"{'type':'remove','target':'a','tick':0}", "0 has passed"},
        {"{'type':'remove','target':99}", "'code':'not_found'"},
        {"{'type':'set','target':'a','position':[1e30,0,0]}", "'place':'position[0]'"},
        {"{'type':'spawn','body':{'name':'a'," BALL "}}", "'place':'body.name'"},
        {"{'type':'spawn','body':{'shape':{'type':'mesh','file':'a.obj'}}}", "'place':'body.shape.file'"},
    };
    for (kerf_format format = 0; format < KERF_FORMAT_COUNT; format++) {
        table t;
        table_open(&t, STILL, false);
        guest *g = guest_join(&t, format);
        table_tick(&t);
        for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
            guest_say(g, cases[i][0]);
            table_tick(&t);
            assert_heard(g, cases[i][1]);
            assert_null(guest_hear(g));
        }
        assert_int_equal(g->session.state, KERF_SESSION_ADMITTED);
        assert_int_equal(kerf_body_count(t.stage.simulation.world), 1);
        assert_true(vec3_is_zero(body_with_id(t.stage.simulation.world, 1).position));
        table_close(&t);
    }
}

TEST(a_frame_past_the_limit_ends_the_session) {
    table t;
    table_open(&t, STILL, true);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
    kerf_session_receive(&g->session, "\x01\0\0\x01", 4);
    table_settle(&t);
    assert_heard(g, "'code':'too_large'");
    assert_int_equal(g->session.state, KERF_SESSION_OVER);
    table_close(&t);
}

TEST(a_paused_room_applies_commands_in_its_next_step_and_at_their_tick) {
    table t;
    table_open(&t, STILL, true);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'remove','req':1,'target':'a','tick':2}");
    guest_say(g, "{'type':'spawn','req':2,'body':{'position':[5,0,0]," WEDGE "}}");
    table_tick(&t);
    assert_null(guest_hear(g));
    guest_say(g, "{'type':'step','req':3,'ticks':5}");
    guest_say(g, "{'type':'get_state','req':4}");
    table_settle(&t);
    assert_heard(g, "{'type':'ok','req':2,'tick':0,'id':2}");
    assert_heard(g, "{'type':'ok','req':1,'tick':2}");
    assert_heard(g, "{'type':'ok','req':3,'tick':5}");
    const kerf_value *state = assert_heard(g, "'type':'state','req':4,'tick':5");
    assert_int_equal(kerf_value_get(state, "bodies")->count, 1);

    guest_say(g, "{'type':'play'}");
    table_tick(&t);
    guest_say(g, "{'type':'pause'}");
    table_tick(&t);
    assert_heard(g, "'tick':5");
    assert_heard(g, "'tick':6");
    assert_int_equal(t.room.tick, 6);
    table_close(&t);
}

TEST(a_state_shows_the_commands_that_were_sent_before_it) {
    table t;
    table_open(&t, STILL, false);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
    guest_say(g, "{'type':'set','target':'a','position':[7,0,0]}");
    guest_say(g, "{'type':'get_state'}");
    table_tick(&t);
    assert_heard(g, "'type':'ok'");
    assert_heard(g, "'position':[7,0,0]");
    table_close(&t);
}

TEST(a_large_message_is_read_off_the_io_thread_and_keeps_its_turn) {
    table t;
    table_open(&t, STILL, false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    const char *line = scratch_json(scratch_text("{'type':'spawn',%100000s'body':{'name':'b'," BALL "}}\n", ""));
    kerf_session_receive(&g->session, line, strlen(line));
    guest_say(g, "{'type':'remove','target':'b'}");
    kerf_session_advance(&g->session);
    assert_true(g->session.slow && !t.room.inbox.count);
    table_tick(&t);
    assert_heard(g, "{'type':'ok','tick':0,'id':2}");
    assert_heard(g, "{'type':'ok','tick':0}");
    table_close(&t);
}

TEST(a_client_that_stops_sending_still_gets_its_replies) {
    table t;
    table_open(&t, STILL, false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    const char *unfinished = scratch_json("{'type':'remove','target':1}");
    kerf_session_receive(&g->session, unfinished, strlen(unfinished));
    kerf_session_end_input(&g->session);
    table_settle(&t);
    assert_int_equal(g->session.state, KERF_SESSION_ADMITTED);
    table_tick(&t);
    assert_heard(g, "'type':'ok'");
    assert_int_equal(g->session.state, KERF_SESSION_OVER);
    table_close(&t);
}

TEST(the_command_of_a_client_that_vanishes_is_still_applied) {
    table t;
    table_open(&t, STILL, false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'subscribe'}");
    guest_say(g, "{'type':'remove','target':1}");
    table_settle(&t);
    guest_leave(g);
    table_tick(&t);
    assert_int_equal(kerf_body_count(t.stage.simulation.world), 0);
    assert_int_equal(t.room.turn.audience.subscribers.count, 0);
    table_close(&t);
}

TEST(waiting_commands_have_a_limit) {
    table t;
    table_open(&t, STILL, true);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    const char *line = scratch_json("{'type':'remove','target':1}\n");
    for (int i = 0; i <= KERF_MAX_WAITING_COMMANDS; i++) kerf_session_receive(&g->session, line, strlen(line));
    table_settle(&t);
    assert_heard(g, "'code':'too_large'");
    assert_null(guest_hear(g));
    table_close(&t);
}

TEST(requests_wait_while_their_replies_go_unread) {
    table t;
    table_open(&t, STILL, true);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    const char *line = scratch_json(scratch_text("{'type':'ping','req':'%250s'}\n", ""));
    for (size_t sent = 0; kerf_session_wants_input(&g->session); sent += strlen(line)) {
        assert_true(sent < 2 * KERF_CLOGGED_BYTES);
        kerf_session_receive(&g->session, line, strlen(line));
        kerf_session_advance(&g->session);
    }
    assert_between((double)g->session.mailbox->unsent, KERF_CLOGGED_BYTES, KERF_CLOGGED_BYTES + 1000);
    assert_heard(g, "'type':'ok'");
    table_settle(&t);
    assert_true(kerf_session_wants_input(&g->session));
    table_close(&t);
}

TEST(a_flood_is_read_a_little_at_a_time) {
    table t;
    table_open(&t, STILL, true);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    for (int i = 0; i < KERF_REQUESTS_AT_A_TIME + 5; i++) kerf_session_receive(&g->session, "x\n", 2);
    kerf_session_advance(&g->session);
    assert_true(g->session.mailbox->queue.count == KERF_REQUESTS_AT_A_TIME && kerf_session_has_more(&g->session));
    kerf_session_advance(&g->session);
    assert_true(g->session.mailbox->queue.count == KERF_REQUESTS_AT_A_TIME + 5 && !kerf_session_has_more(&g->session));
    table_close(&t);
}

TEST(late_ticks_do_not_add_up_to_drift) {
    const uint64_t second = 1000000000;
    kerf_pacer pacer = kerf_pacer_start(60, 5);
    for (uint64_t tick = 1; tick < 216000; tick++)
        assert_int_equal(kerf_pacer_take(&pacer, kerf_pacer_deadline(&pacer) + tick % 7 * 1000000), 0);
    assert_int_equal(kerf_pacer_deadline(&pacer), 5 + 3600 * second);
    assert_int_equal(kerf_pacer_take(&pacer, 5 + 3610 * second), 10 * second);
    assert_int_equal(kerf_pacer_deadline(&pacer), 5 + 3610 * second + second / 60);
}

TEST(speed_spaces_the_ticks_out_and_subscribers_are_told) {
    const uint64_t millisecond = 1000000;
    table t;
    table_open(&t, "{'tick_rate':50}", false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'subscribe'}");
    table_settle(&t);
    while (guest_hear(g)) continue;
    assert_false(kerf_room_take_tick(&t.room));

    t.lobby.now = 10 * millisecond; /* half of the way to the first tick */
    guest_say(g, "{'type':'speed','speed':0.25}");
    table_settle(&t);
    assert_heard(g, "'type':'ok'");
    assert_heard(g, "'paused':false,'overloaded':false,'pace':1,'speed':0.25");
    assert_false(kerf_room_take_tick(&t.room));
    assert_int_equal(kerf_pacer_deadline(&t.room.pacer), 50 * millisecond);
    t.lobby.now = 50 * millisecond;
    assert_true(kerf_room_take_tick(&t.room));
    assert_int_equal(kerf_pacer_deadline(&t.room.pacer), 130 * millisecond);

    guest_say(g, "{'type':'seek','tick':0}");
    table_settle(&t);
    assert_heard(g, "'code':'unsupported'");
    guest *late = guest_arrive(&t, KERF_FORMAT_JSON);
    guest_say(late, "{'type':'hello','protocol':1,'role':'spectator'}");
    guest_say(late, "{'type':'speed','speed':1}");
    table_settle(&t);
    assert_heard(late, "'speed':0.25,'resume'");
    assert_heard(late, "'code':'forbidden'");
    table_close(&t);
}

TEST(the_error_for_a_request_that_cannot_be_read_repeats_its_req) {
#define DEEP "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]"
#define NEST "\x91\x91\x91\x91\x91\x91\x91\x91"
    const char *const lines[] = {"{'req':7,'type':ping}",
                                 "{'data':{'req':1},'x':'\\'req\\':2,','y':'req','z':'\xff', 'req' : 7 }",
                                 scratch_text("{'data':%s,'req':7}", DEEP), "{'x':NaN,'req':7,'type':'pi",
                                 "{'x':1,'x':[{'y':1,'y':2}],'req':7}"};
    const char *const packed[] = {"\x82\xa1x\xa1\xff\xa3req\x07", "\x82\xa1x" NEST NEST NEST NEST "\x90\xa3req\x07",
                                  "\x82\x01\x81\xa3req\x01\xa3req\x07", "\x82\xa3req\x07\xa1x\xc1"};
    table t;
    table_open(&t, "{}", true);
    guest *g = guest_join(&t, KERF_FORMAT_JSON), *h = guest_join(&t, KERF_FORMAT_MSGPACK);
    for (size_t i = 0; i < KERF_COUNT_OF(lines); i++) {
        const char *line = scratch_json(scratch_text("%s\n", lines[i]));
        kerf_session_receive(&g->session, line, strlen(line));
        table_settle(&t);
        assert_heard(g, "{'type':'error','req':7,");
    }
    for (size_t i = 0; i < KERF_COUNT_OF(packed); i++) {
        size_t size = strlen(packed[i]);
        kerf_session_receive(&h->session, (uint8_t[]){0, 0, 0, (uint8_t)size}, 4);
        kerf_session_receive(&h->session, packed[i], size);
        table_settle(&t);
        assert_heard(h, "{'type':'error','req':7,");
        /* Cut anywhere, it has that `req` or none. */
        while (size--) {
            void *part = kerf_duplicate(packed[i], size, 1);
            const kerf_value *req = kerf_skim(KERF_FORMAT_MSGPACK, part, size, "req", &scratch_arena);
            assert_true(!req || req->number == 7);
            free(part);
        }
    }
    assert_null(kerf_skim(KERF_FORMAT_JSON, "{\"req\":12", 9, "req", &scratch_arena)); /* it may have been 123 */
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stranger_that_does_not_say_hello_is_told_why_and_shown_out),
        cmocka_unit_test(a_bad_request_gets_an_error_and_changes_nothing),
        cmocka_unit_test(a_frame_past_the_limit_ends_the_session),
        cmocka_unit_test(a_paused_room_applies_commands_in_its_next_step_and_at_their_tick),
        cmocka_unit_test(a_state_shows_the_commands_that_were_sent_before_it),
        cmocka_unit_test(a_large_message_is_read_off_the_io_thread_and_keeps_its_turn),
        cmocka_unit_test(a_client_that_stops_sending_still_gets_its_replies),
        cmocka_unit_test(the_command_of_a_client_that_vanishes_is_still_applied),
        cmocka_unit_test(waiting_commands_have_a_limit),
        cmocka_unit_test(requests_wait_while_their_replies_go_unread),
        cmocka_unit_test(a_flood_is_read_a_little_at_a_time),
        cmocka_unit_test(late_ticks_do_not_add_up_to_drift),
        cmocka_unit_test(speed_spaces_the_ticks_out_and_subscribers_are_told),
        cmocka_unit_test(the_error_for_a_request_that_cannot_be_read_repeats_its_req),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
