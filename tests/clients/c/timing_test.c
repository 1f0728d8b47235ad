/* The clock, frames between snapshots, and the predicted character. */
#include "c/clock.h"
#include "c/frame.h"
#include "c/prediction.h"
#include "math/angles.h"
#include "support/random.h"
#include "watcher.h"

TEST(the_drawn_tick_runs_evenly_behind_snapshots_that_jitter) {
    random_stream random = {.seed = 1};
    kerf_clock clock = {.tick_rate = 60, .interval = 3};
    kerf_clock_set(&clock, 600, false, 1, 0);
    uint64_t next = 600;
    double arrival = 0, last = 0;
    for (int frame = 0; frame < 1440; frame++) {
        double now = frame / 144.0;
        for (; arrival <= now; next += 3) {
            kerf_clock_hear(&clock, next, 0, 1, now);
            arrival = (double)(next + 3 - 600) / 60 + random_between(&random, 0, 0.04);
        }
        double shown = kerf_clock_show(&clock, now), truth = 600 + 60 * now;
        if (now > 3) {
            assert_near(shown - last, 60 / 144.0, 0.11 * 60 / 144);
            assert_between(truth - shown, 3, 9);
            assert_near(kerf_clock_tick(&clock, now), truth, 1);
        }
        last = shown;
    }
}

TEST(the_clock_stops_in_a_pause_and_slows_with_an_overloaded_room) {
    kerf_clock clock = {.tick_rate = 60, .interval = 3};
    kerf_clock_set(&clock, 0, false, 1, 0);
    kerf_clock_hear(&clock, 60, 1, 1, 1);
    kerf_clock_set(&clock, 61, true, 1, 1.02);
    assert_near(kerf_clock_tick(&clock, 9), 61, 0);
    assert_near(kerf_clock_show(&clock, 9), 60, 0);
    kerf_clock_set(&clock, 61, false, 0.5, 10);
    assert_near(kerf_clock_tick(&clock, 11), 91, 1e-9);
    kerf_clock_hear(&clock, 30, 0.5, 1, 11); /* a recording, wound back */
    assert_between(kerf_clock_show(&clock, 11), 20, 30);
}

TEST(frames_follow_the_motion_and_swap_a_body_for_its_pieces_at_their_tick) {
    table t;
    table_open(&t,
               "{'gravity':[0,0,0],'air':{'density':0},'bodies':[{'velocity':[6,0,0],'angular_velocity':[0,12,0]," CUBE
               "},{'position':[0,9,0]," CUBE
               "}],'soft_bodies':[{'type':'rope','from':[0,5,0],'to':[1,5,0],'segments':2,"
               "'velocity':[0,0,3]}],'script':[{'tick':13,'type':'cut','target':1,'point':[0,0,0],'normal':[0,1,0]},"
               "{'tick':12,'type':'set','target':2,'velocity':[6,0,0]}]}",
               false);
    kerf_weapon_def weapon = kerf_weapon_def_default();
    kerf_fire_def shot = kerf_fire_def_default();
    weapon.name = shot.weapon = "gun";
    shot.origin = vec3(0, -5, 0);
    shot.direction = &(kerf_vec3){1, 0, 0};
    assert_ok(kerf_weapon_add(t.stage.simulation.world, &weapon, NULL));
    assert_ok(kerf_world_fire(t.stage.simulation.world, &shot, NULL, NULL));
    watcher w = {.feed.mirror.memory = 30};
    watcher_join(&w, &t, "'rate':10");
    for (int i = 0; i < 18; i++) table_tick(&t);
    watcher_read(&w);

    const kerf_client_frame *frame = kerf_frame_of(&w.feed.mirror, 7.5, 0, (kerf_pose){0}, &scratch_arena);
    assert_int_equal(frame->body_count, 2);
    assert_place_is_close(frame->bodies[0]->position, vec3(0, 9, 0));
    assert_place_is_close(frame->bodies[1]->position, vec3(0.75, 0, 0));
    assert_below(degrees_between(frame->bodies[1]->rotation, quat_about(vec3(0, 1, 0), 1.5)), 0.2);
    assert_non_null(frame->bodies[1]->mesh);
    assert_place_is_close(frame->soft_bodies[0]->positions[2], vec3(1, 5, 0.375));
    assert_place_is_close(frame->projectiles[0]->position, vec3(125, -5, 0));
    frame = kerf_frame_of(&w.feed.mirror, 15, 0, (kerf_pose){0}, &scratch_arena);
    assert_place_is_close(frame->bodies[0]->position, vec3(0.3, 9, 0));
    assert_int_equal(kerf_frame_of(&w.feed.mirror, 18, 0, (kerf_pose){0}, &scratch_arena)->body_count, 3);
    watcher_free(&w);
    table_close(&t);
}

