/* Long-range tethers (Kim, Chentanez and Müller, "Long Range Attachments", 2012). Distances are measured along the
 * edges as they now are, so tethers follow cuts and tears, and are never too short. */
#include "soft/solver/model.h"

#define UNTETHERED 1e18F

typedef struct visit {
    double distance;
    uint32_t particle;
} visit;

typedef struct search {
    const kerf_strands *strands;
    uint32_t *firsts, *around; /* the strands at each particle */
    double *distances;
    uint32_t *sources; /* each particle's nearest hold, or KERF_NONE */
    visit *heap;
    size_t heap_count;
} search;

static void list_strands(search *s, size_t particles, kerf_arena *scratch) {
    s->firsts = KERF_ARENA_ZEROED(scratch, uint32_t, particles + 2);
    s->around = KERF_ARENA_NEW(scratch, uint32_t, 2 * s->strands->count);
    for (size_t i = 0; i < 2 * s->strands->count; i++) s->firsts[s->strands->items[i / 2].ends[i % 2] + 2]++;
    for (size_t i = 2; i < particles + 2; i++) s->firsts[i] += s->firsts[i - 1];
    for (uint32_t i = 0; i < 2 * s->strands->count; i++)
        s->around[s->firsts[s->strands->items[i / 2].ends[i % 2] + 1]++] = i;
}

static void reach(search *s, uint32_t particle, double distance, uint32_t source) {
    if (distance >= s->distances[particle]) return;
    s->distances[particle] = distance;
    s->sources[particle] = source;
    size_t at = s->heap_count++;
    for (; at && s->heap[(at - 1) / 2].distance > distance; at = (at - 1) / 2) s->heap[at] = s->heap[(at - 1) / 2];
    s->heap[at] = (visit){distance, particle};
}

static visit take_nearest(search *s) {
    visit nearest = s->heap[0], last = s->heap[--s->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < s->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < s->heap_count && s->heap[child + 1].distance < s->heap[child].distance;
        if (s->heap[child].distance >= last.distance) break;
        s->heap[at] = s->heap[child];
    }
    s->heap[at] = last;
    return nearest;
}

static void spread(search *s, const kerf_soft_body *body, bool from_pins_alone) {
    for (size_t i = 0; i < body->particles.count; i++) {
        s->distances[i] = HUGE_VAL;
        s->sources[i] = KERF_NONE;
    }
    for (uint32_t i = 0; i < body->holds.count; i++)
        if (!from_pins_alone || !body->holds.items[i].body) reach(s, body->holds.items[i].particle, 0, i);
    while (s->heap_count) {
        visit at = take_nearest(s);
        if (at.distance > s->distances[at.particle]) continue;
        for (uint32_t k = s->firsts[at.particle]; k < s->firsts[at.particle + 1]; k++) {
            const kerf_strand *strand = &s->strands->items[s->around[k] / 2];
            reach(s, strand->ends[1 - s->around[k] % 2], at.distance + strand->length, s->sources[at.particle]);
        }
    }
}

/* Each attachment gets a stay to the nearest of its neighbours that holds something else. */
static void find_stays(kerf_soft_model *model, const search *s) {
    const kerf_hold *holds = model->body->holds.items;
    kerf_stay *stays = model->stays = KERF_ARENA_ZEROED(&model->arena, kerf_stay, model->body->holds.count);
    for (size_t i = 0; i < 2 * s->strands->count; i++) {
        const kerf_strand *strand = &s->strands->items[i / 2];
        uint32_t near = strand->ends[i % 2], far = strand->ends[1 - i % 2], own = s->sources[near];
        if (own == KERF_NONE || !holds[own].body || holds[own].body == holds[s->sources[far]].body) continue;
        double length = s->distances[near] + strand->length + s->distances[far];
        if (stays[own].length == 0 || length < stays[own].length)
            stays[own] = (kerf_stay){{own, s->sources[far]}, length};
    }
    for (size_t i = 0; i < model->body->holds.count; i++)
        if (stays[i].length > 0) stays[model->stay_count++] = stays[i];
}

/* Material with a stiffness of its own gets room for thrice the stretch that its own weight would give it on Earth. */
static double slack_for_each_metre(const kerf_soft_model *model) {
    double speed = 0.5 * model->gauge.frequency * model->gauge.spacing;
    return model->body->material.stretch > 0 ? 30 / (speed * speed + 1e-9) : 0;
}

void kerf_derive_tethers(kerf_soft_model *model, const kerf_strands *strands, kerf_arena *scratch) {
    const kerf_soft_body *body = model->body;
    if (!body->holds.count || (body->form != KERF_FORM_CLOTH && body->form != KERF_FORM_ROPE)) return;
    size_t pins = 0, count = body->particles.count;
    for (size_t i = 0; i < body->holds.count; i++) pins += !body->holds.items[i].body;
    search s = {.strands = strands,
                .distances = KERF_ARENA_NEW(scratch, double, count),
                .sources = KERF_ARENA_NEW(scratch, uint32_t, count),
                .heap = KERF_ARENA_NEW(scratch, visit, body->holds.count + 2 * strands->count)};
    list_strands(&s, count, scratch);
    spread(&s, body, false);
    if (pins < body->holds.count && body->material.stretch == 0 && !model->tearable) find_stays(model, &s);
    if (pins && pins < body->holds.count) spread(&s, body, true);

    double slack = slack_for_each_metre(model);
    model->tethers = KERF_ARENA_ZEROED(&model->arena, kerf_tether_block, model->rows.group_count);
    for (size_t i = 0; i < model->rows.group_count * KERF_BLOCK; i++) {
        kerf_tether_block *block = &model->tethers[i / KERF_BLOCK];
        block->rest[i % KERF_BLOCK] = UNTETHERED;
        if (i >= count || s.sources[i] == KERF_NONE) continue;
        block->anchors[i % KERF_BLOCK] = body->holds.items[s.sources[i]].particle * KERF_ROW_FLOATS;
        block->rest[i % KERF_BLOCK] = (float)real_min(s.distances[i] * (1 + slack * s.distances[i]), UNTETHERED);
    }
}
