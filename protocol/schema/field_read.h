/* Reading the values of fields that hold no objects. */
#ifndef KERF_SCHEMA_FIELD_READ_H
#define KERF_SCHEMA_FIELD_READ_H

#include "schema/schema.h"

/* One field of one object, as it is being read. Failures are placed relative to the field. */
typedef struct kerf_slot {
    const kerf_field *field;
    void *member;
    size_t *count; /* of a field with items */
    kerf_arena *arena;
    kerf_error *error;
} kerf_slot;

kerf_status kerf_field_read(const kerf_slot *slot, const kerf_value *value);
/* Stores the field's `fallback`. */
void kerf_field_default(const kerf_slot *slot);
/* Checks that a value is a list or map of as many items as the field allows, and stores their number. */
kerf_status kerf_field_count(const kerf_slot *slot, const kerf_value *value, kerf_value_kind kind);
kerf_status kerf_field_mismatch(const char *wanted, const kerf_value *value, kerf_error *error);

#endif
