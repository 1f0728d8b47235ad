/* The poses of the last ticks: one frame of footprints for each, in which every print names the one before it.
 *
 * A frame never changes once its tick is over. So checkpoints share frames with their world, and the pieces of a body
 * share its prints. */
#ifndef KERF_HISTORY_TRAIL_H
#define KERF_HISTORY_TRAIL_H

#include "base/bytes.h"
#include "base/hash.h"

enum { KERF_FOOTPRINT_VALUES = 7, KERF_NO_FOOTPRINT = (1 << 22) - 1 };

#define KERF_PLACE_STEPS 0x1p16 /* in a metre */
#define KERF_TURN_STEPS 0x1p18  /* from 0 to 1, in each of a quaternion's components */

/* A place and a rotation, rounded to seven integers of 50 and 20 bits, and an index in the frame before. */
typedef struct kerf_footprint {
    uint64_t words[4];
} kerf_footprint;

/* Adding the constant leaves a number's nearest integer in the low bits of the sum. */
static inline uint64_t kerf_footprint_round(double value) {
    return kerf_double_bits(value + 0x1.8p52) - kerf_double_bits(0x1.8p52);
}

static inline kerf_footprint kerf_footprint_pack(const uint64_t values[KERF_FOOTPRINT_VALUES], uint32_t before) {
    const uint64_t turn = (1 << 20) - 1, spare = (1 << 14) - 1, rest = (values[6] & turn) | (uint64_t)before << 20;
    return (kerf_footprint){{values[0] << 14 | (rest & spare), values[1] << 14 | (rest >> 14 & spare),
                             values[2] << 14 | rest >> 28,
                             (values[3] & turn) | (values[4] & turn) << 20 | values[5] << 44}};
}

static inline kerf_footprint kerf_footprint_of(kerf_vec3 place, const kerf_quat *rotation, uint32_t before) {
    const uint64_t values[KERF_FOOTPRINT_VALUES] = {
        kerf_footprint_round(place.x * KERF_PLACE_STEPS),    kerf_footprint_round(place.y * KERF_PLACE_STEPS),
        kerf_footprint_round(place.z * KERF_PLACE_STEPS),    kerf_footprint_round(rotation->x * KERF_TURN_STEPS),
        kerf_footprint_round(rotation->y * KERF_TURN_STEPS), kerf_footprint_round(rotation->z * KERF_TURN_STEPS),
        kerf_footprint_round(rotation->w * KERF_TURN_STEPS)};
    return kerf_footprint_pack(values, before);
}

/* In steps, along one axis. */
static inline int64_t kerf_footprint_coordinate(const kerf_footprint *print, size_t axis) {
    return (int64_t)print->words[axis] >> 14;
}

kerf_vec3 kerf_footprint_place(const kerf_footprint *print);
kerf_quat kerf_footprint_rotation(const kerf_footprint *print);

/* A zeroed one has a window of no ticks. */
typedef struct kerf_trail {
    KERF_ARRAY(struct kerf_trail_frame *) frames; /* one for each tick of the window, by its remainder; or NULL */
    KERF_ARRAY(struct kerf_trail_frame *) spares; /* to use again, once the checkpoints have let go of them */
} kerf_trail;

/* Room for the prints of this tick, in the place of the oldest. */
kerf_footprint *kerf_trail_add(kerf_trail *trail, uint64_t tick, size_t count);
/* The print so many ticks before one of the tick `now`, or the oldest. */
const kerf_footprint *kerf_trail_follow(const kerf_trail *trail, const kerf_footprint *print, uint64_t now,
                                        uint64_t age);
/* One that will not be added to keeps no spares. */
void kerf_trail_copy(kerf_trail *to, const kerf_trail *from, bool keeps_spares);
void kerf_trail_free(kerf_trail *trail);

/* A print of the tick `now` with all before it, in a few bytes each. Reading adds those to a new trail. */
void kerf_trail_write(kerf_bytes *out, const kerf_trail *trail, const kerf_footprint *print, uint64_t now);
kerf_footprint kerf_trail_read(kerf_reader *in, kerf_trail *trail, uint64_t now);

#endif
