#include "soft/keeping/grabs.h"

#include "base/error.h"
#include "soft/keeping/keeper.h"

static kerf_pose pose_of(const kerf_world *world, kerf_id holder) {
    if (!holder) return POSE_IDENTITY;
    return kerf_body_pose(&world->dynamics.bodies.items[kerf_directory_slot(&world->directory, holder)]);
}

kerf_soft_grab *kerf_soft_grab_with(const kerf_world *world, kerf_id id) {
    for (size_t i = 0; i < world->softs->grabs.count; i++)
        if (world->softs->grabs.items[i].id == id) return &world->softs->grabs.items[i];
    return NULL;
}

kerf_soft_grab *kerf_soft_grab_by(const kerf_world *world, kerf_id body, kerf_id holder) {
    for (size_t i = 0; i < world->softs->grabs.count; i++) {
        kerf_soft_grab *grab = &world->softs->grabs.items[i];
        if (grab->body == body && grab->holder == holder) return grab;
    }
    return NULL;
}

/* One particle would tear out of a sheet or a solid, so those that share an element with it are held too. */
void kerf_soft_grab_close(kerf_soft_grab *grab, const kerf_soft_body *body) {
    uint32_t order = kerf_soft_order(body);
    grab->count = 1;
    for (size_t i = 0; order > 2 && i < kerf_soft_element_count(body); i++) {
        const uint32_t *corners = kerf_soft_element(body, i);
        if (corner_holding(corners, order, grab->particles[0]) == order) continue;
        for (uint32_t k = 0; k < order && grab->count < KERF_GRABBED_PARTICLES; k++)
            if (corner_holding(grab->particles, grab->count, corners[k]) == grab->count)
                grab->particles[grab->count++] = corners[k];
    }
}

/* Of the particles in a list or, with NULL, of the first so many. */
static kerf_vec3 center_of(const kerf_soft_body *body, const uint32_t *particles, size_t count) {
    kerf_vec3 moment = VEC3_ZERO;
    double mass = 0;
    for (size_t i = 0; i < count; i++) {
        const kerf_particle *particle = &body->particles.items[particles ? particles[i] : i];
        moment = vec3_add_scaled(moment, vec3_widen(particle->position), particle->mass);
        mass += particle->mass;
    }
    return vec3_add_scaled(body->origin, moment, 1 / mass);
}

static void take_hold(kerf_soft_grab *grab, const kerf_soft_body *body, kerf_vec3 point) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < body->particles.count; i++) {
        double distance = vec3_distance(kerf_particle_place(body, i), point);
        if (distance < least) grab->particles[0] = i;
        least = real_min(distance, least);
    }
    kerf_soft_grab_close(grab, body);
    grab->offset = vec3_sub(point, center_of(body, grab->particles, grab->count));
}

kerf_status kerf_soft_grab_take(kerf_world *world, const kerf_grab_def *def, kerf_error *error) {
    kerf_soft_entity *entity = kerf_soft_entity_with(world, def->body);
    kerf_soft_body *body = &entity->body;
    kerf_soft_grab *grab = kerf_soft_grab_by(world, def->body, def->holder);
    bool fresh = !grab;
    if (fresh) {
        if (world->softs->grabs.count == KERF_MAX_SOFT_GRABS)
            return kerf_fail(error, KERF_TOO_LARGE, "", "a world holds at most %d grabs of soft bodies",
                             KERF_MAX_SOFT_GRABS);
        grab = kerf_array_add(world->softs->grabs);
        *grab = (kerf_soft_grab){.id = ++world->last_id, .body = def->body, .holder = def->holder};
    }
    if (def->point || fresh)
        take_hold(grab, body, def->point ? *def->point : center_of(body, NULL, body->particles.count));
    grab->goal = pose_unapply(pose_of(world, def->holder), def->goal);
    grab->max_force = def->max_force > 0 ? def->max_force : KERF_USUAL_PULL * entity->mass;
    kerf_soft_wake(world, body);
    if (fresh) kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_SPAWNED, .body = grab->id});
    return KERF_OK;
}

