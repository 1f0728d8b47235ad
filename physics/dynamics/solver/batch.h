/* A batch: whole islands, laid out for lanes, that run all their substeps together. The solver works in floats, on
 * offsets from where each body stood at the start of the tick. */
#ifndef KERF_DYNAMICS_SOLVER_BATCH_H
#define KERF_DYNAMICS_SOLVER_BATCH_H

#include "base/sort.h"
#include "dynamics/dynamics.h"

/* Bodies are padded to a multiple of the widest lanes. */
#define KERF_BODY_GROUP 16

/* An island under a heavy load takes up to this many times the substeps. */
#define KERF_MAX_MULTIPLE 16

/* A contact as a spring, in a substep h: (ωh)², and 2ζωh. */
#define KERF_CONTACT_STIFFNESS 0.9
#define KERF_CONTACT_DAMPING 20.0

/* Metres. The solver never stops a blow with restitution across a wider gap: a bounce or a sweep takes it. */
#define KERF_BOUNCE_GAP 0.01F

/* A velocity or a small movement. */
typedef struct kerf_twist {
    vec3f linear;
    float moving; /* in a velocity: 1, or 0 for a body that has been stopped for the rest of the substep */
    vec3f angular;
    float unused;
} kerf_twist;

/* Its inverse, in the world's axes. */
typedef struct kerf_inertia {
    float xx, yy, zz, xy;
    float xz, yz, unused[2];
} kerf_inertia;

/* What contacts never read. It fills two cache lines, of which joints need only the first. */
typedef struct kerf_progress {
    float turn[4];            /* its rotation in the tick so far */
    kerf_twist unconstrained; /* its velocity less what contacts gave it in this substep */
    kerf_twist total;         /* its movement in the tick so far */
    float axes[4];            /* its principal axes at the start of the tick */
    vec3f moments;
    float linear_keep; /* the share of its velocity that damping leaves in a substep */
    vec3f coupling;    /* Euler's equations: how spin about two axes drives the third */
    float angular_keep;
} kerf_progress;

typedef struct kerf_member {
    uint32_t slot, awake_index, island;
    /* Two rows for lanes. */
    vec3f velocity; /* at the start of the tick */
    float calm_speed;
    vec3f spin;
    float spin_radius;

    uint32_t version; /* counts the changes of its course within substeps */
    uint32_t hits;    /* in this substep */
    bool off_course;  /* its velocity has changed so much in this tick that any of its pairs may be fast */
    bool strays;      /* out of its box, in this substep */
} kerf_member;

typedef struct kerf_contact_entry {
    kerf_manifold *manifold;
    /* The plan leaves awake indices here, and the batch turns them into its own. KERF_NONE is a body at rest. */
    uint32_t a, b;
    uint32_t owner; /* the awake index of a dynamic one of the two */
    uint32_t pair;
    uint8_t point_count;
    bool bouncy, rolls;
} kerf_contact_entry;

/* Contacts that share no dynamic body, so that they can be solved in any order, or all at once. */
typedef struct kerf_stage {
    struct kerf_batch *batch;
    kerf_contact_entry *contacts;
    size_t count;
    bool fixed;   /* each has a body that isn't dynamic */
    void *blocks; /* the kernels' own form of the contacts, a vector's worth in each */
    size_t block_count;
    /* Each contact of a fixed stage has a row of its own for a body at rest. One more, the first, is for empty lanes.
     */
    size_t first_rest;
} kerf_stage;

/* Joints of one kind that share no body that can move. */
typedef struct kerf_joint_stage {
    struct kerf_batch *batch;
    const kerf_keyed *entries; /* their indices */
    size_t count;
    uint32_t rows;                  /* of plain joints; 0 for the others */
    bool controlled;                /* plain ones have limits or motors */
    struct kerf_joint_work *joints; /* the others' */
    /* For plain joints, as in a kerf_stage. */
    bool fixed;
    void *blocks;
    size_t block_count, first_rest;
} kerf_joint_stage;

