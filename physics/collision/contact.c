#include "collision/contact.h"

#include "collision/seams.h"
#include "collision/triangle.h"

enum { MAX_LOOKS = 4, GROUP = 8 };

#define ONE_PLANE 0.999 /* cosine: patches with normals this near are merged */
#define APART 5e-4      /* metres: a patch with a wider gap bears no load yet */
#define FLUSH 2e-3      /* metres, at most: a convex that reaches no further past a cap ends there */

void kerf_collision_scratch_free(kerf_collision_scratch *scratch) {
    kerf_array_free(scratch->of_a);
    kerf_array_free(scratch->of_b);
    kerf_array_free(scratch->found);
    kerf_array_free(scratch->points);
}

static kerf_vec3 path_within_reach(const kerf_contact_query *query) {
    return query->leeway.reach > query->leeway.margin ? query->leeway.path : VEC3_ZERO;
}

/* The normal of something round turns as it passes. If the path would bring the two together, this moves b on to where
 * they meet, or pass, and returns how far. */
static kerf_vec3 look_ahead(const kerf_contact_query *query, const kerf_collider *a, kerf_collider *b,
                            kerf_separation *separation) {
    const kerf_vec3 start = b->center;
    double share = 0, rounding = a->rounding + b->rounding;
    for (int round = 0; round < MAX_LOOKS && separation->distance > 0.01 * rounding; round++) {
        double closing = -vec3_dot(query->leeway.path, separation->normal);
        bool glancing = vec3_length(vec3_reject(query->leeway.path, separation->normal)) > 0.01 * rounding;
        if (!glancing || separation->distance >= closing * (1 - share)) break;
        share += separation->distance / closing;
        b->center = vec3_add_scaled(start, query->leeway.path, share);
        *separation = kerf_separate(a, b, separation->normal, HUGE_VAL);
    }
    return vec3_scale(query->leeway.path, share);
}

static void patch_ahead(const kerf_contact_query *query, const kerf_collider *a, const kerf_collider *b,
                        kerf_separation separation, double margin, kerf_patch *patch) {
    kerf_collider later = *b;
    kerf_vec3 lead = look_ahead(query, a, &later, &separation);
    kerf_patch_around(a, &later, &separation, margin, patch);
    patch->lead = lead;
    for (kerf_patch_point *point = patch->points; point < patch->points + patch->count; point++) {
        point->position = vec3_sub(point->position, lead);
        point->gap -= vec3_dot(lead, patch->normal);
    }
}

/* These two leave the patch empty, or fill it in. */
static kerf_separation touch_convex(const kerf_contact_query *query, const kerf_collider *a, const kerf_collider *b,
                                    kerf_vec3 hint, kerf_witness *witness, kerf_patch *patch) {
    kerf_separation separation = kerf_separate_again(a, b, hint, query->leeway.reach, witness);
    double margin = kerf_margin_along(&query->leeway, separation.normal);
    patch->count = 0;
    if (separation.distance > margin) return separation;

    kerf_vec3 face = query->smooth_rims ? kerf_skimmed_face(a, b, &separation, query->leeway.path) : VEC3_ZERO;
    if (!vec3_is_zero(face)) {
        kerf_patch_over_face(a, b, face, kerf_margin_along(&query->leeway, face), patch);
        separation.normal = face;
        separation.distance = 0; /* It held along another normal. */
    } else if (a->rounding + b->rounding > 0 &&
               separation.distance + vec3_dot(query->leeway.path, separation.normal) < 0 &&
               query->leeway.reach > query->leeway.margin) {
        patch_ahead(query, a, b, separation, margin, patch);
    } else {
        kerf_patch_around(a, b, &separation, margin, patch);
    }
    return separation;
}

static void touch_triangle(const kerf_contact_query *query, const kerf_collider *a, const kerf_collider *b,
                           kerf_found_patch *found) {
    kerf_vec3 side = kerf_triangle_side(a, b);
    kerf_separation separation;
    bool only_face = false;
    kerf_witness witness;
    if (!kerf_triangle_separates(a, b, side, &query->leeway, &separation, &witness)) {
        only_face = kerf_is_shallow(b, separation.distance) && kerf_lies_smooth(a, side);
        if (!only_face) separation = kerf_separate_again(a, b, side, query->leeway.reach, &witness);
    }
    double margin = kerf_margin_along(&query->leeway, separation.normal);
    found->patch.count = 0;
    if (separation.distance > margin) return;
    if (only_face || kerf_meets_seam(a, side, &separation))
        kerf_patch_over_face(a, b, side, kerf_margin_along(&query->leeway, side), &found->patch);
    else
        kerf_patch_around(a, b, &separation, margin, &found->patch);
    found->on_edge = vec3_dot(side, found->patch.normal) < 1 - 1e-9;
    found->on_a = separation.on_a;
}

