/* Weapons, their projectiles, explosions and the mushroom cloud.
 *
 * A projectile is no body: it has an id, a position and a velocity, and nothing but weapons' own rules acts on it. */
#ifndef KERF_BALLISTICS_H
#define KERF_BALLISTICS_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_WEAPONS 2048
#define KERF_MAX_PROJECTILES 1000000 /* in flight, with the explosions that wait for their turn */
#define KERF_MAX_PELLETS 4096        /* in one shot */
#define KERF_MAX_FLIGHT_TIME 3600.0  /* seconds: a lifetime, a fuse or a cloud's duration */
#define KERF_MIN_FLIGHT_TIME 1e-6
#define KERF_MIN_MUZZLE_SPEED 1e-3 /* m/s */
#define KERF_MAX_PROJECTILE_RADIUS 100.0
#define KERF_MAX_GRAVITY_SCALE 100.0
#define KERF_MIN_DRAG_COEFFICIENT 1e-4
#define KERF_MAX_DRAG_COEFFICIENT 1e4
#define KERF_MAX_BLAST_IMPULSE 1e12 /* N·s/m² */
#define KERF_MAX_SPARED 256         /* bodies in a shot's `ignore`, and bodies jointed to its shooter */
#define KERF_MAX_CLOUDS 64          /* past it, the oldest ends */
#define KERF_MAX_ARC_POINTS 4096
#define KERF_MAX_WAITING_WOUNDS 256   /* past it, a hit leaves none */
#define KERF_MAX_WOUND_TRIANGLES 2048 /* that cuts have made on one body; past it, it takes no more craters */

/* ---- Explosions ---- */

/* A zero stands for the default, which follows from the explosion's radius R. */
typedef struct kerf_cloud_def {
    bool rises;      /* false is no cloud */
    double height;   /* metres that its cap rises. Default: 3 R */
    double radius;   /* metres that the cap grows to. Default: R */
    double duration; /* seconds. Default: 2 √R, with R in metres */
} kerf_cloud_def;

typedef struct kerf_blast {
    double
        radius; /* metres at which the impulse has fallen to nothing; 0 in a weapon or a hazard that doesn't explode */
    double impulse; /* N·s for each m² that a body shows, at the centre */
    kerf_cloud_def cloud;
} kerf_blast;

/* Pushes what is not behind cover. Raises KERF_EVENT_EXPLOSION, then KERF_EVENT_BLASTED for each body that it reaches.
 */
kerf_status kerf_world_explode(kerf_world *world, kerf_vec3 position, const kerf_blast *blast, kerf_error *error);

/* All that a client needs to draw the cloud that the server simulates. */
typedef struct kerf_cloud {
    kerf_vec3 position; /* of the explosion */
    kerf_vec3 up;       /* of unit length */
    kerf_vec3 drift;    /* m/s: the wind at the time */
    double height, radius, duration;
    uint32_t seed;
} kerf_cloud;

/* The velocity of the air at a point, `age` seconds after the explosion, without the drift. */
kerf_vec3 kerf_cloud_flow(const kerf_cloud *cloud, double age, kerf_vec3 point);
/* Where and when a puff of smoke starts. From then on it moves with the flow and the drift. */
kerf_vec3 kerf_cloud_puff(const kerf_cloud *cloud, uint32_t index, double *age);
/* The clouds that are rising, oldest first. False past the last. */
bool kerf_cloud_at(const kerf_world *world, size_t index, kerf_cloud *cloud, double *age);

/* ---- Weapons ---- */

typedef enum kerf_drag_model {
    KERF_DRAG_NONE,
    KERF_DRAG_G1, /* these two take a ballistic coefficient, in lb/in² */
    KERF_DRAG_G7,
    KERF_DRAG_CONSTANT /* takes the drag coefficient of a ball with the projectile's radius and mass */
} kerf_drag_model;

typedef enum kerf_distribution {
    KERF_UNIFORM,
    KERF_GAUSSIAN /* σ is a third of the cone's half angle, and nothing leaves the cone */
} kerf_distribution;

/* A 2D game's plane. Projectiles keep the third coordinate of their origin, and spread in a fan. */
typedef enum kerf_flight_plane { KERF_PLANE_NONE, KERF_PLANE_XY, KERF_PLANE_XZ, KERF_PLANE_YZ } kerf_flight_plane;

/* Spread that sustained fire adds, for each shooter. */
typedef struct kerf_bloom {
    double per_shot, max; /* radians */
    double recovery;      /* rad/s */
} kerf_bloom;

typedef enum kerf_wound_type {
    KERF_WOUND_NONE,
    KERF_WOUND_CARVE, /* takes out a crater */
    KERF_WOUND_SEVER  /* parts what it hits from the rest */
} kerf_wound_type;

typedef struct kerf_wound {
    kerf_wound_type type;
    double power;  /* against a material's hardness. Default: 1 */
    double volume; /* m³ of a crater for each unit of power. Default: 1e-4 */
} kerf_wound;

