/* A projectile closes on each moving triangle or segment by conservative advancement (Mirtich, 1996). */
#include "ballistics/soft_strike.h"

#include "base/sort.h"
#include "soft/contact/nearness.h"
#include "soft/keeping/keeper.h"
#include "soft/solver/model.h"

enum { MAX_ADVANCES = 64 };

/* ---- Their way through a tick ---- */

void kerf_softs_depart(kerf_movers *movers, const kerf_world *world) {
    for (size_t i = 0; i < world->softs->bodies.count; i++) {
        const kerf_soft_body *body = world->softs->bodies.items[i];
        if (!body->awake) continue;
        size_t first = movers->shifts.count;
        kerf_array_push(movers->softs,
                        (kerf_soft_mover){body->id, kerf_entity_of(body)->revision, first, body->origin, 0});
        kerf_array_resize(movers->shifts, first + body->particles.count);
        for (size_t k = 0; k < body->particles.count; k++)
            movers->shifts.items[first + k] = body->particles.items[k].position;
    }
}

/* One that has torn in the tick is taken to stand where it ends. */
void kerf_softs_arrive(kerf_movers *movers, const kerf_world *world) {
    for (size_t i = 0; i < movers->softs.count; i++) {
        kerf_soft_mover *mover = &movers->softs.items[i];
        const kerf_soft_entity *entity = kerf_soft_entity_with(world, mover->id);
        if (!entity || entity->revision != mover->revision) continue;
        kerf_vec3 drift = vec3_sub(entity->body.origin, mover->origin);
        vec3f *shifts = movers->shifts.items + mover->first;
        for (size_t k = 0; k < entity->body.particles.count; k++) {
            kerf_vec3 shift =
                vec3_add(drift, vec3_sub(vec3_widen(entity->body.particles.items[k].position), vec3_widen(shifts[k])));
            shifts[k] = vec3_narrow(shift);
            mover->longest = real_max(mover->longest, 1.001 * vec3_largest(vec3_abs(shift)));
        }
    }
}

/* NULL if it stands still. */
static const kerf_soft_mover *mover_of(const kerf_backdrop *backdrop, kerf_id id) {
    const kerf_movers *movers = backdrop->movers;
    size_t at = movers ? KERF_PLACE_OF(movers->softs, kerf_soft_mover, id, id) : 0;
    const kerf_soft_mover *mover = movers && at < movers->softs.count ? &movers->softs.items[at] : NULL;
    return mover && mover->id == id && mover->longest > 0 ? mover : NULL;
}

kerf_bounds kerf_soft_reach(const kerf_backdrop *backdrop, size_t index) {
    const kerf_soft_body *body = backdrop->world->softs->bodies.items[index];
    const kerf_soft_mover *mover = mover_of(backdrop, body->id);
    return bounds_grown(kerf_soft_bounds(body), 2 * KERF_SOFT_SKIN + (mover ? mover->longest : 0));
}

/* ---- A path among them, from the body's origin ---- */

typedef struct search {
    const kerf_soft_body *body;
    const vec3f *shifts; /* or NULL */
    double rate;         /* 1 over the tick's seconds */
    double time, pace;   /* into the tick as the path starts, and its seconds for each of the path's */
    kerf_vec3 origin, velocity;
    double span;
    double ball, rounding; /* the projectile's radius, and a rope's */
    kerf_strike *strike;
    bool found;
} search;

static void keep(search *s, const kerf_soft_face *face, double flight, kerf_vec3 weights, kerf_vec3 point,
                 kerf_vec3 normal, kerf_vec3 velocity) {
    if (kerf_face_is_segment(face)) weights = vec3(weights.x, weights.y + weights.z, 0);
    *s->strike = (kerf_strike){.time = s->time + s->pace * flight,
                               .flight = flight,
                               .body = s->body->id,
                               .slot = KERF_NONE,
                               .point = vec3_add(s->body->origin, vec3_add_scaled(point, normal, s->rounding)),
                               .normal = normal,
                               .velocity = velocity,
                               .local = weights,
                               .particles = {face->particles[0], face->particles[1], face->particles[2]}};
    s->span = flight;
    s->found = true;
}

