"""These tests fetch from PyPI and need an OpenCL device. Those of git and the sdist see only what is committed."""

import sys

import pytest

pytest.register_assert_rewrite("environments")

from environments import OTHER_OPENMM, Environment, run  # noqa: E402


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path)


@pytest.fixture(scope="session")
def other_openmm(tmp_path_factory):
    """A directory with the wheel of an OpenMM that the plugin was not built for."""
    directory = tmp_path_factory.mktemp("other_openmm")
    options = ["--no-deps", "--no-compile", "--target", directory]
    run(sys.executable, "-m", "pip", "install", *options, f"openmm=={OTHER_OPENMM}")
    return directory
