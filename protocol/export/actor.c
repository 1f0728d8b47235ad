#include "export/actor.h"

#include "base/memory.h"

#include <string.h>

/* Of one mesh. Its weights take this squared, and players bound the number. */
enum { MAX_MORPH_TARGETS = 64 };

/* Returns their accessor. Floats may not tell two late times apart, but glTF wants them to rise. */
static size_t add_times(kerf_glb *glb, const kerf_timeline *timeline, const double *ticks, size_t count) {
    float *seconds = KERF_NEW(float, count);
    for (size_t i = 0; i < count; i++) {
        seconds[i] = (float)((ticks[i] - timeline->first_tick) / timeline->tick_rate);
        if (i && seconds[i] <= seconds[i - 1]) seconds[i] = nextafterf(seconds[i - 1], HUGE_VALF);
    }
    size_t accessor = kerf_glb_floats(glb, seconds, count, 1, KERF_GLB_ANIMATION);
    free(seconds);
    return accessor;
}

/* The last key makes the animation as long as the export, even if all has come to rest before. */
static void add_presence(kerf_glb *glb, const kerf_timeline *timeline, size_t node, double first, double gone) {
    bool late = first > timeline->first_tick, leaves = gone != KERF_STILL_THERE;
    if (!late && !leaves && (glb->roots.count > 1 || timeline->last_tick == timeline->first_tick)) return;
    const double moments[] = {timeline->first_tick, first, gone, timeline->last_tick};
    double ticks[KERF_COUNT_OF(moments)];
    float scales[3 * KERF_COUNT_OF(moments)];
    size_t count = 0;
    for (size_t i = 0; i < KERF_COUNT_OF(moments); i++) {
        if (moments[i] > timeline->last_tick || (count && moments[i] <= ticks[count - 1])) continue;
        for (size_t k = 0; k < 3; k++) scales[3 * count + k] = moments[i] >= first && moments[i] < gone ? 1.0F : 0.0F;
        ticks[count++] = moments[i];
    }
    size_t times = add_times(glb, timeline, ticks, count);
    kerf_glb_animate(glb, node, "scale", times, kerf_glb_floats(glb, scales, count, 3, KERF_GLB_ANIMATION), true);
}

/* Leaves it open. */
static kerf_writer add_root(kerf_glb *glb, const kerf_actor *actor, bool gone, size_t *node) {
    kerf_writer writer = kerf_glb_add(glb, KERF_GLB_NODES, node);
    kerf_array_push(glb->roots, *node);
    kerf_put_text(kerf_key(&writer, "name"), actor->name);
    kerf_put_vec3(kerf_key(&writer, "translation"), actor->pose.position);
    if (!actor->form) kerf_put_quat(kerf_key(&writer, "rotation"), quat_normalize(actor->pose.rotation));
    if (gone) kerf_put_vec3(kerf_key(&writer, "scale"), VEC3_ZERO);
    kerf_put_json(kerf_key(&writer, "extras"), actor->extras);
    return writer;
}

/* ---- Rigid ---- */

static size_t add_mesh_node(kerf_glb *glb, const kerf_actor *actor) {
    size_t node;
    kerf_writer writer = kerf_glb_add(glb, KERF_GLB_NODES, &node);
    kerf_put_vec3(kerf_key(&writer, "translation"), actor->costume.origin);
    kerf_put_quat(kerf_key(&writer, "rotation"), actor->tilt);
    kerf_put_vec3(kerf_key(&writer, "scale"), actor->scale);
    kerf_put_integer(kerf_key(&writer, "mesh"), actor->costume.mesh);
    kerf_close(&writer);
    return node;
}

static void add_motion(kerf_glb *glb, const kerf_timeline *timeline, size_t node, const kerf_curve *curve) {
    static const struct {
        const char *path;
        size_t offset, width;
    } parts[] = {{"translation", 0, 3}, {"rotation", 3, 4}};
    size_t count = curve->ticks.count, times = SIZE_MAX;
    float *values = KERF_NEW(float, 4 * count);
    for (size_t p = 0; p < KERF_COUNT_OF(parts); p++) {
        size_t width = parts[p].width;
        bool varies = false;
        for (size_t i = 0; i < count * width; i++) {
            values[i] = kerf_curve_key(curve, i / width)[parts[p].offset + i % width];
            varies |= values[i] != values[i % width];
        }
        if (!varies) continue;
        if (times == SIZE_MAX) times = add_times(glb, timeline, curve->ticks.items, count);
        kerf_glb_animate(glb, node, parts[p].path, times,
                         kerf_glb_floats(glb, values, count, width, KERF_GLB_ANIMATION), false);
    }
    free(values);
}

static void write_rigid(const kerf_actor *actor, const kerf_timeline *timeline, kerf_glb *glb) {
    bool plain = vec3_is_zero(actor->costume.origin) && vec3_is_zero(vec3_sub(actor->scale, vec3_splat(1))) &&
                 actor->tilt.w == 1;
    size_t child = plain ? 0 : add_mesh_node(glb, actor), node;
    kerf_writer writer = add_root(glb, actor, actor->gone_tick != KERF_STILL_THERE, &node);
    if (plain) {
        kerf_put_integer(kerf_key(&writer, "mesh"), actor->costume.mesh);
    } else {
        kerf_open_list(kerf_key(&writer, "children"));
        kerf_put_integer(&writer, child);
        kerf_close(&writer);
    }
    kerf_close(&writer);
    add_motion(glb, timeline, node, &actor->curve);
    add_presence(glb, timeline, node, actor->first_tick, actor->gone_tick);
}

/* ---- Soft ---- */

/* At each key but the last, one target has all the weight. */
static void add_morphing(kerf_glb *glb, const kerf_timeline *timeline, size_t node, const double *ticks,
                         size_t targets) {
    float *weights = KERF_NEW(float, (targets + 1) * targets);
    for (size_t i = 0; i < targets; i++) weights[i * targets + i] = 1;
    size_t times = add_times(glb, timeline, ticks, targets + 1);
    size_t values = kerf_glb_floats(glb, weights, (targets + 1) * targets, 1, KERF_GLB_ANIMATION);
    kerf_glb_animate(glb, node, "weights", times, values, false);
    free(weights);
}

/* One node hands over to the next at a key that both have. */
static void write_soft(const kerf_actor *actor, const kerf_timeline *timeline, kerf_glb *glb) {
    const kerf_curve *curve = &actor->curve;
    size_t final = curve->ticks.count - 1, first = 0;
    do {
        size_t last = final - first > MAX_MORPH_TARGETS ? first + MAX_MORPH_TARGETS : final, node;
        size_t mesh = kerf_glb_add_soft_mesh(glb, actor->form, curve, first, last, actor->name, actor->fabric);
        double gone = last == final ? actor->gone_tick : curve->ticks.items[last];
        kerf_writer writer = add_root(glb, actor, gone != KERF_STILL_THERE, &node);
        kerf_put_integer(kerf_key(&writer, "mesh"), mesh);
        kerf_close(&writer);
        if (last > first) add_morphing(glb, timeline, node, curve->ticks.items + first, last - first);
        add_presence(glb, timeline, node, curve->ticks.items[first], gone);
        first = last;
    } while (first < final);
}

void kerf_actor_write(const kerf_actor *actor, const kerf_timeline *timeline, kerf_glb *glb) {
    (actor->form ? write_soft : write_rigid)(actor, timeline, glb);
}
