#include "soft/keeping/pieces.h"

#include "base/disjoint_sets.h"
#include "base/material.h"
#include "base/shared.h"
#include "soft/keeping/grabs.h"

enum { FEW_TETRAHEDRA = 24 };

#define FINE 0.5 /* of the grain: a piece's mean altitude */
#define LEAST_FINENESS 1e-4
#define SLACKNESS 30.0 /* m/s²: its own weight on Earth strains it by about a third */

typedef struct part {
    double mass;
    double lean; /* the sum of its lips: above 0, it lies in front */
    bool held;
    kerf_soft_entity *piece;
} part;

typedef struct sorting {
    kerf_remake *made;
    uint32_t *homes; /* for each particle, its part */
    part *parts;
    uint32_t count;
    double mass; /* of all the particles */
} sorting;

void kerf_remake_free(kerf_remake *made) {
    kerf_soft_free_arrays(&made->body);
    kerf_array_free(made->uvs);
}

static sorting find_parts(kerf_remake *made, kerf_arena *arena) {
    const kerf_soft_body *body = &made->body;
    uint32_t *sets = kerf_sets_make(arena, body->particles.count);
    for (size_t i = 0; i < kerf_soft_element_count(body); i++)
        for (uint32_t k = 1; k < kerf_soft_order(body); k++)
            kerf_sets_join(sets, kerf_soft_element(body, i)[0], kerf_soft_element(body, i)[k]);
    sorting s = {made, .homes = KERF_ARENA_NEW(arena, uint32_t, body->particles.count)};
    for (uint32_t i = 0; i < body->particles.count; i++) {
        uint32_t root = kerf_sets_root(sets, i);
        s.homes[i] = root == i ? s.count++ : s.homes[root];
    }
    s.parts = KERF_ARENA_ZEROED(arena, part, s.count);
    for (size_t i = 0; i < body->particles.count; i++) {
        s.parts[s.homes[i]].mass += body->particles.items[i].mass;
        s.parts[s.homes[i]].lean += made->lips[i];
        s.mass += body->particles.items[i].mass;
    }
    for (size_t i = 0; i < body->holds.count; i++) s.parts[s.homes[body->holds.items[i].particle]].held = true;
    return s;
}

/* 1 in front, -1 behind, and 0 for what takes no push. Where nothing has come loose, the lips of the slit take it. */
static int pushed_side(const sorting *s, size_t particle) {
    if (s->count == 1) return s->made->lips[particle];
    const part *own = &s->parts[s->homes[particle]];
    return own->held ? 0 : (own->lean > 0) - (own->lean < 0);
}

/* Momentum is kept, unless one side is held: then the other takes all of the speed. */
static void push_apart(const sorting *s, kerf_vec3 push) {
    kerf_particle *particles = s->made->body.particles.items;
    size_t count = s->made->body.particles.count;
    for (size_t i = 0; i < s->made->body.holds.count; i++) s->made->lips[s->made->body.holds.items[i].particle] = 0;
    double masses[3] = {0};
    for (size_t i = 0; i < count; i++) masses[1 + pushed_side(s, i)] += particles[i].mass;
    for (size_t i = 0; i < count; i++) {
        int side = pushed_side(s, i);
        if (!side) continue;
        double share = masses[1 - side] > 0 ? masses[1 - side] / (masses[0] + masses[2]) : 1;
        particles[i].velocity =
            kerf_soft_bounded_velocity(vec3_add_scaled(vec3_widen(particles[i].velocity), push, side * share));
    }
}

