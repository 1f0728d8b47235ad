#include "room/rules.h"

#include "base/error.h"
#include "kerf/joint.h"
#include "messages/bounded.h"
#include "room/players.h"

#include <string.h>

/* A grab is let go when its body has fallen this many reaches behind. That is looked for every few ticks. */
enum { STRETCHED_REACHES = 2, GRAB_REVIEW_TICKS = 8 };

typedef struct listed_command {
    kerf_letter *letter;
    const kerf_command *command;
    const kerf_value *value;
} listed_command;

struct kerf_tick {
    kerf_room *room;
    kerf_letters *due;
    KERF_ARRAY(listed_command) commands;
};

/* ---- The hook's view ---- */

const char *kerf_tick_room(const kerf_tick *tick) { return tick->room->name; }
const kerf_world *kerf_tick_world(const kerf_tick *tick) { return tick->room->turn.simulation->world; }
void **kerf_tick_data(kerf_tick *tick) { return &tick->room->turn.game_data; }
size_t kerf_tick_command_count(const kerf_tick *tick) { return tick->commands.count; }

kerf_tick_command kerf_tick_command_at(const kerf_tick *tick, size_t index) {
    if (index >= tick->commands.count) return (kerf_tick_command){.type = ""};
    const listed_command *listed = &tick->commands.items[index];
    const kerf_seat *seat = listed->letter->seat;
    kerf_target target = listed->command->target;
    return (kerf_tick_command){.type = kerf_command_schema.variants[listed->command->type].name,
                               .client = seat->client,
                               .role = seat->grant.role,
                               .player = seat->player[0] ? seat->player : NULL,
                               .target = target.name ? kerf_body_find(kerf_tick_world(tick), target.name) : target.id};
}

const char *kerf_tick_command_json(kerf_tick *tick, size_t index) {
    if (index >= tick->commands.count) return NULL;
    const listed_command *listed = &tick->commands.items[index];
    return kerf_value_to_json(listed->value, &listed->letter->order.request.document.arena);
}

void kerf_tick_veto(kerf_tick *tick, size_t index, const char *reason) {
    if (index >= tick->commands.count) return;
    kerf_error_set(&tick->commands.items[index].letter->order.error, KERF_FORBIDDEN, "", "%s",
                   reason ? reason : "the game's rules forbid it");
}

kerf_status kerf_tick_add(kerf_tick *tick, const char *json, kerf_error *error) {
    kerf_letter *letter = kerf_letter_of_command(json, strlen(json), NULL, &tick->room->loader);
    kerf_status status = letter->order.error.status;
    if (status == KERF_OK) {
        kerf_array_push(*tick->due, letter);
        return KERF_OK;
    }
    if (error) *error = letter->order.error;
    kerf_letter_free(letter);
    return status;
}

static void call_hook(kerf_room *room, kerf_letters *due) {
    kerf_tick tick = {.room = room, .due = due};
    for (size_t i = 0; i < due->count; i++) {
        kerf_letter *letter = due->items[i];
        const kerf_command *command = &letter->order.request.spec.command;
        const kerf_value *value = &letter->order.request.document.value;
        if (letter->order.error.status != KERF_OK) continue;
        kerf_array_push(tick.commands, (listed_command){letter, command, value});
        for (size_t k = 0; command->type == KERF_COMMAND_BATCH && k < command->batch.count; k++)
            kerf_array_push(tick.commands, (listed_command){letter, &command->batch.commands[k],
                                                            kerf_value_at(kerf_value_get(value, "commands"), k)});
    }
    const kerf_service_def *def = &room->lobby->settings.def;
    def->on_tick(def->context, &tick);
    kerf_array_free(tick.commands);
}

/* ---- The server's own rules ---- */

/* Otherwise a player could take hold of something heavy, walk off, and pull at it from anywhere. */
static void release_stretched_grabs(kerf_room *room, kerf_letters *due) {
    const kerf_world *world = room->turn.simulation->world;
    if (kerf_world_tick(world) % GRAB_REVIEW_TICKS || !kerf_players_allow(room->loader.players, "grab")) return;
    kerf_joint_state joint;
    kerf_body_state holder;
    for (size_t cursor = 0; kerf_joint_next(world, &cursor, &joint);) {
        if (joint.type != KERF_JOINT_GRAB || !kerf_body_get(world, joint.a, &holder) ||
            !kerf_is_player_name(holder.name))
            continue;
        kerf_sphere around = {holder.position, STRETCHED_REACHES * room->loader.players->reach};
        kerf_body_state held;
        /* One end of a rope may lie at the player's feet, however far the held one is. */
        if (kerf_body_get(world, joint.b, &held) ? kerf_sphere_meets_body(&around, &held)
                                                 : kerf_sphere_holds(&around, joint.anchor_b))
            continue;
        kerf_array_push(*due, kerf_letter_of_release(&joint, &room->loader));
    }
}

void kerf_rules_apply(kerf_room *room, kerf_letters *due) {
    struct kerf_turn *turn = &room->turn;
    const kerf_world *world = turn->simulation->world;
    for (size_t i = 0; i < due->count; i++) {
        kerf_letter *letter = due->items[i];
        kerf_order *order = &letter->order;
        if (letter->from && letter->seat->grant.role != KERF_ROLE_ADMIN)
            order->error.status = kerf_referee_judge(&turn->cooldowns, room->loader.players, world,
                                                     letter->seat->player, &order->request, &order->error);
    }
    if (room->lobby->settings.def.on_tick) call_hook(room, due);
    release_stretched_grabs(room, due);
    kerf_grips_release_orphans(&turn->grips, world, &room->loader, due);
    for (size_t i = 0; i < due->count; i++) {
        kerf_order *order = &due->items[i]->order;
        if (order->error.status == KERF_OK)
            order->error.status = kerf_census_admit(&turn->census, &order->request.spec.command, world,
                                                    &room->lobby->settings.def.limits, &order->error);
    }
}
