/* Definitions and inputs that are wrong, or merely extreme. */
#include "proving.h"

typedef struct machine {
    car_plan car;
    double gears[2];
    kerf_wing_def wings[AIRCRAFT_WINGS];
    kerf_thruster_def thruster;
    kerf_aero_def aero;
} machine;

/* It points into itself. Release the shape afterwards. */
static void plan_machine(machine *m) {
    *m = (machine){.car = plan_car(VEC3_ZERO), .gears = {9, 5}, .thruster = kerf_thruster_def_default()};
    plan_wings(m->wings);
    m->aero = (kerf_aero_def){
        .wings = m->wings, .wing_count = AIRCRAFT_WINGS, .thrusters = &m->thruster, .thruster_count = 1};
    m->car.vehicle.wheels = m->car.wheels;
    m->car.vehicle.wheel_count = 4;
    m->car.vehicle.engine.gears = m->gears;
    m->car.vehicle.engine.gear_count = 2;
    m->car.body.shape = box_shape(1.7, 0.5, 4);
    m->car.body.vehicle = &m->car.vehicle;
    m->car.body.aero = &m->aero;
}

static void expect_refusal(const machine *m, kerf_status status, const char *place) {
    kerf_world *world = world_on_earth();
    kerf_error error;
    assert_int_equal(kerf_body_spawn(world, &m->car.body, NULL, &error), status);
    assert_string_equal(error.place, place);
    assert_int_equal(kerf_body_spawn(world, &m->car.body, NULL, NULL), status);
    assert_int_equal(kerf_body_count(world), 0);
    kerf_shape_release((kerf_shape *)m->car.body.shape);
    kerf_world_destroy(world);
}

