/* Turns the server's decoded messages into the public structs. It trusts nothing in them. */
#ifndef KERF_CLIENT_MESSAGES_H
#define KERF_CLIENT_MESSAGES_H

#include "kerf/client.h"
#include "wire/value.h"

/* A field that is missing or of the wrong kind reads as zeros. The fault sticks, and is checked once at the end. */
typedef struct kerf_message_reader {
    kerf_arena *arena; /* for what is read */
    const char *fault; /* the key of the first bad field, or NULL */
} kerf_message_reader;

/* Its texts are copied into the reader's arena. */
kerf_client_welcome kerf_message_read_welcome(kerf_message_reader *in, const kerf_value *map);
/* False if the type is not one that a caller is handed. */
bool kerf_message_read(kerf_message_reader *in, const char *type, const kerf_value *map, kerf_client_message *message);

/* Members of a body's map. The last two give NULL if it has none. */
kerf_motion kerf_message_read_motion(kerf_message_reader *in, const kerf_value *map);
const kerf_character_state *kerf_message_read_character(kerf_message_reader *in, const kerf_value *body);
const kerf_client_vehicle *kerf_message_read_vehicle(kerf_message_reader *in, const kerf_value *body);

/* By kerf_motion. */
extern const char *const kerf_client_motion_names[3];
/* By kerf_joint_type. */
extern const char *const kerf_client_joint_names[KERF_JOINT_GRAB + 1];

#endif
