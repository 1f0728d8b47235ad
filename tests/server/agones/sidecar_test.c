/* Reading the sidecar's answers, sound or not. */
#include "agones/sidecar.h"
#include "base/memory.h"
#include "mock.h"
#include "network/asking.h"
#include "network/web.h"

#include <pthread.h>

typedef struct reading {
    uint16_t port;
    bool of_counter;
    kerf_game_server game_server;
    kerf_room_counter counter;
    kerf_status status;
    kerf_error error;
} reading;

static void *take(void *context) {
    reading *self = context;
    self->status = self->of_counter ? kerf_sidecar_read_counter(self->port, &self->counter, &self->error)
                                    : kerf_sidecar_describe(self->port, &self->game_server, &self->error);
    return NULL;
}

static reading read_from(mock sidecar, const char *response, bool of_counter) {
    kerf_web_take_over_log();
    mock_listen(&sidecar);
    reading result = {sidecar.port, .of_counter = of_counter};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, take, &result), 0);
    mock_serve(&sidecar, response);
    pthread_join(thread, NULL);
    close(sidecar.listener);
    return result;
}

static reading described_by(const char *json) { return read_from(mock_create(), mock_whole("200 OK", json), false); }
static reading counted_by(const char *json) { return read_from(mock_create(), mock_whole("200 OK", json), true); }

TEST(the_address_has_the_port_named_kerf_or_else_the_first) {
    assert_string_equal(read_from(mock_create(), NULL, false).game_server.address, "127.0.0.1:7002");
    assert_string_equal(described_by("{'status':{'address':'2001:db8::1','ports':[{'name':'a','port':7},{'port':8}]}}")
                            .game_server.address,
                        "[2001:db8::1]:7");
    assert_string_equal(described_by("{'status':{'address':'','ports':[{'port':7}]}}").game_server.address, "");
    assert_string_equal(described_by("{'status':{'address':'a.example','ports':[]}}").game_server.address, "");
    assert_int_equal(described_by("{'object_meta':null,'status':7}").game_server.state, KERF_AGONES_STARTING);
}

TEST(a_counters_numbers_are_text_of_64_bits_or_left_out) {
    reading large = counted_by("{'name':'rooms','capacity':'9223372036854775807'}");
    assert_int_equal(large.status, KERF_OK);
    assert_true(large.counter.count == 0 && large.counter.capacity == INT64_MAX);
    assert_int_equal(counted_by("{'count':3,'capacity':'4'}").counter.count, 3);
    const char *unsound[] = {"{'count':'9223372036854775808'}", "{'count':''}", "{'count':'1x'}", "{'count':[]}", "[]"};
    for (size_t i = 0; i < KERF_COUNT_OF(unsound); i++) assert_int_equal(counted_by(unsound[i]).status, KERF_INVALID);
}

TEST(an_answer_that_is_unsound_is_a_failure_with_its_cause) {
    const char *cases[][2] = {
        {mock_error("could not retrieve GameServer"), "status 500: could not retrieve GameServer"},
        {mock_whole("404 Not Found", "Not Found"), "status 404: Not Found"},
        {mock_whole("503 Service Unavailable", ""), "status 503"},
        {"HTTP/1.1 302 Found\r\nLocation: /ready\r\nContent-Length: 0\r\n\r\n", "status 302"},
        {mock_whole("200 OK", "<html>"), "no JSON object"},
        {mock_whole("200 OK", scratch_text("%0*d", KERF_MAX_ANSWER_BYTES + 1, 0)), "too long"},
        {"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{}", "broke off"},
        {"SSH-2.0-other\r\n\r\n", "no HTTP server"},
        {"", "no HTTP server"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        reading result = read_from(mock_create(), cases[i][0], false);
        assert_int_not_equal(result.status, KERF_OK);
        assert_string_equal(result.error.place, "GET /gameserver");
        assert_contains(result.error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_address_has_the_port_named_kerf_or_else_the_first),
        cmocka_unit_test(a_counters_numbers_are_text_of_64_bits_or_left_out),
        cmocka_unit_test(an_answer_that_is_unsound_is_a_failure_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
