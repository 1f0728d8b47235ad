#include "company.h"

#define TOO_LARGE "'code':'too_large'"
#define ROPE "{'type':'spawn','soft_body':{'type':'rope','from':[0,9,0],'to':[1,9,0],'segments':9}}"
#define FIRE "{'type':'fire','weapon':'gun','origin':[0,50,0],'direction':[0,1,0]}"
#define OTHER_WEDGE "'shape':{'type':'hull','points':[[0,0,0],[2,0,0],[0,2,0],[0,0,2]]}"

TEST(a_room_is_held_to_its_limits_within_one_tick_and_one_batch) {
    static const struct {
        size_t limit;
        uint64_t value;
        const char *command, *flag;
    } cases[] = {
        {offsetof(kerf_limits, bodies), 2, "{'type':'spawn','body':{" BALL "}}", "--max-bodies"},
        {offsetof(kerf_limits, particles), 20, ROPE, "--max-particles"},
        {offsetof(kerf_limits, projectiles), 6, FIRE, "--max-projectiles"},
    };
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        table t;
        table_open(&t, "{'weapons':{'gun':{'speed':100,'pellets':3}}}", false);
        *(uint64_t *)((char *)&t.lobby.settings.def.limits + cases[i].limit) = cases[i].value;
        guest *g = guest_join(&t, KERF_FORMAT_JSON);
        const char *command = cases[i].command;
        assert_answer(&t, g, scratch_text("{'type':'batch','commands':[%s,%s,%s]}", command, command, command),
                      TOO_LARGE);
        for (int k = 0; k < 3; k++) guest_say(g, command);
        table_tick(&t);
        assert_heard(g, OK);
        assert_heard(g, OK);
        assert_heard(g, cases[i].flag);
        assert_answer(&t, g, command, TOO_LARGE);
        assert_answer(&t, g, "{'type':'remove','target':1}", OK);
        table_close(&t);
    }
}

TEST(a_mesh_counts_once_however_many_bodies_share_it) {
    table t;
    table_open(&t, "{'gravity':[0,0,0],'bodies':[{" WEDGE "}]}", false);
    t.lobby.settings.def.limits.triangles = 7;
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, g, "{'type':'spawn','body':{'position':[5,0,0]," WEDGE "}}", OK);
    for (int i = 0; i < 2; i++)
        assert_answer(&t, g, "{'type':'spawn','body':{" OTHER_WEDGE "}}", "8 triangles, past the limit of 7");
    assert_answer(&t, g, "{'type':'batch','commands':[{'type':'remove','target':1},{'type':'remove','target':2}]}", OK);
    assert_answer(&t, g, "{'type':'spawn','body':{" OTHER_WEDGE "}}", OK);
    assert_answer(&t, g, "{'type':'create_room','room':'x','scene':{'bodies':[{" WEDGE "},{" OTHER_WEDGE "}]}}",
                  "--max-triangles");
    table_close(&t);
}

TEST(by_default_256_rooms_can_be_made_back_to_back) {
    table t;
    table_open(&t, "{}", true);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    for (int i = 0; i < 256; i++) guest_say(g, scratch_text("{'type':'create_room','room':'r%d','scene':{}}", i));
    table_settle(&t);
    for (int i = 0; i < 256; i++) assert_heard(g, OK);
    t.lobby.settings.def.limits.rooms = 257;
    assert_answer(&t, g, "{'type':'create_room','room':'x','scene':{}}", "--max-rooms");
    assert_answer(&t, g, "{'type':'close_room','room':'r7'}", OK);
    assert_answer(&t, g, "{'type':'create_room','room':'x','scene':{}}", OK);
    table_close(&t);
}

