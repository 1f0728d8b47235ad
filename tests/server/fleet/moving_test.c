/* Rooms that a draining node hands on, and those that come back after their node has died. */
#include "cluster.h"
#include "kerf/server.h"
#include "server/versions.h"

#include <pthread.h>

#define KICK "'type':'impulse','target':'crate','impulse':[0,4000,500]"
#define BALL "'type':'spawn','body':{'position':[3,3,0],'shape':{'type':'sphere','radius':0.3}}"

/* Of the yard after 100 ticks, with a ball from the start and a kick at tick 50, run with no server. */
static const char *expected_hash(void) {
    const char *scene = scratch_text("{'script':[{" BALL "},{'tick':50," KICK "}],%s", &YARD[1]);
    const char *out =
        program_run(KERF("run", scratch_write("script.json", scratch_json(scene)), "--ticks", "100", "--quiet"), 0).out;
    return scratch_text("%.16s", strstr(out, "\"hash\":\"") + 8);
}

static const char *hash_at(const line *client) { return text_at(line_demand(client, "{'type':'get_state'}"), "hash"); }

static line follow_move(line *client, uint16_t port) {
    const kerf_value *goodbye = line_hear(client);
    assert_string_equal(text_at(goodbye, "reason"), "moved");
    assert_int_equal(port_in(goodbye), port);
    line_close(client);
    line back = line_open(port, line_resume(client));
    assert_true(kerf_value_is_true(kerf_value_get(back.greeting, "resumed")));
    assert_int_equal(whole_at(back.greeting, "client"), whole_at(client->greeting, "client"));
    return back;
}

/* Each folder may be NULL. */
static void move_a_room(const char *from, const char *to) {
    directory book = directory_open();
    session nodes[2] = {from ? NODE(book.url, "--paused", "--record", scratch_path(from)) : NODE(book.url, "--paused")};
    line admin = line_join(nodes[0].port, ""), watcher = line_open(nodes[0].port, ",'role':'spectator'");
    nodes[1] = to ? RECORDING_NODE(book.url, to) : NODE(book.url, "--paused");
    await_fleet(nodes, 2);
    line_say(&admin, "{'seq':1," BALL "}");
    line_say(&admin, "{'seq':2,'tick':50," KICK "}");
    line_say(&admin, "{'seq':3,'type':'remove','target':'nothing'}");
    line_say(&admin, "{'tick':60,'type':'message','data':'sent once'}");
    line_say(&admin, "{'seq':4,'type':'step','ticks':30}");
    const char *spawned = json_of(line_hear(&admin)), *refused = json_of(line_hear(&admin));
    assert_int_equal(whole_at(line_hear(&admin), "tick"), 30);
    line_demand(&admin, "{'type':'speed','speed':2}");

    kill(nodes[0].server.id, SIGTERM);
    admin = follow_move(&admin, nodes[1].port);
    watcher = follow_move(&watcher, nodes[1].port);
    assert_int_equal(program_finish(&nodes[0].server, 0).status, 0);
    assert_contains(json_of(admin.greeting), "\"tick\":30,\"tick_rate\":60,\"paused\":true,\"speed\":2");
    line newcomer = line_open(nodes[1].port, "");
    assert_true(whole_at(newcomer.greeting, "client") > whole_at(watcher.greeting, "client"));

    assert_string_equal(json_of(line_ask(&admin, "{'seq':1," BALL "}")), spawned);
    assert_string_equal(json_of(line_ask(&admin, "{'seq':3,'type':'remove','target':'nothing'}")), refused);
    assert_int_equal(whole_at(line_demand(&admin, "{'seq':4,'type':'step','ticks':30}"), "tick"), 30);
    line_demand(&watcher, "{'type':'subscribe','encoding':'plain','rate':1}");
    line_say(&admin, "{'seq':2,'tick':50," KICK "}");
    assert_int_equal(whole_at(line_demand(&admin, "{'seq':5,'type':'step','ticks':70}"), "tick"), 50);
    assert_int_equal(whole_at(line_hear(&admin), "tick"), 100);
    assert_string_equal(hash_at(&admin), expected_hash());
    while (!strstr(json_of(line_hear(&watcher)), "sent once")) continue;
    assert_int_equal(web_metric(nodes[1].port, "kerf_room_arrivals_total{cause=\"moved\"}"), 1);
    line_close(&admin), line_close(&watcher), line_close(&newcomer);
    node_stop(&nodes[1]);
    directory_close(&book);
}

TEST(a_drained_room_goes_on_in_its_recording_with_its_seats_receipts_and_waiting_commands) {
    move_a_room("shared", "shared");
    assert_verifies("shared/default.kerf");
    assert_int_not_equal(access(scratch_path("shared/default.2.kerf"), F_OK), 0);
}

TEST(it_does_so_with_no_recording_at_all) { move_a_room(NULL, NULL); }

TEST(it_does_so_between_two_folders_and_the_first_will_not_bring_it_back) {
    move_a_room("left", "right");
    assert_verifies("left/default.kerf");
    assert_verifies("right/default.kerf");
    session alone = serving(SERVE(scene_of(YARD), "--paused", "--resume", "--record", scratch_path("left")));
    line admin = line_join(alone.port, "");
    assert_int_equal(whole_at(admin.greeting, "tick"), 0);
    line_close(&admin);
    node_stop(&alone);
}

