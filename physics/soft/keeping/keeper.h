/* The world's side of soft bodies: their ids and names, and their comings and goings. */
#ifndef KERF_SOFT_KEEPING_KEEPER_H
#define KERF_SOFT_KEEPING_KEEPER_H

#include "kerf/soft.h"
#include "soft/topology/elements.h"
#include "world/world.h"

/* A soft body, with what names and describes it. */
typedef struct kerf_soft_entity {
    kerf_soft_body body;
    char *name, *data; /* shared blocks, or NULL */
    kerf_material material;
    kerf_uvs uvs;
    double mass;
    double grain; /* the mean altitude of the uncut body's elements: cuts leave none much thinner */
    bool cuttable, is_piece;
    double born_clock; /* the world's clock as it was spawned or cut */
    uint32_t revision;

    /* Not saved. */
    kerf_indices segment_ends;    /* as states show them */
    KERF_ARRAY(float) cap_angles; /* the same */
    size_t counted_particles;     /* its part of the keeper's sum */
    uint64_t resting_hash;        /* or 0 */
} kerf_soft_entity;

typedef struct kerf_soft_keeper {
    kerf_softs softs;
    kerf_directory directory; /* for names alone */
    size_t particle_count;
} kerf_soft_keeper;

static inline kerf_soft_keeper *kerf_keeper_of(const kerf_world *world) { return (kerf_soft_keeper *)world->softs; }
static inline kerf_soft_entity *kerf_entity_of(const kerf_soft_body *body) { return (kerf_soft_entity *)body; }

extern const kerf_extension kerf_soft_extension;

/* ---- keeper.c ---- */

/* NULL if there is none with this id. */
kerf_soft_entity *kerf_soft_entity_with(const kerf_world *world, kerf_id id);
/* Takes over an entity whose id is higher than that of any other, and hands its body to the solver. */
void kerf_soft_adopt(kerf_world *world, kerf_soft_entity *entity);
/* The same for a new one, which gets the next id. */
void kerf_soft_give_birth(kerf_world *world, kerf_soft_entity *entity);
/* After a change to its particles' number or to its elements. */
void kerf_soft_revise(kerf_world *world, kerf_soft_entity *entity);
/* Frees its name for another. Returns the name, which the caller then owns. */
char *kerf_soft_unname(kerf_world *world, kerf_soft_entity *entity);
/* Raises KERF_EVENT_REMOVED, unless the reason is NULL. */
void kerf_soft_drop(kerf_world *world, kerf_soft_entity *entity, const char *reason);
/* Frees it without waking anything, and leaves the keeper's lists to the caller. */
void kerf_soft_discard(kerf_world *world, kerf_soft_entity *entity);
/* One that is in no world. */
void kerf_soft_entity_free(kerf_soft_entity *entity);
/* Of its id, positions and velocities. */
uint64_t kerf_soft_hash(kerf_soft_entity *entity);
/* Whether the world can take so many more. */
bool kerf_soft_has_room(const kerf_world *world, size_t bodies, size_t particles);

/* ---- spawn.c ---- */

kerf_status kerf_soft_check_material(kerf_soft_form form, const kerf_soft_material *material, kerf_error *error);
kerf_status kerf_soft_check_name(const kerf_world *world, const char *name, kerf_error *error);

/* ---- holds.c ---- */

/* Raises the flags of the particles in a list, which a failure calls `place`. */
kerf_status kerf_soft_choose(const kerf_soft_body *body, const uint32_t *particles, size_t count, const char *place,
                             bool *chosen, kerf_error *error);
/* Sets a flag for each particle. It is an error if it finds none. */
kerf_status kerf_soft_select(const kerf_soft_body *body, const kerf_selection *selection, bool *chosen,
                             kerf_error *error);
/* Holds stay in order of particle. After a failure, some may have been made. */
kerf_status kerf_soft_attach(const kerf_world *world, kerf_soft_body *body, const kerf_attachment_def *attachments,
                             size_t count, kerf_error *error);
/* Holds the chosen particles where they stand, to a rigid body that exists or, with 0, to the world. */
void kerf_soft_hold(const kerf_world *world, kerf_soft_body *body, const bool *chosen, kerf_id holder);
/* The extension's hooks for a rigid body that is cut or reshaped, and for one that goes. */
void kerf_soft_pass_holds(kerf_world *world, const kerf_succession *succession);
void kerf_soft_drop_holds(kerf_world *world, uint32_t slot);

/* ---- store.c ---- */

void kerf_softs_write(const kerf_world *world, kerf_bytes *out);
void kerf_softs_read(kerf_world *world, kerf_reader *in);

/* ---- copy.c ---- */

void kerf_softs_copy(kerf_world *to, const kerf_world *from);

/* ---- scraps.c ---- */

/* What the limits on debris go by. Cloth is as thick as its `thickness`, and that is a rope's or a beam's radius. */
double kerf_soft_volume(const kerf_soft_body *body);
/* Removes pieces past their lifetime or their number, and bodies that have left the world. */
void kerf_clear_soft_debris(kerf_world *world);

#endif
