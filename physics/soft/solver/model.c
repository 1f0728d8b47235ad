/* Derives a body's model. */
#include "soft/solver/model.h"

#include "base/sort.h"
#include "soft/solver/pace.h"

#define NEVER_YIELDS 1e18F

static void derive_rows(kerf_soft_model *model) {
    const kerf_soft_body *body = model->body;
    kerf_soft_rows *rows = &model->rows;
    rows->count = body->particles.count;
    rows->group_count = (rows->count + KERF_BLOCK - 1) / KERF_BLOCK;
    size_t total = rows->group_count * KERF_BLOCK + model->tree.bough_count;
    kerf_row **arrays[] = {&rows->bases, &rows->shifts, &rows->starts, &rows->paces, &rows->falls, &rows->places};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = KERF_ARENA_ZEROED(&model->arena, kerf_row, total);
    if (body->form == KERF_FORM_BALLOON) model->gas_gradients = KERF_ARENA_ZEROED(&model->arena, kerf_row, total);
    rows->masses = KERF_ARENA_ZEROED(&model->arena, float, total);
    model->sums = KERF_ARENA_NEW(&model->arena, kerf_sums, rows->group_count / KERF_CHUNK_GROUPS + 1);
    model->inverse_masses = KERF_ARENA_NEW(&model->arena, float, rows->count);
    model->hold_of = KERF_ARENA_NEW(&model->arena, uint32_t, rows->count);
    for (uint32_t i = 0; i < rows->count; i++) {
        model->inverse_masses[i] = (float)kerf_inverse_mass_of(body, i);
        rows->masses[i] = (float)(body->particles.items[i].mass / model->gauge.mass);
        model->hold_of[i] = KERF_NONE;
    }
    for (uint32_t i = 0; i < body->holds.count; i++) model->hold_of[body->holds.items[i].particle] = i;
}

static void derive_holders(kerf_soft_model *model, kerf_arena *scratch) {
    const kerf_soft_body *body = model->body;
    kerf_keyed *order = KERF_ARENA_NEW(scratch, kerf_keyed, body->holds.count);
    for (uint32_t i = 0; i < body->holds.count; i++) order[i] = (kerf_keyed){body->holds.items[i].body, i};
    kerf_sort(order, body->holds.count, scratch);
    model->holders = KERF_ARENA_NEW(&model->arena, kerf_id, body->holds.count);
    model->pinned = body->holds.count && !order[0].key;
    for (size_t i = 0; i < body->holds.count; i++)
        if (order[i].key != (i ? order[i - 1].key : 0)) model->holders[model->holder_count++] = order[i].key;
}

static void seat_link(kerf_soft_model *model, const kerf_strand *strand, size_t seat) {
    kerf_link_block *block = (kerf_link_block *)model->links.blocks + seat / KERF_BLOCK;
    kerf_link_notes *notes = kerf_notes_on(model, block);
    size_t lane = seat % KERF_BLOCK;
    notes->rest[lane] = block->length[lane] = (float)strand->length;
    notes->compliance[lane] = (float)(1 / real_max(strand->stiffness, 1e-15));
    notes->tension[lane] = (float)real_clamp(strand->tension, -1e15, 1e15);
    notes->element[lane] = strand->element;
    if (model->body->form != KERF_FORM_FRAME) return;
    const kerf_segment *beam = &model->body->segments.items[strand->element];
    notes->yield[lane] = beam->yield_strain > 0 ? beam->yield_strain * notes->rest[lane] : NEVER_YIELDS;
    model->tearable |= beam->break_strain > 0;
}

static void derive_links(kerf_soft_model *model, const kerf_strands *strands, kerf_arena *scratch) {
    uint32_t *ends = KERF_ARENA_NEW(scratch, uint32_t, 2 * strands->count);
    for (size_t i = 0; i < 2 * strands->count; i++) ends[i] = strands->items[i / 2].ends[i % 2];
    size_t *seats = kerf_color(model, &model->links, sizeof(kerf_link_block), ends, 2, strands->count, scratch);
    model->link_notes = KERF_ARENA_ZEROED(&model->arena, kerf_link_notes, model->links.block_count);
    for (size_t seat = 0; seat < model->links.block_count * KERF_BLOCK; seat++)
        model->link_notes[seat / KERF_BLOCK].element[seat % KERF_BLOCK] = KERF_NONE;
    for (size_t i = 0; i < strands->count; i++) seat_link(model, &strands->items[i], seats[i]);
}

static void derive_gas(kerf_soft_model *model, kerf_arena *scratch) {
    const kerf_soft_body *body = model->body;
    model->rest_volume = kerf_rest_volume(body);
    if (model->rest_volume < 1e-15) return;
    kerf_color(model, &model->gas_faces, sizeof(kerf_face_block), (const uint32_t *)body->triangles.items, 3,
               body->triangles.count, scratch);
}

void kerf_model_derive(kerf_soft_model *model, kerf_arena *scratch) {
    const kerf_soft_body *body = model->body;
    kerf_seams seams = kerf_seams_of(body, scratch);
    kerf_strands strands = kerf_strands_of(body, &seams);
    model->gauge = kerf_gauge_of(body, &strands);
    model->tearable = body->form != KERF_FORM_FRAME && body->material.tear_strain > 0;
    kerf_soft_tree_build(model, &seams, scratch);
    derive_rows(model);
    derive_holders(model, scratch);
    derive_links(model, &strands, scratch);
    kerf_derive_hinges(model, &seams, scratch);
    kerf_derive_tetrahedra(model, scratch);
    kerf_derive_tethers(model, &strands, scratch);
    kerf_derive_wings(model, scratch);
    if (body->form == KERF_FORM_BALLOON) derive_gas(model, scratch);
    kerf_array_free(strands);
}

void kerf_model_clear(kerf_soft_model *model) {
    kerf_soft_tree_free(&model->tree);
    kerf_arena_free(&model->arena);
    *model = (kerf_soft_model){.body = model->body,
                               .leaf = model->leaf,
                               .awake_index = model->awake_index,
                               .entry = model->entry,
                               .top_speed = -1};
}
