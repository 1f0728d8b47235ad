/* Splits the cells whose hulls cover up what has been carved out of them. */
#ifndef KERF_CUTTING_WOUNDS_H
#define KERF_CUTTING_WOUNDS_H

#include "geometry/decompose.h"

/* The empty room that a hull may have in a solid: a dent, but not a doorway in a wall, however large the wall. */
double kerf_harmless_excess(const kerf_fragment *solid);

/* How far a hull may reach into a tool's wound, if things could fall into or through that; else HUGE_VAL. */
double kerf_gaping_clearance(const kerf_mesh *tool, kerf_bounds solid);

typedef struct kerf_wound_care {
    kerf_bounds where; /* cells elsewhere are left alone */
    double allowed;    /* the volume of wounds that a hull may cover */
    double clearance;  /* how far it may reach into them; or HUGE_VAL */
    size_t cell_limit, splits;
    uint32_t first_wall; /* the least number of a face that counts as a wound's */
    bool evenly; /* a curved wall is only ever halved: that opens it soonest, though nothing would fit it closely */
} kerf_wound_care;

/* Counts `care->splits` down. */
void kerf_open_wounds(kerf_cells *cells, const kerf_fragment *solid, kerf_wound_care *care, double hair,
                      kerf_arena *scratch);

#endif
