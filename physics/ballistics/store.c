/* Saves and restores weapons, projectiles, charges and clouds. */
#include "ballistics/ballistics.h"
#include "base/memory.h"
#include "kerf/query.h"

enum {
    LEAST_WEAPON_BYTES = 200,
    FLYER_BYTES = 112,
    LEAST_PARTY_BYTES = 20,
    HEAT_BYTES = 16,
    LEAST_CHARGE_BYTES = 101,
    CLOUD_BYTES = 108,
    INJURY_BYTES = 44
};

/* Far above what gravity, bounces and blasts give a projectile, and far below what would overflow. */
#define MAX_SAVED_SPEED 1e15

/* ---- Explosions ---- */

void kerf_blast_write(kerf_bytes *out, const kerf_blast *blast) {
    kerf_write_f64(out, blast->radius);
    kerf_write_f64(out, blast->impulse);
    kerf_write_u8(out, blast->cloud.rises);
    if (blast->cloud.rises) kerf_write_vec3(out, vec3(blast->cloud.height, blast->cloud.radius, blast->cloud.duration));
}

kerf_blast kerf_blast_read(kerf_reader *in) {
    kerf_blast blast = {.radius = kerf_read_f64(in)};
    blast.impulse = kerf_read_f64(in);
    if (!kerf_read_u8(in)) return blast;
    kerf_vec3 numbers = kerf_read_vec3(in);
    blast.cloud = (kerf_cloud_def){true, numbers.x, numbers.y, numbers.z};
    return blast;
}

static kerf_vec3 read_within(kerf_reader *in, double limit) {
    kerf_vec3 vector = kerf_read_vec3(in);
    kerf_read_expect(in, vec3_largest(vec3_abs(vector)) <= limit);
    return vector;
}

static double read_between(kerf_reader *in, double least, double most) {
    double value = kerf_read_f64(in);
    kerf_read_expect(in, value >= least && value <= most);
    return value;
}

static kerf_id read_id(const kerf_world *world, kerf_reader *in) {
    kerf_id id = kerf_read_u64(in);
    kerf_read_expect(in, id <= world->last_id);
    return id;
}

static void write_charge(kerf_bytes *out, const kerf_charge *charge) {
    kerf_blast_write(out, &charge->blast);
    kerf_write_vec3(out, charge->position);
    kerf_write_vec3(out, charge->local);
    kerf_write_f64(out, charge->wait);
    kerf_write_u64(out, charge->projectile);
    kerf_write_u64(out, charge->shooter);
    kerf_write_u64(out, charge->body);
    kerf_write_u32(out, charge->weapon);
}

static void read_charge(kerf_world *world, kerf_reader *in) {
    kerf_blast blast = kerf_blast_read(in);
    kerf_charge charge = kerf_charge_of(&blast, read_within(in, KERF_MAX_QUERY_DISTANCE));
    charge.local = read_within(in, KERF_MAX_QUERY_DISTANCE);
    charge.wait = read_between(in, 0, KERF_MAX_FLIGHT_TIME);
    charge.projectile = read_id(world, in);
    charge.shooter = read_id(world, in);
    charge.body = read_id(world, in);
    charge.weapon = kerf_read_u32(in);
    kerf_read_expect(in, kerf_blast_check(&blast, NULL) == KERF_OK &&
                             (charge.weapon == KERF_NONE || charge.weapon < world->ballistics->weapons.count));
    kerf_array_push(world->ballistics->charges, charge);
}

static void write_cloud(kerf_bytes *out, const kerf_rising_cloud *rising) {
    kerf_write_vec3(out, rising->cloud.position);
    kerf_write_vec3(out, rising->cloud.up);
    kerf_write_vec3(out, rising->cloud.drift);
    kerf_write_f64(out, rising->cloud.height);
    kerf_write_f64(out, rising->cloud.radius);
    kerf_write_f64(out, rising->cloud.duration);
    kerf_write_u32(out, rising->cloud.seed);
    kerf_write_f64(out, rising->age);
}

static void read_cloud(kerf_world *world, kerf_reader *in) {
    kerf_rising_cloud rising = {.cloud.position = read_within(in, KERF_MAX_QUERY_DISTANCE)};
    rising.cloud.up = read_within(in, 2);
    rising.cloud.drift = read_within(in, KERF_MAX_SPEED);
    rising.cloud.height = read_between(in, KERF_MIN_SIZE, 3 * KERF_MAX_SIZE);
    rising.cloud.radius = read_between(in, KERF_MIN_SIZE, KERF_MAX_SIZE);
    rising.cloud.duration = read_between(in, KERF_MIN_FLIGHT_TIME, KERF_MAX_FLIGHT_TIME);
    rising.cloud.seed = kerf_read_u32(in);
    rising.age = read_between(in, 0, rising.cloud.duration);
    kerf_read_expect(in, world->ballistics->clouds.count < KERF_MAX_CLOUDS);
    kerf_array_push(world->ballistics->clouds, rising);
}

