#include "soft/contact/tree.h"

#include "base/sort.h"
#include "math/base_lanes.h"
#include "soft/solver/model.h"

enum { BOUGH_LEAVES = 64 };

#define CREASE 0.87 /* cosine between two faces' normals */

/* Halves the particles across their widest extent, until there is a share for each leaf. */
static void deal(const kerf_soft_body *body, kerf_keyed *items, size_t count, uint32_t first_leaf, uint32_t leaves,
                 uint32_t *leaf_of, kerf_arena *scratch) {
    if (leaves == 1) {
        for (size_t i = 0; i < count; i++) leaf_of[items[i].index] = first_leaf;
        return;
    }
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) bounds = bounds_with(bounds, kerf_rest_of(body, items[i].index));
    kerf_vec3 half = bounds_half(bounds);
    int axis = half.x == vec3_largest(half) ? 0 : half.y == vec3_largest(half) ? 1 : 2;
    double low = vec3_at(bounds.low, axis), scale = 32767 / (vec3_largest(half) + 1e-30);
    for (size_t i = 0; i < count; i++)
        items[i].key = (uint64_t)((vec3_at(kerf_rest_of(body, items[i].index), axis) - low) * scale);
    kerf_sort(items, count, scratch);
    kerf_arena_reset(scratch);
    deal(body, items, count / 2, first_leaf, leaves / 2, leaf_of, scratch);
    deal(body, items + count / 2, count - count / 2, first_leaf + leaves / 2, leaves / 2, leaf_of, scratch);
}

static kerf_soft_face *list_faces(const kerf_soft_body *body, const kerf_seams *seams, size_t count,
                                  kerf_arena *scratch) {
    kerf_soft_face *faces = KERF_ARENA_NEW(scratch, kerf_soft_face, count);
    for (uint32_t i = 0; i < count; i++) {
        bool flat = body->triangles.count;
        const uint32_t *of = flat ? body->triangles.items[i].particles : body->segments.items[i].particles;
        faces[i] = (kerf_soft_face){.particles = {of[0], of[1], of[flat ? 2 : 1]}, .element = i, .sharp = !flat};
    }
    for (const kerf_seam *seam = seams->items; seam < seams->items + seams->count; seam++) {
        uint32_t one = seam->corners[0], other = seam->corners[1];
        if (other == KERF_NONE || vec3_dot(vec3_normalize(kerf_rest_normal(body, one / 3)),
                                           vec3_normalize(kerf_rest_normal(body, other / 3))) < CREASE)
            faces[one / 3].sharp |= 1U << one % 3;
    }
    return faces;
}

/* Of the least ball around it, or a little more. */
static double face_radius(const kerf_soft_body *body, const kerf_soft_face *face) {
    double squares = 0, longest = 0;
    for (size_t k = 0; k < 3; k++) {
        double square = vec3_length_squared(
            vec3_sub(kerf_rest_of(body, face->particles[k]), kerf_rest_of(body, face->particles[(k + 1) % 3])));
        squares += square;
        longest = real_max(square, longest);
    }
    return sqrt(real_max(longest / 4, squares / 8));
}

typedef struct sorting {
    kerf_keyed *particles, *faces; /* each keyed by its leaf */
    size_t particle_count, face_count;
    uint32_t *seen_in, *corner_of; /* by particle: the last leaf that listed it, plus 1, and where */
} sorting;

static uint32_t enlist(sorting *s, uint32_t particle, uint32_t leaf, uint32_t *list, uint32_t *count) {
    if (s->seen_in[particle] != leaf + 1) {
        s->seen_in[particle] = leaf + 1;
        s->corner_of[particle] = *count;
        list[(*count)++] = particle;
    }
    return s->corner_of[particle];
}

static void fill_leaves(kerf_soft_model *model, sorting *s, const kerf_soft_face *unsorted, kerf_arena *scratch) {
    kerf_soft_tree *tree = &model->tree;
    kerf_soft_face *face = KERF_ARENA_NEW(&model->arena, kerf_soft_face, s->face_count);
    uint32_t *list = KERF_ARENA_NEW(scratch, uint32_t, model->body->particles.count);
    size_t next_particle = 0, next_face = 0;
    for (uint32_t index = 0; index < tree->leaf_count; index++) {
        kerf_soft_leaf *leaf = &tree->leaves[index];
        for (; next_particle < s->particle_count && s->particles[next_particle].key == index; next_particle++)
            enlist(s, s->particles[next_particle].index, index, list, &leaf->particle_count);
        leaf->own_count = leaf->particle_count;
        leaf->faces = face;
        for (; next_face < s->face_count && s->faces[next_face].key == index; next_face++, face++, leaf->face_count++) {
            *face = unsorted[s->faces[next_face].index];
            for (size_t k = 0; k < 3; k++)
                face->corners[k] = enlist(s, face->particles[k], index, list, &leaf->particle_count);
            leaf->face_radius = float_max(leaf->face_radius, (float)face_radius(model->body, face));
        }
        leaf->particles = memcpy(KERF_ARENA_NEW(&model->arena, uint32_t, leaf->particle_count), list,
                                 leaf->particle_count * sizeof *list);
    }
}

