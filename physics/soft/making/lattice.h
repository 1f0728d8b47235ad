/* The grid of cells that a solid's tetrahedra are picked from. Each cell is five tetrahedra, mirrored from one cell to
 * the next so that their faces match. */
#ifndef KERF_SOFT_MAKING_LATTICE_H
#define KERF_SOFT_MAKING_LATTICE_H

#include "geometry/mesh.h"

enum { KERF_CELL_TETRAHEDRA = 5, KERF_MAX_LATTICE_STAR = 32 };

typedef struct kerf_lattice {
    uint32_t cells[3];
    double *walls[3]; /* along each axis, rising: one more than there are cells */
} kerf_lattice;

/* The axes along which a mesh's bounds are tightest; its own, unless others are clearly better. */
kerf_quat kerf_snug_axes(const kerf_mesh *mesh);

/* Cells of about this size over a mesh, at least `least` along each axis. Walls lie on its large flat faces. */
kerf_lattice kerf_lattice_over(const kerf_mesh *mesh, double cell_size, uint32_t least, kerf_arena *arena);

static inline size_t lattice_cell_count(const kerf_lattice *lattice) {
    return (size_t)lattice->cells[0] * lattice->cells[1] * lattice->cells[2];
}

static inline size_t lattice_node_count(const kerf_lattice *lattice) {
    return ((size_t)lattice->cells[0] + 1) * (lattice->cells[1] + 1) * (lattice->cells[2] + 1);
}

static inline uint32_t lattice_node(const kerf_lattice *lattice, uint32_t x, uint32_t y, uint32_t z) {
    return (z * (lattice->cells[1] + 1) + y) * (lattice->cells[0] + 1) + x;
}

void kerf_lattice_node_place(const kerf_lattice *lattice, uint32_t node, uint32_t place[3]);
kerf_vec3 kerf_lattice_node_position(const kerf_lattice *lattice, uint32_t node);
/* How many cells from the first wall a coordinate lies. Outside, the outermost cell's size goes on. */
double kerf_lattice_measure(const kerf_lattice *lattice, int axis, double coordinate);
kerf_vec3 kerf_lattice_locate(const kerf_lattice *lattice, kerf_vec3 point);

/* A tetrahedron's nodes, in an order that gives it a positive volume. */
void kerf_lattice_tetrahedron(const kerf_lattice *lattice, uint32_t tetrahedron, uint32_t nodes[4]);
/* The one that holds a place inside the lattice, which is given in cells. */
uint32_t kerf_lattice_tetrahedron_at(const kerf_lattice *lattice, const double place[3]);
/* The tetrahedra around a node. Returns how many. */
uint32_t kerf_lattice_star(const kerf_lattice *lattice, uint32_t node, uint32_t star[KERF_MAX_LATTICE_STAR]);

#endif
