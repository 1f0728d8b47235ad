/* Who gets in, and as what. A zeroed kerf_admission admits nobody. A server sets one up in three steps:
 *
 *     kerf_secret_find(&admission.secret, options->secret_file, &error);
 *     kerf_admission_settle(&admission, listener.loopback, &error);      once it listens
 *     kerf_admission_print_link(&admission, listener.address, time(NULL));      after its first line
 */
#ifndef KERF_ADMISSION_ADMISSION_H
#define KERF_ADMISSION_ADMISSION_H

#include "admission/token.h"

typedef struct kerf_admission {
    kerf_secret secret;
    bool open;    /* whether everyone is admin */
    bool made_up; /* whether only this process knows the secret */
} kerf_admission;

/* With no secret, a server on loopback is open, and any other makes one up. */
kerf_status kerf_admission_settle(kerf_admission *admission, bool loopback, kerf_error *error);
/* Prints the viewer's link on standard output, with an admin's token if the secret was made up. `address` is HOST:PORT.
 */
void kerf_admission_print_link(const kerf_admission *admission, const char *address, double now);

/* Whether `token`, which may be NULL, opens `room` at the time `now`, in seconds since 1970. Fails with KERF_REFUSED,
 * which a client should hear as `unauthorized`. Any thread may call it. */
kerf_status kerf_admit(const kerf_admission *admission, const char *token, const char *room, double now,
                       kerf_claims *claims, kerf_error *error);

#endif