static void grow_nodes(kerf_soft_model *model, size_t particles) {
    kerf_soft_tree *tree = &model->tree;
    for (tree->leaf_count = 1; (size_t)tree->leaf_count * KERF_LEAF_PARTICLES < particles;) tree->leaf_count *= 2;
    tree->bough_count = tree->leaf_count > BOUGH_LEAVES ? tree->leaf_count / BOUGH_LEAVES : 1;
    tree->boxes = KERF_ARENA_ZEROED(&model->arena, kerf_box, 2 * (size_t)tree->leaf_count);
    tree->leaves = KERF_ARENA_ZEROED(&model->arena, kerf_soft_leaf, tree->leaf_count);
    tree->boughs = KERF_ARENA_NEW(&model->arena, kerf_bough, tree->bough_count);
    for (uint32_t i = 0, share = tree->leaf_count / tree->bough_count; i < tree->bough_count; i++)
        tree->boughs[i] =
            (kerf_bough){.node = tree->bough_count + i, .first_leaf = i * share, .end_leaf = (i + 1) * share};
}

/* A face goes with its least busy particle, so that the hub of a fan doesn't gather them all. */
void kerf_soft_tree_build(kerf_soft_model *model, const kerf_seams *seams, kerf_arena *scratch) {
    const kerf_soft_body *body = model->body;
    size_t count = body->particles.count,
           face_count = body->triangles.count ? body->triangles.count : body->segments.count;
    kerf_soft_face *faces = list_faces(body, seams, face_count, scratch);
    uint32_t *uses = KERF_ARENA_ZEROED(scratch, uint32_t, count), *leaf_of = KERF_ARENA_NEW(scratch, uint32_t, count);
    sorting s = {
        KERF_ARENA_NEW(scratch, kerf_keyed, count),  KERF_ARENA_NEW(scratch, kerf_keyed, face_count), 0, face_count,
        KERF_ARENA_ZEROED(scratch, uint32_t, count), KERF_ARENA_NEW(scratch, uint32_t, count)};
    for (size_t i = 0; i < 3 * face_count; i++) uses[faces[i / 3].particles[i % 3]]++;
    for (uint32_t i = 0; i < count; i++)
        if (uses[i] || body->form != KERF_FORM_SOLID || !face_count) s.particles[s.particle_count++].index = i;
    grow_nodes(model, s.particle_count);

    kerf_arena passing = {0};
    deal(body, s.particles, s.particle_count, 0, model->tree.leaf_count, leaf_of, &passing);
    kerf_arena_free(&passing);
    for (size_t i = 0; i < s.particle_count; i++) s.particles[i].key = leaf_of[s.particles[i].index];
    for (uint32_t i = 0; i < face_count; i++) {
        uint32_t owner = faces[i].particles[0];
        for (size_t k = 1; k < 3; k++) {
            uint32_t other = faces[i].particles[k];
            if (2 * uses[other] < uses[owner] || (other < owner && uses[other] <= 2 * uses[owner])) owner = other;
        }
        s.faces[i] = (kerf_keyed){leaf_of[owner], i};
    }
    kerf_sort(s.faces, face_count, scratch);
    fill_leaves(model, &s, faces, scratch);
}

void kerf_soft_tree_free(kerf_soft_tree *tree) {
    for (uint32_t i = 0; i < tree->bough_count; i++) {
        kerf_bough *bough = &tree->boughs[i];
        kerf_array_free(bough->ground);
        kerf_array_free(bough->rigid);
        kerf_array_free(bough->mutual);
        kerf_array_free(bough->near);
        kerf_array_free(bough->elements);
        kerf_arena_free(&bough->scratch);
    }
}

/* The lanes are a row's floats. */
LANES_INLINE kerf_box box_around(const kerf_soft_leaf *leaf, const kerf_soft_rows *rows, float paces) {
    float low[KERF_ROW_FLOATS], high[KERF_ROW_FLOATS];
    for (size_t k = 0; k < KERF_ROW_FLOATS; k += LANE_COUNT) {
        lanes least = lanes_splat(1e30F), most = -least;
        for (uint32_t i = 0; i < leaf->particle_count; i++) {
            lanes place = lanes_load((const float *)&rows->places[leaf->particles[i]] + k);
            least = lanes_min(place, least);
            most = lanes_max(place, most);
            if (paces == 0) continue;
            lanes end = place + paces * lanes_load((const float *)&rows->paces[leaf->particles[i]] + k);
            least = lanes_min(end, least);
            most = lanes_max(end, most);
        }
        memcpy(low + k, &least, sizeof least);
        memcpy(high + k, &most, sizeof most);
    }
    return (kerf_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static void fit_nodes(kerf_soft_tree *tree, size_t first, size_t end) {
    while (end-- > first) tree->boxes[end] = box_union(tree->boxes[2 * end], tree->boxes[2 * end + 1]);
}

void kerf_bough_fit(kerf_soft_tree *tree, size_t bough, const kerf_soft_rows *rows, float paces) {
    size_t first = tree->leaf_count + tree->boughs[bough].first_leaf,
           end = tree->leaf_count + tree->boughs[bough].end_leaf;
    for (size_t node = first; node < end; node++)
        tree->boxes[node] = box_around(&tree->leaves[node - tree->leaf_count], rows, paces);
    while (end - first > 1) fit_nodes(tree, first /= 2, end /= 2);
}

void kerf_crown_fit(kerf_soft_tree *tree) { fit_nodes(tree, 1, tree->bough_count); }

const kerf_soft_leaf *kerf_next_leaf(const kerf_soft_tree *tree, const kerf_box *box, uint32_t *node) {
    for (uint32_t at = *node; at;) {
        if (!box_overlap(&tree->boxes[at], box)) {
            at = kerf_node_after(at);
        } else if (at < tree->leaf_count) {
            at *= 2;
        } else {
            *node = kerf_node_after(at);
            return &tree->leaves[at - tree->leaf_count];
        }
    }
    return NULL;
}
