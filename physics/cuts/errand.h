/* A stroke that runs on a thread of its own while the world steps. It reads only shapes, which never change. */
#ifndef KERF_CUTS_ERRAND_H
#define KERF_CUTS_ERRAND_H

#include "cuts/stroke.h"

typedef struct kerf_errand kerf_errand;

/* Keeps what it is given. NULL if there is no thread to be had. */
kerf_errand *kerf_errand_start(const kerf_stroke *stroke, const kerf_shape *shape, const kerf_material *material);
/* Whether it was started for just this cut. */
bool kerf_errand_is_for(const kerf_errand *errand, const kerf_stroke *stroke, const kerf_shape *shape,
                        const kerf_material *material);
bool kerf_errand_is_done(const kerf_errand *errand);
/* Waits for it. The pieces' shapes pass to the caller, and the lists hold until it is freed. */
kerf_cut_result kerf_errand_collect(kerf_errand *errand);
/* Waits for it too, if it has not been collected. */
void kerf_errand_free(kerf_errand *errand);

#endif
