/* Where clients reach a node, and where nodes reach the directory. */
#ifndef KERF_FLEET_ADDRESS_H
#define KERF_FLEET_ADDRESS_H

#include "messages/reply.h"

#define KERF_MAX_URL_BYTES 511
#define KERF_MAX_PASSWORD_BYTES 1023
#define KERF_ENDPOINT_TEXT_BYTES (KERF_MAX_HOST_BYTES + 10)

/* An address that holds its own texts. */
typedef struct kerf_endpoint {
    char host[KERF_MAX_HOST_BYTES + 1]; /* an IPv6 address has no brackets */
    uint16_t port;
    char url[KERF_MAX_URL_BYTES + 1]; /* or empty */
} kerf_endpoint;

/* From `--advertise` and `--advertise-url`, which may be NULL, and the HOST:PORT that the node is bound to. */
kerf_status kerf_endpoint_advertise(kerf_endpoint *endpoint, const char *advertised, const char *url, const char *bound,
                                    kerf_error *error);
/* Returns false for what is no sound address. */
bool kerf_endpoint_read(kerf_endpoint *endpoint, const kerf_value *value);
void kerf_endpoint_write(const kerf_endpoint *endpoint, kerf_writer *writer);
/* It points into the endpoint. */
kerf_address kerf_endpoint_address(const kerf_endpoint *endpoint);
/* HOST:PORT */
const char *kerf_endpoint_text(const kerf_endpoint *endpoint, char text[KERF_ENDPOINT_TEXT_BYTES]);
bool kerf_endpoint_is_same(const kerf_endpoint *a, const kerf_endpoint *b);

typedef struct kerf_login {
    kerf_endpoint endpoint;
    char user[KERF_MAX_PASSWORD_BYTES + 1], password[KERF_MAX_PASSWORD_BYTES + 1]; /* either may be empty */
    unsigned database;
} kerf_login;

/* From `--directory` and `--directory-password-file`, which may be NULL. No failure repeats any of either. */
kerf_status kerf_login_read(kerf_login *login, const char *url, const char *password_file, kerf_error *error);

#endif