void kerf_soft_grab_drop(kerf_world *world, kerf_soft_grab *grab, const char *reason) {
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_REMOVED, .body = grab->id, .reason = reason});
    const kerf_soft_grab *last = world->softs->grabs.items + --world->softs->grabs.count;
    memmove(grab, grab + 1, (size_t)(last - grab) * sizeof *grab);
}

kerf_joint_state kerf_soft_grab_state(const kerf_world *world, const kerf_soft_grab *grab) {
    const kerf_soft_body *body = &kerf_soft_entity_with(world, grab->body)->body;
    kerf_vec3 goal = pose_apply(pose_of(world, grab->holder), grab->goal);
    kerf_vec3 held = vec3_add(center_of(body, grab->particles, grab->count), grab->offset);
    return (kerf_joint_state){.id = grab->id,
                              .type = KERF_JOINT_GRAB,
                              .a = grab->holder,
                              .b = grab->body,
                              .anchor_a = goal,
                              .anchor_b = held,
                              .coordinate = vec3_distance(goal, held),
                              .motor.max_force = grab->max_force,
                              .force = grab->force};
}

/* Pieces share their parent's origin and its frame of rest. Near at rest alone may be across an old slit, and near as
 * it stands may be another fold. */
static void follow_cut(const kerf_world *world, kerf_soft_grab *grab, kerf_particle held, const kerf_id *pieces,
                       size_t piece_count) {
    double least = HUGE_VAL;
    for (size_t p = 0; p < piece_count; p++) {
        const kerf_soft_body *piece = &kerf_soft_entity_with(world, pieces[p])->body;
        for (uint32_t i = 0; i < piece->particles.count; i++) {
            const kerf_particle *each = &piece->particles.items[i];
            double distance = vec3_distance(vec3_widen(each->rest), vec3_widen(held.rest)) +
                              vec3_distance(vec3_widen(each->position), vec3_widen(held.position));
            if (distance >= least) continue;
            least = distance;
            grab->body = piece->id;
            grab->particles[0] = i;
        }
    }
    kerf_soft_grab_close(grab, &kerf_soft_entity_with(world, grab->body)->body);
}

void kerf_soft_grabs_follow_cut(kerf_world *world, kerf_id body, const kerf_particle *before, const kerf_id *pieces,
                                size_t piece_count) {
    for (size_t i = 0; piece_count && i < world->softs->grabs.count; i++) {
        kerf_soft_grab *grab = &world->softs->grabs.items[i];
        if (grab->body == body) follow_cut(world, grab, before[grab->particles[0]], pieces, piece_count);
    }
}

void kerf_soft_grabs_follow_holder(kerf_world *world, const kerf_succession *succession) {
    const kerf_body *bodies = world->dynamics.bodies.items, *parent = &bodies[succession->parent];
    for (size_t i = 0; i < world->softs->grabs.count; i++) {
        kerf_soft_grab *grab = &world->softs->grabs.items[i];
        if (grab->holder != parent->id) continue;
        kerf_vec3 goal = pose_apply(kerf_body_pose(parent), grab->goal);
        uint32_t heir = kerf_succession_heir(world, succession, goal);
        if (heir == KERF_NONE) continue;
        grab->holder = bodies[heir].id;
        grab->goal = pose_unapply(kerf_body_pose(&bodies[heir]), goal);
    }
}

void kerf_soft_grabs_forget(kerf_world *world, kerf_id id) {
    for (size_t i = 0; i < world->softs->grabs.count;) {
        kerf_soft_grab *grab = &world->softs->grabs.items[i];
        if (grab->body == id || grab->holder == id)
            kerf_soft_grab_drop(world, grab, "body_gone");
        else
            i++;
    }
}