/* ---- Weapons and projectiles ---- */

static void write_flyers(kerf_bytes *out, const kerf_weapon *weapon) {
    kerf_arena scratch = {0};
    const kerf_keyed *order = kerf_flyers_by_id(weapon, &scratch);
    kerf_write_u32(out, (uint32_t)weapon->shots.count);
    for (size_t i = 0; i < weapon->shots.count; i++) {
        kerf_flyer flyer = kerf_flyer_at(weapon, order[i].index);
        kerf_write_u64(out, flyer.id);
        kerf_write_vec3(out, flyer.position);
        kerf_write_vec3(out, flyer.velocity);
        kerf_write_f64(out, flyer.left);
        kerf_write_u64(out, flyer.shot.shooter);
        kerf_write_u64(out, flyer.shot.target);
        kerf_write_u64(out, flyer.shot.party);
        kerf_write_vec3(out, flyer.shot.spin);
    }
    kerf_arena_free(&scratch);
}

static void read_flyers(kerf_world *world, kerf_reader *in, kerf_weapon *weapon) {
    kerf_id previous = 0;
    for (uint32_t count = kerf_read_count(in, FLYER_BYTES); count && !in->failed; count--) {
        kerf_flyer flyer = {.id = read_id(world, in)};
        flyer.position = read_within(in, KERF_MAX_COORDINATE);
        flyer.velocity = read_within(in, MAX_SAVED_SPEED);
        flyer.left = read_between(in, 0, KERF_MAX_FLIGHT_TIME);
        flyer.shot.shooter = read_id(world, in);
        flyer.shot.target = read_id(world, in);
        flyer.shot.party = kerf_read_u64(in);
        flyer.shot.spin = read_within(in, MAX_SAVED_SPEED);
        if (kerf_read_expect(in, flyer.id > previous && !weapon->def.hitscan &&
                                     (!flyer.shot.target || weapon->def.turn_rate > 0) &&
                                     world->ballistics->projectile_count < KERF_MAX_PROJECTILES))
            kerf_flyer_add(world->ballistics, weapon, &flyer);
        previous = flyer.id;
    }
}

static void write_weapon(kerf_bytes *out, const kerf_weapon *weapon) {
    const kerf_weapon_def *def = &weapon->def;
    kerf_write_text(out, def->name);
    for (size_t i = 0; i < KERF_WEAPON_NUMBERS; i++)
        kerf_write_f64(out, *(const double *)((const char *)def + kerf_weapon_numbers[i].offset));
    kerf_write_u32(out, def->collides_with);
    kerf_write_u32(out, def->pellets);
    const unsigned choices[] = {def->drag_model, def->plane,   def->distribution,
                                def->wound.type, def->hitscan, def->bounces};
    for (size_t i = 0; i < KERF_COUNT_OF(choices); i++) kerf_write_u8(out, (uint8_t)choices[i]);
    kerf_blast_write(out, &def->explosion);
    kerf_write_u64(out, weapon->fired);
    write_flyers(out, weapon);
}

static void read_weapon(kerf_world *world, kerf_reader *in) {
    kerf_weapon_def def = {.name = kerf_read_text(in)};
    for (size_t i = 0; i < KERF_WEAPON_NUMBERS; i++)
        *(double *)((char *)&def + kerf_weapon_numbers[i].offset) = kerf_read_f64(in);
    def.collides_with = kerf_read_u32(in);
    def.pellets = kerf_read_u32(in);
    def.drag_model = (kerf_drag_model)kerf_read_u8(in);
    def.plane = (kerf_flight_plane)kerf_read_u8(in);
    def.distribution = (kerf_distribution)kerf_read_u8(in);
    def.wound.type = (kerf_wound_type)kerf_read_u8(in);
    def.hitscan = kerf_read_u8(in);
    def.bounces = kerf_read_u8(in);
    def.explosion = kerf_blast_read(in);
    if (in->failed || !kerf_read_expect(in, kerf_weapon_add(world, &def, NULL) == KERF_OK)) return;
    kerf_weapon *weapon = world->ballistics->weapons.items[world->ballistics->weapons.count - 1];
    weapon->fired = kerf_read_u64(in);
    read_flyers(world, in, weapon);
}

