/* Work for subscribers that is kept off the tick, or spread over several. */
#include "server/room/company.h"

enum { BALLS = 12 }; /* each of its own size and about a thousand triangles: more than one turn packs */

static const char *balls_at(int x) {
    const char *bodies = "";
    for (int i = 0; i < BALLS; i++)
        bodies = scratch_text("%s%s{'position':[%d,%d,0],'shape':{'type':'sphere','radius':0.%d}}", bodies,
                              i ? "," : "", x + i % 4, i / 4, 20 + i);
    return bodies;
}

static void open_balls(table *t, int x, bool paused) {
    table_open(t, scratch_text("{'gravity':[0,0,0],'bodies':[%s]}", balls_at(x)), paused);
}

static bool has_news(const guest *g) { return g->session.mailbox->queue.count > 0; }

/* Returns the next snapshot, and counts the shapes before it. */
static const kerf_value *hear_snapshot(guest *g, size_t *shapes) {
    for (*shapes = 0;;) {
        const kerf_value *message = guest_hear(g);
        assert_non_null(message);
        const char *type = kerf_value_get(message, "type")->text;
        if (strcmp(type, "snapshot") == 0) return message;
        *shapes += strcmp(type, "shape") == 0;
    }
}

static void expect_whole_world(guest *g, uint64_t tick) {
    size_t shapes;
    assert_heard(g, scratch_text("'type':'ok','tick':%d,'encoding'", (int)tick));
    const kerf_value *snapshot = hear_snapshot(g, &shapes);
    assert_true(kerf_value_get(snapshot, "full")->truth);
    assert_int_equal(kerf_value_whole(kerf_value_get(snapshot, "tick")), tick);
    assert_int_equal(shapes, BALLS);
}

TEST(a_room_ticks_on_while_it_packs_shapes_for_a_newcomer_who_then_gets_all_at_once) {
    for (int way = 0; way < 4; way++) {
        bool plain = way & 1, overloaded = way & 2;
        table t;
        open_balls(&t, 0, false);
        guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
        guest_say(g, scratch_text("{'type':'subscribe','encoding':'%s'}", plain ? "plain" : "packed"));
        guest_say(g, "{'type':'ping','req':7}");
        table_advance(&t);
        for (int turn = 0; !has_news(g); turn++) {
            assert_true(turn <= 2 * BALLS && kerf_room_has_work(&t.room));
            table_turn(&t, overloaded || turn % 2);
        }
        assert_true(t.room.tick > 0);
        expect_whole_world(g, t.room.tick);
        table_settle(&t);
        assert_heard(g, "'req':7");
        table_close(&t);
    }
}

TEST(a_paused_room_lets_a_newcomer_in_within_one_turn) {
    table t;
    open_balls(&t, 0, false);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK), *admin = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'subscribe'}");
    table_advance(&t);
    table_turn(&t, false);
    assert_false(has_news(g));
    guest_say(admin, "{'type':'pause'}");
    table_advance(&t);
    table_turn(&t, false);
    expect_whole_world(g, 0);
    table_close(&t);
}

TEST(newcomers_who_wait_are_not_held_up_by_later_commands_or_by_one_who_has_left) {
    table t;
    open_balls(&t, 0, false);
    guest *guests[3], *admin = guest_join(&t, KERF_FORMAT_JSON);
    for (size_t i = 0; i < KERF_COUNT_OF(guests); i++) guests[i] = guest_join(&t, KERF_FORMAT_MSGPACK);
    for (size_t i = 0; i < KERF_COUNT_OF(guests); i++) guest_say(guests[i], "{'type':'subscribe'}");
    table_advance(&t);
    table_turn(&t, false);
    guest_leave(guests[0]);
    guest_say(admin, "{'type':'remove','target':1}");
    table_settle(&t);
    expect_whole_world(guests[1], 0);
    expect_whole_world(guests[2], 0);
    table_close(&t);
}

/* An overloaded room has no turns between its ticks. */
static void spawn_balls_and_tick(table *t, guest *admin) {
    for (int i = 0; i < BALLS / 2; i++)
        guest_say(admin, scratch_text("{'type':'spawn','body':{'position':[%d,9,%d],"
                                      "'shape':{'type':'sphere','radius':0.4%d%d}}}",
                                      i, (int)t->room.tick, (int)t->room.tick, i));
    table_advance(t);
    table_turn(t, true);
}

