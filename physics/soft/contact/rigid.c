/* Finds the rigid bodies near a bough, and its particles' contacts with them. */
#include "base/sort.h"
#include "soft/contact/rigid_search.h"

enum { CONTACTS_FOR_A_FACE = 12 };

#define ROUNDING 1e-5 /* well over what a few operations on floats lose, as a share */

#define MOVER_PARTING                                                                                                  \
    1.0 /* m/s, at least: cloth between a load and the ground bears more, the faster it is pushed out */

/* A particle's contact with a body that it can't move. */
typedef struct footing {
    uint32_t particle;
    vec3f normal, slide;
    float offset, parting, friction;
} footing;

typedef struct finder {
    kerf_rigid_search search;
    kerf_soft_obstacle *obstacles;
    size_t obstacle_count;
    double margin, stir; /* metres */
    kerf_planes kept[KERF_LEAF_PARTICLES];
    /* The nth contact of each particle goes in the nth list, so no list has a particle twice. */
    footing *footings[KERF_PARTICLE_PLANES];
    size_t footing_counts[KERF_PARTICLE_PLANES];
} finder;

static void add_obstacle(finder *f, const kerf_body *body, kerf_mover *mover, kerf_bounds wanted) {
    const kerf_soft_body *soft = f->search.model->body;
    if (!kerf_soft_meets(soft, body)) return;
    kerf_soft_obstacle *obstacle = &f->obstacles[f->obstacle_count];
    kerf_course course = kerf_round_course(f->search.member->group, body, mover, soft->origin);
    course.velocity = vec3_scale(course.velocity, f->search.steps);
    course.spin = vec3_scale(course.spin, f->search.steps);
    kerf_pose pose = {vec3_sub(course.center, quat_rotate(course.rotation, course.pivot)), course.rotation};
    *obstacle = (kerf_soft_obstacle){.body = body,
                                     .mover = mover,
                                     .course = course,
                                     .placed = kerf_place(body->shape, pose),
                                     .still = !mover && vec3_is_zero(course.velocity) && vec3_is_zero(course.spin)};
    kerf_bounds standing = bounds_placed(body->shape->bounds, &obstacle->placed.rotation, pose.position);
    obstacle->bounds = bounds_grown(bounds_swept(standing, vec3_scale(course.velocity, 1.5)),
                                    real_min(vec3_length(course.spin), 2) * course.spin_radius);
    f->obstacle_count += bounds_overlap(obstacle->bounds, wanted);
}

/* The movers, then all others by id. */
static void find_obstacles(finder *f) {
    const kerf_soft_group *group = f->search.member->group;
    const kerf_dynamics *dynamics = &group->world->dynamics;
    kerf_bough *bough = f->search.bough;
    kerf_bounds wanted =
        bounds_grown(box_bounds(f->search.model->tree.boxes[bough->node]), f->search.thickness + f->margin + f->stir);
    kerf_box box = box_from_bounds(kerf_bounds_moved(wanted, f->search.model->body->origin));
    bough->near.count = 0;
    for (size_t tree = 0; tree < 2; tree++) kerf_box_tree_query(&dynamics->trees[tree], box, &bough->near);
    f->obstacles = KERF_ARENA_NEW(&bough->scratch, kerf_soft_obstacle, group->mover_count + bough->near.count);
    for (size_t i = 0; i < group->mover_count; i++) {
        kerf_mover *mover = &group->movers[i];
        kerf_vec3 center = vec3_add(vec3_sub(mover->body->center, f->search.model->body->origin), mover->shift);
        double reach = mover->body->radius + 1.5 * f->search.steps * vec3_length(mover->pace);
        if (bounds_overlap(bounds_around(center, vec3_splat(reach)), wanted))
            add_obstacle(f, mover->body, mover, wanted);
    }
    kerf_keyed *order = KERF_ARENA_NEW(&bough->scratch, kerf_keyed, bough->near.count);
    for (size_t i = 0; i < bough->near.count; i++)
        order[i] = (kerf_keyed){dynamics->bodies.items[bough->near.items[i]].id, bough->near.items[i]};
    kerf_sort(order, bough->near.count, &bough->scratch);
    for (size_t i = 0; i < bough->near.count; i++)
        if (!kerf_mover_find(group, order[i].key))
            add_obstacle(f, &dynamics->bodies.items[order[i].index], NULL, wanted);
}

typedef struct particle_probe {
    const kerf_collider *element;
    kerf_soft_corner corner;
} particle_probe;

