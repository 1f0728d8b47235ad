/* Joints between bodies, and the commands that work through them: grabbing and posing.
 *
 * Joints share their ids and names with bodies. A joint goes when either of its bodies does, and passes to the piece
 * that holds its anchor when one is cut; if none does, it breaks. Forces are N along an axis, and N·m about one. */
#ifndef KERF_JOINT_H
#define KERF_JOINT_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_JOINTS 2000000
#define KERF_MAX_JOINT_FORCE 1e20
#define KERF_MAX_FREQUENCY 1e4 /* Hz */
/* Radians. A twist has no meaning for an axis that has swung right round, so a ball with limits swings no further. */
#define KERF_MAX_TWISTED_SWING 2.4
#define KERF_MAX_POSE_TICKS 100000
#define KERF_MAX_POSED_PARTS 4096

/* Each has a coordinate that limits, a motor and a spring act on. It is 0 as the joint is made, but for a distance. */
typedef enum kerf_joint_type {
    KERF_JOINT_BALL,     /* the twist about the axis. Its motor and spring also resist swinging */
    KERF_JOINT_HINGE,    /* the angle about the axis, counted on through whole turns */
    KERF_JOINT_SLIDER,   /* the travel along the axis */
    KERF_JOINT_FIXED,    /* none */
    KERF_JOINT_DISTANCE, /* between the two anchors; without limits, a motor or a spring it is a rod */
    KERF_JOINT_WHEEL,    /* the travel along `suspension`, rigid without limits or a spring. Its motor turns the axle */
    KERF_JOINT_GRAB      /* made by kerf_body_grab alone */
} kerf_joint_type;

typedef struct kerf_motor {
    double speed;     /* of b against a, in m/s or rad/s */
    double max_force; /* 0 is no motor */
} kerf_motor;

/* Give a frequency, which acts the same at any mass, or a stiffness. With neither, and no damping, there is none. */
typedef struct kerf_spring {
    double frequency, damping_ratio; /* Hz; 1 is critical */
    double stiffness, damping;       /* for each unit of the coordinate, and of its speed */
    double target;                   /* where it rests, from where the joint was made */
    double max_force;                /* 0 is no limit */
} kerf_spring;

typedef struct kerf_joint_def {
    kerf_joint_type type;
    const char *name; /* or NULL */
    kerf_id a, b;     /* `a` may be 0, for the world */
    /* In the world, as the joint is made. */
    kerf_vec3 anchor;
    kerf_vec3 anchor_b;   /* a distance joint's other end */
    kerf_vec3 axis;       /* a wheel's axle */
    kerf_vec3 suspension; /* a wheel's: the way that it travels, and the axis that it is steered about */
    bool limited;
    double low, high;
    double cone;  /* a ball's: how far b's axis may swing from a's, up to π; 0 is no limit */
    double steer; /* a wheel's angle */
    kerf_motor motor;
    kerf_spring spring;
    double break_force, break_torque; /* 0 never breaks */
    bool collide;                     /* whether the two bodies still collide with each other */
    double hardness;                  /* a cut or carve with this much power severs it; 0 never does */
    double cut_radius;                /* metres from its anchors, or the line between them, within which one meets it */
} kerf_joint_def;

kerf_joint_def kerf_joint_def_default(void);

/* Raises KERF_EVENT_SPAWNED, with the joint's id in `body`. `id` may be NULL. */
kerf_status kerf_joint_spawn(kerf_world *world, const kerf_joint_def *def, kerf_id *id, kerf_error *error);
/* Raises KERF_EVENT_REMOVED. */
kerf_status kerf_joint_remove(kerf_world *world, kerf_id id, kerf_error *error);

/* NULL leaves a value as it is. */
typedef struct kerf_joint_change {
    const kerf_motor *motor;
    const kerf_spring *spring;
    const double *limits; /* low, high */
    const double *steer;
} kerf_joint_change;

kerf_status kerf_joint_set(kerf_world *world, kerf_id id, const kerf_joint_change *change, kerf_error *error);

/* A joint as it stands. Its name holds until the world next changes. */
typedef struct kerf_joint_state {
    kerf_id id;
    const char *name; /* or NULL */
    kerf_joint_type type;
    kerf_id a, b;
    kerf_vec3 anchor_a, anchor_b; /* in the world */
    double coordinate;
    kerf_motor motor;
    kerf_spring spring;
    kerf_vec3 force, torque; /* on b, at its anchor, over the last tick in which it was awake */
} kerf_joint_state;

/* The joint with this name, or 0. */
kerf_id kerf_joint_find(const kerf_world *world, const char *name);
bool kerf_joint_get(const kerf_world *world, kerf_id id, kerf_joint_state *state);
size_t kerf_joint_count(const kerf_world *world);
/* Walks the joints in order of id, as kerf_body_next does bodies. */
bool kerf_joint_next(const kerf_world *world, size_t *cursor, kerf_joint_state *state);

/* ---- Grabbing ---- */

typedef struct kerf_grab_def {
    kerf_id body;           /* a dynamic one, or a soft one */
    kerf_id holder;         /* a rigid body that carries the goal along and feels the pull; or 0 */
    const kerf_vec3 *point; /* where to hold it, in the world. NULL keeps the hold, or takes the centre of mass */
    kerf_vec3 goal;         /* where to bring that point, in the world */
    double max_force;       /* 0 is ten times its weight on Earth */
} kerf_grab_def;

/* Pulls or pushes a body towards a goal until it is released. The same holder's next grab moves the goal. */
kerf_status kerf_body_grab(kerf_world *world, const kerf_grab_def *grab, kerf_error *error);
/* The body keeps its velocity. Fails with KERF_NOT_FOUND if this holder isn't holding it. */
kerf_status kerf_body_release(kerf_world *world, kerf_id body, kerf_id holder, kerf_error *error);

/* ---- Posing ---- */

typedef struct kerf_posed_part {
    kerf_id body;
    kerf_vec3 position; /* in the figure's frame */
    kerf_quat rotation;
} kerf_posed_part;

/* One frame of an animation. A kinematic part is a hit box: it glides to its pose, and stops there. A dynamic part is
 * turned by the springs of the ball and hinge joints that have it as their `b`, towards its posed rotation against
 * their `a`. A part that has been cut still goes by its old id, and in its old frame. What has fallen from a kinematic
 * figure is passed over. */
typedef struct kerf_pose_def {
    kerf_vec3 position; /* the figure's frame, in the world */
    kerf_quat rotation;
    const kerf_posed_part *parts;
    size_t part_count;
    uint32_t ticks;   /* that hit boxes take */
    double frequency; /* of the springs, in Hz; 0 lets the joints go limp */
    double max_force; /* of each spring; 0 is no limit */
} kerf_pose_def;

kerf_pose_def kerf_pose_def_default(void);
/* The id that poses the part with this name, even if it has been cut; or 0. */
kerf_id kerf_posed_part_find(const kerf_world *world, const char *name);
kerf_status kerf_world_pose(kerf_world *world, const kerf_pose_def *pose, kerf_error *error);

#ifdef __cplusplus
}
#endif

#endif
