/* Joints, characters, cars and queries, from the C client to the program and back. */
#include "session.h"

#include <signal.h>

static session start(const char *bodies) {
    const char *scene = scratch_json(scratch_text("{'contact_threshold':10,'bodies':[" FLOOR "%s]}", bodies));
    session running = session_start(SERVE(scratch_write("rigid.json", scene), "--paused"));
    await_reply(running.client, send_request(running.client, "{'type':'subscribe','rate':60}"));
    return running;
}

/* Steps with the last request, which must be applied. */
static void apply(kerf_client *client, const kerf_request_id *request, kerf_status sent, int ticks) {
    assert_ok(sent);
    kerf_request_id step = send_request(client, scratch_text("{'type':'step','ticks':%d}", ticks));
    await_reply(client, *request);
    await_reply(client, step);
}

static const kerf_client_body *mirrored(kerf_client *client, kerf_client_target target) {
    const kerf_client_body *body = kerf_client_body_find(client, target);
    assert_non_null(body);
    return body;
}

TEST(a_client_hinges_drives_grabs_and_poses_a_body) {
    session running = start(",{'name':'door','mass':10,'position':[0,3,0],'shape':{'type':'box','size':1}}");
    kerf_client *client = running.client;
    kerf_client_target door = {.name = "door"}, hinge = {.name = "hinge"};
    kerf_request_id request = 0;
    kerf_client_joint_def def = kerf_client_joint_def_default();
    def.type = KERF_JOINT_HINGE;
    def.name = hinge.name;
    def.b = door;
    def.limits = (const double[]){-1, 0.5};
    apply(client, &request, kerf_client_spawn_joint(client, &def, &request, NULL), 1);
    kerf_joint_change change = {.motor = &(kerf_motor){.speed = 1, .max_force = 100}};
    apply(client, &request, kerf_client_set_joint(client, hinge, &change, &request, NULL), 60);
    const kerf_client_state *state = fetch_state(client, false)->state;
    assert_true(state->joint_count == 1 && state->joints[0]->type == KERF_JOINT_HINGE && state->joints[0]->b == 2);
    assert_near(state->joints[0]->coordinate, 0.5, 0.02);
    assert_near(state->joints[0]->force.y, 98.1, 1);

    apply(client, &request, kerf_client_remove(client, hinge, &request, NULL), 1);
    kerf_client_grab_def grab = kerf_client_grab_def_default();
    grab.target = door;
    grab.goal = vec3(2, 4, 0);
    apply(client, &request, kerf_client_grab(client, &grab, &request, NULL), 90);
    assert_vec3_near(mirrored(client, door)->position, grab.goal, 0.05);
    apply(client, &request, kerf_client_release(client, door, grab.holder, &request, NULL), 1);

    apply(client, &request,
          kerf_client_set(client, door, &(kerf_body_change){.motion = &(kerf_motion){KERF_KINEMATIC}}, &request, NULL),
          1);
    kerf_client_pose_def pose = kerf_client_pose_def_default();
    pose.position = vec3(0, 5, 0);
    pose.parts = &(kerf_client_posed_part){door, {1, 0, 0}, {0, 0, 0, 1}};
    pose.part_count = 1;
    apply(client, &request, kerf_client_pose(client, &pose, &request, NULL), 5);
    assert_int_equal(mirrored(client, door)->motion, KERF_KINEMATIC);
    assert_vec3_near(mirrored(client, door)->position, vec3(1, 5, 0), 1e-3);
    session_stop(&running, SIGTERM);
}

