#include "track/sampler.h"

#include "broadcast/roll_call.h"
#include "world/world.h"

enum { NEWS_ASLEEP = 1, NEWS_CHANGED = 2, NEWS_PLACED = 4 };

/* ---- At every tick ---- */

static void note(kerf_sampler *sampler, uint32_t slot, uint8_t news) {
    while (sampler->slots.count <= slot) kerf_array_push(sampler->slots, (kerf_sampled_slot){0});
    if (!sampler->slots.items[slot].news) kerf_array_push(sampler->newsworthy, slot);
    sampler->slots.items[slot].news |= news;
}

static void note_all(kerf_sampler *sampler, const kerf_dynamics *dynamics) {
    for (uint32_t slot = 0; slot < dynamics->bodies.count || slot < sampler->slots.count; slot++)
        note(sampler, slot, NEWS_CHANGED);
}

/* Returns whether a body has come, gone or been changed. */
static bool read_news(kerf_sampler *sampler, const kerf_dynamics *dynamics) {
    const kerf_roster_news *news = &dynamics->news;
    bool lost = !sampler->started || news->count - sampler->news_count > KERF_ROSTER_NEWS, changed = lost;
    if (lost) note_all(sampler, dynamics);
    for (uint64_t n = sampler->news_count; !lost && n < news->count; n++) {
        uint32_t item = news->slots[n % KERF_ROSTER_NEWS];
        bool asleep = (item & KERF_NEWS_ASLEEP) != 0;
        note(sampler, item & ~KERF_NEWS_ASLEEP, asleep ? NEWS_ASLEEP : NEWS_CHANGED | NEWS_PLACED);
        changed |= !asleep;
    }
    sampler->news_count = news->count;
    return changed;
}

/* Returns whether one of them changes what there is. */
static bool read_events(kerf_sampler *sampler, const kerf_world *world, kerf_take *take) {
    bool changed = false;
    for (size_t i = 0; i < world->events.count; i++) {
        const kerf_event *event = &world->events.items[i].event;
        if (event->tick != world->dynamics.tick) continue;
        kerf_take_add_event(take, *event);
        bool parted = event->type == KERF_EVENT_CUT || event->type == KERF_EVENT_CARVED;
        bool born = event->type == KERF_EVENT_SPAWNED;
        changed |= parted || born || event->type == KERF_EVENT_TORN;
        sampler->joints_changed |= parted || (born && kerf_joint_get(world, event->body, &(kerf_joint_state){0}));
    }
    return changed;
}

bool kerf_sampler_watch(kerf_sampler *sampler, const kerf_world *world, kerf_take *take) {
    const kerf_dynamics *dynamics = &world->dynamics;
    sampler->joints_changed |= !sampler->started || kerf_joint_count(world) != sampler->joint_count;
    bool changed = read_news(sampler, dynamics);
    changed |= read_events(sampler, world, take);
    changed |= sampler->joints_changed || kerf_soft_body_count(world) != sampler->soft_body_count ||
               dynamics->settings.time_scale != sampler->time_scale;
    uint32_t stride =
        dynamics->settings.tick_rate / (sampler->coarse ? KERF_COARSE_SAMPLE_RATE : KERF_FINE_SAMPLE_RATE);
    return changed || stride <= 1 || dynamics->tick % stride == 0;
}

/* ---- At a sample ---- */

static void take_news(kerf_sampler *sampler, const kerf_world *world, uint32_t slot, kerf_take *take) {
    const kerf_dynamics *dynamics = &world->dynamics;
    kerf_sampled_slot was = sampler->slots.items[slot];
    kerf_id id = slot < dynamics->bodies.count ? dynamics->bodies.items[slot].id : 0;
    sampler->slots.items[slot] = (kerf_sampled_slot){.id = id};
    sampler->body_count += (size_t)(id != 0) - (size_t)(was.id != 0);
    if (was.id && was.id != id && kerf_directory_slot(&world->directory, was.id) == KERF_NONE)
        kerf_array_push(take->gone, was.id);
    if (!id) return;
    kerf_shown_body shown = kerf_show_body(world, slot, &take->arena);
    if (was.id == id && !(was.news & NEWS_CHANGED)) shown.state.shape = NULL;
    kerf_take_add_body(take, shown, was.id == id && (was.news & NEWS_PLACED));
    if (!shown.character && !shown.vehicle) return;
    size_t at = 0;
    while (at < sampler->equipped.count && sampler->equipped.items[at] != id) at++;
    if (at == sampler->equipped.count) kerf_array_push(sampler->equipped, id);
}

static void take_all_news(kerf_sampler *sampler, const kerf_world *world, kerf_take *take) {
    for (size_t i = 0; i < sampler->newsworthy.count; i++)
        take_news(sampler, world, sampler->newsworthy.items[i], take);
    sampler->newsworthy.count = 0;
}

