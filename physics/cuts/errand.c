#include "cuts/errand.h"

#include "base/material.h"
#include "base/memory.h"
#include "math/float_mode.h"

#ifndef __wasm__
#include <pthread.h>
#endif

struct kerf_errand {
    kerf_stroke stroke;
    kerf_shape *shape;
    kerf_material material;
    kerf_arena scratch;
    kerf_cut_result result;
    atomic_bool done;
    bool running; /* its thread has not been joined */
#ifndef __wasm__
    pthread_t thread;
#endif
};

#ifdef __wasm__

static bool start_thread(kerf_errand *errand) { return (void)errand, false; }
static void join_thread(kerf_errand *errand) { (void)errand; }

#else

static void *run(void *context) {
    kerf_errand *errand = context;
    kerf_float_mode_enter();
    errand->result = kerf_stroke_run(&errand->stroke, errand->shape, &errand->material, &errand->scratch);
    atomic_store(&errand->done, true);
    return NULL;
}

static bool start_thread(kerf_errand *errand) { return pthread_create(&errand->thread, NULL, run, errand) == 0; }
static void join_thread(kerf_errand *errand) { pthread_join(errand->thread, NULL); }

#endif

kerf_errand *kerf_errand_start(const kerf_stroke *stroke, const kerf_shape *shape, const kerf_material *material) {
    kerf_errand *errand = KERF_NEW(kerf_errand, 1);
    errand->stroke = kerf_stroke_keep(stroke);
    errand->shape = kerf_shape_retain(shape);
    errand->material = kerf_material_copy(material);
    errand->running = start_thread(errand);
    if (errand->running) return errand;
    kerf_errand_free(errand);
    return NULL;
}

bool kerf_errand_is_for(const kerf_errand *errand, const kerf_stroke *stroke, const kerf_shape *shape,
                        const kerf_material *material) {
    return errand->shape == shape && kerf_material_hash(kerf_stroke_hash(&errand->stroke), &errand->material) ==
                                         kerf_material_hash(kerf_stroke_hash(stroke), material);
}

bool kerf_errand_is_done(const kerf_errand *errand) { return atomic_load(&errand->done); }

kerf_cut_result kerf_errand_collect(kerf_errand *errand) {
    if (errand->running) join_thread(errand);
    errand->running = false;
    kerf_cut_result result = errand->result;
    errand->result.piece_count = 0;
    return result;
}

void kerf_errand_free(kerf_errand *errand) {
    kerf_cut_result unwanted = kerf_errand_collect(errand);
    for (size_t i = 0; i < unwanted.piece_count; i++) kerf_shape_release(unwanted.pieces[i].shape);
    kerf_stroke_release(&errand->stroke);
    kerf_shape_release(errand->shape);
    kerf_material_free(&errand->material);
    kerf_arena_free(&errand->scratch);
    free(errand);
}
