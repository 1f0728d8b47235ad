/* A game's connection to a Kerf server.
 *
 * A client belongs to one thread at a time and raises no signal. It starts a thread only to look up a host's name. Only
 * kerf_client_connect, kerf_client_wait and kerf_client_await ever wait. Failures follow kerf/types.h; once the client
 * has ended, every call that can fail repeats why.
 *
 * Start each definition from its `_default` function, and read the library's own structs through their pointers:
 * both kinds may gain fields at their ends. */
#ifndef KERF_CLIENT_H
#define KERF_CLIENT_H

#include "kerf/ballistics.h"
#include "kerf/character.h"
#include "kerf/cut.h"
#include "kerf/drawing.h"
#include "kerf/joint.h"
#include "kerf/query.h"
#include "kerf/soft.h"
#include "kerf/vehicle.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_CLIENT_QUEUE_BYTES ((size_t)64 << 20) /* of requests that the server has not answered yet */

typedef struct kerf_client kerf_client;

/* ---- Connecting ---- */

typedef struct kerf_client_def {
    const char *host; /* a name or an address */
    uint16_t port;
    const char *room;         /* NULL for the default one */
    const char *token;        /* or NULL */
    double connect_timeout;   /* seconds until the welcome, in each attempt */
    double silence_timeout;   /* seconds after which a server that answers no ping counts as gone */
    size_t max_message_bytes; /* from the server */
    const char *role;         /* a lesser one than the token's, such as "player"; or NULL */
    double reconnect_timeout; /* seconds for which it tries to come back after a drop; 0 never does */
    size_t max_mirror_bytes;  /* of shapes and descriptions, and again of the decoder's state */
    double delay;             /* seconds by which frames trail the server; 0 follows the snapshots' rate and jitter */
    bool rejoin;              /* whether it joins anew, or ends, when its room is restarted or has forgotten it */
} kerf_client_def;

/* 127.0.0.1:7777; 5 s to connect, 10 s of silence and 30 s to come back; messages of 256 MiB and a mirror of 2 GiB.
 * It rejoins. */
kerf_client_def kerf_client_def_default(void);

/* Starts to connect, and returns at once. Requests may follow straight away. Polling then gives KERF_CLIENT_CONNECTED,
 * or fails with KERF_DISCONNECTED, KERF_TIMED_OUT, KERF_CORRUPT (what answered is no Kerf server), or as the server
 * refuses. In a fleet, it follows redirects, and waits for a room that is between nodes for the longer of
 * `connect_timeout` and `reconnect_timeout`. */
kerf_status kerf_client_open(const kerf_client_def *def, kerf_client **client, kerf_error *error);
/* For tools: the same, but it waits for the outcome. */
kerf_status kerf_client_connect(const kerf_client_def *def, kerf_client **client, kerf_error *error);
/* Gives up its place in the room. Requests without a reply yet may or may not take effect. NULL is allowed. */
void kerf_client_close(kerf_client *client);
bool kerf_client_is_connected(const kerf_client *client);
/* Replaces the token that it comes back with, as before that expires. */
void kerf_client_set_token(kerf_client *client, const char *token);

typedef struct kerf_client_welcome {
    uint64_t client; /* the server's number for this one */
    const char *room, *role;
    uint64_t tick; /* at which it joined */
    uint32_t tick_rate, simulation_version;
    const char *resume;             /* the key that it comes back with; NULL if it can't */
    const char *character;          /* the name of a player's own, or NULL */
    bool resumed;                   /* whether this connection follows a drop */
    bool playback;                  /* whether the room plays a recording, */
    uint64_t first_tick, last_tick; /* and then that one's */
} kerf_client_welcome;

/* NULL before the first. Its texts hold until the next. */
const kerf_client_welcome *kerf_client_get_welcome(const kerf_client *client);

/* ---- Requests ----
 * Each is copied and sent without waiting, and leaves its number in `*request`, unless that is NULL. The server judges
 * the values, and sends one reply with that number. A call fails with KERF_TOO_LARGE if the request is, or the queue
 * is full. */

/* Counts from 1. */
typedef uint64_t kerf_request_id;

/* A body or a joint, by its name or, if that is NULL, by its id. */
typedef struct kerf_client_target {
    kerf_id id;
    const char *name;
} kerf_client_target;

