/* A scene as plain data, and what the benchmark needs from an engine to run it. */
#ifndef KERF_BENCH_ENGINE_H
#define KERF_BENCH_ENGINE_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every engine gets these, with no sleep, no damping and no restitution. */
#define BENCH_TICK_RATE 60
#define BENCH_GRAVITY 9.81
#define BENCH_FRICTION 0.6
#define BENCH_DENSITY 100.0
#define BENCH_HULL_POINTS 14
#define BENCH_CLOTH_DENSITY (1.0 / 9) /* kg/m² */
#define BENCH_CLOTH_THICKNESS 0.01
#define BENCH_JOINTS 2

/* Hills in a bowl, 100 m wide. */
enum { BENCH_GROUND_CELLS = 100, BENCH_GROUND_VERTICES = 101 * 101, BENCH_GROUND_TRIANGLES = 2 * 100 * 100 };
kerf_vec3 bench_ground_vertex(uint32_t index);
uint32_t bench_ground_corner(uint32_t index);

typedef struct bench_body {
    bool fixed, hull, ground;
    bool loose;     /* it passes through others that are */
    uint32_t weave; /* if it is above 0: the particles along each side of a level cloth, `size.x` wide */
    kerf_vec3 position;
    kerf_quat rotation;                  /* or zeros */
    size_t joined[BENCH_JOINTS];         /* by ball joints, to the bodies this many before it; or 0 */
    kerf_vec3 size;                      /* of a box */
    kerf_vec3 points[BENCH_HULL_POINTS]; /* of a hull */
    double radius;                       /* if it is above 0: of a ball, or of a capsule `size.y` high */
} bench_body;

kerf_quat bench_rotation(const bench_body *body);
/* Of the joint between them. */
kerf_vec3 bench_anchor(const bench_body *a, const bench_body *b);

/* What a scene may need beyond upright boxes, balls and hulls. */
enum { BENCH_CLOTH = 1, BENCH_ALL_RIGID = 2 /* joints, capsules, rotations and the ground */ };

typedef struct bench_engine {
    const char *name;
    const char *settings;
    bool threaded, has_simd_paths;
    unsigned abilities;
    /* NULL if the engine can't make the world. */
    void *(*create)(const bench_body *bodies, size_t count, kerf_execution execution);
    /* False if the engine left work out. */
    bool (*step)(void *world);
    /* Of the point that was at the body's `position`; of a cloth, its particles' mean. */
    double (*height)(const void *world, size_t body);
    void (*destroy)(void *world);
} bench_engine;

extern const bench_engine bench_kerf, bench_box3d, bench_jolt, bench_bullet;

#ifdef __cplusplus
}
#endif

#endif
