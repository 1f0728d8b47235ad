/* What the solver derives from a soft body, and its working state within a tick. None of it outlasts a tick except as
 * a function of the body's own fields, so a restored world goes on with the same bits. */
#ifndef KERF_SOFT_SOLVER_MODEL_H
#define KERF_SOFT_SOLVER_MODEL_H

#include "soft/contact/tree.h"
#include "soft/solver/blocks.h"

/* m/s: the speed of a wave along cloth or rope that "barely stretches". */
#define KERF_TAUT_SPEED 500.0

/* An edge of the triangles, or a segment, with the stiffness that it stands for. */
typedef struct kerf_strand {
    uint32_t ends[2];
    uint32_t element; /* a segment, or three times a triangle plus a corner; KERF_NONE if it never tears */
    double length, stiffness;
    double tension; /* newtons at that length */
} kerf_strand;

typedef KERF_ARRAY(kerf_strand) kerf_strands;

/* The most that two holds can part, along the material between them. */
typedef struct kerf_stay {
    uint32_t holds[2];
    double length;
} kerf_stay;

/* How large and how stiff a body is, as far as its pace depends on that. */
typedef struct kerf_gauge {
    double mass, extent;
    double spacing;   /* a typical element's length */
    double frequency; /* rad/s, of a typical element; 0 if no stiffness was asked for */
    double work;      /* of one small step, in links */
    bool rigid;       /* some of its beams are to be as stiff as they can */
} kerf_gauge;

typedef struct kerf_soft_model {
    kerf_soft_body *body;
    kerf_arena arena; /* holds all the arrays */
    kerf_gauge gauge;
    kerf_soft_tree tree;

    kerf_soft_rows rows;
    float *inverse_masses; /* as if no particle were held */
    uint32_t *hold_of;     /* by particle, or KERF_NONE */
    kerf_id *holders;      /* rising, and each once; without the 0 of pins */
    size_t holder_count;
    bool pinned;
    kerf_colored links, hinges, tetrahedra, gas_faces;
    kerf_link_notes *link_notes;
    kerf_wing_block *wings;     /* by group of particles */
    kerf_tether_block *tethers; /* the same, or NULL */
    kerf_sums *sums;            /* by chunk of particles */
    kerf_row *gas_gradients;
    kerf_stay *stays;
    size_t stay_count;
    double hinge_frequency; /* rad/s, of a typical one */
    double rest_volume;     /* of a balloon */
    bool tearable;

    /* Its place in the world's solver. */
    uint32_t leaf, awake_index; /* KERF_NONE while it sleeps */
    uint32_t entry;
    float top_speed; /* of its particles, along any axis; below 0 until that is known */
} kerf_soft_model;

/* ---- model.c ---- */

void kerf_model_derive(kerf_soft_model *model, kerf_arena *scratch);
/* Gives up what was derived. */
void kerf_model_clear(kerf_soft_model *model);

static inline kerf_link_notes *kerf_notes_on(const kerf_soft_model *model, const kerf_link_block *block) {
    return model->link_notes + (block - (const kerf_link_block *)model->links.blocks);
}

static inline bool kerf_form_is_sheet(kerf_soft_form form) {
    return form == KERF_FORM_CLOTH || form == KERF_FORM_BALLOON;
}

static inline bool kerf_form_is_closed(kerf_soft_form form) {
    return form == KERF_FORM_SOLID || form == KERF_FORM_BALLOON;
}

static inline kerf_vec3 kerf_rest_of(const kerf_soft_body *body, uint32_t particle) {
    return vec3_widen(body->particles.items[particle].rest);
}

static inline double kerf_inverse_mass_of(const kerf_soft_body *body, uint32_t particle) {
    return real_clamp(1.0 / body->particles.items[particle].mass, 1e-12, 1e12);
}

/* ---- strands.c ---- */

/* An edge of the triangles. One with more than two is listed once for each further triangle. */
typedef struct kerf_seam {
    uint32_t ends[2];
    uint32_t corners[2]; /* where it starts in each triangle, as three times that plus a corner; or KERF_NONE */
    bool repeated;
} kerf_seam;

typedef struct kerf_seams {
    kerf_seam *items;
    size_t count;
} kerf_seams;

kerf_seams kerf_seams_of(const kerf_soft_body *body, kerf_arena *scratch);

static inline uint32_t kerf_particle_across(const kerf_soft_body *body, uint32_t corner) {
    return body->triangles.items[corner / 3].particles[(corner + 2) % 3];
}

/* Twice as long as the triangle's area. */
kerf_vec3 kerf_rest_normal(const kerf_soft_body *body, size_t triangle);
double kerf_rest_volume(const kerf_soft_body *body);
/* The caller frees them. */
kerf_strands kerf_strands_of(const kerf_soft_body *body, const kerf_seams *seams);

/* ---- coloring.c ---- */

/* Deals elements to lanes so that no two of one colour share a particle, and makes zeroed blocks whose lanes name the
 * spare row. `corners` has `arity` particles for each. Returns each element's block times KERF_BLOCK plus its lane. */
size_t *kerf_color(kerf_soft_model *model, kerf_colored *colored, size_t block_size, const uint32_t *corners,
                   size_t arity, size_t count, kerf_arena *scratch);

/* ---- hinges.c, tetrahedra.c, tethers.c, wings.c ---- */

void kerf_derive_hinges(kerf_soft_model *model, const kerf_seams *seams, kerf_arena *scratch);
void kerf_derive_tethers(kerf_soft_model *model, const kerf_strands *strands, kerf_arena *scratch);
void kerf_derive_wings(kerf_soft_model *model, kerf_arena *scratch);
void kerf_derive_tetrahedra(kerf_soft_model *model, kerf_arena *scratch);

typedef struct kerf_tetrahedron_form {
    kerf_vec3 gradients[3]; /* of the weights of its last three corners */
    double volume;
    double quality;  /* 1 if it is regular, and 0 if it is flat */
    double mobility; /* 1/(kg·m²): the most that its corners give to a stress */
} kerf_tetrahedron_form;

/* A flatter one is held together by its edges alone. */
#define KERF_LEAST_QUALITY 1e-3

kerf_tetrahedron_form kerf_tetrahedron_form_of(const kerf_soft_body *body, size_t index);
/* Between the blocks and the body's own fields, at each end of a tick. */
void kerf_load_tetrahedra(kerf_soft_model *model, size_t first_block, size_t end_block);
void kerf_store_tetrahedra(kerf_soft_model *model, size_t first_block, size_t end_block);

static inline double kerf_shear_modulus(const kerf_soft_material *material) {
    return material->youngs_modulus / (2 * (1 + material->poisson));
}

static inline double kerf_lame_modulus(const kerf_soft_material *material) {
    return 2 * kerf_shear_modulus(material) * material->poisson / (1 - 2 * material->poisson);
}

#endif
