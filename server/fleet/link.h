/* One connection to Redis or Valkey, through hiredis. Every call blocks, for a bounded time but for looking up a name,
 * and connects first if need be. One thread at a time may use it.
 *
 * A call fails with KERF_UNAUTHORIZED where the directory refuses the login, and otherwise with KERF_UNAVAILABLE. */
#ifndef KERF_FLEET_LINK_H
#define KERF_FLEET_LINK_H

#include "base/bytes.h"
#include "fleet/address.h"

#include <pthread.h>

/* Of silence, while connecting, sending or waiting for a reply. */
#define KERF_LINK_PATIENCE_SECONDS 2

extern const char kerf_directory_script[];

typedef struct kerf_link {
    const kerf_login *login;
    char script[48]; /* its digest, once this connection has loaded it */

    pthread_mutex_t lock; /* over changes to these two */
    struct redisContext *context;
    bool interrupted;
} kerf_link;

typedef struct kerf_word {
    const void *bytes;
    size_t size;
} kerf_word;

static inline kerf_word kerf_word_of(const char *text) { return (kerf_word){text, strlen(text)}; }

/* The login must outlive it. */
void kerf_link_start(kerf_link *link, const kerf_login *login);
void kerf_link_free(kerf_link *link);

/* A reply that is text, or a list that ends with one, is added to `reply`, unless that is NULL. */
kerf_status kerf_link_command(kerf_link *link, const kerf_word *words, size_t count, kerf_bytes *reply,
                              kerf_error *error);
/* Runs the directory's script. */
kerf_status kerf_link_ask(kerf_link *link, const char *prefix, const kerf_bytes *request, kerf_bytes *reply,
                          kerf_error *error);
/* Any thread may call it. The call under way fails soon, and so does every later one. */
void kerf_link_interrupt(kerf_link *link);

#endif
