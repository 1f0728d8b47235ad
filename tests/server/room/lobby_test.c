#include "company.h"
#include "server/recorded.h"

#include <sys/stat.h>

#define CREATE(name) "{'type':'create_room','req':'r','room':'" name "','scene':" STILL "}"

TEST(rooms_are_made_listed_and_stepped_apart) {
    table t;
    table_open(&t, "{}", false);
    guest *admin = guest_join(&t, KERF_FORMAT_MSGPACK);
    assert_answer(&t, admin, CREATE("one"), "{'type':'ok','req':'r','tick':0}");
    assert_answer(&t, admin, "{'type':'create_room','room':'Two_-2','scene':'demo','paused':true}", OK);
    guest *inside = guest_enter(&t, "'room':'one'");
    assert_answer(&t, inside, "{'type':'remove','target':'a'}", OK);
    assert_answer(&t, admin, "{'type':'list_rooms'}",
                  "{'room':'one','tick':3,'tick_rate':60,'paused':false,'overloaded':false,'clients':1,'bodies':0},"
                  "{'room':'Two_-2','tick':0,'tick_rate':60,'paused':true");
    table_close(&t);
}

TEST(a_bad_room_is_refused_and_leaves_its_name_free) {
    static const char *const cases[][2] = {
        {CREATE("default"), "'code':'conflict'"},
        {CREATE("../x"), "'place':'room'"},
        {CREATE("a.b"), "'place':'room'"},
        {"{'type':'create_room','room':'x','scene':'/etc/passwd'}", "built-in scene"},
        {"{'type':'create_room','room':'x','scene':7}", "'place':'scene'"},
        {"{'type':'create_room','req':'q','room':'x','scene':{'bodies':[{}]}}", "'req':'q'"},
        {"{'type':'create_room','room':'x','scene':{'bodies':[{}]}}", "'place':'scene.bodies[0].shape'"},
        {"{'type':'close_room','room':'x'}", "'code':'not_found'"},
        {"{'type':'close_room'}", "'code':'conflict'"},
        {CREATE("x"), OK},
    };
    table t;
    table_open(&t, "{}", true);
    guest *admin = guest_join(&t, KERF_FORMAT_JSON);
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) assert_answer(&t, admin, cases[i][0], cases[i][1]);
    table_close(&t);
}

TEST(a_name_is_taken_while_its_room_is_being_made) {
    table t;
    table_open(&t, "{}", true);
    guest *first = guest_join(&t, KERF_FORMAT_JSON), *second = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(first, CREATE("x"));
    kerf_session_advance(&first->session);
    assert_non_null(first->session.slow);
    guest_say(second, CREATE("x"));
    kerf_session_advance(&second->session);
    assert_heard(second, "'code':'conflict'");
    guest_leave(first);
    assert_answer(&t, second, CREATE("x"), OK);
    table_close(&t);
}

TEST(closing_a_room_answers_all_that_waits_and_finishes_its_recording) {
    table t;
    table_open(&t, "{}", false);
    t.lobby.settings.def.record = scratch_path("matches");
    guest *admin = guest_join(&t, KERF_FORMAT_JSON);
    for (int life = 0; life < 2; life++) {
        assert_answer(&t, admin, CREATE("x"), OK);
        guest *inside = guest_enter(&t, "'room':'x'");
        const char *key = key_of(inside);
        assert_answer(&t, inside, "{'type':'impulse','target':'a','impulse':[9,0,0]}", OK);
        guest_say(inside, "{'type':'remove','req':5,'target':'a','tick':99}");
        table_settle(&t);
        uint64_t hash = kerf_world_hash(inside->session.room->turn.simulation->world);
        assert_answer(&t, admin, "{'type':'close_room','room':'x'}", OK);
        assert_heard(inside, "'req':5,'tick':2,'code':'not_found'");
        assert_heard(inside, "'reason':'room_closed'");
        assert_int_equal(inside->session.state, KERF_SESSION_OVER);
        assert_heard(guest_knock(&t, key), "'place':'resume'");
        played result = verify(scratch_path(life ? "matches/x.2.kerf" : "matches/x.kerf"), 0);
        assert_true(result.status == KERF_OK && result.finished && result.hash == hash);
    }
    assert_int_equal(t.lobby.counters.clients, 1);
    table_close(&t);
}

static void count_visit(void *count, kerf_session *session) { *(size_t *)count += session != NULL; }

TEST(a_turn_stirs_only_those_that_it_has_something_for) {
    table t;
    table_open(&t, STILL, false);
    guest *watcher = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, watcher, CREATE("x"), OK);
    assert_answer(&t, watcher, "{'type':'subscribe','rate':60}", OK);
    for (int i = 0; i < 5; i++) guest_enter(&t, "'room':'x'");
    size_t visits = 0;
    kerf_lobby_visit_sessions(&t.lobby, count_visit, &visits);
    visits = 0;
    table_tick(&t);
    kerf_lobby_visit_sessions(&t.lobby, count_visit, &visits);
    assert_int_equal(visits, 1);
    table_close(&t);
}