static kerf_nearness nearness_of(const kerf_soft_corner *corner, double time) {
    kerf_vec3 place = vec3_add_scaled(corner->place, corner->path, time);
    double closing = -vec3_dot(corner->normal, corner->path);
    return (kerf_nearness){.normal = corner->normal,
                           .point = vec3_add_scaled(place, corner->normal, -corner->distance),
                           .distance = corner->distance + closing * time,
                           .closing = closing,
                           .travel = vec3_length(corner->path)};
}

static void measure_particle(void *context, double time, kerf_nearness *nearness) {
    particle_probe *probe = context;
    kerf_soft_corner *corner = &probe->corner;
    corner->distance =
        kerf_distance_beside(probe->element, vec3_add_scaled(corner->place, corner->path, time), &corner->normal);
    *nearness = nearness_of(corner, time);
}

static inline void meet_particle(finder *f, uint32_t index) {
    const kerf_rigid_search *s = &f->search;
    const kerf_soft_corner *corner = &s->corners[index];
    double room = s->thickness + s->slack, beyond = corner->distance - room;
    if (beyond > 0 && beyond * beyond > 2.25 * vec3_length_squared(corner->path)) return;
    kerf_nearness nearness = nearness_of(corner, 0);
    uint32_t particle = s->leaf->particles[index];
    if (!kerf_may_touch(&nearness, room) || kerf_is_held_by(s, particle)) return;
    if (!s->obstacle->mover && s->model->rows.shifts[particle].w == 0) return;
    if (kerf_may_mislead(&nearness, s->thickness))
        kerf_approach(measure_particle, &(particle_probe){&s->element, *corner}, s->thickness, &nearness);
    struct kerf_plane_source source = {s->obstacle->still ? NULL : s->obstacle, s->obstacle, s->friction};
    kerf_planes_offer(&f->kept[index], &nearness, source, s->thickness);
}

static inline void place_corner(const kerf_rigid_search *s, uint32_t index) {
    kerf_soft_corner *corner = &s->corners[index];
    corner->place = kerf_row_vector(s->model->rows.places, s->leaf->particles[index]);
    corner->path = vec3_scale(kerf_row_vector(s->model->rows.paces, s->leaf->particles[index]), s->steps);
    if (!s->obstacle->still) corner->path = vec3_sub(corner->path, kerf_obstacle_path(s->obstacle, corner->place));
}

static inline void measure_corner(const kerf_rigid_search *s, kerf_soft_corner *corner) {
    corner->distance = kerf_distance_beside(&s->element, corner->place, &corner->normal);
}

static inline float square_of(float x, float y, float z) { return x * x + y * y + z * z; }

/* A bit for each of the leaf's own particles, but for those that the ball around the element shows meet_particle would
 * pass over. */
static unsigned particles_near(const kerf_rigid_search *s, kerf_bounds leaf_bounds) {
    if (!s->element.convex) return (1U << s->leaf->own_count) - 1;
    double room = s->element.convex->outer_radius + s->thickness + s->slack;
    if (!s->obstacle->still) {
        const kerf_course *course = &s->obstacle->course;
        double arm = vec3_distance(bounds_center(leaf_bounds), course->center) + vec3_length(bounds_half(leaf_bounds));
        room += 1.5 * (vec3_length(course->velocity) + vec3_length(course->spin) * arm);
    }
    const vec3f center = vec3_narrow(s->element.center);
    const float least = (float)(room + ROUNDING * (room + vec3_largest(vec3_abs(s->element.center)))),
                ahead = (float)((1.5 + ROUNDING) * s->steps);
    unsigned near = 0;
    for (uint32_t i = 0; i < s->leaf->own_count; i++) {
        vec3f at = s->model->rows.places[s->leaf->particles[i]].v, pace = s->model->rows.paces[s->leaf->particles[i]].v;
        float reach = least + ahead * sqrtf(square_of(pace.x, pace.y, pace.z));
        near |= (unsigned)!(square_of(at.x - center.x, at.y - center.y, at.z - center.z) > reach * reach) << i;
    }
    return near;
}