/* A ball or, with a `fov`, what a camera at its centre sees of it. */
typedef struct kerf_client_interest {
    kerf_vec3 center;
    double radius;
    kerf_id follow;     /* a body whose place is the centre, or 0 */
    double fov, aspect; /* radians from bottom to top, and width over height */
    kerf_quat rotation; /* the camera looks along its own -z */
    double around;      /* metres within which it is told of what is behind it too */
} kerf_client_interest;

typedef struct kerf_client_subscribe_def {
    double rate;                          /* snapshots a second; 0 for the server's default */
    bool plain;                           /* exact poses and meshes, in about thirty times the bytes */
    const kerf_client_interest *interest; /* NULL for the whole world */
    double budget;                        /* bytes a second, spent on what is nearest first; 0 is no limit */
} kerf_client_subscribe_def;

typedef enum kerf_client_shape_type {
    KERF_CLIENT_BOX,      /* size */
    KERF_CLIENT_SPHERE,   /* radius */
    KERF_CLIENT_CAPSULE,  /* radius, height */
    KERF_CLIENT_CYLINDER, /* radius, height */
    KERF_CLIENT_HULL,     /* vertices */
    KERF_CLIENT_MESH      /* file, or vertices and triangles; scale */
} kerf_client_shape_type;

typedef struct kerf_client_shape_def {
    kerf_client_shape_type type;
    kerf_vec3 size; /* full lengths */
    double radius, height, scale;
    const char *file; /* in the server's assets folder */
    const kerf_vec3 *vertices;
    size_t vertex_count;
    const uint32_t *triangles; /* three vertex indices each, counter-clockwise from outside */
    size_t triangle_count;
    const double *uvs; /* u and v for each of a mesh's vertices, or NULL */
    double thickness;  /* metres: if not 0, a mesh's open surfaces are sheets of this thickness */
} kerf_client_shape_def;

typedef struct kerf_client_body_def {
    kerf_client_shape_def shape;
    const char *name;     /* unique in the room, or NULL */
    const char *material; /* the name of one of the scene's, or NULL */
    kerf_motion motion;
    kerf_cuttable cuttable;
    double mass; /* kg; 0 takes it from the density */
    kerf_vec3 position;
    kerf_quat rotation;
    kerf_vec3 velocity, angular_velocity;
    double linear_damping, angular_damping; /* 1/s */
    uint32_t layers, collides_with;
    const char *data; /* the game's own, as JSON, which every client gets and pieces inherit; or NULL */
    uint32_t lock;    /* KERF_LOCK_ bits */
    bool sensor;
    const char *character, *vehicle, *aero; /* JSON objects as in a scene, such as "{}"; or NULL */
    double cut_margin;                      /* metres */
    bool cut_extend;
    const kerf_hazard_def *hazards;
    size_t hazard_count;
    const kerf_vec3 *anchors; /* in its own frame */
    size_t anchor_count;
} kerf_client_body_def;

typedef struct kerf_client_soft_body_def {
    kerf_soft_type type;
    const char *name;     /* unique in the room, or NULL */
    const char *material; /* the name of one of the scene's, or NULL */
    kerf_vec3 position;
    kerf_quat rotation;
    kerf_vec3 velocity;
    double mass, tear_strain;
    double size[2];     /* of a cloth's grid; zeros if `more` gives it triangles or a file */
    uint32_t counts[2]; /* of that grid's particles */
    kerf_vec3 from, to; /* a rope's */
    uint32_t segments;
    kerf_client_shape_def shape; /* a solid's or a balloon's */
    double youngs_modulus, pressure;
    const uint32_t *pins;
    size_t pin_count;
    const kerf_attachment_def *attachments;
    size_t attachment_count;
    const char *more; /* a JSON object with any other keys of a scene's soft body, such as a frame's; or NULL */
} kerf_client_soft_body_def;

