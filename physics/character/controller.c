/* A tick has two halves. While time runs, the capsule rides its ground or flies, and what moves into it pushes it. Then
 * its neighbours stand where the tick will leave them, and it walks. */
#include "character/controller.h"

#include "character/footing.h"
#include "math/angles.h"

enum { MAX_RELEASES = 6, MAX_STRIDES = 32 };

#define IN_SKIN 1e-4 /* metres by which the skin may be dented */
#define SUNK 0.01    /* metres by which a dynamic body may sink into the capsule: its contacts see to that */
#define LANDING 2e-3 /* metres: ground this near is stood on */
#define SWING 2.0    /* metres: a turning body that is further off is taken not to turn */
#define NUDGE 0.01   /* m/s: a slower approach is no blow */
#define SIDEWAYS 0.7 /* the greatest y of a normal along which a capsule on the ground can give way */
#define SHEER 0.02   /* a normal with a smaller y is a wall's, and no slope's */
/* m/s²: ground that is lighter than the character gives it no more, or a plank's every jolt would fling it. */
#define LIGHT_GRIP 12.0
#define DROP_AWAY 3.5 /* m/s: dynamic ground that gains this on a free fall, in one tick, leaves the feet behind */

typedef struct walker {
    const kerf_character_setting *setting;
    const kerf_move *move;
    kerf_conduct *conduct;
    kerf_space space;
    kerf_vec3 origin; /* of the space, in the world */
    double time;      /* of a tick */
    kerf_stance stance;
    kerf_vec3 velocity, carry; /* its own, and its ground's */
    kerf_bump slope;           /* that it slides down */
} walker;

static bool is_grounded(const walker *w) { return w->stance.ground.neighbor; }

static kerf_vec3 center_of(const walker *w, const kerf_neighbor *neighbor) {
    return vec3_sub(neighbor->obstacle->center, w->origin);
}

static double slope_rise(double max_slope) { return kerf_sin(max_slope) / kerf_cos(max_slope); }

static void make_space(walker *w, kerf_arena *scratch) {
    const kerf_character_setting *setting = w->setting;
    w->space =
        (kerf_space){.capsule = {.radius = setting->radius, .half_length = setting->height / 2 - setting->radius},
                     .step_height = setting->character.step_height,
                     .least_rise = kerf_cos(setting->character.max_slope) - 1e-7,
                     .steepness = slope_rise(setting->character.max_slope),
                     .neighbors = KERF_ARENA_NEW(scratch, kerf_neighbor, setting->obstacle_count),
                     .neighbor_count = setting->obstacle_count};
    for (size_t i = 0; i < setting->obstacle_count; i++) {
        const kerf_obstacle *obstacle = &setting->obstacles[i];
        kerf_neighbor *neighbor = &w->space.neighbors[i];
        *neighbor =
            (kerf_neighbor){.obstacle = obstacle, .linear = obstacle->velocity, .spin = obstacle->angular_velocity};
        kerf_neighbor_place(neighbor, (kerf_pose){vec3_sub(obstacle->position, w->origin), obstacle->rotation});
    }
}

/* One of each kind for each dynamic body. `moved` is how far the body has gone when it is met. */
static void shove(walker *w, const kerf_bump *bump, kerf_vec3 moved, kerf_shove wanted) {
    kerf_conduct *conduct = w->conduct;
    wanted.body = bump->neighbor->obstacle->id;
    wanted.arm = vec3_sub(bump->point, vec3_add(center_of(w, bump->neighbor), moved));
    if (wanted.kind == KERF_SHOVE_PUSH) wanted.arm.y = 0;
    if (bump->neighbor->obstacle->mass == 0 ||
        conduct->shove_count + (wanted.kind != KERF_SHOVE_WEIGHT) >= KERF_MAX_SHOVES)
        return;
    for (size_t i = 0; i < conduct->shove_count; i++)
        if (conduct->shoves[i].body == wanted.body && conduct->shoves[i].kind == wanted.kind) return;
    conduct->shoves[conduct->shove_count++] = wanted;
}

/* ---- Before time runs ---- */

