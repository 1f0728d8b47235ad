/* Nodes that are started again at once, as by Docker or systemd; rooms that kill them; and requests that were in
 * flight.
 */
#include "cluster.h"
#include "kerf/server.h"
#include "recording/chunk_writer.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* ---- A node that a game's hook brings down, and that comes back on its port ---- */

typedef struct berth {
    directory book;
    const char *folder, *scene, *log;
    const char *crash, *hang; /* files: while there is one, the room `poison` crashes, or `default` hangs */
    uint32_t lease;
    uint16_t port;
    int reservation, deaths;
    pid_t node;
} berth;

static void misbehave(void *context, kerf_tick *tick) {
    const berth *self = context;
    if (strcmp(kerf_tick_room(tick), "poison") == 0 && access(self->crash, F_OK) == 0) raise(SIGKILL);
    while (strcmp(kerf_tick_room(tick), "default") == 0 && access(self->hang, F_OK) == 0) sleep(PATIENCE);
}

static void start_node(berth *self) {
    self->node = fork();
    assert_true(self->node >= 0);
    if (self->node) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(open(self->log, O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO) < 0) _exit(1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    kerf_service_def def = kerf_service_def_default();
    def.scene = self->scene;
    def.port = self->port;
    def.directory = self->book.url;
    def.record = self->folder;
    def.resume = true;
    def.lease_seconds = self->lease;
    def.on_tick = misbehave;
    def.context = self;
    kerf_service *service;
    if (kerf_service_create(&def, &service, NULL) == KERF_OK) kerf_service_run(service);
    _exit(1);
}

static void end_node(const berth *self) {
    kill(self->node, SIGKILL);
    waitpid(self->node, NULL, 0);
}

/* Looks for a text in what the nodes have logged, and starts the next if one has died. */
static size_t count_logged(berth *self, const char *text) {
    if (waitpid(self->node, NULL, WNOHANG)) {
        self->deaths++;
        start_node(self);
    }
    size_t count = 0;
    for (const char *at = scratch_read(self->log, NULL); (at = strstr(at, text)); at++) count++;
    return count;
}

static void berth_open(berth *self, const char *name, uint32_t lease) {
    *self = (berth){.book = directory_open(),
                    .folder = scratch_path(name),
                    .scene = scene_of(YARD),
                    .log = scratch_write(scratch_text("%s.log", name), ""),
                    .crash = scratch_path(scratch_text("%s.crash", name)),
                    .hang = scratch_path(scratch_text("%s.hang", name)),
                    .lease = lease};
    self->reservation = loopback_bind(&self->port);
    assert_int_equal(setsockopt(self->reservation, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)), 0);
    start_node(self);
    AWAIT(count_logged(self, "opened a room"));
    directory_say(&self->book, "HDEL kerf:{kerf}:state gathered"); /* no other node is to be waited for */
}

static void berth_close(berth *self) {
    end_node(self);
    close(self->reservation);
    directory_close(&self->book);
}

static void restart_node(berth *self) {
    size_t lives = count_logged(self, "joined the fleet");
    end_node(self);
    start_node(self);
    AWAIT(count_logged(self, "joined the fleet") > lives);
}

/* ---- Tests ---- */

#define CREATE "'type':'create_room','room':'match','scene':{}"

TEST(a_node_that_is_started_again_does_not_wait_out_its_lease_and_first_requests_can_be_sent_again) {
    berth here;
    berth_open(&here, "again", 3600);
    line idle = line_join(here.port, ""), maker = line_join(here.port, ""), other = line_join(here.port, "");
    line_demand(&maker, "{'seq':1," CREATE "}");
    line_demand(&other, "{'type':'pause'}"); /* what came before is then in the file */
    restart_node(&here);

    line_close(&idle), line_close(&maker), line_close(&other);
    idle = line_join(here.port, line_resume(&idle));
    maker = line_join(here.port, line_resume(&maker));
    assert_int_equal(port_in(line_demand(&maker, "{'seq':1," CREATE "}")), here.port);
    assert_int_equal(port_in(line_demand(&maker, "{'seq':1," CREATE "}")), here.port);
    assert_string_equal(text_at(line_ask(&maker, "{'seq':2," CREATE "}"), "code"), "conflict");
    assert_string_equal(text_at(line_ask(&idle, "{'seq':1," CREATE "}"), "code"), "conflict");
    assert_null(strstr(directory_say(&here.book, "KEYS *"), "crate:"));
    line_close(&idle), line_close(&maker);
    berth_close(&here);
}

