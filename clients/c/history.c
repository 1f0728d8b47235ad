#include "history.h"

#include <string.h>

enum { LEAST_ROWS = 4, MOST_ROWS = 128, MOST_VALUES = 1 << 19 };

static size_t row_count(const kerf_history *history) { return history->rows.count / (history->width + 1); }
static double *row_at(const kerf_history *history, size_t index) {
    return history->rows.items + index * (history->width + 1);
}

static double *append(kerf_history *history, double tick) {
    size_t count = row_count(history), size = (count + 1) * (history->width + 1);
    kerf_array_resize(history->rows, size);
    *row_at(history, count) = tick;
    return row_at(history, count) + 1;
}

static void trim(kerf_history *history, double horizon) {
    size_t count = row_count(history), old = 0, stride = history->width + 1;
    while (count - old > LEAST_ROWS - 2 && (*row_at(history, old + 1) <= horizon || count - old > MOST_ROWS ||
                                            (count - old >= LEAST_ROWS && (count - old) * stride > MOST_VALUES)))
        old++;
    history->rows.count -= old * stride;
    if (old) memmove(history->rows.items, row_at(history, old), history->rows.count * sizeof(double));
}

double *kerf_history_add(kerf_history *history, size_t width, double tick, double rested, double horizon) {
    size_t count = row_count(history);
    if (width != history->width || (count && tick < *row_at(history, count - 1))) history->rows.count = count = 0;
    history->width = width;
    double last = count ? *row_at(history, count - 1) : tick;
    if (count && last == tick) return row_at(history, count - 1) + 1;
    if (last < rested && rested < tick) {
        double *copy = append(history, rested);
        memcpy(copy, row_at(history, count - 1) + 1, width * sizeof *copy);
    }
    trim(history, horizon);
    return append(history, tick);
}

kerf_bracket kerf_history_at(const kerf_history *history, double tick) {
    size_t at = row_count(history) - 1;
    const double *to = row_at(history, at);
    for (; at && *row_at(history, at) > tick; at--) to = row_at(history, at);
    const double *from = row_at(history, at);
    return (kerf_bracket){from + 1, to + 1, *to > *from && tick > *from ? (tick - *from) / (*to - *from) : 0};
}

kerf_bracket kerf_history_stride(const kerf_history *history, double tick) {
    size_t count = row_count(history);
    const double *to = row_at(history, count - 1), *from = count > 1 && *to == tick ? row_at(history, count - 2) : to;
    return (kerf_bracket){from + 1, to + 1, *to - *from};
}
