/* Scatters projectiles in a cone. Each weapon has a stream of its own, from the world's seed and its name. */
#include "ballistics/ballistics.h"
#include "math/angles.h"

/* The share of a normal distribution in a plane that lies within three σ of its middle: 1 - exp(-4.5). */
#define WITHIN_THREE_SIGMA 0.9888910034617577
#define LOGARITHM_OF_TWO 0.6931471805599453

/* From 0 up to 1. */
static double chance_of(uint64_t seed, uint64_t number) {
    return (double)(kerf_hash_u64(kerf_hash_u64(0, number), seed) >> 11) * 0x1p-53;
}

/* Of a number from 0.01 to 1, by the series of the inverse hyperbolic tangent. */
static double logarithm(double x) {
    int doublings = 0;
    for (; x < 0.7; doublings++) x *= 2;
    double t = (x - 1) / (x + 1), sum = 0;
    for (int n = 19; n > 0; n -= 2) sum = 1.0 / n + sum * t * t;
    return 2 * t * sum - doublings * LOGARITHM_OF_TWO;
}

/* Box and Muller's method (1958), cut off at the cone. */
static double gaussian_angle(double chance, double cone) {
    return cone / 3 * sqrt(real_max(-2 * logarithm(1 - chance * WITHIN_THREE_SIGMA), 0));
}

kerf_vec3 kerf_scatter(const kerf_weapon *weapon, uint64_t number, kerf_vec3 axis, double cone) {
    if (cone == 0) return axis;
    double outwards = chance_of(weapon->stream, 2 * number);
    double around = 2 * KERF_PI * chance_of(weapon->stream, 2 * number + 1);
    bool gaussian = weapon->def.distribution == KERF_GAUSSIAN;
    kerf_vec3 side;
    double half_sine;
    if (weapon->def.plane != KERF_PLANE_NONE) {
        side = vec3_cross(vec3_sub(vec3_splat(1), weapon->free_axes), axis);
        half_sine =
            kerf_sin((gaussian ? gaussian_angle(outwards, cone) * kerf_cos(around) : (2 * outwards - 1) * cone) / 2);
    } else {
        kerf_vec3 right = vec3_perpendicular(axis);
        side = vec3_add_scaled(vec3_scale(right, kerf_cos(around)), vec3_cross(axis, right), kerf_sin(around));
        /* The area of a sphere's cap goes as the square of the sine of half its angle. */
        half_sine = gaussian ? kerf_sin(gaussian_angle(outwards, cone) / 2) : sqrt(outwards) * kerf_sin(cone / 2);
    }
    double square = half_sine * half_sine;
    return vec3_add_scaled(vec3_scale(axis, 1 - 2 * square), side, 2 * half_sine * sqrt(real_max(1 - square, 0)));
}
