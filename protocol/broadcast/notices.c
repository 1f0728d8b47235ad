#include "broadcast/notices.h"

#include "geometry/shape.h"

static bool has_point(const kerf_event *event) {
    return event->weapon || event->radius > 0 || event->impulse > 0 || !vec3_is_zero(event->point);
}

static void add_place(kerf_notice *notice, kerf_bounds bounds) {
    notice->bounds = bounds_union(notice->bounds, bounds);
    notice->placed = true;
}

static void add_entity(kerf_notice *notice, const kerf_world *world, kerf_id id) {
    kerf_body_state body;
    kerf_joint_state joint;
    kerf_soft_body_state soft;
    if (kerf_body_get(world, id, &body)) {
        mat3 rotation = mat3_from_quat(body.rotation);
        add_place(notice, bounds_placed(body.shape->bounds, &rotation, body.position));
    } else if (kerf_joint_get(world, id, &joint)) {
        add_place(notice, bounds_around(joint.anchor_b, VEC3_ZERO));
    } else if (kerf_soft_body_get(world, id, &soft)) {
        kerf_vec3 *particles = KERF_NEW(kerf_vec3, soft.particle_count);
        kerf_soft_body_particles(world, id, particles, NULL);
        for (size_t i = 0; i < soft.particle_count; i++) add_place(notice, bounds_around(particles[i], VEC3_ZERO));
        free(particles);
    }
}

kerf_notice kerf_notice_of(kerf_event event, const kerf_world *world) {
    kerf_notice notice = {.event = event, .bounds = BOUNDS_EMPTY};
    if (has_point(&event)) {
        double reach = event.radius + (event.cloud ? event.cloud->height + event.cloud->radius : 0);
        add_place(&notice, bounds_around(event.point, vec3_splat(reach)));
    } else if (world) {
        add_entity(&notice, world, event.body);
        for (size_t i = 0; i < event.piece_count; i++) add_entity(&notice, world, event.pieces[i]);
        for (size_t i = 0; i < event.section_count; i++)
            if (event.sections[i].body_count) add_entity(&notice, world, event.sections[i].bodies[0]);
    }
    return notice;
}

bool kerf_viewer_hears(const kerf_viewer *viewer, kerf_id own, const kerf_notice *notice) {
    const kerf_event *event = &notice->event;
    if (kerf_region_is_everywhere(&viewer->region) || (own && event->other == own)) return true;
    /* All can see the floor, but not all that strikes it. */
    if (has_point(event)) return kerf_region_reaches(&viewer->region, notice->bounds, true);
    if (kerf_id_map_find(&viewer->entities, event->body) || kerf_id_map_find(&viewer->joints, event->body)) return true;
    return notice->placed ? kerf_region_reaches(&viewer->region, notice->bounds, true) : !event->body;
}
