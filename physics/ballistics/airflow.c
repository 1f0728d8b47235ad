#include "ballistics/airflow.h"

#include "ballistics/flight_step.h"
#include "base/memory.h"

/* The drag coefficients of the standard G1 and G7 projectiles, by Mach number. */
static const double g1[][2] = {
    {0, 0.2629},     {0.05, 0.2558}, {0.1, 0.2487},   {0.15, 0.2413}, {0.2, 0.2344},   {0.25, 0.2278},
    {0.3, 0.2214},   {0.35, 0.2155}, {0.4, 0.2104},   {0.45, 0.2061}, {0.5, 0.2032},   {0.55, 0.2020},
    {0.6, 0.2034},   {0.7, 0.2165},  {0.725, 0.2230}, {0.75, 0.2313}, {0.775, 0.2417}, {0.8, 0.2546},
    {0.825, 0.2706}, {0.85, 0.2901}, {0.875, 0.3136}, {0.9, 0.3415},  {0.925, 0.3734}, {0.95, 0.4084},
    {0.975, 0.4448}, {1, 0.4805},    {1.025, 0.5136}, {1.05, 0.5427}, {1.075, 0.5677}, {1.1, 0.5883},
    {1.125, 0.6053}, {1.15, 0.6191}, {1.2, 0.6393},   {1.25, 0.6518}, {1.3, 0.6589},   {1.35, 0.6621},
    {1.4, 0.6625},   {1.45, 0.6607}, {1.5, 0.6573},   {1.55, 0.6528}, {1.6, 0.6474},   {1.65, 0.6413},
    {1.7, 0.6347},   {1.75, 0.6280}, {1.8, 0.6210},   {1.85, 0.6141}, {1.9, 0.6072},   {1.95, 0.6003},
    {2, 0.5934},     {2.05, 0.5867}, {2.1, 0.5804},   {2.15, 0.5743}, {2.2, 0.5685},   {2.25, 0.5630},
    {2.3, 0.5577},   {2.35, 0.5527}, {2.4, 0.5481},   {2.45, 0.5438}, {2.5, 0.5397},   {2.6, 0.5325},
    {2.7, 0.5264},   {2.8, 0.5211},  {2.9, 0.5168},   {3, 0.5133},    {3.1, 0.5105},   {3.2, 0.5084},
    {3.3, 0.5067},   {3.4, 0.5054},  {3.5, 0.5040},   {3.6, 0.5030},  {3.7, 0.5022},   {3.8, 0.5016},
    {3.9, 0.5010},   {4, 0.5006},    {4.2, 0.4998},   {4.4, 0.4995},  {4.6, 0.4992},   {4.8, 0.4990},
    {5, 0.4988}};

static const double g7[][2] = {
    {0, 0.1198},    {0.05, 0.1197},  {0.1, 0.1196},  {0.15, 0.1194},  {0.2, 0.1193},  {0.25, 0.1194},
    {0.3, 0.1194},  {0.35, 0.1194},  {0.4, 0.1193},  {0.45, 0.1193},  {0.5, 0.1194},  {0.55, 0.1193},
    {0.6, 0.1194},  {0.65, 0.1197},  {0.7, 0.1202},  {0.725, 0.1207}, {0.75, 0.1215}, {0.775, 0.1226},
    {0.8, 0.1242},  {0.825, 0.1266}, {0.85, 0.1306}, {0.875, 0.1368}, {0.9, 0.1464},  {0.925, 0.1660},
    {0.95, 0.2054}, {0.975, 0.2993}, {1, 0.3803},    {1.025, 0.4015}, {1.05, 0.4043}, {1.075, 0.4034},
    {1.1, 0.4014},  {1.125, 0.3987}, {1.15, 0.3955}, {1.2, 0.3884},   {1.25, 0.3810}, {1.3, 0.3732},
    {1.35, 0.3657}, {1.4, 0.3580},   {1.5, 0.3440},  {1.55, 0.3376},  {1.6, 0.3315},  {1.65, 0.3260},
    {1.7, 0.3209},  {1.75, 0.3160},  {1.8, 0.3117},  {1.85, 0.3078},  {1.9, 0.3042},  {1.95, 0.3010},
    {2, 0.2980},    {2.05, 0.2951},  {2.1, 0.2922},  {2.15, 0.2892},  {2.2, 0.2864},  {2.25, 0.2835},
    {2.3, 0.2807},  {2.35, 0.2779},  {2.4, 0.2752},  {2.45, 0.2725},  {2.5, 0.2697},  {2.55, 0.2670},
    {2.6, 0.2643},  {2.65, 0.2615},  {2.7, 0.2588},  {2.75, 0.2561},  {2.8, 0.2533},  {2.85, 0.2506},
    {2.9, 0.2479},  {2.95, 0.2451},  {3, 0.2424},    {3.1, 0.2368},   {3.2, 0.2313},  {3.3, 0.2258},
    {3.4, 0.2205},  {3.5, 0.2154},   {3.6, 0.2106},  {3.7, 0.2060},   {3.8, 0.2017},  {3.9, 0.1975},
    {4, 0.1935},    {4.2, 0.1861},   {4.4, 0.1793},  {4.6, 0.1730},   {4.8, 0.1672},  {5, 0.1618}};

