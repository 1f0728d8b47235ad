/* Soft bodies: cloth, rope, solids, balloons, and frames of beams. They share their ids and names with rigid bodies,
 * and kerf_world_cut, kerf_body_grab, the queries, saves and the hash all take them in. */
#ifndef KERF_SOFT_H
#define KERF_SOFT_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_SOFT_BODIES 65536
#define KERF_MAX_PARTICLES 1000000       /* in one soft body */
#define KERF_MAX_SOFT_ELEMENTS 4000000   /* its triangles, tetrahedra or beams */
#define KERF_MAX_WORLD_PARTICLES 4000000 /* in all the soft bodies of a world */
#define KERF_MAX_SOFT_RESOLUTION 256     /* cells along a solid or a balloon */
#define KERF_MAX_SOFT_SIZE 1e4           /* metres across */
#define KERF_MAX_ATTACHMENTS 1024        /* in one definition or change; each may hold many particles */
#define KERF_MAX_SOFT_GRABS 1024         /* of all the soft bodies of a world */
#define KERF_MAX_STIFFNESS 1e15          /* in the unit of each stiffness, modulus or pressure */
#define KERF_MAX_SOFT_THICKNESS 100.0    /* metres */
#define KERF_MIN_MODULUS 1e-3            /* Pa */
#define KERF_MAX_STRAIN 100.0
#define KERF_MAX_POISSON 0.499
#define KERF_MAX_AIR_COEFFICIENT 100.0

/* Stands for a value that suits the body's type and mass. */
#define KERF_SUITABLE (-1.0)

typedef enum kerf_soft_type {
    KERF_SOFT_CLOTH,
    KERF_SOFT_BALLOON, /* cloth, once it has burst */
    KERF_SOFT_ROPE,
    KERF_SOFT_SOLID,
    KERF_SOFT_FRAME
} kerf_soft_type;

/* ---- Soft shapes: particles and what joins them, at rest. They are immutable and reference-counted, and making one
 * needs no world, so any thread may do it. Each constructor copies what it is given. ---- */

typedef struct kerf_soft_shape kerf_soft_shape;

typedef struct kerf_cloth_def {
    const kerf_vec3 *vertices; /* each becomes the particle with its index */
    size_t vertex_count;
    const uint32_t *triangles; /* three vertex indices each */
    size_t triangle_count;
    const double *uvs; /* two for each vertex; or NULL */
} kerf_cloth_def;

typedef struct kerf_beam_def {
    uint32_t nodes[2];
    double stiffness;    /* N/m; 0 is as stiff as can be */
    double yield_strain; /* strain past it stays; 0 is never */
    double tear_strain;  /* it snaps past this; 0 is never */
} kerf_beam_def;

typedef struct kerf_frame_def {
    const kerf_vec3 *nodes; /* each becomes the particle with its index */
    size_t node_count;
    const kerf_beam_def *beams;
    size_t beam_count;
    const uint32_t *triangles; /* panels that collide and feel the air, three nodes each; or NULL */
    size_t triangle_count;
    const double *weights; /* each node's share of the mass, on any scale; NULL for equal shares */
} kerf_frame_def;

/* Cloth in the x-z plane, around the origin. Particle j × count_x + i is number i along +x and j along +z. */
kerf_status kerf_soft_shape_grid(double size_x, double size_z, uint32_t count_x, uint32_t count_z,
                                 kerf_soft_shape **shape, kerf_error *error);
kerf_status kerf_soft_shape_cloth(const kerf_cloth_def *def, kerf_soft_shape **shape, kerf_error *error);
/* Particle 0 is at `from`. A `length` of 0 is the distance between the ends; a longer rope starts in a sag along -y. */
kerf_status kerf_soft_shape_rope(kerf_vec3 from, kerf_vec3 to, uint32_t segments, double length,
                                 kerf_soft_shape **shape, kerf_error *error);
/* `resolution` is the number of cells along the longest side; 0 picks one to suit the proportions. */
kerf_status kerf_soft_shape_solid(const kerf_shape *closed, uint32_t resolution, kerf_soft_shape **shape,
                                  kerf_error *error);
kerf_status kerf_soft_shape_balloon(const kerf_shape *closed, uint32_t resolution, kerf_soft_shape **shape,
                                    kerf_error *error);
kerf_status kerf_soft_shape_frame(const kerf_frame_def *def, kerf_soft_shape **shape, kerf_error *error);

/* A solid's or a balloon's volume, over that of the shape that it was made from. Any other's is 1. */
double kerf_soft_shape_volume_ratio(const kerf_soft_shape *shape);

/* Takes one more reference, and returns the shape. */
kerf_soft_shape *kerf_soft_shape_retain(const kerf_soft_shape *shape);
/* Gives one reference up. NULL is allowed. */
void kerf_soft_shape_release(kerf_soft_shape *shape);

/* ---- Soft bodies ---- */

/* The particles that are listed, and those inside a box in the world. With neither, it is empty. */
typedef struct kerf_selection {
    const uint32_t *particles;
    size_t particle_count;
    kerf_vec3 center, size; /* full lengths along the world's axes; a zero size is no box */
} kerf_selection;

/* Fixes particles where they stand: to a rigid body, which feels their pull, or to the world. */
typedef struct kerf_attachment_def {
    kerf_selection selection; /* must find a particle */
    kerf_id body;             /* 0 is the world */
} kerf_attachment_def;