#define REFUSED(field, value, status, place)                                                                           \
    (plan_machine(&m), m.field = (value), expect_refusal(&m, KERF_##status, place))

TEST(a_bad_vehicle_is_refused_by_its_field) {
    machine m;
    REFUSED(car.vehicle.wheel_count, 0, INVALID, "vehicle.wheels");
    REFUSED(car.vehicle.wheels, NULL, INVALID, "vehicle.wheels");
    REFUSED(car.vehicle.wheel_count, KERF_MAX_WHEELS + 1, TOO_LARGE, "vehicle.wheels");
    REFUSED(car.wheels[2].radius, 0, INVALID, "vehicle.wheels[2].radius");
    REFUSED(car.wheels[1].position.y, NAN, INVALID, "vehicle.wheels[1].position");
    REFUSED(car.wheels[0].inertia, -1, INVALID, "vehicle.wheels[0].inertia");
    REFUSED(car.wheels[3].suspension.travel, -1, INVALID, "vehicle.wheels[3].suspension.travel");
    REFUSED(car.wheels[3].tire.peak_slip, 0, INVALID, "vehicle.wheels[3].tire.peak_slip");
    REFUSED(car.wheels[0].driven, (kerf_wheel_role)7, INVALID, "vehicle.wheels[0].driven");
    REFUSED(car.vehicle.forward, VEC3_ZERO, INVALID, "vehicle.forward");
    REFUSED(car.vehicle.up, vec3(0, 0, 2), INVALID, "vehicle.up");
    REFUSED(car.vehicle.steer_angle, 30, INVALID, "vehicle.steer_angle");
    REFUSED(car.vehicle.engine.power, HUGE_VAL, INVALID, "vehicle.engine.power");
    REFUSED(car.vehicle.engine.idle_speed, 900, INVALID, "vehicle.engine.idle_speed");
    REFUSED(gears[1], 10, INVALID, "vehicle.engine.gears[1]");
    REFUSED(gears[0], 0, INVALID, "vehicle.engine.gears[0]");
    REFUSED(car.vehicle.engine.gear_count, KERF_MAX_GEARS + 1, TOO_LARGE, "vehicle.engine.gears");
    REFUSED(car.body.sensor, true, INVALID, "vehicle");
}

TEST(a_bad_airframe_is_refused_by_its_field) {
    machine m;
    REFUSED(aero.drag, -1, INVALID, "aero.drag");
    REFUSED(aero.area, NAN, INVALID, "aero.area");
    REFUSED(aero.wing_count, KERF_MAX_WINGS + 1, TOO_LARGE, "aero.wings");
    REFUSED(aero.controlled_by, 9, NOT_FOUND, "aero.controlled_by");
    REFUSED(wings[1].span, 0, INVALID, "aero.wings[1].span");
    REFUSED(wings[2].up, vec3(0, 0, 1), INVALID, "aero.wings[2].up");
    REFUSED(wings[3].controls.yaw, 20, INVALID, "aero.wings[3].controls.yaw");
    REFUSED(thruster.direction, VEC3_ZERO, INVALID, "aero.thrusters[0].direction");
    REFUSED(car.body.motion, KERF_STATIC, INVALID, "aero");
}

TEST(a_bad_input_is_refused_and_the_last_one_holds) {
    kerf_world *world = plain_at_rate(60);
    kerf_id car = add_car(world, VEC3_ZERO);
    kerf_error error;
    kerf_drive_input input = {.throttle = 0.5};
    assert_int_equal(kerf_body_drive(world, 1, &input, &error), KERF_INVALID);
    assert_int_equal(kerf_body_drive(world, 99, &input, &error), KERF_NOT_FOUND);
    assert_ok(kerf_body_drive(world, car, &input, &error));
    assert_int_equal(kerf_body_drive(world, car, &(kerf_drive_input){.brake = -0.1}, &error), KERF_INVALID);
    assert_string_equal(error.place, "brake");
    assert_int_equal(kerf_body_drive(world, car, &(kerf_drive_input){.yaw = NAN}, &error), KERF_INVALID);
    assert_int_equal(kerf_world_set_wind(world, vec3(NAN, 0, 0), &error), KERF_INVALID);
    assert_true(kerf_body_controls(world, car, &input));
    assert_near(input.throttle, 0.5, 0);
    assert_false(kerf_body_controls(world, 1, &input));
    assert_false(kerf_wheel_get(world, car, 4, &(kerf_wheel_state){0}));
    assert_false(kerf_aero_get(world, car, &(kerf_aero_state){0}));
    kerf_world_destroy(world);
}

/* Leaves the value alone two times in three. */
static void stretch(random_stream *random, double *value, double low, double high) {
    if (!random_below(random, 3)) *value = real_clamp(exp(random_between(random, log(low), log(high))), low, high);
}

static void stretch_machine(random_stream *random, machine *m) {
    stretch(random, &m->car.body.mass, KERF_MIN_MASS, KERF_MAX_MASS);
    stretch(random, &m->car.vehicle.engine.torque, 1e-9, KERF_MAX_EFFORT);
    stretch(random, &m->car.vehicle.engine.power, 1e-9, KERF_MAX_EFFORT);
    stretch(random, &m->thruster.thrust, 1e-9, KERF_MAX_EFFORT);
    stretch(random, &m->thruster.pitch_speed, 1e-9, KERF_MAX_SPEED);
    stretch(random, &m->aero.drag, 1e-9, KERF_MAX_COEFFICIENT);
    m->car.body.lock = random_below(random, 3) ? 0 : random_below(random, 64);
    m->car.vehicle.wheel_count = 1 + random_below(random, 4);
    for (size_t i = 0; i < 4; i++) {
        kerf_wheel_def *wheel = &m->car.wheels[i];
        wheel->driven = KERF_WHEEL_YES;
        stretch(random, &wheel->radius, KERF_MIN_SIZE, KERF_MAX_SIZE);
        stretch(random, &wheel->inertia, 1e-20, KERF_MAX_EFFORT);
        stretch(random, &wheel->suspension.travel, 1e-9, KERF_MAX_SIZE);
        stretch(random, &wheel->suspension.stiffness, 1e-9, KERF_MAX_EFFORT);
        stretch(random, &wheel->tire.friction, 1e-9, KERF_MAX_FRICTION);
        stretch(random, &m->wings[i].span, KERF_MIN_SIZE, KERF_MAX_SIZE);
        stretch(random, &m->wings[i].chord, KERF_MIN_SIZE, KERF_MAX_SIZE);
    }
}

TEST(no_definition_within_the_limits_makes_a_nan_or_a_save_that_is_refused) {
    random_stream random = {.seed = 6};
    for (int trial = 0; trial < 600; trial++) {
        kerf_world *world = plain_at_rate(1 + random_below(&random, 240));
        machine m;
        plan_machine(&m);
        stretch_machine(&random, &m);
        kerf_id id = add(world, m.car.body);
        drive(world, id, (kerf_drive_input){.throttle = trial % 3 - 1, .steer = 1, .brake = trial % 2, .pitch = 1});
        run(world, 15);
        kerf_wheel_state wheel;
        if (kerf_wheel_get(world, id, 0, &wheel))
            assert_true(isfinite(vec3_length(wheel.position) + wheel.spin + wheel.load + speed_of(world, id)));
        size_t size;
        void *save = kerf_world_save(world, &size);
        kerf_world_destroy(world);
        assert_ok(kerf_world_restore(save, size, (kerf_execution){0}, &world, NULL));
        kerf_save_free(save);
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_vehicle_is_refused_by_its_field),
        cmocka_unit_test(a_bad_airframe_is_refused_by_its_field),
        cmocka_unit_test(a_bad_input_is_refused_and_the_last_one_holds),
        cmocka_unit_test(no_definition_within_the_limits_makes_a_nan_or_a_save_that_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
