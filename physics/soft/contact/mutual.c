/* Finds a bough's contacts with other soft bodies, and with its own: its particles against their triangles, and its
 * borders, creases and segments against theirs. */
#include "soft/contact/contacts.h"

enum {
    /* Of what is crushed into one place, a leaf meets no more faces than this, and lists no more edges. */
    MAX_FACES = 2048,
    MAX_EDGE_CONTACTS = 256
};

#define SINKING 0.1    /* of the skin: what a contact may sink by in a round */
#define NEIGHBORLY 1.5 /* skins: parts of one body that rest closer than this never collide */
#define AT_END 0.02    /* of an edge of a triangle: its particles' own contacts serve */

/* Corners that move through the round, from the searching body's origin. */
typedef struct figure {
    kerf_vec3 places[3], paths[3];
} figure;

typedef struct candidate {
    kerf_box box;
    const kerf_soft_face *face;
} candidate;

typedef struct finder {
    const kerf_soft_member *member;
    const kerf_soft_model *own, *other;
    kerf_bough *bough;
    kerf_vec3 offset; /* of the other's origin */
    double steps, skin, room, friction;
    candidate *candidates;
    size_t candidate_count, edge_budget;
} finder;

static figure figure_of(const finder *f, const kerf_soft_model *model, const uint32_t *particles, size_t count,
                        kerf_vec3 offset) {
    figure made = {0};
    for (size_t k = 0; k < count; k++) {
        made.places[k] = vec3_add(kerf_row_vector(model->rows.places, particles[k]), offset);
        made.paths[k] = vec3_scale(kerf_row_vector(model->rows.paces, particles[k]), f->steps);
    }
    return made;
}

static kerf_box box_of(const finder *f, const kerf_soft_model *model, const uint32_t *particles, size_t count) {
    kerf_box box = {{1e30F, 1e30F, 1e30F}, {-1e30F, -1e30F, -1e30F}};
    float steps = (float)f->steps;
    for (size_t k = 0; k < count; k++) {
        vec3f at = model->rows.places[particles[k]].v, pace = model->rows.paces[particles[k]].v;
        vec3f end = {at.x + steps * pace.x, at.y + steps * pace.y, at.z + steps * pace.z};
        box = box_union(box_union((kerf_box){at, at}, (kerf_box){end, end}), box);
    }
    return box;
}

/* From the other's origin, with room to meet. */
static kerf_box reaching(const finder *f, kerf_box box) {
    return box_from_bounds(bounds_grown(kerf_bounds_moved(box_bounds(box), vec3_negate(f->offset)), f->room));
}

typedef struct pair_probe {
    figure one, other;
    bool edges;
} pair_probe;

static void measure_pair(void *context, double time, kerf_nearness *nearness) {
    const pair_probe *probe = context;
    kerf_vec3 one[3], other[3], weights = {1, 0, 0}, other_weights;
    for (size_t k = 0; k < 3; k++) {
        one[k] = vec3_add_scaled(probe->one.places[k], probe->one.paths[k], time);
        other[k] = vec3_add_scaled(probe->other.places[k], probe->other.paths[k], time);
    }
    if (probe->edges) {
        double shares[2];
        kerf_nearest_shares(one, other, shares);
        weights = vec3(1 - shares[0], shares[0], 0);
        other_weights = vec3(1 - shares[1], shares[1], 0);
    } else {
        other_weights = kerf_nearest_weights(other, one[0]);
    }
    kerf_vec3 apart = vec3_sub(kerf_blend(one, weights), kerf_blend(other, other_weights));
    kerf_vec3 path = vec3_sub(kerf_blend(probe->one.paths, weights), kerf_blend(probe->other.paths, other_weights));
    double distance = vec3_length(apart);
    kerf_vec3 normal = vec3_scale(apart, 1 / (distance + 1e-300));
    double closing = -vec3_dot(normal, path);
    *nearness = (kerf_nearness){.normal = normal,
                                .point = kerf_blend(probe->other.places, other_weights),
                                .weights = weights,
                                .other_weights = other_weights,
                                .distance = distance + closing * time,
                                .closing = closing,
                                .travel = vec3_length(path)};
}

