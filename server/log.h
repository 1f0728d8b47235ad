/* Lines on standard error. Control characters are escaped, so that users' text can't forge a line or drive a
 * terminal. Any thread may log. */
#ifndef KERF_SERVER_LOG_H
#define KERF_SERVER_LOG_H

#include "kerf/types.h"

typedef enum kerf_log_level { KERF_LOG_NOTE, KERF_LOG_WARNING, KERF_LOG_ERROR } kerf_log_level;

void kerf_log(kerf_log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* "subject: place: cause" */
void kerf_log_failure(kerf_log_level level, const char *subject, const kerf_error *error);

#endif
