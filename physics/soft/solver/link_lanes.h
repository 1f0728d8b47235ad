/* Links, hinges and tethers, in lanes. Part of kernels.c. */
#ifndef KERF_SOFT_SOLVER_LINK_LANES_H
#define KERF_SOFT_SOLVER_LINK_LANES_H

#include "base/memory.h"
#include "soft/solver/row_lanes.h"

/* A tick starts with its blocks out of the cache, so each asks for the one that comes this much later. */
enum { AHEAD = 4 };

enum { SLICES = KERF_BLOCK / LANE_COUNT };

/* A link is no stiffer than its body's own steps allow, so that shorter ones than it asked for change nothing. The
 * stretch that it starts the tick with counts only by the lasting stiffness. */
static void start_links(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_model *model = pass->model;
    const float square = pass->step * pass->step;
    EACH_SLICE (kerf_link_block, block, at, model->links.blocks, first, end) {
        const kerf_link_notes *notes = kerf_notes_on(model, block);
        if (!at && block + AHEAD < (kerf_link_block *)model->links.blocks + end) {
            kerf_prefetch(block + AHEAD, sizeof *block);
            kerf_prefetch(notes[AHEAD].rest, 2 * sizeof notes->rest);
        }
        lanes4 a = gather(model->rows.bases, block->ends[0] + at), b = gather(model->rows.bases, block->ends[1] + at);
        lanes3 span = lanes3_sub(b.v, a.v);
        store3(block->span, at, span);
        lanes mobility = a.w + b.w, own = load(notes->compliance + at) * (1 / square), rest = load(notes->rest + at);
        lanes give = at_least(lanes_max(own, mobility * (0.5F / pass->firmness)), TINY);
        store(block->gain + at, only_if(is_positive(mobility), 1 / lanes_max(give + 0.5F * mobility, mobility)));
        if (model->body->form == KERF_FORM_FRAME) continue;
        lanes lasting = at_least(lanes_max(own, mobility * (0.5F / pass->lasting)), TINY), goal = rest;
        if (model->body->form == KERF_FORM_BALLOON)
            goal = lanes_min(
                lanes_max(rest - load(notes->tension + at) * (square * pass->pressure_share) * lasting, 0.7F * rest),
                1.3F * rest);
        if (pass->lasting < pass->firmness) goal += (1 - give / lasting) * (length_of(span) - goal);
        store(block->length + at, goal);
    }
}

typedef struct link_tug {
    lanes4 a, b;
    lanes3 span;
    lanes pull;
} link_tug;

/* Only a link with notes yields. */
LANES_INLINE link_tug tug_of(kerf_row *shifts, kerf_link_block *block, size_t at, const kerf_link_notes *notes) {
    lanes4 a = gather(shifts, block->ends[0] + at), b = gather(shifts, block->ends[1] + at);
    lanes3 span = lanes3_add(LOAD3(block->span, at), lanes3_sub(b.v, a.v));
    lanes length = length_of(span), goal = load(block->length + at);
    if (notes) {
        lanes room = load(notes->yield + at), rest = load(notes->rest + at);
        goal = lanes_min(lanes_max(goal, length - room), length + room);
        goal = lanes_min(lanes_max(goal, 0.101F * rest), 9.99F * rest);
        store(block->length + at, goal);
    }
    return (link_tug){a, b, span, load(block->gain + at) * ((length - goal) / at_least(length, 1e-9F))};
}

/* All slices are measured before any is moved, so that their square roots and divisions overlap. */
LANES_INLINE void solve_link_block(kerf_row *shifts, kerf_link_block *block, const kerf_link_notes *notes) {
    link_tug tugs[SLICES];
    UNROLLED for (size_t at = 0; at < KERF_BLOCK; at += LANE_COUNT) tugs[at / LANE_COUNT] =
        tug_of(shifts, block, at, notes);
    UNROLLED for (size_t at = 0; at < KERF_BLOCK; at += LANE_COUNT) {
        const link_tug *tug = &tugs[at / LANE_COUNT];
        scatter(shifts, block->ends[0] + at, pushed(tug->a, tug->span, tug->pull));
        scatter(shifts, block->ends[1] + at, pushed(tug->b, tug->span, -tug->pull));
    }
}

static void solve_links(const kerf_soft_pass *pass, size_t first, size_t end) {
    kerf_row *shifts = pass->model->rows.shifts;
    kerf_link_block *blocks = pass->model->links.blocks;
    if (pass->model->body->form == KERF_FORM_FRAME) {
        for (size_t i = first; i < end; i++)
            solve_link_block(shifts, &blocks[i], kerf_notes_on(pass->model, &blocks[i]));
    } else {
        for (size_t i = first; i < end; i++) solve_link_block(shifts, &blocks[i], NULL);
    }
}

static void finish_links(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_model *model = pass->model;
    EACH_SLICE (kerf_link_block, block, at, model->links.blocks, first, end) {
        kerf_link_notes *notes = kerf_notes_on(model, block);
        lanes4 a = gather(model->rows.shifts, block->ends[0] + at), b = gather(model->rows.shifts, block->ends[1] + at);
        lanes length = length_of(lanes3_add(LOAD3(block->span, at), lanes3_sub(b.v, a.v)));
        store(notes->stretch + at, length - load(notes->rest + at));
        store(notes->lag + at, (length - load(block->length + at)) * load(block->gain + at) * (a.w + b.w));
    }
}

