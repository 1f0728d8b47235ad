/* Sensors' events. */
#include "support/check.h"
#include "support/walkers.h"

#include <inttypes.h>

/* Steps, and compares the sensors' events with a text: "+1:2 " is body 2 entering sensor 1, and "-1:2 " its exit. */
static void expect_events(kerf_world *world, int ticks, const char *want) {
    char text[512] = "";
    for (int tick = 0; tick < ticks; tick++) {
        kerf_world_step(world);
        for (size_t i = 0; i < kerf_event_count(world); i++) {
            kerf_event event = kerf_event_at(world, i);
            if (event.type != KERF_EVENT_SENSOR_ENTER && event.type != KERF_EVENT_SENSOR_EXIT) continue;
            size_t used = strlen(text);
            snprintf(text + used, sizeof text - used, "%c%" PRIu64 ":%" PRIu64 " ",
                     event.type == KERF_EVENT_SENSOR_ENTER ? '+' : '-', event.body, event.other);
        }
    }
    assert_string_equal(text, want);
}

static kerf_id add_flying(kerf_world *world, kerf_body_def def, double speed) {
    def.velocity.x = speed;
    return add(world, def);
}

static void place(kerf_world *world, kerf_id id, kerf_vec3 position) {
    assert_ok(kerf_body_set(world, id, &(kerf_body_change){.position = &position}, NULL));
}

TEST(a_body_enters_and_leaves_in_the_ticks_that_its_speed_gives) {
    kerf_world *world = world_in_space();
    add(world, sensor_at(cube_shape(2), 0, 0, 0));
    kerf_id ball = add_flying(world, body_at(ball_shape(0.5), -2.55, 0, 0), 6);
    expect_events(world, 10, "");
    expect_events(world, 1, "+1:2 ");
    expect_events(world, 29, "");
    expect_events(world, 1, "-1:2 ");
    assert_vec3_near(state_of(world, ball).velocity, vec3(6, 0, 0), 0);
    kerf_world_destroy(world);
}

TEST(what_crosses_within_a_tick_raises_both_in_order_of_ids) {
    kerf_world *world = world_in_space();
    add(world, sensor_at(box_shape(0.01, 2, 2), 8, 0, 0));
    add(world, sensor_at(ball_shape(1), 4, 0, 0));
    add_flying(world, body_at(ball_shape(0.05), 0, 0.5, 0), 1000);
    add_flying(world, body_at(ball_shape(0.05), 0, 0.9, 0.9), 1000);
    kerf_body_def spinning = body_at(cube_shape(0.1), 0, -0.5, 0);
    spinning.angular_velocity.z = 100;
    add_flying(world, spinning, 1000);
    add_flying(world, body_at(ball_shape(0.05), 0, 1.06, 0), 1000);
    expect_events(world, 1, "+1:3 -1:3 +1:4 -1:4 +1:5 -1:5 +2:3 -2:3 +2:5 -2:5 ");
    expect_events(world, 5, "");
    kerf_world_destroy(world);
}

TEST(sleep_raises_nothing_and_a_moving_sensor_finds_sleepers) {
    kerf_world *world = world_on_earth();
    kerf_id sensor = add(world, sensor_at(cube_shape(3), 0, 0, 0)), box = add(world, body_at(cube_shape(1), 0, 1, 0));
    add(world, floor_def());
    expect_events(world, 120, "+1:2 ");
    assert_false(state_of(world, box).awake);
    place(world, sensor, vec3(9, 0, 0));
    expect_events(world, 5, "-1:2 ");
    place(world, sensor, vec3(-9, 0, 0));
    expect_events(world, 5, "");
    kerf_body_def patrol = sensor_at(cube_shape(1), -5, 0.5, 0);
    patrol.motion = KERF_KINEMATIC;
    add_flying(world, patrol, 600);
    expect_events(world, 5, "+4:2 -4:2 ");
    place(world, sensor, vec3(1, 0, 0));
    expect_events(world, 5, "+1:2 ");
    assert_false(state_of(world, box).awake);
    kerf_world_destroy(world);
}

