/* A rigid body as the step sees it. What only names or describes it is in world/identity.h. */
#ifndef KERF_DYNAMICS_BODY_H
#define KERF_DYNAMICS_BODY_H

#include "base/memory.h"
#include "collision/sweep.h"
#include "kerf/world.h"

/* One of a body's pairs, and the body at its other end. */
typedef struct kerf_link {
    uint32_t other, pair;
} kerf_link;

typedef KERF_ARRAY(kerf_link) kerf_links;

/* What a body collides as. */
enum { KERF_LEVEL, KERF_ONE_CONVEX, KERF_MANY_CONVEXES };

/* A step's time goes into fetching memory, so the fields are in the order of how often it reads them. */
typedef struct kerf_body {
    /* For every pair and joint. */
    kerf_vec3 center; /* of mass */
    kerf_quat rotation;
    vec3f velocity, spin;
    float radius;      /* of a ball around the centre that holds it */
    float spin_radius; /* the same, but 0 for a ball, whose outline doesn't turn */
    float give;        /* how far it may sink into something without any risk of passing through */
    float inverse_mass;
    float plain_reach;    /* the square of the furthest from its centre that a plain joint can be; or negative */
    uint32_t awake_index; /* or KERF_NONE */
    kerf_motion motion;
    float burden;     /* m/s²: the greatest recent force on a contact of its island, over the mass that bore it */
    uint8_t multiple; /* of the substeps, that its island took for that */
    uint8_t form;
    uint8_t lock;
    bool sensor;
    bool fast;      /* this tick, it moves further than its give */
    bool box_moved; /* this tick */
    bool placed;    /* made or put somewhere since the last step */
    bool newly_cut; /* a piece that has not been stepped yet */
    kerf_id id;     /* 0 in a free slot */

    /* For every awake body. */
    kerf_shape *shape;
    const kerf_convex *convex; /* the shape's first, or NULL */
    const kerf_hull *hull;     /* that one's, or NULL */
    double shortfall;          /* how far its surface may stand out of that convex; negative if that is not known */
    kerf_vec3 local_center;    /* in the shape's frame */
    kerf_box box;              /* with room to move: two bodies are a pair while theirs overlap */
    kerf_vec3 position;        /* of the shape's origin */
    uint64_t moved_tick;
    uint32_t calm_ticks;
    vec3f moments;  /* of inertia about its principal axes, for each kilogram */
    kerf_quat axes; /* those, in the shape's frame */
    float linear_damping, angular_damping;

    kerf_id family; /* the uncut body that it descends from */
    kerf_material material;
    kerf_links links;
    uint32_t layers, collides_with;
    uint32_t leaf;
    uint32_t glide_ticks; /* until a kinematic body that is being posed stops; otherwise 0 */
    kerf_indices joints;
    uint64_t colors[2]; /* taken by its contacts with dynamic bodies, and with others */
    double mass;
} kerf_body;

/* Asks for what it collides as. */
static inline void kerf_prefetch_convex(const kerf_body *body) {
    enum { START_OF_HULL = 256 };
    if (body->convex) kerf_prefetch(body->convex, sizeof *body->convex + 32);
    if (body->hull) kerf_prefetch(body->hull, START_OF_HULL);
}

static inline bool kerf_body_is_awake(const kerf_body *body) { return body->awake_index != KERF_NONE; }

/* Two dynamic bodies that a manifold or a joint links are awake or asleep together. */
static inline bool kerf_bodies_may_link(const kerf_body *a, const kerf_body *b) {
    return a->motion != KERF_DYNAMIC || b->motion != KERF_DYNAMIC || kerf_body_is_awake(a) == kerf_body_is_awake(b);
}

static inline kerf_pose kerf_body_pose(const kerf_body *body) { return (kerf_pose){body->position, body->rotation}; }

/* Works out the centre, inertia and radii from the shape, the material and the mass. A mass of 0 is worked out too. */
void kerf_body_measure(kerf_body *body);

/* Gives up its shape, material and links, and leaves it zeroed. */
void kerf_body_free(kerf_body *body);

/* Sets the pose, and with it the centre. */
void kerf_body_put(kerf_body *body, kerf_pose pose);

/* Sets the velocities, within their limits. */
void kerf_body_set_velocity(kerf_body *body, kerf_vec3 velocity, kerf_vec3 spin);

#define KERF_ALL_LOCKS 63

/* 1 for each of three axes that is free, and 0 for each whose bit is set. */
static inline kerf_vec3 kerf_free_axes(unsigned bits) { return vec3(!(bits & 1), !(bits & 2), !(bits & 4)); }

/* The inverse mass along each of the world's axes. */
static inline kerf_vec3 kerf_body_mobility(const kerf_body *body) {
    return vec3_scale(kerf_free_axes(body->lock), body->inverse_mass);
}

/* Whether it is as easily turned about one axis as about any other, as a ball or a cube is. */
static inline bool kerf_body_is_even(const kerf_body *body) {
    return body->moments.x == body->moments.y && body->moments.y == body->moments.z;
}

/* In the world's axes, for the body turned so. Zero unless it is dynamic. */
mat3 kerf_body_inverse_inertia(const kerf_body *body, kerf_quat rotation);

/* The way that it would go on from the start of the tick, untouched. */
static inline kerf_course kerf_body_course(const kerf_body *body) {
    return (kerf_course){.shape = body->shape,
                         .pivot = body->local_center,
                         .center = body->center,
                         .rotation = body->rotation,
                         .velocity = vec3_widen(body->velocity),
                         .spin = vec3_widen(body->spin),
                         .spin_radius = body->spin_radius};
}

/* All that the body covers on a course, from time 0 on. */
kerf_bounds kerf_body_bounds(const kerf_body *body, const kerf_course *course, double time);

/* The material of one of its shape's parts. */
static inline const kerf_material *kerf_body_material(const kerf_body *body, uint32_t part) {
    return body->shape->parts[part].material ? body->shape->parts[part].material : &body->material;
}

static inline double kerf_give_between(const kerf_body *a, const kerf_body *b) {
    if (a->motion != KERF_DYNAMIC) return b->give;
    return b->motion != KERF_DYNAMIC ? a->give : real_min(a->give, b->give);
}

bool kerf_bodies_collide(const kerf_body *a, const kerf_body *b);

/* Whether `a` takes the first place in a pair with `b`: the level, or else the larger. */
bool kerf_body_leads(const kerf_body *a, const kerf_body *b);

uint64_t kerf_body_hash(const kerf_body *body);

#endif
