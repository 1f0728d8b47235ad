/* Soft bodies, from the C client to the program and back, and in an export. */
#include "session.h"

#include <signal.h>

static void assert_mirrored(kerf_client *client) {
    const kerf_client_state *state = fetch_state(client, true)->state;
    assert_int_equal(kerf_client_soft_body_count(client), state->soft_body_count);
    for (size_t i = 0; i < state->soft_body_count; i++) {
        const kerf_client_soft_body *real = state->soft_bodies[i], *copy = kerf_client_soft_body_at(client, i);
        assert_true(copy->id == real->id && copy->type == real->type && copy->mass == real->mass && copy->material);
        assert_true(copy->particle_count == real->particle_count && copy->triangle_count == real->triangle_count);
        assert_true(copy->segment_count == real->segment_count && !copy->uvs == (real->type == KERF_SOFT_ROPE));
        assert_memory_equal(copy->positions, real->positions, real->particle_count * sizeof *real->positions);
        assert_memory_equal(copy->triangles, real->triangles, 3 * real->triangle_count * sizeof *real->triangles);
        assert_memory_equal(copy->segments, real->segments, 2 * real->segment_count * sizeof *real->segments);
    }
}

TEST(the_mirror_follows_soft_bodies_through_cuts_and_hears_nothing_while_they_sleep) {
    session running =
        session_start(SERVE(scratch_write("soft.json", scratch_json("{'bodies':[" FLOOR "]}")), "--paused"));
    kerf_client *client = running.client;
    kerf_client_target rug = {.name = "rug"};
    await_reply(client, send_request(client, "{'type':'subscribe','encoding':'plain','rate':6}"));
    kerf_client_soft_body_def def = kerf_client_soft_body_def_default();
    def.name = rug.name;
    def.counts[0] = def.counts[1] = 5;
    def.position.y = 0.1;
    def.more = "{\"data\":[1]}";
    assert_ok(kerf_client_spawn_soft_body(client, &def, NULL, NULL));
    def = kerf_client_soft_body_def_default();
    def.type = KERF_SOFT_ROPE;
    def.position = vec3(-0.5, 0.1, 3);
    assert_ok(kerf_client_spawn_soft_body(client, &def, NULL, NULL));
    step_room(client, 200);
    assert_int_equal(kerf_client_soft_body_count(client), 2);
    assert_mirrored(client);
    assert_string_equal(kerf_client_soft_body_find(client, rug)->data, "[1]");
    assert_true(kerf_client_soft_body_find(client, rug)->tick < 150 &&
                kerf_client_soft_body_find(client, rug)->described_tick == 10);

    send_request(client, "{'type':'cut','blade':[[0.1,-1,-1],[0.1,1,-1],[0.1,1,0.1],[0.1,-1,0.1]]}");
    step_room(client, 10);
    assert_mirrored(client);
    assert_true(kerf_client_soft_body_find(client, rug)->id == 2 &&
                kerf_client_soft_body_find(client, rug)->described_tick == 210);

    send_request(client, "{'type':'cut','point':[-0.2,0,0],'normal':[1,0,0]}");
    kerf_attachment_def pin = {.selection = {.center = {0, 5, 0}, .size = {9, 1, 9}}};
    kerf_soft_body_change lift = {.position = &(kerf_vec3){0, 5, 0}, .attachments = &pin, .attachment_count = 1};
    assert_ok(kerf_client_set_soft_body(client, rug, &lift, NULL, NULL));
    step_room(client, 30);
    assert_int_equal(kerf_client_soft_body_count(client), 4);
    assert_mirrored(client);
    assert_near(kerf_client_soft_body_find(client, rug)->positions[0].y, 5, 0.02);
    session_stop(&running, SIGTERM);
}

TEST(an_export_holds_soft_bodies_where_they_stand) {
    const char *scene =
        scratch_write("export.json", scratch_json("{'soft_bodies':[{'type':'cloth','size':[2,4],'position':[7,0,0]},"
                                                  "{'type':'rope','from':[0,0,0],'to':[0,1,0]}]}"));
    const char *path = scratch_path("soft.glb");
    program_run(KERF("run", scene, "--ticks", "0", "--quiet", "--export", path), 0);
    const char *json = scratch_read(path, NULL) + 20;
    assert_contains(json, scratch_json("'name':'soft body 1','translation':[7,0,0]"));
    assert_contains(json, scratch_json("'min':[-1,0,-2],'max':[1,0,2]"));
    assert_contains(json, scratch_json("'type':'rope'"));
}

TEST(a_cut_solids_caps_reach_the_mirror_and_an_export) {
    const char *scene = scratch_write(
        "caps.json",
        scratch_json("{'soft_bodies':[{'name':'jelly','type':'solid','shape':{'type':'box','size':1},'resolution':2,"
                     "'material':{'cap':'pulp'}}],'script':[{'type':'cut','point':[0.1,0,0],'normal':[1,0,0]}]}"));
    session running = session_start(SERVE(scene, "--paused"));
    await_reply(running.client, send_request(running.client, "{'type':'subscribe','rate':60}"));
    step_room(running.client, 2);
    const kerf_client_soft_body *half =
        kerf_client_soft_body_find(running.client, (kerf_client_target){.name = "jelly"});
    assert_int_equal(half->cap_count, 1);
    assert_string_equal(half->caps[0]->look, scratch_json("{'name':'pulp'}"));
    assert_true(half->caps[0]->triangle_count >= 2);
    for (size_t i = 0; i < 3 * half->caps[0]->triangle_count; i++)
        assert_near(half->positions[half->triangles[3 * (size_t)half->caps[0]->triangles[i / 3] + i % 3]].x, 0.1, 0.01);
    session_stop(&running, SIGTERM);

    const char *path = scratch_path("caps.glb");
    program_run(KERF("run", scene, "--ticks", "2", "--quiet", "--export", path), 0);
    const char *json = scratch_read(path, NULL) + 20;
    assert_contains(json, scratch_json("'name':'pulp'"));
    assert_contains(json, scratch_json("'material':1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mirror_follows_soft_bodies_through_cuts_and_hears_nothing_while_they_sleep),
        cmocka_unit_test(an_export_holds_soft_bodies_where_they_stand),
        cmocka_unit_test(a_cut_solids_caps_reach_the_mirror_and_an_export),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
