/* Rooms that play recordings. */
#include "server/table.h"
#include "support/tracks.h"

static void table_screen(table *t, const char *path, bool paused) {
    *t = (table){0};
    assert_ok(kerf_stage_serve(&t->stage, path, (kerf_execution){0}, NULL));
    t->lobby.settings = (kerf_lobby_settings){.def = kerf_service_def_default(), .admission.open = true};
    t->lobby.settings.def.scene = path;
    kerf_room_start(&t->room, &t->lobby, KERF_DEFAULT_ROOM, &t->stage.simulation, paused);
    kerf_room_screen(&t->room, t->stage.screening);
}

static const char *medley(void) {
    static const char *path;
    return path ? path : (path = record_scene("medley.kerf", MEDLEY, 100));
}

static const char *type_of(const kerf_value *message) { return kerf_value_text(kerf_value_get(message, "type")); }

/* All that the guest has heard, as JSON with ' for ", less the messages of one type. */
static const char *transcript(guest *g, const char *omitted) {
    kerf_bytes all = {0};
    for (const kerf_value *message; (message = guest_hear(g));) {
        if (strcmp(type_of(message), omitted) == 0) continue;
        const char *json = kerf_value_to_json(message, &scratch_arena);
        kerf_write_bytes(&all, json, strlen(json));
    }
    char *text = kerf_arena_text(&scratch_arena, all.count ? (const char *)all.items : "", all.count);
    kerf_array_free(all);
    for (char *quote = text; (quote = strchr(quote, '"'));) *quote = '\'';
    return text;
}

static const char *ask(table *t, guest *g, const char *request) {
    guest_say(g, request);
    table_settle(t);
    return transcript(g, "");
}

static const char *lead_up_of(table *t, const char *subscription) {
    guest *g = guest_join(t, KERF_FORMAT_MSGPACK);
    guest_say(g, subscription);
    guest_say(g, "{'type':'step','ticks':90}");
    table_settle(t);
    const char *heard = transcript(g, "snapshot");
    table_close(t);
    return heard;
}

TEST(a_subscriber_gets_the_shapes_descriptions_and_events_of_the_live_room) {
    const char *const subscriptions[] = {"{'type':'subscribe','rate':60}",
                                         "{'type':'subscribe','rate':60,'interest':{'center':[60,3,20],'radius':25}}"};
    for (size_t i = 0; i < KERF_COUNT_OF(subscriptions); i++) {
        table live, screened;
        table_open(&live, MEDLEY, true);
        table_screen(&screened, medley(), true);
        const char *truth = lead_up_of(&live, subscriptions[i]), *heard = lead_up_of(&screened, subscriptions[i]);
        assert_contains(heard, "'event':'message'");
        assert_int_equal(strstr(heard, "'event':'cut'") != NULL, i == 0);
        /* A description's keys come in another order. */
        assert_int_equal(strlen(heard), strlen(truth));
    }
}

TEST(a_seek_sends_what_is_lacking_and_a_full_snapshot_either_way) {
    table t;
    table_screen(&t, medley(), true);
    guest *g = guest_arrive(&t, KERF_FORMAT_JSON);
    assert_contains(ask(&t, g, "{'type':'hello','protocol':1}"), "'recording':{'first_tick':0,'last_tick':100,");
    assert_contains(ask(&t, g, "{'type':'subscribe','encoding':'plain'}"), "'primitive':'sphere'");

    const char *heard = ask(&t, g, "{'type':'seek','tick':50}");
    assert_contains(heard, "'look':{'color':'#ff0000'}");
    assert_contains(heard, "'tick':50,'full':true,'jumped':true");
    assert_contains(heard, "'dropped_joints':[");
    assert_contains(heard, "{'type':'ok','tick':50}");
    assert_null(strstr(heard, "'event'"));

    heard = ask(&t, g, "{'type':'seek','tick':2}");
    assert_contains(heard, "'primitive':'sphere'");
    assert_contains(heard, "'name':'pivot'");
    assert_contains(heard, "'tick':2,'full':true,'jumped':true");
    assert_contains(ask(&t, g, "{'type':'step'}"), "'tick':3,'full':false,'bodies'");
    assert_contains(ask(&t, g, "{'type':'seek','tick':9999}"), "{'type':'ok','tick':100}");
    table_close(&t);
}

