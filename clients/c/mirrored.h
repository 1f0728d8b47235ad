/* One body, soft body or projectile in the mirror. */
#ifndef KERF_CLIENT_MIRRORED_H
#define KERF_CLIENT_MIRRORED_H

#include "history.h"
#include "packed/entity.h"
#include "stock.h"

enum { KERF_POSE_WIDTH = 7 }; /* in a history: a body's position and rotation, then each wheel's */

/* What the server says of an entity once. */
typedef struct kerf_portrait {
    kerf_entity_kind kind;
    union {
        kerf_client_body body;
        kerf_client_soft_body soft;
        kerf_projectile projectile;
    };
    kerf_character_setting controller; /* without obstacles; its radius is 0 unless it is a character's */
    kerf_stocked *shape, *material;    /* or NULL */
    size_t size;                       /* of what it points to, in bytes */
} kerf_portrait;

typedef struct kerf_mirrored {
    kerf_id id;
    kerf_portrait profile; /* with the last snapshot's pose too */
    kerf_history history;
    uint64_t first_tick, gone_tick;
    bool gone;

    kerf_character_state character;
    kerf_client_vehicle vehicle;
    kerf_wheel_state *wheels;
} kerf_mirrored;

/* A copy that owns its texts and lists, and has taken up its shape and material. */
kerf_portrait kerf_portrait_copy(const kerf_portrait *profile, kerf_stock *stock);
void kerf_portrait_free(kerf_portrait *profile, kerf_stock *stock);

/* Takes over a profile of the same kind. The pose stays. */
void kerf_mirrored_describe(kerf_mirrored *entity, kerf_portrait profile, uint64_t tick, kerf_stock *stock);
/* The last two are as in kerf_history_add. A soft body must have as many particles as its profile. */
void kerf_mirrored_move(kerf_mirrored *entity, const kerf_entity *pose, uint64_t tick, double rested, double horizon);
void kerf_mirrored_free(kerf_mirrored *entity, kerf_stock *stock);

kerf_pose kerf_pose_of_row(const double *row);

#endif
