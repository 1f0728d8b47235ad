#include "room/inspecting.h"

#include <string.h>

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

/* NULL unless the client is a player. */
static const kerf_sphere *sight_of(const struct kerf_turn *turn, const kerf_mailbox *client, kerf_sphere *sphere) {
    if (turn->screening || client->sight.radius == 0) return NULL;
    *sphere = (kerf_sphere){kerf_sight_center(&client->sight, turn->simulation->world), client->sight.radius};
    return sphere;
}

static bool is_dynamic(const kerf_pictured *body, kerf_arena *arena) {
    kerf_value description = kerf_pictured_description(body, arena);
    const char *motion = kerf_value_text(kerf_value_get(&description, "motion"));
    return motion && strcmp(motion, "dynamic") == 0;
}

/* A track knows of sleep, but not of contacts, parts or weapons. */
static void inspect_picture(const kerf_inspect *asked, kerf_picture *picture, kerf_arena *arena,
                            kerf_inspection *answer) {
    const kerf_pictured_list *bodies = kerf_picture_list(picture, KERF_ENTITY_BODY);
    answer->bodies = bodies->count;
    if (asked->sleep) answer->asleep = KERF_ARENA_NEW(arena, uint64_t, bodies->count + 1);
    for (size_t i = 0; i < bodies->count; i++) {
        const kerf_pictured *body = bodies->items[i];
        answer->awake += body->awake;
        if (asked->sleep && !body->awake &&
            kerf_inspect_covers(asked, pose_apply(kerf_pictured_pose(body), body->center)) && is_dynamic(body, arena))
            answer->asleep[answer->asleep_count++] = kerf_pictured_id(body);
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
    kerf_arena arena = {0};
    kerf_sphere sphere;
    if (turn->screening)
        inspect_picture(&request->spec.inspect, &turn->screening->reader.picture, &arena, &answer);
    else
        kerf_inspect_world(&request->spec.inspect, turn->simulation->world, sight_of(turn, letter->from, &sphere),
                           &arena, &answer);
    kerf_packet *packet = kerf_packet_create();
    kerf_write_inspection(&packet->bytes, letter->from->format, request->req, kerf_turn_tick(turn), &answer);
    kerf_arena_free(&arena);
    kerf_array_free(tiles);
    return packet;
}

kerf_packet *kerf_list_clouds(struct kerf_turn *turn, const kerf_letter *letter) {
    kerf_standing_cloud clouds[KERF_MAX_CLOUDS], one;
    kerf_ok ok = {.tick = kerf_turn_tick(turn), .clouds = clouds};
    kerf_screening *screening = turn->screening;
    kerf_sphere sphere;
    const kerf_sphere *sight = sight_of(turn, letter->from, &sphere);
    if (screening) ok.cloud_count = kerf_track_clouds_list(&screening->clouds, &screening->reader, clouds);
    for (size_t i = 0; !screening && kerf_cloud_at(turn->simulation->world, i, &one.cloud, &one.age); i++)
        if (!sight ||
            vec3_distance(sight->center, one.cloud.position) <= sight->radius + one.cloud.height + one.cloud.radius)
            clouds[ok.cloud_count++] = one;
    kerf_packet *packet = kerf_packet_create();
    kerf_write_reply(&packet->bytes, letter->from->format, letter->order.request.req, &kerf_ok_schema, &ok);
    return packet;
}