static void meet_element(finder *f, kerf_bounds leaf_bounds) {
    kerf_rigid_search *s = &f->search;
    const kerf_soft_obstacle *obstacle = s->obstacle;
    s->slack = f->margin + (obstacle->mover ? 0 : real_max(f->stir - s->element.inner_radius, 0));
    kerf_vec3 normal;
    double distance = kerf_distance_beside(&s->element, bounds_center(leaf_bounds), &normal);
    if (distance - vec3_dot(vec3_abs(normal), bounds_half(leaf_bounds)) > s->thickness + s->slack) return;

    s->friction = sqrt(s->model->body->material.friction *
                       kerf_body_material(obstacle->body, kerf_collider_part(&s->element))->friction);
    if (kerf_element_is_blunt(s)) {
        unsigned near = particles_near(s, leaf_bounds);
        for (unsigned left = near; left; left &= left - 1) place_corner(s, (uint32_t)__builtin_ctz(left));
        for (unsigned left = near; left; left &= left - 1) measure_corner(s, &s->corners[__builtin_ctz(left)]);
        for (unsigned left = near; left; left &= left - 1) meet_particle(f, (uint32_t)__builtin_ctz(left));
        return;
    }
    for (uint32_t i = 0; i < s->leaf->particle_count; i++) place_corner(s, i);
    for (uint32_t i = 0; i < s->leaf->particle_count; i++) measure_corner(s, &s->corners[i]);
    for (uint32_t i = 0; i < s->leaf->own_count; i++) meet_particle(f, i);
    kerf_meet_faces(s);
}

/* `bounds` are the leaf's. They are widened by the obstacle's motion, and its elements then stand still. */
static void meet_obstacle(finder *f, kerf_bounds bounds) {
    kerf_rigid_search *s = &f->search;
    const kerf_course *course = &s->obstacle->course;
    const kerf_placed *placed = &s->obstacle->placed;
    if (!s->obstacle->still) {
        double arm = vec3_distance(bounds_center(bounds), course->center) + vec3_length(bounds_half(bounds));
        bounds = bounds_grown(bounds_swept(bounds, vec3_scale(course->velocity, -1.5)),
                              real_min(vec3_length(course->spin), 2) * real_min(arm, course->spin_radius));
    }
    kerf_indices *elements = &s->bough->elements;
    elements->count = 0;
    if (placed->shape->convex_count == 1) {
        kerf_array_push(*elements, 0);
    } else {
        mat3 back = mat3_transpose(placed->rotation);
        kerf_bounds wide = bounds_grown(bounds, s->thickness + f->margin + (s->obstacle->mover ? 0 : f->stir));
        kerf_elements_near(placed->shape, bounds_placed(wide, &back, vec3_negate(mat3_apply(&back, placed->origin))),
                           elements);
    }
    for (size_t i = 0; i < elements->count; i++) {
        kerf_collider_make(&s->element, placed, elements->items[i]);
        meet_element(f, bounds);
    }
}

void kerf_list_rigid_contact(const kerf_rigid_search *search, const kerf_soft_obstacle *obstacle, kerf_contact_end end,
                             const kerf_nearness *nearness, double skin, double friction) {
    const kerf_soft_rows *rows = &search->model->rows;
    kerf_rigid_contact contact = {.end = end, .mover = obstacle->mover, .own_mobility = kerf_end_mobility(&end, rows)};
    kerf_contact_plane *plane = &contact.plane;
    kerf_vec3 apart = kerf_end_blend(&end, rows->shifts);
    *plane = (kerf_contact_plane){.normal = nearness->normal,

                                  .friction = friction,
                                  .mobility = contact.own_mobility};
    double parting = kerf_parting_speed(skin - nearness->distance);
    if (obstacle->mover) {
        contact.arm = vec3_sub(nearness->point, obstacle->course.center);
        apart = vec3_sub(apart, kerf_mover_moved(obstacle->mover, contact.arm));
        plane->mobility += kerf_mover_response(obstacle->mover, contact.arm, plane->normal);

        parting = real_max(parting, MOVER_PARTING);
    } else {
        contact.arm = vec3_scale(kerf_obstacle_path(obstacle, nearness->point), 1 / search->steps);
        search->bough->grounded = true;
    }
    plane->parting = parting * search->member->group->step;
    plane->offset = nearness->distance - skin - vec3_dot(plane->normal, apart);
    if (plane->mobility > 1e-20 && end.count) kerf_array_push(search->bough->rigid, contact);
}

