#include "types/json_schema.h"

#include "schema/suggest.h"
#include "types/typebook.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

typedef struct range {
    double low, high; /* none, if `high` is 0 */
} range;

static const range unbounded, coordinate = {-KERF_MAX_COORDINATE, KERF_MAX_COORDINATE};

/* ---- Keywords ---- */

static void put_word(kerf_writer *writer, const char *key, const char *word) {
    kerf_put_text(kerf_key(writer, key), word);
}

static void put_limit(kerf_writer *writer, const char *key, double limit) {
    kerf_put_value(kerf_key(writer, key), &(kerf_value){.kind = KERF_VALUE_NUMBER, .number = limit});
}

/* `second` may be NULL. */
static void put_types(kerf_writer *writer, const char *first, const char *second, bool nullable) {
    if (!second && !nullable) {
        put_word(writer, "type", first);
        return;
    }
    kerf_open_list(kerf_key(writer, "type"));
    kerf_put_text(writer, first);
    if (second) kerf_put_text(writer, second);
    if (nullable) kerf_put_text(writer, "null");
    kerf_close(writer);
}

static void put_range(kerf_writer *writer, const char *least, const char *most, range allowed) {
    if (allowed.high == 0) return;
    put_limit(writer, least, allowed.low);
    if (allowed.high != DBL_MAX) put_limit(writer, most, allowed.high);
}

static void put_enum(kerf_writer *writer, const char *const *words, bool nullable) {
    kerf_open_list(kerf_key(writer, "enum"));
    for (; *words; words++) kerf_put_text(writer, *words);
    if (nullable) kerf_put_null(writer);
    kerf_close(writer);
}

static void put_reference(kerf_writer *writer, const char *key, const kerf_type *type) {
    char pointer[160];
    snprintf(pointer, sizeof pointer, "#/definitions/%s", type->name);
    kerf_open_map(key ? kerf_key(writer, key) : writer);
    put_word(writer, "$ref", pointer);
    kerf_close(writer);
}

static void put_comment(kerf_writer *writer, const char *comment) {
    if (comment) put_word(writer, "description", comment);
}

/* The keywords of a list of numbers. It may be of any length, if `count` is unbounded. */
static void put_numbers(kerf_writer *writer, const char *type, range count, range allowed) {
    put_range(writer, "minItems", "maxItems", count);
    kerf_open_map(kerf_key(writer, "items"));
    put_word(writer, "type", type);
    put_range(writer, "minimum", "maximum", allowed);
    kerf_close(writer);
}

static void put_rows(kerf_writer *writer, const char *type, double width, range allowed) {
    kerf_open_map(kerf_key(writer, "items"));
    put_word(writer, "type", "array");
    put_numbers(writer, type, (range){width, width}, allowed);
    kerf_close(writer);
}

static void put_target(kerf_writer *writer, bool input, bool nullable) {
    put_types(writer, input ? "integer" : "number", "string", nullable);
    if (!input) return;
    put_range(writer, "minimum", "maximum", (range){1, KERF_MAX_EXACT_INTEGER});
    put_range(writer, "minLength", "maxLength", (range){1, KERF_MAX_NAME_BYTES});
}

/* ---- Members ---- */

static void put_items(kerf_writer *writer, const kerf_type_member *member, bool input) {
    kerf_field_type type = member->field->type;
    range anywhere = input ? coordinate : unbounded;
    switch (type) {
    case KERF_FIELD_LIST: put_reference(writer, "items", member->type); return;
    case KERF_FIELD_IDS: put_numbers(writer, "integer", unbounded, unbounded); return;
    case KERF_FIELD_NUMBERS: put_numbers(writer, "number", unbounded, anywhere); return;
    case KERF_FIELD_GRID: put_rows(writer, "number", 0, anywhere); return;
    case KERF_FIELD_POINTS: put_rows(writer, "number", 3, anywhere); return;
    case KERF_FIELD_SEGMENTS: put_rows(writer, "integer", 2, (range){0, UINT32_MAX}); return;
    case KERF_FIELD_TRIANGLES: put_rows(writer, "integer", 3, (range){0, UINT32_MAX}); return;
    default: break;
    }
    kerf_open_map(kerf_key(writer, "items"));
    if (type == KERF_FIELD_FLAGS) put_enum(writer, member->field->choices, false);
    if (type == KERF_FIELD_TARGET) put_target(writer, input, false);
    if (type == KERF_FIELD_TEXTS) put_word(writer, "type", "string");
    kerf_close(writer);
}

