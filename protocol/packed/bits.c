#include "packed/bits.h"

enum {
    UNARY = 2,      /* quotients below this are unary, as in a Rice code; later ones double their range with each bit */
    LEVEL_UNIT = 8, /* a level is this many times a typical folded value */
    QUIET_LEVEL = 6, /* below it, one bit says whether all the values are zero */
    MAX_BITS = 53,
    MOST_AT_ONCE = 56,
    MOST_NUMBER_BYTES = 24
};

/* Of a value below 2^63. */
static unsigned length_of(uint64_t value) { return 63 - (unsigned)__builtin_clzll(2 * value + 1); }

/* A writer's place, which stays in registers while some numbers are written. */
typedef struct pen {
    uint8_t *at;
    uint64_t held;
    unsigned held_count;
} pen;

static inline pen take_pen(kerf_bits *bits, size_t numbers) {
    kerf_bytes *out = bits->out;
    kerf_array_reserve(*out, out->count + numbers * MOST_NUMBER_BYTES + sizeof bits->held);
    return (pen){out->items + out->count, bits->held, bits->held_count};
}

static inline void return_pen(kerf_bits *bits, pen p) {
    bits->out->count = (size_t)(p.at - bits->out->items);
    bits->held = p.held;
    bits->held_count = p.held_count;
}

/* The value has no more bits than these. A whole word is stored, of which only the full bytes count so far. */
static inline void put_bits(pen *p, unsigned count, uint64_t value) {
    unsigned total = p->held_count + count;
    p->held = p->held << count | value;
    kerf_store_u64(p->at, __builtin_bswap64(p->held << (63 - total) << 1));
    p->at += total / 8;
    p->held_count = total % 8;
}

uint64_t kerf_code_bits(kerf_bits *bits, unsigned count, uint64_t value) {
    uint64_t mask = (UINT64_C(1) << count) - 1;
    if (bits->out) {
        pen p = take_pen(bits, 1);
        put_bits(&p, count, value & mask);
        return_pen(bits, p);
        return value & mask;
    }
    for (; bits->held_count < count; bits->held_count += 8) {
        if (!kerf_bits_expect(bits, bits->at < bits->size)) return 0;
        bits->held = bits->held << 8 | bits->bytes[bits->at++];
    }
    bits->held_count -= count;
    return bits->failed ? 0 : bits->held >> bits->held_count & mask;
}

/* Zeros, a prefix that starts with a one, and the low bits: in one go, unless the number is huge. */
static inline __attribute__((always_inline)) void write_number(pen *p, unsigned order, uint64_t value) {
    uint64_t quotient = value >> order, low = value - (quotient << order);
    uint64_t unary = quotient < UNARY ? quotient : UNARY, prefix = quotient - unary + 1;
    unsigned length = length_of(prefix), zeros = (unsigned)unary + length - 1;
    if (zeros + length + order > MOST_AT_ONCE) {
        put_bits(p, zeros, 0);
        put_bits(p, length, prefix);
        put_bits(p, order, low);
    } else {
        put_bits(p, zeros + length + order, prefix << order | low);
    }
}

static uint64_t read_number(kerf_bits *bits, unsigned order) {
    unsigned zeros = 0;
    while (!kerf_code_flag(bits, false))
        if (!kerf_bits_expect(bits, ++zeros + order < UNARY + MAX_BITS)) return 0;
    uint64_t quotient = zeros;
    if (zeros > UNARY) quotient = UNARY - 1 + (UINT64_C(1) << (zeros - UNARY)) + kerf_code_bits(bits, zeros - UNARY, 0);
    uint64_t value = quotient << order | kerf_code_bits(bits, order, 0);
    return kerf_bits_expect(bits, value <= KERF_MAX_PACKED_NUMBER) ? value : 0;
}

uint64_t kerf_code_number(kerf_bits *bits, unsigned order, uint64_t value) {
    if (!bits->out) return read_number(bits, order);
    pen p = take_pen(bits, 1);
    write_number(&p, order, value);
    return_pen(bits, p);
    return value;
}

static uint64_t fold(int64_t value) { return 2 * (uint64_t)value ^ (0 - (uint64_t)(value < 0)); }

int64_t kerf_code_signed(kerf_bits *bits, unsigned order, int64_t value) {
    uint64_t folded = kerf_code_number(bits, order, fold(value));
    return folded & 1 ? -(int64_t)(folded / 2) - 1 : (int64_t)(folded / 2);
}

size_t kerf_code_count(kerf_bits *bits, size_t count, size_t item_bits, size_t limit) {
    uint64_t coded = kerf_code_number(bits, 0, count);
    if (bits->out) return count;
    uint64_t left = 8 * (uint64_t)(bits->size - bits->at) + bits->held_count;
    return kerf_bits_expect(bits, coded <= limit && coded * item_bits <= left) ? (size_t)coded : 0;
}

uint64_t kerf_code_id(kerf_bits *bits, uint64_t previous, uint64_t id) {
    id = previous + 1 + kerf_code_number(bits, 0, id - previous - 1);
    return kerf_bits_expect(bits, id <= KERF_MAX_PACKED_NUMBER) ? id : 0;
}

void kerf_bits_align(kerf_bits *bits) {
    if (bits->out && bits->held_count) kerf_code_bits(bits, 8 - bits->held_count, 0);
    bits->held_count = 0;
}

static uint32_t level_after(uint32_t level, int64_t value) {
    uint64_t next = (3 * (uint64_t)level + LEVEL_UNIT * fold(value)) / 4;
    return next < KERF_MAX_LEVEL ? (uint32_t)next : KERF_MAX_LEVEL;
}

/* Returns the new level. */
static uint32_t write_adaptive(kerf_bits *bits, uint32_t level, const int64_t *values, size_t count) {
    pen p = take_pen(bits, count + 1);
    bool any = level >= QUIET_LEVEL;
    if (!any) {
        for (size_t i = 0; i < count; i++) any |= values[i] != 0;
        put_bits(&p, 1, any);
    }
    for (size_t i = 0; any && i < count; i++) {
        int64_t value = values[i];
        write_number(&p, length_of(level / 16), fold(value));
        level = level_after(level, value);
    }
    return_pen(bits, p);
    return any ? level : level / 2;
}

void kerf_code_adaptive(kerf_bits *bits, uint32_t *level, int64_t *values, size_t count) {
    if (bits->out) {
        *level = write_adaptive(bits, *level, values, count);
    } else if (*level < QUIET_LEVEL && !kerf_code_flag(bits, false)) {
        for (size_t i = 0; i < count; i++) values[i] = 0;
        *level /= 2;
    } else {
        for (size_t i = 0; i < count; i++) {
            values[i] = kerf_code_signed(bits, length_of(*level / 16), 0);
            *level = level_after(*level, values[i]);
        }
    }
}
