/* The text of scenes, as people's editors save it. */
#ifndef KERF_SCENE_SCENE_FILE_H
#define KERF_SCENE_SCENE_FILE_H

#include "scene/document.h"

/* Reads a whole file, or a pipe, of at most KERF_MAX_SCENE_BYTES. */
kerf_status kerf_scene_file_read(const char *path, kerf_bytes *text, kerf_error *error);
/* Decodes JSON in UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
kerf_status kerf_scene_file_decode(const uint8_t *text, size_t size, kerf_document *document, kerf_error *error);

#endif
