/* Characters, vehicles and wings, as scenes and commands give them. */
#include "support/staging.h"

#include <string.h>

/* The size of each kind of member that holds a default. */
static size_t size_of(const kerf_field *field) {
    switch (field->type) {
    case KERF_FIELD_BOOL: return sizeof(bool);
    case KERF_FIELD_VERDICT: return sizeof(kerf_wheel_role);
    case KERF_FIELD_NUMBER: return sizeof(double);
    case KERF_FIELD_VECTOR:
    case KERF_FIELD_DIRECTION: return sizeof(kerf_vec3);
    default: return 0;
    }
}

static void assert_same(const kerf_schema *schema, const void *read, const void *usual) {
    for (const kerf_field *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        const char *ours = (const char *)read + field->offset, *theirs = (const char *)usual + field->offset;
        if (field->type == KERF_FIELD_OBJECT) assert_same(field->schema, ours, theirs);
        if (memcmp(ours, theirs, size_of(field)) != 0) fail_msg("%s.%s has another default", schema->name, field->name);
    }
}

TEST(the_tables_defaults_are_the_physics_librarys) {
    kerf_stage stage;
    open_stage(&stage, "{'bodies':[" HERO ",{" CUBE
                       ",'vehicle':{'wheels':[{'position':[0,0,0]}]},'aero':{'wings':[{}],'thrusters':[{}]}}]}");
    const kerf_body_spec *bodies = stage.simulation.scene.spec.bodies;
    kerf_character_def character = kerf_character_def_default();
    kerf_vehicle_def vehicle = kerf_vehicle_def_default();
    kerf_wheel_def wheel = kerf_wheel_def_default();
    kerf_aero_spec aero = {.def = kerf_aero_def_default()};
    kerf_wing_def wing = kerf_wing_def_default();
    kerf_thruster_def thruster = kerf_thruster_def_default();
    assert_same(&kerf_character_schema, bodies[0].def.character, &character);
    assert_same(&kerf_vehicle_schema, bodies[1].def.vehicle, &vehicle);
    assert_same(&kerf_wheel_schema, bodies[1].def.vehicle->wheels, &wheel);
    assert_same(&kerf_aero_schema, bodies[1].aero, &aero);
    assert_same(&kerf_wing_schema, bodies[1].aero->def.wings, &wing);
    assert_same(&kerf_thruster_schema, bodies[1].aero->def.thrusters, &thruster);
    kerf_stage_free(&stage);
}

#define WHEELED(vehicle) "{'bodies':[{" CUBE ",'vehicle':{" vehicle "}}]}"

TEST(bad_equipment_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {"{'air':{'density':-1}}", "air.density", "not -1"},
        {"{'bodies':[{" BALL ",'character':{'step_hieght':1}}]}", "bodies[0].character.step_hieght", "\"step_height\""},
        {"{'bodies':[{" CUBE ",'character':{}}]}", "bodies[0].shape", "capsule"},
        {WHEELED(""), "bodies[0].vehicle.wheels", "required"},
        {WHEELED("'wheels':[{'position':[0,0,0],'driven':'yes'}]"), "bodies[0].vehicle.wheels[0].driven",
         "true or false"},
        {WHEELED("'wheels':[{'position':[0,0,0]}],'forward':[0,0,0]"), "bodies[0].vehicle.forward", "zero"},
        {WHEELED("'wheels':[{'position':[0,0,0]}],'engine':{'gears':[3,'2']}"), "bodies[0].vehicle.engine.gears[1]",
         "a number"},
        {"{'bodies':[{'name':'hull'," BALL "},{" BALL ",'aero':{'controlled_by':'hul'}}]}",
         "bodies[1].aero.controlled_by", "\"hull\""},
        {"{'script':[{'type':'drive','target':1,'throttle':100}]}", "script[0].throttle", "-1 to 1"},
    };
    assert_refused(cases, KERF_COUNT_OF(cases));
}

TEST(a_wheels_role_is_true_false_or_left_to_the_physics) {
    kerf_stage stage;
    open_stage(&stage, WHEELED("'wheels':[{'position':[0,0,0],'driven':true,'steered':false}]"));
    const kerf_wheel_def *wheel = stage.simulation.scene.spec.bodies[0].def.vehicle->wheels;
    assert_true(wheel->driven == KERF_WHEEL_YES && wheel->steered == KERF_WHEEL_NO &&
                wheel->handbrake == KERF_WHEEL_AUTO);
    kerf_stage_free(&stage);
}

TEST(a_body_with_drag_falls_at_its_terminal_velocity_through_the_scenes_wind) {
    kerf_stage stage;
    const kerf_world *world = open_stage(
        &stage, "{'air':{'density':2,'wind':[3,0,0]},'bodies':[{'mass':1,'aero':{'drag':1,'area':1}," BALL "}]}");
    run_until(&stage, 300);
    assert_vec3_near(body_with_id(world, 1).velocity, vec3(3, -sqrt(9.81), 0), 0.05);
    assert_true(step_with(&stage.simulation, "{'type':'set_wind','wind':[0,1,-2]}"));
    run_until(&stage, 600);
    assert_vec3_near(body_with_id(world, 1).velocity, vec3(0, 1 - sqrt(9.81), -2), 0.05);
    kerf_stage_free(&stage);
}

TEST(only_a_character_moves_and_only_a_machine_is_driven) {
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, "{'bodies':[" GROUND "," HERO "," CAR "]}");
    assert_false(step_with(&stage.simulation, "{'type':'move','target':'car'}"));
    assert_false(step_with(&stage.simulation, "{'type':'drive','target':'hero'}"));
    assert_true(step_with(&stage.simulation, "{'type':'move','target':'hero','velocity':[-2,0,0]}"));
    assert_true(step_with(&stage.simulation, "{'type':'drive','target':'car','throttle':1}"));
    run_until(&stage, 60);
    assert_vec3_near(body_called(world, "hero").velocity, vec3(-2, 0, 0), 1e-3);
    assert_below(body_called(world, "car").velocity.z, -3);
    kerf_stage_free(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_defaults_are_the_physics_librarys),
        cmocka_unit_test(bad_equipment_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_wheels_role_is_true_false_or_left_to_the_physics),
        cmocka_unit_test(a_body_with_drag_falls_at_its_terminal_velocity_through_the_scenes_wind),
        cmocka_unit_test(only_a_character_moves_and_only_a_machine_is_driven),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
