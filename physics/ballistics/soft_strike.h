/* Soft bodies as projectiles meet them: each particle goes straight from where the tick found it to where it left it.
 */
#ifndef KERF_BALLISTICS_SOFT_STRIKE_H
#define KERF_BALLISTICS_SOFT_STRIKE_H

#include "ballistics/backdrop.h"

/* Metres. To a projectile, triangles are so thick that they overlap and leave no seam. */
#define KERF_SOFT_SKIN 1e-4

/* Among a path's suspects, this marks an index into the world's soft bodies. */
#define KERF_SOFT_SUSPECT 0x40000000U

/* These two go with kerf_movers_depart and kerf_backdrop_of_step. */
void kerf_softs_depart(kerf_movers *movers, const kerf_world *world);
void kerf_softs_arrive(kerf_movers *movers, const kerf_world *world);

/* Around all that the soft body with this index covers in the tick. */
kerf_bounds kerf_soft_reach(const kerf_backdrop *backdrop, size_t index);

/* As kerf_first_strike, for that one. The strike's slot is KERF_NONE. */
bool kerf_soft_strike(const kerf_backdrop *backdrop, size_t index, const kerf_probe *probe, const kerf_path *path,
                      double time, kerf_strike *strike);

#endif
