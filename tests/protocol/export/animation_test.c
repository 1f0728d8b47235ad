/* Exports, played as glTF's specification says. */
#include "export/export.h"
#include "support/tracks.h"

#define ROOMY ((kerf_export_limits){KERF_EXPORT_KEY_BYTES, KERF_MAX_EXPORT_BYTES})

typedef struct film {
    kerf_value json;
    const uint8_t *buffer;
    size_t size;
    kerf_export_outcome outcome;
} film;

static film save(kerf_export *export) {
    film made = {0};
    assert_ok(kerf_export_save(export, scratch_path("film.glb"), &made.outcome, NULL));
    kerf_export_destroy(export);
    const uint8_t *bytes = (const uint8_t *)scratch_read(scratch_path("film.glb"), &made.size);
    size_t length = kerf_read_u32(&(kerf_reader){.bytes = bytes + 12, .size = 4});
    assert_ok(kerf_decode(KERF_FORMAT_JSON, bytes + 20, length, SIZE_MAX, &scratch_arena, &made.json, NULL));
    made.buffer = bytes + 28 + length;
    return made;
}

static film shoot(const char *scene, uint64_t ticks, kerf_export_limits limits) {
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, scene);
    kerf_export *export = kerf_export_create(limits);
    for (kerf_export_add_world(export, world); kerf_world_tick(world) < ticks; kerf_export_add_world(export, world))
        step_with(&stage.simulation, NULL);
    kerf_stage_free(&stage);
    return save(export);
}

static size_t index_in(const kerf_value *map, const char *key) {
    return (size_t)kerf_value_whole(kerf_value_get(map, key));
}

static const kerf_value *item_of(const kerf_value *map, const char *list, size_t index) {
    return kerf_value_at(kerf_value_get(map, list), index);
}

static double float_at(const film *f, size_t accessor, size_t index) {
    const kerf_value *view =
        item_of(&f->json, "bufferViews", index_in(item_of(&f->json, "accessors", accessor), "bufferView"));
    assert_below((double)(4 * index), (double)index_in(view, "byteLength") - 1);
    kerf_reader in = {.bytes = f->buffer + index_in(view, "byteOffset") + 4 * index, .size = 4};
    double value = kerf_read_f32(&in);
    assert_false(in.failed);
    return value;
}

static const kerf_value *sampler_of(const film *f, size_t node, const char *path) {
    const kerf_value *animation = item_of(&f->json, "animations", 0), *channel;
    for (size_t i = 0; (channel = item_of(animation, "channels", i)); i++) {
        const kerf_value *target = kerf_value_get(channel, "target");
        if (index_in(target, "node") == node && strcmp(kerf_value_text(kerf_value_get(target, "path")), path) == 0)
            return item_of(animation, "samplers", index_in(channel, "sampler"));
    }
    return NULL;
}

static size_t key_count(const film *f, const kerf_value *sampler) {
    return index_in(item_of(&f->json, "accessors", index_in(sampler, "input")), "count");
}

/* One of the `width` numbers of a node's property, at a tick. */
static double value_at(const film *f, size_t node, const char *path, size_t width, size_t part, double tick,
                       double unset) {
    const kerf_value *sampler = sampler_of(f, node, path);
    if (!sampler) return kerf_value_number(item_of(item_of(&f->json, "nodes", node), path, part), unset);
    size_t times = index_in(sampler, "input"), values = index_in(sampler, "output"), key = 0,
           count = key_count(f, sampler);
    double time = (float)(tick / 60);
    while (key + 1 < count && float_at(f, times, key + 1) <= time) key++;
    double value = float_at(f, values, key * width + part), since = time - float_at(f, times, key);
    if (key + 1 == count || since <= 0 || kerf_value_get(sampler, "interpolation")) return value;
    double share = since / (float_at(f, times, key + 1) - float_at(f, times, key));
    return value + share * (float_at(f, values, (key + 1) * width + part) - value);
}

static bool is_shown(const film *f, size_t node, double tick) { return value_at(f, node, "scale", 3, 0, tick, 1) == 1; }

/* The one of that name that is shown at a tick, of which there must be just one. */
static size_t node_called(const film *f, const char *name, double tick) {
    size_t found = 0, count = 0;
    const kerf_value *node;
    for (size_t i = 0; (node = item_of(&f->json, "nodes", i)); i++) {
        const char *own = kerf_value_text(kerf_value_get(node, "name"));
        if (!own || strcmp(own, name) != 0 || !is_shown(f, i, tick)) continue;
        found = i;
        count++;
    }
    assert_int_equal(count, 1);
    return found;
}

static double height_of(const film *f, const char *name, double tick) {
    return value_at(f, node_called(f, name, tick), "translation", 3, 1, tick, 0);
}

static double fall(double tick) { return -9.81 / 2 * tick * tick / 3600; }

