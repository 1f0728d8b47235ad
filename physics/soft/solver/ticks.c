/* Carries a body from its own fields into the rows at the start of a tick, and back at the end. */
#include "math/base_lanes.h"
#include "soft/solver/group.h"
#include "soft/solver/pace.h"

enum { PARTICLES_PER_TASK = 2048, BLOCKS_PER_TASK = 32 };

#define HINGE_ANGLE 0.4   /* radians that a typical hinge may swing through between two bendings */
#define TETHER_PULL 300.0 /* m/s²: enough for a body's own weight, where tethers must not hide a load */
#define CALM_SPEED 0.02   /* m/s, of its fastest particle; less for a small body */
#define SETTLING 5.0      /* times that */
#define DRIFT_SPEED 1e-4  /* m/s: a body that rests on nothing keeps any speed above this */
#define STILL_SPEED 1e-9F /* m/s: less would decay into slow denormal numbers */

static void load_particles(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_soft_pass *pass = context;
    const kerf_soft_rows *rows = &pass->model->rows;
    const kerf_particle *particles = pass->model->body->particles.items;
    const float step = pass->step, *inverse_masses = pass->model->inverse_masses;
    for (size_t i = first; i < end; i++) {
        vec3f velocity = particles[i].velocity;
        rows->bases[i] = (kerf_row){particles[i].position, inverse_masses[i]};
        rows->shifts[i] = (kerf_row){.w = inverse_masses[i]};
        rows->paces[i] = (kerf_row){{velocity.x * step, velocity.y * step, velocity.z * step}, 0};
    }
}

static void load_holds(kerf_soft_member *member) {
    const kerf_soft_model *model = member->pass.model;
    for (size_t i = 0; i < model->body->holds.count; i++) {
        const kerf_hold *hold = &model->body->holds.items[i];
        if (hold->body && (!member->grips[i].body || member->grips[i].mover)) continue;
        model->rows.bases[hold->particle].w = model->rows.shifts[hold->particle].w = 0;
        member->grounded = member->anchored = true;
        member->driven |= !hold->body && !vec3_is_zero(kerf_row_vector(model->rows.paces, hold->particle));
    }
}

/* An overflow may have left anything in the rows that no particle owns. */
static void clear_spare_rows(const kerf_soft_model *model) {
    const kerf_soft_rows *rows = &model->rows;
    for (size_t i = rows->count; i < rows->group_count * KERF_BLOCK + model->tree.bough_count; i++)
        rows->shifts[i] = rows->starts[i] = rows->paces[i] = (kerf_row){0};
}

static void load_tetrahedra(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    kerf_load_tetrahedra(context, first, end);
}

static void store_tetrahedra(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    kerf_store_tetrahedra(context, first, end);
}

/* A beam that can't yield keeps its length, whatever that is. */
static void carry_beams(const kerf_soft_model *model, bool back) {
    if (model->body->form != KERF_FORM_FRAME) return;
    for (size_t seat = 0; seat < model->links.block_count * KERF_BLOCK; seat++) {
        kerf_link_block *block = (kerf_link_block *)model->links.blocks + seat / KERF_BLOCK;
        const kerf_link_notes *notes = kerf_notes_on(model, block);
        if (notes->element[seat % KERF_BLOCK] == KERF_NONE) continue;
        kerf_segment *beam = &model->body->segments.items[notes->element[seat % KERF_BLOCK]];
        if (!back) block->length[seat % KERF_BLOCK] = beam->length;
        if (back && beam->yield_strain > 0) beam->length = block->length[seat % KERF_BLOCK];
    }
}

static uint32_t hinge_period(const kerf_soft_model *model, const kerf_soft_group *group) {
    uint32_t period =
        (uint32_t)real_clamp(HINGE_ANGLE / (model->hinge_frequency * group->step + 1e-9), 1, group->step_count);
    while (group->step_count % period) period--;
    return period;
}

/* Tethers stand in for stiffness that the steps can't give. */
static double tether_pull(const kerf_soft_model *model, const kerf_soft_group *group) {
    if (!model->tethers || kerf_is_within_range(model, &group->world->dynamics.settings)) return 0;
    bool bears_all = model->body->material.stretch == 0 && !model->tearable;
    return bears_all ? KERF_SOFT_MAX_OFFSET : TETHER_PULL * group->step * group->step;
}

