#include "schema/field_read.h"

#include "base/error.h"
#include "schema/suggest.h"
#include "wire/number.h"

#include <float.h>
#include <string.h>

kerf_status kerf_field_mismatch(const char *wanted, const kerf_value *value, kerf_error *error) {
    if (value->kind == KERF_VALUE_TEXT)
        return kerf_fail(error, KERF_INVALID, "", "must be %s, not the text \"%.40s\"", wanted, value->text);
    if (value->kind == KERF_VALUE_LIST)
        return kerf_fail(error, KERF_INVALID, "", "must be %s, not a list of %u", wanted, value->count);
    return kerf_fail(error, KERF_INVALID, "", "must be %s, not %s", wanted, kerf_value_kind_name(value));
}

static kerf_status read_number(const kerf_value *value, double low, double high, double *number, kerf_error *error) {
    *number = kerf_value_number(value, 0);
    if (!kerf_value_is_number(value)) return kerf_field_mismatch("a number", value, error);
    if (!isfinite(*number)) return kerf_fail(error, KERF_INVALID, "", "must be a finite number");
    if (*number >= low && *number <= high) return KERF_OK;
    char texts[3][KERF_NUMBER_BYTES];
    kerf_print_number(low, texts[0]);
    kerf_print_number(high, texts[1]);
    kerf_print_number(*number, texts[2]);
    return kerf_fail(error, KERF_INVALID, "", "must be from %s to %s, not %s", texts[0], texts[1], texts[2]);
}

static kerf_status read_whole(const kerf_value *value, double low, double high, double *number, kerf_error *error) {
    KERF_TRY(read_number(value, low, high, number, error));
    if (*number == floor(*number)) return KERF_OK;
    char text[KERF_NUMBER_BYTES];
    kerf_print_number(*number, text);
    return kerf_fail(error, KERF_INVALID, "", "must be a whole number, not %s", text);
}

static kerf_status at_item(kerf_status status, size_t index, kerf_error *error) {
    if (status != KERF_OK) kerf_error_within(error, "[%zu]", index);
    return status;
}

static kerf_status read_numbers(const kerf_value *value, size_t count, double low, double high, double *numbers,
                                kerf_error *error) {
    if (value->kind != KERF_VALUE_LIST || value->count != count)
        return kerf_field_mismatch(count == 2   ? "a list of two numbers"
                                   : count == 3 ? "[x, y, z]"
                                                : "[x, y, z, w]",
                                   value, error);
    for (size_t i = 0; i < count; i++)
        KERF_TRY(at_item(read_number(&value->items[i], low, high, &numbers[i], error), i, error));
    return KERF_OK;
}

static kerf_status read_vector(const kerf_value *value, double low, double high, kerf_vec3 *vector, kerf_error *error) {
    double numbers[3] = {0};
    kerf_status status = read_numbers(value, 3, low, high, numbers, error);
    *vector = vec3(numbers[0], numbers[1], numbers[2]);
    return status;
}

static void store_numbers(const kerf_slot *slot, const double numbers[4]) {
    void *member = slot->member;
    switch (slot->field->type) {
    case KERF_FIELD_BOOL: *(bool *)member = numbers[0] != 0; break;
    case KERF_FIELD_VERDICT:
    case KERF_FIELD_CHOICE:
    case KERF_FIELD_FLAGS:
    case KERF_FIELD_U32: *(uint32_t *)member = (uint32_t)numbers[0]; break;
    case KERF_FIELD_U64: *(uint64_t *)member = (uint64_t)numbers[0]; break;
    case KERF_FIELD_NUMBER: *(double *)member = numbers[0]; break;
    case KERF_FIELD_PAIR: memcpy(member, numbers, 2 * sizeof *numbers); break;
    case KERF_FIELD_VECTOR:
    case KERF_FIELD_DIRECTION:
    case KERF_FIELD_EXTENT: *(kerf_vec3 *)member = vec3(numbers[0], numbers[1], numbers[2]); break;
    case KERF_FIELD_ROTATION: *(kerf_quat *)member = (kerf_quat){numbers[0], numbers[1], numbers[2], numbers[3]}; break;
    default: break;
    }
}