/* An edge that lies behind the plane of a nearer patch can't be reached before that plane is. Kept, it would turn
 * aside what rolls towards it. */
static void drop_hidden_edges(kerf_found_patch *found, size_t count) {
    const kerf_found_patch *nearest = found;
    for (size_t i = 1; i < count; i++)
        if (found[i].gap < nearest->gap) nearest = &found[i];
    for (kerf_found_patch *edge = found; edge < found + count; edge++) {
        if (!edge->on_edge || edge->gap < real_max(nearest->gap, 0) + APART) continue;
        const kerf_patch_point *point = &nearest->patch.points[0];
        double height = vec3_dot(vec3_sub(edge->on_a, point->position), nearest->patch.normal) + point->gap;
        if (height < APART) edge->patch.count = 0;
    }
}

static void touch_elements(const kerf_contact_query *query, const kerf_collider *b, kerf_collision_scratch *scratch) {
    scratch->of_a.count = 0;
    kerf_bounds swept =
        bounds_swept(kerf_collider_bounds_in(b, &query->a), mat3_unapply(&query->a.rotation, path_within_reach(query)));
    kerf_elements_near(query->a.shape, bounds_grown(swept, query->leeway.margin), &scratch->of_a);
    kerf_elements_prefetch(query->a.shape, &scratch->of_a);
    size_t first = scratch->found.count;
    /* Made side by side, they wait for memory and for their square roots together. */
    kerf_collider group[GROUP];
    for (size_t i = 0, count = scratch->of_a.count; i < count; i++) {
        for (size_t k = 0; i % GROUP == 0 && k < GROUP && i + k < count; k++)
            kerf_collider_make(&group[k], &query->a, scratch->of_a.items[i + k]);
        const kerf_collider *a = &group[i % GROUP];
        kerf_found_patch *found = kerf_array_add(scratch->found);
        found->on_edge = false;
        if (a->convex)
            touch_convex(query, a, b, VEC3_ZERO, &(kerf_witness){0}, &found->patch);
        else
            touch_triangle(query, a, b, found);
        found->gap = kerf_patch_gap(&found->patch);
        found->element_a = a->element;
        found->element_b = b->element;
        scratch->found.count -= !found->patch.count;
    }
    if (scratch->found.count > first) drop_hidden_edges(scratch->found.items + first, scratch->found.count - first);
}

/* Grows with its area. */
static double spread_of(const kerf_patch *patch) {
    double most = 0;
    for (uint32_t k = 2; k < patch->count; k++) {
        kerf_vec3 corner = patch->points[0].position;
        most = real_max(most, vec3_length_squared(vec3_cross(vec3_sub(patch->points[k - 1].position, corner),
                                                             vec3_sub(patch->points[k].position, corner))));
    }
    return most;
}

/* Along the plane of a cut, each convex meets its own other half with a face, and that half's neighbours with a mere
 * edge or corner. The normals of those may point anywhere, even backwards, and would lock the two pieces together. So
 * where two convexes lie on either side of the widest patch's plane, that plane alone counts. */
static void drop_meshing_edges(const kerf_contact_query *query, kerf_found_patch *found, size_t count) {
    const kerf_patch *cap = NULL;
    double widest = 0, nearest = HUGE_VAL, flush = real_min(FLUSH, 0.1 * query->leeway.margin), sunk = 0;
    for (size_t i = 0; i < count; i++) nearest = real_min(nearest, found[i].gap);
    for (size_t i = 0; i < count; i++) {
        double spread = found[i].gap <= real_max(nearest, 0) + flush ? spread_of(&found[i].patch) : 0;
        cap = spread > widest ? &found[i].patch : cap;
        widest = real_max(spread, widest);
    }
    if (!cap) return;
    for (size_t i = 0; i < count; i++)
        if (vec3_dot(found[i].patch.normal, cap->normal) >= ONE_PLANE) sunk = real_min(sunk, found[i].gap);
    kerf_plane plane = {cap->normal, vec3_dot(cap->normal, cap->points[0].position) - cap->points[0].gap};
    for (kerf_found_patch *edge = found; edge < found + count; edge++) {
        if (vec3_dot(edge->patch.normal, plane.normal) >= ONE_PLANE) continue;
        kerf_collider a, b;
        kerf_collider_make(&a, &query->a, edge->element_a);
        kerf_collider_make(&b, &query->b, edge->element_b);
        if (plane_distance(plane, kerf_support(&a, plane.normal)) + a.rounding <= flush &&
            plane_distance(plane, kerf_support(&b, vec3_negate(plane.normal))) - b.rounding >= sunk - flush)
            edge->patch.count = 0;
    }
}

