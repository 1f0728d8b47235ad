/* Blades, carves, hazards, figures and slow motion, from the C client to the program and back. */
#include "session.h"

#include <signal.h>

static session start(const char *bodies) {
    const char *scene = scratch_json(scratch_text("{'gravity':[0,0,0],'bodies':[%s]}", bodies));
    session running = session_start(SERVE(scratch_write("cuts.json", scene), "--paused"));
    await_reply(running.client, send_request(running.client, "{'type':'subscribe','rate':60}"));
    return running;
}

/* Takes one step, and reads up to the event with this name, or with NULL to the snapshot. */
static const kerf_client_message *step_to(kerf_client *client, const char *event) {
    send_request(client, "{'type':'step'}");
    for (;;) {
        const kerf_client_message *message = next_message(client);
        if (message->error) fail_msg("%s", message->error->message);
        if (message->event && event && strcmp(message->event->name, event) == 0) return message;
        if (message->type == KERF_CLIENT_SNAPSHOT && !event) return message;
    }
}

TEST(the_mirror_gets_the_new_shape_of_a_carved_body) {
    session running = start("{'name':'block','shape':{'type':'box','size':2}}");
    kerf_client *client = running.client;
    kerf_client_carve_def carve = kerf_client_carve_def_default();
    carve.target.name = "block";
    carve.shape.size = vec3(2, 3, 3);
    carve.position.x = 1;
    assert_ok(kerf_client_carve(client, &carve, NULL, NULL));
    const kerf_client_event *event = step_to(client, "carved")->event;
    assert_true(event->body == 1 && event->piece_count == 1 && event->pieces[0] == 1);
    assert_ok(kerf_client_set_time_scale(client, 0.25, NULL, NULL));
    assert_true(step_to(client, NULL)->time_scale == 1 && step_to(client, NULL)->time_scale == 0.25);
    const kerf_client_body *block = kerf_client_body_find(client, carve.target);
    assert_true(block->id == 1 && block->mesh->cap_count > 0);
    for (size_t i = 0; i < block->mesh->vertex_count; i++) assert_below(block->mesh->vertices[i].x, 1e-9);
    assert_true(fetch_state(client, false)->time_scale == 0.25);
    session_stop(&running, SIGTERM);
}

TEST(events_name_the_cutter_of_rigid_and_soft_bodies) {
    session running = start("{'name':'block','shape':{'type':'box','size':2}},"
                            "{'name':'hero','position':[0,9,0],'shape':{'type':'box','size':1}}");
    kerf_client *client = running.client;
    send_request(client, "{'type':'spawn','soft_body':{'name':'rope','type':'rope','from':[9,-1,0],'to':[9,2,0]}}");
    kerf_client_cut_def cut = kerf_client_cut_def_default();
    cut.cutter.name = "hero";
    for (int i = 0; i < 4; i++) {
        cut.target.name = i < 2 ? "block" : "rope";
        cut.power = i % 2;
        assert_ok(kerf_client_cut(client, &cut, NULL, NULL));
        assert_int_equal(step_to(client, i % 2 ? "cut" : "cut_blocked")->event->cutter, 2);
    }
    kerf_client_carve_def carve = kerf_client_carve_def_default();
    carve.cutter.id = 2;
    assert_ok(kerf_client_carve(client, &carve, NULL, NULL));
    assert_int_equal(step_to(client, "carved")->event->cutter, 2);
    session_stop(&running, SIGTERM);
}

TEST(a_late_swipe_sets_off_a_bomb_and_severs_a_joint) {
    session running = start("{'name':'hook','position':[0,9,0],'shape':{'type':'box','size':1}}");
    kerf_client *client = running.client;
    kerf_client_body_def bomb = kerf_client_body_def_default();
    bomb.name = "bomb";
    bomb.cut_margin = 0.3;
    bomb.hazards = &(kerf_hazard_def){.kind = "powder"};
    bomb.hazard_count = 1;
    assert_ok(kerf_client_spawn(client, &bomb, NULL, NULL));
    kerf_client_joint_def rope = kerf_client_joint_def_default();
    rope.type = KERF_JOINT_DISTANCE;
    rope.a.name = "hook";
    rope.b.name = "bomb";
    rope.hardness = 1;
    assert_ok(kerf_client_spawn_joint(client, &rope, NULL, NULL));
    step_room(client, 2);

    kerf_client_cut_def cut = kerf_client_cut_def_default();
    cut.blade = (const kerf_vec3[]){{-1, 5, -1}, {1, 5, -1}, {0, 5, 1}};
    cut.corner_count = 3;
    assert_ok(kerf_client_cut(client, &cut, NULL, NULL));
    const kerf_client_event *event = step_to(client, "severed")->event;
    assert_true(event->section_count == 2 && event->sections[1].body_count == 1 && event->sections[1].bodies[0] == 2);
    assert_string_equal(event->sections[1].parts[0], "bomb");

    kerf_body_change away = {.position = &(kerf_vec3){50, 0, 0}};
    assert_ok(kerf_client_set(client, rope.b, &away, NULL, NULL));
    step_room(client, 5);
    cut.blade = (const kerf_vec3[]){{-0.1, 0, -0.1}, {0.1, 0, -0.1}, {0.1, 0, 0.1}, {-0.1, 0, 0.1}};
    cut.corner_count = 4;
    cut.extend = 0.2;
    cut.seen_tick = &(uint64_t){2};
    assert_ok(kerf_client_cut(client, &cut, NULL, NULL));
    event = step_to(client, "hazard")->event;
    assert_string_equal(event->kind, "powder");
    assert_vec3_near(event->point, *away.position, 1e-4);
    session_stop(&running, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mirror_gets_the_new_shape_of_a_carved_body),
        cmocka_unit_test(events_name_the_cutter_of_rigid_and_soft_bodies),
        cmocka_unit_test(a_late_swipe_sets_off_a_bomb_and_severs_a_joint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
