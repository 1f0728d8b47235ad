/* Getting the memory for a copy ahead of making it. */
#ifndef KERF_DYNAMICS_COPY_H
#define KERF_DYNAMICS_COPY_H

#include "dynamics/dynamics.h"

/* Adds zeroed items until `to` has this share of the number that `from` has, and makes room for them all. */
#define kerf_array_grow_towards(to, from, share)                                                                       \
    do {                                                                                                               \
        size_t wanted_ = (size_t)((share) * (double)(from).count);                                                     \
        kerf_array_reserve(to, (from).count);                                                                          \
        if (wanted_ > (to).count) kerf_array_resize_zeroed(to, wanted_);                                               \
    } while (0)

/* As kerf_checkpoint_prepare. */
void kerf_dynamics_prepare_copy(kerf_dynamics *to, const kerf_dynamics *from, double share);

#endif
