/* A running `kerf serve` with no client yet. */
#ifndef KERF_TESTS_SERVING_H
#define KERF_TESTS_SERVING_H

#include "end_to_end/session.h"
#include "support/web.h"

#include <signal.h>

#define SECRET "thirty-two bytes make this secret"
#define HELLO "{\"type\":\"hello\",\"protocol\":1}\n"

static inline const char *scene_of(const char *json) { return scratch_write("scene.json", scratch_json(json)); }

static inline session serving(const char *const *command) {
    session running = {.server = program_start(command)};
    const char *line = program_first_line(&running.server);
    assert_contains(line, "listening on 127.0.0.1:");
    running.port = (uint16_t)strtoul(strchr(line, ':') + 1, NULL, 10);
    return running;
}

/* A hello, as JSON with ' for ", with a token from `kerf token`. */
static inline const char *hello_as(const char *role, const char *secret_file) {
    const char *token = program_run(KERF("token", "--role", role, "--secret-file", secret_file), 0).out;
    return scratch_text("{'type':'hello','protocol':1,'token':'%.*s'}", (int)strcspn(token, "\n"), token);
}

#endif