TEST(a_teleport_crosses_nothing_and_layers_choose_what_is_sensed) {
    kerf_world *world = world_in_space();
    kerf_body_def sensor = sensor_at(cube_shape(2), 0, 0, 0), other = body_at(ball_shape(0.1), 0.5, 0, 0);
    sensor.collides_with = 1;
    other.layers = 2;
    add(world, sensor);
    kerf_id ball = add(world, body_at(ball_shape(0.1), -5, 0, 0));
    add(world, other);
    add(world, sensor_at(cube_shape(0.1), 0, 0.9, 0));
    expect_events(world, 2, "");
    place(world, ball, vec3(5, 0, 0));
    expect_events(world, 2, "");
    place(world, ball, VEC3_ZERO);
    expect_events(world, 2, "+1:2 ");
    place(world, ball, vec3(500, 0, 0));
    expect_events(world, 2, "-1:2 ");
    kerf_world_destroy(world);
}

TEST(a_cut_or_a_removal_raises_an_exit) {
    kerf_world *world = world_in_space();
    kerf_id sensor = add(world, sensor_at(cube_shape(4), 0, 0, 0));
    add(world, body_at(cube_shape(1), 0, 0, 0));
    expect_events(world, 1, "+1:2 ");
    cut_with(world, VEC3_ZERO, vec3(1, 0, 0));
    expect_events(world, 1, "-1:2 +1:3 +1:4 ");
    assert_ok(kerf_body_remove(world, 3, NULL));
    expect_events(world, 1, "-1:3 ");
    assert_ok(kerf_body_remove(world, sensor, NULL));
    expect_events(world, 1, "-1:4 ");
    kerf_world_destroy(world);
}

TEST(characters_and_kinematic_bodies_are_sensed) {
    kerf_world *world = world_on_earth();
    add(world, sensor_at(cube_shape(1), 2, 1, 0));
    walk(world, add_walker(world, 0, 0, 0), 3, 0);
    kerf_body_def mover = body_at(cube_shape(0.2), -8, 1, 0);
    mover.motion = KERF_KINEMATIC;
    add_flying(world, mover, 3);
    add(world, floor_def());
    expect_events(world, 240, "+1:2 -1:2 +1:3 -1:3 ");
    kerf_world_destroy(world);
}

TEST(enters_and_exits_alternate_and_agree_with_overlaps) {
    enum { BODIES = 20 };
    random_stream random = {.seed = 1};
    kerf_world *world = world_on_earth();
    kerf_overlap_def zone = kerf_overlap_def_default();
    zone.shape = state_of(world, add(world, sensor_at(dumbbell_shape(3), 0, 0, 0))).shape;
    for (int i = 0; i < BODIES; i++) {
        kerf_vec3 at = random_vector(&random, -3, 3);
        kerf_body_def def = body_at(any_shape(&random, 0.5), at.x, at.y + 5, at.z / 2);
        def.material.restitution = 0.7;
        add(world, def);
    }
    zone.filter.ignore = add(world, floor_def());
    bool inside[BODIES + 2] = {0};
    size_t events = 0;
    for (int tick = 0; tick < 300; tick++) {
        kerf_world_step(world);
        for (size_t i = 0; i < kerf_event_count(world); i++) {
            kerf_event event = kerf_event_at(world, i);
            if (event.type == KERF_EVENT_SPAWNED) continue;
            assert_int_equal(inside[event.other], event.type == KERF_EVENT_SENSOR_EXIT);
            inside[event.other] = !inside[event.other];
            events++;
        }
        kerf_query_hit hits[BODIES];
        size_t count;
        assert_ok(kerf_world_overlap(world, &zone, hits, BODIES, &count, NULL));
        for (size_t i = 0; i < count; i++) assert_true(inside[hits[i].body] || hits[i].depth < 1e-4);
    }
    assert_true(events > BODIES);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_enters_and_leaves_in_the_ticks_that_its_speed_gives),
        cmocka_unit_test(what_crosses_within_a_tick_raises_both_in_order_of_ids),
        cmocka_unit_test(sleep_raises_nothing_and_a_moving_sensor_finds_sleepers),
        cmocka_unit_test(a_teleport_crosses_nothing_and_layers_choose_what_is_sensed),
        cmocka_unit_test(a_cut_or_a_removal_raises_an_exit),
        cmocka_unit_test(characters_and_kinematic_bodies_are_sensed),
        cmocka_unit_test(enters_and_exits_alternate_and_agree_with_overlaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
