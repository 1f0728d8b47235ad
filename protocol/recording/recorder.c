#include "recording/recorder.h"

#include "base/error.h"
#include "base/memory.h"
#include "recording/backlog.h"
#include "recording/recording.h"
#include "wire/writer.h"
#include "world/checkpoint.h"

#include <stdatomic.h>
#include <sys/random.h>

enum { PREPARING_TICKS = 60 }; /* before a keyframe */

struct kerf_recorder {
    bool live;
    kerf_backlog backlog;
    uint64_t tick;
    kerf_bytes hashes, entries; /* of the steps up to `tick` that are in no chunk yet */
    uint64_t sealed;            /* parcels up to the last with steps or notes */
    uint64_t last_mesh, last_record;
    kerf_lookup meshes;     /* by id, the numbers of those that are stored */
    uint64_t keyframe_tick; /* of the last, or UINT64_MAX */
    atomic_bool saving;     /* whether that is still on its way */
    kerf_checkpoint *next;  /* that is being prepared for the next, or NULL */
    uint64_t roomy_tick;    /* the last at which the backlog was within its limit */
};

static void add(kerf_recorder *recorder, kerf_chunk_tag tag, uint64_t key, uint64_t ticks, kerf_content content) {
    kerf_chunk chunk = {.tag = tag, .key = key, .ticks = (uint32_t)ticks};
    kerf_backlog_add(&recorder->backlog, (kerf_parcel){.chunk = chunk, .content = content});
}

static kerf_content plain(kerf_bytes bytes) { return (kerf_content){.bytes = bytes}; }

/* ---- Steps ---- */

static void seal(kerf_recorder *recorder) {
    uint64_t steps = recorder->hashes.count / sizeof(uint64_t);
    if (!steps && !recorder->entries.count) return;
    kerf_write_bytes(&recorder->hashes, recorder->entries.items, recorder->entries.count);
    add(recorder, KERF_CHUNK_STEPS, recorder->tick - steps, steps, plain(recorder->hashes));
    recorder->hashes = (kerf_bytes){0};
    kerf_array_free(recorder->entries);
    recorder->sealed = kerf_backlog_look(&recorder->backlog, NULL).added;
}

uint64_t kerf_recorder_commit(kerf_recorder *recorder) {
    seal(recorder);
    kerf_backlog_await(&recorder->backlog, recorder->sealed);
    return kerf_backlog_look(&recorder->backlog, NULL).failed ? UINT64_MAX : recorder->sealed;
}

static void add_entry(kerf_recorder *recorder, kerf_entry_kind kind, const kerf_bytes *bytes) {
    kerf_write_u8(&recorder->entries, (uint8_t)kind);
    kerf_write_u32(&recorder->entries, (uint32_t)(recorder->hashes.count / sizeof(uint64_t)));
    kerf_write_u32(&recorder->entries, (uint32_t)bytes->count);
    kerf_write_bytes(&recorder->entries, bytes->items, bytes->count);
}

static uint64_t store_mesh(kerf_recorder *recorder, const kerf_mesh_file *file) {
    kerf_digest key = {file->id, 0};
    const uint64_t *known = kerf_lookup_find(&recorder->meshes, key);
    if (known) return *known;
    uint64_t number = ++recorder->last_mesh;
    kerf_lookup_add(&recorder->meshes, key, kerf_duplicate(&number, 1, sizeof number));
    kerf_bytes payload = {0};
    kerf_write_u64(&payload, file->id);
    kerf_mesh_write(&payload, &file->mesh);
    add(recorder, KERF_CHUNK_MESH, number, 0, plain(payload));
    return number;
}

static kerf_bytes encode_document(kerf_recorder *recorder, const kerf_document *document) {
    kerf_bytes out = {0};
    kerf_write_u32(&out, (uint32_t)document->meshes.count);
    for (size_t i = 0; i < document->meshes.count; i++) {
        kerf_write_text(&out, document->meshes.items[i].name);
        kerf_write_u64(&out, store_mesh(recorder, document->meshes.items[i].file));
    }
    kerf_writer writer = kerf_writer_start(&out, KERF_FORMAT_MSGPACK);
    kerf_put_value(&writer, &document->value);
    return out;
}

void kerf_recorder_command(kerf_recorder *recorder, const kerf_document *command) {
    kerf_bytes bytes = encode_document(recorder, command);
    add_entry(recorder, KERF_ENTRY_COMMAND, &bytes);
    kerf_array_free(bytes);
}

