/* A game written against release 0.1.0, as C that is C++ too. Never edit it: if it stops building, a header has broken
 * someone's game. It hands in only literals, so that the hash that it prints can't depend on its own compiler flags. */
#include <kerf/physics.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if !KERF_VERSION_AT_LEAST(0, 1, 0) || KERF_VERSION_AT_LEAST(999, 0, 0)
#error "the version can't be compared"
#endif

static kerf_error error;

static void expect(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "not so: %s (%s: %s)\n", what, error.place, error.message);
    exit(1);
}

#define EXPECT(condition) expect(condition, #condition)
#define DO(call) expect((call) == KERF_OK, #call)

static kerf_vec3 vec3(double x, double y, double z) {
    kerf_vec3 vector = {x, y, z};
    return vector;
}

static kerf_id spawn_box(kerf_world *world, kerf_body_def body, kerf_vec3 size, kerf_vec3 position) {
    kerf_shape *box = NULL;
    kerf_id id = 0;
    DO(kerf_shape_box(size, &box, &error));
    body.shape = box;
    body.position = position;
    DO(kerf_body_spawn(world, &body, &id, &error));
    kerf_shape_release(box);
    return id;
}

static void cut_a_crate(kerf_world *world) {
    kerf_body_def crate = kerf_body_def_default();
    crate.name = "crate";
    crate.material.density = 500;
    crate.angular_velocity = vec3(0.3, 1.1, 2.3);
    kerf_cut_def cut = kerf_cut_def_default();
    cut.target = spawn_box(world, crate, vec3(1, 1, 1), vec3(0, 2, 0));
    cut.point = vec3(0, 2, 0);
    cut.normal = vec3(1, 0.3, 0.1);
    cut.push = 1;
    DO(kerf_world_cut(world, &cut, &error));
    kerf_event event = kerf_event_at(world, kerf_event_count(world) - 1);
    EXPECT(event.type == KERF_EVENT_CUT && event.body == cut.target && event.piece_count == 2);

    kerf_body_state half;
    EXPECT(kerf_body_get(world, event.pieces[0], &half) && half.mass > 249.9 && half.mass < 250.1);
    kerf_drawing *drawing = kerf_shape_drawing(half.shape, &half.material);
    EXPECT(drawing->group_count == 2 && drawing->groups[1].cap && drawing->triangle_count >= 12);
    kerf_drawing_free(drawing);
}

static void hang_things(kerf_world *world) {
    kerf_joint_def hinge = kerf_joint_def_default();
    hinge.type = KERF_JOINT_HINGE;
    hinge.b = spawn_box(world, kerf_body_def_default(), vec3(1, 0.1, 1), vec3(6, 3, 0));
    hinge.anchor = vec3(5.5, 3, 0);
    hinge.axis = vec3(0, 0, 1);
    DO(kerf_joint_spawn(world, &hinge, NULL, &error));

    static const uint32_t pins[] = {0, 7};
    kerf_soft_shape *grid = NULL;
    DO(kerf_soft_shape_grid(1, 1, 8, 8, &grid, &error));
    kerf_soft_body_def cloth = kerf_soft_body_def_default();
    cloth.shape = grid;
    cloth.position = vec3(-6, 3, 0);
    cloth.pins = pins;
    cloth.pin_count = 2;
    DO(kerf_soft_body_spawn(world, &cloth, NULL, &error));
    kerf_soft_shape_release(grid);
}

static kerf_id drive_a_car(kerf_world *world) {
    static const kerf_vec3 hubs[] = {{-0.8, -0.4, -1.3}, {0.8, -0.4, -1.3}, {-0.8, -0.4, 1.3}, {0.8, -0.4, 1.3}};
    kerf_wheel_def wheels[4];
    for (size_t i = 0; i < 4; i++) {
        wheels[i] = kerf_wheel_def_default();
        wheels[i].position = hubs[i];
        wheels[i].driven = i < 2 ? KERF_WHEEL_NO : KERF_WHEEL_YES;
    }
    kerf_vehicle_def vehicle = kerf_vehicle_def_default();
    vehicle.wheels = wheels;
    vehicle.wheel_count = 4;
    kerf_aero_def aero = kerf_aero_def_default();
    kerf_body_def chassis = kerf_body_def_default();
    chassis.mass = 1200;
    chassis.vehicle = &vehicle;
    chassis.aero = &aero;
    kerf_id car = spawn_box(world, chassis, vec3(1.8, 0.5, 4), vec3(15, 0.75, 0));
    kerf_drive_input input;
    memset(&input, 0, sizeof input);
    input.throttle = 1;
    DO(kerf_body_drive(world, car, &input, &error));
    return car;
}

