/* Greedy colouring of manifolds. A manifold keeps its colour for life, so the order of solving stays steady. */
#include "dynamics/dynamics.h"

static uint64_t taken_colors(const kerf_dynamics *dynamics, const kerf_pair *pair) {
    bool fixed = kerf_pair_is_fixed(dynamics, pair);
    return dynamics->bodies.items[pair->a].colors[fixed] | dynamics->bodies.items[pair->b].colors[fixed];
}

/* The solver never writes to a body that isn't dynamic, so any number of manifolds may share it. */
static void toggle(kerf_dynamics *dynamics, const kerf_pair *pair, uint8_t color) {
    if (color == KERF_NO_COLOR) return;
    bool fixed = kerf_pair_is_fixed(dynamics, pair);
    kerf_body *ends[2] = {&dynamics->bodies.items[pair->a], &dynamics->bodies.items[pair->b]};
    for (size_t k = 0; k < 2; k++)
        if (ends[k]->motion == KERF_DYNAMIC) ends[k]->colors[fixed] ^= (uint64_t)1 << color;
}

void kerf_colors_release(kerf_dynamics *dynamics, kerf_pair *pair) {
    for (; pair->colored > pair->count; dynamics->manifold_count--)
        toggle(dynamics, pair, pair->colors[--pair->colored]);
}

bool kerf_colors_claim(kerf_dynamics *dynamics, kerf_pair *pair, uint8_t color) {
    if (pair->colored >= KERF_MAX_PATCHES) return false;
    if (color != KERF_NO_COLOR && (color >= KERF_COLOR_COUNT || taken_colors(dynamics, pair) >> color & 1))
        return false;
    toggle(dynamics, pair, color);
    pair->colors[pair->colored++] = color;
    dynamics->manifold_count++;
    return true;
}

void kerf_colors_assign(kerf_dynamics *dynamics, kerf_pair *pair) {
    while (pair->colored < pair->count) {
        uint64_t vacant = ~taken_colors(dynamics, pair);
        kerf_colors_claim(dynamics, pair, vacant ? (uint8_t)__builtin_ctzll(vacant) : KERF_NO_COLOR);
    }
}
