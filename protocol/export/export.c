/* Casts an actor for all that a picture shows, and follows it from tick to tick. */
#include "export/export.h"

#include "export/actor.h"
#include "geometry/mesh.h"
#include "math/angles.h"
#include "track/sampler.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define RIGID_TOLERANCE 0.001 /* metres */
#define SOFT_TOLERANCE 0.004
#define MAX_COARSENESS 65536.0
#define PROJECTILE_RADIUS 0.03
#define WHEEL_WIDTH 0.6 /* of its radius */
#define JUMP_TICKS 0.1  /* in which a body that is put somewhere gets there */

enum { ACTOR_BYTES = 1500, RIGID_KEY_BYTES = 32, MORPHED_VERTEX_BYTES = 24, MORPH_TARGET_BYTES = 800 };

struct kerf_export {
    kerf_export_limits limits;
    kerf_wardrobe wardrobe;
    KERF_ARRAY(kerf_actor *) actors;
    kerf_id_map on_stage; /* by their entities' ids */
    size_t projectile_count;
    size_t key_bytes, other_bytes; /* as the file will have them, beside the meshes of bodies */
    kerf_timeline timeline;
    kerf_export_outcome outcome;
    const void *source; /* the world or picture of the last tick; NULL before the first */
    KERF_ARRAY(float) values;

    /* For a world. */
    kerf_sampler sampler;
    kerf_take take;
    kerf_picture picture;
};

kerf_export *kerf_export_create(kerf_export_limits limits) {
    kerf_export *film = KERF_NEW(kerf_export, 1);
    film->limits = limits;
    film->outcome.coarseness = 1;
    film->timeline.tick_rate = 1;
    return film;
}

/* ---- Casting ---- */

static const char *keep_text(kerf_export *film, const char *text) {
    return kerf_arena_text(&film->wardrobe.glb.arena, text, strlen(text));
}

static kerf_actor *add_actor(kerf_export *film, const char *name, const char *extras) {
    kerf_actor *actor = KERF_ARENA_NEW(&film->wardrobe.glb.arena, kerf_actor, 1);
    *actor = (kerf_actor){
        .name = keep_text(film, name),
        .extras = extras,
        .first_tick = film->timeline.last_tick,
        .gone_tick = KERF_STILL_THERE,
        .curve = {.point_count = 1, .turns = true, .tolerance = RIGID_TOLERANCE * film->outcome.coarseness},
        .key_bytes = RIGID_KEY_BYTES,
        .scale = {1, 1, 1},
        .tilt = {0, 0, 0, 1}};
    kerf_array_push(film->actors, actor);
    film->other_bytes += ACTOR_BYTES + strlen(extras);
    return actor;
}

static const char *extras_of(kerf_export *film, const kerf_pictured *item, const kerf_value *description) {
    static const char *const keys[] = {"id", "motion", "type", "weapon", "shooter", "mass", "sensor", "data"};
    kerf_member members[KERF_COUNT_OF(keys)];
    kerf_value extras = {.kind = KERF_VALUE_MAP, .members = members};
    const kerf_value mass = {.kind = KERF_VALUE_NUMBER, .number = item->mass};
    for (size_t i = 0; i < KERF_COUNT_OF(keys); i++) {
        bool weighs = item->kind == KERF_ENTITY_BODY && strcmp(keys[i], "mass") == 0;
        const kerf_value *value = weighs ? &mass : kerf_value_get(description, keys[i]);
        if (value) members[extras.count++] = (kerf_member){keys[i], *value};
    }
    return kerf_value_to_json(&extras, &film->wardrobe.glb.arena);
}

