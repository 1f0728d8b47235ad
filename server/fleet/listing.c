/* The reply to `list_rooms` in a fleet. Other nodes' rooms are as of their last heartbeats, and this node's as they
 * are. */
#include "fleet/node.h"

static int compare_names(const void *a, const void *b) {
    return strcmp(((const kerf_listed_room *)a)->room, ((const kerf_listed_room *)b)->room);
}

static const kerf_address *read_address(const kerf_value *value, kerf_arena *arena) {
    kerf_endpoint endpoint;
    if (!kerf_endpoint_read(&endpoint, value)) return NULL;
    kerf_address *address = KERF_ARENA_NEW(arena, kerf_address, 1);
    *address = (kerf_address){.host = kerf_text_at(value, "host"),
                              .port = endpoint.port,
                              .url = kerf_value_text(kerf_value_get(value, "url"))};
    return address;
}

kerf_listed_room *kerf_list_fleet_rooms(const kerf_lobby *lobby, kerf_value told, kerf_arena *arena, size_t *count) {
    size_t own = *count = lobby->rooms.count;
    kerf_listed_room *rooms = KERF_ARENA_NEW(arena, kerf_listed_room, own + told.count + 1);
    for (size_t i = 0; i < own; i++) rooms[i] = kerf_room_describe(lobby->rooms.items[i]);
    qsort(rooms, own, sizeof *rooms, compare_names);
    for (size_t i = 0; i < told.count; i++) {
        const kerf_value *facts = &told.items[i];
        kerf_listed_room room = {.room = kerf_text_at(facts, "room"),
                                 .tick = kerf_whole_at(facts, "tick"),
                                 .tick_rate = kerf_whole_at(facts, "tick_rate"),
                                 .clients = kerf_whole_at(facts, "clients"),
                                 .bodies = kerf_whole_at(facts, "bodies"),
                                 .paused = kerf_truth_at(facts, "paused"),
                                 .overloaded = kerf_truth_at(facts, "overloaded"),
                                 .address = read_address(kerf_value_get(facts, "address"), arena)};
        if (kerf_is_name(room.room, KERF_MAX_ROOM_NAME_BYTES) &&
            !bsearch(&room, rooms, own, sizeof room, compare_names))
            rooms[(*count)++] = room;
    }
    qsort(rooms, *count, sizeof *rooms, compare_names);
    return rooms;
}
