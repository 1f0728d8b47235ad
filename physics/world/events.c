/* The list of what has happened since the last state. */
#include "world/world.h"

void kerf_world_raise(kerf_world *world, kerf_event event) {
    event.tick = world->dynamics.tick + 1;
    size_t first_piece = world->event_pieces.count;
    for (size_t i = 0; i < event.piece_count; i++) kerf_array_push(world->event_pieces, event.pieces[i]);
    kerf_array_push(world->events, (kerf_stored_event){event, first_piece});
}

void kerf_world_age_events(kerf_world *world) {
    size_t count = world->events.count;
    world->events.count = world->event_pieces.count = 0;
    for (size_t i = 0; i < count; i++) {
        /* Raising an event again only moves it towards the front, within the storage that it has. */
        kerf_event event = kerf_event_at(world, i);
        if (event.tick > world->dynamics.tick) kerf_world_raise(world, event);
    }
}

void kerf_world_forget_events(kerf_world *world) { world->events.count = world->event_pieces.count = 0; }

size_t kerf_event_count(const kerf_world *world) { return world->events.count; }

kerf_event kerf_event_at(const kerf_world *world, size_t index) {
    const kerf_stored_event *stored = &world->events.items[index];
    kerf_event event = stored->event;
    event.pieces = event.piece_count ? &world->event_pieces.items[stored->first_piece] : NULL;
    return event;
}
