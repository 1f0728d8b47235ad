/* Splits the cells whose hulls cover up what has been carved out of them. */
#ifndef KERF_CUTTING_WOUNDS_H
#define KERF_CUTTING_WOUNDS_H

#include "geometry/decompose.h"

/* The empty room that a hull may have in a solid: a dent, but not a doorway in a wall, however large the wall. */
double kerf_harmless_excess(const kerf_fragment *solid);

typedef struct kerf_wound_care {
    kerf_bounds where; /* cells elsewhere are left alone */
    double allowed;    /* excess */
    size_t cell_limit, splits;
} kerf_wound_care;

/* Counts `care->splits` down. */
void kerf_open_wounds(kerf_cells *cells, const kerf_fragment *solid, kerf_wound_care *care, double hair,
                      kerf_arena *scratch);

#endif