static kerf_id walk(kerf_world *world) {
    kerf_shape *capsule = NULL;
    DO(kerf_shape_capsule(0.3, 1.8, &capsule, &error));
    kerf_character_def character = kerf_character_def_default();
    kerf_body_def body = kerf_body_def_default();
    body.shape = capsule;
    body.character = &character;
    body.position = vec3(-15, 0.92, 0);
    kerf_id walker = 0;
    DO(kerf_body_spawn(world, &body, &walker, &error));
    kerf_shape_release(capsule);
    kerf_move move;
    memset(&move, 0, sizeof move);
    move.velocity = vec3(0, 0, 2);
    DO(kerf_character_move(world, walker, &move, &error));
    return walker;
}

static void shoot(kerf_world *world) {
    kerf_weapon_def rifle = kerf_weapon_def_default();
    rifle.name = "rifle";
    rifle.drag_model = KERF_DRAG_G7;
    rifle.drag_coefficient = 0.24;
    DO(kerf_weapon_add(world, &rifle, &error));
    kerf_fire_def shot = kerf_fire_def_default();
    shot.weapon = "rifle";
    shot.origin = vec3(0, 2, 30);
    shot.target = kerf_body_find(world, "crate");
    DO(kerf_world_fire(world, &shot, NULL, &error));
}

static uint64_t run(kerf_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) kerf_world_step(world);
    return kerf_world_hash(world);
}

static uint64_t run_three_ways(kerf_world *world, int ticks) {
    size_t size = 0;
    void *save = kerf_world_save(world, &size);
    kerf_checkpoint *checkpoint = kerf_checkpoint_create();
    kerf_checkpoint_take(checkpoint, world);
    uint64_t hash = run(world, ticks);
    kerf_world_roll_back(world, checkpoint);
    EXPECT(run(world, ticks) == hash);

    kerf_execution plain;
    memset(&plain, 0, sizeof plain);
    plain.simd = KERF_SIMD_SCALAR;
    kerf_world *copy = NULL;
    DO(kerf_world_restore(save, size, plain, &copy, &error));
    EXPECT(run(copy, ticks) == hash);
    kerf_world_destroy(copy);
    kerf_checkpoint_destroy(checkpoint);
    kerf_save_free(save);
    return hash;
}

int main(void) {
    EXPECT(strcmp(kerf_version(), KERF_VERSION) == 0 && kerf_simulation_version() == KERF_SIMULATION_VERSION);
    kerf_world_def settings = kerf_world_def_default();
    kerf_execution execution;
    memset(&execution, 0, sizeof execution);
    execution.threads = 2;
    kerf_world *world = NULL;
    DO(kerf_world_create(&settings, execution, &world, &error));
    EXPECT(kerf_body_remove(world, 1, &error) == KERF_NOT_FOUND && error.message[0]);

    kerf_body_def ground = kerf_body_def_default();
    ground.motion = KERF_STATIC;
    kerf_id floor_id = spawn_box(world, ground, vec3(100, 1, 100), vec3(0, -0.5, 0));
    cut_a_crate(world);
    hang_things(world);
    shoot(world);
    kerf_id car = drive_a_car(world), walker = walk(world);
    run(world, 30);
    uint64_t hash = run_three_ways(world, 30);

    kerf_vehicle_state driving;
    kerf_character_state walking;
    EXPECT(kerf_vehicle_get(world, car, &driving) && driving.speed > 1);
    EXPECT(kerf_character_get(world, walker, &walking) && walking.grounded && walking.position.z > 1.5);
    kerf_ray_def ray = kerf_ray_def_default();
    ray.origin = vec3(30, 5, 30);
    ray.direction = vec3(0, -1, 0);
    kerf_query_hit hit;
    size_t count = 0;
    DO(kerf_world_raycast(world, &ray, &hit, 1, &count, &error));
    EXPECT(count == 1 && hit.body == floor_id && hit.distance > 4.999 && hit.distance < 5.001);
    kerf_world_destroy(world);

    printf("%d.%d.%d %016llx\n", KERF_VERSION_MAJOR, KERF_VERSION_MINOR, KERF_VERSION_PATCH, (unsigned long long)hash);
    return 0;
}
