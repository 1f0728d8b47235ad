/* Questions about a soft body's surface between steps, and pushes at a point of it. */
#include "soft/contact/nearness.h"
#include "soft/solver/group.h"

enum { MAX_ADVANCES = 48 };

#define EXACT 1e-9 /* metres */

kerf_bounds kerf_soft_bounds(const kerf_soft_body *body) {
    kerf_bounds bounds = bounds_grown(box_bounds(body->model->tree.boxes[1]), body->material.thickness);
    return kerf_bounds_moved(bounds, body->origin);
}

static int by_id(const void *a, const void *b) {
    kerf_id first = (*(kerf_soft_body *const *)a)->id, second = (*(kerf_soft_body *const *)b)->id;
    return (first > second) - (first < second);
}

static int by_index(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void collect(const kerf_soft_solver *solver, uint32_t index, kerf_bounds bounds, kerf_soft_list *found) {
    const kerf_box_node *node = &solver->tree.nodes.items[index];
    if (!bounds_overlap(box_bounds(node->box), bounds)) return;
    if (node->height) {
        for (size_t k = 0; k < 2; k++) collect(solver, node->children[k], bounds, found);
        return;
    }
    kerf_soft_body *body = solver->entries.items[node->children[1]]->body;
    if (bounds_overlap(kerf_soft_bounds(body), bounds)) kerf_array_push(*found, body);
}

void kerf_softs_near(const kerf_world *world, kerf_bounds bounds, kerf_soft_list *found) {
    const kerf_soft_solver *solver = world->softs->solver;
    size_t first = found->count;
    if (solver->tree.leaf_count) collect(solver, solver->tree.root, bounds, found);
    if (found->count > first + 1) qsort(found->items + first, found->count - first, sizeof *found->items, by_id);
}

/* From the body's origin. */
static void corners_of(const kerf_soft_body *body, const kerf_soft_face *face, kerf_vec3 corners[3]) {
    for (size_t k = 0; k < 3; k++) corners[k] = vec3_widen(body->particles.items[face->particles[k]].position);
}

static double rounding_of(const kerf_soft_body *body) { return body->triangles.count ? 0 : body->material.thickness; }

void kerf_soft_elements_near(const kerf_soft_body *body, kerf_bounds bounds, kerf_indices *found) {
    bounds = bounds_grown(kerf_bounds_moved(bounds, vec3_negate(body->origin)), body->material.thickness);
    kerf_box box = box_from_bounds(bounds);
    size_t first = found->count;
    uint32_t node = 1;
    for (const kerf_soft_leaf *leaf; (leaf = kerf_next_leaf(&body->model->tree, &box, &node));)
        for (const kerf_soft_face *face = leaf->faces; face < leaf->faces + leaf->face_count; face++) {
            kerf_vec3 at[3];
            corners_of(body, face, at);
            if (bounds_overlap(bounds_with(bounds_with((kerf_bounds){at[0], at[0]}, at[1]), at[2]), bounds))
                kerf_array_push(*found, face->element);
        }
    if (found->count > first + 1) qsort(found->items + first, found->count - first, sizeof *found->items, by_index);
}

static kerf_soft_hit hit_at(const kerf_soft_body *body, const kerf_soft_face *face, kerf_vec3 weights, kerf_vec3 normal,
                            double distance) {
    kerf_vec3 corners[3];
    corners_of(body, face, corners);
    if (kerf_face_is_segment(face)) weights = vec3(weights.x, weights.y + weights.z, 0);
    kerf_vec3 point = vec3_add_scaled(kerf_blend(corners, weights), normal, rounding_of(body));
    return (kerf_soft_hit){
        .distance = distance,
        .point = vec3_add(body->origin, point),
        .normal = normal,
        .element = face->element,
        .spot = {{face->particles[0], face->particles[1], face->particles[2]}, {weights.x, weights.y, weights.z}}};
}

typedef struct cast {
    const kerf_soft_body *body;
    kerf_vec3 origin, direction; /* from the body's origin */
    double radius;               /* with the rope's */
    kerf_beam beam;
    kerf_soft_hit *hit;
    bool found;
} cast;

static void offer(cast *c, const kerf_soft_face *face, kerf_vec3 weights, kerf_vec3 normal, double distance) {
    if (distance < 0 || distance > c->beam.length || (c->found && distance == c->beam.length)) return;
    *c->hit = hit_at(c->body, face, weights, vec3_is_zero(normal) ? vec3_negate(c->direction) : normal, distance);
    c->beam.length = distance;
    c->found = true;
}

/* Two triangles work out the same volume for the edge that they share, so no ray slips between them. */
static void pierce(cast *c, const kerf_soft_face *face, const kerf_vec3 corners[3]) {
    kerf_vec3 arms[3];
    double volumes[3];
    for (size_t k = 0; k < 3; k++) arms[k] = vec3_reject(vec3_sub(corners[k], c->origin), c->direction);
    for (size_t k = 0; k < 3; k++)
        volumes[k] = vec3_dot(c->direction, vec3_cross(arms[(k + 1) % 3], arms[(k + 2) % 3]));
    kerf_vec3 weights = vec3(volumes[0], volumes[1], volumes[2]);
    bool front = vec3_largest(weights) <= 0, behind = vec3_largest(vec3_negate(weights)) <= 0;
    if (front == behind) return;
    weights = vec3_scale(weights, 1 / (weights.x + weights.y + weights.z));
    kerf_vec3 normal = vec3_normalize(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
    offer(c, face, weights, front ? normal : vec3_negate(normal),
          vec3_dot(vec3_sub(kerf_blend(corners, weights), c->origin), c->direction));
}

/* The distance is a convex function of the travel, so Newton's method never passes the hit. */
static void roll_against(cast *c, const kerf_soft_face *face, const kerf_vec3 corners[3]) {
    double travel = 0;
    for (int round = 0; round < MAX_ADVANCES && travel <= c->beam.length; round++) {
        kerf_vec3 center = vec3_add_scaled(c->origin, c->direction, travel);
        kerf_vec3 weights = kerf_nearest_weights(corners, center), out = vec3_sub(center, kerf_blend(corners, weights));
        double room = vec3_length(out) - c->radius, closing = -vec3_dot(vec3_normalize(out), c->direction);
        if (closing <= EXACT) return;
        if (room < EXACT * (1 + travel)) {
            offer(c, face, weights, vec3_normalize(out), travel);
            return;
        }
        travel += room / closing;
    }
}

bool kerf_soft_cast(const kerf_soft_body *body, kerf_vec3 origin, kerf_vec3 direction, double max_distance,
                    double radius, kerf_soft_hit *hit) {
    const kerf_soft_tree *tree = &body->model->tree;
    cast c = {.body = body, .origin = vec3_sub(origin, body->origin), .direction = direction, .hit = hit};
    c.radius = radius + rounding_of(body);
    c.beam = beam_of(bounds_around(c.origin, vec3_splat(c.radius)), direction, max_distance);
    for (uint32_t node = 1; node;) {
        bool met = beam_meets(&c.beam, box_bounds(tree->boxes[node]));
        const kerf_soft_leaf *leaf = met && node >= tree->leaf_count ? &tree->leaves[node - tree->leaf_count] : NULL;
        for (uint32_t i = 0; leaf && i < leaf->face_count; i++) {
            kerf_vec3 corners[3];
            corners_of(body, &leaf->faces[i], corners);
            (c.radius > 0 ? roll_against : pierce)(&c, &leaf->faces[i], corners);
        }
        node = met && !leaf ? 2 * node : kerf_node_after(node);
    }
    return c.found;
}

bool kerf_soft_nearest(const kerf_soft_body *body, kerf_vec3 point, double max_distance, kerf_soft_hit *hit) {
    point = vec3_sub(point, body->origin);
    double rounding = rounding_of(body), least = real_min(max_distance, 1e30) + rounding;
    kerf_box box = box_from_bounds(bounds_around(point, vec3_splat(least)));
    bool found = false;
    uint32_t node = 1;
    for (const kerf_soft_leaf *leaf; (leaf = kerf_next_leaf(&body->model->tree, &box, &node));) {
        for (const kerf_soft_face *face = leaf->faces; face < leaf->faces + leaf->face_count; face++) {
            kerf_vec3 at[3];
            corners_of(body, face, at);
            kerf_vec3 weights = kerf_nearest_weights(at, point), out = vec3_sub(point, kerf_blend(at, weights));
            double distance = vec3_length(out);
            if (found ? distance >= least : distance > least) continue;
            if (distance < EXACT) out = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
            out = vec3_is_zero(out) ? vec3(0, 1, 0) : vec3_normalize(out);
            *hit = hit_at(body, face, weights, out, real_max(distance - rounding, 0));
            least = distance;
            found = true;
        }
        box = box_from_bounds(bounds_around(point, vec3_splat(least)));
    }
    return found;
}

kerf_vec3 kerf_soft_velocity_at(const kerf_soft_body *body, const kerf_soft_spot *spot) {
    kerf_vec3 sum = VEC3_ZERO;
    for (size_t k = 0; k < 3; k++)
        sum = vec3_add_scaled(sum, vec3_widen(body->particles.items[spot->particles[k]].velocity), spot->weights[k]);
    return sum;
}

void kerf_soft_push(kerf_world *world, kerf_soft_body *body, const kerf_soft_spot *spot, kerf_vec3 impulse) {
    for (size_t k = 0; k < 3; k++) {
        uint32_t hold = body->model->hold_of[spot->particles[k]];
        if (hold != KERF_NONE && !body->holds.items[hold].body) continue;
        kerf_particle *particle = &body->particles.items[spot->particles[k]];
        kerf_vec3 velocity = vec3_add_scaled(vec3_widen(particle->velocity), impulse,
                                             spot->weights[k] * kerf_inverse_mass_of(body, spot->particles[k]));
        particle->velocity =
            vec3_narrow(vec3_min(vec3_max(velocity, vec3_splat(-KERF_MAX_SPEED)), vec3_splat(KERF_MAX_SPEED)));
    }
    kerf_soft_wake(world, body);
}
