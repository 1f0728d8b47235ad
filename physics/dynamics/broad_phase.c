/* Keeps each body in a box with room to move, and pairs the bodies whose boxes have come to overlap. */
#include "dynamics/dynamics.h"

enum { BODIES_PER_TASK = 256, QUERIES_PER_TASK = 32 };

/* Lists the body's new box, if it needs one: it would leave its own in this tick, or has slowed down in a large one. */
static void fit_box(kerf_dynamics *dynamics, uint32_t slot, kerf_worker *worker) {
    kerf_body *body = &dynamics->bodies.items[slot];
    kerf_course course = kerf_body_course(body);
    double time = dynamics->tick_time, travel = vec3_length(course.velocity) * time;
    body->fast = travel + vec3_length(course.spin) * time * body->spin_radius > kerf_calm_reach(body);

    kerf_bounds needed = bounds_grown(kerf_body_bounds(body, &course, time), kerf_contact_margin(body));
    kerf_box tight = box_from_bounds(needed);
    double room = body->motion == KERF_STATIC ? 0 : real_min(0.1 * body->radius, 0.1);
    kerf_vec3 lead = travel < body->radius ? vec3_scale(course.velocity, time) : VEC3_ZERO;
    double wanted = box_girth(tight) + 6 * room + fabs(lead.x) + fabs(lead.y) + fabs(lead.z);
    if (!body->placed && box_holds(&body->box, &tight) && box_girth(body->box) <= 1.25 * wanted) return;
    body->placed = false;
    kerf_array_push(worker->moves,
                    (kerf_box_move){slot, box_from_bounds(bounds_swept(bounds_grown(needed, room), lead))});
}

static void fit_awake_boxes(void *context, size_t first, size_t end, uint32_t worker) {
    kerf_dynamics *dynamics = context;
    for (size_t i = first; i < end; i++) {
        kerf_prefetch_awake(dynamics, i, 0, offsetof(kerf_body, moved_tick));
        const kerf_body *soon = &dynamics->bodies.items[dynamics->awake.items[i + 2 < end ? i + 2 : i]];
        if (soon->spin_radius > 0) kerf_prefetch_convex(soon);
        fit_box(dynamics, dynamics->awake.items[i], &dynamics->workers[worker]);
    }
}

void kerf_move_boxes(kerf_dynamics *dynamics) {
    size_t total = 0, counts[2] = {0};
    for (uint32_t w = 0; w < kerf_pool_size(dynamics->pool); w++) total += dynamics->workers[w].moves.count;
    kerf_box_move *moves[2];
    for (size_t tree = 0; tree < 2; tree++) moves[tree] = KERF_ARENA_NEW(&dynamics->arena, kerf_box_move, total);
    for (uint32_t w = 0; w < kerf_pool_size(dynamics->pool); w++) {
        kerf_worker *worker = &dynamics->workers[w];
        for (size_t i = 0; i < worker->moves.count; i++) {
            kerf_box_move move = worker->moves.items[i];
            kerf_body *body = &dynamics->bodies.items[move.leaf];
            size_t tree = (size_t)(kerf_tree_of(dynamics, body) - dynamics->trees);
            body->box = move.box;
            moves[tree][counts[tree]++] = (kerf_box_move){body->leaf, move.box};
        }
        worker->moves.count = 0;
    }
    for (size_t tree = 0; tree < 2; tree++)
        kerf_box_tree_move(&dynamics->trees[tree], moves[tree], counts[tree], &dynamics->arena);
}

static void list_moved(kerf_dynamics *dynamics, const kerf_worker *worker) {
    for (size_t i = 0; i < worker->moves.count; i++) {
        kerf_array_push(dynamics->moved, worker->moves.items[i].leaf);
        dynamics->bodies.items[worker->moves.items[i].leaf].box_moved = true;
    }
}

static void query_moved_boxes(void *context, size_t first, size_t end, uint32_t worker_index) {
    kerf_dynamics *dynamics = context;
    kerf_worker *worker = &dynamics->workers[worker_index];
    for (size_t i = first; i < end; i++) {
        uint32_t slot = dynamics->moved.items[i];
        const kerf_body *body = &dynamics->bodies.items[slot];
        worker->near.count = 0;
        if (body->collides_with & dynamics->movers_layers)
            kerf_box_tree_query(&dynamics->trees[0], body->box, &worker->near);
        if (body->motion == KERF_DYNAMIC) kerf_box_tree_query(&dynamics->trees[1], body->box, &worker->near);
        for (size_t k = 0; k < worker->near.count; k++) {
            uint32_t other_slot = worker->near.items[k];
            const kerf_body *other = &dynamics->bodies.items[other_slot];
            bool finds_it_too = other->box_moved && other_slot <= slot;
            if (finds_it_too || kerf_pair_find(dynamics, slot, other_slot) != KERF_NONE ||
                !kerf_may_pair(dynamics, slot, other_slot))
                continue;
            kerf_array_push(worker->new_pairs, (uint64_t)slot << 32 | other_slot);
        }
    }
}

/* A static body that is put beside a sleeper may overlap it, so the sleeper wakes. */
static void add_pairs(kerf_dynamics *dynamics, kerf_worker *worker) {
    for (size_t i = 0; i < worker->new_pairs.count; i++) {
        uint32_t slot = (uint32_t)(worker->new_pairs.items[i] >> 32), other = (uint32_t)worker->new_pairs.items[i];
        kerf_pair_add(dynamics, slot, other);
        if (dynamics->bodies.items[slot].motion == KERF_STATIC) kerf_array_push(worker->disturbed, other);
    }
    worker->new_pairs.count = 0;
}

void kerf_find_pairs(kerf_dynamics *dynamics) {
    kerf_pool_run(dynamics->pool, dynamics->awake.count, BODIES_PER_TASK, fit_awake_boxes, dynamics);
    for (size_t i = 0; i < dynamics->placed.count; i++)
        if (dynamics->bodies.items[dynamics->placed.items[i]].placed)
            fit_box(dynamics, dynamics->placed.items[i], dynamics->workers);
    dynamics->placed.count = 0;
    for (uint32_t w = 0; w < kerf_pool_size(dynamics->pool); w++) list_moved(dynamics, &dynamics->workers[w]);
    kerf_move_boxes(dynamics);
    kerf_pool_run(dynamics->pool, dynamics->moved.count, QUERIES_PER_TASK, query_moved_boxes, dynamics);
    for (uint32_t w = 0; w < kerf_pool_size(dynamics->pool); w++) add_pairs(dynamics, &dynamics->workers[w]);
    kerf_wake_disturbed(dynamics);
    kerf_pairs_tidy(dynamics);
}