TEST(where_shapes_are_made_faster_than_they_are_packed_the_queue_of_newcomers_waits_only_once) {
    table t;
    open_balls(&t, 0, false);
    guest *guests[3], *admin = guest_join(&t, KERF_FORMAT_JSON);
    for (size_t i = 0; i < KERF_COUNT_OF(guests); i++)
        guests[i] = guest_join(&t, i == 1 ? KERF_FORMAT_JSON : KERF_FORMAT_MSGPACK);
    /* None can use the messages that were made for another. */
    for (size_t i = 0; i < KERF_COUNT_OF(guests); i++)
        guest_say(guests[i], scratch_text("{'type':'subscribe','encoding':'%s'}", i == 2 ? "plain" : "packed"));
    spawn_balls_and_tick(&t, admin);
    t.room.turn.audience.join_waited = KERF_MAX_PACKING_STEPS - 1; /* as if that had gone on */
    for (size_t i = 0; i < KERF_COUNT_OF(guests); i++) {
        assert_false(has_news(guests[i]));
        spawn_balls_and_tick(&t, admin);
        assert_heard(guests[i], OK);
    }
    table_close(&t);
}

TEST(a_crowded_tile_that_comes_into_view_is_packed_between_two_snapshots) {
    table t;
    size_t shapes;
    open_balls(&t, 800, false);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
    guest_say(g, "{'type':'subscribe','rate':60,'interest':{'radius':20}}");
    guest_say(g, "{'type':'set_interest','interest':{'center':[800,0,0],'radius':20}}");
    table_run(&t, 2);
    for (size_t tick = 0; tick <= 2; tick++) {
        hear_snapshot(g, &shapes);
        assert_int_equal(shapes, tick == 2 ? BALLS : 0);
    }
    table_close(&t);
}

TEST(a_reader_that_has_stalled_comes_back_once_the_shapes_that_it_lacks_are_packed) {
    table t;
    size_t shapes;
    table_open(&t, STILL, false);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK), *admin = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'subscribe','rate':60}");
    table_settle(&t);
    hear_snapshot(g, &shapes);
    g->session.mailbox->unsent += 2 * KERF_LAGGING_BYTES;
    for (int i = 0; i < BALLS; i++)
        guest_say(admin, scratch_text("{'type':'spawn','body':{'position':[%d,9,0],"
                                      "'shape':{'type':'sphere','radius':0.%d}}}",
                                      i, 20 + i));
    table_tick(&t);
    g->session.mailbox->unsent -= 2 * KERF_LAGGING_BYTES;
    table_run(&t, 2);
    const kerf_value *snapshot = hear_snapshot(g, &shapes);
    assert_int_equal(shapes, BALLS);
    assert_int_equal(kerf_value_whole(kerf_value_get(snapshot, "tick")), 3);
    assert_true(kerf_value_get(snapshot, "full")->truth && kerf_value_get(snapshot, "missed"));
    table_close(&t);
}

TEST(pieces_of_pieces_since_the_last_snapshot_are_coded_from_the_shape_that_the_client_has) {
    table t;
    size_t shapes = 0;
    table_open(&t, STILL, false);
    guest *g = guest_join(&t, KERF_FORMAT_MSGPACK), *admin = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'subscribe','rate':20}");
    table_settle(&t);
    hear_snapshot(g, &shapes);
    assert_answer(&t, admin, "{'type':'cut','point':[0,0,0],'normal':[1,0,0]}", OK);
    assert_answer(&t, admin, "{'type':'cut','point':[0,0,0],'normal':[0,1,0]}", OK);
    table_tick(&t);
    shapes = 0;
    for (const kerf_value *message; (message = guest_hear(g));) {
        if (strcmp(kerf_value_get(message, "type")->text, "shape") != 0) continue;
        assert_int_equal(kerf_value_whole(kerf_value_get(message, "parent")), 1);
        shapes++;
    }
    assert_int_equal(shapes, 4);
    assert_int_equal(t.room.turn.audience.catalog.assets.shapes.by_id.count, 4);
    table_close(&t);
}

TEST(a_move_needs_no_turn_before_the_tick_that_applies_it) {
    table t;
    table_open(&t, "{'bodies':[{'shape':{'type':'capsule','radius':0.3,'height':1.8},'character':{}}]}", false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'move','target':1,'velocity':[1,0,0]}");
    table_advance(&t);
    assert_false(kerf_room_has_work(&t.room));
    table_turn(&t, true);
    assert_heard(g, "{'type':'ok','tick':0}");
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_ticks_on_while_it_packs_shapes_for_a_newcomer_who_then_gets_all_at_once),
        cmocka_unit_test(a_paused_room_lets_a_newcomer_in_within_one_turn),
        cmocka_unit_test(newcomers_who_wait_are_not_held_up_by_later_commands_or_by_one_who_has_left),
        cmocka_unit_test(where_shapes_are_made_faster_than_they_are_packed_the_queue_of_newcomers_waits_only_once),
        cmocka_unit_test(a_crowded_tile_that_comes_into_view_is_packed_between_two_snapshots),
        cmocka_unit_test(a_reader_that_has_stalled_comes_back_once_the_shapes_that_it_lacks_are_packed),
        cmocka_unit_test(pieces_of_pieces_since_the_last_snapshot_are_coded_from_the_shape_that_the_client_has),
        cmocka_unit_test(a_move_needs_no_turn_before_the_tick_that_applies_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
