/* A wing's lift and drag at any angle: a lifting line while the flow holds, and a flat plate once it has stalled. */
#include "math/angles.h"
#include "vehicles/airframe.h"

#define STALL_WIDTH 0.15    /* radians past the stall angle, over which the flow lets go */
#define CONTROL_DRAG 0.5    /* the coefficient that a control surface adds, for each square radian */
#define STALLED_CONTROL 0.3 /* the share of its effect that it keeps in a stall */

/* The force on a plate is square to it. Broadside on, its size is Viterna and Corrigan's. */
static void blend_in_plate(kerf_airfoil *foil, const kerf_wing_def *wing, double angle, double share) {
    double sine = kerf_sin(angle), broadside = 1.11 + 0.018 * real_min(wing->aspect_ratio, 50);
    double across = broadside * sine / (0.56 + 0.44 * fabs(sine));
    foil->lift += share * (across * kerf_cos(angle) - foil->lift);
    foil->drag += share * (across * sine - foil->drag);
}

kerf_airfoil kerf_airfoil_meet(const kerf_wing_def *wing, double deflection, kerf_vec3 velocity) {
    double ahead = vec3_dot(velocity, wing->forward), sink = -vec3_dot(velocity, wing->up);
    double angle = kerf_wrap_angle(kerf_atan2(sink, ahead) + wing->incidence);
    kerf_airfoil foil = {.angle_of_attack = angle, .steepness = real_max(wing->lift_slope, 2)};
    foil.lift =
        wing->camber + wing->lift_slope * (real_clamp(angle, -wing->stall_angle, wing->stall_angle) + deflection);
    foil.drag = foil.lift * foil.lift / (KERF_PI * wing->efficiency * wing->aspect_ratio) +
                CONTROL_DRAG * deflection * deflection;
    double stall = real_min((fabs(angle) - wing->stall_angle) / STALL_WIDTH, 1);
    if (stall > 0) blend_in_plate(&foil, wing, angle + STALLED_CONTROL * deflection, stall * stall * (3 - 2 * stall));

    /* The flow along the span makes nothing but profile drag. */
    kerf_vec3 path = vec3_add_scaled(vec3_scale(wing->forward, ahead), wing->up, -sink);
    kerf_vec3 across = vec3_add_scaled(vec3_scale(wing->forward, sink), wing->up, ahead);
    foil.force = vec3_scale(vec3_add_scaled(vec3_scale(across, foil.lift), path, -foil.drag), vec3_length(path));
    foil.force = vec3_add_scaled(foil.force, velocity, -wing->drag * vec3_length(velocity));
    foil.drag += wing->drag;
    return foil;
}