/* One huge mesh may pass the limit for a moment, and that says nothing about the disk. */
static void bound_backlog(kerf_recorder *recorder) {
    if (kerf_backlog_look(&recorder->backlog, NULL).bytes <= KERF_MAX_BACKLOG_BYTES) {
        recorder->roomy_tick = recorder->tick;
    } else if (!recorder->live) {
        kerf_backlog_write(&recorder->backlog, true);
    } else if (recorder->tick - recorder->roomy_tick > KERF_FLUSH_TICKS) {
        kerf_error failure;
        kerf_error_set(&failure, KERF_TOO_LARGE, "", "the disk is too slow: over %zu MiB of the recording wait for it",
                       KERF_MAX_BACKLOG_BYTES >> 20);
        kerf_backlog_fail(&recorder->backlog, &failure);
    }
}

static void prepare_keyframe(kerf_recorder *recorder, const kerf_world *world) {
    uint64_t left = KERF_KEYFRAME_TICKS - recorder->tick % KERF_KEYFRAME_TICKS;
    if (!recorder->live || left > PREPARING_TICKS || recorder->saving) return;
    if (!recorder->next) recorder->next = kerf_checkpoint_create();
    kerf_checkpoint_prepare(recorder->next, world, (double)(PREPARING_TICKS + 1 - left) / PREPARING_TICKS);
}

void kerf_recorder_step(kerf_recorder *recorder, const kerf_world *world) {
    recorder->tick = kerf_world_tick(world);
    kerf_write_u64(&recorder->hashes, kerf_world_hash(world));
    if (recorder->entries.count || recorder->tick % KERF_FLUSH_TICKS == 0) seal(recorder);
    bound_backlog(recorder);
    prepare_keyframe(recorder, world);
}

void kerf_recorder_notes(kerf_recorder *recorder, const kerf_bytes *notes) {
    if (notes->count) add_entry(recorder, KERF_ENTRY_NOTE, notes);
}

void kerf_recorder_sum_up(kerf_recorder *recorder, const kerf_bytes *notes) {
    seal(recorder);
    kerf_bytes copy = {0};
    kerf_write_bytes(&copy, notes->items, notes->count);
    add(recorder, KERF_CHUNK_NOTES, recorder->tick, 0, plain(copy));
}

/* ---- The track ---- */

void kerf_recorder_track_block(kerf_recorder *recorder, kerf_track_block block, kerf_content content) {
    seal(recorder);
    add(recorder, block.seek_point ? KERF_CHUNK_SEEK_POINT : KERF_CHUNK_BLOCK, block.first_tick,
        block.last_tick - block.first_tick + 1, content);
}

uint64_t kerf_recorder_track_record(kerf_recorder *recorder, kerf_content content) {
    add(recorder, KERF_CHUNK_RECORD, ++recorder->last_record, 0, content);
    return recorder->last_record;
}

/* ---- Keyframes ---- */

typedef struct capture {
    kerf_recorder *recorder;
    kerf_checkpoint *checkpoint;
} capture;

static void make_save(void *context, kerf_bytes *bytes) {
    capture *taken = context;
    bytes->items = kerf_checkpoint_save(taken->checkpoint, &bytes->count);
    bytes->capacity = bytes->count;
    kerf_checkpoint_destroy(taken->checkpoint);
    taken->recorder->saving = false;
    free(taken);
}

static kerf_content capture_world(kerf_recorder *recorder, const kerf_world *world) {
    capture taken = {recorder, recorder->next ? recorder->next : kerf_checkpoint_create()};
    recorder->next = NULL;
    kerf_checkpoint_take(taken.checkpoint, world);
    recorder->keyframe_tick = recorder->tick;
    recorder->saving = true;
    return (kerf_content){.make = make_save, .context = kerf_duplicate(&taken, 1, sizeof taken)};
}

static void add_keyframe(kerf_recorder *recorder, const kerf_world *world) {
    seal(recorder);
    if (recorder->keyframe_tick != recorder->tick)
        add(recorder, KERF_CHUNK_KEYFRAME, recorder->tick, 0, capture_world(recorder, world));
}

/* Only one copy of the world waits at a time. */
void kerf_recorder_keyframe(kerf_recorder *recorder, const kerf_world *world) {
    if (recorder->saving && !recorder->live) kerf_backlog_write(&recorder->backlog, true);
    if (!recorder->saving) add_keyframe(recorder, world);
}

static void add_segment(kerf_recorder *recorder, const kerf_world *world, kerf_content save) {
    kerf_parcel parcel = {.chunk = {.tag = KERF_CHUNK_SEGMENT, .key = recorder->tick}, .content = save};
    kerf_write_u64(&parcel.trailer, kerf_world_hash(world));
    kerf_writer writer = kerf_writer_start(&parcel.trailer, KERF_FORMAT_MSGPACK);
    kerf_open_map(&writer);
    kerf_put_integer(kerf_key(&writer, "simulation"), KERF_SIMULATION_VERSION);
    kerf_put_text(kerf_key(&writer, "program"), "kerf " KERF_VERSION);
    kerf_close(&writer);
    kerf_backlog_add(&recorder->backlog, parcel);
}

