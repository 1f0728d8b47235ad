#include "base/sort.h"

enum { INSERTION_LIMIT = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_insertion(kerf_keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        kerf_keyed item = items[i];
        size_t at = i;
        for (; at && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_digit(const kerf_keyed *from, kerf_keyed *to, size_t count, unsigned shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[((from[i].key >> shift) & (DIGITS - 1)) + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++) to[starts[(from[i].key >> shift) & (DIGITS - 1)]++] = from[i];
}

void kerf_sort(kerf_keyed *items, size_t count, kerf_arena *scratch) {
    if (count <= INSERTION_LIMIT) {
        sort_by_insertion(items, count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++) varying |= items[i].key ^ items[0].key;
    kerf_keyed *from = items, *to = KERF_ARENA_NEW(scratch, kerf_keyed, count);
    while (varying) {
        unsigned shift = (unsigned)__builtin_ctzll(varying);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
        sort_by_digit(from, to, count, shift);
        kerf_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) memcpy(items, from, count * sizeof *items);
}
