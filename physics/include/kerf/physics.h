/* The whole of Kerf's physics library. */
#ifndef KERF_PHYSICS_H
#define KERF_PHYSICS_H

#include "kerf/aero.h"
#include "kerf/ballistics.h"
#include "kerf/character.h"
#include "kerf/cut.h"
#include "kerf/drawing.h"
#include "kerf/joint.h"
#include "kerf/profile.h"
#include "kerf/query.h"
#include "kerf/shape.h"
#include "kerf/soft.h"
#include "kerf/types.h"
#include "kerf/vehicle.h"
#include "kerf/version.h"
#include "kerf/world.h"

#endif