TEST(a_fall_is_kept_to_a_millimetre_and_steady_motion_needs_few_keys) {
    film f = shoot("{'substeps':64,'bodies':[{'name':'stone'," BALL "},"
                   "{'name':'belt','motion':'kinematic','position':[9,0,0],'velocity':[1,0,0]," CUBE "}]}",
                   60, ROOMY);
    for (int tick = 0; tick <= 60; tick++) assert_near(height_of(&f, "stone", tick), fall(tick), 0.0025);
    size_t belt = node_called(&f, "belt", 0);
    assert_near(value_at(&f, belt, "translation", 3, 0, 30, 0), 9.5, 1e-5);
    assert_int_equal(key_count(&f, sampler_of(&f, belt, "translation")), 2);
    assert_null(sampler_of(&f, belt, "rotation"));
}

TEST(a_body_that_is_put_elsewhere_waits_until_then) {
    film f = shoot("{'bodies':[{'name':'wall','motion':'static'," CUBE "}],"
                   "'script':[{'tick':19,'type':'set','target':'wall','position':[0,7,0]}]}",
                   40, ROOMY);
    assert_near(height_of(&f, "wall", 19.5), 0, 0);
    assert_near(height_of(&f, "wall", 20), 7, 0);
}

static void check_medley(const film *f) {
    size_t whole = node_called(f, "melon", 9), heir = node_called(f, "melon", 10);
    assert_true(whole != heir && !is_shown(f, whole, 10) && !is_shown(f, heir, 9));
    assert_contains(kerf_value_to_json(item_of(&f->json, "nodes", whole), &scratch_arena), "\"scale\":[0,0,0]");
    assert_near(height_of(f, "melon", 10), 2 + fall(10), 0.01);
    assert_true(node_called(f, "sheet", 19) != node_called(f, "sheet", 20));
    assert_near(height_of(f, "car wheel 3", 60), 0.3, 0.1);
    assert_null(strstr(kerf_value_to_json(&f->json, &scratch_arena), "null"));
}

TEST(pieces_take_their_parents_place_in_the_tick_of_the_cut_from_a_world_or_a_track) {
    film live = shoot(MEDLEY, 60, ROOMY);
    check_medley(&live);
    opened_track track;
    open_track(&track, record_scene("medley.kerf", MEDLEY, 60));
    kerf_export *export = kerf_export_create(ROOMY);
    kerf_export_add_picture(export, &track.reader.picture);
    for (int tick = 0; tick < 60; tick++) {
        assert_ok(kerf_track_advance(&track.reader, NULL));
        kerf_export_add_picture(export, &track.reader.picture);
    }
    close_track(&track);
    film recorded = save(export);
    check_medley(&recorded);
    assert_int_equal(kerf_value_get(&recorded.json, "nodes")->count, kerf_value_get(&live.json, "nodes")->count);
}

#define RAG                                                                                                            \
    "{'air':{'density':0},'substeps':16,'soft_bodies':[{'name':'rag','type':'cloth','size':[1,1],'resolution':[3,3]}]" \
    "}"

static double height_of_rag(const film *f, double tick) {
    size_t node = node_called(f, "rag", tick);
    const kerf_value *mesh = item_of(&f->json, "meshes", index_in(item_of(&f->json, "nodes", node), "mesh"));
    const kerf_value *primitive = item_of(mesh, "primitives", 0);
    kerf_value targets = kerf_value_list(kerf_value_get(primitive, "targets"));
    double height =
        height_of(f, "rag", tick) + float_at(f, index_in(kerf_value_get(primitive, "attributes"), "POSITION"), 1);
    for (size_t i = 0; i < targets.count; i++)
        height += value_at(f, node, "weights", targets.count, i, tick, 0) *
                  float_at(f, index_in(&targets.items[i], "POSITION"), 1);
    return height;
}

TEST(a_soft_body_is_morphed_by_one_node_after_another) {
    film f = shoot(RAG, 300, ROOMY);
    assert_true(node_called(&f, "rag", 0) != node_called(&f, "rag", 300));
    for (int tick = 0; tick <= 300; tick += 7) assert_near(height_of_rag(&f, tick), fall(tick), 0.04);
}

TEST(an_export_is_thinned_and_then_ended_to_keep_within_its_limits) {
    film thinned = shoot(RAG, 300, (kerf_export_limits){20000, KERF_MAX_EXPORT_BYTES});
    assert_true(thinned.outcome.coarseness > 1 && !thinned.outcome.full);
    assert_below((double)thinned.size, 25000);
    assert_near(height_of_rag(&thinned, 300), fall(300), 0.04);
    film ended = shoot(RAG, 300, (kerf_export_limits){KERF_EXPORT_KEY_BYTES, 20000});
    assert_true(ended.outcome.full && ended.outcome.last_tick < 300);
    assert_below((double)ended.size, 25000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fall_is_kept_to_a_millimetre_and_steady_motion_needs_few_keys),
        cmocka_unit_test(a_body_that_is_put_elsewhere_waits_until_then),
        cmocka_unit_test(pieces_take_their_parents_place_in_the_tick_of_the_cut_from_a_world_or_a_track),
        cmocka_unit_test(a_soft_body_is_morphed_by_one_node_after_another),
        cmocka_unit_test(an_export_is_thinned_and_then_ended_to_keep_within_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
