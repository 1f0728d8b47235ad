/* Joining a fleet, and finding, making, listing and closing rooms at any node of it. */
#include "cluster.h"

static directory shared;

static int start_directory(void **unused) { return (void)unused, shared = directory_open(), 0; }
static int stop_directory(void **unused) { return (void)unused, directory_close(&shared), 0; }

static void start_fleet(session *nodes, size_t count, const char *name, const char *max_rooms) {
    for (size_t i = 0; i < count; i++)
        nodes[i] =
            NODE(shared.url, "--paused", "--fleet", name, "--record", scratch_path(name), "--max-rooms", max_rooms);
    await_fleet(nodes, count);
}

static void kill_fleet(session *nodes, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_int_equal(program_finish(&nodes[i].server, SIGKILL).status, 128 + SIGKILL);
}

static kerf_value rooms_at(const line *admin) {
    return kerf_value_list(kerf_value_get(line_demand(admin, "{'type':'list_rooms'}"), "rooms"));
}

TEST(a_burst_of_rooms_spreads_and_any_node_finds_lists_and_closes_each) {
    enum { ROOMS = 8 };
    session nodes[3];
    start_fleet(nodes, 3, "burst", "3");
    line admin = line_join(nodes[2].port, "");
    assert_int_equal(admin.port, nodes[0].port);
    assert_int_equal(kerf_value_list(kerf_value_get(admin.greeting, "nodes")).count, 2);

    uint16_t ports[ROOMS];
    for (int i = 0; i < ROOMS; i++) ports[i] = make_room(&admin, scratch_text("room-%d", i), "");
    assert_true(ports[0] != ports[1] && ports[0] != admin.port && ports[1] != admin.port);
    kerf_value listed = rooms_at(&admin);
    assert_int_equal(listed.count, ROOMS + 1);
    for (int i = 0; i < ROOMS; i++) {
        assert_string_equal(text_at(&listed.items[i + 1], "room"), scratch_text("room-%d", i));
        assert_int_equal(port_in(&listed.items[i + 1]), ports[i]);
        assert_int_equal(whole_at(&listed.items[i + 1], "bodies"), 2);
        assert_true(kerf_value_is_true(kerf_value_get(&listed.items[i + 1], "paused")));
        line stray = line_open(nodes[i % 3].port, scratch_text(",'room':'room-%d'", i));
        assert_int_equal(port_in(stray.greeting), stray.port == ports[i] ? 0 : ports[i]);
        assert_string_equal(text_at(stray.greeting, "code"), stray.port == ports[i] ? "" : "redirect");
        line_close(&stray);
    }
    assert_contains(json_of(line_ask(&admin, "{'type':'create_room','room':'more','scene':{}}")), "--max-rooms");
    assert_contains(json_of(line_ask(&admin, "{'type':'create_room','room':'room-0','scene':{}}")), "conflict");
    assert_contains(json_of(line_ask(&admin, "{'type':'create_room','room':'bad','scene':{'bodys':[]}}")), "bodies");

    line guest = line_open(ports[0], ",'room':'room-0'");
    line_demand(&admin, "{'type':'close_room','room':'room-0'}");
    assert_string_equal(text_at(line_hear(&guest), "reason"), "room_closed");
    for (int i = 0; i < 3; i++) assert_string_equal(hello_code(nodes[i].port, "room-0"), "not_found");
    assert_contains(json_of(line_ask(&admin, "{'type':'close_room','room':'room-0'}")), "not_found");
    const char *const refusals[][2] = {{on_node(admin.port), "that node is at its limit"},
                                       {on_node(1), "no node of the fleet advertises"},
                                       {",'node':{'host':'127.0.0.1'}", "node.port"}};
    for (int i = 0; i < 3; i++) {
        const char *request = scratch_text("{'type':'create_room','room':'near','scene':{}%s}", refusals[i][0]);
        assert_contains(json_of(line_ask(&admin, request)), refusals[i][1]);
    }
    assert_int_equal(make_room(&admin, "room-0", ""), ports[0]);
    assert_verifies("burst/room-0.kerf");
    line_close(&guest), line_close(&admin);
    kill_fleet(nodes, 3);
}

