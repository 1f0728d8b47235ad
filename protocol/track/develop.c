/* Brings a picture to a take. */
#include "track/picture.h"

#include "base/hash.h"

#include <string.h>

/* Takes over a description in the wire's form. */
static void adopt(kerf_picture *picture, kerf_pictured *item, kerf_listed *drafted) {
    kerf_value description = kerf_unpack(&drafted->description.encoded[KERF_FORMAT_MSGPACK], &picture->scratch);
    kerf_picture_describe(picture, item, &description, drafted->shape, drafted->material);
    kerf_description_free(&drafted->description);
}

static void move(kerf_picture *picture, kerf_pictured *item, kerf_entity to) {
    kerf_listed_move(&item->listed, &to);
    kerf_picture_touch(picture, item);
}

static void develop_body(kerf_picture *picture, const kerf_taken_body *taken) {
    const kerf_body_state *state = &taken->shown.state;
    kerf_pictured *item = kerf_picture_see(picture, KERF_ENTITY_BODY, state->id);
    if (state->shape) {
        kerf_listed drafted = {.material = kerf_use_material(&picture->assets, &state->material)};
        drafted.shape = kerf_use_shape(&picture->assets, state->shape, drafted.material);
        kerf_describe_body(&drafted, &taken->shown, 0);
        adopt(picture, item, &drafted);
        item->mass = state->mass;
        item->center = pose_unapply((kerf_pose){state->position, state->rotation}, state->center);
    }
    if (taken->jumped) item->jumped = picture->journal.serial;
    move(picture, item, kerf_shown_entity(&taken->shown));
    kerf_picture_set_awake(picture, item, state->awake);
}

static void develop_pose(kerf_picture *picture, const kerf_taken_pose *pose) {
    kerf_pictured *item = kerf_id_map_get(&picture->by_id[KERF_ENTITY_BODY], pose->id);
    if (!item || item->listed.seen == picture->sightings) return;
    kerf_entity *entity = &item->listed.entity;
    entity->position = pose->position;
    entity->rotation = quat_widen(pose->rotation);
    entity->velocity = VEC3_ZERO;
    kerf_picture_touch(picture, item);
    kerf_picture_set_awake(picture, item, true);
}

static void develop_soft_body(kerf_picture *picture, const kerf_taken_soft_body *taken) {
    kerf_pictured *item = kerf_picture_see(picture, KERF_ENTITY_SOFT_BODY, taken->state.id);
    if (taken->described) {
        kerf_listed drafted = {.material = kerf_use_material(&picture->assets, &taken->state.material)};
        kerf_describe_soft_body(&drafted, &taken->state, 0);
        adopt(picture, item, &drafted);
    }
    if (taken->particles)
        move(picture, item,
             (kerf_entity){.rotation = {0, 0, 0, 1},
                           .particles = taken->particles,
                           .particle_count = taken->state.particle_count});
    kerf_picture_set_awake(picture, item, taken->state.awake);
}

static void develop_projectile(kerf_picture *picture, const kerf_projectile *projectile) {
    kerf_pictured *item = kerf_picture_see(picture, KERF_ENTITY_PROJECTILE, projectile->id);
    if (!item->listed.description.serial) {
        const kerf_member members[] = {
            {"id", {.kind = KERF_VALUE_NUMBER, .number = (double)projectile->id}},
            {"weapon",
             {.kind = KERF_VALUE_TEXT, .count = (uint32_t)strlen(projectile->weapon), .text = projectile->weapon}},
            {"shooter", {.kind = KERF_VALUE_NUMBER, .number = (double)projectile->shooter}}};
        kerf_value description = {.kind = KERF_VALUE_MAP, .count = projectile->shooter ? 3 : 2, .members = members};
        kerf_picture_describe(picture, item, &description, NULL, NULL);
    }
    move(picture, item,
         (kerf_entity){.position = projectile->position, .rotation = {0, 0, 0, 1}, .velocity = projectile->velocity});
}

/* Its anchors are worked out from poses, so they would differ a little each time. */
static void develop_joint(kerf_picture *picture, const kerf_joint_state *joint) {
    kerf_pictured *item = kerf_picture_see(picture, KERF_PICTURED_JOINT, joint->id);
    uint64_t ends = kerf_hash_u64(kerf_hash_u64(0, joint->a), joint->b);
    if (item->listed.description.serial && item->ends == ends) return;
    item->ends = ends;
    kerf_listed_joint drafted = {0};
    kerf_describe_joint(&drafted, joint, 0);
    adopt(picture, item, &(kerf_listed){.description = drafted.description});
}

void kerf_picture_develop(kerf_picture *picture, const kerf_take *take) {
    kerf_picture_begin(picture);
    picture->time = take->time;
    for (size_t i = 0; i < take->gone.count; i++) {
        kerf_pictured *item = kerf_picture_find(picture, take->gone.items[i]);
        if (item) kerf_picture_remove(picture, item);
    }
    for (size_t i = 0; i < take->bodies.count; i++) develop_body(picture, &take->bodies.items[i]);
    for (size_t i = 0; i < take->poses.count; i++) develop_pose(picture, &take->poses.items[i]);
    for (size_t i = 0; i < take->soft_bodies.count; i++) develop_soft_body(picture, &take->soft_bodies.items[i]);
    kerf_picture_sweep(picture, KERF_ENTITY_SOFT_BODY);
    for (size_t i = 0; i < take->projectiles.count; i++) develop_projectile(picture, &take->projectiles.items[i]);
    kerf_picture_sweep(picture, KERF_ENTITY_PROJECTILE);
    for (size_t i = 0; i < take->joints.count; i++) develop_joint(picture, &take->joints.items[i]);
    if (take->has_joints) kerf_picture_sweep(picture, KERF_PICTURED_JOINT);
    kerf_picture_end(picture);
}
