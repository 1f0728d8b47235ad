#include "broadcast/listed.h"

#include "base/memory.h"

#include <string.h>

static void *renew(const void *old, const void *items, size_t size) {
    if (items && size) return memcpy(kerf_reallocate((void *)old, 1, size), items, size);
    free((void *)old);
    return NULL;
}

void kerf_listed_move(kerf_listed *listed, const kerf_entity *to) {
    kerf_entity *entity = &listed->entity;
    entity->position = to->position;
    entity->rotation = to->rotation;
    entity->velocity = to->velocity;
    if (to->particles || entity->particles) {
        entity->particles = renew(entity->particles, to->particles, to->particle_count * sizeof *to->particles);
        entity->particle_count = to->particle_count;
    }
    if (!to->character && !to->vehicle && !entity->character && !entity->vehicle) return;
    size_t wheel_count = to->vehicle ? to->vehicle->wheel_count : 0;
    entity->character = renew(entity->character, to->character, sizeof *to->character);
    entity->vehicle = renew(entity->vehicle, to->vehicle, sizeof *to->vehicle);
    entity->wheels = renew(entity->wheels, to->wheels, wheel_count * sizeof *to->wheels);
}

void kerf_description_free(kerf_description *description) {
    for (int format = 0; format < KERF_FORMAT_COUNT; format++) kerf_array_free(description->encoded[format]);
}

void kerf_listed_clear(kerf_listed *listed) {
    kerf_listed_move(listed, &(kerf_entity){0});
    kerf_description_free(&listed->description);
}
