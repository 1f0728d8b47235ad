/* A game's rules inside the server: in every room, nobody may cut a body named "relic", and each cut earns a point.
 * usage: kerf_embedded_example [SCENE [PORT [RECORDINGS]]] */
#include <kerf/server.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct match {
    int points;
} match;

/* Every cut must name its target, or one could take the relic along. */
static void guard_the_relic(kerf_tick *tick) {
    kerf_id relic = kerf_body_find(kerf_tick_world(tick), "relic");
    for (size_t i = 0; relic && i < kerf_tick_command_count(tick); i++) {
        kerf_tick_command command = kerf_tick_command_at(tick, i);
        if (strcmp(command.type, "cut") == 0 && (!command.target || command.target == relic))
            kerf_tick_veto(tick, i, "the relic is sacred");
    }
}

static void award_points(kerf_tick *tick, match *game) {
    const kerf_world *world = kerf_tick_world(tick);
    for (size_t i = 0; i < kerf_event_count(world); i++) {
        if (kerf_event_at(world, i).type != KERF_EVENT_CUT) continue;
        char json[64];
        snprintf(json, sizeof json, "{\"type\": \"message\", \"data\": {\"points\": %d}}", ++game->points);
        kerf_tick_add(tick, json, NULL);
    }
}

static void on_tick(void *context, kerf_tick *tick) {
    (void)context;
    void **game = kerf_tick_data(tick);
    if (!*game) *game = calloc(1, sizeof(match));
    guard_the_relic(tick);
    if (*game) award_points(tick, *game);
}

static void on_close(void *context, const char *room, void *game) {
    (void)context;
    printf("%s ended with %d points\n", room, game ? ((match *)game)->points : 0);
    free(game);
}

int main(int count, char **arguments) {
    kerf_service_def def = kerf_service_def_default();
    if (count > 1) def.scene = arguments[1];
    if (count > 2) def.port = (uint16_t)strtoul(arguments[2], NULL, 10);
    if (count > 3) def.record = arguments[3];
    def.catch_signals = true;
    def.on_tick = on_tick;
    def.on_close = on_close;

    kerf_service *service = NULL;
    kerf_error error;
    if (kerf_service_create(&def, &service, &error) != KERF_OK) {
        fprintf(stderr, "kerf_embedded_example: %s: %s\n", error.place, error.message);
        return 1;
    }
    printf("listening on %s\n", kerf_service_address(service));
    fflush(stdout);
    kerf_service_run(service);
    kerf_service_destroy(service);
    return 0;
}