TEST(the_mirror_shows_a_characters_sequence_and_a_cars_wheels) {
    session running = start("");
    kerf_client *client = running.client;
    kerf_client_target hero = {.name = "hero"}, car = {.name = "car"};
    kerf_request_id request = 0;
    kerf_client_body_def walker = kerf_client_body_def_default(), chassis = walker;
    walker.name = hero.name;
    walker.shape.type = KERF_CLIENT_CAPSULE;
    walker.position = vec3(5, 1.01, 0);
    walker.character = "{}";
    apply(client, &request, kerf_client_spawn(client, &walker, &request, NULL), 1);
    apply(client, &request,
          kerf_client_move(client, hero, &(kerf_move){.velocity = {2, 0, 0}, .sequence = 41}, &request, NULL), 30);
    const kerf_character_state *character = mirrored(client, hero)->character;
    assert_true(character->sequence == 41 && character->grounded && character->ground == 1);
    assert_vec3_near(character->velocity, vec3(2, 0, 0), 1e-6);

    chassis.name = car.name;
    chassis.shape.size = vec3(1.7, 0.5, 4);
    chassis.position.y = 0.6;
    chassis.vehicle = scratch_json(
        "{'wheels':[{'position':[-0.8,-0.3,-1.3]},{'position':[0.8,-0.3,-1.3]},{'position':[0,-0.3,1.3]}]}");
    apply(client, &request, kerf_client_spawn(client, &chassis, &request, NULL), 1);
    apply(client, &request, kerf_client_drive(client, car, &(kerf_drive_input){.throttle = -0.5}, &request, NULL), 60);
    const kerf_client_vehicle *vehicle = mirrored(client, car)->vehicle;
    assert_true(vehicle->state.wheel_count == 3 && vehicle->state.gear == -1 && vehicle->state.speed < -1);
    assert_near(vehicle->wheels[2]->position.y, vehicle->wheels[2]->radius, 0.02);
    assert_above(body_named(fetch_state(client, false)->state, car.name)->vehicle->wheels[0]->load, 1000);
    session_stop(&running, SIGTERM);
}

TEST(queries_find_the_floor) {
    session running = start("");
    kerf_client_query_def query = kerf_client_query_def_default();
    query.position.y = 3;
    kerf_request_id request = 0;
    assert_ok(kerf_client_raycast(running.client, &query, &request, NULL));
    const kerf_client_message *reply = await_reply(running.client, request);
    assert_true(reply->hit_count == 1 && reply->hits[0]->body == 1);
    assert_near(reply->hits[0]->distance, 3, 1e-6);
    assert_vec3_near(reply->hits[0]->normal, vec3(0, 1, 0), 1e-6);
    assert_ok(kerf_client_sweep(running.client, &query, &request, NULL));
    assert_near(await_reply(running.client, request)->hits[0]->distance, 2.5, 0.005);
    query.position.y = 0.4;
    assert_ok(kerf_client_overlap(running.client, &query, &request, NULL));
    assert_near(await_reply(running.client, request)->hits[0]->depth, 0.1, 0.005);
    session_stop(&running, SIGTERM);
}

static const kerf_client_event *next_event(kerf_client *client, const char *name) {
    const kerf_client_event *event = NULL;
    while (!event) event = next_message(client)->event;
    assert_string_equal(event->name, name);
    return event;
}

TEST(a_load_breaks_its_joint_and_falls_through_a_sensor_onto_the_floor) {
    session running = start(",{'sensor':true,'motion':'static','position':[0,3,0],'shape':{'type':'box','size':1}},"
                            "{'mass':10,'position':[0,5,0],'shape':{'type':'sphere','radius':0.5}}");
    kerf_client *client = running.client;
    send_request(client, "{'type':'spawn','joint':{'type':'ball','b':3,'break_force':50}}");
    send_request(client, "{'type':'step','ticks':90}");
    assert_int_equal(next_event(client, "spawned")->body, 4);
    assert_int_equal(next_event(client, "joint_broken")->joint, 4);
    assert_int_equal(next_event(client, "sensor_enter")->body, 3);
    assert_int_equal(next_event(client, "sensor_exit")->sensor, 2);
    const kerf_client_event *blow = next_event(client, "contact");
    assert_int_equal(blow->body + blow->other, 1 + 3);
    assert_vec3_near(blow->point, VEC3_ZERO, 0.1);
    assert_near(blow->impulse, 10 * sqrt(2 * 9.81 * 4.5), 5);
    assert_true(mirrored(client, (kerf_client_target){.id = 2})->sensor);
    session_stop(&running, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_hinges_drives_grabs_and_poses_a_body),
        cmocka_unit_test(the_mirror_shows_a_characters_sequence_and_a_cars_wheels),
        cmocka_unit_test(queries_find_the_floor),
        cmocka_unit_test(a_load_breaks_its_joint_and_falls_through_a_sensor_onto_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
