#include "messages/bounded.h"

#include "base/error.h"
#include "geometry/shape.h"
#include "kerf/ballistics.h"
#include "kerf/joint.h"
#include "messages/projectiles.h"
#include "messages/reply.h"
#include "messages/soft_bodies.h"
#include "messages/state.h"
#include "wire/frames.h"

bool kerf_sphere_holds(const kerf_sphere *sphere, kerf_vec3 point) {
    return !sphere || vec3_distance(point, sphere->center) <= sphere->radius;
}

bool kerf_sphere_meets_body(const kerf_sphere *sphere, const kerf_body_state *body) {
    if (!sphere) return true;
    kerf_vec3 center = pose_unapply((kerf_pose){body->position, body->rotation}, sphere->center);
    kerf_bounds box = body->shape->bounds;
    return vec3_distance(center, vec3_max(box.low, vec3_min(center, box.high))) <= sphere->radius;
}

bool kerf_sphere_meets_soft_body(const kerf_sphere *sphere, const kerf_world *world, const kerf_soft_body_state *body) {
    if (!sphere) return true;
    kerf_vec3 *positions = KERF_NEW(kerf_vec3, body->particle_count);
    kerf_soft_body_particles(world, body->id, positions, NULL);
    bool meets = false;
    for (size_t i = 0; i < body->particle_count && !meets; i++) meets = kerf_sphere_holds(sphere, positions[i]);
    free(positions);
    return meets;
}

bool kerf_sphere_meets(const kerf_sphere *sphere, const kerf_world *world, kerf_id id) {
    kerf_body_state body;
    kerf_soft_body_state soft;
    if (kerf_body_get(world, id, &body)) return kerf_sphere_meets_body(sphere, &body);
    return kerf_soft_body_get(world, id, &soft) && kerf_sphere_meets_soft_body(sphere, world, &soft);
}

double kerf_shape_radius(const kerf_shape *shape) {
    const kerf_part *part = &shape->parts[0];
    bool lone = shape->part_count == 1 && part->solid_count == 1;
    if (lone && part->solids[0]->kind == KERF_SOLID_SPHERE)
        return vec3_length(part->pose.position) + part->solids[0]->half.x;
    return vec3_length(vec3_max(vec3_abs(shape->bounds.low), vec3_abs(shape->bounds.high)));
}

/* Whether it is refused depends only on what is inside: an arc that hits something outside has left before. */
static kerf_status confine_arc(const kerf_arc_query *arc, const kerf_world *world, const kerf_sphere *sphere,
                               kerf_error *error) {
    kerf_target shooter = arc->fire.shooter;
    kerf_fire_def def = arc->fire.def;
    def.shooter = shooter.name ? kerf_body_find(world, shooter.name) : shooter.id;
    if ((shooter.name || shooter.id) && !kerf_sphere_meets(sphere, world, def.shooter))
        return kerf_fail(error, KERF_NOT_FOUND, "shooter", "there is no such body in sight");
    kerf_forecast forecast;
    kerf_vec3 points[64];
    KERF_TRY(kerf_world_forecast(world, &def, &forecast, points, KERF_COUNT_OF(points), error));
    bool inside = kerf_sphere_holds(sphere, forecast.point);
    for (size_t i = 0; i < KERF_COUNT_OF(points); i++) inside = inside && kerf_sphere_holds(sphere, points[i]);
    if (inside) return KERF_OK;
    return kerf_fail(error, KERF_FORBIDDEN, "", "a player's arc must stay within its %g m of interest", sphere->radius);
}

kerf_status kerf_query_confine(kerf_query *query, const kerf_world *world, const kerf_sphere *sphere,
                               kerf_error *error) {
    if (query->type == KERF_QUERY_ARC) return confine_arc(&query->arc, world, sphere, error);
    kerf_sweep_def *def = &query->def;
    bool ray = query->type == KERF_QUERY_RAYCAST;
    double radius = sphere->radius - (ray ? 0 : kerf_shape_radius(def->shape));
    kerf_vec3 offset = vec3_sub(def->position, sphere->center);
    if (vec3_length(offset) > radius)
        return kerf_fail(error, KERF_FORBIDDEN, ray ? "origin" : "position",
                         "a player's query must start within its %g m of interest", sphere->radius);
    if (query->type == KERF_QUERY_OVERLAP) return KERF_OK;
    KERF_TRY(kerf_check_direction(&def->direction, "direction", error));
    double along = vec3_dot(offset, def->direction);
    double way_out = sqrt(real_max(0, along * along + radius * radius - vec3_length_squared(offset))) - along;
    def->max_distance = real_clamp(way_out, 0, def->max_distance);
    return KERF_OK;
}

/* ---- States ---- */

static void put_bodies(kerf_writer *writer, const kerf_world *world, const kerf_sphere *sphere, bool meshes,
                       size_t max_bytes) {
    kerf_open_list(kerf_key(writer, "bodies"));
    kerf_body_state body;
    for (size_t cursor = 0; writer->out->count - writer->start <= max_bytes && kerf_body_next(world, &cursor, &body);)
        if (kerf_sphere_meets_body(sphere, &body)) kerf_put_body_state(writer, world, &body, meshes);
    kerf_close(writer);
}

static void put_joints(kerf_writer *writer, const kerf_world *world, const kerf_sphere *sphere) {
    kerf_open_list(kerf_key(writer, "joints"));
    kerf_joint_state joint;
    for (size_t cursor = 0; kerf_joint_next(world, &cursor, &joint);)
        if ((!joint.a || kerf_sphere_meets(sphere, world, joint.a)) && kerf_sphere_meets(sphere, world, joint.b))
            kerf_put_object(writer, &kerf_joint_state_schema, &joint);
    kerf_close(writer);
}

static void put_soft_bodies(kerf_writer *writer, const kerf_world *world, const kerf_sphere *sphere, bool uvs) {
    kerf_open_list(kerf_key(writer, "soft_bodies"));
    kerf_soft_body_state body;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &body);)
        if (kerf_sphere_meets_soft_body(sphere, world, &body)) kerf_put_soft_state(writer, world, &body, uvs);
    kerf_close(writer);
}

static void put_projectiles(kerf_writer *writer, const kerf_world *world, const kerf_sphere *sphere) {
    size_t count = kerf_projectile_count(world);
    kerf_projectile *all = count ? KERF_NEW(kerf_projectile, count) : NULL;
    if (count) kerf_projectile_list(world, all);
    kerf_open_list(kerf_key(writer, "projectiles"));
    for (size_t i = 0; i < count; i++)
        if (kerf_sphere_holds(sphere, all[i].position)) kerf_put_object(writer, &kerf_projectile_schema, &all[i]);
    kerf_close(writer);
    free(all);
}

kerf_status kerf_write_bounded_state(kerf_bytes *out, kerf_format format, const kerf_value *req,
                                     const kerf_world *world, const kerf_sphere *sphere, bool meshes, size_t max_bytes,
                                     kerf_error *error) {
    kerf_writer writer = kerf_state_open(out, format, req, world, 0);
    put_bodies(&writer, world, sphere, meshes, max_bytes);
    put_joints(&writer, world, sphere);
    put_soft_bodies(&writer, world, sphere, meshes);
    put_projectiles(&writer, world, sphere);
    return kerf_state_close(&writer, max_bytes, error);
}
