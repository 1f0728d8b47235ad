/* What `inspect` tells of contacts, sleep, collision parts, tiles and tick times; and `get_clouds`. */
#include "company.h"

#define RESTING                                                                                                        \
    "{'bodies':[{'motion':'static','position':[0,-1,0],'shape':{'type':'box','size':[200,2,200]}},"                    \
    "{'name':'crate','mass':10,'position':[40,0.5,0]," CUBE "},"                                                       \
    "{'name':'ball','mass':1,'position':[0,0.5,0],'shape':{'type':'sphere','radius':0.5}}],'players':{'interest_"      \
    "radius':10}}"

static const kerf_value *ask(table *t, guest *g, const char *members) {
    guest_say(g, scratch_text("{'type':'inspect',%s}", members));
    table_settle(t);
    return assert_heard(g, OK);
}

static double number_at(const kerf_value *list, size_t index) {
    return kerf_value_number(kerf_value_at(list, index), NAN);
}

TEST(the_contacts_under_a_crate_lie_at_its_corners_and_bear_its_weight) {
    table t;
    table_open(&t, RESTING, false);
    table_run(&t, 20);
    guest *watcher = guest_enter(&t, "'role':'spectator'");
    const kerf_value *contacts =
        kerf_value_get(ask(&t, watcher, "'contacts':true,'center':[40,0,0],'radius':2"), "contacts");
    assert_int_equal(contacts->count, 4);
    double borne = 0;
    for (const kerf_value *contact = contacts->items; contact < contacts->items + contacts->count; contact++) {
        assert_near(fabs(number_at(kerf_value_get(contact, "point"), 0) - 40), 0.5, 0.02);
        assert_near(number_at(kerf_value_get(contact, "point"), 1), 0, 0.01);
        assert_near(number_at(kerf_value_get(contact, "normal"), 1), 1, 1e-4);
        borne += kerf_value_number(kerf_value_get(contact, "force"), NAN);
    }
    assert_near(borne, 10 * 9.81, 1);
    table_close(&t);
}

TEST(bodies_are_listed_once_they_sleep) {
    table t;
    table_open(&t, RESTING, false);
    guest *admin = guest_join(&t, KERF_FORMAT_MSGPACK);
    assert_int_equal(kerf_value_get(ask(&t, admin, "'sleep':true"), "asleep")->count, 0);
    table_run(&t, 90);
    assert_answer(&t, admin, "{'type':'inspect','sleep':true}", "'bodies':3,'awake':0,'weapons':[],'asleep':[2,3]");
    table_close(&t);
}

TEST(a_box_collides_as_twelve_edges_and_a_ball_as_rings_on_its_surface) {
    table t;
    table_open(&t, RESTING, true);
    const kerf_value *parts =
        kerf_value_get(ask(&t, guest_join(&t, KERF_FORMAT_JSON), "'parts':['crate',99,3]"), "parts");
    assert_int_equal(parts->count, 2);
    assert_int_equal(kerf_value_get(&parts->items[0], "edges")->count, 2 * 12);
    const double radii[] = {sqrt(0.75), 0.5};
    for (size_t i = 0; i < 2; i++) {
        const kerf_value *ends = kerf_value_get(&parts->items[i], "edges");
        for (const kerf_value *end = ends->items; end < ends->items + ends->count; end++)
            assert_near(hypot(number_at(end, 0), hypot(number_at(end, 1), number_at(end, 2))), radii[i], 1e-6);
    }
    table_close(&t);
}

TEST(the_tiles_are_those_of_the_clients_own_interest) {
    table t;
    table_open(&t, RESTING, true);
    guest *admin = guest_join(&t, KERF_FORMAT_JSON);
    assert_null(kerf_value_get(ask(&t, admin, "'tiles':true"), "tiles"));
    guest_say(admin, "{'type':'subscribe','encoding':'plain','interest':{'radius':5}}");
    table_settle(&t);
    all_heard(admin);
    const kerf_value *tiles = kerf_value_get(ask(&t, admin, "'tiles':true"), "tiles");
    assert_int_equal(tiles->count, 2); /* the floor's and the ball's */
    assert_contains(kerf_value_to_json(tiles, &scratch_arena), "{\"center\":[0,0,0],\"size\":16,\"entities\":1}");
    table_close(&t);
}

TEST(tick_times_are_those_of_the_turns_that_stepped) {
    table t;
    table_open(&t, "{}", false);
    for (uint64_t milliseconds = 1; milliseconds <= 3; milliseconds += 2) {
        kerf_room_begin_turn(&t.room, true);
        kerf_room_run_turn(&t.room);
        kerf_room_end_turn(&t.room, 0, milliseconds * KERF_SECOND / 1000);
    }
    guest *first = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(&t, first, "{'type':'inspect'}", "'tick_ms':2,'max_tick_ms':3");
    table_close(&t);
}

TEST(a_player_inspects_only_what_is_in_its_sight) {
    table t;
    table_open(&t, RESTING, false);
    guest *player = guest_enter(&t, "'role':'player'");
    table_run(&t, 90);
    const kerf_value *answer = ask(&t, player, "'sleep':true,'contacts':true,'parts':['crate']");
    assert_contains(kerf_value_to_json(answer, &scratch_arena), scratch_json("'bodies':2,'awake':0"));
    assert_contains(kerf_value_to_json(answer, &scratch_arena), scratch_json("'asleep':[3]"));
    assert_int_equal(kerf_value_list(kerf_value_get(answer, "contacts")).count, 1); /* under the ball */
    assert_int_equal(kerf_value_list(kerf_value_get(answer, "parts")).count, 0);
    table_close(&t);
}

TEST(one_who_comes_late_is_told_of_a_cloud_while_it_rises_and_a_player_only_of_a_near_one) {
    table t;
    table_open(&t, RESTING, false);
    guest *admin = guest_join(&t, KERF_FORMAT_JSON);
    assert_answer(
        &t, admin,
        "{'type':'explode','position':[900,0,0],'radius':1,'impulse':1,'cloud':true,'cloud_size':{'duration':1}}", OK);
    table_run(&t, 30);
    guest *late = guest_enter(&t, "'role':'spectator'"), *player = guest_enter(&t, "'role':'player'");
    const kerf_value *answer = assert_answer(&t, late, "{'type':'get_clouds'}", "[{'cloud':{'position':[900,0,0]");
    assert_near(kerf_value_number(kerf_value_get(kerf_value_at(kerf_value_get(answer, "clouds"), 0), "age"), 0), 0.5,
                0.02);
    assert_answer(&t, player, "{'type':'get_clouds'}", "'clouds':[]");
    table_run(&t, 30);
    assert_answer(&t, late, "{'type':'get_clouds'}", "'clouds':[]");
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_contacts_under_a_crate_lie_at_its_corners_and_bear_its_weight),
        cmocka_unit_test(bodies_are_listed_once_they_sleep),
        cmocka_unit_test(a_box_collides_as_twelve_edges_and_a_ball_as_rings_on_its_surface),
        cmocka_unit_test(the_tiles_are_those_of_the_clients_own_interest),
        cmocka_unit_test(tick_times_are_those_of_the_turns_that_stepped),
        cmocka_unit_test(a_player_inspects_only_what_is_in_its_sight),
        cmocka_unit_test(one_who_comes_late_is_told_of_a_cloud_while_it_rises_and_a_player_only_of_a_near_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
