/* What the client decodes, held against the world at every snapshot, while everything happens to both. */
#include "kerf/ballistics.h"
#include "scene/painting.h"
#include "support/random.h"
#include "support/torus.h"
#include "watcher.h"

enum { WATCHERS = 6, TICKS = 240, SEEDS = 3 };

typedef struct spectator {
    watcher w;
    kerf_vec3 center;
    double radius; /* or 0 */
    int stall;     /* ticks left */
    kerf_id_map checked_shapes;
} spectator;

typedef struct tally {
    size_t bodies, wheels, particles, projectiles, meshes, unseen, pieces, skips, tears, carves;
} tally;

static bool must_see(const spectator *s, kerf_vec3 point) {
    return s->radius == 0 || vec3_distance(point, s->center) <= s->radius;
}

static void expect_true_mesh(const kerf_client_mesh *mesh, const kerf_body_state *body) {
    kerf_painting painting = kerf_paint(body->shape, &body->material);
    const kerf_drawing *truth = painting.drawing;
    assert_int_equal(mesh->triangle_count, truth->triangle_count);
    assert_int_equal(mesh->group_count, painting.coat_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        size_t shown = mesh->triangles[i], real = truth->triangles[3 * painting.order[i / 3] + i % 3];
        assert_vec3_near(mesh->vertices[shown], truth->vertices[real], 0.00025);
        assert_near(mesh->uvs[2 * shown], truth->uvs[2 * real], 0.0001);
        assert_int_equal(mesh->sources[i / 3], truth->sources[painting.order[i / 3]]);
    }
    kerf_painting_free(&painting);
}

static void expect_true_body(spectator *s, const kerf_world *world, const kerf_client_body *shown, tally *seen) {
    kerf_body_state body = body_with_id(world, shown->id);
    assert_place_is_close(shown->position, body.position);
    assert_turn_is_close(shown->rotation, body.rotation);
    assert_int_equal(shown->motion, body.motion);
    assert_non_null(shown->material);
    assert_non_null(shown->mesh);
    kerf_id_slot *checked = kerf_id_map_add(&s->checked_shapes, shown->id);
    if (checked->pointer != body.shape) expect_true_mesh(shown->mesh, &body);
    seen->meshes += checked->pointer != body.shape;
    checked->pointer = (void *)body.shape;
    kerf_character_state character;
    if (kerf_character_get(world, body.id, &character))
        assert_int_equal(shown->character->sequence, character.sequence);
    kerf_wheel_state wheel;
    for (size_t i = 0; kerf_wheel_get(world, body.id, i, &wheel); i++, seen->wheels++) {
        assert_place_is_close(shown->vehicle->wheels[i]->position, wheel.position);
        assert_turn_is_close(shown->vehicle->wheels[i]->rotation, wheel.rotation);
    }
    seen->bodies++;
}

static size_t expect_true_soft_bodies(const spectator *s, const kerf_world *world, tally *seen) {
    size_t count = 0;
    kerf_soft_body_state body;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &body);) {
        kerf_vec3 *particles = KERF_NEW(kerf_vec3, body.particle_count);
        kerf_soft_body_particles(world, body.id, particles, NULL);
        const kerf_mirrored *entity = kerf_id_map_get(&s->w.feed.mirror.entities, body.id);
        assert_true(entity || !must_see(s, particles[0]));
        if (entity) {
            const kerf_client_soft_body *shown = &entity->profile.soft;
            assert_int_equal(shown->particle_count, body.particle_count);
            assert_int_equal(shown->triangle_count, body.triangle_count);
            for (size_t i = 0; i < 3 * body.triangle_count; i++)
                assert_int_equal(shown->triangles[i], body.triangles[i]);
            for (size_t i = 0; i < body.particle_count; i++) assert_place_is_close(shown->positions[i], particles[i]);
            seen->particles += body.particle_count;
            count++;
        }
        free(particles);
    }
    return count;
}