static void put_objects(kerf_writer *writer, const kerf_type_member *member, range allowed, bool nullable) {
    kerf_field_type type = member->field->type;
    put_types(writer, "object", type == KERF_FIELD_REFERENCE || type == KERF_FIELD_VALUE ? "string" : NULL, nullable);
    if (type == KERF_FIELD_DICTIONARY) {
        put_range(writer, "minProperties", "maxProperties", allowed);
        put_reference(writer, "additionalProperties", member->type);
    } else if (member->type) {
        kerf_put_json(kerf_key(writer, "if"), "{\"type\":\"object\"}");
        put_reference(writer, "then", member->type);
    }
}

static void put_tuple(kerf_writer *writer, const char *other_type, double count, range allowed, bool nullable) {
    put_types(writer, "array", other_type, nullable);
    put_numbers(writer, "number", (range){count, count}, allowed);
}

static void put_plain(kerf_writer *writer, const kerf_field *field, bool input, range allowed, bool nullable) {
    switch (field->type) {
    case KERF_FIELD_BOOL:
    case KERF_FIELD_VERDICT: put_types(writer, "boolean", NULL, nullable); break;
    case KERF_FIELD_INT:
    case KERF_FIELD_SIZE:
    case KERF_FIELD_U32:
    case KERF_FIELD_U64:
    case KERF_FIELD_NUMBER:
        put_types(writer, field->type == KERF_FIELD_NUMBER ? "number" : "integer", NULL, nullable);
        put_range(writer, "minimum", "maximum", allowed);
        break;
    case KERF_FIELD_PAIR: put_tuple(writer, NULL, 2, allowed, nullable); break;
    case KERF_FIELD_VECTOR: put_tuple(writer, NULL, 3, (range){-allowed.high, allowed.high}, nullable); break;
    case KERF_FIELD_DIRECTION: put_tuple(writer, NULL, 3, unbounded, nullable); break;
    case KERF_FIELD_ROTATION: put_tuple(writer, NULL, 4, unbounded, nullable); break;
    case KERF_FIELD_EXTENT:
        put_tuple(writer, "number", 3, allowed, nullable);
        put_range(writer, "minimum", "maximum", allowed);
        break;
    case KERF_FIELD_TEXT:
    case KERF_FIELD_HASH:
    case KERF_FIELD_BYTES:
        put_types(writer, "string", NULL, nullable);
        if (field->type == KERF_FIELD_TEXT) put_range(writer, "minLength", "maxLength", (range){1, allowed.high});
        if (field->type == KERF_FIELD_HASH) put_word(writer, "pattern", "^[0-9a-f]{16}$");
        if (field->type == KERF_FIELD_BYTES) put_word(writer, "contentEncoding", "base64");
        break;
    case KERF_FIELD_CHOICE: put_enum(writer, field->choices, nullable); break;
    case KERF_FIELD_TARGET: put_target(writer, input, nullable); break;
    case KERF_FIELD_COLOR:
        put_types(writer, "string", "array", nullable);
        put_word(writer, "pattern", "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$");
        put_numbers(writer, "number", (range){3, 4}, (range){0, 1});
        break;
    default: /* any JSON */
        if (input && !nullable) kerf_put_json(kerf_key(writer, "not"), "{\"type\":\"null\"}");
    }
    if (field->type == KERF_FIELD_DIRECTION) kerf_put_json(kerf_key(writer, "not"), "{\"const\":[0,0,0]}");
    if (field->type == KERF_FIELD_ROTATION) kerf_put_json(kerf_key(writer, "not"), "{\"const\":[0,0,0,0]}");
}