static float firmness_at(double steps, const kerf_soft_group *group) {
    double share = real_min(group->step * steps * group->world->dynamics.settings.tick_rate, 1);
    return (float)(share * share);
}

static void tune(kerf_soft_member *member) {
    const kerf_soft_group *group = member->group;
    const kerf_world_def *settings = &group->world->dynamics.settings;
    kerf_soft_model *model = member->pass.model;
    const kerf_soft_material *material = &model->body->material;
    double step = group->step;
    member->pass =
        (kerf_soft_pass){.model = model,
                         .step = (float)step,
                         .firmness = firmness_at(model->body->steps, group),
                         .lasting = firmness_at(model->body->lasting_steps, group),
                         .hinge_period = (float)hinge_period(model, group),
                         .tether_pull = (float)tether_pull(model, group),
                         .fall = vec3_narrow(vec3_scale(settings->gravity, step * step)),
                         .wind = vec3_narrow(vec3_scale(settings->air.wind, step)),
                         .air = material->drag + material->lift > 0 ? (float)(0.5 * settings->air.density) : 0,
                         .pressure_share = (float)kerf_pressure_share(model, settings),
                         .settled = true,
                         .center = vec3_narrow(bounds_center(box_bounds(model->tree.boxes[1])))};
}

void kerf_member_load(kerf_soft_member *member) {
    const kerf_soft_kernels *kernels = member->group->kernels;
    kerf_soft_model *model = member->pass.model;
    tune(member);
    kerf_pool_run(member->pool, model->rows.count, PARTICLES_PER_TASK, load_particles, &member->pass);
    clear_spare_rows(model);
    load_holds(member);
    kerf_pool_run(member->pool, model->tetrahedra.block_count, BLOCKS_PER_TASK, load_tetrahedra, model);
    carry_beams(model, false);
    for (size_t i = 0; i < model->tree.bough_count; i++) model->tree.boughs[i].grounded = false;
    kerf_damp(member);
    kerf_run_blocks(member, &model->links, kernels->start_links);
    kerf_run_blocks(member, &model->hinges, kernels->start_hinges);
    kerf_run_blocks(member, &model->tetrahedra, kernels->start_tetrahedra);
    if (member->pass.tether_pull > 0) kerf_run_groups(member, kernels->start_tethers);
}

/* The lanes are a row's floats. */
static inline vec3f velocity_of(const kerf_row *pace, float rate) {
    const lanes most = lanes_splat((float)KERF_MAX_SPEED);
    float row[KERF_ROW_FLOATS];
    for (size_t k = 0; k < KERF_ROW_FLOATS; k += LANE_COUNT) {
        lanes speed = lanes_load((const float *)pace + k) * rate;
        speed = lanes_select(lanes_less(lanes_splat(STILL_SPEED), lanes_abs(speed)),
                             lanes_min(lanes_max(speed, -most), most), lanes_splat(0));
        memcpy(row + k, &speed, sizeof speed);
    }
    return (vec3f){row[0], row[1], row[2]};
}

static void store_particles(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_soft_pass *pass = context;
    const kerf_row *places = pass->model->rows.places, *paces = pass->model->rows.paces;
    kerf_particle *particles = pass->model->body->particles.items;
    const float rate = pass->to_velocity;
    for (size_t i = first; i < end; i++) {
        particles[i].position = places[i].v;
        particles[i].velocity = velocity_of(&paces[i], rate);
    }
}

/* The greatest of each, along any axis. */
typedef struct extremes {
    double place, shift, pace;
    bool finite;
} extremes;

static extremes extremes_of(const kerf_soft_member *member) {
    const kerf_soft_model *model = member->pass.model;
    extremes found = {.finite = true};
    size_t chunks = kerf_run_chunks(member, member->group->kernels->find_extremes);
    for (size_t i = 0; i < chunks * KERF_BLOCK; i++) {
        const kerf_sums *sums = &model->sums[i / KERF_BLOCK];
        found.place = real_max(found.place, sums->of[0][i % KERF_BLOCK]);
        found.shift = real_max(found.shift, sums->of[1][i % KERF_BLOCK]);
        found.pace = real_max(found.pace, sums->of[2][i % KERF_BLOCK]);
        found.finite &= sums->of[3][i % KERF_BLOCK] < HUGE_VALF;
    }
    return found;
}

