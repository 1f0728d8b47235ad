/* The same bits from the bare controller, from any threads, and after any restore. */
#include "support/check.h"
#include "support/effort.h"
#include "support/walkers.h"

enum { MAX_OBSTACLES = 64, WALKERS = 4 };

static double dunes(double x, double z) { return 0.4 * sin(x) * cos(0.7 * z) - 0.5; }

static kerf_world *playground(uint64_t seed, uint32_t threads) {
    random_stream random = {.seed = seed};
    kerf_world_def settings = kerf_world_def_default();
    kerf_world *world = NULL;
    must(kerf_world_create(&settings, (kerf_execution){.threads = threads}, &world, NULL));
    add(world, fixed_at(ground_shape(40, 20, dunes), 0, 0, 0));
    for (int i = 0; i < 30; i++) {
        kerf_vec3 at = random_vector(&random, -5, 5);
        kerf_body_def def = body_at(any_shape(&random, 1), at.x, 0.4 + 0.1 * at.y, at.z);
        def.rotation = random_rotation(&random);
        def.motion = i % 3 ? KERF_DYNAMIC : i % 2 ? KERF_STATIC : KERF_KINEMATIC;
        def.sensor = i % 12 == 0 || i == 3;
        def.mass = i % 2 ? 10 : 300;
        if (def.motion != KERF_STATIC) def.velocity = vec3(-0.5 * at.x, 0, -0.5 * at.z);
        if (def.motion != KERF_STATIC) def.angular_velocity = random_direction(&random);
        add(world, def);
    }
    return world;
}

/* Towards the middle, more or less. */
static kerf_move any_move(random_stream *random, kerf_vec3 position) {
    kerf_move move = {.velocity = vec3_sub(random_vector(random, -5, 5), position),
                      .sequence = (uint32_t)random->drawn};
    move.jump = !random_below(random, 4);
    if (random_below(random, 2)) move.facing = move.velocity;
    if (!random_below(random, 4)) move.velocity = VEC3_ZERO;
    return move;
}

static size_t list_obstacles(const kerf_world *world, kerf_id walker, kerf_obstacle *obstacles) {
    size_t count = 0, cursor = 0;
    for (kerf_body_state body; kerf_body_next(world, &cursor, &body);) {
        if (body.id == walker || body.sensor) continue;
        obstacles[count++] = (kerf_obstacle){.id = body.id,
                                             .shape = body.shape,
                                             .position = body.position,
                                             .rotation = body.rotation,
                                             .center = body.center,
                                             .velocity = body.velocity,
                                             .angular_velocity = body.angular_velocity,
                                             .mass = body.motion == KERF_DYNAMIC ? body.mass : 0};
    }
    return count;
}

TEST(a_client_that_knows_the_bodies_predicts_every_bit) {
    for (uint64_t seed = 1; seed <= SAMPLED(4); seed++) {
        random_stream random = {.seed = seed};
        kerf_world *world = playground(seed, 1);
        kerf_id id = add_walker(world, 0, 2, 0);
        kerf_obstacle obstacles[MAX_OBSTACLES];
        kerf_character_setting setting = {kerf_character_def_default(),
                                          WALKER_RADIUS,
                                          WALKER_HEIGHT,
                                          KERF_CHARACTER_MASS,
                                          -9.81,
                                          60,
                                          obstacles,
                                          0,
                                          1};
        kerf_character_state predicted = walker_state(world, id);
        kerf_move move = {0};
        int on_bodies = 0;
        for (int tick = 0; tick < 600; tick++) {
            move.jump = false;
            if (tick % 20 == 0) {
                move = any_move(&random, predicted.position);
                assert_ok(kerf_character_move(world, id, &move, NULL));
            }
            setting.obstacle_count = list_obstacles(world, id, obstacles);
            assert_ok(kerf_character_advance(&setting, &move, &predicted, NULL));
            kerf_world_step(world);
            kerf_character_state state = walker_state(world, id);
            assert_memory_equal(&state, &predicted, offsetof(kerf_character_state, grounded) + sizeof(bool));
            assert_int_equal(state.sequence, move.sequence);
            assert_above(state.position.y, 0);
            on_bodies += state.ground > 1;
        }
        assert_true(on_bodies > 0);
        kerf_world_destroy(world);
    }
}

