/* Runs each of the protocol's fuzzers on seeded dice. An argument such as '*scene*' picks some. */
#include "rounds.h"
#include "targets.h"

enum { DICE_BYTES = 4096 };

/* Each round has a seed of its own, so that a failure can be run alone. */
static void fuzz(bool (*target)(fuzz_dice *dice), uint64_t usual_rounds) {
    uint64_t first = fuzz_setting("KERF_FUZZ_SEED", 0), rounds = fuzz_setting("KERF_FUZZ_ROUNDS", usual_rounds);
    uint64_t deep = 0;
    for (uint64_t seed = first; seed < first + rounds; seed++) {
        kerf_bytes input = fuzz_seeded_bytes(seed, DICE_BYTES);
        fuzz_begin_round(&input, 0, seed);
        deep += target(&(fuzz_dice){.bytes = input.items, .size = input.count});
        kerf_array_free(input);
        kerf_arena_reset(&scratch_arena);
    }
    print_message("%llu of %llu got past the border\n", (unsigned long long)deep, (unsigned long long)rounds);
    if (rounds >= usual_rounds) assert_above((double)deep, 0.1 * (double)rounds);
}

TEST(frames_come_out_the_same_however_they_are_split) { fuzz(fuzz_frames, 500); }
TEST(messages_each_get_one_reply_and_leave_a_sound_world) { fuzz(fuzz_messages, 40); }
TEST(recordings_are_refused_with_a_cause_or_play_and_are_never_spoiled_further) { fuzz(fuzz_recordings, 100); }
TEST(scenes_are_refused_with_a_cause_or_run) { fuzz(fuzz_scenes, 100); }
TEST(snapshots_are_refused_or_read_within_bounds) { fuzz(fuzz_snapshots, 100); }
TEST(tracks_are_refused_or_shown_within_bounds) { fuzz(fuzz_tracks, 100); }

int main(int count, char **arguments) {
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_out_the_same_however_they_are_split),
        cmocka_unit_test(messages_each_get_one_reply_and_leave_a_sound_world),
        cmocka_unit_test(recordings_are_refused_with_a_cause_or_play_and_are_never_spoiled_further),
        cmocka_unit_test(scenes_are_refused_with_a_cause_or_run),
        cmocka_unit_test(snapshots_are_refused_or_read_within_bounds),
        cmocka_unit_test(tracks_are_refused_or_shown_within_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
