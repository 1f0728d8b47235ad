"""The wheel, installed outside the checkout, and the manual's examples."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from support import ROOT

PACKAGE = ROOT / "clients/python"
MANUAL = (ROOT / "docs/python.md").read_text()


def run(*arguments, folder):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """It has the wheel, and an environment with that installed. NumPy and msgpack are the system's."""
    folder = tmp_path_factory.mktemp("place")
    shutil.copytree(PACKAGE, folder / "source")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", ".", "source", folder=folder)
    shutil.rmtree(folder / "source")
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env", folder=folder)
    run("env/bin/python", "-m", "pip", "install", "--no-index", "--no-compile", *folder.glob("*.whl"), folder=folder)
    return folder


def test_the_wheel_is_typed_and_has_the_projects_version(place):
    version = re.search('KERF_VERSION "(.*)"', (ROOT / "physics/include/kerf/version.h").read_text())[1]
    with zipfile.ZipFile(place / f"kerf-{version}-py3-none-any.whl") as wheel:
        assert {"py.typed", "LICENSE"} <= {os.path.basename(name) for name in wheel.namelist()}
    assert run("env/bin/python", "-c", "import kerf; print(kerf.__file__)", folder=place).startswith(str(place))


def test_the_installed_wheel_connects_and_cuts_as_the_manual_shows(place):
    example = (PACKAGE / "examples/cut.py").read_text()
    assert example in MANUAL
    assert len(example.splitlines()) <= 10
    volumes = [float(each) for each in re.findall(r"([\d.]+) m³", run("env/bin/python", "-c", example, folder=place))]
    assert len(volumes) == 2
    assert sum(volumes) == pytest.approx(3.1416 * 0.3**2 * 2, rel=0.02)


def test_the_manuals_other_examples_run(place):
    _, *examples = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    assert examples
    run("env/bin/python", "-c", "\n".join(["import kerf", *examples]), folder=place)
