/* The tree of values that JSON and MessagePack both decode to. It lives in an arena. */
#ifndef KERF_WIRE_VALUE_H
#define KERF_WIRE_VALUE_H

#include "base/arena.h"
#include "kerf/types.h"

#define KERF_MAX_DEPTH 32                        /* lists and maps inside one another */
#define KERF_MAX_EXACT_INTEGER 9007199254740991. /* 2^53 - 1 */

typedef enum kerf_format { KERF_FORMAT_JSON, KERF_FORMAT_MSGPACK, KERF_FORMAT_COUNT } kerf_format;

typedef enum kerf_value_kind {
    KERF_VALUE_NULL,
    KERF_VALUE_BOOL,
    KERF_VALUE_NUMBER,
    KERF_VALUE_LONG, /* an integer past KERF_MAX_EXACT_INTEGER, which a double would round */
    KERF_VALUE_TEXT, /* valid UTF-8 that ends with its only zero */
    KERF_VALUE_LIST,
    KERF_VALUE_MAP,      /* its keys are distinct texts */
    KERF_VALUE_BINARY,   /* MessagePack only */
    KERF_VALUE_EXTENSION /* MessagePack only */
} kerf_value_kind;

typedef struct kerf_value {
    uint8_t kind;
    bool negative;    /* of a long integer */
    int8_t extension; /* an extension's type */
    uint32_t count;   /* of items, members or bytes */
    union {
        bool truth;
        double number;
        uint64_t magnitude;
        const char *text;
        const uint8_t *bytes;
        const struct kerf_value *items;
        const struct kerf_member *members;
    };
} kerf_value;

typedef struct kerf_member {
    const char *key;
    kerf_value value;
} kerf_member;

/* Decodes one value, and nothing after it, of at most `max_values` values in all. What it costs is bounded before
 * anything is allocated. JSON may start with a byte order mark. A failure's place is a line and column, a byte or a
 * path, and `value` then holds what was read before it, if anything. Numbers may be infinite or NaN. */
kerf_status kerf_decode(kerf_format format, const void *bytes, size_t size, size_t max_values, kerf_arena *arena,
                        kerf_value *value, kerf_error *error);
/* For a map that kerf_decode refuses: the value of one short key, if that is sound and no container; or NULL. */
const kerf_value *kerf_skim(kerf_format format, const void *bytes, size_t size, const char *key, kerf_arena *arena);

/* These take NULL, and values of other kinds: they then give NULL or the fallback. */
const kerf_value *kerf_value_get(const kerf_value *map, const char *key);
const kerf_value *kerf_value_at(const kerf_value *list, size_t index);
const char *kerf_value_text(const kerf_value *value);
double kerf_value_number(const kerf_value *value, double fallback);
/* These give 0, false and an empty list. The first takes only whole numbers from 0 to KERF_MAX_EXACT_INTEGER. */
uint64_t kerf_value_whole(const kerf_value *value);
bool kerf_value_is_true(const kerf_value *value);
kerf_value kerf_value_list(const kerf_value *value);
/* Zero unless it is a list of three finite numbers. */
kerf_vec3 kerf_value_vec3(const kerf_value *value);

bool kerf_value_is_number(const kerf_value *value);
/* The map with one key left out. It shares the members' values. */
kerf_value kerf_value_without(const kerf_value *map, const char *key, kerf_arena *arena);
/* For messages: "a list", "text" and so on. */
const char *kerf_value_kind_name(const kerf_value *value);

#endif
