#include "prediction.h"

#include "math/angles.h"
#include "math/bounds.h"

#include <string.h>

#define MAX_AHEAD 1.0    /* seconds of moves that are applied without an answer */
#define FADE_RATE 10.0   /* 1/s, of a correction */
#define MAX_OFFSET 2.0   /* metres: a greater correction is a teleport */
#define PATCH_DRIFT 4.0  /* metres that the character may go before a mesh's nearby triangles are picked again */
#define PATCH_MARGIN 2.0 /* metres around that and the character */

/* ---- What is in its way ---- */

static kerf_obstacle obstacle_of(const kerf_prediction *prediction, const kerf_mirrored *entity, uint64_t tick) {
    const kerf_client_body *body = &entity->profile.body;
    kerf_obstacle obstacle = {.id = body->id,
                              .position = body->position,
                              .rotation = quat_normalize(body->rotation),
                              .mass = body->motion == KERF_DYNAMIC ? body->mass : 0};
    kerf_bracket rows = kerf_history_stride(&entity->history, (double)tick);
    if (body->character) {
        obstacle.velocity = body->character->ground_velocity;
    } else if (rows.share > 0 && body->motion != KERF_STATIC) {
        kerf_pose from = kerf_pose_of_row(rows.from), to = kerf_pose_of_row(rows.to);
        double rate = prediction->tick_rate / (rows.share * prediction->time_scale);
        obstacle.velocity = vec3_scale(vec3_sub(to.position, from.position), rate);
        obstacle.angular_velocity =
            vec3_scale(quat_to_turn(quat_multiply(to.rotation, quat_conjugate(from.rotation))), rate);
    }
    return obstacle;
}

/* Those that it could reach by its next `ticks` moves. */
static void gather(kerf_prediction *prediction, kerf_mirror *mirror, const kerf_mirrored *own, size_t ticks) {
    const kerf_client_body *self = &own->profile.body;
    double seconds = (double)prediction->moves.count * prediction->time_scale / prediction->tick_rate;
    double speed = vec3_length(prediction->state.velocity) + own->profile.controller.character.jump_speed;
    for (size_t i = 0; i < prediction->moves.count; i++)
        speed = real_max(speed, vec3_length(prediction->moves.items[i].velocity));
    double reach = own->profile.controller.height + PATCH_MARGIN +
                   2 * speed * (double)ticks * prediction->time_scale / prediction->tick_rate;
    prediction->neighbours.count = 0;
    for (size_t i = 0; i < mirror->lists[KERF_ENTITY_BODY].count; i++) {
        kerf_mirrored *entity = mirror->lists[KERF_ENTITY_BODY].items[i];
        const kerf_client_body *body = &entity->profile.body;
        if (entity == own || body->sensor || !entity->profile.shape || !(body->layers & self->collides_with) ||
            !(self->layers & body->collides_with))
            continue;
        double gap = vec3_distance(body->position, prediction->state.position) - entity->profile.shape->radius - reach;
        if (gap > 0 && body->tick != mirror->tick) continue;
        kerf_obstacle obstacle = obstacle_of(prediction, entity, mirror->tick);
        if (gap <= vec3_length(obstacle.velocity) * seconds)
            kerf_array_push(prediction->neighbours, (kerf_neighbour){entity, obstacle});
    }
}

/* Only the triangles nearby become a shape, so that a large level costs no frame much. */
static void make_patch(kerf_mirrored *entity, kerf_vec3 center, double height) {
    const kerf_client_mesh *mesh = entity->profile.shape->mesh;
    kerf_bounds around = bounds_around(center, vec3_splat(PATCH_DRIFT + PATCH_MARGIN + height));
    KERF_ARRAY(kerf_vec3) vertices = {0};
    KERF_ARRAY(uint32_t) triangles = {0};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        kerf_bounds bounds = BOUNDS_EMPTY;
        for (size_t k = 0; k < 3; k++) bounds = bounds_with(bounds, mesh->vertices[mesh->triangles[3 * i + k]]);
        for (size_t k = 0; k < 3 && bounds_overlap(bounds, around); k++) {
            kerf_array_push(triangles, (uint32_t)vertices.count);
            kerf_array_push(vertices, mesh->vertices[mesh->triangles[3 * i + k]]);
        }
    }
    kerf_shape_release(entity->patch);
    entity->patch = NULL;
    entity->patch_center = center;
    entity->patched = true;
    kerf_mesh_def def = {.vertices = vertices.items,
                         .vertex_count = vertices.count,
                         .triangles = triangles.items,
                         .triangle_count = triangles.count / 3,
                         .level = true};
    if (triangles.count) kerf_shape_mesh(&def, &entity->patch, NULL);
    kerf_array_free(vertices);
    kerf_array_free(triangles);
}

static const kerf_shape *shape_near(kerf_mirrored *entity, kerf_vec3 local, double height) {
    const kerf_stocked *shape = entity->profile.shape;
    if (shape->primitive) return shape->primitive;
    if (shape->radius < PATCH_DRIFT) local = VEC3_ZERO;
    if (!entity->patched || vec3_distance(local, entity->patch_center) > PATCH_DRIFT) make_patch(entity, local, height);
    return entity->patch;
}

