/* The meshes and materials of an export. Bodies that look alike share a mesh. */
#ifndef KERF_EXPORT_WARDROBE_H
#define KERF_EXPORT_WARDROBE_H

#include "broadcast/assets.h"
#include "export/glb.h"

typedef struct kerf_costume {
    size_t mesh;
    kerf_vec3 origin; /* of the mesh, in its body's frame */
} kerf_costume;

/* A zeroed one is empty. */
typedef struct kerf_wardrobe {
    kerf_glb glb;
    kerf_lookup costumes; /* by all that their looks depend on */
} kerf_wardrobe;

kerf_costume kerf_costume_of_body(kerf_wardrobe *wardrobe, const kerf_asset *shape, const kerf_asset *material,
                                  bool sensor, const char *name);
/* Each has a radius of 1, and the wheel a width of 1 along y. */
kerf_costume kerf_costume_of_wheel(kerf_wardrobe *wardrobe);
kerf_costume kerf_costume_of_projectile(kerf_wardrobe *wardrobe);
/* These two return the material's index. */
size_t kerf_fabric_of_soft_body(kerf_wardrobe *wardrobe, const kerf_asset *material, bool solid);
size_t kerf_lining_of_soft_body(kerf_wardrobe *wardrobe, const kerf_asset *material, const char *look);
void kerf_wardrobe_free(kerf_wardrobe *wardrobe);

#endif
