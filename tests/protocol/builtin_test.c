/* Each built-in scene does what it shows, and replays. */
#include "server/recorded.h"

#define GRAVITY 9.81

static kerf_world *open_recorded(kerf_stage *stage, const char *name) {
    *stage = (kerf_stage){0};
    assert_ok(kerf_stage_open(stage, name, (kerf_execution){0}, NULL));
    assert_ok(kerf_simulation_record(&stage->simulation, scratch_path("builtin.kerf"), true, NULL));
    return stage->simulation.world;
}

/* From the start, and from a keyframe. */
static void close_and_replay(kerf_stage *stage) {
    uint64_t hash = kerf_world_hash(stage->simulation.world);
    kerf_stage_free(stage);
    for (uint64_t from = 0; from <= 600; from += 600) {
        played result = verify(scratch_path("builtin.kerf"), from);
        assert_ok(result.status);
        assert_true(result.first == from && result.last > 600 && result.hash == hash);
    }
}

static double uprightness(kerf_body_state body) { return quat_rotate(body.rotation, vec3(0, 1, 0)).y; }

TEST(the_ragdoll_tumbles_down_the_stairs_and_lands_whole) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "ragdoll");
    for (uint64_t tick = 1; tick <= 660; tick++) {
        run_until(&stage, tick);
        kerf_joint_state joint;
        for (size_t cursor = 0; kerf_joint_next(world, &cursor, &joint);)
            assert_vec3_near(joint.anchor_a, joint.anchor_b, tick < 660 ? 0.05 : 0.005);
    }
    assert_int_equal(kerf_joint_count(world), 9);
    kerf_body_state torso = body_called(world, "torso");
    assert_between(torso.position.y, 0.09, 0.6);
    assert_below(vec3_length(torso.velocity), 0.01);
    close_and_replay(&stage);
}

TEST(the_rope_bridges_banks_bear_the_weight_of_its_planks_and_its_load) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "rope_bridge");
    size_t ropes = kerf_joint_count(world);
    run_until(&stage, 900);
    assert_int_equal(kerf_joint_count(world), ropes);
    double weight = 0, lift = 0;
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
        if (body.motion == KERF_DYNAMIC) weight += GRAVITY * body.mass;
    kerf_joint_state rope;
    for (size_t cursor = 0; kerf_joint_next(world, &cursor, &rope);)
        if (!rope.a) lift += rope.force.y;
    assert_near(lift / weight, 1, 0.05);
    assert_between(body_called(world, "crate").position.y, 3.3, 3.8);
    close_and_replay(&stage);
}

TEST(the_walker_rides_the_platform_pushes_the_crates_and_reaches_the_goal) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "course");
    kerf_id walker = kerf_body_find(world, "walker");
    run_until(&stage, 370);
    kerf_character_state state;
    assert_true(kerf_character_get(world, walker, &state) && state.ground == kerf_body_find(world, "platform"));
    int inside = 0;
    for (uint64_t tick = 371; tick <= 1000; tick++) {
        run_until(&stage, tick);
        for (size_t i = 0; i < kerf_event_count(world); i++) {
            kerf_event event = kerf_event_at(world, i);
            if (event.other == walker)
                inside += (event.type == KERF_EVENT_SENSOR_ENTER) - (event.type == KERF_EVENT_SENSOR_EXIT);
        }
    }
    assert_int_equal(inside, 1);
    assert_vec3_near(body_with_id(world, walker).position, vec3(36, 0.91, 1.5), 0.5);
    assert_above(body_called(world, "near_crate").position.x, 32);
    close_and_replay(&stage);
}

TEST(the_car_stays_on_its_wheels_travels_and_stops) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "car");
    double travelled = 0, highest = 0;
    for (uint64_t tick = 1; tick <= 1200; tick++) {
        run_until(&stage, tick);
        kerf_body_state car = body_called(world, "car");
        assert_above(uprightness(car), 0.9);
        assert_above(car.position.y, 0.3);
        travelled += vec3_length(car.velocity) / 60;
        highest = real_max(highest, car.position.y);
    }
    assert_above(travelled, 120);
    assert_above(highest, 3.5);
    assert_below(vec3_length(body_called(world, "car").velocity), 0.05);
    close_and_replay(&stage);
}

TEST(the_glider_goes_far_for_the_height_that_it_loses_and_lands_upright) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "glider");
    kerf_vec3 start = body_called(world, "glider").position;
    run_until(&stage, 1200);
    kerf_body_state glider = body_called(world, "glider");
    assert_between(vec3_distance(glider.position, start) / (start.y - glider.position.y), 12, 40);
    assert_above(glider.position.x, 20);
    run_until(&stage, 2460);
    glider = body_called(world, "glider");
    assert_above(uprightness(glider), 0.9);
    assert_below(vec3_length(glider.velocity), 0.1);
    close_and_replay(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ragdoll_tumbles_down_the_stairs_and_lands_whole),
        cmocka_unit_test(the_rope_bridges_banks_bear_the_weight_of_its_planks_and_its_load),
        cmocka_unit_test(the_walker_rides_the_platform_pushes_the_crates_and_reaches_the_goal),
        cmocka_unit_test(the_car_stays_on_its_wheels_travels_and_stops),
        cmocka_unit_test(the_glider_goes_far_for_the_height_that_it_loses_and_lands_upright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