static bool same_material(const kerf_shape *shape, uint32_t one, uint32_t other) {
    const kerf_material *p = shape->parts[one].material, *q = shape->parts[other].material;
    return p == q || (p && q && p->friction == q->friction && p->restitution == q->restitution);
}

/* Moves the nearest patch that is left, with all that lie in its plane, into one. False if none is left. */
static bool merge_nearest(const kerf_contact_query *query, kerf_collision_scratch *scratch, kerf_patch *merged) {
    kerf_found_patch *found = scratch->found.items, *nearest = NULL;
    for (size_t i = 0; i < scratch->found.count; i++)
        if (found[i].patch.count && (!nearest || found[i].gap < nearest->gap)) nearest = &found[i];
    if (!nearest) return false;

    *merged = nearest->patch;
    scratch->points.count = 0;
    for (size_t i = 0; i < scratch->found.count; i++) {
        kerf_patch *patch = &found[i].patch;
        if (patch != &nearest->patch && (vec3_dot(patch->normal, merged->normal) < ONE_PLANE ||
                                         !same_material(query->a.shape, patch->part_a, merged->part_a) ||
                                         !same_material(query->b.shape, patch->part_b, merged->part_b)))
            continue;
        for (uint32_t k = 0; k < patch->count; k++) kerf_array_push(scratch->points, patch->points[k]);
        patch->count = 0;
    }
    if (scratch->points.count > merged->count) kerf_patch_choose(merged, scratch->points.items, scratch->points.count);
    return true;
}

void kerf_convexes_near(const kerf_placed *a, const kerf_placed *b, double reach, kerf_collision_scratch *scratch) {
    scratch->of_b.count = 0;
    if (b->shape->convex_count == 1) {
        kerf_array_push(scratch->of_b, 0);
        return;
    }
    mat3 turn = mat3_multiply(mat3_transpose(b->rotation), a->rotation);
    kerf_vec3 origin = mat3_unapply(&b->rotation, vec3_sub(a->origin, b->origin));
    kerf_elements_near(b->shape, bounds_grown(bounds_placed(a->shape->bounds, &turn, origin), reach), &scratch->of_b);
}

void kerf_contact_find(const kerf_contact_query *query, kerf_collision_scratch *scratch, kerf_contact *contact) {
    kerf_collider a, b;
    if (query->a.shape->convex_count == 1 && query->b.shape->convex_count == 1) {
        kerf_collider_make(&a, &query->a, 0);
        kerf_collider_make(&b, &query->b, 0);
        contact->witness = query->witness;
        kerf_separation separation = touch_convex(query, &a, &b, query->hint, &contact->witness, &contact->patches[0]);
        contact->count = contact->patches[0].count ? 1 : 0;
        contact->clearance = separation.distance;
        contact->axis = separation.normal;
        return;
    }

    contact->count = 0;
    contact->clearance = query->leeway.margin;
    contact->axis = VEC3_ZERO;
    contact->witness = (kerf_witness){0};
    scratch->found.count = 0;
    kerf_convexes_near(&query->a, &query->b, query->leeway.reach, scratch);
    for (size_t i = 0; i < scratch->of_b.count; i++) {
        kerf_collider_make(&b, &query->b, scratch->of_b.items[i]);
        touch_elements(query, &b, scratch);
    }
    if (query->siblings) drop_meshing_edges(query, scratch->found.items, scratch->found.count);
    while (contact->count < KERF_MAX_PATCHES && merge_nearest(query, scratch, &contact->patches[contact->count]))
        contact->count++;
}
