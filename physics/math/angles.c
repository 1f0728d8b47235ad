#include "math/angles.h"

/* Taylor's series, by Horner's rule, within a quarter turn of 0. */
double kerf_sin(double angle) {
    double x = kerf_wrap_angle(angle);
    if (fabs(x) > KERF_PI / 2) x = (x > 0 ? KERF_PI : -KERF_PI) - x;
    double sum = 1;
    for (int n = 20; n > 0; n -= 2) sum = 1 - sum * x * x * (1.0 / (n * (n + 1)));
    return x * sum;
}

double kerf_cos(double angle) {
    double half = kerf_sin(angle / 2);
    return 1 - 2 * half * half;
}

/* For t from 0 to 1. The angle is halved twice, so that a short series serves. */
static double arctangent(double t) {
    for (int halving = 0; halving < 2; halving++) t /= 1 + sqrt(1 + t * t);
    double sum = 0;
    for (int n = 21; n > 0; n -= 2) sum = 1.0 / n - sum * t * t;
    return 4 * t * sum;
}

double kerf_atan2(double y, double x) {
    if (x == 0 && y == 0) return 0;
    double angle = fabs(y) <= fabs(x) ? arctangent(fabs(y / x)) : KERF_PI / 2 - arctangent(fabs(x / y));
    if (x < 0) angle = KERF_PI - angle;
    return y < 0 ? -angle : angle;
}
