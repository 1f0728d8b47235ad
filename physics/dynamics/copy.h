/* Getting the memory for a copy ahead of making it. */
#ifndef KERF_DYNAMICS_COPY_H
#define KERF_DYNAMICS_COPY_H

#include "dynamics/dynamics.h"

/* Adds zeroed items until `to` has this share of the number that `from` has, and at first makes room for them all
 * and more, since growing would copy them. */
#define kerf_array_grow_towards(to, from, share)                                                                       \
    do {                                                                                                               \
        size_t wanted_ = (size_t)((share) * (double)(from).count);                                                     \
        if (!(to).capacity) kerf_array_reserve(to, (from).count + (from).count / 4);                                   \
        if (wanted_ > (to).count) kerf_array_resize_zeroed(to, wanted_);                                               \
    } while (0)

/* As kerf_checkpoint_prepare. */
void kerf_dynamics_prepare_copy(kerf_dynamics *to, const kerf_dynamics *from, double share);

#endif
