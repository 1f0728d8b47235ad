/* What a game sees on the wire of queries, events, joints, characters and cars. */
#include "server/recorded.h"
#include "server/table.h"

#define TARGETS                                                                                                        \
    "{'gravity':[0,0,0],'bodies':[{'name':'far','position':[9,0,0],'layers':2," CUBE                                   \
    "},{'name':'near','position':[5,0,0]," CUBE "},"                                                                   \
    "{'motion':'static','sensor':true,'position':[2,0,0]," BALL "}]}"
#define RAY "{'type':'raycast','origin':[0,0,0],'direction':[2,0,0]"

static double number_in(const kerf_value *map, const char *key) {
    return kerf_value_number(kerf_value_get(map, key), NAN);
}

static const kerf_value *hits_of(table *t, guest *g, const char *query, size_t count) {
    guest_say(g, query);
    table_settle(t);
    const kerf_value *hits = kerf_value_get(assert_heard(g, "'hits':["), "hits");
    assert_int_equal(hits->count, count);
    return hits->items;
}

TEST(a_paused_room_answers_queries_nearest_first) {
    for (kerf_format format = 0; format < KERF_FORMAT_COUNT; format++) {
        table t;
        table_open(&t, TARGETS, true);
        guest *g = guest_join(&t, format);
        const kerf_value *hits = hits_of(&t, g, RAY "}", 2);
        assert_true(number_in(&hits[0], "body") == 2 && number_in(&hits[1], "body") == 1);
        assert_near(number_in(hits, "distance"), 4.5, 1e-6);
        assert_near(number_in(hits_of(&t, g, RAY ",'ignore':'near'}", 1), "distance"), 8.5, 1e-6);
        assert_near(number_in(hits_of(&t, g, RAY ",'layers':2}", 1), "distance"), 8.5, 1e-6);
        assert_near(number_in(hits_of(&t, g, RAY ",'sensors':true,'max_hits':1}", 1), "distance"), 1.5, 1e-6);
        hits_of(&t, g, RAY ",'max_distance':4}", 0);
        assert_near(
            number_in(hits_of(&t, g, "{'type':'sweep','direction':[1,0,0],'max_distance':6," BALL "}", 1), "distance"),
            4, 0.005);
        assert_near(number_in(hits_of(&t, g, "{'type':'overlap','position':[5.8,0,0]," BALL "}", 1), "depth"), 0.2,
                    0.005);
        hits_of(&t, g, "{'type':'overlap','position':[9,0,0]," WEDGE "}", 1);
        guest_say(g, "{'type':'raycast','origin':[0,0,0],'direction':[0,0,0]}");
        guest_say(g, "{'type':'raycats'}");
        table_settle(&t);
        assert_heard(g, "'place':'direction'");
        assert_heard(g, "did you mean \\\"raycast\\\"");
        assert_int_equal(t.room.tick, 0);
        table_close(&t);
    }
}

TEST(a_query_waits_for_its_own_clients_commands_alone) {
    table t;
    table_open(&t, TARGETS, false);
    guest *remover = guest_join(&t, KERF_FORMAT_JSON), *other = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(remover, "{'type':'remove','target':'near'}");
    guest_say(remover, RAY "}");
    table_settle(&t);
    hits_of(&t, other, RAY "}", 2);
    assert_null(guest_hear(remover));
    table_tick(&t);
    assert_heard(remover, "{'type':'ok','tick':0}");
    assert_heard(remover, "'tick':1,'hits':[{'body':1,");
    table_close(&t);
}

TEST(a_flood_of_queries_is_read_in_batches_and_answered_in_order) {
    enum { QUERIES = 3 * KERF_MAX_UNANSWERED_QUERIES };
    table t;
    table_open(&t, TARGETS, true);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
    for (int i = 0; i < QUERIES; i++) guest_say(g, scratch_text(RAY ",'req':%d}", i));
    table_advance(&t);
    assert_int_equal(t.room.inbox.count, KERF_MAX_UNANSWERED_QUERIES);
    table_settle(&t);
    for (int i = 0; i < QUERIES; i++) assert_heard(g, scratch_text("'req':%d,'tick':0,'hits'", i));
    table_close(&t);
}

