/* Base64 with the URL's alphabet and no padding (RFC 7515, section 2). */
#ifndef KERF_ADMISSION_BASE64URL_H
#define KERF_ADMISSION_BASE64URL_H

#include "base/bytes.h"

void kerf_base64url_write(kerf_bytes *out, const void *bytes, size_t size);
/* Adds the bytes to `out`. False for any text that kerf_base64url_write would not have written. */
bool kerf_base64url_read(const char *text, size_t length, kerf_bytes *out);

#endif
