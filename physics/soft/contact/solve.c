/* Solves the contacts that move two things, with Coulomb friction on what they have slid in the step. */
#include "soft/contact/contacts.h"

kerf_contact_end kerf_contact_end_of(const uint32_t particles[3], kerf_vec3 weights) {
    kerf_contact_end end = {.particles = {particles[0]}};
    if (particles[1] == particles[2]) weights = vec3(weights.x, weights.y + weights.z, 0);
    for (int k = 0; k < 3; k++) {
        if (!(vec3_at(weights, k) > 0)) continue;
        end.particles[end.count] = particles[k];
        end.weights[end.count++] = vec3_at(weights, k);
    }
    return end;
}

static void push_end(const kerf_contact_end *end, kerf_row *shifts, kerf_vec3 impulse, double sign) {
    for (uint32_t k = 0; k < end->count; k++)
        kerf_row_push(&shifts[end->particles[k]], impulse, sign * end->weights[k]);
}

/* Not above 0 while the plane doesn't press. */
static double overlap(const kerf_contact_plane *plane, kerf_vec3 apart, double done) {
    return -(vec3_dot(plane->normal, apart) + plane->offset) - real_max(plane->depth - done * plane->ease, 0);
}

static void solve_rigid(const kerf_rigid_contact *contact, const kerf_soft_rows *rows, double done) {
    const kerf_contact_plane *plane = &contact->plane;
    kerf_mover *mover = contact->mover;
    kerf_vec3 shift = kerf_end_blend(&contact->end, rows->shifts);
    kerf_vec3 moved = mover ? kerf_mover_moved(mover, contact->arm) : vec3_scale(contact->arm, done);
    double depth = overlap(plane, vec3_sub(shift, moved), done);
    if (!(depth > 0)) return;
    double push = depth / plane->mobility;
    kerf_vec3 slide = mover ? vec3_add(mover->pace, vec3_cross(mover->twirl, contact->arm)) : contact->arm;
    kerf_vec3 slip = vec3_sub(vec3_sub(shift, kerf_end_blend(&contact->end, rows->starts)), slide);
    slip = vec3_reject(slip, plane->normal);
    kerf_vec3 impulse = vec3_scale(plane->normal, push);
    double square = vec3_length_squared(slip);
    /* The response is that of the whole slip, so it holds the square of its length. */
    double response = contact->own_mobility * square + (mover ? kerf_mover_response(mover, contact->arm, slip) : 0);
    if (response > 1e-60)
        impulse = vec3_add_scaled(impulse, slip, -real_min(square / response, plane->friction * push / sqrt(square)));
    push_end(&contact->end, rows->shifts, impulse, 1);
    if (mover) kerf_mover_push(mover, contact->arm, vec3_negate(impulse));
}

static void solve_mutual(const kerf_mutual_contact *contact, const kerf_soft_rows *rows, double done) {
    const kerf_contact_plane *plane = &contact->plane;
    kerf_vec3 apart = vec3_sub(kerf_end_blend(&contact->end, rows->shifts),
                               kerf_end_blend(&contact->other_end, contact->other->shifts));
    double depth = overlap(plane, apart, done);
    if (!(depth > 0)) return;
    kerf_vec3 before = vec3_sub(kerf_end_blend(&contact->end, rows->starts),
                                kerf_end_blend(&contact->other_end, contact->other->starts));
    kerf_vec3 slip = vec3_reject(vec3_sub(apart, before), plane->normal);
    double grip = real_min(plane->friction * depth / (vec3_length(slip) + 1e-30), 1);
    kerf_vec3 impulse = vec3_scale(vec3_add_scaled(vec3_scale(plane->normal, depth), slip, -grip), 1 / plane->mobility);
    push_end(&contact->end, rows->shifts, impulse, 1);
    push_end(&contact->other_end, contact->other->shifts, impulse, -1);
}

void kerf_solve_rigid_contacts(const kerf_soft_member *member) {
    const kerf_soft_model *model = member->pass.model;
    for (const kerf_bough *bough = model->tree.boughs; bough < model->tree.boughs + model->tree.bough_count; bough++)
        for (size_t i = 0; i < bough->rigid.count; i++)
            solve_rigid(&bough->rigid.items[i], &model->rows, member->pass.steps_done);
}

void kerf_solve_mutual_contacts(const kerf_soft_member *member) {
    const kerf_soft_model *model = member->pass.model;
    for (const kerf_bough *bough = model->tree.boughs; bough < model->tree.boughs + model->tree.bough_count; bough++)
        for (size_t i = 0; i < bough->mutual.count; i++)
            solve_mutual(&bough->mutual.items[i], &model->rows, member->pass.steps_done);
}