static size_t expect_true_projectiles(const spectator *s, const kerf_world *world, tally *seen) {
    size_t count = 0;
    kerf_projectile *all = KERF_NEW(kerf_projectile, kerf_projectile_count(world));
    kerf_projectile_list(world, all);
    for (size_t i = 0; i < kerf_projectile_count(world); i++) {
        const kerf_mirrored *entity = kerf_id_map_get(&s->w.feed.mirror.entities, all[i].id);
        assert_true(entity || !must_see(s, all[i].position));
        if (!entity) continue;
        assert_place_is_close(entity->profile.projectile.position, all[i].position);
        assert_string_equal(entity->profile.projectile.weapon, all[i].weapon);
        count++;
    }
    free(all);
    seen->projectiles += count;
    return count;
}

static void expect_true_picture(spectator *s, const kerf_world *world, tally *seen) {
    const kerf_mirror *mirror = &s->w.feed.mirror;
    assert_int_equal(mirror->tick, kerf_world_tick(world));
    size_t count = expect_true_soft_bodies(s, world, seen) + expect_true_projectiles(s, world, seen);
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);) {
        const kerf_client_body *shown = watched(&s->w, body.id);
        assert_true(shown || !must_see(s, body.center));
        if (shown) expect_true_body(s, world, shown, seen);
        count += shown != NULL;
        seen->unseen += !shown;
    }
    assert_int_equal(mirror->entities.count, count);
}

/* ---- What happens ---- */

static const char *scene(void) {
    assert_true(torus_write_obj(scratch_path("ring.obj"), 12, 6));
    const char *rings = "";
    for (int i = 0; i < 6; i++)
        rings = scratch_text("%s,{'position':[%d,2,9],'shape':{'type':'mesh','file':'ring.obj'}}", rings, 15 * i - 40);
    return scratch_text("{'substeps':2,'bodies':[" GROUND "," HERO "," CAR "%s],'soft_bodies':["
                        "{'type':'cloth','size':[2,2],'resolution':[5,5],'position':[9,3,-9],'pins':[0,4]},"
                        "{'name':'flag','type':'cloth','size':[1,1],'resolution':[4,4],'position':[-30,3,-9],"
                        "'pins':[0,1,2,3],'tear_strain':0.1}],"
                        "'script':[{'type':'drive','target':3,'throttle':1,'steer':0.3},"
                        "{'tick':60,'type':'impulse','target':'flag','impulse':[0,-300,300]}]}",
                        rings);
}

static const char *random_command(random_stream *random, const kerf_world *world) {
    kerf_body_state body = {.id = 1};
    size_t cursor = 0;
    for (size_t skip = 4 + random_below(random, kerf_body_count(world) - 3); skip--;)
        kerf_body_next(world, &cursor, &body);
    unsigned id = (unsigned)body.id;
    kerf_vec3 c = body.center, v = random_vector(random, -40, 40);
    switch (random_below(random, 24)) {
    case 0: return kerf_body_count(world) > 8 ? scratch_text("{'type':'remove','target':%u}", id) : "{'type':'ping'}";
    case 1: return scratch_text("{'type':'set','target':%u,'position':[%f,2,%f]}", id, 2 * v.x, v.z);
    case 2:
        return scratch_text("{'type':'set','target':%u,'velocity':[%f,3,%f],'angular_velocity':[9,%f,0]}", id, v.x, v.z,
                            v.y);
    case 3:
        return scratch_text("{'type':'cut','target':%u,'point':[%f,%f,%f],'normal':[%f,1,%f]}", id, c.x, c.y, c.z, v.x,
                            v.z);
    case 4:
        return scratch_text(
            "{'type':'carve','target':%u,'position':[%f,%f,%f],'shape':{'type':'box','size':[3,0.1,0.1]}}", id,
            c.x + 1.5, c.y, c.z);
    case 5:
        return scratch_text("{'type':'spawn','body':{'position':[%f,3,%f],'material':{'density':%u}," CUBE "}}", v.x,
                            v.z, 100 + id % 3);
    case 6:
        return scratch_text("{'type':'move','target':'hero','velocity':[%f,0,%f],'sequence':%u}", v.x / 9, v.z / 9, id);
    case 7:
        return v.y > 25 ? scratch_text("{'type':'cut','point':[9,3,-9],'normal':[1,0,%f]}", v.z / 40)
                        : "{'type':'ping'}";
    default: return "{'type':'ping'}";
    }
}

