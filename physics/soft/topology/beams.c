#include "soft/topology/beams.h"

#define SHORTEST_STUB 0.1  /* of its beam */
#define SHORTEST_BEAM 0.02 /* of the grain: a shorter one stays whole */
#define HAIR 1e-3          /* of the grain */

/* Where a beam parts, as a share of the way along it; 0 if it doesn't. */
typedef struct rupture {
    double share;
    int8_t side; /* of its first node */
} rupture;

static vec3f between(vec3f from, vec3f to, double share) {
    return vec3_narrow(vec3_lerp(vec3_widen(from), vec3_widen(to), share));
}

/* The node keeps what the tip doesn't take of its mass and its momentum. Returns the tip. */
static uint32_t add_tip(kerf_soft_body *body, uint32_t node, kerf_particle tip, double mass) {
    kerf_particle *own = &body->particles.items[node];
    tip.mass = (float)real_max(mass, KERF_LEAST_PARTICLE_MASS);
    own->mass = (float)real_max(own->mass - mass, KERF_LEAST_PARTICLE_MASS);
    kerf_vec3 lead = vec3_sub(vec3_widen(tip.velocity), vec3_widen(own->velocity));
    own->velocity = kerf_soft_bounded_velocity(vec3_add_scaled(vec3_widen(own->velocity), lead, -mass / own->mass));
    kerf_array_push(body->particles, tip);
    return (uint32_t)body->particles.count - 1;
}

static void part_beam(const kerf_soft_body *frame, size_t index, rupture at, const uint32_t *degrees,
                      kerf_remake *made) {
    const kerf_segment *beam = &frame->segments.items[index];
    const kerf_particle *from = &frame->particles.items[beam->particles[0]],
                        *to = &frame->particles.items[beam->particles[1]];
    double share = real_clamp(at.share, SHORTEST_STUB, 1 - SHORTEST_STUB);
    kerf_particle tip = {.position = between(from->position, to->position, share),
                         .velocity = between(from->velocity, to->velocity, share),
                         .rest = between(from->rest, to->rest, share)};
    kerf_segment stubs[2] = {*beam, *beam};
    for (size_t end = 0; end < 2; end++) {
        uint32_t node = beam->particles[end];
        uint32_t added = add_tip(&made->body, node, tip, frame->particles.items[node].mass / (2.0 * degrees[node]));
        made->lips[added] = (int8_t)(end ? -at.side : at.side);
        stubs[end].particles[1 - end] = added;
        stubs[end].length = (float)(beam->length * (end ? 1 - share : share));
    }
    made->body.segments.items[index] = stubs[0];
    kerf_array_push(made->body.segments, stubs[1]);
}

static void drop_panels(kerf_soft_body *body, kerf_key_map *parted) {
    size_t kept = 0;
    for (size_t i = 0; i < body->triangles.count; i++) {
        const uint32_t *nodes = body->triangles.items[i].particles;
        bool whole = true;
        for (size_t k = 0; k < 3; k++)
            whole &= *key_map_at(parted, edge_key(nodes[k], nodes[(k + 1) % 3])) == KERF_NONE;
        if (whole) body->triangles.items[kept++] = body->triangles.items[i];
    }
    body->triangles.count = kept;
}

static bool part_beams(const kerf_soft_body *frame, rupture *ruptures, double grain, kerf_arena *arena,
                       kerf_remake *made) {
    uint32_t *degrees = KERF_ARENA_ZEROED(arena, uint32_t, frame->particles.count);
    size_t count = 0;
    for (size_t i = 0; i < frame->segments.count; i++) {
        for (size_t end = 0; end < 2; end++) degrees[frame->segments.items[i].particles[end]]++;
        if (frame->segments.items[i].length < SHORTEST_BEAM * grain) ruptures[i].share = 0;
        count += ruptures[i].share > 0;
    }
    if (!count) return false;
    *made = (kerf_remake){.body.form = KERF_FORM_FRAME,
                          .kept_share = 1,
                          .lips = KERF_ARENA_ZEROED(arena, int8_t, frame->particles.count + 2 * count)};
    kerf_soft_copy_arrays(&made->body, frame);
    kerf_key_map parted = key_map_make(count, arena);
    for (size_t i = 0; i < frame->segments.count; i++) {
        if (ruptures[i].share == 0) continue;
        part_beam(frame, i, ruptures[i], degrees, made);
        *key_map_at(&parted, edge_key(frame->segments.items[i].particles[0], frame->segments.items[i].particles[1])) =
            0;
    }
    for (size_t i = 0; i < frame->holds.count; i++) {
        uint32_t held = frame->holds.items[i].particle;
        made->body.particles.items[held].velocity = frame->particles.items[held].velocity;
    }
    drop_panels(&made->body, &parted);
    return true;
}

/* A node in the plane goes with the front, unless the plane only grazes the frame there. */
bool kerf_frame_slice(const kerf_soft_body *frame, const kerf_blade *blade, double grain, kerf_arena *arena,
                      kerf_remake *made) {
    double hair = HAIR * grain, highest = 0, *sides = KERF_ARENA_NEW(arena, double, frame->particles.count);
    for (size_t i = 0; i < frame->particles.count; i++) {
        sides[i] = plane_distance(blade->plane, vec3_widen(frame->particles.items[i].position));
        highest = real_max(highest, sides[i]);
    }
    if (highest <= hair) return false;
    kerf_swath swath = kerf_blade_swath(blade);
    rupture *ruptures = KERF_ARENA_ZEROED(arena, rupture, frame->segments.count);
    for (size_t i = 0; i < frame->segments.count; i++) {
        const uint32_t *nodes = frame->segments.items[i].particles;
        double from = sides[nodes[0]], to = sides[nodes[1]];
        if ((from < -hair) == (to < -hair)) continue;
        double share = real_clamp(from / (from - to), HAIR, 1);
        vec3f point =
            between(frame->particles.items[nodes[0]].position, frame->particles.items[nodes[1]].position, share);
        if (kerf_swath_covers(&swath, vec3_widen(point))) ruptures[i] = (rupture){share, from < to ? -1 : 1};
    }
    return part_beams(frame, ruptures, grain, arena, made);
}

bool kerf_frame_break(const kerf_soft_body *frame, double grain, kerf_arena *arena, kerf_remake *made) {
    rupture *ruptures = KERF_ARENA_ZEROED(arena, rupture, frame->segments.count);
    for (size_t i = 0; i < frame->overstrains.count; i++) ruptures[frame->overstrains.items[i].element].share = 0.5;
    return part_beams(frame, ruptures, grain, arena, made);
}
