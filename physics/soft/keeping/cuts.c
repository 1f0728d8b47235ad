#include "soft/keeping/cuts.h"

#include "soft/keeping/pieces.h"
#include "soft/topology/beams.h"
#include "soft/topology/cracking.h"
#include "soft/topology/slicing.h"

#define LEAST_SHARE 1e-12 /* of a body that a slot may leave: its mass stays above 0 */

static bool slice(const kerf_soft_entity *entity, const kerf_blade *blade, kerf_arena *arena, kerf_remake *made) {
    const kerf_soft_body *body = &entity->body;
    kerf_blade local = kerf_blade_within(blade, (kerf_pose){body->origin, QUAT_IDENTITY});
    if (body->form == KERF_FORM_FRAME) return kerf_frame_slice(body, &local, entity->grain, arena, made);
    kerf_draft draft = kerf_draft_of(body, &entity->uvs, entity->grain, arena);
    bool changed = kerf_draft_slice(&draft, &local);
    if (changed) {
        kerf_vec3 velocity;
        double left = kerf_draft_measure(&draft, &velocity), whole = kerf_soft_measure(body);
        double share = blade->width > 0 && left < whole ? real_max(left / whole, LEAST_SHARE) : 1;
        kerf_draft_tidy(&draft);
        *made = kerf_draft_finish(&draft, entity->uvs.count, share * entity->mass, velocity);
        made->kept_share = share;
    }
    kerf_draft_free(&draft);
    return changed;
}

static void cut_body(kerf_world *world, kerf_soft_entity *entity, const kerf_blade *blade, const kerf_cut_def *cut,
                     kerf_arena *arena) {
    kerf_remake made;
    if (!kerf_blade_may_meet(blade, kerf_soft_bounds(&entity->body)) || !slice(entity, blade, arena, &made)) return;
    kerf_event blocked = {
        .type = KERF_EVENT_CUT_BLOCKED, .body = entity->body.id, .other = cut->cutter, .reason = "too_large"};
    if (!entity->cuttable || cut->power < entity->material.hardness) {
        blocked.reason = entity->cuttable ? "too_hard" : "not_cuttable";
        kerf_remake_free(&made);
    } else if (kerf_soft_replace(world, entity, &made, vec3_scale(blade->plane.normal, cut->push),
                                 (kerf_event){.type = KERF_EVENT_CUT, .other = cut->cutter}, arena)) {
        return;
    }
    kerf_world_raise(world, blocked);
}

/* The bodies are listed first, so that the cut doesn't go on to its own pieces. */
bool kerf_cut_soft_bodies(kerf_world *world, const kerf_blade *blade, const kerf_cut_def *cut) {
    kerf_blade grown = *blade;
    grown.reach += cut->extend;
    kerf_soft_list met = {0};
    for (size_t i = 0; i < world->softs->bodies.count; i++) {
        kerf_soft_body *body = world->softs->bodies.items[i];
        if (cut->target ? body->id == cut->target : kerf_entity_of(body)->cuttable) kerf_array_push(met, body);
    }
    kerf_arena arena = {0};
    for (size_t i = 0; i < met.count; i++) {
        cut_body(world, kerf_entity_of(met.items[i]), &grown, cut, &arena);
        kerf_arena_reset(&arena);
    }
    kerf_arena_free(&arena);
    bool targeted = cut->target && met.count;
    kerf_array_free(met);
    return targeted;
}

static bool crack(const kerf_soft_entity *entity, kerf_arena *arena, kerf_remake *made) {
    if (entity->body.form == KERF_FORM_FRAME) return kerf_frame_break(&entity->body, entity->grain, arena, made);
    kerf_draft draft = kerf_draft_of(&entity->body, &entity->uvs, entity->grain, arena);
    bool changed = kerf_draft_crack(&draft);
    if (changed) {
        kerf_vec3 velocity;
        kerf_draft_measure(&draft, &velocity);
        *made = kerf_draft_finish(&draft, entity->uvs.count, entity->mass, velocity);
    }
    kerf_draft_free(&draft);
    return changed;
}

static void tear_body(kerf_world *world, kerf_soft_entity *entity, kerf_arena *arena) {
    const kerf_soft_body *body = &entity->body;
    const uint32_t *worst = kerf_soft_element(body, kerf_worst_overstrain(body)->element);
    kerf_event torn = {.type = KERF_EVENT_TORN, .point = body->origin};
    for (uint32_t k = 0; k < kerf_soft_order(body); k++)
        torn.point = vec3_add_scaled(torn.point, vec3_widen(body->particles.items[worst[k]].position),
                                     1.0 / kerf_soft_order(body));
    kerf_remake made;
    if (crack(entity, arena, &made)) kerf_soft_replace(world, entity, &made, VEC3_ZERO, torn, arena);
}

void kerf_tear_soft_bodies(kerf_world *world) {
    kerf_soft_list torn = {0};
    for (size_t i = 0; i < world->softs->stepped.count; i++) {
        kerf_soft_body *body = world->softs->stepped.items[i];
        kerf_entity_of(body)->resting_hash = 0;
        if (body->overstrains.count) kerf_array_push(torn, body);
    }
    kerf_arena arena = {0};
    for (size_t i = 0; i < torn.count; i++) {
        tear_body(world, kerf_entity_of(torn.items[i]), &arena);
        kerf_arena_reset(&arena);
    }
    kerf_arena_free(&arena);
    kerf_array_free(torn);
}