/* As kerf_joint_def. */
typedef struct kerf_client_joint_def {
    kerf_joint_type type;
    const char *name;                   /* or NULL */
    kerf_client_target a, b;            /* no `a` is the world */
    const kerf_vec3 *anchor, *anchor_b; /* in the world; NULL for the scene format's defaults */
    kerf_vec3 axis, suspension;
    const double *limits; /* low, high; or NULL */
    double cone, steer;
    kerf_motor motor;
    kerf_spring spring;
    double break_force, break_torque;
    bool collide;
    double hardness, cut_radius;
} kerf_client_joint_def;

typedef struct kerf_client_posed_part {
    kerf_client_target target;
    kerf_vec3 position; /* in the figure's frame */
    kerf_quat rotation;
} kerf_client_posed_part;

/* As kerf_pose_def. */
typedef struct kerf_client_pose_def {
    kerf_vec3 position;
    kerf_quat rotation;
    const kerf_client_posed_part *parts;
    size_t part_count;
    uint32_t ticks;
    double frequency, max_force;
} kerf_client_pose_def;

/* As kerf_grab_def. */
typedef struct kerf_client_grab_def {
    kerf_client_target target, holder;
    const kerf_vec3 *point;
    kerf_vec3 goal;
    double max_force;
    bool while_connected; /* whether the server lets go when this connection ends */
} kerf_client_grab_def;

typedef struct kerf_client_query_def {
    kerf_client_shape_def shape; /* of a sweep or an overlap */
    kerf_vec3 position;          /* of that shape, or a ray's origin */
    kerf_quat rotation;
    kerf_vec3 direction; /* of a ray or a sweep */
    double max_distance;
    uint32_t layers; /* only bodies in one of these are found */
    kerf_client_target ignore;
    bool sensors;      /* whether they are found too */
    uint32_t max_hits; /* 0 for the server's default */
} kerf_client_query_def;

/* As kerf_cut_def. */
typedef struct kerf_client_cut_def {
    kerf_vec3 point, normal;   /* an endless plane, in the world */
    kerf_client_target target; /* none cuts every body that it meets */
    double power;              /* against a material's hardness */
    double push;               /* m/s at which the two sides part */
    const kerf_vec3 *blade;    /* in place of the plane: the corners of the area swept; or NULL */
    size_t corner_count;
    double extend, width;
    const uint64_t *seen_tick; /* of the snapshot that the player was shown; or NULL */
    kerf_client_target cutter; /* whom its events name; a player's character is filled in by the server */
} kerf_client_cut_def;

/* As kerf_carve_def. */
typedef struct kerf_client_carve_def {
    kerf_client_shape_def shape;
    kerf_csg_op op;
    kerf_vec3 position;
    kerf_quat rotation;
    kerf_client_target target;
    double power;
    const uint64_t *seen_tick;
    kerf_client_target cutter;
} kerf_client_carve_def;

/* As kerf_fire_def. */
typedef struct kerf_client_fire_def {
    const char *weapon; /* the name of one of the scene's */
    kerf_vec3 origin;
    const kerf_vec3 *direction, *at;
    kerf_client_target target;
    kerf_arc arc;
    double speed;
    kerf_vec3 velocity;
    kerf_client_target shooter;
    const kerf_client_target *ignore;
    size_t ignore_count;
    const uint64_t *seen_tick; /* of the snapshot that the player was shown; or NULL */
} kerf_client_fire_def;

kerf_client_fire_def kerf_client_fire_def_default(void);
kerf_client_subscribe_def kerf_client_subscribe_def_default(void);
/* 100 m around the origin. */
kerf_client_interest kerf_client_interest_default(void);
/* A dynamic unit box at the origin. */
kerf_client_body_def kerf_client_body_def_default(void);
kerf_client_cut_def kerf_client_cut_def_default(void);
/* It subtracts a unit box at the origin. */
kerf_client_carve_def kerf_client_carve_def_default(void);
/* A square metre of cloth at the origin. */
kerf_client_soft_body_def kerf_client_soft_body_def_default(void);
kerf_client_joint_def kerf_client_joint_def_default(void);
kerf_client_pose_def kerf_client_pose_def_default(void);
kerf_client_grab_def kerf_client_grab_def_default(void);
/* Straight down from the origin, at any distance, with a unit box as its shape. */
kerf_client_query_def kerf_client_query_def_default(void);

/* Starts the events and snapshots, and with them the mirror. */
kerf_status kerf_client_subscribe(kerf_client *client, const kerf_client_subscribe_def *def, kerf_request_id *request,
                                  kerf_error *error);