TEST(a_room_that_kills_its_nodes_is_put_in_quarantine_alone_and_can_be_let_out_or_closed) {
    berth here;
    berth_open(&here, "poisoned", 1);
    line admin = line_join(here.port, "");
    line_demand(&admin, "{'type':'create_room','room':'poison','scene':{}}");
    line_demand(&admin, "{'type':'pause'}");
    line_close(&admin);
    scratch_write("poisoned.crash", "");
    AWAIT(count_logged(&here, "is put in quarantine"));
    assert_int_equal(here.deaths, 3);
    admin = line_join(here.port, line_resume(&admin)); /* to a room that has died with it each time */
    assert_string_equal(hello_code(here.port, "poison"), "unavailable");
    assert_int_equal(web_metric(here.port, "kerf_fleet_quarantined_rooms"), 1);
    line_close(&admin);

    directory_say(&here.book, "SREM kerf:{kerf}:quarantine poison");
    AWAIT(count_logged(&here, "is put in quarantine") == 2);
    assert_int_equal(here.deaths, 4);
    admin = line_join(here.port, line_resume(&admin));
    line_demand(&admin, "{'type':'close_room','room':'poison'}");
    assert_string_equal(hello_code(here.port, "poison"), "not_found");
    assert_int_equal(web_metric(here.port, "kerf_fleet_quarantined_rooms"), 0);
    assert_int_equal(access(scratch_path("poisoned/poison.kerf.closed"), F_OK), 0);
    line_close(&admin);
    berth_close(&here);
}

TEST(a_default_room_that_hangs_on_two_nodes_starts_anew) {
#ifdef KERF_SANITIZED
    skip(); /* it is nearly all waiting */
#endif
    berth here;
    berth_open(&here, "hung", 1);
    scratch_write("hung.hang", "");
    for (int i = 0; i < 2; i++) {
        AWAIT(count_logged(&here, "took a room over") == (size_t)i);
        AWAIT(strstr(
            directory_say(&here.book, "EVAL \"return redis.call('GET', redis.call('KEYS', '*:report:*')[1])\" 0"),
            "stuck"));
        if (i) unlink(here.hang);
        restart_node(&here);
    }
    line admin = line_join(here.port, "");
    AWAIT(count_logged(&here, "so it starts anew"));
    assert_int_equal(access(scratch_path("hung/default.2.kerf"), F_OK), 0);
    line_close(&admin);
    berth_close(&here);
}

TEST(a_room_that_no_node_can_open_can_be_closed) {
    berth here;
    berth_open(&here, "unreadable", 3600);
    line admin = line_join(here.port, "");
    make_room(&admin, "lost", "");
    line_close(&admin);
    kerf_chunk_writer newer; /* with a kind of chunk that this version must not pass over */
    assert_ok(kerf_chunk_writer_create(&newer, scratch_path("unreadable/lost.2.kerf"), false, 1, NULL));
    kerf_chunk_writer_add(&newer, (kerf_chunk){.tag = (kerf_chunk_tag)0x5a5a5a5a}, "x", 1);
    kerf_chunk_writer_flush(&newer, false);
    kerf_chunk_writer_close(&newer);
    restart_node(&here);
    AWAIT(count_logged(&here, "can't take a room"));
    admin = line_join(here.port, "");
    line_demand(&admin, "{'type':'close_room','room':'lost'}");
    make_room(&admin, "lost", "");
    line_close(&admin);
    berth_close(&here);
}

int main(void) {
    unsetenv("KERF_SECRET");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_that_is_started_again_does_not_wait_out_its_lease_and_first_requests_can_be_sent_again),
        cmocka_unit_test(a_room_that_kills_its_nodes_is_put_in_quarantine_alone_and_can_be_let_out_or_closed),
        cmocka_unit_test(a_default_room_that_hangs_on_two_nodes_starts_anew),
        cmocka_unit_test(a_room_that_no_node_can_open_can_be_closed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