/* All that has come, as JSON. */
static const char *hear_all(guest *g) {
    const char *all = "";
    for (const kerf_value *message; (message = guest_hear(g));)
        all = scratch_text("%s%s\n", all, kerf_value_to_json(message, &scratch_arena));
    return all;
}

static const char *after(table *t, guest *g, const char *request, int ticks) {
    if (request) guest_say(g, request);
    table_settle(t);
    for (int i = 0; i < ticks; i++) table_tick(t);
    return hear_all(g);
}

#define assert_holds(text, part) assert_contains(text, scratch_json(part))

TEST(a_subscriber_hears_of_a_break_a_sensor_and_a_blow) {
    table t;
    table_open(
        &t,
        "{'contact_threshold':10,'bodies':[" GROUND ",{'motion':'static','sensor':true,'position':[0,3,0]," CUBE "},"
        "{'mass':10,'position':[0,5,0]," BALL "}],'joints':[{'name':'hook','type':'ball','b':3,'break_force':50}]}",
        false);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
    assert_holds(after(&t, g, "{'type':'get_state'}", 0),
                 "'joints':[{'id':4,'name':'hook','type':'ball','b':3,'anchor_a':[0,5,0],");
    assert_holds(after(&t, g, "{'type':'subscribe','encoding':'plain','rate':0.1}", 0), "'sensor':true");
    const char *heard = after(&t, g, NULL, 90);
    assert_holds(heard, "'event':'joint_broken','tick':1,'joint':4,'reason':'overloaded'}");
    assert_holds(strstr(heard, "sensor_enter"), "'sensor':2,'body':3}\n{'type':'event','event':'sensor_exit'");
    const char *impulse = strstr(heard, "\"impulse\":");
    assert_non_null(impulse);
    assert_near(strtod(impulse + strlen("\"impulse\":"), NULL), 10 * sqrt(2 * 9.81 * 4.5), 5);
    table_close(&t);
}

