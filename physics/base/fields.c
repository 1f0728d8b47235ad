#include "base/fields.h"

#include "base/error.h"
#include "base/hash.h"

#include <float.h>

enum { MOST_REALS = 4 };

#define AT(type) ((type *)((char *)record + field->offset))

/* ---- Members of any width ---- */

static size_t real_count(const kerf_datum *field) {
    switch (field->kind) {
    case KERF_DATUM_REAL:
    case KERF_DATUM_OPTIONAL: return 1;
    case KERF_DATUM_VECTOR:
    case KERF_DATUM_DIRECTION: return 3;
    case KERF_DATUM_ROTATION: return 4;
    default: return 0;
    }
}

static bool has_floats(const kerf_datum *field) { return field->size == real_count(field) * sizeof(float); }

static double get_real(const kerf_datum *field, const void *record, size_t index) {
    return has_floats(field) ? AT(const float)[index] : AT(const double)[index];
}

static void set_real(const kerf_datum *field, void *record, size_t index, double value) {
    if (has_floats(field))
        AT(float)[index] = (float)real_clamp(value, -FLT_MAX, FLT_MAX);
    else
        AT(double)[index] = value;
}

static kerf_vec3 get_vector(const kerf_datum *field, const void *record) {
    return vec3(get_real(field, record, 0), get_real(field, record, 1), get_real(field, record, 2));
}

static uint64_t get_integer(const kerf_datum *field, const void *record) {
    if (field->size == sizeof(uint8_t)) return *AT(const uint8_t);
    return field->size == sizeof(uint32_t) ? *AT(const uint32_t) : *AT(const uint64_t);
}

static void set_integer(const kerf_datum *field, void *record, uint64_t value) {
    if (field->size == sizeof(uint8_t))
        *AT(uint8_t) = (uint8_t)value;
    else if (field->size == sizeof(uint32_t))
        *AT(uint32_t) = (uint32_t)value;
    else
        *AT(uint64_t) = value;
}

/* ---- Checking ---- */

static kerf_status check_real(const kerf_datum *field, double value, kerf_error *error) {
    if (!has_floats(field)) return kerf_check_range(value, field->low, field->high, field->name, error);
    return kerf_check_range(value, (float)real_max(field->low, -FLT_MAX), (float)real_min(field->high, FLT_MAX),
                            field->name, error);
}

static kerf_status check_field(const kerf_datum *field, const void *record, kerf_error *error) {
    kerf_vec3 direction;
    switch (field->kind) {
    case KERF_DATUM_REAL:
    case KERF_DATUM_OPTIONAL:
        if (field->kind == KERF_DATUM_OPTIONAL && get_real(field, record, 0) == 0) return KERF_OK;
        return check_real(field, get_real(field, record, 0), error);
    case KERF_DATUM_VECTOR: return kerf_check_vector(get_vector(field, record), field->high, field->name, error);
    case KERF_DATUM_DIRECTION:
        direction = get_vector(field, record);
        return kerf_check_direction(&direction, field->name, error);
    case KERF_DATUM_INTEGER:
        if (field->high == 0) return KERF_OK;
        return kerf_check_range((double)get_integer(field, record), field->low, field->high, field->name, error);
    case KERF_DATUM_TEXT: return kerf_check_text(*AT(const char *const), (size_t)field->high, field->name, error);
    case KERF_DATUM_ROTATION:
    case KERF_DATUM_FLAG: break;
    }
    return KERF_OK;
}

kerf_status kerf_fields_check(const kerf_datum *table, const void *record, kerf_error *error) {
    for (const kerf_datum *field = table; field->name; field++) KERF_TRY(check_field(field, record, error));
    return KERF_OK;
}

kerf_status kerf_fields_check_list(const kerf_datum *table, const void *records, size_t count, size_t size,
                                   size_t limit, const char *name, kerf_error *error) {
    if (count > limit) return kerf_fail(error, KERF_TOO_LARGE, name, "the limit is %zu", limit);
    if (count && !records) return kerf_fail(error, KERF_INVALID, name, "must not be NULL");
    for (size_t i = 0; i < count; i++) {
        if (kerf_fields_check(table, (const char *)records + i * size, error) == KERF_OK) continue;
        kerf_error_within(error, "%s[%zu]", name, i);
        return KERF_INVALID;
    }
    return KERF_OK;
}

