/* The bodies, their pairs, and the phases of a step.
 *
 * Bodies and pairs lie in whatever order their history left them, and no result depends on it: wherever order
 * matters, they are sorted by id first. That is why a restored world, laid out afresh, goes on with the same bits. */
#ifndef KERF_DYNAMICS_DYNAMICS_H
#define KERF_DYNAMICS_DYNAMICS_H

#include "base/pool.h"
#include "collision/box_tree.h"
#include "dynamics/driver.h"
#include "dynamics/guest.h"
#include "dynamics/joints/joint.h"
#include "dynamics/pair.h"

/* An impulse between two bodies, for a contact event. */
typedef struct kerf_blow {
    kerf_id a, b; /* a leads */
    kerf_vec3 point, normal;
    double impulse;
} kerf_blow;

typedef KERF_ARRAY(kerf_blow) kerf_blows;

/* What one thread works with. */
typedef struct kerf_worker {
    kerf_arena arena; /* for one batch at a time */
    kerf_collision_scratch collision;
    kerf_indices near;
    KERF_ARRAY(kerf_box_move) moves; /* these name slots, not leaves */
    KERF_ARRAY(uint64_t) new_pairs;  /* two slots each */
    kerf_indices recolored, parted;  /* pairs */
    kerf_indices disturbed;          /* slots of sleepers */
    kerf_blows blows;                /* of bounces and sweeps, if the world reports them */
    char apart[64];                  /* from the next worker's cache lines */
} kerf_worker;

/* Is told of a body that has just come or been put somewhere, or that is about to go or to be moved. */
typedef struct kerf_roster_watcher {
    void (*note)(void *context, uint32_t slot); /* or NULL */
    void *context;
} kerf_roster_watcher;

#define KERF_ROSTER_NEWS 1024
#define KERF_NEWS_ASLEEP 0x80000000U /* with a slot: its body has only fallen asleep */

/* The slots of the last bodies that came, went, were changed or fell asleep, so that whoever follows a world from
 * outside need not search its sleepers. Item n lies at n % KERF_ROSTER_NEWS. No result depends on it. */
typedef struct kerf_roster_news {
    uint64_t count;
    uint32_t slots[KERF_ROSTER_NEWS];
} kerf_roster_news;

static inline void kerf_roster_news_add(kerf_roster_news *news, uint32_t item) {
    news->slots[news->count++ % KERF_ROSTER_NEWS] = item;
}

typedef struct kerf_dynamics {
    kerf_world_def settings;
    double tick_time; /* simulated seconds; the time scale changes it between steps */
    uint64_t tick;
    double clock; /* simulated time, in ticks of the time scale 1: so at that scale it is exact */

    KERF_ARRAY(kerf_body) bodies; /* by slot */
    kerf_indices free_slots;
    kerf_indices awake;     /* slots */
    kerf_indices placed;    /* slots that may have that flag */
    uint64_t placings;      /* counts the times that it was set */
    uint64_t resting_hash;  /* the sum for all that are not awake */
    kerf_box_tree trees[2]; /* of the bodies that can move, and of the static ones */
    uint32_t movers_layers; /* at least those of the bodies that can move. No result depends on it */

    KERF_ARRAY(kerf_pair) pairs;
    size_t active_count; /* the pairs with an awake body come first */
    size_t misfiled;     /* how many of those have come or moved since they were last tidied */
    size_t manifold_count;

    KERF_ARRAY(kerf_joint) joints;
    kerf_indices free_joints;
    kerf_indices brittle; /* the joints in this step that can break */

    KERF_ARRAY(kerf_driver) drivers; /* for the coming substeps */
    KERF_ARRAY(kerf_foothold) footholds;
    KERF_ARRAY(kerf_guest *) guests;
    kerf_roster_watcher watcher;

    kerf_pool *pool;
    kerf_worker *workers;
    const struct kerf_kernels *kernels;
    kerf_arena arena;   /* for one step */
    kerf_indices moved; /* slots whose boxes moved in this step */
    kerf_roster_news news;
} kerf_dynamics;

