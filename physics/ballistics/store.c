/* Saves and restores weapons, projectiles, charges and clouds. */
#include "ballistics/ballistics.h"
#include "base/memory.h"
#include "kerf/query.h"

#include <float.h>

enum { WEAPON = 64, PARTY = 65, HEAT = 66, CHARGE = 67, CLOUD = 68, INJURY = 69 };
enum { WEAPON_FIRED = 64, WEAPON_PROJECTILE = 65, PARTY_FAMILIES = 64, BLAST = 101 };

/* Far above what gravity, bounces and blasts give a projectile, and far below what would overflow. */
#define MAX_SAVED_SPEED 1e15

#define ID(number, type, member) KERF_DATUM(number, type, member, INTEGER, 0, 0x1p53)
#define PLACE(number, type, member) KERF_DATUM(number, type, member, VECTOR, 0, KERF_MAX_QUERY_DISTANCE)

/* ---- Explosions ---- */

#define ANY(number, member) KERF_DATUM(number, kerf_blast, member, REAL, -DBL_MAX, DBL_MAX)

static const kerf_datum blast_fields[] = {
    ANY(1, radius),
    ANY(2, impulse),
    KERF_DATUM(3, kerf_blast, cloud.rises, FLAG, 0, 0),
    ANY(4, cloud.height),
    ANY(5, cloud.radius),
    ANY(6, cloud.duration),
    {0},
};

/* The numbers of a cloud that doesn't rise were never checked. */
void kerf_blast_write(kerf_bytes *out, const kerf_blast *blast) {
    kerf_blast saved = *blast;
    if (!saved.cloud.rises) saved.cloud = (kerf_cloud_def){0};
    kerf_table_write(out, BLAST, blast_fields, &saved);
}

kerf_blast kerf_blast_read(kerf_reader *in) {
    kerf_blast blast = {0};
    kerf_table_read(in, BLAST, blast_fields, &blast);
    return blast;
}

static const kerf_datum charge_fields[] = {
    PLACE(1, kerf_charge, position),
    PLACE(2, kerf_charge, local),
    KERF_DATUM(3, kerf_charge, wait, REAL, 0, KERF_MAX_FLIGHT_TIME),
    ID(4, kerf_charge, projectile),
    ID(5, kerf_charge, shooter),
    ID(6, kerf_charge, body),
    KERF_DATUM(7, kerf_charge, weapon, INTEGER, 0, 0),
    {0},
};

static void write_charge(kerf_bytes *out, const kerf_charge *charge) {
    kerf_fields_write(charge_fields, charge, out);
    kerf_blast_write(out, &charge->blast);
}

static void read_charge(struct kerf_ballistics *ballistics, kerf_reader *in) {
    kerf_charge charge = {0};
    kerf_fields_read(charge_fields, &charge, in);
    charge.blast = kerf_blast_read(in);
    kerf_read_expect(in, kerf_blast_check(&charge.blast, NULL) == KERF_OK &&
                             (charge.weapon == KERF_NONE || charge.weapon < ballistics->weapons.count));
    kerf_array_push(ballistics->charges, charge);
}

static const kerf_datum cloud_fields[] = {
    PLACE(1, kerf_rising_cloud, cloud.position),
    KERF_DATUM(2, kerf_rising_cloud, cloud.up, VECTOR, 0, 2),
    KERF_DATUM(3, kerf_rising_cloud, cloud.drift, VECTOR, 0, KERF_MAX_SPEED),
    KERF_DATUM(4, kerf_rising_cloud, cloud.height, REAL, KERF_MIN_SIZE, 3 * KERF_MAX_SIZE),
    KERF_DATUM(5, kerf_rising_cloud, cloud.radius, REAL, KERF_MIN_SIZE, KERF_MAX_SIZE),
    KERF_DATUM(6, kerf_rising_cloud, cloud.duration, REAL, KERF_MIN_FLIGHT_TIME, KERF_MAX_FLIGHT_TIME),
    KERF_DATUM(7, kerf_rising_cloud, cloud.seed, INTEGER, 0, 0),
    KERF_DATUM(8, kerf_rising_cloud, age, REAL, 0, KERF_MAX_FLIGHT_TIME),
    {0},
};

