/* Tables that say, once, what each object of a scene or message holds. The reader, the writer, the error messages
 * and the reference docs all work from them. A row ties a key to a member of a C struct. */
#ifndef KERF_SCHEMA_SCHEMA_H
#define KERF_SCHEMA_SCHEMA_H

#include "base/memory.h"
#include "wire/writer.h"

#define KERF_MAX_DATA_DEPTH 16 /* of a game's own JSON, so that the messages that carry it stay readable */

/* Beside each type stands its member's. Those marked * keep their number of items in a size_t at `count_offset`. */
typedef enum kerf_field_type {
    KERF_FIELD_BOOL,       /* bool */
    KERF_FIELD_VERDICT,    /* an enum: 0 if it is left out, 1 for true and 2 for false */
    KERF_FIELD_INT,        /* int; written only */
    KERF_FIELD_SIZE,       /* size_t; written only */
    KERF_FIELD_U32,        /* uint32_t */
    KERF_FIELD_U64,        /* uint64_t */
    KERF_FIELD_NUMBER,     /* double */
    KERF_FIELD_PAIR,       /* double[2] */
    KERF_FIELD_VECTOR,     /* kerf_vec3, each component within `high` of 0 */
    KERF_FIELD_DIRECTION,  /* kerf_vec3, not zero */
    KERF_FIELD_EXTENT,     /* kerf_vec3 from `low` to `high`; one number stands for three */
    KERF_FIELD_ROTATION,   /* kerf_quat */
    KERF_FIELD_TEXT,       /* const char *, of 1 to `high` bytes */
    KERF_FIELD_CHOICE,     /* an enum: an index into `choices` */
    KERF_FIELD_FLAGS,      /* uint32_t: a bit for each of the `choices` that is listed */
    KERF_FIELD_TARGET,     /* kerf_target */
    KERF_FIELD_COLOR,      /* const char *: JSON text */
    KERF_FIELD_JSON,       /* const char *: JSON text of at most `high` bytes */
    KERF_FIELD_VALUE,      /* const kerf_value *: as it came, for its reader to check; read only */
    KERF_FIELD_BYTES,      /* const kerf_value *: binary data, or text for its reader to take as base64; read only */
    KERF_FIELD_HASH,       /* uint64_t; written only */
    KERF_FIELD_IDS,        /* uint64_t *; written only * */
    KERF_FIELD_TEXTS,      /* const char **; written only * */
    KERF_FIELD_NUMBERS,    /* double *, from `low` to `high` of them * */
    KERF_FIELD_GRID,       /* kerf_grid, of `low` to `high` rows */
    KERF_FIELD_POINTS,     /* kerf_vec3 *, from `low` to `high` of them * */
    KERF_FIELD_TRIANGLES,  /* uint32_t *, three for each of `low` to `high` * */
    KERF_FIELD_SEGMENTS,   /* none: pairs of indices, which are written by hand */
    KERF_FIELD_OBJECT,     /* the struct of `schema` */
    KERF_FIELD_REFERENCE,  /* the same, or a name alone, which goes in the struct's first member */
    KERF_FIELD_LIST,       /* a pointer to `low` to `high` structs of `schema` * */
    KERF_FIELD_DICTIONARY, /* the same, from a map whose keys go in each struct's first member * */
    KERF_FIELD_TYPE_COUNT
} kerf_field_type;

/* What a missing key means. A null counts as missing. */
typedef enum kerf_presence {
    KERF_DEFAULTED, /* the member gets `fallback`, or an object its own defaults */
    KERF_REQUIRED,
    KERF_OPTIONAL, /* the member stays zero, and a zero is not written */
    KERF_BOXED     /* the member is a pointer to the value, and stays NULL */
} kerf_presence;

