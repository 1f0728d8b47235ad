#include "soft/making/whittle.h"

#include "base/sort.h"

enum { NEIGHBORS = 27, MAX_PASSES = 16 };

#define MOSTLY 0.5F

/* A number below NEIGHBORS that no other node next to the same one has. */
static uint32_t nickname(const kerf_lattice *lattice, uint32_t node) {
    uint32_t place[3];
    kerf_lattice_node_place(lattice, node, place);
    return place[0] % 3 + 3 * (place[1] % 3) + 9 * (place[2] % 3);
}

/* For each neighbour of a node, a bit for each that an edge leads to, on the faces that lie opposite the node. */
static void link_of(const kerf_block *b, uint32_t node, uint32_t edges[NEIGHBORS]) {
    uint32_t star[KERF_MAX_LATTICE_STAR];
    for (uint32_t left = kerf_lattice_star(b->lattice, node, star); left--;) {
        if (!b->kept[star[left]]) continue;
        uint32_t nodes[4], names[3];
        kerf_lattice_tetrahedron(b->lattice, star[left], nodes);
        const uint8_t *face = kerf_tetrahedron_faces[corner_holding(nodes, 4, node) % 4];
        for (size_t k = 0; k < 3; k++) names[k] = nickname(b->lattice, nodes[face[k]]);
        for (size_t k = 0; k < 3; k++) edges[names[k]] |= 1U << names[(k + 1) % 3];
    }
}

/* The surface around a node is one sheet if the rim of its link is one simple loop. */
static bool is_manifold(const kerf_block *b, uint32_t node) {
    uint32_t edges[NEIGHBORS] = {0}, next[NEIGHBORS] = {0}, rim = 0, start = 0;
    link_of(b, node, edges);
    for (uint32_t from = 0; from < NEIGHBORS; from++) {
        for (uint32_t left = edges[from]; left; left &= left - 1) {
            uint32_t to = (uint32_t)__builtin_ctz(left);
            if (edges[to] >> from & 1) continue;
            if (rim && start == from) return false;
            next[start = from] = to;
            rim++;
        }
    }
    if (!rim) return true;
    for (uint32_t at = next[start]; at != start; at = next[at]) rim--;
    return rim == 1;
}

/* Fills in around each node at which parts meet by a point or an edge alone. */
static void fill_pinches(kerf_block *b) {
    for (bool filled = true; filled;) {
        filled = false;
        for (uint32_t node = 0; node < lattice_node_count(b->lattice); node++) {
            if (is_manifold(b, node)) continue;
            uint32_t star[KERF_MAX_LATTICE_STAR];
            for (uint32_t left = kerf_lattice_star(b->lattice, node, star); left--;) b->kept[star[left]] = true;
            filled = true;
        }
    }
}

/* What lies far from anything sturdy is all that stands for a thin part. */
static bool try_to_remove(kerf_block *b, uint32_t tetrahedron) {
    uint32_t nodes[4];
    kerf_lattice_tetrahedron(b->lattice, tetrahedron, nodes);
    bool spare = b->fullness[tetrahedron] == 0;
    for (size_t k = 0; k < 4; k++) spare |= b->sturdy[nodes[k]];
    b->kept[tetrahedron] = false;
    for (size_t k = 0; k < 4 && spare; k++) spare = is_manifold(b, nodes[k]);
    b->kept[tetrahedron] = !spare;
    return spare;
}

static void thin_out(kerf_block *b, kerf_arena *arena) {
    size_t count = 0;
    for (uint32_t i = 0; i < b->count; i++) count += b->kept[i] && b->fullness[i] < MOSTLY;
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, count);
    count = 0;
    for (uint32_t i = 0; i < b->count; i++)
        if (b->kept[i] && b->fullness[i] < MOSTLY) order[count++] = (kerf_keyed){kerf_sort_key(b->fullness[i]), i};
    kerf_sort(order, count, arena);
    bool removed = true;
    for (int pass = 0; pass < MAX_PASSES && removed; pass++) {
        removed = false;
        for (size_t i = 0; i < count; i++) removed |= b->kept[order[i].index] && try_to_remove(b, order[i].index);
    }
}

kerf_block kerf_block_start(const kerf_lattice *lattice, float *fullness, kerf_arena *arena) {
    kerf_block b = {lattice, fullness, .count = (uint32_t)lattice_cell_count(lattice) * KERF_CELL_TETRAHEDRA};
    b.kept = KERF_ARENA_NEW(arena, bool, b.count);
    b.sturdy = KERF_ARENA_ZEROED(arena, bool, lattice_node_count(lattice));
    for (uint32_t i = 0; i < b.count; i++) {
        b.kept[i] = fullness[i] > 0;
        if (fullness[i] < MOSTLY) continue;
        uint32_t nodes[4];
        kerf_lattice_tetrahedron(lattice, i, nodes);
        for (size_t k = 0; k < 4; k++) b.sturdy[nodes[k]] = true;
    }
    fill_pinches(&b);
    return b;
}

kerf_simplices kerf_whittle(kerf_block *block, kerf_arena *arena) {
    thin_out(block, arena);
    size_t count = 0;
    for (uint32_t i = 0; i < block->count; i++) count += block->kept[i];
    kerf_simplices picked = {KERF_ARENA_NEW(arena, uint32_t, 4 * count), 0, 4,
                             (uint32_t)lattice_node_count(block->lattice)};
    for (uint32_t i = 0; i < block->count; i++)
        if (block->kept[i]) kerf_lattice_tetrahedron(block->lattice, i, simplex_corners(&picked, picked.count++));
    return picked;
}
