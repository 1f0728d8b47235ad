/* Craters and severed parts. A hit only notes its wound; those that a tick's budget allows are made as it starts. */
#ifndef KERF_BALLISTICS_WOUNDS_H
#define KERF_BALLISTICS_WOUNDS_H

#include "ballistics/ballistics.h"

/* What a weapon carves with, or NULL if it carves nothing. */
kerf_shape *kerf_wound_tool(const kerf_wound *wound);

void kerf_note_wound(kerf_world *world, kerf_injury injury);
/* Hands the wounds that wait for a body to its pieces. */
void kerf_inherit_wounds(kerf_world *world, const kerf_succession *succession);

/* ---- sever.c ---- */

/* Parts what lies at a point of a body's surface, in its own frame, from the rest. */
void kerf_sever_at(kerf_world *world, uint32_t slot, kerf_vec3 local, double power);

#endif
