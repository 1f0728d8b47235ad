/* Where a step's time goes. The library has no clock, so the caller hands one in. It never changes a result. */
#ifndef KERF_PROFILE_H
#define KERF_PROFILE_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_PHASES 32 /* room for those of later releases */

typedef enum kerf_phase {
    KERF_PHASE_CUTS,        /* large cuts and wounds that are due, and clearing debris */
    KERF_PHASE_PAIRS,       /* finding the bodies that are near each other */
    KERF_PHASE_CONTACTS,    /* finding where they touch */
    KERF_PHASE_ISLANDS,     /* grouping them, and putting them to sleep */
    KERF_PHASE_SOLVER,      /* the substeps: contacts, joints, sweeps, tyres, wings, and soft bodies' particles */
    KERF_PHASE_SOFT_BODIES, /* what they may touch, and tearing them */
    KERF_PHASE_CHARACTERS,
    KERF_PHASE_VEHICLES,    /* the ground under their wheels */
    KERF_PHASE_SENSORS,     /* with contact events and broken joints */
    KERF_PHASE_PROJECTILES, /* with explosions and clouds */
    KERF_PHASE_HISTORY
} kerf_phase;

/* A lower-case word, such as "soft_bodies"; past the last phase, "unknown". */
const char *kerf_phase_name(kerf_phase phase);

typedef struct kerf_profile {
    uint64_t (*clock)(void *context); /* in any unit. It is called on the stepping thread, about 20 times a step */
    void *context;
    uint64_t times[KERF_MAX_PHASES]; /* by phase */
} kerf_profile;

/* As kerf_world_step, and adds what each phase took to the profile's times. */
void kerf_world_step_profiled(kerf_world *world, kerf_profile *profile);

#ifdef __cplusplus
}
#endif

#endif
