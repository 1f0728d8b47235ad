/* The rigid part of a soft body's motion: damping leaves it alone, and inner forces must not change it. */
#include "soft/solver/group.h"

#define ANCHOR_WEIGHT 1e6 /* bodies: what the particles that are held fast count for, together */

/* Sums over particles, weighted by mass. */
typedef struct moments {
    double mass;
    kerf_vec3 place, pace, turning;
    mat3 spread;
    double rounding; /* of the spread */
} moments;

static moments moments_from(const kerf_soft_member *member, kerf_soft_kernel *kernel) {
    double s[KERF_SUM_COUNT];
    kerf_run_sums(member, kernel, s, KERF_SUM_COUNT);
    return (moments){1,
                     vec3(s[0], s[1], s[2]),
                     vec3(s[3], s[4], s[5]),
                     vec3(s[6], s[7], s[8]),
                     {{s[9], s[12], s[14]}, {s[12], s[10], s[13]}, {s[14], s[13], s[11]}},
                     1e-5 * (s[9] + s[10] + s[11]) + 1e-20};
}

static void add_anchors(const kerf_soft_pass *pass, moments *sums) {
    const kerf_soft_body *body = pass->model->body;
    const kerf_soft_rows *rows = &pass->model->rows;
    double weight = ANCHOR_WEIGHT / (double)body->holds.count;
    for (size_t i = 0; i < body->holds.count; i++) {
        uint32_t particle = body->holds.items[i].particle;
        if (rows->bases[particle].w > 0) continue;
        kerf_vec3 arm = vec3_sub(kerf_row_vector(rows->bases, particle), vec3_widen(pass->center));
        kerf_vec3 pace = kerf_row_vector(rows->paces, particle), moment = vec3_scale(arm, weight);
        sums->mass += weight;
        sums->place = vec3_add(sums->place, moment);
        sums->pace = vec3_add_scaled(sums->pace, pace, weight);
        sums->turning = vec3_add(sums->turning, vec3_cross(moment, pace));
        sums->spread = mat3_add(sums->spread, mat3_outer(moment, arm));
    }
}

/* The rigid motion with the same momentum and angular momentum. The rounding gives a straight rope some inertia about
 * its length. */
static void fit(kerf_soft_pass *pass, const moments *sums) {
    kerf_vec3 center = vec3_scale(sums->place, 1 / sums->mass);
    mat3 spread = mat3_add(sums->spread, mat3_scale(mat3_outer(center, sums->place), -1));
    double size = spread.x.x + spread.y.y + spread.z.z + sums->rounding;
    mat3 inertia = mat3_add(mat3_diagonal(vec3_splat(size)), mat3_scale(spread, -1));
    mat3 cofactors = {vec3_cross(inertia.y, inertia.z), vec3_cross(inertia.z, inertia.x),
                      vec3_cross(inertia.x, inertia.y)};
    kerf_vec3 turning = vec3_sub(sums->turning, vec3_cross(center, sums->pace));
    double determinant = vec3_dot(inertia.x, cofactors.x);
    kerf_vec3 twirl = determinant > 0 ? vec3_scale(mat3_apply(&cofactors, turning), 1 / determinant) : VEC3_ZERO;
    pass->twirl = vec3_narrow(twirl);
    pass->drift = vec3_narrow(vec3_sub(vec3_scale(sums->pace, 1 / sums->mass), vec3_cross(twirl, center)));
}

void kerf_damp(kerf_soft_member *member) {
    double amount = kerf_body_of(member)->material.damping * member->group->world->dynamics.tick_time;
    if (amount == 0) return;
    moments sums = moments_from(member, member->group->kernels->sum_motion);
    if (member->anchored) add_anchors(&member->pass, &sums);
    fit(&member->pass, &sums);
    /* What dangles from a grab is calmed: only its travel is spared. */
    if (member->pulls && !member->anchored) {
        member->pass.twirl = (vec3f){0};
        member->pass.drift = vec3_narrow(sums.pace);
    }
    member->pass.damping = (float)(amount / (1 + amount));
    kerf_run_groups(member, member->group->kernels->damp);
}

/* Each constraint pushes from where the others have left its particles, so together they give a slight torque. A
 * balloon or a dented solid, whose stresses never cease, would roll away on it. */
void kerf_untwist(kerf_soft_member *member) {
    kerf_soft_form form = kerf_body_of(member)->form;
    if (member->anchored || form == KERF_FORM_CLOTH || form == KERF_FORM_ROPE) return;
    moments sums = moments_from(member, member->group->kernels->sum_twist);
    fit(&member->pass, &sums);
    kerf_run_groups(member, member->group->kernels->untwist);
}
