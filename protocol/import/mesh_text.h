/* Reads the text of OBJ and STL files word by word, as editors and exporters save it. */
#ifndef KERF_IMPORT_MESH_TEXT_H
#define KERF_IMPORT_MESH_TEXT_H

#include "base/bytes.h"

typedef struct kerf_mesh_text {
    const char *at;
    size_t line;      /* from 1 */
    const char *word; /* the last one read; it does not end in a zero */
    size_t length;
} kerf_mesh_text;

/* Leaves one byte for each ASCII character, "\n" between lines and a zero after `count`, whatever the encoding and
 * line ends were. False, with nothing changed, if the content is not text. */
bool kerf_mesh_text_open(kerf_bytes *content, kerf_mesh_text *text);

/* Reads the line's next word. False at its end, or at a comment. A backslash before a line break joins two lines. */
bool kerf_mesh_text_word(kerf_mesh_text *text);
/* Skips the rest of the line. False if it was the last. */
bool kerf_mesh_text_next_line(kerf_mesh_text *text);
/* Whether the last word is this one, in any case. */
bool kerf_mesh_text_is(const kerf_mesh_text *text, const char *word);
/* Reads the last word as a coordinate. */
kerf_status kerf_mesh_text_number(const kerf_mesh_text *text, double *number, kerf_error *error);
/* Fails with the line, the last word and the complaint about it. */
kerf_status kerf_mesh_text_refuse(const kerf_mesh_text *text, const char *complaint, kerf_error *error);

#endif
