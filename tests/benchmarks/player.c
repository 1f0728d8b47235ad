#include "player.h"

#include "blade.h"

#include <string.h>

#define SPEED 5.0   /* m/s */
#define REACH 1.6   /* metres to the middle of what it cuts */
#define NEARBY 15.0 /* metres within which it picks a prop */

/* Frames: the mean from shot to shot, the least from cut to cut, and the longest that it runs to one prop. */
enum { SHOT_PAUSE = 30, CUT_PAUSE = 180, PATIENCE = 300, PICKS = 32 };

bool player_join(player *self, uint16_t port, const char *room) {
    kerf_client_def def = kerf_client_def_default();
    def.port = port;
    def.room = room;
    def.role = "player";
    def.connect_timeout = def.silence_timeout = 30;
    kerf_client_subscribe_def subscription = kerf_client_subscribe_def_default();
    self->next_cut = (uint32_t)random_below(&self->random, CUT_PAUSE);
    return kerf_client_connect(&def, &self->client, NULL) == KERF_OK &&
           kerf_client_subscribe(self->client, &subscription, NULL, NULL) == KERF_OK;
}

static bool listen_to_server(player *self, player_tally *tally) {
    const kerf_client_message *message;
    while (kerf_client_poll(self->client, &message, NULL) == KERF_OK) {
        if (!message) return true;
        if (message->type == KERF_CLIENT_SNAPSHOT) self->seen_tick = message->tick;
        tally->refusals += message->type == KERF_CLIENT_ERROR;
        if (message->type != KERF_CLIENT_EVENT) continue;
        tally->hits += message->event->shooter == self->own && strcmp(message->event->name, "hit") == 0;
        tally->bodies_cut += message->event->body == self->goal && strcmp(message->event->name, "cut") == 0;
    }
    return false;
}

/* A prop, a piece or another player within that distance; or NULL. */
static const kerf_client_body *pick(player *self, kerf_vec3 from, double distance) {
    for (int i = 0; i < PICKS; i++) {
        size_t index = random_below(&self->random, kerf_client_body_count(self->client));
        const kerf_client_body *body = kerf_client_body_at(self->client, index);
        if (body->motion != KERF_STATIC && body->id != self->own && vec3_distance(body->position, from) < distance)
            return body;
    }
    return NULL;
}

static void shoot(player *self, kerf_vec3 from, player_tally *tally) {
    const kerf_client_body *mark = pick(self, from, 2 * NEARBY);
    if (!mark) return;
    kerf_client_fire_def shot = kerf_client_fire_def_default();
    shot.weapon = "rifle";
    shot.origin = vec3_add(from, vec3(0, 0.5, 0));
    kerf_vec3 way = vec3_sub(mark->position, shot.origin);
    shot.direction = &way;
    shot.seen_tick = &self->seen_tick;
    tally->shots += kerf_client_fire(self->client, &shot, NULL, NULL) == KERF_OK;
    self->next_shot = self->frame + SHOT_PAUSE / 2 + (uint32_t)random_below(&self->random, SHOT_PAUSE);
}

static void slash_at(player *self, kerf_vec3 at, player_tally *tally) {
    kerf_vec3 blade[4];
    square_blade(&self->random, at, 1.4, blade);
    kerf_client_cut_def cut = kerf_client_cut_def_default();
    cut.blade = blade;
    cut.corner_count = 4;
    cut.push = 1;
    cut.seen_tick = &self->seen_tick;
    tally->cuts += kerf_client_cut(self->client, &cut, NULL, NULL) == KERF_OK;
    self->next_cut = self->frame + CUT_PAUSE;
}

/* Returns the way to its goal, or zero. */
static kerf_vec3 pursue(player *self, kerf_vec3 from, player_tally *tally) {
    const kerf_client_body *goal = kerf_client_body_find(self->client, (kerf_client_target){.id = self->goal});
    bool reached = goal && vec3_distance(goal->position, from) < REACH;
    if (reached && self->frame >= self->next_cut && !goal->character)
        slash_at(self, goal->position, tally);
    else if (!goal || (reached && self->frame + CUT_PAUSE - self->next_cut > SHOT_PAUSE) || self->frame % PATIENCE == 0)
        goal = pick(self, from, NEARBY);
    self->goal = goal ? goal->id : 0;
    return goal ? vec3_normalize(vec3(goal->position.x - from.x, 0, goal->position.z - from.z)) : VEC3_ZERO;
}

bool player_play_frame(player *self, player_tally *tally) {
    if (!listen_to_server(self, tally)) return false;
    kerf_client_target character = {self->own, self->own ? NULL : kerf_client_get_welcome(self->client)->character};
    const kerf_client_body *body = kerf_client_body_find(self->client, character);
    if (!body) return true;
    kerf_vec3 from = body->position;
    self->own = body->id;
    self->frame++;
    if (self->frame >= self->next_shot) shoot(self, from, tally);
    kerf_vec3 way = pursue(self, from, tally);
    kerf_move move = {vec3_scale(way, SPEED), way, random_below(&self->random, 200) == 0, self->frame};
    tally->moves++;
    return kerf_client_move(self->client, (kerf_client_target){.id = self->own}, &move, NULL, NULL) == KERF_OK;
}
