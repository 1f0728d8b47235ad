/* Dynamic bodies within the small steps. Each substep's other forces, with what contacts and joints gave in the last,
 * are spread over its steps. So a soft body feels the whole weight of a stack, and the rigid solver then has only the
 * changes to make up. */
#include "character/characters.h"
#include "dynamics/islands.h"
#include "soft/solver/group.h"

void kerf_mover_ready(kerf_mover *mover, const kerf_batch *batch, double step) {
    uint32_t member = mover->member = batch->plan->seats[mover->body->awake_index].member;
    const kerf_progress *progress = &batch->progress[member];
    const kerf_inertia *inertia = &batch->inertias[member];
    mover->mobility = vec3_widen(batch->mobilities[member].linear);
    mover->inverse_inertia = (mat3){{inertia->xx, inertia->xy, inertia->xz},
                                    {inertia->xy, inertia->yy, inertia->yz},
                                    {inertia->xz, inertia->yz, inertia->zz}};
    mover->first_shift = mover->shift = vec3_widen(progress->total.linear);
    mover->first_turn = mover->turn = vec3_widen(progress->total.angular);
    mover->first_rotation = quat_normalize(quat_multiply(quat_widen(progress->turn), mover->body->rotation));
    mover->pace = vec3_scale(vec3_widen(batch->velocities[member].linear), step);
    mover->twirl = vec3_scale(vec3_widen(batch->velocities[member].angular), step);
    mover->pushed = false;
}

void kerf_mover_aim(kerf_mover *mover, const kerf_batch *batch, const kerf_soft_group *group) {
    const kerf_twist *velocity = &batch->velocities[mover->member];
    double share = 1.0 / group->steps_in_substep;
    mover->fall = vec3_scale(vec3_sub(vec3_scale(vec3_widen(velocity->linear), group->step), mover->pace), share);
    mover->wind_up = vec3_scale(vec3_sub(vec3_scale(vec3_widen(velocity->angular), group->step), mover->twirl), share);
}

/* It ends the substep where the small steps left it, but for what the rigid solver still does. */
void kerf_mover_hand_back(const kerf_mover *mover, kerf_batch *batch, const kerf_soft_group *group) {
    const kerf_twist *velocity = &batch->velocities[mover->member];
    kerf_vec3 linear = vec3_scale(mover->pace, 1 / group->step), angular = vec3_scale(mover->twirl, 1 / group->step);
    kerf_vec3 shift = vec3_add_scaled(vec3_sub(mover->shift, mover->first_shift), linear, -batch->substep);
    kerf_vec3 turn = vec3_add_scaled(vec3_sub(mover->turn, mover->first_turn), angular, -batch->substep);
    double size = vec3_length(linear) + vec3_length(angular) + vec3_length(shift) + vec3_length(turn);
    if (!mover->pushed || !(size < 10 * KERF_MAX_SPEED)) return;
    kerf_member_accelerate(batch, mover->member, vec3_sub(linear, vec3_widen(velocity->linear)),
                           vec3_sub(angular, vec3_widen(velocity->angular)));
    kerf_member_displace(batch, mover->member, shift, turn);
}

kerf_mover *kerf_mover_find(const kerf_soft_group *group, kerf_id id) {
    for (size_t low = 0, high = group->mover_count; low < high;) {
        kerf_mover *middle = &group->movers[low + (high - low) / 2];
        if (middle->body->id == id) return middle;
        if (middle->body->id < id)
            low = (size_t)(middle - group->movers) + 1;
        else
            high = (size_t)(middle - group->movers);
    }
    return NULL;
}

/* A character takes its stride only after the substeps, but has planned it by now. */
static kerf_vec3 steady_velocity(const kerf_world *world, const kerf_body *body) {
    const kerf_character *character = body->motion == KERF_KINEMATIC ? kerf_character_find(world, body->id) : NULL;
    if (!character || !character->planned) return vec3_widen(body->velocity);
    return vec3_scale(vec3_sub(character->state.position, body->position), 1 / world->dynamics.tick_time);
}

kerf_course kerf_round_course(const kerf_soft_group *group, const kerf_body *body, const kerf_mover *mover,
                              kerf_vec3 origin) {
    kerf_course course = kerf_body_course(body);
    course.center = vec3_sub(course.center, origin);
    if (!mover) {
        course.velocity = vec3_scale(steady_velocity(group->world, body), group->step);
        course.spin = vec3_scale(course.spin, group->step);
        return kerf_course_after(&course, group->done);
    }
    course.center = vec3_add(course.center, mover->shift);
    course.rotation = quat_multiply(quat_from_turn(vec3_sub(mover->turn, mover->first_turn)), mover->first_rotation);
    course.velocity = mover->pace;
    course.spin = mover->twirl;
    return course;
}
