/* A point is split in two, by a plane across the pull, as in Müller, Heidelberger, Hennix and Ratcliff's "Position
 * Based Dynamics" (2007). No element changes its shape, so a tear leaves no slivers. */
#include "soft/topology/cracking.h"

#include "base/sort.h"

#define SLIVER 0.4 /* of the grain */
#define RIVAL 0.5  /* of the worst excess: what is strained less waits, since the first cracks may relieve it */

typedef struct cracking {
    kerf_draft *draft;
    kerf_stars stars;
    const uint32_t *across;
    bool *relieved; /* for each point: a crack has opened next to it in this tick */
    bool released;
} cracking;

const kerf_overstrain *kerf_worst_overstrain(const kerf_soft_body *body) {
    const kerf_overstrain *worst = body->overstrains.items;
    for (size_t i = 1; i < body->overstrains.count; i++)
        if (body->overstrains.items[i].excess > worst->excess) worst = &body->overstrains.items[i];
    return worst;
}

static int8_t side_around(const kerf_draft *draft, uint32_t element, uint32_t point, kerf_vec3 pull) {
    kerf_vec3 sum = VEC3_ZERO;
    for (uint32_t k = 0; k < draft->order; k++)
        sum = vec3_add(sum, vec3_sub(draft->points.items[draft->elements.items[element].corners[k]].rest,
                                     draft->points.items[point].rest));
    return vec3_dot(sum, pull) > 0 ? 1 : -1;
}

/* How fit a point is to be split: 0 if it can't be. Cracks grow from borders, and so from their own tips; and an even
 * split leaves fewer scraps. Splitting a held point relieves nothing. */
static double fitness(const cracking *c, uint32_t point, kerf_vec3 pull) {
    uint32_t order = c->draft->order, counts[2] = {0};
    bool on_border = false;
    for (uint32_t i = c->stars.starts[point]; i < c->stars.starts[point + 1]; i++) {
        uint32_t element = c->stars.items[i];
        counts[side_around(c->draft, element, point, pull) > 0]++;
        for (uint32_t k = 0; k < order; k++)
            on_border |= c->across[element * order + k] == element * order + k &&
                         c->draft->elements.items[element].corners[k] != point;
    }
    double evenness = real_min(counts[0], counts[1]) / real_max(counts[0], counts[1]);
    if (evenness == 0) return 0;
    return c->draft->points.items[point].held ? evenness / 1000 : evenness + (on_border ? 0.5 : 0);
}

static void split_point(cracking *c, uint32_t point, kerf_vec3 pull) {
    uint32_t order = c->draft->order;
    for (uint32_t i = c->stars.starts[point]; i < c->stars.starts[point + 1]; i++) {
        uint32_t index = c->stars.items[i];
        kerf_draft_element *element = &c->draft->elements.items[index];
        element->side = side_around(c->draft, index, point, pull);
        for (uint32_t k = 0; k < order; k++) {
            c->relieved[element->corners[k]] = true;
            if (element->corners[k] != point &&
                side_around(c->draft, c->across[index * order + k] / order, point, pull) != element->side)
                element->severed |= (uint8_t)(1U << k);
        }
    }
}

/* An element that can't be cracked is stretched between holds, and is torn from one. */
static void relieve(cracking *c, const kerf_overstrain *overstrain) {
    kerf_draft *draft = c->draft;
    const uint32_t *corners = draft->elements.items[overstrain->element].corners;
    kerf_vec3 pull = vec3_widen(overstrain->direction);
    uint32_t best = KERF_NONE, held = KERF_NONE;
    double best_fitness = 0;
    for (uint32_t k = 0; k < draft->order; k++) {
        if (c->relieved[corners[k]]) return;
        if (draft->order == 3 && k == (overstrain->corner + 2) % 3) continue;
        if (draft->points.items[corners[k]].held) held = corners[k];
        double fit = fitness(c, corners[k], pull);
        best = fit > best_fitness ? corners[k] : best;
        best_fitness = real_max(fit, best_fitness);
    }
    if (best != KERF_NONE) {
        split_point(c, best, pull);
    } else if (held != KERF_NONE) {
        draft->points.items[held].held = false;
        c->relieved[held] = c->released = true;
    }
}

/* A rope is as taut all along, so it snaps in one place, and that relieves the rest. */
static bool snap(kerf_draft *draft, uint32_t segment) {
    kerf_draft_element *element = &draft->elements.items[segment];
    for (size_t i = 0; i < draft->points.count; i++) draft->points.items[i].side = 1;
    draft->points.items[element->corners[0]].side = -1;
    element->reached = true;
    kerf_draft_split_crossed(draft);
    draft->points.items[draft->points.count - 1].held = false;
    return kerf_draft_part(draft, kerf_draft_sever_plane(draft));
}

/* The least jolt strains a sliver, so it takes that much more. */
static double excess_of(const kerf_draft *draft, const kerf_overstrain *overstrain) {
    kerf_vec3 rests[4] = {0};
    kerf_draft_rests(draft, draft->elements.items[overstrain->element].corners, rests);
    return overstrain->excess *
           real_min(fabs(kerf_simplex_altitude(rests, draft->order)) / (SLIVER * draft->grain + 1e-300), 1);
}

bool kerf_draft_crack(kerf_draft *draft) {
    const kerf_overstrain *all = draft->body->overstrains.items, *worst = kerf_worst_overstrain(draft->body);
    if (draft->order == 2) return snap(draft, worst->element);
    size_t count = draft->body->overstrains.count;
    double *excesses = KERF_ARENA_NEW(draft->arena, double, count);
    kerf_keyed *order = KERF_ARENA_NEW(draft->arena, kerf_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (kerf_keyed){kerf_sort_key(-(excesses[i] = excess_of(draft, &all[i]))), i};
    kerf_sort(order, count, draft->arena);

    kerf_simplices simplices = kerf_draft_simplices(draft);
    cracking c = {draft, .stars = kerf_simplices_stars(&simplices, draft->arena)};
    c.across = kerf_simplices_across(&simplices, draft->arena);
    c.relieved = KERF_ARENA_ZEROED(draft->arena, bool, draft->points.count);
    double least = 0;
    for (size_t i = 0; i < count && excesses[order[i].index] - 1 >= least; i++) {
        const kerf_overstrain *each = &all[order[i].index];
        relieve(&c, each);
        const uint32_t *corners = draft->elements.items[each->element].corners;
        if (least == 0 && c.relieved[corners[0]]) least = RIVAL * (excesses[order[i].index] - 1);
    }
    return kerf_draft_part(draft, c.across) || c.released;
}
