/* What has changed in a world since the take before, copied as cheaply as can be. It points into no world, so any
 * thread may read it later. */
#ifndef KERF_TRACK_TAKE_H
#define KERF_TRACK_TAKE_H

#include "broadcast/descriptions.h"
#include "kerf/ballistics.h"
#include "packed/snapshot_data.h"

typedef struct kerf_track_time {
    uint64_t tick;
    uint32_t tick_rate;
    double clock; /* simulated seconds, times the tick rate */
    double time_scale;
} kerf_track_time;

typedef struct kerf_taken_pose {
    kerf_id id;
    kerf_vec3 position;
    float rotation[4];
} kerf_taken_pose;

typedef struct kerf_taken_body {
    kerf_shown_body shown; /* with no shape, only its pose, `awake` and equipment hold; else it has a reference */
    bool jumped;           /* whether it was put where it is */
} kerf_taken_body;

typedef struct kerf_taken_soft_body {
    kerf_soft_body_state state; /* unless it is `described`, only its numbers hold */
    bool described;
    const kerf_vec3 *particles; /* or NULL, if they have not moved */
} kerf_taken_soft_body;

/* Why a script's command was refused, in the step from this tick. */
typedef struct kerf_taken_refusal {
    uint64_t tick;
    kerf_error error;
} kerf_taken_refusal;

/* A zeroed one is empty. */
typedef struct kerf_take {
    kerf_track_time time;
    kerf_ids gone;                                /* bodies */
    KERF_ARRAY(kerf_taken_body) bodies;           /* that are new, changed, equipped, or have fallen asleep */
    KERF_ARRAY(kerf_taken_pose) poses;            /* of all that are awake */
    KERF_ARRAY(kerf_taken_soft_body) soft_bodies; /* all of them */
    KERF_ARRAY(kerf_projectile) projectiles;      /* all of them */
    KERF_ARRAY(kerf_joint_state) joints;          /* all of them, if `has_joints` */
    KERF_ARRAY(kerf_event) events;                /* of every tick since the take before */
    KERF_ARRAY(kerf_taken_refusal) refusals;
    bool has_joints, has_assets; /* the second: whether it may name a shape or a material that is new */
    size_t particle_count;       /* that have moved */
    kerf_arena arena;
} kerf_take;

/* These copy all that they point to. */
void kerf_take_add_event(kerf_take *take, kerf_event event);
void kerf_take_add_body(kerf_take *take, kerf_shown_body shown, bool jumped);
kerf_soft_body_state kerf_take_copy_soft_body(kerf_take *take, kerf_soft_body_state state);
/* NULL is allowed. */
const char *kerf_take_copy_text(kerf_take *take, const char *text);

/* Roughly, its bytes in memory. */
size_t kerf_take_size(const kerf_take *take);
/* Leaves it empty, with its storage. */
void kerf_take_clear(kerf_take *take);
void kerf_take_free(kerf_take *take);

#endif