/* An editor offers it as the key's first value. */
static void put_default(kerf_writer *writer, const kerf_field *field) {
    const double *n = field->fallback;
    if (field->presence != KERF_DEFAULTED || field->schema) return;
    switch (field->type) {
    case KERF_FIELD_BOOL: kerf_put_bool(kerf_key(writer, "default"), n[0] != 0); break;
    case KERF_FIELD_CHOICE: put_word(writer, "default", field->choices[(size_t)n[0]]); break;
    case KERF_FIELD_U32:
    case KERF_FIELD_U64:
    case KERF_FIELD_NUMBER: put_limit(writer, "default", n[0]); break;
    case KERF_FIELD_VECTOR:
    case KERF_FIELD_DIRECTION:
    case KERF_FIELD_EXTENT: kerf_put_vec3(kerf_key(writer, "default"), vec3(n[0], n[1], n[2])); break;
    case KERF_FIELD_ROTATION: kerf_put_quat(kerf_key(writer, "default"), (kerf_quat){n[0], n[1], n[2], n[3]}); break;
    default: break;
    }
}

static void put_member(kerf_writer *writer, const kerf_type_member *member, bool input) {
    const kerf_field *field = member->field;
    range allowed = input ? (range){field->low, field->high} : unbounded;
    bool nullable = input && member->optional;
    kerf_open_map(kerf_key(writer, field->name));
    put_comment(writer, member->comment);
    if (input) put_default(writer, field);
    if (kerf_field_is_list(field)) {
        put_types(writer, "array", NULL, nullable);
        put_range(writer, "minItems", "maxItems", allowed);
        put_items(writer, member, input);
    } else if (member->type || field->type == KERF_FIELD_VALUE) {
        put_objects(writer, member, allowed, nullable);
    } else {
        put_plain(writer, field, input, allowed, nullable);
    }
    kerf_close(writer);
}

/* ---- Types ---- */

static void put_constant(kerf_writer *writer, const char *key, const char *value, const char *comment) {
    kerf_open_map(key ? kerf_key(writer, key) : writer);
    put_word(writer, "const", value);
    put_comment(writer, comment);
    kerf_close(writer);
}

static void put_record(kerf_writer *writer, const kerf_type *type, bool on_wire) {
    kerf_open_map(kerf_key(writer, "properties"));
    if (type->tag) put_constant(writer, "type", type->tag, type->comment);
    if (type->event) put_constant(writer, "event", type->event, NULL);
    if (on_wire && type->input && type->message) {
        kerf_put_json(kerf_key(writer, "req"), "{\"type\":[\"number\",\"string\",\"null\"]}");
        kerf_put_json(kerf_key(writer, "seq"), "{\"type\":[\"integer\",\"null\"],\"minimum\":1}");
    }
    for (size_t i = 0; i < type->members.count; i++) put_member(writer, &type->members.items[i], type->input);
    kerf_close(writer);
    kerf_open_list(kerf_key(writer, "required"));
    if (type->tag) kerf_put_text(writer, "type");
    for (size_t i = 0; i < type->members.count; i++)
        if (!type->members.items[i].optional) kerf_put_text(writer, type->members.items[i].field->name);
    kerf_close(writer);
    if (type->input) kerf_put_bool(kerf_key(writer, "additionalProperties"), false);
}

/* A variant with no tag is a union whose own variants have them. */
static void put_tags(kerf_writer *writer, const kerf_type *type) {
    for (size_t i = 0; i < type->variants.count; i++) {
        const kerf_type *variant = type->variants.items[i];
        if (variant->tag)
            put_constant(writer, NULL, variant->event ? variant->event : variant->tag, variant->comment);
        else
            put_tags(writer, variant);
    }
}

