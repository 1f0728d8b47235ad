/* Particles that are attached to rigid bodies, and the stays between attachments. */
#include "soft/solver/group.h"

/* In m/s: how fast a particle catches up with a body that was put elsewhere, and a stay takes in what it has lost. */
#define CATCHING_UP 20.0
#define TAKING_IN 1.0

/* A particle on a body that it can't move just gets the pace that takes it along. */
static void aim_grip(kerf_soft_member *member, const kerf_hold *hold, kerf_grip *grip) {
    const kerf_soft_rows *rows = &member->pass.model->rows;
    kerf_course course = kerf_round_course(member->group, grip->body, grip->mover, kerf_body_of(member)->origin);
    kerf_vec3 local = vec3_sub(hold->point, course.pivot), base = kerf_row_vector(rows->bases, hold->particle);
    double steps = member->pass.round_steps;
    grip->arm = quat_rotate(course.rotation, local);
    kerf_vec3 point = vec3_sub(vec3_add(course.center, grip->arm), base);
    grip->slip = vec3_sub(kerf_row_vector(rows->shifts, hold->particle), point);
    double distance = vec3_length(grip->slip), most = CATCHING_UP * member->group->step * steps;
    grip->catch_up = vec3_scale(grip->slip, (distance > most ? most / distance : 1) / steps);
    if (grip->mover) {
        grip->anchor = vec3_sub(point, kerf_mover_moved(grip->mover, grip->arm));
        if (distance <= most) grip->slip = grip->catch_up = VEC3_ZERO;
        return;
    }
    kerf_vec3 swing = vec3_sub(quat_rotate(kerf_course_rotation(&course, steps), local), grip->arm);
    rows->paces[hold->particle].v =
        vec3_narrow(vec3_sub(vec3_add_scaled(course.velocity, swing, 1 / steps), grip->catch_up));
}

/* From the soft body's origin. */
static kerf_vec3 place_of(const kerf_soft_member *member, uint32_t hold) {
    const kerf_soft_rows *rows = &member->pass.model->rows;
    const kerf_grip *grip = &member->grips[hold];
    uint32_t particle = kerf_body_of(member)->holds.items[hold].particle;
    kerf_vec3 shift = grip->mover ? vec3_add(grip->anchor, kerf_mover_moved(grip->mover, grip->arm))
                                  : kerf_row_vector(rows->shifts, particle);
    return vec3_add(kerf_row_vector(rows->bases, particle), shift);
}

void kerf_grips_aim(kerf_soft_member *member) {
    const kerf_soft_model *model = member->pass.model;
    for (size_t i = 0; model->holder_count && i < model->body->holds.count; i++)
        if (member->grips[i].body) aim_grip(member, &model->body->holds.items[i], &member->grips[i]);
    for (size_t i = 0; i < model->stay_count; i++) {
        const kerf_stay *stay = &model->stays[i];
        member->stay_excess[i] =
            vec3_distance(place_of(member, stay->holds[0]), place_of(member, stay->holds[1])) - stay->length;
    }
}

static void solve_stay(const kerf_soft_member *member, size_t index) {
    const kerf_stay *stay = &member->pass.model->stays[index];
    const kerf_grip *ends[2] = {&member->grips[stay->holds[0]], &member->grips[stay->holds[1]]};
    if (!ends[0]->body || (!ends[1]->body && kerf_body_of(member)->holds.items[stay->holds[1]].body)) return;
    kerf_vec3 span = vec3_sub(place_of(member, stay->holds[1]), place_of(member, stay->holds[0]));
    double allowed =
        real_max(member->stay_excess[index] - TAKING_IN * member->group->step * member->pass.steps_done, 0);
    double stretch = vec3_length(span) - stay->length - allowed, mobility = 0;
    if (!(stretch > 0)) return;
    span = vec3_normalize(span);
    for (size_t k = 0; k < 2; k++)
        mobility += ends[k]->mover ? kerf_mover_response(ends[k]->mover, ends[k]->arm, span) : 0;
    for (size_t k = 0; k < 2 && mobility > 1e-20; k++)
        if (ends[k]->mover)
            kerf_mover_push(ends[k]->mover, ends[k]->arm, vec3_scale(span, (k ? -stretch : stretch) / mobility));
}

static void solve_grip(const kerf_soft_member *member, const kerf_grip *grip, kerf_row *shift) {
    const kerf_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    kerf_vec3 anchor = vec3_add(grip->anchor, vec3_add_scaled(grip->slip, grip->catch_up, -member->pass.steps_done)),
              total = VEC3_ZERO;
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 error = vec3_sub(vec3_add(anchor, kerf_mover_moved(grip->mover, grip->arm)), vec3_widen(shift->v));
        double pull = vec3_dot(error, axes[k]) / (shift->w + kerf_mover_response(grip->mover, grip->arm, axes[k]));
        kerf_row_push(shift, axes[k], pull);
        kerf_mover_push(grip->mover, grip->arm, vec3_scale(axes[k], -pull));
        total = vec3_add_scaled(total, axes[k], -pull);
    }
    kerf_vec3 moved = vec3_add(grip->mover->pace, vec3_cross(grip->mover->twirl, grip->arm));
    kerf_mover_push(grip->mover, grip->arm,
                    vec3_scale(total, kerf_load_damping(member, vec3_dot(vec3_normalize(total), moved))));
}

void kerf_grips_solve(kerf_soft_member *member) {
    const kerf_soft_model *model = member->pass.model;
    if (!model->holder_count || !member->group->mover_count) return;
    for (size_t i = 0; i < model->stay_count; i++) solve_stay(member, i);
    for (size_t i = 0; i < model->body->holds.count; i++)
        if (member->grips[i].mover)
            solve_grip(member, &member->grips[i], &model->rows.shifts[model->body->holds.items[i].particle]);
}
