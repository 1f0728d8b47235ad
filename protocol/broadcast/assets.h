/* The shapes and materials that a catalog's entities share, and the messages that carry them. */
#ifndef KERF_BROADCAST_ASSETS_H
#define KERF_BROADCAST_ASSETS_H

#include "broadcast/journal.h"
#include "broadcast/stored.h"
#include "packed/id_map.h"
#include "packed/snapshot_data.h"
#include "scene/lookup.h"
#include "wire/value.h"

typedef enum kerf_asset_form {
    KERF_FORM_PLAIN, /* a material's only one */
    KERF_FORM_PACKED,
    KERF_FORM_PIECE, /* packed, for a client that has the parent packed */
    KERF_FORM_COUNT
} kerf_asset_form;

typedef struct kerf_asset {
    uint64_t id, key;
    size_t users;
    uint64_t released; /* the serial at which it last lost a user */
    bool is_shape;
    kerf_shape *shape;      /* if it is a world's shape */
    kerf_stored *stored;    /* if it comes from a recording */
    kerf_material material; /* a shape's caps are drawn by it */
    uint64_t parent;        /* the shape that it was probably cut from, or 0 */
    kerf_mesh_frame frame;
    size_t triangle_count;        /* once it has been packed */
    bool sent[KERF_FORMAT_COUNT]; /* whether any viewer has had it packed */
    kerf_packed_mesh mesh;        /* until the next rest */
    kerf_bytes messages[KERF_FORM_COUNT][KERF_FORMAT_COUNT];
} kerf_asset;

typedef KERF_ARRAY(kerf_asset *) kerf_asset_list;

typedef struct kerf_shelf {
    kerf_id_map by_key; /* those in use */
    kerf_id_map by_id;  /* and the retired too */
    uint64_t last_id;
} kerf_shelf;

/* A zeroed one is empty. */
typedef struct kerf_assets {
    kerf_shelf shapes, materials;
    kerf_asset_list fresh, released; /* in this update */
    kerf_asset_list retired;         /* out of use, but perhaps still a parent; oldest first */
    kerf_asset_list written;         /* since the last rest */
    kerf_asset_list foreseen;        /* each is held until the end of the next update */
    kerf_ids hoarded;                /* shapes whose plain messages have outlived a rest */
    bool hoards;                     /* its owner sets this while they must */
    int64_t allowance;               /* and this: the triangles that kerf_asset_prepare may still pack */
    kerf_bytes scratch;
} kerf_assets;

/* Each adds a user. */
kerf_asset *kerf_use_material(kerf_assets *assets, const kerf_material *material);
kerf_asset *kerf_use_shape(kerf_assets *assets, const kerf_shape *shape, const kerf_asset *material);
/* A stored material's `material` has only its `appearance`. */
kerf_asset *kerf_use_stored(kerf_assets *assets, kerf_stored *stored);
/* Makes a shape's whole message, plain or packed, unless the allowance is used up. Returns whether it is there. */
bool kerf_asset_prepare(kerf_assets *assets, kerf_asset *shape, kerf_asset_form form, kerf_format format);
/* Between updates, for a piece that the next will list: finds its parent among the shapes that have `lost` a body since
 * the last and, if viewers have that and it is small, makes the piece's message now. */
void kerf_assets_foresee(kerf_assets *assets, const kerf_shape *shape, const kerf_material *material,
                         const kerf_asset_list *lost);
/* NULL is allowed. */
void kerf_release_asset(kerf_assets *assets, kerf_asset *asset, uint64_t serial);
/* At the end of an update: finds the new shapes' parents, and retires what is out of use. */
void kerf_assets_settle(kerf_assets *assets, kerf_journal *journal);

kerf_bounds kerf_asset_bounds(const kerf_asset *shape);
double kerf_asset_volume(const kerf_asset *shape);
/* A framed `shape` or `material`, which holds until the next rest. A piece's parent must still be on the shelf. */
const kerf_bytes *kerf_asset_message(kerf_assets *assets, kerf_asset *asset, kerf_asset_form form, kerf_format format);
/* Frees bulky messages, and the assets that were retired up to this serial. */
void kerf_assets_rest(kerf_assets *assets, uint64_t serial);
/* Ids go on from where they were. */
void kerf_assets_free(kerf_assets *assets);

#endif
