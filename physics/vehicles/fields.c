#include "vehicles/fields.h"

#include "base/error.h"
#include "base/hash.h"

#define LEAST_SINE 1e-3 /* between `forward` and `up` */

#define AT(type) (*(type *)((char *)record + field->offset))

static kerf_status check_field(const kerf_datum *field, const void *record, kerf_error *error) {
    kerf_vec3 direction;
    switch (field->kind) {
    case KERF_DATUM_REAL:
    case KERF_DATUM_OPTIONAL:
        if (field->kind == KERF_DATUM_OPTIONAL && AT(const double) == 0) return KERF_OK;
        return kerf_check_range(AT(const double), field->low, field->high, field->name, error);
    case KERF_DATUM_VECTOR: return kerf_check_vector(AT(const kerf_vec3), field->high, field->name, error);
    case KERF_DATUM_DIRECTION:
        direction = AT(const kerf_vec3);
        return kerf_check_direction(&direction, field->name, error);
    case KERF_DATUM_INDEX: return kerf_check_range(AT(const uint32_t), field->low, field->high, field->name, error);
    case KERF_DATUM_FLAG:
    case KERF_DATUM_ID: break;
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

kerf_status kerf_check_upright(kerf_vec3 forward, kerf_vec3 up, kerf_error *error) {
    if (vec3_length(vec3_cross(vec3_normalize(forward), vec3_normalize(up))) >= LEAST_SINE) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "up", "must not be parallel to \"forward\"");
}

static double within(double value, double low, double high) { return real_clamp(isnan(value) ? 0 : value, low, high); }

void kerf_fields_settle(const kerf_datum *table, void *record) {
    for (const kerf_datum *field = table; field->name; field++) {
        if (field->kind == KERF_DATUM_REAL || field->kind == KERF_DATUM_OPTIONAL) {
            AT(double) = within(AT(double), field->low, field->high);
        } else if (field->kind == KERF_DATUM_VECTOR) {
            kerf_vec3 v = AT(kerf_vec3);
            double limit = field->high;
            AT(kerf_vec3) = vec3(within(v.x, -limit, limit), within(v.y, -limit, limit), within(v.z, -limit, limit));
        } else if (field->kind == KERF_DATUM_DIRECTION) {
            AT(kerf_vec3) = vec3_normalize(AT(kerf_vec3));
        }
    }
}

void kerf_fields_write(const kerf_datum *table, const void *record, kerf_bytes *out) {
    for (const kerf_datum *field = table; field->name; field++) {
        switch (field->kind) {
        case KERF_DATUM_REAL:
        case KERF_DATUM_OPTIONAL: kerf_write_f64(out, AT(const double)); break;
        case KERF_DATUM_VECTOR:
        case KERF_DATUM_DIRECTION: kerf_write_vec3(out, AT(const kerf_vec3)); break;
        case KERF_DATUM_FLAG: kerf_write_u8(out, AT(const bool)); break;
        case KERF_DATUM_INDEX: kerf_write_u32(out, AT(const uint32_t)); break;
        case KERF_DATUM_ID: kerf_write_u64(out, AT(const uint64_t)); break;
        }
    }
}

void kerf_fields_read(const kerf_datum *table, void *record, kerf_reader *in) {
    for (const kerf_datum *field = table; field->name; field++) {
        switch (field->kind) {
        case KERF_DATUM_REAL:
        case KERF_DATUM_OPTIONAL:
            AT(double) = kerf_read_f64(in);
            kerf_read_expect(in, AT(double) >= field->low);
            break;
        case KERF_DATUM_VECTOR: AT(kerf_vec3) = kerf_read_vec3(in); break;
        case KERF_DATUM_DIRECTION:
            AT(kerf_vec3) = kerf_read_vec3(in);
            kerf_read_expect(in, fabs(vec3_length(AT(kerf_vec3)) - 1) < 1e-6);
            break;
        case KERF_DATUM_FLAG: AT(bool) = kerf_read_u8(in); break;
        case KERF_DATUM_INDEX: AT(uint32_t) = kerf_read_u32(in); break;
        case KERF_DATUM_ID: AT(uint64_t) = kerf_read_u64(in); break;
        }
        kerf_read_expect(in, check_field(field, record, NULL) == KERF_OK);
    }
}

uint64_t kerf_fields_hash(const kerf_datum *table, const void *record, uint64_t hash) {
    for (const kerf_datum *field = table; field->name; field++) {
        switch (field->kind) {
        case KERF_DATUM_REAL:
        case KERF_DATUM_OPTIONAL: hash = kerf_hash_f64(hash, AT(const double)); break;
        case KERF_DATUM_VECTOR:
        case KERF_DATUM_DIRECTION: hash = kerf_hash_vec3(hash, AT(const kerf_vec3)); break;
        case KERF_DATUM_FLAG: hash = kerf_hash_u64(hash, AT(const bool)); break;
        case KERF_DATUM_INDEX: hash = kerf_hash_u64(hash, AT(const uint32_t)); break;
        case KERF_DATUM_ID: hash = kerf_hash_u64(hash, AT(const uint64_t)); break;
        }
    }
    return hash;
}
