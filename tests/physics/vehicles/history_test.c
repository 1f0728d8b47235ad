/* Machines that are cut, saved and restored. */
#include "base/bytes.h"
#include "proving.h"

static kerf_event last_event(const kerf_world *world) { return kerf_event_at(world, kerf_event_count(world) - 1); }

static void cut_one(kerf_world *world, kerf_id id, kerf_vec3 offset, kerf_vec3 normal) {
    kerf_cut_def cut = kerf_cut_def_default();
    cut.target = id;
    cut.point = vec3_add(state_of(world, id).position, offset);
    cut.normal = normal;
    assert_ok(kerf_world_cut(world, &cut, NULL));
    assert_int_equal(last_event(world).type, KERF_EVENT_CUT);
}

TEST(a_car_cut_in_two_keeps_each_wheel_on_its_half_and_the_engine_on_the_larger) {
    kerf_world *world = plain_at_rate(60);
    car_plan plan = plan_car(VEC3_ZERO);
    plan.body.name = "car";
    kerf_id car = add_planned_car(world, plan);
    drive(world, car, (kerf_drive_input){.throttle = 0.5});
    wait_for(world, 1);
    kerf_vec3 hubs[4];
    for (size_t i = 0; i < 4; i++) hubs[i] = wheel_of(world, car, i).position;
    cut_one(world, car, vec3(0, 0, 0.3), vec3(0, 0, 1));
    kerf_event cut = last_event(world);
    kerf_id front = kerf_body_find(world, "car"), rear = cut.pieces[cut.pieces[0] == front];
    assert_false(kerf_vehicle_get(world, car, &(kerf_vehicle_state){0}));
    for (size_t i = 0; i < 4; i++) {
        kerf_id half = i < 2 ? front : rear;
        kerf_drive_input input;
        assert_int_equal(vehicle_of(world, half).wheel_count, 2);
        assert_int_equal(wheel_of(world, half, i % 2).index, i);
        assert_vec3_near(wheel_of(world, half, i % 2).position, hubs[i], 1e-9);
        assert_true(kerf_body_controls(world, half, &input));
        assert_near(input.throttle, i < 2 ? 0.5 : 0, 0);
        assert_int_equal(vehicle_of(world, half).engine_speed > 0, i < 2);
    }
    wait_for(world, 6);
    assert_below(speed_of(world, rear), 0.1);
    assert_below(state_of(world, front).position.z, state_of(world, rear).position.z - 3);
    kerf_world_destroy(world);
}

TEST(a_severed_wing_stops_obeying_and_the_rest_rolls_towards_the_stump) {
    kerf_world *world = world_on_earth();
    kerf_id glider = add_glider(world, VEC3_ZERO);
    drive(world, glider, (kerf_drive_input){.roll = -0.5});
    cut_one(world, glider, vec3(1, 0, 0), vec3(1, 0, 0));
    kerf_event cut = last_event(world);
    assert_int_equal(cut.piece_count, 2);
    bool first = state_of(world, cut.pieces[0]).position.x > 1;
    kerf_id wing = cut.pieces[!first], rest = cut.pieces[first];
    assert_int_equal(wing_of(world, wing, 0).index, RIGHT_WING);
    assert_false(kerf_wing_get(world, wing, 1, &(kerf_wing_state){0}));
    assert_near(wing_of(world, wing, 0).deflection, 0, 0);
    assert_near(wing_of(world, rest, 0).deflection, -0.04, 1e-12);
    assert_int_equal(wing_of(world, rest, 2).index, FIN);
    wait_for(world, 0.3);
    assert_below(state_of(world, rest).angular_velocity.z, -0.1);
    kerf_world_destroy(world);
}

enum { DRIVEN = 2, RAFT, RIDER, PARKED, GLIDER, AIRPLANE, PLATFORM, PASSENGER };

static double gentle_hills(double x, double z) { return (x * x - z * z) / 4000; }

static kerf_world *fairground(kerf_execution execution) {
    kerf_world_def def = kerf_world_def_default();
    kerf_world *world = NULL;
    must(kerf_world_create(&def, execution, &world, NULL));
    add(world, fixed_at(ground_shape(120, 8, gentle_hills), 0, 0, 0));
    add_driving_car(world, vec3(0, 0.1, 0));
    add(world, body_at(box_shape(5, 0.3, 8), -10, 0.3, 0));
    add_car(world, vec3(-10, 0.5, 0));
    add_car(world, vec3(-20, 0.2, 0));
    add_glider(world, vec3(0, 30, 0));
    add_airplane(world, vec3(30, 0.2, 30));
    kerf_body_def platform = body_at(box_shape(8, 1, 8), -40, 3, 0);
    platform.motion = KERF_KINEMATIC;
    add(world, platform);
    add_car(world, vec3(-40, 3.5, 0));
    return world;
}

