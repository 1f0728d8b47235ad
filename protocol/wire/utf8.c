#include "wire/utf8.h"

#include <stdint.h>
#include <string.h>

size_t kerf_utf8_width(const char *text, size_t size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80) return 1;
    size_t width = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || width > size) return 0;
    uint32_t code = bytes[0] & (0x7fU >> width);
    for (size_t i = 1; i < width; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[width] && code <= 0x10ffff && !surrogate ? width : 0;
}

bool kerf_utf8_valid(const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        size_t width = text[at] ? kerf_utf8_width(text + at, size - at) : 0;
        if (!width) return false;
        at += width;
    }
    return true;
}

size_t kerf_utf8_mark(const char *text, size_t size) {
    return size >= 3 && memcmp(text, KERF_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}
