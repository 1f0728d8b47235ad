/* Turns takes into a track's blocks, and the records that those share. It knows no file, and any thread may run it. */
#ifndef KERF_TRACK_ENCODER_H
#define KERF_TRACK_ENCODER_H

#include "packed/stream.h"
#include "track/marks.h"
#include "track/picture.h"

/* What a block is to be. */
typedef struct kerf_block_order {
    kerf_take *const *takes; /* at least one, in order */
    size_t take_count;
    bool seek_point, marked; /* the second: whether it is to have the marks so far */
    uint64_t record;         /* the id of the record for its new shapes and materials; 0 if no take `has_assets` */
} kerf_block_order;

/* A zeroed one is new. Its first block must be a seek point. */
typedef struct kerf_encoder {
    kerf_picture picture;
    kerf_stream stream;
    kerf_pictured_list listed;
    KERF_ARRAY(const kerf_entity *) entities;
    kerf_id_map places[2]; /* where the picture's materials and shapes are stored, by their ids */
    kerf_lookup stored;    /* the same, by a digest of their entries, for those that may come again */
    kerf_marks marks;
    uint64_t marked_from;
    uint64_t next_place;
    kerf_bytes *record, scratch;
} kerf_encoder;

/* Appends to both. */
void kerf_encode_block(kerf_encoder *encoder, kerf_block_order order, kerf_bytes *block, kerf_bytes *record);
void kerf_encoder_free(kerf_encoder *encoder);

#endif