void kerf_fields_settle(const kerf_datum *table, void *record) {
    for (const kerf_datum *field = table; field->name; field++) {
        if (field->kind == KERF_DATUM_DIRECTION) {
            kerf_vec3 unit = vec3_normalize(get_vector(field, record));
            for (int i = 0; i < 3; i++) set_real(field, record, (size_t)i, vec3_at(unit, i));
        } else if (field->kind != KERF_DATUM_ROTATION) {
            double low = field->kind == KERF_DATUM_VECTOR ? -field->high : field->low;
            for (size_t i = 0; i < real_count(field); i++) {
                double value = get_real(field, record, i);
                set_real(field, record, i, real_clamp(isnan(value) ? 0 : value, low, field->high));
            }
        }
    }
}

uint64_t kerf_fields_hash(const kerf_datum *table, const void *record, uint64_t hash) {
    for (const kerf_datum *field = table; field->name; field++) {
        for (size_t i = 0; i < real_count(field); i++) hash = kerf_hash_f64(hash, get_real(field, record, i));
        if (field->kind == KERF_DATUM_FLAG || field->kind == KERF_DATUM_INTEGER)
            hash = kerf_hash_u64(hash, get_integer(field, record));
    }
    return hash;
}

/* ---- Saving ---- */

static void write_reals(const kerf_datum *field, const void *record, kerf_bytes *out) {
    uint8_t bytes[MOST_REALS * sizeof(double)];
    for (size_t i = 0; i < real_count(field); i++) {
        if (has_floats(field))
            kerf_store_u32(bytes + i * sizeof(float), kerf_float_bits(AT(const float)[i]));
        else
            kerf_store_u64(bytes + i * sizeof(double), kerf_double_bits(AT(const double)[i]));
    }
    kerf_short_write(out, field->number, bytes, field->size);
}

void kerf_fields_write(const kerf_datum *table, const void *record, kerf_bytes *out) {
    for (const kerf_datum *field = table; field->name; field++) {
        if (real_count(field)) {
            write_reals(field, record, out);
        } else if (field->kind == KERF_DATUM_TEXT) {
            const char *text = *AT(const char *const);
            if (text)
                KERF_WRITE_ROWS (out, field->number) kerf_write_bytes(out, text, strlen(text) + 1);
        } else {
            kerf_integer_write(out, field->number, get_integer(field, record));
        }
    }
}

static void read_reals(const kerf_datum *field, void *record, kerf_reader *in) {
    size_t count = real_count(field), size = kerf_short_find(in, field->number);
    kerf_read_expect(in, !size || size == count * sizeof(float) || size == count * sizeof(double));
    double square = 0;
    for (size_t i = 0; i < count; i++) {
        double value = !size ? 0 : size == count * sizeof(float) ? kerf_read_f32(in) : kerf_read_f64(in);
        set_real(field, record, i, value);
        square += value * value;
    }
    if (field->kind == KERF_DATUM_OPTIONAL) kerf_read_expect(in, get_real(field, record, 0) >= field->low);
    if (field->kind == KERF_DATUM_DIRECTION) kerf_read_expect(in, fabs(square - 1) < 2e-6);
    if (field->kind == KERF_DATUM_ROTATION) kerf_read_expect(in, fabs(square - 1) < 1e-3);
}

static const char *read_text(kerf_reader *in, uint8_t number) {
    const char *text = NULL;
    KERF_READ_ROWS (in, number) {
        size_t size = kerf_rows_left(in, 1);
        text = size ? (const char *)kerf_read_bytes(in, size) : NULL;
        if (text && !kerf_read_expect(in, memchr(text, 0, size) == text + size - 1)) text = NULL;
    }
    return text;
}

static void read_integer(const kerf_datum *field, void *record, kerf_reader *in) {
    uint64_t value = kerf_integer_read(in, field->number);
    uint64_t most = field->kind == KERF_DATUM_FLAG ? 1 : UINT64_MAX >> (64 - 8 * field->size);
    bool fits = value <= most && (field->high == 0 || (double)value <= field->high);
    set_integer(field, record, kerf_read_expect(in, fits) ? value : 0);
}

void kerf_fields_read(const kerf_datum *table, void *record, kerf_reader *in) {
    for (const kerf_datum *field = table; field->name; field++) {
        if (real_count(field))
            read_reals(field, record, in);
        else if (field->kind == KERF_DATUM_TEXT)
            *AT(const char *) = read_text(in, field->number);
        else
            read_integer(field, record, in);
        if (!in->lasting_only || field->number < KERF_CACHE(0))
            kerf_read_expect(in, check_field(field, record, NULL) == KERF_OK);
    }
}

void kerf_table_write(kerf_bytes *out, uint8_t number, const kerf_datum *table, const void *record) {
    KERF_WRITE_RECORD (out, number) kerf_fields_write(table, record, out);
}

void kerf_table_read(kerf_reader *in, uint8_t number, const kerf_datum *table, void *record) {
    KERF_READ_RECORD (in, number) kerf_fields_read(table, record, in);
}
