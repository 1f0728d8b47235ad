/* One HTTP request, through libwebsockets' client. It blocks, so it is not for the loop's thread. */
#ifndef KERF_NETWORK_ASKING_H
#define KERF_NETWORK_ASKING_H

#include "base/bytes.h"
#include "kerf/types.h"

/* Twice what Kubernetes allows an object's annotations. */
#define KERF_MAX_ANSWER_BYTES (512 << 10)

typedef struct kerf_question {
    const char *address; /* an IP address */
    uint16_t port;
    const char *method, *path;
    const char *json; /* the body, or NULL */
    uint32_t patience_ms;
} kerf_question;

typedef struct kerf_answer {
    unsigned code;
    kerf_bytes body; /* the caller frees it, after a failure too */
} kerf_answer;

/* Fails unless a whole response comes in time, whatever its code. It uses no proxy, and follows no redirection. Call
 * kerf_web_take_over_log first. */
kerf_status kerf_ask(const kerf_question *question, kerf_answer *answer, kerf_error *error);

#endif
