/* Listing scenes, restarting a room, mesh files sent as bytes, added weapons and an admin's stand-in. */
#include "company.h"
#include "server/recorded.h"

/* A tetrahedron with legs of 2 m along the axes from (10, 0, 0), as an OBJ file in base64. */
#define TETRAHEDRON "diAxMCAwIDAKdiAxMiAwIDAKdiAxMCAyIDAKdiAxMCAwIDIKZiAxIDMgMgpmIDEgMiA0CmYgMSA0IDMKZiAyIDMgNAo="
/* A glTF file of one triangle, whose buffer is "t.bin". */
#define SPLIT_GLTF                                                                                                     \
    "eyJhc3NldCI6eyJ2ZXJzaW9uIjoiMi4wIn0sImJ1ZmZlcnMiOlt7InVyaSI6InQuYmluIiwiYnl0ZUxlbmd0aCI6MzZ9XSwiYnVm"             \
    "ZmVyVmlld3MiOlt7ImJ1ZmZlciI6MCwiYnl0ZUxlbmd0aCI6MzZ9XSwiYWNjZXNzb3JzIjpbeyJidWZmZXJWaWV3IjowLCJjb21w"             \
    "b25lbnRUeXBlIjo1MTI2LCJjb3VudCI6MywidHlwZSI6IlZFQzMifV0sIm1lc2hlcyI6W3sicHJpbWl0aXZlcyI6W3siYXR0cmli"             \
    "dXRlcyI6eyJQT1NJVElPTiI6MH19XX1dLCJub2RlcyI6W3sibWVzaCI6MH1dLCJzY2VuZXMiOlt7Im5vZGVzIjpbMF19XX0="
#define SPAWN_MESH(members) "{'type':'spawn','body':{'name':'m','shape':{'type':'mesh'," members "}}}"

static kerf_world *current_world(table *t) { return t->lobby.rooms.items[0]->turn.simulation->world; }

TEST(anyone_may_list_the_scenes_and_only_an_admin_load_one) {
    table t;
    table_open(&t, STILL, false);
    guest *watcher = guest_enter(&t, "'role':'spectator'");
    assert_answer(&t, watcher, "{'type':'list_scenes'}", "'scenes':[{'name':'demo','meaning':");
    assert_answer(&t, watcher, "{'type':'load_scene','scene':'demo'}", "'code':'forbidden'");
    table_close(&t);
}

TEST(a_loaded_scene_takes_the_rooms_place_and_its_clients_are_told) {
    table t;
    table_open(&t, STILL, false);
    t.lobby.settings.def.limits.rooms = 1;
    guest *admin = guest_join(&t, KERF_FORMAT_MSGPACK), *friend = guest_join(&t, KERF_FORMAT_JSON);
    table_run(&t, 5);
    assert_answer(&t, admin, "{'type':'load_scene','scene':'pyramid','paused':true}", OK);
    assert_heard(admin, "'reason':'restarted'");
    assert_heard(friend, "'reason':'restarted'");
    const kerf_value *welcome = assert_heard(guest_knock(&t, "'room':'default'"), "'scene':'pyramid'");
    assert_int_equal(kerf_value_number(kerf_value_get(welcome, "tick"), -1), 0);
    assert_true(kerf_value_get(welcome, "paused")->truth);
    assert_int_equal(t.lobby.rooms.count, 1);
    table_close(&t);
}

TEST(a_bad_scene_leaves_the_room_as_it_was) {
    table t;
    table_open(&t, STILL, false);
    guest *admin = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, admin, "{'type':'load_scene','scene':'pyramd'}", "pyramid");
    assert_answer(&t, admin, "{'type':'load_scene','scene':'served'}", "'place':'scene'");
    assert_answer(&t, admin, "{'type':'load_scene','scene':{'bodies':[{}]}}", "'place':'scene.bodies[0].shape'");
    assert_answer(&t, admin, "{'type':'remove','target':'a'}", OK);
    table_close(&t);
}

TEST(of_two_loads_at_once_the_second_is_refused) {
    table t;
    table_open(&t, STILL, false);
    guest *first = guest_join(&t, KERF_FORMAT_JSON), *second = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(first, "{'type':'load_scene'}");
    guest_say(second, "{'type':'load_scene'}");
    table_settle(&t);
    assert_heard(first, OK);
    assert_heard(second, "'code':'conflict'");
    table_close(&t);
}

TEST(a_restart_brings_back_the_first_state_with_its_meshes) {
    table t;
    table_open(&t, "{'bodies':[{'name':'m','shape':{'type':'mesh','file':'t.obj','content':'" TETRAHEDRON "'}}]}",
               true);
    t.lobby.settings.def.paused = true;
    uint64_t first = kerf_world_hash(world_of(&t));
    for (int round = 0; round < 2; round++) {
        guest *admin = guest_join(&t, KERF_FORMAT_JSON);
        assert_answer(&t, admin, "{'type':'step','ticks':3}", "'tick':3");
        assert_answer(&t, admin, "{'type':'load_scene'}", OK);
        assert_int_equal(kerf_world_hash(current_world(&t)), first);
    }
    table_close(&t);
}

