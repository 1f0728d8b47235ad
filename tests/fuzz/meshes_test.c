/* Feeds seeded mutations of sound meshes to the readers, and on to repair and the cutter. docs/fuzzing.md says how to
 * run it for longer. */
#include "mesh_input.h"

#include "rounds.h"
#include "support/meshes.h"
#include "support/random.h"
#include "support/scratch.h"

enum { MODELS = 6, DEFAULT_ROUNDS = 150 };

__attribute__((format(printf, 2, 3))) static void print(kerf_bytes *out, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < length; i++) kerf_write_u8(out, text[i] == '\'' ? '"' : (uint8_t)text[i]);
}

/* Each is made of quads. */
static test_mesh make_model(size_t index) {
    test_mesh box = test_mesh_box(VEC3_ZERO, vec3(2, 1, 1));
    switch (index) {
    case 0: return box;
    case 1: return test_mesh_joined(box, test_mesh_box(vec3(2, 0, 0), vec3(3, 1, 1)));
    case 2: test_mesh_side(&box, vec3(2, 0, 0), vec3(3, 1, 1), 2); return box;
    default: test_mesh_free(&box);
    }
    if (index == 3) return test_mesh_hollow_box(3, 2);
    return index == 4 ? test_mesh_extruded("#.#/###") : test_mesh_torus(2, 0.8, 6, 4);
}

static void write_obj(kerf_bytes *out, const test_mesh *mesh) {
    print(out, "mtllib a.mtl\no thing\nvn 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n");
    for (const kerf_vec3 *v = mesh->vertices.items; v < mesh->vertices.items + mesh->vertices.count; v++)
        print(out, "v %.3g %.3g %.3g\n", v->x, v->y, v->z);
    for (const uint32_t *c = mesh->corners.items; c < mesh->corners.items + mesh->corners.count; c += 6)
        print(out, "f %u/1 %u/2/1 %u/-2 %u//1\n", c[0] + 1, c[1] + 1, c[2] + 1, c[5] + 1);
}

static void write_text_stl(kerf_bytes *out, const test_mesh *mesh) {
    print(out, "solid thing\n");
    for (size_t i = 0; i < mesh->corners.count; i++) {
        kerf_vec3 v = mesh->vertices.items[mesh->corners.items[i]];
        print(out, "%svertex %.3g %.3g %.3g\n%s", i % 3 ? "" : "facet normal 0 0 0\nouter loop\n", v.x, v.y, v.z,
              i % 3 == 2 ? "endloop\nendfacet\n" : "");
    }
    print(out, "endsolid\n");
}

static void write_binary_stl(kerf_bytes *out, const test_mesh *mesh) {
    print(out, "%80s", "");
    kerf_write_u32(out, (uint32_t)mesh->corners.count / 3);
    for (size_t i = 0; i < mesh->corners.count; i++) {
        if (i % 3 == 0) kerf_write_vec3f(out, (vec3f){0});
        kerf_write_vec3f(out, vec3_narrow(mesh->vertices.items[mesh->corners.items[i]]));
        if (i % 3 == 2) kerf_write_bytes(out, "\0", 2);
    }
}

static void write_glb(kerf_bytes *out, const test_mesh *mesh, bool quantized) {
    kerf_bytes json = {0};
    size_t vertices = mesh->vertices.count, corners = mesh->corners.count, length = 12 * vertices + corners;
    print(&json,
          "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'children':[1],"
          "'rotation':[0,0,0,1]},{'mesh':0,'scale':[-1,1,1],'translation':[1,0,0]}],'meshes':[{'primitives':[{'mode':4,"
          "'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1}]}],'accessors':[{'bufferView':0,'componentType':%d,"
          "'count':%zu,'type':'VEC3'},{'bufferView':1,'componentType':5121,'count':%zu,'type':'SCALAR'},"
          "{'bufferView':0,'byteOffset':4,'componentType':%d,'normalized':true,'count':%zu,'type':'VEC2'}],"
          "'bufferViews':[{'buffer':0,'byteLength':%zu,'byteStride':12},{'buffer':0,'byteOffset':%zu,"
          "'byteLength':%zu}],'buffers':[{'byteLength':%zu}]}",
          quantized ? 5122 : 5126, vertices, corners, quantized ? 5123 : 5126, vertices, 12 * vertices, 12 * vertices,
          corners, length);
    kerf_write_bytes(out, "glTF\2\0\0", 8);
    kerf_write_u32(out, (uint32_t)(28 + json.count + length));
    kerf_write_u32(out, (uint32_t)json.count);
    print(out, "JSON");
    kerf_write_bytes(out, json.items, json.count);
    kerf_write_u32(out, (uint32_t)length);
    kerf_write_bytes(out, "BIN", 4);
    for (const kerf_vec3 *v = mesh->vertices.items; v < mesh->vertices.items + vertices; v++) {
        if (!quantized) kerf_write_vec3f(out, vec3_narrow(*v));
        for (int k = 0; quantized && k < 6; k++)
            kerf_write_bytes(out, (uint8_t[]){(uint8_t)(32 + FUZZ_STEPS * vec3_at(*v, k % 3)), 0}, 2);
    }
    for (size_t i = 0; i < corners; i++) kerf_write_u8(out, (uint8_t)mesh->corners.items[i]);
    kerf_array_free(json);
}

