/* Compiled once for each instruction set, with KERF_KERNELS naming it. */
#include "ballistics/swarm.h"

#include "ballistics/flight_step.h"

enum { MAX_VISITS = 32 * KERF_SWARM_SIZE };

/* The paths as the sieve sees them: from time 0 to 1, and as thick as their curves and all rounding. */
typedef struct beams {
    float ahead[3][KERF_SWARM_SIZE], behind[3][KERF_SWARM_SIZE]; /* the sides of the box that each starts as */
    float inverse[3][KERF_SWARM_SIZE];
} beams;

LANES_INLINE doubles3 load_rows(double rows[3][KERF_BLOCK_SIZE], size_t lane) {
    return (doubles3){doubles_load(rows[0] + lane), doubles_load(rows[1] + lane), doubles_load(rows[2] + lane)};
}

LANES_INLINE void store_rows(double rows[3][KERF_BLOCK_SIZE], size_t lane, doubles3 value) {
    doubles_store(rows[0] + lane, value.x);
    doubles_store(rows[1] + lane, value.y);
    doubles_store(rows[2] + lane, value.z);
}

/* A bit for each projectile of a block. */
typedef struct verdict {
    unsigned plain;   /* one step is accurate, and stays in the world */
    unsigned lasting; /* it outlives the step */
} verdict;

static verdict advance(kerf_block *block, const kerf_airflow *air, double span) {
    verdict all = {0};
    for (size_t lane = 0; lane < KERF_BLOCK_SIZE; lane += DOUBLE_COUNT) {
        flight_step step = step_flight(air, load_rows(block->velocity, lane), span);
        doubles3 position = doubles3_add(load_rows(block->position, lane), step.shift);
        doubles left = doubles_load(block->left + lane) - doubles_splat(span);
        store_rows(block->position, lane, position);
        store_rows(block->velocity, lane, step.velocity);
        doubles_store(block->left + lane, left);
        doubles far = position.x * position.x + position.y * position.y + position.z * position.z;
        unsigned inside = doubles_below(far, doubles_splat(KERF_MAX_COORDINATE * KERF_MAX_COORDINATE));
        all.plain |= (doubles_below(step.strain, doubles_splat(KERF_EASY_DRAG)) & inside) << lane;
        all.lasting |= doubles_below(doubles_splat(KERF_INSTANT), left) << lane;
    }
    return all;
}

static void aim_beams(const kerf_swarm *swarm, size_t block, beams *out) {
    const kerf_block *from = &swarm->before[block], *to = &swarm->blocks[block];
    const double origin[3] = {swarm->sieve->origin.x, swarm->sieve->origin.y, swarm->sieve->origin.z};
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t lane = 0; lane < KERF_BLOCK_SIZE; lane++) {
            double start = from->position[axis][lane] - origin[axis];
            double shift = to->position[axis][lane] - from->position[axis][lane];
            /* A cubic strays from its chord by less than a quarter of what its ends' tangents do. */
            double bow = fabs(from->velocity[axis][lane] * swarm->span - shift) +
                         fabs(to->velocity[axis][lane] * swarm->span - shift);
            double half = copysign(swarm->radius + 0.25 * bow + 1e-6 * (fabs(start) + fabs(shift)), shift);
            size_t at = block * KERF_BLOCK_SIZE + lane;
            out->ahead[axis][at] = (float)(start + half);
            out->behind[axis][at] = (float)(start - half);
            out->inverse[axis][at] = 1 / (float)(shift + copysign(1e-12, shift));
        }
    }
}

typedef struct beam_lanes {
    lanes ahead[3], behind[3], inverse[3];
    size_t near[3]; /* the side of a box that it comes to first */
} beam_lanes;

/* A bit for each child that the beam meets. */
LANES_INLINE unsigned meet_children(const kerf_sieve_node *node, const beam_lanes *beam) {
    unsigned met = 0;
    for (size_t lane = 0; lane < KERF_SIEVE_WIDTH; lane += LANE_COUNT) {
        lanes enter = lanes_splat(0), leave = lanes_splat(1);
        for (size_t axis = 0; axis < 3; axis++) {
            lanes near = lanes_load(node->sides[axis][beam->near[axis]] + lane);
            lanes far = lanes_load(node->sides[axis][1 - beam->near[axis]] + lane);
            enter = lanes_max(enter, (near - beam->ahead[axis]) * beam->inverse[axis]);
            leave = lanes_min(leave, (far - beam->behind[axis]) * beam->inverse[axis]);
        }
        met |= lanes_below(enter, leave) << lane;
    }
    return met;
}