static double player_speed(const line *client, const char *name) {
    kerf_value bodies = kerf_value_list(kerf_value_get(line_demand(client, "{'type':'get_state'}"), "bodies"));
    for (size_t i = 0; i < bodies.count; i++)
        if (strcmp(text_at(&bodies.items[i], "name"), name) == 0)
            return vec3_length(kerf_value_vec3(kerf_value_get(&bodies.items[i], "velocity")));
    return -1;
}

TEST(a_room_that_nobody_can_take_waits_for_the_next_node_and_its_long_step_goes_on_there) {
    directory book = directory_open();
    session first = NODE(book.url, "--paused");
    line admin = line_join(first.port, ""), player = line_open(first.port, ",'role':'player'");
    const char *name = text_at(player.greeting, "player");
    line_demand(&admin, "{'type':'step'}");
    line_say(&player, scratch_text("{'type':'move','target':'%s','velocity':[0.001,0,0]}", name));
    line_demand(&player, "{'type':'get_state'}");
    line_say(&admin, "{'seq':1,'type':'step','ticks':1000000}");
    line spy = line_open(first.port, "");
    AWAIT(whole_at(line_demand(&spy, "{'type':'ping'}"), "tick") > 60);
    AWAIT(player_speed(&spy, name) > 0.0005);
    line_close(&spy);
    kill(first.server.id, SIGTERM);
    const kerf_value *goodbye = line_hear(&admin);
    assert_string_equal(text_at(goodbye, "reason"), "moved");
    assert_int_equal(port_in(goodbye), 0);
    line_close(&admin), line_close(&player);
    assert_int_equal(program_finish(&first.server, 0).status, 0);

    session second = NODE(book.url, "--paused");
    admin = line_join(second.port, line_resume(&admin));
    AWAIT(whole_at(line_demand(&admin, "{'type':'ping'}"), "tick") > whole_at(goodbye, "tick"));
    AWAIT(fabs(player_speed(&admin, name)) < 0.0005); /* since its player has not come back */
    line_close(&admin);
    program_finish(&second.server, SIGKILL);
    directory_close(&book);
}

TEST(a_taker_that_fails_passes_the_room_to_another) {
    directory book = directory_open();
    session nodes[3] = {NODE(book.url, "--paused")};
    line admin = line_join(nodes[0].port, "");
    nodes[1] = RECORDING_NODE(book.url, "broken");
    await_fleet(nodes, 2);
    line_demand(&admin, "{'type':'step','ticks':20}");
    const char *hash = hash_at(&admin);
    assert_int_equal(rename(scratch_path("broken"), scratch_path("gone")), 0);
    scratch_write("broken", "no folder");
    line_close(&admin);
    node_stop(&nodes[0]);
    AWAIT(strstr(node_log(&nodes[1]), "can't take a room"));
    nodes[2] = NODE(book.url, "--paused");
    admin = line_join(nodes[1].port, line_resume(&admin));
    assert_int_equal(admin.port, nodes[2].port);
    assert_string_equal(hash_at(&admin), hash);
    line_close(&admin);
    node_stop(&nodes[1]), node_stop(&nodes[2]);
    directory_close(&book);
}

TEST(a_dead_nodes_rooms_are_shared_out_with_all_that_was_acknowledged) {
    enum { ROOMS = 4 };
    directory book = directory_open();
    session nodes[3] = {NODE(book.url, "--paused", "--lease", "2", "--record", scratch_path("dead"))};
    line admin = line_join(nodes[0].port, ""), clients[ROOMS];
    for (int i = 1; i < 3; i++) nodes[i] = NODE(book.url, "--resume", "--lease", "2", "--record", scratch_path("dead"));
    await_fleet(nodes, 3);
    for (int i = 0; i < ROOMS; i++) {
        make_room(&admin, scratch_text("room-%d", i), on_node(admin.port));
        clients[i] = line_open(admin.port, scratch_text(",'room':'room-%d'", i));
        line_say(&clients[i], "{'seq':1," BALL "}");
        line_demand(&clients[i], "{'seq':2,'type':'step','ticks':50}");
        line_hear(&clients[i]);
    }
    line_say(&admin, "{'type':'grab','target':'crate','goal':[0,5,0],'while_connected':true}");
    line_demand(&admin, "{'type':'step'}");
    line_hear(&admin);
    assert_contains(json_of(line_demand(&admin, "{'type':'get_state'}")), "grab");
    program_finish(&nodes[0].server, SIGKILL);

    const char *hash = expected_hash();
    for (int i = 0; i < ROOMS; i++) {
        line_close(&clients[i]);
        line back = line_join(nodes[1].port, line_resume(&clients[i]));
        assert_int_equal(whole_at(line_demand(&back, "{'seq':1," BALL "}"), "tick"), 0);
        line_say(&back, "{'seq':3," KICK "}");
        line_demand(&back, "{'seq':4,'type':'step','ticks':50}");
        line_hear(&back);
        assert_string_equal(hash_at(&back), hash);
        line_close(&back);
    }
    line_close(&admin);
    admin = line_join(nodes[2].port, line_resume(&admin));
    line_demand(&admin, "{'type':'step'}");
    assert_null(strstr(json_of(line_demand(&admin, "{'type':'get_state'}")), "grab"));
    for (int i = 1; i < 3; i++) assert_between(web_metric(nodes[i].port, "kerf_rooms"), 1, ROOMS);
    line_close(&admin);
    kill(nodes[1].server.id, SIGTERM);
    node_stop(&nodes[2]);
    assert_int_equal(program_finish(&nodes[1].server, 0).status, 0);
    assert_verifies("dead/default.kerf");
    assert_verifies("dead/room-3.kerf");
    directory_close(&book);
}