/* The way out of the deepest overlap, or zero. */
static kerf_vec3 way_out(const walker *w) {
    kerf_vec3 way = VEC3_ZERO;
    double deepest = IN_SKIN;
    for (size_t i = 0; i < w->space.neighbor_count; i++) {
        const kerf_neighbor *neighbor = &w->space.neighbors[i];
        kerf_touch touch;
        if (!kerf_space_nearest(&w->space, neighbor, w->stance.position, KERF_CHARACTER_SKIN, &touch)) continue;
        bool loose = neighbor->obstacle->mass > 0 && !kerf_is_walkable(&w->space, touch.normal);
        double depth = loose ? -touch.gap : KERF_CHARACTER_SKIN - touch.gap;
        if (depth <= deepest || (loose && depth < SUNK)) continue;
        deepest = depth;
        way = vec3_scale(touch.normal, depth);
    }
    return way;
}

/* It slides out, so that leaving one thing never takes it through another. */
static void get_free(walker *w) {
    double allowed = 0.5 * w->setting->radius + KERF_CHARACTER_SKIN;
    for (int round = 0; round < MAX_RELEASES && allowed > 0; round++) {
        kerf_vec3 way = way_out(w);
        if (vec3_is_zero(way)) return;
        double length = real_min(vec3_length(way), allowed);
        kerf_slide slide;
        kerf_slide_along(&w->space, w->stance.position, vec3_normalize(way), length, &slide);
        w->stance.position = slide.position;
        allowed -= length;
    }
}

static bool is_pebble(const walker *w, const kerf_neighbor *neighbor) {
    return neighbor->obstacle->mass > 0 && bounds_longest(neighbor->obstacle->shape->bounds) < w->setting->radius;
}

kerf_vec3 kerf_carry(kerf_vec3 velocity, kerf_vec3 spin, kerf_vec3 arm, double time) {
    kerf_vec3 turned = quat_rotate(quat_from_turn(vec3_scale(spin, time)), arm);
    return vec3_add_scaled(velocity, vec3_sub(turned, arm), 1 / time);
}

/* Of the capsule's foot. A pebble carries nothing. */
static kerf_vec3 carry_of(const walker *w, const kerf_neighbor *ground, kerf_vec3 center) {
    const kerf_obstacle *obstacle = ground->obstacle;
    if (is_pebble(w, ground)) return VEC3_ZERO;
    kerf_vec3 arm = vec3_sub(vec3_add_scaled(w->stance.position, VEC3_DOWN, w->space.capsule.half_length), center);
    kerf_vec3 carry = kerf_carry(obstacle->velocity, obstacle->angular_velocity, arm, w->time);
    double change = vec3_distance(carry, w->carry), most = LIGHT_GRIP * w->time;
    bool light = obstacle->mass > 0 && obstacle->mass < w->setting->mass;
    return light && change > most ? vec3_lerp(w->carry, carry, most / change) : carry;
}

static void take_stand(walker *w, const kerf_character_state *state) {
    if (!state->grounded && w->velocity.y > w->carry.y) return;
    double drop = state->grounded ? kerf_stick_depth(&w->space, 0) : LANDING;
    kerf_stance stance = kerf_find_footing(&w->space, w->stance.position, drop);
    const kerf_neighbor *ground = stance.ground.neighbor;
    if (!ground) return;
    kerf_vec3 carry = carry_of(w, ground, center_of(w, ground));
    if (ground->obstacle->mass > 0 && carry.y < w->velocity.y + w->setting->gravity * w->time - DROP_AWAY) return;
    if (state->grounded && ground->obstacle->id == state->ground)
        w->velocity = vec3_add(vec3_sub(w->velocity, w->carry), carry);
    w->stance = stance;
    w->carry = carry;
    w->velocity.y = carry.y;
}

static void follow_move(walker *w, const kerf_character_state *state) {
    const kerf_character_def *def = &w->setting->character;
    kerf_vec3 change = vec3_flat(vec3_sub(vec3_add(w->move->velocity, w->carry), w->velocity));
    if (!is_grounded(w) && !state->grounded) {
        /* Or it would brake its own slide. */
        kerf_vec3 downhill = vec3_normalize(vec3_flat(state->ground_normal));
        change = vec3_add_scaled(change, downhill, real_max(-vec3_dot(change, downhill), 0));
    }
    double most = (is_grounded(w) ? def->acceleration : def->air_acceleration) * w->time, size = vec3_length(change);
    w->velocity = vec3_add_scaled(w->velocity, change, size > most ? most / size : 1);
    if (!is_grounded(w) || !w->move->jump || def->jump_speed == 0) return;
    kerf_vec3 normal = w->stance.ground.normal;
    w->velocity.y += def->jump_speed + real_max(-vec3_dot(vec3_sub(w->velocity, w->carry), normal) / normal.y, 0);
    w->stance.ground.neighbor = NULL;
}