static int step_of(const double *row) { return (int)(row[0] * KERF_DRAG_STEPS_PER_MACH + 0.5); }

kerf_drag_piece *kerf_drag_curve(kerf_drag_model model) {
    if (model != KERF_DRAG_G1 && model != KERF_DRAG_G7) return NULL;
    const double(*row)[2] = model == KERF_DRAG_G1 ? g1 : g7;
    kerf_drag_piece *curve = KERF_NEW(kerf_drag_piece, KERF_DRAG_STEPS + 1);
    for (int step = 0; step < KERF_DRAG_STEPS; step++) {
        if (step == step_of(row[1])) row++;
        double slope = (row[1][1] - row[0][1]) / (step_of(row[1]) - step_of(row[0]));
        curve[step] = (kerf_drag_piece){row[0][1] - slope * step_of(row[0]), slope};
    }
    curve[KERF_DRAG_STEPS].base = row[1][1];
    return curve;
}

double kerf_drag_rate(const kerf_airflow *air, kerf_vec3 velocity) {
    double speed = vec3_distance(velocity, air->wind);
    return drag_at(air, speed) * speed;
}

static kerf_vec3 vec3_of(doubles3 v) { return vec3(v.x, v.y, v.z); }

/* Stable under any drag, and right once the projectile has reached its terminal velocity. */
static kerf_path settle(const kerf_airflow *air, kerf_vec3 position, kerf_vec3 velocity, double span) {
    kerf_vec3 flow = vec3_add_scaled(vec3_sub(velocity, air->wind), air->gravity, span);
    double speed = vec3_length(flow), keep = 2 / (1 + sqrt(1 + 4 * drag_at(air, speed) * speed * span));
    return kerf_straight_path(position, vec3_add_scaled(air->wind, flow, keep), span);
}

kerf_path kerf_fly(const kerf_airflow *air, kerf_vec3 position, kerf_vec3 velocity, double shortest, double longest) {
    double span = longest;
    flight_step step = step_flight(air, doubles3_splat(velocity), span);
    if (!(step.strain < KERF_EASY_DRAG)) {
        double rate = kerf_drag_rate(air, velocity);
        double fall = drag_at(air, vec3_distance(velocity, air->wind)) * vec3_length(air->gravity);
        span = 2 * KERF_EASY_DRAG / (rate + sqrt(rate * rate + 4 * KERF_EASY_DRAG * fall));
        span = real_min(real_max(span, shortest), longest);
        step = step_flight(air, doubles3_splat(velocity), span);
        if (step.strain > 5 * KERF_EASY_DRAG) return settle(air, position, velocity, span);
    }
    kerf_vec3 shift = vec3_of(step.shift), last = vec3_of(step.velocity);
    kerf_vec3 gained = vec3_sub(vec3_scale(shift, 1 / span), velocity), change = vec3_sub(last, velocity);
    return (kerf_path){.span = span,
                       .origin = position,
                       .velocity = velocity,
                       .square = vec3_scale(vec3_sub(vec3_scale(gained, 3), change), 1 / span),
                       .cube = vec3_scale(vec3_add_scaled(change, gained, -2), 1 / (span * span)),
                       .end = vec3_add(position, shift),
                       .end_velocity = last};
}

/* The drag functions have a corner at each of their steps, and the speed has one at the top of a steep arc. So one
 * step changes the velocity by less than either. */
kerf_path kerf_fly_ahead(const kerf_airflow *air, kerf_vec3 position, kerf_vec3 velocity, double shortest,
                         double longest) {
    kerf_vec3 flow = vec3_sub(velocity, air->wind);
    double change = vec3_length(vec3_add_scaled(air->gravity, flow, -kerf_drag_rate(air, velocity)));
    double most = real_min(0.2 * vec3_length(flow) + 0.5, air->curve ? 0.5 / air->steps_per_speed : HUGE_VAL);
    if (air->drag > 0 && change * longest > most) longest = real_min(real_max(most / change, shortest), longest);
    return kerf_fly(air, position, velocity, shortest, longest);
}
