#include "world/save_format.h"

#include "dynamics/pair.h"
#include "world/identity.h"

#include <float.h>

/* kerf_world_check_settings has their ranges. */
#define SETTING(number, member, kind)                                                                                  \
    KERF_NAMED_DATUM(number, #member, kerf_saved_world, settings.member, kind, -DBL_MAX, DBL_MAX)

const kerf_datum kerf_world_fields[] = {
    SETTING(1, tick_rate, INTEGER),
    SETTING(2, substeps, INTEGER),
    SETTING(3, seed, INTEGER),
    SETTING(4, gravity, VECTOR),
    KERF_NAMED_DATUM(5, "sleep", kerf_saved_world, settings.sleep, FLAG, 0, 0),
    SETTING(6, debris.min_volume, REAL),
    SETTING(7, debris.lifetime, REAL),
    SETTING(8, debris.max_count, INTEGER),
    SETTING(9, air.density, REAL),
    SETTING(10, air.speed_of_sound, REAL),
    SETTING(11, air.wind, VECTOR),
    SETTING(12, contact_threshold, REAL),
    SETTING(13, time_scale, REAL),
    SETTING(14, history, REAL),
    KERF_DATUM(15, kerf_saved_world, tick, INTEGER, 0, 0x1p53),
    KERF_DATUM(16, kerf_saved_world, clock, REAL, 0, DBL_MAX),
    KERF_DATUM(17, kerf_saved_world, last_id, INTEGER, 0, 0x1p53),
    {0},
};

const kerf_datum kerf_body_fields[] = {
    KERF_DATUM(1, kerf_body, id, INTEGER, 0, 0),
    KERF_DATUM(2, kerf_body, family, INTEGER, 0, 0),
    KERF_DATUM(3, kerf_body, motion, INTEGER, 0, KERF_KINEMATIC),
    KERF_DATUM(4, kerf_body, mass, REAL, 0, DBL_MAX),
    KERF_DATUM(5, kerf_body, position, VECTOR, 0, KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(6, kerf_body, center, VECTOR, 0, KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(7, kerf_body, rotation, ROTATION, 0, 0),
    KERF_DATUM(8, kerf_body, velocity, VECTOR, 0, 2 * KERF_MAX_SPEED),
    KERF_DATUM(9, kerf_body, spin, VECTOR, 0, 2 * KERF_MAX_ANGULAR_SPEED),
    KERF_DATUM(10, kerf_body, linear_damping, REAL, 0, KERF_MAX_DAMPING),
    KERF_DATUM(11, kerf_body, angular_damping, REAL, 0, KERF_MAX_DAMPING),
    KERF_DATUM(12, kerf_body, layers, INTEGER, 0, 0),
    KERF_DATUM(13, kerf_body, collides_with, INTEGER, 0, 0),
    KERF_DATUM(14, kerf_body, lock, INTEGER, 0, KERF_ALL_LOCKS),
    KERF_DATUM(15, kerf_body, sensor, FLAG, 0, 0),
    KERF_DATUM(16, kerf_body, glide_ticks, INTEGER, 0, 0),
    KERF_DATUM(17, kerf_body, moved_tick, INTEGER, 0, 0),
    KERF_DATUM(KERF_CACHE(0), kerf_body, placed, FLAG, 0, 0),
    KERF_DATUM(KERF_CACHE(1), kerf_body, newly_cut, FLAG, 0, 0),
    KERF_DATUM(KERF_CACHE(2), kerf_body, box.low, VECTOR, 0, KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(KERF_CACHE(3), kerf_body, box.high, VECTOR, 0, KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(KERF_CACHE(4), kerf_body, calm_ticks, INTEGER, 0, 0),
    KERF_DATUM(KERF_CACHE(5), kerf_body, burden, REAL, 0, 100 * KERF_MAX_FORCE),
    KERF_DATUM(KERF_CACHE(6), kerf_body, multiple, INTEGER, 0, 0),
    {0},
};

const kerf_datum kerf_identity_fields[] = {
    KERF_DATUM(40, kerf_identity, name, TEXT, 0, KERF_MAX_NAME_BYTES),
    KERF_DATUM(41, kerf_identity, data, TEXT, 0, KERF_MAX_TEXT_BYTES),
    KERF_DATUM(42, kerf_identity, cuttable, FLAG, 0, 0),
    KERF_DATUM(43, kerf_identity, is_piece, FLAG, 0, 0),
    KERF_DATUM(44, kerf_identity, born_tick, INTEGER, 0, 0),
    KERF_DATUM(45, kerf_identity, born_clock, REAL, 0, DBL_MAX),
    KERF_DATUM(46, kerf_identity, cut_margin, REAL, -KERF_MAX_CUT_MARGIN, KERF_MAX_CUT_MARGIN),
    KERF_DATUM(47, kerf_identity, cut_extend, FLAG, 0, 0),
    {0},
};
