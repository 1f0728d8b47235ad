#include "ballistics/soft_effects.h"

#include "kerf/cut.h"
#include "soft/contact/nearness.h"
#include "soft/solver/model.h"

/* m/s. A blast's wind carries cloth no faster, however light that is. */
#define BLAST_WIND 50.0

static bool is_pinned(const kerf_soft_body *body, uint32_t particle) {
    uint32_t hold = body->model->hold_of[particle];
    return hold != KERF_NONE && !body->holds.items[hold].body;
}

static void speed_up(kerf_soft_body *body, uint32_t particle, kerf_vec3 gain) {
    vec3f *velocity = &body->particles.items[particle].velocity;
    if (!is_pinned(body, particle)) *velocity = kerf_soft_bounded_velocity(vec3_add(vec3_widen(*velocity), gain));
}

static void corners_of(const kerf_soft_body *body, const uint32_t particles[3], kerf_vec3 corners[3]) {
    for (size_t k = 0; k < 3; k++) corners[k] = kerf_particle_place(body, particles[k]);
}

/* ---- Hits ---- */

kerf_vec3 kerf_soft_spot_of(const kerf_soft_body *body, const kerf_strike *strike) {
    kerf_vec3 corners[3];
    corners_of(body, strike->particles, corners);
    return kerf_blend(corners, strike->local);
}

static double weight_of(const kerf_soft_body *body, size_t particle, kerf_vec3 spot, double square) {
    return real_max(
        1 - vec3_length_squared(vec3_sub(vec3_widen(body->particles.items[particle].position), spot)) / square, 0);
}

/* A bullet has the momentum of many particles at any speed that cloth bears, so the patch grows until it has the mass.
 */
void kerf_soft_blow(kerf_world *world, kerf_soft_entity *entity, const kerf_strike *strike, kerf_vec3 impulse,
                    double speed, size_t *work) {
    kerf_soft_body *body = &entity->body;
    kerf_vec3 spot = vec3_sub(kerf_soft_spot_of(body, strike), body->origin);
    double wanted = real_min(vec3_length(impulse) / speed, 0.9 * entity->mass), mass = 0,
           square = KERF_MIN_SIZE * KERF_MIN_SIZE;
    for (size_t k = 0; k < 3; k++)
        square = real_max(square, vec3_length_squared(vec3_sub(
                                      vec3_widen(body->particles.items[strike->particles[k]].position), spot)));
    for (int round = 0; round < 16 && mass <= wanted && *work < KERF_SOFT_BLOW_BUDGET; round++) {
        square *= 4;
        mass = 0;
        for (size_t i = 0; i < body->particles.count; i++)
            mass += weight_of(body, i, spot, square) * body->particles.items[i].mass;
        *work += body->particles.count;
    }
    if (mass > 0) {
        for (uint32_t i = 0; i < body->particles.count; i++)
            speed_up(body, i, vec3_scale(impulse, weight_of(body, i, spot, square) / mass));
    } else {
        for (size_t k = 0; k < 3; k++) {
            kerf_vec3 gain =
                vec3_scale(impulse, vec3_at(strike->local, (int)k) * kerf_inverse_mass_of(body, strike->particles[k]));
            speed_up(body, strike->particles[k],
                     vec3_length(gain) > speed ? vec3_scale(vec3_normalize(gain), speed) : gain);
        }
    }
    kerf_soft_wake(world, body);
}

/* The blade stands across the first edge of the nearest face. */
void kerf_soft_wound(kerf_world *world, kerf_soft_entity *entity, const kerf_weapon *weapon, kerf_vec3 point) {
    const kerf_soft_body *body = &entity->body;
    kerf_soft_hit nearest;
    double size = body->model->gauge.spacing;
    if (!kerf_soft_nearest(body, point, size, &nearest)) return;
    kerf_vec3 corners[3];
    corners_of(body, nearest.spot.particles, corners);
    kerf_vec3 across = vec3_normalize(vec3_sub(corners[1], corners[0])),
              middle =
                  kerf_blend(corners, vec3(nearest.spot.weights[0], nearest.spot.weights[1], nearest.spot.weights[2]));
    if (!body->triangles.count) size = body->material.thickness;
    if (weapon->tool && body->form == KERF_FORM_CLOTH) size = weapon->tool->bounds.high.x;
    kerf_vec3 right = vec3_scale(vec3_perpendicular(across), size), up = vec3_cross(across, right);
    const kerf_vec3 blade[] = {vec3_add(middle, right), vec3_add(middle, up), vec3_sub(middle, right),
                               vec3_sub(middle, up)};
    kerf_cut_def cut = kerf_cut_def_default();
    cut.blade = blade;
    cut.corner_count = KERF_COUNT_OF(blade);
    cut.target = body->id;
    cut.power = weapon->def.wound.type == KERF_WOUND_NONE ? 1 : weapon->def.wound.power;
    kerf_world_cut(world, &cut, NULL);
}

/* ---- Explosions ---- */