typedef struct kerf_field {
    const char *name;
    kerf_field_type type;
    kerf_presence presence;
    size_t offset, count_offset;
    const char *meaning;
    double fallback[4];
    const char *otherwise; /* for the docs: what stands in for an optional or boxed value */
    double low, high;
    const char *const *choices;       /* ends with NULL */
    const struct kerf_schema *schema; /* of JSON or a VALUE: only what the docs and the types say that it holds */
} kerf_field;

/* An object with fields, or a choice among `variants` by its `type`. A choice's own fields go with every variant,
 * and its struct starts with an enum that gets the variant's index. */
typedef struct kerf_schema {
    const char *name, *meaning;
    size_t size;
    const kerf_field *fields;
    size_t field_count;
    const struct kerf_schema *variants;
    size_t variant_count;
    const struct kerf_schema *sibling; /* another choice whose types are suggested too */
    const struct kerf_schema *untyped; /* a choice's other form, for a value with its first key and no `type` */
    const char *const *unsupported;    /* keys, or a choice's types, that are reserved; ends with NULL */
    kerf_status (*check)(const void *object, kerf_error *error); /* rules that span fields, or NULL */
    /* Of what is written in parts: the tables whose keys it has too, and those whose keys it may have. */
    const struct kerf_schema *const *includes, *const *may_include;
} kerf_schema;

/* An entity as a command names it: by `name` if that is set, else by `id`. */
typedef struct kerf_target {
    uint64_t id;
    const char *name;
} kerf_target;

/* Rows of numbers, all of one length. */
typedef struct kerf_grid {
    const double *values; /* row by row */
    uint32_t rows, columns;
} kerf_grid;

/* A row: its key, type, struct and member, then its meaning and any other members of kerf_field by name. */
#define KERF_ROW(key, kind, object, member, ...)                                                                       \
    { .name = key, .type = KERF_FIELD_##kind, .offset = offsetof(object, member), .meaning = __VA_ARGS__ }
/* One whose key is its member's name. */
#define KERF_MEMBER_ROW(kind, object, member, ...) KERF_ROW(#member, kind, object, member, __VA_ARGS__)
#define KERF_COUNTED_ROW(key, kind, object, member, counter, ...)                                                      \
    KERF_ROW(key, kind, object, member, __VA_ARGS__, .count_offset = offsetof(object, counter))
/* One that names no member, for a key that is written by hand. */
#define KERF_KEY(key, kind, ...)                                                                                       \
    { .name = key, .type = KERF_FIELD_##kind, .meaning = __VA_ARGS__ }
#define KERF_TABLES(...) ((const kerf_schema *const[]){__VA_ARGS__, NULL})
#define KERF_FIELDS(rows) .fields = (rows), .field_count = KERF_COUNT_OF(rows)
#define KERF_VARIANTS(rows) .variants = (rows), .variant_count = KERF_COUNT_OF(rows)
#define KERF_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Checks a value and fills in `object`, which points into the value and the arena. */
kerf_status kerf_schema_read(const kerf_schema *schema, const kerf_value *value, kerf_arena *arena, void *object,
                             kerf_error *error);
/* The variant with this name, or NULL. */
const kerf_schema *kerf_schema_variant(const kerf_schema *choice, const char *name);

/* Writes an object's fields as members of the map that is open. */
void kerf_put_fields(kerf_writer *writer, const kerf_schema *schema, const void *object);
/* Writes them as a map of their own. */
void kerf_put_object(kerf_writer *writer, const kerf_schema *schema, const void *object);

/* Appends the schema's reference tables, in Markdown. Those of `output` have no defaults or ranges. */
void kerf_schema_describe(const kerf_schema *schema, bool output, kerf_bytes *markdown);
/* Appends one row as a few sentences. */
void kerf_field_describe(const kerf_field *field, bool output, kerf_bytes *markdown);
/* Its type as a client sees it, to whom it is no matter how the server keeps an object. */
kerf_field_type kerf_field_outward_type(const kerf_field *field);
/* Whether it holds any number of items. */
bool kerf_field_is_list(const kerf_field *field);

#endif
