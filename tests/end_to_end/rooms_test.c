#include "session.h"

#include <signal.h>

#define CUBE "'shape':{'type':'box','size':[1,1,1]}"

static void ask(kerf_client *client, const char *json) { await_reply(client, send_request(client, json)); }

static const char *refusal(kerf_client *client, const char *json) {
    kerf_error error;
    assert_int_not_equal(kerf_client_await(client, send_request(client, json), PATIENCE, NULL, &error), KERF_OK);
    return scratch_text("%s", error.message);
}

static kerf_client *join_room(const session *running, const char *room) {
    kerf_client_def def = kerf_client_def_default();
    def.port = running->port;
    def.room = room;
    def.connect_timeout = def.silence_timeout = PATIENCE;
    kerf_client *client = NULL;
    assert_ok(kerf_client_connect(&def, &client, NULL));
    return client;
}

TEST(rooms_run_side_by_side_and_each_leaves_a_recording) {
    enum { ROOMS = 6 };
    const char *folder = scratch_path("matches");
    session running = session_start(
        SERVE(scratch_write("empty.json", "{}"), "--record", folder, "--max-rooms", "7", "--max-bodies", "2"));
    kerf_client *clients[ROOMS];
    for (int i = 0; i < ROOMS; i++) {
        ask(running.client, scratch_text("{'type':'create_room','room':'r%d','scene':{'bodies':[{" CUBE "}]}}", i));
        clients[i] = join_room(&running, scratch_text("r%d", i));
        send_request(clients[i], "{'type':'subscribe','rate':60}");
    }
    assert_contains(refusal(running.client, "{'type':'create_room','room':'x','scene':{}}"), "--max-rooms");
    for (int i = 0; i < ROOMS; i++) ask(clients[i], "{'type':'spawn','body':{'position':[5,0,0]," CUBE "}}");
    assert_contains(refusal(clients[0], "{'type':'spawn','body':{" CUBE "}}"), "--max-bodies");
    for (int i = 0; i < ROOMS / 2; i++) ask(running.client, scratch_text("{'type':'close_room','room':'r%d'}", i));
    ask(clients[ROOMS - 1], "{'type':'remove','target':2}");
    session_stop(&running, SIGTERM);
    for (int i = 0; i < ROOMS; i++) {
        kerf_client_close(clients[i]);
        outcome replayed = program_run(KERF("replay", scratch_text("%s/r%d.kerf", folder, i), "--verify"), 0);
        assert_contains(replayed.out, "\"event\":\"spawned\"");
        assert_null(strstr(replayed.err, "warning"));
    }
}

TEST(the_back_end_example_scores_a_match) {
    session running = session_start(SERVE(scratch_write("empty.json", "{}")));
    outcome played = program_run(COMMAND(KERF_BACK_END_EXAMPLE, scratch_text("%u", running.port)), 0);
    assert_contains(played.out, "\"data\":{\"goals\":3}");
    session_stop(&running, SIGTERM);
}

TEST(the_embedded_example_vetoes_and_scores_and_plain_kerf_replays_it) {
    const char *scene = scratch_write("relic.json", scratch_json("{'gravity':[0,0,0],'bodies':[{'name':'relic'," CUBE
                                                                 "},{'name':'log','position':[0,0,5]," CUBE "}]}"));
    session running = session_start(COMMAND(KERF_EMBEDDED_EXAMPLE, scene, "0", scratch_path("embedded")));
    assert_contains(refusal(running.client, "{'type':'cut','point':[0,0,0],'normal':[1,0,0]}"), "sacred");
    ask(running.client, "{'type':'cut','target':'log','point':[0,0,0],'normal':[1,0,0]}");
    ask(running.client, "{'type':'message','data':'one more tick'}");
    outcome ended = program_finish(&running.server, SIGTERM);
    kerf_client_close(running.client);
    assert_int_equal(ended.status, 0);
    assert_contains(ended.out, "default ended with 1 points");
    assert_contains(program_run(KERF("replay", scratch_path("embedded/default.kerf"), "--verify"), 0).out,
                    "\"data\":{\"points\":1}");
}

TEST(a_client_joins_its_restarted_room_anew_and_what_was_in_flight_is_refused) {
    const char *scene = scratch_write("one.json", scratch_json("{'bodies':[{'name':'old'," CUBE "}]}"));
    session running = session_start(SERVE(scene, "--paused"));
    kerf_client *client = running.client;
    ask(client, "{'type':'subscribe'}");
    send_request(client, "{'type':'load_scene','scene':{'soft_bodies':[{'type':'rope','from':[0,0,0],'to':[1,0,0]}]}}");
    const kerf_client_message *message;
    kerf_request_id unread = send_request(client, "{'type':'remove','target':1}");
    while ((message = next_message(client))->request != unread) continue;
    assert_string_equal(message->code, "restarted");
    while ((message = next_message(client))->type != KERF_CLIENT_SNAPSHOT) continue;
    assert_true(message->jumped);
    assert_false(kerf_client_get_welcome(client)->resumed);
    assert_int_equal(kerf_client_body_count(client), 0);
    assert_int_equal(kerf_client_soft_body_count(client), 1); /* with the id that the body had */
    step_room(client, 1);
    assert_int_equal(kerf_client_soft_body_count(client), 1);
    session_stop(&running, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rooms_run_side_by_side_and_each_leaves_a_recording),
        cmocka_unit_test(the_back_end_example_scores_a_match),
        cmocka_unit_test(the_embedded_example_vetoes_and_scores_and_plain_kerf_replays_it),
        cmocka_unit_test(a_client_joins_its_restarted_room_anew_and_what_was_in_flight_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
