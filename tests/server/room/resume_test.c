#include "company.h"
#include "support/random.h"

#define PUSH(seq) scratch_text("{'type':'impulse','req':%d,'seq':%d,'target':'a','impulse':[1000,0,0]}", seq, seq)

static double pushes(const table *t) { return body_called(world_of(t), "a").velocity.x; }

TEST(resume_brings_back_the_same_client_and_replaces_its_connection) {
    table t;
    table_open(&t, STILL, true);
    guest *other = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, other, "{'type':'create_room','room':'x','scene':{}}", OK);
    guest *old = guest_enter(&t, "'room':'x'");
    assert_int_equal(strlen(old->session.seat->key), 32);
    assert_string_not_equal(key_of(old), key_of(other));
    guest *fresh = guest_knock(&t, key_of(old));
    const char *welcome = all_heard(fresh);
    assert_contains(welcome, "'client':2,'room':'x'");
    assert_contains(welcome, scratch_text("%s,'resumed':true", key_of(old)));
    assert_heard(old, "'reason':'replaced'");
    assert_int_equal(old->session.state, KERF_SESSION_OVER);
    guest_leave(old);
    assert_answer(&t, fresh, "{'type':'ping'}", OK);
    assert_true(t.lobby.counters.clients == 2 && t.lobby.counters.resumptions == 1);

    const char *key = key_of(fresh);
    assert_answer(&t, fresh, "{'type':'goodbye'}", OK);
    assert_heard(guest_knock(&t, key), "'code':'not_found'");
    table_close(&t);
}

TEST(a_key_is_no_use_with_another_holders_token) {
    table t;
    table_open(&t, STILL, true);
    table_lock(&t);
    guest *g = guest_enter(&t, token_for(&t, KERF_ROLE_PLAYER, "", "ann"));
    const char *const tokens[] = {"'token':null", token_for(&t, KERF_ROLE_PLAYER, "", "bob"),
                                  token_for(&t, KERF_ROLE_SPECTATOR, "", "ann")};
    for (size_t i = 0; i < KERF_COUNT_OF(tokens); i++)
        assert_heard(guest_knock(&t, scratch_text("%s,%s", key_of(g), tokens[i])), "'code':'unauthorized'");
    assert_int_equal(g->session.state, KERF_SESSION_ADMITTED);
    assert_heard(guest_knock(&t, scratch_text("%s,%s", key_of(g), token_for(&t, KERF_ROLE_PLAYER, "", "ann"))),
                 "'client':1");
    table_close(&t);
}

TEST(a_request_that_is_sent_again_gets_its_first_outcome) {
    static const char *const requests[][2] = {
        {"{'type':'spawn','seq':1,'body':{'position':[9,0,0]," BALL "}}", "'tick':0,'id':2"},
        {"{'type':'remove','seq':2,'target':'b'}", "'tick':1,'code':'not_found'"},
        {"{'type':'batch','seq':4,'commands':[{'type':'spawn','body':{'name':'b','position':[5,0,0]," BALL "}}]}",
         "'ids':[3]"},
        {"{'type':'remove','seq':5}", "'place':'target'"},
    };
    table t;
    table_open(&t, STILL, false);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < KERF_COUNT_OF(requests); i++) assert_answer(&t, g, requests[i][0], requests[i][1]);
        g = guest_enter(&t, key_of(g));
    }
    assert_answer(&t, g, "{'type':'remove','seq':3,'target':'b'}", "'place':'seq'");
    assert_int_equal(kerf_body_count(world_of(&t)), 3);
    table_close(&t);
}

