/* What the client writes, what it makes of replies, and its mirror. */
#include "mock_server.h"
#include "support/random.h"

#define POSE "'position':[1,2,3],'rotation':[0,0,0,1]"
#define STATE_WITH(mesh)                                                                                               \
    "{'type':'state','req':2,'tick':9,'hash':'fedcba9876543210','bodies':[{'id':4,'name':'a','motion':'kinematic'"     \
    "," POSE ",'velocity':[4,5,6],'angular_velocity':[7,8,9],'center':[1,2,4],'mass':2.5,'volume':0.5,'awake':true,"   \
    "'mesh':{'vertices':[[0,0,0],[1,0,0],[0,1,0]]," mesh "}}]}"

static void assert_heard(const mock *server, const char *json) {
    assert_string_equal(mock_hear(server), scratch_json(json));
}

TEST(requests_are_written_as_the_protocol_says_and_numbered) {
    mock server = mock_open();
    kerf_client *client = server.client;
    kerf_client_target by_name = {.name = "a"}, by_id = {.id = 5};
    kerf_request_id request = 0;
    assert_ok(kerf_client_remove(client, by_name, &request, NULL));
    assert_int_equal(request, 2);
    assert_heard(&server, "{'type':'remove','target':'a','req':2}");
    assert_ok(kerf_client_set(client, by_id, &(kerf_body_change){.velocity = &(kerf_vec3){0, 0, 0}}, NULL, NULL));
    assert_heard(&server, "{'type':'set','target':5,'velocity':[0,0,0],'req':3}");
    assert_ok(kerf_client_impulse(client, by_id, vec3(1, 2, 3), &(kerf_vec3){0, 0.5, 0}, NULL, NULL));
    assert_heard(&server, "{'type':'impulse','target':5,'impulse':[1,2,3],'point':[0,0.5,0],'req':4}");
    kerf_client_cut_def cut = kerf_client_cut_def_default();
    cut.push = 2;
    assert_ok(kerf_client_cut(client, &cut, NULL, NULL));
    assert_heard(&server, "{'type':'cut','point':[0,0,0],'normal':[0,1,0],'push':2,'req':5}");
    assert_int_equal(kerf_client_send_json(client, "{\"type\":", NULL, NULL), KERF_INVALID);
    assert_int_equal(kerf_client_send_json(client, "[1]", NULL, NULL), KERF_INVALID);
    assert_ok(kerf_client_send_json(client, scratch_json("{'ticks':3,'req':1,'type':'step'}"), NULL, NULL));
    assert_heard(&server, "{'type':'step','ticks':3,'req':6}");
    mock_close(&server);
}

TEST(controls_and_queries_leave_out_what_is_at_its_default) {
    mock server = mock_open();
    kerf_client_target car = {.name = "car"};
    assert_ok(kerf_client_drive(server.client, car, &(kerf_drive_input){.throttle = 1, .flaps = 0.5}, NULL, NULL));
    assert_heard(&server, "{'type':'drive','target':'car','throttle':1,'flaps':0.5,'req':2}");
    kerf_client_query_def query = kerf_client_query_def_default();
    query.ignore = car;
    query.max_distance = HUGE_VAL;
    assert_ok(kerf_client_raycast(server.client, &query, NULL, NULL));
    assert_heard(&server, "{'type':'raycast','ignore':'car','origin':[0,0,0],'direction':[0,-1,0],'req':3}");
    query.shape.vertex_count = 4;
    assert_int_equal(kerf_client_sweep(server.client, &query, NULL, NULL), KERF_INVALID);
    kerf_client_body_def body = kerf_client_body_def_default();
    body.vehicle = "{";
    kerf_error error;
    assert_int_equal(kerf_client_spawn(server.client, &body, NULL, &error), KERF_INVALID);
    assert_contains(error.place, "vehicle");
    mock_close(&server);
}

TEST(a_vehicle_that_makes_no_sense_ends_the_connection) {
    mock server = mock_open();
    mock_say(&server,
             "{'type':'snapshot','tick':1,'full':true,'bodies':[{'id':1," POSE ",'vehicle':{'wheels':[7,8]}}]}");
    const kerf_client_message *message;
    assert_int_equal(kerf_client_wait(server.client, PATIENCE, &message, NULL), KERF_CORRUPT);
    assert_int_equal(kerf_client_body_count(server.client), 0);
    mock_close(&server);
}

