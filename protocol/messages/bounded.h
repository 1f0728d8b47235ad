/* What lies within a ball: all that a player may learn of by `get_state` or a query. */
#ifndef KERF_MESSAGES_BOUNDED_H
#define KERF_MESSAGES_BOUNDED_H

#include "kerf/soft.h"
#include "messages/query.h"

typedef struct kerf_sphere {
    kerf_vec3 center;
    double radius;
} kerf_sphere;

/* Each is true if any of the thing, or for a body of its box, is inside; and always for a NULL sphere. */
bool kerf_sphere_holds(const kerf_sphere *sphere, kerf_vec3 point);
bool kerf_sphere_meets_body(const kerf_sphere *sphere, const kerf_body_state *body);
bool kerf_sphere_meets_soft_body(const kerf_sphere *sphere, const kerf_world *world, const kerf_soft_body_state *body);
/* Whether there is a rigid or soft body with this id that it meets. */
bool kerf_sphere_meets(const kerf_sphere *sphere, const kerf_world *world, kerf_id id);

/* How far from its origin a shape reaches, at most. */
double kerf_shape_radius(const kerf_shape *shape);

/* Shortens a prepared query so that it stays inside. Fails with KERF_FORBIDDEN if it does not start there, or is an arc
 * that leaves. */
kerf_status kerf_query_confine(kerf_query *query, const kerf_world *world, const kerf_sphere *sphere,
                               kerf_error *error);

/* As kerf_write_state, with only the entities that the sphere meets, and a hash of 0. It is written apart, so that
 * whatever a state gains later is not shown to players by accident. */
kerf_status kerf_write_bounded_state(kerf_bytes *out, kerf_format format, const kerf_value *req,
                                     const kerf_world *world, const kerf_sphere *sphere, bool meshes, size_t max_bytes,
                                     kerf_error *error);

#endif
