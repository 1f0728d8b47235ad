/* Damaged HTTP requests and WebSocket frames, for the port of a real server, which must outlive them. */
#include "dice.h"
#include "rounds.h"
#include "server/network/serving.h"

enum { USUAL_ROUNDS = 400, DICE_BYTES = 256 };

static void add_request(fuzz_dice *dice, kerf_bytes *out) {
    static const char *const lines[] = {
        "GET /ws",   "GET /",       "HEAD /metrics", "POST /healthz", "GET /a/../%2e%2E//?a=%20&b",
        "OPTIONS *", "CONNECT a:1", "PUT /ws"};
    static const char *const headers[] = {"Host: localhost",
                                          "Origin: http://localhost",
                                          "Connection: keep-alive, Upgrade",
                                          "Upgrade: websocket",
                                          "Upgrade: h2c",
                                          "Upgrade: a",
                                          "Content-Length: 5",
                                          "Content-Length: -1",
                                          "Transfer-Encoding: chunked",
                                          "Expect: 100-continue",
                                          "Sec-WebSocket-Key: a",
                                          "Sec-WebSocket-Version: 7",
                                          "Sec-WebSocket-Protocol: a, kerf",
                                          "Sec-WebSocket-Extensions: permessage-deflate",
                                          "Range: bytes=1-",
                                          "X-Unknown: 1",
                                          "Content-Type: multipart/form-data"};
    const char *text = scratch_text("%s HTTP/1.1\r\n", PICK(dice, lines));
    for (size_t left = roll(dice, 8); left; left--) text = scratch_text("%s%s\r\n", text, PICK(dice, headers));
    kerf_write_bytes(out, text, strlen(text));
    kerf_write_bytes(out, "\r\n", 2);
}

static void add_frame(fuzz_dice *dice, kerf_bytes *out) {
    static const char *const messages[] = {"{'type':'ping'}", "{'type':'get_state'}", "{'type':'goodbye'}",
                                           "{'type':'subscribe','encoding':'plain'}"};
    static const int openings[] = {WEB_TEXT, WEB_BINARY, WEB_CONTINUATION, WEB_PING, WEB_PONG, WEB_CLOSE, 3, 0x41};
    if (one_in(dice, 2)) {
        int kind = WEB_TEXT + one_in(dice, 2);
        web_add_message(out, kind, PICK(dice, messages));
        return;
    }
    int opening = PICK(dice, openings);
    if (!one_in(dice, 3)) opening |= WEB_FINAL;
    web_add_frame(out, opening, dice->bytes, one_in(dice, 2) ? roll(dice, DICE_BYTES) : 0);
}

static void visit(fuzz_dice *dice, uint16_t port) {
    bool upgraded = one_in(dice, 2);
    int connection = !upgraded ? loopback_connect(port) : one_in(dice, 4) ? web_open(port) : web_join(port, WEB_TEXT);
    kerf_bytes out = {0};
    for (size_t left = 1 + roll(dice, 4); left; left--) (upgraded ? add_frame : add_request)(dice, &out);
    if (one_in(dice, 2)) damage(dice, &out);
    send(connection, out.items, out.count, MSG_NOSIGNAL);
    kerf_array_free(out);
    if (one_in(dice, 4)) {
        loopback_reset(connection);
    } else {
        shutdown(connection, SHUT_WR);
        web_read_all(connection);
    }
}

TEST(the_server_outlives_them_and_keeps_no_connection) {
    session running = serving(SERVE(scene_of("{}"), "--log-level", "error", "--resume-timeout", "0"));
    uint64_t first = fuzz_setting("KERF_FUZZ_SEED", 0), rounds = fuzz_setting("KERF_FUZZ_ROUNDS", USUAL_ROUNDS);
    for (uint64_t seed = first; seed < first + rounds; seed++) {
        kerf_bytes input = fuzz_seeded_bytes(seed, DICE_BYTES);
        fuzz_begin_round(&input, 0, seed);
        visit(&(fuzz_dice){.bytes = input.items, .size = input.count}, running.port);
        kerf_array_free(input);
    }
    web_await_metric(running.port, "kerf_connections{transport=\"websocket\"}", 0);
    web_await_metric(running.port, "kerf_connections{transport=\"http\"}", 1);
    web_await_metric(running.port, "kerf_connections{transport=\"tcp\"}", 0);
    session_stop(&running, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_server_outlives_them_and_keeps_no_connection)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
