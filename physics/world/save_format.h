/* The layout of a save, shared by save.c and restore.c. All fields are little-endian.
 *
 *   magic, format version, simulation version
 *   the lasting part: settings, tick, clock, last id, shapes, bodies in order of id, each extension's part
 *   the caches, which only the same simulation version can use: each body's, then the pairs in order of their ids
 *   a hash of all the bytes before it */
#ifndef KERF_WORLD_SAVE_FORMAT_H
#define KERF_WORLD_SAVE_FORMAT_H

#define KERF_SAVE_MAGIC "KERFSAVE"
#define KERF_SAVE_MAGIC_BYTES 8
#define KERF_SAVE_VERSION 1

enum {
    KERF_SAVED_CUTTABLE = 1,
    KERF_SAVED_PIECE = 2,
    KERF_SAVED_AWAKE = 4,
    KERF_SAVED_PLACED = 8,
    KERF_SAVED_NEWLY_CUT = 16,
    KERF_SAVED_SENSOR = 32
};

#endif