/* Runs the default room by the clock, with turns that each take this long. */
static void keep_time(table *t, uint64_t turn_time, uint64_t seconds) {
    for (uint64_t end = t->lobby.now + seconds * KERF_SECOND; t->lobby.now < end;) {
        if (!kerf_room_take_tick(&t->room)) {
            t->lobby.now = kerf_pacer_deadline(&t->room.pacer);
            continue;
        }
        kerf_room_begin_turn(&t->room, true);
        kerf_room_run_turn(&t->room);
        t->lobby.now += turn_time;
        kerf_room_end_turn(&t->room, t->lobby.now - turn_time, t->lobby.now);
    }
}

TEST(an_overloaded_room_says_how_slow_it_runs_and_when_it_has_recovered) {
    table t;
    table_open(&t, "{}", false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    keep_time(&t, KERF_SECOND / 30, 2);
    const kerf_value *notice = assert_heard(g, "'overloaded':true");
    assert_near(kerf_value_number(kerf_value_get(notice, "pace"), 0), 0.5, 0.02);
    assert_above((double)t.room.counters.lost_time, KERF_MAX_LATENESS);
    assert_above((double)t.lobby.counters.tick_lateness.max, KERF_MAX_LATENESS);
    assert_int_equal(t.room.counters.tick_time.sum, t.room.tick * (KERF_SECOND / 30));
    all_heard(g);
    keep_time(&t, 1000, 5);
    assert_heard(g, "'overloaded':false,'pace':1");
    assert_null(guest_hear(g));
    table_close(&t);
}

TEST(a_token_for_one_room_gives_no_power_over_others) {
    table t;
    table_open(&t, STILL, false);
    table_lock(&t);
    guest *admin = guest_enter(&t, token_for(&t, KERF_ROLE_ADMIN, "", ""));
    assert_answer(&t, admin, CREATE("mine"), OK);
    assert_answer(&t, admin, CREATE("theirs"), OK);
    const char *token = token_for(&t, KERF_ROLE_ADMIN, "mine", "");
    assert_heard(guest_knock(&t, token), "'code':'unauthorized'");
    assert_heard(guest_knock(&t, scratch_text("'room':'theirs',%s", token)), "'code':'unauthorized'");
    assert_heard(guest_knock(&t, scratch_text("'room':'missing',%s", token)), "'code':'unauthorized'");
    assert_heard(guest_knock(&t, scratch_text("%s,%s", key_of(admin), token)), "'code':'unauthorized'");
    guest *tenant = guest_enter(&t, scratch_text("'room':'mine',%s", token));
    assert_answer(&t, tenant, CREATE("more"), "'code':'forbidden'");
    assert_answer(&t, tenant, "{'type':'close_room','room':'theirs'}", "'code':'forbidden'");
    assert_int_equal(
        kerf_value_get(assert_answer(&t, tenant, "{'type':'list_rooms'}", "'room':'mine'"), "rooms")->count, 1);
    assert_answer(&t, tenant, "{'type':'close_room'}", OK);
    assert_heard(tenant, "room_closed");
    assert_int_equal(t.lobby.counters.refusals[KERF_UNAUTHORIZED], 4);
    assert_int_equal(t.lobby.counters.refusals[KERF_FORBIDDEN], 2);
    table_close(&t);
}

TEST(a_spectator_or_a_player_with_no_players_only_reads) {
    static const char *const writes[] = {"{'type':'remove','target':'a'}",
                                         "{'type':'pause'}",
                                         "{'type':'step'}",
                                         CREATE("x"),
                                         "{'type':'close_room'}",
                                         "{'type':'list_rooms'}",
                                         "{'type':'message','data':1}",
                                         "{'type':'batch','commands':[]}",
                                         "{'type':'play','seq':1}",
                                         "{'type':'overlap','shape':{'type':'mesh','file':'a.obj'}}"};
    table t;
    table_open(&t, STILL, false);
    table_lock(&t);
    for (kerf_role role = KERF_ROLE_SPECTATOR; role < KERF_ROLE_ADMIN; role++) {
        const char *token = token_for(&t, role, "", "");
        assert_heard(guest_knock(&t, scratch_text("'role':'admin',%s", token)), "'code':'unauthorized'");
        guest *g = guest_enter(&t, token);
        for (size_t i = 0; i < KERF_COUNT_OF(writes); i++) assert_answer(&t, g, writes[i], "'code':'forbidden'");
        assert_answer(&t, g, "{'type':'get_state'}", "'name':'a'");
        assert_answer(&t, g, "{'type':'overlap'," BALL "}", "'body':1");
    }
    table_close(&t);
}

TEST(a_message_names_no_file_outside_the_assets) {
    static const char gltf[] =
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'%s','byteLength':36}],"
        "'bufferViews':[{'buffer':0,'byteLength':36}],'accessors':[{'bufferView':0,'componentType':5126,'count':3,'"
        "type':'VEC3'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0}],'scenes':[{'nodes':[0]}]}";
    static const float corners[9] = {0, 0, 0, 0, 0, 1, 1, 0, 0};
    assert_int_equal(mkdir(scratch_path("assets"), 0777), 0);
    const char *secret = scratch_write("secret.obj", WEDGE_OBJ);
    scratch_write("assets/open.obj", WEDGE_OBJ);
    scratch_write_bytes("assets/open.bin", corners, sizeof corners);
    assert_int_equal(symlink(secret, scratch_path("assets/link.obj")), 0);
    assert_int_equal(
        symlink(scratch_write_bytes("secret.bin", corners, sizeof corners), scratch_path("assets/link.bin")), 0);
    const char *const uris[] = {"open.bin", "../secret.bin", "%2e%2e/secret.bin", "link.bin"};
    for (size_t i = 0; i < KERF_COUNT_OF(uris); i++)
        scratch_write(scratch_text("assets/%zu.gltf", i), scratch_json(scratch_text(gltf, uris[i])));

    kerf_mesh_folder *assets;
    assert_ok(kerf_mesh_folder_create(scratch_path("assets"), true, &assets, NULL));
    table t;
    table_open(&t, "{}", false);
    t.lobby.settings.assets = t.room.loader.meshes = kerf_mesh_folder_source(assets);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    const char *const files[] = {"open.obj", "0.gltf", "../secret.obj", "..\\\\secret.obj", secret, "link.obj",
                                 "1.gltf",   "2.gltf", "3.gltf"};
    for (size_t i = 0; i < KERF_COUNT_OF(files); i++) {
        const char *body = scratch_text("{'motion':'static','shape':{'type':'mesh','file':'%s'}}", files[i]);
        const char *reply = i < 2 ? OK : "'type':'error'";
        assert_answer(&t, g, scratch_text("{'type':'batch','commands':[{'type':'spawn','body':%s}]}", body), reply);
        assert_answer(&t, g, scratch_text("{'type':'create_room','room':'r%zu','scene':{'bodies':[%s]}}", i, body),
                      reply);
    }
    table_close(&t);
    kerf_mesh_folder_destroy(assets);
}

