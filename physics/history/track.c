#include "history/track.h"

#include "base/hash.h"
#include "math/bounds.h"

#include <string.h>

#define PLACE_STEPS 0x1p16 /* in a metre */
#define TURN_STEPS 0x1p18  /* from 0 to 1, in each of a quaternion's components */

/* A record is three values of one width, four of another, and a byte that holds the two widths. Each value is written
 * as a whole word, which the next overlaps. */
enum { PLACE_VALUES = 3, WORD = 8, RECORD_ROOM = KERF_TRACK_VALUES * WORD + 1 };

/* Adding this leaves a number's nearest integer in the low bits of the sum. */
#define ROUNDER 0x1.8p52

/* Sums and differences wrap, so that damaged records are harmless. */
static uint64_t rounded(double value) { return kerf_double_bits(value + ROUNDER) - kerf_double_bits(ROUNDER); }
static uint64_t zigzag(uint64_t value) { return value << 1 ^ (0 - (value >> 63)); }
static uint64_t unzigzag(uint64_t value) { return value >> 1 ^ (0 - (value & 1)); }
static double real_of(uint64_t value) { return (double)(int64_t)value; }

static inline void round_pose(kerf_vec3 place, const kerf_quat *rotation, uint64_t values[KERF_TRACK_VALUES]) {
    values[0] = rounded(place.x * PLACE_STEPS);
    values[1] = rounded(place.y * PLACE_STEPS);
    values[2] = rounded(place.z * PLACE_STEPS);
    values[3] = rounded(rotation->x * TURN_STEPS);
    values[4] = rounded(rotation->y * TURN_STEPS);
    values[5] = rounded(rotation->z * TURN_STEPS);
    values[6] = rounded(rotation->w * TURN_STEPS);
}

static kerf_vec3 place_of(const uint64_t values[KERF_TRACK_VALUES]) {
    return vec3_scale(vec3(real_of(values[0]), real_of(values[1]), real_of(values[2])), 1 / PLACE_STEPS);
}

/* Returns the width, in bytes. */
static inline size_t put_values(uint8_t *at, const uint64_t *values, size_t count) {
    uint64_t all = 0;
    for (size_t i = 0; i < count; i++) all |= zigzag(values[i]);
    size_t width = all ? (size_t)(71 - __builtin_clzll(all)) / 8 : 0;
    for (size_t i = 0; i < count && width; i++) {
        uint64_t value = zigzag(values[i]);
        const uint8_t word[WORD] = {(uint8_t)value,         (uint8_t)(value >> 8),  (uint8_t)(value >> 16),
                                    (uint8_t)(value >> 24), (uint8_t)(value >> 32), (uint8_t)(value >> 40),
                                    (uint8_t)(value >> 48), (uint8_t)(value >> 56)};
        memcpy(at + i * width, word, WORD);
    }
    return width;
}

static inline void push_record(kerf_bytes *records, const uint64_t values[KERF_TRACK_VALUES]) {
    kerf_array_reserve(*records, records->count + RECORD_ROOM);
    uint8_t *at = records->items + records->count;
    size_t place_width = put_values(at, values, PLACE_VALUES);
    at += PLACE_VALUES * place_width;
    size_t turn_width = put_values(at, values + PLACE_VALUES, KERF_TRACK_VALUES - PLACE_VALUES);
    at += (KERF_TRACK_VALUES - PLACE_VALUES) * turn_width;
    *at++ = (uint8_t)(place_width << 4 | turn_width);
    records->count = (size_t)(at - records->items);
}

/* Of the record that ends here; 0 if there is none, or it is damaged. */
static size_t size_before(const kerf_bytes *records, size_t end) {
    if (!end) return 0;
    size_t place_width = records->items[end - 1] >> 4, turn_width = records->items[end - 1] & 15;
    size_t size = PLACE_VALUES * place_width + (KERF_TRACK_VALUES - PLACE_VALUES) * turn_width + 1;
    return place_width <= WORD && turn_width <= WORD && size <= end ? size : 0;
}

static bool pop_record(const kerf_bytes *records, size_t *end, uint64_t values[KERF_TRACK_VALUES]) {
    size_t size = size_before(records, *end);
    if (!size) return false;
    size_t widths = records->items[*end - 1];
    *end -= size;
    const uint8_t *at = records->items + *end;
    for (size_t i = 0; i < KERF_TRACK_VALUES; i++) {
        uint64_t value = 0;
        for (size_t k = 0, width = i < PLACE_VALUES ? widths >> 4 : widths & 15; k < width; k++)
            value |= (uint64_t)*at++ << 8 * k;
        values[i] = unzigzag(value);
    }
    return true;
}

