/* The real server, killed and started again. */
#include "server/versions.h"
#include "session.h"
#include "support/staging.h"

#include <signal.h>

#define SPAWN "{'type':'spawn','body':{'shape':{'type':'sphere','radius':1}}}"

static const char *empty_scene(void) { return scratch_write("empty.json", "{}"); }

/* The client is left to come back by itself, so the next server takes the same port. */
TEST(a_client_plays_on_through_kills_and_each_of_its_commands_is_applied_once) {
    enum { LIVES = 3, IN_FLIGHT = 40, SENT = LIVES * IN_FLIGHT };
    const char *folder = scratch_path("killed");
    session running = session_start(SERVE(empty_scene(), "--record", folder, "--resume"));
    await_reply(running.client, send_request(running.client, "{'type':'create_room','room':'other','scene':{}}"));
    for (int life = 0; life < LIVES; life++) {
        await_reply(running.client, send_request(running.client, "{'type':'message','data':'the key is noted'}"));
        kerf_request_id last = 0;
        for (int i = 0; i < IN_FLIGHT; i++) {
            last = send_request(running.client, SPAWN);
            if (i == life) await_reply(running.client, last);
        }
        program_finish(&running.server, SIGKILL);
        running.server = program_start(KERF("serve", empty_scene(), "--port", scratch_text("%u", running.port),
                                            "--record", folder, "--resume", life ? "--sync=1" : "--sync=0"));
        program_first_line(&running.server);
        await_reply(running.client, last);
    }
    assert_int_equal(fetch_state(running.client, false)->state->body_count, SENT);
    assert_contains(program_run(SERVE(empty_scene(), "--record", folder, "--resume"), 2).err, "another process");
    session_stop(&running, SIGTERM);
    assert_string_equal(program_run(KERF("replay", scratch_path("killed/default.kerf"), "--verify", "--quiet"), 0).err,
                        "");
    assert_string_equal(program_run(KERF("replay", scratch_path("killed/other.kerf"), "--verify", "--quiet"), 0).err,
                        "");
}

TEST(without_resume_a_server_leaves_the_last_recording_as_it_is) {
    const char *folder = scratch_path("kept"), *path = scratch_path("kept/default.kerf");
    assert_contains(program_run(SERVE(empty_scene(), "--resume"), 2).err, "--resume: needs --record DIR");
    size_t sizes[2];
    for (int life = 0; life < 2; life++) {
        session running = session_start(SERVE(empty_scene(), "--record", folder));
        await_reply(running.client, send_request(running.client, SPAWN));
        session_stop(&running, SIGTERM);
        scratch_read(path, &sizes[life]);
    }
    assert_int_equal(sizes[0], sizes[1]);
    assert_contains(program_run(KERF("replay", scratch_path("kept/default.2.kerf")), 0).out, "\"spawned\"");
}

TEST(a_second_server_in_a_folder_is_warned_of_the_first) {
    const char *folder = scratch_path("shared");
    session first = session_start(SERVE(empty_scene(), "--record", folder));
    program second = program_start(SERVE(empty_scene(), "--record", folder));
    program_first_line(&second);
    assert_contains(program_finish(&second, SIGTERM).err, "default.kerf: is being written by another process");
    session_stop(&first, SIGTERM);
}

TEST(a_server_that_plays_a_file_resumes_its_other_rooms) {
    const char *folder = scratch_path("cinema"), *path = scratch_path("cinema/default.kerf");
    session running = session_start(SERVE(empty_scene(), "--record", folder));
    await_reply(running.client, send_request(running.client, "{'type':'create_room','room':'other','scene':{}}"));
    session_stop(&running, SIGTERM);
    size_t sizes[2];
    scratch_read(path, &sizes[0]);
    running = session_start(SERVE(path, "--record", folder, "--resume"));
    assert_true(kerf_client_get_welcome(running.client)->playback);
    await_reply(running.client, send_request(running.client, "{'type':'close_room','room':'other'}"));
    session_stop(&running, SIGTERM);
    scratch_read(path, &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
}

TEST(a_file_that_can_grow_no_more_is_told_of_in_replies_and_the_log) {
    session running = session_start(COMMAND("/bin/sh", "-c", "ulimit -f 16 && exec \"$@\"", "sh", KERF_PROGRAM, "serve",
                                            empty_scene(), "--port", "0", "--record", scratch_path("full")));
    kerf_client *client = running.client;
    int sent = 0;
    for (bool unrecorded = false; !unrecorded; assert_true(sent < 100000)) {
        kerf_request_id last = 0;
        for (int i = 0; i < 500; i++, sent++)
            last = send_request(client, scratch_text("{'type':'message','data':%u}", (unsigned)sent * 2654435761u));
        unrecorded = await_reply(client, last)->unrecorded;
    }
    assert_true(await_reply(client, send_request(client, SPAWN))->unrecorded);
    outcome ended = program_finish(&running.server, SIGTERM);
    kerf_client_close(client);
    assert_contains(ended.err, "can't write the recording: File too large");
    assert_contains(program_run(KERF("replay", scratch_path("full/default.kerf"), "--verify", "--quiet"), 0).err,
                    "cut short");
}

TEST(after_an_upgrade_the_old_ticks_play_from_the_track_and_the_new_ones_verify) {
    const char *folder = scratch_path("upgraded"), *path = scratch_path("upgraded/default.kerf");
    assert_int_equal(mkdir(folder, 0777), 0);
    program_run(KERF("run", empty_scene(), "--ticks", "70", "--record", path), 0);
    change_version(path, KERF_SIMULATION_VERSION + 1);
    session running = session_start(SERVE(empty_scene(), "--record", folder, "--resume"));
    await_reply(running.client, send_request(running.client, SPAWN));
    session_stop(&running, SIGTERM);
    outcome whole = program_run(KERF("replay", path, "--verify"), 2);
    assert_contains(whole.err, "ticks 0 to 70 were made by version");
    assert_contains(whole.err, "verified ticks 70 to");
    assert_contains(whole.out, "\"spawned\"");
    assert_string_equal(program_run(KERF("replay", path, "--verify", "--quiet", "--from", "70"), 0).err, "");
}

TEST(a_world_that_jumps_between_two_segments_does_not_verify) {
    const char *path = scratch_path("jump.kerf");
    kerf_stage stage;
    kerf_world *world = open_stage(&stage, "{'bodies':[{" BALL "}]}");
    assert_ok(kerf_simulation_record(&stage.simulation, path, false, NULL));
    run_until(&stage, 5);
    assert_ok(kerf_body_remove(world, 1, NULL));
    kerf_recorder_segment(stage.simulation.recorder, world);
    run_until(&stage, 9);
    kerf_stage_free(&stage);
    assert_contains(program_run(KERF("replay", path, "--verify", "--quiet"), 1).err, "differs at tick 5");
    program_run(KERF("replay", path, "--verify", "--quiet", "--from", "5"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_plays_on_through_kills_and_each_of_its_commands_is_applied_once),
        cmocka_unit_test(without_resume_a_server_leaves_the_last_recording_as_it_is),
        cmocka_unit_test(a_second_server_in_a_folder_is_warned_of_the_first),
        cmocka_unit_test(a_server_that_plays_a_file_resumes_its_other_rooms),
        cmocka_unit_test(a_file_that_can_grow_no_more_is_told_of_in_replies_and_the_log),
        cmocka_unit_test(after_an_upgrade_the_old_ticks_play_from_the_track_and_the_new_ones_verify),
        cmocka_unit_test(a_world_that_jumps_between_two_segments_does_not_verify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
