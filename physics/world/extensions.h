/* What rides on bodies (joints, sensors, characters, cars, wings) is built as extensions of the world. Each keeps its
 * own state, and the world calls these hooks, in the order of the list in extensions.c. Any hook may be NULL. */
#ifndef KERF_WORLD_EXTENSIONS_H
#define KERF_WORLD_EXTENSIONS_H

#include "world/save_format.h"

/* A body and the pieces that replace it, while all of them still exist. The pieces have the parent's axes. */
typedef struct kerf_succession {
    uint32_t parent;        /* slot */
    const uint32_t *pieces; /* slots; there may be none, if all were crumbs */
    size_t piece_count;
    const kerf_shape *shape; /* the parent's, and its centre of mass in the world, from before the cut */
    kerf_vec3 center;
    const char *reason; /* "cut" or "carved" */
    bool was_jointed;
} kerf_succession;

typedef struct kerf_extension {
    void (*start)(kerf_world *world);
    void (*stop)(kerf_world *world);
    /* A body is spawned only once every check has passed, so `attach` can't fail. */
    kerf_status (*check)(const kerf_world *world, const kerf_body_def *def, kerf_error *error);
    void (*attach)(kerf_world *world, uint32_t slot, const kerf_body_def *def);
    void (*inherit)(kerf_world *world, const kerf_succession *succession);
    /* A body has kept its id, slot and frame, and is its own one piece. Its shape, mass and centre are new, and it may
     * have become dynamic. */
    void (*reshape)(kerf_world *world, const kerf_succession *succession);
    /* One of a body's hazards has gone off, perhaps in the middle of a cut: so this must not add or remove bodies. */
    void (*hazard)(kerf_world *world, uint32_t slot, const struct kerf_hazard_def *hazard, kerf_vec3 point);
    /* Just before any body goes, a cut one included. */
    void (*forget)(kerf_world *world, uint32_t slot);
    /* Its fields of a save. Equal worlds write equal bytes. Reading comes after the bodies, and may be without the
     * caches; slots are not the writer's, ids are. */
    void (*write)(const kerf_world *world, kerf_bytes *out);
    void (*read)(kerf_world *world, kerf_reader *in);
    /* Makes `to` go on as `from` would, for checkpoints, in the storage that it has. Its bodies have been copied
     * already, slot for slot. `from` may be in use on other threads as the source of other copies. */
    void (*copy)(kerf_world *to, const kerf_world *from);
    /* A sum over its entities, for the tick's hash. */
    uint64_t (*hash)(const kerf_world *world);
} kerf_extension;

/* Ends with NULL. */
extern const kerf_extension *const kerf_extensions[];

#define KERF_EACH_EXTENSION(each, hook)                                                                                \
    for (const kerf_extension *const *each = kerf_extensions; *each; each++)                                           \
        if ((*each)->hook)

/* The slot of the piece that holds a point of the world, or that is nearest to it. KERF_NONE if there are none. */
uint32_t kerf_succession_heir(const kerf_world *world, const kerf_succession *succession, kerf_vec3 point);
/* The same for what is fastened at the point: KERF_NONE if the matter there has been burnt away, or was a crumb. */
uint32_t kerf_succession_holder(const kerf_world *world, const kerf_succession *succession, kerf_vec3 point);

/* How near a piece must be to a point of the parent's shape to hold what is fastened there. */
double kerf_holding_distance(const kerf_shape *whole, kerf_vec3 point, const kerf_shape *piece);

#endif