/* Floats keep their digits only near the origin. Pins must keep every bit, and stay near it anyway. */
static void follow_with_origin(kerf_soft_member *member) {
    kerf_soft_model *model = member->pass.model;
    vec3f center = vec3_narrow(bounds_center(box_bounds(model->tree.boxes[1])));
    if (model->pinned && !member->driven) return;
    if (vec3_largest(vec3_abs(vec3_widen(center))) < model->gauge.extent + model->gauge.spacing) return;
    model->body->origin = vec3_add(model->body->origin, vec3_widen(center));
    for (size_t i = 0; i < model->rows.count; i++) {
        vec3f base = model->rows.bases[i].v, shift = model->rows.shifts[i].v;
        model->rows.places[i].v =
            (vec3f){(base.x - center.x) + shift.x, (base.y - center.y) + shift.y, (base.z - center.z) + shift.z};
    }
    kerf_fit_tree(member, 0);
}

/* Floats can overflow where sizes, masses and stiffnesses at the ends of their ranges meet. Such a body stands still
 * instead, as does one that would leave the world. */
static void stand_still(kerf_soft_member *member) {
    kerf_soft_model *model = member->pass.model;
    for (size_t i = 0; i < model->rows.count; i++) {
        model->rows.places[i] = model->rows.bases[i];
        model->rows.paces[i] = (kerf_row){0};
        model->body->particles.items[i].velocity = (vec3f){0};
    }
    model->top_speed = 0;
    member->failed = true;
    kerf_fit_tree(member, 0);
}

static void measure_strains(kerf_soft_member *member) {
    const kerf_soft_kernels *kernels = member->group->kernels;
    kerf_soft_model *model = member->pass.model;
    bool loaded = model->body->holds.count || member->threat >= 0;
    if (loaded || model->tearable) kerf_run_blocks(member, &model->links, kernels->finish_links);
    if (model->tearable) kerf_run_blocks(member, &model->tetrahedra, kernels->finish_tetrahedra);
    model->body->load = 0;
    if (loaded) kerf_measure_load(model, member->group->step);
}

static double calm_speed(const kerf_soft_model *model) {
    return CALM_SPEED * real_clamp(2 * model->gauge.extent, 0.2, 1);
}

/* To rock on the ground is nearly a rigid motion, which damping spares. Once it is this slow, it is damped too. */
static double kept_motion(const kerf_soft_member *member, double shift) {
    double time = member->group->world->dynamics.tick_time;
    bool settling = member->grounded && !member->driven && shift < SETTLING * calm_speed(member->pass.model) * time;
    return settling ? 1 / (1 + kerf_body_of(member)->material.damping * time) : 1;
}

void kerf_member_store(kerf_soft_member *member) {
    const kerf_dynamics *dynamics = &member->group->world->dynamics;
    kerf_soft_model *model = member->pass.model;
    kerf_soft_body *body = model->body;
    kerf_run_groups(member, member->group->kernels->settle);
    extremes most = extremes_of(member);
    for (size_t i = 0; i < model->tree.bough_count; i++) member->grounded |= model->tree.boughs[i].grounded;
    member->pass.to_velocity = (float)(kept_motion(member, most.shift) / member->group->step);
    if (most.finite && most.place < 0.5 * KERF_SOFT_MAX_OFFSET &&
        vec3_largest(vec3_abs(body->origin)) + most.place < KERF_MAX_COORDINATE + KERF_SOFT_MAX_OFFSET / 4) {
        measure_strains(member);
        kerf_fit_tree(member, 0);
        follow_with_origin(member);
        kerf_pool_run(member->pool, model->rows.count, PARTICLES_PER_TASK, store_particles, &member->pass);
        kerf_pool_run(member->pool, model->tetrahedra.block_count, BLOCKS_PER_TASK, store_tetrahedra, model);
        carry_beams(model, true);
        model->top_speed = velocity_of(&(kerf_row){.v.x = (float)most.pace}, member->pass.to_velocity).x;
        if (most.shift > 0) body->moved_tick = dynamics->tick + 1;
    } else {
        stand_still(member);
        most.shift = 0;
    }
    double speed = most.shift / dynamics->tick_time;

    body->calm_ticks = speed < calm_speed(model) ? body->calm_ticks + (body->calm_ticks < UINT32_MAX) : 0;
    member->adrift = speed > DRIFT_SPEED;
}
