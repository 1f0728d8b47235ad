#include "cuts/limbs.h"

#include "base/memory.h"
#include "character/characters.h"
#include "vehicles/riders.h"

#include <string.h>

struct kerf_limbs {
    kerf_riders all; /* of pieces, and of whole bodies that have fallen */
};

typedef struct limb {
    kerf_vec3 origin;
    bool fallen;
    char name[]; /* may be empty */
} limb;

static limb *make_limb(kerf_vec3 origin, bool fallen, const char *name) {
    limb *made = kerf_allocate(1, sizeof *made + 1 + kerf_text_size(name));
    made->origin = origin;
    made->fallen = fallen;
    kerf_pack_text(&(char *){made->name}, name);
    return made;
}

static limb *limb_of(const kerf_world *world, uint32_t slot) {
    return kerf_riders_find(&world->limbs->all, kerf_body_in(world, slot)->id);
}

const char *kerf_limb_name(const kerf_world *world, uint32_t slot) {
    const limb *known = limb_of(world, slot);
    return known && known->name[0] ? known->name : world->identities.items[slot].name;
}

kerf_id kerf_cut_limb_named(const kerf_world *world, const char *name) {
    /* The newest first, since the name may have been given again. */
    for (size_t i = world->limbs->all.count; i--;) {
        const kerf_rider *rider = &world->limbs->all.items[i];
        kerf_id family = kerf_body_in(world, rider->slot)->family;
        if (family != rider->id && strcmp(((const limb *)rider->item)->name, name) == 0) return family;
    }
    return 0;
}

bool kerf_next_limb_piece(const kerf_world *world, kerf_id uncut, size_t *cursor, kerf_limb_piece *piece) {
    while (*cursor < world->limbs->all.count) {
        const kerf_rider *rider = &world->limbs->all.items[(*cursor)++];
        *piece = (kerf_limb_piece){rider->slot, ((const limb *)rider->item)->origin};
        if (kerf_body_in(world, rider->slot)->family == uncut) return true;
    }
    return false;
}

/* ---- Falling ---- */

/* A character goes its own way, though it may carry a figure. */
bool kerf_joint_carries(const kerf_world *world, const kerf_joint *joint) {
    const kerf_body *b = kerf_body_in(world, joint->b.slot);
    return joint->type != KERF_JOINT_GRAB && joint->a.slot != KERF_NONE && b->motion == KERF_KINEMATIC &&
           kerf_body_in(world, joint->a.slot)->motion == KERF_KINEMATIC && !kerf_character_find(world, b->id);
}

bool kerf_is_carried(const kerf_world *world, uint32_t slot) {
    const kerf_indices *joints = &kerf_body_in(world, slot)->joints;
    for (size_t i = 0; i < joints->count; i++) {
        const kerf_joint *joint = &world->dynamics.joints.items[joints->items[i]];
        if (joint->b.slot == slot && kerf_joint_carries(world, joint)) return true;
    }
    return false;
}

bool kerf_has_fallen(const kerf_world *world, uint32_t slot) {
    const limb *known = kerf_body_in(world, slot)->motion == KERF_DYNAMIC ? limb_of(world, slot) : NULL;
    return known && known->fallen;
}

static void mark_fallen(kerf_world *world, uint32_t slot) {
    limb *known = limb_of(world, slot);
    if (known)
        known->fallen = true;
    else
        kerf_riders_add(&world->limbs->all, world, slot, make_limb(VEC3_ZERO, true, NULL));
}

void kerf_drop_limb(kerf_world *world, uint32_t slot) {
    kerf_indices loose = {0};
    kerf_array_push(loose, slot);
    while (loose.count) {
        slot = loose.items[--loose.count];
        const kerf_body *body = kerf_body_in(world, slot);
        if (body->motion != KERF_KINEMATIC || !body->shape->convex_count || kerf_is_carried(world, slot)) continue;
        for (size_t i = 0; i < body->joints.count; i++) {
            const kerf_joint *joint = &world->dynamics.joints.items[body->joints.items[i]];
            if (joint->a.slot == slot && kerf_joint_carries(world, joint)) kerf_array_push(loose, joint->b.slot);
        }
        kerf_roster_change_motion(&world->dynamics, slot, KERF_DYNAMIC);
        mark_fallen(world, slot);
    }
    kerf_array_free(loose);
}