typedef struct gust {
    const kerf_world *world;
    const kerf_charge *charge;
    const kerf_soft_body *body;
    kerf_vec3 *impulses; /* by particle */
    double area, reached, nearest;
    kerf_exposure result;
} gust;

static double area_shown(const kerf_soft_body *body, const kerf_soft_face *face, const kerf_vec3 corners[3],
                         kerf_vec3 direction) {
    kerf_vec3 edge = vec3_sub(corners[1], corners[0]);
    if (kerf_face_is_segment(face)) return 2 * body->material.thickness * vec3_length(vec3_cross(edge, direction));
    double facing = -vec3_dot(vec3_cross(edge, vec3_sub(corners[2], corners[0])), direction) / 2;
    return kerf_form_is_closed(body->form) ? real_max(facing, 0) : fabs(facing);
}

/* One ray, to its first face that is within reach, tells whether a leaf is covered. Returns the rays. */
static size_t blow_on_leaf(gust *g, const kerf_soft_leaf *leaf) {
    size_t rays = 0;
    bool open = false;
    for (const kerf_soft_face *face = leaf->faces; face < leaf->faces + leaf->face_count; face++) {
        kerf_vec3 corners[3];
        corners_of(g->body, face->particles, corners);
        kerf_vec3 middle = kerf_blend(corners, vec3_splat(1.0 / 3)), way = vec3_sub(middle, g->charge->position);
        double area = area_shown(g->body, face, corners, vec3_normalize(way)),
               share = 1 - vec3_length(way) / g->charge->blast.radius;
        g->area += area;
        if (share <= 0 || area == 0) continue;
        if (!rays++) open = kerf_blast_share(g->world, g->charge, middle, KERF_NONE) > 0;
        if (!open) continue;
        g->reached += area * share;
        if (share > g->nearest) g->result.point = middle;
        g->nearest = real_max(share, g->nearest);
        kerf_vec3 impulse = vec3_scale(vec3_normalize(way), g->charge->blast.impulse * area * share);
        g->result.impulse = vec3_add(g->result.impulse, impulse);
        for (size_t k = 0; k < 3; k++)
            g->impulses[face->particles[k]] = vec3_add_scaled(g->impulses[face->particles[k]], impulse, 1.0 / 3);
    }
    return rays > 0;
}

/* A body with an inside takes the blast as a whole. */
kerf_exposure kerf_soft_blast(kerf_world *world, kerf_soft_entity *entity, const kerf_charge *charge, size_t *work) {
    kerf_soft_body *body = &entity->body;
    const kerf_soft_tree *tree = &body->model->tree;
    gust g = {.world = world,
              .charge = charge,
              .body = body,
              .impulses = KERF_ARENA_ZEROED(&world->ballistics->scratch, kerf_vec3, body->particles.count)};
    for (uint32_t i = 0; i < tree->leaf_count; i++) *work += 1 + blow_on_leaf(&g, &tree->leaves[i]);
    if (g.reached == 0) return g.result;
    bool whole = kerf_form_is_closed(body->form) || body->form == KERF_FORM_FRAME;
    kerf_vec3 common = vec3_scale(g.result.impulse, 1 / entity->mass);
    g.result.impulse = VEC3_ZERO;
    for (uint32_t i = 0; i < body->particles.count; i++) {
        kerf_vec3 gain = whole ? common : vec3_scale(g.impulses[i], kerf_inverse_mass_of(body, i));
        if (vec3_length(gain) > BLAST_WIND) gain = vec3_scale(vec3_normalize(gain), BLAST_WIND);
        speed_up(body, i, gain);
        g.result.impulse = vec3_add_scaled(g.result.impulse, gain, body->particles.items[i].mass);
    }
    g.result.share = g.reached / g.area;
    kerf_soft_wake(world, body);
    return g.result;
}

/* ---- Clouds ---- */

/* As a rigid body is dragged, with each particle's share of the surface. */
void kerf_soft_waft(kerf_world *world, kerf_soft_body *body, kerf_vec3 (*flow)(const void *context, kerf_vec3 point),
                    const void *context) {
    const kerf_dynamics *dynamics = &world->dynamics;
    kerf_vec3 *gains = KERF_ARENA_NEW(&world->ballistics->scratch, kerf_vec3, body->particles.count);
    double greatest = 0;
    for (uint32_t i = 0; i < body->particles.count; i++) {
        kerf_vec3 air = flow(context, kerf_particle_place(body, i)),
                  lag = vec3_sub(air, vec3_widen(body->particles.items[i].velocity));
        double exposure = body->model->wings[i / KERF_BLOCK].area[i % KERF_BLOCK] * kerf_inverse_mass_of(body, i);
        gains[i] = kerf_cloud_gain(dynamics, air, lag, exposure);
        greatest = real_max(greatest, vec3_length_squared(gains[i]));
    }
    if (sqrt(greatest) <= KERF_STIRRING * dynamics->tick_time) return;
    for (uint32_t i = 0; i < body->particles.count; i++) speed_up(body, i, gains[i]);
    kerf_soft_wake(world, body);
}
