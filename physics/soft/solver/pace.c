#include "soft/solver/pace.h"

#include "math/float_mode.h"

/* In steps a second. */
#define LEAST_RATE 480.0
#define ASSURED_RATE 960.0 /* which a body gets at any size, if it needs it */

/* In links for each tick: past its assured rate, a body takes no more steps than this much work allows. */
#define STIFFNESS_WORK 4e6
#define LOAD_WORK 1e6
#define WEIGHT_WORK 65536.0
#define TETRAHEDRON_WORK 8.0

/* Strains that too few steps may add. */
#define CLOTH_SAG 0.015
#define ROPE_SAG 0.004
#define LOAD_SAG 0.01
#define BALLOON_SHRINK 0.08

/* A load's steps are kept until it needs less than a share of them, and then ease off tick by tick. */
#define KEPT_SHARE 0.5
#define EASING 0.97
#define CREEP 0.02          /* in a tick, for each time that the steps hold the lasting ones */
#define DAMPING_RESERVE 1.5 /* the steps over the lasting ones, under a load */

/* Steps for each radian of a typical element's swing. */
#define TETRAHEDRON_STEPS 3.0
#define HINGE_STEPS 2.0

static void gauge_strands(const kerf_soft_body *body, const kerf_strands *strands, kerf_gauge *gauge) {
    double lengths = 0, masses = 0, stiffnesses = 0;
    for (const kerf_strand *strand = strands->items; strand < strands->items + strands->count; strand++) {
        lengths += strand->length;
        gauge->rigid |= strand->stiffness == HUGE_VAL;
        if (strand->stiffness == HUGE_VAL) continue;
        /* Weighted so, slivers and light particles count for little. */
        double weight = strand->length * strand->length;
        masses += weight / (kerf_inverse_mass_of(body, strand->ends[0]) + kerf_inverse_mass_of(body, strand->ends[1]));
        stiffnesses += weight * strand->stiffness;
    }
    gauge->spacing = lengths / (double)strands->count;
    bool asked = body->form == KERF_FORM_FRAME || body->material.stretch > 0;
    if (asked && masses > 0) gauge->frequency = (kerf_form_is_sheet(body->form) ? 1.5 : 1) * sqrt(stiffnesses / masses);
}

static void gauge_tetrahedra(const kerf_soft_body *body, kerf_gauge *gauge) {
    double volume = 0, slowness = 0, squares = 0;
    for (size_t i = 0; i < body->tetrahedra.count; i++) {
        kerf_tetrahedron_form form = kerf_tetrahedron_form_of(body, i);
        if (form.quality < KERF_LEAST_QUALITY) continue;
        volume += form.volume;
        slowness += 1 / form.mobility;
        squares += form.volume / vec3_length(form.gradients[0]);
    }
    if (volume == 0) return;
    double modulus = 2 * kerf_shear_modulus(&body->material) + kerf_lame_modulus(&body->material);
    gauge->spacing = squares / volume;
    gauge->frequency = TETRAHEDRON_STEPS * sqrt(modulus * volume / slowness);
}

kerf_gauge kerf_gauge_of(const kerf_soft_body *body, const kerf_strands *strands) {
    kerf_gauge gauge = {.work = (double)(strands->count + body->particles.count) +
                                TETRAHEDRON_WORK * (double)body->tetrahedra.count};
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < body->particles.count; i++) {
        gauge.mass += body->particles.items[i].mass;
        bounds = bounds_with(bounds, kerf_rest_of(body, i));
    }
    gauge.extent = 2 * vec3_largest(bounds_half(bounds));
    if (body->form == KERF_FORM_SOLID)
        gauge_tetrahedra(body, &gauge);
    else if (strands->count)
        gauge_strands(body, strands, &gauge);
    if (body->form == KERF_FORM_ROPE) gauge.extent = gauge.spacing * (double)strands->count;
    gauge.spacing = real_max(gauge.spacing, KERF_MIN_SIZE);
    return gauge;
}

static double within_work(const kerf_soft_model *model, const kerf_world_def *settings, double rate, double work) {
    double most = real_max(work / model->gauge.work * settings->tick_rate, ASSURED_RATE);
    return real_min(real_min(rate, most), (double)KERF_SOFT_MAX_STEPS * settings->tick_rate);
}

double kerf_affordable_steps(double work, const kerf_world_def *settings) {
    return real_max(4 * STIFFNESS_WORK / work, ceil(ASSURED_RATE / settings->tick_rate));
}

static double particle_mass(const kerf_soft_model *model) { return model->gauge.mass / (double)model->rows.count; }

/* The rate at which a force stretches a link by no more than a strain. */
static double rate_to_bear(const kerf_soft_model *model, double force, double strain) {
    return sqrt(force / (particle_mass(model) * strain * model->gauge.spacing));
}

static double pressure_rate(const kerf_soft_model *model) {
    if (model->body->form != KERF_FORM_BALLOON) return 0;
    double pull = 0.25 * model->body->material.pressure * model->gauge.extent * model->gauge.spacing;
    return rate_to_bear(model, pull, BALLOON_SHRINK);
}

