#include "prediction.h"

#include "predict/rows.h"

#include <string.h>

static const kerf_mirrored *find_character(const kerf_mirror *mirror, kerf_client_target target) {
    const kerf_mirrored *entity = kerf_mirror_find(mirror, KERF_ENTITY_BODY, target);
    const kerf_portrait *profile = entity ? &entity->profile : NULL;
    return profile && profile->body.character && profile->body.motion == KERF_KINEMATIC &&
                   profile->controller.radius > 0
               ? entity
               : NULL;
}

static kerf_predict_character character_of(const kerf_prediction *prediction, const kerf_mirrored *own, uint64_t tick) {
    const kerf_client_body *body = &own->profile.body;
    const kerf_character_setting *controller = &own->profile.controller;
    return (kerf_predict_character){.id = (double)body->id,
                                    .mass = body->mass,
                                    .layers = body->layers,
                                    .collides_with = body->collides_with,
                                    .radius = controller->radius,
                                    .height = controller->height,
                                    .gravity = controller->gravity,
                                    .step_height = controller->character.step_height,
                                    .max_slope = controller->character.max_slope,
                                    .jump_speed = controller->character.jump_speed,
                                    .acceleration = controller->character.acceleration,
                                    .air_acceleration = controller->character.air_acceleration,
                                    .push_force = controller->character.push_force,
                                    .tick_rate = prediction->tick_rate,
                                    .time_scale = prediction->time_scale,
                                    .tick = (double)tick,
                                    .state = state_to_row(&own->character)};
}

static void offer(kerf_predictor *predictor, const kerf_mirrored *entity, uint64_t tick) {
    const kerf_client_body *body = &entity->profile.body;
    const kerf_stocked *shape = entity->profile.shape;
    if (body->sensor || !shape) return;
    kerf_bracket rows = kerf_history_stride(&entity->history, (double)tick);
    kerf_predict_body row = {.id = (double)body->id,
                             .layers = body->layers,
                             .collides_with = body->collides_with,
                             .mass = body->motion == KERF_DYNAMIC ? body->mass : 0,
                             .shape = (double)shape->serial,
                             .radius = shape->radius,
                             .ticks = body->character || body->motion == KERF_STATIC ? 0 : rows.share};
    vec3_to_row(body->position, row.position);
    quat_to_row(body->rotation, row.rotation);
    memcpy(row.earlier_position, rows.from, sizeof row.earlier_position);
    memcpy(row.earlier_rotation, rows.from + 3, sizeof row.earlier_rotation);
    if (body->character) vec3_to_row(body->character->ground_velocity, row.velocity);
    if (!kerf_predictor_offer(predictor, &row)) return;

    double lengths[3];
    vec3_to_row(shape->lengths, lengths);
    if (shape->primitive >= 0)
        kerf_predictor_give_primitive(predictor, shape->primitive, lengths);
    else
        kerf_predictor_give_mesh(predictor, (const double *)shape->mesh->vertices, (uint32_t)shape->mesh->vertex_count,
                                 shape->mesh->triangles, (uint32_t)shape->mesh->triangle_count);
}

static void read_state(kerf_prediction *prediction) {
    kerf_predict_state state;
    if (kerf_predictor_state(prediction->predictor, &state))
        prediction->state = state_of_row(&state);
    else
        prediction->id = 0;
}

static void start_from(kerf_prediction *prediction, const kerf_mirror *mirror, const kerf_mirrored *own) {
    prediction->id = own ? own->id : 0;
    if (!own) {
        kerf_predictor_begin(prediction->predictor, NULL);
        return;
    }
    kerf_predict_character character = character_of(prediction, own, mirror->tick);
    kerf_predictor_begin(prediction->predictor, &character);
    const kerf_mirror_list *bodies = &mirror->lists[KERF_ENTITY_BODY];
    for (size_t i = 0; i < bodies->count; i++) offer(prediction->predictor, bodies->items[i], mirror->tick);
    kerf_predictor_reconcile(prediction->predictor);
    read_state(prediction);
}

void kerf_prediction_follow(kerf_prediction *prediction, const kerf_mirror *mirror, kerf_client_target target) {
    if (!prediction->predictor) prediction->predictor = kerf_predictor_create();
    const kerf_mirrored *own = find_character(mirror, target);
    if ((own ? own->id : 0) != prediction->id) start_from(prediction, mirror, own);
}

uint32_t kerf_prediction_advance(kerf_prediction *prediction, const kerf_move *move) {
    kerf_predict_move row = {.jump = move->jump};
    vec3_to_row(move->velocity, row.velocity);
    vec3_to_row(move->facing, row.facing);
    uint32_t sequence = kerf_predictor_advance(prediction->predictor, &row);
    read_state(prediction);
    return sequence;
}

void kerf_prediction_reconcile(kerf_prediction *prediction, const kerf_mirror *mirror) {
    if (prediction->id)
        start_from(prediction, mirror, find_character(mirror, (kerf_client_target){.id = prediction->id}));
}

kerf_pose kerf_prediction_pose(const kerf_prediction *prediction, double share) {
    double row[KERF_POSE_WIDTH] = {0};
    if (prediction->id) kerf_predictor_pose(prediction->predictor, share, row);
    return kerf_pose_of_row(row);
}

void kerf_prediction_free(kerf_prediction *prediction) { kerf_predictor_destroy(prediction->predictor); }
