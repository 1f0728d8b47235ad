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
    assert_true(welcome->playback && welcome->first_tick == 0 && welcome->last_tick == 100);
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

/* Gives a chunk of the track the payload of the same chunk in another recording. */
static void graft_track(kerf_chunk *chunk, kerf_bytes *payload, void *donor) {
    kerf_recording *recording = donor;
    if (chunk->tag == KERF_CHUNK_SEEK_POINT || chunk->tag == KERF_CHUNK_BLOCK || chunk->tag == KERF_CHUNK_RECORD)
        assert_ok(kerf_chunk_read_numbered(&recording->chunks, chunk->tag, chunk->key, 0, payload, NULL));
}

static const char *record_with(const char *name, const char *command) {
    return record_scene(
        name,
        scratch_text("{'weapons':{'bow':{'speed':30}},'bodies':[{'name':'a'," CUBE "}],'soft_bodies':[{'name':'line',"
                     "'type':'rope','from':[9,3,0],'to':[9,1,0],'segments':2}],'script':[{'tick':4,%s}]}",
                     command),
        8);
}

#define SPAWN(keys) "'type':'spawn','body':{'position':[0,9,0]," keys "}"
#define SHOT(y) "'type':'fire','weapon':'bow','origin':[0," y ",9],'direction':[1,0,0]"
#define BOX(size) "'shape':{'type':'box','size':" size "}"
#define PAIR(keys) "'shape':{'type':'compound','parts':[{" CUBE keys "},{'position':[2,0,0]," CUBE "}]}"
#define SHEET(keys) "'type':'spawn','soft_body':{'type':'cloth','vertices':[[0,9,0],[1,9,0],[0,9,1]]," keys "}"
#define NOTHING "'type':'set_wind','wind':[0,0,0]"

TEST(a_track_that_shows_another_match_does_not_verify) {
    static const char *const cases[][3] = {
        {NOTHING, "'type':'set','target':'a','position':[0.01,0,0]", "in the position of body 1"},
        {NOTHING, "'type':'set','target':'a','angular_velocity':[0,1,0]", "in the rotation of body 1"},
        {NOTHING, "'type':'set','target':'line','velocity':[1,0,0]", "in the positions of soft body 2"},
        {NOTHING, "'type':'remove','target':'a'", "in the existence of body 1"},
        {NOTHING, SPAWN(CUBE), "it has 2 bodies, and not 1"},
        {NOTHING, "'type':'spawn','joint':{'type':'slider','b':'a','anchor':[0,0,0],'axis':[0,1,0]}",
         "it has 1 joints"},
        {SPAWN("'name':'x'," CUBE), SPAWN("'name':'y'," CUBE), "in the name of body 3"},
        {SPAWN("'mass':1," CUBE), SPAWN("'mass':2," CUBE), "in the mass of body 3"},
        {SPAWN("'mass':1," CUBE), SPAWN("'mass':1," BALL), "in the volume of body 3"},
        {SPAWN(BOX("[1,2,1]")), SPAWN(BOX("[1.002,2,0.998003992]")), "in the triangles of body 3"},
        {SPAWN(CUBE), SPAWN("'material':{'color':'#f00'}," CUBE), "in the material of body 3"},
        {SPAWN("'material':{'cap':'a'}," CUBE), SPAWN(CUBE), "in the material of body 3"},
        {SPAWN(PAIR(",'material':{'skin':'a'}")), SPAWN(PAIR(",'material':{'skin':'b'}")), "in the groups of body 3"},
        {SHEET("'triangles':[[0,1,2]]"), SHEET("'triangles':[[0,2,1]]"), "in the triangles of soft body 3"},
        {SHEET("'triangles':[[0,1,2]]"), SHEET("'triangles':[[0,1,2]],'material':{'color':'#f00'}"),
         "in the material of soft body 3"},
        {SHOT("5"), SHOT("6"), "in the position of projectile 3"},
        {"'type':'message','data':1", NOTHING, "it has 0 events, and not 1"},
        {"'type':'message','data':1", "'type':'message','data':2", "in the data of its event 1"},
    };
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        kerf_recording *donor;
        assert_ok(kerf_recording_open(record_with("donor.kerf", cases[i][1]), &donor, NULL));
        const char *spliced = rewrite(record_with("own.kerf", cases[i][0]), graft_track, donor);
        kerf_recording_close(donor);
        const char *err = program_run(KERF("replay", spliced, "--verify", "--quiet"), 1).err;
        assert_contains(err, "the track differs from the replay at tick 5");
        assert_contains(err, cases[i][2]);
    }
}

