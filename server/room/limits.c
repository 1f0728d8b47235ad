#include "room/limits.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>

#define DEFAULT(member, flag, variable, fallback, ...) .member = (fallback),
#define RANGE(member, flag, variable, fallback, low, high, meaning) {"limits." #member, limits->member, (low), (high)},

kerf_limits kerf_limits_default(void) { return (kerf_limits){KERF_EACH_LIMIT(DEFAULT)}; }

kerf_status kerf_limits_check(const kerf_limits *limits, kerf_error *error) {
    const struct {
        const char *place;
        uint64_t value, low, high;
    } ranges[] = {KERF_EACH_LIMIT(RANGE)};
    for (size_t i = 0; i < KERF_COUNT_OF(ranges); i++)
        KERF_TRY(kerf_check_range((double)ranges[i].value, (double)ranges[i].low, (double)ranges[i].high,
                                  ranges[i].place, error));
    return KERF_OK;
}

static bool fits_depth(const kerf_value *value, uint64_t depth) {
    bool list = value->kind == KERF_VALUE_LIST;
    if (!list && value->kind != KERF_VALUE_MAP) return true;
    for (uint32_t i = 0; i < value->count && depth; i++)
        if (!fits_depth(list ? &value->items[i] : &value->members[i].value, depth - 1)) return false;
    return depth > 0;
}

kerf_status kerf_limits_check_depth(const kerf_limits *limits, const kerf_value *message, kerf_error *error) {
    /* The decoders hold it to the greatest. */
    if (limits->message_depth == KERF_MAX_DEPTH || fits_depth(message, limits->message_depth)) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "", "nests deeper than the limit of %" PRIu64 " (--max-message-depth)",
                     limits->message_depth);
}
