/* MessagePack to values, through msgpack-c. That reserves whatever a header announces, so a first pass holds every
 * count against the bytes that are really there. */
#include "wire/decode.h"

#include "base/error.h"
#include "wire/utf8.h"

#include <msgpack.h>
#include <stdio.h>

/* What follows a tag from 0xc0 to 0xdf: a count of `width` bytes, then `fixed` bytes, then for each unit of the count
 * a byte or, in a container, `children` values. */
typedef struct layout {
    uint8_t width, fixed, children;
} layout;

static const layout layouts[32] = {
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},             /* nil, unused, false, true */
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* bin */
    {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                        /* ext */
    {0, 4, 0}, {0, 8, 0},                                   /* float */
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* uint */
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* int */
    {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, /* fixext */
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* str */
    {2, 0, 1}, {4, 0, 1},                                   /* array */
    {2, 0, 2}, {4, 0, 2},                                   /* map */
};

typedef struct checker {
    const uint8_t *bytes;
    size_t size, at, values, max_values;
    kerf_error *error;
} checker;

static kerf_status fail_at(const checker *in, size_t at, kerf_status status, const char *cause) {
    char place[32];
    snprintf(place, sizeof place, "byte %zu", at);
    return kerf_fail(in->error, status, place, "%s", cause);
}

bool kerf_msgpack_step(const uint8_t *bytes, size_t size, size_t *at, uint64_t *inner) {
    *inner = 0;
    if (*at == size || bytes[*at] == 0xc1) return false;
    uint8_t tag = bytes[(*at)++];
    if (tag < 0x80 || tag >= 0xe0) return true;

    layout form = tag >= 0xc0 ? layouts[tag - 0xc0] : (layout){.children = tag < 0x90 ? 2 : tag < 0xa0};
    uint64_t count = tag >= 0xc0 ? 0 : tag & (form.children ? 15U : 31U);
    if (form.width > size - *at) return false;
    for (int i = 0; i < form.width; i++) count = count << 8 | bytes[(*at)++];
    uint64_t following = form.children ? count * form.children : count + form.fixed;
    if (following > size - *at) return false;
    if (form.children)
        *inner = following;
    else
        *at += (size_t)following;
    return true;
}

static kerf_status check_value(checker *in, int depth) {
    size_t start = in->at;
    if (++in->values > in->max_values)
        return kerf_fail(in->error, KERF_TOO_LARGE, "", "holds more than the limit of %zu values", in->max_values);
    uint8_t tag = start < in->size ? in->bytes[start] : 0;
    uint64_t inner;
    if (!kerf_msgpack_step(in->bytes, in->size, &in->at, &inner))
        return fail_at(in, start, KERF_INVALID,
                       tag == 0xc1 ? "0xc1 is not a MessagePack type" : "the MessagePack ends before this value does");
    if (depth == KERF_MAX_DEPTH && ((tag & 0xe0) == 0x80 || (tag & 0xfc) == 0xdc)) /* a list or a map */
        return fail_at(in, start, KERF_TOO_LARGE, "nests deeper than the limit of 32");
    for (uint64_t i = 0; i < inner; i++) KERF_TRY(check_value(in, depth + 1));
    return KERF_OK;
}

static kerf_status convert(const msgpack_object *object, kerf_arena *arena, kerf_value *value, kerf_error *error);

static kerf_status convert_list(msgpack_object_array list, kerf_arena *arena, kerf_value *value, kerf_error *error) {
    kerf_value *items = KERF_ARENA_NEW(arena, kerf_value, list.size);
    *value = (kerf_value){.kind = KERF_VALUE_LIST, .items = items};
    for (uint32_t i = 0; i < list.size; i++, value->count++) {
        kerf_status status = convert(&list.ptr[i], arena, &items[i], error);
        if (status == KERF_OK) continue;
        kerf_error_within(error, "[%u]", i);
        return status;
    }
    return KERF_OK;
}

static kerf_status convert_map(msgpack_object_map map, kerf_arena *arena, kerf_value *value, kerf_error *error) {
    kerf_member *members = KERF_ARENA_NEW(arena, kerf_member, map.size);
    *value = (kerf_value){.kind = KERF_VALUE_MAP, .members = members};
    for (uint32_t i = 0; i < map.size; i++, value->count++) {
        const msgpack_object *key = &map.ptr[i].key;
        if (key->type != MSGPACK_OBJECT_STR || !kerf_utf8_valid(key->via.str.ptr, key->via.str.size))
            return kerf_fail(error, KERF_INVALID, "", "a map's keys must be UTF-8 text");
        members[i].key = kerf_arena_text(arena, key->via.str.ptr, key->via.str.size);
        kerf_status status = convert(&map.ptr[i].val, arena, &members[i].value, error);
        if (status == KERF_OK) continue;
        kerf_error_within(error, "%s", members[i].key);
        return status;
    }
    return kerf_value_check_keys(value, error);
}

static kerf_value copy_bytes(kerf_value_kind kind, const char *bytes, uint32_t size, kerf_arena *arena) {
    return (kerf_value){.kind = (uint8_t)kind, .count = size, .text = kerf_arena_text(arena, bytes, size)};
}

static kerf_status convert(const msgpack_object *object, kerf_arena *arena, kerf_value *value, kerf_error *error) {
    const msgpack_object_union *via = &object->via;
    switch (object->type) {
    case MSGPACK_OBJECT_NIL: *value = (kerf_value){.kind = KERF_VALUE_NULL}; break;
    case MSGPACK_OBJECT_BOOLEAN: *value = (kerf_value){.kind = KERF_VALUE_BOOL, .truth = via->boolean}; break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: *value = kerf_value_integer(via->u64, false); break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: *value = kerf_value_integer(0 - (uint64_t)via->i64, true); break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: *value = (kerf_value){.kind = KERF_VALUE_NUMBER, .number = via->f64}; break;
    case MSGPACK_OBJECT_STR:
        if (!kerf_utf8_valid(via->str.ptr, via->str.size))
            return kerf_fail(error, KERF_INVALID, "", "text must be UTF-8, with no zero in it");
        *value = copy_bytes(KERF_VALUE_TEXT, via->str.ptr, via->str.size, arena);
        break;
    case MSGPACK_OBJECT_BIN: *value = copy_bytes(KERF_VALUE_BINARY, via->bin.ptr, via->bin.size, arena); break;
    case MSGPACK_OBJECT_EXT:
        *value = copy_bytes(KERF_VALUE_EXTENSION, via->ext.ptr, via->ext.size, arena);
        value->extension = via->ext.type;
        break;
    case MSGPACK_OBJECT_ARRAY: return convert_list(via->array, arena, value, error);
    case MSGPACK_OBJECT_MAP: return convert_map(via->map, arena, value, error);
    }
    return KERF_OK;
}

kerf_status kerf_decode_msgpack(const uint8_t *bytes, size_t size, size_t max_values, kerf_arena *arena,
                                kerf_value *value, kerf_error *error) {
    checker in = {.bytes = bytes, .size = size, .max_values = max_values, .error = error};
    KERF_TRY(check_value(&in, 0));
    if (in.at < size) return fail_at(&in, in.at, KERF_INVALID, "more follows the MessagePack value");

    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    size_t offset = 0;
    kerf_status status = msgpack_unpack_next(&unpacked, (const char *)bytes, size, &offset) == MSGPACK_UNPACK_SUCCESS
                             ? convert(&unpacked.data, arena, value, error)
                             : kerf_fail(error, KERF_TOO_LARGE, "", "does not fit in memory");
    msgpack_unpacked_destroy(&unpacked);
    return status;
}
