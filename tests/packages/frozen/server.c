/* A game's server written against release 0.1.0, as C that is C++ too. Never edit it.
 * Its hook spawns a body, and stops the server once the body is there. */
#include <kerf/server.h>

#include <stdio.h>

typedef struct game {
    kerf_service *service;
    kerf_id ball;
} game;

static void on_tick(void *context, kerf_tick *tick) {
    game *own = (game *)context;
    const kerf_world *world = kerf_tick_world(tick);
    void **asked = kerf_tick_data(tick);
    if (!*asked) {
        *asked = own;
        const char *spawn =
            "{\"type\":\"spawn\",\"body\":{\"name\":\"own\",\"shape\":{\"type\":\"sphere\",\"radius\":0.5}}}";
        if (kerf_tick_add(tick, spawn, NULL) == KERF_OK) return;
    }
    own->ball = kerf_body_find(world, "own");
    kerf_service_stop(own->service);
}

int main(void) {
    game own = {NULL, 0};
    kerf_service_def def = kerf_service_def_default();
    def.scene = "fruit";
    def.port = 0;
    def.limits = kerf_limits_default();
    def.limits.rooms = 1;
    def.on_tick = on_tick;
    def.context = &own;
    kerf_error error;
    if (kerf_service_create(&def, &own.service, &error) != KERF_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    kerf_service_run(own.service);
    kerf_service_destroy(own.service);
    puts(own.ball ? "spawned" : "missing");
    return 0;
}