void kerf_recorder_segment(kerf_recorder *recorder, const kerf_world *world) {
    seal(recorder);
    add_segment(recorder, world, capture_world(recorder, world));
}

/* ---- Starting and stopping ---- */

static kerf_recorder *start(const kerf_recorder_def *def, kerf_chunk_writer writer, uint64_t tick) {
    kerf_recorder *recorder = KERF_NEW(kerf_recorder, 1);
    recorder->live = def->live;
    recorder->tick = recorder->roomy_tick = tick;
    recorder->keyframe_tick = UINT64_MAX;
    recorder->last_mesh = kerf_span_last(&writer.span, KERF_CHUNK_MESH).key;
    recorder->last_record = kerf_span_last(&writer.span, KERF_CHUNK_RECORD).key;
    recorder->backlog.writer = writer;
    kerf_backlog_start(&recorder->backlog, def->sync, !def->live);
    return recorder;
}

kerf_status kerf_recorder_create(const kerf_recorder_def *def, const kerf_document *scene, const kerf_world *world,
                                 kerf_recorder **result, kerf_error *error) {
    /* Clients' bytes reach a live file, and must not be able to pass for a chunk. Others can stay reproducible. */
    uint64_t salt = 0;
    if (def->live && getentropy(&salt, sizeof salt) != 0) abort();
    kerf_chunk_writer writer;
    if (def->path)
        KERF_TRY(kerf_chunk_writer_create(&writer, def->path, def->replace, salt, error));
    else
        kerf_chunk_writer_fill(&writer, def->file, salt);
    if (def->sync) kerf_chunk_writer_fail(&writer, kerf_sync_entry(def->path));
    kerf_recorder *recorder = *result = start(def, writer, kerf_world_tick(world));
    add(recorder, KERF_CHUNK_SCENE, 0, 0, plain(encode_document(recorder, scene)));
    if (def->notes.count) kerf_recorder_sum_up(recorder, &def->notes);
    add_segment(recorder, world, recorder->tick ? capture_world(recorder, world) : (kerf_content){0});
    kerf_backlog_write(&recorder->backlog, true);
    return KERF_OK;
}

kerf_recorder *kerf_recorder_continue(const kerf_recorder_def *def, const kerf_recording *recording) {
    kerf_chunk_writer writer;
    kerf_chunk_writer_continue(&writer, &recording->chunks);
    if (def->sync) { /* the last writer may have left that to the system */
        kerf_chunk_writer_fail(&writer, kerf_sync_entry(def->path));
        kerf_chunk_writer_flush(&writer, true);
    }
    return start(def, writer, recording->last_tick);
}

void kerf_recorder_stop(kerf_recorder *recorder, const kerf_world *world, bool final) {
    if (kerf_backlog_look(&recorder->backlog, NULL).failed) return;
    add_keyframe(recorder, world);
    add(recorder, final ? KERF_CHUNK_END : KERF_CHUNK_STOP, recorder->tick, 0, (kerf_content){0});
    kerf_backlog_write(&recorder->backlog, true);
}

void kerf_recorder_destroy(kerf_recorder *recorder) {
    if (!recorder) return;
    kerf_backlog_free(&recorder->backlog);
    kerf_checkpoint_destroy(recorder->next);
    for (size_t i = 0; i < recorder->meshes.capacity; i++) free(recorder->meshes.slots[i].value);
    kerf_lookup_free(&recorder->meshes);
    kerf_array_free(recorder->hashes);
    kerf_array_free(recorder->entries);
    free(recorder);
}

/* ---- On any thread ---- */

kerf_recorder_state kerf_recorder_look(kerf_recorder *recorder, kerf_error *failure) {
    kerf_backlog_state state = kerf_backlog_look(&recorder->backlog, failure);
    return (kerf_recorder_state){.written = state.written,
                                 .has_work = state.taken < state.added,
                                 .crowded = !state.failed && state.bytes > KERF_MAX_BACKLOG_BYTES / 2,
                                 .failed = state.failed};
}

void kerf_recorder_write(kerf_recorder *recorder) { kerf_backlog_write(&recorder->backlog, false); }

void kerf_recorder_fail(kerf_recorder *recorder, const kerf_error *failure) {
    kerf_backlog_fail(&recorder->backlog, failure);
}
