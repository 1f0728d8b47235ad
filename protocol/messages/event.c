#include "messages/event.h"

#include "kerf/ballistics.h"
#include "wire/frames.h"

#define EVENT(key, kind, ...) KERF_ROW(key, kind, kerf_event, __VA_ARGS__)

static const kerf_field spawned[] = {EVENT("id", U64, body, "The new body or joint")};

static const kerf_field removed[] = {
    EVENT("id", U64, body, "The body or joint"),
    EVENT("reason", TEXT, reason, "`command`, `expired`, `too_many`, `out_of_bounds` or, for a joint, `body_gone`",
          .presence = KERF_OPTIONAL),
};

#define CUTTER_ROW                                                                                                     \
    EVENT("cutter", U64, other, "As in the command: a player's is its character", .presence = KERF_OPTIONAL)

static const kerf_field cut[] = {
    EVENT("body", U64, body, "The body"),
    KERF_COUNTED_ROW("pieces", IDS, kerf_event, pieces, piece_count,
                     "The bodies that stand in its place: itself alone if it lives on, and none if nothing is left"),
    CUTTER_ROW,
};

static const kerf_field cut_blocked[] = {
    EVENT("body", U64, body, "The body, or the joint"),
    EVENT("reason", TEXT, reason, "`too_hard`, `not_cuttable` or `too_large`", .presence = KERF_OPTIONAL),
    CUTTER_ROW,
};

static const kerf_field contact[] = {
    EVENT("body", U64, body, "One of the two"),    EVENT("other", U64, other, "The other"),
    EVENT("point", VECTOR, point, "In the world"), EVENT("normal", VECTOR, normal, "From `body` to `other`"),
    EVENT("impulse", NUMBER, impulse, "N·s"),
};

static const kerf_field crossing[] = {
    EVENT("sensor", U64, body, "The sensor"),
    EVENT("body", U64, other, "The body that came or went"),
};

static const kerf_field joint_broken[] = {
    EVENT("joint", U64, body, "The joint, which is gone"),
    EVENT("reason", TEXT, reason, "`overloaded` (past its `break_force` or `break_torque`), `cut` or `carved`",
          .presence = KERF_OPTIONAL),
};

static const kerf_field section[] = {
    KERF_COUNTED_ROW("bodies", IDS, kerf_section, bodies, body_count, "Joints still hold them together"),
    KERF_COUNTED_ROW("parts", TEXTS, kerf_section, parts, part_count, "The names of their parts"),
};

static const kerf_schema section_schema = {.name = "section", .size = sizeof(kerf_section), KERF_FIELDS(section)};

static const kerf_field severed[] = {
    KERF_COUNTED_ROW("sections", LIST, kerf_event, sections, section_count,
                     "Heaviest first, each with the ids of its `bodies` and the names of their `parts`",
                     .schema = &section_schema),
};

static const kerf_field hazard[] = {
    EVENT("body", U64, body, "The body that had it"),
    EVENT("part", TEXT, part, "As in the hazard", .presence = KERF_OPTIONAL),
    EVENT("kind", TEXT, kind, "As in the hazard", .presence = KERF_OPTIONAL),
    EVENT("point", VECTOR, point, "In the world"),
    EVENT("reason", TEXT, reason, "`cut`, `carved`, `hit` or `blast`"),
};

static const kerf_field torn[] = {
    EVENT("body", U64, body, "The soft body"),
    EVENT("point", VECTOR, point, "Where it was strained most, in the world"),
    KERF_COUNTED_ROW("pieces", IDS, kerf_event, pieces, piece_count, "As a cut's: itself, if it still hangs together"),
};

#define SHOOTER_ROW EVENT("shooter", U64, other, "As in the `fire`", .presence = KERF_OPTIONAL)

static const kerf_field fired[] = {
    EVENT("projectile", U64, projectile, "The first pellet; the others' ids follow"),
    EVENT("weapon", TEXT, weapon, "Its name"),
    SHOOTER_ROW,
    EVENT("origin", VECTOR, point, "In the world"),
    EVENT("velocity", VECTOR, velocity, "As it was aimed, before any spread"),
};

static const kerf_field hit[] = {
    EVENT("projectile", U64, projectile, "Its id"),
    EVENT("weapon", TEXT, weapon, "Its name"),
    SHOOTER_ROW,
    EVENT("body", U64, body, "The body or soft body that was hit"),
    EVENT("part", TEXT, part, "The name of the compound's part, if it has one", .presence = KERF_OPTIONAL),
    EVENT("point", VECTOR, point, "On the surface, where that was at the instant"),
    EVENT("normal", VECTOR, normal, "Out of the body"),
    EVENT("velocity", VECTOR, velocity, "Of the projectile, just before"),
    EVENT("impulse", NUMBER, impulse, "N·s that it handed over"),
    EVENT("reason", TEXT, reason, "What became of it: `stopped`, `pierced`, `ricocheted` or `bounced`"),
};

static const kerf_field explosion[] = {
    EVENT("position", VECTOR, point, "In the world"),
    EVENT("radius", NUMBER, radius, "Metres"),
    EVENT("impulse", NUMBER, impulse, "N·s/m² at its centre"),
    EVENT("seed", U32, seed, "For clients to draw it alike"),
    EVENT("projectile", U64, projectile, "That went off, if one did", .presence = KERF_OPTIONAL),
    EVENT("weapon", TEXT, weapon, "That projectile's", .presence = KERF_OPTIONAL),
    SHOOTER_ROW,
    EVENT("body", U64, body, "Whose hazard went off, if one did", .presence = KERF_OPTIONAL),
    EVENT("cloud", OBJECT, cloud, "If it raises a [cloud](ballistics.md#the-cloud)", .presence = KERF_BOXED,
          .schema = &kerf_cloud_schema),
};

