/* A world of bodies, stepped at a fixed rate. The same calls in the same order give the same bits, with any
 * threads, SIMD path, compiler or processor, and after any restore.
 *
 * A world belongs to one thread at a time. Start each definition from its `_default` function, so that fields added
 * later get their defaults. */
#ifndef KERF_WORLD_H
#define KERF_WORLD_H

#include "kerf/shape.h"
#include "kerf/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_BODIES 1000000
#define KERF_MAX_THREADS 64
#define KERF_MAX_TICK_RATE 1000
#define KERF_MAX_SUBSTEPS 64
#define KERF_MAX_GRAVITY 1e4 /* m/s² */
#define KERF_MAX_DAMPING 1e6 /* 1/s */
#define KERF_MIN_MASS 1e-9   /* kg */
#define KERF_MAX_MASS 1e15
#define KERF_MAX_ANCHORS 1024
#define KERF_MAX_AIR_DENSITY 1e5 /* kg/m³ */
#define KERF_MIN_TIME_SCALE 0.01
#define KERF_MAX_TIME_SCALE 4.0
#define KERF_MAX_HISTORY 10.0   /* seconds */
#define KERF_MAX_CUT_MARGIN 1e3 /* metres */

typedef struct kerf_world kerf_world;

/* Counts from 1, stays below 2^53, and is never reused in a world. 0 names nothing. */
typedef uint64_t kerf_id;

/* ---- How a world is run: none of this changes a result ---- */

typedef enum kerf_simd {
    KERF_SIMD_AUTO,
    KERF_SIMD_SCALAR,
    KERF_SIMD_SSE2,
    KERF_SIMD_AVX2,
    KERF_SIMD_AVX512,
    KERF_SIMD_NEON
} kerf_simd;

/* "auto", "scalar", "sse2", "avx2", "avx512" or "neon"; past the last, "unknown". */
const char *kerf_simd_name(kerf_simd simd);
/* Whether this build can run the path on this processor. */
bool kerf_simd_available(kerf_simd simd);

typedef struct kerf_execution {
    uint32_t threads; /* that step, the caller's included; 0 means 1. A very large cut borrows another. */
    kerf_simd simd;
} kerf_execution;

/* ---- Worlds ---- */

/* What becomes of the pieces of cuts. */
typedef struct kerf_debris {
    double min_volume;  /* m³; smaller pieces vanish */
    double lifetime;    /* seconds; 0 is for ever */
    uint32_t max_count; /* past it, the smallest go */
} kerf_debris;

typedef struct kerf_air {
    double density;        /* kg/m³; 0 is a vacuum */
    double speed_of_sound; /* m/s */
    kerf_vec3 wind;        /* m/s */
} kerf_air;

typedef struct kerf_world_def {
    uint32_t tick_rate; /* steps a second */
    uint32_t substeps;
    uint64_t seed;
    kerf_vec3 gravity;
    bool sleep;
    kerf_debris debris;
    kerf_air air;
    double contact_threshold; /* N·s that a blow must pass to raise KERF_EVENT_CONTACT; 0 raises none */
    double time_scale;        /* simulated seconds in each real one: below 1 is slow motion */
    double history;           /* real seconds that a `seen_tick` may reach back */
} kerf_world_def;

kerf_world_def kerf_world_def_default(void);

kerf_status kerf_world_create(const kerf_world_def *def, kerf_execution execution, kerf_world **world,
                              kerf_error *error);
/* NULL is allowed. */
void kerf_world_destroy(kerf_world *world);

/* Advances by one tick. */
void kerf_world_step(kerf_world *world);

/* The number of steps taken. */
uint64_t kerf_world_tick(const kerf_world *world);
/* The simulated seconds that they have covered. */
double kerf_world_time(const kerf_world *world);
/* Ticks keep their rate, and each simulates `time_scale` times as long. Velocities stay in simulated seconds. */
kerf_status kerf_world_set_time_scale(kerf_world *world, double time_scale, kerf_error *error);
kerf_world_def kerf_world_settings(const kerf_world *world);
/* The threads and the path in use: never KERF_SIMD_AUTO. */
kerf_execution kerf_world_execution(const kerf_world *world);

/* Covers each body's id, pose, velocity and shape. Its cost grows with the bodies that are awake. */
uint64_t kerf_world_hash(const kerf_world *world);

/* Writes all that shapes later steps, in a byte order that every platform reads. Equal worlds give equal bytes.
 * Events are left out. Free the result with kerf_save_free. */
void *kerf_world_save(const kerf_world *world, size_t *size);
void kerf_save_free(void *save);
/* Makes a world that goes on exactly as the saved one would. Fails with KERF_CORRUPT or, for a save of another
 * KERF_SIMULATION_VERSION, with KERF_UNSUPPORTED. */
kerf_status kerf_world_restore(const void *save, size_t size, kerf_execution execution, kerf_world **world,
                               kerf_error *error);
