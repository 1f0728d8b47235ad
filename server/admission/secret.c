#include "admission/secret.h"

#include "base/error.h"
#include "log.h"

#include <errno.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

kerf_status kerf_secret_set(kerf_secret *secret, const void *bytes, size_t size, kerf_error *error) {
    if (size > KERF_MAX_SECRET_BYTES)
        return kerf_fail(error, KERF_TOO_LARGE, "", "the secret is longer than the limit of %d bytes",
                         KERF_MAX_SECRET_BYTES);
    secret->size = size;
    if (size) memcpy(secret->bytes, bytes, size);
    return KERF_OK;
}

/* The path stays out of the messages too, in case the secret itself was given in its place. */
kerf_status kerf_secret_read(kerf_secret *secret, const char *path, const char *flag, kerf_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) return kerf_fail(error, KERF_NOT_FOUND, flag, "can't be opened: %s", strerror(errno));
    uint8_t bytes[KERF_MAX_SECRET_BYTES + sizeof "\r\n"];
    size_t size = fread(bytes, 1, sizeof bytes, file);
    int problem = ferror(file) ? errno : 0;
    fclose(file);
    if (problem) return kerf_fail(error, KERF_INVALID, flag, "can't be read: %s", strerror(problem));
    if (size && bytes[size - 1] == '\n') size -= size > 1 && bytes[size - 2] == '\r' ? 2 : 1;
    if (!size) return kerf_fail(error, KERF_INVALID, flag, "is empty");
    return kerf_secret_set(secret, bytes, size, error);
}

kerf_status kerf_secret_find(kerf_secret *secret, const char *path, kerf_error *error) {
    const char *variable = getenv("KERF_SECRET");
    size_t length = variable ? strlen(variable) : 0;
    if (path && length) return kerf_fail(error, KERF_CONFLICT, "--secret-file", "can't be used with KERF_SECRET set");
    KERF_TRY(path ? kerf_secret_read(secret, path, "--secret-file", error)
                  : kerf_secret_set(secret, variable, length, error));
    if (secret->size && secret->size < KERF_STRONG_SECRET_BYTES)
        kerf_log(KERF_LOG_WARNING, "the secret is under %d bytes, so whoever has a token may be able to guess it",
                 KERF_STRONG_SECRET_BYTES);
    return KERF_OK;
}

kerf_status kerf_secret_make_up(kerf_secret *secret, kerf_error *error) {
    if (RAND_bytes(secret->bytes, KERF_STRONG_SECRET_BYTES) != 1)
        return kerf_fail(error, KERF_UNSUPPORTED, "", "this machine gives no random bytes for a secret");
    secret->size = KERF_STRONG_SECRET_BYTES;
    return KERF_OK;
}