/* Moves a subscription's interest, as often as every frame. NULL is the whole world. */
kerf_status kerf_client_set_interest(kerf_client *client, const kerf_client_interest *interest,
                                     kerf_request_id *request, kerf_error *error);
kerf_status kerf_client_spawn(kerf_client *client, const kerf_client_body_def *def, kerf_request_id *request,
                              kerf_error *error);
kerf_status kerf_client_remove(kerf_client *client, kerf_client_target target, kerf_request_id *request,
                               kerf_error *error);
kerf_status kerf_client_set(kerf_client *client, kerf_client_target target, const kerf_body_change *change,
                            kerf_request_id *request, kerf_error *error);
/* N·s, at a point in the world or, with NULL, at the centre of mass. */
kerf_status kerf_client_impulse(kerf_client *client, kerf_client_target target, kerf_vec3 impulse,
                                const kerf_vec3 *point, kerf_request_id *request, kerf_error *error);
kerf_status kerf_client_cut(kerf_client *client, const kerf_client_cut_def *def, kerf_request_id *request,
                            kerf_error *error);
kerf_status kerf_client_carve(kerf_client *client, const kerf_client_carve_def *def, kerf_request_id *request,
                              kerf_error *error);
kerf_status kerf_client_set_time_scale(kerf_client *client, double time_scale, kerf_request_id *request,
                                       kerf_error *error);
kerf_status kerf_client_spawn_soft_body(kerf_client *client, const kerf_client_soft_body_def *def,
                                        kerf_request_id *request, kerf_error *error);
kerf_status kerf_client_set_soft_body(kerf_client *client, kerf_client_target target,
                                      const kerf_soft_body_change *change, kerf_request_id *request, kerf_error *error);
kerf_status kerf_client_spawn_joint(kerf_client *client, const kerf_client_joint_def *def, kerf_request_id *request,
                                    kerf_error *error);
kerf_status kerf_client_set_joint(kerf_client *client, kerf_client_target target, const kerf_joint_change *change,
                                  kerf_request_id *request, kerf_error *error);
kerf_status kerf_client_move(kerf_client *client, kerf_client_target target, const kerf_move *move,
                             kerf_request_id *request, kerf_error *error);
kerf_status kerf_client_drive(kerf_client *client, kerf_client_target target, const kerf_drive_input *input,
                              kerf_request_id *request, kerf_error *error);
kerf_status kerf_client_pose(kerf_client *client, const kerf_client_pose_def *def, kerf_request_id *request,
                             kerf_error *error);
kerf_status kerf_client_grab(kerf_client *client, const kerf_client_grab_def *def, kerf_request_id *request,
                             kerf_error *error);
kerf_status kerf_client_release(kerf_client *client, kerf_client_target target, kerf_client_target holder,
                                kerf_request_id *request, kerf_error *error);
kerf_status kerf_client_fire(kerf_client *client, const kerf_client_fire_def *def, kerf_request_id *request,
                             kerf_error *error);
kerf_status kerf_client_explode(kerf_client *client, kerf_vec3 position, const kerf_blast *blast,
                                kerf_request_id *request, kerf_error *error);
/* Asks what would come of a shot now. The reply has a `forecast`, and so many points of the `arc`. */
kerf_status kerf_client_arc(kerf_client *client, const kerf_client_fire_def *def, uint32_t point_count,
                            kerf_request_id *request, kerf_error *error);
/* The replies to these three have `hits`. */
kerf_status kerf_client_raycast(kerf_client *client, const kerf_client_query_def *def, kerf_request_id *request,
                                kerf_error *error);
kerf_status kerf_client_sweep(kerf_client *client, const kerf_client_query_def *def, kerf_request_id *request,
                              kerf_error *error);
kerf_status kerf_client_overlap(kerf_client *client, const kerf_client_query_def *def, kerf_request_id *request,
                                kerf_error *error);
