/* What `inspect` tells of contacts, sleep, collision parts, tiles and tick times. */
#include "company.h"

#define RESTING                                                                                                        \
    "{'bodies':[{'motion':'static','position':[0,-1,0],'shape':{'type':'box','size':[200,2,200]}},"                    \
    "{'name':'crate','mass':10,'position':[40,0.5,0]," CUBE "},"                                                       \
    "{'name':'ball','mass':1,'position':[0,0.5,0],'shape':{'type':'sphere','radius':0.5}}],'players':{}}"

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

TEST(a_player_may_not_inspect) {
    table t;
    table_open(&t, RESTING, false);
    guest *first = guest_enter(&t, "'role':'player'");
    assert_answer(&t, first, "{'type':'inspect'}", "'code':'forbidden'");
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_contacts_under_a_crate_lie_at_its_corners_and_bear_its_weight),
        cmocka_unit_test(bodies_are_listed_once_they_sleep),
        cmocka_unit_test(a_box_collides_as_twelve_edges_and_a_ball_as_rings_on_its_surface),
        cmocka_unit_test(the_tiles_are_those_of_the_clients_own_interest),
        cmocka_unit_test(tick_times_are_those_of_the_turns_that_stepped),
        cmocka_unit_test(a_player_may_not_inspect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
