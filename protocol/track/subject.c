#include "track/subject.h"

#include "messages/event.h"

uint64_t kerf_subject_tick(kerf_subject subject) {
    return subject.track ? subject.track->picture.time.tick : kerf_world_tick(subject.world);
}

uint32_t kerf_subject_tick_rate(kerf_subject subject) {
    return subject.track ? subject.track->tick_rate : kerf_world_settings(subject.world).tick_rate;
}

bool kerf_subject_place(kerf_subject subject, kerf_id body, kerf_vec3 *place) {
    kerf_body_state state;
    if (!subject.track) {
        if (!kerf_body_get(subject.world, body, &state)) return false;
        *place = state.position;
        return true;
    }
    const kerf_pictured *item = kerf_id_map_get(&subject.track->picture.by_id[KERF_ENTITY_BODY], body);
    if (item) *place = item->listed.entity.position;
    return item != NULL;
}

void kerf_subject_feed(kerf_subject subject, kerf_roll_call *roll, kerf_catalog *catalog) {
    if (subject.track)
        kerf_track_feed_catalog(subject.track, catalog);
    else
        kerf_roll_call_take(roll, subject.world, catalog);
}

size_t kerf_subject_event_count(kerf_subject subject) {
    return subject.track ? subject.track->events.count : kerf_event_count(subject.world);
}

kerf_notice kerf_subject_notice(kerf_subject subject, size_t event) {
    if (subject.track) return kerf_track_notice_of(&subject.track->events.items[event], &subject.track->picture);
    return kerf_notice_of(kerf_event_at(subject.world, event), subject.world);
}

void kerf_subject_write_event(kerf_subject subject, size_t event, kerf_bytes *out, kerf_format format) {
    if (subject.track)
        kerf_write_track_message(out, format, &subject.track->events.items[event]);
    else
        kerf_write_event(out, format, kerf_event_at(subject.world, event));
}