static void list_contact(const finder *f, const uint32_t *own, const uint32_t *others, const kerf_nearness *nearness,
                         double skin) {
    kerf_mutual_contact contact = {.end = kerf_contact_end_of(own, nearness->weights),
                                   .other_end = kerf_contact_end_of(others, nearness->other_weights),
                                   .other = &f->other->rows,
                                   .found_depth = real_max(skin - nearness->distance, 0) + SINKING * skin,
                                   .tolerance = SINKING * skin};
    kerf_vec3 apart = vec3_sub(kerf_end_blend(&contact.end, f->own->rows.shifts),
                               kerf_end_blend(&contact.other_end, f->other->rows.shifts));

    contact.plane =
        (kerf_contact_plane){.normal = nearness->normal,
                             .offset = nearness->distance - skin - vec3_dot(nearness->normal, apart),
                             .parting = kerf_parting_speed(skin - nearness->distance) * f->member->group->step,
                             .friction = f->friction,
                             .mobility = kerf_end_mobility(&contact.end, &f->own->rows) +
                                         kerf_end_mobility(&contact.other_end, &f->other->rows)};
    /* So near to pins, the free particles would be thrown by the leverage. */
    double loosest = 0;
    for (size_t k = 0; k < 3; k++)
        loosest = real_max(loosest, float_min(f->own->rows.shifts[own[k]].w, f->other->rows.shifts[others[k]].w));
    if (contact.plane.mobility > 1e-3 * loosest + 1e-20) kerf_array_push(f->bough->mutual, contact);
}

static kerf_vec3 rest_blend(const kerf_soft_body *body, const uint32_t *particles, kerf_vec3 weights) {
    kerf_vec3 rests[3] = {kerf_rest_of(body, particles[0]), kerf_rest_of(body, particles[1]),
                          kerf_rest_of(body, particles[2])};
    return kerf_blend(rests, weights);
}

/* Two points of one body collide only if they are well nearer than at rest. So too for two pieces of a sheet or a rope,
 * whose cut edges start in one place and would hook into each other. */
static bool are_neighbors(const finder *f, const uint32_t *own, const uint32_t *others, const kerf_nearness *nearness,
                          double skin) {
    const kerf_soft_body *body = f->own->body, *other = f->other->body;
    if (body != other && (!body->family || body->family != other->family || body->form == KERF_FORM_SOLID))
        return false;
    double rest =
        vec3_distance(rest_blend(body, own, nearness->weights), rest_blend(other, others, nearness->other_weights));
    return rest < NEIGHBORLY * skin || (rest < 1.1 * nearness->distance && nearness->closing < 0.25 * rest);
}

/* Not of unit length. Zero unless the body is a solid. */
static kerf_vec3 outwards_at(const kerf_soft_model *model, uint32_t particle) {
    if (model->body->form != KERF_FORM_SOLID) return VEC3_ZERO;
    kerf_vec3 around[4];
    for (size_t k = 0; k < 4; k++) {
        uint32_t neighbor = model->wings[particle / KERF_BLOCK].neighbors[k][particle % KERF_BLOCK];
        around[k] = kerf_row_vector(model->rows.places, neighbor / KERF_ROW_FLOATS);
    }
    return vec3_normalize(vec3_cross(vec3_sub(around[0], around[1]), vec3_sub(around[2], around[3])));
}

/* The face of a solid that a particle is nearest to, and whether it is behind that. */
typedef struct nearest_face {
    const kerf_soft_face *face;
    kerf_nearness way_out;
    double worth;
    bool behind;
} nearest_face;

/* Where faces meet, the one that it lies most squarely over tells its side. */
static void note_side(const finder *f, const kerf_soft_face *face, const kerf_nearness *nearness, kerf_vec3 front,
                      nearest_face *nearest) {
    double facing = vec3_dot(nearness->normal, front), worth = nearness->distance * (1 - 1e-3 * fabs(facing));
    if (f->own == f->other || worth >= nearest->worth) return;
    *nearest = (nearest_face){face, *nearness, worth, facing < 0 || nearness->distance < 0.01 * f->skin};
    nearest->way_out.normal = front;
    nearest->way_out.distance *= facing;
}

