#include "room/referee.h"

#include "base/error.h"
#include "geometry/shape.h"
#include "messages/bounded.h"
#include "room/permits.h"
#include "soft/keeping/keeper.h"

#include <inttypes.h>
#include <string.h>

/* The network bunches commands up, so one may come this many seconds early; the time is made up afterwards. */
#define EARLINESS 0.1
#define MESSAGE_EARLINESS 1.0
/* Metres that a grab's `point` may be off its body, which may have moved since the player saw it. */
#define GRIP_SLACK 0.5
/* The most by which a blade's corner moves for each metre of `extend`. */
#define CORNER_GROWTH 1.4143

typedef struct hearing {
    kerf_cooldowns *cooldowns;
    const kerf_players *players;
    const kerf_world *world;
    const char *player;
    kerf_arena *arena;
    kerf_error *error;
    kerf_body_state character;        /* its id is 0 if there is none */
    KERF_ARRAY(kerf_cooldown) before; /* those that this command has changed, as they were */
} hearing;

/* ---- Amending a command ---- */

static void amend(hearing *h, kerf_value *map, const char *key, kerf_value value) {
    kerf_value rest = kerf_value_without(map, key, h->arena);
    kerf_member *members = KERF_ARENA_NEW(h->arena, kerf_member, rest.count + 1);
    memcpy(members, rest.members, rest.count * sizeof *members);
    members[rest.count] = (kerf_member){key, value};
    *map = (kerf_value){.kind = KERF_VALUE_MAP, .count = rest.count + 1, .members = members};
}

static kerf_value number(double value) { return (kerf_value){.kind = KERF_VALUE_NUMBER, .number = value}; }

static void limit_rewind(hearing *h, const uint64_t **seen_tick, kerf_value *value) {
    uint64_t tick = kerf_world_tick(h->world),
             most = (uint64_t)(h->players->max_rewind * kerf_world_settings(h->world).tick_rate + 1e-6);
    if (!*seen_tick || **seen_tick + most >= tick) return;
    uint64_t *oldest = KERF_ARENA_NEW(h->arena, uint64_t, 1);
    *oldest = tick - most;
    *seen_tick = oldest;
    amend(h, value, "seen_tick", number((double)*oldest));
}

/* ---- How often ---- */

static double time_of(const hearing *h, bool simulated) {
    return simulated ? kerf_world_time(h->world)
                     : (double)kerf_world_tick(h->world) / kerf_world_settings(h->world).tick_rate;
}

static bool is_same(const kerf_cooldown *a, const kerf_cooldown *b) {
    return a->interval == b->interval && a->player.low == b->player.low && a->player.high == b->player.high;
}

static kerf_cooldown *find_cooldown(kerf_cooldowns *all, kerf_cooldown wanted) {
    for (size_t i = 0; i < all->count; i++)
        if (is_same(&all->items[i], &wanted)) return &all->items[i];
    kerf_array_push(*all, wanted);
    return &all->items[all->count - 1];
}

static void forget_past_cooldowns(hearing *h) {
    kerf_cooldowns *all = h->cooldowns;
    double now[2] = {time_of(h, false), time_of(h, true)};
    for (size_t i = all->count; i-- > 0;)
        if (all->items[i].ready <= now[all->items[i].simulated]) all->items[i] = all->items[--all->count];
}

static kerf_status take_turn(hearing *h, const double *interval, bool simulated, double earliness, const char *act) {
    if (!h->before.count) forget_past_cooldowns(h);
    kerf_cooldown *cooldown = find_cooldown(
        h->cooldowns, (kerf_cooldown){kerf_digest_of(h->player, strlen(h->player)), interval, simulated, 0});
    double now = time_of(h, simulated);
    if (now < cooldown->ready - earliness - 1e-9)
        return kerf_fail(h->error, KERF_RATE_LIMITED, "", "a player may %s once in %g s; the next in %.3f s", act,
                         *interval, cooldown->ready - now);
    kerf_array_push(h->before, *cooldown);
    cooldown->ready = real_max(cooldown->ready, now) + *interval;
    return KERF_OK;
}

static kerf_status take_strict_turn(hearing *h, const double *interval, bool simulated, const char *act) {
    return take_turn(h, interval, simulated, real_min(EARLINESS, *interval / 2), act);
}

/* ---- Whose, and where ---- */

static kerf_status check_own(hearing *h, kerf_target target, const char *place) {
    if (target.name ? strcmp(target.name, h->player) == 0 : target.id == h->character.id) return KERF_OK;
    return kerf_fail(h->error, KERF_FORBIDDEN, place, "must be the player's own character, \"%s\"", h->player);
}

static kerf_status claim(hearing *h, kerf_target *target, const char *key, kerf_value *value) {
    if (target->id || target->name) return check_own(h, *target, key);
    target->id = h->character.id;
    amend(h, value, key, number((double)target->id));
    return KERF_OK;
}