typedef struct kerf_batch {
    kerf_dynamics *dynamics;
    const kerf_plan *plan;
    kerf_pool *pool; /* NULL when it runs on one thread */
    uint32_t worker; /* that thread */
    uint32_t substeps;
    float substep;          /* seconds */
    double elapsed;         /* from the start of the tick to where the bodies now stand */
    float bounce_threshold; /* m/s: a slower blow doesn't bounce, or nothing with restitution would come to rest */

    kerf_member *members; /* the dynamic bodies */
    size_t member_count;
    uint16_t *restless; /* for each group, a bit for each member that is swept: it is in a fast pair, or off course */
    kerf_contact_entry *contacts;
    size_t contact_count;
    kerf_stage *stages;
    size_t stage_count;
    size_t joint_count;
    kerf_joint_stage *joint_stages;
    size_t joint_stage_count;
    kerf_driver *drivers;
    size_t driver_count;
    kerf_guest *guests; /* the first */
    size_t guest_work;

    /* These hold the members, then a copy of a kinematic body for each contact with one, up to `moving_count`. The
     * first four go on with the stages' resting bodies, and lie one after another in memory. */
    kerf_twist *velocities;
    kerf_twist *steps;      /* the movement in this substep */
    kerf_twist *mobilities; /* `linear` is the inverse mass along each axis */
    kerf_inertia *inertias;
    kerf_progress *progress; /* ends with one more, for every body at rest */
    size_t moving_count, padded_count, row_count;

    kerf_contact_entry *bouncy; /* the contacts with restitution, in the order of their stages */
    size_t bouncy_count;
    uint32_t *swept; /* room for the sweeps' work */
    void *encounters;
} kerf_batch;

/* A rough measure of the time that it takes to solve them, in contacts. */
static inline size_t kerf_work_of(size_t bodies, size_t contacts, size_t joints) {
    return bodies + contacts + 4 * joints;
}

static inline size_t kerf_batch_work(const kerf_batch *batch) {
    return kerf_work_of(batch->member_count, batch->contact_count, batch->joint_count) + batch->guest_work;
}

static inline kerf_arena *kerf_batch_arena(const kerf_batch *batch) {
    return &batch->dynamics->workers[batch->worker].arena;
}

static inline size_t kerf_group_count(size_t bodies) { return (bodies + KERF_BODY_GROUP - 1) / KERF_BODY_GROUP; }

static inline void kerf_member_watch(const kerf_batch *batch, size_t member) {
    batch->restless[member / KERF_BODY_GROUP] |= (uint16_t)(1U << member % KERF_BODY_GROUP);
}

static inline void kerf_member_leave_course(const kerf_batch *batch, size_t member) {
    batch->members[member].off_course = true;
    kerf_member_watch(batch, member);
}

static inline kerf_body *kerf_member_body(const kerf_batch *batch, size_t member) {
    return &batch->dynamics->bodies.items[batch->members[member].slot];
}

/* Lays out the bodies and the blocks, in the arena of the batch's worker. */
void kerf_batch_load(kerf_batch *batch);

/* Only the centre and the velocity of kerf_member_course. */
static inline void kerf_member_line(const kerf_batch *batch, uint32_t member, const kerf_twist *velocity,
                                    kerf_course *course) {
    kerf_vec3 moved =
        vec3_add(vec3_widen(batch->progress[member].total.linear), vec3_widen(batch->steps[member].linear));
    course->center = vec3_add(kerf_member_body(batch, member)->center, moved);
    course->velocity = vec3_scale(vec3_widen(velocity->linear), batch->velocities[member].moving);
}

/* A member's course from the start of this substep, if its velocity is this. */
kerf_course kerf_member_course(const kerf_batch *batch, uint32_t member, const kerf_twist *velocity);

/* Adds to a member's velocity what no contact or joint gave it. */
void kerf_member_accelerate(kerf_batch *batch, uint32_t member, kerf_vec3 linear, kerf_vec3 angular);

/* Moves and turns a member in this substep, beyond what its velocity does. */
void kerf_member_displace(kerf_batch *batch, uint32_t member, kerf_vec3 shift, kerf_vec3 turn);

/* Changes a member's velocity at a time within the substep. Its start is moved to where the new course would have
 * begun, so that it takes the old course up to that time and the new one after. */
void kerf_member_redirect(kerf_batch *batch, uint32_t member, const kerf_course *old, kerf_vec3 velocity,
                          kerf_vec3 spin, double time);

void kerf_run_drivers(kerf_batch *batch);

/* Reflects contacts with restitution that close within this substep, before the solver would stop them. The
 * `late` round follows the sweeps, and passes their blows on to the bodies that the struck ones touch. */
void kerf_bounce(kerf_batch *batch, bool late);

/* Sweeps fast bodies through this substep, and resolves their hits in order. */
void kerf_sweep_fast_bodies(kerf_batch *batch);

#endif
