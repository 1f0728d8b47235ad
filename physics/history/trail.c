#include "history/trail.h"

#include "base/shared.h"

enum { PLACE_VALUES = 3, ORDERS = 3, WORD = 8, MOST_SPARES = 128 };

/* A shared block. */
typedef struct kerf_trail_frame {
    size_t count, capacity;
    kerf_footprint prints[];
} kerf_trail_frame;

/* ---- Prints ---- */

static uint64_t spare_bits(const kerf_footprint *print) {
    const uint64_t spare = (1 << 14) - 1;
    return (print->words[0] & spare) | (print->words[1] & spare) << 14 | (print->words[2] & spare) << 28;
}

static uint32_t print_before(const kerf_footprint *print) { return (uint32_t)(spare_bits(print) >> 20); }

static void unpack(const kerf_footprint *print, int64_t values[KERF_FOOTPRINT_VALUES]) {
    for (size_t axis = 0; axis < PLACE_VALUES; axis++) values[axis] = kerf_footprint_coordinate(print, axis);
    values[3] = (int64_t)(print->words[3] << 44) >> 44;
    values[4] = (int64_t)(print->words[3] << 24) >> 44;
    values[5] = (int64_t)print->words[3] >> 44;
    values[6] = (int64_t)(spare_bits(print) << 44) >> 44;
}

kerf_vec3 kerf_footprint_place(const kerf_footprint *print) {
    kerf_vec3 steps = {(double)kerf_footprint_coordinate(print, 0), (double)kerf_footprint_coordinate(print, 1),
                       (double)kerf_footprint_coordinate(print, 2)};
    return vec3_scale(steps, 1 / KERF_PLACE_STEPS);
}

kerf_quat kerf_footprint_rotation(const kerf_footprint *print) {
    int64_t values[KERF_FOOTPRINT_VALUES];
    unpack(print, values);
    kerf_quat turn = {(double)values[3], (double)values[4], (double)values[5], (double)values[6]};
    return quat_dot(turn, turn) > 0 ? quat_normalize(turn) : QUAT_IDENTITY;
}

/* ---- Frames ---- */

static kerf_trail_frame **frame_of(const kerf_trail *trail, uint64_t tick) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a trail with no window has no prints */
    return &trail->frames.items[tick % trail->frames.count];
}

/* A frame that the caller holds alone, or NULL, with room for some more than this and not for far more. */
static kerf_trail_frame *fitted(kerf_trail_frame *frame, size_t count) {
    if (frame && count <= frame->capacity && frame->capacity <= 4 * count + 64) return frame;
    size_t capacity = count + count / 4 + 4, kept = frame ? frame->count : 0;
    frame = kerf_shared_resize(frame, sizeof *frame + capacity * sizeof(kerf_footprint));
    frame->count = kept;
    frame->capacity = capacity;
    return frame;
}

/* A rollback may have brought one back that is among the spares still. */
static void retire(kerf_trail *trail, kerf_trail_frame *frame) {
    bool wanted = frame && trail->spares.count < MOST_SPARES;
    for (size_t i = 0; wanted && i < trail->spares.count; i++) wanted = trail->spares.items[i] != frame;
    if (wanted)
        kerf_array_push(trail->spares, frame);
    else
        kerf_shared_release(frame);
}

static kerf_trail_frame *take_spare(kerf_trail *trail) {
    for (size_t i = 0; i < trail->spares.count; i++) {
        kerf_trail_frame *spare = trail->spares.items[i];
        if (!kerf_shared_is_sole(spare)) continue;
        trail->spares.items[i] = trail->spares.items[--trail->spares.count];
        return spare;
    }
    return NULL;
}

static void drop_spares(kerf_trail *trail) {
    while (trail->spares.count) kerf_shared_release(trail->spares.items[--trail->spares.count]);
}

kerf_footprint *kerf_trail_add(kerf_trail *trail, uint64_t tick, size_t count) {
    kerf_trail_frame **place = frame_of(trail, tick), *frame = *place;
    if (!count) {
        kerf_shared_release(frame);
        drop_spares(trail);
        *place = NULL;
        return NULL;
    }
    if (!kerf_shared_is_sole(frame)) {
        frame = take_spare(trail);
        retire(trail, *place);
    }
    *place = fitted(frame, count);
    (*place)->count = count;
    return (*place)->prints;
}

/* NULL if it is the oldest. */
static const kerf_footprint *step_back(const kerf_trail *trail, const kerf_footprint *print, uint64_t now,
                                       uint64_t age) {
    uint32_t before = age < trail->frames.count ? print_before(print) : KERF_NO_FOOTPRINT;
    return before == KERF_NO_FOOTPRINT ? NULL : &(*frame_of(trail, now - age - 1))->prints[before];
}

const kerf_footprint *kerf_trail_follow(const kerf_trail *trail, const kerf_footprint *print, uint64_t now,
                                        uint64_t age) {
    const kerf_footprint *older;
    for (uint64_t gone = 0; gone < age && (older = step_back(trail, print, now, gone)); gone++) print = older;
    return print;
}

