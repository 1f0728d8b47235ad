/* Writes the fields that requests share. What is left at its default is left out, for the server to fill in. */
#ifndef KERF_CLIENT_FIELDS_H
#define KERF_CLIENT_FIELDS_H

#include "kerf/client.h"
#include "wire/writer.h"

void kerf_put_target(kerf_writer *writer, const char *key, kerf_client_target target);
void kerf_put_number_unless(kerf_writer *writer, const char *key, double number, double standard);
void kerf_put_vec3_unless_zero(kerf_writer *writer, const char *key, kerf_vec3 vector);

/* Whether it can be written; the server judges its values. */
kerf_status kerf_client_check_shape(const kerf_client_shape_def *shape, kerf_error *error);
void kerf_put_shape(kerf_writer *writer, const kerf_client_shape_def *shape);

/* The keys of a body that say how it is cut (cuts.c). */
void kerf_put_cutting(kerf_writer *writer, const kerf_client_body_def *body);

#endif
