/* Writes objects by their tables. */
#include "schema/schema.h"

#include <assert.h>

static void put_items(kerf_writer *writer, kerf_field_type type, const void *items, size_t count) {
    kerf_open_list(writer);
    for (size_t i = 0; i < count; i++) {
        if (type == KERF_FIELD_IDS) {
            kerf_put_integer(writer, ((const uint64_t *)items)[i]);
        } else if (type == KERF_FIELD_TEXTS) {
            kerf_put_text(writer, ((const char *const *)items)[i]);
        } else if (type == KERF_FIELD_POINTS) {
            kerf_put_vec3(writer, ((const kerf_vec3 *)items)[i]);
        } else {
            kerf_open_list(writer);
            for (size_t corner = 0; corner < 3; corner++)
                kerf_put_integer(writer, ((const uint32_t *)items)[3 * i + corner]);
            kerf_close(writer);
        }
    }
    kerf_close(writer);
}

static void put_objects(kerf_writer *writer, const kerf_schema *schema, const char *items, size_t count) {
    kerf_open_list(writer);
    for (size_t i = 0; i < count; i++) kerf_put_object(writer, schema, items + i * schema->size);
    kerf_close(writer);
}

static void put_member(kerf_writer *writer, const kerf_field *field, const void *member, const void *count) {
    switch (field->type) {
    case KERF_FIELD_BOOL: kerf_put_bool(writer, *(const bool *)member); break;
    case KERF_FIELD_INT:
        kerf_put_value(writer, &(kerf_value){.kind = KERF_VALUE_NUMBER, .number = *(const int *)member});
        break;
    case KERF_FIELD_SIZE: kerf_put_integer(writer, *(const size_t *)member); break;
    case KERF_FIELD_U32: kerf_put_integer(writer, *(const uint32_t *)member); break;
    case KERF_FIELD_U64: kerf_put_integer(writer, *(const uint64_t *)member); break;
    case KERF_FIELD_HASH: kerf_put_hash(writer, *(const uint64_t *)member); break;
    case KERF_FIELD_NUMBER: kerf_put_number(writer, *(const double *)member); break;
    case KERF_FIELD_VECTOR: kerf_put_vec3(writer, *(const kerf_vec3 *)member); break;
    case KERF_FIELD_ROTATION: kerf_put_quat(writer, *(const kerf_quat *)member); break;
    case KERF_FIELD_TEXT: kerf_put_text(writer, *(const char *const *)member); break;
    case KERF_FIELD_CHOICE: kerf_put_text(writer, field->choices[*(const uint32_t *)member]); break;
    case KERF_FIELD_COLOR:
    case KERF_FIELD_JSON: kerf_put_json(writer, *(const char *const *)member); break;
    case KERF_FIELD_IDS:
    case KERF_FIELD_TEXTS:
    case KERF_FIELD_POINTS:
    case KERF_FIELD_TRIANGLES:
        put_items(writer, field->type, *(const void *const *)member, *(const size_t *)count);
        break;
    case KERF_FIELD_OBJECT:
        kerf_put_object(writer, field->schema, field->presence == KERF_BOXED ? *(const void *const *)member : member);
        break;
    case KERF_FIELD_LIST:
        put_objects(writer, field->schema, *(const void *const *)member, *(const size_t *)count);
        break;
    default: assert(false); /* the other types are only ever read */
    }
}

static bool is_absent(const kerf_field *field, const void *member) {
    if (field->presence == KERF_BOXED) return !*(const void *const *)member;
    if (field->presence != KERF_OPTIONAL) return false;
    if (field->type == KERF_FIELD_BOOL) return !*(const bool *)member;
    if (field->type == KERF_FIELD_U64) return !*(const uint64_t *)member;
    if (field->type == KERF_FIELD_NUMBER) return *(const double *)member == 0;
    assert(field->type == KERF_FIELD_TEXT || field->type == KERF_FIELD_COLOR || field->type == KERF_FIELD_JSON ||
           field->count_offset);
    return !*(const void *const *)member;
}

void kerf_put_fields(kerf_writer *writer, const kerf_schema *schema, const void *object) {
    for (size_t i = 0; i < schema->field_count; i++) {
        const kerf_field *field = &schema->fields[i];
        const char *member = (const char *)object + field->offset;
        if (!is_absent(field, member))
            put_member(kerf_key(writer, field->name), field, member, (const char *)object + field->count_offset);
    }
}

void kerf_put_object(kerf_writer *writer, const kerf_schema *schema, const void *object) {
    kerf_open_map(writer);
    kerf_put_fields(writer, schema, object);
    kerf_close(writer);
}
