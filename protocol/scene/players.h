/* What a scene gives its players, and the commands that bring one in and take it out. A server holds players to it. */
#ifndef KERF_SCENE_PLAYERS_H
#define KERF_SCENE_PLAYERS_H

#include "scene/body.h"

#define KERF_MAX_PLAYERS 65536

/* The commands that a scene can open to players, in the order of their bits. */
#define KERF_PLAYER_COMMAND_NAMES "move", "drive", "cut", "carve", "fire", "grab", "release", "message", "batch"

typedef struct kerf_player_weapon {
    const char *name;
    double interval;
} kerf_player_weapon;

typedef enum kerf_on_leave { KERF_LEAVE_REMOVE, KERF_LEAVE_STAY } kerf_on_leave;

typedef struct kerf_players {
    kerf_body_spec *character; /* or NULL */
    const kerf_vec3 *spawn_points;
    size_t spawn_point_count;
    uint32_t max_count;
    kerf_on_leave on_leave;
    const uint32_t *commands; /* or NULL */
    const kerf_player_weapon *weapons;
    size_t weapon_count;
    double interest_radius, reach, muzzle_reach, max_speed, max_grab_force;
    double max_power, max_push, max_extend, max_width;
    double cut_interval, message_interval, batch_interval;
    uint32_t max_message_bytes;
    double max_rewind, max_lead;
} kerf_players;

/* A `join` or a `leave`. */
typedef struct kerf_passage {
    const char *player;
    const kerf_vec3 *position;
    const kerf_players *players; /* the scene's, once the command is prepared */
} kerf_passage;

extern const kerf_schema kerf_players_schema, kerf_player_weapon_schema;
/* Ends with NULL. */
extern const char *const kerf_player_command_names[];

/* Builds the character's shape. */
kerf_status kerf_players_prepare(kerf_players *players, const kerf_loader *loader, kerf_document *document,
                                 kerf_error *error);
/* Whether they may send commands of this type. NULL allows none. */
bool kerf_players_allow(const kerf_players *players, const char *type);
/* Where their characters first appear. */
kerf_vec3 kerf_players_home(const kerf_players *players);

/* `id` gets the character, or 0. */
kerf_status kerf_join_apply(const kerf_passage *join, kerf_world *world, kerf_id *id, kerf_error *error);
kerf_status kerf_leave_apply(const kerf_passage *leave, kerf_world *world, kerf_error *error);

#endif
