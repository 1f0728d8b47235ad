/* Makes one world's soft bodies the same as another's. A body that is still made the same keeps what the solver has
 * derived from it, which costs far more than its particles do to copy. */
#include "base/shared.h"
#include "soft/keeping/keeper.h"

static bool same_bytes(const void *a, const void *b, size_t size) { return !size || memcmp(a, b, size) == 0; }

#define SAME_ITEMS(a, b) ((a).count == (b).count && same_bytes((a).items, (b).items, (a).count * sizeof *(a).items))
#define SAME_MEMBER(a, b, member) same_bytes(&(a)->member, &(b)->member, sizeof((a)->member))

static bool is_made_the_same(const kerf_soft_body *a, const kerf_soft_body *b) {
    bool same = a->form == b->form && a->self_collision == b->self_collision && SAME_MEMBER(a, b, material) &&
                a->particles.count == b->particles.count && a->tetrahedra.count == b->tetrahedra.count &&
                SAME_ITEMS(a->holds, b->holds) && SAME_ITEMS(a->triangles, b->triangles) &&
                SAME_ITEMS(a->segments, b->segments);
    for (size_t i = 0; same && i < a->particles.count; i++)
        same = SAME_MEMBER(&a->particles.items[i], &b->particles.items[i], mass) &&
               SAME_MEMBER(&a->particles.items[i], &b->particles.items[i], rest);
    for (size_t i = 0; same && i < a->tetrahedra.count; i++)
        same = SAME_MEMBER(&a->tetrahedra.items[i], &b->tetrahedra.items[i], particles);
    return same;
}

/* Gives `to` its own array back, filled with the items of the one that it was overwritten with. */
#define REFILL(array) (to->array = own.array, kerf_array_copy(to->array, from->array))

static void copy_entity(kerf_world *world, kerf_soft_entity *to, const kerf_soft_entity *from) {
    if (to->body.model && !is_made_the_same(&to->body, &from->body)) kerf_soft_withdraw(world, &to->body);
    kerf_shared_trade(to->name, from->name);
    kerf_shared_trade(to->data, from->data);
    kerf_shared_trade(to->material.appearance, from->material.appearance);
    const kerf_soft_entity own = *to;
    *to = *from;
    REFILL(body.particles);
    REFILL(body.holds);
    REFILL(body.segments);
    REFILL(body.triangles);
    REFILL(body.tetrahedra);
    REFILL(body.caps);
    REFILL(cap_angles);
    REFILL(uvs);
    REFILL(segment_ends);
    to->body.overstrains = own.body.overstrains;
    to->body.overstrains.count = 0;
    to->body.model = own.body.model;
    if (to->body.model)
        kerf_soft_resume(world, &to->body);
    else if (!world->dormant)
        kerf_soft_enter(world, &to->body);
}

void kerf_softs_copy(kerf_world *to, const kerf_world *from) {
    kerf_soft_list *copies = &to->softs->bodies;
    const kerf_soft_list *bodies = &from->softs->bodies;
    size_t kept = 0;
    for (size_t i = 0; i < copies->count; i++) {
        if (kerf_soft_entity_with(from, copies->items[i]->id))
            copies->items[kept++] = copies->items[i];
        else
            kerf_soft_discard(to, kerf_entity_of(copies->items[i]));
    }
    kerf_array_resize(*copies, bodies->count);
    for (size_t i = bodies->count; i--;) {
        bool is_kept = kept && copies->items[kept - 1]->id == bodies->items[i]->id;
        copies->items[i] = is_kept ? copies->items[--kept] : &KERF_NEW(kerf_soft_entity, 1)->body;
        copy_entity(to, kerf_entity_of(copies->items[i]), kerf_entity_of(bodies->items[i]));
    }
    to->softs->stepped.count = 0;
    kerf_array_copy(to->softs->grabs, from->softs->grabs);
    kerf_directory_copy(&kerf_keeper_of(to)->directory, &kerf_keeper_of(from)->directory);
    kerf_keeper_of(to)->particle_count = kerf_keeper_of(from)->particle_count;
}
