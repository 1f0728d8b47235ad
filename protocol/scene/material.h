/* Materials as scenes describe them. */
#ifndef KERF_SCENE_MATERIAL_H
#define KERF_SCENE_MATERIAL_H

#include "schema/schema.h"

#define KERF_MAX_MATERIALS 4096
#define KERF_MAX_CAP_CHOICES 8
#define KERF_MAX_CAP_BYTES 4096

typedef struct kerf_cap_choice {
    double max_angle;
    const char *cap; /* JSON */
} kerf_cap_choice;

typedef struct kerf_material_spec {
    const char *name; /* in the scene's list; in a body or part, one that refers to that list */
    kerf_material physical;
    const char *color, *skin, *cap; /* JSON, or NULL */
    kerf_cap_choice *choices;
    size_t choice_count;
} kerf_material_spec;

typedef struct kerf_materials {
    kerf_material_spec *items;
    size_t count;
} kerf_materials;

extern const kerf_schema kerf_material_schema, kerf_cap_choice_schema;

/* Fills in the `appearance` of a scene's own materials: a JSON object with their name, colour, skin and caps. */
void kerf_materials_prepare(kerf_materials materials, kerf_arena *arena);
/* The material that a body or part names or describes. */
kerf_status kerf_material_resolve(const kerf_material_spec *spec, kerf_materials named, kerf_arena *arena,
                                  kerf_material *material, kerf_error *error);
/* Writes a material's numbers and the members of its appearance into the map that is open. */
void kerf_put_material(kerf_writer *writer, const kerf_material *material);
/* The same as an object of its own, in the arena. */
const char *kerf_material_to_json(const kerf_material *material, kerf_arena *arena);

#endif