static void add_wheels(kerf_export *film, kerf_actor *actor, const kerf_entity *body) {
    char name[KERF_MAX_NAME_BYTES + 32];
    const char *owner = actor->name;
    for (size_t i = 0; body->vehicle && i < body->vehicle->wheel_count; i++) {
        snprintf(name, sizeof name, "%s wheel %zu", owner, body->wheels[i].index);
        actor = actor->next_wheel = add_actor(film, name, "{}");
        actor->costume = kerf_costume_of_wheel(&film->wardrobe);
        actor->scale = vec3_scale(vec3(1, WHEEL_WIDTH, 1), body->wheels[i].radius);
    }
}

static kerf_actor *cast_soft_body(kerf_export *film, const kerf_pictured *item, const kerf_value *description,
                                  const char *name) {
    const kerf_entity *entity = &item->listed.entity;
    kerf_soft_form *form = KERF_ARENA_NEW(&film->wardrobe.glb.arena, kerf_soft_form, 1);
    *form = kerf_soft_form_of(description, entity->particle_count, &film->wardrobe.glb.arena);
    if (!kerf_soft_form_vertices(form)) return NULL;
    const char *type = kerf_value_text(kerf_value_get(description, "type"));
    kerf_actor *actor = add_actor(film, name, extras_of(film, item, description));
    actor->form = form;
    actor->fabric = kerf_fabric_of_soft_body(&film->wardrobe, item->listed.material, type && !strcmp(type, "solid"));
    for (size_t i = 0; i < form->lining_count; i++)
        form->linings[i].material =
            kerf_lining_of_soft_body(&film->wardrobe, item->listed.material, form->linings[i].look);
    actor->curve =
        (kerf_curve){.point_count = entity->particle_count, .tolerance = SOFT_TOLERANCE * film->outcome.coarseness};
    actor->pose.position = bounds_center(kerf_points_bounds(entity->particles, (uint32_t)entity->particle_count));
    /* The particles inside a solid are never drawn, but wait in memory. */
    actor->key_bytes = MORPH_TARGET_BYTES + MORPHED_VERTEX_BYTES * (kerf_soft_form_vertices(form) +
                                                                    (form->triangle_count ? 0 : form->particle_count));
    film->other_bytes += 2 * actor->key_bytes;
    return actor;
}

/* NULL for one that is not to be shown. */
static kerf_actor *cast(kerf_export *film, const kerf_pictured *item, kerf_arena *scratch) {
    static const char *const nouns[] = {"body", "soft body", "projectile"};
    if (item->kind == KERF_ENTITY_PROJECTILE && film->projectile_count >= KERF_MAX_EXPORTED_PROJECTILES) return NULL;
    kerf_value description = kerf_pictured_description(item, scratch);
    char numbered[48];
    snprintf(numbered, sizeof numbered, "%s %" PRIu64, nouns[item->kind], kerf_pictured_id(item));
    const char *name = kerf_value_text(kerf_value_get(&description, "name"));
    if (!name) name = numbered;
    if (item->kind == KERF_ENTITY_SOFT_BODY) return cast_soft_body(film, item, &description, name);

    kerf_actor *actor = add_actor(film, name, extras_of(film, item, &description));
    if (item->kind == KERF_ENTITY_PROJECTILE) {
        film->projectile_count++;
        actor->costume = kerf_costume_of_projectile(&film->wardrobe);
        actor->scale = vec3_splat(PROJECTILE_RADIUS);
        return actor;
    }
    actor->costume = kerf_costume_of_body(&film->wardrobe, item->listed.shape, item->listed.material,
                                          kerf_value_is_true(kerf_value_get(&description, "sensor")), name);
    add_wheels(film, actor, &item->listed.entity);
    return actor;
}

static void dismiss(kerf_export *film, kerf_actor *actor) {
    for (; actor; actor = actor->next_wheel) actor->gone_tick = film->timeline.last_tick;
}

static void take_off_stage(kerf_export *film, kerf_id id) {
    kerf_actor *actor = kerf_id_map_get(&film->on_stage, id);
    dismiss(film, actor);
    if (actor) kerf_id_map_remove(&film->on_stage, id);
}