double kerf_pressure_share(const kerf_soft_model *model, const kerf_world_def *settings) {
    double rate = (double)model->body->lasting_steps * settings->tick_rate, needed = pressure_rate(model);
    return needed > rate ? rate * rate / (needed * needed) : 1;
}

static double stiffness_rate(const kerf_soft_model *model) {
    return real_max(real_max(model->gauge.frequency, HINGE_STEPS * model->hinge_frequency), pressure_rate(model));
}

/* Whether it is to be as stiff as it needs, having asked for no stiffness of its own. */
static bool is_taut(const kerf_soft_body *body) {
    return body->form != KERF_FORM_FRAME && body->form != KERF_FORM_SOLID && body->material.stretch == 0;
}

static double own_rate(const kerf_soft_model *model, const kerf_world_def *settings) {
    const kerf_soft_body *body = model->body;
    double rate = real_max(within_work(model, settings, stiffness_rate(model), STIFFNESS_WORK), LEAST_RATE);
    if (model->gauge.rigid) rate = real_max(rate, within_work(model, settings, HUGE_VAL, LOAD_WORK));
    if (!is_taut(body)) return rate;
    double column = particle_mass(model) * model->gauge.extent / model->gauge.spacing;
    double sag = body->form == KERF_FORM_ROPE ? ROPE_SAG : CLOTH_SAG;
    double for_weight = rate_to_bear(model, column * vec3_length(settings->gravity), sag);
    return real_max(rate, within_work(model, settings, for_weight, WEIGHT_WORK));
}

static double loaded_rate(const kerf_soft_model *model, const kerf_world_def *settings, double threat) {
    const kerf_soft_body *body = model->body;
    if (threat < 0 || !is_taut(body)) return 0;
    double force = real_max(body->holds.count ? threat : 0, body->load * particle_mass(model));
    double sag = body->form == KERF_FORM_BALLOON ? 2 * BALLOON_SHRINK : LOAD_SAG;
    return within_work(model, settings, rate_to_bear(model, force, sag), LOAD_WORK);
}

static double steps_at(double rate, const kerf_world_def *settings) {
    return real_min(ceil(rate / settings->tick_rate - 1e-9), KERF_SOFT_MAX_STEPS);
}

/* A stretched link that stiffened would gain energy, and throw its load off. So more steps at first only resist a
 * change of length, as a damper does, and the lasting stiffness creeps after them. */
void kerf_choose_steps(kerf_soft_model *model, const kerf_world_def *settings, double threat) {
    kerf_soft_body *body = model->body;
    double own = steps_at(own_rate(model, settings), settings), steps = body->steps;
    double wanted = real_max(own, steps_at(loaded_rate(model, settings, threat), settings));
    if (wanted > steps || wanted < KEPT_SHARE * steps || threat < 0) steps = real_max(wanted, floor(EASING * steps));
    double lasting = real_max(body->lasting_steps, own);
    lasting = real_min(lasting * (1 + CREEP * real_min(steps / lasting, 8)), real_max(steps / DAMPING_RESERVE, own));
    body->steps = (uint32_t)steps;
    body->lasting_steps = (float)lasting;
}

/* A mean that leans towards the greatest, but that one odd link doesn't decide. */
void kerf_measure_load(kerf_soft_model *model, double step) {
    const kerf_link_notes *blocks = model->link_notes;
    double squares = 1e-300, cubes = 0;
    for (const kerf_link_notes *block = blocks; block < blocks + model->links.block_count; block++)
        for (size_t lane = 0; lane < KERF_BLOCK; lane++) {
            double lag = fabsf(block->lag[lane]);
            squares += lag * lag;
            cubes += lag * lag * lag;
        }
    double load = cubes / squares / (step * step);
    model->body->load = load > 1e-6 ? (float)real_min(load, 1e12) : 0;
}

/* A link keeps its stiffness until it swings through √2 radians in a step, and a tetrahedron until √0.3. */
static double share_of(const kerf_soft_model *model, const kerf_world_def *settings, double frequency) {
    double rate = within_work(model, settings, HUGE_VAL, STIFFNESS_WORK);
    double limit = model->body->form == KERF_FORM_SOLID ? TETRAHEDRON_STEPS * TETRAHEDRON_STEPS * 0.3 : 2;
    return frequency > 0 ? real_min(limit * rate * rate / (frequency * frequency), 1) : 1;
}

bool kerf_is_within_range(const kerf_soft_model *model, const kerf_world_def *settings) {
    return model->gauge.frequency > 0 && share_of(model, settings, model->gauge.frequency) == 1;
}

KERF_IN_FLOAT_MODE static double stiffness_share(const kerf_soft_body *body, const kerf_world_def *settings) {
    kerf_soft_model model = {.body = (kerf_soft_body *)body};
    kerf_arena scratch = {0};
    kerf_model_derive(&model, &scratch);
    double share = real_min(share_of(&model, settings, stiffness_rate(&model)),
                            share_of(&model, settings, sqrt(2) * pressure_rate(&model)));
    kerf_model_clear(&model);
    kerf_arena_free(&scratch);
    return share;
}

double kerf_soft_stiffness_share(const kerf_soft_body *body, const kerf_world_def *settings) {
    KERF_RETURN_IN_FLOAT_MODE(double, stiffness_share(body, settings));
}