/* The same, but it also takes a save of any earlier release. Of another simulation version only the lasting part can be
 * used: every entity is there as it was, but awake, with no contacts or past poses. Then `*exact` is false. */
kerf_status kerf_world_recover(const void *save, size_t size, kerf_execution execution, kerf_world **world, bool *exact,
                               kerf_error *error);

/* ---- Rollback ---- */

/* A world's whole state at one moment, events included, kept in memory. It shares meshes and past poses with the world,
 * and keeps its storage from one use to the next. It may outlive the world, and be used on another thread. */
typedef struct kerf_checkpoint kerf_checkpoint;

/* It starts as an empty world with the default settings. */
kerf_checkpoint *kerf_checkpoint_create(void);
/* NULL is allowed. */
void kerf_checkpoint_destroy(kerf_checkpoint *checkpoint);
void kerf_checkpoint_take(kerf_checkpoint *checkpoint, const kerf_world *world);
/* Makes any world go on exactly as the checkpoint's would have. It keeps only its own threads and SIMD path. */
void kerf_world_roll_back(kerf_world *world, const kerf_checkpoint *checkpoint);
uint64_t kerf_checkpoint_tick(const kerf_checkpoint *checkpoint);
/* The bytes that kerf_world_save would have given. Free them with kerf_save_free. */
void *kerf_checkpoint_save(const kerf_checkpoint *checkpoint, size_t *size);

/* ---- Bodies ---- */

typedef enum kerf_motion {
    KERF_DYNAMIC,  /* moved by gravity and contacts */
    KERF_STATIC,   /* never moves by itself */
    KERF_KINEMATIC /* keeps the velocity that it is given, and pushes dynamic bodies */
} kerf_motion;

typedef enum kerf_cuttable { KERF_CUTTABLE_IF_DYNAMIC, KERF_CUTTABLE_NEVER, KERF_CUTTABLE_ALWAYS } kerf_cuttable;

/* The world's axes that a body can't move along, or turn about. */
enum { KERF_LOCK_X = 1, KERF_LOCK_Y = 2, KERF_LOCK_Z = 4, KERF_LOCK_RX = 8, KERF_LOCK_RY = 16, KERF_LOCK_RZ = 32 };

typedef struct kerf_body_def {
    const kerf_shape *shape; /* the body takes a reference of its own */
    const char *name;        /* unique in the world, or NULL */
    kerf_motion motion;
    kerf_material material;
    double mass; /* kg; 0 takes it from the density */
    kerf_vec3 position;
    kerf_quat rotation;
    kerf_vec3 velocity; /* of the centre of mass */
    kerf_vec3 angular_velocity;
    double linear_damping, angular_damping; /* 1/s */
    uint32_t layers, collides_with;         /* two bodies collide if each is in a layer that the other collides with */
    kerf_cuttable cuttable;
    const kerf_vec3 *anchors; /* in its own frame: the pieces of a static body that hold one stay static */
    size_t anchor_count;      /* with none, its lowest point is the anchor */
    const char *data;         /* the caller's own text, copied and passed on to pieces; or NULL */
    uint32_t lock;            /* KERF_LOCK_ bits */
    bool sensor;              /* it collides with nothing, and raises events as bodies enter and leave it */
    /* Each of these is copied, or NULL. */
    const struct kerf_character_def *character;
    const struct kerf_vehicle_def *vehicle;
    const struct kerf_aero_def *aero;
    double cut_margin;                     /* metres by which a blade grows, or shrinks, for this body */
    bool cut_extend;                       /* whether a cut's `extend` counts for it */
    const struct kerf_hazard_def *hazards; /* copied */
    size_t hazard_count;
} kerf_body_def;

kerf_body_def kerf_body_def_default(void);

/* A body as it stands. Its pointers hold until the world next changes. */
typedef struct kerf_body_state {
    kerf_id id;
    const char *name; /* or NULL */
    kerf_motion motion;
    const kerf_shape *shape;
    kerf_material material;
    const char *data; /* or NULL */
    kerf_vec3 position;
    kerf_quat rotation;
    kerf_vec3 velocity; /* of the centre of mass */
    kerf_vec3 angular_velocity;
    kerf_vec3 center; /* of mass, in the world */
    double mass;      /* of static and kinematic bodies too */
    double volume;
    bool awake;
    bool sensor;
    uint64_t moved_tick; /* the last tick whose state shows a new pose, or the body for the first time */
} kerf_body_state;

/* Adds a body and raises KERF_EVENT_SPAWNED. `id` may be NULL. */
kerf_status kerf_body_spawn(kerf_world *world, const kerf_body_def *def, kerf_id *id, kerf_error *error);
/* Removes a body, wakes what rested on it, and raises KERF_EVENT_REMOVED. */
kerf_status kerf_body_remove(kerf_world *world, kerf_id id, kerf_error *error);

