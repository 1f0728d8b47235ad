/* The schema's tables as named records and unions, from which the SDKs' types and the JSON Schemas are written. */
#ifndef KERF_TYPES_TYPEBOOK_H
#define KERF_TYPES_TYPEBOOK_H

#include "schema/schema.h"

typedef struct kerf_type_member {
    const kerf_field *field;
    const struct kerf_type *type; /* of the field's `schema`, or NULL */
    const char *comment;          /* its meaning, default and range, on one line */
    bool optional;
    bool inherited; /* its union has it too */
} kerf_type_member;

/* A record, or a union if it has variants. */
typedef struct kerf_type {
    const char *name, *comment; /* the comment may be NULL */
    const kerf_schema *schema;  /* or NULL */
    bool input;                 /* the server reads it, rather than writes it */
    bool message;               /* it is sent alone, or is a union of such */
    bool shorthand;             /* typed languages say the same with its union's `untyped` form, and leave it out */
    const char *tag, *event;    /* the values of its keys `type` and `event`, or NULL */
    const struct kerf_type *parent, *untyped;
    KERF_ARRAY(kerf_type_member) members; /* of a union: those that all its variants have */
    KERF_ARRAY(const struct kerf_type *) variants;
} kerf_type;

typedef struct kerf_typebook {
    kerf_arena arena;
    KERF_ARRAY(kerf_type *) types; /* a union comes before its variants */
    const kerf_type *scene, *client_message, *server_message, *command, *query;
} kerf_typebook;

kerf_typebook kerf_typebook_build(void);
void kerf_typebook_free(kerf_typebook *book);

/* "soft_body" and "soft body" give "SoftBody". */
const char *kerf_camel_case(kerf_arena *arena, const char *words);
/* The type that a typed language gives a member's objects. */
const char *kerf_member_type_name(const kerf_type_member *member);

#endif
