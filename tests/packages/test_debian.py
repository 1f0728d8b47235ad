"""The Debian packages, unpacked in a folder."""

# ruff: noqa: PT009
import re
import shutil
import unittest
from pathlib import Path

from support import BUILD, configure_game, files_in, run, scratch, serve_cut_and_verify


def setUpModule():
    global DEBS, ROOTS
    folder = scratch()
    run("sh", "-c", 'umask 077 && exec cpack --config "$0" -B "$1"', BUILD / "CPackConfig.cmake", folder)
    DEBS = {path.name.partition("_")[0]: path for path in folder.glob("*.deb")}
    ROOTS = {name: folder / name for name in ("kerf", "libkerf-dev")}
    for name, root in ROOTS.items():
        run("dpkg-deb", "--raw-extract", DEBS[name], root)


def field(package, name):
    return run("dpkg-deb", "--field", DEBS[package], name).strip()


def dependencies(package):
    return {each.split()[0] for each in field(package, "Depends").split(",")}


def contents(package):
    """The names of the files that its dependencies hold."""
    return {path.rpartition("/")[2] for path in run("dpkg-query", "--listfiles", *dependencies(package)).splitlines()}


class Debian(unittest.TestCase):
    def test_its_program_serves_cuts_and_verifies(self):
        self.assertIn("Kerf", serve_cut_and_verify(ROOTS["kerf"] / "usr/bin/kerf"))

    def test_both_have_the_programs_version(self):
        self.assertEqual({field(name, "Version") for name in DEBS}, {run(BUILD / "kerf", "--version").split()[1]})

    def test_it_depends_on_all_that_the_program_loads(self):
        needed = set(re.findall(r"NEEDED +(\S+)", run("objdump", "-p", ROOTS["kerf"] / "usr/bin/kerf")))
        needed |= {path.name for path in Path("/usr/lib").glob("*/libwebsockets-evlib_uv.so")}
        self.assertIn("libuv.so.1", needed)
        self.assertEqual(needed - contents("kerf"), set())

    def test_the_libraries_depend_on_all_that_they_link(self):
        flags = next(ROOTS["libkerf-dev"].rglob("kerf-server.pc")).read_text()
        needed = {f"lib{name}.so" for name in re.findall(r" -l(?!kerf)(\S+)", flags)}
        self.assertIn("libuv.so", needed)
        self.assertEqual(needed - contents("libkerf-dev"), set())

    def test_cmake_and_pkg_config_find_the_headers_and_the_libraries(self):
        usr = ROOTS["libkerf-dev"] / "usr"
        folder, _ = configure_game(f"-DCMAKE_PREFIX_PATH={usr}", parts=["predict"])
        run("cmake", "--build", folder)
        self.assertEqual(run(folder / "predict"), "falling\n")
        headers = run("pkg-config", "--variable=includedir", next(usr.rglob("kerf-physics.pc")))
        self.assertEqual(Path(headers.strip()).resolve(), usr.resolve() / "include")

    def test_they_share_no_file(self):
        shared = files_in(ROOTS["kerf"]) & files_in(ROOTS["libkerf-dev"])
        self.assertEqual(shared, {"DEBIAN/control", "DEBIAN/md5sums"})

    def test_anyone_may_read_all_but_the_settings(self):
        listing = [line.split() for deb in DEBS.values() for line in run("dpkg-deb", "--contents", deb).splitlines()]
        self.assertEqual([line[-1] for line in listing if line[0][7] != "r"], ["./etc/default/kerf"])
        self.assertEqual({line[1] for line in listing}, {"root/root"})

    def test_the_settings_name_only_real_variables(self):
        named = set(re.findall(r"^#(KERF_\w+)=", (ROOTS["kerf"] / "etc/default/kerf").read_text(), re.MULTILINE))
        self.assertIn("KERF_SECRET", named)
        self.assertLessEqual(named, set(re.findall(r"KERF_\w+", run(BUILD / "kerf", "manual"))))

    @unittest.skipUnless(shutil.which("systemd-analyze"), "needs systemd")
    def test_systemd_finds_no_fault_in_the_service(self):
        unit = scratch() / "kerf.service"
        text = (ROOTS["kerf"] / "lib/systemd/system/kerf.service").read_text()
        unit.write_text(text.replace("/usr/bin/", f"{ROOTS['kerf']}/usr/bin/"))
        self.assertNotIn("kerf", run("sh", "-c", 'systemd-analyze verify --man=no "$0" 2>&1', unit))