enum { LAG = 8, WALK_TICKS = 240 };

/* Over a step and a mesh's slope, on to a moving platform and along a wall, with a jump. */
#define COURSE                                                                                                         \
    "{'bodies':[" GROUND "," HERO ",{'motion':'static','position':[2,0.1,0],'shape':{'type':'box','size':[1,0.2,9]}}," \
    "{'motion':'static','position':[4,0,0],'shape':{'type':'hull','points':[[0,0,-4],[0,0,4],[2,0,-4],[2,0,4],[2,0.6," \
    "-4],[2,0.6,4]]}},"                                                                                                \
    "{'motion':'kinematic','position':[9,0.1,0],'velocity':[0,0,0.5],'shape':{'type':'box','size':[4,0.2,9]}},"        \
    "{'motion':'static','position':[12,1,0],'shape':{'type':'box','size':[1,2,40]}},"                                  \
    "{'motion':'static','position':[1,1,0],'layers':2,'collides_with':2," CUBE "}]}"

/* Moves reach the server LAG ticks late. Notes each prediction as it is first made, and returns the server's states. */
static void walk(int shove_tick, kerf_vec3 *predicted, kerf_vec3 *drawn, kerf_vec3 *real) {
    table t;
    table_open(&t, COURSE, false);
    kerf_world *world = t.stage.simulation.world;
    watcher w = {.feed.mirror.memory = 30};
    watcher_join(&w, &t, "'rate':20");
    kerf_prediction prediction = {.tick_rate = 60, .time_scale = 1};
    kerf_move moves[WALK_TICKS + LAG];
    for (int i = 0; i < 6; i++) table_tick(&t);
    for (int i = 0; i < WALK_TICKS + LAG; i++) {
        if (watcher_read(&w)) kerf_prediction_reconcile(&prediction, &w.feed.mirror);
        kerf_prediction_follow(&prediction, &w.feed.mirror, (kerf_client_target){.name = "hero"});
        moves[i] = (kerf_move){.velocity = {4, 0, 0.5}, .jump = i == 10};
        moves[i].sequence = kerf_prediction_advance(&prediction, &moves[i]);
        if (i < WALK_TICKS) predicted[i] = prediction.state.position;
        if (i < WALK_TICKS) drawn[i] = kerf_prediction_pose(&prediction, 1).position;
        kerf_vec3 aside = vec3_add(body_with_id(world, 2).position, vec3(0, 0, -1));
        if (i == shove_tick) assert_ok(kerf_body_set(world, 2, &(kerf_body_change){.position = &aside}, NULL));
        if (i >= LAG) assert_ok(kerf_character_move(world, 2, &moves[i - LAG], NULL));
        table_tick(&t);
        if (i >= LAG) real[i - LAG] = body_with_id(world, 2).position;
    }
    kerf_prediction_free(&prediction);
    watcher_free(&w);
    table_close(&t);
}

TEST(a_predicted_character_is_where_the_server_will_put_it) {
    kerf_vec3 predicted[WALK_TICKS], drawn[WALK_TICKS], real[WALK_TICKS];
    walk(-1, predicted, drawn, real);
    for (int i = 0; i < WALK_TICKS; i++) assert_vec3_near(predicted[i], real[i], 0.02);
    assert_near(real[WALK_TICKS - 1].x, 11.5 - 0.3 - KERF_CHARACTER_SKIN, 0.01);
}

TEST(a_correction_is_taken_at_once_and_drawn_gradually) {
    kerf_vec3 predicted[WALK_TICKS], drawn[WALK_TICKS], real[WALK_TICKS];
    walk(200, predicted, drawn, real);
    assert_above(vec3_distance(predicted[199], real[199]), 0.9);
    for (int i = 204; i < WALK_TICKS; i++) assert_vec3_near(predicted[i], real[i], 0.02);
    for (int i = 1; i < WALK_TICKS; i++) assert_vec3_near(drawn[i], drawn[i - 1], 0.25);
    assert_vec3_near(drawn[WALK_TICKS - 1], real[WALK_TICKS - 1], 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drawn_tick_runs_evenly_behind_snapshots_that_jitter),
        cmocka_unit_test(the_clock_stops_in_a_pause_and_slows_with_an_overloaded_room),
        cmocka_unit_test(frames_follow_the_motion_and_swap_a_body_for_its_pieces_at_their_tick),
        cmocka_unit_test(a_predicted_character_is_where_the_server_will_put_it),
        cmocka_unit_test(a_correction_is_taken_at_once_and_drawn_gradually),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
