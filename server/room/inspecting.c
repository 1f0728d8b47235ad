#include "room/inspecting.h"

typedef KERF_ARRAY(kerf_inspected_tile) tile_list;

static void time_ticks(const struct kerf_turn *turn, kerf_inspection *answer) {
    size_t count = turn->timed < KERF_TIMED_TICKS ? turn->timed : KERF_TIMED_TICKS;
    for (size_t i = 0; i < count; i++) {
        double milliseconds = (double)turn->tick_times[i] * 1000 / KERF_SECOND;
        answer->tick_ms += milliseconds / (double)count;
        answer->max_tick_ms = real_max(answer->max_tick_ms, milliseconds);
    }
}

static void list_tiles(kerf_audience *audience, const kerf_views *views, tile_list *tiles) {
    for (size_t i = 0; i < views->list.count; i++) {
        const kerf_tile *tile = kerf_tiles_find(&audience->catalog.tiles, views->list.items[i].number);
        if (tile && tile->number != KERF_WHOLE_WORLD)
            kerf_array_push(*tiles, (kerf_inspected_tile){tile->center, tile->size, tile->members.count});
    }
}

kerf_packet *kerf_inspect_room(struct kerf_turn *turn, const kerf_letter *letter) {
    const kerf_request *request = &letter->order.request;
    kerf_audience *audience = &turn->audience;
    tile_list tiles = {0};
    for (size_t i = 0; i < audience->subscribers.count && request->spec.inspect.tiles; i++)
        if (audience->subscribers.items[i].mailbox == letter->from)
            list_tiles(audience, &audience->subscribers.items[i].viewer.views, &tiles);
    kerf_inspection answer = {.tiles = tiles.items, .tile_count = tiles.count};
    time_ticks(turn, &answer);
    kerf_packet *packet = kerf_packet_create();
    kerf_write_inspection(&packet->bytes, letter->from->format, request->req, &request->spec.inspect,
                          turn->simulation->world, answer);
    kerf_array_free(tiles);
    return packet;
}
