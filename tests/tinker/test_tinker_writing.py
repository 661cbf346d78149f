"""What we write reads back the same; archives and restart files."""

import io

import numpy as np
import openmm
import pytest
from openmm import app, unit

from openmmpolar import tinker
from openmmpolar.tinker import TinkerFileError
from support.tinker_files import HEADER, load_molecule, terms_of

pytestmark = pytest.mark.filterwarnings("error")


def load(xyz, **keywords):
    return tinker.load(xyz, parameters=[HEADER], **keywords)


def in_nm(values):
    return np.array(values.value_in_unit(unit.nanometer))


def test_a_file_in_tinkers_columns_is_written_as_it_was(ligand):
    text = ligand.read_text()
    load(ligand).writeXyz(ligand)
    assert ligand.read_text() == text


@pytest.mark.parametrize("seed", range(12))
def test_random_frames_read_back_the_same(tmp_path, seed):
    rng = np.random.default_rng(seed)
    positions = rng.normal(0, 10.0 ** rng.integers(0, 6), (4, 3))
    shape = ["", "", "octahedron", "dodecahedron"][seed % 4]
    box = [None, [*rng.uniform(10, 2000, 3), *rng.uniform(65, 115, 3)], [30.0] * 3, [30.0] * 3][seed % 4]
    digits = int(rng.choice([6, 8]))
    key = f"nonbondterm none\nvalenceterm none\ndigits {digits}\n{shape}"
    model = load_molecule(tmp_path, "OHHC", positions, [(1, 2), (1, 3)], key, types=[1, 2, 2, 123456], box=box)
    model.writeXyz(tmp_path / "test.xyz_2")
    again = tinker.load(tmp_path / "test")
    assert again.files[0].name == "test.xyz_2"
    assert in_nm(again.positions) == pytest.approx(positions / 10, abs=10.0 ** -(digits + 1), rel=1e-15)
    assert [(a.index, b.index) for a, b in again.topology.bonds()] == [(0, 1), (0, 2)]
    if box:
        vectors = [in_nm(m.topology.getPeriodicBoxVectors()) for m in (again, model)]
        assert vectors[0] == pytest.approx(vectors[1], abs=1e-5)
    else:
        assert again.topology.getPeriodicBoxVectors() is None


def test_a_box_that_the_key_would_misread_gets_a_warning(tmp_path):
    model = load_molecule(tmp_path, "C", [[0, 0, 0]], [], "nonbondterm none\na-axis 30\noctahedron")
    with pytest.warns(tinker.TinkerWarning, match="the new box is not the key's octahedron"):
        model.writeXyz(tmp_path / "cube.xyz", boxVectors=3 * np.eye(3))


def test_the_reporter_writes_frames_that_follow_the_box(ligand):
    key = ligand.with_suffix(".key")
    key.write_text(key.read_text() + "a-axis 40\noctahedron\n")
    model, arc = load(ligand), ligand.with_suffix(".arc")
    platform = openmm.Platform.getPlatformByName("Reference")
    simulation = app.Simulation(model.topology, model.createSystem(), openmm.VerletIntegrator(0.0005), platform)
    simulation.context.setPositions(model.positions)
    states = []
    for factor in (1.0, 1.1):
        simulation.context.setPeriodicBoxVectors(*(factor * in_nm(model.topology.getPeriodicBoxVectors())))
        simulation.reporters[:] = [tinker.ArcReporter(arc, 2, model, append=True)]
        simulation.step(2)
        states.append(simulation.context.getState(positions=True))
    assert arc.read_text().splitlines()[15].split() == ["44.000000"] * 3 + ["90.000000"] * 3
    for frame, state in zip(model.readFrames(arc), states, strict=True):
        assert frame.title == "N-methylacetamide"
        assert in_nm(frame.positions) == pytest.approx(in_nm(state.getPositions()), abs=1e-7)
        assert in_nm(frame.boxVectors) == pytest.approx(in_nm(state.getPeriodicBoxVectors()))

    whole = arc.read_text()
    for text, message in ((whole[: whole.rindex("    12  H")], "line 15: .*cut short"), (whole[:-1], "not complete")):
        arc.write_text(text)
        with pytest.raises(TinkerFileError, match=message):
            tinker.ArcReporter(arc, 2, model, append=True)
    with pytest.raises(openmm.OpenMMException, match="reportInterval is 0"):
        tinker.ArcReporter(arc, 0, model)
    assert arc.read_text() == whole[:-1]


def test_frames_come_one_by_one_and_must_be_of_the_model(ligand):
    arc = ligand.with_suffix(".arc")
    arc.write_text(ligand.read_text() + ligand.read_text().replace("402", "408"))
    frames = load(arc).readFrames(arc)
    assert next(frames).boxVectors is None
    with pytest.raises(TinkerFileError, match=r"line 15: the 12 atoms of this frame differ"):
        next(frames)


def test_bad_positions_leave_the_file_as_it_was(ligand):
    model, text = load(ligand), ligand.read_text()
    for positions in (np.zeros((11, 3)), np.full((12, 3), np.nan)):
        with pytest.raises(ValueError, match="needs 12 finite positions"):
            model.writeXyz(ligand, positions)
    assert ligand.read_text() == text
    model.writeXyz(stream := io.StringIO(), np.ones((12, 3)) * unit.angstrom)
    assert stream.getvalue().splitlines()[1].split()[2:5] == ["1.000000"] * 3


def test_a_restart_file_gives_positions_velocities_and_box(ligand):
    positions, velocities = np.random.default_rng(0).normal(0, 5, (2, 12, 3))
    blocks = {
        "Periodic Box Dimensions": [[20, 21, 22], [90, 90, 90]],
        "Current Atomic Positions": positions,
        "Current Atomic Velocities": velocities,
        "Current Atomic Accelerations": 0 * positions,
    }
    text = " Number of Atoms and Title :\n    12  A title\n"
    for heading, rows in blocks.items():
        text += f" {heading} :\n" + "".join(
            "".join(f"{x:26.15E}" for x in row).replace("E", "D") + "\n" for row in rows
        )
    dyn = ligand.with_suffix(".dyn")
    dyn.write_text(text)
    assert load(ligand).velocities is None
    model = load(ligand, dyn=dyn)
    assert in_nm(model.positions) == pytest.approx(positions / 10)
    assert np.array(model.velocities.value_in_unit(unit.angstrom / unit.picosecond)) == pytest.approx(velocities)
    assert in_nm(model.topology.getPeriodicBoxVectors()) == pytest.approx(np.diag([2.0, 2.1, 2.2]))

    # Restraints keep the starting values of the .xyz file.
    key = ligand.with_suffix(".key")
    key.write_text(key.read_text() + "restrain-position -1 2\nrestrain-distance 1 9\nrestrainterm only\n")
    start = load(ligand)
    start.topology.setPeriodicBoxVectors(model.topology.getPeriodicBoxVectors())
    expected = terms_of(model, system=start.createSystem())
    assert expected["restraint"] > 1
    assert terms_of(load(ligand, dyn=dyn)) == pytest.approx(expected)

    for faulty, message in [
        (text.replace("12  A", "13  A"), "line 2: the file has 13 atoms"),
        (text.replace("Atomic Velocities", "Translational Velocities"), "line 19: .*rigid bodies"),
        (text[: text.index("Current Atomic Vel")], "ends before the heading"),
    ]:
        dyn.write_text(faulty)
        with pytest.raises(TinkerFileError, match=message):
            load(ligand, dyn=dyn)