/* Stops a recording's room, and goes on in the same file for so many ticks, in a new segment from another's world. */
static const char *join(const char *path, const char *scene, uint64_t ticks) {
    kerf_recording *recording;
    assert_ok(kerf_recording_claim(path, &recording, &(kerf_error){0}));
    kerf_stage stage;
    open_any_stage(&stage, scene);
    kerf_simulation *simulation = &stage.simulation;
    run_until(&stage, recording->last_tick);
    simulation->recorder = kerf_recorder_continue(&(kerf_recorder_def){.path = path}, recording);
    simulation->recording = true;
    kerf_recorder_segment(simulation->recorder, simulation->world);
    run_until(&stage, recording->last_tick + ticks);
    kerf_stage_free(&stage);
    kerf_recording_close(recording);
    return path;
}

#define LONER(keys) "{'bodies':[{" keys "," CUBE "}]}"

TEST(a_segment_verifies_only_if_it_starts_from_all_that_the_last_ended_with) {
    static const char *const scenes[] = {LONER("'name':'a'"), LONER("'name':'b'"), LONER("'position':[1,0,0]")};
    for (size_t i = 0; i < 2 * KERF_COUNT_OF(scenes); i++) {
        const char *path = join(record_scene("joined.kerf", scenes[0], 5), scenes[i / 2], i % 2 * 3);
        const char *err = program_run(KERF("replay", path, "--verify", "--quiet"), i >= 2).err;
        if (i >= 2) assert_contains(err, "tick 5: a segment starts there from another state");
        if (i >= 2) continue;
        assert_string_equal(err, "");
        assert_contains(program_run(KERF("info", path), 0).out, scratch_json("},{'first_tick':5,"));
    }
    const char *twice = join(join(record_scene("joined.kerf", scenes[0], 5), scenes[1], 0), scenes[1], 3);
    assert_contains(program_run(KERF("replay", twice, "--verify", "--quiet"), 2).err, "can't be verified");
}

static void drop_second_block(kerf_chunk *chunk, kerf_bytes *payload, void *unused) {
    (void)payload, (void)unused;
    if (chunk->tag == KERF_CHUNK_SEEK_POINT && chunk->key == 1) chunk->tag = 0;
}

TEST(ticks_that_the_track_lacks_are_told_of) {
    const char *path = join(record_scene("gap.kerf", LONER("'name':'a'"), 5), LONER("'name':'a'"), 3);
    path = rewrite(path, drop_second_block, NULL);
    assert_contains(program_run(KERF("replay", path, "--track", "--quiet"), 0).err, "its track lacks ticks 1 to 5");
    assert_contains(program_run(KERF("replay", path, "--verify", "--quiet"), 0).err, "its track lacks 5 ticks");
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
    assert_contains(program_run(KERF("info", scratch_path("short.kerf"), "--commands"), 0).err, "is cut short");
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

static void end_track_early(kerf_chunk *chunk, kerf_bytes *payload, void *unused) {
    (void)payload, (void)unused;
    if ((chunk->tag == KERF_CHUNK_SEEK_POINT || chunk->tag == KERF_CHUNK_BLOCK) && chunk->key > 60) chunk->tag = 0;
}

static void spoil_first_block(kerf_chunk *chunk, kerf_bytes *payload, void *unused) {
    (void)unused;
    if (chunk->tag == KERF_CHUNK_SEEK_POINT && chunk->key == 0) payload->count /= 2;
}

TEST(diff_calls_no_more_the_same_than_it_has_compared) {
    const char *old = made_by_version(99, medley(), "old.kerf");
    assert_contains(program_run(KERF("diff", medley(), rewrite(old, end_track_early, NULL)), 0).out,
                    "\"last_tick\":60,");
    assert_contains(program_run(KERF("diff", medley(), rewrite(medley(), spoil_first_block, NULL)), 2).err,
                    "rewritten.kerf: ");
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
        cmocka_unit_test(a_track_that_shows_another_match_does_not_verify),
        cmocka_unit_test(a_segment_verifies_only_if_it_starts_from_all_that_the_last_ended_with),
        cmocka_unit_test(ticks_that_the_track_lacks_are_told_of),
        cmocka_unit_test(info_tells_what_a_file_holds),
        cmocka_unit_test(diff_says_by_its_status_whether_they_differ),
        cmocka_unit_test(diff_calls_no_more_the_same_than_it_has_compared),
        cmocka_unit_test(long_work_shows_its_progress_on_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
