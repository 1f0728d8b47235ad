/* What hits, wounds, explosions and clouds do to soft bodies. */
#ifndef KERF_BALLISTICS_SOFT_EFFECTS_H
#define KERF_BALLISTICS_SOFT_EFFECTS_H

#include "ballistics/exposure.h"
#include "soft/keeping/keeper.h"

/* Particles that one tick's blows may be spread over. Later blows push only the corners of what they hit. */
enum { KERF_SOFT_BLOW_BUDGET = 1 << 21 };

/* Hands an impulse to the particles around a strike, so many that none gains much more than `speed`. `*work` counts
 * against the budget. */
void kerf_soft_blow(kerf_world *world, kerf_soft_entity *entity, const kerf_strike *strike, kerf_vec3 impulse,
                    double speed, size_t *work);

/* Where the spot of a strike is now. */
kerf_vec3 kerf_soft_spot_of(const kerf_soft_body *body, const kerf_strike *strike);

/* Slits a sheet, parts a rope or bursts a balloon at a point of the world. */
void kerf_soft_wound(kerf_world *world, kerf_soft_entity *entity, const kerf_weapon *weapon, kerf_vec3 point);

/* Pushes it, and says how much. `*work` grows by the points that are looked at. */
kerf_exposure kerf_soft_blast(kerf_world *world, kerf_soft_entity *entity, const kerf_charge *charge, size_t *work);

/* Drags its particles along for a tick. `flow` gives the air's velocity at a point. */
void kerf_soft_waft(kerf_world *world, kerf_soft_body *body, kerf_vec3 (*flow)(const void *context, kerf_vec3 point),
                    const void *context);

#endif
