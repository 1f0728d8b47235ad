/* Lists the elements that a tick has left past their limits. */
#include "base/sort.h"
#include "soft/solver/group.h"

/* Too few steps stretch each element by some length, whatever its size. So a short edge is judged as if it were this
 * share of a typical one, and a tetrahedron of less quality isn't judged at all. */
#define SHORTEST_JUDGED 0.5
#define POOREST_JUDGED 0.1

static void note(kerf_soft_body *body, uint32_t element, uint32_t corner, double excess, kerf_vec3 direction) {
    direction = vec3_is_zero(direction) ? vec3(1, 0, 0) : vec3_normalize(direction);
    kerf_array_push(body->overstrains,
                    (kerf_overstrain){element, corner, (float)real_min(excess, 1e30), vec3_narrow(direction)});
}

static void judge_link(kerf_soft_model *model, const kerf_link_block *block, size_t lane) {
    const kerf_link_notes *notes = kerf_notes_on(model, block);
    kerf_soft_body *body = model->body;
    uint32_t element = notes->element[lane];
    if (element == KERF_NONE) return;
    double stretch = notes->stretch[lane];
    double limit = body->material.tear_strain * real_max(notes->rest[lane], SHORTEST_JUDGED * model->gauge.spacing);
    if (body->form == KERF_FORM_FRAME) {
        limit = (double)body->segments.items[element].break_strain * notes->rest[lane];
        stretch = fabs(stretch);
    }
    if (!(limit > 0 && stretch > limit)) return;
    kerf_vec3 span = vec3_sub(kerf_rest_of(body, block->ends[1][lane] / KERF_ROW_FLOATS),
                              kerf_rest_of(body, block->ends[0][lane] / KERF_ROW_FLOATS));
    bool sheet = kerf_form_is_sheet(body->form);
    note(body, sheet ? element / 3 : element, sheet ? element % 3 : 0, stretch / limit, span);
}

static void judge_tetrahedron(kerf_soft_body *body, const kerf_tetrahedron_block *block, size_t lane) {
    uint32_t element = block->element[lane];
    if (!(block->strain[lane] > body->material.tear_strain) || element == KERF_NONE) return;
    kerf_vec3 columns[3], squares;
    for (size_t k = 0; k < 3; k++)
        columns[k] =
            vec3(block->deformation[k][0][lane], block->deformation[k][1][lane], block->deformation[k][2][lane]);
    mat3 deformation = {columns[0], columns[1], columns[2]};
    mat3 axes = mat3_from_quat(kerf_principal_axes(mat3_multiply(mat3_transpose(deformation), deformation), &squares));
    double greatest = vec3_largest(squares), excess = (sqrt(greatest) - 1) / body->material.tear_strain;
    if (excess > 1 && kerf_tetrahedron_form_of(body, element).quality >= POOREST_JUDGED)
        note(body, element, 0, excess, greatest == squares.x ? axes.x : greatest == squares.y ? axes.y : axes.z);
}

/* Of a triangle's edges, the worst is kept. */
static void put_in_order(kerf_soft_body *body, kerf_arena *scratch) {
    size_t count = body->overstrains.count;
    kerf_overstrain *listed = body->overstrains.items, *found = KERF_ARENA_NEW(scratch, kerf_overstrain, count);
    kerf_keyed *order = KERF_ARENA_NEW(scratch, kerf_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        found[i] = listed[i];
        order[i] = (kerf_keyed){(uint64_t)listed[i].element << 32 | ~kerf_float_bits(listed[i].excess), i};
    }
    kerf_sort(order, count, scratch);
    body->overstrains.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!i || order[i].key >> 32 != order[i - 1].key >> 32)
            listed[body->overstrains.count++] = found[order[i].index];
}

void kerf_list_overstrains(kerf_soft_model *model, kerf_arena *scratch) {
    const kerf_link_block *links = model->links.blocks;
    const kerf_tetrahedron_block *tetrahedra = model->tetrahedra.blocks;
    for (size_t seat = 0; seat < model->links.block_count * KERF_BLOCK; seat++)
        judge_link(model, &links[seat / KERF_BLOCK], seat % KERF_BLOCK);
    for (size_t seat = 0; seat < model->tetrahedra.block_count * KERF_BLOCK; seat++)
        judge_tetrahedron(model->body, &tetrahedra[seat / KERF_BLOCK], seat % KERF_BLOCK);
    put_in_order(model->body, scratch);
}