static void meet_particle(const finder *f, uint32_t particle) {
    const uint32_t own[3] = {particle, particle, particle};
    const bool solid = f->other->body->form == KERF_FORM_SOLID;
    kerf_box box = reaching(f, box_of(f, f->own, own, 1));
    pair_probe probe = {.one = figure_of(f, f->own, own, 1, VEC3_ZERO)};
    kerf_vec3 outwards = outwards_at(f->own, particle);
    nearest_face nearest = {.worth = HUGE_VAL};
    kerf_planes kept;
    kept.count = 0;
    for (const candidate *each = f->candidates; each < f->candidates + f->candidate_count; each++) {
        if (!box_overlap(&each->box, &box)) continue;
        const uint32_t *others = each->face->particles;
        if (f->own == f->other && (others[0] == particle || others[1] == particle || others[2] == particle)) continue;
        probe.other = figure_of(f, f->other, others, 3, f->offset);
        kerf_nearness nearness;
        measure_pair(&probe, 0, &nearness);
        if (solid) {
            const kerf_vec3 *at = probe.other.places;
            kerf_vec3 front = vec3_normalize(vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0])));
            if (vec3_dot(front, outwards) > 0.3) continue;
            note_side(f, each->face, &nearness, front, &nearest);
            if (vec3_dot(front, nearness.normal) <= 0) continue;
        }
        if (nearness.distance < 0.01 * f->skin || !kerf_may_touch(&nearness, f->room)) continue;
        if (are_neighbors(f, own, others, &nearness, f->skin)) continue;
        if (kerf_may_mislead(&nearness, f->skin)) kerf_approach(measure_pair, &probe, f->skin, &nearness);
        kerf_planes_offer(&kept, &nearness, (struct kerf_plane_source){.owner = each->face}, f->skin);
    }
    if (nearest.behind && !vec3_is_zero(nearest.way_out.normal)) {
        list_contact(f, own, nearest.face->particles, &nearest.way_out, f->skin);
        return;
    }
    for (size_t i = 0; i < kept.count; i++)
        list_contact(f, own, ((const kerf_soft_face *)kept.sources[i].owner)->particles, &kept.planes[i], f->skin);
}

static bool is_at_end(kerf_vec3 weights) { return real_min(weights.x, weights.y) < AT_END; }

static bool leads_inside(const kerf_soft_model *model, const uint32_t *ends, kerf_vec3 direction) {
    return vec3_dot(vec3_add(outwards_at(model, ends[0]), outwards_at(model, ends[1])), direction) < 0;
}

static void meet_edges(finder *f, const uint32_t own[3], const uint32_t others[3]) {
    if (f->own == f->other &&
        (own[0] == others[0] || own[0] == others[1] || own[1] == others[0] || own[1] == others[1]))
        return;
    pair_probe probe = {figure_of(f, f->own, own, 2, VEC3_ZERO), figure_of(f, f->other, others, 2, f->offset), true};
    bool own_flat = f->own->body->triangles.count, other_flat = f->other->body->triangles.count;
    double skin = f->skin * (own_flat && other_flat ? KERF_SEGMENT_SKIN : 1);
    /* Two ropes touch skin to skin. */
    if (!own_flat && !other_flat) skin = f->own->body->material.thickness + f->other->body->material.thickness;
    kerf_nearness nearness;
    measure_pair(&probe, 0, &nearness);
    if (nearness.distance < 0.01 * skin || !kerf_may_touch(&nearness, f->room + skin - f->skin)) return;
    if (are_neighbors(f, own, others, &nearness, skin)) return;
    if (kerf_may_mislead(&nearness, skin)) kerf_approach(measure_pair, &probe, skin, &nearness);
    if ((other_flat && is_at_end(nearness.weights)) || (own_flat && other_flat && is_at_end(nearness.other_weights)))
        return;
    if (leads_inside(f->own, own, vec3_negate(nearness.normal)) || leads_inside(f->other, others, nearness.normal))
        return;
    f->edge_budget--;
    list_contact(f, own, others, &nearness, skin);
}