/* ---- Following ---- */

static void add_key(kerf_export *film, kerf_actor *actor, bool jumped, const float *values) {
    double tick = film->timeline.last_tick;
    film->key_bytes -= actor->curve.ticks.count * actor->key_bytes;
    kerf_curve_add(&actor->curve, tick, tick - (jumped ? JUMP_TICKS : 1), values);
    film->key_bytes += actor->curve.ticks.count * actor->key_bytes;
}

static void add_pose(kerf_export *film, kerf_actor *actor, bool jumped, kerf_pose pose) {
    float values[7] = {(float)pose.position.x, (float)pose.position.y, (float)pose.position.z};
    quat_narrow(values + 3, quat_normalize(pose.rotation));
    actor->pose = pose;
    add_key(film, actor, jumped, values);
}

/* A track doesn't say which way a vehicle faces; but the axle is what a rolling wheel leaves alone. */
static void find_axle(kerf_actor *wheel, kerf_quat body) {
    kerf_quat turn = quat_multiply(quat_conjugate(body), wheel->pose.rotation);
    wheel->wobbles[0] += fabs(quat_rotate(turn, vec3(1, 0, 0)).y);
    wheel->wobbles[1] += fabs(quat_rotate(turn, vec3(0, 0, 1)).y);
    wheel->tilt = quat_about(wheel->wobbles[0] <= wheel->wobbles[1] ? vec3(0, 0, 1) : vec3(1, 0, 0), KERF_PI / 2);
}

static void follow(kerf_export *film, kerf_actor *actor, const kerf_entity *entity, bool jumped) {
    if (actor->form) {
        kerf_array_resize(film->values, 3 * entity->particle_count);
        for (size_t i = 0; i < film->values.count; i++)
            film->values.items[i] =
                (float)vec3_at(vec3_sub(entity->particles[i / 3], actor->pose.position), (int)(i % 3));
        add_key(film, actor, false, film->values.items);
        return;
    }
    add_pose(film, actor, jumped, (kerf_pose){entity->position, entity->rotation});
    for (size_t i = 0; entity->vehicle && i < entity->vehicle->wheel_count && (actor = actor->next_wheel); i++) {
        add_pose(film, actor, jumped, (kerf_pose){entity->wheels[i].position, entity->wheels[i].rotation});
        find_axle(actor, entity->rotation);
    }
}

static void show(kerf_export *film, kerf_picture *picture, const kerf_pictured *item) {
    if (item->listed.gone || item->kind == KERF_PICTURED_JOINT) return;
    kerf_id id = kerf_pictured_id(item);
    kerf_actor *actor = kerf_id_map_get(&film->on_stage, id);
    if (!actor || actor->described != item->listed.description.serial ||
        (actor->form && actor->form->particle_count != item->listed.entity.particle_count)) {
        take_off_stage(film, id);
        actor = cast(film, item, &picture->scratch);
        if (!actor) return;
        actor->described = item->listed.description.serial;
        kerf_id_map_add(&film->on_stage, id)->pointer = actor;
    }
    follow(film, actor, &item->listed.entity, item->jumped == picture->journal.serial);
}

/* ---- Ticks ---- */

static void thin(kerf_export *film, double factor) {
    film->outcome.coarseness *= factor;
    film->key_bytes = 0;
    for (size_t i = 0; i < film->actors.count; i++) {
        kerf_actor *actor = film->actors.items[i];
        if (factor > 1) kerf_curve_coarsen(&actor->curve, factor);
        kerf_curve_settle(&actor->curve);
        film->key_bytes += actor->curve.ticks.count * actor->key_bytes;
    }
}

static void keep_within_limits(kerf_export *film) {
    const kerf_export_limits *limits = &film->limits;
    if (film->key_bytes > limits->key_bytes && film->outcome.coarseness < MAX_COARSENESS) {
        thin(film, 1);
        while (film->key_bytes > limits->key_bytes / 4 * 3 && film->outcome.coarseness < MAX_COARSENESS) thin(film, 2);
    }
}

