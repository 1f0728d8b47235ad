/* Reads objects by their tables: which keys they may and must have, and the objects inside them. */
#include "schema/schema.h"

#include "base/error.h"
#include "schema/field_read.h"
#include "schema/suggest.h"

#include <string.h>

static const kerf_value empty_map = {.kind = KERF_VALUE_MAP};

static bool is_listed(const char *const *words, const char *word) {
    for (; words && *words; words++)
        if (strcmp(*words, word) == 0) return true;
    return false;
}

static kerf_status read_items(const kerf_slot *slot, const kerf_value *value) {
    const kerf_schema *schema = slot->field->schema;
    bool named = slot->field->type == KERF_FIELD_DICTIONARY;
    KERF_TRY(kerf_field_count(slot, value, named ? KERF_VALUE_MAP : KERF_VALUE_LIST));
    char *item = *(void **)slot->member = kerf_arena_allocate(slot->arena, value->count, schema->size);
    for (size_t i = 0; i < value->count; i++, item += schema->size) {
        const kerf_value *source = named ? &value->members[i].value : &value->items[i];
        kerf_status status = kerf_schema_read(schema, source, slot->arena, item, slot->error);
        if (named) memcpy(item, &value->members[i].key, sizeof(const char *));
        if (status == KERF_OK) continue;
        if (named)
            kerf_error_within(slot->error, "%s", value->members[i].key);
        else
            kerf_error_within(slot->error, "[%zu]", i);
        return status;
    }
    return KERF_OK;
}

static kerf_status read_value(const kerf_slot *slot, const kerf_value *value) {
    kerf_field_type type = slot->field->type;
    if (type == KERF_FIELD_LIST || type == KERF_FIELD_DICTIONARY) return read_items(slot, value);
    if (type == KERF_FIELD_REFERENCE && value->kind == KERF_VALUE_TEXT) {
        *(const char **)slot->member = value->text;
        return KERF_OK;
    }
    if (type == KERF_FIELD_REFERENCE && value->kind != KERF_VALUE_MAP)
        return kerf_field_mismatch("a name or an object", value, slot->error);
    if (type == KERF_FIELD_OBJECT || type == KERF_FIELD_REFERENCE)
        return kerf_schema_read(slot->field->schema, value, slot->arena, slot->member, slot->error);
    return kerf_field_read(slot, value);
}

static kerf_status read_field(kerf_slot slot, const kerf_value *value) {
    const kerf_field *field = slot.field;
    if (value && value->kind != KERF_VALUE_NULL) {
        size_t size = field->schema ? field->schema->size : sizeof(kerf_quat); /* the largest plain value */
        if (field->presence == KERF_BOXED) slot.member = *(void **)slot.member = kerf_arena_zeroed(slot.arena, 1, size);
        return read_value(&slot, value);
    }
    if (field->presence == KERF_REQUIRED) return kerf_fail(slot.error, KERF_INVALID, "", "is required");
    if (field->presence != KERF_DEFAULTED) return KERF_OK;
    if (field->type == KERF_FIELD_OBJECT) return read_value(&slot, &empty_map);
    kerf_field_default(&slot);
    return KERF_OK;
}

static kerf_status read_fields(const kerf_schema *schema, const kerf_value *map, kerf_arena *arena, void *object,
                               kerf_error *error) {
    for (size_t i = 0; i < schema->field_count; i++) {
        const kerf_field *field = &schema->fields[i];
        void *count = (char *)object + field->count_offset;
        kerf_slot slot = {field, (char *)object + field->offset, count, arena, error};
        kerf_status status = read_field(slot, kerf_value_get(map, field->name));
        if (status == KERF_OK) continue;
        kerf_error_within(error, "%s", field->name);
        return status;
    }
    return schema->check ? schema->check(object, error) : KERF_OK;
}

