/* A world's weapons, projectiles, explosions and clouds, and what their parts ask of each other.
 *
 * Each weapon keeps its own projectiles, in whatever order their history left them. No result depends on it. */
#ifndef KERF_BALLISTICS_BALLISTICS_H
#define KERF_BALLISTICS_BALLISTICS_H

#include "ballistics/backdrop.h"
#include "ballistics/swarm.h"
#include "base/sort.h"

/* A tick is flown in equal legs of at most a sixtieth of a second, so that accuracy doesn't depend on its length. */
static inline size_t kerf_leg_count(double tick_time) { return (size_t)ceil(tick_time * 60 * (1 - 1e-9)); }

/* What only a projectile that is near something needs. */
typedef struct kerf_shot {
    kerf_id shooter, target;
    uint64_t party; /* the key of those that it spares, or 0 */
    kerf_vec3 spin; /* a grenade's, times its radius */
} kerf_shot;

typedef struct kerf_weapon {
    kerf_weapon_def def; /* its name is a shared block */
    uint32_t index;
    uint64_t stream; /* of its random numbers */
    uint64_t fired;  /* projectiles so far, which is its place in that stream */
    kerf_drag_piece *curve;
    kerf_shape *tool;    /* for its craters, or NULL */
    kerf_vec3 free_axes; /* 1 for each that it can move along */
    double ball;         /* the radius that it collides with */
    double ricochet_sine;

    KERF_ARRAY(kerf_block) blocks;
    KERF_ARRAY(kerf_shot) shots;
} kerf_weapon;

/* Bodies that some projectiles pass through. */
typedef struct kerf_party {
    uint64_t key;      /* a hash of the families */
    double left;       /* seconds until the last of those projectiles is gone */
    kerf_id *families; /* rising; a shared block, once the party is kept */
    size_t count;
} kerf_party;

typedef struct kerf_heat {
    uint64_t key; /* the shooter times KERF_MAX_WEAPONS, plus the weapon */
    double bloom;
} kerf_heat;

/* An explosion that waits for its turn. */
typedef struct kerf_charge {
    kerf_vec3 position;
    kerf_blast blast;
    double wait;                       /* seconds */
    kerf_id projectile, shooter, body; /* what it came from; each may be 0 */
    uint32_t weapon;                   /* or KERF_NONE */
    kerf_vec3 local;                   /* in the body's frame: it goes along with the body, while there is one */
} kerf_charge;

/* A wound that waits for its turn. */
typedef struct kerf_injury {
    kerf_id body, projectile;
    kerf_vec3 local; /* in the body's frame; for a soft body, in the world */
    uint32_t weapon;
} kerf_injury;

typedef struct kerf_rising_cloud {
    kerf_cloud cloud;
    double age;
} kerf_rising_cloud;

typedef enum kerf_outcome_kind {
    KERF_STOPPED,
    KERF_PIERCED,
    KERF_RICOCHETED,
    KERF_BOUNCED,
    KERF_BURST /* its fuse has ended, and it has hit nothing */
} kerf_outcome_kind;

/* What befell a projectile. Threads only list these; they take effect afterwards, in order of time. */
typedef struct kerf_incident {
    kerf_outcome_kind kind;
    uint32_t weapon;
    uint32_t moment; /* the leg in the high half, and the share of it in the low */
    kerf_id projectile, shooter;
    kerf_strike strike;
    kerf_vec3 before, after; /* its velocity */
} kerf_incident;

typedef KERF_ARRAY(kerf_incident) kerf_incidents;

/* What one thread has found in a tick. */
typedef struct kerf_findings {
    kerf_incidents incidents;
    KERF_ARRAY(uint64_t) gone; /* a weapon's index in the high half, and a projectile's in the low */
    char apart[64];            /* from the next thread's cache lines */
} kerf_findings;

struct kerf_ballistics {
    KERF_ARRAY(kerf_weapon *) weapons;
    size_t projectile_count;
    KERF_ARRAY(kerf_party) parties; /* by rising key */
    KERF_ARRAY(kerf_heat) heats;    /* by rising key */
    KERF_ARRAY(kerf_charge) charges;
    KERF_ARRAY(kerf_rising_cloud) clouds;
    KERF_ARRAY(kerf_injury) injuries;
    uint64_t explosion_count;
    uint64_t wound_work; /* that earlier wounds took beyond their ticks' budgets */

    /* For one step or command. */
    kerf_movers movers;
    kerf_findings *findings; /* by worker */
    kerf_indices near;
    kerf_arena scratch;
};

extern const kerf_extension kerf_ballistics_extension;

/* ---- The step's phases, in order ---- */

void kerf_inflict_wounds(kerf_world *world);
void kerf_raise_clouds(kerf_world *world);
/* Just before the substeps. `fitted` bodies were awake as the pairs were found. */
void kerf_note_departures(kerf_world *world, size_t fitted);
/* Once the bodies stand where the tick leaves them. */
void kerf_fly_projectiles(kerf_world *world);
void kerf_set_off_charges(kerf_world *world);

/* ---- weapons.c ---- */

/* Of a kerf_weapon_def, but for its explosion. */
extern const kerf_datum kerf_weapon_fields[];

