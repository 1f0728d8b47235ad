/* The project's growable array. A zeroed one is empty, and it keeps its storage when `count` is set back to 0.
 * The macros evaluate `array` more than once. */
#ifndef KERF_BASE_ARRAY_H
#define KERF_BASE_ARRAY_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define KERF_ARRAY(type)                                                                                               \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* Returns storage for at least `wanted` items, and updates `*capacity`. */
void *kerf_array_grow(void *items, size_t *capacity, size_t wanted, size_t size);

#define kerf_array_reserve(array, wanted)                                                                              \
    ((size_t)(wanted) > (array).capacity                                                                               \
         ? (void)((array).items = kerf_array_grow((array).items, &(array).capacity, (wanted), sizeof *(array).items))  \
         : (void)0)

/* New items are not zeroed. */
#define kerf_array_resize(array, wanted) (kerf_array_reserve(array, wanted), (void)((array).count = (wanted)))

#define kerf_array_resize_zeroed(array, wanted)                                                                        \
    (kerf_array_reserve(array, wanted),                                                                                \
     (wanted) > (array).count                                                                                          \
         ? (void)memset((array).items + (array).count, 0, ((wanted) - (array).count) * sizeof *(array).items)          \
         : (void)0,                                                                                                    \
     (void)((array).count = (wanted)))

/* Gives `to` the same items, in the storage that it has if that is enough. */
#define kerf_array_copy(to, from)                                                                                      \
    (kerf_array_resize(to, (from).count),                                                                              \
     (from).count ? (void)memcpy((to).items, (from).items, (from).count * sizeof *(to).items) : (void)0)

/* Adds one item, not zeroed, and gives its address. */
#define kerf_array_add(array) (kerf_array_reserve(array, (array).count + 1), &(array).items[(array).count++])

/* The value must not read the array. */
#define kerf_array_push(array, ...) ((void)(*kerf_array_add(array) = (__VA_ARGS__)))

#define kerf_array_free(array) (free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))

#endif
