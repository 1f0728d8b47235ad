/* kerf bots, against a server of the test's own. */
#include "serving.h"

#define BOTS(running, ...) KERF("bots", "--port", scratch_text("%u", (running).port), __VA_ARGS__)
#define FALLING "{'shape':{'type':'sphere','radius':0.5},'position':[9,900,0]}"

static double count_of(outcome result, const char *key) {
    kerf_value summary;
    assert_ok(kerf_decode(KERF_FORMAT_JSON, result.out, strlen(result.out), 100, &scratch_arena, &summary, NULL));
    return kerf_value_number(kerf_value_get(&summary, key), NAN);
}

static void await_at_least(const session *running, const char *sample, double value) {
    for (int look = 0; look < 100 * PATIENCE && web_metric(running->port, sample) < value; look++) usleep(10000);
}

TEST(bots_come_and_go_and_agree_with_the_server_on_what_happened) {
    const char *secret = scratch_write("secret", SECRET);
    session running = serving(SERVE(scene_of("{'bodies':[" FLOOR "," FALLING "]}"), "--secret-file", secret));
    program bots = program_start(BOTS(running, "--watchers", "20", "--players", "10", "--stay", "1", "--seconds", "600",
                                      "--decoders", "20", "--secret-file", secret));
    await_at_least(&running, "kerf_resumptions_total", 3);
    await_at_least(&running, "kerf_admissions_total", 45);
    outcome result = program_finish(&bots, SIGINT);
    if (result.status) fail_msg("%s%s", result.out, result.err);
    assert_near(count_of(result, "bots"), 30, 0);
    assert_between(count_of(result, "joins"), 31, web_metric(running.port, "kerf_admissions_total"));
    assert_between(count_of(result, "resumes"), 1, count_of(result, "departures"));
    assert_between(count_of(result, "decoded"), 1, count_of(result, "snapshots") - 1);
    assert_above(count_of(result, "entities"), 0.5 * count_of(result, "decoded"));
    assert_between(count_of(result, "bytes"), 1, web_metric(running.port, "kerf_sent_bytes_total"));
    assert_above(count_of(result, "ping_p99_ms"), 0.01);
    web_await_metric(running.port, "kerf_clients", 0);
    assert_contains(program_run(BOTS(running, "--watchers", "1"), 2).err, "token: is required");
    session_stop(&running, SIGTERM);
}

TEST(bots_report_a_server_that_goes_away) {
    session running = serving(SERVE(scene_of("{}")));
    program bots = program_start(BOTS(running, "--watchers", "3", "--seconds", "600", "--encoding", "plain"));
    web_await_metric(running.port, "kerf_clients", 3);
    await_at_least(&running, "kerf_requests_total", 6);
    session_stop(&running, SIGTERM);
    outcome result = program_finish(&bots, SIGINT);
    assert_int_equal(result.status, 1);
    assert_near(count_of(result, "lost"), 3, 0);

    int deaf = loopback_bind(&running.port);
    assert_contains(program_run(BOTS(running, "--watchers", "1"), 2).err, "connection refused");
    assert_contains(program_run(BOTS(running, "--encoding", "xml"), 2).err, "--encoding");
    assert_int_equal(listen(deaf, 1), 0);
    assert_contains(program_run(BOTS(running, "--watchers", "1", "--seconds", "1"), 2).err, "no answer came in time");
    close(deaf);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bots_come_and_go_and_agree_with_the_server_on_what_happened),
        cmocka_unit_test(bots_report_a_server_that_goes_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