/* ---- Shooters ---- */

static void write_party(kerf_bytes *out, const kerf_party *party) {
    kerf_write_f64(out, party->left);
    kerf_write_u32(out, (uint32_t)party->count);
    for (size_t i = 0; i < party->count; i++) kerf_write_u64(out, party->families[i]);
}

static void read_party(kerf_world *world, kerf_reader *in) {
    kerf_id families[2 * KERF_MAX_SPARED + 1];
    kerf_party party = {.left = read_between(in, 0, 2 * KERF_MAX_FLIGHT_TIME), .families = families};
    party.count = kerf_read_count(in, sizeof(kerf_id));
    if (!kerf_read_expect(in, party.count <= KERF_COUNT_OF(families))) return;
    for (size_t i = 0; i < party.count; i++) families[i] = read_id(world, in);
    party.key = kerf_party_key(families, party.count);
    kerf_party_keep(world->ballistics, &party);
}

static void write_heat(kerf_bytes *out, const kerf_heat *heat) {
    kerf_write_u64(out, heat->key);
    kerf_write_f64(out, heat->bloom);
}

static void read_heat(kerf_world *world, kerf_reader *in) {
    struct kerf_ballistics *ballistics = world->ballistics;
    kerf_heat heat = {.key = kerf_read_u64(in)};
    heat.bloom = read_between(in, 0, KERF_PI);
    kerf_read_expect(
        in, heat.key % KERF_MAX_WEAPONS < ballistics->weapons.count &&
                (!ballistics->heats.count || heat.key > ballistics->heats.items[ballistics->heats.count - 1].key));
    kerf_array_push(ballistics->heats, heat);
}

/* ---- Wounds ---- */

static void write_injury(kerf_bytes *out, const kerf_injury *injury) {
    kerf_write_u64(out, injury->body);
    kerf_write_u64(out, injury->projectile);
    kerf_write_vec3(out, injury->local);
    kerf_write_u32(out, injury->weapon);
}

static void read_injury(kerf_world *world, kerf_reader *in) {
    kerf_injury injury = {.body = read_id(world, in)};
    injury.projectile = read_id(world, in);
    injury.local = read_within(in, KERF_MAX_QUERY_DISTANCE);
    injury.weapon = kerf_read_u32(in);
    kerf_read_expect(in, injury.weapon < world->ballistics->weapons.count &&
                             world->ballistics->injuries.count < KERF_MAX_WAITING_WOUNDS);
    kerf_array_push(world->ballistics->injuries, injury);
}

/* ---- All together ---- */

#define WRITE_ALL(out, array, write, take)                                                                             \
    do {                                                                                                               \
        kerf_write_u32(out, (uint32_t)(array).count);                                                                  \
        for (size_t i = 0; i < (array).count; i++) write(out, take(array).items[i]);                                   \
    } while (0)

static void read_all(kerf_world *world, kerf_reader *in, size_t least_bytes,
                     void (*read)(kerf_world *, kerf_reader *)) {
    for (uint32_t count = kerf_read_count(in, least_bytes); count && !in->failed; count--) read(world, in);
}

void kerf_ballistics_write(const kerf_world *world, kerf_bytes *out) {
    const struct kerf_ballistics *ballistics = world->ballistics;
    kerf_write_u64(out, ballistics->explosion_count);
    WRITE_ALL(out, ballistics->weapons, write_weapon, );
    WRITE_ALL(out, ballistics->parties, write_party, &);
    WRITE_ALL(out, ballistics->heats, write_heat, &);
    WRITE_ALL(out, ballistics->charges, write_charge, &);
    WRITE_ALL(out, ballistics->clouds, write_cloud, &);
    WRITE_ALL(out, ballistics->injuries, write_injury, &);
    kerf_write_u64(out, ballistics->wound_work);
}

void kerf_ballistics_read(kerf_world *world, kerf_reader *in) {
    world->ballistics->explosion_count = kerf_read_u64(in);
    read_all(world, in, LEAST_WEAPON_BYTES, read_weapon);
    read_all(world, in, LEAST_PARTY_BYTES, read_party);
    read_all(world, in, HEAT_BYTES, read_heat);
    read_all(world, in, LEAST_CHARGE_BYTES, read_charge);
    read_all(world, in, CLOUD_BYTES, read_cloud);
    read_all(world, in, INJURY_BYTES, read_injury);
    world->ballistics->wound_work = kerf_read_u64(in);
}
