/* How ballistics follows the world: its start and end, its hash, and bodies that are cut, go, or blow up. */
#include "ballistics/wounds.h"
#include "base/memory.h"
#include "base/shared.h"
#include "kerf/cut.h"

static void start(kerf_world *world) {
    world->ballistics = KERF_NEW(struct kerf_ballistics, 1);
    world->ballistics->findings = KERF_NEW(kerf_findings, kerf_pool_size(world->dynamics.pool));
}

static void stop(kerf_world *world) {
    struct kerf_ballistics *ballistics = world->ballistics;
    for (size_t i = 0; i < ballistics->weapons.count; i++) kerf_weapon_free(ballistics->weapons.items[i]);
    for (size_t i = 0; i < ballistics->parties.count; i++) kerf_shared_release(ballistics->parties.items[i].families);
    for (uint32_t w = 0; w < kerf_pool_size(world->dynamics.pool); w++) {
        kerf_array_free(ballistics->findings[w].incidents);
        kerf_array_free(ballistics->findings[w].gone);
    }
    free(ballistics->findings);
    kerf_array_free(ballistics->weapons);
    kerf_array_free(ballistics->parties);
    kerf_array_free(ballistics->heats);
    kerf_array_free(ballistics->charges);
    kerf_array_free(ballistics->clouds);
    kerf_array_free(ballistics->injuries);
    kerf_array_free(ballistics->movers.all);
    kerf_array_free(ballistics->movers.by_slot);
    kerf_array_free(ballistics->movers.softs);
    kerf_array_free(ballistics->movers.shifts);
    kerf_array_free(ballistics->near);
    kerf_arena_free(&ballistics->scratch);
    free(ballistics);
}

uint32_t kerf_heaviest_of(const kerf_world *world, const uint32_t *slots, size_t count) {
    const kerf_body *bodies = world->dynamics.bodies.items;
    uint32_t heaviest = count ? slots[0] : KERF_NONE;
    for (size_t i = 1; i < count; i++)
        if (bodies[slots[i]].mass > bodies[heaviest].mass) heaviest = slots[i];
    return heaviest;
}

/* What homed on a body goes for its largest piece. */
static void inherit(kerf_world *world, const kerf_succession *succession) {
    const kerf_body *bodies = world->dynamics.bodies.items;
    kerf_inherit_wounds(world, succession);
    uint32_t heir = kerf_heaviest_of(world, succession->pieces, succession->piece_count);
    for (size_t w = 0; w < world->ballistics->weapons.count && heir != KERF_NONE; w++) {
        kerf_weapon *weapon = world->ballistics->weapons.items[w];
        for (size_t i = 0; i < weapon->shots.count && weapon->def.turn_rate > 0; i++)
            if (weapon->shots.items[i].target == bodies[succession->parent].id)
                weapon->shots.items[i].target = bodies[heir].id;
    }
}

static void forget(kerf_world *world, uint32_t slot) {
    kerf_forget_bloom(world->ballistics, world->dynamics.bodies.items[slot].id);
}

/* The middle of the first part with this name, or else of the body. */
static kerf_vec3 middle_of(const kerf_body *body, const char *name) {
    for (const kerf_part *part = body->shape->parts; name && part < body->shape->parts + body->shape->part_count;
         part++)
        if (part->name && part->solid_count && strcmp(part->name, name) == 0)
            return pose_apply(part->pose, part->solids[0]->moments.center);
    return body->local_center;
}

static void lay_hazard(kerf_world *world, uint32_t slot, const kerf_hazard_def *hazard, kerf_vec3 point) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    if (hazard->explosion.radius == 0 || world->ballistics->charges.count >= KERF_MAX_PROJECTILES) return;
    kerf_vec3 local = hazard->repeats ? pose_unapply(kerf_body_pose(body), point) : middle_of(body, hazard->part);
    kerf_charge charge = kerf_charge_of(&hazard->explosion, pose_apply(kerf_body_pose(body), local));
    charge.body = body->id;
    charge.local = local;
    charge.wait = hazard->delay;
    kerf_array_push(world->ballistics->charges, charge);
}

static uint64_t hash_weapon(const kerf_weapon *weapon) {
    uint64_t sum = 0;
    for (size_t i = 0; i < weapon->shots.count; i++) {
        const kerf_block *block = &weapon->blocks.items[i / KERF_BLOCK_SIZE];
        size_t lane = i % KERF_BLOCK_SIZE;
        uint64_t place = block->id[lane], pace = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            place = kerf_hash_stir(place, kerf_double_bits(block->position[axis][lane]));
            pace = kerf_hash_stir(pace, kerf_double_bits(block->velocity[axis][lane]));
        }
        sum += kerf_hash_u64(place, pace << 1);
    }
    return sum;
}

static uint64_t hash(const kerf_world *world) {
    const struct kerf_ballistics *ballistics = world->ballistics;
    uint64_t sum = ballistics->explosion_count;
    for (size_t i = 0; i < ballistics->weapons.count; i++) sum += hash_weapon(ballistics->weapons.items[i]);
    for (size_t i = 0; i < ballistics->heats.count; i++)
        sum += kerf_hash_f64(ballistics->heats.items[i].key, ballistics->heats.items[i].bloom);
    for (size_t i = 0; i < ballistics->clouds.count; i++)
        sum += kerf_hash_f64(ballistics->clouds.items[i].cloud.seed, ballistics->clouds.items[i].age);
    return sum + kerf_hash_u64(ballistics->charges.count, (uint64_t)ballistics->injuries.count << 32);
}

static void copy(kerf_world *world, const kerf_world *original) {
    struct kerf_ballistics *to = world->ballistics;
    const struct kerf_ballistics *from = original->ballistics;
    for (size_t i = from->weapons.count; i < to->weapons.count; i++) kerf_weapon_free(to->weapons.items[i]);
    kerf_array_resize_zeroed(to->weapons, from->weapons.count);
    for (size_t i = 0; i < to->weapons.count; i++)
        to->weapons.items[i] = kerf_weapon_copy(to->weapons.items[i], from->weapons.items[i]);
    for (size_t i = 0; i < from->parties.count; i++) kerf_shared_retain(from->parties.items[i].families);
    for (size_t i = 0; i < to->parties.count; i++) kerf_shared_release(to->parties.items[i].families);
    kerf_array_copy(to->parties, from->parties);
    kerf_array_copy(to->heats, from->heats);
    kerf_array_copy(to->charges, from->charges);
    kerf_array_copy(to->clouds, from->clouds);
    kerf_array_copy(to->injuries, from->injuries);
    to->projectile_count = from->projectile_count;
    to->explosion_count = from->explosion_count;
    to->wound_work = from->wound_work;
}

const kerf_extension kerf_ballistics_extension = {.start = start,
                                                  .stop = stop,
                                                  .copy = copy,
                                                  .inherit = inherit,
                                                  .hazard = lay_hazard,
                                                  .forget = forget,
                                                  .write = kerf_ballistics_write,
                                                  .read = kerf_ballistics_read,
                                                  .hash = hash};
