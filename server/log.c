#include "log.h"

#include "wire/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINE_BYTES = 6000 };

/* C0 and C1 controls, and bytes that are not UTF-8, have no width. */
static size_t printable_width(const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t width = kerf_utf8_width(text, size);
    bool control = bytes[0] < ' ' || bytes[0] == 0x7f || (width == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0);
    return control ? 0 : width;
}

void kerf_log(kerf_log_level level, const char *format, ...) {
    static const char *const labels[] = {"", "warning: ", "error: "};
    char text[MAX_LINE_BYTES], line[4 * MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    size_t length = 0;
    for (size_t at = 0, size = strlen(text); at < size;) {
        size_t width = printable_width(text + at, size - at);
        memcpy(line + length, text + at, width);
        length += width ? width : (size_t)snprintf(line + length, 5, "\\x%02x", (uint8_t)text[at]);
        at += width ? width : 1;
    }
    line[length] = '\0';
    fprintf(stderr, "kerf: %s%s\n", labels[level], line);
}

void kerf_log_failure(kerf_log_level level, const char *subject, const kerf_error *error) {
    kerf_log(level, "%s: %s%s%s", subject, error->place, error->place[0] ? ": " : "", error->message);
}
