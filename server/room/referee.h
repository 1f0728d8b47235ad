/* Holds a player's commands to the world as it stands before their tick: whose, where, and how often. */
#ifndef KERF_ROOM_REFEREE_H
#define KERF_ROOM_REFEREE_H

#include "messages/request.h"
#include "scene/lookup.h"

/* When a player may next do something. It goes by the player's name, so that connecting anew does not reset it. */
typedef struct kerf_cooldown {
    kerf_digest player;
    const double *interval; /* the scene's own, which stands for the kind of act */
    bool simulated;         /* whether its time is the world's, rather than the room's */
    double ready;
} kerf_cooldown;

typedef KERF_ARRAY(kerf_cooldown) kerf_cooldowns;

/* Judges a prepared command that kerf_permit_command has passed. What the server decides for the player (a shot's
 * `shooter`, a message's `from` and so on) is written into the request's document too, and so is recorded. */
kerf_status kerf_referee_judge(kerf_cooldowns *cooldowns, const kerf_players *players, const kerf_world *world,
                               const char *player, kerf_request *request, kerf_error *error);

#endif
