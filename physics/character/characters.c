/* Making, commanding, reading and saving a world's characters. */
#include "character/characters.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "math/float_mode.h"

#include <float.h>

kerf_character *kerf_character_find(const kerf_world *world, kerf_id id) {
    kerf_character *all = world->characters->all.items;
    size_t at = KERF_PLACE_OF(world->characters->all, kerf_character, id, id);
    return at < world->characters->all.count && all[at].id == id ? &all[at] : NULL;
}

static kerf_quat upright(kerf_quat rotation) {
    if (rotation.x == 0 && rotation.z == 0) return rotation;
    kerf_quat yaw = {0, rotation.y, 0, rotation.w};
    return quat_dot(yaw, yaw) > 1e-12 ? quat_normalize(yaw) : QUAT_IDENTITY;
}

kerf_character_state kerf_character_now(const kerf_world *world, const kerf_character *character) {
    const kerf_body *body = &world->dynamics.bodies.items[character->slot];
    kerf_character_state state = character->state;
    bool thrown = !vec3_is_zero(vec3_sub(vec3_widen(body->velocity), vec3_widen(character->shown)));
    if (thrown || !vec3_is_zero(vec3_sub(body->position, state.position)))
        state = (kerf_character_state){
            .position = body->position, .velocity = vec3_widen(body->velocity), .sequence = state.sequence};
    state.rotation = upright(body->rotation);
    return state;
}

KERF_IN_FLOAT_MODE static bool get(const kerf_world *world, kerf_id id, kerf_character_state *state) {
    const kerf_character *character = kerf_character_find(world, id);
    if (character) *state = kerf_character_now(world, character);
    return character;
}

bool kerf_character_get(const kerf_world *world, kerf_id id, kerf_character_state *state) {
    KERF_RETURN_IN_FLOAT_MODE(bool, get(world, id, state));
}

kerf_status kerf_character_move(kerf_world *world, kerf_id id, const kerf_move *move, kerf_error *error) {
    uint32_t slot;
    KERF_TRY(kerf_world_find_slot(world, id, &slot, error));
    kerf_character *character = kerf_character_find(world, id);
    if (!character) return kerf_fail(error, KERF_INVALID, "target", "only a character takes a move");
    KERF_TRY(kerf_move_check(move, error));
    bool jump = character->move.jump || move->jump;
    character->move = *move;
    character->move.jump = jump;
    return KERF_OK;
}

/* ---- The extension ---- */

static void start(kerf_world *world) { world->characters = KERF_NEW(struct kerf_characters, 1); }

static void stop(kerf_world *world) {
    kerf_array_free(world->characters->all);
    kerf_array_free(world->characters->near);
    kerf_array_free(world->characters->runaways);
    kerf_arena_free(&world->characters->scratch);
    free(world->characters);
}

static kerf_status check_shape(const kerf_shape *shape, kerf_error *error) {
    const kerf_convex *convex = shape->convexes;
    if (shape->convex_count != 1 || convex->kind > KERF_CONVEX_CAPSULE || !vec3_is_zero(convex->center) ||
        convex->axis.y != 1)
        return kerf_fail(error, KERF_INVALID, "shape", "a character's must be a capsule or a sphere");
    return kerf_character_size_check(convex->radius, 2 * convex->outer_radius, error);
}

static kerf_status check(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    (void)world;
    if (!def->character) return KERF_OK;
    if (def->motion == KERF_STATIC) return kerf_fail(error, KERF_INVALID, "motion", "a character can't be static");
    if (def->sensor) return kerf_fail(error, KERF_INVALID, "sensor", "a character can't be a sensor");
    if (def->vehicle || def->aero)
        return kerf_fail(error, KERF_INVALID, def->vehicle ? "vehicle" : "aero", "a character can't have one");
    if (def->lock) return kerf_fail(error, KERF_INVALID, "lock", "a character goes where its moves take it");
    KERF_TRY(check_shape(def->shape, error));
    kerf_quat rotation = def->rotation;
    KERF_TRY(kerf_check_rotation(&rotation, "rotation", error));
    if (quat_rotate(rotation, vec3(0, 1, 0)).y < 0.9999)
        return kerf_fail(error, KERF_INVALID, "rotation", "a character stands upright, so it can only turn about y");
    return kerf_character_def_check(def->character, error);
}

static void attach(kerf_world *world, uint32_t slot, const kerf_body_def *def) {
    if (!def->character) return;
    kerf_body *body = &world->dynamics.bodies.items[slot];
    body->motion = KERF_KINEMATIC;
    body->mass = def->mass > 0 ? def->mass : KERF_CHARACTER_MASS;
    kerf_body_measure(body);
    world->identities.items[slot].cuttable = def->cuttable == KERF_CUTTABLE_ALWAYS;
    kerf_array_push(world->characters->all,
                    (kerf_character){.id = body->id,
                                     .slot = slot,
                                     .def = *def->character,
                                     .radius = body->shape->convexes->radius,
                                     .height = 2 * body->shape->convexes->outer_radius,
                                     .state = {.position = body->position, .rotation = upright(body->rotation)}});
}