/* An entity like another, with no name, particles or elements. */
static kerf_soft_entity *start_piece(const kerf_soft_entity *parent, kerf_soft_form form, double mass) {
    const kerf_soft_body *body = &parent->body;
    kerf_soft_entity *piece = KERF_NEW(kerf_soft_entity, 1);
    *piece = (kerf_soft_entity){.body = {.family = body->family,
                                         .form = form,
                                         .material = body->material,
                                         .layers = body->layers,
                                         .collides_with = body->collides_with,
                                         .self_collision = body->self_collision,
                                         .origin = body->origin,
                                         .load = body->load,
                                         .lasting_steps = body->lasting_steps,
                                         .steps = body->steps},
                                .data = kerf_shared_retain(parent->data),
                                .material = kerf_material_copy(&parent->material),
                                .mass = mass,
                                .grain = parent->grain,
                                .cuttable = parent->cuttable,
                                .is_piece = true};
    return piece;
}

/* Gives an element's particles their numbers in their piece, and returns that; NULL for a panel between two. */
static kerf_soft_body *renumber(const sorting *s, const uint32_t *numbers, uint32_t *particles, size_t count) {
    uint32_t home = s->homes[particles[0]];
    for (size_t k = 0; k < count; k++) {
        if (s->homes[particles[k]] != home) return NULL;
        particles[k] = numbers[particles[k]];
    }
    return &s->parts[home].piece->body;
}

#define DEAL(list, corners, order)                                                                                     \
    for (size_t i = 0; i < body->list.count; i++) {                                                                    \
        kerf_soft_body *piece = renumber(s, numbers, (uint32_t *)&body->list.items[i].corners, order);                 \
        if (piece) kerf_array_push(piece->list, body->list.items[i]);                                                  \
    }

static void deal_out(const sorting *s, kerf_arena *arena) {
    kerf_soft_body *body = &s->made->body;
    uint32_t *numbers = KERF_ARENA_NEW(arena, uint32_t, body->particles.count);
    for (size_t i = 0; i < body->particles.count; i++) {
        kerf_soft_entity *piece = s->parts[s->homes[i]].piece;
        numbers[i] = (uint32_t)piece->body.particles.count;
        kerf_array_push(piece->body.particles, body->particles.items[i]);
        if (s->made->uvs.count) kerf_array_push(piece->uvs, s->made->uvs.items[i]);
    }
    DEAL(holds, particle, 1)
    DEAL(segments, particles, 2)
    for (size_t i = 0, next = 0; i < body->triangles.count; i++) {
        kerf_soft_body *piece = renumber(s, numbers, body->triangles.items[i].particles, 3);
        bool cap = next < body->caps.count && body->caps.items[next] == i;
        next += cap;
        if (piece && cap) kerf_array_push(piece->caps, (uint32_t)piece->triangles.count);
        if (piece) kerf_array_push(piece->triangles, body->triangles.items[i]);
    }
    DEAL(tetrahedra, particles, 4)
}

/* The share of the modulus at which a solid's elements swing no faster than those of a coarse cut. */
static double fineness(const kerf_soft_body *solid, double grain) {
    double ratio = real_min(kerf_soft_grain(solid) / (FINE * grain), 1);
    return real_max(ratio * ratio, LEAST_FINENESS);
}

/* A splinter would make all that it touches take tiny steps, so it is made softer instead. And a solid that went on
 * cracking would end as dust. */
static void calm_splinter(kerf_soft_entity *piece, double parents_fineness) {
    kerf_soft_material *material = &piece->body.material;
    double own = fineness(&piece->body, piece->grain);
    material->youngs_modulus =
        real_max(material->youngs_modulus * real_min(own / parents_fineness, 1), KERF_MIN_MODULUS);
    if (!piece->body.holds.count && (own < 1 || piece->body.tetrahedra.count < FEW_TETRAHEDRA))
        material->tear_strain = 0;
}

