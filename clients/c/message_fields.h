/* Reads the fields of a server's message. One that is missing or of the wrong kind is noted as the reader's fault. */
#ifndef KERF_CLIENT_MESSAGE_FIELDS_H
#define KERF_CLIENT_MESSAGE_FIELDS_H

#include "messages.h"
#include "wire/writer.h"

static inline bool expect(kerf_message_reader *in, bool condition, const char *key) {
    if (!condition && !in->fault) in->fault = key;
    return condition;
}

static inline double as_number(kerf_message_reader *in, const kerf_value *value, const char *key) {
    double number = kerf_value_number(value, NAN);
    return expect(in, isfinite(number), key) ? number : 0;
}

static inline uint64_t as_integer(kerf_message_reader *in, const kerf_value *value, double limit, const char *key) {
    double number = as_number(in, value, key);
    return expect(in, number >= 0 && number < limit && number == floor(number), key) ? (uint64_t)number : 0;
}

static inline kerf_vec3 as_vec3(kerf_message_reader *in, const kerf_value *list, const char *key) {
    return (kerf_vec3){as_number(in, kerf_value_at(list, 0), key), as_number(in, kerf_value_at(list, 1), key),
                       as_number(in, kerf_value_at(list, 2), key)};
}

static inline uint64_t field_integer(kerf_message_reader *in, const kerf_value *map, const char *key) {
    return as_integer(in, kerf_value_get(map, key), KERF_MAX_EXACT_INTEGER + 1, key);
}

static inline uint64_t optional_integer(kerf_message_reader *in, const kerf_value *map, const char *key) {
    return kerf_value_get(map, key) ? field_integer(in, map, key) : 0;
}

static inline double field_number(kerf_message_reader *in, const kerf_value *map, const char *key) {
    return as_number(in, kerf_value_get(map, key), key);
}

static inline const char *optional_json(kerf_message_reader *in, const kerf_value *map, const char *key) {
    const kerf_value *value = kerf_value_get(map, key);
    return value ? kerf_value_to_json(value, in->arena) : NULL;
}

static inline const char *field_text(kerf_message_reader *in, const kerf_value *map, const char *key) {
    const char *text = kerf_value_text(kerf_value_get(map, key));
    expect(in, text != NULL, key);
    return text ? text : "";
}

static inline bool field_bool(kerf_message_reader *in, const kerf_value *map, const char *key) {
    const kerf_value *value = kerf_value_get(map, key);
    bool sound = value && value->kind == KERF_VALUE_BOOL;
    expect(in, sound, key);
    return sound && value->truth;
}

static inline bool optional_bool(kerf_message_reader *in, const kerf_value *map, const char *key) {
    return kerf_value_get(map, key) && field_bool(in, map, key);
}

static inline kerf_vec3 field_vec3(kerf_message_reader *in, const kerf_value *map, const char *key) {
    return as_vec3(in, kerf_value_get(map, key), key);
}

static inline kerf_quat field_quat(kerf_message_reader *in, const kerf_value *map, const char *key) {
    const kerf_value *list = kerf_value_get(map, key);
    kerf_vec3 axis = as_vec3(in, list, key);
    return (kerf_quat){axis.x, axis.y, axis.z, as_number(in, kerf_value_at(list, 3), key)};
}

/* A list that is missing is an empty one. */
static inline kerf_value field_list(kerf_message_reader *in, const kerf_value *map, const char *key) {
    const kerf_value *value = kerf_value_get(map, key);
    return value && expect(in, value->kind == KERF_VALUE_LIST, key) ? *value : (kerf_value){.kind = KERF_VALUE_LIST};
}

static inline const kerf_id *field_ids(kerf_message_reader *in, const kerf_value *map, const char *key, size_t *count) {
    kerf_value list = field_list(in, map, key);
    kerf_id *ids = KERF_ARENA_NEW(in->arena, kerf_id, list.count);
    for (size_t i = 0; i < list.count; i++) ids[i] = as_integer(in, &list.items[i], KERF_MAX_EXACT_INTEGER + 1, key);
    *count = list.count;
    return ids;
}

#endif
