/* How a world looks at one tick, with no world behind it. One is developed from takes, or read from a track; from one
 * come a track's samples, exports, snapshots and states.
 *
 * It changes in rounds: begin, then any changes, then end. What a round changed is listed until the next begins. */
#ifndef KERF_TRACK_PICTURE_H
#define KERF_TRACK_PICTURE_H

#include "track/take.h"

/* The kinds of what is pictured are those of entities, and this. */
enum { KERF_PICTURED_JOINT = KERF_ENTITY_KIND_COUNT, KERF_PICTURED_KIND_COUNT };

/* Their lists' names: "bodies" and so on. */
extern const char *const kerf_pictured_lists[KERF_PICTURED_KIND_COUNT];

typedef struct kerf_pictured {
    /* Its description is the wire's, less the ids of its shape and material. Its serials are the picture's. */
    kerf_listed listed;
    unsigned kind;
    bool awake;
    uint64_t stirred, jumped; /* the serials at which it last woke or fell asleep, and was last put somewhere */
    double mass;              /* of a body, static or not */
    kerf_vec3 center;         /* of mass, in a body's frame */
    kerf_vec3 spin;           /* with its velocity: only in a picture from a track, and estimated */
    uint64_t ends;            /* a digest of a joint's bodies */
} kerf_pictured;

typedef KERF_ARRAY(kerf_pictured *) kerf_pictured_list;

/* A zeroed one is empty. */
typedef struct kerf_picture {
    kerf_track_time time;
    kerf_journal journal; /* its serial counts the rounds; its notes are of this one's retired assets */
    uint64_t sightings;   /* dates what has been seen: it rises with each round, and each sample within one */
    kerf_assets assets;
    kerf_id_map by_id[KERF_PICTURED_KIND_COUNT];
    kerf_pictured_list changed; /* in this round; one that is also gone says so */
    kerf_pictured_list gone;

    kerf_pictured_list sorted[KERF_PICTURED_KIND_COUNT];
    bool unsorted[KERF_PICTURED_KIND_COUNT];
    kerf_arena scratch; /* for one round */
} kerf_picture;

void kerf_picture_begin(kerf_picture *picture);
/* Finds or makes one, and notes that it has been seen. */
kerf_pictured *kerf_picture_see(kerf_picture *picture, unsigned kind, kerf_id id);
/* Takes over a use of each asset, which may be NULL. The description's keys for them, if it has any, are left out. */
void kerf_picture_describe(kerf_picture *picture, kerf_pictured *item, const kerf_value *description, kerf_asset *shape,
                           kerf_asset *material);
/* Lists it as changed. */
void kerf_picture_touch(kerf_picture *picture, kerf_pictured *item);
void kerf_picture_set_awake(kerf_picture *picture, kerf_pictured *item, bool awake);
void kerf_picture_remove(kerf_picture *picture, kerf_pictured *item);
/* Removes all of a kind that have not been seen since `sightings` last rose. */
void kerf_picture_sweep(kerf_picture *picture, unsigned kind);
void kerf_picture_end(kerf_picture *picture);

/* A whole round, which brings it to the take (develop.c). */
void kerf_picture_develop(kerf_picture *picture, const kerf_take *take);

/* NULL if there is none. */
kerf_pictured *kerf_picture_find(const kerf_picture *picture, kerf_id id);
/* All of a kind, by rising id. */
const kerf_pictured_list *kerf_picture_list(kerf_picture *picture, unsigned kind);
/* Puts a list in that order. */
void kerf_pictured_sort(kerf_pictured_list *list, kerf_arena *scratch);

static inline kerf_id kerf_pictured_id(const kerf_pictured *item) { return item->listed.entity.id; }
static inline kerf_value kerf_pictured_description(const kerf_pictured *item, kerf_arena *arena) {
    return kerf_unpack(&item->listed.description.encoded[KERF_FORMAT_MSGPACK], arena);
}
static inline kerf_pose kerf_pictured_pose(const kerf_pictured *item) {
    return (kerf_pose){item->listed.entity.position, item->listed.entity.rotation};
}

/* The short way round, at nearly even speed. */
static inline kerf_quat quat_blend(kerf_quat a, kerf_quat b, double share) {
    double own = 1 - share, other = quat_dot(a, b) < 0 ? -share : share;
    return quat_normalize((kerf_quat){a.x * own + b.x * other, a.y * own + b.y * other, a.z * own + b.z * other,
                                      a.w * own + b.w * other});
}

void kerf_picture_free(kerf_picture *picture);

#endif
