/* Where two recordings part. */
#include "comparison/recordings.h"
#include "support/tracks.h"

#define OLD_VERSION 99

static const char *scene_with(const char *script) {
    return scratch_text(
        "{'weapons':{'bow':{'speed':30}},'bodies':[" GROUND ",{'name':'calm','position':[0,0.5,0]," CUBE "},"
        "{'name':'crate','position':[5,0.5,0]," CUBE "}],"
        "'soft_bodies':[{'name':'line','type':'rope','from':[9,3,0],'to':[9,1,0],'segments':4,'pins':[0]}],"
        "'script':[%s]}",
        script);
}

static const char *verdict_on(const char *a, const char *b) {
    kerf_recording *recordings[2];
    assert_ok(kerf_recording_open(a, &recordings[0], NULL));
    assert_ok(kerf_recording_open(b, &recordings[1], NULL));
    kerf_verdict verdict = {0};
    kerf_error error;
    assert_ok(kerf_compare_recordings(recordings, (kerf_execution){0}, &verdict, &error));
    const kerf_difference *found = &verdict.difference;
    const char *text = scratch_text("%s%d ", verdict.from_tracks ? "tracks " : "", (int)verdict.tick);
    if (verdict.seen_tick > verdict.tick && found->field) text = scratch_text("%slater ", text);
    if (found->entity)
        text = scratch_text("%s%s %d %s ", text, found->entity, (int)found->id, found->name ? found->name : "-");
    text = !found->field
               ? scratch_text("%ssame", text)
               : scratch_text("%s%s %s %s", text, found->field, kerf_value_to_json(&found->values[0], &scratch_arena),
                              kerf_value_to_json(&found->values[1], &scratch_arena));
    kerf_arena_free(&verdict.arena);
    for (int side = 0; side < 2; side++) kerf_recording_close(recordings[side]);
    return text;
}

#define SHOVE(impulse) "{'tick':70,'type':'impulse','target':'crate','impulse':[0," impulse ",0]}"
#define SHOT(y) "{'tick':70,'type':'fire','weapon':'bow','origin':[0," y ",9],'direction':[1,0,0]}"
#define SPAWN(keys) "{'tick':70,'type':'spawn','body':{'motion':'static','position':[0,9,9]," keys "," CUBE "}}"

TEST(the_first_tick_entity_and_field_are_named_by_simulating_or_from_the_tracks) {
    static const char *const cases[][4] = {
        {"", SHOVE("3000"), "71 body 3 crate position [", "tracks 71 body 3 crate position ["},
        {"", "{'tick':70,'type':'remove','target':'calm'}", "71 body 2 calm exists true false", NULL},
        {SHOT("5"), SHOT("6"), "71 projectile 5 - position [0.", "tracks 71 projectile 5 - position [0."},
        {"", "{'tick':70,'type':'set','target':'line','velocity':[3,0,0]}", "71 soft_body 4 line positions[",
         "tracks 71 soft_body 4 line positions["},
        {"", "{'tick':70,'type':'spawn','joint':{'name':'pin','type':'ball','b':'calm','anchor':[0,0.5,0]}}",
         "71 joint 5 pin exists false true", NULL},
        {SPAWN("'name':'a'"), SPAWN("'name':'b'"), "71 body 5 a name \"a\" \"b\"", NULL},
        {SPAWN("'data':{'hp':[1,{'x':2}]}"), SPAWN("'data':{'hp':[1,{'x':3}]}"), "71 body 5 - data.hp[1].x 2 3", NULL},
        {SHOVE("3000"), SHOVE("3000"), "100 same", "tracks 100 same"},
    };
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        const char *a = record_scene("a.kerf", scene_with(cases[i][0]), 100);
        const char *b = record_scene("b.kerf", scene_with(cases[i][1]), 100);
        assert_contains(verdict_on(a, b), cases[i][2]);
        assert_null(strstr(verdict_on(a, b), "tracks"));
        assert_contains(verdict_on(a, made_by_version(OLD_VERSION, b, "old.kerf")),
                        cases[i][3] ? cases[i][3] : cases[i][2]);
    }
}

TEST(hashes_of_an_older_version_still_give_the_very_tick) {
    const char *a = made_by_version(OLD_VERSION, record_scene("a.kerf", scene_with(SHOVE("5000")), 130), "old_a.kerf");
    const char *b = made_by_version(OLD_VERSION, record_scene("b.kerf", scene_with(SHOVE("5010")), 130), "old_b.kerf");
    assert_contains(verdict_on(a, b), "tracks 71 later body 3 crate position");
    b = made_by_version(OLD_VERSION, record_scene("b.kerf", scene_with(SHOVE("5000.01")), 75), "old_b.kerf");
    assert_contains(verdict_on(a, b), "71 hash \"");
}

TEST(recordings_that_agree_as_far_as_both_go_differ_in_length) {
    assert_string_equal(
        verdict_on(record_scene("a.kerf", scene_with(""), 20), record_scene("b.kerf", scene_with(""), 30)),
        "21 last_tick 20 30");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_tick_entity_and_field_are_named_by_simulating_or_from_the_tracks),
        cmocka_unit_test(hashes_of_an_older_version_still_give_the_very_tick),
        cmocka_unit_test(recordings_that_agree_as_far_as_both_go_differ_in_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