void kerf_trail_copy(kerf_trail *to, const kerf_trail *from, bool keeps_spares) {
    for (size_t i = from->frames.count; i < to->frames.count; i++) kerf_shared_release(to->frames.items[i]);
    kerf_array_resize_zeroed(to->frames, from->frames.count);
    for (size_t i = 0; i < from->frames.count; i++) {
        if (to->frames.items[i] == from->frames.items[i]) continue;
        retire(to, to->frames.items[i]);
        to->frames.items[i] = kerf_shared_retain(from->frames.items[i]);
    }
    if (!keeps_spares) drop_spares(to);
}

void kerf_trail_free(kerf_trail *trail) {
    kerf_trail_copy(trail, &(kerf_trail){0}, false);
    kerf_array_free(trail->frames);
    kerf_array_free(trail->spares);
}

/* ---- In a save: from the newest print back, the third differences, which are near zero unless the body is struck. A
 * byte holds the widths of a place's values and of a rotation's. Sums wrap, so damaged bytes are harmless. ---- */

enum { END_OF_PRINTS = 0xff };

static uint64_t zigzag(uint64_t value) { return value << 1 ^ (0 - (value >> 63)); }
static uint64_t unzigzag(uint64_t value) { return value >> 1 ^ (0 - (value & 1)); }

/* Each is written as a whole word, which the next overlaps. Returns their width. */
static size_t put_values(kerf_bytes *out, const uint64_t *values, size_t count) {
    uint64_t all = 0;
    for (size_t i = 0; i < count; i++) all |= values[i];
    size_t width = all ? (size_t)(71 - __builtin_clzll(all)) / 8 : 0;
    uint8_t *at = out->items + out->count;
    for (size_t i = 0; i < count; i++) kerf_store_u64(at + i * width, values[i]);
    out->count += count * width;
    return width;
}

/* The first prints have differences of lower orders. */
void kerf_trail_write(kerf_bytes *out, const kerf_trail *trail, const kerf_footprint *print, uint64_t now) {
    uint64_t orders[KERF_FOOTPRINT_VALUES][ORDERS] = {0};
    for (uint64_t age = 0; print; print = step_back(trail, print, now, age++)) {
        int64_t values[KERF_FOOTPRINT_VALUES];
        uint64_t changes[KERF_FOOTPRINT_VALUES];
        unpack(print, values);
        for (size_t i = 0; i < KERF_FOOTPRINT_VALUES; i++) {
            uint64_t *last = orders[i], first = (uint64_t)values[i] - last[0], second = first - last[1];
            changes[i] = zigzag(second - last[2]);
            last[0] = (uint64_t)values[i];
            last[1] = age > 0 ? first : 0;
            last[2] = age > 1 ? second : 0;
        }
        kerf_array_reserve(*out, out->count + 1 + (KERF_FOOTPRINT_VALUES + 1) * WORD);
        size_t head = out->count++, place_width = put_values(out, changes, PLACE_VALUES);
        out->items[head] =
            (uint8_t)(place_width << 4 | put_values(out, changes + PLACE_VALUES, KERF_FOOTPRINT_VALUES - PLACE_VALUES));
    }
    kerf_write_u8(out, END_OF_PRINTS);
}

static void read_values(kerf_reader *in, uint64_t orders[KERF_FOOTPRINT_VALUES][ORDERS], uint64_t age,
                        uint64_t values[KERF_FOOTPRINT_VALUES]) {
    size_t widths = kerf_read_u8(in), place_width = widths >> 4, turn_width = widths & 15;
    kerf_read_expect(in, place_width <= WORD && turn_width <= WORD);
    const uint8_t *at =
        kerf_read_bytes(in, PLACE_VALUES * place_width + (KERF_FOOTPRINT_VALUES - PLACE_VALUES) * turn_width);
    for (size_t i = 0; at && i < KERF_FOOTPRINT_VALUES; i++) {
        uint64_t change = 0, *last = orders[i];
        for (size_t k = 0, width = i < PLACE_VALUES ? place_width : turn_width; k < width; k++)
            change |= (uint64_t)*at++ << 8 * k;
        uint64_t second = last[2] + unzigzag(change), first = last[1] + second;
        values[i] = last[0] += first;
        last[1] = age > 0 ? first : 0;
        last[2] = age > 1 ? second : 0;
    }
}

kerf_footprint kerf_trail_read(kerf_reader *in, kerf_trail *trail, uint64_t now) {
    uint64_t orders[KERF_FOOTPRINT_VALUES][ORDERS] = {0}, values[KERF_FOOTPRINT_VALUES] = {0};
    kerf_footprint newest, *print = &newest;
    for (uint64_t age = 0;; age++) {
        read_values(in, orders, age, values);
        if (!kerf_read_expect(in, in->at < in->size) || in->bytes[in->at] == END_OF_PRINTS ||
            !kerf_read_expect(in, age < trail->frames.count && age < now))
            break;
        kerf_trail_frame **older = frame_of(trail, now - age - 1);
        *older = fitted(*older, *older ? (*older)->count + 1 : 1);
        *print = kerf_footprint_pack(values, (uint32_t)(*older)->count);
        print = &(*older)->prints[(*older)->count++];
    }
    *print = kerf_footprint_pack(values, KERF_NO_FOOTPRINT);
    kerf_read_u8(in);
    return newest;
}
