/* Bodies coming, going and being moved between steps. */
#include "dynamics/dynamics.h"

#include <string.h>

static void tell_watcher(kerf_dynamics *dynamics, uint32_t slot) {
    kerf_roster_news_add(&dynamics->news, slot);
    if (dynamics->watcher.note) dynamics->watcher.note(dynamics->watcher.context, slot);
}

uint32_t kerf_roster_add(kerf_dynamics *dynamics, const kerf_body *body) {
    uint32_t slot = (uint32_t)dynamics->bodies.count;
    if (dynamics->free_slots.count)
        slot = dynamics->free_slots.items[--dynamics->free_slots.count];
    else
        kerf_array_push(dynamics->bodies, (kerf_body){0});
    kerf_body *added = &dynamics->bodies.items[slot];
    *added = *body;
    added->awake_index = KERF_NONE;
    added->leaf = kerf_box_tree_insert(kerf_tree_of(dynamics, added), added->box, slot);
    if (added->motion != KERF_STATIC) dynamics->movers_layers |= added->layers;
    dynamics->resting_hash += kerf_body_hash(added);
    if (added->placed) kerf_array_push(dynamics->placed, slot);
    dynamics->placings++;
    tell_watcher(dynamics, slot);
    return slot;
}

void kerf_roster_remove(kerf_dynamics *dynamics, uint32_t slot) {
    kerf_body *body = &dynamics->bodies.items[slot];
    tell_watcher(dynamics, slot);
    kerf_wake_touching(dynamics, slot);
    while (body->links.count) kerf_pair_remove(dynamics, body->links.items[body->links.count - 1].pair);
    if (kerf_body_is_awake(body)) kerf_mark_asleep(dynamics, slot);
    dynamics->resting_hash -= kerf_body_hash(body);
    kerf_box_tree_remove(kerf_tree_of(dynamics, body), body->leaf);
    kerf_body_free(body);
    kerf_array_push(dynamics->free_slots, slot);
}

void kerf_roster_place(kerf_dynamics *dynamics, uint32_t slot, kerf_pose pose) {
    kerf_body *body = &dynamics->bodies.items[slot];
    tell_watcher(dynamics, slot);
    if (body->motion != KERF_STATIC) kerf_wake(dynamics, slot);
    kerf_wake_touching(dynamics, slot);
    for (size_t i = 0; i < body->links.count; i++) {
        uint32_t other = body->links.items[i].other;
        if (dynamics->bodies.items[other].motion == KERF_DYNAMIC) kerf_wake(dynamics, other);
        kerf_pair *pair = &dynamics->pairs.items[body->links.items[i].pair];
        pair->slack = 0;
        pair->axis = (vec3f){0};
        pair->witness = (kerf_witness){0};
    }
    if (!kerf_body_is_awake(body)) dynamics->resting_hash -= kerf_body_hash(body);
    kerf_body_put(body, pose);
    if (!kerf_body_is_awake(body)) dynamics->resting_hash += kerf_body_hash(body);
    body->moved_tick = dynamics->tick + 1;
    body->calm_ticks = 0;
    kerf_roster_look_again(dynamics, slot);
    tell_watcher(dynamics, slot);
}

void kerf_roster_look_again(kerf_dynamics *dynamics, uint32_t slot) {
    kerf_body *body = &dynamics->bodies.items[slot];
    if (!body->placed) kerf_array_push(dynamics->placed, slot);
    body->placed = true;
    dynamics->placings++;
}

/* Its pairs are found anew, since which of them count, and their colours, depend on its motion. */
void kerf_roster_change_motion(kerf_dynamics *dynamics, uint32_t slot, kerf_motion motion) {
    kerf_body *body = &dynamics->bodies.items[slot];
    kerf_wake(dynamics, slot);
    kerf_wake_touching(dynamics, slot);
    while (body->links.count) kerf_pair_remove(dynamics, body->links.items[body->links.count - 1].pair);
    kerf_roster_news_add(&dynamics->news, slot);
    body->motion = motion;
    body->calm_ticks = body->glide_ticks = 0;
    body->burden = body->multiple = 0;
    for (size_t i = 0; i < body->joints.count; i++) {
        kerf_joint *joint = &dynamics->joints.items[body->joints.items[i]];
        memset(joint->spring_masses, 0, sizeof joint->spring_masses);
    }
    kerf_body_measure(body);
    kerf_roster_look_again(dynamics, slot);
}

/* A pair keeps its forces, unless its bodies have changed places in it, or its colours are of the wrong set. */
static void drop_outdated_pairs(kerf_dynamics *dynamics, const kerf_body *body, bool all) {
    const kerf_body *bodies = dynamics->bodies.items;
    for (size_t i = body->links.count; i--;) {
        const kerf_pair *pair = &dynamics->pairs.items[body->links.items[i].pair];
        if (all || !kerf_body_leads(&bodies[pair->a], &bodies[pair->b]))
            kerf_pair_remove(dynamics, body->links.items[i].pair);
    }
}

void kerf_roster_reshape(kerf_dynamics *dynamics, uint32_t slot, kerf_shape *shape, double mass, kerf_motion motion) {
    kerf_body *body = &dynamics->bodies.items[slot];
    kerf_roster_place(dynamics, slot, kerf_body_pose(body));
    if (!kerf_body_is_awake(body)) dynamics->resting_hash -= kerf_body_hash(body);
    if (motion != body->motion) {
        drop_outdated_pairs(dynamics, body, true);
        kerf_box_tree_remove(kerf_tree_of(dynamics, body), body->leaf);
        body->motion = motion;
        body->leaf = kerf_box_tree_insert(kerf_tree_of(dynamics, body), body->box, slot);
        dynamics->movers_layers |= body->layers;
    }
    kerf_shape_release(body->shape);
    body->shape = shape;
    body->mass = mass;
    body->newly_cut = true;
    kerf_body_measure(body);
    kerf_body_put(body, kerf_body_pose(body));
    if (!kerf_body_is_awake(body)) dynamics->resting_hash += kerf_body_hash(body);
    drop_outdated_pairs(dynamics, body, false);
}

void kerf_roster_launch(kerf_dynamics *dynamics, uint32_t slot, kerf_vec3 velocity, kerf_vec3 spin) {
    kerf_body *body = &dynamics->bodies.items[slot];
    if (body->motion == KERF_STATIC) return;
    kerf_wake(dynamics, slot);
    kerf_body_set_velocity(body, velocity, spin);
    body->calm_ticks = body->glide_ticks = 0;
}
