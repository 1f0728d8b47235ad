/* Turns a body's material into springs along its edges, whose stiffness doesn't depend on the resolution. */
#include "base/sort.h"
#include "soft/solver/model.h"

#define DEFAULT_SHEAR 1e-3  /* of the stretch */
#define LEAST_WEIGHT 0.1    /* of the stretch, for an edge that is no diagonal */
#define GREATEST_WEIGHT 1e4 /* for an edge across a sliver */
#define SHORTEST 1e-9       /* metres */

kerf_seams kerf_seams_of(const kerf_soft_body *body, kerf_arena *scratch) {
    size_t count = 3 * body->triangles.count;
    kerf_keyed *order = KERF_ARENA_NEW(scratch, kerf_keyed, count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *particles = body->triangles.items[i / 3].particles;
        uint64_t a = particles[i % 3], b = particles[(i + 1) % 3];
        order[i] = (kerf_keyed){a < b ? a << 32 | b : b << 32 | a, (uint32_t)i};
    }
    kerf_sort(order, count, scratch);
    kerf_seams seams = {KERF_ARENA_NEW(scratch, kerf_seam, count), 0};
    for (size_t first = 0, end; first < count; first = end) {
        kerf_seam seam = {
            {(uint32_t)(order[first].key >> 32), (uint32_t)order[first].key}, {order[first].index, KERF_NONE}, false};
        for (end = first + 1; end < count && order[end].key == order[first].key; end++) {
            seam.corners[1] = order[end].index;
            seam.repeated = end > first + 1;
            seams.items[seams.count++] = seam;
        }
        if (end == first + 1) seams.items[seams.count++] = seam;
    }
    return seams;
}

kerf_vec3 kerf_rest_normal(const kerf_soft_body *body, size_t triangle) {
    const uint32_t *corners = body->triangles.items[triangle].particles;
    kerf_vec3 first = kerf_rest_of(body, corners[0]);
    return vec3_cross(vec3_sub(kerf_rest_of(body, corners[1]), first), vec3_sub(kerf_rest_of(body, corners[2]), first));
}

double kerf_rest_volume(const kerf_soft_body *body) {
    double sum = 0;
    for (size_t i = 0; i < body->triangles.count; i++) {
        kerf_vec3 corner = kerf_rest_of(body, body->triangles.items[i].particles[0]);
        sum += vec3_dot(kerf_rest_normal(body, i), vec3_sub(corner, kerf_rest_of(body, 0)));
    }
    return sum / 6;
}

static double rest_distance(const kerf_soft_body *body, const uint32_t ends[2]) {
    return vec3_distance(kerf_rest_of(body, ends[0]), kerf_rest_of(body, ends[1]));
}

static double total_mass(const kerf_soft_body *body) {
    double mass = 0;
    for (size_t i = 0; i < body->particles.count; i++) mass += body->particles.items[i].mass;
    return mass;
}

typedef struct weave {
    double stretch, shear, tension; /* N/m */
} weave;

static weave weave_of(const kerf_soft_body *body) {
    double area = SHORTEST * SHORTEST;
    for (size_t i = 0; i < body->triangles.count; i++) area += 0.5 * vec3_length(kerf_rest_normal(body, i));
    weave cloth = {body->material.stretch, body->material.shear, 0};
    if (cloth.stretch == 0) cloth.stretch = KERF_TAUT_SPEED * KERF_TAUT_SPEED * total_mass(body) / area;
    if (cloth.shear == 0) cloth.shear = DEFAULT_SHEAR * cloth.stretch;
    /* A balloon's shape is the blown-up one, so its skin starts with the tension that bears the pressure. */
    if (body->form == KERF_FORM_BALLOON)
        cloth.tension = 1.5 * body->material.pressure * real_max(kerf_rest_volume(body), 0) / area;
    return cloth;
}

/* An even tension gives an edge half the cotangents of the angles across from it. That is nothing for the diagonal of
 * a rectangle, which bears the shear instead. */
