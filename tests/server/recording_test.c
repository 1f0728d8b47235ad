#include "server/recorded.h"
#include "server/table.h"

#include <signal.h>
#include <sys/resource.h>

static uint64_t hashes[1301];

TEST(a_replay_needs_no_other_file_and_any_keyframe_leads_to_the_same_end) {
    const char *path = record_session(1300, hashes);
    static const uint64_t starts[][2] = {{0, 0}, {599, 0}, {600, 600}, {1199, 600}, {1299, 1200}, {1300, 1300}};
    for (size_t i = 0; i < KERF_COUNT_OF(starts); i++) {
        played result = verify(path, starts[i][0]);
        assert_ok(result.status);
        assert_true(result.finished && result.first == starts[i][1] && result.last == 1300);
        assert_int_equal(result.hash, hashes[1300]);
    }
}

TEST(a_file_cut_anywhere_plays_up_to_the_cut) {
    size_t size;
    const char *bytes = scratch_read(record_session(20, hashes), &size);
    uint64_t reached = 0;
    bool playable = false;
    for (size_t kept = 0; kept < size; kept += 7) {
        played result = verify(write_afresh("cut.kerf", bytes, kept), 0);
        assert_true(result.status == KERF_OK || !playable);
        playable = result.status == KERF_OK;
        if (!playable) continue;
        assert_true(!result.finished && result.last >= reached && result.hash == hashes[result.last]);
        reached = result.last;
    }
    assert_int_equal(reached, 20);
}

TEST(a_flipped_bit_anywhere_is_found) {
    size_t size;
    char *bytes = scratch_read(record_session(20, hashes), &size);
    for (size_t at = 0; at < size; at++) {
        char sound = bytes[at];
        bytes[at] = (char)(sound ^ 1 << at % 8);
        assert_int_equal(verify(write_afresh("damaged.kerf", bytes, size), 0).status,
                         at < 8 ? KERF_INVALID : KERF_CORRUPT);
        bytes[at] = sound;
    }
    assert_false(verify(write_afresh("longer.kerf", bytes, size + 1), 0).finished);
}

static void retag_the_stop(kerf_chunk *chunk, kerf_bytes *payload, void *tag) {
    (void)payload;
    if (chunk->tag == KERF_CHUNK_STOP) chunk->tag = *(const uint32_t *)tag;
}

static void drop_commands(kerf_chunk *chunk, kerf_bytes *payload, void *unused) {
    (void)unused;
    if (chunk->tag == KERF_CHUNK_STEPS) payload->count = chunk->ticks * sizeof(uint64_t);
}

TEST(an_unknown_chunk_is_skipped_only_if_it_says_so_and_a_lost_command_shows_at_its_tick) {
    const char *path = record_session(20, hashes);
    assert_int_equal(verify(rewrite(path, retag_the_stop, &(uint32_t){KERF_TAG('N', 'E', 'W', 'S')}), 0).status,
                     KERF_UNSUPPORTED);
    assert_ok(verify(rewrite(path, retag_the_stop, &(uint32_t){KERF_TAG('n', 'E', 'W', 'S')}), 0).status);
    played result = verify(rewrite(path, drop_commands, NULL), 0);
    assert_int_equal(result.status, KERF_CONFLICT);
    assert_int_equal(result.last, 12);
}

TEST(no_file_is_written_over_unless_it_is_a_recording_and_that_was_asked_for) {
    const char *path = record_session(20, hashes), *notes = scratch_write("notes.kerf", "mine");
    kerf_stage stage;
    open_stage(&stage, "{}");
    assert_int_equal(kerf_simulation_record(&stage.simulation, path, false, NULL), KERF_CONFLICT);
    assert_int_equal(kerf_simulation_record(&stage.simulation, notes, true, NULL), KERF_CONFLICT);
    kerf_stage_free(&stage);
    assert_int_equal(verify(path, 0).last, 20);
    assert_string_equal(scratch_read(notes, NULL), "mine");
}

TEST(an_acknowledged_command_is_in_the_file_and_a_failed_write_does_not_stop_the_game) {
    table t;
    table_open(&t, "{}", false);
    const char *path = scratch_path("live.kerf");
    assert_ok(kerf_simulation_record_as(&t.stage.simulation, &(kerf_recorder_def){.path = path, .live = true}, NULL));
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'spawn','body':{" BALL "}}");
    table_tick(&t);
    assert_heard(g, "{'type':'ok','tick':0,'id':1}");
    played so_far = verify(path, 0);
    assert_true(so_far.status == KERF_OK && so_far.hash == kerf_world_hash(t.stage.simulation.world));

    size_t size;
    scratch_read(path, &size);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size + 50, usual.rlim_max}), 0);
    guest_say(g, "{'type':'spawn','body':{" BALL "}}");
    table_tick(&t);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    clearerr(stderr);
    assert_heard(g, "{'type':'ok','tick':1,'id':2,'unrecorded':true}");
    table_tick(&t);
    assert_int_equal(t.room.tick, 3);
    table_close(&t);
    played left = verify(path, 0);
    assert_true(left.status == KERF_OK && !left.finished && left.hash == so_far.hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_needs_no_other_file_and_any_keyframe_leads_to_the_same_end),
        cmocka_unit_test(a_file_cut_anywhere_plays_up_to_the_cut),
        cmocka_unit_test(a_flipped_bit_anywhere_is_found),
        cmocka_unit_test(an_unknown_chunk_is_skipped_only_if_it_says_so_and_a_lost_command_shows_at_its_tick),
        cmocka_unit_test(no_file_is_written_over_unless_it_is_a_recording_and_that_was_asked_for),
        cmocka_unit_test(an_acknowledged_command_is_in_the_file_and_a_failed_write_does_not_stop_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
