#include "wire/value.h"

#include "base/error.h"
#include "base/memory.h"
#include "wire/decode.h"

#include <math.h>
#include <string.h>

kerf_status kerf_decode(kerf_format format, const void *bytes, size_t size, size_t max_values, kerf_arena *arena,
                        kerf_value *value, kerf_error *error) {
    *value = (kerf_value){0};
    if (size > INT32_MAX) return kerf_fail(error, KERF_TOO_LARGE, "", "is larger than the limit of 2 GiB");
    return format == KERF_FORMAT_JSON ? kerf_decode_json(bytes, size, max_values, arena, value, error)
                                      : kerf_decode_msgpack(bytes, size, max_values, arena, value, error);
}

const kerf_value *kerf_value_get(const kerf_value *map, const char *key) {
    if (!map || map->kind != KERF_VALUE_MAP) return NULL;
    for (uint32_t i = 0; i < map->count; i++)
        if (map->members[i].key[0] == key[0] && strcmp(map->members[i].key, key) == 0) return &map->members[i].value;
    return NULL;
}

const kerf_value *kerf_value_at(const kerf_value *list, size_t index) {
    return list && list->kind == KERF_VALUE_LIST && index < list->count ? &list->items[index] : NULL;
}

const char *kerf_value_text(const kerf_value *value) {
    return value && value->kind == KERF_VALUE_TEXT ? value->text : NULL;
}

uint64_t kerf_value_whole(const kerf_value *value) {
    double number = kerf_value_number(value, 0);
    return number >= 0 && number <= KERF_MAX_EXACT_INTEGER && number == floor(number) ? (uint64_t)number : 0;
}

bool kerf_value_is_true(const kerf_value *value) { return value && value->kind == KERF_VALUE_BOOL && value->truth; }

kerf_value kerf_value_list(const kerf_value *value) {
    return value && value->kind == KERF_VALUE_LIST ? *value : (kerf_value){.kind = KERF_VALUE_LIST};
}

kerf_vec3 kerf_value_vec3(const kerf_value *value) {
    double parts[3];
    for (size_t i = 0; i < 3; i++) {
        parts[i] = kerf_value_number(kerf_value_at(value, i), NAN);
        if (!isfinite(parts[i])) return (kerf_vec3){0, 0, 0};
    }
    return (kerf_vec3){parts[0], parts[1], parts[2]};
}

bool kerf_value_is_number(const kerf_value *value) {
    return value && (value->kind == KERF_VALUE_NUMBER || value->kind == KERF_VALUE_LONG);
}

double kerf_value_number(const kerf_value *value, double fallback) {
    if (!kerf_value_is_number(value)) return fallback;
    if (value->kind == KERF_VALUE_NUMBER) return value->number;
    return value->negative ? -(double)value->magnitude : (double)value->magnitude;
}

kerf_value kerf_value_without(const kerf_value *map, const char *key, kerf_arena *arena) {
    if (!kerf_value_get(map, key)) return *map;
    kerf_member *members = KERF_ARENA_NEW(arena, kerf_member, map->count);
    kerf_value rest = {.kind = KERF_VALUE_MAP, .members = members};
    for (uint32_t i = 0; i < map->count; i++)
        if (strcmp(map->members[i].key, key) != 0) members[rest.count++] = map->members[i];
    return rest;
}

const char *kerf_value_kind_name(const kerf_value *value) {
    switch ((kerf_value_kind)value->kind) {
    case KERF_VALUE_NULL: return "null";
    case KERF_VALUE_BOOL: return value->truth ? "true" : "false";
    case KERF_VALUE_NUMBER:
    case KERF_VALUE_LONG: return "a number";
    case KERF_VALUE_TEXT: return "text";
    case KERF_VALUE_LIST: return "a list";
    case KERF_VALUE_MAP: return "an object";
    case KERF_VALUE_BINARY: return "binary data";
    case KERF_VALUE_EXTENSION: break;
    }
    return "a MessagePack extension";
}

kerf_value kerf_value_integer(uint64_t magnitude, bool negative) {
    if (magnitude > (uint64_t)KERF_MAX_EXACT_INTEGER)
        return (kerf_value){.kind = KERF_VALUE_LONG, .negative = negative, .magnitude = magnitude};
    return (kerf_value){.kind = KERF_VALUE_NUMBER, .number = negative ? -(double)magnitude : (double)magnitude};
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

kerf_status kerf_value_check_keys(const kerf_value *map, kerf_error *error) {
    const char *few[16];
    const char **keys = map->count <= KERF_COUNT_OF(few) ? few : KERF_NEW(const char *, map->count);
    for (uint32_t i = 0; i < map->count; i++) keys[i] = map->members[i].key;
    qsort(keys, map->count, sizeof *keys, compare_keys);
    kerf_status status = KERF_OK;
    for (uint32_t i = 1; i < map->count && status == KERF_OK; i++)
        if (strcmp(keys[i - 1], keys[i]) == 0) status = kerf_fail(error, KERF_INVALID, keys[i], "is given twice");
    if (keys != few) free(keys);
    return status;
}
