/* The fuzzers of the protocol. Each takes any bytes as its dice, fails the test if a promise is broken, and returns
 * whether its input got past the checks at the border. */
#ifndef KERF_FUZZ_TARGETS_H
#define KERF_FUZZ_TARGETS_H

#include "dice.h"
#include "kerf/world.h"

bool fuzz_frames(fuzz_dice *dice);
bool fuzz_messages(fuzz_dice *dice);
bool fuzz_recordings(fuzz_dice *dice);
bool fuzz_scenes(fuzz_dice *dice);
bool fuzz_snapshots(fuzz_dice *dice);
bool fuzz_tracks(fuzz_dice *dice);

/* Every body's state must be finite, and a restored save must be the same world. */
void fuzz_check_world(const kerf_world *world);
/* Prints an input as JSON, if KERF_FUZZ_SHOW is set. */
struct kerf_value;
void fuzz_show(const struct kerf_value *value);

#endif
