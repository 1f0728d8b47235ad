/* A fuzzer's input, read as a run of choices. So random bytes make well-formed values, and libFuzzer's mutations steer
 * them. Past its end every choice is 0, which always means the plainest. */
#ifndef KERF_FUZZ_DICE_H
#define KERF_FUZZ_DICE_H

#include "base/bytes.h"

typedef kerf_reader fuzz_dice;

/* From 0 to `limit` - 1. */
static inline size_t roll(fuzz_dice *dice, size_t limit) {
    size_t value = 0;
    for (size_t reach = 1; reach < limit; reach <<= 8) value = value << 8 | kerf_read_u8(dice);
    return value % limit;
}

static inline bool one_in(fuzz_dice *dice, size_t times) { return roll(dice, times) == times - 1; }

#define PICK(dice, array) ((array)[roll((dice), sizeof(array) / sizeof *(array))])

/* Spoils a few bytes, with a liking for those that mean much in JSON and MessagePack. */
static inline void damage(fuzz_dice *dice, kerf_bytes *bytes) {
    static const uint8_t telling[] = "{}[]\",:\\-.e09\n\x7f\x80\x91\x9f\xc0\xc6\xcb\xcf\xdb\xdd\xdf\xff";
    for (size_t left = 1 + roll(dice, 3); left && bytes->count; left--) {
        size_t at = roll(dice, bytes->count);
        switch (roll(dice, 8)) {
        case 0: bytes->count = at; break;
        case 1: bytes->items[at] = bytes->items[roll(dice, bytes->count)]; break;
        case 2:
        case 3: bytes->items[at] = PICK(dice, telling); break;
        default: bytes->items[at] ^= (uint8_t)(1U << roll(dice, 8));
        }
    }
}

#endif