static void read_cloud(struct kerf_ballistics *ballistics, kerf_reader *in) {
    kerf_rising_cloud rising = {0};
    kerf_fields_read(cloud_fields, &rising, in);
    kerf_read_expect(in, rising.age <= rising.cloud.duration && ballistics->clouds.count < KERF_MAX_CLOUDS);
    kerf_array_push(ballistics->clouds, rising);
}

/* ---- Weapons and projectiles ---- */

static const kerf_datum flyer_fields[] = {
    ID(1, kerf_flyer, id),
    KERF_DATUM(2, kerf_flyer, position, VECTOR, 0, KERF_MAX_COORDINATE),
    KERF_DATUM(3, kerf_flyer, velocity, VECTOR, 0, MAX_SAVED_SPEED),
    KERF_DATUM(4, kerf_flyer, left, REAL, 0, KERF_MAX_FLIGHT_TIME),
    ID(5, kerf_flyer, shot.shooter),
    ID(6, kerf_flyer, shot.target),
    KERF_DATUM(7, kerf_flyer, shot.party, INTEGER, 0, 0),
    KERF_DATUM(8, kerf_flyer, shot.spin, VECTOR, 0, MAX_SAVED_SPEED),
    {0},
};

static void write_weapon(kerf_bytes *out, const kerf_weapon *weapon) {
    kerf_fields_write(kerf_weapon_fields, &weapon->def, out);
    kerf_blast_write(out, &weapon->def.explosion);
    kerf_integer_write(out, WEAPON_FIRED, weapon->fired);
    kerf_arena scratch = {0};
    const kerf_keyed *order = kerf_flyers_by_id(weapon, &scratch);
    for (size_t i = 0; i < weapon->shots.count; i++) {
        kerf_flyer flyer = kerf_flyer_at(weapon, order[i].index);
        kerf_table_write(out, WEAPON_PROJECTILE, flyer_fields, &flyer);
    }
    kerf_arena_free(&scratch);
}

static void read_weapon(kerf_world *world, kerf_reader *in) {
    kerf_weapon_def def = {0};
    kerf_fields_read(kerf_weapon_fields, &def, in);
    def.explosion = kerf_blast_read(in);
    if (in->failed || !kerf_read_expect(in, kerf_weapon_add(world, &def, NULL) == KERF_OK)) return;
    kerf_weapon *weapon = world->ballistics->weapons.items[world->ballistics->weapons.count - 1];
    weapon->fired = kerf_integer_read(in, WEAPON_FIRED);
    kerf_id previous = 0;
    KERF_READ_EACH (in, WEAPON_PROJECTILE) {
        kerf_flyer flyer = {0};
        kerf_fields_read(flyer_fields, &flyer, in);
        if (kerf_read_expect(in, flyer.id > previous && flyer.id <= world->last_id && !weapon->def.hitscan &&
                                     (!flyer.shot.target || weapon->def.turn_rate > 0) &&
                                     world->ballistics->projectile_count < KERF_MAX_PROJECTILES))
            kerf_flyer_add(world->ballistics, weapon, &flyer);
        previous = flyer.id;
    }
}

/* ---- Shooters ---- */

static const kerf_datum party_fields[] = {
    KERF_DATUM(1, kerf_party, key, INTEGER, 0, 0),
    KERF_DATUM(2, kerf_party, left, REAL, 0, 2 * KERF_MAX_FLIGHT_TIME),
    {0},
};

static void write_party(kerf_bytes *out, const kerf_party *party) {
    kerf_fields_write(party_fields, party, out);
    KERF_WRITE_ROWS (out, PARTY_FAMILIES)
        for (size_t i = 0; i < party->count; i++) kerf_write_u64(out, party->families[i]);
}

static void read_party(struct kerf_ballistics *ballistics, kerf_reader *in) {
    kerf_id families[2 * KERF_MAX_SPARED + 1];
    kerf_party party = {.families = families};
    kerf_fields_read(party_fields, &party, in);
    KERF_READ_ROWS (in, PARTY_FAMILIES)
        while (kerf_rows_left(in, sizeof(kerf_id)) && party.count < KERF_COUNT_OF(families))
            families[party.count++] = kerf_read_u64(in);
    if (!in->failed) kerf_party_keep(ballistics, &party);
}

enum { HEAT_SHOOTER = 1, HEAT_WEAPON = 2 };

