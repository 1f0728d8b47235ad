/* What gravity and the air do to one weapon's projectiles: a = g - κ u, with u the velocity through the air. */
#ifndef KERF_BALLISTICS_AIRFLOW_H
#define KERF_BALLISTICS_AIRFLOW_H

#include "kerf/ballistics.h"
#include "math/vector.h"

/* The standard drag functions are given at multiples of Mach 0.025, up to Mach 5. Beyond it they keep their value. */
enum { KERF_DRAG_STEPS_PER_MACH = 40, KERF_DRAG_STEPS = 200 };

/* In one step, drag may take no more than this share of the speed. */
#define KERF_EASY_DRAG 0.1

/* Between two steps, the drag coefficient is `base + slope × steps`. */
typedef struct kerf_drag_piece {
    double base, slope;
} kerf_drag_piece;

typedef struct kerf_airflow {
    kerf_vec3 gravity, wind;
    double drag;                  /* κ over the speed, and over the curve's coefficient if there is one */
    const kerf_drag_piece *curve; /* KERF_DRAG_STEPS + 1 of them, or NULL */
    double steps_per_speed;
} kerf_airflow;

/* NULL unless the model is G1 or G7. Release it with free. */
kerf_drag_piece *kerf_drag_curve(kerf_drag_model model);

/* A stretch of flight, as a cubic in the seconds from its start. */
typedef struct kerf_path {
    double span;
    kerf_vec3 origin, velocity, square, cube;
    kerf_vec3 end, end_velocity;
} kerf_path;

static inline kerf_vec3 kerf_path_point(const kerf_path *path, double time) {
    if (time >= path->span) return path->end;
    kerf_vec3 mean = vec3_add_scaled(path->velocity, vec3_add_scaled(path->square, path->cube, time), time);
    return vec3_add_scaled(path->origin, mean, time);
}

static inline kerf_vec3 kerf_path_velocity(const kerf_path *path, double time) {
    return vec3_add_scaled(path->velocity, vec3_add_scaled(path->square, path->cube, 1.5 * time), 2 * time);
}

/* How far it may stray from a steady course between its ends. */
static inline double kerf_path_bow(const kerf_path *path) {
    double span = path->span;
    return span * span * (0.25 * vec3_length(path->square) + 0.39 * span * vec3_length(path->cube));
}

static inline kerf_path kerf_straight_path(kerf_vec3 origin, kerf_vec3 velocity, double span) {
    return (kerf_path){.span = span,
                       .origin = origin,
                       .velocity = velocity,
                       .end = vec3_add_scaled(origin, velocity, span),
                       .end_velocity = velocity};
}

/* κ, in 1/s. */
double kerf_drag_rate(const kerf_airflow *air, kerf_vec3 velocity);

/* Flies for `longest` seconds, or for as much of that as drag lets one step be accurate, but at least for `shortest`.
 */
kerf_path kerf_fly(const kerf_airflow *air, kerf_vec3 position, kerf_vec3 velocity, double shortest, double longest);

/* The same for those who look far ahead. Its steps are as long as stays true to a flight in ticks. */
kerf_path kerf_fly_ahead(const kerf_airflow *air, kerf_vec3 position, kerf_vec3 velocity, double shortest,
                         double longest);

#endif
