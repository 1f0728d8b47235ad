/* Origins, routes, health and metrics, with no socket. */
#include "base/memory.h"
#include "http/origins.h"
#include "metrics/metrics.h"
#include "support/scratch.h"

static const char *text_of(kerf_bytes *bytes) {
    const char *text = scratch_text("%.*s", (int)bytes->count, bytes->items);
    kerf_array_free(*bytes);
    return text;
}

TEST(only_the_servers_own_pages_and_listed_ones_are_allowed) {
    static const char list[] = "https://Play.example:443/, http://localhost:5173,app://game";
    static const struct {
        const char *origin, *host;
        bool allowed;
    } cases[] = {
        {"", "kerf.example", true},
        {"https://kerf.example", "kerf.example", true},
        {"http://localhost:7777", "127.0.0.1:7777", true},
        {"http://[::1]:7777", "[::1]:7777", true},
        {"https://play.example", "kerf.example", true},
        {"http://localhost:5173", "localhost:7777", true},
        {"app://game", "kerf.example", true},
        {"http://play.example", "kerf.example", false},
        {"https://play.example:8443", "kerf.example", false},
        {"https://play.example.evil.example", "kerf.example", false},
        {"https://kerf.example@evil.example", "kerf.example", false},
        {"http://localhost:3000", "localhost:7777", false},
        {"http://localhost", "localhost:7777", false},
        {"http://localhost:7777", "kerf.example:7777", false},
        {"http://127.0.0.1.evil.example:7777", "127.0.0.1:7777", false},
        {"http://localhost:7777,http://evil.example", "localhost:7777", false},
        {"null", "localhost:7777", false},
        {"http://", "", false},
        {"?", "?", false},
    };
    assert_ok(kerf_origins_check(list, NULL));
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        if (kerf_origin_allowed(list, cases[i].origin, cases[i].host) != cases[i].allowed)
            fail_msg("%s", cases[i].origin);
        assert_true(kerf_origin_allowed("*", cases[i].origin, cases[i].host));
    }
    const char *faulty[] = {"play.example",
                            "https://a.example/game",
                            "https://*.example",
                            "null",
                            "http://a:b",
                            "/",
                            scratch_text("http://%0400d", 0)};
    for (size_t i = 0; i < KERF_COUNT_OF(faulty); i++)
        assert_int_equal(kerf_origins_check(faulty[i], NULL), KERF_INVALID);
}

TEST(a_name_that_dns_could_point_here_is_not_loopback) {
    const char *ours[] = {"localhost", "LOCALHOST:1", "a.localhost:7777", "127.0.0.1", "127.9.9.9:80", "[::1]:7777"};
    const char *others[] = {"",
                            "evil.example",
                            "localhost.evil.example",
                            "evillocalhost",
                            "127.0.0.1.evil.example",
                            "127.evil.example",
                            "128.0.0.1",
                            "[::2]",
                            "[::1",
                            "localhost:",
                            "localhost,evil.example"};
    for (size_t i = 0; i < KERF_COUNT_OF(ours); i++) assert_true(kerf_host_is_loopback(ours[i]));
    for (size_t i = 0; i < KERF_COUNT_OF(others); i++) assert_false(kerf_host_is_loopback(others[i]));
}

static bool write_health(void *condition, kerf_bytes *out) { return kerf_write_health(out, condition); }

static const char *health_of(kerf_condition condition) {
    kerf_bytes out = {0};
    kerf_site_answer(&(kerf_site){.write_health = write_health, .context = &condition},
                     &(kerf_http_request){.path = "/healthz", .host = "10.1.2.3:7777", .origin = ""}, &out,
                     &(kerf_served_bytes){0});
    return text_of(&out);
}

TEST(health_fails_only_when_the_server_should_get_no_clients) {
    static const struct {
        kerf_condition condition;
        const char *code, *status;
    } cases[] = {{{.rooms = 2, .paused = 1}, " 200 ", "\"ok\""}, {{.overloaded = 1}, " 200 ", "\"degraded\""},
                 {{.unrecorded = 1}, " 200 ", "\"degraded\""},   {{.full = true}, " 200 ", "\"degraded\""},
                 {{.stalled = 1}, " 503 ", "\"stalled\""},       {{.stopping = true}, " 503 ", "\"stopping\""}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        assert_contains(health_of(cases[i].condition), cases[i].code);
        assert_contains(health_of(cases[i].condition), cases[i].status);
    }
}

TEST(metrics_follow_the_text_format) {
    kerf_counters counters = {.bytes_out = 123456789012345, .refusals[KERF_FORBIDDEN] = 2};
    kerf_histogram_add(&counters.tick_time, KERF_SECOND / 1000);
    kerf_histogram_add(&counters.tick_time, KERF_SECOND / 1000 + 1);
    kerf_histogram_add(&counters.tick_time, 100 * KERF_SECOND);
    kerf_bytes out = {0};
    kerf_write_metrics(&out, &(kerf_condition){0}, &counters, &(kerf_traffic){0});
    char *page = scratch_text("%s", text_of(&out));
    assert_contains(page, "\nkerf_sent_bytes_total 123456789012345\n");
    assert_contains(page, "\nkerf_refusals_total{code=\"forbidden\"} 2\n");
    assert_contains(page, "\nkerf_tick_seconds_bucket{le=\"0.001\"} 1\n");
    assert_contains(page, "\nkerf_tick_seconds_bucket{le=\"1\"} 2\nkerf_tick_seconds_bucket{le=\"+Inf\"} 3\n"
                          "kerf_tick_seconds_sum 100.002000001\nkerf_tick_seconds_count 3\n");
    char name[128] = "", type[16] = "", *rest = NULL;
    for (char *line = strtok_r(page, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (sscanf(line, "# TYPE %127s %15s", name, type) == 2 || line[0] == '#') continue;
        assert_memory_equal(line, "kerf_", 5);
        assert_memory_equal(line, name, strlen(name));
        assert_int_equal(strstr(name, "_total") != NULL, strcmp(type, "counter") == 0);
        char *end = NULL;
        assert_true(strtod(strrchr(line, ' '), &end) >= 0 && !*end);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_servers_own_pages_and_listed_ones_are_allowed),
        cmocka_unit_test(a_name_that_dns_could_point_here_is_not_loopback),
        cmocka_unit_test(health_fails_only_when_the_server_should_get_no_clients),
        cmocka_unit_test(metrics_follow_the_text_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
