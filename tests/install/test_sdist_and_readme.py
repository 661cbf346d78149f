"""The sdist, and in it the README's code, run as written."""

import re
import sys
import tarfile

import pytest
from environments import REPOSITORY, run

JUNK = ["build/release/a.o", ".venv/pyvenv.cfg", "dist/old.whl", "python/openmmpolar/__pycache__/a.pyc"]


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    """The sdist of a clone that has been worked in."""
    clone = tmp_path_factory.mktemp("clone")
    run("git", "clone", REPOSITORY, clone)
    for name in JUNK:
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).touch()
    run(sys.executable, "-c", "from scikit_build_core.build import build_sdist; build_sdist('dist')", cwd=clone)
    (archive,) = (clone / "dist").glob("*.tar.gz")
    return archive


def read_blocks():
    """The language and the text of each of the README's code blocks."""
    return re.findall(r"^```(\w*)\n(.*?)^```", (REPOSITORY / "README.md").read_text(encoding="utf-8"), re.M | re.S)


def test_readme_installs_the_sdist_and_its_script_runs(environment, sdist):
    environment.run("tar", "--extract", "--strip-components=1", "--file", sdist)
    # As on a machine without a GPU. With PoCL, the check would compile for minutes.
    no_devices = {"OCL_ICD_VENDORS": str(environment.directory / "none"), "CUDA_VISIBLE_DEVICES": ""}
    (script,) = [text for language, text in read_blocks() if language == "python"]
    (commands,) = [text for language, text in read_blocks() if language == "sh" and not text.startswith("make")]
    assert "All is well." in environment.run("bash", "-euc", commands, **no_devices).stdout
    energy = environment.python("-W", "error::RuntimeWarning", "-c", script, **no_devices).stdout
    assert re.fullmatch(r"-?\d+\.\d+ kJ/mol\n", energy)
    environment.assert_simulates()


def test_ci_runs_the_rest_of_the_readme():
    script, commands, targets = read_blocks()
    assert (script[0], commands[0], targets[0]) == ("python", "sh", "sh")
    ci = (REPOSITORY / ".ci" / "run").read_text(encoding="utf-8")
    for line in targets[1].splitlines():
        command = re.escape(line.partition("#")[0].strip())
        assert re.search(rf"^(\w+=\S+ )*{command}( \w+=\S+)*$", ci, re.M), line


def test_sdist_holds_exactly_the_committed_files(sdist):
    with tarfile.open(sdist) as archive:
        names = {member.name.partition("/")[2] for member in archive if member.isfile()}
    committed = run("git", "ls-tree", "-r", "--name-only", "HEAD", cwd=REPOSITORY).stdout.splitlines()
    assert names == {*committed, "PKG-INFO"}
