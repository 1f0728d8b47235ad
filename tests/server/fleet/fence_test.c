/* A directory that fails, and nodes that are cut off or frozen: rooms go on, and never on two nodes. */
#include "cluster.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* ---- A process that passes bytes on to the directory, and can be stopped like a network ---- */

enum { MAX_ENDS = 512 };

static _Noreturn void relay(int listener, uint16_t target) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct pollfd ends[MAX_ENDS] = {{listener, POLLIN, 0}, {-1, 0, 0}};
    for (nfds_t count = 2; poll(ends, count, -1) != 0;) {
        for (nfds_t i = 2; i < count; i++) {
            char bytes[16384];
            if (ends[i].fd < 0 || !ends[i].revents) continue;
            ssize_t size = recv(ends[i].fd, bytes, sizeof bytes, 0);
            if (size > 0 && send(ends[i ^ 1].fd, bytes, (size_t)size, MSG_NOSIGNAL) == size) continue;
            close(ends[i].fd), close(ends[i ^ 1].fd);
            ends[i].fd = ends[i ^ 1].fd = -1;
        }
        if (!ends[0].revents || count == MAX_ENDS) continue;
        ends[count++] = (struct pollfd){accept(listener, NULL, NULL), POLLIN, 0};
        ends[count++] = (struct pollfd){loopback_connect(target), POLLIN, 0};
    }
    _exit(1);
}

static program start_relay(const directory *book, const char **url) {
    uint16_t port;
    int listener = loopback_bind(&port);
    assert_int_equal(listen(listener, 64), 0);
    *url = scratch_text("redis://127.0.0.1:%u", port);
    program self = {fork(), scratch_write("relay", ""), scratch_path("relay")};
    if (self.id == 0) relay(listener, book->port);
    close(listener);
    return self;
}

/* ---- Tests ---- */

#define FRAIL_NODE(url, folder) NODE(url, SHORT_LEASE, "--record", scratch_path(folder))

static uint64_t tick_at(const line *client) { return whole_at(line_demand(client, "{'type':'ping'}"), "tick"); }

static void assert_runs(const line *client) {
    uint64_t tick = tick_at(client);
    AWAIT(tick_at(client) > tick + 2);
    assert_null(kerf_value_get(line_demand(client, "{'type':'message','data':1}"), "unrecorded"));
}

TEST(rooms_go_on_without_the_directory_and_are_written_back_into_an_empty_one) {
    directory book = directory_open();
    session nodes[3] = {FRAIL_NODE(book.url, "wiped"), FRAIL_NODE(book.url, "wiped")};
    await_fleet(nodes, 2);
    line admin = line_join(nodes[0].port, "");
    make_room(&admin, "orphan", on_node(nodes[1].port));
    make_room(&admin, "near", on_node(admin.port));

    program_finish(&book.server, SIGKILL);
    AWAIT(strstr(web_get(nodes[0].port, "/healthz"), "degraded"));
    assert_runs(&admin);
    assert_string_equal(hello_code(nodes[0].port, "near"), "");
    assert_string_equal(hello_code(nodes[0].port, "orphan"), "unavailable");
    assert_contains(json_of(line_ask(&admin, "{'type':'create_room','room':'new','scene':{}}")), "unavailable");
    program_finish(&nodes[1].server, SIGKILL);

    /* A newcomer is the first to reach the empty directory, and after a lease would start `default` anew. */
    kill(nodes[0].server.id, SIGSTOP);
    directory_start(&book);
    nodes[2] = FRAIL_NODE(book.url, "wiped");
    assert_contains(directory_say(&book, "HKEYS kerf:{kerf}:state"), "settled");
    AWAIT(web_metric(nodes[2].port, "kerf_fenced_total") > 0);
    kill(nodes[0].server.id, SIGCONT);
    AWAIT(strcmp(hello_code(nodes[2].port, "near"), "redirect") == 0);
    line late = line_join(nodes[2].port, ""), orphan = line_join(nodes[0].port, ",'room':'orphan'");
    assert_int_equal(late.port, nodes[0].port);
    assert_runs(&admin);
    assert_int_not_equal(access(scratch_path("wiped/default.2.kerf"), F_OK), 0);
    line_close(&admin), line_close(&late), line_close(&orphan);

    /* It finds the rooms from before its time too. */
    AWAIT(web_metric(nodes[2].port, "kerf_fleet_nodes") == 2);
    program_finish(&book.server, SIGKILL);
    program_finish(&nodes[0].server, SIGKILL);
    directory_start(&book);
    admin = line_join(nodes[2].port, ",'room':'near'");
    line_close(&admin);
    node_stop(&nodes[2]);
    assert_verifies("wiped/default.kerf");
    directory_close(&book);
}

