/* Follows a world tick by tick, says when it is to be sampled, and fills takes. It never looks at a sleeper. */
#ifndef KERF_TRACK_SAMPLER_H
#define KERF_TRACK_SAMPLER_H

#include "track/take.h"

/* Samples a second: while at most so many things move, and while more do. A particle counts as half. */
#define KERF_FINE_SAMPLE_RATE 60
#define KERF_MAX_FINELY_SAMPLED 256
#define KERF_COARSE_SAMPLE_RATE 20

typedef struct kerf_sampled_slot {
    kerf_id id;   /* of the body that it had at the last take, or 0 */
    uint8_t news; /* since then */
} kerf_sampled_slot;

typedef struct kerf_sampled_soft_body {
    kerf_id id;
    uint32_t revision;
    uint64_t moved_tick;
} kerf_sampled_soft_body;

/* A zeroed one has seen nothing, so its first take has the whole world. */
typedef struct kerf_sampler {
    bool started, coarse, joints_changed;
    uint64_t news_count; /* of the world's roster, that it has read */
    KERF_ARRAY(kerf_sampled_slot) slots;
    KERF_ARRAY(uint32_t) newsworthy; /* the slots that have news */
    size_t body_count, joint_count, soft_body_count;
    double time_scale;
    kerf_ids equipped; /* characters and vehicles, which may change in their sleep */
    KERF_ARRAY(kerf_sampled_soft_body) soft_bodies, spare;
} kerf_sampler;

/* Call it at every tick, in a row. It adds the tick's events to the take, and returns whether a sample is due. */
bool kerf_sampler_watch(kerf_sampler *sampler, const kerf_world *world, kerf_take *take);
/* Completes the take, at the tick last watched. It may be called when no sample is due. */
void kerf_sampler_take(kerf_sampler *sampler, const kerf_world *world, kerf_take *take);
void kerf_sampler_free(kerf_sampler *sampler);

#endif