/* Vetoes removals, and says what it has seen. */
static void keep_all(void *context, kerf_tick *tick) {
    *kerf_tick_data(tick) = context;
    kerf_error error;
    assert_int_equal(kerf_tick_add(tick, "{\"type\":\"pause\"}", &error), KERF_INVALID);
    for (size_t i = 0; i < kerf_tick_command_count(tick); i++) {
        kerf_tick_command command = kerf_tick_command_at(tick, i);
        if (strcmp(command.type, "remove") != 0) continue;
        assert_true(command.target == 1 && command.client == 1 && command.role == KERF_ROLE_ADMIN);
        assert_contains(kerf_tick_command_json(tick, i), "\"target\":\"a\"");
        kerf_tick_veto(tick, i, "it stays");
        assert_ok(kerf_tick_add(tick, scratch_json("{'type':'impulse','target':'a','impulse':[1000,0,0]}"), NULL));
    }
}

static void count_close(void *context, const char *room, void *data) {
    *(int *)context += data == context && strcmp(room, "default") == 0;
}

TEST(a_hook_vetoes_and_adds_commands_and_the_recording_needs_no_hook) {
    table t;
    table_open(&t, STILL, false);
    int closed = 0;
    t.lobby.settings.def.on_tick = keep_all;
    t.lobby.settings.def.on_close = count_close;
    t.lobby.settings.def.context = &closed;
    assert_ok(kerf_simulation_record(&t.stage.simulation, scratch_path("hook.kerf"), true, NULL));
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, g, "{'type':'remove','target':'a'}", "'code':'forbidden','message':'it stays'");
    assert_answer(&t, g,
                  "{'type':'batch','commands':[{'type':'spawn','body':{" BALL "}},{'type':'remove','target':'a'}]}",
                  "it stays");
    assert_int_equal(kerf_body_count(world_of(&t)), 1);
    assert_near(body_called(world_of(&t), "a").velocity.x, 2, 1e-6);
    uint64_t hash = kerf_world_hash(world_of(&t));
    table_close(&t);
    assert_int_equal(closed, 1);
    played result = verify(scratch_path("hook.kerf"), 0);
    assert_true(result.status == KERF_OK && result.hash == hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rooms_are_made_listed_and_stepped_apart),
        cmocka_unit_test(a_bad_room_is_refused_and_leaves_its_name_free),
        cmocka_unit_test(a_name_is_taken_while_its_room_is_being_made),
        cmocka_unit_test(closing_a_room_answers_all_that_waits_and_finishes_its_recording),
        cmocka_unit_test(a_turn_stirs_only_those_that_it_has_something_for),
        cmocka_unit_test(an_overloaded_room_says_how_slow_it_runs_and_when_it_has_recovered),
        cmocka_unit_test(a_token_for_one_room_gives_no_power_over_others),
        cmocka_unit_test(a_spectator_or_a_player_with_no_players_only_reads),
        cmocka_unit_test(a_message_names_no_file_outside_the_assets),
        cmocka_unit_test(a_hook_vetoes_and_adds_commands_and_the_recording_needs_no_hook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
