/* The directory as the loop sees it: calls that never block. Four connections each have a thread, so that no
 * crowd of clients, large crate or wait for the bell delays a heartbeat. */
#ifndef KERF_FLEET_LIAISON_H
#define KERF_FLEET_LIAISON_H

#include "fleet/link.h"
#include "network/crew.h"

#define KERF_MAX_FLEET_NAME_BYTES 64
#define KERF_MAX_ID_BYTES 47 /* of a node, a folder or a crate */
#define KERF_CRATE_KEPT_MS "600000"

typedef struct kerf_call kerf_call;
/* The call is freed afterwards. */
typedef void kerf_call_end(void *context, kerf_call *call);

struct kerf_call {
    kerf_error error; /* its status is KERF_OK unless the directory has failed */
    kerf_value reply; /* of the script */
    kerf_bytes bytes; /* a crate that was stored or fetched, which `end` may take; empty if there is none */

    kerf_job job;
    struct kerf_channel *channel;
    kerf_status (*run)(kerf_call *call);
    char key[2 * KERF_MAX_FLEET_NAME_BYTES + KERF_MAX_ID_BYTES];
    uint64_t made;
    kerf_arena arena;
    kerf_call_end *end;
    void *context;
};

typedef struct kerf_channel {
    kerf_link link;
    kerf_crew *crew;
    uint64_t failed; /* when a call last did; those that were queued by then fail with it */
    kerf_error failure;
} kerf_channel;

typedef struct kerf_liaison {
    kerf_login login;
    char prefix[KERF_MAX_FLEET_NAME_BYTES + 16];
    kerf_channel script, lookups, freight, bell;
} kerf_liaison;

/* Fill in `login` first. It must not move after this. */
void kerf_liaison_open(kerf_liaison *directory, uv_loop_t *loop, const char *fleet);
/* Cuts short all but those of kerf_liaison_ask. */
void kerf_liaison_interrupt(kerf_liaison *directory);
bool kerf_liaison_is_idle(const kerf_liaison *directory);
/* It must be idle. Only kerf_liaison_ask_now works after this. */
void kerf_liaison_leave_loop(kerf_liaison *directory);
void kerf_liaison_free(kerf_liaison *directory);

/* Each takes over the bytes that it is given. Calls of one kind end in the order in which they were made. */
void kerf_liaison_ask(kerf_liaison *directory, kerf_bytes *request, kerf_call_end *end, void *context);
/* For a request that changes nothing. */
void kerf_liaison_look_up(kerf_liaison *directory, kerf_bytes *request, kerf_call_end *end, void *context);
/* This one blocks, and is for while the loop does not run. */
void kerf_liaison_ask_now(kerf_liaison *directory, kerf_bytes *request, kerf_call_end *end, void *context);
void kerf_liaison_store(kerf_liaison *directory, const char *id, kerf_bytes *crate, kerf_call_end *end, void *context);
void kerf_liaison_fetch(kerf_liaison *directory, const char *id, kerf_call_end *end, void *context);
/* Ends when the node's bell is rung, or in failure. */
void kerf_liaison_listen(kerf_liaison *directory, const char *node, kerf_call_end *end, void *context);

#endif
