/* What subscribers get. */
#include "server/table.h"
#include "support/random.h"

enum { MAX_IDS = 4096 };

/* A client's picture of the world, built as docs/protocol.md says. */
typedef struct mirror {
    bool shapes[MAX_IDS], materials[MAX_IDS], described[MAX_IDS], present[MAX_IDS];
    kerf_vec3 positions[MAX_IDS];
    uint64_t tick;
} mirror;

static size_t index_of(const kerf_value *number) {
    double index = kerf_value_number(number, -1);
    assert_between(index, 0, MAX_IDS - 1);
    return (size_t)index;
}

static void learn_once(bool *known, const kerf_value *object) {
    size_t id = index_of(kerf_value_get(object, "id"));
    assert_false(known[id]);
    known[id] = true;
}

static void take_snapshot(mirror *view, const kerf_value *snapshot) {
    view->tick = index_of(kerf_value_get(snapshot, "tick"));
    if (kerf_value_get(snapshot, "full")->truth) memset(view->present, 0, sizeof view->present);
    const kerf_value *bodies = kerf_value_get(snapshot, "bodies"), *removed = kerf_value_get(snapshot, "removed");
    for (size_t i = 0; i < bodies->count; i++) {
        size_t id = index_of(kerf_value_get(&bodies->items[i], "id"));
        const kerf_value *position = kerf_value_get(&bodies->items[i], "position")->items;
        assert_true(view->described[id]);
        view->present[id] = true;
        view->positions[id] = vec3(position[0].number, position[1].number, position[2].number);
    }
    for (size_t i = 0; i < removed->count; i++) {
        assert_true(view->present[index_of(&removed->items[i])]);
        view->present[index_of(&removed->items[i])] = false;
    }
}

static void read_all(guest *g, mirror *view) {
    for (const kerf_value *message; (message = guest_hear(g));) {
        const char *type = kerf_value_get(message, "type")->text;
        const kerf_value *bodies = kerf_value_get(message, "bodies");
        if (strcmp(type, "shape") == 0) learn_once(view->shapes, message);
        if (strcmp(type, "material") == 0) learn_once(view->materials, message);
        if (strcmp(type, "snapshot") == 0) take_snapshot(view, message);
        for (size_t i = 0; strcmp(type, "bodies") == 0 && i < bodies->count; i++) {
            learn_once(view->described, &bodies->items[i]);
            assert_true(view->shapes[index_of(kerf_value_get(&bodies->items[i], "shape"))]);
            assert_true(view->materials[index_of(kerf_value_get(&bodies->items[i], "material"))]);
        }
    }
}

static void expect_true_picture(const mirror *view, const kerf_world *world) {
    assert_int_equal(view->tick, kerf_world_tick(world));
    for (kerf_id id = 1; id < MAX_IDS; id++) {
        kerf_body_state body;
        assert_int_equal(view->present[id], kerf_body_get(world, id, &body));
        if (view->present[id]) assert_vec3_near(view->positions[id], body.position, 0);
    }
}

TEST(a_subscriber_is_told_what_it_needs_to_draw_and_then_only_of_changes) {
    table t;
    table_open(&t,
               "{'materials':{'oak':{'color':'#a73'}},'gravity':[0,0,0],'bodies':[{'name':'a','material':'oak','data':["
               "1]," CUBE "},"
               "{'motion':'static','material':'oak','position':[9,0,0]," CUBE "}]}",
               false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'subscribe','encoding':'plain','rate':30}");
    guest_say(g, "{'type':'cut','target':'a','point':[0,0,0],'normal':[1,0,0]}");
    table_tick(&t);
    table_tick(&t);
    assert_heard(g, "{'type':'ok','tick':0,'encoding':'plain','interval':2}");
    assert_int_equal(kerf_value_get(assert_heard(g, "'type':'shape','id':1"), "triangles")->count, 12);
    assert_heard(g, "{'type':'material','id':1,'density':1000,'friction':0.6,'restitution':0,'rolling_resistance':0,'"
                    "hardness':1,'axis':[0,1,0],'cap_size':1,'name':'oak',"
                    "'color':'#a73'}");
    assert_heard(g, "[{'id':1,'name':'a','motion':'dynamic','mass':1000,'shape':1,'material':1,'data':[1]},"
                    "{'id':2,'motion':'static','shape':1,'material':1}]");
    assert_heard(g, "'tick':0,'full':true,'bodies':[{'id':1,'position':[0,0,0],'rotation':[0,0,0,1]},{'id':2,");
    assert_heard(g, "{'type':'ok','tick':0}");
    assert_heard(g, "{'type':'event','event':'cut','tick':1,'body':1,'pieces':[3,4]}");
    assert_true(kerf_value_get(assert_heard(g, "'type':'shape','id':2"), "caps")->count >= 2);
    assert_heard(g, "'type':'shape','id':3");
    assert_heard(g, "'shape':3,'material':1,'data':[1]}");
    const kerf_value *snapshot = assert_heard(g, "'soft_bodies':[],'projectiles':[],'removed':[1]}");
    assert_int_equal(kerf_value_get(snapshot, "bodies")->count, 2);
    assert_null(guest_hear(g));
    table_close(&t);
}

static const char *random_command(random_stream *random) {
    uint32_t target = 2 + random_below(random, 60);
    kerf_vec3 v = random_vector(random, -3, 3);
    switch (random_below(random, 6)) {
    case 0: return scratch_text("{'type':'remove','target':%u}", target);
    case 1: return scratch_text("{'type':'set','target':%u,'position':[%f,2,%f]}", target, v.x, v.z);
    case 2:
        return scratch_text("{'type':'cut','target':%u,'point':[%f,0,0],'normal':[0.1,1,%f]}", target, v.x, v.z / 9);
    case 3:
        return scratch_text(
            "{'type':'spawn','body':{'motion':'%s','position':[%f,0.5,%f],'material':{'density':%u}," CUBE "}}",
            v.y > 0 ? "static" : "dynamic", 3 * v.x, 3 * v.z, 100 + target % 3);
    default: return "{'type':'ping'}";
    }
}

