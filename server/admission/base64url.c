#include "admission/base64url.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

void kerf_base64url_write(kerf_bytes *out, const void *bytes, size_t size) {
    const uint8_t *in = bytes;
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        size_t at = bit / 8;
        unsigned pair = (unsigned)in[at] << 8 | (at + 1 < size ? in[at + 1] : 0u);
        kerf_write_u8(out, (uint8_t)digits[pair >> (10 - bit % 8) & 63]);
    }
}

bool kerf_base64url_read(const char *text, size_t length, kerf_bytes *out) {
    unsigned spare = 0, spare_bits = 0;
    for (size_t i = 0; i < length; i++) {
        const char *digit = memchr(digits, text[i], sizeof digits - 1);
        if (!digit) return false;
        spare = spare << 6 | (unsigned)(digit - digits);
        spare_bits += 6;
        if (spare_bits < 8) continue;
        spare_bits -= 8;
        kerf_write_u8(out, (uint8_t)(spare >> spare_bits));
        spare &= (1u << spare_bits) - 1;
    }
    return spare_bits < 6 && spare == 0;
}