TEST(a_node_that_is_cut_off_keeps_its_rooms_and_a_frozen_one_keeps_them_until_it_is_ended) {
    directory book = directory_open();
    const char *url;
    program network = start_relay(&book, &url);
    session nodes[2] = {FRAIL_NODE(url, "cut"), FRAIL_NODE(book.url, "cut")};
    await_fleet(nodes, 2);
    line admin = line_join(nodes[0].port, "");
    const pid_t frozen[] = {network.id, nodes[0].server.id};
    for (int i = 0; i < 2; i++) {
        double tries = web_metric(nodes[1].port, "kerf_fenced_total");
        kill(frozen[i], SIGSTOP);
        AWAIT(web_metric(nodes[1].port, "kerf_fenced_total") > tries + 1);
        assert_int_equal(web_metric(nodes[1].port, "kerf_rooms"), 0);
        if (frozen[i] == network.id) {
            assert_runs(&admin);
            line late = line_join(nodes[1].port, "");
            assert_int_equal(late.port, nodes[0].port);
            line_close(&late);
        }
        kill(frozen[i], SIGCONT);
        await_fleet(nodes, 2);
        assert_runs(&admin);
    }
    AWAIT(strstr(node_log(&nodes[1]), "still holds the room's lock"));

    uint64_t tick = whole_at(line_demand(&admin, "{'seq':1,'type':'message','data':2}"), "tick");
    kill(nodes[0].server.id, SIGSTOP);
    program_finish(&nodes[0].server, SIGKILL);
    line_close(&admin);
    admin = line_join(nodes[1].port, line_resume(&admin));
    assert_true(admin.port == nodes[1].port && whole_at(admin.greeting, "tick") > tick);
    line_close(&admin);
    node_stop(&nodes[1]);
    assert_verifies("cut/default.kerf");
    program_finish(&network, SIGKILL);
    directory_close(&book);
}

TEST(with_no_folder_a_node_that_has_lost_its_lease_gives_way_when_it_hears_of_the_next) {
    directory book = directory_open();
    session nodes[2] = {NODE(book.url, "--paused", SHORT_LEASE)};
    line admin = line_join(nodes[0].port, "");
    nodes[1] = NODE(book.url, "--paused", SHORT_LEASE);
    await_fleet(nodes, 2);
    kill(nodes[0].server.id, SIGSTOP);
    AWAIT(web_metric(nodes[1].port, "kerf_rooms") == 1);
    AWAIT(strstr(node_log(&nodes[1]), "no other has a recording"));
    kill(nodes[0].server.id, SIGCONT);
    assert_string_equal(text_at(line_hear(&admin), "reason"), "moved");
    line_close(&admin);
    admin = line_join(nodes[0].port, "");
    assert_int_equal(admin.port, nodes[1].port);
    assert_int_equal(web_metric(nodes[0].port, "kerf_rooms"), 0);
    line_close(&admin);
    node_stop(&nodes[0]), node_stop(&nodes[1]);
    directory_close(&book);
}