/* Simulated seconds from an earlier value of `clock` to the start of this tick. */
static inline double kerf_seconds_since(const kerf_dynamics *dynamics, double clock) {
    return (dynamics->clock - clock) / dynamics->settings.tick_rate;
}

/* The share of their usual mending that contacts and joints do in a substep. In slow motion they close errors no faster
 * by the simulated clock: what has sagged would else be shot out by the short substeps. */
static inline double kerf_mending_share(const kerf_dynamics *dynamics) {
    return real_min(dynamics->settings.time_scale, 1);
}

/* For a walk over the awake bodies that has come to `index`: asks for some bytes of one that is yet to come. */
static inline void kerf_prefetch_awake(const kerf_dynamics *dynamics, size_t index, size_t offset, size_t size) {
    enum { AHEAD = 6 };
    if (index + AHEAD < dynamics->awake.count)
        kerf_prefetch((const char *)&dynamics->bodies.items[dynamics->awake.items[index + AHEAD]] + offset, size);
}

/* The execution names a path that is available. */
void kerf_dynamics_start(kerf_dynamics *dynamics, const kerf_world_def *settings, kerf_execution execution);
void kerf_dynamics_stop(kerf_dynamics *dynamics);
/* All that outlasts a step, for checkpoints (copy.c). */
void kerf_dynamics_copy(kerf_dynamics *to, const kerf_dynamics *from);

/* ---- Bodies (roster.c) ---- */

/* Takes over a measured body with its shape and material, at rest in its box, and returns its slot. */
uint32_t kerf_roster_add(kerf_dynamics *dynamics, const kerf_body *body);
void kerf_roster_remove(kerf_dynamics *dynamics, uint32_t slot);
/* Changes the pose and the velocities of any body between steps, and wakes what that may disturb. */
void kerf_roster_place(kerf_dynamics *dynamics, uint32_t slot, kerf_pose pose);
void kerf_roster_launch(kerf_dynamics *dynamics, uint32_t slot, kerf_vec3 velocity, kerf_vec3 spin);

/* Between dynamic and kinematic. */
void kerf_roster_change_motion(kerf_dynamics *dynamics, uint32_t slot, kerf_motion motion);
/* Takes over a new shape in the same frame. The motion is the body's own, or dynamic. The velocity stays that of the
 * old centre, and the joints are left as they are, for the caller to mend. */
void kerf_roster_reshape(kerf_dynamics *dynamics, uint32_t slot, kerf_shape *shape, double mass, kerf_motion motion);
/* Has the next step look for the body's pairs, even if it stays in its box. */
void kerf_roster_look_again(kerf_dynamics *dynamics, uint32_t slot);

static inline kerf_box_tree *kerf_tree_of(kerf_dynamics *dynamics, const kerf_body *body) {
    return &dynamics->trees[body->motion == KERF_STATIC];
}

/* Gives the bodies and the trees the boxes that the workers have listed (broad_phase.c). */
void kerf_move_boxes(kerf_dynamics *dynamics);

/* ---- Pairs (pair_list.c). Adding, removing, waking and sleeping all renumber them. ---- */

uint32_t kerf_pair_find(const kerf_dynamics *dynamics, uint32_t slot, uint32_t other);
uint32_t kerf_pair_add(kerf_dynamics *dynamics, uint32_t slot, uint32_t other);
void kerf_pair_remove(kerf_dynamics *dynamics, uint32_t pair);
/* Moves a pair among the active ones or out of them, as its bodies now ask. Returns its new index. */
uint32_t kerf_pair_refile(kerf_dynamics *dynamics, uint32_t pair);
/* Once many are out of place, lays the active ones out in the order of their bodies. A thread then has the same bodies
 * in each phase, and finds them in its own cache. */