/* Unlike `oneOf`, a condition for each tag lets a validator say what is wrong within the variant that was meant. */
static void put_cases(kerf_writer *writer, const kerf_type *type, const char *key) {
    for (size_t i = 0; i < type->variants.count; i++) {
        const kerf_type *variant = type->variants.items[i];
        if (!variant->tag) {
            put_cases(writer, variant, key);
            continue;
        }
        char condition[256];
        snprintf(condition, sizeof condition, "{\"required\":[\"%s\"],\"properties\":{\"%s\":{\"const\":\"%s\"}}}", key,
                 key, variant->event ? variant->event : variant->tag);
        kerf_open_map(writer);
        kerf_put_json(kerf_key(writer, "if"), condition);
        put_reference(writer, "then", variant);
        kerf_close(writer);
    }
}

static void put_union(kerf_writer *writer, const kerf_type *type) {
    const char *key = type->variants.items[0]->event ? "event" : "type";
    kerf_open_map(kerf_key(writer, "properties"));
    kerf_open_map(kerf_key(writer, key));
    kerf_open_list(kerf_key(writer, "anyOf"));
    put_tags(writer, type);
    for (int i = 0; i < 3; i++) kerf_close(writer);
    kerf_open_list(kerf_key(writer, "allOf"));
    put_cases(writer, type, key);
    kerf_close(writer);
    if (type->untyped) {
        kerf_put_json(kerf_key(writer, "if"), "{\"required\":[\"type\"]}");
        put_reference(writer, "else", type->untyped);
        return;
    }
    kerf_open_list(kerf_key(writer, "required"));
    kerf_put_text(writer, key);
    kerf_close(writer);
}

static void put_type(kerf_writer *writer, const kerf_type *type, bool on_wire) {
    put_comment(writer, type->comment);
    put_word(writer, "type", "object");
    if (type->variants.count)
        put_union(writer, type);
    else
        put_record(writer, type, on_wire);
}

typedef KERF_ARRAY(const kerf_type *) type_list;

static void reach(type_list *reached, const kerf_type *type) {
    if (!type) return;
    for (size_t i = 0; i < reached->count; i++)
        if (reached->items[i] == type) return;
    kerf_array_push(*reached, type);
    for (size_t i = 0; i < type->variants.count; i++) reach(reached, type->variants.items[i]);
    for (size_t i = 0; i < type->members.count; i++) reach(reached, type->members.items[i].type);
    reach(reached, type->untyped);
}

static void write_document(const kerf_type *root, kerf_bytes *out) {
    kerf_writer writer = kerf_writer_start(out, KERF_FORMAT_JSON);
    type_list reached = {0};
    reach(&reached, root);
    kerf_open_map(&writer);
    put_word(&writer, "$schema", "http://json-schema.org/draft-07/schema#");
    put_word(&writer, "title", root->name);
    put_type(&writer, root, root->message);
    kerf_open_map(kerf_key(&writer, "definitions"));
    for (size_t i = 1; i < reached.count; i++) {
        kerf_open_map(kerf_key(&writer, reached.items[i]->name));
        put_type(&writer, reached.items[i], root->message);
        kerf_close(&writer);
    }
    kerf_close(&writer);
    kerf_close(&writer);
    kerf_array_free(reached);
}

kerf_status kerf_json_schema_write(const char *subject, kerf_bytes *out, kerf_error *error) {
    static const char *const subjects[] = {"scene", "client", "server"};
    kerf_suggestion suggestion = {.word = subject};
    for (size_t i = 0; i < KERF_COUNT_OF(subjects); i++) {
        kerf_suggestion_consider(&suggestion, subjects[i]);
        if (strcmp(subject, subjects[i]) != 0) continue;
        kerf_typebook book = kerf_typebook_build();
        write_document((const kerf_type *[]){book.scene, book.client_message, book.server_message}[i], out);
        kerf_typebook_free(&book);
        return KERF_OK;
    }
    return kerf_suggestion_fail(&suggestion, "schema", "", error);
}
