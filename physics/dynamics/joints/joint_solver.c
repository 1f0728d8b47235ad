/* Each joint is solved exactly on its own: its equalities as one block, and its limits, motors and springs against the
 * mass that those leave. So a door's motor and spring feel the door about its hinge, whatever it weighs.
 *
 * The soft pass aims along the chord of the coming substep, and the rigid pass turns the velocity on to the new
 * tangent, as RATTLE does (Andersen, 1983). That is why a pendulum keeps its energy. */
#include "dynamics/joints/joint_solver.h"

#include "dynamics/joints/ends.h"

#define NO_PIVOT 1e-11 /* of a row's own response: less is left where locks or other rows already hold it */

typedef struct end_state {
    kerf_vec3 velocity, spin, mobility;
    kerf_vec3 settled_spin; /* before this substep's warm start, which may be far off */
    mat3 inverse_inertia;
} end_state;

static end_state read_end(const kerf_batch *batch, const kerf_joint_end *end, uint32_t member) {
    if (member == KERF_NONE) {
        const kerf_body *body = kerf_end_body(batch, end);
        return body ? (end_state){.velocity = vec3_widen(body->velocity),
                                  .spin = vec3_widen(body->spin),
                                  .settled_spin = vec3_widen(body->spin)}
                    : (end_state){0};
    }
    const kerf_inertia *m = &batch->inertias[member];
    mat3 inverse = {{m->xx, m->xy, m->xz}, {m->xy, m->yy, m->yz}, {m->xz, m->yz, m->zz}};
    /* The arms turn with the body, so its inertia must too, or the joint does work. */
    if (kerf_end_body(batch, end)->lock < KERF_LOCK_RX) {
        mat3 turn = mat3_from_quat(quat_widen(batch->progress[member].turn));
        inverse = mat3_multiply(mat3_multiply(turn, inverse), mat3_transpose(turn));
    }
    return (end_state){.velocity = vec3_widen(batch->velocities[member].linear),
                       .spin = vec3_widen(batch->velocities[member].angular),
                       .settled_spin = vec3_widen(batch->progress[member].unconstrained.angular),
                       .mobility = vec3_widen(batch->mobilities[member].linear),
                       .inverse_inertia = inverse};
}

static void add_row(kerf_wrench *wrench, const kerf_row *row, double impulse) {
    wrench->linear = vec3_add_scaled(wrench->linear, row->linear, impulse);
    wrench->angular_a = vec3_add_scaled(wrench->angular_a, row->angular_a, impulse);
    wrench->angular_b = vec3_add_scaled(wrench->angular_b, row->angular_b, impulse);
}

static void push_end(end_state *end, kerf_vec3 linear, kerf_vec3 angular, double sign, kerf_vec3 *spun) {
    kerf_vec3 change = vec3_scale(mat3_apply(&end->inverse_inertia, angular), sign);
    end->velocity = vec3_add_scaled(end->velocity, vec3_mul(end->mobility, linear), sign);
    end->spin = vec3_add(end->spin, change);
    *spun = vec3_add(*spun, change);
}

static void apply(kerf_joint_work *work, const kerf_wrench *wrench, end_state *a, end_state *b) {
    push_end(a, wrench->linear, wrench->angular_a, -1, &work->spun_a);
    push_end(b, wrench->linear, wrench->angular_b, 1, &work->spun_b);
    add_row(&work->applied, &(kerf_row){wrench->linear, wrench->angular_a, wrench->angular_b, .error = 0}, 1);
}

/* The added zero turns -0 into 0, as the kernels need. */
static void write_end(kerf_batch *batch, uint32_t member, const end_state *end) {
    if (member == KERF_NONE) return;
    vec3f v = vec3_narrow(end->velocity), w = vec3_narrow(end->spin);
    batch->velocities[member].linear = (vec3f){v.x + 0.0F, v.y + 0.0F, v.z + 0.0F};
    batch->velocities[member].angular = (vec3f){w.x + 0.0F, w.y + 0.0F, w.z + 0.0F};
}

/* Gaussian elimination of the equalities, on the lower triangle. */
static void eliminate(double *k, const double *own, uint32_t count, uint32_t equalities) {
    for (uint32_t e = 0; e < equalities; e++) {
        double *pivot = &k[e * count + e];
        *pivot = *pivot > NO_PIVOT * own[e] ? 1 / *pivot : 0;
        for (uint32_t i = count; --i > e;) {
            double factor = k[i * count + e] * *pivot;
            for (uint32_t j = e + 1; j <= i; j++) k[i * count + j] -= factor * k[j * count + e];
            k[i * count + e] = factor;
        }
    }
    for (uint32_t i = equalities; i < count; i++) {
        if (k[i * count + i] <= NO_PIVOT * own[i]) k[i * count + i] = 0;
        for (uint32_t j = equalities; j < i; j++) k[j * count + i] = k[i * count + j];
    }
}

