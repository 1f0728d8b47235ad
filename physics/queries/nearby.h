/* Finds the bodies along a beam, where they are now. Their boxes in the trees were fitted before they last moved, so
 * those that have been placed since, or that have strayed out of them, are kept in a third tree. */
#ifndef KERF_QUERIES_NEARBY_H
#define KERF_QUERIES_NEARBY_H

#include "world/world.h"

extern const kerf_extension kerf_nearby_extension;

/* Visits slots, each once, in an order that no result may depend on. It is for between steps, and for after the
 * substeps once kerf_nearby_expire has been called. The first call after that looks at each awake body. Any number
 * of threads may search a world that none of them changes. */
void kerf_bodies_along(const kerf_world *world, const kerf_beam *beam, kerf_beam_visit *visit, void *context);

/* Says that the awake bodies have moved. */
void kerf_nearby_expire(kerf_world *world);

/* In place of that first call's work: a caller that knows how the bodies moved begins, and then names each that may
 * have left its box. Searches find it anywhere in these bounds, which hold it, until the bodies next move. */
void kerf_nearby_begin(kerf_world *world);
void kerf_nearby_widen(kerf_world *world, uint32_t slot, kerf_bounds bounds);

/* Around a body as it stands. */
static inline kerf_bounds kerf_standing_bounds(const kerf_body *body) {
    kerf_course course = kerf_body_course(body);
    return kerf_body_bounds(body, &course, 0);
}

static inline bool kerf_body_is_in_box(const kerf_body *body) {
    return bounds_hold(box_bounds(body->box), kerf_standing_bounds(body));
}

/* In a frame with the world's axes and this origin, so that no digits are lost far out. */
static inline kerf_placed kerf_place_from(const kerf_body *body, kerf_vec3 origin) {
    return kerf_place(body->shape, (kerf_pose){vec3_sub(body->position, origin), body->rotation});
}

#endif
