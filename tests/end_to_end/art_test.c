/* A textured model, from outside: spawned, cut, drawn by a client, replayed without its file, and exported. */
#include "session.h"

#include <signal.h>
#include <unistd.h>

/* A box from the origin to (2, 1, 1) with no bottom, whose u is x / 2. */
#define CRATE_OBJ                                                                                                      \
    "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nv 0 0 1\nv 2 0 1\nv 2 1 1\nv 0 1 1\nvt 0 0.5\nvt 1 0.5\n"                     \
    "f 1/1 4/1 3/2 2/2\nf 5/1 6/2 7/2 8/1\nf 4/1 8/1 7/2 3/2\nf 1/1 5/1 8/1 4/1\nf 2/2 3/2 7/2 6/2\n"
#define CRATE "'shape':{'type':'mesh','file':'crate.obj'}"

static const char *crate_scene(const char *rest) {
    scratch_write("crate.obj", CRATE_OBJ);
    return scratch_write(
        "art.json", scratch_json(scratch_text("{'gravity':[0,0,0],'materials':{'oak':{'cap':'#fed','skin':{'bark':2}},"
                                              "'tin':{'cap':'#aaa'}}%s}",
                                              rest)));
}

static const kerf_client_message *apply(kerf_client *client, const char *command) {
    kerf_request_id request = send_request(client, command);
    send_request(client, "{'type':'step'}");
    return await_reply(client, request);
}

static void assert_drawable(const kerf_client_mesh *mesh, kerf_vec3 position) {
    assert_int_equal(mesh->group_count, 2);
    const kerf_client_group *outside = mesh->groups[0], *caps = mesh->groups[1];
    assert_string_equal(caps->part, "crate");
    assert_contains(outside->material, "\"name\":\"oak\"");
    assert_string_equal(caps->look, "{\"color\":\"#fed\"}");
    assert_contains(outside->material, "\"skin\":{\"bark\":2}");
    assert_vec3_near(vec3_add(caps->model.center, position), vec3(1, 0.5, 0.5), 1e-6);
    assert_vec3_near(caps->model.size, vec3(2, 1, 1), 1e-6);
    assert_true(caps->cap && caps->count == mesh->cap_count && caps->first == mesh->caps[0]);
    assert_int_equal(mesh->sources[caps->first], KERF_SOURCE_CAP);
    size_t patches = 0, trimmed = 0;
    for (size_t i = 0; i < 3 * outside->count; i++) {
        size_t vertex = mesh->triangles[i];
        patches += mesh->sources[i / 3] == KERF_SOURCE_PATCH;
        trimmed += vec3_largest(mesh->barycentrics[i]) < 1;
        if (mesh->sources[i / 3] < 10)
            assert_near(mesh->uvs[2 * vertex], (mesh->vertices[vertex].x + position.x) / 2, 1e-6);
    }
    assert_true(patches > 0 && trimmed > 0);
}

TEST(a_client_is_told_of_repairs_and_can_draw_each_part_and_cap) {
    session s = session_start(SERVE(crate_scene(""), "--paused"));
    await_reply(s.client, send_request(s.client, "{'type':'subscribe','encoding':'plain','rate':60}"));
    const char *spawn = "{'type':'spawn','body':{'name':'a','material':'tin','shape':{'type':'compound','parts':["
                        "{'name':'crate','material':'oak'," CRATE "}]}}}";
    for (int again = 0; again < 2; again++) {
        if (again) apply(s.client, "{'type':'remove','target':'a'}");
        kerf_request_id request = send_request(s.client, spawn);
        const kerf_client_message *reply = NULL;
        /* The mesh is prepared off the tick, and then waits for the next. */
        do send_request(s.client, "{'type':'step'}");
        while (kerf_client_await(s.client, request, 0.02, &reply, NULL) == KERF_TIMED_OUT);
        assert_string_equal(reply->warning, "body.shape.parts[0].shape: crate.obj was repaired (holes patched: 1)");
    }
    apply(s.client, "{'type':'cut','point':[0.5,0,0],'normal':[1,0,0]}");
    step_room(s.client, 1);
    const kerf_client_body_state *state = body_named(fetch_state(s.client, true)->state, "a");
    assert_drawable(state->mesh, state->position);
    const kerf_client_body *body = kerf_client_body_find(s.client, (kerf_client_target){.name = "a"});
    assert_drawable(body->mesh, body->position);
    session_stop(&s, SIGTERM);
}

static void assert_same_files(const char *one, const char *other) {
    size_t sizes[2];
    const char *first = scratch_read(one, &sizes[0]), *second = scratch_read(other, &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(first, second, sizes[0]);
}

TEST(a_replay_exports_what_the_run_did_without_the_models_file) {
    const char *scene = crate_scene(",'bodies':[{'material':'oak'," CRATE "}],"
                                    "'script':[{'type':'cut','point':[0.5,0,0],'normal':[1,0.2,0]}]");
    const char *recording = scratch_path("art.kerf"), *run = scratch_path("run.glb"),
               *replay = scratch_path("replay.glb");
    outcome ran =
        program_run(KERF("run", scene, "--ticks", "601", "--meshes", "--record", recording, "--export", run), 0);
    assert_contains(ran.err, "bodies[0].shape: crate.obj was repaired (holes patched: 1)");
    assert_contains(ran.out, "[0.25,0.5]");
    assert_int_equal(unlink(scratch_path("crate.obj")), 0);
    program_run(KERF("replay", recording, "--quiet", "--export", replay), 0);
    assert_same_files(run, replay);

    /* From a keyframe the animation is shorter, and the pieces come out of the save. */
    enum { JSON_START = 20 };
    size_t size;
    program_run(KERF("replay", recording, "--from", "600", "--quiet", "--export", replay), 0);
    const char *description = scratch_read(replay, &size) + JSON_START;
    assert_contains(description, "TEXCOORD_0");
    assert_contains(description, "oak");
}

TEST(an_export_that_cant_be_written_is_refused_before_the_run) {
    outcome refused = program_run(KERF("run", "demo", "--ticks", "1", "--export", scratch_path("gone/a.glb")), 2);
    assert_contains(refused.err, "gone/a.glb: can't be written");
    assert_string_equal(refused.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_is_told_of_repairs_and_can_draw_each_part_and_cap),
        cmocka_unit_test(a_replay_exports_what_the_run_did_without_the_models_file),
        cmocka_unit_test(an_export_that_cant_be_written_is_refused_before_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
