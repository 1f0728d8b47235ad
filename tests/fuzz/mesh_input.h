/* One input of the mesh fuzzers. Its first byte picks the format; the rest is a file, or raw triangles. */
#ifndef KERF_FUZZ_MESH_INPUT_H
#define KERF_FUZZ_MESH_INPUT_H

#include <stddef.h>
#include <stdint.h>

enum { FUZZ_OBJ, FUZZ_STL, FUZZ_GLTF, FUZZ_RAW, FUZZ_FORMATS };

/* Raw triangles are a byte of options, one for their size and place, and the number of vertices; then four bytes for
 * each vertex (x, y and z in steps, and a nudge), and three for each triangle. */
enum { FUZZ_HEADER_BYTES = 3, FUZZ_STEPS = 8 /* to the metre */ };

typedef enum fuzz_outcome { FUZZ_UNREAD, FUZZ_REFUSED, FUZZ_MADE, FUZZ_CUT, FUZZ_OUTCOMES } fuzz_outcome;

/* Reads it, makes its solid, and draws, stores and cuts that. Fails the test if any result is unsound. */
fuzz_outcome fuzz_mesh_input(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