void kerf_pairs_tidy(kerf_dynamics *dynamics);
/* Puts pairs in the order of their bodies' ids. */
void kerf_pairs_sort(const kerf_dynamics *dynamics, uint32_t *pairs, size_t count, kerf_arena *scratch);

/* ---- Joints (joints/joint_list.c) ---- */

uint32_t kerf_joint_free_stage(const kerf_dynamics *dynamics, const kerf_joint *joint);
bool kerf_joint_stage_is_free(const kerf_dynamics *dynamics, const kerf_joint *joint);
/* These two only file it. The last index freed is the first taken. */
uint32_t kerf_joint_list_add(kerf_dynamics *dynamics, const kerf_joint *joint);
void kerf_joint_list_remove(kerf_dynamics *dynamics, uint32_t index);
/* Wakes its dynamic bodies. */
void kerf_joint_disturb(kerf_dynamics *dynamics, const kerf_joint *joint);
/* Lets two bodies pair, or parts them, as their joints now say. `a` may be KERF_NONE. */
void kerf_joint_review_pair(kerf_dynamics *dynamics, uint32_t a, uint32_t b);
/* Whether two bodies collide, by their layers and their joints. */
bool kerf_may_pair(const kerf_dynamics *dynamics, uint32_t slot, uint32_t other);

/* ---- Colours (colors.c): no two manifolds of one colour share a dynamic body ---- */

/* Which of a body's two sets of colours a pair draws on. */
static inline bool kerf_pair_is_fixed(const kerf_dynamics *dynamics, const kerf_pair *pair) {
    return dynamics->bodies.items[pair->a].motion != KERF_DYNAMIC ||
           dynamics->bodies.items[pair->b].motion != KERF_DYNAMIC;
}

/* Gives back the colours of manifolds that are gone. */
void kerf_colors_release(kerf_dynamics *dynamics, kerf_pair *pair);
/* Gives each new manifold the lowest colour that is free, or KERF_NO_COLOR. */
void kerf_colors_assign(kerf_dynamics *dynamics, kerf_pair *pair);
/* Gives the next new manifold this colour. False if it is taken. */
bool kerf_colors_claim(kerf_dynamics *dynamics, kerf_pair *pair, uint8_t color);

/* ---- Sleep (sleep.c) ---- */

#define KERF_SLEEP_DELAY 0.5 /* seconds that all of an island must have been calm */

/* Wakes a body that can move, and every dynamic body that is connected to it by manifolds and joints. */
void kerf_wake(kerf_dynamics *dynamics, uint32_t slot);
void kerf_wake_touching(kerf_dynamics *dynamics, uint32_t slot);
/* Wakes those that the workers have listed. */
void kerf_wake_disturbed(kerf_dynamics *dynamics);
/* These two change one body alone. */
void kerf_mark_awake(kerf_dynamics *dynamics, uint32_t slot);
void kerf_mark_asleep(kerf_dynamics *dynamics, uint32_t slot);

/* ---- The step's phases, in order ---- */

typedef struct kerf_plan kerf_plan;

void kerf_find_pairs(kerf_dynamics *dynamics);
void kerf_update_contacts(kerf_dynamics *dynamics);
kerf_plan *kerf_plan_islands(kerf_dynamics *dynamics);
void kerf_run_substeps(kerf_dynamics *dynamics, kerf_plan *plan);
void kerf_put_islands_to_sleep(kerf_dynamics *dynamics, const kerf_plan *plan);

/* The gap within which a body's contacts count, at rest. It covers what gravity adds in a tick. */
static inline double kerf_contact_margin(const kerf_body *body) { return real_clamp(0.05 * body->radius, 0.005, 0.02); }

/* A body that moves further than this in a tick is swept. */
static inline double kerf_calm_reach(const kerf_body *body) { return real_max(body->give, kerf_contact_margin(body)); }

#endif
