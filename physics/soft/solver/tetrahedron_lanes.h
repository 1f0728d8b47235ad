/* Solids, in lanes. Part of kernels.c.
 *
 * The energy is the fixed corotated one (Stomakhin and others, "Energetically Consistent Invertible Elasticity", 2012):
 * μ times the squared distance of the deformation from a rotation, and λ/2 times the squared change of volume. It is
 * nothing at rest, and pushes a flat or inverted element back out. */
#ifndef KERF_SOFT_SOLVER_TETRAHEDRON_LANES_H
#define KERF_SOFT_SOLVER_TETRAHEDRON_LANES_H

#include "soft/solver/link_lanes.h"

#define GREATEST_FLOW 0.1F /* of strain in a step */

/* By columns. */
typedef struct lanes33 {
    lanes3 x, y, z;
} lanes33;

LANES_INLINE lanes3 apply(lanes33 a, lanes3 v) {
    return lanes3_add_scaled(lanes3_add_scaled(lanes3_scale(a.x, v.x), a.y, v.y), a.z, v.z);
}

LANES_INLINE lanes33 product(lanes33 a, lanes33 b) { return (lanes33){apply(a, b.x), apply(a, b.y), apply(a, b.z)}; }
LANES_INLINE lanes inner(lanes33 a, lanes33 b) {
    return lanes3_dot(a.x, b.x) + lanes3_dot(a.y, b.y) + lanes3_dot(a.z, b.z);
}

LANES_INLINE lanes33 combined(lanes33 a, lanes33 b, lanes k) {
    return (lanes33){lanes3_add_scaled(a.x, b.x, k), lanes3_add_scaled(a.y, b.y, k), lanes3_add_scaled(a.z, b.z, k)};
}

LANES_INLINE lanes33 plus_diagonal(lanes33 a, lanes k) {
    return (lanes33){{a.x.x + k, a.x.y, a.x.z}, {a.y.x, a.y.y + k, a.y.z}, {a.z.x, a.z.y, a.z.z + k}};
}

/* The symmetric part of aᵀ b. */
LANES_INLINE lanes33 symmetric_product(lanes33 a, lanes33 b) {
    lanes xy = 0.5F * (lanes3_dot(a.x, b.y) + lanes3_dot(a.y, b.x));
    lanes xz = 0.5F * (lanes3_dot(a.x, b.z) + lanes3_dot(a.z, b.x));
    lanes yz = 0.5F * (lanes3_dot(a.y, b.z) + lanes3_dot(a.z, b.y));
    return (lanes33){{lanes3_dot(a.x, b.x), xy, xz}, {xy, lanes3_dot(a.y, b.y), yz}, {xz, yz, lanes3_dot(a.z, b.z)}};
}

LANES_INLINE lanes33 rotation_of(lanes4 q) {
    lanes3 twice = lanes3_add(q.v, q.v), square = lanes3_mul(twice, q.v), turned = lanes3_scale(twice, q.w);
    lanes xy = twice.x * q.v.y, xz = twice.x * q.v.z, yz = twice.y * q.v.z;
    return (lanes33){{1 - (square.y + square.z), xy + turned.z, xz - turned.y},
                     {xy - turned.z, 1 - (square.x + square.z), yz + turned.x},
                     {xz + turned.y, yz - turned.x, 1 - (square.x + square.y)}};
}

/* One step towards the nearest rotation (Müller and others, "A Robust Method to Extract the Rotational Part of
 * Deformations", 2016). It is Newton's at small strains, and converges at any. */
LANES_INLINE lanes33 follow_rotation(kerf_tetrahedron_block *block, size_t at, lanes33 deformation) {
    lanes4 turn = {LOAD3(block->turn, at), load(block->turn[3] + at)};
    lanes33 old = rotation_of(turn);
    lanes3 torque = lanes3_add(lanes3_add(lanes3_cross(old.x, deformation.x), lanes3_cross(old.y, deformation.y)),
                               lanes3_cross(old.z, deformation.z));
    lanes firmness = 2.3094F * lanes_sqrt(inner(deformation, deformation)) + 1e-6F;
    turn = lanes4_multiply((lanes4){torque, firmness}, turn);
    lanes scale = 1 / lanes_sqrt(lanes3_dot(turn.v, turn.v) + turn.w * turn.w);
    turn = (lanes4){lanes3_scale(turn.v, scale), turn.w * scale};
    store3(block->turn, at, turn.v);
    store(block->turn[3] + at, turn.w);
    return rotation_of(turn);
}

