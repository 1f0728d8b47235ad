/* The log, with a pipe for its standard error. */
#include "log.h"
#include "support/scratch.h"
#include "wire/value.h"

#include <unistd.h>

static int reading_end, real_standard_error;

static int divert(void **state) {
    (void)state;
    int ends[2];
    real_standard_error = dup(STDERR_FILENO);
    if (pipe(ends) != 0 || dup2(ends[1], STDERR_FILENO) < 0) return -1;
    reading_end = ends[0];
    return close(ends[1]);
}

static int restore(void **state) {
    (void)state;
    dup2(real_standard_error, STDERR_FILENO);
    close(real_standard_error);
    return close(reading_end);
}

static const char *next_line(void) {
    static char line[4096];
    size_t size = 0;
    while (size < sizeof line - 1 && read(reading_end, line + size, 1) == 1 && line[size] != '\n') size++;
    line[size] = '\0';
    return line;
}

TEST(text_cannot_forge_a_line) {
    assert_ok(kerf_log_configure("warning", "text", NULL));
    kerf_log(KERF_LOG_NOTE, "unseen");
    kerf_log_about(KERF_LOG_WARNING, (kerf_log_topic){.room = "a\rb", .client = 7}, "%s", "x\nkerf: \033[2J\xff é");
    assert_string_equal(next_line(), "kerf: warning: x\\x0akerf: \\x1b[2J\\xff é room=a\\x0db client=7");
}

TEST(json_lines_keep_text_as_text) {
    const char *text = "\",\"level\":\"error\"}\n{";
    assert_ok(kerf_log_configure("debug", "json", NULL));
    kerf_log_about(KERF_LOG_DEBUG, (kerf_log_topic){.event = "refused", .peer = "[::1]:5", .client = 7}, "%s", text);
    const char *line = next_line();
    kerf_value value;
    kerf_error error;
    assert_ok(kerf_decode(KERF_FORMAT_JSON, line, strlen(line), 100, &scratch_arena, &value, &error));
    assert_string_equal(kerf_value_text(kerf_value_get(&value, "message")), text);
    assert_string_equal(kerf_value_text(kerf_value_get(&value, "level")), "debug");
    assert_string_equal(kerf_value_text(kerf_value_get(&value, "event")), "refused");
    assert_int_equal(strlen(kerf_value_text(kerf_value_get(&value, "time"))), sizeof "2000-01-01T00:00:00.000Z" - 1);
    assert_near(kerf_value_number(kerf_value_get(&value, "client"), 0), 7, 0);

    assert_int_equal(kerf_log_configure("warnin", NULL, &error), KERF_INVALID);
    assert_contains(error.message, "did you mean \"warning\"");
}

/* Nothing reads the pipe while far more than it and the queue can hold is logged. */
TEST(a_stalled_reader_loses_lines_and_is_told_so) {
    enum { LINES = 10000 };
    assert_ok(kerf_log_configure("info", "text", NULL));
    kerf_log_begin_queueing();
    for (int i = 0; i < LINES; i++) kerf_log(KERF_LOG_NOTE, "%100d", i);
    unsigned long dropped = kerf_log_dropped_lines(), confessed = 0;
    assert_true(dropped > 0);
    for (unsigned long seen = 0; seen + confessed < LINES;) {
        const char *line = next_line(), *confession = strstr(line, "dropped ");
        if (confession) confessed += strtoul(confession + strlen("dropped "), NULL, 10);
        if (!confession) assert_int_equal(strlen(line), strlen("kerf: ") + 100);
        seen += !confession;
    }
    kerf_log_end_queueing();
    assert_int_equal(confessed, dropped);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(text_cannot_forge_a_line, divert, restore),
        cmocka_unit_test_setup_teardown(json_lines_keep_text_as_text, divert, restore),
        cmocka_unit_test_setup_teardown(a_stalled_reader_loses_lines_and_is_told_so, divert, restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
