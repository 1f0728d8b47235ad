/* Finds one member of a message that can't be decoded as a whole. It checks nothing that it passes over, keeps no
 * stack, and looks at each byte once. */
#include "wire/decode.h"

#include <string.h>

typedef struct span {
    size_t start, end;
} span;

/* Where the quotation that opens at `at` ends. */
static size_t skip_quotation(const char *text, size_t size, size_t at) {
    for (at++; at < size && text[at] != '"'; at++) at += text[at] == '\\';
    return at < size ? at + 1 : size;
}

static span find_in_json(const char *text, size_t size, const char *key) {
    size_t depth = 0, length = strlen(key), start = 0;
    bool named = false; /* whether the last quotation was the key */
    for (size_t at = 0; at < size;) {
        char c = text[at];
        size_t next = c == '"' ? skip_quotation(text, size, at) : at + 1;
        if (depth == 1 && start && (c == ',' || c == '}')) return (span){start, at};
        if (depth == 1 && named && c == ':') start = next;
        if (c == '"') named = next - at == length + 2 && memcmp(text + at + 1, key, length) == 0;
        if (c == ':' || c == ',') named = false;
        if (c == '{' || c == '[') depth++;
        if ((c == '}' || c == ']') && depth-- <= 1) break;
        at = next;
    }
    return (span){0, 0}; /* a value that runs to the end may have been cut short */
}

/* Moves past one value, with all that is in it. */
static bool skip_msgpack(const uint8_t *bytes, size_t size, size_t *at) {
    for (uint64_t owed = 1, inner; owed; owed += inner - 1)
        if (!kerf_msgpack_step(bytes, size, at, &inner)) return false;
    return true;
}

static span find_in_msgpack(const uint8_t *bytes, size_t size, const char *key) {
    size_t at = 0, length = strlen(key);
    uint64_t values = 0;
    bool is_map = size && ((bytes[0] & 0xf0) == 0x80 || bytes[0] == 0xde || bytes[0] == 0xdf);
    if (is_map && !kerf_msgpack_step(bytes, size, &at, &values)) values = 0;
    for (; values; values -= 2) {
        size_t name = at;
        if (!skip_msgpack(bytes, size, &at)) break;
        size_t start = at;
        if (!skip_msgpack(bytes, size, &at)) break;
        if (bytes[name] == 0xa0 + length && memcmp(bytes + name + 1, key, length) == 0) return (span){start, at};
    }
    return (span){0, 0};
}

const kerf_value *kerf_skim(kerf_format format, const void *bytes, size_t size, const char *key, kerf_arena *arena) {
    span found = format == KERF_FORMAT_JSON ? find_in_json(bytes, size, key) : find_in_msgpack(bytes, size, key);
    if (found.start == found.end) return NULL;
    kerf_value *value = KERF_ARENA_NEW(arena, kerf_value, 1);
    kerf_error unwanted;
    const uint8_t *first = (const uint8_t *)bytes + found.start;
    return kerf_decode(format, first, found.end - found.start, 1, arena, value, &unwanted) == KERF_OK ? value : NULL;
}
