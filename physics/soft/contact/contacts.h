/* The contacts of one round. Each is a plane that may lie ahead of what it will stop, so nothing passes through it.
 * Those of particles with what they can't move are solved in lanes, and the others here, one after another. */
#ifndef KERF_SOFT_CONTACT_CONTACTS_H
#define KERF_SOFT_CONTACT_CONTACTS_H

#include "soft/contact/nearness.h"
#include "soft/solver/group.h"

typedef struct kerf_contact_plane {
    kerf_vec3 normal; /* towards the soft body */
    double offset;    /* the gap, less the parts of it that the steps change */
    double parting;   /* the most that it pushes apart in a step */
    double friction;
    double mobility; /* along the normal */
} kerf_contact_plane;

/* A blend of up to three particles. */
typedef struct kerf_contact_end {
    uint32_t particles[3], count;
    double weights[3];
} kerf_contact_end;

typedef struct kerf_rigid_contact {
    kerf_contact_plane plane;
    kerf_contact_end end;
    kerf_mover *mover; /* NULL for a body that it can't move */
    kerf_vec3 arm;     /* from the mover's centre; without one, the surface's movement in a step */
    double own_mobility;
    double push; /* in the last step */
    kerf_vec3 friction;
    double height;
} kerf_rigid_contact;

typedef struct kerf_mutual_contact {
    kerf_contact_plane plane;
    kerf_contact_end end, other_end;
    const kerf_soft_rows *other;
    double found_depth; /* at the start of the round, and a little more */
    double tolerance;
} kerf_mutual_contact;

/* These fill in a bough's lists, from the places and paces. They write to nothing else. */
void kerf_find_rigid_contacts(const kerf_soft_member *member, kerf_bough *bough);
void kerf_find_mutual_contacts(const kerf_soft_member *member, kerf_bough *bough);

void kerf_solve_rigid_contacts(const kerf_soft_member *member);
/* Returns whether any had sunk in so far that another pass is called for. */
bool kerf_solve_mutual_contacts(const kerf_soft_member *member);

/* Before and after the movers are put where the rigid solver left them. The particles that they bear go along, without
 * gaining any speed by it. */
void kerf_note_borne_particles(const kerf_soft_member *member);
void kerf_carry_borne_particles(const kerf_soft_member *member);

kerf_contact_end kerf_contact_end_of(const uint32_t particles[3], kerf_vec3 weights);

static inline kerf_vec3 kerf_end_blend(const kerf_contact_end *end, const kerf_row *rows) {
    kerf_vec3 sum = vec3_scale(kerf_row_vector(rows, end->particles[0]), end->weights[0]);
    for (uint32_t k = 1; k < end->count; k++)
        sum = vec3_add_scaled(sum, kerf_row_vector(rows, end->particles[k]), end->weights[k]);
    return sum;
}

static inline double kerf_end_mobility(const kerf_contact_end *end, const kerf_soft_rows *rows) {
    double sum = 0;
    for (uint32_t k = 0; k < end->count; k++)
        sum += end->weights[k] * end->weights[k] * rows->shifts[end->particles[k]].w;
    return sum;
}

/* The speed at which an overlap is undone, which is left in what it pushes. */
static inline double kerf_parting_speed(double depth) { return real_clamp(0.3 + 3 * depth, 0.3, 2); }

/* How far a face keeps from things, as a share of the thickness that particles keep. A curve that bulges by less than
 * the rest between two particles needs no contact with their face. */
#define KERF_FACE_SKIN 0.4
#define KERF_SEGMENT_SKIN 0.8

#endif
