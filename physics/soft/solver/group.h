/* A group: soft bodies that may touch each other in this tick, with the dynamic bodies that they may touch. It takes
 * its small steps within the substeps of those bodies' island.
 *
 * A few small steps make a round. Contacts are found at the start of each round, and solved in each of its steps. */
#ifndef KERF_SOFT_SOLVER_GROUP_H
#define KERF_SOFT_SOLVER_GROUP_H

#include "soft/solver/kernels.h"
#include "world/world.h"

typedef KERF_ARRAY(kerf_soft_model *) kerf_soft_models;

typedef struct kerf_soft_solver {
    const kerf_soft_kernels *kernels;
    kerf_box_tree tree;       /* of all the bodies; its items index the entries */
    kerf_soft_models entries; /* NULL where one has left */
    kerf_indices free_entries;
    kerf_soft_models awake;
    kerf_soft_models attached; /* those with a hold on a rigid body */

    /* For one step. */
    struct kerf_soft_group *groups;
    size_t group_count;
    kerf_indices near;
    KERF_ARRAY(struct kerf_soft_meeting) meetings;
} kerf_soft_solver;

/* A dynamic body, as the small steps move it. Lengths and angles are from the start of the tick. */
typedef struct kerf_mover {
    const kerf_body *body;
    uint32_t member; /* in the batch */
    kerf_vec3 mobility;
    mat3 inverse_inertia;
    kerf_vec3 shift, turn;
    kerf_vec3 pace, twirl;   /* in a step */
    kerf_vec3 fall, wind_up; /* what each step of this substep adds to those */
    kerf_vec3 first_shift, first_turn;
    kerf_quat first_rotation; /* these three at the start of the substep */
    bool pushed;              /* in this substep */
} kerf_mover;

/* A hold on a rigid body. */
typedef struct kerf_grip {
    const kerf_body *body; /* NULL for a pin, or if the body is gone */
    kerf_mover *mover;     /* NULL unless it is dynamic */
    /* For this round. The point is `anchor` plus the mover's shift, plus its turn about the arm. */
    kerf_vec3 arm, anchor;
    kerf_vec3 slip, catch_up; /* how far off the particle started, and how much of that goes in each step */
} kerf_grip;

/* A grab, for one tick. */
typedef struct kerf_pull {
    kerf_soft_grab *grab;
    const kerf_body *holder; /* or NULL */
    kerf_mover *mover;       /* NULL unless that is dynamic */
    kerf_vec3 goal, pace;    /* from the soft body's origin as this step begins, and how far it goes in one */
    kerf_vec3 arm;           /* from the holder's centre, for this round */
    struct kerf_pull *next;  /* on the same body */
} kerf_pull;

typedef struct kerf_soft_member {
    kerf_soft_pass pass;
    struct kerf_soft_group *group;
    kerf_pool *pool;  /* NULL unless it is large enough to share between threads */
    kerf_grip *grips; /* by hold */
    kerf_pull *pulls; /* a list by rising id; mostly NULL */
    double *stay_excess;
    struct kerf_soft_member **neighbors; /* by rising id */
    size_t neighbor_count;
    double threat; /* see kerf_choose_steps */
    bool driven;   /* something that moves of itself is near, or holds it */
    bool failed;   /* its numbers overflowed, so it stays as it was */
    bool anchored; /* some of its particles are held fast */
    bool grounded, adrift;
} kerf_soft_member;

typedef struct kerf_soft_group {
    kerf_guest guest;
    const kerf_world *world;
    const kerf_soft_kernels *kernels;
    kerf_soft_member *members; /* by rising id */
    size_t member_count;
    kerf_mover *movers; /* the same */
    size_t mover_count;
    double haste; /* how many rounds its fastest meeting asks of this tick */
    double stir;  /* m/s: by how much a particle's speed may suddenly change */

    kerf_pool *pool;
    double step; /* seconds */
    uint32_t step_count, steps_in_substep, steps_in_round;
    uint32_t done, round_start, round_end; /* in steps of this tick */
} kerf_soft_group;

static inline kerf_soft_body *kerf_body_of(const kerf_soft_member *member) { return member->pass.model->body; }

static inline bool kerf_layers_meet(const kerf_soft_body *body, uint32_t layers, uint32_t collides_with) {
    return (body->layers & collides_with) && (layers & body->collides_with);
}

static inline bool kerf_soft_meets(const kerf_soft_body *body, const kerf_body *rigid) {
    return !rigid->sensor && kerf_layers_meet(body, rigid->layers, rigid->collides_with);
}

/* ---- membership.c ---- */

/* Whether any leaf, grown by `reach`, overlaps bounds in the world. */
bool kerf_soft_is_near(const kerf_soft_model *model, kerf_bounds bounds, double reach);
bool kerf_soft_is_held_by(const kerf_soft_model *model, kerf_id id);
/* Its box in the solver's tree. */
kerf_box kerf_soft_box(const kerf_soft_model *model);
void kerf_soft_rouse(kerf_soft_solver *solver, kerf_soft_model *model);
void kerf_soft_lull(kerf_soft_solver *solver, kerf_soft_model *model);

