/* JSON to values, through cJSON. */
#include "wire/decode.h"

#include "base/error.h"
#include "wire/utf8.h"

#include <cJSON.h>
#include <string.h>

typedef struct converter {
    kerf_arena *arena;
    kerf_long_integers longs;
    size_t numbers, next_long;
    kerf_error *error;
} converter;

static kerf_status convert(converter *json, const cJSON *node, kerf_value *value);

static kerf_status convert_list(converter *json, const cJSON *node, kerf_value *value) {
    kerf_value *items = KERF_ARENA_NEW(json->arena, kerf_value, (size_t)cJSON_GetArraySize(node));
    *value = (kerf_value){.kind = KERF_VALUE_LIST, .items = items};
    for (const cJSON *child = node->child; child; child = child->next, value->count++) {
        kerf_status status = convert(json, child, &items[value->count]);
        if (status == KERF_OK) continue;
        kerf_error_within(json->error, "[%u]", value->count);
        return status;
    }
    return KERF_OK;
}

static kerf_status convert_map(converter *json, const cJSON *node, kerf_value *value) {
    kerf_member *members = KERF_ARENA_NEW(json->arena, kerf_member, (size_t)cJSON_GetArraySize(node));
    *value = (kerf_value){.kind = KERF_VALUE_MAP, .members = members};
    for (const cJSON *child = node->child; child; child = child->next, value->count++) {
        members[value->count].key = kerf_arena_text(json->arena, child->string, strlen(child->string));
        kerf_status status = convert(json, child, &members[value->count].value);
        if (status == KERF_OK) continue;
        kerf_error_within(json->error, "%s", child->string);
        return status;
    }
    return kerf_value_check_keys(value, json->error);
}

static kerf_value convert_number(converter *json, double number) {
    bool is_long = json->next_long < json->longs.count && json->longs.items[json->next_long].ordinal == json->numbers;
    json->numbers++;
    return is_long ? json->longs.items[json->next_long++].value
                   : (kerf_value){.kind = KERF_VALUE_NUMBER, .number = number};
}

static kerf_status convert(converter *json, const cJSON *node, kerf_value *value) {
    if (cJSON_IsArray(node)) return convert_list(json, node, value);
    if (cJSON_IsObject(node)) return convert_map(json, node, value);
    if (cJSON_IsNumber(node)) {
        *value = convert_number(json, node->valuedouble);
    } else if (cJSON_IsString(node)) {
        size_t length = strlen(node->valuestring);
        *value = (kerf_value){.kind = KERF_VALUE_TEXT,
                              .count = (uint32_t)length,
                              .text = kerf_arena_text(json->arena, node->valuestring, length)};
    } else {
        *value = (kerf_value){.kind = cJSON_IsBool(node) ? KERF_VALUE_BOOL : KERF_VALUE_NULL,
                              .truth = cJSON_IsTrue(node) != 0};
    }
    return KERF_OK;
}

kerf_status kerf_decode_json(const char *text, size_t size, size_t max_values, kerf_arena *arena, kerf_value *value,
                             kerf_error *error) {
    size_t mark = kerf_utf8_mark(text, size);
    if (mark) text += mark;
    converter json = {.arena = arena, .error = error};
    kerf_status status = kerf_json_check(text, size - mark, max_values, &json.longs, error);
    if (status == KERF_OK) {
        cJSON *root = cJSON_ParseWithLength(text, size - mark);
        status = root ? convert(&json, root, value) : kerf_fail(error, KERF_TOO_LARGE, "", "does not fit in memory");
        cJSON_Delete(root);
    }
    kerf_array_free(json.longs);
    return status;
}
