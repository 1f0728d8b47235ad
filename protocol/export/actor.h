/* Something that an export shows from one tick to another, with one look; and the nodes and channels that it becomes.
 * glTF can't add or remove a node, so outside its time an actor is scaled to nothing. */
#ifndef KERF_EXPORT_ACTOR_H
#define KERF_EXPORT_ACTOR_H

#include "export/soft_mesh.h"
#include "export/wardrobe.h"

#define KERF_STILL_THERE HUGE_VAL

typedef struct kerf_actor {
    const char *name, *extras; /* the second is a JSON object */
    double first_tick, gone_tick;
    kerf_curve curve;
    kerf_pose pose;   /* the last, exactly; of a soft body, the place that its curve is measured from */
    size_t key_bytes; /* that each key adds to the file */

    /* Of a rigid one. */
    kerf_costume costume;
    kerf_vec3 scale; /* of its mesh */
    kerf_quat tilt;  /* the same */

    /* Of a soft one. */
    kerf_soft_form *form; /* or NULL */
    size_t fabric;

    /* For its owner. */
    uint64_t described;
    struct kerf_actor *next_wheel;
    double wobbles[2]; /* of a wheel: how far the body's x and z are from being its axle */
} kerf_actor;

/* The ticks that an export spans. */
typedef struct kerf_timeline {
    double first_tick, last_tick, tick_rate;
} kerf_timeline;

void kerf_actor_write(const kerf_actor *actor, const kerf_timeline *timeline, kerf_glb *glb);

#endif