typedef struct kerf_soft_body_def {
    const kerf_soft_shape *shape;
    const char *name; /* unique in the world, or NULL */
    kerf_vec3 position;
    kerf_quat rotation;
    kerf_vec3 velocity, angular_velocity; /* about its centre of mass */
    double mass;                          /* kg, pinned particles included */
    kerf_material material;               /* for its friction, hardness and appearance */
    double thickness;                     /* metres that particles keep from what they touch */
    bool self_collision;
    bool cuttable;
    uint32_t layers, collides_with; /* as a rigid body's */

    double stretch;        /* N/m in cloth and balloons, N in a rope: tension over strain. 0 is as stiff as can be */
    double shear;          /* N/m in cloth and balloons; 0 is a thousandth of `stretch` */
    double bending;        /* N·m in cloth and balloons, N·m² in a rope; 0 is limp. Or KERF_SUITABLE */
    double youngs_modulus; /* Pa, in a solid */
    double poisson;        /* in a solid */
    double yield_strain;   /* in a solid: strain past it stays; 0 is never */
    double tear_strain;    /* past it cloth tears, a rope snaps, a solid cracks and a balloon bursts; 0 is never */
    double pressure;       /* Pa above the air outside, in a balloon at the volume of its shape */
    double damping;        /* 1/s, of motion within the body. Or KERF_SUITABLE */
    double drag, lift;     /* of the air's force, face on and at a grazing angle. Or KERF_SUITABLE */

    const uint32_t *pins; /* particles that are fixed to the world */
    size_t pin_count;
    const kerf_attachment_def *attachments;
    size_t attachment_count;
    const char *data; /* the caller's own text, copied and passed on to pieces; or NULL */
} kerf_soft_body_def;

kerf_soft_body_def kerf_soft_body_def_default(void);

/* The share of its stiffness that the body would keep in a world with these settings: 1 within the solver's range, and
 * less if it would act softer than it is. */
kerf_status kerf_soft_body_stiffness_share(const kerf_soft_body_def *def, const kerf_world_def *settings, double *share,
                                           kerf_error *error);

/* Adds a soft body and raises KERF_EVENT_SPAWNED. `id` may be NULL. */
kerf_status kerf_soft_body_spawn(kerf_world *world, const kerf_soft_body_def *def, kerf_id *id, kerf_error *error);
/* Raises KERF_EVENT_REMOVED. */
kerf_status kerf_soft_body_remove(kerf_world *world, kerf_id id, kerf_error *error);

/* NULL leaves a value as it is. They apply in this order. */
typedef struct kerf_soft_body_change {
    const kerf_selection *selection; /* the particles that the next three act on; NULL for all */
    const kerf_vec3 *position;       /* of their centre of mass: they move there together, and their pins with them */
    const kerf_vec3 *velocity;       /* a pin takes it only from a selection, and then keeps moving */
    bool release;                    /* frees them of pins and attachments */
    const kerf_attachment_def *attachments;
    size_t attachment_count;
    const double *pressure; /* of a balloon */
} kerf_soft_body_change;

kerf_status kerf_soft_body_set(kerf_world *world, kerf_id id, const kerf_soft_body_change *change, kerf_error *error);
/* Applies N·s to the particles around a point in the world or, with NULL, to all alike. */
kerf_status kerf_soft_body_impulse(kerf_world *world, kerf_id id, kerf_vec3 impulse, const kerf_vec3 *point,
                                   kerf_error *error);

/* A soft body as it stands. Its pointers hold until the world next changes. */
typedef struct kerf_soft_body_state {
    kerf_id id;
    const char *name; /* or NULL */
    kerf_soft_type type;
    kerf_material material;
    const char *data; /* or NULL */
    double mass, thickness;
    bool awake;
    size_t particle_count;
    const uint32_t *triangles; /* its surface, three particles each; counter-clockwise from outside if it is closed */
    size_t triangle_count;
    const uint32_t *segments; /* a rope's or a frame's, two particles each */
    size_t segment_count;
    const float *uvs;        /* two for each particle of cloth; or NULL */
    uint32_t revision;       /* rises with each cut or tear that leaves it its id */
    uint64_t moved_tick;     /* the last tick whose state shows new positions */
    const uint32_t *caps;    /* of a solid: the triangles that cuts and tears made, by rising index */
    const float *cap_angles; /* for each, 0 to π/2 between its normal at rest and the material's `axis` */
    size_t cap_count;
} kerf_soft_body_state;

/* The soft body with this name, or 0. */
kerf_id kerf_soft_body_find(const kerf_world *world, const char *name);
/* False if there is no such soft body. */
bool kerf_soft_body_get(const kerf_world *world, kerf_id id, kerf_soft_body_state *state);
size_t kerf_soft_body_count(const kerf_world *world);
/* Walks them in order of id. Start `*cursor` at 0, and don't change the world on the way. False at the end. */
bool kerf_soft_body_next(const kerf_world *world, size_t *cursor, kerf_soft_body_state *state);
/* Writes each particle's position in the world, and its velocity. Either array may be NULL. */
bool kerf_soft_body_particles(const kerf_world *world, kerf_id id, kerf_vec3 *positions, kerf_vec3 *velocities);

#ifdef __cplusplus
}
#endif

#endif
