/* Solves the contacts that move two things, with Coulomb friction on what they have slid in the step. */
#include "soft/contact/contacts.h"

enum { MAX_PASSES = 24, PASS_BUDGET = 4096 /* contacts, over all the passes of a step */ };

/* Passes end once they move the movers by less than a speed, or than a share of what the first did. */
#define SETTLED_SPEED 1e-3
#define SETTLED_SHARE 0.01

#define EACH_CONTACT(type, contact, model, list)                                                                       \
    for (const kerf_bough *bough = (model)->tree.boughs; bough < (model)->tree.boughs + (model)->tree.bough_count;     \
         bough++)                                                                                                      \
        for (type *contact = bough->list.items; contact && contact < bough->list.items + bough->list.count; contact++)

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

static void push_end(const kerf_contact_end *end, kerf_row *shifts, kerf_vec3 impulse, double scale) {
    for (uint32_t k = 0; k < end->count; k++)
        kerf_row_push(&shifts[end->particles[k]], impulse, scale * end->weights[k]);
}

static inline double overlap(const kerf_contact_plane *plane, kerf_vec3 apart) {
    return -(vec3_dot(plane->normal, apart) + plane->offset);
}

/* A contact never parts two things faster than its own slow speed, so no overlap or conflict can throw them. */
static inline double allowed(const kerf_contact_plane *plane, double depth, kerf_vec3 moved) {
    return real_min(depth, plane->parting - vec3_dot(plane->normal, moved));
}

/* The particles' shift, less the surface's. */
static inline kerf_vec3 rigid_apart(const kerf_rigid_contact *contact, const kerf_soft_rows *rows, double done) {
    kerf_vec3 moved = contact->mover ? kerf_mover_moved(contact->mover, contact->arm) : vec3_scale(contact->arm, done);
    return vec3_sub(kerf_end_blend(&contact->end, rows->shifts), moved);
}

static inline kerf_vec3 moved_in_step(const kerf_rigid_contact *contact, const kerf_soft_rows *rows) {
    return vec3_sub(kerf_end_blend(&contact->end, rows->shifts), kerf_end_blend(&contact->end, rows->starts));
}

/* The same, less the surface's. */
static inline kerf_vec3 moved_past(const kerf_rigid_contact *contact, const kerf_soft_rows *rows) {
    const kerf_mover *mover = contact->mover;
    return vec3_sub(moved_in_step(contact, rows),
                    mover ? vec3_add(mover->pace, vec3_cross(mover->twirl, contact->arm)) : contact->arm);
}

static inline void push_rigid(const kerf_rigid_contact *contact, const kerf_soft_rows *rows, kerf_vec3 impulse) {
    push_end(&contact->end, rows->shifts, impulse, 1);
    if (contact->mover) kerf_mover_push(contact->mover, contact->arm, vec3_negate(impulse));
}

/* These two return how far they moved the mover. */
static double press(kerf_rigid_contact *contact, const kerf_soft_rows *rows, double done) {
    double depth = overlap(&contact->plane, rigid_apart(contact, rows, done));
    if (!(depth > 0) && contact->push == 0) return 0;
    if (depth > 0) depth = allowed(&contact->plane, depth, moved_past(contact, rows));
    double change = real_max(depth / contact->plane.mobility, -contact->push);
    contact->push += change;
    push_rigid(contact, rows, vec3_scale(contact->plane.normal, change));
    return fabs(change) * (contact->plane.mobility - contact->own_mobility);
}

static double rub(kerf_rigid_contact *contact, const kerf_soft_rows *rows) {
    const kerf_mover *mover = contact->mover;
    kerf_vec3 slip = vec3_reject(moved_past(contact, rows), contact->plane.normal);
    double square = vec3_length_squared(slip) + 1e-200;
    double response = mover ? kerf_mover_response(mover, contact->arm, slip) / square : 0;
    kerf_vec3 friction = vec3_add_scaled(contact->friction, slip, -1 / (contact->own_mobility + response + 1e-20));
    double grip = contact->plane.friction * contact->push, wanted = vec3_length_squared(friction);
    if (wanted > grip * grip) friction = vec3_scale(friction, grip / sqrt(wanted));
    kerf_vec3 change = vec3_sub(friction, contact->friction);
    contact->friction = friction;
    push_rigid(contact, rows, change);
    return vec3_largest(vec3_abs(change)) * response;
}