static bool has_field(const kerf_schema *schema, const char *key) {
    for (size_t i = 0; schema && i < schema->field_count; i++)
        if (schema->fields[i].name[0] == key[0] && strcmp(schema->fields[i].name, key) == 0) return true;
    return false;
}

static bool asks_for_nothing(const kerf_value *value) {
    if (value->kind == KERF_VALUE_LIST || value->kind == KERF_VALUE_MAP) return value->count == 0;
    return value->kind == KERF_VALUE_NULL || (value->kind == KERF_VALUE_BOOL && !value->truth);
}

static kerf_status check_keys(const kerf_schema *schema, const kerf_schema *choice, const kerf_value *map,
                              kerf_error *error) {
    for (uint32_t i = 0; i < map->count; i++) {
        const char *key = map->members[i].key;
        if (has_field(schema, key) || has_field(choice, key) || (choice && strcmp(key, "type") == 0)) continue;
        if (is_listed(schema->unsupported, key)) {
            if (asks_for_nothing(&map->members[i].value)) continue;
            return kerf_fail(error, KERF_UNSUPPORTED, key, "is not supported by this version of Kerf");
        }
        kerf_suggestion suggestion = {.word = key};
        for (size_t k = 0; k < schema->field_count; k++) kerf_suggestion_consider(&suggestion, schema->fields[k].name);
        for (size_t k = 0; choice && k < choice->field_count; k++)
            kerf_suggestion_consider(&suggestion, choice->fields[k].name);
        return kerf_suggestion_fail(&suggestion, "key", key, error);
    }
    return KERF_OK;
}

const kerf_schema *kerf_schema_variant(const kerf_schema *choice, const char *name) {
    for (size_t i = 0; name && i < choice->variant_count; i++)
        if (choice->variants[i].name[0] == name[0] && strcmp(choice->variants[i].name, name) == 0)
            return &choice->variants[i];
    return NULL;
}

static kerf_status refuse_type(const kerf_schema *choice, const kerf_value *type, kerf_error *error) {
    if (type && type->kind != KERF_VALUE_TEXT)
        return kerf_fail(error, KERF_INVALID, "type", "must be text, not %s", kerf_value_kind_name(type));
    kerf_suggestion suggestion = {.word = type ? type->text : ""};
    for (const kerf_schema *each = choice; each; each = each->sibling) {
        if (is_listed(each->unsupported, suggestion.word))
            return kerf_fail(error, KERF_UNSUPPORTED, "type", "\"%s\" is not supported by this version of Kerf",
                             suggestion.word);
        for (size_t i = 0; i < each->variant_count; i++) kerf_suggestion_consider(&suggestion, each->variants[i].name);
    }
    if (!type) return kerf_fail(error, KERF_INVALID, "type", "is required: one of %s", suggestion.known);
    return kerf_suggestion_fail(&suggestion, "type", "type", error);
}

kerf_status kerf_schema_read(const kerf_schema *schema, const kerf_value *value, kerf_arena *arena, void *object,
                             kerf_error *error) {
    memset(object, 0, schema->size);
    if (value->kind != KERF_VALUE_MAP) return kerf_field_mismatch("an object", value, error);
    if (!schema->variants) {
        KERF_TRY(check_keys(schema, NULL, value, error));
        return read_fields(schema, value, arena, object, error);
    }
    const kerf_value *type = kerf_value_get(value, "type");
    if (!type && schema->untyped && kerf_value_get(value, schema->untyped->fields->name))
        return kerf_schema_read(schema->untyped, value, arena, object, error);
    const kerf_schema *variant = kerf_schema_variant(schema, kerf_value_text(type));
    if (!variant) return refuse_type(schema, type, error);
    *(uint32_t *)object = (uint32_t)(variant - schema->variants);
    KERF_TRY(check_keys(variant, schema, value, error));
    KERF_TRY(read_fields(schema, value, arena, object, error));
    return read_fields(variant, value, arena, object, error);
}
