#include "server/recorded.h"
#include "support/effort.h"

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
    skip_if_seeking_races();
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
    skip_if_seeking_races();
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

static void swap_keyframes(kerf_chunk *chunk, kerf_bytes *payload, void *other) {
    if (chunk->tag != KERF_CHUNK_PART) return;
    payload->count = 0;
    kerf_write_bytes(payload, ((kerf_bytes *)other)->items, ((kerf_bytes *)other)->count);
}

TEST(a_keyframe_is_verified_even_in_what_a_hash_leaves_out) {
    kerf_stage stages[2];
    const char *path = scratch_path("named.kerf");
    open_stage(&stages[0], "{'bodies':[{'name':'a'," CUBE "}]}");
    open_stage(&stages[1], "{'bodies':[{'name':'b'," CUBE "}]}");
    assert_ok(kerf_simulation_record(&stages[0].simulation, path, false, NULL));
    for (int i = 0; i < 2; i++) run_until(&stages[i], 3);
    assert_int_equal(kerf_world_hash(stages[0].simulation.world), kerf_world_hash(stages[1].simulation.world));
    kerf_bytes other = {0};
    other.items = kerf_world_save(stages[1].simulation.world, &other.count);
    for (int i = 0; i < 2; i++) kerf_stage_free(&stages[i]);
    assert_int_equal(verify(rewrite(path, swap_keyframes, &other), 0).status, KERF_CONFLICT);
    kerf_save_free(other.items);
}

TEST(the_same_run_gives_the_same_file) {
    size_t sizes[2];
    const char *first = scratch_read(record_session(700, hashes), &sizes[0]);
    const char *second = scratch_read(record_session(700, hashes), &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(first, second, sizes[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_needs_no_other_file_and_any_keyframe_leads_to_the_same_end),
        cmocka_unit_test(a_file_cut_anywhere_plays_up_to_the_cut),
        cmocka_unit_test(a_flipped_bit_anywhere_is_found),
        cmocka_unit_test(an_unknown_chunk_is_skipped_only_if_it_says_so_and_a_lost_command_shows_at_its_tick),
        cmocka_unit_test(no_file_is_written_over_unless_it_is_a_recording_and_that_was_asked_for),
        cmocka_unit_test(a_keyframe_is_verified_even_in_what_a_hash_leaves_out),
        cmocka_unit_test(the_same_run_gives_the_same_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