TEST(requests_past_the_rate_are_refused_even_after_a_resume) {
    table t;
    table_open(&t, STILL, true);
    t.lobby.settings.def.limits.commands_per_second = 4;
    guest *g = guest_enter(&t, "'role':'spectator'"), *admin = guest_join(&t, KERF_FORMAT_JSON);
    for (int i = 0; i < 4; i++) assert_answer(&t, g, "{'type':'ping'}", OK);
    g = guest_enter(&t, key_of(g));
    assert_answer(&t, g, "{'type':'ping'}", "'code':'rate_limited'");
    for (int i = 0; i < 9; i++) assert_answer(&t, admin, "{'type':'ping'}", OK);
    t.lobby.now += KERF_SECOND / 4;
    assert_answer(&t, g, "{'type':'ping'}", OK);
    assert_answer(&t, g, "{'type':'ping'}", "'code':'rate_limited'");
    assert_int_equal(t.room.counters.refusals[KERF_RATE_LIMITED], 2);
    table_close(&t);
}

TEST(a_message_has_a_limit_on_its_depth_and_on_its_size_by_role) {
    table t;
    table_open(&t, STILL, false);
    kerf_limits *limits = &t.lobby.settings.def.limits;
    limits->message_depth = 3;
    limits->player_message_bytes = 300;
    limits->message_bytes = 600;
    guest *admin = guest_join(&t, KERF_FORMAT_MSGPACK), *player = guest_enter(&t, "'role':'player'");
    assert_answer(&t, admin, "{'type':'message','data':[[1]]}", OK);
    assert_answer(&t, admin, "{'type':'message','data':[[[]]]}", "--max-message-depth");
    const char *long_one = scratch_text("{'type':'message','data':'%400s'}", "");
    assert_answer(&t, admin, long_one, OK);
    assert_answer(&t, player, long_one, TOO_LARGE);
    assert_answer(&t, admin, scratch_text("{'type':'message','data':'%600s'}", ""), TOO_LARGE);
    assert_true(admin->session.state == KERF_SESSION_OVER && player->session.state == KERF_SESSION_OVER);
    table_close(&t);
}

TEST(a_flood_from_a_spectator_is_left_unread_until_the_next_second) {
    table t;
    table_open(&t, STILL, true);
    guest *g = guest_enter(&t, "'role':'spectator'");
    const char *line = scratch_json(scratch_text("{'type':'ping'%60000s}\n", ""));
    for (int i = 0; i < 30; i++) kerf_session_receive(&g->session, line, strlen(line));
    table_settle(&t);
    assert_int_equal(g->session.mailbox->queue.count, KERF_MAX_INTAKE_BYTES / 60000 + 1);
    assert_false(kerf_session_wants_input(&g->session));
    table_wait(&t, 1);
    assert_int_equal(g->session.mailbox->queue.count, 30);
    table_close(&t);
}

#define DOCUMENTED(member, flag, variable, fallback, ...) "| `" flag "` | `" variable "` | " #fallback " |",

TEST(each_limit_has_its_line_in_the_docs_and_a_range) {
    static const char *const lines[] = {KERF_EACH_LIMIT(DOCUMENTED)};
    assert_int_equal(KERF_COUNT_OF(lines), sizeof(kerf_limits) / sizeof(uint64_t));
    for (size_t i = 0; i < KERF_COUNT_OF(lines); i++) assert_contains(scratch_read(SERVER_PAGE, NULL), lines[i]);
    kerf_limits limits = kerf_limits_default();
    assert_ok(kerf_limits_check(&limits, NULL));
    limits.idle_seconds = 29;
    kerf_error error;
    assert_int_not_equal(kerf_limits_check(&limits, &error), KERF_OK);
    assert_string_equal(error.place, "limits.idle_seconds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_is_held_to_its_limits_within_one_tick_and_one_batch),
        cmocka_unit_test(a_mesh_counts_once_however_many_bodies_share_it),
        cmocka_unit_test(by_default_256_rooms_can_be_made_back_to_back),
        cmocka_unit_test(requests_past_the_rate_are_refused_even_after_a_resume),
        cmocka_unit_test(a_message_has_a_limit_on_its_depth_and_on_its_size_by_role),
        cmocka_unit_test(a_flood_from_a_spectator_is_left_unread_until_the_next_second),
        cmocka_unit_test(each_limit_has_its_line_in_the_docs_and_a_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