TEST(every_subscribers_picture_is_true_through_changes_stalls_and_late_joins) {
    static const int intervals[] = {1, 3, 3, 10};
    enum { WATCHERS = KERF_COUNT_OF(intervals) };
    random_stream random = {.seed = 3};
    table t;
    table_open(&t, "{'bodies':[{'motion':'static','position':[0,-1,0],'shape':{'type':'box','size':[99,2,99]}}]}",
               false);
    guest *actor = guest_join(&t, KERF_FORMAT_JSON), *watchers[WATCHERS] = {0};
    mirror *views = KERF_ARENA_NEW(&scratch_arena, mirror, WATCHERS);
    size_t compared = 0;
    for (uint64_t tick = 1; tick <= 300; tick++) {
        size_t chosen = random_below(&random, 12 * WATCHERS), stalled = tick / 7 % (2 * WATCHERS);
        if (chosen < WATCHERS) {
            if (watchers[chosen]) guest_leave(watchers[chosen]);
            watchers[chosen] = guest_join(&t, (kerf_format)(tick % 2));
            memset(&views[chosen], 0, sizeof *views);
        }
        if (chosen < 2 * WATCHERS && watchers[chosen % WATCHERS])
            guest_say(watchers[chosen % WATCHERS], scratch_text("{'type':'subscribe','encoding':'plain','rate':%d}",
                                                                60 / intervals[chosen % WATCHERS]));
        guest_say(actor, random_command(&random));
        kerf_mailbox *slow = stalled < WATCHERS && watchers[stalled] ? watchers[stalled]->session.mailbox : NULL;
        if (slow) slow->unsent += 2 * KERF_LAGGING_BYTES;
        table_tick(&t);
        if (slow) slow->unsent -= 2 * KERF_LAGGING_BYTES;
        for (size_t i = 0; i < WATCHERS; i++) {
            if (!watchers[i]) continue;
            read_all(watchers[i], &views[i]);
            if (i == stalled || tick % (uint64_t)intervals[i]) continue;
            expect_true_picture(&views[i], t.stage.simulation.world);
            compared++;
        }
    }
    assert_true(compared > 200);
    table_close(&t);
}

static void open_drifting(table *t, bool paused) {
    const char *bodies = "{" CUBE "}";
    for (int i = 1; i < 200; i++)
        bodies = scratch_text("%s,{'position':[%d,0,0],'angular_velocity':[1,2,3]," CUBE "}", bodies, 3 * i);
    table_open(t, scratch_text("{'substeps':1,'bodies':[%s]}", bodies), paused);
}

TEST(a_reader_that_stalls_costs_a_bounded_amount_and_then_catches_up) {
    for (int paused = 0; paused < 2; paused++) {
        table t;
        open_drifting(&t, paused);
        guest *g = guest_join(&t, KERF_FORMAT_JSON);
        guest_say(g, "{'type':'subscribe','encoding':'plain','rate':60}");
        guest_say(g, paused ? "{'type':'step','ticks':350}" : "{'type':'ping'}");
        for (int i = 0; i < 80; i++) table_tick(&t);
        double limit = (double)(paused ? KERF_CLOGGED_BYTES : KERF_LAGGING_BYTES);
        assert_between((double)g->session.mailbox->unsent, limit, limit + 100000);

        mirror *view = KERF_ARENA_ZEROED(&scratch_arena, mirror, 1);
        read_all(g, view);
        assert_true(view->tick < t.room.tick);
        table_tick(&t);
        read_all(g, view);
        expect_true_picture(view, t.stage.simulation.world);
        table_close(&t);
    }
}

TEST(a_reader_whose_events_pile_up_learns_what_it_missed) {
    table t;
    table_open(&t, "{'gravity':[0,0,0],'bodies':[{" CUBE "},{'position':[9,0,0]," CUBE "}]}", false);
    guest *g = guest_join(&t, KERF_FORMAT_JSON), *actor = guest_join(&t, KERF_FORMAT_JSON);
    guest_say(g, "{'type':'subscribe','encoding':'plain','rate':60}");
    table_tick(&t);
    while (guest_hear(g)) continue;
    g->session.mailbox->unsent += 2 * KERF_LAGGING_BYTES;
    guest_say(actor, "{'type':'remove','target':1}");
    table_tick(&t);
    t.room.turn.audience.subscribers.items[0].late_event_bytes += KERF_LATE_EVENT_BYTES;
    guest_say(actor, "{'type':'remove','target':2}");
    table_tick(&t);
    g->session.mailbox->unsent -= 2 * KERF_LAGGING_BYTES;
    table_tick(&t);
    assert_heard(g, "'event':'removed','tick':2,'id':1");
    assert_heard(g, "'tick':4,'full':true,'dropped_shapes':[1],'dropped_materials':[1],"
                    "'missed':{'since':1,'events':1,'removed':[1,2]},'bodies':[]");
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subscriber_is_told_what_it_needs_to_draw_and_then_only_of_changes),
        cmocka_unit_test(every_subscribers_picture_is_true_through_changes_stalls_and_late_joins),
        cmocka_unit_test(a_reader_that_stalls_costs_a_bounded_amount_and_then_catches_up),
        cmocka_unit_test(a_reader_whose_events_pile_up_learns_what_it_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
