/* Recordings, as the program plays, describes and compares them. */
#include "session.h"
#include "support/tracks.h"

#include <fcntl.h>
#include <signal.h>

static const char *medley(void) {
    static const char *path;
    return path ? path : (path = record_scene("medley.kerf", MEDLEY, 100));
}

static const kerf_client_message *next_snapshot(kerf_client *client) {
    const kerf_client_message *message;
    while ((message = next_message(client))->type != KERF_CLIENT_SNAPSHOT) continue;
    return message;
}

TEST(a_client_follows_seeks_both_ways_and_plays_to_the_end) {
    session running = session_start(SERVE(made_by_version(99, medley(), "old.kerf"), "--paused"));
    kerf_client *client = running.client;
    const kerf_client_welcome *welcome = kerf_client_get_welcome(client);
    assert_true(welcome->recorded && welcome->first_tick == 0 && welcome->last_tick == 100);
    await_reply(client, send_request(client, "{'type':'subscribe'}"));
    next_snapshot(client);
    size_t uncut = kerf_client_body_count(client);

    const uint64_t ticks[] = {15, 6};
    for (size_t i = 0; i < KERF_COUNT_OF(ticks); i++) {
        assert_ok(kerf_client_seek(client, ticks[i], NULL, NULL));
        const kerf_client_message *snapshot = next_snapshot(client);
        assert_true(snapshot->jumped && snapshot->tick == ticks[i]);
        const kerf_client_frame *frame = kerf_client_frame_at(client, (double)ticks[i] - 3);
        assert_int_equal(frame->body_count, uncut + (ticks[i] >= 10));
        const kerf_client_body *melon = kerf_client_body_find(client, (kerf_client_target){.name = "melon"});
        assert_int_equal(melon->mesh->cap_count > 0, ticks[i] >= 10);
        assert_near(melon->position.y, 2 - 9.81 / 2 * pow((double)ticks[i] / 60, 2), 0.01);
        for (size_t k = 0; k < frame->body_count; k++)
            if (frame->bodies[k]->id == melon->id) assert_vec3_near(frame->bodies[k]->position, melon->position, 1e-9);
    }
    assert_near(body_named(fetch_state(client, true)->state, "melon")->velocity.y, -9.81 * 6.5 / 60, 0.1);

    assert_ok(kerf_client_set_speed(client, 16, NULL, NULL));
    send_request(client, "{'type':'play'}");
    while (next_snapshot(client)->tick < 100) continue;
    await_reply(client, send_request(client, "{'type':'ping'}"));
    const kerf_client_clock *clock = kerf_client_get_clock(client);
    assert_true(clock->paused && clock->speed == 16 && clock->tick == 100);
    session_stop(&running, SIGTERM);
}

TEST(another_versions_file_plays_from_its_track_and_is_never_verified) {
    const char *old = made_by_version(99, medley(), "old.kerf");
    outcome own = program_run(KERF("replay", medley(), "--from", "5", "--to", "60"), 0);
    outcome other =
        program_run(KERF("replay", old, "--from", "5", "--to", "60", "--export", scratch_path("old.glb")), 0);
    size_t events = (size_t)(strstr(own.out, "\"time\"") - own.out); /* and the state's tick and hash */
    assert_memory_equal(own.out, other.out, events);
    assert_contains(other.out, "\"track\":\"sampled\"");
    assert_contains(other.out, "\"from_track\":true");
    assert_contains(other.err, "warning: ");
    assert_contains(other.err, "version 99 of the simulation");
    assert_contains(scratch_read(scratch_path("old.glb"), NULL) + 20, "\"first_tick\":5,\"tick\":60");
    assert_contains(program_run(KERF("replay", old, "--verify", "--quiet"), 2).err, "can't be verified");
    assert_string_equal(program_run(KERF("replay", medley(), "--track", "--quiet"), 0).err, "");
    assert_contains(program_run(KERF("info", old), 0).out, "\"verifiable\":false}\n");
}

TEST(info_tells_what_a_file_holds) {
    size_t size;
    const char *bytes = scratch_read(medley(), &size), *out = program_run(KERF("info", medley()), 0).out;
    assert_contains(out, scratch_json("'first_tick':0,'last_tick':100,"));
    assert_contains(out, scratch_json("'message':1"));
    assert_contains(out, scratch_text("\"total\":%zu,", size));
    assert_contains(out, scratch_json("'finished':true,'damaged':false,'verifiable':true"));
    assert_contains(program_run(KERF("info", scratch_write_bytes("short.kerf", bytes, size / 2)), 0).out,
                    "\"finished\":false");
    assert_contains(program_run(KERF("info", medley(), "--scene"), 0).out,
                    scratch_json("'weapons':{'bow':{'speed':30}}"));
    uint64_t hashes[21];
    assert_contains(program_run(KERF("info", record_session(20, hashes), "--commands"), 0).out,
                    scratch_json("\n{'tick':18,'type':'spawn','body':{'material':'oak'"));
    assert_contains(program_run(KERF("info", scratch_write("text.kerf", "{}")), 2).err, "text.kerf: ");
}

TEST(diff_says_by_its_status_whether_they_differ) {
    const char *shorter = record_scene("shorter.kerf", MEDLEY, 20);
    assert_string_equal(program_run(KERF("diff", medley(), medley()), 0).out,
                        scratch_json("{'type':'same','last_tick':100}\n"));
    assert_string_equal(program_run(KERF("diff", shorter, medley()), 1).out,
                        scratch_json("{'type':'difference','tick':21,'field':'last_tick','a':20,'b':100}\n"));
    assert_contains(program_run(KERF("diff", medley(), scratch_path("gone.kerf")), 2).err, "gone.kerf: ");
    assert_contains(program_run(KERF("diff", medley()), 2).err, "needs two recordings");
}

TEST(long_work_shows_its_progress_on_a_terminal) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const char *line = scratch_text("exec \"$0\" run \"$1\" --ticks 9000000000000 --quiet 2>%s", ptsname(terminal));
    int held = open(ptsname(terminal), O_RDWR | O_NOCTTY); /* so that a read waits for the program */
    program running = program_start(COMMAND("/bin/sh", "-c", line, KERF_PROGRAM, scratch_write("empty.json", "{}")));
    char shown[256] = {0};
    for (size_t size = 0; !strstr(shown, "left") && size + 1 < sizeof shown; size++)
        assert_int_equal(read(terminal, shown + size, 1), 1);
    program_finish(&running, SIGKILL);
    assert_contains(shown, "\rkerf: running: 0%, tick ");
    assert_int_equal(close(held) | close(terminal), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_follows_seeks_both_ways_and_plays_to_the_end),
        cmocka_unit_test(another_versions_file_plays_from_its_track_and_is_never_verified),
        cmocka_unit_test(info_tells_what_a_file_holds),
        cmocka_unit_test(diff_says_by_its_status_whether_they_differ),
        cmocka_unit_test(long_work_shows_its_progress_on_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
