#include "wire/writer.h"

#include "wire/number.h"
#include "wire/utf8.h"

#include <assert.h>
#include <float.h>
#include <msgpack.h>
#include <stdio.h>
#include <string.h>

static int append(void *out, const char *bytes, size_t size) {
    kerf_write_bytes(out, bytes, size);
    return 0;
}

#define PACKER(writer) (&(msgpack_packer){(writer)->out, append})

static bool is_json(const kerf_writer *writer) { return writer->format == KERF_FORMAT_JSON; }
static void put_byte(kerf_writer *writer, char byte) { kerf_array_push(*writer->out, (uint8_t)byte); }
static void put_word(kerf_writer *writer, const char *word) { kerf_write_bytes(writer->out, word, strlen(word)); }

static void start_value(kerf_writer *writer) {
    if (!writer->depth) return;
    struct kerf_open_container *container = &writer->open[writer->depth - 1];
    if (container->count && is_json(writer)) put_byte(writer, container->map && container->count % 2 ? ':' : ',');
    container->count++;
}

kerf_writer kerf_writer_start(kerf_bytes *out, kerf_format format) {
    return (kerf_writer){.out = out, .format = format, .start = out->count};
}

/* In MessagePack the bracket holds the place of a header, until the count is known. */
static void open_container(kerf_writer *writer, bool map) {
    assert(writer->depth < 2 * KERF_MAX_DEPTH);
    start_value(writer);
    writer->open[writer->depth++] = (struct kerf_open_container){.start = writer->out->count, .map = map};
    put_byte(writer, map ? '{' : '[');
}

void kerf_open_map(kerf_writer *writer) { open_container(writer, true); }
void kerf_open_list(kerf_writer *writer) { open_container(writer, false); }

void kerf_close(kerf_writer *writer) {
    assert(writer->depth > 0);
    struct kerf_open_container container = writer->open[--writer->depth];
    if (is_json(writer)) {
        put_byte(writer, container.map ? '}' : ']');
        return;
    }
    kerf_bytes *out = writer->out;
    size_t end = out->count;
    if (container.map)
        msgpack_pack_map(PACKER(writer), container.count / 2);
    else
        msgpack_pack_array(PACKER(writer), container.count);
    uint8_t header[5], *start = out->items + container.start;
    size_t size = out->count - end;
    memcpy(header, out->items + end, size);
    if (size > 1) memmove(start + size, start + 1, end - container.start - 1);
    memcpy(start, header, size);
    out->count--;
}

kerf_writer *kerf_key(kerf_writer *writer, const char *key) {
    kerf_put_text(writer, key);
    return writer;
}

void kerf_put_null(kerf_writer *writer) {
    start_value(writer);
    if (is_json(writer))
        put_word(writer, "null");
    else
        msgpack_pack_nil(PACKER(writer));
}

void kerf_put_bool(kerf_writer *writer, bool truth) {
    start_value(writer);
    if (is_json(writer))
        put_word(writer, truth ? "true" : "false");
    else
        (truth ? msgpack_pack_true : msgpack_pack_false)(PACKER(writer));
}

static char *room_for_number(kerf_writer *writer) {
    kerf_array_reserve(*writer->out, writer->out->count + KERF_NUMBER_BYTES);
    return (char *)writer->out->items + writer->out->count;
}

static void put_signed(kerf_writer *writer, uint64_t magnitude, bool negative) {
    start_value(writer);
    if (is_json(writer)) {
        if (negative) put_byte(writer, '-');
        size_t length = kerf_print_integer(magnitude, room_for_number(writer));
        writer->out->count += length;
    } else if (negative) {
        msgpack_pack_int64(PACKER(writer), -(int64_t)(magnitude - 1) - 1);
    } else {
        msgpack_pack_uint64(PACKER(writer), magnitude);
    }
}

void kerf_put_integer(kerf_writer *writer, uint64_t integer) { put_signed(writer, integer, false); }

