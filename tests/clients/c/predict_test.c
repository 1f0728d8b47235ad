/* The prediction library through its flat interface, as another language would call it. */
#include "kerf/predict.h"
#include "support/check.h"
#include "support/random.h"

#define STANDING 0.91 /* half its height, and its skin */

static const kerf_predict_character hero = {.id = 9,
                                            .mass = 80,
                                            .layers = 1,
                                            .collides_with = 1,
                                            .radius = 0.3,
                                            .height = 1.8,
                                            .gravity = -9.81,
                                            .step_height = 0.35,
                                            .max_slope = 0.8,
                                            .jump_speed = 5,
                                            .acceleration = 1e6,
                                            .air_acceleration = 10,
                                            .push_force = 500,
                                            .tick_rate = 60,
                                            .time_scale = 1,
                                            .state = {.position = {0, STANDING, 0},
                                                      .rotation = {0, 0, 0, 1},
                                                      .ground_normal = {0, 1, 0},
                                                      .ground = 1,
                                                      .grounded = 1}};
static const kerf_predict_body floor_body = {
    .id = 1, .layers = 1, .collides_with = 1, .shape = 7, .radius = 30, .rotation = {0, 0, 0, 1}};
static const kerf_predict_body wall = {.id = 2,
                                       .layers = 1,
                                       .collides_with = 1,
                                       .shape = 3,
                                       .radius = 3,
                                       .position = {10.5, 0, 0},
                                       .rotation = {0, 0, 0, 1}};
static const kerf_predict_move east = {.velocity = {12, 0, 0}};

/* A strip from x = -1 to 19, in squares of 1 m. */
static void give_floor(kerf_predictor *predictor) {
    double vertices[42][3] = {{0}};
    uint32_t triangles[20][6];
    for (uint32_t i = 0; i < 42; i++) {
        uint32_t column = i / 2;
        vertices[i][0] = column - 1.0;
        vertices[i][2] = i % 2 - 0.5;
    }
    for (uint32_t i = 0; i < 120; i++)
        triangles[i / 6][i % 6] = i / 6 * 2 + (const uint32_t[]){0, 1, 2, 2, 1, 3}[i % 6];
    kerf_predictor_give_mesh(predictor, vertices[0], 42, triangles[0], 40);
}

/* Returns how many shapes were asked for. */
static int show(kerf_predictor *predictor, const kerf_predict_character *character, const kerf_predict_body *other) {
    kerf_predictor_begin(predictor, character);
    int first = kerf_predictor_offer(predictor, other);
    if (first) kerf_predictor_give_primitive(predictor, KERF_PREDICT_BOX, (const double[]){1, 4, 4});
    int second = kerf_predictor_offer(predictor, &floor_body);
    if (second) give_floor(predictor);
    kerf_predictor_reconcile(predictor);
    return first + second;
}

static kerf_vec3 place_of(const kerf_predictor *predictor) {
    kerf_predict_state state;
    assert_true(kerf_predictor_state(predictor, &state));
    return vec3(state.position[0], state.position[1], state.position[2]);
}

TEST(it_walks_along_a_mesh_to_a_wall_unless_their_layers_differ) {
    for (int layers = 1; layers <= 2; layers++) {
        kerf_predictor *predictor = kerf_predictor_create();
        kerf_predict_body other = wall;
        other.layers = layers;
        show(predictor, &hero, &other);
        for (int i = 0; i < 100; i++) kerf_predictor_advance(predictor, &east);
        assert_int_equal(kerf_predictor_pending(predictor), 60);
        assert_vec3_near(place_of(predictor), vec3(layers == 1 ? 10 - 0.31 : 12, STANDING, 0), 0.001);
        kerf_predictor_destroy(predictor);
    }
}

TEST(a_shape_is_asked_for_once_and_only_when_it_is_near) {
    kerf_predictor *predictor = kerf_predictor_create();
    kerf_predict_body far = wall;
    far.position[0] = 100;
    assert_int_equal(show(predictor, &hero, &far), 1);
    assert_int_equal(show(predictor, &hero, &wall), 1);
    assert_int_equal(show(predictor, &hero, &wall), 0);
    for (int i = 0; i < 1000; i++) assert_int_equal(show(predictor, &hero, &far), 0);
    assert_int_equal(show(predictor, &hero, &wall), 1);
    kerf_predictor_destroy(predictor);
}

TEST(moves_that_are_answered_or_withdrawn_are_not_applied_again) {
    kerf_predictor *predictor = kerf_predictor_create();
    kerf_predict_character heard = hero;
    heard.state.sequence = INT32_MAX;
    show(predictor, &heard, &wall);
    heard.state.sequence = UINT32_MAX - 1;
    show(predictor, &heard, &wall);
    for (uint32_t i = 0; i < 5; i++) assert_int_equal(kerf_predictor_advance(predictor, &east), UINT32_MAX + i);
    kerf_predictor_withdraw(predictor, 2);
    heard.state.sequence = 0;
    heard.state.position[0] = 0.4;
    show(predictor, &heard, &wall);
    assert_int_equal(kerf_predictor_pending(predictor), 2);
    assert_near(place_of(predictor).x, 0.8, 0.001);
    double pose[7];
    assert_true(kerf_predictor_pose(predictor, 0.5, pose));
    assert_near(pose[0], 0.9, 0.001); /* where it was drawn before the correction */

    kerf_predictor_begin(predictor, NULL);
    assert_false(kerf_predictor_pose(predictor, 1, pose));
    kerf_predictor_destroy(predictor);
}

static void spoil(void *row, size_t size, random_stream *random) {
    static const double values[] = {NAN, INFINITY, -1e300, 1e300, 1e9, -1, 0, 1e-300};
    size_t at = random_below(random, (uint32_t)(size / sizeof(double)));
    if (random_below(random, 2)) ((double *)row)[at] = values[random_below(random, 8)];
}

TEST(numbers_that_make_no_sense_leave_no_trace) {
    random_stream random = {.seed = 1};
    kerf_predictor *predictor = kerf_predictor_create();
    for (int round = 0; round < 600; round++) {
        kerf_predict_character character = hero;
        kerf_predict_body body = wall;
        kerf_predict_move move = east;
        body.position[0] = 1;
        body.ticks = round % 2;
        character.id += floor(round / 4.0);
        spoil(&character, sizeof character, &random);
        spoil(&body, sizeof body, &random);
        spoil(&move, sizeof move, &random);
        show(predictor, &character, &body);
        kerf_predictor_advance(predictor, &move);
    }
    kerf_predictor_begin(predictor, &hero);
    kerf_predict_body torn = wall;
    torn.shape = 8;
    assert_true(kerf_predictor_offer(predictor, &torn));
    kerf_predictor_give_mesh(predictor, (const double[3]){0}, 1, (const uint32_t[]){0, 0, 1}, 1);
    show(predictor, &hero, &torn);
    for (int i = 0; i < 60; i++) kerf_predictor_advance(predictor, &east);
    assert_vec3_near(place_of(predictor), vec3(12, STANDING, 0), 0.001);
    kerf_predictor_destroy(predictor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_walks_along_a_mesh_to_a_wall_unless_their_layers_differ),
        cmocka_unit_test(a_shape_is_asked_for_once_and_only_when_it_is_near),
        cmocka_unit_test(moves_that_are_answered_or_withdrawn_are_not_applied_again),
        cmocka_unit_test(numbers_that_make_no_sense_leave_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
