/* Measures a solid's tetrahedra, and carries their lasting state to and from the blocks. */
#include "soft/solver/model.h"

#define REGULAR_VOLUME 0.11785113 /* of a tetrahedron whose edges are all 1 */

kerf_tetrahedron_form kerf_tetrahedron_form_of(const kerf_soft_body *body, size_t index) {
    const uint32_t *corners = body->tetrahedra.items[index].particles;
    kerf_vec3 edges[3];
    double squares = 0;
    for (size_t k = 0; k < 3; k++)
        edges[k] = vec3_sub(kerf_rest_of(body, corners[k + 1]), kerf_rest_of(body, corners[0]));
    for (size_t k = 0; k < 3; k++)
        squares += vec3_length_squared(edges[k]) + vec3_length_squared(vec3_sub(edges[k], edges[(k + 1) % 3]));
    double determinant = vec3_dot(edges[0], vec3_cross(edges[1], edges[2])), length = sqrt(squares / 6);
    kerf_tetrahedron_form form = {.volume = fabs(determinant) / 6};
    if (length > 1e-6) form.quality = form.volume / (REGULAR_VOLUME * length * length * length);
    if (form.quality < KERF_LEAST_QUALITY) return form;

    kerf_vec3 first = VEC3_ZERO;
    mat3 give = {0};
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 gradient = vec3_scale(vec3_cross(edges[(k + 1) % 3], edges[(k + 2) % 3]), 1 / determinant);
        give = mat3_add(give, mat3_scale(mat3_outer(gradient, gradient), kerf_inverse_mass_of(body, corners[k + 1])));
        first = vec3_sub(first, gradient);
        form.gradients[k] = gradient;
    }
    give = mat3_add(give, mat3_scale(mat3_outer(first, first), kerf_inverse_mass_of(body, corners[0])));
    /* The norm of its square bounds its greatest eigenvalue closely, from above. */
    mat3 square = mat3_multiply(give, give);
    form.mobility =
        sqrt(sqrt(vec3_length_squared(square.x) + vec3_length_squared(square.y) + vec3_length_squared(square.z)));
    return form;
}

void kerf_derive_tetrahedra(kerf_soft_model *model, kerf_arena *scratch) {
    const kerf_soft_body *body = model->body;
    if (body->form != KERF_FORM_SOLID) return;
    uint32_t *corners = KERF_ARENA_NEW(scratch, uint32_t, 4 * body->tetrahedra.count);
    uint32_t *elements = KERF_ARENA_NEW(scratch, uint32_t, body->tetrahedra.count);
    size_t count = 0;
    for (uint32_t i = 0; i < body->tetrahedra.count; i++) {
        if (kerf_tetrahedron_form_of(body, i).quality < KERF_LEAST_QUALITY) continue;
        for (size_t k = 0; k < 4; k++) corners[4 * count + k] = body->tetrahedra.items[i].particles[k];
        elements[count++] = i;
    }
    size_t *seats = kerf_color(model, &model->tetrahedra, sizeof(kerf_tetrahedron_block), corners, 4, count, scratch);
    kerf_tetrahedron_block *blocks = model->tetrahedra.blocks;
    for (size_t seat = 0; seat < model->tetrahedra.block_count * KERF_BLOCK; seat++) {
        blocks[seat / KERF_BLOCK].element[seat % KERF_BLOCK] = KERF_NONE;
        blocks[seat / KERF_BLOCK].turn[3][seat % KERF_BLOCK] = 1;
    }
    for (size_t i = 0; i < count; i++) {
        kerf_tetrahedron_block *block = &blocks[seats[i] / KERF_BLOCK];
        size_t lane = seats[i] % KERF_BLOCK;
        kerf_tetrahedron_form form = kerf_tetrahedron_form_of(body, elements[i]);
        for (size_t k = 0; k < 3; k++) kerf_lane_put(block->gradients[k], lane, form.gradients[k]);
        block->volume[lane] = (float)form.volume;
        block->mobility[lane] = (float)form.mobility;
        block->element[lane] = elements[i];
    }
}

/* The rotation nearest to a deformation makes a quadratic form of its quaternion greatest (Horn, 1987). Squaring that
 * form's matrix again and again leaves that quaternion in every column. */