/* ---- While time runs ---- */

static kerf_vec3 surface_velocity(const walker *w, const kerf_neighbor *neighbor) {
    double rate = vec3_length(neighbor->spin);
    kerf_vec3 center = center_of(w, neighbor);
    double swing = rate * w->time * (vec3_distance(center, w->stance.position) + w->setting->height);
    kerf_touch touch;
    if (rate == 0 || !kerf_space_nearest(&w->space, neighbor, w->stance.position,
                                         real_min(swing, SWING) + 2 * KERF_CHARACTER_SKIN, &touch))
        return neighbor->linear;
    kerf_vec3 turning = vec3_cross(neighbor->spin, vec3_sub(touch.point, center));
    return vec3_add_scaled(neighbor->linear, touch.normal, vec3_dot(turning, touch.normal));
}

/* A dynamic body that is lighter than the character, or that comes from above, is left to the contacts: they stop it
 * at the capsule. With any other, it shares its momentum. Returns the part of its walk that then gets it away. */
static kerf_vec3 take_blow(walker *w, kerf_neighbor *neighbor, kerf_vec3 passive) {
    kerf_space alone = w->space;
    alone.neighbors = neighbor;
    alone.neighbor_count = 1;
    kerf_bump bump;
    if (!kerf_space_cast(&alone, w->stance.position, passive, 0, w->time, &bump)) return VEC3_ZERO;
    bool sideways = fabs(bump.normal.y) < SIDEWAYS;
    kerf_vec3 normal = is_grounded(w) && sideways ? vec3_normalize(vec3_flat(bump.normal)) : bump.normal;
    double mass = w->setting->mass, other = neighbor->obstacle->mass, carried = vec3_dot(normal, w->carry);
    double own = vec3_dot(normal, w->velocity), coming = vec3_dot(normal, neighbor->velocity);
    double common = real_max(own, carried), approach = coming - common;
    if (coming <= carried) return VEC3_ZERO;
    if (other < mass || (is_grounded(w) && !sideways)) {
        common = carried;
    } else if (approach > NUDGE) {
        double gain = approach * other / (other + mass);
        common += gain;
        w->velocity = vec3_add_scaled(w->velocity, normal, common - own);
        shove(
            w, &bump, vec3_scale(neighbor->velocity, bump.time),
            (kerf_shove){
                .kind = KERF_SHOVE_BLOW, .direction = vec3_negate(normal), .speed = -carried, .impulse = mass * gain});
    }
    kerf_vec3 lost = vec3_scale(normal, real_max(coming - common, 0));
    neighbor->velocity = vec3_sub(neighbor->velocity, lost);
    neighbor->linear = vec3_sub(neighbor->linear, lost);
    return vec3_scale(normal, real_min(common, coming) - carried);
}

/* Returns the velocity with which the capsule starts out, but for gravity. */
static kerf_vec3 start_time(walker *w) {
    kerf_vec3 passive = is_grounded(w) ? w->carry : w->velocity;
    for (size_t i = 0; i < w->space.neighbor_count; i++) {
        kerf_neighbor *neighbor = &w->space.neighbors[i];
        bool ground = neighbor == w->stance.ground.neighbor;
        neighbor->velocity = ground ? w->carry : surface_velocity(w, neighbor);
        if (ground || neighbor->obstacle->mass == 0 || vec3_is_zero(neighbor->velocity)) continue;
        kerf_vec3 escape = take_blow(w, neighbor, passive);
        passive = is_grounded(w) ? vec3_add(passive, escape) : w->velocity;
    }
    return passive;
}