void kerf_field_default(const kerf_slot *slot) { store_numbers(slot, slot->field->fallback); }

static kerf_status read_choice(const kerf_slot *slot, const kerf_value *value, double *index) {
    if (value->kind != KERF_VALUE_TEXT) return kerf_field_mismatch("text", value, slot->error);
    kerf_suggestion suggestion = {.word = value->text};
    for (size_t i = 0; slot->field->choices[i]; i++) {
        *index = (double)i;
        if (strcmp(slot->field->choices[i], value->text) == 0) return KERF_OK;
        kerf_suggestion_consider(&suggestion, slot->field->choices[i]);
    }
    return kerf_suggestion_fail(&suggestion, "value", "", slot->error);
}

static kerf_status read_flags(const kerf_slot *slot, const kerf_value *value, double *mask) {
    if (value->kind != KERF_VALUE_LIST) return kerf_field_mismatch("a list", value, slot->error);
    uint32_t bits = 0;
    for (size_t i = 0; i < value->count; i++) {
        double index = 0;
        KERF_TRY(at_item(read_choice(slot, &value->items[i], &index), i, slot->error));
        bits |= 1U << (uint32_t)index;
    }
    *mask = bits;
    return KERF_OK;
}

/* Directions and rotations are stored as given: the physics scales them, once. */
static kerf_status read_numeric(const kerf_slot *slot, const kerf_value *value, double n[4]) {
    const kerf_field *field = slot->field;
    kerf_error *error = slot->error;
    switch (field->type) {
    case KERF_FIELD_BOOL:
    case KERF_FIELD_VERDICT:
        if (value->kind != KERF_VALUE_BOOL) return kerf_field_mismatch("true or false", value, error);
        n[0] = value->truth ? 1 : field->type == KERF_FIELD_VERDICT ? 2 : 0;
        return KERF_OK;
    case KERF_FIELD_CHOICE: return read_choice(slot, value, n);
    case KERF_FIELD_FLAGS: return read_flags(slot, value, n);
    case KERF_FIELD_PAIR: return read_numbers(value, 2, field->low, field->high, n, error);
    case KERF_FIELD_NUMBER: return read_number(value, field->low, field->high, n, error);
    case KERF_FIELD_VECTOR: return read_numbers(value, 3, -field->high, field->high, n, error);
    case KERF_FIELD_EXTENT:
        if (value->kind == KERF_VALUE_LIST) return read_numbers(value, 3, field->low, field->high, n, error);
        KERF_TRY(read_number(value, field->low, field->high, n, error));
        n[1] = n[2] = n[0];
        return KERF_OK;
    case KERF_FIELD_DIRECTION:
        KERF_TRY(read_numbers(value, 3, -DBL_MAX, DBL_MAX, n, error));
        return kerf_check_direction(&(kerf_vec3){n[0], n[1], n[2]}, "", error);
    case KERF_FIELD_ROTATION:
        KERF_TRY(read_numbers(value, 4, -DBL_MAX, DBL_MAX, n, error));
        return kerf_check_rotation(&(kerf_quat){n[0], n[1], n[2], n[3]}, "", error);
    default: return read_whole(value, field->low, field->high, n, error);
    }
}

static kerf_status read_text(const kerf_value *value, double max_bytes, const char **text, kerf_error *error) {
    if (value->kind != KERF_VALUE_TEXT) return kerf_field_mismatch("text", value, error);
    if (!value->count) return kerf_fail(error, KERF_INVALID, "", "must not be empty");
    *text = value->text;
    return kerf_check_text(*text, (size_t)max_bytes, "", error);
}

static kerf_status read_target(const kerf_value *value, kerf_target *target, kerf_error *error) {
    if (value->kind == KERF_VALUE_TEXT) return read_text(value, KERF_MAX_NAME_BYTES, &target->name, error);
    if (!kerf_value_is_number(value)) return kerf_field_mismatch("an id or a name", value, error);
    double id;
    KERF_TRY(read_whole(value, 1, KERF_MAX_EXACT_INTEGER, &id, error));
    target->id = (uint64_t)id;
    return KERF_OK;
}