TEST(the_served_file_can_be_loaded_again) {
    table t;
    table_open(&t, "{}", true);
    static const char scene[] = "{\"name\":\"mine\"}";
    t.lobby.settings.def.scene = write_afresh("level.json", scene, strlen(scene));
    guest *admin = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, admin, "{'type':'list_scenes'}", "'scenes':[{'name':'served'");
    assert_answer(&t, admin, "{'type':'load_scene','scene':'served'}", OK);
    assert_heard(guest_knock(&t, "'room':'default'"), "'scene':'mine'");
    table_close(&t);
}

TEST(a_sent_mesh_is_fitted_and_replays_with_an_added_weapon) {
    table t;
    table_open(&t, "{}", false);
    t.lobby.settings.def.record = scratch_path("sent");
    guest *first = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, first, "{'type':'load_scene','scene':{'gravity':[0,0,0]}}", OK);
    guest *admin = guest_join(&t, KERF_FORMAT_MSGPACK);
    assert_answer(&t, admin, SPAWN_MESH("'file':'t.OBJ','fit':0.6,'content':'" TETRAHEDRON "'"), "'id':1");
    kerf_body_state body;
    assert_true(kerf_body_get(current_world(&t), 1, &body));
    assert_near(body.volume, 0.6 * 0.6 * 0.6 / 6, 1e-9);
    assert_near(body.center.x, -0.3 + 0.6 / 4, 1e-9);

    static const char add[] = "{'type':'add_weapon','name':'gun','weapon':{'speed':100,'mass':1}}";
    assert_answer(&t, admin, add, OK);
    assert_answer(&t, admin, add, "'code':'conflict'");
    assert_answer(&t, admin, "{'type':'fire','weapon':'gun','origin':[-3,-0.2,-0.2],'direction':[1,0,0]}", OK);
    table_run(&t, 10);
    assert_true(kerf_body_get(current_world(&t), 1, &body));
    assert_near(body.velocity.x * body.mass, 100, 5);
    assert_answer(&t, admin, "{'type':'load_scene'}", OK);
    assert_int_equal(verify(scratch_path("sent/default.kerf"), 0).status, KERF_OK);
    table_close(&t);
}

TEST(a_bad_sent_mesh_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {SPAWN_MESH("'file':'t.obj','content':'?'"), "body.shape.content: t.obj: is not in base64"},
        {SPAWN_MESH("'file':'t.obj','content':''"), "t.obj: is empty"},
        {SPAWN_MESH("'file':'t.obj','content':7"), "'place':'body.shape.content'"},
        {SPAWN_MESH("'file':'t.png','content':'" TETRAHEDRON "'"), "must end in .obj"},
        {SPAWN_MESH("'file':'t.glb','content':'" TETRAHEDRON "'"), "'type':'error'"},
        {SPAWN_MESH("'file':'t.gltf','content':'" SPLIT_GLTF "'"), "is a file of its own"},
        {SPAWN_MESH("'vertices':[[0,0,0],[1,0,0],[0,1,0]],'triangles':[[0,1,2]],'content':'AA'"),
         "needs a file's name"},
    };
    table t;
    table_open(&t, "{}", false);
    guest *admin = guest_join(&t, KERF_FORMAT_JSON);
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        guest_say(admin, cases[i][0]);
        table_tick(&t);
        assert_contains(all_heard(admin), cases[i][1]);
    }
    table_close(&t);
}

TEST(an_admins_stand_in_halts_when_it_drops_and_goes_when_it_does) {
    table t;
    table_open(&t, "{'bodies':[{'motion':'static','position':[0,-1,0],'shape':{'type':'box','size':[99,2,99]}}]}",
               false);
    guest *admin = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, admin,
                  "{'type':'spawn','body':{'name':'guest:1','position':[0,0.91,0],'character':{},"
                  "'shape':{'type':'capsule','radius':0.3,'height':1.8}}}",
                  OK);
    assert_answer(&t, admin, "{'type':'move','target':'guest:1','velocity':[3,0,0]}", OK);
    table_run(&t, 30);
    guest_leave(admin);
    table_run(&t, 60);
    kerf_body_state body;
    assert_true(kerf_body_get(world_of(&t), kerf_body_find(world_of(&t), "guest:1"), &body));
    assert_true(body.position.x > 0.5);
    assert_near(body.velocity.x, 0, 1e-3);
    table_wait(&t, t.lobby.settings.def.limits.resume_seconds + 1);
    table_tick(&t);
    assert_int_equal(kerf_body_find(world_of(&t), "guest:1"), 0);
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(anyone_may_list_the_scenes_and_only_an_admin_load_one),
        cmocka_unit_test(a_loaded_scene_takes_the_rooms_place_and_its_clients_are_told),
        cmocka_unit_test(a_bad_scene_leaves_the_room_as_it_was),
        cmocka_unit_test(of_two_loads_at_once_the_second_is_refused),
        cmocka_unit_test(a_restart_brings_back_the_first_state_with_its_meshes),
        cmocka_unit_test(the_served_file_can_be_loaded_again),
        cmocka_unit_test(a_sent_mesh_is_fitted_and_replays_with_an_added_weapon),
        cmocka_unit_test(a_bad_sent_mesh_is_refused_with_its_cause),
        cmocka_unit_test(an_admins_stand_in_halts_when_it_drops_and_goes_when_it_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
