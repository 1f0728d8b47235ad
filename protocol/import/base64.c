#include "import/base64.h"

#include <ctype.h>
#include <string.h>

bool kerf_base64_read(const char *text, kerf_bytes *out) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0, held = 0;
    for (; *text && *text != '='; text++) {
        if (isspace((unsigned char)*text)) continue;
        const char *digit = strchr(alphabet, *text);
        if (!digit) return false;
        bits = (bits & 0xFF) << 6 | (uint32_t)(digit - alphabet);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        kerf_write_u8(out, (uint8_t)(bits >> held));
    }
    return true;
}
