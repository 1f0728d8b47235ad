/* Whatever a client gets wrong, it is told, and the world goes on as if nothing had happened. */
#include "base/memory.h"
#include "session.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>

#define HELLO "{\"type\":\"hello\",\"protocol\":1}\n"
#define LAST_TICK 120

static const char *scene_path(void) { return scratch_path("assets/scene.json"); }

static session start_undisturbed(void) {
    mkdir(scratch_path("assets"), 0700);
    scratch_write("assets/scene.json",
                  scratch_json("{'bodies':[" FLOOR ",{'name':'crate','shape':{'type':'box','size':[1,1,1]},"
                               "'position':[0,9,0],'angular_velocity':[1,2,3]}]}"));
    return session_start(SERVE(scene_path(), "--paused"));
}

/* The world must reach the hash that it has with no clients at all. */
static void assert_undisturbed(session *game) {
    step_room(game->client, LAST_TICK - (int)fetch_state(game->client, false)->tick);
    const char *hash = scratch_text("\"%016" PRIx64 "\"", fetch_state(game->client, false)->state->hash);
    session_stop(game, SIGTERM);
    assert_contains(program_run(KERF("run", scene_path(), "--ticks", scratch_text("%d", LAST_TICK), "--quiet"), 0).out,
                    hash);
}

/* Some faults show only when a step applies the command. */
static void assert_refused(kerf_client *client, kerf_request_id request, const char *cause) {
    kerf_request_id step = send_request(client, "{'type':'step'}");
    for (int replies = 0; replies < 2; replies++) {
        const kerf_client_message *reply = next_message(client);
        assert_true(reply->request == request || reply->request == step);
        assert_int_equal(reply->type, reply->request == request ? KERF_CLIENT_ERROR : KERF_CLIENT_OK);
        if (reply->error) assert_contains(reply->error->message, cause);
    }
}

TEST(bad_commands_are_refused_with_their_cause) {
    static const char *const cases[][2] = {
        {"{'type':'cut','point':[0,9,0],'normal':[0,0,0]}", "normal"},
        {"{'type':'cut','point':[0,9],'normal':[1,0,0]}", "point"},
        {"{'type':'cut','target':'ghost','point':[0,9,0],'normal':[1,0,0]}", "ghost"},
        {"{'type':'remove','target':999}", "999"},
        {"{'type':'set','target':'crate','position':[0,1,0],'rotation':[0,0,0,0]}", "rotation"},
        {"{'type':'set','target':'crate','position':[0,1e12,0]}", "position"},
        {"{'type':'impulse','target':'crate','impluse':[1,0,0]}", "impulse"},
        {"{'type':'spawn','body':{'shape':{'type':'sphere','radius':-1}}}", "radius"},
        {"{'type':'spawn','body':{'name':'crate','shape':{'type':'sphere','radius':1}}}", "crate"},
        {"{'type':'teleport'}", "teleport"}};
    session game = start_undisturbed();
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++)
        assert_refused(game.client, send_request(game.client, cases[i][0]), cases[i][1]);
    kerf_request_id request = 0;
    assert_ok(
        kerf_client_impulse(game.client, (kerf_client_target){.name = "crate"}, vec3(NAN, 0, 0), NULL, &request, NULL));
    assert_refused(game.client, request, "impulse");
    assert_undisturbed(&game);
}

TEST(bad_mesh_files_are_refused_with_their_cause) {
    session game = start_undisturbed();
    scratch_write("assets/letter.obj", "Dear reader,\n");
    scratch_write("assets/index.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n");
    scratch_write("outside.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    assert_int_equal(mkfifo(scratch_path("assets/pipe.stl"), 0600), 0);
    const char *const cases[][2] = {{"letter.obj", "line 1"},          {"index.obj", "line 4"},
                                    {"missing.glb", "missing.glb"},    {"pipe.stl", "pipe.stl"},
                                    {"../outside.obj", "outside.obj"}, {scratch_path("outside.obj"), "outside.obj"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        kerf_client_body_def def = kerf_client_body_def_default();
        def.shape.type = KERF_CLIENT_MESH;
        def.shape.file = cases[i][0];
        kerf_request_id request = 0;
        assert_ok(kerf_client_spawn(game.client, &def, &request, NULL));
        assert_refused(game.client, request, cases[i][1]);
    }
    assert_undisturbed(&game);
}

/* Reads until the server has said this. */
static void assert_told(int connection, const char *word) {
    char heard[4096];
    for (size_t size = 0; !memmem(heard, size, word, strlen(word));) {
        ssize_t got = recv(connection, heard + size, sizeof heard - size, 0);
        if (got <= 0) fail_msg("the server never said %s, only: %.*s", word, (int)size, heard);
        size += (size_t)got;
    }
}

TEST(bad_frames_get_an_error) {
#define BYTES(text)                                                                                                    \
    { text, sizeof text - 1 }
    static const struct {
        const char *bytes;
        size_t size;
    } cases[] = {BYTES("\1\xFF\xFF\xFF"),                       /* too long */
                 BYTES("\0\0\0\1\xC1"),                         /* not MessagePack */
                 BYTES("\0\0\0\5\xDD\xFF\xFF\xFF\xFF"),         /* a list that isn't there */
                 BYTES("{\"type\":\"remove\",\"target\":2}\n"), /* before hello */
                 BYTES(HELLO "{\"type\":\"remove\",\"target\":2\n"),
                 BYTES(HELLO "{\"type\":\"remove\",\"target\":\"\xFF\"}\n")};
    session game = start_undisturbed();
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        int connection = loopback_connect(game.port);
        loopback_send(connection, cases[i].bytes, cases[i].size);
        assert_told(connection, "error");
        close(connection);
        step_room(game.client, 1);
    }
    assert_undisturbed(&game);
}

TEST(clients_may_vanish_at_any_byte) {
    static const char script[] = HELLO "{\"type\":\"subscribe\",\"encoding\":\"plain\",\"rate\":60}\n"
                                       "{\"type\":\"get_state\",\"meshes\":true}\n"
                                       "{\"type\":\"remove\",\"target\":\"crate\"";
    session game = start_undisturbed();
    for (size_t size = 0; size < sizeof script; size++) {
        int connection = loopback_connect(game.port);
        loopback_send(connection, script, size);
        if (size % 3 == 0) step_room(game.client, 1);
        if (size % 2)
            loopback_reset(connection);
        else
            close(connection);
    }
    int half_a_frame = loopback_connect(game.port);
    loopback_send(half_a_frame, "\0\0\1\0\x81", 5);
    assert_undisturbed(&game); /* and it stops with that one still connected */
    close(half_a_frame);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_commands_are_refused_with_their_cause),
        cmocka_unit_test(bad_mesh_files_are_refused_with_their_cause),
        cmocka_unit_test(bad_frames_get_an_error),
        cmocka_unit_test(clients_may_vanish_at_any_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
