/* Checked access to a glTF's JSON. */
#include "import/gltf.h"

#include <stdarg.h>
#include <stdio.h>

const cJSON *kerf_gltf_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

kerf_gltf_list kerf_gltf_list_of(kerf_gltf *gltf, const char *name) {
    const cJSON *array = kerf_gltf_member(gltf->root, name), *item = NULL;
    kerf_gltf_list list = {.name = name};
    if (!cJSON_IsArray(array)) return list;
    size_t count = (size_t)cJSON_GetArraySize(array);
    list.items = KERF_ARENA_NEW(&gltf->arena, const cJSON *, count);
    list.marks = KERF_ARENA_ZEROED(&gltf->arena, size_t, count);
    cJSON_ArrayForEach(item, array) list.items[list.count++] = item;
    return list;
}

void kerf_gltf_complain(const kerf_gltf *gltf, const kerf_gltf_list *list, size_t index, const char *format, ...) {
    char cause[sizeof gltf->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    kerf_error_set(gltf->error, KERF_INVALID, "", "%s[%zu]: %s", list->name, index, cause);
}

bool kerf_gltf_whole(const cJSON *value, size_t limit, size_t *number) {
    double real = cJSON_GetNumberValue(value);
    if (!(real >= 0 && real < (double)limit && real == floor(real))) return false;
    *number = (size_t)real;
    return true;
}

kerf_status kerf_gltf_size(const kerf_gltf *gltf, const kerf_gltf_list *list, size_t index, const char *key,
                           size_t *size) {
    const cJSON *value = kerf_gltf_member(list->items[index], key);
    if (!value || kerf_gltf_whole(value, UINT32_MAX, size)) return KERF_OK;
    return kerf_gltf_fail(gltf, list, index, "%s must be a whole number from 0 to %u", key, UINT32_MAX - 1);
}

kerf_status kerf_gltf_link(const kerf_gltf *gltf, const kerf_gltf_list *list, size_t index, const cJSON *value,
                           const kerf_gltf_list *target, size_t *linked) {
    if (kerf_gltf_whole(value, target->count, linked)) return KERF_OK;
    return kerf_gltf_fail(gltf, list, index, "its index into %s is missing or out of range: there are %zu",
                          target->name, target->count);
}
