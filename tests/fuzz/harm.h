/* Damage that leaves a message well formed. */
#ifndef KERF_FUZZ_HARM_H
#define KERF_FUZZ_HARM_H

#include "dice.h"
#include "wire/value.h"

static inline bool has_parts(const kerf_value *value) {
    return (value->kind == KERF_VALUE_LIST || value->kind == KERF_VALUE_MAP) && value->count;
}

/* Changes one value somewhere inside, with a liking for packed data, and leaves the message well formed. */
static inline void harm(fuzz_dice *dice, kerf_value *value) {
    static const double numbers[] = {0, 1, 2, 7, -1, 0.5, 255, 65536, 4294967295.0, 9007199254740991.0, 1e300};
    const kerf_value *data = kerf_value_get(value, kerf_value_get(value, "poses") ? "poses" : "data");
    if (data && !one_in(dice, 4)) value = (kerf_value *)data;
    while (has_parts(value) && !one_in(dice, 12)) {
        size_t i = roll(dice, value->count);
        value = (kerf_value *)(value->kind == KERF_VALUE_LIST ? &value->items[i] : &value->members[i].value);
    }
    if (value->kind == KERF_VALUE_BINARY) {
        kerf_bytes bytes = {.items = (uint8_t *)value->bytes, .count = value->count};
        damage(dice, &bytes);
        value->count = (uint32_t)bytes.count;
    } else if (has_parts(value) && !one_in(dice, 3)) {
        value->count = (uint32_t)roll(dice, value->count);
    } else {
        *value =
            (kerf_value){.kind = one_in(dice, 8) ? KERF_VALUE_NULL : KERF_VALUE_NUMBER, .number = PICK(dice, numbers)};
    }
}

#endif