static void fire(random_stream *random, kerf_world *world) {
    kerf_vec3 direction = random_direction(random);
    kerf_fire_def def = kerf_fire_def_default();
    def.weapon = "shotgun";
    def.origin = vec3(0, 6, 0);
    def.direction = &direction;
    def.speed = random_between(random, 10, 400);
    assert_ok(kerf_world_fire(world, &def, NULL, NULL));
}

static const char *random_interest(spectator *s, random_stream *random) {
    s->center = vec3(round(random_between(random, -50, 50)), 0, round(random_between(random, -20, 20)));
    s->radius = random_below(random, 4) ? 5 + random_below(random, 30) : 0;
    return s->radius > 0 ? scratch_text("{'center':[%f,0,%f],'radius':%f}", s->center.x, s->center.z, s->radius)
                         : "null";
}

static void fidget(spectator *s, table *t, random_stream *random) {
    static const int rates[] = {60, 20, 20, 20, 6};
    uint32_t choice = s->w.guest ? random_below(random, 100) : 0;
    if (choice < 2) {
        int rate = rates[random_below(random, 5)];
        const char *encoding = random_below(random, 4) ? "packed" : "plain";
        const char *fields =
            scratch_text("'encoding':'%s','rate':%d,'interest':%s", encoding, rate, random_interest(s, random));
        if (choice == 0)
            watcher_join(&s->w, t, fields);
        else
            watcher_say(&s->w, t, scratch_text("{'type':'subscribe',%s}", fields));
    } else if (choice < 7) {
        watcher_say(&s->w, t, scratch_text("{'type':'set_interest','interest':%s}", random_interest(s, random)));
    } else if (choice < 9) {
        s->stall = 1 + (int)random_below(random, 20);
    }
}

static void play(uint64_t seed, tally *seen) {
    random_stream random = {.seed = seed};
    table t;
    table_open(&t, scene(), false);
    kerf_world *world = t.stage.simulation.world;
    kerf_weapon_def weapon = kerf_weapon_def_default();
    weapon.name = "shotgun";
    weapon.pellets = 3;
    weapon.spread = 0.2;
    weapon.lifetime = 0.7;
    assert_ok(kerf_weapon_add(world, &weapon, NULL));
    guest *actor = guest_join(&t, KERF_FORMAT_MSGPACK);
    spectator spectators[WATCHERS] = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        for (spectator *s = spectators; s < spectators + WATCHERS; s++) {
            if (!s->stall) fidget(s, &t, &random);
            if (watcher_read(&s->w)) expect_true_picture(s, world, seen);
        }
        guest_say(actor, random_command(&random, world));
        table_settle(&t);
        for (spectator *s = spectators; s < spectators + WATCHERS; s++)
            if (s->stall) s->w.guest->session.mailbox->unsent += 2 * KERF_LAGGING_BYTES;
        if (!random_below(&random, 15)) fire(&random, world);
        table_tick(&t);
        for (size_t i = 0; i < kerf_event_count(world); i++) {
            seen->tears += kerf_event_at(world, i).type == KERF_EVENT_TORN;
            seen->carves += kerf_event_at(world, i).type == KERF_EVENT_CARVED;
        }
        for (spectator *s = spectators; s < spectators + WATCHERS; s++) {
            if (s->stall) s->w.guest->session.mailbox->unsent -= 2 * KERF_LAGGING_BYTES;
            if (s->stall) seen->skips += !--s->stall;
            if (watcher_read(&s->w)) expect_true_picture(s, world, seen);
        }
    }
    for (spectator *s = spectators; s < spectators + WATCHERS; s++) {
        seen->pieces += s->w.pieces;
        watcher_free(&s->w);
        kerf_id_map_free(&s->checked_shapes);
    }
    table_close(&t);
}

TEST(every_snapshot_is_true_through_cuts_carves_tears_interests_skips_and_new_connections) {
    tally seen = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) play(seed, &seen);
    const size_t counts[] = {seen.bodies, seen.wheels, seen.particles, seen.projectiles, seen.meshes,
                             seen.unseen, seen.pieces, seen.skips,     seen.tears,       seen.carves};
    for (size_t i = 0; i < KERF_COUNT_OF(counts); i++)
        if (counts[i] < SEEDS) fail_msg("the test met too little of kind %zu", i);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_snapshot_is_true_through_cuts_carves_tears_interests_skips_and_new_connections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
