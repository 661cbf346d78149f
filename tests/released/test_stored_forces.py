"""The XML and the pickles of release 0.1.0 open whole: each getter answers as it did before they were written."""

import json
import pickle

import openmm
import pytest

from openmmpolar import BufferedVdwForce, PolarizableMultipoleForce
from released.stored_files import DATA, as_json
from support.cases import find

FORCES = DATA / "forces"
ANSWERS = json.loads((FORCES / "answers.json").read_text(encoding="utf-8"))
each_class = pytest.mark.parametrize("force_class", [PolarizableMultipoleForce, BufferedVdwForce])


def read(name):
    if name.endswith(".xml"):
        return openmm.XmlSerializer.deserialize((FORCES / name).read_text(encoding="utf-8"))
    return pickle.loads((FORCES / name).read_bytes())


def assert_whole(force):
    prefix = f"{type(force).__name__}."
    getters = {name.removeprefix(prefix): calls for name, calls in ANSWERS.items() if name.startswith(prefix)}
    assert getters
    for name, calls in getters.items():
        for arguments, expected in calls:
            assert as_json(getattr(force, name)(*arguments)) == expected, f"{name}{tuple(arguments)}"


@each_class
@pytest.mark.parametrize("file", ["System.xml", "System.pickle"])
def test_system(file, force_class):
    system = read(file)
    assert_whole(find(system, force_class))


@each_class
def test_pickled_force(force_class):
    force = read(f"{force_class.__name__}.pickle")
    assert type(force) is force_class
    assert_whole(force)