static double trace(const mat3 *m) { return m->x.x + m->y.y + m->z.z; }

/* Lays the rows out for where the bodies now are. */
static void refresh(const kerf_batch *batch, kerf_joint_work *work, const end_state *a, const end_state *b) {
    kerf_joint *joint = work->joint;
    kerf_vec3 mobility = vec3_add(a->mobility, b->mobility);
    kerf_joint_rows(joint, kerf_end_pose(batch, &joint->a, work->member_a),
                    kerf_end_pose(batch, &joint->b, work->member_b), vec3_largest(mobility), &work->set);
    const kerf_row *rows = work->set.rows;
    uint32_t count = work->set.count;
    work->equalities = 0;
    /* What each row's response would be in the freest direction. Its real one may be nothing but rounding. */
    double own[KERF_MAX_JOINT_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        work->equalities += rows[i].kind == KERF_ROW_EQUAL;
        own[i] = vec3_length_squared(rows[i].linear) * vec3_largest(mobility) +
                 vec3_length_squared(rows[i].angular_a) * trace(&a->inverse_inertia) +
                 vec3_length_squared(rows[i].angular_b) * trace(&b->inverse_inertia);
        kerf_vec3 linear = vec3_mul(mobility, rows[i].linear);
        kerf_vec3 turn_a = mat3_apply(&a->inverse_inertia, rows[i].angular_a),
                  turn_b = mat3_apply(&b->inverse_inertia, rows[i].angular_b);
        for (uint32_t j = 0; j <= i; j++)
            work->matrix[i * count + j] = vec3_dot(rows[j].linear, linear) + vec3_dot(rows[j].angular_a, turn_a) +
                                          vec3_dot(rows[j].angular_b, turn_b);
    }
    eliminate(work->matrix, own, count, work->equalities);
}

/* The bodies have been given `applied` again with their warm start, along the rows as they were. This makes it what
 * the forces give along the rows as they are. */
static void warm_start(kerf_joint_work *work, double substep, end_state *a, end_state *b) {
    kerf_wrench missing = {.linear = vec3_negate(work->applied.linear)};
    a->spin = vec3_sub(a->spin, work->spun_a);
    b->spin = vec3_sub(b->spin, work->spun_b);
    work->spun_a = work->spun_b = work->applied.angular_a = work->applied.angular_b = VEC3_ZERO;
    for (const kerf_row *row = work->set.rows; row < work->set.rows + work->set.count; row++)
        add_row(&missing, row, work->joint->forces[row->place] * substep);
    apply(work, &missing, a, b);
}

/* One pass over one joint, in impulses. */
typedef struct pass {
    const kerf_joint_work *work;
    double substep, mending_share;
    bool soft;
    double speeds[KERF_MAX_JOINT_ROWS], impulses[KERF_MAX_JOINT_ROWS];
} pass;

/* How much of an error a substep mends. */
static double mending(const pass *p, double error) {
    double stiff = real_clamp(error, -p->work->stiff_error, p->work->stiff_error);
    return p->mending_share * KERF_JOINT_PUSH *
           real_clamp(stiff + KERF_JOINT_SLOW_SHARE * (error - stiff), -KERF_JOINT_MAX_ERROR, KERF_JOINT_MAX_ERROR);
}

static kerf_vec3 swerve(kerf_vec3 spin, kerf_vec3 arm, double substep) {
    return vec3_length_squared(spin) * substep * substep < KERF_JOINT_MAX_TURN * KERF_JOINT_MAX_TURN
               ? vec3_cross(spin, vec3_cross(spin, arm))
               : VEC3_ZERO;
}

/* How the gap between the anchors accelerates while nothing acts on the bodies. */
static kerf_vec3 gap_acceleration(const kerf_joint_work *work, const end_state *a, const end_state *b, double substep) {
    const kerf_row_set *set = &work->set;
    kerf_joint_type type = work->joint->type;
    if (type == KERF_JOINT_SLIDER || type == KERF_JOINT_WHEEL) return VEC3_ZERO;
    kerf_vec3 sum =
        vec3_sub(swerve(b->settled_spin, set->arm_b, substep), swerve(a->settled_spin, set->arm_a, substep));
    if (type != KERF_JOINT_DISTANCE) return sum;
    kerf_vec3 velocity = vec3_sub(vec3_add(b->velocity, vec3_cross(b->spin, set->arm_b)),
                                  vec3_add(a->velocity, vec3_cross(a->spin, set->arm_a)));
    kerf_vec3 along = set->rows[0].linear;
    double square = vec3_length_squared(vec3_reject(velocity, along)),
           reach = KERF_JOINT_MAX_TURN * set->distance / substep;
    return square < reach * reach ? vec3_add_scaled(sum, along, square / set->distance) : sum;
}

