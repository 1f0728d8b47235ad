/* A node with both a directory and a stand-in for Agones's sidecar. Nothing connects to the address that it advertises.
 */
#include "mock.h"
#include "server/fleet/cluster.h"

TEST(a_node_takes_its_game_servers_address_and_is_ready_only_once_it_has_joined) {
    directory store = directory_reserve();
    mock sidecar = mock_create();
    sidecar.address = "";
    mock_listen(&sidecar);
    session node = {
        .server = program_start(SERVE(scene_of("{}"), "--paused", "--lease", "1", "--directory", store.url, "--record",
                                      scratch_path("rooms"), "--agones-port", scratch_text("%u", sidecar.port)))};
    SERVE_UNTIL(&sidecar, sidecar.requests == 2);
    assert_int_equal(sidecar.pings, 0);
    sidecar.address = "203.0.113.7";
    mock_serve_a_round(&sidecar);
    assert_string_equal(sidecar.state, "Scheduled");
    directory_start(&store);
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Ready"));

    line admin = line_join((uint16_t)strtoul(strchr(program_first_line(&node.server), ':') + 1, NULL, 10), "");
    assert_int_equal(make_room(&admin, "match", ",'node':{'host':'203.0.113.7','port':7002}"), 7002);
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Allocated") && sidecar.count == 1);
    line_close(&admin);
    kill(node.server.id, SIGTERM);
    SERVE_UNTIL(&sidecar, mock_is(&sidecar, "Shutdown"));
    assert_int_equal(program_finish(&node.server, 0).status, 0);
    close(sidecar.listener);
    directory_close(&store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_takes_its_game_servers_address_and_is_ready_only_once_it_has_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
