/* Lines on standard error, as text or JSON. Control characters are escaped, so that users' text can't forge a line or
 * drive a terminal. Any thread may log. */
#ifndef KERF_SERVER_LOG_H
#define KERF_SERVER_LOG_H

#include "kerf/types.h"

#define KERF_MAX_QUEUED_LOG_BYTES (256 << 10)

typedef enum kerf_log_level { KERF_LOG_DEBUG, KERF_LOG_NOTE, KERF_LOG_WARNING, KERF_LOG_ERROR } kerf_log_level;

/* What a line is about. Those that are set become keys of their own. */
typedef struct kerf_log_topic {
    const char *event; /* a fixed word to search for, such as "refused" */
    const char *room, *peer;
    uint64_t client;
} kerf_log_topic;

void kerf_log(kerf_log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
void kerf_log_about(kerf_log_level level, kerf_log_topic topic, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* "subject: place: cause" */
void kerf_log_failure(kerf_log_level level, const char *subject, const kerf_error *error);

/* Puts a file's name before the place of a failure. A long one loses its start rather than its end. */
kerf_status kerf_error_in_file(const char *file, kerf_status status, kerf_error *error);

/* The least level to show (debug, info, warning or error) and the format (text or json). NULL keeps either as it is. */
kerf_status kerf_log_configure(const char *level, const char *format, kerf_error *error);

/* Between these two, a thread of its own writes the lines, so that logging never waits for their reader. What does not
 * fit the queue is dropped and counted. The second waits a bounded time for the rest. Pairs may nest. */
void kerf_log_begin_queueing(void);
void kerf_log_end_queueing(void);
uint64_t kerf_log_dropped_lines(void);

#endif
