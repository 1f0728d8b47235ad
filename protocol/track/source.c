#include "track/source.h"

#include "base/error.h"
#include "recording/recording.h"

static kerf_status seek(void *context, uint64_t tick, kerf_track_block *block, kerf_bytes *payload, kerf_error *error) {
    return kerf_recording_track_seek(context, tick, block, payload, error);
}

static kerf_status next(void *context, kerf_track_block *block, kerf_bytes *payload, kerf_error *error) {
    return kerf_recording_track_next(context, block, payload, error);
}

static kerf_status record(void *context, uint64_t id, kerf_bytes *payload, kerf_error *error) {
    return kerf_recording_track_record(context, id, payload, error);
}

kerf_status kerf_track_source_of(kerf_recording *recording, kerf_track_source *source, kerf_error *error) {
    kerf_track_block last;
    kerf_status status = kerf_recording_track_last(recording, &last, error);
    if (status == KERF_NOT_FOUND || (status == KERF_OK && last.last_tick < recording->first_tick))
        return kerf_fail(error, KERF_NOT_FOUND, "", "ends before its track begins");
    KERF_TRY(status);
    *source =
        (kerf_track_source){.context = recording,
                            .seek = seek,
                            .next = next,
                            .record = record,
                            .first_tick = recording->first_tick,
                            .last_tick = last.last_tick < recording->last_tick ? last.last_tick : recording->last_tick,
                            .max_bytes = KERF_MAX_TRACK_BYTES};
    return KERF_OK;
}
