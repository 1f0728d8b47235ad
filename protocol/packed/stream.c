#include "packed/stream.h"

#include "base/memory.h"

enum { AHEAD = 24 }; /* sleepers cost only the wait for their memory */

static void drop(kerf_stream *stream, size_t index) {
    stream->size -= kerf_packed_track_size(stream->tracks.items[index]);
    kerf_packed_track_clear(stream->tracks.items[index]);
    if (stream->slab.arena.block)
        kerf_slab_give_back(&stream->slab, stream->tracks.items[index]);
    else
        free(stream->tracks.items[index]);
    stream->tracks.items[index] = NULL;
}

static void close_gaps(kerf_stream *stream) {
    size_t kept = 0;
    for (size_t i = 0; i < stream->tracks.count; i++)
        if (stream->tracks.items[i]) stream->tracks.items[kept++] = stream->tracks.items[i];
    stream->tracks.count = kept;
}

/* How many of the first `count` have an id no higher. Those that enter are mostly the youngest. */
static size_t count_up_to(kerf_packed_track *const *tracks, size_t count, kerf_id id) {
    size_t low = count && tracks[count - 1]->id <= id ? count : 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (tracks[middle]->id <= id)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Merges the entering tracks in, from the last. False if one has the id of another. */
static bool admit(kerf_stream *stream) {
    size_t unmoved = stream->tracks.count;
    bool distinct = true;
    kerf_array_resize(stream->tracks, unmoved + stream->entering.count);
    kerf_packed_track **tracks = stream->tracks.items;
    for (size_t left = stream->entering.count; left; left--) {
        kerf_packed_track *track = stream->entering.items[left - 1];
        size_t at = count_up_to(tracks, unmoved, track->id);
        distinct &= !at || tracks[at - 1]->id != track->id;
        memmove(tracks + at + left, tracks + at, (unmoved - at) * sizeof *tracks);
        tracks[at + left - 1] = track;
        unmoved = at;
    }
    stream->entering.count = 0;
    return distinct;
}

/* ---- Encoding ---- */

static void write_whole(kerf_bits *bits, const kerf_packed_tracks *tracks) {
    int64_t near[3] = {0};
    kerf_code_number(bits, 0, tracks->count);
    for (size_t i = 0; i < tracks->count; i++) {
        kerf_code_id(bits, i ? tracks->items[i - 1]->id : 0, tracks->items[i]->id);
        kerf_code_track(bits, tracks->items[i], near, SIZE_MAX);
    }
    kerf_bits_align(bits);
}

void kerf_stream_write_keyframe(const kerf_stream *stream, kerf_bytes *out) {
    kerf_bits bits = kerf_bits_writer(out);
    kerf_code_number(&bits, 0, 0);
    write_whole(&bits, &stream->tracks);
}

/* Asks for the starts of an entity and a track some way on, and for the rest of a nearer pair that has changed. */
static inline __attribute__((always_inline)) void look_ahead(const kerf_entity *const *entities,
                                                             kerf_packed_track *const *tracks) {
    kerf_prefetch(entities[AHEAD], 1);
    kerf_prefetch(tracks[AHEAD], 1);
    if (entities[AHEAD / 2]->revision == tracks[AHEAD / 2]->revision) return;
    kerf_prefetch(entities[AHEAD / 2], sizeof **entities);
    kerf_prefetch(tracks[AHEAD / 2], sizeof **tracks);
}

/* Sorts the entities into those that stay, move, leave and enter. False if all stay. */
static bool compare(kerf_stream *stream, const kerf_entity *const *entities, size_t count, double seconds) {
    size_t next = 0;
    bool moves = false;
    stream->goals.count = stream->leaving.count = stream->stopping.count = 0;
    for (size_t i = 0; i < count; i++) {
        const kerf_entity *entity = entities[i];
        if (i + AHEAD < count && next + AHEAD < stream->tracks.count)
            look_ahead(entities + i, stream->tracks.items + next);
        while (next < stream->tracks.count && stream->tracks.items[next]->id < entity->id)
            kerf_array_push(stream->leaving, next++);
        kerf_packed_track *track = next < stream->tracks.count ? stream->tracks.items[next] : NULL;
        if (track && track->id != entity->id) track = NULL;
        bool same = track && entity->revision && entity->revision == track->revision;
        if (same || (track && kerf_packed_track_fits(track, entity))) {
            bool stays = same || kerf_packed_track_holds(track, entity);
            kerf_array_push(stream->goals, stays ? NULL : entity);
            if (stays && track->moving) kerf_array_push(stream->stopping, track);
            if (!same) track->revision = entity->revision;
            moves |= !stays;
            next++;
        } else {
            track = kerf_slab_take(&stream->slab, sizeof *track);
            kerf_packed_track_start(track, entity, seconds);
            stream->size += kerf_packed_track_size(track);
            kerf_array_push(stream->entering, track);
        }
    }
    while (next < stream->tracks.count) kerf_array_push(stream->leaving, next++);
    return moves || stream->leaving.count || stream->entering.count;
}

/* Runs of tracks that move and that rest take turns. Only the first may be empty. */
static void write_steps(kerf_stream *stream, kerf_bits *bits) {
    const kerf_entity **goals = stream->goals.items;
    bool moving = true;
    for (size_t at = 0, least = 0; at < stream->tracks.count; moving = !moving, least = 1) {
        size_t end = at;
        while (end < stream->tracks.count && (goals[end] != NULL) == moving) end++;
        kerf_code_number(bits, 0, end - at - least);
        for (; moving && at < end; at++) kerf_code_track_step(bits, stream->tracks.items[at], goals[at]);
        at = end;
    }
    for (size_t i = 0; i < stream->stopping.count; i++) kerf_packed_track_rest(stream->stopping.items[i]);
}

bool kerf_stream_encode(kerf_stream *stream, const kerf_entity *const *entities, size_t count, double seconds,
                        kerf_bytes *out) {
    if (!compare(stream, entities, count, seconds)) return false;
    kerf_bits bits = kerf_bits_writer(out);
    kerf_code_number(&bits, 0, stream->leaving.count);
    for (size_t i = 0, next = 0; i < stream->leaving.count; next = stream->leaving.items[i++] + 1) {
        kerf_code_number(&bits, 0, stream->leaving.items[i] - next);
        drop(stream, stream->leaving.items[i]);
    }
    if (stream->leaving.count) close_gaps(stream);
    write_steps(stream, &bits);
    write_whole(&bits, &stream->entering);
    admit(stream);
    return true;
}

/* ---- Decoding ---- */

static void report(kerf_changes *changes, const kerf_packed_track *track) {
    kerf_array_push(changes->entities, kerf_packed_track_entity(track, changes->arena));
}

static void read_leaving(kerf_stream *stream, kerf_bits *bits, kerf_changes *changes) {
    size_t count = kerf_code_count(bits, 0, 1, stream->tracks.count);
    for (size_t i = 0, index = 0; i < count; i++, index++) {
        index += kerf_code_count(bits, 0, 0, stream->tracks.count);
        if (!kerf_bits_expect(bits, index < stream->tracks.count)) break;
        kerf_array_push(changes->left, stream->tracks.items[index]->id);
        drop(stream, index);
    }
    if (count) close_gaps(stream);
}

static void read_steps(kerf_stream *stream, kerf_bits *bits, kerf_changes *changes) {
    bool moving = true;
    for (size_t at = 0, least = 0; at < stream->tracks.count && !bits->failed; moving = !moving, least = 1) {
        size_t end = at + least + kerf_code_count(bits, 0, 0, stream->tracks.count - at - least);
        for (; at < end && !bits->failed; at++) {
            if (moving) {
                kerf_code_track_step(bits, stream->tracks.items[at], NULL);
                report(changes, stream->tracks.items[at]);
            } else {
                kerf_packed_track_rest(stream->tracks.items[at]);
            }
        }
    }
}

static void read_entering(kerf_stream *stream, kerf_bits *bits, size_t max_size, kerf_changes *changes) {
    int64_t near[3] = {0};
    size_t count = kerf_code_count(bits, 0, 1, SIZE_MAX);
    kerf_id id = 0;
    for (size_t i = 0; i < count && kerf_bits_expect(bits, stream->size <= max_size); i++) {
        kerf_packed_track *track = KERF_NEW(kerf_packed_track, 1);
        track->id = id = kerf_code_id(bits, id, 0);
        track->moving = true;
        kerf_code_track(bits, track, near, max_size - stream->size);
        stream->size += kerf_packed_track_size(track);
        kerf_array_push(stream->entering, track);
        report(changes, track);
    }
    kerf_bits_expect(bits, admit(stream));
}

void kerf_stream_decode(kerf_stream *stream, kerf_bits *bits, size_t max_size, kerf_changes *changes) {
    read_leaving(stream, bits, changes);
    read_steps(stream, bits, changes);
    read_entering(stream, bits, max_size, changes);
    kerf_bits_align(bits);
}

void kerf_stream_free(kerf_stream *stream) {
    for (size_t i = 0; i < stream->tracks.count; i++) drop(stream, i);
    kerf_slab_free(&stream->slab);
    kerf_array_free(stream->tracks);
    kerf_array_free(stream->entering);
    kerf_array_free(stream->stopping);
    kerf_array_free(stream->goals);
    kerf_array_free(stream->leaving);
}

void kerf_changes_free(kerf_changes *changes) {
    kerf_array_free(changes->entities);
    kerf_array_free(changes->left);
}