/* NULL if there is none. */
kerf_weapon *kerf_weapon_named(const kerf_world *world, const char *name);
kerf_airflow kerf_weapon_airflow(const kerf_world *world, const kerf_weapon *weapon);
/* Takes over a weapon to use again, or NULL. */
kerf_weapon *kerf_weapon_copy(kerf_weapon *to, const kerf_weapon *from);
void kerf_weapon_free(kerf_weapon *weapon);

/* Seconds that one of its projectiles lasts. */
static inline double kerf_weapon_life(const kerf_weapon_def *def) { return def->fuse > 0 ? def->fuse : def->lifetime; }

/* ---- projectiles.c ---- */

/* One projectile, taken out of its block. */
typedef struct kerf_flyer {
    kerf_id id;
    kerf_vec3 position, velocity;
    double left;
    kerf_shot shot;
} kerf_flyer;

/* `block` is the one that holds it, or a copy. */
kerf_flyer kerf_flyer_load(const kerf_weapon *weapon, const kerf_block *block, size_t index);

static inline kerf_flyer kerf_flyer_at(const kerf_weapon *weapon, size_t index) {
    return kerf_flyer_load(weapon, &weapon->blocks.items[index / KERF_BLOCK_SIZE], index);
}

/* Each of a weapon's projectiles, as its id and its index. */
kerf_keyed *kerf_flyers_by_id(const kerf_weapon *weapon, kerf_arena *arena);
void kerf_flyer_store(kerf_weapon *weapon, size_t index, const kerf_flyer *flyer);
void kerf_flyer_add(struct kerf_ballistics *ballistics, kerf_weapon *weapon, const kerf_flyer *flyer);
/* The weapon's last takes its place. */
void kerf_flyer_drop(struct kerf_ballistics *ballistics, kerf_weapon *weapon, size_t index);

/* ---- shooters.c ---- */

/* Those that a checked shot spares. Its families live in the arena, and its key is 0 if there are none. */
kerf_party kerf_party_of(const kerf_world *world, const kerf_fire_def *fire, kerf_arena *arena);
/* Keeps a copy for at least `party->left` seconds. */
void kerf_party_keep(struct kerf_ballistics *ballistics, const kerf_party *party);
/* NULL if there is none. */
const kerf_party *kerf_party_find(const struct kerf_ballistics *ballistics, uint64_t key);

double kerf_cone_of(const struct kerf_ballistics *ballistics, const kerf_weapon *weapon, kerf_id shooter);
void kerf_add_bloom(struct kerf_ballistics *ballistics, const kerf_weapon *weapon, kerf_id shooter);
void kerf_forget_bloom(struct kerf_ballistics *ballistics, kerf_id shooter);
/* Lets bloom recover, and parties lapse. */
void kerf_age_shooters(struct kerf_ballistics *ballistics, double seconds);

/* ---- spread.c ---- */

/* The direction of the weapon's projectile with this number, in a cone around a unit axis. */
kerf_vec3 kerf_scatter(const kerf_weapon *weapon, uint64_t number, kerf_vec3 axis, double cone);

/* ---- incidents.c ---- */

/* Hands over momentum, raises events and lays charges for all that the workers have listed. */
void kerf_settle_incidents(kerf_world *world, const kerf_backdrop *backdrop);

/* Changes the velocity of a dynamic body or a character. The moment is about its centre of mass. */
void kerf_knock(kerf_world *world, uint32_t slot, kerf_vec3 impulse, kerf_vec3 moment);
/* The speed that a unit impulse along a unit direction gives a point, `arm` from the centre of mass. */
double kerf_response_of(const kerf_world *world, uint32_t slot, kerf_vec3 arm, kerf_vec3 direction);

/* ---- explosions.c ---- */

/* Metres from a surface at which an explosion goes off, so that it is clearly on one side. */
#define KERF_BLAST_CLEARANCE 0.01

/* The radius must be above 0. A failure's place starts with the field's name. */
kerf_status kerf_blast_check(const kerf_blast *blast, kerf_error *error);
/* The same for a field named "explosion", which may also be all zeros. */
kerf_status kerf_explosion_check(const kerf_blast *blast, kerf_error *error);

static inline kerf_charge kerf_charge_of(const kerf_blast *blast, kerf_vec3 position) {
    return (kerf_charge){.position = position, .blast = *blast, .weapon = KERF_NONE};
}

/* ---- cloud.c ---- */

#define KERF_STIRRING 0.5 /* m/s²: a cloud's gentler push wakes no sleeper */

/* What a tick in a cloud's flow adds to the velocity of something with so many m² for each kg. `lag` is the flow's
 * velocity less its own. */
kerf_vec3 kerf_cloud_gain(const kerf_dynamics *dynamics, kerf_vec3 air, kerf_vec3 lag, double exposure);
/* Returns the cloud, which holds until the next is started. */
const kerf_cloud *kerf_start_cloud(kerf_world *world, const kerf_charge *charge, uint32_t seed);

/* ---- extension.c ---- */

/* The first of the heaviest, or KERF_NONE if there are none. */
uint32_t kerf_heaviest_of(const kerf_world *world, const uint32_t *slots, size_t count);

/* ---- store.c ---- */

void kerf_ballistics_write(const kerf_world *world, kerf_bytes *out);
void kerf_ballistics_read(kerf_world *world, kerf_reader *in);

void kerf_blast_write(kerf_bytes *out, const kerf_blast *blast);
/* It is not checked. */
kerf_blast kerf_blast_read(kerf_reader *in);

#endif
