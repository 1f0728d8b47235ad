#include "broadcast/views.h"

#define FAR_SHARE 0.25 /* of the allowance, while any tile waits */
#define SAVINGS 2.0    /* allowances that a purse can hold */
#define DESCRIPTION_BYTES 64.0

static kerf_view *find(const kerf_views *views, size_t count, uint64_t number) {
    size_t at = kerf_count_below(views->list.items, count, sizeof(kerf_view), offsetof(kerf_view, number), number);
    return at < count && views->list.items[at].number == number ? &views->list.items[at] : NULL;
}

bool kerf_views_have(const kerf_views *views, uint64_t number) { return find(views, views->list.count, number); }

/* ---- What is in sight ---- */

static bool drop_unseen(kerf_views *views, kerf_catalog *catalog, bool moved, kerf_ids *closed) {
    bool everywhere = kerf_region_is_everywhere(&views->region), lost_sight = false;
    size_t kept = 0;
    for (size_t i = 0; i < views->list.count; i++) {
        kerf_view view = views->list.items[i];
        view.tile = kerf_tiles_find(&catalog->tiles, view.number);
        bool stays = view.tile && everywhere == (view.number == KERF_WHOLE_WORLD) &&
                     (everywhere || !moved || kerf_region_reaches(&views->region, view.tile->bounds, true));
        if (stays) views->list.items[kept++] = view;
        if (!stays && view.opened) kerf_array_push(*closed, view.number);
        lost_sight |= !stays && view.tile;
    }
    views->list.count = kept;
    return lost_sight;
}

static void consider(kerf_views *views, size_t sorted, kerf_tile *tile) {
    if (tile && kerf_region_reaches(&views->region, tile->bounds, false) && !find(views, sorted, tile->number))
        kerf_array_push(views->list, (kerf_view){.number = tile->number, .tile = tile});
}

static int compare_numbers(const void *a, const void *b) {
    uint64_t first = ((const kerf_view *)a)->number, second = ((const kerf_view *)b)->number;
    return (first > second) - (first < second);
}

bool kerf_views_survey(kerf_views *views, kerf_catalog *catalog, const kerf_region *region, const kerf_note *notes,
                       size_t note_count, bool afresh, kerf_ids *closed) {
    bool moved = afresh || !kerf_region_is_like(&views->region, region);
    if (moved) views->region = *region;
    bool lost_sight = drop_unseen(views, catalog, moved, closed);
    size_t sorted = views->list.count;
    const kerf_id_map *tiles = &catalog->tiles.by_number;
    if (kerf_region_is_everywhere(region)) {
        consider(views, sorted, &catalog->tiles.whole);
        return lost_sight;
    }
    for (size_t i = 0; moved && i < tiles->capacity; i++) consider(views, sorted, tiles->slots[i].pointer);
    for (size_t i = 0; !moved && i < note_count; i++) {
        kerf_tile *tile = notes[i].kind == KERF_NOTE_TILE ? kerf_id_map_get(tiles, notes[i].id) : NULL;
        if (tile && tile->grown == notes[i].serial) consider(views, sorted, tile);
    }
    if (views->list.count > sorted) qsort(views->list.items, views->list.count, sizeof(kerf_view), compare_numbers);
    return lost_sight;
}

/* ---- What is sent ---- */

static double cost_of(const kerf_view *view, kerf_catalog *catalog, kerf_taste taste) {
    kerf_excerpt *excerpt = kerf_excerpt_of(catalog, view->tile, view->since);
    double cost = DESCRIPTION_BYTES * (double)excerpt->newcomers.count;
    if (taste.encoding == KERF_ENCODING_PACKED) {
        kerf_offer offer = kerf_offer_block(catalog, view->tile, taste.interval, view->version);
        return cost + (offer.bytes ? (double)offer.bytes->count : 0);
    }
    const kerf_items *items = kerf_excerpt_items(excerpt, taste.format);
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++) cost += (double)items[kind].bytes.count;
    return cost;
}

static int compare_keys(const void *a, const void *b) {
    const kerf_keyed *first = a, *second = b;
    if (first->key != second->key) return first->key < second->key ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

/* Of those that wait, the one that has waited longest, and then the nearest. */
static kerf_view *most_overdue(const kerf_views *views, size_t first) {
    kerf_view *best = NULL;
    for (size_t i = first; i < views->due.count; i++) {
        kerf_view *view = &views->list.items[views->due.items[i].index];
        if (!view->chosen && (!best || view->waited > best->waited)) best = view;
    }
    return best;
}

/* A packed tile that is passed over needs a keyframe next. So the near purse never goes into debt, which would cost the
 * nearest tiles their deltas, unless it can't even pay for the first. */
static double spend(kerf_views *views, kerf_catalog *catalog, kerf_taste taste, double allowance) {
    double total = 0;
    qsort(views->due.items, views->due.count, sizeof(kerf_keyed), compare_keys);
    size_t served = 0;
    for (; served < views->due.count && views->near_purse > 0; served++) {
        kerf_view *view = &views->list.items[views->due.items[served].index];
        double cost = cost_of(view, catalog, taste);
        if (served && cost > views->near_purse) break;
        view->chosen = true;
        views->near_purse -= cost;
        total += cost;
    }
    double spare = real_max(views->near_purse - (SAVINGS - 1) * allowance, 0);
    views->near_purse -= spare;
    views->far_purse += spare;
    for (kerf_view *view; views->far_purse > 0 && (view = most_overdue(views, served));) {
        double cost = cost_of(view, catalog, taste);
        view->chosen = true;
        views->far_purse -= cost;
        total += cost;
    }
    return total;
}

double kerf_views_choose(kerf_views *views, kerf_catalog *catalog, kerf_taste taste, double allowance) {
    bool waiting = views->far_purse < 0;
    views->due.count = 0;
    for (uint32_t i = 0; i < views->list.count; i++) {
        kerf_view *view = &views->list.items[i];
        bool due = !view->opened || view->tile->changed > view->since;
        view->chosen = due && allowance == 0;
        if (!due || view->chosen) continue;
        waiting |= view->waited++ > 0;
        double distance = kerf_region_distance(&views->region, view->tile->bounds);
        kerf_array_push(views->due, (kerf_keyed){kerf_sort_key(distance), i});
    }
    double share = waiting ? FAR_SHARE * allowance : 0;
    views->near_purse = real_min(views->near_purse + allowance - share, SAVINGS * allowance);
    views->far_purse = real_min(views->far_purse + share, SAVINGS * allowance);
    return views->due.count ? spend(views, catalog, taste, allowance) : 0;
}

void kerf_views_free(kerf_views *views) {
    kerf_array_free(views->list);
    kerf_array_free(views->due);
}