static void stop_time(walker *w) {
    for (size_t i = 0; i < w->space.neighbor_count; i++) {
        kerf_neighbor *neighbor = &w->space.neighbors[i];
        neighbor->velocity = VEC3_ZERO;
        neighbor->passed = false;
        if (vec3_is_zero(neighbor->linear) && vec3_is_zero(neighbor->spin)) continue;
        kerf_vec3 center = center_of(w, neighbor);
        kerf_pose motion = {vec3_add_scaled(center, neighbor->linear, w->time),
                            quat_from_turn(vec3_scale(neighbor->spin, w->time))};
        kerf_pose around = {vec3_sub(neighbor->placed.origin, center), neighbor->obstacle->rotation};
        kerf_neighbor_place(neighbor, pose_multiply(motion, around));
    }
}

/* ---- After it ---- */

static kerf_vec3 moved_by(const walker *w, const kerf_neighbor *neighbor) {
    return vec3_scale(neighbor->linear, w->time);
}

static void push_aside(walker *w, const kerf_slide *slide, kerf_vec3 velocity) {
    kerf_vec3 heading = vec3_normalize(vec3_flat(w->move->velocity));
    for (const kerf_bump *bump = slide->bumps; bump < slide->bumps + slide->bump_count; bump++) {
        kerf_vec3 direction = vec3_normalize(vec3_flat(vec3_negate(bump->normal)));
        double share = vec3_dot(direction, heading);
        if (kerf_is_walkable(&w->space, bump->normal) || bump->neighbor == w->stance.ground.neighbor || share <= 0)
            continue;
        shove(w, bump, moved_by(w, bump->neighbor),
              (kerf_shove){.kind = KERF_SHOVE_PUSH,
                           .direction = direction,
                           .speed = vec3_dot(direction, velocity),
                           .impulse = share * w->setting->character.push_force * w->time});
    }
}

static kerf_vec3 final_carry(const walker *w) {
    const kerf_neighbor *ground = w->stance.ground.neighbor;
    return carry_of(w, ground, vec3_add(center_of(w, ground), moved_by(w, ground)));
}

/* Short strides meet a stair's steps one at a time. */
static void walk(walker *w, const kerf_slide *ride, kerf_vec3 passive) {
    const kerf_neighbor *ground = w->stance.ground.neighbor;
    kerf_vec3 path = vec3_scale(vec3_flat(vec3_sub(w->velocity, passive)), w->time);
    w->stance.ground.point = vec3_add(w->stance.ground.point, vec3_sub(ride->position, w->stance.position));
    w->stance.position = ride->position;
    int strides = (int)real_min(ceil(vec3_length(path) / (0.5 * w->setting->radius)), MAX_STRIDES);
    if (!strides && (ride->bump_count || !vec3_is_zero(passive)))
        w->stance = kerf_find_footing(&w->space, ride->position, kerf_stick_depth(&w->space, 0));
    for (int i = 0; i < strides; i++) {
        kerf_slide slide;
        w->stance = kerf_take_stride(&w->space, &w->stance, vec3_scale(path, 1.0 / strides), &slide);
        push_aside(w, &slide, w->velocity);
    }
    if (is_grounded(w) && w->stance.ground.neighbor != ground) w->carry = final_carry(w);
}

/* `mean` is the velocity with which the flight set out. */
static void land(walker *w, const kerf_slide *flight, kerf_vec3 mean) {
    bool landed = false;
    for (const kerf_bump *bump = flight->bumps; bump < flight->bumps + flight->bump_count; bump++) {
        landed |= kerf_is_walkable(&w->space, bump->normal);
        if (bump->normal.y > SHEER && mean.y < 0) w->slope = *bump;
    }
    w->stance = (kerf_stance){.position = flight->position};
    push_aside(w, flight, vec3_add(w->carry, w->move->velocity));
    if (!flight->bump_count) return;

    double drop = landed ? kerf_stick_depth(&w->space, vec3_length(mean) * w->time) : LANDING;
    w->stance = kerf_find_footing(&w->space, flight->position, drop);
    if (!is_grounded(w)) return;
    kerf_vec3 carry = final_carry(w);
    if (!landed && w->velocity.y > carry.y + NUDGE) {
        w->stance = (kerf_stance){.position = flight->position};
        return;
    }
    w->carry = carry;
}

