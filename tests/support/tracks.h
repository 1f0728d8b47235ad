/* Recordings of scenes, and their tracks. */
#ifndef KERF_TESTS_TRACKS_H
#define KERF_TESTS_TRACKS_H

#include "recording/recording.h"
#include "server/recorded.h"
#include "track/showing.h"

#include <unistd.h>

/* Bodies, a cut, a joint, cloth, a shot and a car, all within 70 ticks. */
#define MEDLEY                                                                                                         \
    "{'materials':{'melon':{'color':'#00ff00','cap':'#ff0000'}},'weapons':{'bow':{'speed':30}},'bodies':[" GROUND      \
    "," HERO "," CAR ",{'name':'melon','material':'melon','data':{'worth':3},'position':[3,2,0]," BALL "},"            \
    "{'name':'bob','position':[-3,3,0]," CUBE "}],"                                                                    \
    "'joints':[{'name':'pivot','type':'ball','b':'bob','anchor':[-4,3,0]}],"                                           \
    "'soft_bodies':[{'name':'sheet','type':'cloth','size':[1,1],'resolution':[5,5],'position':[0,3,5],'pins':[0,4]}]," \
    "'script':[{'tick':9,'type':'cut','target':'melon','point':[3,2,0],'normal':[1,0,0],'push':1},"                    \
    "{'tick':19,'type':'cut','target':'sheet','point':[0.1,3,5],'normal':[1,0,0]},"                                    \
    "{'tick':20,'type':'drive','target':'car','throttle':1},"                                                          \
    "{'tick':29,'type':'fire','weapon':'bow','origin':[20,3,20],'direction':[1,0,0]},"                                 \
    "{'tick':39,'type':'message','data':'hello'},{'tick':49,'type':'remove','target':'pivot'},"                        \
    "{'tick':69,'type':'cut','target':'melon','point':[0,0,0],'normal':[0,0,1]}]}"

/* `scene` is JSON with ' for ", or the name of a built-in one. */
static inline void open_any_stage(kerf_stage *stage, const char *scene) {
    *stage = (kerf_stage){0};
    if (scene[0] == '{')
        open_stage(stage, scene);
    else
        assert_ok(kerf_stage_open(stage, scene, (kerf_execution){0}, NULL));
}

/* Returns the file's path. */
static inline const char *record_scene(const char *name, const char *scene, uint64_t ticks) {
    const char *path = scratch_path(name);
    unlink(path);
    kerf_stage stage;
    open_any_stage(&stage, scene);
    assert_ok(kerf_simulation_record(&stage.simulation, path, true, NULL));
    for (uint64_t tick = 0; tick < ticks; tick++) step_with(&stage.simulation, NULL);
    kerf_stage_free(&stage);
    return path;
}

/* So many balls that they are sampled only now and then, all in free fall, with more keys for the scene. */
static inline const char *hail_with(const char *more) {
    const char *bodies = "{'name':'first'," BALL "}";
    for (int i = 1; i < 300; i++)
        bodies = scratch_text("%s,{'position':[%d,0,%d],'angular_velocity':[0,2,0]," BALL "}", bodies, i % 20 * 3,
                              i / 20 * 3);
    return scratch_text("{'bodies':[%s]%s}", bodies, more);
}

static inline void age_segment(kerf_chunk *chunk, kerf_bytes *payload, void *version) {
    static const char key[] = "simulation";
    for (size_t end = payload->count; chunk->tag == KERF_CHUNK_SEGMENT && end-- >= sizeof key;) {
        if (memcmp(payload->items + end - strlen(key), key, strlen(key)) != 0) continue;
        payload->items[end] = *(const uint8_t *)version;
        return;
    }
}

/* A copy that says that another version of the simulation, under 128, made it. */
static inline const char *made_by_version(uint8_t version, const char *path, const char *name) {
    assert_int_equal(rename(rewrite(path, age_segment, &version), scratch_path(name)), 0);
    return scratch_path(name);
}

typedef struct opened_track {
    kerf_recording *recording;
    kerf_track_reader reader;
} opened_track;

static inline void open_track(opened_track *track, const char *path) {
    assert_ok(kerf_recording_open(path, &track->recording, NULL));
    assert_ok(kerf_track_open_at(&track->reader, track->recording, 0, NULL));
}

static inline void close_track(opened_track *track) {
    kerf_track_close(&track->reader);
    kerf_recording_close(track->recording);
}

#endif
