#include "soft/topology/draft.h"

/* A solid's triangles are the facets on its border, in their order. */
static void mark_skin(kerf_draft *draft) {
    kerf_simplices simplices = kerf_draft_simplices(draft);
    const uint32_t *across = kerf_simplices_across(&simplices, draft->arena);
    const kerf_indices *caps = &draft->body->caps;
    for (uint32_t corner = 0, triangle = 0, next = 0; corner < 4 * simplices.count; corner++) {
        if (across[corner] != corner) continue;
        if (next < caps->count && caps->items[next] == triangle)
            next++;
        else
            draft->elements.items[corner / 4].skin |= (uint8_t)(1U << corner % 4);
        triangle++;
    }
}

kerf_draft kerf_draft_of(const kerf_soft_body *body, const kerf_uvs *uvs, double grain, kerf_arena *arena) {
    kerf_draft draft = {.body = body, .order = kerf_soft_order(body), .grain = grain, .arena = arena};
    kerf_array_resize(draft.points, body->particles.count);
    for (size_t i = 0; i < body->particles.count; i++) {
        const kerf_particle *particle = &body->particles.items[i];
        draft.points.items[i] = (kerf_draft_point){.position = vec3_widen(particle->position),
                                                   .rest = vec3_widen(particle->rest),
                                                   .velocity = vec3_widen(particle->velocity),
                                                   .uv = uvs->count ? uvs->items[i] : (kerf_uv){0}};
    }
    for (size_t i = 0; i < body->holds.count && draft.points.count; i++) {
        kerf_draft_point *point = &draft.points.items[body->holds.items[i].particle];
        point->hold = body->holds.items[i];
        point->held = true;
    }
    kerf_array_resize(draft.elements, kerf_soft_element_count(body));
    for (uint32_t i = 0; i < draft.elements.count; i++) {
        draft.elements.items[i] = (kerf_draft_element){.source = i};
        memcpy(draft.elements.items[i].corners, kerf_soft_element(body, i), draft.order * sizeof(uint32_t));
    }
    if (draft.order == 4) mark_skin(&draft);
    return draft;
}

void kerf_draft_free(kerf_draft *draft) {
    kerf_array_free(draft->points);
    kerf_array_free(draft->elements);
}

kerf_simplices kerf_draft_simplices(kerf_draft *draft) {
    kerf_simplices simplices = {KERF_ARENA_NEW(draft->arena, uint32_t, draft->elements.count * draft->order), 0,
                                draft->order, (uint32_t)draft->points.count};
    for (size_t i = 0; i < draft->elements.count; i++) {
        kerf_draft_element element = draft->elements.items[i];
        if (element.gone) continue;
        memcpy(simplex_corners(&simplices, simplices.count), element.corners, draft->order * sizeof(uint32_t));
        draft->elements.items[simplices.count++] = element;
    }
    draft->elements.count = simplices.count;
    return simplices;
}

void kerf_draft_rests(const kerf_draft *draft, const uint32_t *corners, kerf_vec3 points[4]) {
    for (uint32_t k = 0; k < draft->order; k++) points[k] = draft->points.items[corners[k]].rest;
}

double kerf_draft_measure(const kerf_draft *draft, kerf_vec3 *velocity) {
    double total = 0;
    kerf_vec3 sum = VEC3_ZERO, rests[4] = {0};
    for (size_t i = 0; i < draft->elements.count; i++) {
        const kerf_draft_element *element = &draft->elements.items[i];
        if (element->gone) continue;
        kerf_draft_rests(draft, element->corners, rests);
        double measure = fabs(kerf_simplex_measure(rests, draft->order));
        total += measure;
        for (uint32_t k = 0; k < draft->order; k++)
            sum = vec3_add_scaled(sum, draft->points.items[element->corners[k]].velocity, measure);
    }
    *velocity = total > 0 ? vec3_scale(sum, 1 / (draft->order * total)) : VEC3_ZERO;
    return total;
}

static void write_caps(const kerf_draft *draft, const kerf_simplices *simplices, kerf_soft_body *body) {
    const uint32_t *across = kerf_simplices_across(simplices, draft->arena);
    for (uint32_t corner = 0, triangle = 0; corner < 4 * simplices->count; corner++) {
        if (across[corner] != corner) continue;
        if (!(draft->elements.items[corner / 4].skin >> corner % 4 & 1)) kerf_array_push(body->caps, triangle);
        triangle++;
    }
}

static void write_elements(const kerf_draft *draft, const kerf_simplices *simplices, kerf_soft_body *body) {
    for (size_t i = 0; i < simplices->count && draft->order != 3; i++) {
        const kerf_draft_element *element = &draft->elements.items[i];
        if (draft->order == 4) {
            kerf_array_push(body->tetrahedra, draft->body->tetrahedra.items[element->source]);
        } else {
            kerf_segment segment = draft->body->segments.items[element->source];
            const kerf_draft_point *points = draft->points.items;
            if (element->touched)
                segment.length =
                    (float)vec3_distance(points[element->corners[0]].rest, points[element->corners[1]].rest);
            kerf_array_push(body->segments, segment);
        }
        memcpy(kerf_soft_element(body, i), simplex_corners(simplices, i), draft->order * sizeof(uint32_t));
    }
    if (draft->order == 2) return;
    kerf_simplices surface = draft->order == 4 ? kerf_tetrahedra_surface(simplices, draft->arena) : *simplices;
    kerf_soft_set_triangles(body, surface.corners, surface.count);
    if (draft->order == 4) write_caps(draft, simplices, body);
}

kerf_remake kerf_draft_finish(kerf_draft *draft, bool mapped, double mass, kerf_vec3 velocity) {
    kerf_vec3 drift;
    kerf_draft_measure(draft, &drift);
    drift = vec3_sub(velocity, drift);
    kerf_simplices simplices = kerf_draft_simplices(draft);
    const uint32_t *origins = kerf_simplices_compact(&simplices, draft->arena);
    kerf_remake made = {.body.form = draft->body->form == KERF_FORM_BALLOON ? KERF_FORM_CLOTH : draft->body->form,
                        .kept_share = 1,
                        .lips = KERF_ARENA_NEW(draft->arena, int8_t, simplices.vertex_count)};
    for (uint32_t i = 0; i < simplices.vertex_count; i++) {
        const kerf_draft_point *point = &draft->points.items[origins[i]];
        kerf_array_push(made.body.particles, (kerf_particle){.position = vec3_narrow(point->position),
                                                             .velocity = kerf_soft_bounded_velocity(
                                                                 vec3_add_scaled(point->velocity, drift, !point->held)),
                                                             .rest = vec3_narrow(point->rest)});
        if (mapped) kerf_array_push(made.uvs, point->uv);
        if (point->held) kerf_array_push(made.body.holds, (kerf_hold){i, point->hold.body, point->hold.point});
        made.lips[i] = point->lip;
    }
    write_elements(draft, &simplices, &made.body);
    kerf_soft_spread_mass(&made.body, mass);
    return made;
}