static void list_particle(finder *f, uint32_t index) {
    const kerf_rigid_search *s = &f->search;
    uint32_t particle = s->leaf->particles[index];
    kerf_planes *kept = &f->kept[index];
    for (size_t i = 0, rank = 0; i < kept->count; i++) {
        const kerf_soft_obstacle *obstacle = kept->sources[i].owner;
        const kerf_nearness *plane = &kept->planes[i];
        if (obstacle->mover) {
            kerf_contact_end end = {{particle}, 1, {1}};
            kerf_list_rigid_contact(s, obstacle, end, plane, s->thickness, kept->sources[i].friction);
            continue;
        }
        double gap = plane->distance - s->thickness;
        footing *added = &f->footings[rank][f->footing_counts[rank]++];
        *added = (footing){.particle = particle,
                           .normal = vec3_narrow(plane->normal),
                           .offset =
                               (float)(gap - vec3_dot(plane->normal, kerf_row_vector(s->model->rows.shifts, particle))),
                           .parting = (float)(kerf_parting_speed(-gap) * s->member->group->step),
                           .friction = (float)kept->sources[i].friction};
        if (!obstacle->still)
            added->slide = vec3_narrow(vec3_scale(kerf_obstacle_path(obstacle, plane->point), 1 / s->steps));
        rank++;
    }
    kept->count = 0;
}

static void meet_leaf(finder *f, const kerf_soft_leaf *leaf) {
    kerf_rigid_search *s = &f->search;
    kerf_bounds bounds = box_bounds(*kerf_leaf_box(&s->model->tree, leaf));
    kerf_bounds wanted = bounds_grown(bounds, s->thickness + f->margin + f->stir);
    s->leaf = leaf;
    s->face_budget = CONTACTS_FOR_A_FACE * ((size_t)leaf->face_count + KERF_LEAF_PARTICLES);
    for (s->obstacle = f->obstacles; s->obstacle < f->obstacles + f->obstacle_count; s->obstacle++)
        if (bounds_overlap(s->obstacle->bounds, wanted)) meet_obstacle(f, bounds);
    for (uint32_t i = 0; i < leaf->own_count; i++)
        if (f->kept[i].count) list_particle(f, i);
}

/* Each bough has a spare row of its own. */
static void pack_footings(const finder *f, const footing *footings, size_t count) {
    const kerf_soft_model *model = f->search.model;
    kerf_bough *bough = f->search.bough;
    size_t spare = model->rows.group_count * KERF_BLOCK + (size_t)(bough - model->tree.boughs);
    const footing nothing = {.particle = (uint32_t)spare};
    for (size_t first = 0; first < count; first += KERF_BLOCK) {
        kerf_ground_block *block = kerf_array_add(bough->ground);
        for (size_t lane = 0; lane < KERF_BLOCK; lane++) {
            const footing *one = first + lane < count ? &footings[first + lane] : &nothing;
            block->particles[lane] = one->particle * KERF_ROW_FLOATS;
            kerf_lane_put(block->normal, lane, vec3_widen(one->normal));
            kerf_lane_put(block->slide, lane, vec3_widen(one->slide));
            block->offset[lane] = one->offset;
            block->parting[lane] = one->parting;
            block->friction[lane] = one->friction;
        }
        bough->grounded = true;
    }
}

void kerf_find_rigid_contacts(const kerf_soft_member *member, kerf_bough *bough) {
    const kerf_soft_model *model = member->pass.model;
    const kerf_soft_group *group = member->group;
    double time = member->pass.round_steps * group->step;
    finder f;
    f.search = (kerf_rigid_search){.member = member,
                                   .model = model,
                                   .bough = bough,
                                   .thickness = model->body->material.thickness,
                                   .steps = member->pass.round_steps};
    f.margin = kerf_soft_margin(model) + vec3_length(group->world->dynamics.settings.gravity) * time * time;
    f.stir = real_min(group->stir * time, model->gauge.extent);
    f.obstacle_count = bough->ground.count = bough->rigid.count = 0;
    find_obstacles(&f);
    if (!f.obstacle_count) return;

    const kerf_soft_leaf *first = model->tree.leaves + bough->first_leaf, *end = model->tree.leaves + bough->end_leaf;
    uint32_t most = 0;
    for (const kerf_soft_leaf *leaf = first; leaf < end; leaf++)
        most = leaf->particle_count > most ? leaf->particle_count : most;
    f.search.corners = KERF_ARENA_NEW(&bough->scratch, kerf_soft_corner, most);
    for (size_t i = 0; i < KERF_LEAF_PARTICLES; i++) f.kept[i].count = 0;
    for (size_t rank = 0; rank < KERF_PARTICLE_PLANES; rank++) {
        f.footings[rank] = KERF_ARENA_NEW(&bough->scratch, footing, (size_t)(end - first) * KERF_LEAF_PARTICLES);
        f.footing_counts[rank] = 0;
    }
    for (const kerf_soft_leaf *leaf = first; leaf < end; leaf++) meet_leaf(&f, leaf);
    for (size_t rank = KERF_PARTICLE_PLANES; rank--;) pack_footings(&f, f.footings[rank], f.footing_counts[rank]);
}