TEST(the_last_outcomes_are_kept_and_older_ones_are_never_applied_again) {
    enum { COUNT = 2 * KERF_KEPT_OUTCOMES + 1 };
    table t;
    table_open(&t, STILL, false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    for (int seq = 1; seq <= COUNT; seq++) guest_say(g, PUSH(seq));
    table_tick(&t);
    g = guest_enter(&t, key_of(g));
    assert_answer(&t, g, PUSH(COUNT - KERF_KEPT_OUTCOMES + 1), "'tick':0}");
    assert_answer(&t, g, PUSH(1), "'code':'conflict'");
    assert_near(pushes(&t), COUNT, 0.01);
    table_close(&t);
}

TEST(a_slow_request_of_a_replaced_connection_is_dropped) {
    static const char spawn[] = "{'type':'spawn','seq':1,'body':{'position':[9,0,0]," WEDGE "}}";
    table t;
    table_open(&t, STILL, false);
    guest *fresh = guest_arrive(&t, KERF_FORMAT_JSON), *old = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(old, spawn);
    kerf_session_advance(&old->session);
    guest_say(fresh, scratch_text("{'type':'hello','protocol':1,%s}", key_of(old)));
    table_tick(&t);
    assert_heard(fresh, "welcome");
    assert_int_equal(kerf_body_count(world_of(&t)), 1);
    assert_answer(&t, fresh, spawn, "'id':2");
    table_close(&t);
}

/* The link drops at any point: before a request is read, while it waits, and with its reply unread. */
TEST(through_any_drops_each_command_is_applied_once_and_answered_once) {
    enum { COUNT = 150 };
    for (uint64_t seed = 1; seed <= 8; seed++) {
        random_stream random = {.seed = seed};
        table t;
        table_open(&t, STILL, false);
        guest *g = guest_join(&t, KERF_FORMAT_JSON);
        bool answered[COUNT + 1] = {0};
        for (int sent = 0, replies = 0, rounds = 0; replies < COUNT; rounds++) {
            assert_below(rounds, 100 * COUNT);
            uint64_t move = random_below(&random, 8);
            if (move < 3 && sent < COUNT) {
                sent++;
                guest_say(g, PUSH(sent));
            }
            if (move == 3) table_settle(&t);
            if (move == 4) table_tick(&t);
            for (const kerf_value *reply; move == 5 && (reply = guest_hear(g)); replies++) {
                int req = (int)kerf_value_number(kerf_value_get(reply, "req"), 0);
                assert_string_equal(kerf_value_text(kerf_value_get(reply, "type")), "ok");
                assert_false(answered[req]);
                answered[req] = true;
            }
            if (move != 6) continue;
            const char *key = key_of(g);
            guest *old = g;
            if (random_below(&random, 2)) guest_leave(old);
            g = guest_enter(&t, key);
            if (g != old) guest_leave(old);
            for (int seq = 1; seq <= sent; seq++)
                if (!answered[seq]) guest_say(g, PUSH(seq));
        }
        table_tick(&t);
        assert_null(guest_hear(g));
        assert_near(pushes(&t), COUNT, 1e-3);
        table_close(&t);
    }
}

TEST(a_silent_client_gets_heartbeats_is_dropped_and_can_come_back_for_a_while) {
    table t;
    table_open(&t, STILL, true);
    guest *silent = guest_join(&t, KERF_FORMAT_JSON), *lively = guest_join(&t, KERF_FORMAT_JSON);
    const char *key = key_of(silent);
    table_wait(&t, KERF_HEARTBEAT_SECONDS - 1);
    assert_null(guest_hear(silent));
    table_wait(&t, 1);
    assert_heard(silent, "{'type':'heartbeat','tick':0,'paused':true");
    guest_say(lively, "{'type':'ping'}");
    table_wait(&t, 50);
    assert_int_equal(silent->session.state, KERF_SESSION_ADMITTED);
    table_wait(&t, 1);
    assert_contains(all_heard(silent), "'reason':'timed_out'");
    assert_true(silent->session.state == KERF_SESSION_OVER && lively->session.state == KERF_SESSION_ADMITTED);
    table_wait(&t, 59);
    guest_leave(guest_enter(&t, key));
    table_wait(&t, 60);
    assert_heard(guest_knock(&t, key), "'code':'not_found'");
    assert_true(!t.room.seats.count && !t.lobby.absent);
    table_close(&t);
}

TEST(a_watcher_that_takes_its_stream_need_not_speak) {
    table t;
    table_open(&t, STILL, false);
    guest *reader = guest_join(&t, KERF_FORMAT_JSON), *frozen = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(reader, "{'type':'subscribe','rate':60}");
    guest_say(frozen, "{'type':'subscribe','rate':60}");
    for (int second = 0; second < 70; second++) {
        table_tick(&t);
        while (guest_hear(reader)) continue;
        table_wait(&t, 1);
    }
    assert_true(reader->session.state == KERF_SESSION_ADMITTED && frozen->session.state == KERF_SESSION_OVER);
    table_close(&t);
}

TEST(clients_that_come_and_go_leave_a_bounded_number_of_seats) {
    table t;
    table_open(&t, STILL, true);
    t.lobby.settings.def.limits.connections = 5;
    for (int i = 0; i < 20; i++) guest_leave(guest_join(&t, KERF_FORMAT_JSON));
    assert_int_equal(t.room.seats.count, 5);
    table_close(&t);
}

TEST(a_grab_while_connected_ends_with_its_connection_even_after_a_cut) {
    table t;
    table_open(&t, "{'bodies':[{'name':'a'," CUBE "},{'name':'b','position':[5,0,0]," CUBE "}]}", false);
    guest *dragger = guest_join(&t, KERF_FORMAT_JSON), *other = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, dragger, "{'type':'grab','target':'a','goal':[0,0,0],'while_connected':true}", OK);
    assert_answer(&t, dragger, "{'type':'grab','target':'b','goal':[5,0,0]}", OK);
    assert_answer(&t, other, "{'type':'cut','target':'a','point':[0.2,0,0],'normal':[1,0,0]}", OK);
    table_run(&t, 3);
    assert_int_equal(kerf_joint_count(world_of(&t)), 2);
    guest_leave(dragger);
    table_run(&t, 2);
    assert_int_equal(kerf_joint_count(world_of(&t)), 1);
    assert_answer(&t, other, "{'type':'release','target':'b'}", OK);
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resume_brings_back_the_same_client_and_replaces_its_connection),
        cmocka_unit_test(a_key_is_no_use_with_another_holders_token),
        cmocka_unit_test(a_request_that_is_sent_again_gets_its_first_outcome),
        cmocka_unit_test(the_last_outcomes_are_kept_and_older_ones_are_never_applied_again),
        cmocka_unit_test(a_slow_request_of_a_replaced_connection_is_dropped),
        cmocka_unit_test(through_any_drops_each_command_is_applied_once_and_answered_once),
        cmocka_unit_test(a_silent_client_gets_heartbeats_is_dropped_and_can_come_back_for_a_while),
        cmocka_unit_test(a_watcher_that_takes_its_stream_need_not_speak),
        cmocka_unit_test(clients_that_come_and_go_leave_a_bounded_number_of_seats),
        cmocka_unit_test(a_grab_while_connected_ends_with_its_connection_even_after_a_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
