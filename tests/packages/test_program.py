"""The installed program, with its man page, completion, scenes and notices."""

# ruff: noqa: PT009
import json
import re
import shutil
import tomllib
import unittest

from support import BUILD, SOURCE, fetch, files_in, install, run, scratch, serve_cut_and_verify, serving


def setUpModule():
    global PREFIX, KERF, FLAGS, FOLDER
    PREFIX = install("--component", "runtime")
    KERF = PREFIX / "bin/kerf"
    usages = re.findall(r"^  kerf (\w+) .*\n((?:    .*\n)*)", run(KERF, "--help"), re.MULTILINE)
    FLAGS = {command: set(re.findall(r"^    (--\S+)", flags, re.MULTILINE)) for command, flags in usages}
    assert "--port" in FLAGS["serve"]
    FOLDER = scratch()
    (FOLDER / "rubber duck.json").touch()
    (FOLDER / "runs").mkdir()


class Program(unittest.TestCase):
    def test_serves_the_demo_takes_a_cut_and_verifies_the_replay(self):
        self.assertIn("Kerf", serve_cut_and_verify(KERF))

    def test_the_runtime_component_has_no_library_or_header(self):
        self.assertEqual({name for name in files_in(PREFIX) if not name.startswith("share/")}, {"bin/kerf"})

    def test_the_manifest_lists_every_file(self):
        listed = (BUILD / "install_manifest_runtime.txt").read_text().splitlines()
        self.assertEqual({name.removeprefix("/opt/kerf/") for name in listed}, files_in(PREFIX))

    def test_each_scene_is_a_file_that_runs_as_the_built_in_one(self):
        folder = PREFIX / "share/kerf/scenes"
        self.assertEqual(files_in(folder), {line.split()[0] + ".json" for line in run(KERF, "scenes").splitlines()})
        ends = [json.loads(run(KERF, "run", s, "--ticks", 5, "--quiet")) for s in ("fruit", folder / "fruit.json")]
        self.assertEqual(ends[0]["hash"], ends[1]["hash"])
        self.assertIn("bodies", (PREFIX / "share/kerf/scene.schema.json").read_text())

    def test_the_notices_are_those_of_the_viewer_that_it_serves(self):
        self.assertEqual((PREFIX / "share/doc/kerf/LICENSE").read_text(), (SOURCE / "LICENSE").read_text())
        notices = PREFIX / "share/doc/kerf/THIRD-PARTY-NOTICES"
        with serving(KERF, "--paused", "fruit") as port:
            self.assertEqual(notices.exists(), "viewer-" in fetch(port, "/"))
            if notices.exists():
                self.assertEqual(fetch(port, "/licenses.txt"), notices.read_text())
                self.assertIn("three.js authors", notices.read_text())

    def test_the_sdks_and_the_image_have_its_version(self):
        clients = SOURCE / "clients"
        versions = [
            json.loads((clients / "web/package.json").read_text())["version"],
            json.loads((clients / "web/package-lock.json").read_text())["version"],
            json.loads((clients / "csharp/package.json").read_text())["version"],
            re.search("<Version>(.*)<", (clients / "csharp/Kerf.Client.csproj").read_text())[1],
            tomllib.loads((clients / "python/pyproject.toml").read_text())["project"]["version"],
            re.search("newTag: (.*)", (SOURCE / "deploy/kubernetes/kustomization.yaml").read_text())[1],
            re.search("ARG VERSION=(.*)", (SOURCE / "Dockerfile").read_text())[1],
        ]
        self.assertEqual(set(versions), {run(KERF, "--version").split()[1]})

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_the_man_page_has_every_flag_and_variable_and_no_fault(self):
        text = run("sh", "-c", 'groff -man -ww -Tascii -P-cbou "$0" 2>&1', PREFIX / "share/man/man1/kerf.1")
        self.assertNotIn("troff:", text)
        for command, flags in FLAGS.items():
            section = re.search(rf"^   kerf {command}\b.*\n((?:\n|    .*\n)*)", text, re.MULTILINE)[1]
            self.assertEqual(set(re.findall(r"^ {7}(--[\w-]+)", section, re.MULTILINE)), flags)
        self.assertLessEqual(set(re.findall(r"KERF_\w+", run(KERF, "--help"))), set(re.findall(r"KERF_\w+", text)))

    def test_an_unknown_shell_is_refused(self):
        self.assertIn("unknown shell", run(KERF, "completion", "csh", status=2))


class Completion:
    """Each shell's `offers` gives, for each line, what a tab at its end offers."""

    def test_offers_every_command_and_flag(self):
        commands, *flags = self.offers("", *(f"{command} --" for command in FLAGS))
        self.assertEqual(commands, set(FLAGS))
        self.assertEqual(flags, [own | {"--help"} for own in FLAGS.values()])

    def test_offers_what_fits_a_value_or_an_operand(self):
        expected = {
            "run fruit --simd a": {"auto", "avx2", "avx512"},
            "serve --log-format=": {"text", "json"},
            "token --role ": {"admin", "player", "spectator"},
            "serve --port ": set(),
            "serve --record ru": {"runs"},
            "run --quiet ru": {"rubble", "rubber duck.json", "runs"},
            "replay ru": {"rubber duck.json", "runs"},
            "scenes ru": {"rubble"},
            "schema s": {"scene", "server"},
            "completion ": {"bash", "zsh", "fish"},
        }
        self.assertEqual(dict(zip(expected, self.offers(*expected), strict=True)), expected)

    def split(self, output):
        """The offers of each line end with a line of one @."""
        return [set(filter(None, each.splitlines())) for each in output.split("@\n")[:-1]]


class Bash(Completion, unittest.TestCase):
    def offers(self, *lines):
        script = 'source "$0"\n'
        for line in lines:
            words = ["kerf", *line.replace("=", " =").split(" ")]
            quoted = " ".join(f"'{word}'" for word in words)
            script += f"COMP_WORDS=({quoted}) COMP_CWORD={len(words) - 1}\n"
            script += f"_kerf kerf '{words[-1].strip('=')}' '{words[-2]}'; printf '%s\\n' \"${{COMPREPLY[@]}}\" @\n"
        return self.split(run("bash", "-c", script, PREFIX / "share/bash-completion/completions/kerf", cwd=FOLDER))


@unittest.skipUnless(shutil.which("fish"), "needs fish")
class Fish(Completion, unittest.TestCase):
    def offers(self, *lines):
        # It also offers what has the letters further in.
        script = """source $argv[1]
            for line in $argv[2..]
                set typed (string replace -r '.*[ =]' '' -- " $line")
                complete -C "kerf $line" | string replace -r '/?(\\t.*)?$' '' | string replace -r '^--.*=' '' |
                    string match -- "$typed*"
                echo @
            end"""
        path = PREFIX / "share/fish/vendor_completions.d/kerf.fish"
        return self.split(run("fish", "--no-config", "-c", script, path, *lines, cwd=FOLDER, HOME=scratch()))


@unittest.skipUnless(shutil.which("zsh"), "needs zsh")
class Zsh(Completion, unittest.TestCase):
    def offers(self, *lines):
        return self.split(run("zsh", "-f", SOURCE / "tests/packages/tab.zsh", PREFIX, *lines, cwd=FOLDER))
