"""The installed libraries, as a game's build meets them."""

# ruff: noqa: PT009
import json
import re
import shlex
import shutil
import unittest
from pathlib import Path

from support import (
    BUILD,
    CC,
    HERE,
    PARTS,
    SOURCE,
    configure_game,
    fetch,
    files_in,
    install,
    listening,
    run,
    scratch,
    serving,
)

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wundef", "-Wcast-qual", "-Werror"]
DIALECTS = [
    [CC, "-xc", "-std=c99", "-Wstrict-prototypes"],
    [CC, "-xc++", "-std=c++11", "-Wold-style-cast", "-Wzero-as-null-pointer-constant"],
]
if shutil.which("clang"):
    DIALECTS.append(["clang", "-xc++", "-std=c++20"])


def setUpModule():
    global PREFIX, LIBRARIES, VERSION, PLAIN
    PREFIX = install("--component", "development")
    LIBRARIES = next(PREFIX.rglob("libkerf_physics.a")).parent
    VERSION = run(BUILD / "kerf", "--version").split()[1]
    PLAIN = run(build("physics"))


def pkg_config(*arguments):
    return shlex.split(run("pkg-config", *arguments, PKG_CONFIG_LIBDIR=LIBRARIES / "pkgconfig"))


def build(part, *flags):
    output = scratch() / part
    run(CC, HERE / f"frozen/{part}.c", *flags, *pkg_config("--cflags", "--libs", f"kerf-{part}"), "-o", output)
    return output


def find(*settings, **options):
    return configure_game(f"-DCMAKE_PREFIX_PATH={PREFIX}", *settings, **options)


class Libraries(unittest.TestCase):
    def assert_programs_work(self, programs):
        self.assertEqual(run(programs["physics"]), PLAIN)
        self.assertEqual(run(programs["predict"]), "falling\n")
        self.assertEqual(run(programs["server"]).splitlines()[-1], "spawned")
        with serving(BUILD / "kerf", "fruit") as port:
            self.assertEqual(run(programs["client"], port), "2 pieces, the first with a mesh\n")

    def test_programs_in_c_for_the_first_release_link_through_pkg_config(self):
        self.assert_programs_work({part: build(part, "-std=c99", *STRICT) for part in PARTS})

    def test_the_same_in_cpp_link_through_cmake(self):
        folder, _ = find(language="CXX")
        run("cmake", "--build", folder)
        self.assert_programs_work({part: folder / part for part in PARTS})

    def test_the_program_the_headers_and_both_packages_have_one_version(self):
        self.assertEqual(PLAIN.split()[0], VERSION)
        self.assertEqual(pkg_config("--modversion", *(f"kerf-{part}" for part in PARTS)), [VERSION] * len(PARTS))
        self.assertIn(f"Found Kerf {VERSION}\n", find("-DWANTED=0.1")[1])
        self.assertIn("compatible with requested version", " ".join(find("-DWANTED=999", status=1)[1].split()))

    def test_the_physics_is_found_where_no_other_library_is(self):
        bare = [f"-DCMAKE_FIND_ROOT_PATH={scratch()}", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"]
        folder, _ = find(*bare, parts=["physics"])
        run("cmake", "--build", folder)
        needed = re.findall(r"NEEDED +lib(\w+)", run("objdump", "-p", folder / "physics"))
        self.assertLessEqual(set(needed), {"c", "m", "pthread"})
        self.assertIn("kerf::client needs lib", find(*bare, parts=["client"], status=1)[1])

    def test_an_unknown_component_is_refused(self):
        self.assertIn("kerf::sound is not a part", find(parts=["sound"], status=1)[1])

    def test_only_public_headers_are_installed_and_each_compiles_alone(self):
        folders = ["physics", "server", "clients/c", "clients/predict"]
        headers = files_in(PREFIX / "include")
        self.assertEqual(headers, set().union(*(files_in(SOURCE / folder / "include") for folder in folders)))
        folder = scratch()
        for index, header in enumerate(headers):
            (folder / f"{index}.c").write_text(f"#include <{header}>\n#include <{header}>\n")
        for dialect in DIALECTS:
            run(*dialect, *STRICT, "-fsyntax-only", "-I", PREFIX / "include", *folder.iterdir())

    def test_every_symbol_and_macro_has_the_prefix(self):
        symbols = re.findall(r"^\w+ \w (.*)", run("nm", "-g", "--defined-only", *LIBRARIES.glob("*.a")), re.MULTILINE)
        macros = [name for path in PREFIX.rglob("*.h") for name in re.findall(r"#define (\w+)", path.read_text())]
        self.assertIn("kerf_world_step", symbols)
        self.assertEqual([name for name in symbols + macros if not name.lower().startswith("kerf_")], [])

    def test_no_file_names_the_place_where_it_was_built(self):
        for path in [*LIBRARIES.rglob("*.pc"), *LIBRARIES.rglob("*.cmake")]:
            self.assertNotRegex(path.read_text(), f"{re.escape(str(SOURCE))}/|{re.escape(str(BUILD))}/|/opt/kerf")

    def test_all_fit_into_a_shared_library_and_add_nothing_to_its_exports(self):
        library = scratch() / "libgame.so"
        whole = ["-Wl,--whole-archive", *LIBRARIES.glob("*.a"), "-Wl,--no-whole-archive"]
        run(CC, "-shared", "-Wl,-z,defs,-z,text", *whole, *pkg_config("--libs", "kerf-server"), "-o", library)
        self.assertNotIn("kerf_", run("nm", "--dynamic", "--defined-only", library))

    def test_a_fast_and_loose_plug_in_gets_the_same_bits(self):
        loose = ["-O3", "-ffast-math", "-march=native", "-flto"]
        plug_in = build("physics", *loose, "-shared", "-fPIC", "-Dmain=play")
        engine = scratch() / "engine"
        source = "int play(void); int main(void) { return play(); }"
        run(CC, *loose, "-xc", "-", "-xnone", plug_in, "-o", engine, stdin=source)
        self.assertEqual(run(engine), PLAIN)

    @unittest.skipUnless(Path("/usr/share/i18n/locales/de_DE").exists(), "needs the package locales")
    def test_a_server_in_a_game_with_decimal_commas_reads_meshes_and_prints_metrics(self):
        folder = scratch()
        commas = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
        run("localedef", "--force", folder / "commas", stdin=commas, status=1)  # it warns of the other categories
        source = """#include <locale.h>
            __attribute__((constructor)) static void choose(void) {
                if (!setlocale(LC_NUMERIC, "commas")) __builtin_abort();
            }"""
        flags = pkg_config("--cflags", "--libs", "kerf-server")
        run(
            CC, SOURCE / "server/examples/embedded.c", "-xc", "-", "-xnone", *flags, "-o", folder / "game", stdin=source
        )
        (folder / "corner.obj").write_text(
            "v 0 0 0\nv 0.5 0 0\nv 0 0,5 0\nv 0 0 .5\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
        )
        scene = {"gravity": [0, -1.5, 0], "bodies": [{"shape": {"type": "mesh", "file": "corner.obj"}}]}
        (folder / "scene.json").write_text(json.dumps(scene))
        with listening(folder / "game", folder / "scene.json", "0", LOCPATH=str(folder)) as port:
            metrics = fetch(port, "/metrics")
        self.assertRegex(metrics, r'le="0\.\d')
        self.assertNotRegex(metrics, r"\d,\d")