TEST(a_fleet_that_starts_again_on_its_folder_gets_back_what_was_not_closed_even_from_another_version) {
    directory book = directory_open();
    session node = NODE(book.url, "--paused", "--record", scratch_path("again"));
    line admin = line_join(node.port, "");
    make_room(&admin, "kept", ""), make_room(&admin, "closed", "");
    line_demand(&admin, "{'type':'close_room','room':'closed'}");
    line client = line_open(node.port, ",'room':'kept'");
    line_demand(&client, "{'type':'load_scene','paused':true}");
    line_close(&client);
    client = line_join(node.port, ",'room':'kept'");
    line_demand(&client, "{'type':'step','ticks':7}");
    line_close(&client), line_close(&admin);
    node_stop(&node);
    change_version(scratch_path("again/kept.2.kerf"), KERF_SIMULATION_VERSION - 1);
    directory_say(&book, "FLUSHALL");

    node = NODE(book.url, "--resume", SHORT_LEASE, "--record", scratch_path("again"));
    client = line_join(node.port, line_resume(&client));
    assert_int_equal(whole_at(client.greeting, "tick"), 7);
    AWAIT(strstr(node_log(&node), "in a new segment"));
    assert_string_equal(hello_code(node.port, "closed"), "not_found");
    line_close(&client);
    node_stop(&node);
    directory_close(&book);
}

static void count_closing(void *count, const char *room, void *data) { (void)room, (void)data, ++*(int *)count; }
static void count_move(void *count, const char *room, void *data) { (void)room, (void)data, *(int *)count += 10; }
static void *serve(void *service) { return kerf_service_run(service), NULL; }

TEST(an_embedded_server_drains_or_stops_and_its_rooms_go_on_at_once) {
    directory book = directory_open();
    for (int drains = 0; drains < 2; drains++) {
        int closings = 0;
        kerf_service_def def = kerf_service_def_default();
        def.scene = scene_of(YARD);
        def.port = 0;
        def.directory = book.url;
        def.fleet = drains ? "drains" : "stops";
        def.record = scratch_path(def.fleet);
        def.lease_seconds = 3600; /* so that nothing here can come from its running out */
        def.on_close = count_closing;
        def.on_move = count_move;
        def.context = &closings;
        kerf_service *service;
        assert_ok(kerf_service_create(&def, &service, NULL));
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, serve, service), 0);
        session nodes[2] = {{.port = (uint16_t)strtoul(strchr(kerf_service_address(service), ':') + 1, NULL, 10)}};
        line admin = line_join(nodes[0].port, "");
        uint64_t id = whole_at(line_demand(&admin, "{'seq':1," BALL "}"), "id");
        nodes[1] = NODE(book.url, "--fleet", def.fleet, "--record", def.record);
        await_fleet(nodes, 2);
        (drains ? kerf_service_drain : kerf_service_stop)(service);
        if (drains) assert_int_equal(port_in(line_hear(&admin)), nodes[1].port);
        line_close(&admin);
        assert_int_equal(pthread_join(thread, NULL), 0);
        kerf_service_destroy(service);
        assert_int_equal(closings, drains ? 10 : 1);
        admin = line_join(nodes[1].port, line_resume(&admin));
        assert_int_equal(whole_at(line_demand(&admin, "{'seq':1," BALL "}"), "id"), id);
        line_close(&admin);
        node_stop(&nodes[1]);
    }
    directory_close(&book);
}

int main(void) {
    unsetenv("KERF_SECRET");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drained_room_goes_on_in_its_recording_with_its_seats_receipts_and_waiting_commands),
        cmocka_unit_test(it_does_so_with_no_recording_at_all),
        cmocka_unit_test(it_does_so_between_two_folders_and_the_first_will_not_bring_it_back),
        cmocka_unit_test(a_room_that_nobody_can_take_waits_for_the_next_node_and_its_long_step_goes_on_there),
        cmocka_unit_test(a_taker_that_fails_passes_the_room_to_another),
        cmocka_unit_test(a_dead_nodes_rooms_are_shared_out_with_all_that_was_acknowledged),
        cmocka_unit_test(
            a_fleet_that_starts_again_on_its_folder_gets_back_what_was_not_closed_even_from_another_version),
        cmocka_unit_test(an_embedded_server_drains_or_stops_and_its_rooms_go_on_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