/* NULL leaves a value as it is. */
typedef struct kerf_body_change {
    const kerf_vec3 *position;
    const kerf_quat *rotation;
    const kerf_vec3 *velocity;
    const kerf_vec3 *angular_velocity;
    const kerf_motion *motion; /* from dynamic to kinematic, or back */
} kerf_body_change;

/* Places a body, or sets it moving. A static body takes no velocity. */
kerf_status kerf_body_set(kerf_world *world, kerf_id id, const kerf_body_change *change, kerf_error *error);
/* Applies N·s to a dynamic body, at a point in the world or, with NULL, at its centre of mass. */
kerf_status kerf_body_impulse(kerf_world *world, kerf_id id, kerf_vec3 impulse, const kerf_vec3 *point,
                              kerf_error *error);

/* The body with this name, or 0. */
kerf_id kerf_body_find(const kerf_world *world, const char *name);
/* False if there is no such body. */
bool kerf_body_get(const kerf_world *world, kerf_id id, kerf_body_state *state);
size_t kerf_body_count(const kerf_world *world);
/* Walks the bodies in order of id. Start `*cursor` at 0, and don't change the world on the way. False at the end. */
bool kerf_body_next(const kerf_world *world, size_t *cursor, kerf_body_state *state);

/* ---- Events ---- */

typedef enum kerf_event_type {
    KERF_EVENT_SPAWNED,
    KERF_EVENT_REMOVED, /* reason: "command", "expired", "too_many", "out_of_bounds" or "body_gone" */
    /* In these two and in KERF_EVENT_CARVED, `other` is the cutter, or 0. */
    KERF_EVENT_CUT,          /* `pieces` stand in the body's place; if it is in one part, that is itself */
    KERF_EVENT_CUT_BLOCKED,  /* reason: "too_hard", "not_cuttable" or "too_large" */
    KERF_EVENT_CONTACT,      /* `body` and `other` struck each other */
    KERF_EVENT_SENSOR_ENTER, /* `body` is the sensor */
    KERF_EVENT_SENSOR_EXIT,
    KERF_EVENT_JOINT_BROKEN, /* `body` is the joint, which is gone. reason: "overloaded", "cut" or "carved" */
    KERF_EVENT_CARVED,       /* as KERF_EVENT_CUT */
    KERF_EVENT_SEVERED,      /* a figure has come apart into `sections` */
    KERF_EVENT_HAZARD,       /* one of `body` went off at `point`. reason: "cut", "carved", "hit" or "blast" */
    KERF_EVENT_TORN,         /* a soft body gave way at `point`; `pieces` are as a cut's */
    /* In these four, `other` is the shooter, or 0. */
    KERF_EVENT_FIRED,     /* from `point`, at `velocity` before any spread; `projectile` is the first pellet */
    KERF_EVENT_HIT,       /* reason: "stopped", "pierced", "ricocheted" or "bounced"; the normal runs out of `body` */
    KERF_EVENT_EXPLOSION, /* at `point`, with an `impulse` in N·s/m²; `body` is that of a hazard, or 0 */
    KERF_EVENT_BLASTED,   /* the last explosion has reached `body` */
    /* Only a scene's commands raise these. `part` is a player's name, and `other` its character or 0. */
    KERF_EVENT_MESSAGE, /* `kind` is its JSON */
    KERF_EVENT_JOINED,
    KERF_EVENT_LEFT,
} kerf_event_type;

/* Bodies of a figure that joints still hold together. */
typedef struct kerf_section {
    const kerf_id *bodies;
    size_t body_count;
    const char *const *parts; /* the names of their compounds' parts, or else of the uncut bodies; each once */
    size_t part_count;
} kerf_section;

typedef struct kerf_event {
    kerf_event_type type;
    uint64_t tick; /* of the first state that shows its result */
    kerf_id body;
    const char *reason; /* or NULL */
    const kerf_id *pieces;
    size_t piece_count;
    kerf_id other;
    kerf_vec3 point, normal; /* of a contact, in the world; the normal runs from `body` to `other` */
    double impulse;          /* N·s */
    const char *part, *kind; /* of a hazard, or the part that was hit; or NULL */
    const kerf_section *sections;
    size_t section_count;
    kerf_id projectile; /* or 0 */
    const char *weapon; /* or NULL */
    kerf_vec3 velocity; /* of the projectile, just before a hit */
    double radius;      /* of an explosion */
    double exposure;    /* of a blasted body: 1 at the explosion's centre, and less with distance and cover */
    uint32_t seed;      /* of an explosion */
    const struct kerf_cloud *cloud; /* of an explosion; or NULL */
} kerf_event;

/* The events of the last step and of the calls that led up to it, in order. Bodies made before the first step raise
 * theirs too. They hold until the next step, or kerf_world_forget_events. */
size_t kerf_event_count(const kerf_world *world);
kerf_event kerf_event_at(const kerf_world *world, size_t index);
/* Drops all events so far, such as those of a scene's own bodies. */
void kerf_world_forget_events(kerf_world *world);

#ifdef __cplusplus
}
#endif

#endif
