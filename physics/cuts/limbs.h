/* What the pieces of a figure's parts remember of it, and how the parts of a posed figure fall. */
#ifndef KERF_CUTS_LIMBS_H
#define KERF_CUTS_LIMBS_H

#include "world/world.h"

extern const kerf_extension kerf_limb_extension;

/* Whether a joint leads from one kinematic body to another, as from an upper arm to its forearm. */
bool kerf_joint_carries(const kerf_world *world, const kerf_joint *joint);
/* Whether any such joint leads to this body. */
bool kerf_is_carried(const kerf_world *world, uint32_t slot);
/* For a body that has lost such a joint. Unless it has another, it falls, with all that only it carried. */
void kerf_drop_limb(kerf_world *world, uint32_t slot);
/* For a kinematic body that is about to be made dynamic. The stumps that it carries go with it, since a game has no
 * names for them. */
void kerf_loosen_stumps(kerf_world *world, uint32_t slot);
/* Whether it fell from a posed figure, and has not been made kinematic again. */
bool kerf_has_fallen(const kerf_world *world, uint32_t slot);

/* The name of the uncut body, if that was kinematic or had joints; else its own. Or NULL. */
const char *kerf_limb_name(const kerf_world *world, uint32_t slot);
/* The id of such a body that has been cut, while any piece is left; or 0. */
kerf_id kerf_cut_limb_named(const kerf_world *world, const char *name);

typedef struct kerf_limb_piece {
    uint32_t slot;
    kerf_vec3 origin; /* in the uncut body's frame */
} kerf_limb_piece;

/* Walks the pieces of such a body. Start `*cursor` at 0. False at the end. */
bool kerf_next_limb_piece(const kerf_world *world, kerf_id uncut, size_t *cursor, kerf_limb_piece *piece);

#endif
