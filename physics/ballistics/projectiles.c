/* Keeps each weapon's projectiles in blocks for the lanes, and lists them for callers. */
#include "ballistics/ballistics.h"
#include "base/error.h"
#include "base/sort.h"

#include <inttypes.h>

kerf_flyer kerf_flyer_load(const kerf_weapon *weapon, const kerf_block *block, size_t index) {
    size_t lane = index % KERF_BLOCK_SIZE;
    return (kerf_flyer){.id = block->id[lane],
                        .position = {block->position[0][lane], block->position[1][lane], block->position[2][lane]},
                        .velocity = {block->velocity[0][lane], block->velocity[1][lane], block->velocity[2][lane]},
                        .left = block->left[lane],
                        .shot = weapon->shots.items[index]};
}

void kerf_flyer_store(kerf_weapon *weapon, size_t index, const kerf_flyer *flyer) {
    kerf_block *block = &weapon->blocks.items[index / KERF_BLOCK_SIZE];
    size_t lane = index % KERF_BLOCK_SIZE;
    for (int axis = 0; axis < 3; axis++) {
        block->position[axis][lane] = vec3_at(flyer->position, axis);
        block->velocity[axis][lane] = vec3_at(flyer->velocity, axis);
    }
    block->left[lane] = flyer->left;
    block->id[lane] = flyer->id;
    weapon->shots.items[index] = flyer->shot;
}

void kerf_flyer_add(struct kerf_ballistics *ballistics, kerf_weapon *weapon, const kerf_flyer *flyer) {
    size_t index = weapon->shots.count;
    if (index % KERF_BLOCK_SIZE == 0) kerf_array_push(weapon->blocks, (kerf_block){0});
    kerf_array_resize(weapon->shots, index + 1);
    kerf_flyer_store(weapon, index, flyer);
    ballistics->projectile_count++;
}

void kerf_flyer_drop(struct kerf_ballistics *ballistics, kerf_weapon *weapon, size_t index) {
    size_t last = weapon->shots.count - 1;
    kerf_flyer moved = kerf_flyer_at(weapon, last);
    kerf_flyer_store(weapon, index, &moved);
    weapon->shots.count = last;
    weapon->blocks.count -= last % KERF_BLOCK_SIZE == 0;
    ballistics->projectile_count--;
}

kerf_keyed *kerf_flyers_by_id(const kerf_weapon *weapon, kerf_arena *arena) {
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, weapon->shots.count);
    for (uint32_t i = 0; i < weapon->shots.count; i++) order[i] = (kerf_keyed){kerf_flyer_at(weapon, i).id, i};
    kerf_sort(order, weapon->shots.count, arena);
    return order;
}

size_t kerf_projectile_count(const kerf_world *world) { return world->ballistics->projectile_count; }

void kerf_projectile_list(const kerf_world *world, kerf_projectile *projectiles) {
    const struct kerf_ballistics *ballistics = world->ballistics;
    kerf_arena scratch = {0};
    kerf_keyed *order = KERF_ARENA_NEW(&scratch, kerf_keyed, ballistics->projectile_count);
    uint32_t count = 0;
    _Static_assert((uint64_t)KERF_MAX_PROJECTILES * KERF_MAX_WEAPONS < UINT32_MAX, "both fit in one index");
    for (uint32_t w = 0; w < ballistics->weapons.count; w++)
        for (uint32_t i = 0; i < ballistics->weapons.items[w]->shots.count; i++)
            order[count++] = (kerf_keyed){kerf_flyer_at(ballistics->weapons.items[w], i).id, i * KERF_MAX_WEAPONS + w};
    kerf_sort(order, count, &scratch);
    for (size_t i = 0; i < count; i++) {
        const kerf_weapon *weapon = ballistics->weapons.items[order[i].index % KERF_MAX_WEAPONS];
        kerf_flyer flyer = kerf_flyer_at(weapon, order[i].index / KERF_MAX_WEAPONS);
        projectiles[i] =
            (kerf_projectile){flyer.id, weapon->def.name, flyer.shot.shooter, flyer.position, flyer.velocity};
    }
    kerf_arena_free(&scratch);
}

kerf_status kerf_projectile_remove(kerf_world *world, kerf_id id, kerf_error *error) {
    struct kerf_ballistics *ballistics = world->ballistics;
    for (size_t w = 0; w < ballistics->weapons.count; w++) {
        kerf_weapon *weapon = ballistics->weapons.items[w];
        for (size_t i = 0; i < weapon->shots.count; i++) {
            if (weapon->blocks.items[i / KERF_BLOCK_SIZE].id[i % KERF_BLOCK_SIZE] != id) continue;
            kerf_flyer_drop(ballistics, weapon, i);
            kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_REMOVED, .body = id, .reason = "command"});
            return KERF_OK;
        }
    }
    return kerf_fail(error, KERF_NOT_FOUND, "target", "there is no projectile with the id %" PRIu64, id);
}