/* Each row's speed, less what it should be. */
static void measure(pass *p, const end_state *a, const end_state *b) {
    const kerf_row_set *set = &p->work->set;
    kerf_vec3 relative = vec3_sub(b->velocity, a->velocity);
    kerf_vec3 chord =
        p->soft ? vec3_add_scaled(relative, gap_acceleration(p->work, a, b, p->substep), 0.5 * p->substep) : relative;
    double rate = 1 / p->substep;
    for (uint32_t i = 0; i < set->count; i++) {
        const kerf_row *row = &set->rows[i];
        double speed = vec3_dot(row->linear, row->kind <= KERF_ROW_LIMIT ? chord : relative) +
                       vec3_dot(row->angular_b, b->spin) - vec3_dot(row->angular_a, a->spin);
        if (row->kind == KERF_ROW_MOTOR) speed -= row->speed;
        if (row->kind == KERF_ROW_LIMIT && row->error > 0)
            speed += row->error * rate;
        else if (row->kind <= KERF_ROW_LIMIT && p->soft)
            speed += mending(p, row->error) * rate;
        p->speeds[i] = speed;
        p->impulses[i] = p->work->joint->forces[row->place] * p->substep;
    }
}

static void set_impulse(pass *p, uint32_t i, double impulse) {
    uint32_t count = p->work->set.count;
    for (uint32_t j = p->work->equalities; j < count; j++)
        p->speeds[j] += p->work->matrix[i * count + j] * (impulse - p->impulses[i]);
    p->impulses[i] = impulse;
}

/* Explicit while the substep resolves it, which loses no energy; implicit as it grows too stiff for that. */
static double spring_impulse(const pass *p, const kerf_row *row, double response, double free_speed) {
    const kerf_spring *spring = row->spring;
    double omega = 2 * KERF_PI * spring->frequency, h = p->substep;
    /* The mass that a frequency refers to is settled once. A stiffness that changed with the pose would do work. */
    double *mass = &p->work->joint->spring_masses[row->place - KERF_FORCE_SPRING];
    if (*mass == 0) *mass = 1 / response;
    double stiffness = spring->stiffness + omega * omega * *mass;
    double damping = spring->damping + 2 * spring->damping_ratio * sqrt(stiffness * *mass);
    damping += stiffness * h * real_min(stiffness * response * h * h, 1);
    return -h * (stiffness * row->error + damping * free_speed) / (1 + h * damping * response);
}

static void limit_bundle(pass *p, uint32_t last) {
    const kerf_row *row = &p->work->set.rows[last];
    double square = 0, most = row->max_force * p->substep;
    for (uint32_t i = last + 1 - row->bundle; i <= last; i++) square += p->impulses[i] * p->impulses[i];
    for (uint32_t i = last + 1 - row->bundle; i <= last && square > most * most; i++)
        set_impulse(p, i, p->impulses[i] * most / sqrt(square));
}

static void solve_control(pass *p, uint32_t i) {
    const kerf_row *row = &p->work->set.rows[i];
    double response = p->work->matrix[i * p->work->set.count + i];
    if (row->kind == KERF_ROW_SPRING && !p->soft) return;
    double impulse = 0;
    if (response > 0) {
        double free_speed = p->speeds[i] - response * p->impulses[i];
        impulse = row->kind == KERF_ROW_SPRING ? spring_impulse(p, row, response, free_speed) : -free_speed / response;
    }
    if (row->kind == KERF_ROW_LIMIT)
        impulse = real_max(p->soft && row->error <= 0 ? KERF_JOINT_KEEP * impulse : impulse, 0);
    set_impulse(p, i, impulse);
    if (row->bundle) limit_bundle(p, i);
}