static void reshape(kerf_world *world, const kerf_succession *succession) {
    kerf_body *body = &world->dynamics.bodies.items[succession->parent];
    kerf_character *character = kerf_character_find(world, body->id);
    if (character) body->mass = real_clamp(body->mass, KERF_MIN_MASS, KERF_MAX_MASS);
}

static void forget(kerf_world *world, uint32_t slot) {
    kerf_character *character = kerf_character_find(world, world->dynamics.bodies.items[slot].id);
    if (!character) return;
    uint32_t ground = kerf_directory_slot(&world->directory, character->state.ground);
    if (ground != KERF_NONE && world->dynamics.bodies.items[ground].motion == KERF_DYNAMIC)
        kerf_wake(&world->dynamics, ground);
    const kerf_character *last = &world->characters->all.items[--world->characters->all.count];
    memmove(character, character + 1, (size_t)(last - character) * sizeof *character);
}

/* is_sound has the ranges. */
#define FIELD(number, member, kind) KERF_DATUM(number, kerf_character, member, kind, -DBL_MAX, DBL_MAX)

static const kerf_datum character_fields[] = {
    FIELD(1, id, INTEGER),
    FIELD(2, radius, REAL),
    FIELD(3, height, REAL),
    FIELD(4, def.step_height, REAL),
    FIELD(5, def.max_slope, REAL),
    FIELD(6, def.jump_speed, REAL),
    FIELD(7, def.acceleration, REAL),
    FIELD(8, def.air_acceleration, REAL),
    FIELD(9, def.push_force, REAL),
    FIELD(10, move.velocity, VECTOR),
    FIELD(11, move.facing, VECTOR),
    FIELD(12, move.jump, FLAG),
    FIELD(13, move.sequence, INTEGER),
    FIELD(14, state.position, VECTOR),
    FIELD(15, state.rotation, ROTATION),
    FIELD(16, state.velocity, VECTOR),
    FIELD(17, state.ground_velocity, VECTOR),
    FIELD(18, state.ground_normal, VECTOR),
    FIELD(19, state.ground, INTEGER),
    FIELD(20, state.grounded, FLAG),
    FIELD(21, state.sequence, INTEGER),
    FIELD(22, shown, VECTOR),
    FIELD(KERF_CACHE(0), weighing, FLAG),
    FIELD(KERF_CACHE(1), sinking, REAL),
    {0},
};

static void write_all(const kerf_world *world, kerf_bytes *out) {
    for (size_t i = 0; i < world->characters->all.count; i++)
        kerf_table_write(out, KERF_SAVED_CHARACTER, character_fields, &world->characters->all.items[i]);
}

static bool is_sound(const kerf_character *character, const kerf_body *body) {
    return body->motion != KERF_STATIC && !body->sensor && body->mass >= KERF_MIN_MASS && body->mass <= KERF_MAX_MASS &&
           fabs(character->sinking) <= KERF_MAX_SPEED && body->shape->convex_count &&
           kerf_character_size_check(character->radius, character->height, NULL) == KERF_OK &&
           kerf_character_def_check(&character->def, NULL) == KERF_OK &&
           kerf_move_check(&character->move, NULL) == KERF_OK &&
           kerf_character_state_check(&character->state, NULL) == KERF_OK;
}

static void read_all(kerf_world *world, kerf_reader *in) {
    kerf_id previous = 0;
    KERF_READ_EACH (in, KERF_SAVED_CHARACTER) {
        kerf_character character = {0};
        kerf_fields_read(character_fields, &character, in);
        character.slot = kerf_directory_slot(&world->directory, character.id);
        if (!kerf_read_expect(in, character.id > previous && character.slot != KERF_NONE &&
                                      is_sound(&character, &world->dynamics.bodies.items[character.slot])))
            return;
        previous = character.id;
        kerf_array_push(world->characters->all, character);
    }
}

static uint64_t hash_all(const kerf_world *world) {
    uint64_t sum = 0;
    for (size_t i = 0; i < world->characters->all.count; i++) {
        const kerf_character *character = &world->characters->all.items[i];
        const kerf_character_state *state = &character->state;
        uint64_t hash = kerf_hash_u64(kerf_hash_u64(0, character->id), state->ground);
        hash = kerf_hash_vec3(kerf_hash_vec3(hash, state->velocity), state->ground_velocity);
        hash = kerf_hash_f64(kerf_hash_vec3(hash, state->ground_normal), character->sinking);
        sum += kerf_hash_u64(hash, (uint64_t)state->sequence << 1 | state->grounded);
    }
    return sum;
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_array_copy(to->characters->all, from->characters->all);
}

const kerf_extension kerf_character_extension = {.start = start,
                                                 .stop = stop,
                                                 .copy = copy,
                                                 .check = check,
                                                 .attach = attach,
                                                 .reshape = reshape,
                                                 .forget = forget,
                                                 .write = write_all,
                                                 .read = read_all,
                                                 .hash = hash_all};
