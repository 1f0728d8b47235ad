#include "frame.h"

#include "math/angles.h"

typedef struct painter {
    double tick;
    kerf_id predicted;
    kerf_pose pose;
    kerf_arena *arena;
    kerf_client_frame *frame;
    const kerf_client_body **bodies;
    const kerf_client_soft_body **soft_bodies;
    const kerf_projectile **projectiles;
} painter;

static kerf_vec3 point_between(kerf_bracket rows, size_t at) {
    return vec3_lerp(vec3(rows.from[at], rows.from[at + 1], rows.from[at + 2]),
                     vec3(rows.to[at], rows.to[at + 1], rows.to[at + 2]), rows.share);
}

/* It turns at an even rate, the short way. */
static kerf_pose pose_between(kerf_bracket rows, size_t index) {
    size_t at = KERF_POSE_WIDTH * index;
    kerf_quat from = kerf_pose_of_row(rows.from + at).rotation, to = kerf_pose_of_row(rows.to + at).rotation;
    kerf_pose pose = {point_between(rows, at), from};
    if (rows.share == 0) return pose;
    kerf_vec3 turn = quat_to_turn(quat_multiply(to, quat_conjugate(from)));
    double angle = vec3_length(turn);
    if (angle > 0) pose.rotation = quat_multiply(quat_about(vec3_scale(turn, 1 / angle), angle * rows.share), from);
    return pose;
}

static const kerf_client_vehicle *vehicle_between(const kerf_client_vehicle *newest, kerf_bracket rows,
                                                  kerf_arena *arena) {
    size_t count = newest->state.wheel_count;
    kerf_wheel_state *wheels = KERF_ARENA_NEW(arena, kerf_wheel_state, count);
    const kerf_wheel_state **pointers = KERF_ARENA_NEW(arena, const kerf_wheel_state *, count);
    for (size_t i = 0; i < count; i++) {
        kerf_pose pose = pose_between(rows, i + 1);
        wheels[i] = *newest->wheels[i];
        wheels[i].position = pose.position;
        wheels[i].rotation = pose.rotation;
        pointers[i] = &wheels[i];
    }
    kerf_client_vehicle *vehicle = KERF_ARENA_NEW(arena, kerf_client_vehicle, 1);
    *vehicle = (kerf_client_vehicle){pointers, newest->state};
    return vehicle;
}

static const kerf_client_body *body_between(const painter *p, const kerf_client_body *newest, kerf_bracket rows) {
    if ((double)newest->tick <= p->tick && newest->id != p->predicted) return newest;
    kerf_client_body *body = KERF_ARENA_NEW(p->arena, kerf_client_body, 1);
    kerf_pose pose = newest->id == p->predicted ? p->pose : pose_between(rows, 0);
    *body = *newest;
    body->position = pose.position;
    body->rotation = pose.rotation;
    if (body->vehicle) body->vehicle = vehicle_between(body->vehicle, rows, p->arena);
    return body;
}

static const kerf_client_soft_body *soft_body_between(const painter *p, const kerf_client_soft_body *newest,
                                                      kerf_bracket rows) {
    if ((double)newest->tick <= p->tick) return newest;
    kerf_client_soft_body *body = KERF_ARENA_NEW(p->arena, kerf_client_soft_body, 1);
    kerf_vec3 *positions = KERF_ARENA_NEW(p->arena, kerf_vec3, newest->particle_count);
    for (size_t i = 0; i < newest->particle_count; i++) positions[i] = point_between(rows, 3 * i);
    *body = *newest;
    body->positions = positions;
    return body;
}

static void add(const painter *p, const kerf_mirrored *entity) {
    bool there = p->tick >= (double)entity->first_tick && (!entity->gone || p->tick < (double)entity->gone_tick);
    if (entity->id == p->predicted ? entity->gone : !there) return;
    const kerf_portrait *profile = &entity->profile;
    kerf_bracket rows = kerf_history_at(&entity->history, p->tick);
    if (profile->kind == KERF_ENTITY_BODY) {
        p->bodies[p->frame->body_count++] = body_between(p, &profile->body, rows);
    } else if (profile->kind == KERF_ENTITY_SOFT_BODY) {
        if (entity->history.width == 3 * profile->soft.particle_count)
            p->soft_bodies[p->frame->soft_body_count++] = soft_body_between(p, &profile->soft, rows);
    } else if (!entity->gone || rows.from != rows.to) { /* rather than hang in the air after its last snapshot */
        kerf_projectile *projectile = KERF_ARENA_NEW(p->arena, kerf_projectile, 1);
        *projectile = profile->projectile;
        projectile->position = point_between(rows, 0);
        projectile->velocity = point_between(rows, 3);
        p->projectiles[p->frame->projectile_count++] = projectile;
    }
}

kerf_client_frame *kerf_frame_of(const kerf_mirror *mirror, double tick, kerf_id predicted, kerf_pose pose,
                                 kerf_arena *arena) {
    const kerf_mirror_list *lists = mirror->lists;
    size_t departed = mirror->departed.count;
    painter p = {.tick = tick, .predicted = predicted, .pose = pose, .arena = arena};
    p.bodies = KERF_ARENA_NEW(arena, const kerf_client_body *, lists[KERF_ENTITY_BODY].count + departed);
    p.soft_bodies = KERF_ARENA_NEW(arena, const kerf_client_soft_body *, lists[KERF_ENTITY_SOFT_BODY].count + departed);
    p.projectiles = KERF_ARENA_NEW(arena, const kerf_projectile *, lists[KERF_ENTITY_PROJECTILE].count + departed);
    p.frame = KERF_ARENA_NEW(arena, kerf_client_frame, 1);
    *p.frame = (kerf_client_frame){
        .tick = tick, .bodies = p.bodies, .soft_bodies = p.soft_bodies, .projectiles = p.projectiles};
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++)
        for (size_t i = 0; i < lists[kind].count; i++) add(&p, lists[kind].items[i]);
    for (size_t i = 0; i < departed; i++) add(&p, mirror->departed.items[i]);
    return p.frame;
}