typedef struct kerf_weapon_def {
    const char *name; /* unique in the world */
    double speed;     /* m/s at the muzzle. Default: 1000 */
    double mass;      /* kg of each projectile. Default: 0.01 */
    double radius;
    double gravity_scale; /* Default: 1 */
    kerf_drag_model drag_model;
    double drag_coefficient;
    kerf_flight_plane plane;
    uint32_t collides_with; /* it hits the bodies in these layers, but no sensors. Default: all */
    double lifetime;        /* seconds after which one without a fuse vanishes. Default: 10 */

    double spread; /* radians: the cone's half angle */
    kerf_distribution distribution;
    uint32_t pellets; /* Default: 1 */
    kerf_bloom bloom;

    bool hitscan; /* it arrives as it is fired, in a straight line */
    double range; /* metres that a hitscan reaches. Default: 1e11, further than across any world */

    double penetration;   /* metres of hardness 1 that take all its energy at the muzzle */
    double ricochet;      /* radians between its path and a surface, below which it glances off */
    double ricochet_keep; /* the share of its speed that it then keeps. Default: 0.7 */

    bool bounces;              /* it is a grenade, with the next three */
    double restitution;        /* 0 to 1 */
    double friction;           /* combines with a material's as their geometric mean. Default: 0.6 */
    double rolling_resistance; /* combines as the larger. Default: 0.3 */

    double fuse;          /* seconds after which it goes off; or 0 */
    kerf_blast explosion; /* where it stops, or when its fuse ends */
    double turn_rate;     /* rad/s towards its target; 0 doesn't home */
    kerf_wound wound;
} kerf_weapon_def;

kerf_weapon_def kerf_weapon_def_default(void);

/* Checks a definition without a world. */
kerf_status kerf_weapon_check(const kerf_weapon_def *def, kerf_error *error);
kerf_status kerf_weapon_add(kerf_world *world, const kerf_weapon_def *def, kerf_error *error);
/* In the order in which they were added. NULL past the last. It holds until the next is added. */
const kerf_weapon_def *kerf_weapon_at(const kerf_world *world, size_t index);

/* ---- Firing ---- */

typedef enum kerf_arc { KERF_ARC_LOW, KERF_ARC_HIGH } kerf_arc;

/* Give one of `direction`, `at` and `target`. A homing weapon may have a target beside either of the others. */
typedef struct kerf_fire_def {
    const char *weapon;
    kerf_vec3 origin;
    const kerf_vec3 *direction; /* need not have unit length */
    const kerf_vec3 *at;        /* a point to pass through; one out of range is refused */
    kerf_id target;             /* a body to lead */
    kerf_arc arc;
    double speed;       /* m/s in place of the weapon's; or 0 */
    kerf_vec3 velocity; /* of the muzzle, which is added */

    /* The projectiles pass through the shooter, what is jointed to it, the bodies in `ignore`, and their pieces. */
    kerf_id shooter;
    const kerf_id *ignore;
    size_t ignore_count;

    /* The shot leaves at this earlier tick, and catches up among the bodies as they were. Or NULL. */
    const uint64_t *seen_tick;
} kerf_fire_def;

kerf_fire_def kerf_fire_def_default(void);

/* Raises KERF_EVENT_FIRED. `first` may be NULL; it gets the first pellet's id, and the others follow. */
kerf_status kerf_world_fire(kerf_world *world, const kerf_fire_def *fire, kerf_id *first, kerf_error *error);

/* The half angle of the cone of a shooter's next shot: the spread and the bloom. 0 for an unknown weapon. */
double kerf_weapon_cone(const kerf_world *world, const char *weapon, kerf_id shooter);

/* What would come of a shot without spread, if the bodies stood still and the target kept going. */
typedef struct kerf_forecast {
    kerf_vec3 direction; /* to fire in, of unit length */
    double time;         /* seconds until it reaches its goal or, with none, until it first hits or its life ends */
    bool clear;          /* nothing is in the way before the goal; with none, it hits nothing */
    bool in_time;        /* `time` is before its fuse or its lifetime ends */

    /* What it hits first, up to its goal. Without a hit, the body is 0 and the point is where the arc ends. */
    kerf_id body;
    kerf_vec3 point, normal;
    double hit_time;
} kerf_forecast;

/* Changes nothing, and fails as kerf_world_fire would. `points` gets the arc at even times from 0 to `time`. */
kerf_status kerf_world_forecast(const kerf_world *world, const kerf_fire_def *fire, kerf_forecast *forecast,
                                kerf_vec3 *points, size_t point_count, kerf_error *error);

/* ---- Projectiles ---- */

typedef struct kerf_projectile {
    kerf_id id;
    const char *weapon; /* it holds as long as the world */
    kerf_id shooter;    /* or 0 */
    kerf_vec3 position, velocity;
} kerf_projectile;

size_t kerf_projectile_count(const kerf_world *world);
/* Fills in kerf_projectile_count of them, in order of id. */
void kerf_projectile_list(const kerf_world *world, kerf_projectile *projectiles);
/* Takes one out of the air without setting it off, and raises KERF_EVENT_REMOVED. It searches them all. */
kerf_status kerf_projectile_remove(kerf_world *world, kerf_id id, kerf_error *error);

#ifdef __cplusplus
}
#endif

#endif