/* A segment meets every edge of a triangle. Each other pair of edges is met from one side only. */
static void meet_face(finder *f, const kerf_soft_face *face) {
    kerf_box box = reaching(f, box_of(f, f->own, face->particles, 3));
    for (const candidate *each = f->candidates; each < f->candidates + f->candidate_count; each++) {
        bool crosses_all = kerf_face_is_segment(face) && !kerf_face_is_segment(each->face);
        uint32_t edges = crosses_all ? 7 : each->face->sharp;
        if (!edges || !box_overlap(&each->box, &box) || (f->own == f->other && each->face <= face)) continue;
        for (size_t pair = 0; pair < 9 && f->edge_budget; pair++) {
            size_t i = pair / 3, k = pair % 3;
            if (!(face->sharp >> i & edges >> k & 1)) continue;
            const uint32_t *a = face->particles, *b = each->face->particles;
            meet_edges(f, (uint32_t[3]){a[i], a[(i + 1) % 3], a[(i + 1) % 3]},
                       (uint32_t[3]){b[k], b[(k + 1) % 3], b[(k + 1) % 3]});
        }
    }
}

static void find_candidates(finder *f, const kerf_soft_leaf *leaf) {
    kerf_box box = reaching(f, *kerf_leaf_box(&f->own->tree, leaf));
    uint32_t node = 1;
    f->candidate_count = 0;
    for (const kerf_soft_leaf *near;
         f->candidate_count < MAX_FACES && (near = kerf_next_leaf(&f->other->tree, &box, &node));)
        for (uint32_t i = 0; i < near->face_count && f->candidate_count < MAX_FACES; i++) {
            candidate *added = &f->candidates[f->candidate_count];
            *added = (candidate){box_of(f, f->other, near->faces[i].particles, 3), &near->faces[i]};
            f->candidate_count += box_overlap(&added->box, &box);
        }
}

static void meet_body(finder *f, const kerf_soft_model *other) {
    const kerf_soft_body *a = f->own->body, *b = other->body;
    bool own_flat = a->triangles.count, other_flat = b->triangles.count;
    bool meets_edges = own_flat == other_flat ? a->id <= b->id : other_flat;
    f->other = other;
    f->offset = vec3_sub(b->origin, a->origin);
    f->skin = real_max(a->material.thickness, b->material.thickness);
    f->room = (own_flat || other_flat ? 1 : 2) * f->skin + real_min(kerf_soft_margin(f->own), kerf_soft_margin(other));
    /* Either may be stopped short by something else. */
    double stir = f->member->group->stir * f->steps * f->member->group->step;
    f->room += real_min(stir, real_min(f->own->gauge.spacing, other->gauge.spacing));
    f->friction = sqrt(a->material.friction * b->material.friction);
    kerf_box box = reaching(f, f->own->tree.boxes[f->bough->node]);
    if ((!other_flat && !meets_edges) || !box_overlap(&box, &other->tree.boxes[1])) return;
    for (uint32_t index = f->bough->first_leaf; index < f->bough->end_leaf; index++) {
        const kerf_soft_leaf *leaf = &f->own->tree.leaves[index];
        find_candidates(f, leaf);
        if (!f->candidate_count) continue;
        for (uint32_t i = 0; other_flat && i < leaf->own_count; i++) meet_particle(f, leaf->particles[i]);
        f->edge_budget = MAX_EDGE_CONTACTS;
        for (uint32_t i = 0; meets_edges && i < leaf->face_count; i++)
            if (leaf->faces[i].sharp) meet_face(f, &leaf->faces[i]);
    }
}

void kerf_find_mutual_contacts(const kerf_soft_member *member, kerf_bough *bough) {
    const kerf_soft_model *model = member->pass.model;
    bough->mutual.count = 0;
    if (!member->neighbor_count && !model->body->self_collision) return;
    finder f = {.member = member,
                .own = model,
                .bough = bough,
                .steps = member->pass.round_steps,
                .candidates = KERF_ARENA_NEW(&bough->scratch, candidate, MAX_FACES)};
    if (model->body->self_collision) meet_body(&f, model);
    for (size_t i = 0; i < member->neighbor_count; i++) meet_body(&f, member->neighbors[i]->pass.model);
}
