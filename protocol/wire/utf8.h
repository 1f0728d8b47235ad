/* Telling well-formed UTF-8 (RFC 3629) from other bytes. */
#ifndef KERF_WIRE_UTF8_H
#define KERF_WIRE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

#define KERF_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The bytes in the first character of a text that is not empty, or 0 if it is malformed. */
size_t kerf_utf8_width(const char *text, size_t size);
/* Whether all of the text is well formed and none of it is a zero. */
bool kerf_utf8_valid(const char *text, size_t size);
/* The bytes that a byte order mark takes at the start of the text: 3 or 0. */
size_t kerf_utf8_mark(const char *text, size_t size);

#endif
