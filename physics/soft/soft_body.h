/* What a soft body holds, and the calls between those who make and cut it and the solver.
 *
 * All that shapes a later step is in the fields below, and a save holds each unless it says otherwise. Whatever the
 * solver derives (edges, hinges, colours, tethers, trees) follows from them alone, in the order of the arrays: so a
 * save keeps that order, and every float's bits.
 *
 * The solver needs indices in range, no index twice in one element, and finite numbers within the limits here. It
 * copes with slivers, elements of no size, very light particles and particles that no element uses. */
#ifndef KERF_SOFT_SOFT_BODY_H
#define KERF_SOFT_SOFT_BODY_H

#include "geometry/bvh.h"
#include "kerf/world.h"

/* The solver keeps a body within these, so a save that is past them is damaged. */
#define KERF_SOFT_MAX_OFFSET 4e6  /* metres from its origin to a particle, along each axis */
#define KERF_SOFT_MAX_STEPS 256   /* small steps in a tick that a body may ask for */
#define KERF_SOFT_MAX_PLASTIC 2.0 /* each number of a tetrahedron's plastic strain, either way */

typedef enum kerf_soft_form {
    KERF_FORM_CLOTH,   /* triangles that stretch, shear and bend. An edge may have any number of them */
    KERF_FORM_BALLOON, /* the same, closed and counter-clockwise from outside, around a gas */
    KERF_FORM_ROPE,    /* segments, which bend where just two meet */
    KERF_FORM_SOLID,   /* tetrahedra; the triangles are their closed surface, counter-clockwise from outside */
    KERF_FORM_FRAME    /* segments as beams; triangles, if any, are a skin that collides and bears no load */
} kerf_soft_form;

typedef struct kerf_particle {
    vec3f position; /* from the body's origin, in the world's axes */
    float mass;     /* kg, above 0, even if it is held */
    vec3f velocity; /* within KERF_MAX_SPEED along each axis */
    vec3f rest;     /* where it lies in the unstrained material, in any frame that the whole body shares */
} kerf_particle;

/* A pin, or an attachment. A particle has at most one. */
typedef struct kerf_hold {
    uint32_t particle;
    kerf_id body;    /* a rigid body, which feels the pull. 0 is a pin, which keeps the particle's velocity */
    kerf_vec3 point; /* in that body's frame. A hold on a body that is gone does nothing */
} kerf_hold;

/* A piece of rope, or a beam. They collide in a body that has no triangles. */
typedef struct kerf_segment {
    uint32_t particles[2];
    float length; /* unstrained. Yielding changes it, within a tenth and ten times the distance at rest */
    /* A beam's own; a rope's come from its material. Strains are shares of the distance at rest, and 0 is never. */
    float stiffness; /* N/m; 0 is as stiff as the solver can make it */
    float yield_strain, break_strain;
} kerf_segment;

typedef struct kerf_soft_triangle {
    uint32_t particles[3];
} kerf_soft_triangle;

/* Both arrays are in the frame of the rest positions, so the parts of a cut one copy them as they are. */
typedef struct kerf_tetrahedron {
    uint32_t particles[4]; /* in either winding */
    float plastic[6];      /* the strain that stays: xx, yy, zz, xy, xz, yz. Starts as zeros */
    float turn[4];         /* the rotation from rest to the world. All zeros has the solver find it */
} kerf_tetrahedron;

/* Defaults that suit the solver stand in brackets. Every number is at least 0 and at most 1e15. */
typedef struct kerf_soft_material {
    double thickness; /* metres that particles rest from what they touch; at least KERF_MIN_SIZE [0.01] */
    double friction;  /* [0.6] */
    double damping;   /* 1/s: how fast all motion but the body's rigid motion dies [cloth, rope 1; others 4] */

    /* Cloth and balloons: N/m, the tension across a metre at a strain of 1. Rope: N, the same for the whole rope.
     * 0 barely stretches at any mass, and has tethers [0]. */
    double stretch;
    double shear;   /* N/m. 0 is a thousandth of the stretch [0] */
    double bending; /* cloth and balloons N·m, rope N·m². 0 is limp [cloth 1e-4 for each kg/m², rope 0] */

    double youngs_modulus; /* Pa, of a solid; above 0 */
    double poisson;        /* 0 to 0.499 */
    double yield_strain;   /* of a solid; 0 is never */
    double tear_strain;    /* of all but a frame, plastic strain included; 0 is never */

    double pressure; /* Pa above the air outside, when a balloon has the volume of its rest positions */

    /* Of the air's force along the surface's normal, over ½ρv² times the area and the sine of the angle of attack:
     * face on, and at a grazing angle. A closed surface takes half on each side. A rope is twice its thickness wide. */
    double drag; /* [cloth 1.28, rope 1.2, balloon 0.7, solid and frame 0] */
    double lift; /* [as the drag; a thin wing has up to 2π] */
} kerf_soft_material;