LANES_INLINE beam_lanes beam_at(const beams *all, size_t at) {
    beam_lanes beam;
    for (size_t axis = 0; axis < 3; axis++) {
        beam.ahead[axis] = lanes_splat(all->ahead[axis][at]);
        beam.behind[axis] = lanes_splat(all->behind[axis][at]);
        beam.inverse[axis] = lanes_splat(all->inverse[axis][at]);
        beam.near[axis] = all->inverse[axis][at] < 0;
    }
    return beam;
}

/* A beam, and the children of a node that it meets. */
typedef struct visit {
    uint32_t node;
    uint16_t beam, met;
} visit;

/* All beams go down together, a level at a time, so that no test waits for the one before it. A beam for which the
 * list has no room may meet anything. */
static void find_suspects(const kerf_sieve_node *nodes, const beams *all, size_t count, kerf_suspects *found) {
    visit visits[MAX_VISITS];
    size_t end = 0;
    for (size_t i = 0; i < count; i++) {
        visits[end].node = 0;
        visits[end].beam = (uint16_t)i;
        end += !found[i].count;
    }
    for (size_t first = 0, last = end; first < last; first = last, last = end) {
        size_t kept = first;
        for (size_t i = first; i < last; i++) {
            visit next = visits[i];
            beam_lanes beam = beam_at(all, next.beam);
            next.met = (uint16_t)meet_children(&nodes[next.node], &beam);
            visits[kept] = next;
            kept += next.met != 0;
        }
        for (const visit *v = visits + first; v < visits + kept; v++) {
            kerf_suspects *suspects = &found[v->beam];
            for (unsigned met = v->met; met; met &= met - 1) {
                uint32_t child = nodes[v->node].children[__builtin_ctz(met)];
                if (!(child & KERF_SIEVE_LEAF) && end < MAX_VISITS)
                    visits[end++] = (visit){child, v->beam, 0};
                else if (child & KERF_SIEVE_LEAF && suspects->count < KERF_MAX_SUSPECTS)
                    suspects->items[suspects->count++] = child & ~KERF_SIEVE_LEAF;
                else
                    suspects->count = KERF_MAX_SUSPECTS + 1;
            }
        }
    }
}

void KERF_KERNELS(kerf_swarm *swarm) {
    size_t block_count = (swarm->count + KERF_BLOCK_SIZE - 1) / KERF_BLOCK_SIZE;
    const kerf_airflow air = *swarm->air;
    verdict verdicts[KERF_SWARM_BLOCKS];
    beams all;
    /* Left to themselves, unused lanes could overflow. */
    for (size_t lane = swarm->count % KERF_BLOCK_SIZE; lane % KERF_BLOCK_SIZE; lane++)
        for (size_t axis = 0; axis < 3; axis++)
            swarm->blocks[block_count - 1].position[axis][lane] = swarm->blocks[block_count - 1].velocity[axis][lane] =
                0;
    memcpy(swarm->before, swarm->blocks, block_count * sizeof(kerf_block));
    for (size_t block = 0; block < block_count; block++)
        verdicts[block] = advance(&swarm->blocks[block], &air, swarm->span);
    for (size_t block = 0; block < block_count; block++) aim_beams(swarm, block, &all);
    for (size_t i = 0; i < swarm->count; i++)
        swarm->suspects[i].count =
            verdicts[i / KERF_BLOCK_SIZE].plain >> i % KERF_BLOCK_SIZE & 1 ? 0 : KERF_MAX_SUSPECTS + 1;
    find_suspects(swarm->sieve->nodes, &all, swarm->count, swarm->suspects);
    size_t doubt_count = 0;
    for (uint32_t i = 0; i < swarm->count; i++) {
        swarm->doubts[doubt_count] = i;
        doubt_count +=
            (swarm->suspects[i].count > 0) | (~verdicts[i / KERF_BLOCK_SIZE].lasting >> i % KERF_BLOCK_SIZE & 1);
    }
    swarm->doubt_count = doubt_count;
}
