"""Builds from a git URL. With KERF_SLOW_TESTS=1, also those that compile the whole source again."""

# ruff: noqa: PT009
import os
import unittest
from pathlib import Path

from support import (
    BUILD,
    CC,
    HERE,
    PARTS,
    SOURCE,
    configure_game,
    files_in,
    repository,
    run,
    scratch,
    serve_cut_and_verify,
)

REUSE = f"-DCMAKE_C_COMPILER_LAUNCHER={HERE}/game/reuse;{BUILD}"
slow = unittest.skipUnless(os.environ.get("KERF_SLOW_TESTS"), "takes minutes")


def setUpModule():
    global URL, PLAIN
    URL = f"-DURL={repository()}"
    program = scratch() / "physics"
    library = [f"-I{SOURCE}/physics/include", BUILD / "physics/libkerf_physics.a", "-lm", "-pthread"]
    run(CC, HERE / "frozen/physics.c", *library, "-o", program)
    PLAIN = run(program)


class Fetch(unittest.TestCase):
    def build_physics(self, *settings):
        # It can find no library, header or package.
        bare = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("LIBRARY", "INCLUDE", "PACKAGE")]
        bare += [f"-DCMAKE_FIND_ROOT_PATH={scratch()}", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON"]
        folder, _ = configure_game(URL, *bare, *settings, parts=["physics"])
        run("cmake", "--build", folder)
        self.assertEqual(run(folder / "physics"), PLAIN)
        return folder

    def test_a_game_gets_the_physics_alone_with_the_same_bits_and_nothing_else(self):
        folder = self.build_physics(REUSE)
        self.assertEqual([path.name for path in folder.rglob("libkerf*")], ["libkerf_physics.a"])
        self.assertEqual({path.name for path in folder.glob("_deps/kerf-build/*/")} & {"clients", "tests"}, set())
        self.assertFalse((folder / "compile_commands.json").exists())
        prefix = scratch()
        run("cmake", "--install", folder, "--prefix", prefix)
        self.assertEqual(files_in(prefix), set())

    def test_a_game_in_cpp_links_every_library_and_sees_no_inner_header(self):
        folder, _ = configure_game(URL, REUSE, "-DKERF_PHYSICS_ONLY=OFF", language="CXX")
        run("cmake", "--build", folder, "--target", *PARTS)
        self.assertEqual(run(folder / "physics"), PLAIN)
        self.assertIn("spawned", run(folder / "server"))
        paths = {path for listed in folder.glob("*.includes") for path in listed.read_text().split(";")}
        self.assertEqual({Path(path).name for path in paths}, {"own", "include"})

    def test_the_client_needs_none_of_the_servers_libraries(self):
        folder, _ = configure_game(URL, "-DKERF_PHYSICS_ONLY=OFF", "-DKERF_SERVER=OFF", parts=["client"])
        cache = (folder / "CMakeCache.txt").read_text()
        self.assertIn("cjson", cache)
        self.assertNotRegex(cache, "assimp|libuv|libcrypto|websockets|hiredis|zstd")

    @slow
    def test_a_debug_build_gets_the_same_bits(self):
        self.build_physics("-DCMAKE_BUILD_TYPE=Debug")

    @slow
    def test_an_optimised_game_gets_the_same_bits(self):
        for compiler in ("gcc", "clang"):
            self.build_physics(f"-DCMAKE_C_COMPILER={compiler}", "-DCMAKE_C_FLAGS=-Ofast -flto")

    @slow
    def test_a_clone_once_installed_serves_cuts_and_verifies(self):
        folder = scratch()
        run("git", "clone", URL.partition("=")[2], folder / "kerf")
        run("make", "-C", folder / "kerf", "install", f"PREFIX={folder}/installed", KERF_SKIP_INSTALL=1)
        run("rm", "-rf", folder / "kerf")
        self.assertIn("viewer-", serve_cut_and_verify(folder / "installed/bin/kerf"))