/* An element that a step has left past its tear or break strain. */
typedef struct kerf_overstrain {
    uint32_t element; /* a triangle of cloth or a balloon, a segment of a rope or a frame, or a solid's tetrahedron */
    uint32_t corner;  /* of a triangle: its worst edge runs from this corner to the next */
    float excess;     /* the strain over its limit, as a ratio above 1 */
    vec3f direction;  /* of the pull, as a unit vector among the rest positions */
} kerf_overstrain;

typedef struct kerf_soft_body {
    kerf_id id;
    kerf_id family; /* the id of the uncut body. Its pieces share its frame of rest positions */
    kerf_soft_form form;
    kerf_soft_material material;
    uint32_t layers, collides_with;
    bool self_collision;

    kerf_vec3 origin;                    /* the solver moves it along with the particles */
    KERF_ARRAY(kerf_particle) particles; /* at least one */
    KERF_ARRAY(kerf_hold) holds;
    KERF_ARRAY(kerf_segment) segments;
    KERF_ARRAY(kerf_soft_triangle) triangles;
    KERF_ARRAY(kerf_tetrahedron) tetrahedra;
    kerf_indices caps; /* rising: a solid's triangles that cuts and tears made. They shape no step */

    /* The solver writes these. A new body has `awake` set and zeros; a piece copies its parent's load and both counts
     * of steps. */
    bool awake;
    uint32_t calm_ticks;
    float load;     /* m/s², finite and at least 0: the greatest recent force from outside, over a particle's mass */
    uint32_t steps; /* that it last asked for in a tick */
    float lasting_steps; /* those whose stiffness it keeps under a steady load; from 0 to KERF_SOFT_MAX_STEPS */
    uint64_t moved_tick; /* of the first state that shows it where it is */

    /* Not saved. */
    KERF_ARRAY(kerf_overstrain) overstrains; /* by rising element. Each step that moves the body lists them afresh */
    struct kerf_soft_model *model;           /* what the solver derives; NULL outside a world */
} kerf_soft_body;

typedef KERF_ARRAY(kerf_soft_body *) kerf_soft_list;

/* Where an id is, or would go, in a list that is by rising id. */
static inline size_t kerf_soft_list_place(const kerf_soft_list *list, kerf_id id) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

enum { KERF_GRABBED_PARTICLES = 32 };

/* Draws a few particles towards a goal. Its body and its holder exist, and the body stays awake. */
typedef struct kerf_soft_grab {
    kerf_id id, body;
    kerf_id holder;   /* a rigid body, or 0 */
    kerf_vec3 goal;   /* in the holder's frame, or in the world */
    kerf_vec3 offset; /* from the particles' centre of mass to the held point, in the world's axes */
    double max_force;
    kerf_vec3 force;                            /* the solver's to write: the mean of the last tick */
    uint32_t particles[KERF_GRABBED_PARTICLES]; /* only the first is saved: the others are its neighbours */
    uint32_t count;
} kerf_soft_grab;

/* A world's soft bodies: `world->softs`. Their keeper owns the bodies, which never move in memory, and may embed this
 * and each of them in something larger. A zeroed one is empty. */
typedef struct kerf_softs {
    kerf_soft_list bodies;  /* by rising id; the keeper's to change */
    kerf_soft_list stepped; /* by rising id: those that the last step moved. Entering and leaving don't change it */
    KERF_ARRAY(kerf_soft_grab) grabs; /* by rising id */
    struct kerf_soft_solver *solver;
} kerf_softs;