/* Where the records of the last so many ticks begin. */
static size_t start_of_last(const kerf_track *track, uint32_t ticks) {
    size_t start = track->records.count;
    for (uint32_t i = 0; i < ticks; i++) start -= size_before(&track->records, start);
    return start;
}

static void trim(kerf_track *track, uint32_t length) {
    size_t start = start_of_last(track, length);
    track->records.count -= start;
    memmove(track->records.items, track->records.items + start, track->records.count);
    track->length = length;
}

kerf_track kerf_track_begin(uint32_t slot, kerf_pose pose, kerf_vec3 pivot) {
    kerf_track track = {.slot = slot, .pivot = pivot};
    round_pose(pose_apply(pose, pivot), &pose.rotation, track.orders[0]);
    return track;
}

void kerf_track_add(kerf_track *track, kerf_vec3 place, const kerf_quat *rotation, uint32_t window, bool new_window) {
    uint64_t values[KERF_TRACK_VALUES];
    round_pose(place, rotation, values);
    for (size_t i = 0; i < KERF_TRACK_VALUES; i++) {
        for (size_t order = 0; order < KERF_TRACK_ORDERS; order++) {
            uint64_t difference = values[i] - track->orders[order][i];
            track->orders[order][i] = values[i];
            values[i] = difference;
        }
    }
    push_record(&track->records, values);
    if (++track->length >= 2 * window) trim(track, window);

    if (new_window) {
        track->strides[1] = track->strides[0];
        track->strides[0] = 0;
    }
    track->strides[0] = float_max(track->strides[0], (float)vec3_largest(vec3_abs(place_of(track->orders[1]))));
}

kerf_pose kerf_track_pose(const kerf_track *track, uint64_t age) {
    uint64_t orders[KERF_TRACK_ORDERS + 1][KERF_TRACK_VALUES];
    memcpy(orders, track->orders, sizeof track->orders);
    for (size_t end = track->records.count; age && pop_record(&track->records, &end, orders[KERF_TRACK_ORDERS]); age--)
        for (size_t order = 0; order < KERF_TRACK_ORDERS; order++)
            for (size_t i = 0; i < KERF_TRACK_VALUES; i++) orders[order][i] -= orders[order + 1][i];
    const uint64_t *values = orders[0];
    kerf_quat turn = {real_of(values[3]), real_of(values[4]), real_of(values[5]), real_of(values[6])};
    turn = quat_dot(turn, turn) > 0 ? quat_normalize(turn) : QUAT_IDENTITY;
    return (kerf_pose){vec3_sub(place_of(values), quat_rotate(turn, track->pivot)), turn};
}

kerf_vec3 kerf_track_whereabouts(const kerf_track *track, uint64_t age, double *reach) {
    *reach = 1.001 * (double)age * float_max(track->strides[0], track->strides[1]);
    return place_of(track->orders[0]);
}

/* The newest values are written as three more records. */
void kerf_track_write(kerf_bytes *out, const kerf_track *track, uint32_t window) {
    uint32_t length = track->length < window ? track->length : window;
    size_t first = length < track->length ? start_of_last(track, length) : 0;
    kerf_write_u32(out, length);
    kerf_write_vec3(out, track->pivot);
    kerf_write_f32(out, track->strides[0]);
    kerf_write_f32(out, track->strides[1]);
    size_t start = out->count;
    kerf_write_u32(out, 0);
    if (length) kerf_write_bytes(out, track->records.items + first, track->records.count - first);
    for (size_t order = 0; order < KERF_TRACK_ORDERS; order++) push_record(out, track->orders[order]);
    size_t end = out->count;
    out->count = start;
    kerf_write_u32(out, (uint32_t)(end - start - sizeof(uint32_t)));
    out->count = end;
}

kerf_track kerf_track_read(kerf_reader *in) {
    kerf_track track = {.length = kerf_read_u32(in)};
    track.pivot = kerf_read_vec3(in);
    track.strides[0] = kerf_read_f32(in);
    track.strides[1] = kerf_read_f32(in);
    uint32_t size = kerf_read_count(in, 1);
    const uint8_t *bytes = kerf_read_bytes(in, size);
    if (bytes) kerf_write_bytes(&track.records, bytes, size);
    for (size_t order = KERF_TRACK_ORDERS; order--;)
        kerf_read_expect(in, pop_record(&track.records, &track.records.count, track.orders[order]));
    kerf_read_expect(in, track.length <= track.records.count && track.strides[0] >= 0 && track.strides[1] >= 0 &&
                             vec3_largest(vec3_abs(track.pivot)) <= 10 * KERF_MAX_COORDINATE);
    return track;
}
