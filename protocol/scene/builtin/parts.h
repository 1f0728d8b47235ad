/* The built-in scenes, and what they share. Each writes the members of its JSON object. */
#ifndef KERF_SCENE_BUILTIN_PARTS_H
#define KERF_SCENE_BUILTIN_PARTS_H

#include "wire/writer.h"

/* JSON without the backslashes. */
#define JSON(...) #__VA_ARGS__

/* Writes the JSON that a format makes, of up to 1,000 bytes. */
void kerf_put_jsonf(kerf_writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* These write the materials, and leave the list of bodies open. The floor's top is at y = 0. */
void kerf_open_bodies(kerf_writer *writer);
void kerf_open_bodies_on_floor(kerf_writer *writer);
/* A static box of masonry between two corners. */
void kerf_put_block(kerf_writer *writer, kerf_vec3 low, kerf_vec3 high);
/* A body with these keys, which are a JSON object, and the shape of a car. */
void kerf_put_car(kerf_writer *writer, const char *keys);
/* The shape of a rounded rock, within about this radius. */
void kerf_put_boulder(kerf_writer *writer, double radius, uint64_t seed);

void kerf_put_demo_scene(kerf_writer *writer);
void kerf_put_pyramid_scene(kerf_writer *writer);
void kerf_put_rubble_scene(kerf_writer *writer);
void kerf_put_slicing_scene(kerf_writer *writer);
void kerf_put_fruit_scene(kerf_writer *writer);
void kerf_put_tower_scene(kerf_writer *writer);
void kerf_put_laser_scene(kerf_writer *writer);
void kerf_put_dismemberment_scene(kerf_writer *writer);
void kerf_put_ship_scene(kerf_writer *writer);
void kerf_put_ragdoll_scene(kerf_writer *writer);
void kerf_put_rope_bridge_scene(kerf_writer *writer);
void kerf_put_course_scene(kerf_writer *writer);
void kerf_put_car_scene(kerf_writer *writer);
void kerf_put_glider_scene(kerf_writer *writer);
void kerf_put_flag_scene(kerf_writer *writer);
void kerf_put_curtain_scene(kerf_writer *writer);
void kerf_put_jelly_scene(kerf_writer *writer);
void kerf_put_guard_rail_scene(kerf_writer *writer);
void kerf_put_log_bridge_scene(kerf_writer *writer);
void kerf_put_wing_scene(kerf_writer *writer);
void kerf_put_range_scene(kerf_writer *writer);
void kerf_put_grenades_scene(kerf_writer *writer);
void kerf_put_crossbow_scene(kerf_writer *writer);
void kerf_put_blast_scene(kerf_writer *writer);

#endif