TEST(a_state_is_read_with_its_meshes) {
    mock server = mock_open();
    const kerf_client_state *state = mock_deliver(&server, STATE_WITH("'triangles':[[0,2,1]],'caps':[0]"))->state;
    assert_int_equal(state->hash, 0xfedcba9876543210);
    assert_int_equal(state->body_count, 1);
    const kerf_client_body_state *body = state->bodies[0];
    assert_string_equal(body->name, "a");
    assert_int_equal(body->motion, KERF_KINEMATIC);
    assert_vec3_near(body->velocity, vec3(4, 5, 6), 0);
    assert_vec3_near(body->angular_velocity, vec3(7, 8, 9), 0);
    assert_vec3_near(body->center, vec3(1, 2, 4), 0);
    assert_near(body->mass / body->volume, 5, 0);
    assert_vec3_near(body->mesh->vertices[body->mesh->triangles[1]], vec3(0, 1, 0), 0);
    assert_int_equal(body->mesh->cap_count, 1);
    mock_close(&server);
}

TEST(an_error_reply_has_a_status_and_the_connection_goes_on) {
    mock server = mock_open();
    kerf_error error;
    mock_say(&server, "{'type':'error','req':2,'code':'conflict','message':'not this one'}");
    mock_say(&server, "{'type':'error','req':3,'code':'not_found','message':'no body %s'}");
    assert_int_equal(kerf_client_await(server.client, 3, PATIENCE, NULL, &error), KERF_NOT_FOUND);
    assert_string_equal(error.message, "no body %s");
    assert_int_equal(mock_deliver(&server, "{'type':'ok','req':4,'tick':8,'id':12}")->id, 12);
    mock_close(&server);
}

TEST(what_a_later_server_adds_is_skipped_or_handed_over_as_it_is) {
    mock server = mock_open();
    mock_say(&server, "{'type':'weather','tick':'noon'}");
    const kerf_client_event *event =
        mock_deliver(&server, "{'type':'event','event':'cut','tick':3,'body':2,'pieces':[3,4],'new':{}}")->event;
    assert_int_equal(event->body, 2);
    assert_int_equal(event->piece_count, 2);
    assert_int_equal(event->pieces[1], 4);
    const char *novel = "{'type':'event','event':'melted','body':'ice','pieces':2}";
    assert_string_equal(mock_deliver(&server, novel)->event->name, "melted");
    assert_string_equal(kerf_client_message_json(server.client), scratch_json(novel));
    mock_close(&server);
}

