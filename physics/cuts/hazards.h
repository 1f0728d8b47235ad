/* Bodies, and parts of compounds, that go off when they are damaged. */
#ifndef KERF_CUTS_HAZARDS_H
#define KERF_CUTS_HAZARDS_H

#include "kerf/cut.h"
#include "world/world.h"

extern const kerf_extension kerf_hazard_extension;

/* The hazards that a body still has. They hold until the world next changes. */
const kerf_hazard_def *kerf_hazards_of(const kerf_world *world, uint32_t slot, size_t *count);

/* Sets off the hazards of the body as a whole, and those of the part with this name, which may be NULL. Each raises
 * KERF_EVENT_HAZARD with the reason, which must last for ever, and is handed to every extension's `hazard` hook. */
void kerf_set_off_hazards(kerf_world *world, uint32_t slot, const char *part, kerf_vec3 point, const char *reason);

/* The same for those of which `is_hit` says so. It gives the point too. */
typedef bool kerf_hazard_test(const void *context, const kerf_hazard_def *hazard, kerf_vec3 *point);
void kerf_set_off_hazards_if(kerf_world *world, uint32_t slot, kerf_hazard_test *is_hit, const void *context,
                             const char *reason);

#endif