static bool follows_on(const kerf_export *film, const void *source, uint64_t tick) {
    return source == film->source && tick == film->outcome.last_tick + 1;
}

/* A tick that it has already is left out too. */
static bool can_take(kerf_export *film, uint64_t tick) {
    if (!film->source) return true;
    if (tick <= film->outcome.last_tick) return false;
    size_t bytes = film->wardrobe.glb.buffer.count + film->key_bytes + film->other_bytes;
    film->outcome.full |= bytes > film->limits.bytes;
    return !film->outcome.full;
}

static void add_tick(kerf_export *film, kerf_picture *picture, const void *source) {
    bool anew = !follows_on(film, source, picture->time.tick);
    double tick = (double)picture->time.tick;
    film->timeline = (kerf_timeline){film->source ? film->timeline.first_tick : tick, tick, picture->time.tick_rate};
    film->outcome.last_tick = picture->time.tick;
    film->source = source;
    if (anew) {
        for (size_t i = 0; i < film->on_stage.capacity; i++) dismiss(film, film->on_stage.slots[i].pointer);
        kerf_id_map_free(&film->on_stage);
    }
    for (size_t i = 0; i < picture->gone.count; i++) take_off_stage(film, kerf_pictured_id(picture->gone.items[i]));
    for (unsigned kind = 0; kind < (anew ? KERF_ENTITY_KIND_COUNT : 1); kind++) {
        const kerf_pictured_list *list = anew ? kerf_picture_list(picture, kind) : &picture->changed;
        for (size_t i = 0; i < list->count; i++) show(film, picture, list->items[i]);
    }
    keep_within_limits(film);
}

void kerf_export_add_picture(kerf_export *film, kerf_picture *picture) {
    if (can_take(film, picture->time.tick)) add_tick(film, picture, picture);
}

void kerf_export_add_world(kerf_export *film, const kerf_world *world) {
    if (!can_take(film, kerf_world_tick(world))) return;
    if (!follows_on(film, world, kerf_world_tick(world))) {
        kerf_sampler_free(&film->sampler);
        kerf_picture_free(&film->picture);
        film->sampler = (kerf_sampler){0};
    }
    kerf_sampler_watch(&film->sampler, world, &film->take);
    kerf_sampler_take(&film->sampler, world, &film->take);
    kerf_picture_develop(&film->picture, &film->take);
    kerf_take_clear(&film->take);
    add_tick(film, &film->picture, world);
}

kerf_status kerf_export_save(kerf_export *film, const char *path, kerf_export_outcome *outcome, kerf_error *error) {
    kerf_glb *glb = &film->wardrobe.glb;
    thin(film, 1);
    for (size_t i = 0; i < film->actors.count; i++) {
        kerf_actor_write(film->actors.items[i], &film->timeline, glb);
        kerf_curve_free(&film->actors.items[i]->curve);
    }
    *outcome = film->outcome;
    char extras[128];
    snprintf(extras, sizeof extras, "{\"first_tick\":%.0f,\"tick\":%" PRIu64 ",\"tick_rate\":%.0f}",
             film->timeline.first_tick, outcome->last_tick, film->timeline.tick_rate);
    return kerf_glb_save(glb, extras, path, error);
}

void kerf_export_destroy(kerf_export *film) {
    if (!film) return;
    for (size_t i = 0; i < film->actors.count; i++) kerf_curve_free(&film->actors.items[i]->curve);
    kerf_array_free(film->actors);
    kerf_array_free(film->values);
    kerf_id_map_free(&film->on_stage);
    kerf_wardrobe_free(&film->wardrobe);
    kerf_sampler_free(&film->sampler);
    kerf_take_free(&film->take);
    kerf_picture_free(&film->picture);
    free(film);
}