static kerf_status check_near(hearing *h, kerf_vec3 point, double more, double reach, const char *place) {
    double distance = vec3_distance(point, h->character.position) + more;
    if (distance <= reach) return KERF_OK;
    return kerf_fail(h->error, KERF_FORBIDDEN, place, "goes %.3g m from the player's character, whose reach is %g m",
                     distance, reach);
}

/* What is out of sight gets the same answer as what is not there. With `as_seen`, an id may be that of a body that has
 * been cut since. */
static kerf_status find_seen(hearing *h, kerf_target target, bool as_seen, kerf_id *id) {
    *id = target.name ? kerf_body_find(h->world, target.name) : target.id;
    if (target.name && !*id) *id = kerf_soft_body_find(h->world, target.name);
    if (!target.name && !target.id) return KERF_OK;
    if (kerf_sphere_meets(&(kerf_sphere){h->character.position, h->players->interest_radius}, h->world, *id))
        return KERF_OK;
    if (as_seen && !target.name && !kerf_sphere_meets(NULL, h->world, *id)) return KERF_OK;
    if (target.name)
        return kerf_fail(h->error, KERF_NOT_FOUND, "target", "no body in sight is named \"%s\"", target.name);
    return kerf_fail(h->error, KERF_NOT_FOUND, "target", "no body in sight has the id %" PRIu64, target.id);
}

/* ---- Commands ---- */

static kerf_status judge_cut(hearing *h, kerf_command *command, kerf_value *value) {
    kerf_cut_def *cut = &command->cut.def;
    kerf_id target;
    for (size_t i = 0; i < cut->corner_count; i++)
        KERF_TRY(
            check_near(h, cut->blade[i], CORNER_GROWTH * cut->extend + cut->width / 2, h->players->reach, "blade"));
    KERF_TRY(find_seen(h, command->target, cut->seen_tick != NULL, &target));
    KERF_TRY(claim(h, &command->cut.cutter, "cutter", value));
    limit_rewind(h, &cut->seen_tick, value);
    return take_strict_turn(h, &h->players->cut_interval, true, "cut or carve");
}

static kerf_status judge_carve(hearing *h, kerf_command *command, kerf_value *value) {
    kerf_carve_def *carve = &command->carve.def;
    kerf_id target;
    KERF_TRY(check_near(h, carve->position, kerf_shape_radius(carve->shape), h->players->reach, "shape"));
    KERF_TRY(find_seen(h, command->target, carve->seen_tick != NULL, &target));
    KERF_TRY(claim(h, &command->carve.cutter, "cutter", value));
    limit_rewind(h, &carve->seen_tick, value);
    return take_strict_turn(h, &h->players->cut_interval, true, "cut or carve");
}

static bool is_behind_wall(const hearing *h, kerf_vec3 point) {
    kerf_ray_def ray = kerf_ray_def_default();
    ray.origin = h->character.position;
    ray.direction = vec3_sub(point, ray.origin);
    ray.max_distance = vec3_length(ray.direction);
    ray.filter.ignore = h->character.id;
    kerf_query_hit hits[8];
    size_t count = 0;
    kerf_world_raycast(h->world, &ray, hits, KERF_COUNT_OF(hits), &count, NULL);
    kerf_body_state body;
    for (size_t i = 0; i < count; i++)
        if (kerf_body_get(h->world, hits[i].body, &body) && body.motion == KERF_STATIC) return true;
    return false;
}

static kerf_status check_muzzle(hearing *h, const kerf_fire_def *fire) {
    KERF_TRY(check_near(h, fire->origin, 0, h->players->muzzle_reach, "origin"));
    if (is_behind_wall(h, fire->origin))
        return kerf_fail(h->error, KERF_FORBIDDEN, "origin",
                         "a static body stands between it and the player's character");
    const kerf_weapon_def *weapon;
    for (size_t i = 0; (weapon = kerf_weapon_at(h->world, i)); i++)
        if (strcmp(weapon->name, fire->weapon) == 0 && fire->speed > weapon->speed)
            return kerf_fail(h->error, KERF_FORBIDDEN, "speed", "a player's may be at most the weapon's, %g m/s",
                             weapon->speed);
    if (vec3_length(fire->velocity) <= vec3_length(h->character.velocity) + h->players->max_speed) return KERF_OK;
    return kerf_fail(h->error, KERF_FORBIDDEN, "velocity", "is much more than that of the player's character");
}

static kerf_status judge_fire(hearing *h, kerf_command *command, kerf_value *value) {
    kerf_fire_spec *fire = &command->fire;
    kerf_id target;
    KERF_TRY(claim(h, &fire->shooter, "shooter", value));
    KERF_TRY(check_muzzle(h, &fire->def));
    KERF_TRY(find_seen(h, command->target, false, &target));
    limit_rewind(h, &fire->def.seen_tick, value);
    return take_strict_turn(h, &kerf_player_weapon_find(h->players, fire->def.weapon)->interval, true,
                            "fire this weapon");
}

