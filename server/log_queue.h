/* Where the log's finished lines go: straight to standard error, or to the thread that writes them there. */
#ifndef KERF_SERVER_LOG_QUEUE_H
#define KERF_SERVER_LOG_QUEUE_H

#include <stddef.h>

void kerf_log_queue_put(const void *line, size_t size);

#endif
