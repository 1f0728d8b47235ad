/* How many small steps a soft body takes. An element can be no stiffer than its particles' mass over a step squared. */
#ifndef KERF_SOFT_SOLVER_PACE_H
#define KERF_SOFT_SOLVER_PACE_H

#include "soft/solver/model.h"

kerf_gauge kerf_gauge_of(const kerf_soft_body *body, const kerf_strands *strands);

/* Sets the body's `steps` for the coming tick. `threat` is the force, in newtons, that the bodies near it may bring to
 * bear, or below 0 if there are none. */
void kerf_choose_steps(kerf_soft_model *model, const kerf_world_def *settings, double threat);

/* The share of a balloon's pressure that its skin can hold at those steps, which is all that it gets. */
double kerf_pressure_share(const kerf_soft_model *model, const kerf_world_def *settings);

/* The most steps that a tick gives to so much work. */
double kerf_affordable_steps(double work, const kerf_world_def *settings);

/* Sets the body's `load`, from the lag of its links at the end of a tick. */
void kerf_measure_load(kerf_soft_model *model, double step);

/* Whether the solver makes it as stiff as it asks to be. */
bool kerf_is_within_range(const kerf_soft_model *model, const kerf_world_def *settings);

#endif
