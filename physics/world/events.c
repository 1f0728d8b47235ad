/* The list of what has happened since the last state. */
#include "base/memory.h"
#include "base/shared.h"
#include "kerf/ballistics.h"
#include "world/world.h"

#include <string.h>

/* The room that an event's lists take, by kind. The block holds them in this order, which keeps each aligned. */
typedef struct census {
    size_t ids, names, text_bytes;
} census;

static census count_lists(const kerf_event *event) {
    census total = {event->piece_count, 0, kerf_text_size(event->part) + kerf_text_size(event->kind)};
    for (size_t i = 0; i < event->section_count; i++) {
        const kerf_section *section = &event->sections[i];
        total.ids += section->body_count;
        total.names += section->part_count;
        for (size_t k = 0; k < section->part_count; k++) total.text_bytes += kerf_text_size(section->parts[k]);
    }
    return total;
}

static const kerf_id *pack_ids(kerf_id **at, const kerf_id *ids, size_t count) {
    if (!count) return NULL;
    *at += count;
    return memcpy(*at - count, ids, count * sizeof *ids);
}

/* Points the event at copies, and returns their block. */
static void *copy_lists(kerf_event *event) {
    census total = count_lists(event);
    size_t size = total.ids * sizeof(kerf_id) + event->section_count * sizeof(kerf_section) +
                  total.names * sizeof(const char *) + total.text_bytes;
    if (!event->piece_count) event->pieces = NULL;
    if (!size) return NULL;
    kerf_id *block = kerf_shared_resize(NULL, size), *ids = block;
    kerf_section *sections = (kerf_section *)(ids + total.ids);
    const char **names = (const char **)(sections + event->section_count);
    char *texts = (char *)(names + total.names);
    event->pieces = pack_ids(&ids, event->pieces, event->piece_count);
    event->part = kerf_pack_text(&texts, event->part);
    event->kind = kerf_pack_text(&texts, event->kind);
    for (size_t i = 0; i < event->section_count; i++) {
        const kerf_section *from = &event->sections[i];
        sections[i] =
            (kerf_section){pack_ids(&ids, from->bodies, from->body_count), from->body_count, names, from->part_count};
        for (size_t k = 0; k < from->part_count; k++) *names++ = kerf_pack_text(&texts, from->parts[k]);
    }
    event->sections = event->section_count ? sections : NULL;
    return block;
}

void kerf_world_raise(kerf_world *world, kerf_event event) {
    event.tick = world->dynamics.tick + 1;
    void *lists = copy_lists(&event);
    if (event.cloud) event.cloud = lists = kerf_shared_copy(event.cloud, 1, sizeof *event.cloud); /* it has no lists */
    kerf_array_push(world->events, (kerf_stored_event){event, lists});
}

static void drop_events_until(kerf_world *world, uint64_t tick) {
    size_t kept = 0;
    for (size_t i = 0; i < world->events.count; i++) {
        if (world->events.items[i].event.tick > tick)
            world->events.items[kept++] = world->events.items[i];
        else
            kerf_shared_release(world->events.items[i].lists);
    }
    world->events.count = kept;
}

void kerf_world_age_events(kerf_world *world) { drop_events_until(world, world->dynamics.tick); }

void kerf_world_forget_events(kerf_world *world) { drop_events_until(world, UINT64_MAX); }

void kerf_world_copy_events(kerf_world *to, const kerf_world *from) {
    kerf_world_forget_events(to);
    kerf_array_copy(to->events, from->events);
    for (size_t i = 0; i < to->events.count; i++) kerf_shared_retain(to->events.items[i].lists);
}

size_t kerf_event_count(const kerf_world *world) { return world->events.count; }

kerf_event kerf_event_at(const kerf_world *world, size_t index) { return world->events.items[index].event; }