TEST(a_joint_is_described_once_in_its_bodies_frames_and_again_when_it_passes_to_a_piece) {
    table t;
    table_open(&t,
               "{'gravity':[0,0,0],'bodies':[{'position':[0,5,0]," CUBE "}],'joints':[{'type':'ball','b':1},"
               "{'type':'distance','b':1,'anchor':[0,9,0],'anchor_b':[0,5.5,0]}]}",
               false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    assert_holds(after(&t, g, "{'type':'subscribe','encoding':'plain','rate':60}", 0),
                 "{'id':3,'type':'distance','b':1,'anchor_a':[0,9,0],'anchor_b':[0,0.5,0]}]}");
    assert_null(strstr(after(&t, g, "{'type':'remove','target':2}", 2), "\"joints"));
    assert_holds(after(&t, g, "{'type':'cut','point':[0,5,0],'normal':[0,1,0]}", 1), "'joints':[{'id':3,");
    assert_holds(after(&t, g, "{'type':'spawn','joint':{'type':'fixed','a':4,'b':5}}", 1), "'joints':[{'id':6,");
    table_close(&t);
}

TEST(snapshots_echo_the_sequence_number_of_a_character_that_stands_still) {
    table t;
    table_open(&t, "{'bodies':[" GROUND "," HERO "]}", false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    assert_holds(after(&t, g, "{'type':'subscribe','encoding':'plain','rate':60}", 60),
                 "'character':{'sequence':0,'grounded':true");
    assert_holds(after(&t, g, NULL, 1), "'bodies':[]");
    assert_holds(after(&t, g, "{'type':'move','target':'hero','sequence':7}", 1), "'character':{'sequence':7,");
    assert_holds(after(&t, g, NULL, 1), "'bodies':[]");
    table_close(&t);
}

TEST(snapshots_show_the_wheels_of_a_parked_car_as_they_are_steered) {
    table t;
    table_open(&t, "{'bodies':[" GROUND "," CAR "]}", false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    after(&t, g, NULL, 240);
    assert_holds(after(&t, g, "{'type':'subscribe','encoding':'plain','rate':60}", 0),
                 "'wheels':[{'index':0,'position':[");
    assert_holds(after(&t, g, NULL, 1), "'bodies':[]");
    assert_holds(after(&t, g, "{'type':'drive','target':'car','steer':1}", 20), "'steer_angle':0.6");
    assert_holds(after(&t, g, "{'type':'get_state'}", 0), "'load':");
    table_close(&t);
}

TEST(a_client_is_told_what_was_repaired_in_its_mesh) {
    table t;
    table_open(&t, "{}", false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    assert_holds(after(&t, g,
                       "{'type':'spawn','body':{'shape':{'type':'mesh','vertices':[[0,0,0],[1,0,0],[0,1,0],[0,0,1]],"
                       "'triangles':[[0,1,2],[0,3,1],[0,2,3],[1,3,2]]}}}",
                       1),
                 "'id':1,'warning':'body.shape: the mesh was repaired (triangles turned: 4)'");
    table_close(&t);
}

TEST(every_command_is_recorded_and_no_query_is) {
    static const char *const commands[] = {
        "{'type':'move','target':'hero','velocity':[0,0,1],'jump':true}",
        "{'type':'drive','target':'car','throttle':0.2,'steer':0.3}",
        ("{'type':'spawn','body':{'name':'box','mass':5,'position':[-3,2,0],'aero':{}," CUBE "}}"),
        "{'type':'spawn','joint':{'name':'pin','type':'hinge','b':'box'}}",
        "{'type':'set','target':'pin','motor':{'speed':1,'max_force':50}}",
        "{'type':'pose','parts':[{'target':'box','rotation':[1,0,0,1]}]}",
        "{'type':'remove','target':'pin'}",
        "{'type':'set_wind','wind':[9,0,0]}",
        "{'type':'grab','target':'box','holder':'hero','goal':[-3,3,0]}",
        "{'type':'release','target':'box','holder':'hero'}",
        "{'type':'set','target':'box','motion':'kinematic'}",
    };
    table t;
    table_open(&t, "{'bodies':[" GROUND "," HERO "," CAR "]}", false);
    const char *path = scratch_path("play.kerf");
    assert_ok(kerf_simulation_record(&t.stage.simulation, path, false, NULL));
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
    for (size_t i = 0; i < KERF_COUNT_OF(commands); i++) {
        assert_holds(after(&t, g, commands[i], 80), "'type':'ok'");
        assert_holds(after(&t, g, "{'type':'overlap'," BALL "}", 0), "'hits'");
    }
    uint64_t hash = kerf_world_hash(t.stage.simulation.world);
    table_close(&t);
    for (uint64_t from = 0; from <= 600; from += 600) {
        played result = verify(path, from);
        assert_true(result.status == KERF_OK && result.first == from && result.hash == hash);
    }
    kerf_recording *recording = NULL;
    kerf_inventory inventory;
    assert_ok(kerf_recording_open(path, &recording, NULL));
    assert_ok(kerf_recording_inventory(recording, &inventory, NULL));
    kerf_recording_close(recording);
    assert_int_equal(inventory.commands, KERF_COUNT_OF(commands));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paused_room_answers_queries_nearest_first),
        cmocka_unit_test(a_query_waits_for_its_own_clients_commands_alone),
        cmocka_unit_test(a_flood_of_queries_is_read_in_batches_and_answered_in_order),
        cmocka_unit_test(a_subscriber_hears_of_a_break_a_sensor_and_a_blow),
        cmocka_unit_test(a_joint_is_described_once_in_its_bodies_frames_and_again_when_it_passes_to_a_piece),
        cmocka_unit_test(snapshots_echo_the_sequence_number_of_a_character_that_stands_still),
        cmocka_unit_test(snapshots_show_the_wheels_of_a_parked_car_as_they_are_steered),
        cmocka_unit_test(a_client_is_told_what_was_repaired_in_its_mesh),
        cmocka_unit_test(every_command_is_recorded_and_no_query_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