/* Returns how many are large enough to stay. */
static size_t give_birth_to_pieces(kerf_world *world, kerf_soft_entity *parent, const sorting *s, kerf_id *ids,
                                   kerf_arena *arena) {
    uint32_t heaviest = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        s->parts[i].piece = start_piece(parent, s->made->body.form, parent->mass * (s->parts[i].mass / s->mass));
        if (s->parts[i].mass > s->parts[heaviest].mass) heaviest = i;
    }
    deal_out(s, arena);
    bool solid = parent->body.form == KERF_FORM_SOLID;
    double parents_fineness = solid ? fineness(&parent->body, parent->grain) : 1;
    size_t count = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        kerf_soft_entity *piece = s->parts[i].piece;
        if (kerf_soft_volume(&piece->body) < world->dynamics.settings.debris.min_volume) {
            kerf_soft_entity_free(piece);
            continue;
        }
        if (solid) calm_splinter(piece, parents_fineness);
        if (i == heaviest) piece->name = kerf_soft_unname(world, parent);
        kerf_soft_give_birth(world, piece);
        ids[count++] = piece->body.id;
    }
    return count;
}

#define SWAP(a, b) swap_bytes(&(a), &(b), sizeof(a))

static void swap_bytes(void *a, void *b, size_t size) {
    for (unsigned char *x = a, *y = b; size--; x++, y++) {
        unsigned char kept = *x;
        *x = *y;
        *y = kept;
    }
}

/* Leaves the old arrays in the remake. */
static void exchange(kerf_soft_entity *entity, kerf_remake *made) {
    entity->body.form = made->body.form;
    SWAP(entity->body.particles, made->body.particles);
    SWAP(entity->body.holds, made->body.holds);
    SWAP(entity->body.segments, made->body.segments);
    SWAP(entity->body.triangles, made->body.triangles);
    SWAP(entity->body.tetrahedra, made->body.tetrahedra);
    SWAP(entity->body.caps, made->body.caps);
    SWAP(entity->uvs, made->uvs);
}

static bool fits(const kerf_world *world, const kerf_soft_entity *entity, const sorting *s) {
    size_t before = entity->body.particles.count, after = s->made->body.particles.count;
    return after <= KERF_MAX_PARTICLES && kerf_soft_element_count(&s->made->body) <= KERF_MAX_SOFT_ELEMENTS &&
           kerf_soft_has_room(world, s->count ? s->count - 1 : 0, after > before ? after - before : 0);
}

/* A convex shell that can't stretch is rigid, even with a slit in it. So a burst skin is made soft enough to sink. */
static void go_slack(kerf_soft_entity *balloon) {
    kerf_soft_material *skin = &balloon->body.material;
    double slack = real_min(SLACKNESS * balloon->mass / sqrt(kerf_soft_measure(&balloon->body)), KERF_MAX_STIFFNESS);
    skin->stretch = skin->stretch > 0 ? real_min(skin->stretch, slack) : slack;
    skin->pressure = skin->shear = skin->bending = skin->tear_strain = 0;
}

bool kerf_soft_replace(kerf_world *world, kerf_soft_entity *entity, kerf_remake *made, kerf_vec3 push, kerf_event event,
                       kerf_arena *arena) {
    sorting s = find_parts(made, arena);
    if (!fits(world, entity, &s)) {
        kerf_remake_free(made);
        return false;
    }
    push_apart(&s, push);
    entity->mass *= made->kept_share;
    if (entity->body.form == KERF_FORM_BALLOON) go_slack(entity);
    entity->body.overstrains.count = 0;
    kerf_id *ids = KERF_ARENA_NEW(arena, kerf_id, s.count + 1);
    event.body = ids[0] = entity->body.id;
    event.pieces = ids;
    if (s.count == 1) {
        event.piece_count = 1;
        exchange(entity, made);
        kerf_soft_revise(world, entity);
        kerf_soft_grabs_follow_cut(world, event.body, made->body.particles.items, ids, 1);
    } else {
        event.piece_count = give_birth_to_pieces(world, entity, &s, ids, arena);
        kerf_soft_grabs_follow_cut(world, event.body, entity->body.particles.items, ids, event.piece_count);
        kerf_soft_drop(world, entity, NULL);
    }
    kerf_remake_free(made);
    kerf_world_raise(world, event);
    return true;
}
