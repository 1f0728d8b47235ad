/* Grabs, within the small steps. Each is a motor between its goal and the centre of mass of the particles that it
 * holds, which heads for the goal no faster than half of its force could stop the whole body there. */
#include "soft/solver/group.h"

#define CLOSING_RATE 20.0 /* 1/s, if its force allows */
#define TOP_SPEED 10.0    /* m/s, against its holder: what it drags must still find what is in the way */

static double closing_speed(const kerf_soft_grab *grab, double distance, double inverse_mass) {
    return real_min(real_min(CLOSING_RATE * distance, sqrt(grab->max_force * inverse_mass * distance)), TOP_SPEED);
}

double kerf_pull_speed(const kerf_soft_grab *grab, const kerf_soft_body *body, const kerf_body *holder) {
    kerf_vec3 goal = holder ? pose_apply(kerf_body_pose(holder), grab->goal) : grab->goal;
    double distance = vec3_distance(goal, vec3_add(kerf_particle_place(body, grab->particles[0]), grab->offset));
    return closing_speed(grab, distance, 1 / body->model->gauge.mass);
}

void kerf_pulls_aim(kerf_soft_member *member) {
    kerf_vec3 origin = kerf_body_of(member)->origin;
    for (kerf_pull *pull = member->pulls; pull; pull = pull->next) {
        if (!pull->holder) {
            pull->goal = vec3_sub(pull->grab->goal, origin);
            continue;
        }
        kerf_course course = kerf_round_course(member->group, pull->holder, pull->mover, origin);
        pull->arm = quat_rotate(course.rotation, vec3_sub(pull->grab->goal, course.pivot));
        pull->goal = vec3_add(course.center, pull->arm);
        pull->pace = vec3_add(course.velocity, vec3_cross(course.spin, pull->arm));
    }
}

/* The particles that a grab holds, as one. */
typedef struct handful {
    kerf_vec3 place, pace; /* of the held point: where it began this step, and how far it has come */
    double mass, free_mass;
} handful;

static handful handful_of(const kerf_soft_member *member, const kerf_soft_grab *grab) {
    const kerf_soft_rows *rows = &member->pass.model->rows;
    handful held = {0};
    for (uint32_t i = 0; i < grab->count; i++) {
        uint32_t particle = grab->particles[i];
        double mass = 1 / kerf_inverse_mass_of(kerf_body_of(member), particle);
        kerf_vec3 start = kerf_row_vector(rows->starts, particle);
        held.place = vec3_add_scaled(held.place, vec3_add(kerf_row_vector(rows->bases, particle), start), mass);
        held.pace = vec3_add_scaled(held.pace, vec3_sub(kerf_row_vector(rows->shifts, particle), start), mass);
        held.mass += mass;
        held.free_mass += rows->shifts[particle].w > 0 ? mass : 0;
    }
    held.place = vec3_add_scaled(grab->offset, held.place, 1 / held.mass);
    held.pace = vec3_scale(held.pace, 1 / held.mass);
    return held;
}

static void solve_pull(const kerf_soft_member *member, kerf_pull *pull) {
    const kerf_soft_model *model = member->pass.model;
    kerf_soft_grab *grab = pull->grab;
    kerf_mover *mover = pull->mover;
    double step = member->group->step, inverse_mass = 1 / model->gauge.mass + (mover ? mover->body->inverse_mass : 0);
    handful held = handful_of(member, grab);
    if (mover) pull->pace = vec3_add(mover->pace, vec3_cross(mover->twirl, pull->arm));
    kerf_vec3 gap = vec3_sub(pull->goal, held.place);
    pull->goal = vec3_add(pull->goal, pull->pace);

    double distance = vec3_length(gap);
    double share = distance > 0 ? real_min(closing_speed(grab, distance, inverse_mass) * step / distance, 1) : 0;
    kerf_vec3 lag = vec3_sub(vec3_add_scaled(pull->pace, gap, share), held.pace);
    double length = vec3_length(lag);
    if (!(length > 1e-30 && length < HUGE_VAL)) return;
    kerf_vec3 way = vec3_scale(lag, 1 / length);
    double mobility =
        held.free_mass / (held.mass * held.mass) + (mover ? kerf_mover_response(mover, pull->arm, way) : 0);
    if (!(mobility > 0)) return;
    double push = real_min(length / mobility, grab->max_force * step * step);
    for (uint32_t i = 0; i < grab->count; i++)
        kerf_row_push(&model->rows.shifts[grab->particles[i]], way,
                      push / (held.mass * kerf_inverse_mass_of(model->body, grab->particles[i])));
    if (mover) kerf_mover_push(mover, pull->arm, vec3_scale(way, -push));
    grab->force = vec3_add_scaled(grab->force, way, push / (step * step * member->group->step_count));
}

/* Tethers come again afterwards, or a strong hand would draw out what must not stretch. */
void kerf_pulls_solve(kerf_soft_member *member) {
    for (kerf_pull *pull = member->pulls; pull; pull = pull->next) solve_pull(member, pull);
    if (member->pass.tether_pull >= (float)KERF_SOFT_MAX_OFFSET)
        kerf_run_groups(member, member->group->kernels->solve_tethers);
}