static const kerf_datum heat_fields[] = {KERF_DATUM(3, kerf_heat, bloom, REAL, 0, KERF_PI), {0}};

static void write_heat(kerf_bytes *out, const kerf_heat *heat) {
    kerf_integer_write(out, HEAT_SHOOTER, heat->key / KERF_MAX_WEAPONS);
    kerf_integer_write(out, HEAT_WEAPON, heat->key % KERF_MAX_WEAPONS);
    kerf_fields_write(heat_fields, heat, out);
}

static void read_heat(struct kerf_ballistics *ballistics, kerf_reader *in) {
    kerf_id shooter = kerf_integer_read(in, HEAT_SHOOTER);
    uint64_t weapon = kerf_integer_read(in, HEAT_WEAPON);
    kerf_heat heat = {.key = shooter * KERF_MAX_WEAPONS + weapon};
    kerf_fields_read(heat_fields, &heat, in);
    size_t count = ballistics->heats.count;
    kerf_read_expect(in, weapon < ballistics->weapons.count &&
                             (!count || heat.key > ballistics->heats.items[count - 1].key));
    kerf_array_push(ballistics->heats, heat);
}

/* ---- Wounds ---- */

static const kerf_datum injury_fields[] = {
    ID(1, kerf_injury, body),
    ID(2, kerf_injury, projectile),
    PLACE(3, kerf_injury, local),
    KERF_DATUM(4, kerf_injury, weapon, INTEGER, 0, 0),
    {0},
};

static void read_injury(struct kerf_ballistics *ballistics, kerf_reader *in) {
    kerf_injury injury = {0};
    kerf_fields_read(injury_fields, &injury, in);
    kerf_read_expect(in,
                     injury.weapon < ballistics->weapons.count && ballistics->injuries.count < KERF_MAX_WAITING_WOUNDS);
    kerf_array_push(ballistics->injuries, injury);
}

/* ---- All together ---- */

static const kerf_datum ballistics_fields[] = {
    KERF_DATUM(1, struct kerf_ballistics, explosion_count, INTEGER, 0, 0),
    KERF_DATUM(KERF_CACHE(0), struct kerf_ballistics, wound_work, INTEGER, 0, 0),
    {0},
};

static void write_lists(const struct kerf_ballistics *all, kerf_bytes *out) {
    for (size_t i = 0; i < all->weapons.count; i++)
        KERF_WRITE_RECORD (out, WEAPON) write_weapon(out, all->weapons.items[i]);
    for (size_t i = 0; i < all->parties.count; i++)
        KERF_WRITE_RECORD (out, PARTY) write_party(out, &all->parties.items[i]);
    for (size_t i = 0; i < all->heats.count; i++)
        KERF_WRITE_RECORD (out, HEAT) write_heat(out, &all->heats.items[i]);
    for (size_t i = 0; i < all->charges.count; i++)
        KERF_WRITE_RECORD (out, CHARGE) write_charge(out, &all->charges.items[i]);
    for (size_t i = 0; i < all->clouds.count; i++) kerf_table_write(out, CLOUD, cloud_fields, &all->clouds.items[i]);
    for (size_t i = 0; i < all->injuries.count; i++)
        kerf_table_write(out, INJURY, injury_fields, &all->injuries.items[i]);
}

void kerf_ballistics_write(const kerf_world *world, kerf_bytes *out) {
    KERF_WRITE_RECORD (out, KERF_SAVED_BALLISTICS) {
        kerf_fields_write(ballistics_fields, world->ballistics, out);
        write_lists(world->ballistics, out);
    }
}

void kerf_ballistics_read(kerf_world *world, kerf_reader *in) {
    KERF_READ_RECORD (in, KERF_SAVED_BALLISTICS) {
        kerf_fields_read(ballistics_fields, world->ballistics, in);
        KERF_READ_EACH (in, WEAPON) read_weapon(world, in);
        KERF_READ_EACH (in, PARTY) read_party(world->ballistics, in);
        KERF_READ_EACH (in, HEAT) read_heat(world->ballistics, in);
        KERF_READ_EACH (in, CHARGE) read_charge(world->ballistics, in);
        KERF_READ_EACH (in, CLOUD) read_cloud(world->ballistics, in);
        KERF_READ_EACH (in, INJURY) read_injury(world->ballistics, in);
    }
}
