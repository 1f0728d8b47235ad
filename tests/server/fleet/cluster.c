#include "cluster.h"

/* ---- The directory ---- */

directory directory_reserve(void) {
    directory self = {.reservation = loopback_bind(&self.port)};
    assert_int_equal(setsockopt(self.reservation, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)), 0);
    self.url = scratch_text("redis://127.0.0.1:%u", self.port);
    return self;
}

void directory_start(directory *self) {
    self->server = program_start(COMMAND(DIRECTORY_SERVER, "--bind", "127.0.0.1", "--port",
                                         scratch_text("%u", self->port), "--save", "", "--dir", scratch_path(""),
                                         "--requirepass", self->password ? self->password : ""));
    AWAIT(strstr(scratch_read(self->server.out_path, NULL), "Ready to accept"));
}

directory directory_open(void) {
    directory self = directory_reserve();
    directory_start(&self);
    directory_say(&self, "HSET kerf:{kerf}:state born 1");
    return self;
}

void directory_close(directory *self) {
    program_finish(&self->server, SIGKILL);
    close(self->reservation);
}

const char *directory_say(const directory *self, const char *command) {
    return web_exchange(self->port, scratch_text("%s\r\nQUIT\r\n", command));
}

/* ---- Nodes ---- */

void await_fleet(const session *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) AWAIT(web_metric(nodes[i].port, "kerf_fleet_nodes") == (double)count);
}

void node_stop(session *node) {
    outcome result = program_finish(&node->server, SIGTERM);
    if (result.status) fail_msg("exit status %d, with: %s", result.status, result.err);
}

const char *node_log(const session *node) { return scratch_read(node->server.err_path, NULL); }

void assert_verifies(const char *path) {
    outcome result = program_run(KERF("replay", scratch_path(path), "--verify", "--quiet"), 0);
    assert_null(strstr(result.err, "warning"));
}

/* ---- Clients ---- */

const char *text_at(const kerf_value *message, const char *key) {
    const char *text = kerf_value_text(kerf_value_get(message, key));
    return text ? text : "";
}

uint64_t whole_at(const kerf_value *message, const char *key) { return kerf_value_whole(kerf_value_get(message, key)); }
uint16_t port_in(const kerf_value *message) { return (uint16_t)whole_at(kerf_value_get(message, "address"), "port"); }
const char *json_of(const kerf_value *message) { return kerf_value_to_json(message, &scratch_arena); }

void line_say(const line *client, const char *json) {
    web_send_text(fileno(client->in), scratch_text("%s\n", scratch_json(json)));
}

const kerf_value *line_hear(const line *client) {
    kerf_value *message = KERF_ARENA_NEW(&scratch_arena, kerf_value, 1);
    do {
        char *text = NULL;
        ssize_t size = getline(&text, &(size_t){0}, client->in);
        assert_true(size > 0);
        assert_ok(kerf_decode(KERF_FORMAT_JSON, text, (size_t)size, SIZE_MAX, &scratch_arena, message, NULL));
        free(text);
    } while (strcmp(text_at(message, "type"), "heartbeat") == 0);
    return message;
}

const kerf_value *line_ask(const line *client, const char *json) {
    line_say(client, json);
    return line_hear(client);
}

const kerf_value *line_demand(const line *client, const char *json) {
    const kerf_value *reply = line_ask(client, json);
    if (kerf_value_get(reply, "code") || kerf_value_get(reply, "reason")) fail_msg("%s got %s", json, json_of(reply));
    return reply;
}

static int connect_if_open(uint16_t port) {
    int connection = loopback_socket();
    struct sockaddr_in address = loopback_address(port);
    if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0) return connection;
    close(connection);
    return -1;
}

static line greet(int connection, uint16_t port, const char *fields) {
    line client = {.in = fdopen(connection, "r"), .port = port};
    client.greeting = line_ask(&client, scratch_text("{'type':'hello','protocol':1%s}", fields));
    return client;
}

line line_open(uint16_t port, const char *fields) { return greet(loopback_connect(port), port, fields); }

void line_close(line *client) { fclose(client->in); }

static bool try_joining(line *client, uint16_t port, const char *fields) {
    *client = line_open(port, fields);
    if (strcmp(text_at(client->greeting, "code"), "redirect") == 0) {
        line_close(client);
        int connection = connect_if_open(port = port_in(client->greeting));
        if (connection < 0) return false;
        *client = greet(connection, port, fields);
    }
    const char *code = text_at(client->greeting, "code");
    if (!code[0]) return true;
    if (strcmp(code, "unavailable") != 0 && strcmp(code, "redirect") != 0) fail_msg("%s", json_of(client->greeting));
    line_close(client);
    return false;
}

line line_join(uint16_t port, const char *fields) {
    line client;
    AWAIT(try_joining(&client, port, fields));
    return client;
}

const char *line_resume(const line *client) {
    return scratch_text(",'room':'%s','resume':'%s'", text_at(client->greeting, "room"),
                        text_at(client->greeting, "resume"));
}

const char *hello_code(uint16_t port, const char *room) {
    line client = line_open(port, scratch_text(",'room':'%s'", room));
    line_close(&client);
    return text_at(client.greeting, "code");
}

uint16_t make_room(const line *admin, const char *room, const char *fields) {
    return port_in(line_demand(
        admin, scratch_text("{'type':'create_room','room':'%s','paused':true,'scene':" YARD "%s}", room, fields)));
}