TEST(the_room_pauses_at_the_end_and_play_starts_it_again) {
    table t;
    table_screen(&t, medley(), false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    ask(&t, g, "{'type':'subscribe'}");
    ask(&t, g, "{'type':'seek','tick':99}");
    table_tick(&t);
    assert_heard(g, "'type':'snapshot','tick':100");
    assert_heard(g, "'type':'heartbeat','tick':100,'paused':true");
    assert_contains(ask(&t, g, "{'type':'step','ticks':5}"), "{'type':'ok','tick':100}");
    assert_contains(ask(&t, g, "{'type':'play'}"), "'tick':0,'full':true,'jumped':true");
    table_tick(&t);
    assert_int_equal(t.room.tick, 1);
    ask(&t, g, "{'type':'pause'}");
    assert_contains(ask(&t, g, "{'type':'step','ticks':500}"), "{'type':'ok','tick':100}");
    table_close(&t);
}

TEST(only_an_admin_moves_the_playhead_and_nobody_changes_the_past) {
    table t;
    table_screen(&t, medley(), true);
    guest *admin = guest_join(&t, KERF_FORMAT_JSON), *player = guest_arrive(&t, KERF_FORMAT_JSON);
    ask(&t, player, "{'type':'hello','protocol':1,'role':'player'}");
    assert_contains(ask(&t, player, "{'type':'seek','tick':5}"), "'code':'forbidden'");
    assert_contains(ask(&t, player, "{'type':'get_marks','to':25}"), "{'tick':10,'event':'cut','count':1}");
    assert_contains(ask(&t, player, "{'type':'get_marks','from':200}"), "'marks':[]");
    assert_contains(ask(&t, player, "{'type':'get_marks','from':9,'to':2}"), "'place':'from'");
    const char *const refused[] = {"{'type':'remove','target':1,'seq':1}", "{'type':'load_scene'}",
                                   "{'type':'raycast','origin':[0,9,0],'direction':[0,-1,0]}"};
    for (size_t i = 0; i < KERF_COUNT_OF(refused); i++)
        assert_contains(ask(&t, admin, refused[i]),
                        "'code':'unsupported','message':'type: this room plays a recording");

    ask(&t, admin, "{'type':'seek','tick':30}");
    const char *state = ask(&t, player, "{'type':'get_state','meshes':true}");
    assert_contains(state, "'track':'sampled'");
    assert_contains(state, "'name':'melon','motion':'dynamic','data':{'worth':3}");
    assert_contains(state, "'weapon':'bow'");

    /* Another room on the same file has a playhead of its own. */
    assert_contains(ask(&t, admin, "{'type':'create_room','room':'mine','scene':'served'}"), "'type':'ok'");
    guest *other = guest_arrive(&t, KERF_FORMAT_JSON);
    assert_contains(ask(&t, other, "{'type':'hello','protocol':1,'room':'mine'}"), "'tick':0,");
    assert_contains(ask(&t, other, "{'type':'seek','tick':70}"), "'tick':70");
    assert_int_equal(t.room.tick, 30);
    table_close(&t);
}

TEST(a_file_that_is_cut_short_plays_as_far_as_its_track_goes) {
    size_t size;
    const char *whole = scratch_read(record_scene("long.kerf", MEDLEY, 400), &size);
    table t;
    table_screen(&t, scratch_write_bytes("short.kerf", whole, size * 2 / 3), true);
    uint64_t last = t.room.recording->last_tick;
    assert_false(t.room.recording->finished);
    assert_between((double)last, 60, 399);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    assert_contains(ask(&t, g, "{'type':'step','ticks':400}"), scratch_text("'tick':%d}", (int)last));
    table_close(&t);
}

TEST(after_a_seek_the_clouds_and_the_sleepers_are_those_of_that_tick) {
    static const char *const scene =
        "{'bodies':[{'motion':'static','position':[0,-1,0],'shape':{'type':'box','size':[9,2,9]}},"
        "{'position':[0,0.5,0],'shape':{'type':'box','size':1}}],'script':["
        "{'tick':9,'type':'explode','position':[90,0,0],'radius':1,'impulse':1,'cloud':true,'cloud_size':{'duration':1}"
        "},"
        "{'tick':9,'type':'explode','position':[70,0,0],'radius':1,'impulse':1},"
        "{'tick':99,'type':'explode','position':[80,0,0],'radius':1,'impulse':1,'cloud':true}]}";
    table t;
    table_screen(&t, record_scene("clouds.kerf", scene, 200), true);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    ask(&t, g, "{'type':'seek','tick':160}");
    const char *heard = ask(&t, g, "{'type':'get_clouds'}");
    assert_contains(heard, "'clouds':[{'cloud':{'position':[80,0,0]");
    assert_contains(heard, "'age':1}]");
    assert_contains(ask(&t, g, "{'type':'inspect','sleep':true}"), "'bodies':2,'awake':0,'weapons':[],'asleep':[2]");
    ask(&t, g, "{'type':'seek','tick':100}");
    assert_contains(ask(&t, g, "{'type':'get_clouds'}"), "'age':1.5},{'cloud':{'position':[80,0,0]");
    ask(&t, g, "{'type':'seek','tick':9}");
    assert_contains(ask(&t, g, "{'type':'get_clouds'}"), "'clouds':[]");
    assert_contains(ask(&t, g, "{'type':'inspect','sleep':true}"), "'awake':1,'weapons':[],'asleep':[]");
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subscriber_gets_the_shapes_descriptions_and_events_of_the_live_room),
        cmocka_unit_test(a_seek_sends_what_is_lacking_and_a_full_snapshot_either_way),
        cmocka_unit_test(the_room_pauses_at_the_end_and_play_starts_it_again),
        cmocka_unit_test(only_an_admin_moves_the_playhead_and_nobody_changes_the_past),
        cmocka_unit_test(a_file_that_is_cut_short_plays_as_far_as_its_track_goes),
        cmocka_unit_test(after_a_seek_the_clouds_and_the_sleepers_are_those_of_that_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