TEST(a_field_that_makes_no_sense_is_named_and_leaves_the_mirror_as_it_was) {
    static const char *const cases[][2] = {{STATE_WITH("'triangles':[[0,1,3]]"), "triangles"},
                                           {STATE_WITH("'triangles':[[0,1]]"), "triangles"},
                                           {STATE_WITH("'triangles':[[0,1,2]],'caps':[1]"), "caps"},
                                           {"{'type':'state','hash':'12'}", "hash"},
                                           {"{'type':'ok','req':-1}", "req"},
                                           {"{'type':'error','code':3}", "code"},
                                           {"{'type':'event','event':'cut','pieces':[1e300]}", "pieces"},
                                           {"{'type':'snapshot','tick':2,'full':true,'bodies':[{'id':2," POSE
                                            "},{'id':3,'position':'here'}]}",
                                            "position"},
                                           {"{'type':'snapshot','tick':2,'full':true,'bodies':7}", "bodies"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        mock server = mock_open();
        mock_deliver(&server, "{'type':'snapshot','tick':1,'full':true,'bodies':[{'id':1," POSE "}]}");
        mock_say(&server, cases[i][0]);
        kerf_error error = mock_await_failure(&server);
        assert_int_equal(error.status, KERF_CORRUPT);
        assert_string_equal(error.place, cases[i][1]);
        assert_int_equal(kerf_client_body_count(server.client), 1);
        assert_int_equal(kerf_client_body_at(server.client, 0)->id, 1);
        mock_close(&server);
    }
}

static void describe(const mock *server, int id, int shape, int material) {
    mock_say(server, scratch_text("{'type':'bodies','bodies':[{'id':%d,'name':'body %d','motion':'static','shape':%d,"
                                  "'material':%d,'data':{'hp':3}}]}",
                                  id, id, shape, material));
}

TEST(bodies_share_a_shape_until_it_is_dropped) {
    mock server = mock_open();
    mock_say(&server, "{'type':'shape','id':5,'vertices':[[0,0,0],[1,0,0],[0,1,0]],'triangles':[[0,1,2]],'caps':[]}");
    mock_say(&server, "{'type':'material','id':6,'density':700}");
    describe(&server, 1, 5, 6);
    describe(&server, 2, 5, 6);
    mock_deliver(&server, "{'type':'ok','req':2}");
    assert_int_equal(kerf_client_body_count(server.client), 0);
    mock_deliver(&server, "{'type':'snapshot','tick':1,'full':true,'bodies':[{'id':1," POSE "},{'id':2," POSE "}]}");
    assert_ptr_equal(kerf_client_body_at(server.client, 0)->mesh, kerf_client_body_at(server.client, 1)->mesh);

    mock_deliver(&server, "{'type':'snapshot','tick':2,'full':false,'removed':[1]}");
    const kerf_client_body *body = kerf_client_body_at(server.client, 0);
    assert_vec3_near(body->mesh->vertices[2], vec3(0, 1, 0), 0);
    assert_string_equal(body->material, scratch_json("{'density':700}"));
    assert_string_equal(body->data, scratch_json("{'hp':3}"));
    assert_int_equal(body->motion, KERF_STATIC);
    assert_int_equal(body->tick, 1);

    mock_deliver(&server, "{'type':'snapshot','tick':3,'full':false,'removed':[2],'dropped_shapes':[5]}");
    describe(&server, 3, 5, 6);
    mock_deliver(&server, "{'type':'snapshot','tick':4,'full':false,'bodies':[{'id':3," POSE "}]}");
    assert_null(kerf_client_body_at(server.client, 0)->mesh);
    mock_close(&server);
}

#define MODEL_IDS 24

/* Changes the model at random, and returns the snapshot that says so. The model has each body's height, or 0. */
static const char *next_snapshot(const mock *server, random_stream *random, int tick, int *model) {
    bool full = random_below(random, 6) == 0;
    const char *bodies = "", *removed = "";
    for (int id = MODEL_IDS - 1; id > 0; id--) {
        uint32_t choice = random_below(random, 4);
        if (choice == 0 && !model[id]) describe(server, id, 1, 1);
        if (choice == 0)
            bodies = scratch_text("%s,{'id':%d,'position':[0,%d,0],'rotation':[0,0,0,1]}", bodies, id, tick);
        if (choice == 1) removed = scratch_text("%s,%d", removed, id);
        model[id] = choice == 0 ? tick : choice == 1 || full ? 0 : model[id];
    }
    return scratch_text("{'type':'snapshot','tick':%d,'full':%s,'bodies':[%s],'removed':[%s]}", tick,
                        full ? "true" : "false", bodies + !!*bodies, removed + !!*removed);
}

TEST(the_mirror_follows_any_run_of_snapshots) {
    mock server = mock_open();
    random_stream random = {.seed = 1};
    int model[MODEL_IDS] = {0};
    for (int tick = 1; tick <= 200; tick++) {
        assert_int_equal(mock_deliver(&server, next_snapshot(&server, &random, tick, model))->type,
                         KERF_CLIENT_SNAPSHOT);
        size_t index = 0;
        for (int id = 1; id < MODEL_IDS; id++) {
            const kerf_client_body *body = model[id] ? kerf_client_body_at(server.client, index++) : NULL;
            kerf_client_target by_id = {.id = (kerf_id)id}, by_name = {.name = scratch_text("body %d", id)};
            assert_ptr_equal(kerf_client_body_find(server.client, by_id), body);
            assert_ptr_equal(kerf_client_body_find(server.client, by_name), body);
            assert_near(body ? body->position.y : 0, model[id], 0);
        }
        assert_int_equal(kerf_client_body_count(server.client), index);
        assert_null(kerf_client_body_at(server.client, index));
    }
    mock_close(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_are_written_as_the_protocol_says_and_numbered),
        cmocka_unit_test(controls_and_queries_leave_out_what_is_at_its_default),
        cmocka_unit_test(a_vehicle_that_makes_no_sense_ends_the_connection),
        cmocka_unit_test(a_state_is_read_with_its_meshes),
        cmocka_unit_test(an_error_reply_has_a_status_and_the_connection_goes_on),
        cmocka_unit_test(what_a_later_server_adds_is_skipped_or_handed_over_as_it_is),
        cmocka_unit_test(a_field_that_makes_no_sense_is_named_and_leaves_the_mirror_as_it_was),
        cmocka_unit_test(bodies_share_a_shape_until_it_is_dropped),
        cmocka_unit_test(the_mirror_follows_any_run_of_snapshots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
