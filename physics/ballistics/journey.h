/* Takes one projectile through a stretch of time, with all that it hits on the way. It changes nothing but the
 * projectile and a list of incidents, so any thread may do it. */
#ifndef KERF_BALLISTICS_JOURNEY_H
#define KERF_BALLISTICS_JOURNEY_H

#include "ballistics/ballistics.h"

/* Metres: a grenade feels the surfaces that are this near. */
#define KERF_GRENADE_SKIN 5e-4

typedef struct kerf_journey {
    const kerf_backdrop *backdrop;
    const kerf_weapon *weapon;
    const kerf_airflow *air;
    kerf_incidents *incidents;
    kerf_probe probe;
    kerf_flyer flyer;
    uint32_t leg; /* of the tick */
    double span;  /* seconds: the leg's, or all that a hitscan's range takes */

    double time;      /* into the tick */
    double remaining; /* of the span */
    uint32_t strikes; /* so far */
    bool over;        /* the projectile is gone */
} kerf_journey;

/* The party may be NULL. */
kerf_probe kerf_probe_of(const kerf_weapon *weapon, const kerf_party *party);

/* Flies a journey that is filled in up to its span. */
void kerf_journey_run(kerf_journey *journey);

/* Counts seconds as flown. */
void kerf_journey_spend(kerf_journey *journey, double seconds);
/* Puts the projectile at a point, as far as its plane allows. */
void kerf_journey_move(kerf_journey *journey, kerf_vec3 point);
/* Lists an incident, and gives the projectile its new velocity. */
void kerf_journey_report(kerf_journey *journey, kerf_outcome_kind kind, const kerf_strike *strike, kerf_vec3 velocity);

/* A surface's normal, as it acts within the weapon's plane. Zero if it can't. */
static inline kerf_vec3 kerf_normal_in_plane(const kerf_weapon *weapon, kerf_vec3 normal) {
    return weapon->def.plane == KERF_PLANE_NONE ? normal : vec3_normalize(vec3_mul(normal, weapon->free_axes));
}

/* ---- grenade.c ---- */

/* Bounces a grenade off what it touches, then rolls it for up to `span` seconds. False if it is in the air instead. */
bool kerf_grenade_roll(kerf_journey *journey, double span);
/* Leaves a grenade where its next roll will feel what it has struck. */
void kerf_grenade_land(kerf_journey *journey, const kerf_strike *strike);

#endif