static void damp_loads(const kerf_soft_member *member) {
    const kerf_soft_rows *rows = &member->pass.model->rows;
    EACH_CONTACT (const kerf_rigid_contact, contact, member->pass.model, rigid) {
        if (!contact->mover || !(contact->push > 0)) continue;
        double share = kerf_load_damping(member, -vec3_dot(contact->plane.normal, moved_in_step(contact, rows)));
        kerf_mover_push(contact->mover, contact->arm, vec3_scale(contact->plane.normal, -share * contact->push));
    }
}

/* Friction waits until all have pressed, or it would take the tilt between two pushes for a slip, and a box would
 * creep. A light mover needs many passes: with too few, friction feeds the sway of what stands on it. */
void kerf_solve_rigid_contacts(const kerf_soft_member *member) {
    const kerf_soft_model *model = member->pass.model;
    double enough = SETTLED_SPEED * member->group->step;
    size_t work = 0;
    for (int pass = 0; pass < MAX_PASSES && work < PASS_BUDGET; pass++) {
        double moved = 0;
        EACH_CONTACT (kerf_rigid_contact, contact, model, rigid) {
            if (!pass) {
                contact->push = 0;
                contact->friction = VEC3_ZERO;
            }
            moved += press(contact, &model->rows, member->pass.steps_done);
            work++;
        }
        EACH_CONTACT (kerf_rigid_contact, contact, model, rigid)
            if (contact->push > 0 || !vec3_is_zero(contact->friction)) moved += rub(contact, &model->rows);
        if (!pass) enough = real_max(enough, SETTLED_SHARE * moved);
        if (!(moved > enough)) break;
    }
    if (member->anchored) damp_loads(member);
}

static bool is_borne(const kerf_rigid_contact *contact) {
    return contact->mover && contact->push > 0 && contact->own_mobility > 0 && contact->end.count == 1;
}

void kerf_note_borne_particles(const kerf_soft_member *member) {
    EACH_CONTACT (kerf_rigid_contact, contact, member->pass.model, rigid)
        if (is_borne(contact))
            contact->height = vec3_dot(contact->plane.normal, rigid_apart(contact, &member->pass.model->rows, 0));
}

void kerf_carry_borne_particles(const kerf_soft_member *member) {
    const kerf_soft_rows *rows = &member->pass.model->rows;
    EACH_CONTACT (kerf_rigid_contact, contact, member->pass.model, rigid) {
        if (!is_borne(contact)) continue;
        double lack = contact->height - vec3_dot(contact->plane.normal, rigid_apart(contact, rows, 0));
        push_end(&contact->end, rows->shifts, contact->plane.normal, lack / contact->own_mobility);
        push_end(&contact->end, rows->starts, contact->plane.normal, lack / contact->own_mobility);
    }
}

/* Returns whether it had sunk in. */
static bool solve_mutual(const kerf_mutual_contact *contact, const kerf_soft_rows *rows) {
    const kerf_contact_plane *plane = &contact->plane;
    kerf_vec3 apart = vec3_sub(kerf_end_blend(&contact->end, rows->shifts),
                               kerf_end_blend(&contact->other_end, contact->other->shifts));
    double depth = overlap(plane, apart), sunk = depth - contact->found_depth;
    if (!(depth > 0)) return false;
    kerf_vec3 before = vec3_sub(kerf_end_blend(&contact->end, rows->starts),
                                kerf_end_blend(&contact->other_end, contact->other->starts));
    /* What has sunk in within the round goes at once, before the next round could take it for the other side. */
    depth = real_max(real_max(allowed(plane, depth, vec3_sub(apart, before)), sunk), 0);
    kerf_vec3 slip = vec3_reject(vec3_sub(apart, before), plane->normal);
    double grip = real_min(plane->friction * depth / (vec3_length(slip) + 1e-30), 1);
    kerf_vec3 impulse = vec3_scale(vec3_add_scaled(vec3_scale(plane->normal, depth), slip, -grip), 1 / plane->mobility);
    push_end(&contact->end, rows->shifts, impulse, 1);
    push_end(&contact->other_end, contact->other->shifts, impulse, -1);
    return sunk > contact->tolerance;
}

bool kerf_solve_mutual_contacts(const kerf_soft_member *member) {
    bool sunk = false;
    const kerf_soft_model *model = member->pass.model;
    EACH_CONTACT (const kerf_mutual_contact, contact, model, mutual) sunk |= solve_mutual(contact, &model->rows);
    return sunk;
}