kerf_status kerf_client_get_state(kerf_client *client, bool meshes, kerf_request_id *request, kerf_error *error);
/* Times real time: it paces the room's clock, and changes no result. */
kerf_status kerf_client_set_speed(kerf_client *client, double speed, kerf_request_id *request, kerf_error *error);
/* In a room that plays a recording. Subscribers get a snapshot that has `jumped`. */
kerf_status kerf_client_seek(kerf_client *client, uint64_t tick, kerf_request_id *request, kerf_error *error);
/* Any request of the wire protocol but `hello` and `goodbye`, as a JSON object such as {"type": "pause"}. The library
 * sets its `req` and `seq`. */
kerf_status kerf_client_send_json(kerf_client *client, const char *json, kerf_request_id *request, kerf_error *error);

/* ---- Messages ---- */

/* A run of a mesh's triangles that are drawn alike. */
typedef struct kerf_client_group {
    size_t first, count;
    const char *part;     /* the name of a compound's part, or NULL */
    const char *material; /* that part's own, as a JSON object; NULL for the body's */
    const char *look;     /* of caps: the material's `cap` for their angle, as a JSON object; or NULL */
    bool cap;
    bool uvs_from_top;        /* v runs down the texture: the UVs are a glTF file's */
    kerf_drawing_model model; /* the uncut part, for solid textures; zeros if the server sent none */
} kerf_client_group;

typedef struct kerf_client_mesh {
    const kerf_vec3 *vertices; /* in the body's frame */
    size_t vertex_count;
    const uint32_t *triangles; /* three vertex indices each, counter-clockwise from outside */
    size_t triangle_count;
    const uint32_t *caps; /* the triangles that cuts made */
    size_t cap_count;
    /* These three are as in kerf/drawing.h, or NULL if the server sent none. */
    const double *uvs;
    const uint32_t *sources;
    const kerf_vec3 *barycentrics;
    const kerf_client_group *const *groups;
    size_t group_count;
} kerf_client_mesh;

typedef struct kerf_client_vehicle {
    /* In the mirror, a wheel has only its index, position, rotation, radius, ground, slip and slip angle. */
    const kerf_wheel_state *const *wheels;
    kerf_vehicle_state state; /* with the number of wheels */
} kerf_client_vehicle;

typedef struct kerf_client_body_state {
    kerf_id id;
    const char *name; /* or NULL */
    kerf_motion motion;
    kerf_vec3 position;
    kerf_quat rotation;
    kerf_vec3 velocity, angular_velocity;
    kerf_vec3 center; /* of mass, in the world */
    double mass, volume;
    bool awake;
    const char *data;             /* the game's own, as JSON; or NULL */
    const kerf_client_mesh *mesh; /* NULL unless it was asked for */
    bool sensor;
    const kerf_character_state *character; /* or NULL */
    const kerf_client_vehicle *vehicle;    /* or NULL */
} kerf_client_body_state;

/* Triangles of a soft solid that cuts and tears made, and that are drawn alike. */
typedef struct kerf_client_soft_cap {
    const uint32_t *triangles; /* indices of the body's */
    size_t triangle_count;
    const char *look; /* as a group's; or NULL */
} kerf_client_soft_cap;

/* In a state, or in the mirror. */
typedef struct kerf_client_soft_body {
    kerf_id id;
    const char *name; /* or NULL */
    kerf_soft_type type;
    double mass, thickness;
    const char *data;           /* the game's own, as JSON; or NULL */
    const kerf_vec3 *positions; /* of its particles, in the world */
    size_t particle_count;
    const uint32_t *triangles; /* three particles each */
    size_t triangle_count;
    const uint32_t *segments; /* a rope's or a frame's, two particles each */
    size_t segment_count;
    const double *uvs;       /* two for each particle of cloth, with v running up; or NULL */
    uint64_t tick;           /* of its positions */
    uint64_t described_tick; /* of all else: when it changes, build the game's mesh anew */
    uint64_t material_id;    /* in the mirror, as a body's */
    const char *material;
    const kerf_client_soft_cap *const *caps;
    size_t cap_count;
} kerf_client_soft_body;

typedef struct kerf_client_state {
    uint64_t hash;
    const kerf_client_body_state *const *bodies;
    size_t body_count;
    const kerf_joint_state *const *joints; /* without their motors and springs */
    size_t joint_count;
    const kerf_client_soft_body *const *soft_bodies;
    size_t soft_body_count;
    const kerf_projectile *const *projectiles;
    size_t projectile_count;
} kerf_client_state;

