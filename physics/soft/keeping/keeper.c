#include "soft/keeping/keeper.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/material.h"
#include "base/memory.h"
#include "base/shared.h"
#include "math/angles.h"
#include "soft/keeping/grabs.h"

kerf_soft_entity *kerf_soft_entity_with(const kerf_world *world, kerf_id id) {
    const kerf_soft_list *list = &world->softs->bodies;
    size_t at = kerf_soft_list_place(list, id);
    return at < list->count && list->items[at]->id == id ? kerf_entity_of(list->items[at]) : NULL;
}

static void unlist(kerf_soft_list *list, kerf_id id) {
    size_t at = kerf_soft_list_place(list, id);
    if (at == list->count || list->items[at]->id != id) return;
    memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof(kerf_soft_body *));
}

static float angle_of_cap(const kerf_soft_entity *entity, uint32_t triangle) {
    kerf_vec3 at[3], axis = entity->material.axis;
    for (size_t k = 0; k < 3; k++)
        at[k] = vec3_widen(entity->body.particles.items[entity->body.triangles.items[triangle].particles[k]].rest);
    kerf_vec3 normal = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
    return (float)kerf_atan2(vec3_length(vec3_cross(normal, axis)), fabs(vec3_dot(normal, axis)));
}

static void take_stock(kerf_world *world, kerf_soft_entity *entity) {
    const kerf_soft_body *body = &entity->body;
    kerf_keeper_of(world)->particle_count += body->particles.count - entity->counted_particles;
    entity->counted_particles = body->particles.count;
    entity->resting_hash = 0;
    kerf_array_resize(entity->segment_ends, 2 * body->segments.count);
    for (size_t i = 0; i < entity->segment_ends.count; i++)
        entity->segment_ends.items[i] = body->segments.items[i / 2].particles[i % 2];
    kerf_array_resize(entity->cap_angles, body->caps.count);
    for (size_t i = 0; i < body->caps.count; i++)
        entity->cap_angles.items[i] = angle_of_cap(entity, body->caps.items[i]);
}

void kerf_soft_adopt(kerf_world *world, kerf_soft_entity *entity) {
    kerf_array_push(world->softs->bodies, &entity->body);
    kerf_directory_add(&kerf_keeper_of(world)->directory, entity->body.id, entity->name, 0);
    take_stock(world, entity);
    kerf_soft_enter(world, &entity->body);
}

void kerf_soft_give_birth(kerf_world *world, kerf_soft_entity *entity) {
    entity->body.id = ++world->last_id;
    if (!entity->body.family) entity->body.family = entity->body.id;
    entity->body.awake = true;
    entity->body.moved_tick = world->dynamics.tick + 1;
    entity->born_clock = world->dynamics.clock;
    kerf_soft_adopt(world, entity);
}

void kerf_soft_revise(kerf_world *world, kerf_soft_entity *entity) {
    entity->revision++;
    entity->body.moved_tick = world->dynamics.tick + 1;
    take_stock(world, entity);
    kerf_soft_invalidate(world, &entity->body);
}

char *kerf_soft_unname(kerf_world *world, kerf_soft_entity *entity) {
    char *name = entity->name;
    kerf_directory_unname(&kerf_keeper_of(world)->directory, name);
    entity->name = NULL;
    return name;
}

void kerf_soft_entity_free(kerf_soft_entity *entity) {
    kerf_soft_free_arrays(&entity->body);
    kerf_material_free(&entity->material);
    kerf_array_free(entity->uvs);
    kerf_array_free(entity->segment_ends);
    kerf_array_free(entity->cap_angles);
    kerf_shared_release(entity->name);
    kerf_shared_release(entity->data);
    free(entity);
}

void kerf_soft_discard(kerf_world *world, kerf_soft_entity *entity) {
    if (entity->body.model) kerf_soft_withdraw(world, &entity->body);
    kerf_soft_entity_free(entity);
}

void kerf_soft_drop(kerf_world *world, kerf_soft_entity *entity, const char *reason) {
    kerf_soft_keeper *keeper = kerf_keeper_of(world);
    kerf_id id = entity->body.id;
    kerf_soft_grabs_forget(world, id);
    kerf_soft_leave(world, &entity->body);
    unlist(&keeper->softs.bodies, id);
    unlist(&keeper->softs.stepped, id);
    kerf_directory_remove(&keeper->directory, id, entity->name);
    keeper->particle_count -= entity->counted_particles;
    kerf_soft_entity_free(entity);
    if (reason) kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_REMOVED, .body = id, .reason = reason});
}

bool kerf_soft_has_room(const kerf_world *world, size_t bodies, size_t particles) {
    const kerf_soft_keeper *keeper = kerf_keeper_of(world);
    return keeper->softs.bodies.count + bodies <= KERF_MAX_SOFT_BODIES &&
           keeper->particle_count + particles <= KERF_MAX_WORLD_PARTICLES;
}

static void start(kerf_world *world) {
    world->softs = &KERF_NEW(kerf_soft_keeper, 1)->softs;
    kerf_soft_solver_start(world);
}

static void stop(kerf_world *world) {
    kerf_soft_keeper *keeper = kerf_keeper_of(world);
    kerf_soft_list *bodies = &keeper->softs.bodies;
    for (size_t i = 0; i < bodies->count; i++) kerf_soft_discard(world, kerf_entity_of(bodies->items[i]));
    kerf_soft_solver_stop(world);
    kerf_array_free(keeper->softs.bodies);
    kerf_array_free(keeper->softs.stepped);
    kerf_array_free(keeper->softs.grabs);
    kerf_directory_free(&keeper->directory);
    free(keeper);
}

static kerf_status check(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    if (!kerf_soft_body_find(world, def->name)) return KERF_OK;
    return kerf_fail(error, KERF_CONFLICT, "name", "a soft body is named \"%s\"", def->name);
}

/* Three chains, which a processor works on side by side. */
static uint64_t hash_body(const kerf_soft_body *body) {
    uint64_t a = kerf_hash_vec3(body->id, body->origin), b = kerf_soft_element_count(body), c = body->holds.count;
    for (const kerf_particle *each = body->particles.items; each < body->particles.items + body->particles.count;
         each++) {
        a = kerf_hash_stir(a, kerf_float_pair(each->position.x, each->velocity.x));
        b = kerf_hash_stir(b, kerf_float_pair(each->position.y, each->velocity.y));
        c = kerf_hash_stir(c, kerf_float_pair(each->position.z, each->velocity.z));
    }
    return kerf_hash_u64(kerf_hash_u64(a, b), c);
}

uint64_t kerf_soft_hash(kerf_soft_entity *entity) {
    if (entity->body.awake) return hash_body(&entity->body);
    if (!entity->resting_hash) entity->resting_hash = hash_body(&entity->body);
    return entity->resting_hash;
}

static uint64_t hash(const kerf_world *world) {
    uint64_t sum = kerf_soft_grabs_hash(world);
    for (size_t i = 0; i < world->softs->bodies.count; i++)
        sum += kerf_soft_hash(kerf_entity_of(world->softs->bodies.items[i]));
    return sum;
}

const kerf_extension kerf_soft_extension = {.start = start,
                                            .stop = stop,
                                            .copy = kerf_softs_copy,
                                            .check = check,
                                            .inherit = kerf_soft_pass_holds,
                                            .reshape = kerf_soft_pass_holds,
                                            .forget = kerf_soft_drop_holds,
                                            .write = kerf_softs_write,
                                            .read = kerf_softs_read,
                                            .hash = hash};