/* Within this much, beyond its thickness, what a body rests on or beside counts as near. */
static inline double kerf_soft_margin(const kerf_soft_model *model) {
    return real_min(0.25 * model->gauge.spacing, 0.05);
}

/* ---- sharing.c ---- */

/* Runs a kernel over a member's groups, or colour by colour. */
void kerf_run_groups(const kerf_soft_member *member, kerf_soft_kernel *kernel);
void kerf_run_colors(const kerf_soft_member *member, const kerf_colored *colored, kerf_soft_kernel *kernel);
void kerf_run_blocks(const kerf_soft_member *member, const kerf_colored *colored, kerf_soft_kernel *kernel);
/* Returns how many chunks there are. */
size_t kerf_run_chunks(const kerf_soft_member *member, kerf_soft_kernel *kernel);
/* Runs one that sums over chunks, and adds up its first so many sums in a fixed order. */
void kerf_run_sums(const kerf_soft_member *member, kerf_soft_kernel *kernel, double *totals, size_t count);
/* Fits the tree to the places. */
void kerf_fit_tree(const kerf_soft_member *member, float paces);

/* ---- stepping.c: the guest's two calls ---- */

void kerf_group_ready(kerf_guest *guest, struct kerf_batch *batch);
void kerf_group_advance(kerf_guest *guest, struct kerf_batch *batch);

/* ---- ticks.c: between a body's own fields and the rows ---- */

void kerf_member_load(kerf_soft_member *member);
void kerf_member_store(kerf_soft_member *member);

/* ---- rigid_motion.c ---- */

/* At the start of a tick: takes a share of all motion away but the rigid motion that the body's holds allow. */
void kerf_damp(kerf_soft_member *member);
/* After a step's inner constraints: takes back the torque that they have given a free body. */
void kerf_untwist(kerf_soft_member *member);

/* ---- movers.c ---- */

void kerf_mover_ready(kerf_mover *mover, const struct kerf_batch *batch, double step);
/* Once the substep's other forces are known; and after its last small step. */
void kerf_mover_aim(kerf_mover *mover, const struct kerf_batch *batch, const kerf_soft_group *group);
void kerf_mover_hand_back(const kerf_mover *mover, struct kerf_batch *batch, const kerf_soft_group *group);
kerf_mover *kerf_mover_find(const kerf_soft_group *group, kerf_id id);

/* Any rigid body from the start of this round, as seen from an origin. Its velocities are for one small step. */
kerf_course kerf_round_course(const kerf_soft_group *group, const kerf_body *body, const kerf_mover *mover,
                              kerf_vec3 origin);

/* What a unit impulse moves a point by, along its own unit direction. */
static inline double kerf_mover_response(const kerf_mover *mover, kerf_vec3 arm, kerf_vec3 direction) {
    kerf_vec3 lever = vec3_cross(arm, direction);
    return vec3_dot(direction, vec3_mul(mover->mobility, direction)) +
           vec3_dot(lever, mat3_apply(&mover->inverse_inertia, lever));
}

/* An impulse here is one times a small step. */
static inline void kerf_mover_push(kerf_mover *mover, kerf_vec3 arm, kerf_vec3 impulse) {
    kerf_vec3 linear = vec3_mul(mover->mobility, impulse);
    kerf_vec3 angular = mat3_apply(&mover->inverse_inertia, vec3_cross(arm, impulse));
    mover->shift = vec3_add(mover->shift, linear);
    mover->pace = vec3_add(mover->pace, linear);
    mover->turn = vec3_add(mover->turn, angular);
    mover->twirl = vec3_add(mover->twirl, angular);
    mover->pushed = true;
}

/* How far its point has moved in this tick, to first order. */
static inline kerf_vec3 kerf_mover_moved(const kerf_mover *mover, kerf_vec3 arm) {
    return vec3_add(mover->shift, vec3_cross(mover->turn, arm));
}

/* A body's damping acts on its own mass alone, which would leave a heavy load to bounce on it for ever. So one that is
 * anchored damps what it bears too: this is the share to add to a force whose point has moved so far along it. */
static inline double kerf_load_damping(const kerf_soft_member *member, double moved) {
    if (!member->anchored || member->driven) return 0;
    return real_clamp(-0.2 * kerf_body_of(member)->material.damping * moved / member->group->step, -0.3, 0.3);
}

static inline void kerf_row_push(kerf_row *row, kerf_vec3 direction, double amount) {
    row->v = vec3_narrow(vec3_add_scaled(vec3_widen(row->v), direction, amount * row->w));
}

/* ---- grips.c ---- */

void kerf_grips_aim(kerf_soft_member *member);
void kerf_grips_solve(kerf_soft_member *member);

/* ---- pulls.c ---- */

/* About how fast a grab is going to close on its goal in this tick, in m/s. */
double kerf_pull_speed(const kerf_soft_grab *grab, const kerf_soft_body *body, const kerf_body *holder);
void kerf_pulls_aim(kerf_soft_member *member);
/* For a member that has any. */
void kerf_pulls_solve(kerf_soft_member *member);

/* ---- overstrain.c ---- */

void kerf_list_overstrains(kerf_soft_model *model, kerf_arena *scratch);

#endif
