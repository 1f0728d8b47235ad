/* The requests that the server has not answered, kept to be sent again after a drop; and those that make up the
 * subscription, which ends with its connection. */
#ifndef KERF_CLIENT_BACKLOG_H
#define KERF_CLIENT_BACKLOG_H

#include "base/bytes.h"

typedef enum kerf_request_role { KERF_SUBSCRIBES, KERF_SETS_INTEREST, KERF_PASSES } kerf_request_role;

typedef struct kerf_kept_request {
    uint64_t number;
    kerf_request_role role;
    uint8_t *frame; /* NULL once it has been answered */
    size_t size;
} kerf_kept_request;

/* A zeroed one is empty. */
typedef struct kerf_client_backlog {
    KERF_ARRAY(kerf_kept_request) requests; /* by rising number */
    size_t answered;                        /* of those */
    size_t size;                            /* of the others' frames */
    kerf_kept_request standing[KERF_PASSES];
} kerf_client_backlog;

/* It copies the frame. */
void kerf_client_backlog_add(kerf_client_backlog *backlog, uint64_t number, kerf_request_role role,
                             const uint8_t *frame, size_t size);
/* False if that request was not waiting for an answer. */
bool kerf_client_backlog_answer(kerf_client_backlog *backlog, uint64_t number, bool accepted);
/* The number of the first that waits, or 0. */
uint64_t kerf_client_backlog_oldest(const kerf_client_backlog *backlog);
/* Appends all that a new connection must send. */
void kerf_client_backlog_write(const kerf_client_backlog *backlog, kerf_bytes *out);
/* Leaves it empty. */
void kerf_client_backlog_free(kerf_client_backlog *backlog);

#endif