TEST(a_new_room_goes_to_the_node_whose_ticks_cost_least_rather_than_to_that_with_fewest_rooms) {
    session nodes[2];
    start_fleet(nodes, 2, "load", "100");
    line admin = line_join(nodes[0].port, "");
    line_demand(
        &admin,
        "{'type':'create_room','room':'heavy','paused':false,'scene':{'sleep':false,'soft_bodies':[{'type':'cloth',"
        "'size':[2,2],'resolution':[48,48],'pins':[0,47],'self_collision':true}]}}");
    AWAIT(web_metric(nodes[1].port, "kerf_load") > 0.01);
    /* An idle node, but of an older version. */
    directory_say(&shared,
                  "HSET kerf:{load}:nodes old '{\"address\":{\"host\":\"127.0.0.1\",\"port\":1},\"expires\":9e13,"
                  "\"lease\":1,\"beat\":1,\"secret\":\"0000000000000000\",\"folder\":\"\",\"simulation\":0,"
                  "\"workers\":64,\"capacity\":9,\"count\":0,\"load\":0}'");
    for (int i = 0; i < 2; i++) assert_int_equal(make_room(&admin, scratch_text("light-%d", i), ""), nodes[0].port);
    assert_int_equal(web_metric(nodes[0].port, "kerf_fleet_nodes"), 3);
    line_close(&admin);
    kill_fleet(nodes, 2);
}

TEST(of_two_nodes_that_race_for_a_name_one_wins) {
    session nodes[2];
    start_fleet(nodes, 2, "race", "100");
    line admins[2] = {line_join(nodes[0].port, "")};
    admins[1] = line_open(make_room(&admins[0], "lobby", ""), ",'room':'lobby'");
    assert_int_equal(admins[1].port, nodes[1].port);
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 2; i++) {
            const line *admin = &admins[(round + i) % 2];
            line_say(admin, scratch_text("{'type':'create_room','room':'prize-%d','scene':{}%s}", round,
                                         on_node(admin->port)));
        }
        const kerf_value *first = line_hear(&admins[0]), *second = line_hear(&admins[1]);
        assert_string_equal(scratch_text("%s%s", text_at(first, "code"), text_at(second, "code")), "conflict");
        assert_int_equal(port_in(first) + port_in(second), nodes[port_in(first) ? 0 : 1].port);
    }
    assert_int_equal(web_metric(nodes[0].port, "kerf_rooms") + web_metric(nodes[1].port, "kerf_rooms"), 12);
    for (int i = 0; i < 4; i++)
        assert_int_equal(make_room(&admins[0], scratch_text("packed-%d", i), on_node(nodes[1].port)), nodes[1].port);
    line_close(&admins[0]), line_close(&admins[1]);
    kill_fleet(nodes, 2);
}

TEST(a_client_is_told_of_a_node_that_joins_after_its_welcome) {
    session nodes[2];
    start_fleet(nodes, 1, "growing", "3");
    line client = line_join(nodes[0].port, "");
    nodes[1] = NODE(shared.url, "--fleet", "growing", "--record", scratch_path("growing"));
    char text[512] = "";
    while (!strstr(text, "nodes")) assert_non_null(fgets(text, sizeof text, client.in));
    assert_contains(text, "\"heartbeat\"");
    assert_contains(text, scratch_text("\"nodes\":[{\"host\":\"127.0.0.1\",\"port\":%u}]", nodes[1].port));
    line_close(&client);
    kill_fleet(nodes, 2);
}

static const char *refusal_of(const char *const *command) { return program_run(command, 2).err; }

TEST(only_a_valid_token_learns_of_other_nodes_and_only_their_pages_get_in) {
    const char *secret = scratch_write("secret", SECRET), *folder = scratch_path("tokens");
    session nodes[2];
    for (int i = 0; i < 2; i++)
        nodes[i] = NODE(shared.url, "--fleet", "tokens", "--record", folder, "--secret-file", secret, "--advertise-url",
                        scratch_text("wss://node-%d.example/ws", i));
    await_fleet(nodes, 2);
    const char *hello = scratch_text("%s\n", scratch_json(hello_as("spectator", secret)));
    assert_contains(web_exchange(nodes[1].port, hello), "\"url\":\"wss://node-0.example/ws\"");
    const char *strangers[] = {"", ",'room':'nowhere'", ",'resume':'0'", ",'token':'a.b.c'"};
    for (size_t i = 0; i < sizeof strangers / sizeof *strangers; i++) {
        line stranger = line_open(nodes[1].port, strangers[i]);
        assert_string_equal(text_at(stranger.greeting, "code"), "unauthorized");
        assert_null(kerf_value_get(stranger.greeting, "address"));
        line_close(&stranger);
    }

    const char *origins[] = {scratch_text("http://localhost:%u", nodes[0].port), "https://node-0.example",
                             "http://node-0.example", "https://elsewhere.example", "http://127.0.0.1:1"};
    for (size_t i = 0; i < sizeof origins / sizeof *origins; i++) {
        int web = loopback_connect(nodes[1].port);
        assert_contains(web_upgrade(web, "/ws", scratch_text("Host: node-1.example\r\nOrigin: %s\r\n", origins[i])),
                        i < 2 ? " 101 " : " 403 ");
        close(web);
    }
    assert_contains(web_get(nodes[0].port, "/healthz"), "connect-src 'self' ws: wss:;");

    const char *other = scratch_write("other", SECRET " too");
    assert_contains(
        refusal_of(SERVE("--directory", shared.url, "--fleet", "tokens", "--secret-file", other, scene_of("{}"))),
        "has another secret");
    assert_contains(refusal_of(SERVE("--directory", shared.url, "--fleet", "tokens", scene_of("{}"))),
                    "has another secret");
    assert_contains(refusal_of(SERVE("--directory", shared.url, "--fleet", "a b", scene_of("{}"))), "--fleet");
    assert_contains(refusal_of(SERVE("--advertise", "node.example:1", scene_of("{}"))), "needs --directory");
    kill_fleet(nodes, 2);
}