typedef struct kerf_client_event {
    const char *name;   /* such as "spawned", "cut", "contact" or "sensor_enter" */
    kerf_id body;       /* or 0; of "spawned" and "removed", it may be a joint */
    const char *reason; /* or NULL */
    const kerf_id *pieces;
    size_t piece_count;
    kerf_id other, sensor, joint; /* of a contact, a sensor's event and "joint_broken"; or 0 */
    kerf_vec3 point, normal;      /* of a contact; the normal runs from `body` to `other` */
    double impulse;               /* N·s */
    const char *part, *kind;      /* of "hazard", which has a `point` too; or NULL */
    const kerf_section *sections; /* of "severed" */
    size_t section_count;
    /* Of "fired", "hit", "explosion" and "blasted", as in kerf_event. An origin or a position is the `point`. */
    kerf_id projectile, shooter;
    const char *weapon;
    kerf_vec3 velocity;
    double radius, exposure;
    uint32_t seed;
    const kerf_cloud *cloud; /* for kerf_cloud_puff and kerf_cloud_flow; or NULL */
    kerf_id cutter;          /* of "cut", "carved" and "cut_blocked"; or 0 */
} kerf_client_event;

/* Skip a type or an event that you don't know. */
typedef enum kerf_client_message_type {
    KERF_CLIENT_OK,    /* a reply */
    KERF_CLIENT_ERROR, /* a reply: the request changed nothing, and the connection goes on */
    KERF_CLIENT_STATE, /* a reply */
    KERF_CLIENT_EVENT,
    KERF_CLIENT_SNAPSHOT,   /* the mirror now stands at `tick` */
    KERF_CLIENT_CONNECTED,  /* the welcome has come: at first, or after a drop */
    KERF_CLIENT_INTERRUPTED /* the connection has dropped or the room has moved, and the client is coming back */
} kerf_client_message_type;

typedef struct kerf_client_message {
    kerf_client_message_type type;
    kerf_request_id request; /* that it replies to, or 0 */
    uint64_t tick;
    kerf_id id;                        /* of what a spawn or a shot made, or 0 */
    const kerf_error *error;           /* of KERF_CLIENT_ERROR; a `code` with no status of its own is KERF_REFUSED */
    const char *code;                  /* of KERF_CLIENT_ERROR; and "moved", or else NULL, of KERF_CLIENT_INTERRUPTED */
    const kerf_client_state *state;    /* of KERF_CLIENT_STATE */
    const kerf_client_event *event;    /* of KERF_CLIENT_EVENT */
    const kerf_query_hit *const *hits; /* of the reply to a query, nearest first */
    size_t hit_count;
    const char *warning;           /* of KERF_CLIENT_OK, such as what was repaired in a mesh; or NULL */
    double time_scale;             /* the room's, in a state or a snapshot */
    const kerf_forecast *forecast; /* of the reply to kerf_client_arc */
    const kerf_vec3 *arc;
    size_t arc_count;
    const kerf_error *cause; /* of KERF_CLIENT_INTERRUPTED */
    bool skipped;            /* of a snapshot: the client read too slowly, so those before it were left out */
    uint64_t missed_events;  /* and so were this many events */
    bool jumped;             /* of a snapshot: it follows a seek, a restart or a lost tick, so frames start anew */
    bool unrecorded;         /* of KERF_CLIENT_OK: the room's recording has failed, so a crash would lose the change */
} kerf_client_message;

/* Hands over the next message that has arrived, or NULL. It holds until the next poll, wait or await. Call this each
 * frame until it gives NULL: it also sends what is queued, and keeps the connection alive. What arrived before a
 * failure is handed over first. */
kerf_status kerf_client_poll(kerf_client *client, const kerf_client_message **message, kerf_error *error);
/* The same, but it gives NULL only after `seconds`. */
kerf_status kerf_client_wait(kerf_client *client, double seconds, const kerf_client_message **message,
                             kerf_error *error);
/* For tools: waits for one request's reply, and drops the messages before it, which still move the mirror. An error
 * reply is this call's failure. That and KERF_TIMED_OUT leave the connection as it is. `reply` may be NULL. */
