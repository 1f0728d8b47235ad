/* Deals elements to colours, and each colour's to lanes. */
#include "soft/solver/model.h"

enum { MASK_COLORS = 64 };

/* The lowest colour that is free at all its particles. Past those that a mask holds, each takes a later one. */
static uint32_t choose_color(const uint32_t *corners, size_t arity, uint64_t *taken, uint32_t *further) {
    uint64_t used = 0;
    uint32_t beyond = 0;
    for (size_t k = 0; k < arity; k++) {
        used |= taken[corners[k]];
        if (further[corners[k]] > beyond) beyond = further[corners[k]];
    }
    if (used == UINT64_MAX) {
        for (size_t k = 0; k < arity; k++) further[corners[k]] = beyond + 1;
        return MASK_COLORS + beyond;
    }
    uint32_t color = (uint32_t)__builtin_ctzll(~used);
    for (size_t k = 0; k < arity; k++) taken[corners[k]] |= (uint64_t)1 << color;
    return color;
}

static uint32_t *lanes_of(const kerf_colored *colored, size_t block_size, size_t block) {
    return (uint32_t *)((char *)colored->blocks + block * block_size);
}

size_t *kerf_color(kerf_soft_model *model, kerf_colored *colored, size_t block_size, const uint32_t *corners,
                   size_t arity, size_t count, kerf_arena *scratch) {
    uint64_t *taken = KERF_ARENA_ZEROED(scratch, uint64_t, model->rows.count);
    uint32_t *further = KERF_ARENA_ZEROED(scratch, uint32_t, model->rows.count);
    size_t *seats = KERF_ARENA_NEW(scratch, size_t, count);
    size_t *next = KERF_ARENA_ZEROED(scratch, size_t, count + MASK_COLORS);
    for (size_t i = 0; i < count; i++) {
        seats[i] = choose_color(corners + arity * i, arity, taken, further);
        next[seats[i]]++;
        if (seats[i] >= colored->color_count) colored->color_count = seats[i] + 1;
    }
    colored->ends = KERF_ARENA_NEW(&model->arena, uint32_t, colored->color_count);
    for (size_t color = 0; color < colored->color_count; color++) {
        size_t blocks = (next[color] + KERF_BLOCK - 1) / KERF_BLOCK;
        next[color] = colored->block_count * KERF_BLOCK;
        colored->ends[color] = (uint32_t)(colored->block_count += blocks);
    }
    colored->blocks = kerf_arena_zeroed(&model->arena, colored->block_count, block_size);
    uint32_t spare = (uint32_t)(model->rows.group_count * KERF_BLOCK * KERF_ROW_FLOATS);
    for (size_t block = 0; block < colored->block_count; block++)
        for (size_t k = 0; k < arity * KERF_BLOCK; k++) lanes_of(colored, block_size, block)[k] = spare;
    for (size_t i = 0; i < count; i++) {
        seats[i] = next[seats[i]]++;
        uint32_t *lanes = lanes_of(colored, block_size, seats[i] / KERF_BLOCK) + seats[i] % KERF_BLOCK;
        for (size_t k = 0; k < arity; k++) lanes[k * KERF_BLOCK] = corners[arity * i + k] * KERF_ROW_FLOATS;
    }
    return seats;
}