static inline kerf_vec3 kerf_particle_place(const kerf_soft_body *body, uint32_t particle) {
    return vec3_add(body->origin, vec3_widen(body->particles.items[particle].position));
}

/* ---- Membership (solver/membership.c). The solver sees to waking when rigid bodies come, go or move. ---- */

/* Call these two once `world->softs` exists, and before it goes but after every body has left. */
void kerf_soft_solver_start(kerf_world *world);
void kerf_soft_solver_stop(kerf_world *world);

/* Gives a whole body, with its id, to the solver. It wakes nothing and changes no saved field, so a restore uses it. */
void kerf_soft_enter(kerf_world *world, kerf_soft_body *body);
/* Wakes what may rest on it, and frees its model and its overstrains. */
void kerf_soft_leave(kerf_world *world, kerf_soft_body *body);
/* The same, but it wakes nothing. */
void kerf_soft_withdraw(kerf_world *world, kerf_soft_body *body);
/* After a rollback has changed all but what kerf_soft_invalidate is for. It wakes nothing. */
void kerf_soft_resume(kerf_world *world, kerf_soft_body *body);
/* After any change to its elements, holds, masses, rest positions or material. Derives the model anew, in time
 * proportional to the body's size, so call it once for all of a tick's tears. Wakes it. */
void kerf_soft_invalidate(kerf_world *world, kerf_soft_body *body);
/* After a change to its origin or positions alone. Wakes it, and what was near it. */
void kerf_soft_moved(kerf_world *world, kerf_soft_body *body);
/* Enough after a change to its velocities. */
void kerf_soft_wake(kerf_world *world, kerf_soft_body *body);
void kerf_soft_wake_near(kerf_world *world, kerf_bounds bounds);

/* ---- Stiffness (solver/pace.c) ---- */

/* The share of its stiffness that a typical element keeps in a world with these settings: 1 within the solver's range,
 * and less for a body that will act softer than it is. The body need not be in a world. */
double kerf_soft_stiffness_share(const kerf_soft_body *body, const kerf_world_def *settings);

/* ---- Probes (contact/probe.c). Those that take a const body only read, and the body must be in a world. ---- */

/* A point of a triangle or a segment, as a blend of particles. A segment repeats its last, with a weight of 0. */
typedef struct kerf_soft_spot {
    uint32_t particles[3];
    double weights[3];
} kerf_soft_spot;

typedef struct kerf_soft_hit {
    double distance;  /* along the ray, or from the point */
    kerf_vec3 point;  /* in the world, on the triangle itself or on the rope's skin */
    kerf_vec3 normal; /* of unit length, towards where the probe came from */
    uint32_t element; /* a triangle or, if the body has none, a segment */
    kerf_soft_spot spot;
} kerf_soft_hit;

/* In the world, with its thickness. */
kerf_bounds kerf_soft_bounds(const kerf_soft_body *body);
/* Appends the bodies whose bounds overlap these, by rising id. */
void kerf_softs_near(const kerf_world *world, kerf_bounds bounds, kerf_soft_list *found);
/* Appends the triangles, or else the segments, that may overlap bounds in the world, in rising order. */
void kerf_soft_elements_near(const kerf_soft_body *body, kerf_bounds bounds, kerf_indices *found);

/* The first place where a ball, or a ray if `radius` is 0, meets either side of a triangle, or a segment as thick as
 * the body. `direction` has unit length. */
bool kerf_soft_cast(const kerf_soft_body *body, kerf_vec3 origin, kerf_vec3 direction, double max_distance,
                    double radius, kerf_soft_hit *hit);
/* The nearest point of the surface, if there is one within `max_distance`. */
bool kerf_soft_nearest(const kerf_soft_body *body, kerf_vec3 point, double max_distance, kerf_soft_hit *hit);

kerf_vec3 kerf_soft_velocity_at(const kerf_soft_body *body, const kerf_soft_spot *spot);
/* Shares an impulse among the spot's particles, and wakes the body. A pin swallows its share. */
void kerf_soft_push(kerf_world *world, kerf_soft_body *body, const kerf_soft_spot *spot, kerf_vec3 impulse);

#endif