static void play(kerf_world *world, int tick) {
    if (tick == 5) drive(world, AIRPLANE, (kerf_drive_input){.throttle = 1, .steer = 0.1, .pitch = 0.3});
    if (tick == 20) drive(world, GLIDER, (kerf_drive_input){.roll = 0.5, .flaps = 1});
    if (tick == 150) drive(world, RIDER, (kerf_drive_input){.throttle = -1, .handbrake = 0.2});
    if (tick == 160) must(kerf_body_set(world, PLATFORM, &(kerf_body_change){.velocity = &(kerf_vec3){1, 1, 0}}, NULL));
    if (tick == 170) must(kerf_world_set_wind(world, vec3(5, 0, 3), NULL));
    if (tick == 180) cut_one(world, DRIVEN, VEC3_ZERO, vec3(1, 0, 0.2));
    if (tick == 190) cut_one(world, GLIDER, vec3(1, 0, 0), vec3(1, 0, 0));
    if (tick == 200) must(kerf_body_remove(world, RAFT, NULL));
    if (tick == 210) must(kerf_body_impulse(world, PARKED, vec3(3000, 0, 0), NULL, NULL));
}

static kerf_bytes save_of(const kerf_world *world) {
    kerf_bytes save = {0};
    save.items = kerf_world_save(world, &save.count);
    save.capacity = save.count;
    return save;
}

static kerf_world *restored(kerf_world *world, uint32_t threads) {
    kerf_bytes save = save_of(world);
    kerf_world_destroy(world);
    assert_ok(kerf_world_restore(save.items, save.count, (kerf_execution){.threads = threads}, &world, NULL));
    kerf_array_free(save);
    return world;
}

TEST(restored_at_every_tick_with_any_threads_it_goes_on_with_the_same_hashes) {
    kerf_world *steady = fairground((kerf_execution){.simd = KERF_SIMD_SCALAR}),
               *copy = fairground((kerf_execution){0});
    for (int tick = 0; tick < 300; tick++) {
        play(steady, tick);
        copy = restored(copy, 1);
        play(copy, tick);
        copy = restored(copy, 1 + (uint32_t)tick % 4);
        run(steady, 1);
        run(copy, 1);
        assert_int_equal(kerf_world_hash(copy), kerf_world_hash(steady));
        if (tick == 149) assert_false(state_of(copy, RIDER).awake || state_of(copy, PASSENGER).awake);
    }
    kerf_bytes one = save_of(steady), other = save_of(copy);
    assert_int_equal(one.count, other.count);
    assert_memory_equal(one.items, other.items, one.count);
    kerf_array_free(one);
    kerf_array_free(other);
    kerf_world_destroy(steady);
    kerf_world_destroy(copy);
}

/* Enough for several batches, so that threads really share them. */
TEST(a_fleet_on_rafts_gives_the_same_hash_with_any_threads) {
    uint64_t hashes[2];
    for (uint32_t k = 0; k < 2; k++) {
        kerf_world *world = plain_at_rate(60);
        for (int i = 0; i < 800; i++) {
            add(world, body_at(box_shape(4, 0.2, 6), 10.0 * i - 3995, 0.1, 0));
            add_driving_car(world, vec3(10.0 * i - 3995, 0.2, 0));
        }
        world = restored(world, 1 + 2 * k);
        run(world, 8);
        hashes[k] = kerf_world_hash(world);
        kerf_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(the_controls_count_in_the_hash) {
    kerf_world *world = plain_at_rate(60);
    kerf_id car = add_car(world, VEC3_ZERO);
    uint64_t before = kerf_world_hash(world);
    drive(world, car, (kerf_drive_input){.brake = 1});
    assert_int_not_equal(kerf_world_hash(world), before);
    kerf_world_destroy(world);
}

TEST(nonsense_in_a_save_is_refused_or_runs) {
    random_stream random = {.seed = 4};
    kerf_world *world = plain_at_rate(60);
    add_driving_car(world, VEC3_ZERO);
    add_airplane(world, vec3(20, 0, 0));
    run(world, 30);
    kerf_bytes save = save_of(world);
    kerf_world_destroy(world);
    for (int trial = 0; trial < 3000; trial++) {
        size_t at = 16 + random_below(&random, save.count - 24);
        uint8_t sound = save.items[at];
        save.items[at] = (uint8_t)random_bits(&random);
        save.count -= 8;
        kerf_write_u64(&save, kerf_hash_bytes(0, save.items, save.count));
        world = NULL;
        kerf_status status = kerf_world_restore(save.items, save.count, (kerf_execution){0}, &world, NULL);
        assert_true(status == KERF_OK || status == KERF_CORRUPT);
        if (world) run(world, 2);
        kerf_world_destroy(world);
        save.items[at] = sound;
    }
    kerf_array_free(save);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_car_cut_in_two_keeps_each_wheel_on_its_half_and_the_engine_on_the_larger),
        cmocka_unit_test(a_severed_wing_stops_obeying_and_the_rest_rolls_towards_the_stump),
        cmocka_unit_test(restored_at_every_tick_with_any_threads_it_goes_on_with_the_same_hashes),
        cmocka_unit_test(a_fleet_on_rafts_gives_the_same_hash_with_any_threads),
        cmocka_unit_test(the_controls_count_in_the_hash),
        cmocka_unit_test(nonsense_in_a_save_is_refused_or_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