static void write_raw(kerf_bytes *out, const test_mesh *mesh, random_stream *random) {
    for (int k = 0; k < 2; k++) kerf_write_u8(out, (uint8_t)random_bits(random));
    kerf_write_u8(out, (uint8_t)mesh->vertices.count);
    bool cracked = random_below(random, 3) == 0;
    uint32_t nudge = random_below(random, 8);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        for (int k = 0; k < 3; k++)
            kerf_write_u8(out, (uint8_t)(int8_t)(FUZZ_STEPS * vec3_at(mesh->vertices.items[i], k)));
        kerf_write_u8(out, cracked ? (uint8_t)(8 * random_below(random, 31) + nudge) : 0);
    }
    for (size_t i = 0; i < mesh->corners.count; i++) kerf_write_u8(out, (uint8_t)mesh->corners.items[i]);
}

static kerf_bytes sound_input(size_t format, random_stream *random) {
    kerf_bytes input = {0};
    test_mesh mesh = make_model(random_below(random, MODELS));
    bool other_form = random_below(random, 2);
    kerf_write_u8(&input, (uint8_t)format);
    if (format == FUZZ_OBJ) write_obj(&input, &mesh);
    if (format == FUZZ_STL) (other_form ? write_text_stl : write_binary_stl)(&input, &mesh);
    if (format == FUZZ_GLTF) write_glb(&input, &mesh, other_form);
    if (format == FUZZ_RAW) write_raw(&input, &mesh, random);
    test_mesh_free(&mesh);
    return input;
}

static void replace(kerf_bytes *input, size_t at, size_t length, const void *with, size_t size) {
    kerf_bytes changed = {0};
    kerf_write_bytes(&changed, input->items, at);
    kerf_write_bytes(&changed, with, size);
    if (length < input->count - at) kerf_write_bytes(&changed, input->items + at + length, input->count - at - length);
    kerf_array_free(*input);
    *input = changed;
}

/* Changing digits, and whole triangles, keeps most inputs readable, so that they reach the repair. */
static void mutate(kerf_bytes *input, random_stream *random) {
    static const char *const words[] = {"-",  "e-7", "e9",   "1e30", "nan",     "4294967296",
                                        " 1", "\n",  "\\\n", "/",    "\xff\xff"};
    if (input->count < 2) return;
    size_t at = 1 + random_below(random, input->count - 1), from = 1 + random_below(random, input->count - 1);
    size_t run = 3 * (size_t)(1 + random_below(random, 8));
    const char *word = words[random_below(random, sizeof words / sizeof *words)];
    switch (random_below(random, 8)) {
    case 0: input->items[at] = (uint8_t)random_bits(random); break;
    case 1: input->items[at] ^= (uint8_t)(1U << random_below(random, 8)); break;
    case 2: replace(input, at, run, "", 0); break;
    case 3: replace(input, at, 0, input->items + from, run < input->count - from ? run : input->count - from); break;
    case 4: replace(input, at, random_below(random, 2), word, strlen(word)); break;
    case 5: input->items[at] = input->items[from]; break;
    default:
        while (at < input->count - 1 && (input->items[at] < '0' || input->items[at] > '9')) at++;
        input->items[at] = (uint8_t)('0' + random_below(random, 10));
    }
}

/* Each round has a seed of its own, so that a failure can be run alone. */
static void fuzz(size_t format) {
    uint64_t first = fuzz_setting("KERF_FUZZ_SEED", 0), rounds = fuzz_setting("KERF_FUZZ_ROUNDS", DEFAULT_ROUNDS);
    size_t outcomes[FUZZ_OUTCOMES] = {0};
    for (uint64_t seed = first; seed < first + rounds; seed++) {
        random_stream random = {.seed = seed * FUZZ_FORMATS + format};
        kerf_bytes input = sound_input(format, &random);
        for (uint32_t left = 1 + random_below(&random, format == FUZZ_RAW ? 6 : 3); left; left--)
            mutate(&input, &random);
        fuzz_begin_round(&input, format, seed);
        outcomes[fuzz_mesh_input(input.items, input.count)]++;
        kerf_array_free(input);
    }
    print_message("unread %zu, refused %zu, made %zu, and cut too %zu\n", outcomes[FUZZ_UNREAD], outcomes[FUZZ_REFUSED],
                  outcomes[FUZZ_MADE], outcomes[FUZZ_CUT]);
    if (rounds >= DEFAULT_ROUNDS) assert_above((double)outcomes[FUZZ_CUT], 0.05 * (double)rounds);
}

TEST(a_mutated_obj_is_refused_or_cut_into_closed_pieces) { fuzz(FUZZ_OBJ); }
TEST(a_mutated_stl_is_refused_or_cut_into_closed_pieces) { fuzz(FUZZ_STL); }
TEST(a_mutated_gltf_is_refused_or_cut_into_closed_pieces) { fuzz(FUZZ_GLTF); }
TEST(mutated_triangles_are_refused_or_cut_into_closed_pieces) { fuzz(FUZZ_RAW); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mutated_obj_is_refused_or_cut_into_closed_pieces),
        cmocka_unit_test(a_mutated_stl_is_refused_or_cut_into_closed_pieces),
        cmocka_unit_test(a_mutated_gltf_is_refused_or_cut_into_closed_pieces),
        cmocka_unit_test(mutated_triangles_are_refused_or_cut_into_closed_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
