/* The values, limits and error convention that the whole physics library shares.
 *
 * Units are SI, angles are radians, and axes are right-handed with y up. */
#ifndef KERF_TYPES_H
#define KERF_TYPES_H

#include "kerf/version.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Two builds with the same simulation version give the same bits for the same calls. */
#define KERF_SIMULATION_VERSION 4

#define KERF_MAX_COORDINATE 1e9    /* metres from the origin, along each axis */
#define KERF_MIN_SIZE 1e-4         /* metres: the least side or radius of a primitive */
#define KERF_MAX_SIZE 1e6          /* metres: the greatest extent of a shape */
#define KERF_MAX_SPEED 1e5         /* m/s */
#define KERF_MAX_ANGULAR_SPEED 1e4 /* rad/s */
#define KERF_MIN_DENSITY 1e-4      /* kg/m³ */
#define KERF_MAX_DENSITY 1e9
#define KERF_MAX_FRICTION 100.0
#define KERF_MAX_NAME_BYTES 255
#define KERF_MAX_TEXT_BYTES 65536 /* a body's `data`, a material's `appearance` */

typedef struct kerf_vec3 {
    double x, y, z;
} kerf_vec3;

/* A rotation. One that is handed in need not have unit length, but must not be zero. */
typedef struct kerf_quat {
    double x, y, z, w;
} kerf_quat;

typedef enum kerf_status {
    KERF_OK,
    KERF_INVALID,      /* a value is out of range, or makes no sense */
    KERF_NOT_FOUND,    /* no such entity or file */
    KERF_CONFLICT,     /* a name is taken */
    KERF_TOO_LARGE,    /* past a named limit */
    KERF_CORRUPT,      /* stored bytes are damaged */
    KERF_UNSUPPORTED,  /* another version's data, or something this machine lacks */
    KERF_DISCONNECTED, /* a client could not reach its server, or has lost it */
    KERF_TIMED_OUT,    /* a client's server did not answer in time */
    KERF_REFUSED,      /* a client's server said no, for a reason with no status of its own */
    KERF_UNAUTHORIZED, /* a token is missing or bad */
    KERF_FORBIDDEN,    /* a client's role does not allow it */
    KERF_RATE_LIMITED, /* too soon after the last; it may be tried again later */
    KERF_UNAVAILABLE   /* a room is between servers, or can't be looked up; it may be tried again later */
} kerf_status;

/* Why a call failed. A call that can fail returns a status, takes one of these last (or NULL), and changes
 * nothing when it fails. Running out of memory ends the process. */
typedef struct kerf_error {
    kerf_status status;
    char place[256];   /* the argument or field at fault, such as "parts[2].rotation"; may be empty */
    char message[512]; /* the cause */
} kerf_error;

/* The status as a lower-case word, such as "not_found". */
const char *kerf_status_name(kerf_status status);

typedef struct kerf_material {
    double density;            /* kg/m³ */
    double friction;           /* two combine as their geometric mean */
    double restitution;        /* 0 to 1; two combine as the larger */
    double hardness;           /* a cut needs at least this much power */
    const char *appearance;    /* the caller's own text, copied and passed on to pieces; or NULL */
    double rolling_resistance; /* 0 to 1: the drag on what rolls, as a share of its load; two combine as the larger */
    kerf_vec3 axis;  /* its grain, in the frame of its body or part, which a cap's angle is taken to; zero for y */
    double cap_size; /* metres that a cap's texture spans; 0 for 1 */
} kerf_material;

kerf_material kerf_material_default(void);

#ifdef __cplusplus
}
#endif

#endif