#define LOAD33(matrix, at) ((lanes33){LOAD3((matrix)[0], at), LOAD3((matrix)[1], at), LOAD3((matrix)[2], at)})

LANES_INLINE void store33(float (*matrix)[3][KERF_BLOCK], size_t at, lanes33 stored) {
    store3(matrix[0], at, stored.x);
    store3(matrix[1], at, stored.y);
    store3(matrix[2], at, stored.z);
}

LANES_INLINE lanes33 deformation_of(lanes33 g, const lanes4 corners[4]) {
    lanes33 edges = {lanes3_sub(corners[1].v, corners[0].v), lanes3_sub(corners[2].v, corners[0].v),
                     lanes3_sub(corners[3].v, corners[0].v)};
    return product(edges, (lanes33){{g.x.x, g.y.x, g.z.x}, {g.x.y, g.y.y, g.z.y}, {g.x.z, g.y.z, g.z.z}});
}

LANES_INLINE lanes33 present_deformation(const kerf_tetrahedron_block *block, size_t at, const lanes4 corners[4]) {
    lanes33 start = LOAD33(block->deformation, at), since = deformation_of(LOAD33(block->gradients, at), corners);
    return (lanes33){lanes3_add(start.x, since.x), lanes3_add(start.y, since.y), lanes3_add(start.z, since.z)};
}

LANES_INLINE lanes33 plastic_of(const kerf_tetrahedron_block *block, size_t at) {
    lanes3 along = LOAD3(block->plastic, at), across = LOAD3(block->plastic + 3, at);
    return (lanes33){{along.x, across.x, across.y}, {across.x, along.y, across.z}, {across.y, across.z, along.z}};
}

/* The deformation times 1 less the plastic strain is what springs back. */
LANES_INLINE lanes33 complement(lanes33 a) {
    return (lanes33){{1 - a.x.x, -a.x.y, -a.x.z}, {-a.y.x, 1 - a.y.y, -a.y.z}, {-a.z.x, -a.z.y, 1 - a.z.z}};
}

/* Moves the change of shape past the yield into the plastic strain, which keeps the volume. Returns what is left. */
LANES_INLINE lanes33 flow(kerf_tetrahedron_block *block, size_t at, lanes33 strain, lanes volume, float yield) {
    lanes33 shear = plus_diagonal(strain, (strain.x.x + strain.y.y + strain.z.z) * (-1.0F / 3));
    lanes size = lanes_sqrt(inner(shear, shear));
    lanes share = only_if(is_positive(volume), at_most(size - yield, GREATEST_FLOW) / at_least(size, TINY));
    lanes33 old = plastic_of(block, at), undo = complement(old);
    undo = combined(undo, symmetric_product(undo, shear), -share);
    lanes determinant = lanes3_dot(undo.x, lanes3_cross(undo.y, undo.z));
    lanes33 plastic = complement(combined(undo, undo, (1 - determinant) * (1.0F / 3)));
    const float most = (float)(KERF_SOFT_MAX_PLASTIC * KERF_SOFT_MAX_PLASTIC);
    share = only_if(lanes_less(inner(plastic, plastic), lanes_splat(most)), at_least(share, 0));
    lanes_mask flows = is_positive(share);
    store3(block->plastic, at,
           lanes3_select(flows, (lanes3){plastic.x.x, plastic.y.y, plastic.z.z}, (lanes3){old.x.x, old.y.y, old.z.z}));
    store3(block->plastic + 3, at,
           lanes3_select(flows, (lanes3){plastic.x.y, plastic.x.z, plastic.y.z}, (lanes3){old.x.y, old.x.z, old.y.z}));
    return combined(strain, shear, -share);
}

/* What a stress does to each corner. */
LANES_INLINE void share_out(lanes33 stress, lanes33 gradients, lanes3 shares[4]) {
    shares[1] = apply(stress, gradients.x);
    shares[2] = apply(stress, gradients.y);
    shares[3] = apply(stress, gradients.z);
    shares[0] = lanes3_sub(lanes3_splat(0, 0, 0), lanes3_add(lanes3_add(shares[1], shares[2]), shares[3]));
}

