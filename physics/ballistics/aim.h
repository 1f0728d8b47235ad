/* Finds the direction in which a projectile reaches a point, or meets a body that keeps going. */
#ifndef KERF_BALLISTICS_AIM_H
#define KERF_BALLISTICS_AIM_H

#include "ballistics/ballistics.h"

/* A checked shot, without its spread. */
typedef struct kerf_sighting {
    kerf_weapon *weapon;
    kerf_airflow air;
    uint64_t tick; /* at which it leaves */
    double speed;
    kerf_vec3 carried;   /* the muzzle's velocity */
    kerf_vec3 direction; /* of unit length */
    kerf_id target;      /* or what is left of it; or 0 */
    double time;         /* seconds to its goal; 0 if it was given a direction */
} kerf_sighting;

kerf_status kerf_take_aim(const kerf_world *world, const kerf_fire_def *fire, kerf_sighting *aim, kerf_error *error);

/* ---- arc.c ---- */

/* Where a goal is from the muzzle, as time goes on. */
typedef struct kerf_goal {
    kerf_vec3 position, velocity;
    kerf_vec3 fall; /* its acceleration */
    double room;    /* metres that it can fall before it lands */
} kerf_goal;

/* Fills in the direction and the time, which is at most `horizon`. The work is bounded. */
bool kerf_solve_arc(kerf_sighting *aim, const kerf_goal *goal, kerf_arc arc, double horizon);

#endif