static kerf_strand strand_along(const kerf_soft_body *body, const kerf_seam *seam, const weave *cloth) {
    double length = rest_distance(body, seam->ends), weight = 0, area = 0;
    bool diagonal = seam->corners[1] != KERF_NONE;
    for (size_t side = seam->repeated; side < 2 && seam->corners[side] != KERF_NONE; side++) {
        kerf_vec3 apex = kerf_rest_of(body, kerf_particle_across(body, seam->corners[side]));
        kerf_vec3 u = vec3_sub(kerf_rest_of(body, seam->ends[0]), apex);
        kerf_vec3 v = vec3_sub(kerf_rest_of(body, seam->ends[1]), apex);
        double twice_area = real_max(vec3_length(vec3_cross(u, v)), SHORTEST * SHORTEST);
        weight += 0.5 * real_clamp(vec3_dot(u, v) / twice_area, -GREATEST_WEIGHT, GREATEST_WEIGHT);
        area += 0.5 * twice_area;
        diagonal &= length >= real_max(vec3_length(u), vec3_length(v));
    }
    double stiffness = cloth->stretch * real_max(weight, diagonal ? 0 : LEAST_WEIGHT);
    if (diagonal) stiffness = real_max(stiffness, cloth->shear * real_min(length * length / area, GREATEST_WEIGHT));
    return (kerf_strand){.ends = {seam->ends[0], seam->ends[1]},
                         .element = seam->corners[seam->repeated],
                         .length = length,
                         .stiffness = stiffness,
                         .tension = cloth->tension * real_clamp(weight, -10, 10) * length};
}

static void add_segments(const kerf_soft_body *body, kerf_strands *strands) {
    double length = SHORTEST, stretch = body->material.stretch;
    for (size_t i = 0; i < body->segments.count; i++) length += body->segments.items[i].length;
    if (stretch == 0) stretch = KERF_TAUT_SPEED * KERF_TAUT_SPEED * total_mass(body) / length;
    for (uint32_t i = 0; i < body->segments.count; i++) {
        const kerf_segment *segment = &body->segments.items[i];
        kerf_strand strand = {{segment->particles[0], segment->particles[1]}, i, segment->length, HUGE_VAL, 0};
        if (body->form == KERF_FORM_ROPE) strand.stiffness = stretch / real_max(strand.length, SHORTEST);
        if (body->form == KERF_FORM_FRAME) strand.length = rest_distance(body, strand.ends);
        if (body->form == KERF_FORM_FRAME && segment->stiffness > 0) strand.stiffness = segment->stiffness;
        kerf_array_push(*strands, strand);
    }
}

static void add_flat_tetrahedra(const kerf_soft_body *body, kerf_strands *strands) {
    for (size_t i = 0; i < body->tetrahedra.count; i++) {
        if (kerf_tetrahedron_form_of(body, i).quality >= KERF_LEAST_QUALITY) continue;
        const uint32_t *corners = body->tetrahedra.items[i].particles;
        double longest = SHORTEST;
        size_t first = strands->count;
        for (size_t a = 0; a < 3; a++)
            for (size_t b = a + 1; b < 4; b++) {
                kerf_strand strand = {.ends = {corners[a], corners[b]}, .element = KERF_NONE};
                strand.length = rest_distance(body, strand.ends);
                longest = real_max(longest, strand.length);
                kerf_array_push(*strands, strand);
            }
        while (first < strands->count)
            strands->items[first++].stiffness = 0.01 * body->material.youngs_modulus * longest;
    }
}

kerf_strands kerf_strands_of(const kerf_soft_body *body, const kerf_seams *seams) {
    kerf_strands strands = {0};
    if (kerf_form_is_sheet(body->form)) {
        weave cloth = weave_of(body);
        for (size_t i = 0; i < seams->count; i++)
            kerf_array_push(strands, strand_along(body, &seams->items[i], &cloth));
    } else if (body->form == KERF_FORM_SOLID) {
        add_flat_tetrahedra(body, &strands);
    } else {
        add_segments(body, &strands);
    }
    return strands;
}
