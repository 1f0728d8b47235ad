/* Subscribing, and reading what comes of it: the mirror, the clock, frames and the predicted character. */
#include "client.h"

#include "base/error.h"
#include "fields.h"
#include "frame.h"
#include "kerf/predict.h"

kerf_client_subscribe_def kerf_client_subscribe_def_default(void) { return (kerf_client_subscribe_def){0}; }

kerf_client_interest kerf_client_interest_default(void) {
    return (kerf_client_interest){.radius = 100, .rotation = {0, 0, 0, 1}, .aspect = 2};
}

static void put_interest(kerf_writer *writer, const kerf_client_interest *interest) {
    if (!interest) return;
    kerf_open_map(kerf_key(writer, "interest"));
    kerf_put_vec3(kerf_key(writer, "center"), interest->center);
    kerf_put_number(kerf_key(writer, "radius"), interest->radius);
    if (interest->follow) kerf_put_integer(kerf_key(writer, "follow"), interest->follow);
    if (interest->fov != 0) {
        kerf_put_number(kerf_key(writer, "fov"), interest->fov);
        kerf_put_number(kerf_key(writer, "aspect"), interest->aspect);
        kerf_put_quat(kerf_key(writer, "rotation"), interest->rotation);
        kerf_put_number_unless(writer, "around", interest->around, 0);
    }
    kerf_close(writer);
}

kerf_status kerf_client_subscribe(kerf_client *client, const kerf_client_subscribe_def *def, kerf_request_id *request,
                                  kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "subscribe");
    kerf_put_text(kerf_key(&writer, "encoding"), def->plain ? "plain" : "packed");
    kerf_put_number_unless(&writer, "rate", def->rate, 0);
    kerf_put_number_unless(&writer, "budget", def->budget, 0);
    put_interest(&writer, def->interest);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_set_interest(kerf_client *client, const kerf_client_interest *interest,
                                     kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "set_interest");
    put_interest(&writer, interest);
    return kerf_client_send_request(client, &writer, request, error);
}

/* ---- The mirror ---- */

static const kerf_portrait *profile_at(const kerf_client *client, kerf_entity_kind kind, size_t index) {
    const kerf_mirror_list *list = &client->feed.mirror.lists[kind];
    return index < list->count ? &list->items[index]->profile : NULL;
}

size_t kerf_client_body_count(const kerf_client *client) { return client->feed.mirror.lists[KERF_ENTITY_BODY].count; }

const kerf_client_body *kerf_client_body_at(const kerf_client *client, size_t index) {
    const kerf_portrait *profile = profile_at(client, KERF_ENTITY_BODY, index);
    return profile ? &profile->body : NULL;
}

const kerf_client_body *kerf_client_body_find(const kerf_client *client, kerf_client_target target) {
    const kerf_mirrored *entity = kerf_mirror_find(&client->feed.mirror, KERF_ENTITY_BODY, target);
    return entity ? &entity->profile.body : NULL;
}

size_t kerf_client_soft_body_count(const kerf_client *client) {
    return client->feed.mirror.lists[KERF_ENTITY_SOFT_BODY].count;
}

const kerf_client_soft_body *kerf_client_soft_body_at(const kerf_client *client, size_t index) {
    const kerf_portrait *profile = profile_at(client, KERF_ENTITY_SOFT_BODY, index);
    return profile ? &profile->soft : NULL;
}

const kerf_client_soft_body *kerf_client_soft_body_find(const kerf_client *client, kerf_client_target target) {
    const kerf_mirrored *entity = kerf_mirror_find(&client->feed.mirror, KERF_ENTITY_SOFT_BODY, target);
    return entity ? &entity->profile.soft : NULL;
}

size_t kerf_client_projectile_count(const kerf_client *client) {
    return client->feed.mirror.lists[KERF_ENTITY_PROJECTILE].count;
}

const kerf_projectile *kerf_client_projectile_at(const kerf_client *client, size_t index) {
    const kerf_portrait *profile = profile_at(client, KERF_ENTITY_PROJECTILE, index);
    return profile ? &profile->projectile : NULL;
}

/* ---- Time ---- */

const kerf_client_clock *kerf_client_get_clock(kerf_client *client) {
    const kerf_clock *clock = &client->clock;
    double tick = kerf_clock_tick(clock, kerf_link_now());
    double seconds = clock->tick_rate > 0 ? (tick - clock->newest) * clock->time_scale / clock->tick_rate : 0;
    client->reading = (kerf_client_clock){.tick = tick,
                                          .time = clock->time + seconds,
                                          .time_scale = clock->time_scale,
                                          .pace = clock->pace / clock->speed,
                                          .speed = clock->speed,
                                          .round_trip = clock->round_trip,
                                          .paused = clock->paused};
    return &client->reading;
}

const kerf_client_frame *kerf_client_frame_at(kerf_client *client, double tick) {
    const kerf_prediction *prediction = &client->prediction;
    const kerf_clock *clock = &client->clock;
    double share = real_clamp((kerf_link_now() - client->last_walk) * prediction->tick_rate, 0, 1);
    kerf_arena_reset(&client->frame_arena);
    kerf_client_frame *frame = kerf_frame_of(&client->feed.mirror, real_clamp(tick, 0, clock->newest), prediction->id,
                                             kerf_prediction_pose(prediction, share), &client->frame_arena);
    if (clock->started)
        frame->time = clock->time + (frame->tick - clock->newest) * clock->time_scale / clock->tick_rate;
    return frame;
}

const kerf_client_frame *kerf_client_frame_now(kerf_client *client) {
    return kerf_client_frame_at(client, kerf_clock_show(&client->clock, kerf_link_now()));
}

kerf_status kerf_client_walk(kerf_client *client, kerf_client_target target, const kerf_move *move, kerf_error *error) {
    if (client->failure.status != KERF_OK) return kerf_client_report_failure(client, error);
    /* Moves that piled up would all be applied in one tick. */
    if (client->phase != KERF_CLIENT_ADMITTED || client->clock.paused) return KERF_OK;
    if (!target.name && !target.id) target.name = client->welcome.character;
    if (!target.name && !target.id)
        return kerf_fail(error, KERF_INVALID, "target", "this client has no character of its own");
    kerf_prediction_follow(&client->prediction, &client->feed.mirror, target);
    kerf_move numbered = *move;
    numbered.sequence = kerf_prediction_advance(&client->prediction, move);
    client->last_walk = kerf_link_now();
    kerf_status status = kerf_client_move(client, target, &numbered, NULL, error);
    if (status != KERF_OK) kerf_predictor_withdraw(client->prediction.predictor, numbered.sequence);
    return status;
}

const kerf_character_state *kerf_client_predicted(const kerf_client *client) {
    return client->prediction.id ? &client->prediction.state : NULL;
}
