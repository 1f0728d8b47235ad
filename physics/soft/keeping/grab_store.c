/* Grabs of soft bodies in a save, and in the hash. */
#include "base/hash.h"
#include "soft/keeping/grabs.h"
#include "soft/keeping/keeper.h"

#include <float.h>

static const kerf_datum grab_fields[] = {
    KERF_DATUM(1, kerf_soft_grab, id, INTEGER, 0, 0),
    KERF_DATUM(2, kerf_soft_grab, body, INTEGER, 0, 0),
    KERF_DATUM(3, kerf_soft_grab, holder, INTEGER, 0, 0),
    KERF_NAMED_DATUM(4, "particle", kerf_soft_grab, particles[0], INTEGER, 0, KERF_MAX_PARTICLES),
    KERF_DATUM(5, kerf_soft_grab, offset, VECTOR, 0, 4 * KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(6, kerf_soft_grab, goal, VECTOR, 0, 4 * KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(7, kerf_soft_grab, max_force, REAL, 0, KERF_MAX_JOINT_FORCE),
    KERF_DATUM(8, kerf_soft_grab, force, VECTOR, 0, DBL_MAX),
    {0},
};

void kerf_soft_grabs_write(const kerf_world *world, kerf_bytes *out) {
    for (size_t i = 0; i < world->softs->grabs.count; i++)
        KERF_WRITE_RECORD (out, KERF_SAVED_SOFT_GRAB)
            kerf_fields_write(grab_fields, &world->softs->grabs.items[i], out);
}

static bool is_sound(const kerf_world *world, const kerf_soft_grab *grab) {
    const kerf_soft_entity *entity = kerf_soft_entity_with(world, grab->body);
    size_t count = world->softs->grabs.count;
    return entity && grab->particles[0] < entity->body.particles.count && count < KERF_MAX_SOFT_GRABS &&
           grab->id > (count ? world->softs->grabs.items[count - 1].id : 0) && grab->id <= world->last_id &&
           (!grab->holder || kerf_directory_slot(&world->directory, grab->holder) != KERF_NONE);
}

void kerf_soft_grabs_read(kerf_world *world, kerf_reader *in) {
    KERF_READ_EACH (in, KERF_SAVED_SOFT_GRAB) {
        kerf_soft_grab grab = {0};
        kerf_fields_read(grab_fields, &grab, in);
        if (!kerf_read_expect(in, !in->failed && is_sound(world, &grab))) continue;
        kerf_soft_grab_close(&grab, &kerf_soft_entity_with(world, grab.body)->body);
        kerf_array_push(world->softs->grabs, grab);
    }
}

uint64_t kerf_soft_grabs_hash(const kerf_world *world) {
    uint64_t sum = 0;
    for (size_t i = 0; i < world->softs->grabs.count; i++) {
        const kerf_soft_grab *grab = &world->softs->grabs.items[i];
        uint64_t ends =
            kerf_hash_u64(kerf_hash_u64(kerf_hash_u64(grab->id, grab->body), grab->holder), grab->particles[0]);
        sum += kerf_hash_f64(kerf_hash_vec3(kerf_hash_vec3(ends, grab->offset), grab->goal), grab->max_force);
    }
    return sum;
}