static void weigh(walker *w, double falling) {
    w->velocity.y = w->carry.y;
    shove(w, &w->stance.ground, moved_by(w, w->stance.ground.neighbor),
          (kerf_shove){.kind = KERF_SHOVE_WEIGHT, .direction = VEC3_DOWN, .speed = falling});
}

/* With no facing to keep, it turns with its ground. */
static kerf_quat turn(const walker *w, kerf_quat rotation) {
    kerf_vec3 facing = vec3_flat(w->move->facing);
    if (!vec3_is_zero(facing)) return quat_about(VEC3_UP, kerf_atan2(-facing.x, -facing.z));
    const kerf_neighbor *ground = w->stance.ground.neighbor;
    double rate = ground && !is_pebble(w, ground) ? ground->spin.y : 0;
    return rate == 0 ? rotation : quat_normalize(quat_multiply(quat_from_turn(vec3(0, rate * w->time, 0)), rotation));
}

static kerf_vec3 within_speed_limit(kerf_vec3 velocity) {
    double speed = vec3_length(velocity);
    if (speed < 1e-9) return VEC3_ZERO;
    return speed > KERF_MAX_SPEED ? vec3_scale(velocity, KERF_MAX_SPEED / speed) : velocity;
}

static void report(const walker *w, kerf_character_state *state) {
    const kerf_bump *under = is_grounded(w) ? &w->stance.ground : &w->slope;
    *state = (kerf_character_state){.position = vec3_add(w->origin, w->stance.position),
                                    .rotation = turn(w, state->rotation),
                                    .velocity = within_speed_limit(w->velocity),
                                    .ground_velocity = within_speed_limit(w->carry),
                                    .ground_normal = vec3_add(under->normal, VEC3_ZERO),
                                    .ground = under->neighbor ? under->neighbor->obstacle->id : 0,
                                    .grounded = is_grounded(w),
                                    .sequence = w->move->sequence};
}

void kerf_control(const kerf_character_setting *setting, const kerf_move *move, kerf_character_state *state,
                  kerf_conduct *conduct, kerf_arena *scratch) {
    walker w = {.setting = setting,
                .move = move,
                .conduct = conduct,
                .origin = state->position,
                .time = 1.0 / kerf_control_rate(setting),
                .velocity = state->velocity,
                .carry = state->ground_velocity};
    conduct->shove_count = 0;
    make_space(&w, scratch);
    get_free(&w);
    take_stand(&w, state);
    follow_move(&w, state);
    conduct->freed = vec3_add(w.origin, w.stance.position);

    kerf_vec3 passive = start_time(&w);
    /* Half of gravity comes before a flight and half after it, which makes the parabola exact. */
    kerf_vec3 half_fall = vec3(0, 0.5 * setting->gravity * w.time, 0);
    if (!is_grounded(&w)) passive = vec3_add(passive, half_fall);
    kerf_slide slide;
    kerf_slide_along(&w.space, w.stance.position, passive, w.time, &slide);
    conduct->passive = vec3_scale(vec3_sub(slide.position, w.stance.position), kerf_control_rate(setting));
    if (!is_grounded(&w)) w.velocity = kerf_deflect(vec3_add(slide.velocity, half_fall), slide.bumps, slide.bump_count);
    stop_time(&w);

    if (is_grounded(&w))
        walk(&w, &slide, passive);
    else
        land(&w, &slide, passive);
    if (is_grounded(&w)) weigh(&w, -passive.y);
    report(&w, state);
}

double kerf_control_reach(const kerf_character_setting *setting, const kerf_move *move,
                          const kerf_character_state *state, double fastest) {
    const kerf_character_def *def = &setting->character;
    double time = 1.0 / kerf_control_rate(setting), rise = slope_rise(def->max_slope);
    double gain = real_min(real_max(def->acceleration, def->air_acceleration) * time, vec3_length(move->velocity));
    double speed = vec3_length(state->velocity) + 2 * vec3_length(state->ground_velocity) + gain +
                   fabs(setting->gravity) * time + (move->jump ? def->jump_speed : 0) + 6 * fastest;
    /* Each stride may take it a step up or down. */
    return setting->radius + 2 * def->step_height + 0.1 * (1 + rise) +
           speed * time * (1 + 2 * rise + 2 * def->step_height / setting->radius);
}
