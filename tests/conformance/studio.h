/* Films one vector: what a packed subscriber is sent, beside what a plain one with the same interest is told. */
#ifndef KERF_TESTS_STUDIO_H
#define KERF_TESTS_STUDIO_H

#include "broadcast/viewer.h"

typedef struct studio {
    kerf_catalog catalog;
    kerf_viewer packed, plain;
    kerf_viewer bystander; /* packed too: it moves the shared streams on when the others are passed over */
    kerf_plan plan;
    kerf_bytes frames, expected;
    kerf_arena arena;
    KERF_ARRAY(const kerf_value *) picture[KERF_ENTITY_KIND_COUNT]; /* of the plain subscriber, by id */
} studio;

/* It must not move afterwards. */
void studio_open(studio *s, uint64_t interval);
void studio_aim(studio *s, kerf_vec3 center, double radius);
/* Ends a round of the catalog, with a snapshot for the subscribers if they are `served`. */
void studio_shoot(studio *s, bool served);
/* Their next is a full one, as after a skip. */
void studio_lose(studio *s);
/* Writes NAME.frames and NAME.jsonl, and frees it. */
void studio_close(studio *s, const char *folder, const char *name);

void save_vector_file(const char *folder, const char *name, const char *extension, const kerf_bytes *bytes);

/* Each writes its vectors into the folder. */
void make_staged_vectors(const char *folder);
void make_simulated_vectors(const char *folder);
void make_refused_vectors(const char *folder);

#endif