/* A row of targets that has a count is a list of them. */
static kerf_status read_targets(const kerf_slot *slot, const kerf_value *value) {
    KERF_TRY(kerf_field_count(slot, value, KERF_VALUE_LIST));
    kerf_target *targets = *(kerf_target **)slot->member = KERF_ARENA_ZEROED(slot->arena, kerf_target, value->count);
    for (size_t i = 0; i < value->count; i++) {
        kerf_status status = read_target(&value->items[i], &targets[i], slot->error);
        if (status == KERF_OK) continue;
        kerf_error_within(slot->error, "[%zu]", i);
        return status;
    }
    return KERF_OK;
}

static kerf_status check_color(const kerf_value *value, kerf_error *error) {
    if (value->kind == KERF_VALUE_LIST && (value->count == 3 || value->count == 4))
        return read_numbers(value, value->count, 0, 1, (double[4]){0}, error);
    if (value->kind == KERF_VALUE_TEXT && value->text[0] == '#') {
        size_t digits = strspn(value->text + 1, "0123456789abcdefABCDEF");
        if (digits + 1 == value->count && (digits == 3 || digits == 4 || digits == 6 || digits == 8)) return KERF_OK;
    }
    return kerf_field_mismatch("\"#rrggbb\", or [r, g, b] from 0 to 1", value, error);
}

/* MessagePack can hold what JSON can't, and every client must be able to get it back. */
static kerf_status check_plain_json(const kerf_value *value, int depth, kerf_error *error) {
    if (value->kind == KERF_VALUE_BINARY || value->kind == KERF_VALUE_EXTENSION)
        return kerf_fail(error, KERF_INVALID, "", "must not hold %s", kerf_value_kind_name(value));
    if (!isfinite(kerf_value_number(value, 0))) return kerf_fail(error, KERF_INVALID, "", "must hold finite numbers");
    if (value->kind != KERF_VALUE_LIST && value->kind != KERF_VALUE_MAP) return KERF_OK;
    if (depth == KERF_MAX_DATA_DEPTH)
        return kerf_fail(error, KERF_TOO_LARGE, "", "nests deeper than the limit of %d", KERF_MAX_DATA_DEPTH);
    for (uint32_t i = 0; i < value->count; i++) {
        const kerf_value *inner = value->kind == KERF_VALUE_LIST ? &value->items[i] : &value->members[i].value;
        KERF_TRY(check_plain_json(inner, depth + 1, error));
    }
    return KERF_OK;
}

static kerf_status read_json(const kerf_slot *slot, const kerf_value *value) {
    bool color = slot->field->type == KERF_FIELD_COLOR;
    KERF_TRY(color ? check_color(value, slot->error) : check_plain_json(value, 0, slot->error));
    const char *json = *(const char **)slot->member = kerf_value_to_json(value, slot->arena);
    return color ? KERF_OK : kerf_check_text(json, (size_t)slot->field->high, "", slot->error);
}

static kerf_status read_bytes(const kerf_slot *slot, const kerf_value *value) {
    if (value->kind != KERF_VALUE_BINARY && value->kind != KERF_VALUE_TEXT)
        return kerf_field_mismatch("bytes, or text in base64", value, slot->error);
    *(const kerf_value **)slot->member = value;
    return KERF_OK;
}

kerf_status kerf_field_count(const kerf_slot *slot, const kerf_value *value, kerf_value_kind kind) {
    const kerf_field *field = slot->field;
    if (value->kind != kind)
        return kerf_field_mismatch(kind == KERF_VALUE_LIST ? "a list" : "an object", value, slot->error);
    if (value->count < field->low)
        return kerf_fail(slot->error, KERF_INVALID, "", "must hold at least %.0f, not %u", field->low, value->count);
    if (value->count > field->high)
        return kerf_fail(slot->error, KERF_TOO_LARGE, "", "holds %u, past the limit of %.0f", value->count,
                         field->high);
    *slot->count = value->count;
    return KERF_OK;
}

static kerf_status read_points(const kerf_slot *slot, const kerf_value *value) {
    KERF_TRY(kerf_field_count(slot, value, KERF_VALUE_LIST));
    kerf_vec3 *points = *(kerf_vec3 **)slot->member = KERF_ARENA_NEW(slot->arena, kerf_vec3, value->count);
    for (size_t i = 0; i < value->count; i++) {
        kerf_status status =
            read_vector(&value->items[i], -KERF_MAX_COORDINATE, KERF_MAX_COORDINATE, &points[i], slot->error);
        KERF_TRY(at_item(status, i, slot->error));
    }
    return KERF_OK;
}

