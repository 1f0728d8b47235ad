/* JSON Web Tokens (RFC 7519), signed with HS256 and nothing else. Times are seconds since 1970, and are handed in. */
#ifndef KERF_ADMISSION_TOKEN_H
#define KERF_ADMISSION_TOKEN_H

#include "admission/secret.h"
#include "kerf/server.h"

#define KERF_MAX_TOKEN_BYTES 8192
#define KERF_MAX_CLAIM_BYTES 255 /* of `room` and `sub` */
#define KERF_TOKEN_LEEWAY 5      /* seconds that the signer's clock may be ahead of ours, for `nbf` */

const char *kerf_role_name(kerf_role role);
/* Fails with a message that lists the roles. */
kerf_status kerf_role_read(const char *name, const char *place, kerf_role *role, kerf_error *error);

typedef struct kerf_claims {
    kerf_role role;
    char room[KERF_MAX_CLAIM_BYTES + 1];    /* the only room that it opens; empty for all */
    char subject[KERF_MAX_CLAIM_BYTES + 1]; /* who holds it, in the game's own words; may be empty */
    double expires;
} kerf_claims;

/* Free the result. */
char *kerf_token_make(const kerf_secret *secret, const kerf_claims *claims);
/* Fails with KERF_REFUSED. Nothing in a token is parsed before its signature has passed. */
kerf_status kerf_token_verify(const kerf_secret *secret, const char *token, double now, kerf_claims *claims,
                              kerf_error *error);

#endif