/* Applies the move with this index. What moves is taken to go on as it did between the last two snapshots. */
static void apply(kerf_prediction *prediction, const kerf_mirrored *own, size_t index) {
    kerf_character_setting setting = own->profile.controller;
    double seconds = (double)index * prediction->time_scale / prediction->tick_rate;
    prediction->obstacles.count = 0;
    for (size_t i = 0; i < prediction->neighbours.count; i++) {
        kerf_obstacle obstacle = prediction->neighbours.items[i].obstacle;
        double spin = vec3_length(obstacle.angular_velocity);
        obstacle.center = obstacle.position = vec3_add_scaled(obstacle.position, obstacle.velocity, seconds);
        if (spin > 0)
            obstacle.rotation = quat_normalize(quat_multiply(
                quat_about(vec3_scale(obstacle.angular_velocity, 1 / spin), spin * seconds), obstacle.rotation));
        kerf_vec3 local = pose_unapply((kerf_pose){obstacle.position, obstacle.rotation}, prediction->state.position);
        obstacle.shape = shape_near(prediction->neighbours.items[i].entity, local, setting.height);
        if (obstacle.shape) kerf_array_push(prediction->obstacles, obstacle);
    }
    setting.mass = own->profile.body.mass;
    setting.tick_rate = prediction->tick_rate;
    setting.time_scale = prediction->time_scale;
    setting.obstacles = prediction->obstacles.items;
    setting.obstacle_count = prediction->obstacles.count;
    prediction->before = (kerf_pose){prediction->state.position, prediction->state.rotation};
    /* What it refuses leaves the state as it is, until the server's next word. */
    kerf_character_advance(&setting, &prediction->moves.items[index], &prediction->state, NULL);
}

/* ---- The character ---- */

static kerf_mirrored *find_character(kerf_mirror *mirror, kerf_client_target target) {
    kerf_mirrored *entity = kerf_mirror_find(mirror, KERF_ENTITY_BODY, target);
    const kerf_profile *profile = entity ? &entity->profile : NULL;
    return profile && profile->body.character && profile->body.motion == KERF_KINEMATIC &&
                   profile->controller.radius > 0
               ? entity
               : NULL;
}

void kerf_prediction_follow(kerf_prediction *prediction, kerf_mirror *mirror, kerf_client_target target) {
    const kerf_mirrored *own = find_character(mirror, target);
    if (own && own->id == prediction->id) return;
    prediction->id = own ? own->id : 0;
    prediction->moves.count = 0;
    if (!own) return;
    prediction->state = own->character;
    prediction->before = (kerf_pose){own->character.position, own->character.rotation};
    prediction->offset = VEC3_ZERO;
    /* An earlier client may have left a higher number. */
    if ((int32_t)(own->character.sequence - prediction->sequence) > 0) prediction->sequence = own->character.sequence;
}

static size_t most_moves(const kerf_prediction *prediction) { return (size_t)ceil(MAX_AHEAD * prediction->tick_rate); }

void kerf_prediction_advance(kerf_prediction *prediction, kerf_mirror *mirror, kerf_move move) {
    prediction->sequence = move.sequence;
    const kerf_mirrored *own = find_character(mirror, (kerf_client_target){.id = prediction->id});
    prediction->before = (kerf_pose){prediction->state.position, prediction->state.rotation};
    if (!own || prediction->moves.count >= most_moves(prediction)) return;
    kerf_array_push(prediction->moves, move);
    prediction->offset = vec3_scale(prediction->offset, real_max(1 - FADE_RATE / prediction->tick_rate, 0));
    gather(prediction, mirror, own, 1);
    apply(prediction, own, prediction->moves.count - 1);
}

void kerf_prediction_reconcile(kerf_prediction *prediction, kerf_mirror *mirror) {
    const kerf_mirrored *own = find_character(mirror, (kerf_client_target){.id = prediction->id});
    if (!own) {
        prediction->id = 0;
        return;
    }
    size_t answered = 0, count = prediction->moves.count;
    kerf_move *moves = prediction->moves.items;
    while (answered < count && (int32_t)(moves[answered].sequence - own->character.sequence) <= 0) answered++;
    prediction->moves.count = count -= answered;
    if (answered) memmove(moves, moves + answered, count * sizeof *moves);

    kerf_character_state was = prediction->state;
    kerf_pose before = prediction->before;
    prediction->state = own->character;
    if (count) gather(prediction, mirror, own, count);
    for (size_t i = 0; i < count; i++) apply(prediction, own, i);
    kerf_vec3 correction = vec3_sub(prediction->state.position, was.position);
    prediction->before = (kerf_pose){vec3_add(before.position, correction), before.rotation};
    prediction->offset = vec3_sub(prediction->offset, correction);
    /* A game that sends no more moves fades nothing. */
    if (vec3_length(prediction->offset) > MAX_OFFSET || (!count && !answered)) prediction->offset = VEC3_ZERO;
}

kerf_pose kerf_prediction_pose(const kerf_prediction *prediction, double share) {
    const kerf_character_state *state = &prediction->state;
    kerf_vec3 position = vec3_lerp(prediction->before.position, state->position, share);
    return (kerf_pose){vec3_add(position, prediction->offset), state->rotation};
}

void kerf_prediction_free(kerf_prediction *prediction) {
    kerf_array_free(prediction->moves);
    kerf_array_free(prediction->neighbours);
    kerf_array_free(prediction->obstacles);
}