TEST(a_node_waits_for_a_late_directory_and_never_logs_its_password) {
    directory late = directory_reserve();
    late.password = "p@ss/word";
    const char *url = scratch_text("valkey://:p%%40ss/word@localhost:%u/3", late.port);
    session node = NODE(url, "--record", scratch_path("late"), "--log-level", "debug", SHORT_LEASE);
    assert_contains(web_get(node.port, "/healthz"), " 503 ");
    assert_contains(web_get(node.port, "/healthz"), "joining");
    assert_string_equal(hello_code(node.port, "default"), "unavailable");
    directory_start(&late);
    line admin = line_join(node.port, "");
    assert_contains(web_get(node.port, "/healthz"), "\"directory\":true,\"nodes\":1");
    assert_contains(directory_say(&late, "AUTH p@ss/word\r\nSELECT 3\r\nHKEYS kerf:{kerf}:rooms"), "default");

    const char *wrong = refusal_of(SERVE("--directory", late.url, "--directory-password-file",
                                         scratch_write("password", "swordfish\n"), scene_of("{}")));
    assert_contains(wrong, "does not take this user and password");
    assert_null(strstr(wrong, "swordfish"));
    assert_contains(refusal_of(SERVE("--directory", late.url, scene_of("{}"))), "NOAUTH");
    line_close(&admin);
    node_stop(&node);
    assert_null(strstr(node_log(&node), "ss/word"));
    directory_close(&late);
}

TEST(garbage_in_the_directory_is_passed_over_or_written_anew) {
    session nodes[2];
    for (int i = 0; i < 2; i++)
        nodes[i] = NODE(shared.url, SHORT_LEASE, "--fleet", "junk", "--record", scratch_path("junk"));
    await_fleet(nodes, 2);
    line admin = line_join(nodes[0].port, "");
    directory_say(
        &shared,
        "HSET kerf:{junk}:rooms default [1,2 ghost 7 ../evil '{\"state\":\"waiting\",\"node\":\"\",\"epoch\":1,"
        "\"source\":\"scene\",\"folder\":\"\",\"load\":1,\"since\":1,\"askers\":[1],\"refused\":{}}'\r\n"
        "ZADD kerf:{junk}:waiting 0 ../evil 0 ghost 0 nobody\r\nHSET kerf:{junk}:nodes x {} y null\r\n"
        "HSET kerf:{junk}:state heard soon\r\nSCRIPT FLUSH");
    AWAIT(!strstr(directory_say(&shared, "HVALS kerf:{junk}:rooms"), "[1,2"));
    AWAIT(strcmp(hello_code(nodes[1].port, "default"), "redirect") == 0);
    assert_string_equal(hello_code(nodes[1].port, "ghost"), "not_found");
    make_room(&admin, "ghost", "");
    assert_int_equal(rooms_at(&admin).count, 2);
    assert_int_not_equal(access(scratch_path("evil.kerf"), F_OK), 0);

    directory_say(&shared, "SET kerf:{junk}:waiting text");
    AWAIT(strstr(web_get(nodes[0].port, "/healthz"), "degraded"));
    AWAIT(strstr(node_log(&nodes[0]), "WRONGTYPE"));
    line_demand(&admin, "{'type':'get_state'}");
    directory_say(&shared, "DEL kerf:{junk}:waiting");
    AWAIT(web_metric(nodes[0].port, "kerf_directory_up") == 1);
    line_close(&admin);
    kill_fleet(nodes, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_of_rooms_spreads_and_any_node_finds_lists_and_closes_each),
        cmocka_unit_test(a_new_room_goes_to_the_node_whose_ticks_cost_least_rather_than_to_that_with_fewest_rooms),
        cmocka_unit_test(of_two_nodes_that_race_for_a_name_one_wins),
        cmocka_unit_test(a_client_is_told_of_a_node_that_joins_after_its_welcome),
        cmocka_unit_test(only_a_valid_token_learns_of_other_nodes_and_only_their_pages_get_in),
        cmocka_unit_test(a_node_waits_for_a_late_directory_and_never_logs_its_password),
        cmocka_unit_test(garbage_in_the_directory_is_passed_over_or_written_anew)};
    return cmocka_run_group_tests(tests, start_directory, stop_directory);
}
