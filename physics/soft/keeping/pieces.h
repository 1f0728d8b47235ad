/* Puts what a cut or a tear has left of a soft body in its place. */
#ifndef KERF_SOFT_KEEPING_PIECES_H
#define KERF_SOFT_KEEPING_PIECES_H

#include "soft/keeping/keeper.h"
#include "soft/topology/draft.h"

/* What is in one part keeps its id. Otherwise each connected part becomes a body, and the heaviest has the name. The
 * front then leaves the back with the velocity `push`. Raises the event, with the body and its pieces filled in.
 * Takes over the remake, and changes nothing else if it returns false, for lack of room. */
bool kerf_soft_replace(kerf_world *world, kerf_soft_entity *entity, kerf_remake *made, kerf_vec3 push, kerf_event event,
                       kerf_arena *arena);

void kerf_remake_free(kerf_remake *made);

#endif
