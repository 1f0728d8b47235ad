/* What a subscriber is told of, and at what cost. */
#include "watcher.h"

#define SPACE "'gravity':[0,0,0],'substeps':1"

/* Balls along x, numbered from 1. */
static const char *row_of(int count, double spacing, const char *fields) {
    const char *row = "";
    for (int i = 0; i < count; i++) row = scratch_text("%s,{'position':[%f,0,0],%s" BALL "}", row, spacing * i, fields);
    return row + 1;
}

static void run(table *t, watcher *w, int ticks) {
    for (int i = 0; i < ticks; i++) {
        table_tick(t);
        watcher_read(w);
    }
}

static void look_from(watcher *w, table *t, double x) {
    watcher_say(w, t, scratch_text("{'type':'set_interest','interest':{'center':[%f,0,0],'radius':20}}", x));
    run(t, w, 1);
}

TEST(the_edge_has_a_margin_and_a_shape_goes_once) {
    table t;
    table_open(&t, "{" SPACE ",'bodies':[{" BALL "},{'position':[500,0,0]," CUBE "}]}", false);
    watcher w = {0};
    watcher_join(&w, &t, "'rate':60,'interest':{'center':[30,0,0],'radius':20}");
    watcher_read(&w);
    assert_int_equal(w.feed.mirror.entities.count + w.shapes, 0);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 6; i++) {
            look_from(&w, &t, i % 2 ? 23.5 : 20);
            assert_non_null(watched(&w, 1)->mesh);
        }
        look_from(&w, &t, 30);
        assert_null(watched(&w, 1));
    }
    assert_int_equal(w.shapes, 1);
    assert_int_equal(w.full_snapshots, 1);
    watcher_free(&w);
    table_close(&t);
}

TEST(a_large_body_is_seen_from_wherever_it_reaches) {
    table t;
    table_open(&t, "{'bodies':[" GROUND ",{'motion':'static'," BALL "}]}", false);
    watcher w = {0};
    watcher_join(&w, &t, "'rate':60,'interest':{'center':[195,5,-195],'radius':10}");
    watcher_read(&w);
    assert_non_null(watched(&w, 1));
    assert_null(watched(&w, 2));
    look_from(&w, &t, 240);
    assert_null(watched(&w, 1));
    watcher_free(&w);
    table_close(&t);
}

TEST(a_camera_sees_ahead_and_close_around) {
    table t;
    table_open(&t,
               scratch_text("{" SPACE ",'bodies':[%s,{'position':[240,0,70]," BALL "},{'position':[240,70,0]," BALL
                            "}]}",
                            row_of(11, 40, "")),
               false);
    watcher w = {0};
    /* From the sixth, along +x, with 90° across and 37° upwards. */
    watcher_join(&w, &t,
                 "'interest':{'center':[200,0,0],'radius':130,'fov':0.65,'aspect':3,'around':45,'rotation':[0,-0."
                 "7071068,0,0.7071068]}");
    watcher_read(&w);
    for (kerf_id id = 1; id <= 13; id++) assert_int_equal(watched(&w, id) != NULL, id >= 5 && id <= 9);
    watcher_free(&w);
    table_close(&t);
}

TEST(a_players_sight_bounds_its_interest_and_follows_its_body) {
    table t;
    table_open(&t,
               scratch_text("{" SPACE ",'bodies':[%s,{'name':'me','position':[0,3,0],'velocity':[600,0,0]," BALL "}]}",
                            row_of(5, 100, "")),
               false);
    watcher w = {0};
    watcher_join(&w, &t, "'rate':60");
    w.guest->session.mailbox->sight = (kerf_sight){.radius = 25, .character = "me"};
    watcher_say(&w, &t, "{'type':'subscribe','rate':60,'interest':{'center':[400,0,0],'radius':1e6}}");
    for (kerf_id near = 2; near <= 5; near++) {
        run(&t, &w, 10);
        for (kerf_id id = 1; id <= 6; id++) assert_int_equal(watched(&w, id) != NULL, id == near || id == 6);
    }
    watcher_free(&w);
    table_close(&t);
}