static const kerf_field blasted[] = {
    EVENT("body", U64, body, "The body or soft body"),
    EVENT("exposure", NUMBER, exposure,
          "1 at the explosion's centre, and less with distance and cover: a measure for damage"),
    EVENT("impulse", NUMBER, impulse, "N·s"),
    EVENT("point", VECTOR, point, "The nearest that was reached"),
    EVENT("projectile", U64, projectile, "As in the `explosion`", .presence = KERF_OPTIONAL),
    SHOOTER_ROW,
};

#define CLOUD(kind, ...) KERF_MEMBER_ROW(kind, kerf_cloud, __VA_ARGS__)

static const kerf_field cloud[] = {
    CLOUD(VECTOR, position, "Of the explosion"),
    CLOUD(VECTOR, up, "Against gravity, of unit length"),
    CLOUD(VECTOR, drift, "m/s: the wind at the time"),
    CLOUD(NUMBER, height, "Metres that the cap rises"),
    CLOUD(NUMBER, radius, "Metres that it grows to"),
    CLOUD(NUMBER, duration, "Seconds"),
    CLOUD(U32, seed, "The explosion's"),
};

const kerf_schema kerf_cloud_schema = {.name = "cloud", .size = sizeof(kerf_cloud), KERF_FIELDS(cloud)};

static const kerf_field message[] = {
    EVENT("data", JSON, kind, "As in the command"),
    EVENT("from", TEXT, part, "The player who sent it, or whom an admin names", .presence = KERF_OPTIONAL),
};

static const kerf_field passage[] = {
    EVENT("player", TEXT, part, "Its name"),
    EVENT("character", U64, other, "Its body, if it has one", .presence = KERF_OPTIONAL),
};

static const kerf_schema events[] = {
    [KERF_EVENT_SPAWNED] = {"spawned", "a command added a body or a joint.", KERF_FIELDS(spawned)},
    [KERF_EVENT_REMOVED] = {"removed", "a body or a joint is gone.", KERF_FIELDS(removed)},
    [KERF_EVENT_CUT] = {"cut", "a body was cut.", KERF_FIELDS(cut)},
    [KERF_EVENT_CUT_BLOCKED] = {"cut_blocked", "a body withstood a cut.", KERF_FIELDS(cut_blocked)},
    [KERF_EVENT_CONTACT] = {"contact", "two bodies struck each other harder than the scene's `contact_threshold`.",
                            KERF_FIELDS(contact)},
    [KERF_EVENT_SENSOR_ENTER] = {"sensor_enter", "a body began to overlap a sensor.", KERF_FIELDS(crossing)},
    [KERF_EVENT_SENSOR_EXIT] = {"sensor_exit", "it ceased to.", KERF_FIELDS(crossing)},
    [KERF_EVENT_JOINT_BROKEN] = {"joint_broken", "a joint gave way, or was severed.", KERF_FIELDS(joint_broken)},
    [KERF_EVENT_CARVED] = {"carved", "a body was carved.", KERF_FIELDS(cut)},
    [KERF_EVENT_SEVERED] = {"severed", "a figure came apart.", KERF_FIELDS(severed)},
    [KERF_EVENT_HAZARD] = {"hazard", "one of a body's `hazards` went off.", KERF_FIELDS(hazard)},
    [KERF_EVENT_TORN] = {"torn", "a soft body was strained past its `tear_strain`.", KERF_FIELDS(torn)},
    [KERF_EVENT_FIRED] = {"fired", "a weapon was fired.", KERF_FIELDS(fired)},
    [KERF_EVENT_HIT] = {"hit", "a projectile hit something.", KERF_FIELDS(hit)},
    [KERF_EVENT_EXPLOSION] = {"explosion", "something went off.", KERF_FIELDS(explosion)},
    [KERF_EVENT_BLASTED] = {"blasted", "the last explosion reached a body.", KERF_FIELDS(blasted)},
    [KERF_EVENT_MESSAGE] = {"message", "the game has something to say.", KERF_FIELDS(message)},
    [KERF_EVENT_JOINED] = {"joined", "a player came, or was given a new character.", KERF_FIELDS(passage)},
    [KERF_EVENT_LEFT] = {"left", "a player has gone for good.", KERF_FIELDS(passage)},
};

static const kerf_field event_fields[] = {EVENT("tick", U64, tick, "Of the first state that shows its result")};

const kerf_schema kerf_event_schema = {.name = "event", KERF_FIELDS(event_fields), KERF_VARIANTS(events)};

void kerf_write_event(kerf_bytes *out, kerf_format format, kerf_event event) {
    kerf_writer writer = kerf_message_open(out, format, kerf_event_schema.name);
    kerf_put_text(kerf_key(&writer, "event"), events[event.type].name);
    kerf_put_fields(&writer, &kerf_event_schema, &event);
    kerf_put_fields(&writer, &events[event.type], &event);
    kerf_message_close(&writer);
}

void kerf_write_events(kerf_bytes *out, kerf_format format, const kerf_world *world) {
    for (size_t i = 0; i < kerf_event_count(world); i++) kerf_write_event(out, format, kerf_event_at(world, i));
}
