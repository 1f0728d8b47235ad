/* The shapes and materials that the mirror's entities share. One lasts until the server has dropped it, and no entity
 * uses it. */
#ifndef KERF_CLIENT_STOCK_H
#define KERF_CLIENT_STOCK_H

#include "kerf/client.h"
#include "packed/id_map.h"
#include "packed/mesh.h"

typedef struct kerf_stocked {
    size_t references, size;
    char *material;          /* of a material: its JSON */
    kerf_client_mesh *mesh;  /* of a shape */
    kerf_packed_mesh packed; /* if it came packed, for its pieces */
    int32_t primitive;       /* such as KERF_PREDICT_BOX; or -1 */
    kerf_vec3 lengths;       /* of a primitive */
    uint64_t serial;         /* unlike its id, never used again by a later connection */
    double radius;           /* of a ball around its origin that holds it */
} kerf_stocked;

/* A zeroed one is empty. */
typedef struct kerf_stock {
    kerf_id_map shapes, materials;
    uint64_t added;
    size_t size; /* bytes, near enough */
} kerf_stock;

/* It takes over what the item points to, in place of any with that id. */
void kerf_stock_add(kerf_stock *stock, kerf_id_map *shelf, uint64_t id, kerf_stocked item);
void kerf_stock_drop(kerf_stock *stock, kerf_id_map *shelf, uint64_t id);
void kerf_stock_drop_all(kerf_stock *stock);

/* NULL if there is no such thing. */
kerf_stocked *kerf_stock_use(const kerf_id_map *shelf, uint64_t id);
/* NULL is allowed. */
void kerf_stock_release(kerf_stock *stock, kerf_stocked *item);

#endif
