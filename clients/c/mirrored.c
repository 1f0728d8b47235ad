#include "mirrored.h"

#include "base/memory.h"

#include <string.h>

static const void *own(kerf_portrait *profile, const void *items, size_t count, size_t size) {
    profile->size += items ? count * size : 0;
    return items && count ? kerf_duplicate(items, count, size) : NULL;
}

static const char *own_text(kerf_portrait *profile, const char *text) {
    return own(profile, text, kerf_text_size(text), 1);
}

static void own_caps(kerf_portrait *profile) {
    kerf_client_soft_body *soft = &profile->soft;
    const kerf_client_soft_cap **caps =
        (const kerf_client_soft_cap **)own(profile, (const void *)soft->caps, soft->cap_count, sizeof(void *));
    for (size_t i = 0; i < soft->cap_count; i++) {
        kerf_client_soft_cap cap = *soft->caps[i];
        cap.triangles = own(profile, cap.triangles, cap.triangle_count, sizeof *cap.triangles);
        cap.look = own_text(profile, cap.look);
        caps[i] = own(profile, &cap, 1, sizeof cap);
    }
    soft->caps = caps;
}

static void free_caps(const kerf_client_soft_body *soft) {
    for (size_t i = 0; i < soft->cap_count; i++) {
        free((void *)soft->caps[i]->triangles);
        free((void *)soft->caps[i]->look);
        free((void *)soft->caps[i]);
    }
    free((void *)soft->caps);
}

kerf_portrait kerf_portrait_copy(const kerf_portrait *profile, kerf_stock *stock) {
    kerf_portrait copy = *profile;
    copy.size = sizeof(kerf_mirrored);
    if (copy.kind == KERF_ENTITY_BODY) {
        kerf_client_body *body = &copy.body;
        body->name = own_text(&copy, body->name);
        body->data = own_text(&copy, body->data);
        copy.shape = kerf_stock_use(&stock->shapes, body->shape_id);
        copy.material = kerf_stock_use(&stock->materials, body->material_id);
        body->mesh = copy.shape ? copy.shape->mesh : NULL;
        body->material = copy.material ? copy.material->material : NULL;
    } else if (copy.kind == KERF_ENTITY_SOFT_BODY) {
        kerf_client_soft_body *soft = &copy.soft;
        soft->name = own_text(&copy, soft->name);
        soft->data = own_text(&copy, soft->data);
        soft->triangles = own(&copy, soft->triangles, 3 * soft->triangle_count, sizeof *soft->triangles);
        soft->segments = own(&copy, soft->segments, 2 * soft->segment_count, sizeof *soft->segments);
        soft->uvs = own(&copy, soft->uvs, 2 * soft->particle_count, sizeof *soft->uvs);
        own_caps(&copy);
        copy.size += soft->particle_count * sizeof *soft->positions;
        copy.material = kerf_stock_use(&stock->materials, soft->material_id);
        soft->material = copy.material ? copy.material->material : NULL;
    } else {
        copy.projectile.weapon = own_text(&copy, copy.projectile.weapon);
    }
    stock->size += copy.size;
    return copy;
}

void kerf_portrait_free(kerf_portrait *profile, kerf_stock *stock) {
    if (profile->kind == KERF_ENTITY_BODY) {
        free((void *)profile->body.name);
        free((void *)profile->body.data);
    } else if (profile->kind == KERF_ENTITY_SOFT_BODY) {
        const kerf_client_soft_body *soft = &profile->soft;
        const void *const owned[] = {soft->name, soft->data, soft->triangles, soft->segments, soft->uvs};
        for (size_t i = 0; i < KERF_COUNT_OF(owned); i++) free((void *)owned[i]);
        free_caps(soft);
    } else {
        free((void *)profile->projectile.weapon);
    }
    kerf_stock_release(stock, profile->shape);
    kerf_stock_release(stock, profile->material);
    stock->size -= profile->size;
}

