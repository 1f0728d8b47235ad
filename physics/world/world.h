/* What a world holds, and what its parts ask of each other. */
#ifndef KERF_WORLD_WORLD_H
#define KERF_WORLD_WORLD_H

#include "dynamics/dynamics.h"
#include "world/directory.h"
#include "world/extensions.h"
#include "world/identity.h"

typedef struct kerf_stored_event {
    kerf_event event;
    void *lists; /* one shared block with all that the event points to; or NULL */
} kerf_stored_event;

typedef struct kerf_piece_entry {
    kerf_id id;
    uint64_t size; /* sorts as its volume does; the greatest of all once it is gone */
    uint32_t slot;
} kerf_piece_entry;

struct kerf_world {
    kerf_dynamics dynamics;
    KERF_ARRAY(kerf_identity) identities; /* by slot */
    kerf_directory directory;
    kerf_id last_id;

    KERF_ARRAY(kerf_piece_entry) pieces; /* the bodies that cuts made, oldest first; some may be gone */
    size_t piece_count;                  /* of those that are not */
    double widest_cut_margin;            /* that any body has had; only searches may depend on it */

    KERF_ARRAY(kerf_stored_event) events;
    kerf_arena scratch; /* for one command */
    bool dormant;       /* it is a checkpoint, so nothing need be derived for a step */

    /* The extensions' own. */
    struct kerf_joints *joints;
    struct kerf_strays *strays;
    struct kerf_sensors *sensors;
    struct kerf_characters *characters;
    struct kerf_controls *controls;
    struct kerf_vehicles *vehicles;
    struct kerf_airframes *airframes;
    struct kerf_softs *softs;
    struct kerf_history *history;
    struct kerf_lineage *lineage;
    struct kerf_hazards *hazards;
    struct kerf_ballistics *ballistics;
    struct kerf_limbs *limbs;
    struct kerf_waiting *waiting;
};

/* ---- world.c ---- */

kerf_status kerf_world_check_settings(const kerf_world_def *def, kerf_error *error);

/* ---- bodies.c ---- */

/* Takes over a measured and placed body, with all that it and its identity own. Returns its slot. */
uint32_t kerf_world_adopt(kerf_world *world, const kerf_body *body, const kerf_identity *identity);
/* The same for a new body, which gets the next id and starts to move. */
uint32_t kerf_world_give_birth(kerf_world *world, kerf_body *body, kerf_identity *identity, kerf_vec3 velocity,
                               kerf_vec3 spin);
/* Raises KERF_EVENT_REMOVED, unless the reason is NULL. */
void kerf_world_drop(kerf_world *world, uint32_t slot, const char *reason);
kerf_status kerf_world_find_body(const kerf_world *world, kerf_id id, const char *place, uint32_t *slot,
                                 kerf_error *error);

/* For a command's target. */
static inline kerf_status kerf_world_find_slot(const kerf_world *world, kerf_id id, uint32_t *slot, kerf_error *error) {
    return kerf_world_find_body(world, id, "target", slot, error);
}

/* As kerf_body_get, for a slot or KERF_NONE. */
bool kerf_body_read(const kerf_world *world, uint32_t slot, kerf_body_state *state);

void kerf_identity_free(kerf_identity *identity);

/* ---- events.c ---- */

/* The event shows in the next state. Its lists and texts are copied, but for its reason. */
void kerf_world_raise(kerf_world *world, kerf_event event);
/* Drops the events that the present state has already shown. */
void kerf_world_age_events(kerf_world *world);
void kerf_world_copy_events(kerf_world *to, const kerf_world *from);

/* ---- blows.c ---- */

void kerf_report_blows(kerf_world *world);

/* ---- debris.c ---- */

/* For any body that has come, has a new shape, or is about to go. */
void kerf_debris_add(kerf_world *world, uint32_t slot);
void kerf_debris_measure(kerf_world *world, uint32_t slot);
void kerf_debris_remove(kerf_world *world, uint32_t slot);
/* Removes pieces past their lifetime or their number, and bodies that have left the world. */
void kerf_clear_debris(kerf_world *world);

#endif