/* The shape goes first, by a gain that doesn't depend on the strain: that keeps slivers calm. Then the volume. */
LANES_INLINE void solve_tetrahedron(kerf_row *shifts, kerf_tetrahedron_block *block, size_t at, float yield) {
    lanes4 corners[4];
    gather_corners(shifts, block->corners, at, corners);
    lanes33 f = present_deformation(block, at, corners), gradients = LOAD33(block->gradients, at);
    lanes mobility = load(block->mobility + at), shear = load(block->shear + at), bulk = load(block->bulk + at);
    if (yield > 0) {
        lanes33 plastic = plastic_of(block, at), undo = complement(plastic);
        lanes growth = 1 + 0.82F * lanes_sqrt(inner(plastic, plastic));
        f = product(f, undo);
        gradients = product(undo, gradients);
        mobility *= growth * growth;
    }
    lanes33 rotation = follow_rotation(block, at, f);
    lanes33 strain = plus_diagonal(symmetric_product(rotation, f), lanes_splat(-1));
    lanes33 cofactors = {lanes3_cross(f.y, f.z), lanes3_cross(f.z, f.x), lanes3_cross(f.x, f.y)};
    lanes volume = lanes3_dot(f.x, cofactors.x);
    if (yield > 0) strain = flow(block, at, strain, volume, yield);

    lanes3 shaping[4], swelling[4];
    share_out(product(rotation, strain), gradients, shaping);
    share_out(cofactors, gradients, swelling);
    shear *= -implicit_share(shear * mobility);
    lanes give = lanes_splat(0), coupling = give;
    for (size_t k = 0; k < 4; k++) {
        give += corners[k].w * lanes3_dot(swelling[k], swelling[k]);
        coupling += corners[k].w * lanes3_dot(swelling[k], shaping[k]);
    }
    bulk *= (1 - volume - shear * coupling) * implicit_share(bulk * give);
    for (size_t k = 0; k < 4; k++)
        scatter(shifts, block->corners[k] + at, pushed(pushed(corners[k], shaping[k], shear), swelling[k], bulk));
}

/* A bar that is pulled to the yield strain has this much change of shape. */
static void solve_tetrahedra(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_material *material = &pass->model->body->material;
    const float yield = (float)(0.8164966 * (1 + material->poisson) * material->yield_strain);
    kerf_row *shifts = pass->model->rows.shifts;
    kerf_tetrahedron_block *blocks = pass->model->tetrahedra.blocks;
    if (yield > 0) {
        EACH_SLICE (kerf_tetrahedron_block, block, at, blocks, first, end) solve_tetrahedron(shifts, block, at, yield);
    } else {
        EACH_SLICE (kerf_tetrahedron_block, block, at, blocks, first, end) solve_tetrahedron(shifts, block, at, 0);
    }
}

static void start_tetrahedra(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_model *model = pass->model;
    const double square = (double)pass->step * pass->step;
    const float shear = (float)(2 * kerf_shear_modulus(&model->body->material) * square);
    const float bulk = (float)(kerf_lame_modulus(&model->body->material) * square);
    EACH_SLICE (kerf_tetrahedron_block, block, at, model->tetrahedra.blocks, first, end) {
        lanes4 corners[4];
        gather_corners(model->rows.bases, block->corners, at, corners);
        store33(block->deformation, at, deformation_of(LOAD33(block->gradients, at), corners));
        lanes most = KERF_TETRAHEDRON_LIMIT * pass->lasting / at_least(load(block->mobility + at), TINY);
        store(block->shear + at, lanes_min(shear * load(block->volume + at), most));
        store(block->bulk + at, lanes_min(bulk * load(block->volume + at), most));
    }
}

/* The norm of Green's strain is no less than the greatest stretch. */
static void finish_tetrahedra(const kerf_soft_pass *pass, size_t first, size_t end) {
    EACH_SLICE (kerf_tetrahedron_block, block, at, pass->model->tetrahedra.blocks, first, end) {
        lanes4 corners[4];
        gather_corners(pass->model->rows.shifts, block->corners, at, corners);
        lanes33 f = present_deformation(block, at, corners);
        lanes33 strain = plus_diagonal(symmetric_product(f, f), lanes_splat(-1));
        store33(block->deformation, at, f);
        store(block->strain + at, 0.5F * lanes_sqrt(inner(strain, strain)));
    }
}

#endif
