/* A shape's drawing, with each cap given the look that its material chooses for it. States, snapshots and exports all
 * start from one. */
#ifndef KERF_SCENE_PAINTING_H
#define KERF_SCENE_PAINTING_H

#include "kerf/drawing.h"
#include "wire/value.h"

/* A run of triangles that are drawn alike. */
typedef struct kerf_coat {
    size_t first, count;           /* in the painting's `order` */
    const char *part;              /* its name, or NULL */
    const kerf_material *material; /* the part's; NULL for the body's own */
    const kerf_drawing_model *model;
    bool cap, uvs_from_top;
    const char *look; /* of a cap: a JSON object; or NULL if its material gives none */
} kerf_coat;

typedef struct kerf_painting {
    kerf_drawing *drawing;
    uint32_t *order; /* the drawing's triangles, coat by coat */
    kerf_coat *coats;
    size_t coat_count;
    kerf_arena arena;
} kerf_painting;

/* `material` is the body's. The painting holds as long as the shape does. */
kerf_painting kerf_paint(const kerf_shape *shape, const kerf_material *material);
void kerf_painting_free(kerf_painting *painting);
bool kerf_models_equal(const kerf_drawing_model *a, const kerf_drawing_model *b);

/* What a material's `appearance` or a coat's `look` holds: null if that is NULL, or no JSON. */
kerf_value kerf_look_decode(const char *json, kerf_arena *arena);
/* A `cap` as an object: a colour becomes its `color`, and any other text its `name`. NULL if it is nothing such. */
const char *kerf_cap_look(const kerf_value *cap, kerf_arena *arena);
/* The first of an appearance's `cap_by_angle` that fits; or else the number of them, which stands for its own `cap`. */
size_t kerf_cap_choose(const kerf_value *appearance, double angle);
/* The look that goes with such a number, or NULL. */
const char *kerf_chosen_cap_look(const kerf_value *appearance, size_t index, kerf_arena *arena);
/* Red, green, blue and alpha from 0 to 1, as written. False, with nothing changed, if the value is no colour. */
bool kerf_color_read(const kerf_value *value, double color[4]);

#endif