/* To a rigid body, or to a soft one's surface. */
static double distance_to(const kerf_world *world, kerf_id id, kerf_vec3 point) {
    kerf_body_state body;
    if (kerf_body_get(world, id, &body))
        return kerf_shape_distance(body.shape, pose_unapply((kerf_pose){body.position, body.rotation}, point));
    kerf_soft_hit hit;
    return kerf_soft_nearest(&kerf_soft_entity_with(world, id)->body, point, HUGE_VAL, &hit) ? hit.distance : HUGE_VAL;
}

static kerf_status judge_grab(hearing *h, kerf_command *command, kerf_value *value) {
    kerf_grab_def *grab = &command->grab.def;
    kerf_id target;
    kerf_body_state body;
    KERF_TRY(claim(h, &command->grab.holder, "holder", value));
    KERF_TRY(find_seen(h, command->target, false, &target));
    if (command->type == KERF_COMMAND_RELEASE) return KERF_OK;
    if (kerf_body_get(h->world, target, &body) ? body.motion != KERF_DYNAMIC : !kerf_soft_entity_with(h->world, target))
        return kerf_fail(h->error, KERF_INVALID, "target", "only a dynamic body or a soft one can be grabbed");
    KERF_TRY(check_near(h, h->character.position, distance_to(h->world, target, h->character.position),
                        h->players->reach, "target"));
    KERF_TRY(check_near(h, grab->goal, 0, h->players->reach, "goal"));
    if (grab->point) KERF_TRY(check_near(h, *grab->point, 0, h->players->reach, "point"));
    if (grab->point && distance_to(h->world, target, *grab->point) > GRIP_SLACK)
        return kerf_fail(h->error, KERF_FORBIDDEN, "point", "must be on the body");
    if (grab->max_force > 0) return KERF_OK;
    grab->max_force = h->players->max_grab_force;
    amend(h, value, "max_force", number(grab->max_force));
    return KERF_OK;
}

static kerf_status judge_message(hearing *h, kerf_command *command, kerf_value *value) {
    size_t length = strlen(h->player);
    command->message.from = kerf_arena_text(h->arena, h->player, length);
    amend(h, value, "from",
          (kerf_value){.kind = KERF_VALUE_TEXT, .count = (uint32_t)length, .text = command->message.from});
    return take_turn(h, &h->players->message_interval, false, MESSAGE_EARLINESS, "send a message");
}

static kerf_status judge(hearing *h, kerf_command *command, kerf_value *value);

static kerf_status judge_batch(hearing *h, kerf_batch *batch, kerf_value *value) {
    KERF_TRY(take_strict_turn(h, &h->players->batch_interval, false, "send a batch"));
    kerf_value list = *kerf_value_get(value, "commands"), *items = KERF_ARENA_NEW(h->arena, kerf_value, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        items[i] = list.items[i];
        kerf_status status = judge(h, &batch->commands[i], &items[i]);
        if (status == KERF_OK) continue;
        kerf_error_within(h->error, "commands[%zu]", i);
        return status;
    }
    list.items = items;
    amend(h, value, "commands", list);
    return KERF_OK;
}

static kerf_status judge(hearing *h, kerf_command *command, kerf_value *value) {
    if (command->type == KERF_COMMAND_MESSAGE) return judge_message(h, command, value);
    if (command->type == KERF_COMMAND_BATCH) return judge_batch(h, &command->batch, value);
    if (!h->character.id) return kerf_fail(h->error, KERF_FORBIDDEN, "", "the player has no character to act with");
    switch (command->type) {
    case KERF_COMMAND_MOVE:
    case KERF_COMMAND_DRIVE: return check_own(h, command->target, "target");
    case KERF_COMMAND_CUT: return judge_cut(h, command, value);
    case KERF_COMMAND_CARVE: return judge_carve(h, command, value);
    case KERF_COMMAND_FIRE: return judge_fire(h, command, value);
    case KERF_COMMAND_GRAB:
    case KERF_COMMAND_RELEASE: return judge_grab(h, command, value);
    default: return kerf_fail(h->error, KERF_FORBIDDEN, "type", "is not for players");
    }
}

kerf_status kerf_referee_judge(kerf_cooldowns *cooldowns, const kerf_players *players, const kerf_world *world,
                               const char *player, kerf_request *request, kerf_error *error) {
    hearing h = {cooldowns, players, world, player, &request->document.arena, error, .character = {0}};
    kerf_body_get(world, kerf_body_find(world, player), &h.character);
    kerf_status status = judge(&h, &request->spec.command, &request->document.value);
    while (status != KERF_OK && h.before.count) {
        kerf_cooldown old = h.before.items[--h.before.count];
        *find_cooldown(cooldowns, old) = old;
    }
    kerf_array_free(h.before);
    return status;
}