TEST(a_room_whose_recording_has_failed_stands_still_without_a_lease_and_moves_through_the_directory) {
    directory book = directory_open();
    signal(SIGXFSZ, SIG_IGN);
    session nodes[2] = {FRAIL_NODE(book.url, "full"), FRAIL_NODE(book.url, "full")};
    await_fleet(nodes, 2);
    line admin = line_join(nodes[0].port, "");
    make_room(&admin, "closed", on_node(admin.port));
    line other = line_open(nodes[0].port, ",'room':'closed'");
    assert_int_equal(prlimit(nodes[0].server.id, RLIMIT_FSIZE, &(struct rlimit){1, RLIM_INFINITY}, NULL), 0);
    assert_non_null(kerf_value_get(line_demand(&other, "{'type':'step'}"), "unrecorded"));
    const kerf_value *spawned =
        line_demand(&admin, "{'type':'spawn','body':{'name':'unwritten','shape':{'type':'sphere','radius':1}}}");
    assert_non_null(kerf_value_get(spawned, "unrecorded"));
    assert_int_equal(prlimit(nodes[0].server.id, RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}, NULL),
                     0);
    line_demand(&other, "{'type':'close_room'}");

    kill(book.server.id, SIGSTOP);
    AWAIT(web_metric(nodes[0].port, "kerf_held_rooms") == 1);
    kill(book.server.id, SIGCONT);
    AWAIT(web_metric(nodes[0].port, "kerf_held_rooms") == 0);
    line_close(&admin), line_close(&other);
    node_stop(&nodes[0]);
    admin = line_join(nodes[1].port, line_resume(&admin));
    assert_contains(json_of(line_demand(&admin, "{'type':'get_state'}")), "unwritten");
    assert_runs(&admin);
    line_close(&admin);
    node_stop(&nodes[1]);
    assert_verifies("full/default.2.kerf");
    session alone = serving(SERVE(scene_of(YARD), "--resume", "--record", scratch_path("full")));
    assert_string_equal(hello_code(alone.port, "closed"), "not_found");
    node_stop(&alone);
    directory_close(&book);
}

TEST(a_node_stops_cleanly_while_its_directory_hangs) {
#ifdef KERF_SANITIZED
    skip(); /* it is nearly all waiting */
#endif
    directory book = directory_open();
    session node = RECORDING_NODE(book.url, "hung");
    line admin = line_join(node.port, "");
    kill(book.server.id, SIGSTOP);
    line_say(&admin, "{'type':'list_rooms'}");
    line other = line_open(node.port, "");
    assert_runs(&other);
    kill(node.server.id, SIGTERM);
    assert_string_equal(text_at(line_hear(&admin), "code"), "unavailable");
    line_close(&admin), line_close(&other);
    assert_int_equal(program_finish(&node.server, 0).status, 0);
    assert_verifies("hung/default.kerf");
    directory_close(&book);
}

TEST(a_copy_of_the_folder_is_found_out) {
    directory book = directory_open();
    session nodes[2] = {FRAIL_NODE(book.url, "original")};
    assert_true(mkdir(scratch_path("copy"), 0777) == 0 && mkdir(scratch_path("copy/.fleet"), 0777) == 0);
    scratch_write("copy/.fleet/id", scratch_read(scratch_path("original/.fleet/id"), NULL));
    nodes[1] = FRAIL_NODE(book.url, "copy");
    AWAIT(strstr(node_log(&nodes[0]), "lock doesn't show") || strstr(node_log(&nodes[1]), "lock doesn't show"));
    for (int i = 0; i < 2; i++) AWAIT(strstr(node_log(&nodes[i]), "doesn't share this one's --record folder"));
    node_stop(&nodes[0]), node_stop(&nodes[1]);
    directory_close(&book);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rooms_go_on_without_the_directory_and_are_written_back_into_an_empty_one),
        cmocka_unit_test(a_node_that_is_cut_off_keeps_its_rooms_and_a_frozen_one_keeps_them_until_it_is_ended),
        cmocka_unit_test(with_no_folder_a_node_that_has_lost_its_lease_gives_way_when_it_hears_of_the_next),
        cmocka_unit_test(
            a_room_whose_recording_has_failed_stands_still_without_a_lease_and_moves_through_the_directory),
        cmocka_unit_test(a_node_stops_cleanly_while_its_directory_hangs),
        cmocka_unit_test(a_copy_of_the_folder_is_found_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