static void solve(const kerf_batch *batch, kerf_joint_work *work, bool soft, end_state *a, end_state *b) {
    const double substep = batch->substep;
    pass p = {.work = work, .substep = substep, .mending_share = kerf_mending_share(batch->dynamics), .soft = soft};
    measure(&p, a, b);
    const double *k = work->matrix;
    const uint32_t count = work->set.count, equalities = work->equalities;
    for (uint32_t e = 0; e < equalities; e++)
        for (uint32_t i = e + 1; i < count; i++) p.speeds[i] -= k[i * count + e] * p.speeds[e];
    for (int round = 0; round < (count > equalities + 1 ? 2 : 1); round++)
        for (uint32_t i = equalities; i < count; i++) solve_control(&p, i);

    /* Only an equality's own share is soft, and not its reaction to the later rows: they were solved as if it held. */
    double *forces = work->joint->forces;
    const kerf_row *rows = work->set.rows;
    for (uint32_t e = equalities; e--;) {
        double own = p.impulses[e] - p.speeds[e] * k[e * count + e], reaction = 0;
        for (uint32_t j = e + 1; j < count; j++) {
            own += k[j * count + e] * forces[rows[j].place] * substep;
            reaction += k[j * count + e] * p.impulses[j];
        }
        p.impulses[e] = (soft ? KERF_JOINT_KEEP * own : own) - reaction;
    }
    kerf_wrench wrench = {0};
    for (uint32_t i = 0; i < count; i++) {
        double *force = &forces[rows[i].place], before = *force;
        *force = fabs(p.impulses[i]) < KERF_MAX_FORCE * substep ? p.impulses[i] / substep : 0;
        add_row(&wrench, &rows[i], (*force - before) * substep);
    }
    apply(work, &wrench, a, b);
}

static void start_joint(const kerf_batch *batch, kerf_joint_work *work, end_state *a, end_state *b) {
    work->joint->force = work->joint->torque = VEC3_ZERO;
    refresh(batch, work, a, b);
    warm_start(work, batch->substep, a, b);
}

static void solve_joint(const kerf_batch *batch, kerf_joint_work *work, end_state *a, end_state *b) {
    warm_start(work, batch->substep, a, b);
    solve(batch, work, true, a, b);
}

static void relax_joint(const kerf_batch *batch, kerf_joint_work *work, end_state *a, end_state *b) {
    refresh(batch, work, a, b);
    solve(batch, work, false, a, b);
    kerf_joint *joint = work->joint;
    kerf_vec3 moment = vec3_sub(work->applied.angular_b, vec3_cross(work->set.arm_b, work->applied.linear));
    joint->force = vec3_add_scaled(joint->force, work->applied.linear, 1 / batch->dynamics->tick_time);
    joint->torque = vec3_add_scaled(joint->torque, moment, 1 / batch->dynamics->tick_time);
    if (vec3_length(joint->force) + vec3_length(joint->torque) + fabs(joint->coordinate) < KERF_MAX_FORCE) return;
    joint->force = joint->torque = VEC3_ZERO; /* Something has overflowed, and must not reach a save. */
    joint->coordinate = 0;
}

typedef void joint_step(const kerf_batch *batch, kerf_joint_work *work, end_state *a, end_state *b);

static inline void each_joint(const kerf_joint_stage *stage, size_t first, size_t end, joint_step *step) {
    for (kerf_joint_work *work = stage->joints + first; work < stage->joints + end; work++) {
        end_state a = read_end(stage->batch, &work->joint->a, work->member_a),
                  b = read_end(stage->batch, &work->joint->b, work->member_b);
        step(stage->batch, work, &a, &b);
        write_end(stage->batch, work->member_a, &a);
        write_end(stage->batch, work->member_b, &b);
    }
}

void kerf_joints_start(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    each_joint(context, first, end, start_joint);
}

void kerf_joints_solve(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    each_joint(context, first, end, solve_joint);
}

void kerf_joints_relax(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    each_joint(context, first, end, relax_joint);
}

/* A kinematic body is free to give energy. */
static double stiff_error(const kerf_batch *batch, const kerf_joint *joint) {
    const kerf_body *a = kerf_end_body(batch, &joint->a), *b = kerf_end_body(batch, &joint->b);
    if (b->motion == KERF_KINEMATIC || (a && a->motion == KERF_KINEMATIC)) return KERF_JOINT_MAX_ERROR;
    return KERF_JOINT_STIFF_ERROR + kerf_joint_acceleration(joint, a, b) * kerf_joint_stretchiness(batch);
}

void kerf_joints_load(kerf_joint_stage *stage) {
    kerf_batch *batch = stage->batch;
    kerf_arena *arena = kerf_batch_arena(batch);
    stage->joints = KERF_ARENA_NEW(arena, kerf_joint_work, stage->count);
    for (size_t i = 0; i < stage->count; i++) {
        kerf_joint *joint = &batch->dynamics->joints.items[stage->entries[i].index];
        size_t rows = kerf_joint_row_bound(joint);
        stage->joints[i] = (kerf_joint_work){.joint = joint,
                                             .member_a = kerf_end_member(batch, &joint->a),
                                             .member_b = kerf_end_member(batch, &joint->b),
                                             .stiff_error = stiff_error(batch, joint),
                                             .set.rows = KERF_ARENA_NEW(arena, kerf_row, rows),
                                             .matrix = KERF_ARENA_NEW(arena, double, rows *rows)};
    }
}
