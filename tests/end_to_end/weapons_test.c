/* Shots, forecasts and explosions, from the C client to the program and back. */
#include "session.h"

#include <signal.h>

static session start(void) {
    const char *scene = scratch_json("{'weapons':{'bow':{'speed':20}},'bodies':[" FLOOR
                                     ",{'name':'me','motion':'static','position':[0,1,0],'shape':{"
                                     "'type':'sphere','radius':0.5}},{'name':'pane','motion':'static','position':[3,1,"
                                     "0],'shape':{'type':'box','size':[0.1,9,9]}}]}");
    session running = session_start(SERVE(scratch_write("weapons.json", scene), "--paused"));
    await_reply(running.client, send_request(running.client, "{'type':'subscribe','rate':60,'encoding':'plain'}"));
    return running;
}

static const kerf_client_event *next_event(kerf_client *client, const char *name) {
    for (;;) {
        const kerf_client_message *message = next_message(client);
        if (message->type == KERF_CLIENT_EVENT && strcmp(message->event->name, name) == 0) return message->event;
    }
}

TEST(a_client_foresees_a_shot_fires_it_and_follows_it_to_its_hit) {
    session running = start();
    kerf_client *client = running.client;
    kerf_client_fire_def def = kerf_client_fire_def_default();
    def.weapon = "bow";
    def.origin = vec3(0, 1, 0);
    def.at = &(kerf_vec3){15, 0, 0};
    def.shooter.name = "me";
    kerf_request_id request = 0;
    assert_ok(kerf_client_arc(client, &def, 5, &request, NULL));
    const kerf_client_message *reply = await_reply(client, request);
    assert_true(!reply->forecast->clear && reply->forecast->body == 3 && reply->arc_count == 5);
    assert_vec3_near(reply->arc[4], *def.at, 1e-4);
    kerf_vec3 velocity = vec3_scale(reply->forecast->direction, 20);

    def.ignore = &(kerf_client_target){.name = "pane"};
    def.ignore_count = 1;
    assert_ok(kerf_client_fire(client, &def, &request, NULL));
    kerf_request_id step = send_request(client, "{'type':'step','ticks':30}");
    kerf_id arrow = await_reply(client, request)->id;
    await_reply(client, step);
    const kerf_client_state *state = fetch_state(client, false)->state;
    kerf_vec3 place = vec3_add_scaled(vec3(0, 1 - 9.81 / 8, 0), velocity, 0.5);
    assert_true(state->projectile_count == 1 && state->projectiles[0]->id == arrow &&
                state->projectiles[0]->shooter == 2);
    assert_int_equal(kerf_client_projectile_count(client), 1);
    assert_vec3_near(kerf_client_projectile_at(client, 0)->position, place, 1e-9);
    assert_string_equal(kerf_client_projectile_at(client, 0)->weapon, "bow");

    step = send_request(client, "{'type':'step','ticks':30}");
    const kerf_client_event *hit = next_event(client, "hit");
    assert_true(hit->projectile == arrow && hit->body == 1 && hit->shooter == 2);
    assert_vec3_near(hit->point, *def.at, 1e-3);
    await_reply(client, step);
    fetch_state(client, false);
    assert_int_equal(kerf_client_projectile_count(client), 0);

    def.weapon = "bwo";
    kerf_error error;
    assert_ok(kerf_client_arc(client, &def, 0, &request, NULL));
    assert_int_equal(kerf_client_await(client, request, 30, NULL, &error), KERF_NOT_FOUND);
    assert_contains(error.message, "\"bow\"");
    session_stop(&running, SIGTERM);
}

TEST(a_client_gets_the_cloud_of_an_explosion) {
    session running = start();
    kerf_blast blast = {.radius = 9, .impulse = 5, .cloud = {.rises = true, .height = 40}};
    assert_ok(kerf_client_explode(running.client, vec3(1, 2, 3), &blast, NULL, NULL));
    send_request(running.client, "{'type':'step'}");
    const kerf_client_event *event = next_event(running.client, "explosion");
    assert_vec3_near(event->point, vec3(1, 2, 3), 0);
    assert_true(event->radius == 9 && event->cloud->height == 40 && event->cloud->duration == 6 &&
                event->cloud->seed == event->seed);
    session_stop(&running, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_foresees_a_shot_fires_it_and_follows_it_to_its_hit),
        cmocka_unit_test(a_client_gets_the_cloud_of_an_explosion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
