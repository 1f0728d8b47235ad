/* The key that signs tokens. No message ever shows it. */
#ifndef KERF_ADMISSION_SECRET_H
#define KERF_ADMISSION_SECRET_H

#include "kerf/types.h"

#define KERF_MAX_SECRET_BYTES 4096
/* A shorter one may be guessed from any token that it has signed (RFC 7518, section 3.2). */
#define KERF_STRONG_SECRET_BYTES 32

typedef struct kerf_secret {
    size_t size; /* 0 for none */
    uint8_t bytes[KERF_MAX_SECRET_BYTES];
} kerf_secret;

kerf_status kerf_secret_set(kerf_secret *secret, const void *bytes, size_t size, kerf_error *error);
/* Takes a file's bytes, less a line's end. A failure names the flag, and never the path. */
kerf_status kerf_secret_read(kerf_secret *secret, const char *path, const char *flag, kerf_error *error);
/* Takes the file's bytes, or else those of KERF_SECRET, or else none. `path` may be NULL. Both at
 * once are an error, and so is an empty file. Logs a warning for a weak secret. */
kerf_status kerf_secret_find(kerf_secret *secret, const char *path, kerf_error *error);
kerf_status kerf_secret_make_up(kerf_secret *secret, kerf_error *error);

#endif