static kerf_status read_series(const kerf_slot *slot, const kerf_value *value) {
    KERF_TRY(kerf_field_count(slot, value, KERF_VALUE_LIST));
    double *numbers = *(double **)slot->member = KERF_ARENA_NEW(slot->arena, double, value->count);
    return read_numbers(value, value->count, -KERF_MAX_COORDINATE, KERF_MAX_COORDINATE, numbers, slot->error);
}

static kerf_status check_row(const kerf_value *row, uint32_t columns, kerf_error *error) {
    if (row->kind != KERF_VALUE_LIST) return kerf_field_mismatch("a list of numbers", row, error);
    if (row->count == columns) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "", "holds %u numbers, but the first row holds %u", row->count, columns);
}

/* Every row is measured first, so that no more is allocated than the value holds. */
static kerf_status read_grid(kerf_slot slot, const kerf_value *value) {
    size_t rows = 0;
    slot.count = &rows;
    KERF_TRY(kerf_field_count(&slot, value, KERF_VALUE_LIST));
    uint32_t columns = rows ? value->items[0].count : 0;
    for (size_t i = 0; i < rows; i++)
        KERF_TRY(at_item(check_row(&value->items[i], columns, slot.error), i, slot.error));
    double *values = KERF_ARENA_NEW(slot.arena, double, rows *columns);
    *(kerf_grid *)slot.member = (kerf_grid){values, (uint32_t)rows, columns};
    for (size_t i = 0; i < rows && columns; i++) {
        kerf_status status = read_numbers(&value->items[i], columns, -KERF_MAX_COORDINATE, KERF_MAX_COORDINATE,
                                          values + i * columns, slot.error);
        KERF_TRY(at_item(status, i, slot.error));
    }
    return KERF_OK;
}

static kerf_status read_triangle(const kerf_value *value, uint32_t corners[3], kerf_error *error) {
    if (value->kind != KERF_VALUE_LIST || value->count != 3)
        return kerf_field_mismatch("a list of three vertex indices", value, error);
    for (size_t i = 0; i < 3; i++) {
        double index;
        KERF_TRY(at_item(read_whole(&value->items[i], 0, UINT32_MAX, &index, error), i, error));
        corners[i] = (uint32_t)index;
    }
    return KERF_OK;
}

static kerf_status read_triangles(const kerf_slot *slot, const kerf_value *value) {
    KERF_TRY(kerf_field_count(slot, value, KERF_VALUE_LIST));
    uint32_t *corners = *(uint32_t **)slot->member = KERF_ARENA_NEW(slot->arena, uint32_t, 3 * (size_t)value->count);
    for (size_t i = 0; i < value->count; i++)
        KERF_TRY(at_item(read_triangle(&value->items[i], &corners[3 * i], slot->error), i, slot->error));
    return KERF_OK;
}

kerf_status kerf_field_read(const kerf_slot *slot, const kerf_value *value) {
    switch (slot->field->type) {
    case KERF_FIELD_TEXT: return read_text(value, slot->field->high, slot->member, slot->error);
    case KERF_FIELD_TARGET:
        return slot->field->count_offset ? read_targets(slot, value) : read_target(value, slot->member, slot->error);
    case KERF_FIELD_COLOR:
    case KERF_FIELD_JSON: return read_json(slot, value);
    case KERF_FIELD_BYTES: return read_bytes(slot, value);
    case KERF_FIELD_VALUE: *(const kerf_value **)slot->member = value; return KERF_OK;
    case KERF_FIELD_NUMBERS: return read_series(slot, value);
    case KERF_FIELD_GRID: return read_grid(*slot, value);
    case KERF_FIELD_POINTS: return read_points(slot, value);
    case KERF_FIELD_TRIANGLES: return read_triangles(slot, value);
    default: break;
    }
    double numbers[4] = {0};
    KERF_TRY(read_numeric(slot, value, numbers));
    store_numbers(slot, numbers);
    return KERF_OK;
}
