/* The main job, from outside: serve, watch, cut, stop, and replay to the same hash. */
#include "base/memory.h"
#include "session.h"
#include "support/torus.h"

#include <glob.h>
#include <inttypes.h>
#include <signal.h>

#define RINGS 24
#define SIDES 10
#define GRAVITY 9.81

static const kerf_client_target ring = {.name = "ring"};

static const char *ring_scene(void) {
    assert_true(torus_write_obj(scratch_path("ring.obj"), RINGS, SIDES));
    return scratch_write("ring.json", scratch_json("{'materials':{'cork':{'density':200}},'bodies':[" FLOOR ","
                                                   "{'name':'ring','shape':{'type':'mesh','file':'ring.obj'},"
                                                   "'position':[0,3,0]}]}"));
}

static const char *only_recording(const char *folder) {
    glob_t found;
    assert_int_equal(glob(scratch_text("%s/*.kerf", folder), 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    const char *path = scratch_text("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void subscribe(kerf_client *client, double rate) {
    kerf_client_subscribe_def def = kerf_client_subscribe_def_default();
    def.rate = rate;
    def.plain = true;
    kerf_request_id request = 0;
    assert_ok(kerf_client_subscribe(client, &def, &request, NULL));
    await_reply(client, request);
}

static void cut_ring(kerf_client *client) {
    kerf_client_cut_def cut = kerf_client_cut_def_default();
    cut.target = ring;
    cut.normal = vec3(1, 0, 0.1);
    cut.push = 0.5;
    assert_ok(kerf_client_cut(client, &cut, NULL, NULL));
}

static const kerf_client_event *await_event(kerf_client *client, const char *name) {
    for (int seen = 0; seen < 60 * PATIENCE; seen++) {
        const kerf_client_event *event = next_message(client)->event;
        if (event && strcmp(event->name, name) == 0) return event;
    }
    fail_msg("no %s event came", name);
    return NULL;
}

/* The divergence theorem gives the same volume about any point only if the surface is closed. */
static void assert_encloses(const kerf_client_mesh *mesh, double volume) {
    for (int shift = 0; shift < 2; shift++) {
        double sum = 0;
        for (size_t i = 0; i < mesh->triangle_count; i++) {
            kerf_vec3 corners[3];
            for (size_t k = 0; k < 3; k++)
                corners[k] = vec3_add_scaled(mesh->vertices[mesh->triangles[3 * i + k]], vec3(3, 5, 7), shift);
            sum += vec3_dot(corners[0], vec3_cross(corners[1], corners[2])) / 6;
        }
        assert_near(sum, volume, 1e-5);
    }
}

TEST(a_live_session_with_a_cut_replays_to_the_same_hash) {
    const char *folder = scratch_path("recordings");
    session game = session_start(SERVE(ring_scene(), "--record", folder));
    subscribe(game.client, 20);
    cut_ring(game.client);
    assert_int_equal(await_event(game.client, "cut")->piece_count, 2);

    const kerf_client_state *state = fetch_state(game.client, true)->state;
    assert_int_equal(state->body_count, 3);
    for (size_t i = 1; i < 3; i++) {
        assert_near(state->bodies[i]->volume, torus_volume(RINGS, SIDES) / 2, 1e-5);
        assert_encloses(state->bodies[i]->mesh, state->bodies[i]->volume);
        assert_true(state->bodies[i]->mesh->cap_count >= 2 * (SIDES - 2));
    }
    await_reply(game.client, send_request(game.client, "{'type':'pause'}"));
    step_room(game.client, 60);
    const kerf_client_message *last = fetch_state(game.client, false);
    const char *summary =
        scratch_text("\"ticks\":%" PRIu64 ",\"hash\":\"%016" PRIx64 "\"", last->tick, last->state->hash);
    session_stop(&game, SIGTERM);

    assert_int_equal(remove(scratch_path("ring.obj")), 0); /* a recording holds its meshes */
    const char *recording = only_recording(folder);
    assert_contains(program_run(KERF("replay", recording, "--verify", "--quiet"), 0).out, summary);
    assert_contains(program_run(KERF("replay", recording, "--verify", "--threads", "2", "--simd", "scalar"), 0).out,
                    summary);
}

TEST(a_subscriber_watches_a_body_fall_and_come_to_rest) {
    session game = session_start(SERVE(ring_scene(), "--paused"));
    subscribe(game.client, 10);
    send_request(game.client, "{'type':'step','ticks':36}");
    for (uint64_t tick = 0; tick <= 36;) {
        const kerf_client_message *message = next_message(game.client);
        if (message->type != KERF_CLIENT_SNAPSHOT) continue;
        assert_int_equal(message->tick, tick);
        assert_int_equal(kerf_client_body_count(game.client), 2);
        double time = (double)tick / 60;
        assert_near(kerf_client_body_find(game.client, ring)->position.y, 3 - GRAVITY * time * time / 2, 0.02);
        tick += 6;
    }
    step_room(game.client, 144);
    double lowest = TORUS_TUBE_RADIUS * test_sine(2.0 / SIDES);
    assert_near(body_named(fetch_state(game.client, false)->state, "ring")->position.y, lowest, 0.02);
    session_stop(&game, SIGINT);
}

static void assert_mirrors_the_server(kerf_client *client) {
    const kerf_client_state *state = fetch_state(client, false)->state;
    assert_int_equal(kerf_client_body_count(client), state->body_count);
    for (size_t i = 0; i < state->body_count; i++) {
        const kerf_client_body *mirrored = kerf_client_body_at(client, i);
        const kerf_client_body_state *body = state->bodies[i];
        assert_int_equal(mirrored->id, body->id);
        assert_string_equal(mirrored->name ? mirrored->name : "", body->name ? body->name : "");
        assert_int_equal(mirrored->motion, body->motion);
        assert_encloses(mirrored->mesh, body->volume);
        assert_contains(mirrored->material, "density");
        assert_vec3_near(mirrored->position, body->position, 1e-4);
        assert_near(fabs(quat_dot(mirrored->rotation, body->rotation)), 1, 1e-6);
    }
}

TEST(early_and_late_clients_mirror_the_same_pieces) {
    session game = session_start(SERVE(ring_scene(), "--paused"));
    subscribe(game.client, 20);
    cut_ring(game.client);
    step_room(game.client, 30);
    kerf_client *late = session_join(&game);
    subscribe(late, 20);
    assert_ok(kerf_client_remove(game.client, ring, NULL, NULL));
    step_room(game.client, 30);
    assert_mirrors_the_server(game.client);
    assert_mirrors_the_server(late);
    assert_int_equal(kerf_client_body_count(late), 2);
    assert_null(kerf_client_body_find(late, ring));
    kerf_client_close(late);
    session_stop(&game, SIGTERM);
}

TEST(every_shape_is_spawned_with_its_volume) {
    static const kerf_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const uint32_t triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const struct {
        kerf_client_shape_def shape;
        double volume;
    } cases[] = {{{KERF_CLIENT_BOX, .size = {1, 2, 3}}, 6},
                 {{KERF_CLIENT_SPHERE, .radius = 1}, 4 * M_PI / 3},
                 {{KERF_CLIENT_CAPSULE, .radius = 1, .height = 3}, 7 * M_PI / 3},
                 {{KERF_CLIENT_CYLINDER, .radius = 1, .height = 3}, 3 * M_PI},
                 {{KERF_CLIENT_HULL, .vertices = corners, .vertex_count = 4}, 1.0 / 6},
                 {{KERF_CLIENT_MESH, .scale = 2, .vertices = corners, .vertex_count = 4, .triangles = triangles,
                   .triangle_count = 4},
                  8.0 / 6},
                 {{KERF_CLIENT_MESH, .scale = 1, .file = "ring.obj"}, torus_volume(RINGS, SIDES)}};
    session game = session_start(SERVE(ring_scene()));
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        kerf_client_body_def def = kerf_client_body_def_default();
        def.shape = cases[i].shape;
        def.name = scratch_text("shape %zu", i);
        def.material = "cork";
        def.position = vec3(4 * (double)i - 12, 2, 8);
        kerf_request_id request = 0;
        assert_ok(kerf_client_spawn(game.client, &def, &request, NULL));
        kerf_id id = await_reply(game.client, request)->id;
        const kerf_client_body_state *body = body_named(fetch_state(game.client, false)->state, def.name);
        assert_int_equal(body->id, id);
        assert_near(body->volume, cases[i].volume, 1e-5);
        assert_near(body->mass, 200 * cases[i].volume, 1e-2);
    }
    session_stop(&game, SIGTERM);
}

TEST(set_and_impulse_move_a_body_as_newton_says) {
    session game = session_start(SERVE(scratch_write("space.json", scratch_json("{'gravity':[0,0,0]}")), "--paused"));
    kerf_client_target cube = {.name = "cube"};
    kerf_client_body_def def = kerf_client_body_def_default();
    def.name = cube.name;
    def.mass = 6; /* a unit cube's inertia is then 1 */
    def.data = "[\"<b>\"]";
    def.layers = def.collides_with = 2;
    def.cuttable = KERF_CUTTABLE_NEVER;
    assert_ok(kerf_client_spawn(game.client, &def, NULL, NULL));
    kerf_body_change change = {.position = &(kerf_vec3){0, 5, 0}, .velocity = &(kerf_vec3){0, 0, 1}};
    assert_ok(kerf_client_set(game.client, cube, &change, NULL, NULL));
    assert_ok(kerf_client_impulse(game.client, cube, vec3(3, 0, 0), &(kerf_vec3){0, 5.5, 0}, NULL, NULL));
    step_room(game.client, 60);
    const kerf_client_body_state *body = body_named(fetch_state(game.client, false)->state, cube.name);
    assert_string_equal(body->data, def.data);
    assert_vec3_near(body->position, vec3(0.5, 5, 1), 1e-4);
    assert_vec3_near(body->angular_velocity, vec3(0, 0, -1.5), 1e-4);
    session_stop(&game, SIGTERM);
}

TEST(the_example_cuts_the_demo_and_says_why_when_it_cannot) {
    session demo = session_start(KERF("serve", "--port", "0"));
    const char *port = scratch_text("%u", demo.port);
    size_t before = fetch_state(demo.client, false)->state->body_count;
    assert_contains(program_run(COMMAND(KERF_EXAMPLE, "127.0.0.1", port), 0).out, " pieces:\n  id ");
    assert_true(fetch_state(demo.client, false)->state->body_count > before);
    assert_contains(program_run(COMMAND(KERF_EXAMPLE, "127.0.0.1", port, "ghost"), 1).err, "no body is named ghost");
    session_stop(&demo, SIGTERM);

    uint16_t closed_port = 0;
    int bound = loopback_bind(&closed_port);
    assert_contains(program_run(COMMAND(KERF_EXAMPLE, "127.0.0.1", scratch_text("%u", closed_port)), 1).err,
                    "can't connect");
    close(bound);
    assert_contains(program_run(COMMAND(KERF_EXAMPLE, "127.0.0.1", "port"), 2).err, "usage");
}

TEST(a_client_learns_that_its_server_has_died) {
    session game = session_start(SERVE(ring_scene()));
    assert_int_equal(program_finish(&game.server, SIGKILL).status, 128 + SIGKILL);
    const kerf_client_message *message = NULL;
    assert_ok(kerf_client_wait(game.client, PATIENCE, &message, NULL));
    assert_int_equal(message->type, KERF_CLIENT_INTERRUPTED);
    assert_int_equal(message->cause->status, KERF_DISCONNECTED);
    kerf_client_close(game.client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_live_session_with_a_cut_replays_to_the_same_hash),
        cmocka_unit_test(a_subscriber_watches_a_body_fall_and_come_to_rest),
        cmocka_unit_test(early_and_late_clients_mirror_the_same_pieces),
        cmocka_unit_test(every_shape_is_spawned_with_its_volume),
        cmocka_unit_test(set_and_impulse_move_a_body_as_newton_says),
        cmocka_unit_test(the_example_cuts_the_demo_and_says_why_when_it_cannot),
        cmocka_unit_test(a_client_learns_that_its_server_has_died),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