TEST(the_bare_controller_checks_what_it_is_given) {
    kerf_obstacle obstacle = {.id = 1};
    kerf_character_setting setting = {kerf_character_def_default(), 0.3, 1.8, 80, -9.81, 60, &obstacle, 1, 1};
    kerf_character_state state = {.rotation = QUAT_IDENTITY};
    kerf_error error;
    assert_int_equal(kerf_character_advance(&setting, &(kerf_move){0}, &state, &error), KERF_INVALID);
    assert_string_equal(error.place, "obstacles[0].shape");
}

static void command(kerf_world *world, kerf_id first, int tick) {
    random_stream random = {.seed = (uint64_t)tick};
    kerf_id id = first + random_below(&random, WALKERS);
    kerf_character_state state;
    if (!kerf_character_get(world, id, &state)) return;
    kerf_move move = any_move(&random, state.position);
    if (tick % 5 == 0) assert_ok(kerf_character_move(world, id, &move, NULL));
    if (tick % 70 == 1)
        assert_ok(kerf_body_set(world, id, &(kerf_body_change){.position = &(kerf_vec3){0, 3, 0}}, NULL));
    if (tick == 120) cut_with(world, state.position, vec3(1, 0.2, 0));
    if (tick == 200) assert_ok(kerf_body_remove(world, id, NULL));
}

static kerf_world *restored(kerf_world *world, uint32_t threads) {
    size_t size;
    void *save = kerf_world_save(world, &size);
    kerf_world_destroy(world);
    assert_ok(kerf_world_restore(save, size, (kerf_execution){.threads = threads}, &world, NULL));
    kerf_save_free(save);
    return world;
}

static uint64_t hash_sensor_events(const kerf_world *world, size_t *count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < kerf_event_count(world); i++) {
        kerf_event event = kerf_event_at(world, i);
        if (event.type != KERF_EVENT_SENSOR_ENTER && event.type != KERF_EVENT_SENSOR_EXIT) continue;
        hash = kerf_hash_u64(kerf_hash_u64(kerf_hash_u64(hash, event.type), event.body), event.other);
        ++*count;
    }
    return hash;
}

TEST(a_world_restored_at_every_tick_with_any_threads_goes_on_the_same) {
    kerf_world *worlds[] = {playground(7, 1), playground(7, 3)};
    kerf_id first = 0;
    for (size_t k = 0; k < 2; k++) {
        first = add_walker_course(worlds[k], vec3(-8, 0, 8));
        for (int i = 1; i < WALKERS; i++) add_walker(worlds[k], i, 2, 0);
    }
    size_t events = 0;
    for (int tick = 0; tick < 260; tick++) {
        for (size_t k = 0; k < 2; k++) command(worlds[k], first, tick);
        worlds[1] = restored(worlds[1], 1 + (uint32_t)tick % 3);
        kerf_world_forget_events(worlds[0]);
        kerf_ray_def ray = kerf_ray_def_default();
        ray.direction.x = 1;
        assert_ok(kerf_world_raycast(worlds[0], &ray, &(kerf_query_hit){0}, 1, &(size_t){0}, NULL));
        for (size_t k = 0; k < 2; k++) kerf_world_step(worlds[k]);
        assert_int_equal(kerf_world_hash(worlds[1]), kerf_world_hash(worlds[0]));
        assert_int_equal(hash_sensor_events(worlds[1], &events), hash_sensor_events(worlds[0], &events));
    }
    assert_true(events > 40);
    for (size_t k = 0; k < 2; k++) kerf_world_destroy(worlds[k]);
}

TEST(the_course_takes_its_walker_through_the_sensor_and_over_the_step) {
    kerf_world *world = world_on_earth();
    kerf_id id = add_walker_course(world, VEC3_ZERO);
    size_t events = 0;
    for (int tick = 0; tick < 200; tick++) {
        kerf_world_step(world);
        hash_sensor_events(world, &events);
    }
    assert_int_equal(events, 2);
    assert_above(walker_state(world, id).position.x, 6);
    assert_above(state_of(world, id - 1).position.x, 6);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_that_knows_the_bodies_predicts_every_bit),
        cmocka_unit_test(the_bare_controller_checks_what_it_is_given),
        cmocka_unit_test(a_world_restored_at_every_tick_with_any_threads_goes_on_the_same),
        cmocka_unit_test(the_course_takes_its_walker_through_the_sensor_and_over_the_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
