/* A tyre's force from its slip. With σ the two slips together, each as a share of its peak, the force is σ (2 - σ) of
 * the grip up to the peak, and fades to the sliding share beyond.
 *
 * It is solved for the slip that the substep ends with. As a wheel slows, the slip that a force takes shrinks with its
 * speed, so at a standstill the same equations are static friction. */
#include "vehicles/vehicle.h"

#define FADE_WIDTH 4.0 /* in σ past the peak, by which it slides outright */

enum { SLIDING_ROUNDS = 4 };

static double tread_length(kerf_tread a) { return sqrt(a.along * a.along + a.across * a.across); }

void kerf_tire_feel(const kerf_wheel *wheel, double speed, double press, kerf_tread impulse, kerf_rolling *rolling) {
    const kerf_tire_def *tire = &wheel->def.tire;
    double peak = wheel->footing.friction * press;
    rolling->grip = 0;
    if (peak <= 0) return;
    double sigma = tread_length((kerf_tread){wheel->slip / tire->peak_slip, wheel->side_slip / tire->peak_angle});
    double fade = real_clamp((sigma - 1) / real_min(FADE_WIDTH, 1 / tire->peak_slip - 1), 0, 1);
    rolling->grip = peak * (1 - (1 - tire->sliding) * fade * fade * (3 - 2 * fade));
    /* The curve's secant at the force that it last gave. */
    double softness = fabs(speed) / (peak * (1 + sqrt(real_max(1 - tread_length(impulse) / peak, 0))));
    rolling->compliance = (kerf_tread){softness * tire->peak_slip, softness * tire->peak_angle};
}

/* The impulse against a slip. One that would pass the grip is turned to oppose the slip that is left, by Newton's
 * method on the inverse of its length, as for a trust region (Moré and Sorensen, 1983). */
static kerf_tread resist(const kerf_rolling *rolling, double tread_speed, double wheel_response) {
    if (rolling->grip <= 0) return (kerf_tread){0};
    kerf_tread slip = {tread_speed - rolling->velocity.along, -rolling->velocity.across};
    kerf_tread give = {rolling->response.along + rolling->compliance.along + wheel_response,
                       rolling->response.across + rolling->compliance.across};
    for (int round = 0;; round++) {
        kerf_tread impulse = {slip.along / give.along, slip.across / give.across};
        double length = tread_length(impulse), excess = length / rolling->grip;
        if (excess <= 1) return impulse;
        if (round == SLIDING_ROUNDS || excess < 1.001)
            return (kerf_tread){impulse.along / excess, impulse.across / excess};
        double slope = impulse.along * impulse.along / give.along + impulse.across * impulse.across / give.across;
        double more = (excess - 1) * length * length / slope;
        give = (kerf_tread){give.along + more, give.across + more};
    }
}

/* The wheel either comes to rest at one of the catches, or turns freely between two. */
kerf_tread kerf_tire_roll(const kerf_wheel *wheel, const kerf_axle *axle, const kerf_rolling *rolling, double *spin) {
    double radius = wheel->def.radius, inertia = wheel->def.inertia, turning = axle->impulse;
    for (const kerf_catch *next = axle->catches; next < axle->catches + axle->count; next++) {
        kerf_tread impulse = resist(rolling, next->spin * radius, 0);
        double needed = inertia * (next->spin - wheel->spin) + impulse.along * radius;
        if (needed > turning) break;
        turning -= next->drop;
        if (needed < turning) continue;
        *spin = next->spin;
        return impulse;
    }
    double loose = wheel->spin + turning / inertia;
    kerf_tread impulse = resist(rolling, loose * radius, radius * radius / inertia);
    *spin = loose - impulse.along * radius / inertia;
    return impulse;
}
