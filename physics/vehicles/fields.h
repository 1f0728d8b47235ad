/* One table describes each definition's or state's fields. Checking, saving, restoring and hashing all come from it. */
#ifndef KERF_VEHICLES_FIELDS_H
#define KERF_VEHICLES_FIELDS_H

#include "base/bytes.h"

typedef enum kerf_datum_kind {
    KERF_DATUM_REAL,
    KERF_DATUM_OPTIONAL,  /* a real that a definition may also leave at 0, to have it worked out */
    KERF_DATUM_VECTOR,    /* each component is within ±high */
    KERF_DATUM_DIRECTION, /* of any length in a definition, and of unit length once it is kept */
    KERF_DATUM_FLAG,
    KERF_DATUM_INDEX, /* 32 bits, enums included */
    KERF_DATUM_ID
} kerf_datum_kind;

/* A table ends with an entry that has no name. */
typedef struct kerf_datum {
    const char *name;
    size_t offset;
    kerf_datum_kind kind;
    double low, high;
} kerf_datum;

#define KERF_DATUM(type, field, kind, low, high)                                                                       \
    { #field, offsetof(type, field), KERF_DATUM_##kind, low, high }

/* Of a state's numbers: beyond all that a world can reach, and far from overflow. */
#define KERF_MAX_STATE 1e40

kerf_status kerf_fields_check(const kerf_datum *table, const void *record, kerf_error *error);
/* Checks a list of at most `limit` records, and names the one at fault after the list. */
kerf_status kerf_fields_check_list(const kerf_datum *table, const void *records, size_t count, size_t size,
                                   size_t limit, const char *name, kerf_error *error);
/* Gives directions unit length, and brings numbers within their ranges; NaN becomes the nearest to 0. */
void kerf_fields_settle(const kerf_datum *table, void *record);
void kerf_fields_write(const kerf_datum *table, const void *record, kerf_bytes *out);
/* Fails the reader unless the record is as `kerf_fields_settle` could have left it. */
void kerf_fields_read(const kerf_datum *table, void *record, kerf_reader *in);
uint64_t kerf_fields_hash(const kerf_datum *table, const void *record, uint64_t hash);

/* Makes `up` the unit vector at right angles to a unit `forward`. */
static inline kerf_vec3 kerf_upright(kerf_vec3 forward, kerf_vec3 up) {
    return vec3_normalize(vec3_reject(up, forward));
}

/* For two directions that have passed their own checks. */
kerf_status kerf_check_upright(kerf_vec3 forward, kerf_vec3 up, kerf_error *error);

#endif