TEST(events_and_joints_are_told_only_where_they_can_be_seen) {
    table t;
    table_open(&t,
               scratch_text("{" SPACE ",'bodies':[%s],'joints':[{'type':'ball','b':1},{'type':'ball','b':2}]}",
                            row_of(2, 200, "")),
               false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON), *actor = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'subscribe','rate':0.1,'interest':{'radius':10}}");
    table_settle(&t);
    for (int i = 0; i < 4; i++) guest_hear(g);
    assert_int_equal(kerf_value_get(assert_heard(g, "'joints':[{'id':3,"), "joints")->count, 1);
    assert_heard(g, "'full':true,'data':'");
    for (int x = 200; x >= 0; x -= 200) {
        guest_say(actor, scratch_text("{'type':'spawn','body':{'position':[%d,5,0]," BALL "}}", x));
        guest_say(actor, scratch_text("{'type':'remove','target':%d}", 3 + x / 200));
        table_tick(&t);
    }
    assert_heard(g, "'event':'spawned','tick':2,'id':6");
    assert_heard(g, "'event':'removed','tick':2,'id':3");
    assert_null(guest_hear(g));
    table_close(&t);
}

TEST(within_a_budget_the_nearest_go_first_and_none_starves) {
    enum { BALLS = 40, BUDGET = 4000, SECONDS = 10 };
    for (int plain = 0; plain < 2; plain++) {
        table t;
        const char *balls = row_of(BALLS, 16, "'velocity':[0,0.1,0],'angular_velocity':[1,2,3],");
        table_open(&t, scratch_text("{" SPACE ",'bodies':[%s]}", balls), false);
        watcher w = {0};
        int budget = plain ? 4 * BUDGET : BUDGET / 2;
        watcher_join(
            &w, &t,
            scratch_text("'encoding':'%s','budget':%d,'interest':{'radius':1000}", plain ? "plain" : "packed", budget));
        watcher_read(&w);
        w.bytes = 0;
        for (uint64_t tick = 3; tick <= 60 * SECONDS; tick += 3) {
            run(&t, &w, 3);
            assert_int_equal(watched(&w, 1)->tick, tick);
            assert_place_is_close(watched(&w, 1)->position, body_with_id(t.stage.simulation.world, 1).position);
        }
        assert_between((double)w.bytes, 0.8 * budget * SECONDS, 1.05 * budget * SECONDS);
        for (kerf_id id = 1; id <= BALLS; id++) {
            assert_above((double)watched(&w, id)->tick, 60 * SECONDS / 2.0);
            assert_near(watched(&w, id)->position.y, 0.1 * (double)watched(&w, id)->tick / 60, 0.001);
        }
        watcher_free(&w);
        table_close(&t);
    }
}

TEST(those_who_see_the_same_share_one_packet_and_sleepers_add_nothing_to_it) {
    table t;
    table_open(
        &t,
        scratch_text("{" SPACE ",'bodies':[{'position':[0,9,0],'velocity':[0,1,0]," BALL "},%s]}", row_of(100, 2, "")),
        false);
    watcher first = {0}, second = {0};
    watcher_join(&first, &t, "'interest':{'radius':500}");
    run(&t, &first, 61);
    watcher_join(&second, &t, "'interest':{'center':[9,9,9],'radius':900}");
    run(&t, &first, 2);
    watcher_read(&second);
    for (int i = 0; i < 3; i++) table_tick(&t);
    const kerf_packets *queue = &first.guest->session.mailbox->queue;
    assert_int_equal(queue->count, 1);
    assert_ptr_equal(queue->items[0], second.guest->session.mailbox->queue.items[0]);
    assert_below((double)queue->items[0]->bytes.count, 50);
    assert_int_equal(first.full_snapshots, 1);
    watcher_free(&first);
    watcher_free(&second);
    table_close(&t);
}

TEST(a_paused_room_says_so_and_answers_a_change_of_interest) {
    table t;
    table_open(&t, scratch_text("{" SPACE ",'bodies':[%s]}", row_of(2, 200, "")), false);
    watcher w = {0};
    watcher_join(&w, &t, "'interest':{'radius':10}");
    watcher_read(&w);
    watcher_say(&w, &t, "{'type':'pause'}");
    assert_heard(w.guest, "'type':'ok'");
    assert_heard(w.guest, "'type':'heartbeat','tick':0,'paused':true");
    look_from(&w, &t, 200);
    assert_null(watched(&w, 1));
    assert_non_null(watched(&w, 2));
    watcher_free(&w);
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_edge_has_a_margin_and_a_shape_goes_once),
        cmocka_unit_test(a_large_body_is_seen_from_wherever_it_reaches),
        cmocka_unit_test(a_camera_sees_ahead_and_close_around),
        cmocka_unit_test(a_players_sight_bounds_its_interest_and_follows_its_body),
        cmocka_unit_test(events_and_joints_are_told_only_where_they_can_be_seen),
        cmocka_unit_test(within_a_budget_the_nearest_go_first_and_none_starves),
        cmocka_unit_test(those_who_see_the_same_share_one_packet_and_sleepers_add_nothing_to_it),
        cmocka_unit_test(a_paused_room_says_so_and_answers_a_change_of_interest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