kerf_status kerf_client_await(kerf_client *client, kerf_request_id request, double seconds,
                              const kerf_client_message **reply, kerf_error *error);
/* The whole of the message last handed over, as JSON that holds as long as it does. NULL if there is none. */
const char *kerf_client_message_json(kerf_client *client);

/* ---- The mirror: the bodies as of the last snapshot. Its pointers hold until the next poll, wait or await. ---- */

typedef struct kerf_client_body {
    kerf_id id;
    const char *name; /* or NULL */
    kerf_vec3 position;
    kerf_quat rotation;
    uint64_t tick; /* of the last snapshot that held its pose */
    kerf_motion motion;
    const char *data;               /* the game's own, as JSON; or NULL */
    uint64_t shape_id, material_id; /* bodies that share one share its id, and no other ever gets it */
    const kerf_client_mesh *mesh;   /* to draw; NULL if the server has sent none */
    const char *material;           /* a JSON object, as in a scene; NULL if the server has sent none */
    bool sensor;
    const kerf_character_state *character; /* to predict from, with the last move's `sequence`; or NULL */
    const kerf_client_vehicle *vehicle;    /* or NULL */
    double mass;                           /* kg; 0 if it is static */
    uint32_t layers, collides_with;
} kerf_client_body;

size_t kerf_client_body_count(const kerf_client *client);
/* In order of id. NULL past the end. */
const kerf_client_body *kerf_client_body_at(const kerf_client *client, size_t index);
/* NULL if there is no such body. A search by name takes linear time. */
const kerf_client_body *kerf_client_body_find(const kerf_client *client, kerf_client_target target);

/* The same three for soft bodies. */
size_t kerf_client_soft_body_count(const kerf_client *client);
const kerf_client_soft_body *kerf_client_soft_body_at(const kerf_client *client, size_t index);
const kerf_client_soft_body *kerf_client_soft_body_find(const kerf_client *client, kerf_client_target target);

size_t kerf_client_projectile_count(const kerf_client *client);
/* In order of id. NULL past the end. */
const kerf_projectile *kerf_client_projectile_at(const kerf_client *client, size_t index);

/* ---- Time, and what to draw ---- */

typedef struct kerf_client_clock {
    double tick; /* of a snapshot that would arrive just now; the server is half a round trip past it */
    double time; /* simulated seconds at that tick */
    double time_scale;
    double pace;       /* the share of its tick rate that the room keeps: 1 unless it is overloaded */
    double round_trip; /* seconds */
    bool paused;
    double speed; /* times real time */
} kerf_client_clock;

/* It holds until the next call. A pause is known at once only to a subscriber. */
const kerf_client_clock *kerf_client_get_clock(kerf_client *client);

/* The world between two snapshots. It holds until the next frame, poll, wait or await. */
typedef struct kerf_client_frame {
    double tick;                           /* rounded, it is the `seen_tick` for what the player does in this frame */
    double time;                           /* simulated seconds */
    const kerf_client_body *const *bodies; /* those that have since gone too, and none that has yet to appear */
    size_t body_count;
    const kerf_client_soft_body *const *soft_bodies;
    size_t soft_body_count;
    const kerf_projectile *const *projectiles;
    size_t projectile_count;
} kerf_client_frame;

/* What to draw now: a little in the past, so that it moves smoothly, but with a predicted character in the present. */
const kerf_client_frame *kerf_client_frame_now(kerf_client *client);
/* For a game with a clock of its own. It reaches a quarter of a second further back than that, and never past the last
 * snapshot. */
const kerf_client_frame *kerf_client_frame_at(kerf_client *client, double tick);

/* ---- Prediction ---- */

/* Sends a move, with the next `sequence`, and applies one tick of it to the prediction. Call it `tick_rate` times a
 * second, for one character; no target is a player's own. While the room is paused or out of reach, it does nothing. */
kerf_status kerf_client_walk(kerf_client *client, kerf_client_target target, const kerf_move *move, kerf_error *error);
/* The character after all its moves; NULL unless one that the mirror has is being walked. It holds until the next walk,
 * poll, wait or await. */
const kerf_character_state *kerf_client_predicted(const kerf_client *client);

#ifdef __cplusplus
}
#endif

#endif
