/* Reads what the server says of projectiles and explosions, and writes an explosion's fields. */
#ifndef KERF_CLIENT_WEAPONS_H
#define KERF_CLIENT_WEAPONS_H

#include "messages.h"
#include "wire/writer.h"

/* Into the map that is open. */
void kerf_put_blast(kerf_writer *writer, const kerf_blast *blast);

/* Of a state or a snapshot. */
const kerf_projectile *const *kerf_message_read_projectiles(kerf_message_reader *in, const kerf_value *map,
                                                            size_t *count);
/* Leniently, as all of an event's fields. */
void kerf_message_read_shot(kerf_arena *arena, const kerf_value *map, kerf_client_event *event);
/* Of an `ok`, if it answers an arc. */
void kerf_message_read_forecast(kerf_message_reader *in, const kerf_value *map, kerf_client_message *message);

#endif