/* The weights add up to nothing, so the sum is taken from one corner, which keeps its digits. */
LANES_INLINE lanes3 weighted_sum(const kerf_hinge_block *block, size_t at, const lanes4 corners[4]) {
    lanes3 sum = lanes3_scale(lanes3_sub(corners[0].v, corners[1].v), load(block->weights[0] + at));
    sum = lanes3_add_scaled(sum, lanes3_sub(corners[2].v, corners[1].v), load(block->weights[2] + at));
    return lanes3_add_scaled(sum, lanes3_sub(corners[3].v, corners[1].v), load(block->weights[3] + at));
}

LANES_INLINE void gather_corners(kerf_row *rows, uint32_t (*offsets)[KERF_BLOCK], size_t at, lanes4 corners[4]) {
    corners[0] = gather(rows, offsets[0] + at);
    corners[1] = gather(rows, offsets[1] + at);
    corners[2] = gather(rows, offsets[2] + at);
    corners[3] = gather(rows, offsets[3] + at);
}

/* A weak hinge gives the impulse of several steps at once. It is then explicit, and must stay well short of a swing. */
static void start_hinges(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_model *model = pass->model;
    const float period = pass->hinge_period;
    EACH_SLICE (kerf_hinge_block, block, at, model->hinges.blocks, first, end) {
        lanes4 corners[4];
        if (!at && block + AHEAD < (kerf_hinge_block *)model->hinges.blocks + end)
            kerf_prefetch(block + AHEAD, sizeof *block);
        gather_corners(model->rows.bases, block->corners, at, corners);
        store3(block->bend, at, weighted_sum(block, at, corners));
        lanes mobility = lanes_splat(TINY);
        for (size_t k = 0; k < 4; k++)
            mobility += load(block->weights[k] + at) * load(block->weights[k] + at) * corners[k].w;
        lanes gain = load(block->stiffness + at) * (pass->step * pass->step);
        gain = lanes_min(gain, 2 * pass->lasting / mobility);
        if (period > 1)
            gain = lanes_min(gain * period, (0.25F / period) / mobility);
        else
            gain *= implicit_share(gain * mobility);
        store(block->gain + at, gain);
    }
}

/* As for links, all slices are measured first. */
static void solve_hinges(const kerf_soft_pass *pass, size_t first, size_t end) {
    kerf_row *shifts = pass->model->rows.shifts;
    for (size_t i = first; i < end; i++) {
        kerf_hinge_block *block = (kerf_hinge_block *)pass->model->hinges.blocks + i;
        lanes4 corners[SLICES][4], bends[SLICES]; /* a bend's w is its push */
        UNROLLED for (size_t slice = 0; slice < SLICES; slice++) {
            size_t at = slice * LANE_COUNT;
            gather_corners(shifts, block->corners, at, corners[slice]);
            lanes3 bend = lanes3_add(LOAD3(block->bend, at), weighted_sum(block, at, corners[slice]));
            bends[slice] = (lanes4){bend, load(block->gain + at) *
                                              (load(block->rest + at) / at_least(length_of(bend), 1e-12F) - 1)};
        }
        UNROLLED for (size_t slice = 0; slice < SLICES; slice++) {
            size_t at = slice * LANE_COUNT;
            UNROLLED for (size_t k = 0; k < 4; k++) {
                lanes push = bends[slice].w * load(block->weights[k] + at);
                scatter(shifts, block->corners[k] + at, pushed(corners[slice][k], bends[slice].v, push));
            }
        }
    }
}

static void start_tethers(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_model *model = pass->model;
    EACH_SLICE (kerf_tether_block, block, at, model->tethers, first, end) {
        lanes4 particle = load_run(model->rows.bases + (size_t)(block - model->tethers) * KERF_BLOCK + at);
        lanes3 span = lanes3_sub(particle.v, gather(model->rows.bases, block->anchors + at).v);
        lanes rest = load(block->rest + at);
        store3(block->span, at, span);
        store(block->length + at, rest + (1 - pass->lasting / pass->firmness) * at_least(length_of(span) - rest, 0));
    }
}

/* Only an anchor that is held fast counts. It is where its pace has taken it, in rows that no thread is writing. */
static void solve_tethers(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_model *model = pass->model;
    EACH_SLICE (kerf_tether_block, block, at, model->tethers, first, end) {
        kerf_row *shifts = model->rows.shifts + (size_t)(block - model->tethers) * KERF_BLOCK + at;
        lanes4 particle = load_run(shifts), anchor = gather(model->rows.starts, block->anchors + at);
        anchor.v = lanes3_add(anchor.v, gather(model->rows.paces, block->anchors + at).v);
        lanes3 span = lanes3_add(LOAD3(block->span, at), lanes3_sub(particle.v, anchor.v));
        lanes length = length_of(span);
        lanes pull = at_most(at_least(length - load(block->length + at), 0) * pass->firmness, pass->tether_pull);
        pull = lanes_select(is_positive(anchor.w), lanes_splat(0), only_if(is_positive(particle.w), pull));
        particle.v = lanes3_add_scaled(particle.v, span, -pull / at_least(length, 1e-9F));
        store_run(shifts, particle);
    }
}

#endif