static kerf_quat nearest_turn(mat3 f) {
    double size = sqrt(3 * (vec3_length_squared(f.x) + vec3_length_squared(f.y) + vec3_length_squared(f.z))) + 1e-30;
    double xy = f.x.y + f.y.x, xz = f.x.z + f.z.x, yz = f.y.z + f.z.y;
    double xw = f.y.z - f.z.y, yw = f.z.x - f.x.z, zw = f.x.y - f.y.x;
    double form[4][4] = {{size + f.x.x - f.y.y - f.z.z, xy, xz, xw},
                         {xy, size - f.x.x + f.y.y - f.z.z, yz, yw},
                         {xz, yz, size - f.x.x - f.y.y + f.z.z, zw},
                         {xw, yw, zw, size + f.x.x + f.y.y + f.z.z}};
    size_t best = 3;
    for (int round = 0; round < 5; round++) {
        double squared[4][4] = {{0}}, trace = form[0][0] + form[1][1] + form[2][2] + form[3][3];
        for (size_t i = 0; i < 64; i++) squared[i / 16][i / 4 % 4] += form[i / 16][i % 4] * form[i % 4][i / 4 % 4];
        for (size_t i = 0; i < 16; i++) form[i / 4][i % 4] = squared[i / 4][i % 4] / (trace * trace);
    }
    for (size_t k = 0; k < 3; k++) best = form[k][k] > form[best][best] ? k : best;
    return quat_normalize((kerf_quat){form[best][0], form[best][1], form[best][2], form[best][3]});
}

static void find_turn(const kerf_soft_body *body, kerf_tetrahedron_block *block, size_t lane) {
    const uint32_t *corners = body->tetrahedra.items[block->element[lane]].particles;
    kerf_vec3 first = vec3_widen(body->particles.items[corners[0]].position);
    mat3 deformation = {0};
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 edge = vec3_sub(vec3_widen(body->particles.items[corners[k + 1]].position), first);
        kerf_vec3 gradient =
            vec3(block->gradients[k][0][lane], block->gradients[k][1][lane], block->gradients[k][2][lane]);
        deformation = mat3_add(deformation, mat3_outer(edge, gradient));
    }
    float turn[4];
    quat_narrow(turn, nearest_turn(deformation));
    for (size_t k = 0; k < 4; k++) block->turn[k][lane] = turn[k];
}

void kerf_load_tetrahedra(kerf_soft_model *model, size_t first_block, size_t end_block) {
    for (size_t seat = first_block * KERF_BLOCK; seat < end_block * KERF_BLOCK; seat++) {
        kerf_tetrahedron_block *block = (kerf_tetrahedron_block *)model->tetrahedra.blocks + seat / KERF_BLOCK;
        size_t lane = seat % KERF_BLOCK;
        if (block->element[lane] == KERF_NONE) continue;
        const kerf_tetrahedron *stored = &model->body->tetrahedra.items[block->element[lane]];
        for (size_t k = 0; k < 6; k++) block->plastic[k][lane] = stored->plastic[k];
        for (size_t k = 0; k < 4; k++) block->turn[k][lane] = stored->turn[k];
        kerf_quat turn = quat_widen(stored->turn);
        if (fabs(quat_dot(turn, turn) - 1) > 0.01) find_turn(model->body, block, lane);
    }
}

void kerf_store_tetrahedra(kerf_soft_model *model, size_t first_block, size_t end_block) {
    for (size_t seat = first_block * KERF_BLOCK; seat < end_block * KERF_BLOCK; seat++) {
        const kerf_tetrahedron_block *block = (kerf_tetrahedron_block *)model->tetrahedra.blocks + seat / KERF_BLOCK;
        size_t lane = seat % KERF_BLOCK;
        if (block->element[lane] == KERF_NONE) continue;
        kerf_tetrahedron *stored = &model->body->tetrahedra.items[block->element[lane]];
        for (size_t k = 0; k < 6; k++) stored->plastic[k] = block->plastic[k][lane];
        for (size_t k = 0; k < 4; k++)
            stored->turn[k] = fabsf(block->turn[k][lane]) > 1e-12F ? block->turn[k][lane] : 0;
    }
}
