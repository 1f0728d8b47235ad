/* Runs a kernel over one body, on the threads that it has. */
#include "soft/solver/group.h"

enum { BLOCKS_PER_TASK = 48 };

typedef struct job {
    const kerf_soft_pass *pass;
    kerf_soft_kernel *kernel;
    size_t offset;
} job;

static void run_part(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const job *j = context;
    j->kernel(j->pass, j->offset + first, j->offset + end);
}

static void run_range(const kerf_soft_member *member, kerf_soft_kernel *kernel, size_t first, size_t end,
                      size_t grain) {
    kerf_pool_run(member->pool, end - first, grain, run_part, &(job){&member->pass, kernel, first});
}

void kerf_run_groups(const kerf_soft_member *member, kerf_soft_kernel *kernel) {
    run_range(member, kernel, 0, member->pass.model->rows.group_count, 2 * BLOCKS_PER_TASK);
}

void kerf_run_blocks(const kerf_soft_member *member, const kerf_colored *colored, kerf_soft_kernel *kernel) {
    run_range(member, kernel, 0, colored->block_count, BLOCKS_PER_TASK);
}

void kerf_run_colors(const kerf_soft_member *member, const kerf_colored *colored, kerf_soft_kernel *kernel) {
    if (!member->pool) {
        kerf_run_blocks(member, colored, kernel);
        return;
    }
    size_t grain = colored == &member->pass.model->tetrahedra ? BLOCKS_PER_TASK / 8 : BLOCKS_PER_TASK;
    for (size_t color = 0; color < colored->color_count; color++)
        run_range(member, kernel, color ? colored->ends[color - 1] : 0, colored->ends[color], grain);
}

size_t kerf_run_chunks(const kerf_soft_member *member, kerf_soft_kernel *kernel) {
    size_t chunks = (member->pass.model->rows.group_count + KERF_CHUNK_GROUPS - 1) / KERF_CHUNK_GROUPS;
    run_range(member, kernel, 0, chunks, 1);
    return chunks;
}

void kerf_run_sums(const kerf_soft_member *member, kerf_soft_kernel *kernel, double *totals, size_t count) {
    const kerf_soft_model *model = member->pass.model;
    size_t chunks = kerf_run_chunks(member, kernel);
    for (size_t k = 0; k < count; k++) {
        totals[k] = 0;
        for (size_t i = 0; i < chunks * KERF_BLOCK; i++) totals[k] += model->sums[i / KERF_BLOCK].of[k][i % KERF_BLOCK];
    }
}

typedef struct fitting {
    kerf_soft_model *model;
    float paces;
} fitting;

static void fit_boughs(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const fitting *f = context;
    for (size_t i = first; i < end; i++) kerf_bough_fit(&f->model->tree, i, &f->model->rows, f->paces);
}

void kerf_fit_tree(const kerf_soft_member *member, float paces) {
    kerf_soft_model *model = member->pass.model;
    kerf_pool_run(member->pool, model->tree.bough_count, 1, fit_boughs, &(fitting){model, paces});
    kerf_crown_fit(&model->tree);
}