void kerf_put_number(kerf_writer *writer, double number) {
    start_value(writer);
    if (is_json(writer) && isfinite(number)) {
        size_t length = kerf_print_number(number, room_for_number(writer));
        writer->out->count += length;
    } else if (is_json(writer)) {
        put_word(writer, "null");
    } else if (fabs(number) <= FLT_MAX && (double)(float)number == number) {
        msgpack_pack_float(PACKER(writer), (float)number);
    } else {
        msgpack_pack_double(PACKER(writer), number);
    }
}

static void put_escaped(kerf_writer *writer, const char *text, size_t size) {
    size_t plain = 0;
    put_byte(writer, '"');
    for (size_t i = 0; i < size; i++) {
        uint8_t c = (uint8_t)text[i];
        if (c >= ' ' && c != '"' && c != '\\' && c != 0x7f) continue;
        char escape[8];
        snprintf(escape, sizeof escape, c == '"' || c == '\\' ? "\\%c" : "\\u%04x", c);
        kerf_write_bytes(writer->out, text + plain, i - plain);
        put_word(writer, escape);
        plain = i + 1;
    }
    kerf_write_bytes(writer->out, text + plain, size - plain);
    put_byte(writer, '"');
}

static void put_valid_text(kerf_writer *writer, const char *text, size_t size) {
    start_value(writer);
    if (is_json(writer)) {
        put_escaped(writer, text, size);
    } else {
        msgpack_pack_str(PACKER(writer), size);
        kerf_write_bytes(writer->out, text, size);
    }
}

void kerf_put_text(kerf_writer *writer, const char *text) {
    size_t size = strlen(text);
    if (kerf_utf8_valid(text, size)) {
        put_valid_text(writer, text, size);
        return;
    }
    kerf_bytes mended = {0};
    for (size_t at = 0; at < size;) {
        size_t width = kerf_utf8_width(text + at, size - at);
        kerf_write_bytes(&mended, width ? text + at : "\xef\xbf\xbd", width ? width : 3);
        at += width ? width : 1;
    }
    put_valid_text(writer, (const char *)mended.items, mended.count);
    kerf_array_free(mended);
}

static void put_numbers(kerf_writer *writer, const double *numbers, size_t count) {
    kerf_open_list(writer);
    for (size_t i = 0; i < count; i++) kerf_put_number(writer, numbers[i]);
    kerf_close(writer);
}

void kerf_put_hash(kerf_writer *writer, uint64_t hash) {
    char digits[17] = {0};
    for (int i = 0; i < 16; i++) digits[i] = "0123456789abcdef"[hash >> (60 - 4 * i) & 15];
    kerf_put_text(writer, digits);
}

void kerf_put_vec3(kerf_writer *writer, kerf_vec3 vector) {
    put_numbers(writer, (const double[]){vector.x, vector.y, vector.z}, 3);
}

void kerf_put_quat(kerf_writer *writer, kerf_quat rotation) {
    put_numbers(writer, (const double[]){rotation.x, rotation.y, rotation.z, rotation.w}, 4);
}

static void put_any_number(kerf_writer *writer, double number) {
    double size = fabs(number);
    bool whole = size <= KERF_MAX_EXACT_INTEGER && size == (double)(uint64_t)size;
    if (whole && (size != 0 || !signbit(number)))
        put_signed(writer, (uint64_t)size, number < 0);
    else
        kerf_put_number(writer, number);
}

static void put_bytes(kerf_writer *writer, const kerf_value *value) {
    if (is_json(writer)) {
        kerf_put_null(writer);
        return;
    }
    start_value(writer);
    if (value->kind == KERF_VALUE_BINARY)
        msgpack_pack_bin(PACKER(writer), value->count);
    else
        msgpack_pack_ext(PACKER(writer), value->count, value->extension);
    kerf_write_bytes(writer->out, value->bytes, value->count);
}