/* A ball that overlaps the face from the start, as one does that is fired from beside it, meets it with its centre. */
static void meet_face(search *s, const kerf_soft_face *face) {
    kerf_vec3 starts[3], velocities[3];
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 shift = s->shifts ? vec3_widen(s->shifts[face->particles[k]]) : VEC3_ZERO;
        starts[k] = vec3_add_scaled(vec3_widen(s->body->particles.items[face->particles[k]].position), shift,
                                    s->time * s->rate - 1);
        velocities[k] = vec3_scale(shift, s->rate);
    }
    double flight = 0, reach = s->ball + s->rounding;
    for (int round = 0; round < MAX_ADVANCES && (s->found ? flight < s->span : flight <= s->span); round++) {
        kerf_vec3 corners[3], center = vec3_add_scaled(s->origin, s->velocity, flight);
        for (size_t k = 0; k < 3; k++) corners[k] = vec3_add_scaled(starts[k], velocities[k], s->pace * flight);
        kerf_vec3 weights = kerf_nearest_weights(corners, center), point = kerf_blend(corners, weights);
        kerf_vec3 normal = vec3_normalize(vec3_sub(center, point)), velocity = kerf_blend(velocities, weights);
        double gap = vec3_distance(center, point), own = -vec3_dot(normal, s->velocity);
        if (!round && gap < 0.9 * reach) reach = 0;
        if (gap - reach < KERF_SOFT_SKIN) {
            if (own + s->pace * vec3_dot(normal, velocity) > 0) keep(s, face, flight, weights, point, normal, velocity);
            return;
        }
        kerf_vec3 approach =
            vec3(vec3_dot(normal, velocities[0]), vec3_dot(normal, velocities[1]), vec3_dot(normal, velocities[2]));
        double closing = own + s->pace * vec3_largest(approach);
        if (closing <= 0) return;
        flight += (gap - reach - KERF_SOFT_SKIN / 2) / closing;
    }
}

bool kerf_soft_strike(const kerf_backdrop *backdrop, size_t index, const kerf_probe *probe, const kerf_path *path,
                      double time, kerf_strike *strike) {
    const kerf_soft_body *body = backdrop->world->softs->bodies.items[index];
    if (!(body->layers & probe->layers) || body->id == probe->skipped || probe->rigid_only) return false;
    const kerf_soft_mover *mover = mover_of(backdrop, body->id);
    kerf_vec3 chord = vec3_sub(path->end, path->origin);
    search s = {.body = body,
                .shifts = mover ? backdrop->movers->shifts.items + mover->first : NULL,
                .rate = 1 / backdrop->world->dynamics.tick_time,
                .time = time,
                .pace = !probe->instant,
                .origin = vec3_sub(path->origin, body->origin),
                .velocity = vec3_scale(chord, 1 / path->span),
                .span = path->span,
                .ball = probe->radius,
                .rounding = body->triangles.count ? 0 : body->material.thickness,
                .strike = strike};
    double margin = s.ball + s.rounding + KERF_SOFT_SKIN + (mover ? mover->longest : 0);
    kerf_beam beam = beam_of(bounds_around(s.origin, vec3_splat(margin)), vec3_normalize(chord), vec3_length(chord));
    const kerf_soft_tree *tree = &body->model->tree;
    for (uint32_t node = 1; node;) {
        bool met = beam_meets(&beam, box_bounds(tree->boxes[node]));
        const kerf_soft_leaf *leaf = met && node >= tree->leaf_count ? &tree->leaves[node - tree->leaf_count] : NULL;
        for (uint32_t i = 0; leaf && i < leaf->face_count; i++) meet_face(&s, &leaf->faces[i]);
        node = met && !leaf ? 2 * node : kerf_node_after(node);
    }
    return s.found;
}