void kerf_loosen_stumps(kerf_world *world, uint32_t slot) {
    const kerf_indices *joints = &kerf_body_in(world, slot)->joints;
    for (size_t i = 0; i < joints->count; i++) {
        const kerf_joint *joint = &world->dynamics.joints.items[joints->items[i]];
        const kerf_body *b = kerf_body_in(world, joint->b.slot);
        if (joint->a.slot == slot && b->family != b->id && kerf_joint_carries(world, joint))
            kerf_roster_change_motion(&world->dynamics, joint->b.slot, KERF_DYNAMIC);
    }
}

/* ---- The extension ---- */

static void start(kerf_world *world) { world->limbs = KERF_NEW(struct kerf_limbs, 1); }

static void stop(kerf_world *world) {
    kerf_riders_free(&world->limbs->all);
    free(world->limbs);
}

/* The joints have gone to the pieces by now, and the name to the largest. */
static void inherit(kerf_world *world, const kerf_succession *succession) {
    const kerf_body *parent = kerf_body_in(world, succession->parent);
    const limb *whole = limb_of(world, succession->parent);
    const char *name = whole && whole->name[0] ? whole->name : NULL;
    if (!whole && parent->motion != KERF_KINEMATIC && !succession->was_jointed) return;
    for (size_t i = 0; !name && i < succession->piece_count; i++)
        name = world->identities.items[succession->pieces[i]].name;
    for (size_t i = 0; i < succession->piece_count; i++) {
        const kerf_body *piece = kerf_body_in(world, succession->pieces[i]);
        kerf_vec3 origin = pose_unapply(kerf_body_pose(parent), piece->position);
        bool fallen = kerf_has_fallen(world, succession->parent) ||
                      (parent->motion == KERF_KINEMATIC && piece->motion == KERF_DYNAMIC);
        kerf_riders_add(&world->limbs->all, world, succession->pieces[i],
                        make_limb(whole ? vec3_add(whole->origin, origin) : origin, fallen, name));
    }
}

static void forget(kerf_world *world, uint32_t slot) {
    kerf_riders_remove(&world->limbs->all, kerf_body_in(world, slot)->id);
}

typedef struct saved_limb {
    kerf_vec3 origin;
    bool fallen;
    const char *name;
} saved_limb;

static const kerf_datum limb_fields[] = {
    KERF_DATUM(1, saved_limb, origin, VECTOR, 0, KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(2, saved_limb, fallen, FLAG, 0, 0),
    KERF_DATUM(3, saved_limb, name, TEXT, 0, KERF_MAX_NAME_BYTES),
    {0},
};

static void write_limb(const void *item, kerf_bytes *out) {
    const limb *known = item;
    kerf_fields_write(limb_fields, &(saved_limb){known->origin, known->fallen, known->name}, out);
}

static void *read_limb(const kerf_body *body, kerf_reader *in) {
    (void)body;
    saved_limb saved = {0};
    kerf_fields_read(limb_fields, &saved, in);
    return make_limb(saved.origin, saved.fallen, saved.name);
}

static void write_all(const kerf_world *world, kerf_bytes *out) {
    kerf_riders_write(&world->limbs->all, KERF_SAVED_LIMB, write_limb, out);
}

static void read_all(kerf_world *world, kerf_reader *in) {
    kerf_riders_read(&world->limbs->all, world, KERF_SAVED_LIMB, read_limb, in);
}

static void *copy_limb(void *block, const void *item) {
    return kerf_duplicate_into(block, item, sizeof(limb) + kerf_text_size(((const limb *)item)->name));
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_riders_copy(&to->limbs->all, &from->limbs->all, copy_limb);
}

const kerf_extension kerf_limb_extension = {.start = start,
                                            .stop = stop,
                                            .copy = copy,
                                            .inherit = inherit,
                                            .forget = forget,
                                            .write = write_all,
                                            .read = read_all};