void kerf_mirrored_describe(kerf_mirrored *entity, kerf_portrait profile, uint64_t tick, kerf_stock *stock) {
    kerf_portrait *old = &entity->profile;
    if (profile.kind == KERF_ENTITY_BODY) {
        profile.body.position = old->body.position;
        profile.body.rotation = old->body.rotation;
        profile.body.tick = old->body.tick;
        profile.body.character = old->body.character;
        profile.body.vehicle = old->body.vehicle;
    } else if (profile.kind == KERF_ENTITY_SOFT_BODY) {
        profile.soft.positions = old->soft.positions;
        profile.soft.tick = old->soft.tick;
        profile.soft.described_tick = tick;
    } else {
        profile.projectile.position = old->projectile.position;
        profile.projectile.velocity = old->projectile.velocity;
    }
    kerf_portrait_free(old, stock);
    *old = profile;
}

kerf_pose kerf_pose_of_row(const double *row) {
    return (kerf_pose){{row[0], row[1], row[2]}, {row[3], row[4], row[5], row[6]}};
}

static void put_pose(double *row, kerf_vec3 p, kerf_quat q) {
    memcpy(row, (const double[]){p.x, p.y, p.z, q.x, q.y, q.z, q.w}, KERF_POSE_WIDTH * sizeof *row);
}

static void set_vehicle(kerf_mirrored *entity, const kerf_entity *pose) {
    size_t count = pose->vehicle->wheel_count;
    if (count != entity->vehicle.state.wheel_count) {
        entity->wheels = kerf_reallocate(entity->wheels, count + 1, sizeof *entity->wheels);
        const kerf_wheel_state **pointers =
            kerf_reallocate((void *)entity->vehicle.wheels, count + 1, sizeof *pointers);
        for (size_t i = 0; i < count; i++) pointers[i] = &entity->wheels[i];
        entity->vehicle.wheels = pointers;
    }
    entity->vehicle.state = *pose->vehicle;
    for (size_t i = 0; i < count; i++) entity->wheels[i] = pose->wheels[i];
}

static void move_body(kerf_mirrored *entity, const kerf_entity *pose, double *row) {
    kerf_client_body *body = &entity->profile.body;
    body->position = pose->position;
    body->rotation = pose->rotation;
    put_pose(row, pose->position, pose->rotation);
    if (pose->character) entity->character = *pose->character;
    body->character = pose->character ? &entity->character : NULL;
    body->vehicle = pose->vehicle ? &entity->vehicle : NULL;
    if (!pose->vehicle) return;
    set_vehicle(entity, pose);
    for (size_t i = 0; i < pose->vehicle->wheel_count; i++)
        put_pose(row + KERF_POSE_WIDTH * (i + 1), pose->wheels[i].position, pose->wheels[i].rotation);
}

void kerf_mirrored_move(kerf_mirrored *entity, const kerf_entity *pose, uint64_t tick, double rested, double horizon) {
    size_t width = pose->kind == KERF_ENTITY_SOFT_BODY ? 3 * pose->particle_count
                   : pose->kind == KERF_ENTITY_PROJECTILE
                       ? 6
                       : KERF_POSE_WIDTH * (1 + (pose->vehicle ? pose->vehicle->wheel_count : 0));
    double *row = kerf_history_add(&entity->history, width, (double)tick, rested, horizon);
    if (pose->kind == KERF_ENTITY_BODY) {
        move_body(entity, pose, row);
        entity->profile.body.tick = tick;
    } else if (pose->kind == KERF_ENTITY_SOFT_BODY) {
        if (width) memcpy(row, pose->particles, width * sizeof *row);
        entity->profile.soft.positions = (const kerf_vec3 *)row;
        entity->profile.soft.tick = tick;
    } else {
        entity->profile.projectile.position = pose->position;
        entity->profile.projectile.velocity = pose->velocity;
        memcpy(row, (const kerf_vec3[]){pose->position, pose->velocity}, width * sizeof *row);
    }
}

void kerf_mirrored_free(kerf_mirrored *entity, kerf_stock *stock) {
    kerf_portrait_free(&entity->profile, stock);
    kerf_array_free(entity->history.rows);
    free(entity->wheels);
    free((void *)entity->vehicle.wheels);
    free(entity);
}