void kerf_put_binary(kerf_writer *writer, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!is_json(writer)) {
        put_bytes(writer, &(kerf_value){.kind = KERF_VALUE_BINARY, .count = (uint32_t)size, .bytes = bytes});
        return;
    }
    start_value(writer);
    put_byte(writer, '"');
    size_t start = writer->out->count;
    kerf_array_resize(*writer->out, start + (size + 2) / 3 * 4);
    uint8_t *text = writer->out->items + start;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) group = group << 8 | (at + i < size ? bytes[at + i] : 0U);
        for (size_t i = 0; i < 4; i++) *text++ = (uint8_t)digits[group >> (18 - 6 * i) & 63];
    }
    for (size_t missing = (3 - size % 3) % 3; missing; missing--) *--text = '=';
    put_byte(writer, '"');
}

void kerf_put_encoded(kerf_writer *writer, const uint8_t *bytes, size_t size, size_t count) {
    if (!count) return;
    start_value(writer);
    writer->open[writer->depth - 1].count += (uint32_t)(count - 1);
    kerf_write_bytes(writer->out, bytes, size);
}

void kerf_put_value(kerf_writer *writer, const kerf_value *value) {
    switch ((kerf_value_kind)value->kind) {
    case KERF_VALUE_NULL: kerf_put_null(writer); break;
    case KERF_VALUE_BOOL: kerf_put_bool(writer, value->truth); break;
    case KERF_VALUE_NUMBER: put_any_number(writer, value->number); break;
    case KERF_VALUE_LONG: put_signed(writer, value->magnitude, value->negative); break;
    case KERF_VALUE_TEXT: put_valid_text(writer, value->text, value->count); break;
    case KERF_VALUE_BINARY:
    case KERF_VALUE_EXTENSION: put_bytes(writer, value); break;
    case KERF_VALUE_LIST:
        kerf_open_list(writer);
        for (uint32_t i = 0; i < value->count; i++) kerf_put_value(writer, &value->items[i]);
        kerf_close(writer);
        break;
    case KERF_VALUE_MAP:
        kerf_open_map(writer);
        for (uint32_t i = 0; i < value->count; i++)
            kerf_put_value(kerf_key(writer, value->members[i].key), &value->members[i].value);
        kerf_close(writer);
        break;
    }
}

void kerf_put_json(kerf_writer *writer, const char *json) {
    kerf_arena arena = {0};
    kerf_value value;
    if (kerf_decode(KERF_FORMAT_JSON, json, strlen(json), SIZE_MAX, &arena, &value, NULL) == KERF_OK)
        kerf_put_value(writer, &value);
    else
        kerf_put_null(writer);
    kerf_arena_free(&arena);
}

void kerf_put_members(kerf_writer *writer, const kerf_value *map, const char *const *omitted) {
    for (uint32_t i = 0; map && map->kind == KERF_VALUE_MAP && i < map->count; i++) {
        const kerf_member *member = &map->members[i];
        const char *const *key = omitted;
        while (key && *key && strcmp(*key, member->key) != 0) key++;
        if (!key || !*key) kerf_put_value(kerf_key(writer, member->key), &member->value);
    }
}

kerf_value kerf_unpack(const kerf_bytes *bytes, kerf_arena *arena) {
    kerf_value value;
    kerf_status status = kerf_decode(KERF_FORMAT_MSGPACK, bytes->items, bytes->count, SIZE_MAX, arena, &value, NULL);
    return status == KERF_OK ? value : (kerf_value){0};
}

const char *kerf_value_to_json(const kerf_value *value, kerf_arena *arena) {
    kerf_bytes json = {0};
    kerf_writer writer = kerf_writer_start(&json, KERF_FORMAT_JSON);
    kerf_put_value(&writer, value);
    const char *text = kerf_arena_text(arena, (const char *)json.items, json.count);
    kerf_array_free(json);
    return text;
}
