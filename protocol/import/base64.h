/* Base64, as files and messages carry bytes in text. */
#ifndef KERF_IMPORT_BASE64_H
#define KERF_IMPORT_BASE64_H

#include "base/bytes.h"

/* Appends the bytes. White space is skipped, and padding is not needed. False if the text is not base64. */
bool kerf_base64_read(const char *text, kerf_bytes *out);

#endif