static void take_equipped(kerf_sampler *sampler, const kerf_world *world, kerf_take *take) {
    size_t kept = 0;
    for (size_t i = 0; i < sampler->equipped.count; i++) {
        uint32_t slot = kerf_directory_slot(&world->directory, sampler->equipped.items[i]);
        if (slot == KERF_NONE) continue;
        sampler->equipped.items[kept++] = sampler->equipped.items[i];
        kerf_shown_body shown = kerf_show_body(world, slot, &take->arena);
        shown.state.shape = NULL;
        kerf_take_add_body(take, shown, false);
    }
    sampler->equipped.count = kept;
}

static void take_poses(const kerf_dynamics *dynamics, kerf_take *take) {
    kerf_array_resize(take->poses, dynamics->awake.count);
    for (size_t i = 0; i < dynamics->awake.count; i++) {
        const kerf_body *body = &dynamics->bodies.items[dynamics->awake.items[i]];
        kerf_taken_pose *pose = &take->poses.items[i];
        pose->id = body->id;
        pose->position = body->position;
        quat_narrow(pose->rotation, body->rotation);
    }
}

static void take_soft_bodies(kerf_sampler *sampler, const kerf_world *world, kerf_take *take) {
    kerf_array_resize(sampler->spare, sampler->soft_bodies.count);
    for (size_t i = 0; i < sampler->spare.count; i++) sampler->spare.items[i] = sampler->soft_bodies.items[i];
    sampler->soft_bodies.count = 0;
    kerf_soft_body_state state;
    for (size_t cursor = 0, at = 0; kerf_soft_body_next(world, &cursor, &state);) {
        while (at < sampler->spare.count && sampler->spare.items[at].id < state.id) at++;
        kerf_sampled_soft_body was = at < sampler->spare.count ? sampler->spare.items[at] : (kerf_sampled_soft_body){0};
        kerf_taken_soft_body taken = {.state = state,
                                      .described = was.id != state.id || was.revision != state.revision};
        if (taken.described) taken.state = kerf_take_copy_soft_body(take, state);
        if (taken.described || was.moved_tick != state.moved_tick) {
            kerf_vec3 *particles = KERF_ARENA_NEW(&take->arena, kerf_vec3, state.particle_count);
            kerf_soft_body_particles(world, state.id, particles, NULL);
            taken.particles = particles;
            take->particle_count += state.particle_count;
        }
        kerf_array_push(take->soft_bodies, taken);
        /* One that was made before this tick's step will have the same `moved_tick` after it. */
        uint64_t moved_tick = state.moved_tick > world->dynamics.tick ? UINT64_MAX : state.moved_tick;
        kerf_array_push(sampler->soft_bodies, (kerf_sampled_soft_body){state.id, state.revision, moved_tick});
    }
    sampler->soft_body_count = sampler->soft_bodies.count;
}

static void take_projectiles(const kerf_world *world, kerf_take *take) {
    size_t count = kerf_projectile_count(world);
    kerf_array_resize(take->projectiles, count);
    if (count) kerf_projectile_list(world, take->projectiles.items);
    const char *weapon = NULL, *copy = NULL;
    for (size_t i = 0; i < count; i++) {
        kerf_projectile *projectile = &take->projectiles.items[i];
        if (projectile->weapon != weapon) copy = kerf_take_copy_text(take, projectile->weapon);
        weapon = projectile->weapon;
        projectile->weapon = copy;
    }
}

static void take_joints(kerf_sampler *sampler, const kerf_world *world, kerf_take *take) {
    kerf_joint_state joint;
    for (size_t cursor = 0; kerf_show_next_joint(world, &cursor, &joint);) {
        joint.name = kerf_take_copy_text(take, joint.name);
        kerf_array_push(take->joints, joint);
    }
    take->has_joints = true;
    sampler->joints_changed = false;
    sampler->joint_count = kerf_joint_count(world);
}

void kerf_sampler_take(kerf_sampler *sampler, const kerf_world *world, kerf_take *take) {
    const kerf_dynamics *dynamics = &world->dynamics;
    take->time =
        (kerf_track_time){dynamics->tick, dynamics->settings.tick_rate, dynamics->clock, dynamics->settings.time_scale};
    take_all_news(sampler, world, take);
    if (sampler->body_count != kerf_body_count(world)) { /* the world was restored behind the roster's back */
        note_all(sampler, dynamics);
        take_all_news(sampler, world, take);
    }
    take_equipped(sampler, world, take);
    take_poses(dynamics, take);
    take_soft_bodies(sampler, world, take);
    take_projectiles(world, take);
    if (sampler->joints_changed) take_joints(sampler, world, take);

    /* The margin keeps a world near the limit from changing its rate all the time. */
    size_t moving = take->poses.count + take->projectiles.count + take->particle_count / 2;
    sampler->coarse = moving > (sampler->coarse ? KERF_MAX_FINELY_SAMPLED * 3 / 4 : KERF_MAX_FINELY_SAMPLED);
    sampler->time_scale = dynamics->settings.time_scale;
    sampler->started = true;
}

void kerf_sampler_free(kerf_sampler *sampler) {
    kerf_array_free(sampler->slots);
    kerf_array_free(sampler->newsworthy);
    kerf_array_free(sampler->equipped);
    kerf_array_free(sampler->soft_bodies);
    kerf_array_free(sampler->spare);
}
